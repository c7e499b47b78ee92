"""Runs a TOSA graph in text form on NumPy arrays."""

import json
from dataclasses import dataclass

import numpy as np

from support.command import run, summaries


@dataclass
class Ran:
    status: int
    findings: list[str]
    outputs: dict[str, np.ndarray]


def run_graph(folder, text, *flags, edition="1.0", **inputs):
    """Inputs and outputs go by their labels, and the scales of a bs32 tensor by LABEL_scale."""
    (folder / "graph.nnvet").write_text(f"nnvet 1 tosa {edition}\n{text}\n", encoding="utf-8")
    for old in folder.glob("out/*.npy"):
        old.unlink()
    for name, array in inputs.items():
        np.save(folder / f"{name}.npy", array)
    feeds = [f"--input={name}={name}.npy" for name in inputs if not name.endswith("_scale")]
    arguments = ["graph.nnvet", "--format=json", "--output-dir=out", *feeds, *flags]
    process = run("run", *arguments, cwd=folder)
    assert process.stdout, process.stderr.decode()
    outputs = {path.stem: np.load(path) for path in folder.glob("out/*.npy")}
    return Ran(process.returncode, summaries(json.loads(process.stdout)), outputs)


def run_draft(folder, text, *flags, **inputs):
    return run_graph(folder, text, *flags, edition="1.1", **inputs)


def draft_outputs(folder, text, *flags, **inputs):
    ran = run_draft(folder, text, *flags, **inputs)
    assert (ran.status, ran.findings) == (0, [])
    return ran.outputs


def ramp(*shape):
    return np.arange(np.prod(shape), dtype=np.float32).reshape(shape)


ENDLESS = """nnvet 1 tosa 1.0
%y:bool[] = WHILE_LOOP %a:bool[]{data=[1]} cond_graph=1 body_graph=1
output %y
graph 1
input %p:bool[]
output %p
"""
