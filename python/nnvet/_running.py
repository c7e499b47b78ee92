"""Runs TOSA graphs on NumPy arrays. NumPy is imported only then."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from . import _library
from ._arguments import Names, c_number
from ._errors import Error, InputError, ModelError, OptionError
from ._library import library
from ._objects import ModelSource, copy_report, open_model, owned
from ._options import make_options
from ._reports import Report

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, slots=True)
class Port:
    """A tensor that is fed or fetched."""

    name: str
    """Bytes that are not UTF-8 are kept as surrogates, as in a file's name."""
    element: str
    """As in the text form: "i8", "bf16"."""
    dtype: str
    """NumPy's name for the type that is fetched: "<i4"."""
    shape: tuple[int, ...]
    index: int


def _require_numpy() -> None:
    try:
        import numpy  # noqa: F401
    except ImportError as error:
        raise ImportError("running a graph needs NumPy: pip install numpy") from error


class Runner:
    """A TOSA graph that is checked once and run many times. Variables keep their contents.

    The options are those of `nnvet run`. Raises ModelError unless the graph can be run. Threads
    that share a runner take turns. `close`, or the end of a `with` block, frees it at once.
    """

    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    variables: tuple[Port, ...]

    def __init__(
        self,
        model: ModelSource,
        *,
        precise: bool = False,
        plain: bool = False,
        threads: int = 0,
        max_memory: int | None = None,
        max_iterations: int | None = None,
        tosa_profile: Names = (),
        tosa_extension: Names = (),
        tosa_level: str | None = None,
    ) -> None:
        _require_numpy()
        arithmetic = _library.ARITHMETIC_PRECISE if precise else _library.ARITHMETIC_DECLARED
        with ExitStack() as stack:
            options = stack.enter_context(
                make_options(
                    tosa_profile=tosa_profile, tosa_extension=tosa_extension, tosa_level=tosa_level
                )
            )
            opened = stack.enter_context(open_model(model))
            made = library.nnvet_run_new(opened.pointer, options, arithmetic)
            self._run = stack.enter_context(owned(made, library.nnvet_run_free))
            self._name = opened.name
            self._copy_report().require_valid()
            self._configure(plain, threads, max_memory, max_iterations)
            self.inputs = self._ports(_library.PORT_INPUT)
            self.outputs = self._ports(_library.PORT_OUTPUT)
            self.variables = self._ports(_library.PORT_VARIABLE)
            self._fed = {port.name: port for port in reversed(self.inputs + self.variables)}
            self._lock = threading.Lock()
            self._free = weakref.finalize(self, stack.pop_all().close)
            # A daemon thread may still be running the graph at exit.
            self._free.atexit = False

    def run(
        self, inputs: Mapping[str, ArrayLike] | ArrayLike | None = None
    ) -> dict[str, NDArray[Any]]:
        """Feeds inputs and variables by name, or the only input, and returns the outputs by name.

        What is not fed stays as it was. Raises InputError for an array that does not suit, and
        ModelError for a fault that depends on the data, or a limit.
        """
        with self._turn():
            for port, array in self._match(inputs):
                self._feed(port, array)
            verdict = library.nnvet_run_execute(self._run)
            if self._error():
                raise MemoryError(self._error())
            if verdict != _library.VALID:
                raise ModelError(self._copy_report())
            return {port.name: self._fetch(port) for port in self.outputs}

    def variable(self, name: str) -> NDArray[Any]:
        """A copy of what a variable holds now."""
        with self._turn():
            for port in self.variables:
                if port.name == name:
                    return self._fetch(port)
        raise OptionError(f"the graph has no variable {name!r}")

    @property
    def report(self) -> Report:
        """The findings of the check, and of the latest run."""
        with self._turn():
            return self._copy_report()

    def close(self) -> None:
        with self._lock:
            self._free()

    def __enter__(self) -> Runner:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with self._lock:
            if not self._free.alive:
                raise Error("the runner is closed")
            yield

    def _configure(
        self, plain: bool, threads: int, max_memory: int | None, max_iterations: int | None
    ) -> None:
        library.nnvet_run_set_plain(self._run, plain)
        library.nnvet_run_set_threads(self._run, c_number(threads, "threads", 32))
        if max_memory is not None:
            library.nnvet_run_set_memory_limit(self._run, c_number(max_memory, "max_memory", 64))
        if max_iterations is not None:
            count = c_number(max_iterations, "max_iterations", 64)
            library.nnvet_run_set_iteration_limit(self._run, count)

    def _ports(self, role: int) -> tuple[Port, ...]:
        ports = []
        index = 0
        while found := library.nnvet_run_port(self._run, index):
            port = found.contents
            if port.role == role:
                name = port.name.decode(errors="surrogateescape")
                shape = tuple(port.shape[: port.rank])
                ports.append(
                    Port(name, port.element.decode(), port.array_type.decode(), shape, index)
                )
            index += 1
        return tuple(ports)

    def _match(
        self, inputs: Mapping[str, ArrayLike] | ArrayLike | None
    ) -> list[tuple[Port, ArrayLike]]:
        if inputs is None:
            return []
        if not isinstance(inputs, Mapping):
            if len(self.inputs) != 1:
                names = [port.name for port in self.inputs]
                raise InputError(f"the graph's inputs are {names}; give a dict of arrays")
            return [(self.inputs[0], inputs)]
        for name in inputs:
            if name not in self._fed:
                raise InputError(f"the graph has no input {name!r}, only {sorted(self._fed)}")
        return [(self._fed[name], array) for name, array in inputs.items()]

    def _feed(self, port: Port, given: ArrayLike) -> None:
        import numpy

        array = numpy.asarray(given, order="C")
        shape = _library.sizes(list(array.shape))
        view = _library.Array(
            array.dtype.str.encode(), array.ndim, shape, array.ctypes.data, array.nbytes
        )
        if not library.nnvet_run_feed(self._run, port.index, view):
            raise InputError(f"cannot use the input {port.name!r}: {self._error()}")

    def _fetch(self, port: Port) -> NDArray[Any]:
        import numpy

        array = numpy.empty(port.shape, port.dtype)
        if not library.nnvet_run_fetch(self._run, port.index, array.ctypes.data):
            raise Error(f"cannot fetch {port.name!r}: {self._error()}")
        return array

    def _copy_report(self) -> Report:
        return copy_report(library.nnvet_run_report(self._run), self._name)

    def _error(self) -> str:
        return str(library.nnvet_run_error(self._run), errors="backslashreplace")


def run(
    model: ModelSource,
    inputs: Mapping[str, ArrayLike] | ArrayLike | None = None,
    *,
    precise: bool = False,
    plain: bool = False,
    threads: int = 0,
    max_memory: int | None = None,
    max_iterations: int | None = None,
    tosa_profile: Names = (),
    tosa_extension: Names = (),
    tosa_level: str | None = None,
) -> dict[str, NDArray[Any]]:
    """Runs a TOSA graph once, and returns its outputs by name. `Runner` has the details."""
    with Runner(
        model,
        precise=precise,
        plain=plain,
        threads=threads,
        max_memory=max_memory,
        max_iterations=max_iterations,
        tosa_profile=tosa_profile,
        tosa_extension=tosa_extension,
        tosa_level=tosa_level,
    ) as runner:
        return runner.run(inputs)
