"""The text form reads back as it was printed, however an editor saves it."""

import pytest

from command import ROOT, check, run, summaries
from modelkit.judge import judge
from modelkit.schema import pack
from modelkit.text import build

EXAMPLES = sorted((ROOT / "examples").glob("*.nnvet"))
FAULTY = (ROOT / "examples" / "faulty.nnvet").read_text(encoding="utf-8")


def shown(content):
    return run("show", "-", input=content).stdout


def test_a_stored_file_of_version_1_opens_whole():
    stored = (ROOT / "tests" / "stored" / "version-1.nnvet").read_bytes()
    assert shown(stored).decode() == stored.decode()


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_is_the_same_model_in_every_form(path):
    binary = pack(build(path.read_text(encoding="utf-8")))
    text = shown(binary)
    assert shown(text) == text
    findings = summaries(check(binary))
    assert summaries(check(text)) == summaries(check(path.read_bytes())) == findings
    assert len(findings) == (3 if path.stem == "faulty" else 0)
    assert judge(binary).runs == (not findings)


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + FAULTY,
        FAULTY.replace("\n", "\r\n"),
        FAULTY.replace("\n", "\r"),
        FAULTY.replace("\n", " \t\n").replace(" = ", "\t=\t").replace(",", " , "),
        FAULTY.rstrip("\n"),
    ],
    ids=["bom", "crlf", "cr", "spaces", "no-last-newline"],
)
def test_editors_do_not_change_the_result(saved):
    assert check(saved) == check(FAULTY)


@pytest.mark.parametrize(
    "text",
    [
        "tosa\ninput _\n%y:f32[2] = ABS %x:f32[2]\noutput %y",
        "tosa\n%y:f32[2] = ABS %x:f32[2]\noutput _, %y",
        "tosa\n%y:f32[2] = ABS %x:f32[2] intermediates _\noutput %y",
        "onnx\ninput _\n%y:f32[2] = Abs %x:f32[2]\noutput %y",
        "onnx\n%y:f32[2] = Abs %x:f32[2]\noutput %y, _",
    ],
)
def test_a_format_that_links_by_name_has_no_gap_in_a_list(text):
    (finding,) = check(f"nnvet 1 {text}")["diagnostics"]
    assert (finding["rule"], finding["severity"]) == ("file/index", "error")


def test_labels_that_repeat_are_shown_apart():
    text = shown(b"%y:f32[2] = ABS %x:f32[2]\n%y:f32[3] = ABS %x:f32[3]\n%z:f32[3] = NEG %y\n")
    assert b"%4:f32[3] = NEG %2" in text
    assert summaries(check(text)) == []
