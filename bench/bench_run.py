"""Times running TOSA, beside Arm's reference model and a tuned library, and compares results."""

from __future__ import annotations

import argparse
import json
import re
import statistics
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from running.case import Case, Work
from running.elementwise import elementwise_cases
from running.networks import networks
from running.spatial import spatial_cases
from timing import time_call, usage_of

import nnvet
from builders.tosa_data import DTYPES
from builders.tosa_schema import pack
from judges import tosa_reference

OUR_RUNS = 7
# Of the largest element. Sums differ in their order and in what they round.
TOLERANCES = {"f32": 1e-3, "f16": 0.05, "bf16": 0.2}
HEADINGS = (
    "reference",
    "command",
    "stand-in",
    "Python",
    "2 threads",
    "peer",
    "ratio",
    "user",
    "of peer",
)


@dataclass
class Cost:
    """In milliseconds of the processor."""

    total: float
    user: float


@dataclass
class Timing:
    name: str
    reference: Cost
    command: Cost
    stand_in: Cost
    python: float
    threaded: float
    peer: float

    def figures(self) -> list[float]:
        times = [self.reference.total, self.command.total, self.stand_in.total]
        ratios = [
            self.reference.total / self.command.total,
            self.reference.user / self.command.user,
        ]
        return [*times, self.python, self.threaded, self.peer, *ratios, self.python / self.peer]


def time_process(command: Sequence[object], runs: int) -> Cost:
    """The system only samples how a process's time divides, so the user's share is a mean."""
    usages = [usage_of(command, tosa_reference.ENVIRONMENT) for _ in range(runs)]
    totals = [usage.ru_utime + usage.ru_stime for usage in usages]
    share = max(sum(usage.ru_utime for usage in usages) / sum(totals), 1 / runs)
    return Cost(statistics.median(totals) * 1e3, statistics.median(totals) * share * 1e3)


def write_test(work: Work, folder: Path) -> Path:
    work.graph.repeat_last_node(work.repeats)
    (folder / "model.tosa").write_bytes(pack(work.graph.model(work.result)))
    for name, array in work.graph.inputs.items():
        np.save(folder / name, array.view(np.uint8) if array.dtype == DTYPES["f8e5m2"] else array)
    descriptor = {
        "tosa_file": "model.tosa",
        "ifm_name": list(work.graph.inputs),
        "ifm_file": [f"{name}.npy" for name in work.graph.inputs],
        "ofm_name": [work.result.label[1:]],
        "ofm_file": ["result.npy"],
    }
    (folder / "desc.json").write_text(json.dumps(descriptor), encoding="utf-8")
    return folder / "desc.json"


def load_result(path: Path, element: str) -> NDArray[Any]:
    array: NDArray[Any] = np.load(path)
    return (array if array.dtype == np.float64 else array.view(DTYPES[element])).astype(np.float64)


def require_agreement(name: str, found: NDArray[Any], expected: NDArray[Any], element: str) -> None:
    largest = np.abs(expected[np.isfinite(expected)]).max()
    tolerance = TOLERANCES.get(element, 0) * largest
    if not np.allclose(found, expected, rtol=0, atol=tolerance, equal_nan=True):
        sys.exit(f"{name}: the result differs from the reference model's")


def time_warm(call: Callable[[], object]) -> float:
    call()
    return time_call(call, OUR_RUNS) / 1e3


def time_python(case: Case, work: Work, model: Path, threads: int) -> float:
    with nnvet.Runner(model, threads=threads, precise=case.precise) as runner:
        return time_warm(lambda: runner.run(work.graph.inputs))


def time_peer(work: Work) -> float:
    if work.peer:
        return time_warm(work.peer.runner()) * work.repeats
    result = np.ones(work.result.shape, DTYPES[work.result.element])
    largest = max([result, *work.graph.inputs.values()], key=lambda array: array.nbytes)
    copy = largest.copy()
    return time_warm(lambda: np.copyto(copy, largest)) * work.repeats


def measure(case: Case, build: Path, folder: Path) -> Timing:
    work = case.build()
    flags = [f"--test_desc={write_test(work, folder)}", f"--precise_mode={int(case.precise)}"]
    reference = time_process([tosa_reference.PROGRAM, *flags], 1)
    expected = load_result(folder / "result.npy", work.result.element)
    stand_in = time_process([build / "nnvet-tosa-reference", *flags, "--threads=1"], OUR_RUNS)
    found = load_result(folder / "result.npy", work.result.element)
    require_agreement(case.name, found, expected, work.result.element)
    model = folder / "model.tosa"
    command = [build / "nnvet", "run", model, "--threads=1", f"--output-dir={folder}"]
    command += [f"--input={name}={folder / name}.npy" for name in work.graph.inputs]
    return Timing(
        case.name,
        reference,
        time_process([*command, *["--precise"] * case.precise], OUR_RUNS),
        stand_in,
        time_python(case, work, model, 1),
        time_python(case, work, model, 2),
        time_peer(work),
    )


def print_row(name: str, figures: Sequence[float]) -> None:
    print(f"{name:<40}" + "".join(f"{figure:10.2f}" for figure in figures), flush=True)


def report(title: str, cases: list[Case], build: Path) -> None:
    """The worst come first."""
    timings = []
    for case in cases:
        with tempfile.TemporaryDirectory() as folder:
            timings.append(measure(case, build, Path(folder)))
    print(f"\n{title + ', in ms':<40}" + "".join(f"{heading:>10}" for heading in HEADINGS))
    for timing in sorted(timings, key=lambda each: each.command.total / each.reference.total):
        print_row(timing.name, timing.figures())
    columns = zip(*(timing.figures() for timing in timings), strict=True)
    print_row(f"geometric mean of {len(timings)}", [statistics.geometric_mean(c) for c in columns])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with the two commands")
    parser.add_argument("--only", default="", help="a pattern for 'GROUP: CASE'")
    arguments = parser.parse_args()
    if not tosa_reference.PROGRAM:
        print("tosa-tools is not installed, so running TOSA is not timed")
        return
    groups = {
        "Networks": [*networks()],
        "Large operators": [*elementwise_cases([16, 251, 257]), *spatial_cases(64)],
        "Small operators": [*elementwise_cases([3, 17, 19]), *spatial_cases(4)],
    }
    for title, cases in groups.items():
        chosen = [case for case in cases if re.search(arguments.only, f"{title}: {case.name}")]
        if chosen:
            report(title, chosen, arguments.build)


if __name__ == "__main__":
    main()
