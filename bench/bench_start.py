"""Times the whole command on a small model, beside a C program that does nothing."""

from __future__ import annotations

import argparse
import statistics
import subprocess
from pathlib import Path

from timing import keep_to_one_core

ROUNDS = 300


def microseconds(meter: Path, command: list[Path | str]) -> float:
    return float(subprocess.check_output([meter, *command]).split()[0]) / 1e3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with nnvet, meter and empty")
    parser.add_argument("model", type=Path, help="a valid .tflite file")
    arguments = parser.parse_args()
    nnvet = arguments.build / "nnvet"
    commands: dict[str, list[Path | str]] = {
        "an empty C program": [arguments.build / "empty"],
        "nnvet, for one target": [nnvet, "--target", "litert", arguments.model],
        "nnvet, mentioning the other targets": [nnvet, arguments.model],
    }
    keep_to_one_core()
    rounds = [
        [microseconds(arguments.build / "meter", command) for command in commands.values()]
        for _ in range(ROUNDS)
    ]
    medians = [statistics.median(samples) for samples in zip(*rounds, strict=True)]
    print(f"\n{'A whole process':40}{'us':>12}{'ratio':>8}")
    for label, median in zip(commands, medians, strict=True):
        print(f"{label:40}{median:12.0f}{median / medians[0]:8.1f}")


if __name__ == "__main__":
    main()
