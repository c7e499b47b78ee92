from differential.copying import NUMBER_TYPES, WORD_TYPES, index_type, tensors_of
from differential.generators import constant, generates, sizes


@generates("PAD", "PADV2")
def pad(rng, operator):
    declare = tensors_of(rng, [*NUMBER_TYPES, "f16", "bf16", "bool"])
    rank = rng.randint(1, 5)
    amounts = [rng.choice([0, 0, 1, 2]) for _ in range(2 * rank)]
    element = rng.choice(["i32", "i32", "i64", "i16", "i8"])
    operands = [declare("x", sizes(rng, rank)), constant("paddings", element, amounts, [rank, 2])]
    if operator == "PADV2":
        operands.append(declare("fill", rng.choice([[], [1]])))
    return f"{declare('y')} = {operator} {', '.join(operands)}"


@generates("MIRROR_PAD")
def mirror_pad(rng, _):
    declare = tensors_of(rng, WORD_TYPES)
    mode = rng.choice(["REFLECT", "SYMMETRIC"])
    shape = sizes(rng, rng.randint(1, 4))
    amounts = [rng.randint(0, size - (mode == "REFLECT")) for size in shape for _ in range(2)]
    paddings = constant("paddings", index_type(rng), amounts, [len(shape), 2])
    return f"{declare('y')} = MIRROR_PAD {declare('x', shape)}, {paddings} mode={mode}"
