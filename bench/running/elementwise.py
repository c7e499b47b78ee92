"""The elementwise operators and the reductions, in every type."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from running.case import Case, Work
from running.graph import Graph, Tensor, is_integer, most_of, quoted_number
from running.peer import Peer

REPEATS = 8
INTEGERS = "i8 i16 i32"
FLOATS = "f32 f16 bf16"
NUMBERS = f"i32 {FLOATS}"
# Each operator's types, and its name in ONNX.
BINARY = {
    "ADD": (NUMBERS, "Add"),
    "SUB": (NUMBERS, "Sub"),
    "MUL": (f"{INTEGERS} {FLOATS}", "Mul"),
    "INTDIV": ("i32", "Div"),
    "POW": (FLOATS, "Pow"),
    "MAXIMUM": (NUMBERS, "Max"),
    "MINIMUM": (NUMBERS, "Min"),
    "EQUAL": (NUMBERS, "Equal"),
    "GREATER": (NUMBERS, "Greater"),
    "GREATER_EQUAL": (NUMBERS, "GreaterOrEqual"),
    **{f"BITWISE_{op}": (INTEGERS, f"Bitwise{op.title()}") for op in ("AND", "OR", "XOR")},
    **{f"LOGICAL_{op}": ("bool", op.title()) for op in ("AND", "OR", "XOR")},
    **{
        f"{op}_SHIFT": (INTEGERS, "")
        for op in ("ARITHMETIC_RIGHT", "LOGICAL_LEFT", "LOGICAL_RIGHT")
    },
    "SELECT": (f"bool {INTEGERS} {FLOATS}", ""),
}
UNARY = {
    "ABS": (NUMBERS, "Abs"),
    "NEGATE": (f"{INTEGERS} {FLOATS}", "Neg"),
    "BITWISE_NOT": (INTEGERS, "BitwiseNot"),
    "LOGICAL_NOT": ("bool", "Not"),
    "CLZ": ("i32", ""),
    "CLAMP": (f"i8 i16 {FLOATS}", ""),
    "TABLE": ("i8 i16", ""),
    "RSQRT": (FLOATS, "Sqrt"),
    **{op: (FLOATS, op.title()) for op in ("CEIL", "FLOOR", "RECIPROCAL", "EXP", "LOG")},
    **{op: (FLOATS, op.title()) for op in ("SIN", "COS", "ERF", "TANH", "SIGMOID")},
}
CASTS = {
    "bool": INTEGERS,
    **dict.fromkeys(INTEGERS.split(), f"bool {INTEGERS} {FLOATS}"),
    "f32": f"{INTEGERS} f16 bf16 f8e4m3 f8e5m2",
    **dict.fromkeys(("f16", "bf16"), f"{INTEGERS} f32 f8e4m3 f8e5m2"),
    **dict.fromkeys(("f8e4m3", "f8e5m2"), FLOATS),
}
REDUCTIONS = {
    "ARGMAX": (f"i8 i16 {FLOATS} f8e4m3", "ArgMax"),
    "REDUCE_ALL": ("bool", ""),
    "REDUCE_ANY": ("bool", ""),
    "REDUCE_MAX": (f"{INTEGERS} {FLOATS}", "ReduceMax"),
    "REDUCE_MIN": (f"{INTEGERS} {FLOATS}", "ReduceMin"),
    "REDUCE_PRODUCT": (FLOATS, "ReduceProd"),
    "REDUCE_SUM": (NUMBERS, "ReduceSum"),
}
HAS_NAN_MODE = "MAXIMUM", "MINIMUM", "CLAMP", "ARGMAX", "REDUCE_MAX", "REDUCE_MIN"


def nan_mode(op: str) -> dict[str, object]:
    return {"nan_mode": "PROPAGATE"} if op in HAS_NAN_MODE else {}


def for_peer(array: NDArray[Any]) -> NDArray[Any]:
    """ONNX Runtime has few kernels for the other types."""
    if array.dtype.kind in "bi":
        return array.astype(np.int32) if array.dtype.kind == "i" else array
    return array.astype(np.float32)


def peer_of(graph: Graph, op: str, *constants: Any, **attributes: Any) -> Peer | None:
    if not op:
        return None
    peer = Peer()
    inputs = [peer.given(for_peer(array)) for array in graph.inputs.values()]
    peer.node(op, *inputs, *map(peer.constant, constants), **attributes)
    return peer


def binary(op: str, element: str, first: list[int], second: list[int]) -> Work:
    g = Graph()
    a, b = g.noise(element, first), g.noise(element, second)
    a = np.abs(a) + 0.5 if op == "POW" else a
    b = b | 1 if op == "INTDIV" else b
    b = b % int(element[1:]) if op.endswith("SHIFT") else b
    shape = list(np.broadcast_shapes(first, second))
    operands = [g.random_input("bool", shape)] if op == "SELECT" else []
    operands += [g.given(element, a), g.given(element, b)]
    operands += [g.constant("i8", [0])] if op == "MUL" else []
    result = "bool" if op.startswith(("EQUAL", "GREATER")) else element
    result = "i32" if op == "MUL" and is_integer(element) else result
    options = {"round": True} if op.startswith("ARITHMETIC") else nan_mode(op)
    y = g.node(op, result, shape, *operands, **options)
    return Work(g, y, peer_of(g, BINARY[op][1]), REPEATS)


def shifted_product(shape: list[int]) -> Work:
    g = Graph()
    operands = g.random_input("i32", shape), g.random_input("i32", shape), g.constant("i8", [7])
    return Work(g, g.node("MUL", "i32", shape, *operands), peer_of(g, "Mul"), REPEATS)


def settings(g: Graph, op: str, element: str) -> list[Tensor]:
    if op == "TABLE":
        return [g.constant(element, g.noise(element, [256 if element == "i8" else 513]) // 2)]
    return [g.zero_point(element), g.zero_point(element)] if op == "NEGATE" else []


def unary(op: str, element: str, shape: list[int]) -> Work:
    g = Graph()
    x = g.noise(element, shape)
    x = np.abs(x) + 0.5 if op in ("LOG", "RSQRT") else x
    options = nan_mode(op)
    if op == "CLAMP":
        high = most_of(element) // 2 if is_integer(element) else 1
        options |= {"min_val": quoted_number(element, 0), "max_val": quoted_number(element, high)}
    result = "i32" if (op, element) == ("TABLE", "i16") else element
    y = g.node(op, result, shape, g.given(element, x), *settings(g, op, element), **options)
    return Work(g, y, peer_of(g, UNARY[op][1]), REPEATS)


def cast(source: str, target: str, shape: list[int]) -> Work:
    g = Graph()
    return Work(g, g.node("CAST", target, shape, g.random_input(source, shape)), None, REPEATS)


def rescale(source: str, target: str, channels: int, rounding: str, shape: list[int]) -> Work:
    g = Graph()
    scales = g.random.uniform(0.001, 0.01, channels)
    return Work(
        g, g.rescale(g.random_input(source, shape), target, scales, rounding), None, REPEATS
    )


def reduction(op: str, element: str, shape: list[int], axis: int) -> Work:
    g = Graph()
    x = g.noise(element, shape)
    x = x // 64 if (op, element) == ("REDUCE_SUM", "i32") else x
    x = np.sign(x) if op == "REDUCE_PRODUCT" else x
    kept = [*shape[:axis], *([] if op == "ARGMAX" else [1]), *shape[axis + 1 :]]
    result = "i32" if op == "ARGMAX" else element
    y = g.node(op, result, kept, g.given(element, x), axis=axis, **nan_mode(op))
    if op == "ARGMAX":
        return Work(g, y, peer_of(g, "ArgMax", axis=axis), REPEATS)
    return Work(g, y, peer_of(g, REDUCTIONS[op][1], np.array([axis])), REPEATS)


def broadcasts(shape: list[int]) -> Iterator[Case]:
    n, h, w = shape
    pairs = {
        "by one number": (shape, [1, 1, 1]),
        "by a row": (shape, [1, 1, w]),
        "by a column": (shape, [n, h, 1]),
        "of both sides": ([n, 1, w], [1, h, 1]),
        "over 3 channels": ([n * h * w // 3, 3], [n * h * w // 3, 1]),
    }
    for element in "i32", "f32":
        for name, pair in pairs.items():
            yield Case(f"SUB {element} {name}", partial(binary, "SUB", element, *pair))


def reductions(shape: list[int]) -> Iterator[Case]:
    count = int(np.prod(shape))
    others = {"of all": ([count], 0), "of 3 channels": ([count // 3, 3], 1)}
    others |= {"to 3 channels": ([count // 3, 3], 0), "axis 0": (shape, 0), "axis 1": (shape, 1)}
    for op, (elements, _) in REDUCTIONS.items():
        for element in elements.split():
            yield Case(f"{op} {element} axis 2", partial(reduction, op, element, shape, 2))
    for op, element in (
        ("ARGMAX", "f32"),
        ("REDUCE_MAX", "i8"),
        ("REDUCE_SUM", "i32"),
        ("REDUCE_SUM", "f32"),
    ):
        for name, (own, axis) in others.items():
            yield Case(f"{op} {element} {name}", partial(reduction, op, element, own, axis))
    yield Case("REDUCE_SUM f32 precise", partial(reduction, "REDUCE_SUM", "f32", shape, 2), True)


def conversions(shape: list[int]) -> Iterator[Case]:
    for source, targets in CASTS.items():
        for target in (target for target in targets.split() if target != source):
            yield Case(f"CAST {source} to {target}", partial(cast, source, target, shape))
    for source in "i8", "i16", "i32", "i48":
        for target in INTEGERS.split():
            yield Case(
                f"RESCALE {source} to {target}", partial(rescale, source, target, 1, "", shape)
            )
    for rounding in "SINGLE_ROUND", "DOUBLE_ROUND", "INEXACT_ROUND":
        build = partial(rescale, "i32", "i8", shape[-1], rounding, shape)
        yield Case(f"RESCALE per channel {rounding}", build)


def elementwise_cases(shape: list[int]) -> Iterator[Case]:
    for op, (elements, _) in BINARY.items():
        for element in elements.split():
            yield Case(f"{op} {element}", partial(binary, op, element, shape, shape))
    yield Case("MUL i32 with a shift", partial(shifted_product, shape))
    yield Case("ADD f32 precise", partial(binary, "ADD", "f32", shape, shape), precise=True)
    for op, (elements, _) in UNARY.items():
        for element in elements.split():
            yield Case(f"{op} {element}", partial(unary, op, element, shape))
    for op in "EXP", "TANH":
        yield Case(f"{op} f32 precise", partial(unary, op, "f32", shape), precise=True)
    yield from broadcasts(shape)
    yield from conversions(shape)
    yield from reductions(shape)
