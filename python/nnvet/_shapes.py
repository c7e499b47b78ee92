"""Each tensor's type and shape, as expressions of the input sizes."""

import ctypes
import functools
from collections.abc import Mapping
from dataclasses import dataclass

from . import _library
from ._arguments import Names
from ._errors import ModelError
from ._library import FORMAT_TEXT, library
from ._notebook import PrintsItsText
from ._objects import ModelSource, Pointer, copy_report, open_graph, owned, printed
from ._options import InputShapes, Size, make_options, refuse_misused_sizes
from ._reports import Condition, Report
from ._tables import Table, records


@dataclass(frozen=True, slots=True)
class Tensor:
    """A field that is unknown is None."""

    name: str
    type: str | None
    shape: tuple[int | str | None, ...] | None
    """Each size is a number, an expression in Python, or None."""
    container: str | None
    graph: int
    value: int
    input: bool
    output: bool
    constant: bool


def _size(size: _library.Size) -> int | str | None:
    if size.expression:
        return str(size.expression, "utf-8")
    return None if size.number < 0 else int(size.number)


def _shape(address: int, rank: int) -> tuple[int | str | None, ...] | None:
    sizes = ctypes.cast(address, ctypes.POINTER(_library.Size))
    return None if rank < 0 else tuple(map(_size, sizes[:rank]))


def _tensors(found: Pointer) -> tuple[Tensor, ...]:
    table = Table(_library.Tensor, library.nnvet_shapes_tensor, found)
    return records(
        Tensor,
        table.count,
        name=table.strings("name"),
        type=table.strings("type"),
        shape=map(functools.cache(_shape), table.numbers("shape", "P"), table.numbers("rank")),
        container=table.strings("container"),
        graph=table.numbers("graph"),
        value=table.numbers("value"),
        input=table.numbers("is_input", "?"),
        output=table.numbers("is_output", "?"),
        constant=table.numbers("is_constant", "?"),
    )


@dataclass(frozen=True, slots=True, repr=False)
class Shapes(PrintsItsText):
    """The outcome of `shapes`. Indexing it by name gives a tensor of the main subgraph."""

    values: tuple[Tensor, ...]
    report: Report
    text: str

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return self.report.conditions

    @property
    def complete(self) -> bool:
        return self.report.complete

    def __getitem__(self, name: str) -> Tensor:
        for tensor in self.values:
            if tensor.graph == 0 and tensor.name == name:
                return tensor
        raise KeyError(name)

    def __repr__(self) -> str:
        return f"<Shapes of {len(self.values)} tensors, {self.report.summary}>"


def shapes(
    model: ModelSource,
    target: str | None = None,
    *,
    input_shape: InputShapes | None = None,
    size: Mapping[str, Size] | None = None,
    lenient: bool = False,
    no_delegates: bool = False,
    ignore: Names = (),
    **sizes: Size,
) -> Shapes:
    """Infers each tensor's type and shape, and the conditions on the input sizes.

    Sizes are given as in `check`. Raises ModelError if the model cannot be checked.
    """
    with (
        make_options(
            target,
            lenient=lenient,
            no_delegates=no_delegates,
            ignore=ignore,
            input_shape=input_shape,
            size={**(size or {}), **sizes},
        ) as options,
        open_graph(model) as opened,
        owned(
            library.nnvet_shapes_new(opened.pointer, options), library.nnvet_shapes_free
        ) as found,
    ):
        report = refuse_misused_sizes(copy_report(library.nnvet_shapes_report(found), opened.name))
        if report.verdict == "unreadable":
            raise ModelError(report)
        text = printed(library.nnvet_shapes_write, found, opened.name, FORMAT_TEXT)
        return Shapes(_tensors(found), report, text)
