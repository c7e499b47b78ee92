"""Which nodes of a model an accelerator takes."""

import functools
import os
import weakref
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import repeat
from typing import Any, Literal

from . import _library
from ._arguments import Names, PathLike, c_path
from ._errors import ModelError, OptionError
from ._library import FORMAT_TEXT, library, listed
from ._notebook import PrintsItsText
from ._objects import ModelSource, Pointer, copy_report, open_graph, owned, printed
from ._options import InputShapes, make_options, refuse_misused_sizes
from ._reports import Report
from ._tables import Table, records


@dataclass(frozen=True, slots=True)
class Reason:
    """Why a node is not on the device."""

    rule: str
    message: str
    help: str | None


@dataclass(frozen=True, slots=True)
class Seat:
    """Where one node runs."""

    graph: int
    node: int
    op: str | None
    name: str | None
    on: Literal["device", "cpu", "folded"]
    partition: int | None
    macs: int
    reasons: tuple[Reason, ...]


@dataclass(frozen=True, slots=True)
class Crossing:
    """A tensor that passes from one partition to another. None stands for the CPU."""

    graph: int
    value: int
    name: str | None
    bytes: int | None
    source: int | None
    destination: int | None


@dataclass(frozen=True, slots=True)
class Obstacle:
    """The nodes of one operator that the same rules keep off the device."""

    nodes: tuple[Seat, ...]
    mended: Mapping[str, int] | None
    """`partitions`, `cpu_nodes` and `cpu_macs` if they were on it, for the most promising."""


@dataclass(frozen=True, slots=True, repr=False)
class Placement(PrintsItsText):
    """The outcome of `place`. It is true unless the model is refused or a required node is left."""

    device: str
    refused: bool
    check_errors: int
    """How many errors `check` finds that do not stop the device."""
    partitions: int
    macs: int
    cpu_macs: int
    nodes: tuple[Seat, ...]
    crossings: tuple[Crossing, ...]
    obstacles: tuple[Obstacle, ...]
    """That whose mending wins most comes first."""
    report: Report
    """Has each reason and refusal as a finding."""
    text: str

    @property
    def on_cpu(self) -> tuple[Seat, ...]:
        return tuple(seat for seat in self.nodes if seat.on == "cpu")

    def __bool__(self) -> bool:
        return self.report.valid

    def __repr__(self) -> str:
        return f"<Placement {self.text.splitlines()[-1]}>"


def _whole(macs: float) -> Any:
    """As in the JSON, where only a vast count stays a float."""
    return int(macs) if macs < 2**63 else macs


def _reasons(report: Report) -> dict[tuple[int | None, int | None], tuple[Reason, ...]]:
    reason = functools.cache(Reason)
    by_node = defaultdict(list)
    for finding in report.findings:
        own = reason(finding.rule, finding.message, finding.help)
        by_node[finding.graph, finding.node].append(own)
    return {place: tuple(reasons) for place, reasons in by_node.items()}


def _seats(table: Table, report: Report) -> tuple[Seat, ...]:
    places = zip(table.numbers("graph"), table.numbers("node"), strict=True)
    return records(
        Seat,
        table.count,
        graph=table.numbers("graph"),
        node=table.numbers("node"),
        op=table.strings("op"),
        name=table.strings("name"),
        on=table.strings("on"),
        partition=table.indices("partition"),
        macs=map(_whole, table.numbers("macs", "d")),
        reasons=map(_reasons(report).get, places, repeat(())),
    )


def _crossings(found: Pointer) -> tuple[Crossing, ...]:
    table = Table(_library.Crossing, library.nnvet_placement_crossing, found)
    return records(
        Crossing,
        table.count,
        graph=table.numbers("graph"),
        value=table.numbers("value"),
        name=table.strings("name"),
        bytes=table.indices("bytes"),
        source=table.indices("from"),
        destination=table.indices("to"),
    )


def _mended(totals: _library.Totals) -> dict[str, Any]:
    return {
        "partitions": totals.partitions,
        "cpu_nodes": totals.cpu_nodes,
        "cpu_macs": _whole(totals.cpu_macs),
    }


def _obstacle(given: _library.Obstacle, table: Table, seats: tuple[Seat, ...]) -> Obstacle:
    nodes = [seats[table.index_of(address)] for address in given.seats[: given.seat_count]]
    return Obstacle(tuple(nodes), _mended(given.mended.contents) if given.mended else None)


def _placement(found: Pointer, name: bytes, report: Report) -> Placement:
    table = Table(_library.Seat, library.nnvet_placement_seat, found)
    seats = _seats(table, report)
    obstacles = listed(functools.partial(library.nnvet_placement_obstacle, found))
    totals = library.nnvet_placement_totals(found).contents
    return Placement(
        device=str(report.target),
        refused=library.nnvet_placement_is_refused(found),
        check_errors=library.nnvet_placement_check_errors(found),
        partitions=totals.partitions,
        macs=_whole(totals.macs),
        cpu_macs=_whole(totals.cpu_macs),
        nodes=seats,
        crossings=_crossings(found),
        obstacles=tuple(_obstacle(own.contents, table, seats) for own in obstacles),
        report=report,
        text=printed(library.nnvet_placement_write, found, name, FORMAT_TEXT),
    )


class Device:
    """A built-in device's name, or a device file, read once for any number of models."""

    def __init__(self, name_or_path: PathLike) -> None:
        self._pointer: Pointer = library.nnvet_device_open(c_path(name_or_path))
        if not self._pointer:
            raise MemoryError
        weakref.finalize(self, library.nnvet_device_free, self._pointer)
        if error := library.nnvet_device_error(self._pointer):
            cause = error.decode(errors="replace")
            raise OptionError(f"cannot use the device {os.fspath(name_or_path)!r}: {cause}")

    def __str__(self) -> str:
        """Its text as a device file."""
        return printed(library.nnvet_device_write, self._pointer)


_built_in = functools.cache(Device)


def as_device(device: Device | PathLike) -> Device:
    """A file may change between calls, so only the built-in ones are kept."""
    if isinstance(device, Device):
        return device
    return _built_in(device) if device in _NAMES else Device(device)


def devices() -> list[str]:
    """The names of the built-in devices."""
    return [name.decode() for name in listed(library.nnvet_device_name)]


_NAMES = devices()


def place(
    model: ModelSource,
    device: Device | PathLike,
    *,
    required: bool = False,
    accept: Names = (),
    input_shape: InputShapes | None = None,
    size: Mapping[str, int] | None = None,
) -> Placement:
    """Says which nodes a device takes. It may be given by its name or its file's path.

    With `required`, a node on the CPU is an error unless its operator is in `accept`.
    Raises ModelError if the model cannot be placed.
    """
    described_device = as_device(device)
    with (
        make_options(accept=accept, input_shape=input_shape, size=size) as options,
        open_graph(model) as opened,
        owned(
            library.nnvet_place(opened.pointer, described_device._pointer, options, required),
            library.nnvet_placement_free,
        ) as found,
    ):
        report = copy_report(library.nnvet_placement_report(found), opened.name)
        if refuse_misused_sizes(report).verdict == "unreadable":
            raise ModelError(report)
        return _placement(found, opened.name, report)
