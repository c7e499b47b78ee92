"""Spells parts of the text form, for graphs that are written by a program."""

from __future__ import annotations

from collections.abc import Mapping


def quoted(data: bytes) -> str:
    return '"' + "".join(f"\\x{byte:02x}" for byte in data) + '"'


def spelled_options(options: Mapping[str, object]) -> str:
    return " ".join(
        f"{name}={str(value).lower() if isinstance(value, bool) else value}"
        for name, value in options.items()
    )
