"""Writes nnvet_gate.c and nnvet_gate.h."""

from __future__ import annotations

import argparse
from pathlib import Path

from gate.joining import PUBLIC_HEADER, ROOT, definitions_first, joined_lines, read
from gate.operators import operator_objects
from gate.strings import Names

# Patterns under src. What the second list takes away is not needed, or has a stand-in.
SOURCES = """base/arena base/names base/vector graph/* ops/* findings/* check/**/* shapes/*
    dialects/tflite/* dialects/tflite/micro/* targets/tflm/* formats/file_rules formats/reading
    formats/wire/flat_reading formats/wire/f*buffer formats/tflite/*"""
LEFT_OUT = """graph/revision graph/scaled ops/delegate ops/domains ops/editions ops/release_names
    findings/matching findings/message_parts check/setting check/outcome check/sizes/*
    check/model/delegation check/model/registered check/model/releases check/model/sparsity
    check/node/sequences targets/tflm/ethos
    targets/tflm/history formats/tflite/circle_schema formats/tflite/packed_weights"""


def matching(patterns: str) -> list[Path]:
    return [path for each in patterns.split() for path in sorted(ROOT.glob(f"src/{each}.c"))]


def source_files() -> list[Path]:
    library = [path for path in matching(SOURCES) if path not in matching(LEFT_OUT)]
    return definitions_first([*library, ROOT / "gate" / "stand_ins.c", ROOT / "gate" / "gate.c"])


def main() -> None:
    parser = argparse.ArgumentParser(prog="gate", description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    paths = source_files()
    operators = dict(sorted(operator_objects(paths)))
    seen: set[Path] = set()
    lines = [line for path in paths for line in joined_lines(path, seen)]
    lines += ['#line 1 "operators"', "// Each repeats its rows of builtins.c and targets/tflm."]
    lines += operators.values()
    declarations = "\n".join(f"extern const nnvet_gate_operator {name};" for name in operators)
    header = read(ROOT / "gate" / PUBLIC_HEADER).replace("// OPERATORS", declarations)
    names = Names()
    body = names.rewrite("\n".join(lines))
    source = "\n".join([read(ROOT / "gate" / "prologue.h"), *names.definitions(), body, ""])
    folder.mkdir(parents=True, exist_ok=True)
    (folder / PUBLIC_HEADER).write_text(header, encoding="utf-8")
    (folder / "nnvet_gate.c").write_text(source, encoding="utf-8")


if __name__ == "__main__":
    main()
