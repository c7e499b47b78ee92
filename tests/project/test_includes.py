"""Includes point one way, as the table of folders in docs/dev/architecture.md says."""

import re

from support.command import ROOT

SOURCE = ROOT / "src"
QUOTED_INCLUDE = re.compile(r'^#include "(.+)"', re.MULTILINE)


def included(path):
    return QUOTED_INCLUDE.findall(path.read_text(encoding="utf-8"))


def allowed_folders():
    """A folder may use those that its row names, and what they use. All stand above it."""
    text = (ROOT / "docs/dev/architecture.md").read_text(encoding="utf-8")
    allowed = {}
    for folder, uses in re.findall(r"^\| `src/(\w+)/` \|.*\|(.*)\|$", text, re.MULTILINE):
        allowed[folder] = {folder}.union(*(allowed[used] for used in re.findall(r"\w+", uses)))
    return allowed


def test_a_folder_includes_only_what_its_row_allows():
    allowed = allowed_folders()
    assert allowed.keys() == {folder.name for folder in SOURCE.iterdir()}
    strays = [
        f"{path.relative_to(ROOT)} includes {name}"
        for path in SOURCE.rglob("*.[ch]")
        for name in included(path)
        if name.split("/")[0] not in {"nnvet", *allowed[path.relative_to(SOURCE).parts[0]]}
    ]
    assert strays == []


def test_only_circle_builds_on_another_dialect():
    crossings = {
        (path.parent.name, name.split("/")[1])
        for path in SOURCE.glob("dialects/*/*.[ch]")
        for name in included(path)
        if name.startswith("dialects/") and name.split("/")[1] != path.parent.name
    }
    assert crossings == {("circle", "tflite")}


def sources(*folders):
    for folder in folders:
        for path in sorted((SOURCE / folder).rglob("*.[ch]")):
            yield path.relative_to(SOURCE).as_posix(), path.read_text(encoding="utf-8")


def files_with(pattern, *folders):
    return {name for name, text in sources(*folders) if re.search(pattern, text)}


def top_folders(names):
    return {name.split("/")[0] for name in names}


def test_each_reader_of_the_engine_sees_only_its_own_header():
    def readers(header):
        return top_folders(files_with(f'#include "check/{header}"', "."))

    assert readers("checker.h") == {"check"}
    assert readers("overlay.h") == {"check", "dialects", "targets"}
    assert readers("(vocabulary|digest).h") <= {"check", "shapes", "dialects", "targets"}
    assert readers("outcome.h").isdisjoint({"shapes", "dialects", "targets"})
    assert files_with('#include "check/(model|node)/', ".") <= {
        name for name, _ in sources("check")
    }


def test_operators_and_targets_never_see_how_a_size_is_encoded():
    encoding = r"\.encoded|\(Dim\)\{|Dim \w+ = \{|(\.|->)extents\b|UNKNOWN_EXTENT|extent_\w+\("
    assert files_with(encoding, "dialects", "targets") == set()


def test_no_code_asks_which_dialect_it_has():
    assert not files_with(r"[=!]= &\w+_dialect", ".")


def test_only_words_and_pictures_read_a_message():
    readers = files_with(r"(\.|->)(args|template)\b", ".")
    assert top_folders(readers) == {"findings", "words", "report"}


def test_the_command_includes_only_itself_and_the_public_headers():
    for path in (ROOT / "cli").rglob("*.[ch]"):
        for name in included(path):
            header = (path.parent / name).resolve()
            assert header.is_file() and header.is_relative_to(ROOT / "cli"), (path, name)


def test_no_test_module_is_imported():
    for path in (ROOT / "tests").rglob("*.py"):
        assert not re.search(r"(?m)^\s*(from|import) (\w+\.)*test_", path.read_text()), path
