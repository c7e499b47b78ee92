"""Runs the program of timer.c."""

from __future__ import annotations

import subprocess
from pathlib import Path


def time_nnvet(timer: Path, mode: str, model: Path, runs: int) -> tuple[float, int]:
    """Returns the median in microseconds, and the private memory in KiB, from a fresh process."""
    output = subprocess.check_output([str(timer), mode, str(model), str(runs)], text=True)
    nanoseconds, kibibytes = output.split()
    return float(nanoseconds) / 1e3, int(kibibytes)
