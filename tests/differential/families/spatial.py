import math

from differential.generators import constant, generates, quantized, sizes, value

MISREAD = dict.fromkeys(["type", "type@all-types"], "block sizes and margins are read as i32")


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


@generates("RESIZE_BILINEAR", "RESIZE_NEAREST_NEIGHBOR")
def resize(rng, operator):
    elements = ["f32", "i8", "u8", "i16"]
    modes = ["", "align_corners=true", "half_pixel_centers=true"]
    if operator == "RESIZE_NEAREST_NEIGHBOR":
        elements += ["i32", "f16", "bool"]
        modes.append("align_corners=true half_pixel_centers=true")
    element = rng.choice(elements)
    parameters = quantized(rng, element)
    x = value("x", element, sizes(rng, 4), parameters)
    size = constant("size", "i32", sizes(rng, 2, 8))
    return f"{value('y', element, [], parameters)} = {operator} {x}, {size} {rng.choice(modes)}"


@generates("SPACE_TO_BATCH_ND", "BATCH_TO_SPACE_ND", stricter=MISREAD)
def batch_and_space(rng, operator):
    element = rng.choice(["f32", "i8", "u8", "i16", "i32", "i64", "f16", "bool"])
    parameters = quantized(rng, element)
    blocks = sizes(rng, rng.randint(1, 2), 3)
    counts = [rng.randint(2, 4) for _ in blocks]
    margins = [(rng.randrange(block), rng.randint(0, block)) for block in blocks]
    batch, depth = sizes(rng, 2)
    shape = [batch * math.prod(blocks), *counts, depth]
    if operator == "SPACE_TO_BATCH_ND":
        axes = zip(counts, blocks, margins, strict=True)
        shape = [batch, *(count * block - sum(pair) for count, block, pair in axes), depth]
    operands = [
        value("x", element, shape, parameters),
        constant("block", "i32", blocks),
        constant("margins", "i32", [side for pair in margins for side in pair], [len(blocks), 2]),
    ]
    return f"{value('y', element, [], parameters)} = {operator} {', '.join(operands)}"
