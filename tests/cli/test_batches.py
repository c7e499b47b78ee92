"""Several files in one run: their order, and the summary at the end."""

import os

import pytest

from builders.schema import pack
from builders.text import build
from support.command import ROOT, files_checked, on_terminal, run
from support.golden_files import model_cases
from support.small_models import STALE, VALID


def test_a_folder_gives_its_models_in_order(folder):
    (folder / "deep" / ".git").mkdir(parents=True)
    (folder / "deep" / "model.bin").write_bytes(pack(build(VALID)))
    (folder / "deep" / "EMPTY.TFLITE").touch()
    (folder / "deep" / ".git" / "hidden.tflite").touch()
    (folder / "deep" / "loop").symlink_to(folder)
    (folder / "deep" / "gone.tflite").symlink_to("nowhere")
    (folder / "notes.txt").write_text("not a model")
    os.mkfifo(folder / "pipe.tflite")
    assert files_checked("./") == [
        ("./deep/EMPTY.TFLITE", "unreadable"),
        ("./deep/gone.tflite", "unreadable"),
        ("./deep/model.bin", "valid"),
        ("./invalid.tflite", "invalid"),
        ("./stale.tflite", "valid"),
        ("./valid.tflite", "valid"),
    ]
    assert run(".").stdout.endswith(b"6 files: 3 valid, 1 invalid, 2 unreadable\n")


def test_a_batch_ends_with_its_rules_gravest_and_most_widespread_first(folder):
    (folder / "twice.nnvet").write_text(STALE * 2)
    (folder / "wrong.nnvet").write_text("%y:f32[2] = MUL %a:f32[2], %b:f32[3]\n")
    (folder / "wrong2.nnvet").write_text("%y:f32[2] = MUL %a:f32[2], %b:f32[3]\n" + STALE)
    assert run(".").stdout.decode().splitlines()[-6:] == [
        " files  findings  rule                       first in",
        "     2         2  error[MUL/broadcast]       ./wrong.nnvet",
        "     1         1  error[ADD/broadcast]       ./invalid.tflite",
        "     3         4  warning[ABS/result-shape]  ./stale.tflite",
        "",
        "6 files: 3 valid, 3 invalid, 0 unreadable",
    ]


def test_the_summary_counts_a_file_once_for_all_targets(folder):
    flags = ["--target", "litert", "--target", "tflm"]
    rows = run(*flags, "invalid.tflite", "valid.tflite").stdout.decode().splitlines()
    assert rows[-3].split() == ["1", "2", "error[ADD/broadcast]", "invalid.tflite"]


@pytest.mark.parametrize(
    "arguments",
    [
        "invalid.tflite",
        "valid.tflite valid.tflite",
        "--ignore result-shape valid.tflite stale.tflite",
        "--format json .",
    ],
)
def test_the_summary_is_for_the_findings_of_several_files_in_text(folder, arguments):
    assert b"first in" not in run(*arguments.split()).stdout


def test_a_long_summary_is_cut(folder):
    goldens = ROOT / "tests" / "golden" / "litert"
    for index, case in enumerate(model_cases(goldens / "convolution.nnvet")):
        (folder / f"{index}.nnvet").write_text(case.model)
    summary = run(".").stdout.decode().split("first in\n")[1].splitlines()
    assert summary[40].endswith("more, which --format json lists")


def test_a_folder_with_no_model_does_not_pass(tmp_path):
    assert files_checked(str(tmp_path)) == [(str(tmp_path), "unreadable")]


def test_a_batch_keeps_its_order_whatever_each_file_costs(folder):
    (folder / "slow.nnvet").write_text(VALID * 5000)
    names = ["slow.nnvet", "missing", *["valid.tflite", "invalid.tflite"] * 50] * 3
    assert [name for name, _ in files_checked(*names)] == names


def test_colour_and_progress_are_for_terminals_only(folder):
    red, progress = b"\x1b[1;31merror[", b"checked 3 of 3 files"
    assert red in on_terminal("invalid.tflite")
    assert progress in on_terminal(".")
    assert b"\x1b" not in on_terminal("invalid.tflite", NO_COLOR="1")
    assert b"\x1b" not in on_terminal(".", TERM="dumb")
    piped = run(".")
    assert b"\x1b" not in piped.stdout
    assert piped.stderr == b""
