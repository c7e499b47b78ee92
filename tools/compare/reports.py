"""Asks nnvet about files."""

from __future__ import annotations

import json
import subprocess
from pathlib import Path
from typing import Any

from judges.judge import flags_for


def check(nnvet: Path, target: str, paths: list[Path]) -> dict[str, Any]:
    command: list[Path | str] = [nnvet, "--format", "json", *flags_for(target), *paths]
    lines = subprocess.run(command, stdout=subprocess.PIPE).stdout.splitlines()
    return {report["file"]: report for report in map(json.loads, lines)}
