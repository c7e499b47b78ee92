import math

from differential.families.arithmetic import QUANTIZED, UNSCALED
from differential.generators import constant, generates, quantized, sizes, value

OUTPUT_TYPE = {"type": "the kernel writes the input's type into an output of any other"}

BOOL_COPIED = {"type@all-types": "there is no bool kernel, but a node with nothing to fold copies"}


def operand(rng, element, shape, parameters=""):
    """An int32 input is stored, so that the file still decides if it is swapped with the axis."""
    if element == "i32":
        return constant("x", element, [rng.randint(-1, 2) for _ in range(math.prod(shape))], shape)
    return value("x", element, shape, parameters)


def some_axis(rng, shape):
    return rng.randrange(-len(shape), len(shape)) if shape else 0


def reducer(rng, operator, element, input_parameters="", output_parameters=""):
    shape = sizes(rng, rng.choice([0, 1, 2, 2, 3, 3, 4, 4, 5, 6]), most=3)
    axes = [some_axis(rng, shape) for _ in range(rng.randint(1, 3))]
    if len(shape) == 4 and rng.random() < 0.5:
        axes = [1, 2]  # 8-bit means over an image have a kernel of their own
    axis = constant("axis", "i32", axes, [] if len(axes) == 1 and rng.random() < 0.5 else None)
    x = operand(rng, element, shape, input_parameters)
    y = value("y", element, [], output_parameters)
    return f"{y} = {operator} {x}, {axis} keep_dims={rng.choice(['true', 'false'])}"


@generates("MEAN", stricter=OUTPUT_TYPE | UNSCALED)
@generates("SUM", "REDUCE_PROD", stricter=OUTPUT_TYPE | UNSCALED | BOOL_COPIED)
def rescaling(rng, operator):
    element = rng.choice(["f32", "i32", "i64", *QUANTIZED])
    if operator == "REDUCE_PROD" and (element == "u8" or rng.random() < 0.2):
        return reducer(rng, operator, element)
    return reducer(rng, operator, element, quantized(rng, element), quantized(rng, element))


@generates("REDUCE_MAX", "REDUCE_MIN", stricter=OUTPUT_TYPE | BOOL_COPIED)
def extremum(rng, operator):
    element = rng.choice(["f32", "i32", "i64", *QUANTIZED])
    parameters = rng.choice([quantized(rng, element)] * 3 + [""])
    return reducer(rng, operator, element, parameters, parameters)


@generates("REDUCE_ANY", "REDUCE_ALL", stricter=OUTPUT_TYPE)
def truth(rng, operator):
    return reducer(rng, operator, "bool")


def only_axis(rng, shape, element):
    return constant("axis", element, [some_axis(rng, shape)], rng.choice([[], [1]]))


@generates("CUMSUM", stricter=OUTPUT_TYPE)
def cumsum(rng, operator):
    element = rng.choice(["f32", "i32", "i64"])
    shape = sizes(rng, rng.randint(1, 5))
    flags = " ".join(f"{name}={rng.choice(['true', 'false'])}" for name in ("exclusive", "reverse"))
    x = operand(rng, element, shape)
    return f"{value('y', element)} = {operator} {x}, {only_axis(rng, shape, 'i32')} {flags}"


@generates("ARG_MAX", "ARG_MIN")
def index_of_extremum(rng, operator):
    element = rng.choice(["f32", "i8", "u8", "i32", "bool"])
    index = rng.choice(["i32", "i64"])
    shape = sizes(rng, rng.randint(1, 5))
    x = operand(rng, element, shape, quantized(rng, element))
    axis = only_axis(rng, shape, rng.choice(["i32", "i64"]))
    return f"{value('y', index)} = {operator} {x}, {axis} output_type={index}"
