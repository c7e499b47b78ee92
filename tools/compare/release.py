"""Compares nnvet's verdicts for litert@RELEASE with wheels of those releases.

It asks about every builtin operator and version, about models from the differential test's
generators, and about any files. A model counts only if the newest release runs it, and nnvet
accepts it for that one. Run this with PYTHONPATH=tools:tests.
"""

from __future__ import annotations

import argparse
import importlib
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from ai_edge_litert import schema_py_generated as fb

from builders.schema import members, named, pack
from builders.text import build
from compare.printing import print_case, print_totals
from compare.reports import check
from judges import comparison
from judges.judge import Ruling

WORKER = Path(__file__).parents[1] / "judges" / "any_litert.py"
VERSIONS_TRIED = 20
NOT_SHOWN = "refused for wrong results that stay within the tolerance"
SHOWN = [NOT_SHOWN, comparison.FALSE_ALARM, comparison.MISSED, comparison.WRONG_AND_MISSED]


def file_of(text: str) -> bytes:
    """Old wheels cannot feed or read a tensor that has no name."""
    return pack(named(build(text)))


def write_codes(folder: Path) -> None:
    """Writes a model for each operator code. It has a node too, since some releases need one."""
    for name in members(fb.BuiltinOperator).keys() - {"CUSTOM"}:
        for version in range(1, VERSIONS_TRIED):
            text = f"opcode {name}@{version}\ngraph\n%y:f32[1] = RELU %x:f32[1]"
            (folder / f"{name}@{version}.tflite").write_bytes(file_of(text))


def write_generated(folder: Path, rounds: int, seed: int) -> None:
    """Their stamps are the lowest, so it is the kernels that decide."""
    generators = importlib.import_module("differential.generators").load_generators()
    for operator, generator in generators.items():
        rng = random.Random(f"{seed} {operator}")
        for index in range(rounds):
            content = file_of(generator.write(rng, operator))
            (folder / f"{operator}-{index}.tflite").write_bytes(content)


def run_on(python: str, files: list[str]) -> dict[str, Any]:
    # Isolated, so that the modules beside the worker do not hide the environment's own.
    process = subprocess.run(
        [python, "-I", WORKER],
        input="\n".join(files),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return {ruling["file"]: ruling for ruling in map(json.loads, process.stdout.splitlines())}


def as_ruling(found: dict[str, Any]) -> Ruling:
    arrays = [np.array(items, dtype) for dtype, items in found.get("outputs", [])]
    stage = "destroy" if found["crashed"] and found["stage"] == "ok" else found["stage"]
    message = "crashed" if found["crashed"] else found.get("message", "")
    return Ruling(stage, message, found["crashed"], outputs=dict(enumerate(arrays)))


def working_models(nnvet: Path, paths: list[Path]) -> dict[str, Ruling]:
    reports = check(nnvet, "litert", paths)
    valid = [file for file, report in reports.items() if report["verdict"] == "valid"]
    rulings = {file: as_ruling(found) for file, found in run_on(sys.executable, valid).items()}
    return {file: ruling for file, ruling in rulings.items() if ruling.runs}


def expects_wrong_results(finding: Any) -> bool:
    return "wrong results" in (finding["consequence"] or "")


def compare(reports: dict[str, Any], python: str, truths: dict[str, Ruling]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for file, found in run_on(python, list(truths)).items():
        compared = comparison.Comparison(as_ruling(found), truths[file])
        found_errors = [d for d in reports[file]["diagnostics"] if d["severity"] == "error"]
        errors = [finding["message"] for finding in found_errors]
        outcome = compared.outcome(accepted=not errors, accepted_for_litert=True)
        # The newest release accepts the model, so there is no other fault to explain a refusal.
        outcome = comparison.FALSE_ALARM if outcome == comparison.NO_TRUTH else outcome
        if outcome == comparison.FALSE_ALARM and all(map(expects_wrong_results, found_errors)):
            outcome = NOT_SHOWN
        counts[outcome] += 1
        if outcome in SHOWN:
            print_case(outcome, Path(file).name, compared.ruling, *errors[:1])
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nnvet", type=Path)
    parser.add_argument(
        "wheels",
        nargs="+",
        metavar="RELEASE=PYTHON",
        help="a Python that has that release of tflite-runtime, tensorflow or ai-edge-litert",
    )
    parser.add_argument("--files", type=Path, nargs="+", help="more models, or folders of them")
    parser.add_argument("--rounds", type=int, default=20, help="models of each operator")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    false_alarms = 0
    with tempfile.TemporaryDirectory() as codes, tempfile.TemporaryDirectory() as generated:
        write_codes(Path(codes))
        write_generated(Path(generated), arguments.rounds, arguments.seed)
        sets = {"codes": [Path(codes)], "generated": [Path(generated)]}
        sets |= {"files": arguments.files} if arguments.files else {}
        for name, paths in sets.items():
            truths = working_models(arguments.nnvet, paths)
            for release, python in (wheel.split("=", 1) for wheel in arguments.wheels):
                counts = compare(check(arguments.nnvet, f"litert@{release}", paths), python, truths)
                print_totals(f"litert@{release} {name}", counts)
                false_alarms += counts[comparison.FALSE_ALARM]
    sys.exit(false_alarms > 0)


if __name__ == "__main__":
    main()
