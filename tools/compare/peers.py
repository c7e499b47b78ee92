"""Gives the same labelled models to nnvet, to other checkers and to the runtimes.

A table of labels has the columns `file` and `expect`, which is `valid` or `invalid`. Its files are
in a folder that is named after it.
"""

from __future__ import annotations

import argparse
import csv
import random
import re
import subprocess
from collections import Counter
from collections.abc import Callable
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import onnx

from compare.reports import check
from judges.judge import judge
from judges.ort_loader import refusals

ACCEPTED, REFUSED, NO_VERDICT = "accepted", "refused", "no verdict"
SAMPLE = {"valid": 50, "invalid": 150}

Checker = Callable[[list[Path]], list[str]]


def nnvet(program: Path, target: str, paths: list[Path]) -> list[str]:
    verdicts = {"valid": ACCEPTED, "invalid": REFUSED}
    reports = check(program, target, paths)
    return [verdicts.get(reports[str(path)]["verdict"], NO_VERDICT) for path in paths]


def onnx_checker(paths: list[Path]) -> list[str]:
    def verdict(path: Path) -> str:
        child = get_context("fork").Process(target=_check_quietly, args=[path])
        child.start()
        child.join()
        return {0: ACCEPTED, 1: REFUSED}.get(child.exitcode or 0, NO_VERDICT)

    return [verdict(path) for path in paths]


def _check_quietly(path: Path) -> None:
    try:
        onnx.checker.check_model(path, full_check=True)
    except Exception:
        raise SystemExit(1) from None


def onnx_doctor(programs: Path, paths: list[Path]) -> list[str]:
    command: list[Path | str] = [programs / "onnx-doctor", "check", "--output-format", "github"]
    process = subprocess.run([*command, *paths], capture_output=True, text=True)
    if process.returncode not in (0, 1):
        raise RuntimeError(process.stderr)
    refused = set(re.findall(r"^::error file=(.*?\.onnx)", process.stdout, re.MULTILINE))
    return [REFUSED if str(path) in refused else ACCEPTED for path in paths]


def deepbom(programs: Path, paths: list[Path]) -> list[str]:
    def verdict(path: Path) -> str:
        command: list[Path | str] = [programs / "deepbom", "audit", path, "--gate", "defects"]
        status = subprocess.run(command, capture_output=True).returncode
        return {0: ACCEPTED, 2: REFUSED}.get(status, NO_VERDICT)

    return [verdict(path) for path in paths]


def ort_session(paths: list[Path]) -> list[str]:
    return [
        ACCEPTED if reason is None else NO_VERDICT if reason.startswith("crash") else REFUSED
        for reason in refusals(paths)
    ]


def litert(stages: tuple[str, ...], paths: list[Path]) -> list[str]:
    rulings = [judge(path.read_bytes()) for path in paths]
    return [
        ACCEPTED if ruling.stage not in stages else NO_VERDICT if ruling.crashed else REFUSED
        for ruling in rulings
    ]


def checkers(suffix: str, program: Path, programs: Path) -> dict[str, Checker]:
    if suffix == ".onnx":
        return {
            "nnvet": partial(nnvet, program, "onnx"),
            "onnx.checker": onnx_checker,
            "onnx-doctor": partial(onnx_doctor, programs),
            "deepbom": partial(deepbom, programs),
            "ONNX Runtime, making a session": ort_session,
        }
    return {
        "nnvet": partial(nnvet, program, "litert"),
        "deepbom": partial(deepbom, programs),
        "LiteRT, allocating": partial(litert, ("load", "allocate")),
        "LiteRT, invoking": partial(litert, ("load", "allocate", "invoke", "destroy")),
    }


def sample(table: Path, folder: Path, label: str) -> list[Path]:
    with table.open(newline="", encoding="utf-8") as lines:
        rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
        paths = [folder / table.stem / row["file"] for row in rows if row["expect"] == label]
    return random.Random(0).sample(paths, min(SAMPLE[label], len(paths)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nnvet", type=Path)
    parser.add_argument("programs", type=Path, help="the folder with onnx-doctor and deepbom")
    parser.add_argument("models", type=Path, help="the folder with each table's folder")
    parser.add_argument("tables", type=Path, nargs="+")
    arguments = parser.parse_args()

    for table in arguments.tables:
        samples = {label: sample(table, arguments.models, label) for label in SAMPLE}
        suffix = samples["valid"][0].suffix
        for name, checker in checkers(suffix, arguments.nnvet, arguments.programs).items():
            counts = [f"{label}: {dict(Counter(checker(samples[label])))}" for label in SAMPLE]
            print(table.stem, name, *counts, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
