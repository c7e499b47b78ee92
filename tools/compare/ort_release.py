"""Compares nnvet's verdicts for ort@RELEASE with wheels of those releases.

It runs each version of each operator with each type, and any files. A model counts only if the
newest release runs it, and nnvet accepts it for that one. Run this with PYTHONPATH=tools:tests.
"""

from __future__ import annotations

import argparse
import importlib
import random
import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

from compare.printing import print_case, print_totals
from compare.reports import check
from judges.comparison import BOTH_ACCEPT, BOTH_REFUSE, FALSE_ALARM, MISSED
from judges.ort_loader import refusals


def working_models(nnvet: Path, paths: list[Path]) -> list[Path]:
    reports = check(nnvet, "ort", paths)
    valid = [Path(file) for file, report in reports.items() if report["verdict"] == "valid"]
    answers = zip(valid, refusals(valid, run=True), strict=True)
    return [path for path, refusal in answers if refusal is None]


def outcome_of(report: Any, refusal: str | None) -> str:
    if report["verdict"] == "valid":
        return MISSED if refusal else BOTH_ACCEPT
    return BOTH_REFUSE if refusal else FALSE_ALARM


def compare(reports: dict[str, Any], python: str, models: list[Path]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for path, refusal in zip(models, refusals(models, python, run=True), strict=True):
        report = reports[str(path)]
        outcome = outcome_of(report, refusal)
        counts[outcome] += 1
        if outcome in (MISSED, FALSE_ALARM):
            errors = [d["message"] for d in report["diagnostics"] if d["severity"] == "error"]
            print_case(outcome, path.name, refusal or errors[0])
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nnvet", type=Path)
    parser.add_argument(
        "wheels", nargs="+", metavar="RELEASE=PYTHON", help="a Python that has that release"
    )
    parser.add_argument("--files", type=Path, nargs="+", help="more models, or folders of them")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    false_alarms = 0
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as generated:
        history = importlib.import_module("differential.onnx_trials.history")
        history.write_models(Path(generated), random.Random(arguments.seed))
        sets = {"generated": [Path(generated)]}
        sets |= {"files": arguments.files} if arguments.files else {}
        for name, paths in sets.items():
            models = working_models(arguments.nnvet, paths)
            for release, python in (wheel.split("=", 1) for wheel in arguments.wheels):
                counts = compare(check(arguments.nnvet, f"ort@{release}", paths), python, models)
                print_totals(f"ort@{release} {name}", counts)
                false_alarms += counts[FALSE_ALARM]
    sys.exit(false_alarms > 0)


if __name__ == "__main__":
    main()
