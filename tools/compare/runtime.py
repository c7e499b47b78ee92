"""Compares nnvet's verdicts for a target with the real runtime, on any .tflite or .circle files."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from pathlib import Path

from compare.printing import print_case, print_totals
from compare.reports import check
from judges import comparison


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nnvet", type=Path)
    parser.add_argument("target", choices=["xnnpack", "tflm", "onert"])
    parser.add_argument("paths", type=Path, nargs="+", help="models, or folders of them")
    parser.add_argument("--min-caught", type=float, default=98, help="percent of the refusals")
    parser.add_argument("--show", action="append", default=[], help="list this outcome too")
    arguments = parser.parse_args()

    shown = [comparison.MISSED, comparison.FALSE_ALARM, *arguments.show]
    for_litert = check(arguments.nnvet, "litert", arguments.paths)
    counts: Counter[str] = Counter()
    for file, report in check(arguments.nnvet, arguments.target, arguments.paths).items():
        compared = comparison.compare(Path(file).read_bytes(), {}, arguments.target)
        valid_for_litert = for_litert[file]["verdict"] == "valid"
        outcome = compared.outcome(report["verdict"] == "valid", valid_for_litert)
        counts[outcome] += 1
        if outcome in shown:
            errors = [d for d in report["diagnostics"] if d["severity"] == "error"]
            first = f"{errors[0]['rule']}: {errors[0]['message']}" if errors else ""
            print_case(outcome, file, compared.ruling, first)

    refused = counts[comparison.BOTH_REFUSE] + counts[comparison.MISSED]
    caught = 100 * counts[comparison.BOTH_REFUSE] / refused if refused else 100
    print_totals(f"{arguments.target}: caught {caught:.1f}% of {refused} refusals", counts)
    sys.exit(not counts or counts[comparison.FALSE_ALARM] > 0 or caught < arguments.min_caught)


if __name__ == "__main__":
    main()
