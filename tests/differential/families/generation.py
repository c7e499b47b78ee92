from differential.generators import constant, generates, quantized, sizes, value

FLOAT_TYPES = ["f32", "f16", "bf16", "f64", "f8e4m3", "f8e5m2"]
INTEGER_TYPES = ["i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"]


@generates("FILL")
def fill(rng, operator):
    element = rng.choice([*FLOAT_TYPES, *INTEGER_TYPES, "bool", "c64", "string"])
    parameters = quantized(rng, element)
    dims = constant("dims", rng.choice(["i32", "i64"]), sizes(rng, rng.randint(1, 6)))
    x = value("x", element, [], parameters)
    return f"{value('y', element, [], parameters)} = {operator} {dims}, {x}"


@generates("ZEROS_LIKE")
def zeros_like(rng, operator):
    element = rng.choice(["f32", "i32", "i64"])
    x = value("x", element, sizes(rng, rng.randint(0, 6)))
    return f"{value('y', element)} = {operator} {x}"


@generates("RANGE")
def counting(rng, operator):
    element = rng.choice(["f32", "i32", "i64"])
    unit = rng.choice([0.1, 0.3, 0.5]) if element == "f32" else 1
    direction = rng.choice([1, -1])
    start = rng.randint(-9, 9)
    numbers = {
        "start": start,
        "limit": start + direction * rng.randint(0, 40),
        "delta": direction * rng.randint(1, 4),
    }
    operands = [constant(name, element, [steps * unit], []) for name, steps in numbers.items()]
    return f"{value('y', element)} = {operator} {', '.join(operands)}"


DEPTH_AS_I32 = "the kernel reads 4 bytes of depth as an i32, whatever its type"


@generates("ONE_HOT", stricter={"type": DEPTH_AS_I32, "type@all-types": DEPTH_AS_I32})
def one_hot(rng, operator):
    element = rng.choice(["f32", "i8", "u8", "i32", "i64", "bool"])
    parameters = quantized(rng, element)
    shape = sizes(rng, rng.randint(0, 4))
    scalar = rng.choice([[], [1]])
    operands = [
        value("indices", rng.choice(["i32", "i64"]), shape),
        constant("depth", "i32", sizes(rng, 1), scalar),
        value("on", element, scalar, parameters),
        value("off", element, scalar, parameters),
    ]
    y = value("y", element, [], parameters)
    return f"{y} = {operator} {', '.join(operands)} axis={rng.randint(-1, len(shape))}"


@generates("RANDOM_UNIFORM", "RANDOM_STANDARD_NORMAL")
def random_numbers(rng, operator):
    shape = constant("shape", "i32", sizes(rng, rng.randint(1, 6)))
    return f"%y:f32[] = {operator} {shape} seed={rng.randint(0, 3)} seed2={rng.randint(0, 3)}"


@generates("MULTINOMIAL")
def multinomial(rng, operator):
    logits = value("logits", "f32", sizes(rng, 2), rng.choice(["", "const"]))
    samples = constant("samples", "i32", [rng.randint(0, 5)], [])
    y = value("y", rng.choice(["i32", "i64"]))
    return f"{y} = {operator} {logits}, {samples} seed={rng.randint(0, 3)}"
