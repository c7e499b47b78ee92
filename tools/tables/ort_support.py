"""Works out which operators, opsets and types a wheel of ONNX Runtime runs on the CPU."""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import astuple, dataclass
from pathlib import Path

from onnx import defs

from builders import onnx_probes
from builders.onnx_backend import STANDARD_DOMAINS
from tables.ort_registry import Kernel, Registry, Schema, read_registry

# The loader turns it into an initializer.
NEEDS_NO_KERNEL = "Constant"
NEWEST_TRIED = 40
# Casts can stand in for its kernels.
HALF = "f16"


@dataclass(frozen=True, order=True)
class Slot:
    """The first operand that has some type variable."""

    is_result: bool
    index: int


# The element types that each slot may have at once.
Combination = tuple[tuple[Slot, frozenset[str]], ...]


@dataclass(frozen=True, order=True)
class Use:
    domain: str
    op: str
    opset: int


@dataclass(frozen=True)
class Limits:
    ir: int
    opset: int
    ml_opset: int


# From ONNX Runtime's docs/Versioning.md, for the first releases, which enforce no limit.
DOCUMENTED_LIMITS = Limits(ir=6, opset=11, ml_opset=2)


def measure_limits(python: Path | str) -> Limits:
    versions = range(1, NEWEST_TRIED + 1)
    models = [onnx_probes.stamped_model(version, {}) for version in versions]
    for domain in STANDARD_DOMAINS:
        models += [onnx_probes.stamped_model(3, {domain: version}) for version in versions]
    answers = iter(onnx_probes.ask(models, python))
    newest = [max(version for version in versions if next(answers) is None) for _ in range(3)]
    pairs = zip(newest, astuple(DOCUMENTED_LIMITS), strict=True)
    return Limits(*(stated if found == NEWEST_TRIED else found for found, stated in pairs))


@functools.cache
def standard_schema(use: Use) -> defs.OpSchema | None:
    """Returns a deprecated one too."""
    known = use.domain in STANDARD_DOMAINS and defs.has(use.op, use.opset, use.domain)
    return defs.get_schema(use.op, use.opset, use.domain) if known else None


def is_standard(use: Use) -> bool:
    schema = standard_schema(use)
    return schema is not None and not schema.deprecated


def has_body(use: Use) -> bool:
    schema = standard_schema(use)
    flags = ("has_function", "has_context_dependent_function")
    return any(getattr(schema, flag, False) for flag in flags)


def kernels_by_use(registry: Registry, limits: Limits) -> dict[Use, list[Kernel]]:
    """Has an entry, perhaps an empty one, for all that the wheel has a live schema for."""
    newest = dict(zip(STANDARD_DOMAINS, (limits.opset, limits.ml_opset), strict=True))
    kernels = defaultdict(list)
    for kernel in registry.kernels:
        kernels[kernel.domain, kernel.op].append(kernel)
    in_force: dict[Use, Schema] = {}
    for schema in sorted(registry.schemas, key=lambda schema: schema.since):
        for opset in range(schema.since, newest.get(schema.domain, 1) + 1):
            in_force[Use(schema.domain, schema.op, opset)] = schema
    return {
        use: [kernel for kernel in kernels[use.domain, use.op] if kernel.serves(schema)]
        for use, schema in in_force.items()
        if not schema.deprecated
    }


@dataclass
class Wheel:
    python: Path | str
    release: tuple[int, int]
    limits: Limits
    kernels: dict[Use, list[Kernel]]  # empty if the wheel does not tell
    first_schemas: dict[tuple[str, str], Schema]  # by domain and name

    def takes_opset(self, use: Use) -> bool:
        newest = self.limits.ml_opset if use.domain == "ai.onnx.ml" else self.limits.opset
        return use.opset <= newest


def read_wheel(python: Path | str) -> Wheel:
    registry = read_registry(python)
    limits = measure_limits(python)
    major, minor = map(int, registry.version.split(".")[:2])
    oldest_last = sorted(registry.schemas, key=lambda schema: -schema.since)
    schemas = {(schema.domain, schema.op): schema for schema in oldest_last}
    return Wheel(python, (major, minor), limits, kernels_by_use(registry, limits), schemas)


def _slot_of(schema: defs.OpSchema, variable: str) -> Slot | None:
    for is_result, operands in enumerate([schema.inputs, schema.outputs]):
        for index, operand in enumerate(operands):
            if operand.type_str == variable:
                return Slot(bool(is_result), index)
    # Otherwise it names an operand of a fixed type, or a variable of another version.
    return None


def combination_of(use: Use, types: dict[str, list[str]]) -> Combination:
    schema = standard_schema(use)
    assert schema
    cells = [
        (slot, frozenset(map(onnx_probes.element_name, names)))
        for variable, names in types.items()
        if (slot := _slot_of(schema, variable))
    ]
    return tuple(sorted(cells, key=lambda cell: cell[0]))


def _input_types(use: Use) -> Iterator[tuple[str, str]]:
    schema = standard_schema(use)
    assert schema
    variables = {operand.type_str for operand in onnx_probes.needed_inputs(schema)}
    for variable, names in onnx_probes.allowed_types(schema).items():
        if variable in variables:
            yield from ((variable, name) for name in names)


def _lacks_kernel(schema: defs.OpSchema, refusal: str) -> bool:
    # Such a body may have been left unbuilt for want of shapes or attributes.
    is_unbuilt = getattr(schema, "has_context_dependent_function", False) and (
        f" {schema.name}(" in refusal
    )
    return "NOT_IMPLEMENTED" in refusal and not is_unbuilt


def _inlined(kernels: dict[Use, list[Kernel]], python: Path | str) -> dict[Use, Combination]:
    """Without a kernel the loader inlines an operator's body, whose nodes then need kernels.

    Each type is tried alone. It counts as running unless the wheel says that a kernel is missing.
    """
    taken: dict[Use, dict[str, list[str]]] = defaultdict(dict)
    trials = []
    models = []
    for use in filter(has_body, filter(is_standard, kernels)):
        schema = standard_schema(use)
        assert schema
        for variable, name in _input_types(use):
            names = taken[use].setdefault(variable, [])
            has_kernel = any(name in kernel.types.get(variable, []) for kernel in kernels[use])
            if has_kernel or not name.startswith("tensor"):
                names.append(name)
            else:
                trials.append((schema, names, name))
                models.append(onnx_probes.node_model(schema, use.opset, {variable: name}))
    for (schema, names, name), refusal in zip(trials, onnx_probes.ask(models, python), strict=True):
        if not _lacks_kernel(schema, refusal or ""):
            names.append(name)
    return {use: combination_of(use, types) for use, types in taken.items() if all(types.values())}


def _joined(a: Combination, b: Combination) -> Combination | None:
    """One combination that allows just what these two do, if there is one."""
    first, second = dict(a), dict(b)
    for wide, narrow in (first, second), (second, first):
        if all(slot in narrow and narrow[slot] <= types for slot, types in wide.items()):
            return tuple(wide.items())
    if first.keys() == second.keys() and sum(first[slot] != second[slot] for slot in first) == 1:
        return tuple((slot, types | second[slot]) for slot, types in a)
    return None


def _fewest(combinations: list[Combination]) -> list[Combination]:
    kept: list[Combination] = []
    for combination in sorted(combinations, key=lambda c: [(s, sorted(t)) for s, t in c]):
        for index, earlier in enumerate(kept):
            if (joined := _joined(earlier, combination)) is not None:
                kept[index] = joined
                break
        else:
            kept.append(combination)
    return kept if len(kept) == len(combinations) else _fewest(kept)


def standard_support(
    kernels: dict[Use, list[Kernel]], python: Path | str
) -> dict[Use, list[Combination]]:
    inlined = _inlined(kernels, python)
    support: dict[Use, list[Combination]] = {}
    for use in filter(is_standard, kernels):
        combinations = [combination_of(use, kernel.types) for kernel in kernels[use]]
        combinations += [inlined[use]] if use in inlined else []
        support[use] = [()] if use.op == NEEDS_NO_KERNEL else _fewest(combinations)
    return support


def own_combination(schema: Schema, kernel: Kernel) -> Combination:
    """Leaves out each variable that the kernel does not narrow."""
    slots = [Slot(False, index) for index in range(len(schema.inputs))]
    slots += [Slot(True, index) for index in range(len(schema.outputs))]
    first = dict(reversed(list(zip([*schema.inputs, *schema.outputs], slots, strict=True))))
    cells = [
        (first[variable], frozenset(map(onnx_probes.element_name, names)))
        for variable, names in kernel.types.items()
        if variable in first and not set(schema.types.get(variable, names)) <= set(names)
    ]
    return tuple(sorted(cells, key=lambda cell: cell[0]))


def own_support(wheel: Wheel) -> dict[Use, list[Combination]]:
    """Does for the runtime's own operators what `standard_support` does for the standard's."""
    return {
        use: _fewest([own_combination(wheel.first_schemas[use.domain, use.op], k) for k in kernels])
        for use, kernels in wheel.kernels.items()
        if kernels and not is_standard(use)
    }
