"""Runs the commands that stand in the results page, and writes their output under them.

Each is the first line of a `text` block, after "$ ". One that needs a variable which the
environment lacks keeps its old output.
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BLOCK = re.compile(r"^```text\n\$ (?P<command>(?:.*\\\n)*.*)\n(?P<output>(?s:.*?))^```$", re.M)
VARIABLE = re.compile(r"\$([A-Z]\w*)")
CRASH = "Traceback (most recent call last):\n"


def environment() -> dict[str, str]:
    programs = [str(ROOT / ".venv" / "bin"), os.environ["PATH"]]
    modules = [str(ROOT / folder) for folder in ("tools", "tests", "build/site-packages")]
    return {**os.environ, "PATH": os.pathsep.join(programs), "PYTHONPATH": os.pathsep.join(modules)}


def run(command: str) -> tuple[int, str, list[str]]:
    """Returns the status, the output and the lines of standard error, which it shows at once."""
    remarks = []
    with tempfile.TemporaryFile("w+") as output:
        with subprocess.Popen(
            ["bash", "-c", command],
            cwd=ROOT,
            env=environment(),
            stdout=output,
            stderr=subprocess.PIPE,
            errors="replace",
        ) as process:
            for line in process.stderr or ():
                print(line, end="", file=sys.stderr, flush=True)
                remarks.append(line)
        output.seek(0)
        return process.returncode, output.read(), remarks


def measure(command: str) -> str | None:
    """A comparison exits with 1 if some case disagrees, and its totals still count. Python exits
    with 1 after an exception too, and then they do not."""
    if missing := sorted(set(VARIABLE.findall(command)) - set(os.environ)):
        print(f"kept, since {missing[0]} is not set: {command}", file=sys.stderr)
        return None
    print(f"running: {command}", file=sys.stderr, flush=True)
    status, output, remarks = run(command)
    if status not in (0, 1) or not output.strip() or (status == 1 and CRASH in remarks):
        sys.exit(f"results: this failed, and its output is kept as it was: {command}")
    return "".join(f"{line.rstrip()}\n" for line in output.strip("\n").splitlines())


def record(page: Path, command: str, output: str) -> None:
    """Reads the page again, since it may have been edited while the command ran."""

    def renewed(block: re.Match[str]) -> str:
        return f"```text\n$ {command}\n{output}```" if block["command"] == command else block[0]

    draft = page.with_name(f".{page.name}.{os.getpid()}")
    draft.write_text(BLOCK.sub(renewed, page.read_text(encoding="utf-8")), encoding="utf-8")
    draft.replace(page)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    parser.add_argument("--only", default="", help="a pattern for the commands")
    arguments = parser.parse_args()
    for block in BLOCK.finditer(arguments.page.read_text(encoding="utf-8")):
        command = block["command"]
        if re.search(arguments.only, command) and (output := measure(command)):
            record(arguments.page, command, output)


if __name__ == "__main__":
    main()
