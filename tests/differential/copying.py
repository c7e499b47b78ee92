"""Words shared by the generators of operators that only copy elements."""

import math

from differential.generators import constant, quantized, sizes, value

NUMBER_TYPES = ["f32", "i8", "u8", "i16", "i32", "i64"]
WORD_TYPES = [*NUMBER_TYPES, "bool", "f16", "bf16", "f64", "c64", "u16", "u32", "u64", "f8e4m3"]


def tensors_of(rng, elements):
    """Returns `declare(label, shape)`, for tensors of one type and quantization.

    A result has no shape. An input of an index type is a constant, so that the file still decides
    the verdict when a mistake swaps it with an operand whose contents matter.
    """
    element = rng.choice(elements)
    parameters = quantized(rng, element)

    def declare(label, shape=None):
        if shape is not None and element in ("i32", "i64"):
            return constant(label, element, sizes(rng, math.prod(shape), most=3), shape)
        return value(label, element, shape or [], parameters)

    return declare


def either_end(rng, axis, rank):
    return rng.choice([axis, axis - rank])


def index_type(rng):
    return rng.choice(["i32", "i32", "i64"])


def scalar(label, number):
    return constant(label, "i32", [number], [])
