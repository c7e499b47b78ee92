"""Operands for the generators of operators that multiply by a filter and add a bias."""

from dataclasses import dataclass

from differential.generators import value

INPUT_SCALE = 0.05

# What a kernel does with a model that nnvet refuses, and LiteRT runs.
SILENT_FAULTS = {
    "type": "the kernel reads the bytes as the type that it expects",
    "type@all-types": "the kernel does not look at the type of every operand",
    "quantization": "a missing, zero or negative scale makes the multiplier meaningless",
    "activation-range": "the bounds overflow, or stay uninitialized",
}


@dataclass
class Layer:
    x: str
    filter: str
    bias: str
    y: str

    def operands(self, *first):
        return ", ".join(filter(None, [*first, self.bias]))


def activation(label, element, shape, scale):
    zero_points = {"i8": -3, "u8": 120, "i16": 0}
    parameters = f"scale={scale} zero={zero_points[element]}" if element in zero_points else ""
    return value(label, element, shape, parameters)


def layer(types, x_shape, filter_shape, axis, *, per_channel=False, storage="const"):
    """`types` names those of the input, the filter, the bias and, if it differs, the result."""
    x_type, filter_type, bias_type, y_type, *_ = [*types.split(), types.split()[0]]
    channels = filter_shape[axis]
    scales = [0.01 * (1 + index / 4) for index in range(channels if per_channel else 1)]
    zero_point = " zero=128" if filter_type == "u8" and x_type == "u8" else ""
    filter_scales = f"scale={scales} axis={axis if per_channel else 0}{zero_point}"
    bias_scales = f"scale={[INPUT_SCALE * scale for scale in scales]}"
    return Layer(
        activation("x", x_type, x_shape, INPUT_SCALE),
        value("w", filter_type, filter_shape, storage, filter_scales * (filter_type != "f32")),
        value("b", bias_type, [channels], "const", bias_scales * (bias_type != "f32")),
        activation("y", y_type, [], 0.125),
    )


def clamp(rng):
    choice = rng.choice(["NONE", "NONE", "RELU", "RELU6", "RELU_N1_TO_1"])
    return f"fused_activation_function={choice}"


def bias_type_option(rng, types):
    x_type, _, bias_type, *_ = types.split()
    return f"quantized_bias_type={bias_type}" if x_type == "i16" and rng.random() < 0.5 else ""
