"""Makes a folder's models dynamic, and holds their conditions against checks at fixed sizes."""

from __future__ import annotations

import argparse
import random
import sys
from collections import Counter
from pathlib import Path

import nnvet
from compare.printing import print_case
from judges.sizes import compare_at, opened, sizes_to_try, symbols_of

LARGEST_MODEL = 1 << 20


def variants(path: Path, rng: random.Random) -> list[tuple[bytes, dict[str, int]]]:
    """The model as it is, and with some of its fixed axes opened."""
    text, known = opened(nnvet.show(path), rng)
    return [(path.read_bytes(), {}), (text.encode(), known)]


def compare(path: Path, target: str | None, rng: random.Random, counts: Counter[str]) -> None:
    for model, known in variants(path, rng):
        answer = nnvet.shapes(model, target)
        for sizes in sizes_to_try(answer, known, rng, 8) if symbols_of(answer) else []:
            problem = next(compare_at(model, answer.report.target or "", answer, sizes), None)
            counts[problem.kind if problem else "agree"] += 1
            if problem:
                print_case(path, problem)
                break


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--target")
    parser.add_argument("--seed", default="0")
    arguments = parser.parse_args()
    counts: Counter[str] = Counter()
    for path in nnvet.find_models(arguments.folder):
        try:
            if path.is_file() and path.stat().st_size <= LARGEST_MODEL:
                compare(
                    path, arguments.target, random.Random(f"{arguments.seed} {path.name}"), counts
                )
        except nnvet.ModelError:
            counts["unreadable"] += 1
    print(", ".join(f"{kind} {count}" for kind, count in counts.most_common()))
    return int(bool(counts.keys() - {"agree", "unreadable"}))


if __name__ == "__main__":
    sys.exit(main())
