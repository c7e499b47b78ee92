"""Tests that `nnvet fix` keeps each promise that a finding makes.

A promise is kept if the command that the finding names writes a model with fewer findings of that
rule, by as many as it has promised, and with no error of a rule that the model did not break.
"""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from compare.printing import print_case

# Each key is a format's default target.
TARGETS = {
    "litert": ["litert", "tflm", "onert", "glow", "litert@2.7", "tflm@2021-10"],
    "circle": ["circle", "luci", "onert"],
    "tosa": ["tosa"],
    "onnx": ["onnx", "ort", "glow", "ort@1.17"],
}
# Stands in for a size that no condition pins.
OPEN_SIZE = 1
PINNED = re.compile(r"(\w+) == (\d+)")
# With this kind, whether other errors come to light depends on the sizes that are given.
USER_SIZED = "input-shape"


@dataclass
class Promise:
    file: str
    target: str
    kind: str
    rule: str
    count: int
    breach: str | None


def reports_of(nnvet: Path, *arguments: str | Path) -> list[Any]:
    command = [nnvet, *arguments, "--format", "json"]
    lines = subprocess.run(command, capture_output=True).stdout.splitlines()
    return [json.loads(line) for line in lines]


def kind_of(finding: Any) -> str | None:
    """A help that names the command is a promise too."""
    named = re.search(r"`nnvet fix( --(unsafe|input-shape))?", finding["help"] or "")
    return finding["fix"] or (named and (named[2] or "safe"))


def size_flags(nnvet: Path, file: str) -> list[str]:
    """Gives each open size of the inputs a number, the one that works if there is just one."""
    [shapes] = reports_of(nnvet, "shapes", file)
    conditions = [PINNED.fullmatch(each["holds"]) for each in shapes["conditions"]]
    pinned = {match[1]: match[2] for match in conditions if match}
    flags = []
    for value in shapes["values"]:
        shape = [None] if value["shape"] is None else value["shape"]
        is_fed = value["graph"] == 0 and value["input"] and not value["constant"]
        if is_fed and not all(isinstance(size, int) for size in shape):
            sizes = [s if isinstance(s, int) else pinned.get(s, OPEN_SIZE) for s in shape]
            shape_text = ",".join(map(str, sizes))
            flags += ["--input-shape", f"{value['name'] or ''}={shape_text}".removeprefix("=")]
    return flags


def try_promises(nnvet: Path, report: Any, kind: str, folder: Path) -> Iterator[Promise]:
    file, target = report["file"], report["target"]
    flags = {"safe": [], "unsafe": ["--unsafe"]}.get(kind)
    flags = size_flags(nnvet, file) if flags is None else flags
    output = (
        folder / f"fixed{Path(file).suffix if file.endswith('.nnvet') else '.' + report['format']}"
    )
    command: list[Path | str] = [nnvet, "fix", file, "-o", output, "--target", target, *flags]
    process = subprocess.run([*command, "--format", "json"], capture_output=True, text=True)
    written = process.returncode != 2
    after = json.loads(process.stdout)["diagnostics"] if written else []
    before = Counter(finding["rule"] for finding in report["diagnostics"])
    left = Counter(finding["rule"] for finding in after)
    new = [f["rule"] for f in after if f["severity"] == "error" and f["rule"] not in before]
    promised = Counter(f["rule"] for f in report["diagnostics"] if kind_of(f) == kind)
    for rule, count in promised.items():
        breach = None
        if not written:
            breach = " ".join(process.stderr.split())
        elif left[rule] > before[rule] - count:
            breach = f"{left[rule]} of {before[rule]} are left"
        elif new and kind != USER_SIZED:
            breach = f"it now has {new[0]}"
        yield Promise(file, target, kind, rule, count, breach)


def promises_in(nnvet: Path, paths: list[Path]) -> Iterator[Promise]:
    files: dict[str, list[str]] = {name: [] for name in TARGETS}
    for report in reports_of(nnvet, *paths):
        # A package or a test's folder is no file that `fix` could write again.
        if report["target"] in files and Path(report["file"]).is_file():
            files[report["target"]].append(report["file"])
    for name, targets in TARGETS.items():
        for target in targets if files[name] else []:
            for report in reports_of(nnvet, "--target", target, *files[name]):
                for kind in sorted(set(filter(None, map(kind_of, report["diagnostics"])))):
                    with tempfile.TemporaryDirectory() as folder:
                        yield from try_promises(nnvet, report, kind, Path(folder))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nnvet", type=Path)
    parser.add_argument("paths", type=Path, nargs="+", help="models, or folders of them")
    arguments = parser.parse_args()

    counts: Counter[str] = Counter()
    files = set()
    for promise in promises_in(arguments.nnvet, arguments.paths):
        counts["broken" if promise.breach else "kept"] += promise.count
        files.add(promise.file)
        if promise.breach:
            facts = promise.file, promise.target, promise.kind, promise.rule, promise.breach
            print_case(*facts)
    print(f"promises in {len(files)} files: {counts['kept']} kept, {counts['broken']} broken")
    sys.exit(counts["broken"] > 0)


if __name__ == "__main__":
    main()
