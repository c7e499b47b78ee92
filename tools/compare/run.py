"""Compares nnvet-tosa-reference with Arm's reference model. Run it with the Python of `.venv-tosa`.

On the positive tests of Arm's generator, integers must be equal and floats must satisfy Arm's
verifier. Precise outputs and their bounds must be alike. Negative tests must be errors.
"""

from __future__ import annotations

import argparse
import itertools
import json
import os
import random
import resource
import shutil
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from tosa_tools.generator.datagenerator import GenerateError

from compare.printing import print_case, print_totals
from judges.tosa_suite.expectations import Test
from judges.tosa_suite.generator import SAMPLE, SMALL_DIMENSION, SWEEP, Generator
from judges.tosa_suite.programs import write_inputs
from judges.tosa_suite.reasons import KINDS_OF_THE_DRAFT
from judges.tosa_suite.results import Agreement, Disagreement, Remark, compare_test

QUICK_POSITIVE_TESTS = 3
# For each operator. Only the dot products have more, since they mix any two types.
DRAFT_ROWS = 16
KINDS = {kind.name: kind for kind in [*Agreement, *Disagreement]}


def draw(generator: Generator, operator: str, arguments: argparse.Namespace) -> list[Test]:
    left_out = set() if generator.is_draft else KINDS_OF_THE_DRAFT
    errors = sorted(set(generator.errors(operator)) - left_out)
    if arguments.quick:
        positive = generator.draw(operator, replace(SAMPLE, kinds_per_row=1), [None])
        # The draft's own rows come last.
        tests = (
            [*positive][-1:]
            if generator.is_draft
            else [*itertools.islice(positive, QUICK_POSITIVE_TESTS)]
        )
        random.Random(arguments.seed).shuffle(errors)
        return [*tests, *itertools.islice(generator.draw(operator, SAMPLE, errors), 1)]
    breadth = replace(SWEEP if arguments.sweep else SAMPLE, by_data=True)
    if generator.is_draft:
        breadth = replace(breadth, newer_rows=arguments.rows)
    return [*generator.draw(operator, breadth, [None]), *generator.draw(operator, SAMPLE, errors)]


def has_inputs(test: Test) -> bool:
    """Writes them. The generator lists some tests whose data it cannot make."""
    try:
        write_inputs(test.path.parent, json.loads(test.path.with_name("desc.json").read_bytes()))
    except GenerateError:
        return False
    return True


def show(test: Test, remarks: list[Remark], arguments: argparse.Namespace) -> None:
    for kind, details in remarks:
        if isinstance(kind, Disagreement) or kind.name in arguments.show:
            print_case(kind.value, test.name, details)
            if arguments.keep:
                shutil.copytree(test.path.parent, arguments.keep / test.name, dirs_exist_ok=True)


def compare(tests: list[Test], arguments: argparse.Namespace) -> Counter[Agreement | Disagreement]:
    """Counts each kind of remark once for each test."""
    counts: Counter[Agreement | Disagreement] = Counter()
    with ThreadPoolExecutor(arguments.jobs) as pool:
        found = pool.map(partial(compare_test, arguments.program), tests)
        for test, remarks in zip(tests, found, strict=True):
            show(test, remarks, arguments)
            counts.update({kind for kind, _ in remarks})
    return counts


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="build/nnvet-tosa-reference")
    parser.add_argument("operators", nargs="*", type=str.upper, help="test only these")
    parser.add_argument("--seed", type=int, default=0)
    size = parser.add_mutually_exclusive_group()
    size.add_argument("--quick", action="store_true", help="a few rows of each operator, not all")
    size.add_argument("--sweep", action="store_true", help="draw many tests of each row")
    parser.add_argument("--draft", action="store_true", help="draw from TOSA 1.1, not 1.0")
    parser.add_argument("--rows", type=int, default=DRAFT_ROWS, help="of those that the draft adds")
    parser.add_argument("--largest", type=int, default=SMALL_DIMENSION, help="of a dimension")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--show", action="append", default=[], choices=KINDS, help="list these too")
    parser.add_argument("--keep", type=Path, help="copy the listed tests to this folder")
    return parser.parse_intermixed_args()


def main() -> None:
    arguments = parse_arguments()
    # Arm's program aborts on some of its own tests.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    counts: Counter[Agreement | Disagreement] = Counter()
    drawn: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "tests")
        version = "1.1.0" if arguments.draft else "1.0.2"
        generator = Generator(
            version, arguments.seed, folder, level_sizes=False, largest=arguments.largest
        )
        if unknown := set(arguments.operators) - set(generator.operators):
            sys.exit(f"the generator has no tests of {', '.join(sorted(unknown))}")
        for operator in arguments.operators or generator.operators:
            listed = {test.path: test for test in draw(generator, operator, arguments)}
            tests = [*filter(has_inputs, listed.values())]
            drawn["without data"] += len(listed) - len(tests)
            found = compare(tests, arguments)
            counts += found
            drawn.update("negative" if test.error else "positive" for test in tests)
            drawn["operators"] += found[Agreement.EQUAL] + found[Agreement.WITHIN_BOUNDS] > 0
            shutil.rmtree(folder, ignore_errors=True)
    outcomes = {kind.value: counts[kind] for kind in KINDS.values() if counts[kind]}
    print_totals(f"TOSA {version}", {**drawn, **outcomes})
    sys.exit(any(counts[kind] for kind in Disagreement))


if __name__ == "__main__":
    main()
