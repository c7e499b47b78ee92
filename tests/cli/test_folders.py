"""A folder check accounts for every file: it is checked, or counted and named as no model."""

import io
import json
import os
import struct
import zipfile

import pytest

import nnvet
from builders import onnx_models
from support.command import check, run
from support.packages import package
from support.rewriting import binary

VALID = binary("%y:f32[2] = ABS %x:f32[2]")
FAULTY = binary("%y:f32[2] = ADD %a:f32[2], %b:f32[3]")
TOSA = binary("nnvet 1 tosa 1.0\n%y:i32[2] = ABS %x:i32[2]\noutput %y")
ARRAY = f"alignas(16) const char m[] = {{{', '.join(map(hex, FAULTY))}}};".encode()
LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n"


def zipped(*names):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name in names:
            archive.writestr(name, "{}")
    return stream.getvalue()


MODELS = {
    "LOUD.TFLITE": (FAULTY, "invalid"),
    "no_extension": (FAULTY, "invalid"),
    "model.onnx.bak": (onnx_models.classifier(), "valid"),
    "graph.pb": (onnx_models.classifier(), "valid"),
    ".hidden/.model.tflite": (FAULTY, "invalid"),
    "MODEL.CC": (ARRAY, "invalid"),
    "array.txt": (ARRAY, "invalid"),
    "text": (b"nnvet 1 tflite\n%y:f32[2] = ABS %x:f32[2]", "valid"),
    "pointer.Onnx": (LFS_POINTER, "unreadable"),
    "pointer.cc": (LFS_POINTER, "unreadable"),
    "packed.tflite.gz": (b"\x1f\x8b" + bytes(20), "unreadable"),
    "torch.onnx": (zipped("archive/data.pkl"), "unreadable"),
}
FOREIGN = {
    "ExecuTorch": b"\x18\0\0\0ET12" + bytes(32),
    ".ort": b"\x18\0\0\0ORTM" + bytes(32),
    "PyTorch": zipped("archive/data.pkl", "archive/data/0"),
    "Keras model": zipped("metadata.json", "config.json", "model.weights.h5"),
    "Keras .h5": b"\x89HDF\r\n\x1a\n" + bytes(32),
    "safetensors": struct.pack("<Q", 8) + b'{"w":{}}',
    "GGUF": b"GGUF\3\0\0\0" + bytes(32),
}
OTHERS = {"notes.txt": b"hello", "main.cc": b"int main() {}", "weights.bin": bytes(64), "none": b""}
OTHERS |= {
    "README.md": ARRAY,
    "abridged.txt": ARRAY[:1000] + b", ...",
    "header_test.cc": b"char header[] = {0x1c, 0, 0, 0, 'T', 'F', 'L', '3'};",
}


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def verdicts(folder):
    lines = run("--format=json", ".", cwd=folder).stdout.splitlines()
    return {report["file"][2:]: report["verdict"] for report in map(json.loads, lines)}


def test_each_file_is_checked_or_named(tmp_path):
    foreign = {f"foreign{index}": content for index, content in enumerate(FOREIGN.values())}
    fill(tmp_path, {name: content for name, (content, _) in MODELS.items()} | foreign | OTHERS)
    os.mkfifo(tmp_path / "pipe")
    skipped = {*foreign, *OTHERS, "pipe"}
    assert verdicts(tmp_path) == {name: verdict for name, (_, verdict) in MODELS.items()}
    assert {path.name for path in nnvet.skipped_files(tmp_path)} == skipped
    count = f"{len(skipped)} other files skipped, {len(foreign)} in another framework's format"
    assert count in run(".", cwd=tmp_path).stdout.decode()
    assert count in run("--format=json", ".", cwd=tmp_path).stderr.decode()
    listing = run("--list-skipped", ".", cwd=tmp_path).stdout.decode()
    assert [name for name in skipped if f"./{name}:" not in listing] == []
    assert b"./pipe:" in run("place", "--on=gpu", "--list-skipped", ".", cwd=tmp_path).stderr


@pytest.mark.parametrize("framework", FOREIGN)
def test_another_frameworks_format_is_named(framework, tmp_path):
    (finding,) = check(FOREIGN[framework])["diagnostics"]
    assert finding["rule"] == "file/unconverted" and framework in finding["message"]
    fill(tmp_path, {"model": FOREIGN[framework]})
    assert framework in nnvet.skipped_files(tmp_path)[tmp_path / "model"]


@pytest.mark.parametrize("files", [{}, OTHERS, {"model.pte": FOREIGN["ExecuTorch"]}])
def test_a_folder_in_which_nothing_was_checked_is_no_success(files, tmp_path):
    (tmp_path / "nothing").mkdir()
    fill(tmp_path / "nothing", files)
    fill(tmp_path, {"good.tflite": VALID})
    assert run("nothing", cwd=tmp_path).returncode == 2
    assert run("good.tflite", "nothing", cwd=tmp_path).returncode == 2


def test_links_are_followed_and_no_folder_is_searched_twice(tmp_path):
    fill(tmp_path, {"store/blob": FAULTY, "models/own/good.tflite": VALID, "beside.tflite": FAULTY})
    models = tmp_path / "models"
    (models / "file").symlink_to(tmp_path / "store" / "blob")
    (models / "linked").symlink_to(tmp_path / "store")
    (models / "again").symlink_to("own")
    (models / "up").symlink_to("..")
    assert verdicts(models) == {
        "file": "invalid",
        "linked/blob": "invalid",
        "own/good.tflite": "valid",
    }
    assert {path.name for path in nnvet.skipped_files(models)} == {"again", "up"}


def test_histories_and_environments_are_named_but_not_searched(tmp_path):
    fill(tmp_path, {".git/a.tflite": FAULTY, "env/pyvenv.cfg": b"", "env/lib/a.tflite": FAULTY})
    fill(tmp_path, {"env/own.tflite": VALID})
    assert verdicts(tmp_path) == {"env/own.tflite": "valid"}
    assert {path.name for path in nnvet.skipped_files(tmp_path)} == {".git", "lib", "pyvenv.cfg"}


def test_a_model_beside_a_tosa_descriptor_is_checked_too(tmp_path):
    descriptor = json.dumps({"tosa_file": "test.tosa"}).encode()
    fill(tmp_path / "case", {"desc.json": descriptor, "test.tosa": TOSA, "model.tflite": FAULTY})
    assert verdicts(tmp_path) == {"case": "valid", "case/model.tflite": "invalid"}
    assert run(tmp_path / "case").returncode == 1


def test_a_model_that_a_package_does_not_list_is_checked_too(tmp_path):
    fill(package(tmp_path / "package"), {"spare.tflite": FAULTY})
    assert verdicts(tmp_path) == {"package": "valid", "package/spare.tflite": "invalid"}
