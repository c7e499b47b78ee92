"""Converts models in text form to .tflite, or asks LiteRT what it makes of models."""

from __future__ import annotations

import argparse
from pathlib import Path

from modelkit.judge import judge
from modelkit.schema import pack
from modelkit.text import build


def load(path: Path) -> bytes:
    if path.suffix == ".nnvet":
        return pack(build(path.read_text(encoding="utf-8")))
    return path.read_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(prog="modelkit", description=__doc__)
    parser.add_argument("models", type=Path, nargs="+", help=".nnvet or .tflite files")
    parser.add_argument("--into", type=Path, help="write .tflite files to this folder")
    arguments = parser.parse_args()
    for path in arguments.models:
        if arguments.into:
            arguments.into.mkdir(parents=True, exist_ok=True)
            (arguments.into / f"{path.stem}.tflite").write_bytes(load(path))
        else:
            ruling = judge(load(path))
            print(f"{path}: {ruling}", *ruling.output_shapes.values())


if __name__ == "__main__":
    main()
