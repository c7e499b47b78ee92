import itertools
import math

from differential.families.gathering import payload, picks
from differential.generators import constant, generates, quantized, sizes, value

DIAGONAL_TYPES = ["f32", "i8", "u8", "i16", "i32", "i64", "u32"]
AS_F32 = "the kernel copies a type that it does not know in pieces of 4 bytes"
AS_DATA = "the kernel writes the type of data, whatever the result's"


@generates("SCATTER_ND")
def scatter_nd(rng, operator):
    element = rng.choice(["f32", "i8", "u8", "i32", "i64", "bool"])
    parameters = quantized(rng, element)
    shape = sizes(rng, rng.randint(1, 5))
    width = rng.randint(1, len(shape))
    outer = sizes(rng, rng.randint(1 if width == len(shape) else 0, 2))
    operands = [
        constant("indices", "i32", picks(rng, math.prod(outer), shape[:width]), [*outer, width]),
        payload("updates", element, outer + shape[width:], parameters),
        constant("shape", "i32", shape),
    ]
    return f"{value('y', element, [], parameters)} = {operator} {', '.join(operands)}"


@generates("SPARSE_TO_DENSE")
def sparse_to_dense(rng, operator):
    element = rng.choice(["f32", "i8", "u8", "i32", "i64"])
    parameters = quantized(rng, element)
    index_rank = rng.choice([0, 1, 2, 2])
    shape = sizes(rng, rng.randint(1, 4) if index_rank == 2 else 1)
    count = rng.randint(1, 4) if index_rank else 1
    items = picks(rng, count, shape)
    operands = [
        constant("indices", rng.choice(["i32", "i64"]), items, [count, len(shape)][:index_rank]),
        constant("shape", rng.choice(["i32", "i64"]), shape),
        payload("values", element, rng.choice([[], [count]]), parameters),
        value("default", element, rng.choice([[], [1]]), parameters),
    ]
    y = value("y", element, [], parameters)
    return (
        f"{y} = {operator} {', '.join(operands)} validate_indices={rng.choice(['true', 'false'])}"
    )


@generates("SEGMENT_SUM", stricter={"type": AS_DATA})
def segment_sum(rng, operator):
    element = rng.choice(["f32", "i32"])
    shape = sizes(rng, rng.randint(1, 4))
    steps = [rng.randint(0, 1) for _ in range(shape[0] - 1)]
    ids = constant("ids", "i32", list(itertools.accumulate(steps, initial=0)))
    return f"{value('y', element)} = {operator} {payload('x', element, shape)}, {ids}"


@generates(
    "UNSORTED_SEGMENT_SUM",
    "UNSORTED_SEGMENT_PROD",
    "UNSORTED_SEGMENT_MAX",
    "UNSORTED_SEGMENT_MIN",
    stricter={"type": AS_DATA},
)
def unsorted_segment(rng, operator):
    element = rng.choice(["f32", "i32"])
    shape = sizes(rng, rng.randint(1, 4))
    leading = shape[: rng.randint(0, len(shape))]
    segments = rng.randint(2, 5)
    ids = [rng.randrange(-1, segments) for _ in range(math.prod(leading))]
    operands = [
        value("x", element, shape),
        constant("ids", "i32", ids, leading),
        constant("segments", "i32", [segments], rng.choice([[], [1]])),
    ]
    return f"{value('y', element)} = {operator} {', '.join(operands)}"


@generates("MATRIX_DIAG", stricter={"type": AS_F32, "type@all-types": AS_F32})
def matrix_diag(rng, operator):
    element = rng.choice(DIAGONAL_TYPES)
    parameters = quantized(rng, element)
    x = value("x", element, sizes(rng, rng.randint(1, 4)), parameters)
    return f"{value('y', element, [], parameters)} = {operator} {x}"


@generates(
    "MATRIX_SET_DIAG",
    stricter={"type": "the kernel reads diagonal as the input's type", "type@all-types": AS_F32},
)
def matrix_set_diag(rng, operator):
    element = rng.choice(DIAGONAL_TYPES)
    parameters = quantized(rng, element)
    shape = sizes(rng, rng.randint(2, 5))
    x = value("x", element, shape, parameters)
    diagonal = value("diagonal", element, [*shape[:-2], min(shape[-2:])], parameters)
    return f"{value('y', element, [], parameters)} = {operator} {x}, {diagonal}"
