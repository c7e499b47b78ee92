"""What the benchmarks share."""

from __future__ import annotations

import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

Row = TypeVar("Row")
MOST_ROWS = 20


def time_nnvet(timer: Path, mode: str, model: Path, runs: int) -> tuple[float, int]:
    """Returns the median in microseconds, and the private memory in KiB, from a fresh process."""
    output = subprocess.check_output([str(timer), mode, str(model), str(runs)], text=True)
    nanoseconds, kibibytes = output.split()
    return float(nanoseconds) / 1e3, int(kibibytes)


def time_call(call: Callable[[], object], runs: int) -> float:
    """Returns the median in microseconds. Destroying what the call returns is not counted."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
        del result
    return statistics.median(times) * 1e6


def usage_of(
    command: Sequence[object], environment: Mapping[str, str], worst_status: int = 0
) -> resource.struct_rusage:
    """Runs a command without its output. One that ends worse than that ends the benchmark."""
    words = [str(word) for word in command]
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    child = os.posix_spawn(words[0], words, environment, file_actions=quiet)
    _, status, usage = os.wait4(child, 0)
    if not 0 <= os.waitstatus_to_exitcode(status) <= worst_status:
        sys.exit(f"{' '.join(words)} has failed")
    return usage


def keep_to_one_core() -> None:
    """Cores can differ in speed, so both sides get the same one."""
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


def spread_of(rows: Sequence[Row], key: Callable[[Row], float]) -> list[Row]:
    """Gives the rows in order. Of many, it keeps those at the ends and at the quartiles."""
    ordered = sorted(rows, key=key)
    if len(ordered) <= MOST_ROWS:
        return ordered
    return [ordered[quarter * (len(ordered) - 1) // 4] for quarter in range(5)]
