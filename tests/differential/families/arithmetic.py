import math

from differential.generators import generates, quantized, sizes, value

ACTIVATIONS = ["NONE", "NONE", "RELU", "RELU_N1_TO_1", "RELU6"]
QUANTIZED = ["i8", "u8", "i16"]
UNSCALED = {"quantization": "the kernel computes with a scale of 0 or less, which gives garbage"}
OUTPUT_PICKS_KERNEL = {
    "type": "the kernel reads the inputs' bytes as the output's type",
    "type@all-types": "a narrowing node's output alone changes, so its int16 inputs are misread",
}


def broadcast_shapes(rng, count=2):
    """Returns shapes that broadcast: some shorter, and some with 1s."""
    full = sizes(rng, rng.choice([0, 1, 2, 2, 3, 3, 4, 4, 5, 6]), most=3)

    def part():
        if rng.random() < 0.4:
            return full
        return [size if rng.random() < 0.6 else 1 for size in full[rng.randint(0, len(full)) :]]

    return [part() for _ in range(count)]


def binary(rng, operator, element, parameters, second="", result=None, shapes=None):
    """`parameters` is called for each operand, and `second` is more properties of that input."""
    shapes = shapes or broadcast_shapes(rng)
    a = value("a", element, shapes[0], parameters())
    b = value("b", element, shapes[1], parameters(), second)
    y = value("y", result, []) if result else value("y", element, [], parameters())
    return f"{y} = {operator} {a}, {b}"


def activation(rng):
    return f" fused_activation_function={rng.choice(ACTIVATIONS)}"


def plain():
    return ""


@generates("ADD", "SUB", stricter=UNSCALED)
def sums(rng, operator):
    mode = rng.choice(["f32", "i32", "i64", *QUANTIZED, "i16", "shifted", "own"])
    if mode == "own":
        element = rng.choice(["f16", "i16"]) if operator == "ADD" else "f32"
        return binary(rng, operator, element, plain) + activation(rng)
    if mode == "shifted":
        scales = iter([*rng.sample([0.125, rng.choice([0.125, 0.03125])], 2), 0.125])
        shapes = [sizes(rng, rng.randint(1, 4))] * 2 if operator == "ADD" else None
        node = binary(rng, operator, "i16", lambda: f"scale={next(scales)}", shapes=shapes)
        return node + activation(rng)
    node = binary(rng, operator, mode, lambda: quantized(rng, mode)) + activation(rng)
    # With three powers of two, the flag would ask for the kernel that only shifts.
    flag = rng.choice(["true", "false"]) if node.count("0.125") < 3 else "false"
    return f"{node} pot_scale_int16={flag}"


@generates("MUL", stricter=UNSCALED | OUTPUT_PICKS_KERNEL)
def product(rng, operator):
    mode = rng.choice(["f32", "f16", "i32", "i64", "u32", "c64", *QUANTIZED, "plain", "narrowing"])
    if mode == "plain":
        return binary(rng, operator, "i16", plain) + activation(rng)
    if mode == "narrowing":
        shape = sizes(rng, rng.randint(1, 4))
        a, b = (value(label, "i16", shape, f"scale={2**-15}") for label in "ab")
        y = value("y", rng.choice(["i8", "u8"]), [], f"scale={2**-7}")
        return f"{y} = {operator} {a}, {b}"
    node = binary(rng, operator, mode, lambda: quantized(rng, mode))
    return node if mode == "c64" else node + activation(rng)


def divisors(rng, shape, element="i32"):
    """Returns data with no zero that is far from the usual zero points, or no data."""
    least, most = (30, 60) if element in QUANTIZED else (1, 3)
    items = [rng.randint(least, most) for _ in range(math.prod(shape))]
    return f"data={items}" if rng.random() < 0.7 else ""


@generates(
    "DIV",
    stricter=UNSCALED,
    undecidable={"data[i] != zero_point": "a divisor that is fed may hold its zero point"},
)
def division(rng, operator):
    element = rng.choice(["f32", "i32", "i32", *QUANTIZED])
    shapes = broadcast_shapes(rng)
    data = divisors(rng, shapes[1], element)

    def parameters():
        # A divisor that is fed holds ones, so 1 is no zero point here.
        zeros = {"i8": [-20, 0, 7], "u8": [0, 128], "i16": [0, 5]}.get(element)
        return f"scale={rng.choice([0.02, 0.125, 0.3])} zero={rng.choice(zeros)}" if zeros else ""

    return binary(rng, operator, element, parameters, data, shapes=shapes) + activation(rng)


@generates("FLOOR_DIV", "FLOOR_MOD", "POW")
def with_restricted_second_input(rng, operator):
    elements = {"FLOOR_DIV": ["i8", "i16"], "FLOOR_MOD": ["i8", "i16", "i64"], "POW": []}
    element = rng.choice(["f32", "i32", "i32", *elements[operator]])
    shapes = broadcast_shapes(rng)
    return binary(rng, operator, element, plain, divisors(rng, shapes[1]), shapes=shapes)


@generates("MAXIMUM", "MINIMUM")
def extremum(rng, operator):
    element = rng.choice(["f32", "f16", "bf16", "i32", "i64", *QUANTIZED])
    parameters = rng.choice([quantized(rng, element)] * 3 + [""])
    return binary(rng, operator, element, lambda: parameters)


@generates("SQUARED_DIFFERENCE", stricter=UNSCALED)
def squared_difference(rng, operator):
    element = rng.choice(["f32", "i32", "i8", "i8"])
    return binary(rng, operator, element, lambda: quantized(rng, element))


@generates("ATAN2")
def arc_tangent(rng, operator):
    element = rng.choice(["f32", "f16", "bf16", "f64"])
    return binary(rng, operator, element, plain, shapes=[sizes(rng, rng.randint(0, 5))] * 2)


@generates("ADD_N")
def add_n(rng, operator):
    element = rng.choice(["f32", "i32"])
    shape = sizes(rng, rng.randint(0, 5))
    terms = [value(f"x{index}", element, shape) for index in range(rng.randint(2, 5))]
    return f"{value('y', element)} = {operator} {', '.join(terms)}"


@generates("BITWISE_XOR", "RIGHT_SHIFT")
def bitwise(rng, operator):
    return binary(rng, operator, rng.choice(["i8", "i16", "i32", "u8", "u16", "u32"]), plain)
