from differential.generators import generates, sizes, value
from differential.layers import SILENT_FAULTS, activation, bias_type_option, clamp, layer

DENSE_TYPES = [
    *(f"f32 {weights} f32" for weights in ["f32", "i8", "u8", "i4", "i2"]),
    *(f"i8 {weights} i32" for weights in ["i8", "i4", "i2"]),
    *(f"i16 {weights} {bias}" for weights in ["i8", "i16", "i4"] for bias in ["i32", "i64"]),
    "u8 u8 i32",
    "u8 u8 i32 i16",
]


READ_AS_DENSE = "the kernel reads the stored elements as a dense filter"


def flag(rng, name):
    return f"{name}={rng.choice(['true', 'false'])}"


def plain(rng):
    types = rng.choice(DENSE_TYPES)
    depth = rng.choice([1, 3, 8, 32])
    x_shape = [*sizes(rng, rng.randint(0, 3), 3), depth]
    per_channel = "u8" not in types and rng.random() < 0.5
    made = layer(types, x_shape, [rng.randint(1, 6), depth], 0, per_channel=per_channel)
    made.bias = rng.choice([made.bias, made.bias, "_", ""])
    flags = f"{flag(rng, 'keep_num_dims')} {flag(rng, 'asymmetric_quantize_inputs')}"
    return made, f"{flags} {clamp(rng)} {bias_type_option(rng, types)}"


def sparse(rng):
    types, width = rng.choice(
        [("f32 f32 f32", 1), ("f32 f32 f32", 4), ("f32 i8 f32", 16), ("i8 i8 i32", 16)]
    )
    rows, units, blocks = sizes(rng, 3)
    indices = [rng.randrange(blocks) for _ in range(units)]
    levels = f"dense={units} segments={list(range(units + 1))} indices={indices}"
    order = "order=[0,1]" if width == 1 else "order=[0,1,2] block_map=[1]"
    storage = f"data={[1] * units * width} {order} {levels}" + f" dense={width}" * (width > 1)
    depth = blocks * width
    return layer(types, [rows, depth], [units, depth], 0, storage=storage), clamp(rng)


def blockwise(rng):
    units, blocks = rng.randint(4, 6), rng.randint(1, 3)
    shape = [units, 32 * blocks]
    made = layer("f32 i4 f32", [rng.randint(1, 3), shape[1]], shape, 0)
    made.filter = value("w", "i4", shape, "const blockwise scales=%s zeros=_ block_size=32")
    return made, f"keep_num_dims=false\nvalue {value('s', 'f16', [units, blocks], 'const')}"


def shuffled(rng):
    x_shape = [rng.choice([1, 4]), 16 * rng.randint(1, 2)]
    made = layer("u8 u8 i32 i16", x_shape, [4 * rng.randint(1, 2), x_shape[1]], 0)
    made.y += f" {value('workspace', 'u8', x_shape)}"
    return made, "weights_format=SHUFFLED4x16INT8\noutput %y"


@generates(
    "FULLY_CONNECTED",
    stricter=SILENT_FAULTS
    | {
        "sparse-format": READ_AS_DENSE,
        "sparse-format@all-types": READ_AS_DENSE,
    },
)
def fully_connected(rng, operator):
    made, rest = rng.choice([plain] * 6 + [sparse, sparse, blockwise, shuffled])(rng)
    return f"{made.y} = {operator} {made.operands(made.x, made.filter)} {rest}"


@generates("BATCH_MATMUL", stricter=SILENT_FAULTS)
def batch_matmul(rng, operator):
    lhs_type, rhs_type, y_type = rng.choice(
        ["f32 f32 f32", "f32 i8 f32", "i8 i8 i8", "i8 i8 i32", "i16 i16 i16", "i16 i8 i16"]
    ).split()
    batch = sizes(rng, 3, 3)
    rows, depth, columns = sizes(rng, 3)
    adj_x, adj_y = rng.random() < 0.5, rng.random() < 0.5

    def shape(matrix, transposed):
        leading = [rng.choice([size, size, 1]) for size in batch[rng.randint(0, 3) :]]
        return leading + (matrix[::-1] if transposed else matrix)

    lhs = activation("lhs", lhs_type, shape([rows, depth], adj_x), 0.05)
    rhs_shape = shape([depth, columns], adj_y)
    parameters = "" if rhs_type == "f32" else "scale=0.02"
    if (lhs_type, rhs_type) == ("f32", "i8") and rng.random() < 0.5:
        parameters = f"scale={[0.02] * columns} axis={len(rhs_shape) - 1 - adj_y}"
    rhs = value("rhs", rhs_type, rhs_shape, rng.choice(["const", ""]), parameters)
    options = f"adj_x={adj_x} adj_y={adj_y} {flag(rng, 'asymmetric_quantize_inputs')}".lower()
    return f"{activation('y', y_type, [], 0.125)} = {operator} {lhs}, {rhs} {options}"
