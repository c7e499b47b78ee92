from differential.generators import generates, quantized, sizes, value

ACTIVATIONS = ["NONE", "RELU", "RELU6", "TANH"]
WEIGHT_TYPES = ["f32", "f32", "i8", "u8"]

STRICTER = {
    "type": "the kernel compares few types, and takes the others' bytes for its own",
    "rank": "the kernel reads sizes past the end of a shape, or leaves part of a tensor unread",
}


def flag(rng):
    return rng.choice(["false", "true"])


def weights(label, element, shape):
    return value(label, element, shape, "const", "" if element == "f32" else "scale=0.01")


def sequence(time_major, batch, steps, features):
    return [steps, batch, features] if time_major == "true" else [batch, steps, features]


def common_options(rng):
    activation = rng.choice(ACTIVATIONS)
    return f"fused_activation_function={activation} asymmetric_quantize_inputs={flag(rng)}"


def rnn_layer(prefix, element, batch, features, units):
    return [
        weights(f"{prefix}w", element, [units, features]),
        weights(f"{prefix}r", element, [units, units]),
        weights(f"{prefix}b", "f32", [units]),
        value(f"{prefix}h", "f32", [batch, units], "variable"),
    ]


@generates("RNN", "UNIDIRECTIONAL_SEQUENCE_RNN", stricter=STRICTER)
def rnn(rng, operator):
    batch, steps, features, units = sizes(rng, 4)
    shape, options = [batch, features], common_options(rng)
    if operator != "RNN":
        time_major = flag(rng)
        shape = sequence(time_major, batch, steps, features)
        options += f" time_major={time_major}"
    layer = rnn_layer("", rng.choice(WEIGHT_TYPES), batch, features, units)
    return f"%y:f32[] = {operator} {', '.join([value('x', 'f32', shape), *layer])} {options}"


def bidirectional_node(rng, operator, inputs, time_major, options="", may_merge=True):
    merge = flag(rng) if may_merge else "false"
    results = "%y:f32[]" if merge == "true" else "%y:f32[], %z:f32[]"
    options += f" {common_options(rng)} time_major={time_major} merge_outputs={merge}"
    return f"{results} = {operator} {', '.join(inputs)} {options}"


@generates(
    "BIDIRECTIONAL_SEQUENCE_RNN",
    stricter=STRICTER
    | {
        "type@all-types": "the kernel takes the biases, states and results for floats",
        "weight-shape": "the kernel compares one size of each recurrent matrix, and reads both",
        "aux-input": "with no weights for it, the kernel reads it as if it had the input's shape",
    },
)
def bidirectional_rnn(rng, operator):
    element = rng.choice(WEIGHT_TYPES)
    batch, steps, features, forward, backward = sizes(rng, 5)
    time_major = flag(rng)
    shape = sequence(time_major, batch, steps, features)
    width = rng.randint(1, 4) if element == "f32" and time_major == "false" else features
    weighted = [
        value("a", "f32", [*shape[:2], width]),
        weights("fa", element, [forward, width]),
        weights("ba", element, [backward, width]),
    ]
    inputs = [
        value("x", "f32", shape),
        *rnn_layer("f", element, batch, features, forward),
        *rnn_layer("b", element, batch, features, backward),
        *rng.choice([["_"] * 3, [value("a", "f32", shape), "_", "_"], weighted]),
    ]
    may_merge = element == "f32" or time_major == "false" or batch == 1
    return bidirectional_node(rng, operator, inputs, time_major, may_merge=may_merge)


@generates(
    "SVDF",
    stricter=STRICTER
    | {
        "type@all-types": "the kernel takes the time weights, bias and state for its own types",
        "quantization": "the kernel uses only the first scale, and divides by a zero one",
    },
)
def svdf(rng, operator):
    batch, features, units, rank, memory = sizes(rng, 5, most=3)
    filters = units * rank
    activation, feature, time, bias, state = rng.choice(
        [
            ("f32", "f32", "f32", "f32", "f32"),
            ("f32", "i8", "i8", "f32", "f32"),
            ("f32", "u8", "u8", "f32", "f32"),
            ("i8", "i8", "i16", "i32", "i16"),
        ]
    )
    inputs = [
        value("x", activation, [batch, features], quantized(rng, activation)),
        weights("f", feature, [filters, features]),
        weights("t", time, [filters, memory]),
        rng.choice(["_", weights("b", bias, [units])]),
        value("s", state, [batch, filters * memory], "variable", quantized(rng, state)),
    ]
    options = "fused_activation_function=RELU" if activation == "i8" else common_options(rng)
    result = value("y", activation, [], quantized(rng, activation))
    return f"{result} = {operator} {', '.join(inputs)} rank={rank} {options}"
