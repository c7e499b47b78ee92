from differential.generators import generates, quantized, sizes, value


@generates("DEPTH_TO_SPACE", "SPACE_TO_DEPTH")
def depth_and_space(rng, operator):
    element = rng.choice(["f32", "i8", "u8", "i32", "i64"])
    parameters = quantized(rng, element)
    block = rng.randint(1, 3)
    batch, height, width, depth = sizes(rng, 4)
    shape = [batch, height * block, width * block, depth]
    if operator == "DEPTH_TO_SPACE":
        shape = [batch, height, width, depth * block * block]
    x = value("x", element, shape, parameters)
    return f"{value('y', element, [], parameters)} = {operator} {x} block_size={block}"
