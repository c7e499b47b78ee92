"""Prints a table of outcomes for each target, and keeps the models on which nnvet disagrees."""

import argparse
import os
import shutil
import signal
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from judges.comparison import FALSE_ALARM, MISSED
from soundness.campaign import SUBJECTS, is_available, results_for
from soundness.outcomes import AGREEMENTS, DISAGREEMENTS, DOUBTS

# These models take milliseconds, unless a mistake has made a loop endless.
CPU_SECONDS_ALLOWED = 1
TITLES = {"litert": "litert --no-delegates", "xnnpack": "litert"}
SUFFIXES = {"onnx": ".onnx", "ort": ".onnx", "tosa": ".tosa"}


def keep(result, stem):
    stem.parent.mkdir(parents=True, exist_ok=True)
    stem.with_suffix(SUFFIXES.get(result.target, ".tflite")).write_bytes(result.content)
    stem.with_suffix(".txt").write_text(f"{result}\n", encoding="utf-8")


def print_table(target, counts):
    print(f"\n{TITLES.get(target, target)}: {counts.total()} models")
    for outcome in AGREEMENTS + DISAGREEMENTS:
        if counts[outcome] or outcome in (MISSED, FALSE_ALARM):
            print(f"{counts[outcome]:8}  {outcome}", flush=True)


def measure(subject, settings):
    """Returns how many models disagree."""
    kept = settings.folder / f"{subject}-{settings.seed}"
    shutil.rmtree(kept, ignore_errors=True)
    tables = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as scratch:
        for result in results_for(subject, settings.seed, settings.count, Path(scratch)):
            counts = tables[result.target]
            counts[result.outcome] += 1
            if result.outcome in DISAGREEMENTS + DOUBTS:
                keep(result, kept / f"{result.target}-{counts.total()}")
    for target, counts in tables.items():
        print_table(target, counts)
    return sum(counts[outcome] for counts in tables.values() for outcome in DISAGREEMENTS)


def main():
    parser = argparse.ArgumentParser(prog="soundness", description=__doc__)
    parser.add_argument("folder", type=Path, help="where the models that disagree are kept")
    parser.add_argument("subjects", nargs="*", help=f"some of {', '.join(SUBJECTS)}")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=1000, help="models for each target")
    settings = parser.parse_args()
    if unknown := set(settings.subjects) - set(SUBJECTS):
        parser.error(f"there is no subject called {min(unknown)}")
    os.register_at_fork(
        after_in_child=lambda: signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS_ALLOWED)
    )
    disagreements = 0
    for subject in settings.subjects or SUBJECTS:
        if is_available(subject):
            disagreements += measure(subject, settings)
        else:
            print(f"\n{subject} has no wheel for this machine")
    print(f"\nSeed {settings.seed}: {disagreements} disagree. See {settings.folder}")
    return int(disagreements > 0)


if __name__ == "__main__":
    sys.exit(main())
