"""What the comparison with LiteRT's default interpreter adds to that with its plain kernels."""

import re

from differential.generators import constant, sizes, value
from differential.layers import clamp, layer
from support.command import ROOT

_SUPPORT = (ROOT / "src" / "targets" / "xnnpack" / "support.c").read_text(encoding="utf-8")
OPERATORS = [*re.findall(r'^    \{"([A-Z_\d]+)",', _SUPPORT, re.MULTILINE), "DENSIFY", "VAR_HANDLE"]

MISREAD = "XNNPACK reads or writes the bytes as the first operand's type"
RETYPED = "XNNPACK reads the bytes as the stored type, which a plain kernel has replaced"
STRICTER = {
    "type": MISREAD,
    "type@all-types": MISREAD,
    "unsupported-type": MISREAD,
    "xnnpack/stored-type": RETYPED,
    "xnnpack/stored-type@all-types": RETYPED,
    "rank": "a pool reads only the first four dimensions",
    "attr": "a negative stride does no harm along an axis of one element",
    "xnnpack/empty": "with an empty batch, the result's shape is left unset",
    "xnnpack/unpacked": "the tensor holds stale memory",
    "xnnpack/unpacked@all-types": "the tensor holds stale memory",
}


def halves(rng, _):
    """The plain kernels lack most of these."""
    shape = sizes(rng, 4, 3)
    x = value("x", "f16", shape)
    rest = rng.choice(
        [
            f"{rng.choice(['RELU', 'SQRT', 'CEIL', 'EXP', 'HARD_SWISH', 'ELU'])} {x}",
            f"{rng.choice(['SUB', 'DIV', 'PRELU'])} {x}, {value('k', 'f16', shape[-1:], 'const')}",
            f"{rng.choice(['MEAN', 'SUM', 'REDUCE_MAX'])} {x}, {constant('axis', 'i32', [1])}",
            f"BATCH_MATMUL {x}, {value('k', 'f16', [shape[-1], 2])}",
            f"AVERAGE_POOL_2D {x} stride_w=1 stride_h=2 filter_width=2 filter_height=2",
            f"FULLY_CONNECTED {x}, {value('k', 'f16', [2, shape[-1]], 'const')}, _",
        ]
    )
    return f"%y:f16[] = {rest}"


def unpacked_weights(rng, _):
    """A layer whose filter and bias each come from the file, or through a DEQUANTIZE."""
    depth, channels = sizes(rng, 2)
    operator, leading = rng.choice([("FULLY_CONNECTED", []), ("CONV_2D", [1, 1])])
    shapes = {"w": [channels, *leading, depth], "b": [channels]}
    lines, operands = [], [value("x", "f32", [1, *leading, depth])]
    for label, shape in shapes.items():
        stored = rng.choice(["f32", "f16", "f16", "i8", "hybrid" if label == "w" else "f32"])
        if stored in ("f32", "hybrid"):
            properties = "const scale=0.1" if stored == "hybrid" else "const"
            operands.append(value(label, "i8" if stored == "hybrid" else "f32", shape, properties))
        else:
            source = value("k", stored, shape, "const", "scale=0.1" * (stored == "i8"))
            lines.append(f"{value(label, 'f32', shape)} = DEQUANTIZE {source}")
            operands.append(f"%{label}")
    strides = "stride_w=1 stride_h=1" if leading else ""
    lines.append(f"%y:f32[] = {operator} {', '.join(operands)} {strides}")
    return "\n".join([*lines, "output %y"])


def after_a_node(rng, _):
    """XNNPACK plans such a layer by a stored shape, which a mistake can leave stale."""
    depth, groups, channels = sizes(rng, 3, 3)
    shape = [1, 3, 3, depth * groups]
    made = layer("f32 f32 f32", shape, [channels * groups, 2, 2, depth], 0)
    options = f"stride_w=1 stride_h=1 padding={rng.choice(['SAME', 'VALID'])} {clamp(rng)}"
    return (
        f"{value('a', 'f32', shape)} = ABS {made.x}\n"
        f"{made.y} = CONV_2D {made.operands('%a', made.filter)} {options}\noutput %y"
    )


# A key that names an operator says which node gets the mistakes. Otherwise it is the last.
GENERATORS = {"halves": halves, "unpacked_weights": unpacked_weights, "ABS": after_a_node}
