"""The results: plain, unchanging copies of what the command prints as JSON and as text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, Literal, TypeVar

from . import _notebook
from ._errors import ModelError
from ._tables import records

_Record = TypeVar("_Record", "Finding", "Condition", "Report", "Change", "Operator", "Needs")


def _record(kind: type[_Record], given: Mapping[str, Any], **converted: object) -> _Record:
    values = {**given, **converted}
    return kind(*map(values.__getitem__, kind.__match_args__))


def _records(kind: type[_Record], given: Sequence[Mapping[str, Any]]) -> tuple[_Record, ...]:
    if not given:
        return ()
    columns = {name: map(itemgetter(name), given) for name in kind.__match_args__}
    return records(kind, len(given), **columns)


@dataclass(frozen=True, slots=True, repr=False)
class Finding:
    """A field that does not apply is None. No string has a control character."""

    rule: str
    severity: Literal["error", "unpredictable", "warning", "note"]
    message: str
    consequence: str | None
    """What the target does with the model, or why this is only a warning."""
    help: str | None
    fix: Literal["safe", "unsafe", "input-shape"] | None
    """What `fix` needs in order to cure it."""
    op: str | None
    name: str | None
    """Of the node or the value."""
    graph: int | None
    node: int | None
    value: int | None
    line: int | None
    """In a model in text form."""
    member: str | None
    """The model's path within an nnpackage."""
    location: str | None
    """Where the model's producer says that the node came from."""
    kernel: Literal["xnnpack", "plain"] | None = None
    """What runs the node, where the target applies a delegate."""
    declined: str | None = None
    """Why the delegate leaves the node to the plain kernel."""

    def __str__(self) -> str:
        return f"{self.severity}[{self.rule}]: {self.message}"

    def __repr__(self) -> str:
        place = "" if self.node is None else f" at node {self.node}"
        return f"<Finding {self.severity}[{self.rule}]{place}: {self.message}>"


@dataclass(frozen=True, slots=True)
class Condition:
    """What the dynamic input sizes must meet, and the node that needs it."""

    holds: str
    """An expression in Python, such as "height % 16 == 0"."""
    rule: str
    op: str
    name: str | None
    graph: int
    node: int

    def __str__(self) -> str:
        return self.holds


@dataclass(frozen=True, slots=True, repr=False)
class Report(_notebook.PrintsItsText):
    """The outcome of a check. It is true if the model is valid, and prints as the command does."""

    file: str
    format: str | None
    target: str | None
    verdict: Literal["valid", "invalid", "unreadable", "unpredictable"]
    findings: tuple[Finding, ...]
    """Errors come first. Only the first 100,000 are listed."""
    errors: int
    unpredictable: int
    warnings: int
    unchecked: int
    """How many nodes have an operator that nnvet has no rules for."""
    blind: int
    """How many others have an input whose type or shape such a node leaves unknown."""
    oldest_release: str | None
    text: str
    conditions: tuple[Condition, ...]
    complete: bool
    """Whether the conditions are also sufficient, as far as sizes go."""
    project: str | None = None
    """The project file, if it has set something for this check."""
    baseline: str | None = None
    known: tuple[Finding, ...] = ()
    """The findings that the baseline hides. The verdict and the totals are without them."""

    @staticmethod
    def _from_json(given: Mapping[str, Any], findings: tuple[Finding, ...]) -> "Report":
        return _record(
            Report,
            given,
            findings=findings,
            conditions=_records(Condition, given["conditions"]),
            project=given.get("project", {}).get("file"),
            baseline=given.get("baseline", {}).get("file"),
            known=_records(Finding, given.get("known", ())),
        )

    @property
    def valid(self) -> bool:
        return self.verdict == "valid"

    @property
    def summary(self) -> str:
        """The file, the verdict and the totals, in one line."""
        return self.text.splitlines()[-1]

    def require_valid(self) -> None:
        """Raises ModelError unless the model is valid."""
        if not self.valid:
            raise ModelError(self)

    def __bool__(self) -> bool:
        return self.valid

    def __repr__(self) -> str:
        return f"<Report {self.summary}>"

    def _repr_html_(self) -> str:
        return _notebook.report_html(self)


@dataclass(frozen=True, slots=True)
class Change:
    """One thing that `fix` or `extract` has done. Its place is in the model that was read."""

    kind: str
    safe: bool
    """False if numbers or the interface can differ."""
    message: str
    op: str | None
    name: str | None
    graph: int | None
    node: int | None
    value: int | None


@dataclass(frozen=True, slots=True, repr=False)
class Rewrite(_notebook.PrintsItsText):
    """The outcome of `fix` or `extract`. It is true if the file that was written is valid."""

    changes: tuple[Change, ...]
    report: Report
    """On the file that was written."""
    text: str

    @staticmethod
    def _from_json(given: Mapping[str, Any], report: Report) -> "Rewrite":
        return Rewrite(_records(Change, given["changes"]), report, given["text"])

    def __bool__(self) -> bool:
        return self.report.valid

    def __repr__(self) -> str:
        count = len(self.changes)
        return f"<Rewrite with {count} change{'' if count == 1 else 's'}, {self.report.summary}>"


@dataclass(frozen=True, slots=True)
class Operator:
    """An operator that a model uses."""

    op: str | None
    domain: str | None
    code: int | None
    custom: bool
    version: int
    nodes: int
    since: str | None
    """The first release that has it."""
    registration: str | None
    """The resolver's method in TFLite Micro."""


@dataclass(frozen=True, slots=True)
class Needs(_notebook.PrintsItsText):
    """What a model needs of a runtime. The mappings are those of `nnvet needs --format json`."""

    file: str
    format: str
    operators: tuple[Operator, ...] = field(repr=False)
    oldest_release: str | None
    oldest_package_release: str | None = field(repr=False)
    oldest_release_cause: Mapping[str, Any] | None = field(repr=False)
    resolver: str | None = field(repr=False)
    """C++ that registers the operators with TFLite Micro."""
    gate: str | None = field(repr=False)
    """C that registers them with the firmware gate."""
    tosa: Mapping[str, Any] | None = field(repr=False)
    onnx: Mapping[str, Any] | None = field(repr=False)
    memory: Mapping[str, Any] = field(repr=False)
    """Its "arena_bytes_32" and "arena_bytes_64" are TFLite Micro's arena, by pointer size."""
    npu: str | None = field(repr=False)
    """The Ethos-U that Vela compiled the model for."""
    text: str = field(repr=False)

    @staticmethod
    def _from_json(given: Mapping[str, Any]) -> "Needs":
        return _record(Needs, given, operators=_records(Operator, given["operators"]))
