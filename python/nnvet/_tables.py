"""Copies the library's long lists a column at a time, so that no loop over them is in Python."""

import bisect
import ctypes
import struct
from collections import deque
from collections.abc import Callable, Iterable
from itertools import chain, repeat
from typing import Any, TypeVar

_Record = TypeVar("_Record")


def records(kind: type[_Record], count: int, /, **columns: Iterable[Any]) -> tuple[_Record, ...]:
    """Makes dataclasses that have slots, in a third of the time that their constructor takes."""
    made = tuple(map(object.__new__, repeat(kind, count)))
    for name, column in columns.items():
        deque(map(getattr(kind, name).__set__, made, column), maxlen=0)
    return made


class Table:
    """The structures that a function such as nnvet_shapes_tensor gives by index.

    The headers do not promise it, but the library that comes with this package spaces them evenly.
    """

    def __init__(
        self, layout: type[ctypes.Structure], item: Callable[[int, int], int | None], owner: int
    ) -> None:
        bound = 0
        while item(owner, bound):
            bound = 16 * bound + 15
        self.count = bisect.bisect_left(range(bound), True, key=lambda at: not item(owner, at))
        self._layout = layout
        self._start = item(owner, 0) or 0
        second = item(owner, 1)
        self._stride = second - self._start if second else ctypes.sizeof(layout)
        self._bytes = ctypes.string_at(self._start, self.count * self._stride)

    def index_of(self, address: int) -> int:
        return (address - self._start) // self._stride

    def numbers(self, name: str, code: str = "q") -> Iterable[Any]:
        """`code` is the field's type, as the module `struct` writes it."""
        before = getattr(self._layout, name).offset
        after = self._stride - before - struct.calcsize(code)
        return chain.from_iterable(struct.iter_unpack(f"{before}x{code}{after}x", self._bytes))

    def indices(self, name: str) -> Iterable[int | None]:
        """For a field that is -1 where it does not apply."""
        column = list(self.numbers(name))
        return map({-1: None}.get, column, column)

    def strings(self, name: str) -> Iterable[str | None]:
        # ctypes reads one item for an empty slice with a step.
        if self.count == 0:
            return ()
        first = self._start + getattr(self._layout, name).offset
        step = self._stride // ctypes.sizeof(ctypes.c_char_p)
        column = ctypes.cast(first, ctypes.POINTER(ctypes.c_char_p))[: self.count * step : step]
        return map({text: text.decode() for text in set(column) - {None}}.get, column)
