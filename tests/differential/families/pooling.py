from differential.generators import generates, quantized, sizes, value
from differential.layers import clamp

EMPTY = "a window with no size, or an unknown padding, gives a result with no elements"
UNINITIALIZED = "the kernel ignores its failure to work out the activation's bounds"


@generates(
    "AVERAGE_POOL_2D",
    "MAX_POOL_2D",
    "L2_POOL_2D",
    stricter={"attr": EMPTY, "quantization": UNINITIALIZED, "activation-range": UNINITIALIZED},
)
def pool(rng, operator):
    element = "f32" if operator == "L2_POOL_2D" else rng.choice(["f32", "i8", "u8", "i16"])
    parameters = quantized(rng, element)
    batch, depth, rows, columns = sizes(rng, 4)
    shape = [batch, rows + rng.randint(0, 4), columns + rng.randint(0, 4), depth]
    x = value("x", element, shape, parameters)
    return (
        f"{value('y', element, [], parameters)} = {operator} {x}"
        f" filter_height={rows} filter_width={columns} padding={rng.choice(['SAME', 'VALID'])}"
        f" stride_h={rng.randint(1, 3)} stride_w={rng.randint(1, 3)} {clamp(rng)}"
    )


@generates("L2_NORMALIZATION")
def l2_normalization(rng, operator):
    element = rng.choice(["f32", "i8", "u8"])
    fixed = {"f32": "", "i8": "scale=0.0078125", "u8": "scale=0.0078125 zero=128"}[element]
    x = value("x", element, sizes(rng, rng.randint(1, 5)), quantized(rng, element))
    return f"{value('y', element, [], fixed)} = {operator} {x} fused_activation_function=NONE"


@generates(
    "LOCAL_RESPONSE_NORMALIZATION",
    stricter={"attr": "a negative radius writes outside the kernel's buffer"},
)
def local_response_normalization(rng, operator):
    options = f"radius={rng.randint(0, 5)} bias=1.0 alpha=0.5 beta={rng.choice([0.5, 0.75, 1.0])}"
    return f"%y:f32[] = {operator} {value('x', 'f32', sizes(rng, 4))} {options}"
