"""Finds the kernels of ONNX Runtime that came later than their opset did.

Each arrival is a lower bound: where a wheel leaves doubt, it counts as having the kernel.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import onnx

from builders import onnx_probes
from tables.ort_support import (
    HALF,
    Slot,
    Use,
    Wheel,
    combination_of,
    has_body,
    is_standard,
    standard_schema,
)

LACKING = re.compile(r"NOT_IMPLEMENTED|No Op registered|is not a registered function")
INDEX_TYPES = {"tensor(int32)", "tensor(int64)"}

# A type of one operand, or None for having any kernel.
Ability = tuple[Slot, str] | None


@dataclass(frozen=True)
class Arrival:
    release: tuple[int, int]
    slot: Slot | None = None
    types: frozenset[str] = frozenset()


def _arrivals_of(release: tuple[int, int], fresh: set[Ability]) -> Iterator[Arrival]:
    if None in fresh:
        yield Arrival(release)
    types = defaultdict(set)
    for slot, name in filter(None, fresh):
        types[slot].add(name)
    for slot, names in sorted(types.items()):
        yield Arrival(release, slot, frozenset(names))


def _listed_abilities(use: Use, wheel: Wheel) -> set[Ability]:
    kernels = wheel.kernels.get(use, [])
    found: set[Ability] = {None} if kernels else set()
    for kernel in kernels if is_standard(use) else []:
        for slot, types in combination_of(use, kernel.types):
            found |= {(slot, name) for name in types - {HALF}}
    return found


def _listed_arrivals(use: Use, wheels: list[Wheel]) -> Iterator[Arrival]:
    oldest, *later = [wheel for wheel in wheels if wheel.takes_opset(use)]
    seen = _listed_abilities(use, oldest)
    for wheel in later:
        fresh = _listed_abilities(use, wheel) - seen
        # A kernel that left a variable free took every type for it.
        bound = {slot for slot, _ in filter(None, seen)}
        yield from _arrivals_of(wheel.release, {a for a in fresh if a is None or a[0] in bound})
        seen |= fresh


def _trials(use: Use, wheel: Wheel) -> Iterator[tuple[Ability, onnx.ModelProto]]:
    """Types are tried only where one variable decides, so that a refusal is due to it."""
    schema = standard_schema(use)
    if schema is None or schema.deprecated:
        if use.domain and wheel.kernels[use]:
            yield None, onnx_probes.name_model(use.domain, use.op, use.opset)
        return
    allowed = onnx_probes.allowed_types(schema)
    variables = {operand.type_str for operand in onnx_probes.needed_inputs(schema)} & set(allowed)
    chosen = {name: "tensor(int64)" for name in variables if set(allowed[name]) == INDEX_TYPES}
    deciding = [name for name in variables - set(chosen) if len(allowed[name]) > 1]
    if len(deciding) != 1 or "dtype" in schema.attributes:
        return
    for name in allowed[deciding[0]]:
        [(slot, [element])] = combination_of(use, {deciding[0]: [name]})
        if name.startswith("tensor") and (slot, element) in _listed_abilities(use, wheel):
            model = onnx_probes.node_model(schema, use.opset, {**chosen, deciding[0]: name})
            yield (slot, element), model


def _version_of(use: Use) -> Use:
    schema = standard_schema(use)
    return replace(use, opset=schema.since_version) if schema else use


def _tried_arrivals(older: list[Wheel], listing: Wheel) -> Iterator[tuple[Use, Arrival]]:
    """Asks the wheels that do not list their kernels about those of the first that does."""
    versions = sorted({_version_of(use) for use in listing.kernels} & set(listing.kernels))
    pending = [(use, *trial) for use in versions for trial in _trials(use, listing)]
    fresh: dict[Use, dict[tuple[int, int], set[Ability]]] = defaultdict(lambda: defaultdict(set))
    for wheel in older:
        asked = [trial for trial in pending if wheel.takes_opset(trial[0])]
        pending = [trial for trial in pending if not wheel.takes_opset(trial[0])]
        refusals = onnx_probes.ask([model for _, _, model in asked], wheel.python)
        for (use, ability, model), refusal in zip(asked, refusals, strict=True):
            if LACKING.search(refusal or ""):
                pending.append((use, ability, model))
            else:
                fresh[use][wheel.release].add(ability)
    for use, ability, _ in pending:
        fresh[use][listing.release].add(ability)
    for use in listing.kernels:
        with_opset = next(wheel for wheel in [*older, listing] if wheel.takes_opset(use))
        for release, abilities in sorted(fresh[_version_of(use)].items()):
            if release > with_opset.release:
                yield from ((use, arrival) for arrival in _arrivals_of(release, abilities))


def arrivals(wheels: list[Wheel]) -> Iterator[tuple[Use, Arrival]]:
    """The wheels are in the order of their releases."""
    listing = [wheel for wheel in wheels if wheel.kernels]
    yield from _tried_arrivals([wheel for wheel in wheels if not wheel.kernels], listing[0])
    for use in listing[-1].kernels:
        # An older release may have inlined the body.
        if not has_body(use):
            yield from ((use, arrival) for arrival in _listed_arrivals(use, listing))
