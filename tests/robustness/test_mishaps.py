"""The command ends cleanly when the system lets it down."""

import itertools
import os
import re
import signal
import subprocess
import zipfile

import numpy as np
import pytest

from support.command import NNVET, ROOT, run
from support.rewriting import binary

BLAMES_MEMORY = re.compile(rb"(out of|not enough|allocate|run/) ?memory")
STALE = "%y:f32[3] = ABS %x:f32[2]\nvalue %dead:f32[1]\noutput %y"
RUNNABLE = 'nnvet 1 tosa 1.0\n%y:i32[2] = ABS %x:i32[2]{name="x"}\noutput %y'
ONNX = 'nnvet 1 onnx\nimport "" 18\n'
OTHER_FILES = {
    "clash.nnvet": ONNX + "%y:f32[1] = Add %x:f64[1], %w:f32[1]{data=[1]}\noutput %y",
    "product.nnvet": ONNX + "%y:? = Reshape %x:f32[h,w], %s:i64[1]{data=[4]}\noutput %y",
    "counted.nnvet": """nnvet 1 tflite
%s:i32[2] = SHAPE %x:f32[?=1,2] out_type=i32
%n:i32[1] = REDUCE_PROD %s, %axis:i32[1]{data=[0]} keep_dims=true
%y:f32[?=2] = RESHAPE %x, %n
%z:f32[?=2] = ABS %y
output %z""",
    # The long strings come first, since jansson 2.14 mishandles a failure at a closing quote.
    "project.json": """{"models": [{"paths": ["a-pattern-that-is-idle", "models"],
"ignore": ["rank"]}], "baseline": "known.json", "nnvet_project": 1}""",
    "known.json": """{"findings": [{"file": "models/long-gone.tflite", "target": "litert",
"rule": "ABS/type", "severity": "error", "count": 1}], "nnvet_baseline": 1}""",
}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "models").mkdir()
    (tmp_path / "models" / "a.tflite").write_bytes(binary(STALE))
    (tmp_path / "models" / "b.nnvet").write_text(RUNNABLE)
    np.save(tmp_path / "x.npy", np.array([1, -2], np.int32))
    for name, text in OTHER_FILES.items():
        (tmp_path / name).write_text(text)
    with zipfile.ZipFile(tmp_path / "app.zip", "w", zipfile.ZIP_DEFLATED) as bundle:
        bundle.writestr("a.tflite", binary(STALE))
        bundle.writestr("b.nnvet", RUNNABLE)
    return tmp_path


@pytest.fixture(scope="module")
def with_failing_heap(tmp_path_factory):
    """The command, linked anew: the built ones have AddressSanitizer's heap, or a static one."""
    program = tmp_path_factory.mktemp("heap") / "nnvet"
    sources = [*(ROOT / "cli").glob("*.c"), ROOT / "tests" / "unit" / "failing_heap.c"]
    sources += [ROOT / "cli" / "syntax" / name for name in ("syntax.c", "nnvet.c")]
    library = ["-I", ROOT / "include", ROOT / "build" / "libnnvet.so", f"-Wl,-rpath,{ROOT}/build"]
    subprocess.run(
        ["cc", "-pthread", "-fno-builtin", *sources, *library, "-o", program], check=True
    )
    return program


def taken_files(folder):
    files = {path.name: path.read_bytes() for path in folder.iterdir()}
    for name in files:
        (folder / name).unlink()
    return files


@pytest.mark.parametrize(
    "line",
    [
        "models/a.tflite",
        "models",
        "--format sarif models",
        "--format json --target all models/a.tflite",
        "app.zip",
        "--project project.json models/a.tflite",
        "product.nnvet",
        "--target tflm counted.nnvet",
        "summary models/a.tflite",
        "diff models/a.tflite counted.nnvet",
        "fix --unsafe clash.nnvet -o out/fixed.onnx",
        "needs --format json models/a.tflite",
        "show --format html models/a.tflite",
        "fix models/a.tflite -o out/fixed.tflite",
        "extract models/a.tflite --node 0 -o out/excerpt.tflite",
        "run models/b.nnvet --input x=x.npy --output-dir out",
    ],
)
def test_each_allocation_may_fail(line, folder, with_failing_heap):
    def attempt(refused):
        environment = {"REFUSE_ALLOCATION": str(refused)}
        command = [with_failing_heap, *line.split()]
        process = subprocess.run(command, cwd=folder, env=environment, capture_output=True)
        return process, taken_files(folder / "out")

    (folder / "out").mkdir()
    whole, whole_files = attempt(0)
    for refused in itertools.count(1):
        process, files = attempt(refused)
        if b"not reached" in process.stderr:
            break
        assert files in ({}, whole_files), refused
        if BLAMES_MEMORY.search(process.stdout + process.stderr):
            assert process.returncode in (2, whole.returncode), refused
        else:
            assert (process.returncode, process.stdout) == (whole.returncode, whole.stdout), refused
            assert files == whole_files, refused
    assert refused > 5


@pytest.mark.parametrize("ignoring", [False, True])
def test_a_closed_pipe_is_never_a_pass(folder, ignoring):
    reading, writing = os.pipe()
    os.close(reading)
    process = subprocess.run(
        [NNVET, "models"],
        cwd=folder,
        stdout=writing,
        stderr=subprocess.PIPE,
        restore_signals=not ignoring,
    )
    os.close(writing)
    complaint = b"nnvet: cannot write to standard output\n"
    expected = (2, complaint) if ignoring else (-signal.SIGPIPE, b"")
    assert (process.returncode, process.stderr) == expected


def test_a_link_to_itself_does_not_stop_the_others(folder):
    (folder / "models" / "0.tflite").symlink_to("0.tflite")
    process = run("models", cwd=folder)
    assert b"Too many levels of symbolic links" in process.stdout
    assert b"3 files: 2 valid, 0 invalid, 1 unreadable" in process.stdout


@pytest.mark.parametrize("name", ["secret.tflite", "secret.bin", "secrets/"])
def test_what_may_not_be_read_does_not_stop_the_others(folder, name):
    forbidden = folder / "models" / name
    forbidden.mkdir(0) if name.endswith("/") else forbidden.touch(0)
    # Root reads anything, unless it gives that right up.
    rights = "-dac_override,-dac_read_search"
    modest = ["setpriv", f"--bounding-set={rights}"] if os.getuid() == 0 else []
    process = subprocess.run([*modest, NNVET, "models"], cwd=folder, capture_output=True)
    assert process.returncode == 2
    assert b"Permission denied" in process.stdout
    assert b"3 files: 2 valid, 0 invalid, 1 unreadable" in process.stdout
