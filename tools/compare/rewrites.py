"""Writes, fixes and cuts the models in folders, and asks the makers' libraries and runtimes."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from compare.printing import print_case

os.environ["OPENBLAS_NUM_THREADS"] = "1"

from judges.contents import content_of, is_old_tosa
from judges.outputs import Outcome, fed_shapes, outcome_of

SUFFIXES = {".tflite", ".circle", ".onnx", ".tosa"}
# What was tried, whether it held, and what to print if it did not.
Result = tuple[str, bool, object]


@dataclass
class Trial:
    build: Path
    path: Path
    folder: Path
    runs: bool

    def nnvet(self, *arguments: Path | str) -> Any:
        command = [self.build / "nnvet", *arguments, "--format", "json"]
        process = subprocess.run(command, capture_output=True)
        assert 0 <= process.returncode <= 3 and b"runtime error" not in process.stderr, process
        assert b"Sanitizer" not in process.stderr, process
        return json.loads(process.stdout) if process.stdout else {"refusal": process.stderr}

    def file(self, name: str) -> Path:
        return self.folder / f"{name}{self.path.suffix}"

    @cached_property
    def report(self) -> Any:
        return self.nnvet("check", self.path)

    @cached_property
    def outcome(self) -> Outcome:
        return outcome_of(self.path) if self.runs else Outcome("not run")

    def same_outputs(self, name: str, other: Path) -> Iterator[Result]:
        if self.report["verdict"] == "valid" and not self.outcome.failure:
            theirs = outcome_of(other)
            # A model with a random operator, or with outputs that it leaves unwritten, varies.
            if theirs == self.outcome or outcome_of(self.path) == self.outcome:
                yield name, theirs == self.outcome, theirs.failure

    def rewrite(self) -> Iterator[Result]:
        out = self.file("rewritten")
        process = subprocess.run([self.build / "rewrite", self.path, out], capture_output=True)
        yield "written", process.returncode == 0, process.stderr
        if process.returncode != 0:
            return
        if not is_old_tosa(self.path.read_bytes()):
            yield "equal content", content_of(out) == content_of(self.path), ""
        yield "equal text form", self.shown(out) == self.shown(self.path), ""
        yield from self.same_outputs("equal outputs", out)

    def shown(self, path: Path) -> bytes:
        return subprocess.check_output([self.build / "nnvet", "show", path])

    def fix(self) -> Iterator[Result]:
        promised = {found["rule"]: found["fix"] for found in self.report["diagnostics"]}
        flags = ["--unsafe"] if "unsafe" in promised.values() else []
        once, twice = self.file("once"), self.file("twice")
        report = self.nnvet("fix", self.path, "-o", once, *flags)
        yield "fixed", "changes" in report, report
        if "changes" not in report:
            return
        if cured := {rule for rule, fix in promised.items() if fix in ("safe", "unsafe")}:
            left = cured & {found["rule"] for found in report["diagnostics"]}
            yield "promised fixes made", not left, left
        if report["changes"]:
            again = self.nnvet("fix", once, "-o", twice, *flags)
            yield "nothing to fix a second time", again.get("changes") == [], again
            if self.report["verdict"] == "valid":
                yield "still valid once fixed", report["verdict"] == "valid", report
            yield from self.same_outputs("equal outputs once fixed", once)

    def make_static(self) -> Iterator[Result]:
        """Inputs that are static already are named too, since that turns on folding."""
        if not self.runs or self.outcome.failure or not (shapes := fed_shapes(self.path)):
            return
        flags = [f"--input-shape={name}={sizes}" for name, sizes in shapes.items()]
        out = self.file("static")
        report = self.nnvet("fix", self.path, "-o", out, *flags)
        if b"sizes cannot change" in report.get("refusal", b""):
            return
        yield "input shapes taken", "changes" in report, report
        kinds = {change["kind"] for change in report.get("changes", [])}
        if kinds & {"input-shape", "folded"}:
            yield "still valid once static", report["verdict"] == "valid", report
            again = self.nnvet("fix", out, "-o", self.file("twice"), *flags)
            yield "nothing to fix once static", again.get("changes") == [], again
            how = "made static" if "input-shape" in kinds else "folded"
            yield from self.same_outputs(f"equal outputs once {how}", out)

    def fix_for_micro(self) -> Iterator[Result]:
        if not self.runs or self.path.suffix != ".tflite":
            return
        out = self.file("micro")
        report = self.nnvet("fix", self.path, "-o", out, "--target=tflm")
        if not report.get("changes"):
            return
        if self.nnvet("check", self.path, "--target=tflm")["verdict"] != "valid":
            if report["verdict"] == "valid":
                failure = outcome_of(out, "tflm").failure
                yield "run by tflm once mended", not failure, failure
        elif not (ours := outcome_of(self.path, "tflm")).failure:
            theirs = outcome_of(out, "tflm")
            yield "equal outputs on tflm once fixed", theirs == ours, theirs.failure

    def extract(self) -> Iterator[Result]:
        errors = [found for found in self.report["diagnostics"] if found["severity"] == "error"]
        if not errors or errors[0]["node"] is None or errors[0]["rule"].startswith("graph/"):
            return
        place = ["--graph", str(errors[0]["graph"]), "--node", str(errors[0]["node"])]
        for name, flags in ("extracted", []), ("stripped", ["--strip-weights"]):
            report = self.nnvet("extract", self.path, "-o", self.file(name), *place, *flags)
            rules = [found["rule"] for found in report.get("diagnostics", [])]
            yield f"fault {name}", errors[0]["rule"] in rules, report
        silent = (errors[0]["consequence"] or "").endswith("with no error")
        if self.runs and self.outcome.failure and len(errors) == 1 and not silent:
            theirs = outcome_of(self.file("extracted"))
            wordings = self.outcome.wording, theirs.wording
            yield "same error", wordings[0] == wordings[1], wordings


def try_model(build: Path, runs: bool, path: Path) -> list[Result]:
    with tempfile.TemporaryDirectory() as folder:
        trial = Trial(build, path, Path(folder), runs)
        valid = trial.report["verdict"] == "valid"
        if not valid and trial.report["diagnostics"][0]["rule"].startswith("file/"):
            return []
        if not valid:
            return [*trial.fix(), *trial.fix_for_micro(), *trial.extract()]
        return [*trial.rewrite(), *trial.fix(), *trial.fix_for_micro(), *trial.make_static()]


def try_or_blame(build: Path, runs: bool, path: Path) -> list[Result]:
    """One model must not end a long run."""
    try:
        return try_model(build, runs, path)
    except Exception as error:
        return [("tried to the end", False, repr(error))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with nnvet and rewrite")
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--every", type=int, default=1, help="take only every so many models")
    parser.add_argument("--no-runs", action="store_true", help="leave out the runtimes")
    parser.add_argument("--jobs", type=int, help="how many models to try at once")
    arguments = parser.parse_args()
    found = (path for folder in arguments.folders for path in sorted(folder.rglob("*")))
    paths = [path for path in found if path.suffix in SUFFIXES and path.is_file()][
        :: arguments.every
    ]
    tried: Counter[str] = Counter()
    held: Counter[str] = Counter()
    attempt = partial(try_or_blame, arguments.build.resolve(), not arguments.no_runs)
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for path, results in zip(paths, pool.map(attempt, paths, chunksize=8), strict=True):
            for name, holds, detail in results:
                tried[name] += 1
                held[name] += holds
                if not holds:
                    print_case(path, f"not {name}", f"{detail!s:.900}")
    for name, count in tried.items():
        print(f"{name}: {held[name]} of {count}")
    sys.exit(held != tried)


if __name__ == "__main__":
    main()
