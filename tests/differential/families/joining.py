from differential.copying import NUMBER_TYPES, either_end, index_type, scalar, tensors_of
from differential.generators import constant, generates, quantized, sizes, value

AXIS_AS_I32 = "the kernel reads the bytes of axis as i32, whatever its type"
SPLIT_STRICTER = {"type": AXIS_AS_I32, "type@all-types": AXIS_AS_I32}


def shape_and_axis(rng):
    """Returns a shape, and an axis that may count from its end."""
    shape = sizes(rng, rng.randint(1, 4))
    return shape, either_end(rng, rng.randrange(len(shape)), len(shape))


def resized(shape, axis, size):
    shape = list(shape)
    shape[axis] = size
    return shape


def outputs(declare, count):
    return ", ".join(declare(f"y{i}") for i in range(count))


@generates("CONCATENATION", stricter={"quantization": "the kernel divides by the output's scale"})
def concatenation(rng, _):
    shape, axis = shape_and_axis(rng)
    shapes = [resized(shape, axis, rng.randint(1, 3)) for _ in range(rng.randint(1, 4))]
    declare = tensors_of(rng, [*NUMBER_TYPES, "f16", "bf16", "u32", "bool", "i4"])
    inputs = [declare(f"x{i}", each) for i, each in enumerate(shapes)]
    output = declare("y")
    if rng.random() < 0.15:
        inputs = [value(f"x{i}", "u8", each, quantized(rng, "u8")) for i, each in enumerate(shapes)]
        output = value("y", "u8", [], quantized(rng, "u8"))
    return f"{output} = CONCATENATION {', '.join(inputs)} axis={axis}"


@generates("PACK")
def pack(rng, _):
    declare = tensors_of(rng, [*NUMBER_TYPES, "u32"])
    shape = sizes(rng, rng.randint(0, 3))
    count = rng.randint(1, 4)
    inputs = ", ".join(declare(f"x{i}", shape) for i in range(count))
    axis = rng.randint(-len(shape) - 1, len(shape))
    return f"{declare('y')} = PACK {inputs} values_count={count} axis={axis}"


@generates("UNPACK")
def unpack(rng, _):
    declare = tensors_of(rng, ["f32", "f16", "bf16", "i8", "u8", "i16", "i32", "bool"])
    shape, axis = shape_and_axis(rng)
    count = shape[axis]
    return f"{outputs(declare, count)} = UNPACK {declare('x', shape)} num={count} axis={axis}"


@generates("SPLIT", stricter=SPLIT_STRICTER)
def split(rng, _):
    declare = tensors_of(rng, NUMBER_TYPES)
    shape, axis = shape_and_axis(rng)
    count = rng.randint(1, 3)
    x = declare("x", resized(shape, axis, shape[axis] * count))
    return f"{outputs(declare, count)} = SPLIT {scalar('axis', axis)}, {x} num_splits={count}"


@generates("SPLIT_V", stricter=SPLIT_STRICTER)
def split_v(rng, _):
    declare = tensors_of(rng, NUMBER_TYPES)
    shape, axis = shape_and_axis(rng)
    count = rng.randint(1, 4)
    parts = sizes(rng, count)
    x = declare("x", resized(shape, axis, sum(parts)))
    if rng.random() < 0.5:
        parts[rng.randrange(count)] = -1
    operands = f"{x}, {constant('sizes', index_type(rng), parts)}, {scalar('axis', axis)}"
    return f"{outputs(declare, count)} = SPLIT_V {operands} num_splits={count}"
