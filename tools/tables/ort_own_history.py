"""Finds what the schemas and kernels of ONNX Runtime's own operators gained in each release."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from builders.onnx_probes import element_name
from tables.ort_registry import Schema
from tables.ort_support import HALF, Slot, Use, Wheel, is_standard


@dataclass(frozen=True)
class Gain:
    """One of the fields after the release is set. A count is given by its least and its most."""

    release: tuple[int, int]
    cell: tuple[Slot, frozenset[str]] | None = None
    attribute: str = ""
    inputs: tuple[int, int] | None = None
    results: tuple[int, int] | None = None


def _runnable_types(use: Use, wheel: Wheel, variable: str) -> set[str]:
    allowed = set(wheel.first_schemas[use.domain, use.op].types.get(variable, [variable]))
    kernels = wheel.kernels[use]
    names = {name for k in kernels for name in allowed.intersection(k.types.get(variable, allowed))}
    types = set(map(element_name, names))
    return types | {HALF} if "f32" in types and "tensor(float16)" in allowed else types


def _type_gains(use: Use, old: Wheel, new: Wheel) -> Iterator[Gain]:
    before, after = (wheel.first_schemas[use.domain, use.op].inputs for wheel in (old, new))
    seen = set()
    for index, pair in enumerate(zip(before, after, strict=False)):
        fresh = _runnable_types(use, new, pair[1]) - _runnable_types(use, old, pair[0])
        if fresh and pair not in seen:
            yield Gain(new.release, cell=(Slot(False, index), frozenset(fresh)))
        seen.add(pair)


def _schema_gains(release: tuple[int, int], old: Schema, new: Schema) -> Iterator[Gain]:
    for name in sorted({*new.attributes} - {*old.attributes}):
        yield Gain(release, attribute=name)
    if len(new.inputs) > len(old.inputs):
        yield Gain(release, inputs=(len(old.inputs) + 1, len(new.inputs)))
    if new.least_inputs < old.least_inputs:
        yield Gain(release, inputs=(new.least_inputs, old.least_inputs - 1))
    if len(new.outputs) > len(old.outputs):
        yield Gain(release, results=(len(old.outputs) + 1, len(new.outputs)))


def gains(wheels: list[Wheel]) -> Iterator[tuple[Use, Gain]]:
    """The wheels list their kernels, and are in the order of their releases."""
    newest = wheels[-1]
    for use, kernels in newest.kernels.items():
        having = [wheel for wheel in wheels if wheel.kernels.get(use)]
        key = use.domain, use.op
        for old, new in pairwise(having if kernels and not is_standard(use) else []):
            found = _schema_gains(new.release, old.first_schemas[key], new.first_schemas[key])
            kept = ["", *newest.first_schemas[key].attributes]
            yield from ((use, gain) for gain in found if gain.attribute in kept)
            yield from ((use, gain) for gain in _type_gains(use, old, new))
