"""Writes each fuzz target's seeds, from the examples and the golden cases.

Usage: seeds.py REWRITE FOLDER, with tools/ and tests/ on PYTHONPATH.
"""

import functools
import gzip
import io
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from builders import metadata, onnx_models
from support.bundles import litertlm, stored, zipped
from support.c_arrays import SOURCES
from support.command import ROOT
from support.golden_files import GOLDEN_FILES, Case, binary, binary_cases, model_cases

TARGETS = ["fix", "text", "tflite", "onnx", "run", "circle", "tosa", "c_source", "npy"]
TARGETS += ["bundle", "metadata", "sizes", "device", "project", "baseline"]
SIZES = [
    b"past + seq",
    b"(seq - 1) // 2 * 2",
    b"floor(seq/16) + Max(1, past)",
    b"seq % 4",
    b"-past",
]

RESOLVER = """
#define OPS 3
using Resolver = tflite::MicroMutableOpResolver<OPS>;
void add(Resolver &resolver) {
#if 1
  TF_LITE_ENSURE_STATUS(resolver.AddAbs());
#else
  resolver.AddBuiltin(tflite::BuiltinOperator_TANH, Register_TANH());
#endif
  resolver.AddCustom("Own", Register_OWN());
}
static tflite::AllOpsResolver all;
"""
PROJECT = b"""{"nnvet_project": 1, "models": [
  {"paths": ["*"], "targets": ["litert@2.14", "tflm"], "ignore": ["TANH/type"], "accept": ["A*"]},
  {"paths": ["sized/"], "except": ["*/[a-c]?"], "sizes": {"x_0": {"from": 1, "to": 4}}},
  {"paths": ["**/*.nnvet"], "input_shapes": {"x": [2, 4, 4, 2]}, "required_devices": ["gpu"]}]}"""


def arrays():
    types = ["?", "i1", "u1", "<i2", "<u2", ">i4", "<i8", "<f2", "<f4", ">f8", "V1", "V2"]
    for index, name in enumerate(types):
        out = io.BytesIO()
        np.lib.format.write_array(out, np.zeros((2, 3), name), version=(index % 3 + 1, 0))
        yield out.getvalue()


def bundles():
    model = binary(Case(1, "%y:f32[2] = ABS %x:f32[2]", ""))
    members = {"a.tflite": model, "b/c.onnx": onnx_models.classifier(), "d.txt": b"text"}
    nest = zipped({"a.task": stored({"m": model}), "b.gz": gzip.compress(model, mtime=0)})
    # The header is padded to 16 KiB, so the model is moved next to it.
    chat = litertlm(PREFILL_DECODE=model)
    start = chat.index(model)
    for old, new in (start, 1024), (start + len(model), 1024 + len(model)):
        chat = chat.replace(old.to_bytes(8, "little"), new.to_bytes(8, "little"))
    return [
        stored(members),
        zipped(members),
        nest,
        gzip.compress(model, mtime=0),
        chat[:1024] + model,
    ]


def described_models():
    files = {"labels.txt": b"a\r\nb\nc", "c.txt": b"1,1,0\n\n", "vocab.txt": b"a"}
    labels = metadata.packed_file("labels.txt")
    calibrations = metadata.packed_file("c.txt", metadata.CALIBRATIONS)
    scores = metadata.scores(labels, calibrations, units=[metadata.unit("ScoreCalibration")])
    tokenizer = metadata.unit("BertTokenizer", vocabFile=[metadata.packed_file("vocab.txt")])
    image = metadata.image(metadata.normalization([1, 1, 1], [2, 2, 2]))
    for outputs in [scores], [metadata.scores(), scores]:
        description = metadata.description([image], outputs, inputProcessUnits=[tokenizer])
        yield metadata.with_metadata(
            metadata.classifier_text([3] * len(outputs)), description, files
        )


def stored_files(kind):
    return [path.read_bytes() for path in sorted((ROOT / "tests/stored").glob(f"{kind}-*.json"))]


@functools.cache
def examples():
    paths = sorted((ROOT / "examples").rglob("*.nnvet"))
    return [Case(1, path.read_text(encoding="utf-8"), "") for path in paths]


@functools.cache
def text_cases():
    return examples() + [case for path in GOLDEN_FILES for case in model_cases(path)]


@functools.cache
def flat_cases():
    flat = [case for case in examples() if dialect_of(case) != "onnx"]
    return flat + [case for path in GOLDEN_FILES for case in binary_cases(path)]


def text_of(case):
    return "".join(f"{line}\n" for line in case.model_lines if not line.startswith("#")).encode()


def sample(cases, most, dialect=None):
    chosen = [case for case in cases if dialect in (None, dialect_of(case))]
    return random.Random(0).sample(chosen, min(most, len(chosen)))


def dialect_of(case):
    header = re.search(rb"^nnvet 1 (\w+)", text_of(case), re.MULTILINE)
    return header[1].decode() if header else "tflite"


def write(folder, contents):
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / str(index) for index in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content)
    return paths


def onnx_files(rewrite, texts):
    with tempfile.TemporaryDirectory() as name:
        pairs = [word for path in write(Path(name), texts) for word in (path, f"{path}.onnx")]
        # Those that no file can hold are passed over.
        subprocess.run([rewrite, *pairs], capture_output=True)
        return [path.read_bytes() for path in sorted(Path(name).glob("*.onnx"))]


def write_seeds(target, folder, rewrite, most=sys.maxsize):
    """Writes at most that many seeds of each kind that the target takes, and lists them."""

    def texts(dialect=None):
        return [text_of(case) for case in sample(text_cases(), most, dialect)]

    def flat(dialect=None):
        return [binary(case) for case in sample(flat_cases(), most, dialect)]

    def onnx():
        return [onnx_models.classifier(), *onnx_files(rewrite, texts("onnx"))]

    makers = {
        "onnx": onnx,
        "text": texts,
        "c_source": lambda: [source.encode() for source in [RESOLVER, *SOURCES.values()]],
        "bundle": bundles,
        "metadata": lambda: list(described_models()),
        "sizes": lambda: SIZES,
        "device": lambda: stored_files("device"),
        "project": lambda: [PROJECT, *stored_files("project")],
        "baseline": lambda: stored_files("baseline"),
        "npy": lambda: list(arrays()),
        "fix": lambda: flat() + onnx() + texts(),
        "run": lambda: flat("tosa") + texts("tosa"),
    }
    return write(folder, makers[target]() if target in makers else flat(target))


if __name__ == "__main__":
    program, root, *limit = sys.argv[1:]
    for name in TARGETS:
        write_seeds(name, Path(root, name), program, *map(int, limit))
