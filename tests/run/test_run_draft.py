"""What the TOSA 1.1 draft adds, but for block scaling, which test_run_blocks.py has."""

import operator

import numpy as np
import pytest

from support.running import draft_outputs, ramp, run_draft

LEAST, MOST = -(2**63), 2**63 - 1
EDGES = [LEAST, LEAST + 1, -(2**32), -(2**31) - 1, -3, -1, 0, 1, 7, 2**31, 2**53 + 1, MOST]


def wrapped(number, bits=64):
    return (number + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1) if b else MOST + 1


BINARY = {
    "ADD %a, %b": operator.add,
    "SUB %a, %b": operator.sub,
    "MUL %a, %b, %shift:i8[1]{data=[0]}": lambda a, b: wrapped(a * b),
    "INTDIV %a, %b": quotient,
    "MAXIMUM %a, %b nan_mode=PROPAGATE": max,
    "MINIMUM %a, %b nan_mode=PROPAGATE": min,
    "BITWISE_AND %a, %b": operator.and_,
    "BITWISE_OR %a, %b": operator.or_,
    "BITWISE_XOR %a, %b": operator.xor,
    "EQUAL %a, %b": operator.eq,
    "GREATER %a, %b": operator.gt,
    "GREATER_EQUAL %a, %b": operator.ge,
    "LOGICAL_LEFT_SHIFT %a, %b": lambda a, b: wrapped(a << b),
    "LOGICAL_RIGHT_SHIFT %a, %b": lambda a, b: wrapped(a % 2**64 >> b),
    "ARITHMETIC_RIGHT_SHIFT %a, %b round=false": operator.rshift,
    "ARITHMETIC_RIGHT_SHIFT %a, %b round=true": lambda a, b: (2 * a + 2**b) >> (b + 1),
}


@pytest.mark.parametrize("node", BINARY)
def test_binary_operators_are_exact_at_the_edges_of_i64(tmp_path, node):
    meaning = BINARY[node]
    seconds = [0, 1, 31, 32, 63] if "SHIFT" in node else EDGES
    pairs = [(a, b) for a in EDGES for b in seconds if LEAST <= meaning(a, b) <= MOST]
    expected = [meaning(a, b) for a, b in pairs]
    result = "bool" if isinstance(expected[0], bool) else "i64"
    count = len(pairs)
    text = f"input %a:i64[{count}], %b:i64[{count}]\n%y:{result}[{count}] = {node}\noutput %y"
    a, b = np.int64(pairs).T
    assert draft_outputs(tmp_path, text, a=a, b=b)["y"].tolist() == expected


@pytest.mark.parametrize(
    ("source", "result", "node", "meaning"),
    [
        ("i64", "i64", "ABS %x", abs),
        ("i64", "i64", "NEGATE %x, %zero:i64[1]{data=[0]}, %zero", operator.neg),
        ("i64", "i64", "BITWISE_NOT %x", operator.invert),
        ("i64", "i64", "CLZ %x", lambda x: 64 - (x % 2**64).bit_length()),
        ("i64", "i32", "CAST %x", lambda x: wrapped(x, 32)),
        ("i64", "bool", "CAST %x", bool),
        ("i32", "i64", "CAST %x", int),
        ("i32", "i64", "CAST %x input_unsigned=true", lambda x: x % 2**32),
    ],
)
def test_unary_operators_are_exact_at_the_edges_of_i64(tmp_path, source, result, node, meaning):
    x = np.int64(EDGES[1:]).astype(f"int{source[1:]}")
    text = f"input %x:{source}[{x.size}]\n%y:{result}[{x.size}] = {node}\noutput %y"
    assert draft_outputs(tmp_path, text, x=x)["y"].tolist() == [*map(meaning, x.tolist())]


TOO_LARGE = "so the result does not fit i64"
TOO_FAR = "but a shift must be less than the type's width"


@pytest.mark.parametrize(
    ("name", "element", "a", "b", "rule", "reason"),
    [
        ("ADD", "i64", MOST, 1, "overflow", TOO_LARGE),
        ("SUB", "i64", LEAST, 1, "overflow", TOO_LARGE),
        ("INTDIV", "i64", LEAST, -1, "overflow", TOO_LARGE),
        ("INTDIV", "i64", 5, 0, "divisor", "so it is divided by zero"),
        ("LOGICAL_LEFT_SHIFT", "i64", 5, 64, "shift-range", TOO_FAR),
        ("LOGICAL_RIGHT_SHIFT", "i64", 5, 2**32, "shift-range", TOO_FAR),
        ("ADD_SHAPE", "shape", MOST, 1, "overflow", TOO_LARGE),
        ("SUB_SHAPE", "shape", LEAST, 1, "overflow", TOO_LARGE),
    ],
)
def test_a_pair_breaks_a_requirement(tmp_path, name, element, a, b, rule, reason):
    text = f"%y:{element}[2] = {name} %a:{element}[2], %b:{element}[2]\noutput %y"
    assert run_draft(tmp_path, text, a=np.int64([1, a]), b=np.int64([1, b])).findings == [
        f"unpredictable {name}/{rule}: input1[1] is {a} and input2[1] is {b}, {reason}"
    ]


def test_the_least_i64_has_no_magnitude(tmp_path):
    ran = run_draft(tmp_path, "%y:i64[1] = ABS %x:i64[1]\noutput %y", x=np.int64([LEAST]))
    assert ran.findings == [
        f"unpredictable ABS/overflow: input1[0] is {LEAST}, so the result is 2^63, "
        "which does not fit i64"
    ]


@pytest.mark.parametrize(("limit", "step"), [(MOST, 1), (LEAST, -1)])
def test_a_sum_of_i64_may_reach_its_limit_and_no_further(tmp_path, limit, step):
    text = "%y:i64[1] = REDUCE_SUM %x:i64[3] axis=0\noutput %y"
    assert draft_outputs(tmp_path, text, x=np.int64([limit, -step, step]))["y"] == limit
    assert run_draft(tmp_path, text, x=np.int64([limit, step, -step])).findings == [
        f"unpredictable REDUCE_SUM/overflow: input[1] is {step} and the sum before it is {limit}, "
        "so the new sum does not fit i64"
    ]


@pytest.mark.parametrize("axis", range(3))
@pytest.mark.parametrize(("element", "dtype"), [("i8", "i1"), ("i64", "i8"), ("f16", "f2")])
def test_the_first_extreme_is_found_along_each_axis(tmp_path, axis, element, dtype):
    x = np.random.default_rng(axis).integers(-9, 9, (3, 70, 67)).astype(dtype)
    x *= 2**59 if element == "i64" else 1
    shape = list(x.argmin(axis).shape)
    text = f"""
        %low:i32{shape} = ARGMIN %x:{element}[3,70,67] axis={axis} nan_mode=PROPAGATE
        %high:i64{shape} = ARGMAX %x axis={axis} nan_mode=PROPAGATE
        output %low, %high
    """
    text = text.replace("%low:i32", "%low:i64") if element == "i64" else text
    found = draft_outputs(tmp_path, text, x=x)
    np.testing.assert_array_equal(found["low"], x.argmin(axis))
    np.testing.assert_array_equal(found["high"], x.argmax(axis), strict=True)


@pytest.mark.parametrize(("mode", "places"), [("PROPAGATE", [1, 0, 0]), ("IGNORE", [2, 0, 1])])
def test_argmin_follows_its_nan_mode(tmp_path, mode, places):
    x = np.float32([[1, np.nan, 0], [np.nan] * 3, [np.nan, np.inf, np.inf]])
    text = f"%y:i32[3] = ARGMIN %x:f32[3,3] axis=1 nan_mode={mode}\noutput %y"
    assert draft_outputs(tmp_path, text, x=x)["y"].tolist() == places


SIZES = [1, 2, 3, 8, 9, 2**62 + 1, MOST]
ON_SHAPES = {
    "ADD_SHAPE %b, %b": lambda _, b: 2 * b,
    "SUB_SHAPE %a, %b": operator.sub,
    "MUL_SHAPE %b, %b": lambda _, b: b * b,
    "MAX_SHAPE %a, %b": max,
    "MIN_SHAPE %a, %b": min,
    "MOD_SHAPE %a, %b": operator.mod,
    "DIV_FLOOR_SHAPE %a, %b": operator.floordiv,
    "DIV_CEIL_SHAPE %a, %b": lambda a, b: -(-a // b),
    "EXP2_SHAPE %b": lambda _, b: 2**b,
    "LOG2_FLOOR_SHAPE %a": lambda a, _: a.bit_length() - 1,
    "LOG2_CEIL_SHAPE %a": lambda a, _: (a - 1).bit_length(),
}


@pytest.mark.parametrize("node", ON_SHAPES)
def test_shapes_that_are_fed_are_computed_with(tmp_path, node):
    b = [1, 5, 2, 4, 3, 62, 2]
    text = f"input %a:shape[7], %b:shape[7]\n%y:shape[7] = {node}\noutput %y"
    found = draft_outputs(tmp_path, text, a=np.int64(SIZES), b=np.int64(b))["y"]
    assert found.tolist() == [*map(ON_SHAPES[node], SIZES, b)]


@pytest.mark.parametrize("length", [1, 100_000])
@pytest.mark.parametrize(
    ("node", "size"),
    [
        ("MOD_SHAPE %x, %x", 0),
        ("DIV_FLOOR_SHAPE %x, %x", LEAST),
        ("DIV_CEIL_SHAPE %x, %x", -1),
        ("EXP2_SHAPE %x", 63),
        ("EXP2_SHAPE %x", MOST),
        ("EXP2_SHAPE %x", LEAST),
        ("LOG2_FLOOR_SHAPE %x", 0),
        ("LOG2_CEIL_SHAPE %x", LEAST),
    ],
)
def test_a_size_that_is_fed_must_be_in_its_domain(tmp_path, node, size, length):
    text = f"input %x:shape[{length}]\n%y:shape[{length}] = {node}\noutput %y"
    ran = run_draft(tmp_path, text, x=np.int64([1] * (length - 1) + [size]))
    assert ran.status == 3
    assert ran.findings[0].startswith(f"unpredictable {node.split()[0]}/domain: ")


def test_shapes_are_joined_and_cut_where_the_run_says(tmp_path):
    text = """
        %rows:shape[1] = DIM %x:i8[5,2] axis=0
        %all:shape[4] = CONCAT_SHAPE %given:shape[3], %rows
        %y:shape[2] = SLICE_SHAPE %all, %start:i32[1], %size:i32[1]{data=[2]}
        output %y
    """
    inputs = {"x": np.zeros((5, 2), np.int8), "given": np.int64([7, 8, 9])}
    assert draft_outputs(tmp_path, text, start=np.int32([2]), **inputs)["y"].tolist() == [9, 5]
    for start in 3, -1, 2**31 - 1:
        assert run_draft(tmp_path, text, start=np.int32([start]), **inputs).status == 1


@pytest.mark.parametrize(
    ("a", "b", "broadcasts", "status"),
    [(4, 4, False, 0), (4, 1, False, 1), (4, 1, True, 0), (4, 2, True, 1), (MOST, 2**62, False, 1)],
)
def test_an_assertion_sees_the_shapes_that_are_fed(tmp_path, a, b, broadcasts, status):
    flag = str(broadcasts).lower()
    text = f"ASSERT_EQUAL_SHAPE %a:shape[1], %b:shape[1] allow_broadcast={flag}\noutput %a"
    assert run_draft(tmp_path, text, a=np.int64([a]), b=np.int64([b])).status == status


@pytest.mark.parametrize("size", [MOST, 2**62, 2**62 - 1, 2**40, LEAST])
@pytest.mark.parametrize(
    "node",
    [
        "SLICE %x, %s, %whole:shape[4]{data=[1,2,2,1]}",
        "PAD %x, %both, %zero:f32[1]{data=[0]}",
        "TILE %x, %s",
        "MAX_POOL2D_ADAPTIVE %x, %two, %two, %s nan_mode=PROPAGATE",
        "MAX_POOL2D_ADAPTIVE %x, %two, %one:shape[2]{data=[1,1]}, %s nan_mode=PROPAGATE",
    ],
)
def test_no_kernel_gets_a_huge_size_that_the_run_computes(tmp_path, node, size):
    text = f"""
        input %x:f32[1,2,2,1], %two:shape[2]
        %s:shape[4] = CONCAT_SHAPE %two, %two
        %both:shape[8] = CONCAT_SHAPE %s, %s
        %y:f32[1,2,2,1] = {node}
        output %y
    """
    assert run_draft(tmp_path, text, x=ramp(1, 2, 2, 1), two=np.int64([size] * 2)).status in (1, 3)


@pytest.mark.parametrize("stride", [2**31 - 1, 2**31, MOST])
def test_a_window_of_shapes_fits_i32(tmp_path, stride):
    text = f"""
        %y:f32[1,1,1,1] = MAX_POOL2D_ADAPTIVE %x:f32[1,2,2,1], %kernel:shape[2]{{data=[2,2]}}, \
            %stride:shape[2]{{data=[1,{stride}]}}, %pad:shape[4]{{data=[0,0,0,0]}} nan_mode=IGNORE
        output %y
    """
    finding = (
        f"unpredictable MAX_POOL2D_ADAPTIVE/overflow: stride[1] is {stride}, "
        "but no level allows a window more than fits i32"
    )
    assert run_draft(tmp_path, text, x=ramp(1, 2, 2, 1)).findings == [finding] * (stride >= 2**31)


@pytest.mark.parametrize("flags", [(), ("--plain",)])
@pytest.mark.parametrize("is_fed", [False, True])
def test_an_adaptive_pool_is_the_pool_with_that_window(tmp_path, flags, is_fed):
    window = "kernel=[3,2] stride=[2,1] pad=[1,1,0,1]"
    kernel = "%k:shape[2]" + ("" if is_fed else "{data=[3,2]}")
    text = f"""
        input %x:i8[2,7,5,3]{", " + kernel if is_fed else ""}
        %a:i8[2,4,5,3] = MAX_POOL2D %x {window} nan_mode=PROPAGATE
        %b:i8[2,4,5,3] = AVG_POOL2D %x, %zero:i8[1]{{data=[3]}}, %zero {window} acc_type=i32
        %c:i8[2,4,5,3] = MAX_POOL2D_ADAPTIVE %x, {"%k" if is_fed else kernel}, \
            %s:shape[2]{{data=[2,1]}}, %p:shape[4]{{data=[1,1,0,1]}} nan_mode=PROPAGATE
        %d:i8[2,4,5,3] = AVG_POOL2D_ADAPTIVE %x, %zero, %zero, %k, %s, %p acc_type=i32
        output %a, %b, %c, %d
    """
    x = np.random.default_rng(0).integers(-128, 128, (2, 7, 5, 3), np.int8)
    found = draft_outputs(
        tmp_path, text, *flags, x=x, **({"k": np.int64([3, 2])} if is_fed else {})
    )
    np.testing.assert_array_equal(found["c"], found["a"])
    np.testing.assert_array_equal(found["d"], found["b"])


@pytest.mark.parametrize("flags", [(), ("--plain",), ("--precise",)])
@pytest.mark.parametrize(
    ("element", "dtype", "result", "zero"),
    [("i8", "i1", "i32", 3), ("i16", "i2", "i48", 0), ("f16", "f2", "f32", 0)],
)
def test_matmul_t_broadcasts_batches(tmp_path, flags, element, dtype, result, zero):
    random = np.random.default_rng(0)
    a, b = random.integers(-99, 99, (2, 1, 7, 37)), random.integers(-99, 99, (3, 70, 37))
    text = f"""
        %y:{result}[2,3,7,70] = MATMUL_T %a:{element}[2,1,7,37], %b:{element}[3,70,37], \
            %zero:{element}[1], %zero
        output %y
    """
    inputs = {"a": a.astype(dtype), "b": b.astype(dtype), "zero": np.array([zero], dtype)}
    expected = (a - zero) @ (b - zero).swapaxes(1, 2)
    np.testing.assert_array_equal(draft_outputs(tmp_path, text, *flags, **inputs)["y"], expected)


ROWS = """
    %y:f32[2,6,3] = ROW_GATHER %values:f32[2,5,3], %indices:i64[2,3], %count:i32[1]
    output %y
"""


def test_row_gather_takes_runs_of_rows(tmp_path):
    values, indices = ramp(2, 5, 3), np.int64([[3, 0, 3], [1, 2, 0]])
    found = draft_outputs(tmp_path, ROWS, values=values, indices=indices, count=np.int32([2]))
    expected = [values[0, [3, 4, 0, 1, 3, 4]], values[1, [1, 2, 2, 3, 0, 1]]]
    np.testing.assert_array_equal(found["y"], expected)


@pytest.mark.parametrize("index", [4, -1, 2**32, MOST, LEAST])
def test_a_run_of_rows_must_lie_inside(tmp_path, index):
    indices = np.int64([[3, 0, 3], [1, index, 0]])
    ran = run_draft(tmp_path, ROWS, values=ramp(2, 5, 3), indices=indices, count=np.int32([2]))
    assert ran.findings == [
        f"unpredictable ROW_GATHER/index: indices[1,1] is {index}, expected 0 to 3 "
        "since values has 5 rows and row_count is 2"
    ]
