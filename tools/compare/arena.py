"""Compares the 64-bit arena of `nnvet needs` with the least that TFLite Micro accepts."""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
import sys
from pathlib import Path

from compare.printing import print_case
from judges.arena import least_arena

SPARE_BYTES = 512
SPARE_SHARE = 0.03


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nnvet", type=Path)
    parser.add_argument("folder", type=Path, help="of .tflite files, at any depth")
    arguments = parser.parse_args()

    excesses = []
    misses = 0
    for path in sorted(arguments.folder.rglob("*.tflite")):
        command = [str(arguments.nnvet), "needs", "--format", "json", str(path)]
        memory = json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout).get("memory")
        real = least_arena(path.read_bytes()) if memory else 0
        if not real:
            continue
        excess = (memory["arena_bytes_64"] or 0) - real
        excesses.append(excess)
        if not 0 <= excess <= max(SPARE_BYTES, SPARE_SHARE * real):
            misses += 1
            print_case(f"{path}: {memory['arena_bytes_64']} bytes, but the least arena has {real}")
    if excesses:
        print(
            f"{len(excesses)} models, {excesses.count(0)} exact; bytes too many: least",
            f"{min(excesses)}, median {statistics.median(excesses):g}, most {max(excesses)}",
        )
    sys.exit(not excesses or misses > 0)


if __name__ == "__main__":
    main()
