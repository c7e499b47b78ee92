from differential.generators import generates, quantized, sizes, value

UNSCALED = {"quantization": "a missing scale is taken as 0, and the kernel scales or divides by it"}

TYPES = {
    "RELU": "f32 i8 u8 i16",
    "RELU6": "f32 i8 u8 i16",
    "RELU_N1_TO_1": "f32 i8 u8",
    "RELU_0_TO_1": "f32 i8 u8",
    "LEAKY_RELU": "f32 i8 u8 i16",
    "ELU": "f32 i8",
    "GELU": "f32 f16 i8 u8 i16",
    "HARD_SWISH": "f32 i8 u8",
    "TANH": "f32 f16 bf16 i8 u8 i16",
    "LOGISTIC": "f32 f16 bf16 i8 u8 i16",
}
OPTIONS = {
    "LEAKY_RELU": ["alpha=0.2", "alpha=-1.5"],
    "GELU": ["approximate=true", "approximate=false"],
}
PROBABILITIES = {
    "i8": f"scale={2**-8} zero=-128",
    "u8": f"scale={2**-8}",
    "i16": f"scale={2**-15}",
}


@generates(*TYPES, stricter=UNSCALED)
def activation(rng, operator):
    element = rng.choice(TYPES[operator].split())
    parameters = quantized(rng, element)
    if operator == "LOGISTIC" or (operator, element) == ("TANH", "i16"):
        parameters = PROBABILITIES.get(element)
    x = value("x", element, sizes(rng, rng.randint(0, 5)), quantized(rng, element))
    options = rng.choice(OPTIONS.get(operator, [""]))
    return f"{value('y', element, [], parameters)} = {operator} {x} {options}"


@generates(
    "PRELU",
    stricter=UNSCALED
    | {
        "type": "alpha's bytes are read as the type that goes with the input",
        "type@all-types": "an int16 input's alpha is read as int8, whatever it is",
    },
)
def prelu(rng, operator):
    element = rng.choice(["f32", "f32", "i8", "u8", "i16"])
    slope = "i8" if element == "i16" else element
    shape = sizes(rng, rng.randint(0, 5))
    slopes = [rng.choice([size, 1]) for size in shape[rng.randint(0, len(shape)) :]]
    x = value("x", element, shape, quantized(rng, element))
    alpha = value("alpha", slope, slopes, rng.choice(["const", ""]), quantized(rng, slope))
    return f"{value('y', element, [], quantized(rng, element))} = {operator} {x}, {alpha}"


@generates(
    "SOFTMAX",
    stricter=UNSCALED
    | dict.fromkeys(["type", "type@all-types"], "the result is written in the input's type"),
)
def softmax(rng, operator):
    element = rng.choice(["f32", "f16", "i8", "u8", "i16"])
    result = rng.choice([element, element, "i16"]) if element in PROBABILITIES else element
    x = value("x", element, sizes(rng, rng.randint(1, 5)), quantized(rng, element))
    y = value("y", result, [], PROBABILITIES.get(result))
    return f"{y} = {operator} {x} beta={rng.choice([1.0, 0.5])}"


@generates(
    "LOG_SOFTMAX",
    stricter=UNSCALED | {"rank": "a scalar's last dimension is read from before its shape"},
)
def log_softmax(rng, operator):
    parameters = {"f32": "", "i8": "scale=0.0625 zero=127", "u8": "scale=0.0625 zero=255"}
    element = rng.choice(list(parameters))
    x = value("x", element, sizes(rng, rng.randint(1, 5)), quantized(rng, element))
    return f"{value('y', element, [], parameters[element])} = {operator} {x}"
