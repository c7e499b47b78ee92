"""Owns the library's objects, and captures what they print."""

import ctypes
import errno
import json
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any, TypeAlias

from . import _library
from ._arguments import PathLike, c_path
from ._errors import Error, ModelError, OptionError
from ._library import FORMAT_JSON, FORMAT_TEXT, library
from ._reports import Finding, Report
from ._tables import Table, records

ModelSource: TypeAlias = PathLike | bytes | bytearray | memoryview
Pointer: TypeAlias = int


@dataclass(frozen=True)
class Model:
    pointer: Pointer
    name: bytes


@contextmanager
def owned(pointer: Pointer | None, free: Callable[[Pointer], None]) -> Iterator[Pointer]:
    if not pointer:
        raise MemoryError
    try:
        yield pointer
    finally:
        free(pointer)


def _unchanging(source: bytes | bytearray | memoryview) -> bytes:
    """The library trusts what it has checked, and other threads run meanwhile."""
    if isinstance(source, bytes):
        return source
    try:
        return memoryview(source).tobytes()
    except TypeError:
        raise TypeError(f"a model must be a path or bytes, not {type(source).__name__}") from None


@contextmanager
def open_model(source: ModelSource) -> Iterator[Model]:
    if isinstance(source, str | os.PathLike):
        name = c_path(source)
        pointer = library.nnvet_model_open(name)
    else:
        name = b"<bytes>"
        # This frame keeps them alive for as long as the model.
        borrowed = _unchanging(source)
        pointer = library.nnvet_model_from_bytes(borrowed, len(borrowed))
    with owned(pointer, library.nnvet_model_free):
        yield Model(pointer, name)


@contextmanager
def open_graph(source: ModelSource) -> Iterator[Model]:
    with open_model(source) as model:
        if library.nnvet_model_is_package(model.pointer):
            raise OptionError(f"{source!r} is an nnpackage; give one of its models")
        if not library.nnvet_model_has_graph(model.pointer):
            raise ModelError(check_model(model, None))
        yield model


def capture(write: Callable[..., bool], *arguments: object) -> str | None:
    """What a function that takes a stream last has printed, or None if it returned false."""
    with owned(library.nnvet_capture_new(), library.nnvet_capture_free) as captured:
        written = write(*arguments, library.nnvet_capture_stream(captured))
        text: bytes | None = library.nnvet_capture_text(captured)
    if text is None:
        raise MemoryError
    return text.decode() if written else None


def printed(write: Callable[..., bool], *arguments: object) -> str:
    """For the functions that fail only at a limit, on a changed file, or for want of memory."""
    ctypes.set_errno(0)
    text = capture(write, *arguments)
    if text is None and ctypes.get_errno() == errno.E2BIG:
        raise Error("the model passes one of nnvet's limits")
    if text is None and ctypes.get_errno() == errno.ESTALE:
        raise Error("the file was cut or saved again while it was being read")
    if text is None:
        raise MemoryError
    return text


def described(write: Callable[..., bool], *arguments: object) -> dict[str, Any]:
    """The fields of the JSON that a function prints, and `text` for its other format."""
    fields: dict[str, Any] = json.loads(printed(write, *arguments, FORMAT_JSON))
    return fields | {"text": printed(write, *arguments, FORMAT_TEXT)}


def _findings(report: Pointer) -> tuple[Finding, ...]:
    if library.nnvet_report_finding_count(report) == 0:
        return ()
    table = Table(_library.Finding, library.nnvet_report_finding, report)
    readers = {ctypes.c_char_p: table.strings, ctypes.c_int64: table.indices}
    fields = _library.Finding._fields_
    columns = {name: readers[kind](name) for name, kind, *_ in fields if name != "severity"}
    severities = map(_library.SEVERITIES.__getitem__, table.numbers("severity", "i"))
    return records(Finding, table.count, severity=severities, **columns)


def copy_report(report: Pointer, name: bytes) -> Report:
    fields = json.loads(printed(library.nnvet_report_write_totals, report, name))
    fields["text"] = printed(library.nnvet_report_write, report, name, FORMAT_TEXT)
    return Report._from_json(fields, _findings(report))


def open_report(model: Pointer, options: Pointer | None) -> AbstractContextManager[Pointer]:
    return owned(library.nnvet_check(model, options), library.nnvet_report_free)


def check_model(model: Model, options: Pointer | None) -> Report:
    with open_report(model.pointer, options) as report:
        return copy_report(report, model.name)
