"""Runs Arm's reference model, from the `tosa-tools` wheel.

The wheel pins packages that the other runtimes also need, so it has a virtual environment of its
own, which NNVET_TOSA_VENV may name.
"""

from __future__ import annotations

import json
import math
import os
import resource
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from builders.tosa_data import filled
from builders.tosa_schema import Model, Tensor, pack

VENV = Path(os.environ.get("NNVET_TOSA_VENV", Path(__file__).parents[2] / ".venv-tosa")).absolute()
PYTHON = VENV / "bin" / "python"
# The program itself. The one in the environment's bin folder starts Python first.
PROGRAM = next(VENV.glob("lib/*/site-packages/tosa_tools/bin/tosa_reference_model"), None)
# Without this, each error forks a debugger.
ENVIRONMENT = {**os.environ, "TOSA_MODEL_NO_BACKTRACE": "1"}

SECONDS_ALLOWED = 5
BYTES_ALLOWED = 4 << 30
LOG_BYTES_KEPT = 400
ELEMENTS_ALLOWED = 1 << 20
_VERDICTS = {0: "valid", 1: "unpredictable", 2: "invalid"}
# How the program wants each type in a .npy file, and the type whose bytes go in it.
_STORED = {
    "bool": ("|b1", "bool"),
    "i4": ("|i1", "i8"),
    "i8": ("|i1", "i8"),
    "i16": ("<i2", "i16"),
    "i32": ("<i4", "i32"),
    "i48": ("<i8", "i64"),
    "i64": ("<i8", "i64"),
    "shape": ("<i8", "i64"),
    "f16": ("<f2", "f16"),
    "f32": ("<f4", "f32"),
    "bf16": ("<V2", "bf16"),
    "f8e4m3": ("<V1", "f8e4m3"),
    "f8e5m2": ("|u1", "f8e5m2"),
}


@dataclass
class Ruling:
    """`verdict` is one of nnvet's, or "aborted", which is how the program refuses some graphs."""

    verdict: str
    message: str
    # The program can give up on a graph, or on a constant, and still exit with 0.
    is_complete: bool = False

    def allows(self, verdict: str) -> bool:
        """An unpredictable graph may be refused in any way. Passing it shows nothing, though."""
        if self.verdict == "aborted" or verdict == "unpredictable":
            return "valid" not in (verdict, self.verdict)
        return verdict == self.verdict

    def __str__(self) -> str:
        return f"{self.verdict}: {self.message}" if self.message else self.verdict


def is_small(model: Model) -> bool:
    """Whether it is quick to run."""
    return all(math.prod(tensor.shape or []) <= ELEMENTS_ALLOWED for tensor in model.main.tensors)


def _write_input(path: Path, tensor: Tensor, item: int) -> None:
    descriptor, element = _STORED.get(str(tensor.element), _STORED["i8"])
    shape = tuple(max(size, 0) for size in tensor.shape or [])
    header = {"descr": descriptor, "fortran_order": False, "shape": shape}
    with path.open("wb") as stream:
        np.lib.format.write_array_header_1_0(stream, header)
        stream.write(filled(element, shape, item))


def write_test(model: Model, folder: Path, item: int = 1) -> Path:
    """Writes the model, inputs full of `item` and a descriptor, whose path it returns."""
    block = model.main
    tensors = {tensor.name: tensor for tensor in block.tensors}
    tensors |= {shape.name: Tensor(shape.name, "shape", [shape.rank]) for shape in block.shapes}
    inputs = [f"input-{index}.npy" for index in range(len(block.inputs))]
    for name, file in zip(block.inputs, inputs, strict=True):
        _write_input(folder / file, tensors[name], item)
    (folder / "model.tosa").write_bytes(pack(model))
    descriptor = {
        "tosa_file": "model.tosa",
        "ifm_name": [name.decode() for name in block.inputs],
        "ifm_file": inputs,
        "ofm_name": [name.decode() for name in block.outputs],
        "ofm_file": [f"output-{index}.npy" for index in range(len(block.outputs))],
    }
    path = folder / "desc.json"
    path.write_text(json.dumps(descriptor), encoding="utf-8")
    return path


def _confine() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (BYTES_ALLOWED, BYTES_ALLOWED))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS_ALLOWED, SECONDS_ALLOWED))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _run(model: Model, item: int, flags: tuple[str, ...]) -> Ruling:
    with tempfile.TemporaryDirectory() as folder:
        process = subprocess.run(
            [str(PROGRAM), "--test_desc", str(write_test(model, Path(folder), item)), *flags],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=ENVIRONMENT,
            preexec_fn=_confine,
        )
        # A block-scaled output makes two files.
        has_outputs = len(list(Path(folder).glob("output-*"))) >= len(model.main.outputs)
    lines = process.stdout.decode(errors="replace").splitlines()
    log = " ".join(line.strip() for line in lines if "backward compatible" not in line)
    is_complete = has_outputs and "failed to set tensor value" not in log
    return Ruling(_VERDICTS.get(process.returncode, "aborted"), log[:LOG_BYTES_KEPT], is_complete)


def judge(model: Model, *flags: str) -> Ruling:
    """Validates and runs the model. It is valid if inputs of all ones or all zeros suit it."""
    with_ones = _run(model, 1, flags)
    if with_ones.verdict == "valid":
        return with_ones
    with_zeros = _run(model, 0, flags)
    return with_zeros if with_zeros.verdict == "valid" else with_ones
