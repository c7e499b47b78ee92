"""Makes the library's options from keyword arguments."""

import ctypes
import errno
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TypeAlias

from ._arguments import Names, PathLike, c_name, c_number, c_path, each
from ._errors import OptionError
from ._library import library, listed, sizes
from ._objects import Pointer, owned
from ._reports import Report

Size: TypeAlias = int | range
InputShapes: TypeAlias = Mapping[str, Iterable[int]] | Iterable[int]


def target_names() -> list[str]:
    return [name.decode() for name in listed(library.nnvet_target_name)]


def _set_target(options: Pointer, target: str) -> None:
    if target == "all":
        raise OptionError("a report is for one target; check each of nnvet.targets(model)")
    if not library.nnvet_options_set_target(options, c_name(target)):
        raise OptionError(
            f"unknown target {target!r}; there are {', '.join(target_names())}, "
            "and `nnvet targets` lists their releases"
        )


def _add_names(
    options: Pointer, add: Callable[[Pointer, bytes], bool], names: Names, what: str
) -> None:
    for name in each(names):
        if not add(options, c_name(name)):
            raise OptionError(f"unknown {what} {name!r}")


def _read_resolver(options: Pointer, path: PathLike) -> None:
    calls = library.nnvet_options_read_resolver(options, c_path(path))
    cause = ctypes.get_errno()
    if calls < 0 and cause == errno.EILSEQ:
        raise OptionError(f"{os.fspath(path)!r} is UTF-16 text; save it as UTF-8")
    if calls < 0:
        raise OSError(cause, os.strerror(cause), os.fspath(path))
    if calls == 0:
        raise OptionError(
            f"no operator is registered in {os.fspath(path)!r}; "
            "resolver takes the C++ file with calls such as resolver.AddConv2D()"
        )


def _set_input_shape(options: Pointer, name: str | None, shape: Iterable[int]) -> None:
    numbers = [c_number(size, "a size in input_shape", 62) for size in shape]
    encoded = None if name is None else c_name(name)
    if not library.nnvet_options_set_input_shape(options, encoded, sizes(numbers), len(numbers)):
        if ctypes.get_errno() == errno.ENOMEM:
            raise MemoryError
        raise OptionError(f"a shape has at most 32 dimensions, not {len(numbers)}")


def _set_size(options: Pointer, name: str, size: Size) -> None:
    if isinstance(size, range) and (size.step != 1 or not size):
        raise OptionError(f"{name} is {size!r}, expected a range with a step of 1 and some size")
    ends = (size[0], size[-1]) if isinstance(size, range) else (size, size)
    least, most = (c_number(end, f"the size {name}", 31) for end in ends)
    if not library.nnvet_options_set_size(options, c_name(name), least, most):
        raise MemoryError


def refuse_misused_sizes(report: Report) -> Report:
    """Raises OptionError for a name or a rank that the model does not have."""
    if report.findings and report.findings[0].rule == "file/sizes":
        raise OptionError(report.findings[0].message)
    return report


@contextmanager
def make_options(
    target: str | None = None,
    *,
    strict: bool = False,
    lenient: bool = False,
    no_delegates: bool = False,
    ignore: Names = (),
    accept: Names = (),
    resolver: PathLike | Iterable[PathLike] = (),
    arena_size: int | None = None,
    pointer_bits: int | None = None,
    npu: str | None = None,
    tosa_profile: Names = (),
    tosa_extension: Names = (),
    tosa_level: str | None = None,
    input_shape: InputShapes | None = None,
    size: Mapping[str, Size] | None = None,
) -> Iterator[Pointer]:
    resolvers: list[PathLike] = list(each(resolver))
    board = {"a resolver": resolvers or None, "pointer_bits": pointer_bits, "npu": npu}
    micro_options = [name for name, value in board.items() if value is not None]
    if micro_options and target is None:
        target = "tflm"
    with owned(library.nnvet_options_new(), library.nnvet_options_free) as options:
        if target is not None:
            _set_target(options, target)
            if micro_options and target.partition("@")[0] != "tflm":
                raise OptionError(f"{micro_options[0]} needs the target 'tflm', not {target!r}")
        for path in resolvers:
            _read_resolver(options, path)
        library.nnvet_options_set_strict(options, strict)
        library.nnvet_options_set_lenient(options, lenient)
        library.nnvet_options_set_delegates(options, not no_delegates)
        if arena_size is not None:
            library.nnvet_options_set_arena_size(options, c_number(arena_size, "arena_size", 64))
        if pointer_bits is not None:
            bits = c_number(pointer_bits, "pointer_bits", 32)
            if not library.nnvet_options_set_pointer_bits(options, bits):
                raise OptionError(f"pointer_bits is {bits}, expected 32 or 64")
        _add_names(options, library.nnvet_options_set_npu, () if npu is None else npu, "NPU")
        _add_names(options, library.nnvet_options_ignore, ignore, "rule")
        if not all(library.nnvet_options_accept(options, c_name(op)) for op in each(accept)):
            raise MemoryError
        _add_names(options, library.nnvet_options_add_tosa_profile, tosa_profile, "TOSA profile")
        _add_names(
            options, library.nnvet_options_add_tosa_extension, tosa_extension, "TOSA extension"
        )
        if tosa_level is not None:
            _add_names(options, library.nnvet_options_set_tosa_level, tosa_level, "TOSA level")
        if isinstance(input_shape, Mapping):
            for name, shape in input_shape.items():
                _set_input_shape(options, name, shape)
        elif input_shape is not None:
            _set_input_shape(options, None, input_shape)
        for name, given in (size or {}).items():
            _set_size(options, name, given)
        yield options
