"""Converts models in text form to binary ones, or asks a runtime what it makes of models."""

from __future__ import annotations

import argparse
from pathlib import Path

from modelkit import tosa, tosa_schema
from modelkit.judge import PACKAGES, judge
from modelkit.schema import pack
from modelkit.text import build

SUFFIXES = {b"TFL3": ".tflite", b"CIR0": ".circle", b"TOSA": ".tosa"}


def load(path: Path) -> bytes:
    if path.suffix != ".nnvet":
        return path.read_bytes()
    text = path.read_text(encoding="utf-8")
    return tosa_schema.pack(tosa.build(text)) if tosa.is_tosa(text) else pack(build(text))


def main() -> None:
    parser = argparse.ArgumentParser(prog="modelkit", description=__doc__)
    parser.add_argument("models", type=Path, nargs="+", help=".nnvet, .tflite or .circle files")
    parser.add_argument("--into", type=Path, help="write binary files to this folder")
    parser.add_argument("--runtime", default="litert", choices=PACKAGES)
    arguments = parser.parse_args()
    for path in arguments.models:
        if arguments.into:
            arguments.into.mkdir(parents=True, exist_ok=True)
            content = load(path)
            suffix = SUFFIXES[content[4:8]]
            (arguments.into / f"{path.stem}{suffix}").write_bytes(content)
        else:
            ruling = judge(load(path), runtime=arguments.runtime)
            print(f"{path}: {ruling}", *ruling.output_shapes.values())


if __name__ == "__main__":
    main()
