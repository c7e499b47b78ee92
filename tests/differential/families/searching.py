import math

from differential.generators import constant, generates, quantized, sizes, value

ORDERED_TYPES = ["f32", "i8", "u8", "i16", "i32", "i64"]


@generates("TOPK_V2")
def topk_v2(rng, operator):
    element = rng.choice(ORDERED_TYPES)
    parameters = quantized(rng, element)
    shape = sizes(rng, rng.randint(1, 5))
    x = value("x", element, shape, parameters)
    kept = rng.randint(0, shape[-1])
    k = constant("k", rng.choice(["i16", "i32"]), [kept], rng.choice([[], [1]]))
    indices = value("indices", rng.choice(["i16", "i32"]))
    return f"{value('values', element, [], parameters)} {indices} = {operator} {x}, {k}"


@generates("UNIQUE", dynamic=True)
def unique(rng, operator):
    element = rng.choice(ORDERED_TYPES)
    parameters = quantized(rng, element)
    index_type = rng.choice(["i32", "i64"])
    x = value("x", element, sizes(rng, 1), parameters)
    results = f"{value('y', element, [], parameters)} {value('indices', index_type)}"
    return f"{results} = {operator} {x} idx_out_type={index_type}"


@generates("WHERE")
def where(rng, operator):
    element = rng.choice(["bool", "f32", "i8", "u8", "i32", "u32", "i64"])
    shape = sizes(rng, rng.randint(1, 4), most=3)
    flags = [rng.randint(0, 1) for _ in range(math.prod(shape))]
    condition = rng.choice([value("x", element, shape), constant("x", element, flags, shape)])
    return f"%y:i64[] = {operator} {condition}"


@generates("BUCKETIZE")
def bucketize(rng, operator):
    x = value("x", rng.choice(["f32", "f64", "i32", "i64"]), sizes(rng, rng.randint(0, 5)))
    boundaries = sorted(rng.randint(-8, 8) / 2 for _ in range(rng.randint(1, 5)))
    return f"%y:i32[] = {operator} {x} boundaries={boundaries}"


READ_AS_DECLARED = "the kernel reads seeds and weights as f32 and writes i32, whatever their types"


@generates(
    "LSH_PROJECTION", stricter={"type": READ_AS_DECLARED, "type@all-types": READ_AS_DECLARED}
)
def lsh_projection(rng, operator):
    shape = sizes(rng, rng.randint(1, 3))
    operands = [
        value("hash", "f32", [rng.randint(1, 4), rng.choice([1, 2, 8, 32])], "const"),
        value("x", rng.choice(["i32", "f32", "u8", "i64", "string"]), shape),
        value("weight", "f32", shape[:1]),
    ]
    given = ", ".join(operands[: rng.randint(2, 3)])
    return f"%y:i32[] = {operator} {given} type={rng.choice(['SPARSE', 'DENSE'])}"


@generates("SKIP_GRAM", dynamic=True)
def skip_gram(rng, operator):
    x = value("x", "string", rng.choice([[], [1], [1, 1]]))
    options = f"ngram_size={rng.randint(1, 3)} max_skip_size={rng.randint(0, 2)}"
    return (
        f"%y:string[] = {operator} {x} {options} include_all_ngrams={rng.choice(['true', 'false'])}"
    )
