"""Totals go to standard output, for the results page, and single cases to standard error."""

from __future__ import annotations

import sys
from collections.abc import Mapping


def print_case(*facts: object) -> None:
    print(*facts, sep=" | ", file=sys.stderr, flush=True)


def print_totals(title: str, totals: Mapping[str, object]) -> None:
    print(title, *(f"{count!s:>8}  {name}" for name, count in totals.items()), sep="\n", flush=True)
