"""Compares nnvet's verdicts for `ort` with whether ONNX Runtime loads the models.

Without paths it takes the backend models of the onnx wheel.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path

from builders.onnx_backend import all_backend_cases
from compare.printing import print_case, print_totals
from compare.reports import check
from judges import ort_comparison
from judges.ort_loader import refusals
from tables.ort_registry import read_registry


def compare(nnvet: Path, python: Path, paths: list[Path]) -> None:
    target = f"ort@{read_registry(python).version}"
    reports = check(nnvet, target, paths)
    counts: Counter[str] = Counter()
    for file, refusal in zip(reports, refusals([*map(Path, reports)], python), strict=True):
        errors = [d for d in reports[file]["diagnostics"] if d["severity"] == "error"]
        outcome = ort_comparison.outcome(bool(errors), refusal)
        counts[outcome] += 1
        if outcome in (ort_comparison.MISSED, ort_comparison.STRICTER):
            reason = refusal or f"{errors[0]['rule']}: {errors[0]['message']}"
            print_case(outcome, file, reason)
    print_totals(target, counts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nnvet", type=Path)
    parser.add_argument("paths", type=Path, nargs="*", help="models, or folders of them")
    parser.add_argument(
        "--python", type=Path, default=Path(sys.executable), help="one that has another release"
    )
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        for case in [] if arguments.paths else all_backend_cases(arguments.nnvet.parent):
            (Path(folder) / f"{case.name}.onnx").write_bytes(case.model)
        compare(arguments.nnvet, arguments.python, arguments.paths or [Path(folder)])


if __name__ == "__main__":
    main()
