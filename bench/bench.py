"""Times nnvet beside LiteRT, and shows that weights cost it nothing."""

from __future__ import annotations

import argparse
import statistics
import subprocess
from pathlib import Path
from typing import NamedTuple

from ai_edge_litert import schema_py_generated as fb
from ai_edge_litert.interpreter import Interpreter
from timing import keep_to_one_core, spread_of, time_call, time_nnvet

from builders.large import write_weighty
from judges.runtimes.litert import construct

# The two sides take turns, so that a busy moment cannot favour one.
ROUNDS = 5
SECONDS_PER_ROUND = 0.015
# A fresh process needs some runs to warm up.
LEAST_RUNS = 25


def time_litert(content: bytes, runs: int, *, xnnpack: bool = False) -> float:
    def allocate() -> object:
        interpreter = (
            Interpreter(model_content=content, num_threads=1) if xnnpack else construct(content)
        )
        interpreter.allocate_tensors()
        return interpreter

    return time_call(allocate, runs)


class Timing(NamedTuple):
    name: str
    nodes: int
    ours: float
    theirs: float
    ours_plain: float
    theirs_plain: float

    def ratios(self) -> tuple[float, float]:
        return self.theirs / self.ours, self.theirs_plain / self.ours_plain


def time_both(timer: Path, model: Path) -> Timing:
    content = model.read_bytes()
    root = fb.Model.GetRootAs(content)
    nodes = sum(root.Subgraphs(i).OperatorsLength() for i in range(root.SubgraphsLength()))
    runs = max(3, int(SECONDS_PER_ROUND * 1e6 / time_litert(content, 3, xnnpack=True)))
    rounds = [
        (
            time_nnvet(timer, "bytes", model, max(runs, LEAST_RUNS))[0],
            time_litert(content, runs, xnnpack=True),
            time_nnvet(timer, "plain", model, max(runs, LEAST_RUNS))[0],
            time_litert(content, runs),
        )
        for _ in range(ROUNDS)
    ]
    return Timing(model.stem, nodes, *map(statistics.median, zip(*rounds, strict=True)))


def is_comparable(timer: Path, model: Path) -> bool:
    """Whether it is valid either way, with no unchecked node."""
    commands = ([str(timer), mode, str(model), "1"] for mode in ("bytes", "plain"))
    return all(subprocess.run(each, capture_output=True).returncode == 0 for each in commands)


def compare(timer: Path, models: list[Path]) -> None:
    timings = [time_both(timer, model) for model in models if is_comparable(timer, model)]
    headings = "nodes", "nnvet", "LiteRT", "ratio", "plain", "LiteRT", "ratio"
    print(f"{'Bytes in memory, us':36}" + "".join(f"{heading:>9}" for heading in headings))
    for each in spread_of(timings, key=lambda timing: timing.ratios()[0]):
        usual, plain = each.ratios()
        figures = each.ours, each.theirs, usual, each.ours_plain, each.theirs_plain, plain
        print(f"{each.name[:35]:36}{each.nodes:9}" + "".join(f"{x:9.1f}" for x in figures))
    columns = list(zip(*(timing.ratios() for timing in timings), strict=True))
    for title, summary in ("geometric mean", statistics.geometric_mean), ("least", min):
        ratios = "".join(f"{summary(column):27.1f}" for column in columns)
        print(f"{f'{title} of {len(timings)}':45}{ratios}")


def measure(timer: Path, models: dict[str, Path], runs: int) -> None:
    rounds = [
        [time_nnvet(timer, "file", path, runs) for path in models.values()] for _ in range(ROUNDS)
    ]
    for label, samples in zip(models, zip(*rounds, strict=True), strict=True):
        microseconds, kibibytes = map(statistics.median, zip(*samples, strict=True))
        print(f"{label:40}{microseconds:20.1f}{kibibytes:12}")


def scale_weights(timer: Path, cache: Path) -> None:
    models = {}
    for label, size, inside in (
        ("64 KiB of weights", 64 << 10, True),
        ("256 MiB of weights", 256 << 20, True),
        ("3 GiB of weights after the FlatBuffer", 3 << 30, False),
    ):
        models[label] = cache / f"weights-{size}.tflite"
        write_weighty(models[label], size, inside=inside)
    measure(timer, models, runs=1000)
    for path in models.values():
        path.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, nargs="*", help=".tflite files")
    parser.add_argument("--timer", type=Path, required=True, help="the program of timer.c")
    parser.add_argument("--cache", type=Path, required=True, help="a folder for generated models")
    arguments = parser.parse_args()
    arguments.cache.mkdir(parents=True, exist_ok=True)
    keep_to_one_core()
    compare(arguments.timer, arguments.models)
    print(f"\n{'From a file':40}{'nnvet us':>20}{'private KiB':>12}", flush=True)
    scale_weights(arguments.timer, arguments.cache)


if __name__ == "__main__":
    main()
