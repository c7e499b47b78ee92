from differential.families.arithmetic import QUANTIZED, binary, broadcast_shapes, plain
from differential.generators import generates, quantized, sizes, value

OWN_TYPES = {
    "EQUAL": ["bool", "string"],
    "NOT_EQUAL": ["bool", "string"],
    "LESS": ["bf16"],
    "GREATER": ["bf16"],
    "LESS_EQUAL": [],
    "GREATER_EQUAL": [],
}
SELECTED_TYPES = ["f32", "f16", "bf16", "f64", "i32", "i64", "u16", "u32", "u64", "bool", "c64"]


@generates(*OWN_TYPES)
def comparison(rng, operator):
    element = rng.choice(["f32", "f16", "i32", "i64", *QUANTIZED, *OWN_TYPES[operator]])
    if element == "i16" and operator != "NOT_EQUAL" and rng.random() < 0.5:
        return binary(rng, operator, element, plain, result="bool")
    return binary(rng, operator, element, lambda: quantized(rng, element), result="bool")


@generates("LOGICAL_AND", "LOGICAL_OR")
def logical(rng, operator):
    return binary(rng, operator, "bool", plain)


@generates("SELECT", "SELECT_V2")
def select(rng, operator):
    element = rng.choice(SELECTED_TYPES + QUANTIZED * 2)
    parameters = quantized(rng, element)
    shape = sizes(rng, rng.randint(0, 5), most=3)
    shapes = [rng.choice([shape, shape, shape[:1], []]), shape, shape]
    if operator == "SELECT_V2":
        shapes = broadcast_shapes(rng, 3)
    condition = value("c", "bool", shapes[0])
    x = value("x", element, shapes[1], parameters)
    y = value("y", element, shapes[2], parameters)
    return f"{value('z', element, [], parameters)} = {operator} {condition}, {x}, {y}"
