from differential.families.activation import UNSCALED
from differential.generators import generates, quantized, sizes, value

TYPES = {
    "ABS": "f32 i8 i16 i32",
    "NEG": "f32 f16 bf16 i8 i16 i32 i64",
    "SIGN": "f32 f64 i32",
    "SIN": "f32 f16",
    "COS": "f32 f16",
    "EXP": "f32 i8 i16",
    "LOG": "f32 i8 i16",
    "SQUARE": "f32",
    "FLOOR": "f32 f16 bf16",
    "CEIL": "f32",
    "ROUND": "f32 f16 bf16",
    "LOGICAL_NOT": "bool",
}


@generates(*TYPES, stricter=UNSCALED)
def function(rng, operator):
    element = rng.choice(TYPES[operator].split())
    plain = (operator == "NEG" or (operator, element) == ("ABS", "i16")) and rng.random() < 0.5
    before, after = ("" if plain else quantized(rng, element) for _ in range(2))
    x = value("x", element, sizes(rng, rng.randint(0, 5)), before)
    return f"{value('y', element, [], after)} = {operator} {x}"


@generates(
    "SQRT",
    "RSQRT",
    stricter=UNSCALED,
    undecidable={"is only defined for": "whether an element is negative depends on what is fed"},
)
def root(rng, operator):
    parameters = {"f32": "", "i8": f"scale=0.1 zero={rng.randint(-128, 0)}", "i16": "scale=0.1"}
    element = rng.choice(list(parameters))
    x = value("x", element, sizes(rng, rng.randint(0, 5)), parameters[element])
    return f"{value('y', element, [], quantized(rng, element))} = {operator} {x}"


@generates("REAL", "IMAG", "COMPLEX_ABS")
def complex_part(rng, operator):
    whole, part = rng.choice([("c64", "f32"), ("c128", "f64")])
    return f"{value('y', part)} = {operator} {value('x', whole, sizes(rng, rng.randint(0, 5)))}"
