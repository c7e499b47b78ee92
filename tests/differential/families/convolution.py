from dataclasses import dataclass

from differential.generators import constant, generates, sizes
from differential.layers import SILENT_FAULTS, bias_type_option, clamp, layer

CONV_2D_TYPES = [
    *(f"f32 {weights} f32" for weights in ["f32", "i8", "i4", "u8"]),
    *(f"i16 {weights} {bias}" for weights in ["i8", "i4"] for bias in ["i32", "i64"]),
    "u8 u8 i32",
    "i8 i8 i32",
    "i8 i4 i32",
]

STRICTER = SILENT_FAULTS | {
    "channel-scales": "a hybrid kernel takes one scale for each channel from a list of another size"
}


@dataclass
class Windows:
    """`outer` is the size that the window slides over, and `inner` how many positions it takes."""

    filter: list
    outer: list
    inner: list
    options: str


def windows(rng, axes, *, dilates=True):
    padding = rng.choice(["SAME", "VALID"])
    made = Windows([], [], [], f"padding={padding} {clamp(rng)}")
    for axis in axes:
        size, stride = sizes(rng, 2, 3)
        dilation = rng.choice([1, 1, 2]) if dilates else 1
        span = (size - 1) * dilation + 1
        outer = span + rng.randint(0, 4)
        made.filter.append(size)
        made.outer.append(outer)
        made.inner.append((outer - (span if padding == "VALID" else 1)) // stride + 1)
        made.options += f" stride_{axis}={stride}"
        if dilates:
            made.options += f" dilation_{axis}_factor={dilation}"
    return made


@generates("CONV_2D", stricter=STRICTER)
def conv_2d(rng, operator):
    types = rng.choice(CONV_2D_TYPES)
    hybrid = types.startswith("f32") and types != "f32 f32 f32"
    groups = 1 if types == "f32 u8 f32" else rng.choice([1, 1, 2])
    per_channel = "u8" not in types and (rng.random() < 0.6 or (hybrid and groups > 1))
    batch, depth, channels = sizes(rng, 3)
    window = windows(rng, "hw")
    x_shape = [batch, *window.outer, depth * groups]
    filter_shape = [channels * groups, *window.filter, depth]
    made = layer(types, x_shape, filter_shape, 0, per_channel=per_channel)
    options = f"{window.options} {bias_type_option(rng, types)}"
    return f"{made.y} = {operator} {made.operands(made.x, made.filter)} {options}"


@generates("DEPTHWISE_CONV_2D", stricter=STRICTER)
def depthwise_conv_2d(rng, operator):
    types = rng.choice(
        ["f32 f32 f32", "f32 i8 f32", "u8 u8 i32", "i8 i8 i32", "i8 i4 i32", "i16 i8 i64"]
    )
    per_channel = types == "f32 i8 f32" or ("u8" not in types and rng.random() < 0.6)
    batch, depth, multiplier = sizes(rng, 3)
    window = windows(rng, "hw")
    filter_shape = [1, *window.filter, depth * multiplier]
    made = layer(types, [batch, *window.outer, depth], filter_shape, 3, per_channel=per_channel)
    options = f"{window.options} depth_multiplier={multiplier}"
    return f"{made.y} = {operator} {made.operands(made.x, made.filter)} {options}"


@generates("CONV_3D")
def conv_3d(rng, operator):
    batch, depth, channels = sizes(rng, 3)
    window = windows(rng, "dhw")
    made = layer("f32 f32 f32", [batch, *window.outer, depth], [*window.filter, depth, channels], 4)
    made.bias = rng.choice([made.bias, made.bias, "_", ""])
    return f"{made.y} = {operator} {made.operands(made.x, made.filter)} {window.options}"


@generates("TRANSPOSE_CONV", stricter=STRICTER)
def transpose_conv(rng, operator):
    types = rng.choice(
        ["f32 f32 f32", "f32 i8 f32", "u8 u8 i32", "i8 i8 i32", "i16 i8 i64", "i16 i8 i32"]
    )
    per_channel = "u8" not in types and rng.random() < 0.6
    batch, depth, channels = sizes(rng, 3)
    window = windows(rng, "hw", dilates=False)
    filter_shape = [channels, *window.filter, depth]
    made = layer(types, [batch, *window.inner, depth], filter_shape, 0, per_channel=per_channel)
    made.bias = rng.choice([made.bias, made.bias, "_", ""])
    shape = constant("shape", "i32", [batch, *window.outer, channels])
    options = f"{window.options} {bias_type_option(rng, types)}"
    return f"{made.y} = {operator} {made.operands(shape, made.filter, made.x)} {options}"


@generates("CONV_3D_TRANSPOSE")
def conv_3d_transpose(rng, operator):
    batch, depth, channels = sizes(rng, 3)
    window = windows(rng, "dhw")
    made = layer("f32 f32 f32", [batch, *window.inner, depth], [*window.filter, channels, depth], 3)
    made.bias = rng.choice([made.bias, made.bias, "_", ""])
    shape = constant("shape", "i32", [batch, *window.outer, channels])
    return f"{made.y} = {operator} {made.operands(shape, made.filter, made.x)} {window.options}"
