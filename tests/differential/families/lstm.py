from dataclasses import dataclass

from differential.families.recurrent import (
    WEIGHT_TYPES,
    bidirectional_node,
    common_options,
    flag,
    sequence,
    weights,
)
from differential.generators import generates, quantized, sizes, value

GATES = "ifco"

STRICTER = {
    "type": "the kernel takes the bytes of states, results and some weights for its own types",
    "type@all-types": "the kernel takes u8 weights of an integer layer, and i16 states, as its own",
    "rank": "the kernel sizes its buffers by one layout of the input and reads it by another",
    "quantization": "the kernel takes a missing scale as 0, and divides by it",
    "cell-scale": "the kernel drops the error, and runs with its multipliers unset",
    "weight-shape": "the sequence kernel does not count the rows of two recurrent matrices",
}


@dataclass
class Layer:
    element: str
    batch: int
    features: int
    cells: int
    outputs: int
    input_gate: bool
    peephole: bool
    projection: bool
    projection_bias: bool
    integer: bool = False
    diagonal: bool = False

    def per_gate(self, name, element, shape, gates=GATES):
        return [
            weights(name + gate, element, shape) if self.input_gate or gate != "i" else "_"
            for gate in gates
        ]

    def parameters(self, prefix=""):
        bias = "i32" if self.integer else "f32"
        recurrent = (self.element, [self.cells, self.outputs])
        peephole = "i16" if self.integer else self.element
        peepholes = self.per_gate(f"{prefix}p", peephole, [self.cells], "ifo")
        projection = weights(f"{prefix}pw", self.element, [self.outputs, self.cells])
        return [
            *self.per_gate(f"{prefix}w", self.element, [self.cells, self.features]),
            *self.per_gate(f"{prefix}r", *(("f32", [self.cells]) if self.diagonal else recurrent)),
            *(peepholes if self.peephole else ["_"] * 3),
            *self.per_gate(f"{prefix}b", bias, [self.cells]),
            projection if self.projection else "_",
            weights(f"{prefix}pb", bias, [self.outputs]) if self.projection_bias else "_",
        ]

    def float_states(self, prefix=""):
        return [
            value(f"{prefix}h", "f32", [self.batch, self.outputs], "variable"),
            value(f"{prefix}c", "f32", [self.batch, self.cells], "variable"),
        ]


def random_layer(rng, element):
    batch, features, cells = sizes(rng, 3)
    input_gate, peephole, projection, biased = (rng.random() < 0.6 for _ in range(4))
    outputs = rng.randint(1, cells) if projection else cells
    extents = (batch, features, cells, outputs)
    return Layer(element, *extents, input_gate, peephole, projection, projection and biased)


def clips(rng):
    return f"cell_clip={rng.choice([0.0, 10.0])} proj_clip={rng.choice([0.0, 2.0])}"


def basic_lstm(rng):
    batch, features, cells = sizes(rng, 3)
    narrow, wide, bias = rng.choice([("f32", "f32", "f32"), ("u8", "i16", "i32")])
    unit = f"scale={2**-7} zero=128" if narrow == "u8" else ""
    state = f"scale={2**-11}" if narrow == "u8" else ""
    storage = rng.choice(["", "variable"])
    inputs = [
        value("x", narrow, [batch, features], unit),
        value("h", narrow, [batch, cells], storage, unit),
        value("w", narrow, [4 * cells, features + cells], "const", unit),
        weights("b", bias, [4 * cells]),
        value("c", wide, [batch, cells], storage, state),
    ]
    results = [
        value("y", narrow, [], unit),
        value("s", wide, [], state),
        value("j", narrow, [], unit),
        value("g", wide, [], state),
    ]
    options = "kernel_type=BASIC fused_activation_function=TANH"
    return f"{', '.join(results)} = LSTM {', '.join(inputs)} {options}"


def layer_norms(rng, layer, needed=False):
    coefficients = layer.per_gate("n", "i16" if layer.integer else "f32", [layer.cells])
    return coefficients if needed else rng.choice([[], ["_"] * 4, coefficients])


def integer_lstm(rng, operator, layer, shape):
    narrow_gates = operator == "LSTM" and layer.projection_bias and rng.random() < 0.5
    exponent = -15 if narrow_gates else rng.randint(-15, -9)
    parameters = quantized(rng, "i8")
    inputs = [
        value("x", "i8", shape, quantized(rng, "i8")),
        *layer.parameters(),
        value("h", "i8", [layer.batch, layer.outputs], "variable", parameters),
        value("c", "i16", [layer.batch, layer.cells], "variable", f"scale={2**exponent}"),
        *layer_norms(rng, layer, needed=narrow_gates),
    ]
    inner = [value(f"t{i}", "i16", [0], "scale=0.007") for i in range(12 if narrow_gates else 5)]
    return (
        f"{value('y', 'i8', [], parameters)} = {operator} {', '.join(inputs)} "
        f"intermediates {', '.join(inner)} fused_activation_function=TANH"
    )


@generates("LSTM", "UNIDIRECTIONAL_SEQUENCE_LSTM", stricter=STRICTER)
def lstm(rng, operator):
    if operator == "LSTM" and rng.random() < 0.25:
        return basic_lstm(rng)
    integer = rng.random() < 0.4
    layer = random_layer(rng, "i8" if integer else rng.choice(WEIGHT_TYPES))
    layer.integer = integer
    shape, options = [layer.batch, layer.features], clips(rng)
    if operator != "LSTM":
        time_major = flag(rng)
        shape = sequence(time_major, layer.batch, rng.randint(1, 3), layer.features)
        options += f" time_major={time_major}"
        layer.diagonal = not integer and layer.cells == layer.outputs and rng.random() < 0.3
    if integer:
        return f"{integer_lstm(rng, operator, layer, shape)} {options}"
    inputs = [
        value("x", "f32", shape),
        *layer.parameters(),
        *layer.float_states(),
        *layer_norms(rng, layer),
    ]
    return f"%y:f32[] = {operator} {', '.join(inputs)} {options} {common_options(rng)}"


@generates("BIDIRECTIONAL_SEQUENCE_LSTM", stricter={"type": STRICTER["type"]})
def bidirectional_lstm(rng, operator):
    layer = random_layer(rng, rng.choice(WEIGHT_TYPES))
    time_major = flag(rng)
    steps, width = sizes(rng, 2)
    shape = sequence(time_major, layer.batch, steps, layer.features)
    weighted = [
        value("a", "f32", [*shape[:2], width]),
        *layer.per_gate("fa", layer.element, [layer.cells, width]),
        *layer.per_gate("ba", layer.element, [layer.cells, width]),
    ]
    inputs = [
        value("x", "f32", shape),
        *layer.parameters("f"),
        *layer.parameters("b"),
        *layer.float_states("f"),
        *layer.float_states("b"),
        *rng.choice([["_"] * 9, [value("a", "f32", shape), *["_"] * 8], weighted]),
    ]
    return bidirectional_node(rng, operator, inputs, time_major, clips(rng))
