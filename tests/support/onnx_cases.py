"""Makes files of the ONNX golden cases, with nnvet's own writer."""

import math
import re
import subprocess

from support.command import NNVET

ELIDED_CONSTANT = re.compile(r"(\[([\d,]*)\]\{)const\b")


def is_onnx(case):
    return "nnvet 1 onnx" in case.model


def _zeros(match):
    count = math.prod(int(size) for size in match[2].split(",") if size)
    return f"{match[1]}data={[0] * count}"


def written(cases, folder):
    """Returns each case's file, with zeros for the contents that its text leaves out."""
    pairs = [(folder / f"{i}.nnvet", folder / f"{i}.onnx") for i in range(len(cases))]
    for case, (source, out) in zip(cases, pairs, strict=True):
        source.write_text(ELIDED_CONSTANT.sub(_zeros, case.model), encoding="utf-8")
        out.unlink(missing_ok=True)
    paths = [path for pair in pairs for path in pair]
    process = subprocess.run([NNVET.parent / "rewrite", *paths], capture_output=True)
    for case, (_, out) in zip(cases, pairs, strict=True):
        assert out.exists(), f"line {case.line}: {process.stderr.decode()}"
    assert process.returncode == 0 or not cases, process.stderr.decode()
    return [out.read_bytes() for _, out in pairs]
