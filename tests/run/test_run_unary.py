"""The elementwise operators with one input, against NumPy."""

import math

import numpy as np
import pytest

from builders.spelling import quoted
from support.node_batch import Batch, assert_same, constant, noise, typed, typed_as_double

FLOATS = ["f16", "bf16", "f32"]
SPECIAL = [0.0, -0.0, np.inf, -np.inf, np.nan, 1, -1, 0.5, -0.5, 6e-8, 1e-40, 88.5, -800, 3e38]
FUNCTIONS = {
    "ABS": np.abs,
    "CEIL": np.ceil,
    "FLOOR": np.floor,
    "COS": np.cos,
    "SIN": np.sin,
    "EXP": np.exp,
    "LOG": np.log,
    "RECIPROCAL": lambda x: 1 / x,
    "RSQRT": lambda x: 1 / np.sqrt(x),
    "ERF": np.vectorize(math.erf),
    "SIGMOID": lambda x: np.exp(-np.logaddexp(0, -x)),
    "TANH": np.tanh,
}


def samples(element):
    return np.concatenate([typed(element, SPECIAL), noise(np.random.default_rng(0), element, 50)])


@pytest.mark.parametrize("element", FLOATS)
def test_float_functions_on_special_and_ordinary_numbers(tmp_path, element):
    batch = Batch()
    x = typed_as_double(samples(element))
    with np.errstate(all="ignore"):
        for op, function in FUNCTIONS.items():
            batch.add(op, [batch.given(element, x)], element, function(x))
    zero = constant(element, [0])
    batch.add("NEGATE", [batch.given(element, x), zero, zero], element, -x)
    exact = "ABS", "CEIL", "FLOOR", "RECIPROCAL", "NEGATE"
    results = zip([*FUNCTIONS, "NEGATE"], batch.results(tmp_path), batch.expected, strict=True)
    for op, found, expected in results:
        found = found.view(expected.dtype)
        if element == "f32" and op not in exact:
            tiny = np.finfo(np.float32).tiny
            np.testing.assert_allclose(found, expected, rtol=5e-7, atol=tiny, err_msg=op)
        else:
            assert_same(found, expected, op)


def test_a_precise_run_does_not_round(tmp_path):
    batch = Batch()
    batch.add("RECIPROCAL", [batch.given("f16", [3])], "f16", [0])
    assert batch.results(tmp_path, "--precise")[0].tolist() == [1 / 3]


def test_integer_functions(tmp_path):
    batch = Batch()
    x = [0, 1, -1, 2, 255, 2**30, 2**31 - 1, 1 - 2**31]
    batch.add("ABS", [batch.given("i32", x)], "i32", np.abs(x))
    batch.add("CLZ", [batch.given("i32", x)], "i32", [32, 31, 0, 30, 24, 1, 1, 0])
    batch.add("LOGICAL_NOT", [batch.given("bool", [0, 1])], "bool", [1, 0])
    for element in ["i8", "i16", "i32"]:
        batch.add("BITWISE_NOT", [batch.given(element, x)], element, ~typed(element, x))
    batch.check(tmp_path)


def test_negation_saturates_narrow_integers(tmp_path):
    batch = Batch()
    x = np.arange(-128, 128)
    for zeros in [(0, 0), (-128, 5), (127, 127), (-128, -128)]:
        operands = [batch.given("i8", x), *(constant("i8", [zero]) for zero in zeros)]
        batch.add("NEGATE", operands, "i8", np.clip(sum(zeros) - x, -128, 127))
    zero = constant("i16", [0])
    batch.add("NEGATE", [batch.given("i16", [-32768, 7]), zero, zero], "i16", [32767, -7])
    batch.check(tmp_path)


def test_clamp_in_both_nan_modes(tmp_path):
    batch = Batch()

    def add(element, x, mode, expected):
        low, high = (quoted(typed(element, bound).tobytes()) for bound in (-2, 6))
        options = f"min_val={low} max_val={high} nan_mode={mode}"
        batch.add("CLAMP", [batch.given(element, x)], element, expected, options)

    for element in ["i8", "i16"]:
        add(element, range(-99, 99), "PROPAGATE", np.clip(range(-99, 99), -2, 6))
    for element in FLOATS:
        x = typed_as_double(samples(element))
        add(element, x, "PROPAGATE", np.clip(x, -2, 6))
        add(element, x, "IGNORE", np.where(np.isnan(x), -2, np.clip(x, -2, 6)))
    batch.check(tmp_path)


def test_tables_at_every_input(tmp_path):
    rng = np.random.default_rng(0)
    batch = Batch()
    table = noise(rng, "i8", 256)
    batch.add("TABLE", [batch.given("i8", range(-128, 128)), constant("i8", table)], "i8", table)
    table = noise(rng, "i16", 513) // 2
    x = np.arange(-32768, 32768)
    expected = np.interp(x, np.arange(-32768, 32769, 128), table) * 128
    batch.add("TABLE", [batch.given("i16", x), batch.given("i16", table)], "i32", expected)
    batch.check(tmp_path)
