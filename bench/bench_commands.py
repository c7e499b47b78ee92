"""Times each command as a process, in Python and in C, and shows how time and memory grow.

It prints two tables. Times are processor times, since a short command on a busy machine
mostly waits for its turn.
"""

from __future__ import annotations

import argparse
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench_scale import Form, chain, fan_in, generate, subgraphs
from timing import keep_to_one_core, usage_of

import nnvet

CELL_WIDTH = 33
ROUNDS = 5
DEVICE = "ethos-u55-128"
NODE_COUNTS = 10_000, 100_000
GRAPHS: dict[str, tuple[str, Form]] = {
    "TFLite chain": ("tflite", chain),
    "TFLite fan-in": ("tflite", fan_in),
    "TFLite subgraphs": ("tflite", subgraphs),
    "ONNX chain": ("onnx", chain),
}


@dataclass
class Command:
    name: str
    call: Callable[[Path], object]
    options: Sequence[str | Path] = ()
    takes_folders: bool = False

    def reads(self, model: Path) -> bool:
        return self.name != "place" or model.suffix == ".tflite"


class Bench:
    def __init__(self, build: Path, out: Path) -> None:
        self.build = build
        self.out = out
        device = nnvet.Device(DEVICE)
        self.commands = [
            Command("check", nnvet.check, takes_folders=True),
            Command("shapes", nnvet.shapes),
            Command("place", lambda model: nnvet.place(model, device), ["--on", DEVICE], True),
            Command("needs", nnvet.needs),
            Command("diff", lambda model: nnvet.diff(model, model)),
            Command("summary", nnvet.summary, takes_folders=True),
            Command("fix", lambda model: nnvet.fix(model, out), ["-o", out]),
            Command(
                "extract", lambda model: nnvet.extract(model, out, nodes=0), ["--node=0", "-o", out]
            ),
            Command("show", nnvet.show),
        ]

    def as_process(self, command: Command, path: Path) -> float:
        """Returns seconds."""
        paths = [path, path] if command.name == "diff" else [path]
        words = [self.build / "nnvet", command.name, *command.options, *paths]
        usage = usage_of(words, os.environ, worst_status=1)
        return usage.ru_utime + usage.ru_stime

    def in_c(self, command: Command, models: list[Path], runs: int) -> tuple[float, int]:
        """Returns the median in seconds, and the peak memory in bytes."""
        timer = self.build / "command_timer"
        words: list[str | Path] = [timer, command.name, DEVICE, self.out, str(runs), *models]
        nanoseconds, kibibytes = subprocess.check_output(words).split()
        return float(nanoseconds) / 1e9, int(kibibytes) * 1024


def in_python(command: Command, models: list[Path]) -> float:
    """Returns seconds."""
    start = time.process_time()
    for model in models:
        command.call(model)
    return time.process_time() - start


def print_row(cells: Iterable[str]) -> None:
    command, *figures = cells
    print(f"{command:8}" + "".join(f"{cell:>{CELL_WIDTH}}" for cell in figures))


def print_heading(caption: str, titles: list[str]) -> None:
    print(f"\n{caption}")
    print_row(["", *titles])


def model_cell(bench: Bench, command: Command, model: Path) -> str:
    if not command.reads(model):
        return ""
    times = [
        statistics.median(bench.as_process(command, model) for _ in range(ROUNDS)),
        statistics.median(in_python(command, [model]) for _ in range(ROUNDS)),
        bench.in_c(command, [model], ROUNDS)[0],
    ]
    return " / ".join(f"{seconds * 1e3:.{2 if seconds < 1e-3 else 1}f}" for seconds in times)


def folder_cell(bench: Bench, command: Command, models: list[Path]) -> str:
    if not command.reads(models[0]):
        return ""
    whole = bench.as_process(command, models[0].parent) if command.takes_folders else None
    times = [whole, in_python(command, models), bench.in_c(command, models, 1)[0]]
    return " / ".join("-" if seconds is None else f"{seconds * 1e3:,.0f}" for seconds in times)


def fill_folder(folder: Path, model: Path, count: int) -> list[Path]:
    folder.mkdir()
    copy = shutil.copy(model, folder.parent)
    links = [folder / f"{index}{model.suffix}" for index in range(count)]
    for link in links:
        link.hardlink_to(copy)
    return links


def print_times(bench: Bench, models: list[Path], folder: Path, folder_size: int) -> None:
    nodes = {model: nnvet.summary(model).nodes for model in models}
    smallest = min(models, key=lambda model: (model.suffix != ".tflite", nodes[model]))
    copies = fill_folder(folder, smallest, folder_size)
    titles = [f"{model.stem[:18]}, {nodes[model]:,} nodes" for model in models]
    print_heading(
        "Processor time in ms: the command / Python / C. A dash: the command takes no folder.",
        [*titles, f"{folder_size:,} of {smallest.stem[:18]}"],
    )
    for command in bench.commands:
        cells = [model_cell(bench, command, model) for model in models]
        print_row([command.name, *cells, folder_cell(bench, command, copies)])


def growth_cell(bench: Bench, command: Command, models: dict[int, Path]) -> str:
    times, sizes = [], []
    for nodes, model in models.items():
        if not command.reads(model):
            return ""
        seconds, peak = bench.in_c(command, [model], 1)
        times.append(f"{seconds * 1e6 / nodes:.1f}")
        sizes.append(f"{peak / nodes:,.0f}")
    return f"{' / '.join(times)} µs, {' / '.join(sizes)} B"


def print_growth(bench: Bench, folder: Path) -> None:
    rewrite = bench.build / "rewrite"
    columns = [
        {
            nodes: generate(rewrite, folder, suffix, form, nodes).rename(
                folder / f"{form.__name__}-{nodes}.{suffix}"
            )
            for nodes in NODE_COUNTS
        }
        for suffix, form in GRAPHS.values()
    ]
    counts = " / ".join(f"{nodes:,}" for nodes in NODE_COUNTS)
    print_heading(f"Processor time and peak memory per node in C, at {counts} nodes.", list(GRAPHS))
    for command in bench.commands:
        print_row([command.name, *(growth_cell(bench, command, own) for own in columns)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with nnvet, command_timer and rewrite")
    parser.add_argument("models", type=Path, nargs="+", help="valid .tflite and .onnx files")
    parser.add_argument("--folder-size", type=int, default=5000, help="copies of the smallest")
    arguments = parser.parse_args()
    keep_to_one_core()
    # On a disk, waiting for 20,000 outputs to be synced would take minutes.
    with (
        tempfile.TemporaryDirectory() as name,
        tempfile.TemporaryDirectory(dir="/dev/shm") as outputs,
    ):
        scratch = Path(name)
        bench = Bench(arguments.build, Path(outputs, "out"))
        print_times(bench, arguments.models, scratch / "models", arguments.folder_size)
        print_growth(bench, scratch)


if __name__ == "__main__":
    main()
