"""Times `nnvet place` beside Vela, as whole commands and in one Python process.

It counts processor time: on a busy machine, a short command mostly waits for its turn.
"""

from __future__ import annotations

import argparse
import contextlib
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from ethosu.vela import vela
from timing import keep_to_one_core, usage_of

import nnvet

DEVICE = "ethos-u55-128"
ROUNDS = 5
OUR_RUNS = 5


def time_command(*command: Path | str) -> float:
    usage = usage_of(command, os.environ)
    return usage.ru_utime + usage.ru_stime


def time_function(call: Callable[[], object]) -> float:
    start = time.process_time()
    call()
    return time.process_time() - start


def time_vela_call(arguments: list[str]) -> float:
    """Vela prints from its compiled part too."""
    kept = os.dup(1)
    with open(os.devnull, "w") as nowhere, contextlib.redirect_stdout(nowhere):
        os.dup2(nowhere.fileno(), 1)
        try:
            return time_function(lambda: vela.main(arguments))
        finally:
            os.dup2(kept, 1)
            os.close(kept)


def times_of(build: Path, model: Path, folder: str) -> list[float]:
    """Returns medians in microseconds. The sides take turns."""
    arguments = [str(model), f"--accelerator-config={DEVICE}", f"--output-dir={folder}"]
    device = nnvet.Device(DEVICE)
    sides: list[tuple[Callable[[], float], int]] = [
        (lambda: time_command(build / "nnvet", "place", "--on", DEVICE, model), OUR_RUNS),
        (lambda: time_command(Path(sys.executable).with_name("vela"), *arguments), 1),
        (lambda: time_function(lambda: nnvet.place(model, device)), OUR_RUNS),
        (lambda: time_vela_call(arguments), 1),
    ]
    times: list[list[float]] = [[] for _ in sides]
    for _ in range(ROUNDS):
        for own, (measure, runs) in zip(times, sides, strict=True):
            own += [measure() for _ in range(runs)]
    return [statistics.median(own) * 1e6 for own in times]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with nnvet")
    parser.add_argument("models", type=Path, nargs="+", help=".tflite files that Vela compiles")
    arguments = parser.parse_args()
    keep_to_one_core()
    print(f"\n{'Placement, in us':32}" + f"{'nnvet':>10}{'Vela':>10}{'ratio':>8}" * 2)
    print(f"{'':32}{'as commands':>28}{'in Python':>28}", flush=True)
    for model in arguments.models:
        with tempfile.TemporaryDirectory() as folder:
            times = times_of(arguments.build, model, folder)
        cells = [f"{a:10.0f}{b:10.0f}{b / a:8.0f}" for a, b in (times[:2], times[2:])]
        print(f"{model.name[:31]:32}{''.join(cells)}", flush=True)


if __name__ == "__main__":
    main()
