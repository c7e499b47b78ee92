import math

from differential.copying import WORD_TYPES, either_end, index_type, scalar, tensors_of
from differential.generators import constant, generates, sizes

ALL_TYPES = [*WORD_TYPES, "string", "i4", "c128"]
BYTES_COPIED = {"type": "the kernel copies bytes, so they are taken for another type"}


def flattening_chain(rng, declare):
    """Returns what a converter writes for a reshape that keeps a dynamic batch size."""
    shape = sizes(rng, rng.randint(2, 4))
    bounds = [constant(label, "i32", [n]) for label, n in (("b", 0), ("e", 1), ("k", 1))]
    rest = rng.choice([-1, math.prod(shape[1:])])
    return "\n".join(
        [
            f"%shape:i32[] = SHAPE {declare('x', shape)} out_type=i32",
            f"%batch:i32[] = STRIDED_SLICE %shape, {', '.join(bounds)} shrink_axis_mask=1",
            f"%new:i32[] = PACK %batch, {scalar('rest', rest)} values_count=2",
            f"{declare('y')} = RESHAPE %x, %new",
            "output %new",
            "output %y",
        ]
    )


@generates("RESHAPE", stricter=BYTES_COPIED)
def reshape(rng, _):
    declare = tensors_of(rng, ALL_TYPES)
    if rng.random() < 0.25:
        return flattening_chain(rng, declare)
    shape = sizes(rng, rng.randint(0, 4))
    cut = rng.randint(0, len(shape))
    new = [*shape[cut:], math.prod(shape[:cut])]
    if rng.random() < 0.5:
        new[rng.randrange(len(new))] = -1
    operand = f", {constant('shape', 'i32', new)}"
    rest = rng.choice([operand, f"{operand} new_shape={new}", f" new_shape={new}"])
    return f"{declare('y')} = RESHAPE {declare('x', shape)}{rest}"


@generates("SQUEEZE", stricter=BYTES_COPIED)
def squeeze(rng, _):
    declare = tensors_of(rng, ALL_TYPES)
    shape = sizes(rng, rng.randint(0, 6), most=2)
    ones = [axis for axis, size in enumerate(shape) if size == 1 and rng.random() < 0.6]
    axes = [either_end(rng, axis, len(shape)) for axis in ones]
    return f"{declare('y')} = SQUEEZE {declare('x', shape)} squeeze_dims={axes}"


@generates("EXPAND_DIMS")
def expand_dims(rng, _):
    declare = tensors_of(rng, ALL_TYPES)
    rank = rng.randint(0, 4)
    axis = constant("axis", index_type(rng), [rng.randint(-rank - 1, rank)], rng.choice([[], [1]]))
    return f"{declare('y')} = EXPAND_DIMS {declare('x', sizes(rng, rank))}, {axis}"


PERM_AS_I32 = "the kernel reads the bytes of perm as i32, whatever its type"


@generates("TRANSPOSE", stricter={"type": PERM_AS_I32, "type@all-types": PERM_AS_I32})
def transpose(rng, _):
    declare = tensors_of(rng, [*WORD_TYPES, "i4", "u4"])
    rank = rng.randint(1, 6)
    perm = [either_end(rng, axis, rank) for axis in rng.sample(range(rank), rank)]
    x = declare("x", sizes(rng, rank, most=3))
    return f"{declare('y')} = TRANSPOSE {x}, {constant('perm', 'i32', perm)}"


@generates("SHAPE", "RANK")
def shape_and_rank(rng, operator):
    x = tensors_of(rng, ALL_TYPES)("x", sizes(rng, rng.randint(0, 5)))
    if operator == "RANK":
        return f"%y:i32[] = RANK {x}"
    element = index_type(rng)
    return f"%y:{element}[] = SHAPE {x} out_type={element}"


def broadcast_from(rng, shape):
    return [rng.choice([1, size]) for size in shape[rng.randint(0, len(shape)) :]]


@generates(
    "BROADCAST_TO",
    stricter={"type@all-types": "the kernel copies no bytes of a packed or opaque type"},
)
def broadcast_to(rng, _):
    declare = tensors_of(rng, [*WORD_TYPES, "c128"])
    shape = sizes(rng, rng.randint(1, 5))
    x = declare("x", broadcast_from(rng, shape))
    return f"{declare('y')} = BROADCAST_TO@2 {x}, {constant('shape', index_type(rng), shape)}"


@generates("BROADCAST_ARGS")
def broadcast_args(rng, _):
    element = index_type(rng)
    shape = sizes(rng, rng.randint(1, 5))
    first, second = (constant(label, element, broadcast_from(rng, shape) or [1]) for label in "ab")
    return f"%y:{element}[] = BROADCAST_ARGS {first}, {second}"


@generates("TILE")
def tile(rng, _):
    declare = tensors_of(rng, [*WORD_TYPES, "string"])
    rank = rng.randint(1, 4)
    multiples = constant("multiples", index_type(rng), sizes(rng, rank, most=3))
    return f"{declare('y')} = TILE {declare('x', sizes(rng, rank))}, {multiples}"
