"""The script that writes the results page."""

import subprocess
import sys

import pytest

from support.command import ROOT

PAGE = """Words.

```text
$ echo one; echo case >&2; exit 1
old
```

```text
$ echo two \\
    lines
```

```text
$ ls $NNVET_NO_SUCH_FOLDER
kept
```
"""


def rewritten(folder, page, *options):
    path = folder / "page.md"
    path.write_text(page)
    command = [sys.executable, ROOT / "tools" / "results.py", path, *options]
    return subprocess.run(command, capture_output=True).returncode, path.read_text()


def test_each_output_is_written_under_its_command(tmp_path):
    expected = PAGE.replace("old", "one").replace("lines\n", "lines\ntwo lines\n")
    assert rewritten(tmp_path, PAGE) == (0, expected)


def test_a_pattern_chooses_the_commands(tmp_path):
    assert rewritten(tmp_path, PAGE, "--only", "one") == (0, PAGE.replace("old", "one"))


@pytest.mark.parametrize("failure", ["exit 2", f"'{sys.executable}' -c 1/0"], ids=["2", "crash"])
def test_a_command_that_fails_loses_nothing(failure, tmp_path):
    page = PAGE.replace("exit 1", failure)
    assert rewritten(tmp_path, page) == (1, page)
