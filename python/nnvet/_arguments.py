"""Turns Python values into what C takes. ctypes itself cuts strings and wraps numbers silently."""

import operator
import os
from collections.abc import Iterable
from typing import Any, SupportsIndex, TypeAlias

from ._errors import OptionError

PathLike: TypeAlias = str | os.PathLike[str]
Names: TypeAlias = str | Iterable[str]


def _without_nul(encoded: bytes, given: object) -> bytes:
    if b"\0" in encoded:
        raise OptionError(f"{given!r} has a NUL character")
    return encoded


def c_path(path: PathLike) -> bytes:
    return _without_nul(os.fsencode(path), path)


def c_name(name: str) -> bytes:
    if not isinstance(name, str):
        raise TypeError(f"a name must be a str, not {type(name).__name__}")
    return _without_nul(name.encode(errors="surrogateescape"), name)


def c_number(number: SupportsIndex, what: str, bits: int) -> int:
    if not isinstance(number, SupportsIndex):
        raise TypeError(f"{what} must be an int, not {type(number).__name__}")
    whole = operator.index(number)
    if not 0 <= whole < 2**bits:
        raise OptionError(f"{what} is {whole}, expected 0 to {2**bits - 1}")
    return whole


def each(given: object) -> Iterable[Any]:
    """An option that may be repeated takes one value, or several."""
    if isinstance(given, Iterable) and not isinstance(given, str | bytes):
        return given
    return [given]
