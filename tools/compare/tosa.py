"""Compares nnvet with the tests of Arm's TOSA generator. Run it with the Python of `.venv-tosa`.

Each positive test must be valid, and need what its descriptor says. Each negative test must be
invalid for the matching reason. Each operator and kind of error must have a test that shows so.
"""

from __future__ import annotations

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from compare.printing import print_case, print_totals
from judges.tosa_suite.expectations import PROFILES, Needs, Outcome, Test, outcome_of
from judges.tosa_suite.generator import SAMPLE, SWEEP, Generator
from judges.tosa_suite.reasons import KINDS_OF_THE_DRAFT


@dataclass(frozen=True)
class Suite:
    version: str
    # The tests are all positive, and as large as level 8K allows.
    level_sizes: bool = False


SUITES = {
    "1.0": Suite("1.0.2"),
    "1.0-8K": Suite("1.0.2", level_sizes=True),
    "1.1": Suite("1.1.0"),
}


@dataclass
class Tally:
    positive: Counter[str] = field(default_factory=Counter)
    negative: Counter[str] = field(default_factory=Counter)
    # Each operator with None, and with each kind of error.
    wanted: set[tuple[str, str | None]] = field(default_factory=set)
    shown: set[tuple[str, str | None]] = field(default_factory=set)
    disagreements: int = 0

    def add(self, test: Test, outcome: Outcome) -> None:
        (self.negative if test.error else self.positive)[outcome.value] += 1
        self.disagreements += not outcome.agrees
        if outcome in (Outcome.VALID, Outcome.MATCHED, Outcome.BEYOND_LEVEL):
            self.shown.add((test.operator, test.error))

    def summary(self) -> dict[str, Any]:
        return {
            **{f"positive, {outcome}": count for outcome, count in self.positive.items()},
            **{f"negative, {outcome}": count for outcome, count in self.negative.items()},
            "operators": sum(error is None for _, error in self.shown),
            "pairs": sum(error is not None for _, error in self.shown),
            "pairs with no test": len(self.wanted - self.shown),
        }


def ask(nnvet: Path, tests: list[Test], *arguments: str) -> list[Any]:
    if not tests:
        return []
    command: list[Path | str] = [nnvet, *arguments, "--format", "json"]
    process = subprocess.run([*command, *(test.path for test in tests)], capture_output=True)
    if process.returncode not in (0, 1, 3) or process.stderr:
        sys.exit(f"nnvet failed on {tests[0].operator}: {process.stderr or process.stdout!r}")
    return [json.loads(line) for line in process.stdout.splitlines()]


def find_needs(nnvet: Path, tests: list[Test]) -> dict[Test, Needs]:
    """`needs` names one profile that will do, so each is also tried."""
    reports = {
        profile: ask(nnvet, tests, "check", "--tosa-profile", profile, "--tosa-extension", "all")
        for profile in PROFILES
    }
    return {
        test: Needs.reported(
            ask(nnvet, [test], "needs")[0]["tosa"],
            {profile for profile in PROFILES if reports[profile][index]["verdict"] == "valid"},
        )
        for index, test in enumerate(tests)
    }


def describe(test: Test, outcome: Outcome, report: Any, needs: Needs | None) -> str:
    if outcome == Outcome.OTHER_NEEDS:
        details = [f"{needs}, expected {test.needs}"]
    else:
        details = [f"{each['rule']}: {each['message']}" for each in report["diagnostics"]]
    return " | ".join([outcome.value, test.name, *details])


def compare(tests: list[Test], tally: Tally, arguments: argparse.Namespace) -> None:
    reports = ask(arguments.nnvet, tests, "check", "--tosa-level", "8K")
    needs = find_needs(arguments.nnvet, [test for test in tests if not test.error])
    for test, report in zip(tests, reports, strict=True):
        outcome = outcome_of(test, report, needs.get(test))
        tally.add(test, outcome)
        if not outcome.agrees or outcome.name in arguments.show:
            print_case(describe(test, outcome, report, needs.get(test)))
            if arguments.keep:
                shutil.copytree(test.path.parent, arguments.keep / test.name, dirs_exist_ok=True)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nnvet", type=Path)
    parser.add_argument("suite", choices=SUITES)
    parser.add_argument("operators", nargs="*", help="test only these")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sweep", action="store_true", help="draw many tests of each kind")
    parser.add_argument(
        "--show", action="append", default=[], choices=Outcome.__members__, help="list these too"
    )
    parser.add_argument("--keep", type=Path, help="copy the listed tests to this folder")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    suite = SUITES[arguments.suite]
    tally = Tally()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "tests")
        generator = Generator(suite.version, arguments.seed, folder, suite.level_sizes)
        for operator in arguments.operators or generator.operators:
            errors = set(generator.errors(operator))
            errors -= set() if generator.is_draft else KINDS_OF_THE_DRAFT
            tally.wanted |= {(operator, error) for error in [None, *errors]}
            tests = list(generator.draw(operator, SWEEP if arguments.sweep else SAMPLE))
            compare(tests, tally, arguments)
            shutil.rmtree(folder, ignore_errors=True)
    untested = tally.wanted - tally.shown
    for case in [*untested, *generator.failures.items()]:
        print_case(*case)
    failures = {"tests that the generator fails to make": generator.failures.total()}
    print_totals(f"TOSA {arguments.suite}", tally.summary() | failures)
    sys.exit(bool(tally.disagreements or untested))


if __name__ == "__main__":
    main()
