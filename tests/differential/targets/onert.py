"""Models that suit onert, and what may differ between it and nnvet."""

import re

import numpy as np
from ai_edge_litert import schema_py_generated as fb

from differential.generators import constant, load_generators, sizes, value
from differential.layers import clamp, layer
from judges import comparison
from support.command import errors, is_silent_fault

CIRCLE = "nnvet 1 circle\n"
TYPE = re.compile(r"%\w+:(\w+)\[")
USUAL_TYPES = [{"f32", "i32", "bool"}] * 2 + [{"u8", "i32", "bool"}]
DETECTOR = b"TFLite_Detection_PostProcess"
DRAWS = 40
EFFORT = 1, 3


def with_usual_types(write, rng, operator):
    """Most of LiteRT's types have no kernel here, and only a model that runs gets mistakes."""
    wanted = rng.choice([*USUAL_TYPES, None])
    for _ in range(DRAWS):
        text = write(rng, operator)
        if not wanted or set(TYPE.findall(text)) <= wanted:
            break
    return text


def with_late_shape(text, operator):
    """Passes the node's first fed input through a RESHAPE, so that it is sized during the run."""
    node = rf'^.* = (?:custom ")?{re.escape(operator)}\b[^\n]*?'
    fed = r"%(\w+)(:\w+\[([\d, ]+)\](?:\{scale[^}]*\}|(?!\{)))"
    found = re.search(node + fed, text, re.MULTILINE)
    if not found:
        return text
    label, declared, dimensions = found.groups()
    lines = f"%sizes:i32[{dimensions.count(',') + 1}] = SHAPE %early{declared} out_type=i32\n"
    lines += f"%{label}{declared} = RESHAPE %early, %sizes\n"
    before, after = text[found.start() : found.start(2)], text[found.end(2) :]
    return text[: found.start()] + lines + before + after


def adapted(write):
    def write_for_onert(rng, operator):
        text = with_usual_types(write, rng, operator)
        return with_late_shape(text, operator) if rng.random() < 0.2 else text

    return write_for_onert


def rms_norm(rng, operator):
    shape = sizes(rng, rng.randint(3, 4))
    gamma = value("gamma", "f32", [rng.choice([1, shape[-1]])], "const")
    return f"{CIRCLE}{value('y', 'f32', shape)} = {operator} {value('x', 'f32', shape)}, {gamma}"


def rope(rng, operator):
    shape = [*sizes(rng, 3), 2 * rng.randint(1, 4)]
    tables = [value(label, "f32", [1, 1, 1, shape[3]]) for label in ("sin", "cos")]
    inputs = ", ".join([value("x", "f32", shape), *tables])
    return f"{CIRCLE}{value('y', 'f32', shape)} = {operator} {inputs} mode=GPT_NEOX"


def instance_norm(rng, operator):
    shape = sizes(rng, 4)
    factors = ", ".join(value(label, "f32", shape[3:], "const") for label in ("gamma", "beta"))
    return f"{CIRCLE}{value('y', 'f32', shape)} = {operator} {value('x', 'f32', shape)}, {factors}"


def call(rng, operator):
    shape = sizes(rng, rng.randint(0, 3))
    x, y = value("x", "f32", shape), value("y", "f32", shape)
    body = f"graph\ninput {x}\n{y} = NEG %x\noutput %y"
    return f"{CIRCLE}{y} = {operator} {x} subgraph=1\noutput %y\n{body}"


def erf(rng, operator):
    shape = sizes(rng, rng.randint(0, 5))
    return f'{value("y", "f32", shape)} = custom "{operator}" {value("x", "f32", shape)}'


def random_uniform(rng, operator):
    shape = sizes(rng, rng.randint(1, 4))
    inputs = f"{constant('shape', 'i32', shape)}, {constant('seed', 'i32', [3, 5])}"
    return f'{value("y", "f32", shape)} = custom "{operator}" {inputs}'


def batch_norm(rng, operator):
    shape = sizes(rng, 4)
    factors = [value(label, "f32", shape[3:], "const") for label in ("s", "o", "m", "v")]
    inputs = ", ".join([value("x", "f32", shape), *factors])
    options = 'is_training=true epsilon=0.001 data_format="NHWC"'
    return f'{value("y", "f32", shape)} = custom "{operator}" {inputs} {options}'


def ggml_rows(rng, _):
    rows, depth, count = rng.randint(1, 4), 32 * rng.randint(1, 2), rng.randint(1, 3)
    weights = value("w", rng.choice(["ggml_q4_0", "ggml_q8_0"]), [rows, depth], "const")
    if rng.random() < 0.5:
        indices = constant("i", "i32", [rng.randrange(rows) for _ in range(count)])
        return f"{CIRCLE}{value('y', 'f32', [count, depth])} = GATHER {weights}, {indices}"
    x, y = value("x", "f32", [count, depth]), value("y", "f32", [count, rows])
    return f"{CIRCLE}{y} = FULLY_CONNECTED {x}, {weights}, _"


def fully_connected(rng, operator):
    if rng.random() < 0.3:
        return SHARED[operator](rng, operator)
    types = rng.choice(["f32 f32 f32", "f32 i8 f32", "u8 u8 i32"])
    depth = rng.choice([1, 3, 8])
    made = layer(types, [*sizes(rng, rng.randint(1, 3), 3), depth], [rng.randint(1, 6), depth], 0)
    options = f"keep_num_dims={rng.choice(['true', 'false'])} {clamp(rng)}"
    return (
        f"{made.y} = {operator} {made.x}, {made.filter}, {rng.choice([made.bias, '_'])} {options}"
    )


def post_process(rng, operator):
    """One class is all that it takes."""
    for _ in range(DRAWS):
        text = SHARED[operator](rng, operator)
        if "num_classes=1" in text:
            break
    return text


def sequence_lstm(rng, operator):
    """Its state has to be fed."""
    text = SHARED[operator](rng, operator)
    return text.replace("{variable}", "") if rng.random() < 0.8 else text


SHARED = {name: generator.write for name, generator in load_generators().items()}
OWN = {
    "RMS_NORM": rms_norm,
    "ROPE": rope,
    "INSTANCE_NORM": instance_norm,
    "CALL": call,
    "Erf": erf,
    "StatelessRandomUniform": random_uniform,
    "FusedBatchNormV3": batch_norm,
    "ggml": ggml_rows,
    "FULLY_CONNECTED": fully_connected,
    "TFLite_Detection_PostProcess": post_process,
    "UNIDIRECTIONAL_SEQUENCE_LSTM": sequence_lstm,
}
GENERATORS = {name: adapted(write) for name, write in (SHARED | OWN).items()}


# A fault with a silent effect can leave the outputs right by chance.
CHANCE_AGREEMENTS = {
    "rank-overrun": "elements that are never written happen to hold the right value",
    "no-elements": "the one element outside the tensor does not show in the outputs",
    "rank": "the axes that are not read have the size 1, or their elements are all alike",
    "hybrid-batch": "the bytes written past the scratch buffer harm nothing this time",
    "box-size": "the boxes are all alike, or none is kept",
    "unsupported-type": "no box is kept, so the misread numbers do not show",
    "read-as-int32": "the misread numbers select the same elements",
    "extrapolated": "the rows at the edge are alike",
    "wrong-padding": "the shifted windows find the same numbers",
    "channels": "the outputs saturate",
    "depth-multiplier": "the outputs saturate",
    "not-written": "the results happen to hold numbers as near as the tolerance",
    "first-scale": "the scales differ by less than the tolerance",
}


def excuse_refusal(report):
    found = errors(report)
    reasons = [CHANCE_AGREEMENTS.get(finding["rule"].split("/")[1]) for finding in found]
    return reasons[0] if all(reasons) and all(map(is_silent_fault, found)) else None


def excuse_outputs(trial, report):
    ours, theirs = trial.ruling.outputs, trial.compared.truth.outputs
    pairs = [(ours[key], theirs[key]) for key in ours.keys() & theirs.keys()]
    codes = {code.builtinCode for code in trial.mutant.model.operatorCodes}
    if any(map(is_silent_fault, report["diagnostics"])):
        return "nnvet warns of it"
    if trial.mutant.kind in ("scale", "zero-point"):
        return "the runtimes round and overflow differently at the ends of the range"
    if all(np.array_equal(a.ravel(), b.ravel()) for a, b in pairs):
        return "LiteRT overwrites the result's declared type, and onert keeps it"
    if fb.BuiltinOperator.SUM in codes and pairs[0][0].dtype == np.uint8:
        return "whether a u8 sum wraps around depends on the data"
    if fb.BuiltinOperator.CAST in codes and pairs[0][0].dtype == np.uint8:
        return "C does not define the cast of a negative float to u8"
    detects = any(code.customCode == DETECTOR for code in trial.mutant.model.operatorCodes)
    if detects and np.array_equal(ours.get(3), theirs.get(3)):
        return "both find as many boxes, but LiteRT leaves gaps of stale memory in its lists"
    tensors = trial.mutant.model.subgraphs[0].tensors
    if pairs[0][0].dtype == bool and any(tensor.type == fb.TensorType.UINT8 for tensor in tensors):
        return "quantized numbers that are nearly equal are rounded differently"
    return None


def excuse(outcome, trial, report):
    undescribed = any(finding["rule"] == "graph/interface" for finding in report["diagnostics"])
    if outcome == comparison.MISSED and undescribed and "Too small input" in trial.ruling.message:
        return "the judge cannot make an input of this type"
    if (
        outcome == comparison.FALSE_ALARM
        and trial.ruling.outputs.keys() < trial.compared.truth.outputs.keys()
    ):
        return "the faulty output has a type that the API cannot return, so it was not compared"
    if outcome == comparison.FALSE_ALARM:
        return excuse_refusal(report)
    if outcome == comparison.WRONG_AND_MISSED:
        return excuse_outputs(trial, report)
    return None
