import math

from differential.generators import constant, generates, quantized, sizes, value

GATHERED_TYPES = ["f32", "f16", "bf16", "i8", "u8", "i16", "i32", "i64", "bool", "string"]
INDEX_TYPES = ["i16", "i32", "i64"]


def picks(rng, count, bounds):
    """Returns the coordinates of so many positions within the bounds, as a flat list."""
    return [rng.randrange(size) for _ in range(count) for size in bounds]


def payload(label, element, shape, parameters=""):
    """Declares data that is stored if it could pass for indices, so that a swap is decidable."""
    return value(label, element, shape, "const" if element in INDEX_TYPES else "", parameters)


@generates("GATHER")
def gather(rng, operator):
    element = rng.choice([*GATHERED_TYPES, "i4"])
    parameters = quantized(rng, element)
    shape = sizes(rng, 1 if element == "string" else rng.randint(1, 5))
    axis = rng.randrange(len(shape))
    if element == "i4":
        shape.append(2 * rng.randint(1, 3))
    batch_dims = rng.choice([0, rng.randint(0, axis)])
    picked = shape[:batch_dims] + sizes(rng, rng.randint(0, 2))
    items = picks(rng, math.prod(picked), [shape[axis]])
    indices = constant("indices", rng.choice(INDEX_TYPES), items, picked)
    if batch_dims < len(picked) and rng.random() < 0.3:
        batch_dims -= len(picked)
    axis -= rng.choice([0, len(shape)])
    x = payload("x", element, shape, parameters)
    y = value("y", element, [], parameters)
    return f"{y} = {operator} {x}, {indices} axis={axis} batch_dims={batch_dims}"


@generates("GATHER_ND")
def gather_nd(rng, operator):
    element = rng.choice(GATHERED_TYPES)
    parameters = quantized(rng, element)
    shape = sizes(rng, rng.randint(1, 5))
    width = rng.randint(1, len(shape))
    outer = sizes(rng, rng.randint(0, 2))
    items = picks(rng, math.prod(outer), shape[:width])
    indices = constant("indices", rng.choice(INDEX_TYPES), items, [*outer, width])
    x = payload("x", element, shape, parameters)
    return f"{value('y', element, [], parameters)} = {operator} {x}, {indices}"


@generates(
    "EMBEDDING_LOOKUP",
    stricter={
        "type": "the kernel copies the table's bytes, or reads them as i8, whatever the types",
        "type@all-types": "the kernel reads a table of any other type as i8 for a float result",
    },
)
def embedding_lookup(rng, operator):
    rows, count = rng.randint(2, 5), rng.randint(1, 4)
    lookup = constant("lookup", "i32", picks(rng, count, [rows]))
    shape = [rows, *sizes(rng, rng.randint(0, 2)), 4 * rng.randint(1, 3)]
    mode = rng.choice(["copied", "one scale", "row scales", "blockwise", "block grid"])
    if mode == "copied":
        element = rng.choice(["f32", "f16", "i4", "i8", "u8", "i16", "i32", "i64", "bool"])
        parameters = quantized(rng, element)
        table = value("table", element, shape, "const", parameters)
        return f"{value('y', element, [], parameters)} = {operator} {lookup}, {table}"
    y = value("y", rng.choice(["f32", "f16"]))
    if mode == "blockwise":
        blocks = rng.randint(1, 3)
        scales = value("scales", "f16", [rows, blocks], "const")
        parameters = "const blockwise scales=%scales zeros=_ block_size=8"
        table = value("table", rng.choice(["i2", "i4"]), [rows, 8 * blocks], parameters)
        return f"value {scales}\n{y} = {operator} {lookup}, {table}"
    if mode == "block grid":
        block = sizes(rng, len(shape))
        grid = [rng.choice([1, math.ceil(n / size)]) for n, size in zip(shape, block, strict=True)]
        scales = value("scales", rng.choice(["f32", "f16", "bf16"]), grid, "const")
        zeros = value("zeros", rng.choice(["f32", "i8", "i16", "i32"]), grid, "const")
        parameters = f"const blockwise scales=%scales zeros=%zeros block_shape={block}"
        table = value("table", rng.choice(["i2", "i4", "u4", "i8", "u8", "i16"]), shape, parameters)
        return f"value {scales}\nvalue {zeros}\n{y} = {operator} {lookup}, {table}"
    scales = [0.25] * (rows if mode == "row scales" else 1)
    table = value("table", rng.choice(["i2", "i4", "i8", "u8"]), shape, f"const scale={scales}")
    return f"{y} = {operator} {lookup}, {table}"


@generates(
    "EMBEDDING_LOOKUP_SPARSE",
    stricter={
        "type": "the kernel reads the table as f32 whatever its type",
        "index-width": "with no coordinates the kernel writes past the shape that it allocates",
    },
)
def embedding_lookup_sparse(rng, operator):
    rows, entries = rng.randint(2, 5), rng.randint(1, 4)
    dense_shape = sizes(rng, rng.randint(1, 3))
    positions = picks(rng, entries, dense_shape)
    operands = [
        constant("ids", "i32", picks(rng, entries, [rows])),
        constant("indices", "i32", positions, [entries, len(dense_shape)]),
        constant("dense_shape", "i32", dense_shape),
        value("weights", "f32", [entries]),
        value("table", "f32", [rows, *sizes(rng, rng.randint(1, 2))], "const"),
    ]
    combiner = rng.choice(["SUM", "MEAN", "SQRTN"])
    return f"%y:f32[] = {operator} {', '.join(operands)} combiner={combiner}"


@generates("HASHTABLE_LOOKUP", stricter={"type@all-types": "handles are not rows of bytes"})
def hashtable_lookup(rng, operator):
    element = rng.choice([*GATHERED_TYPES, "f64", "u32"])
    parameters = quantized(rng, element)
    rows = rng.randint(1, 5)
    keys = constant("keys", "i32", sorted(rng.sample(range(-9, 9), rows)))
    shape = [rows, *sizes(rng, 0 if element == "string" else rng.randint(0, 2))]
    table = value("table", element, shape, "const", parameters)
    lookup = value("lookup", "i32", sizes(rng, 1))
    y = value("y", element, [], parameters)
    return f"{y} %hits:u8[] = {operator} {lookup}, {keys}, {table}"
