"""The shared loops against NumPy, with each set of instructions, across their blocks."""

import itertools
import math

import numpy as np
import pytest

from support.node_batch import Batch, constant, every_value, noise, typed, typed_as_double

NARROW_FLOATS = "f16", "bf16", "f8e4m3", "f8e5m2"
# TOSA's bounds for f32, in units of the result's last place, and an absolute one.
FUNCTIONS = {
    "EXP": (np.exp, lambda x: 3 + 2 * np.abs(x), 0),
    "LOG": (np.log, lambda _: 5, 0),
    "ERF": (np.vectorize(math.erf), lambda _: 5, 0),
    "TANH": (np.tanh, lambda x: 4 * (3 + 4 * np.abs(x)), 0),
    "SIGMOID": (lambda x: 1 / (1 + np.exp(-x)), lambda x: 4 * (1 + np.abs(x)), 0),
    "RSQRT": (lambda x: 1 / np.sqrt(x), lambda _: 2, 0),
    "SIN": (np.sin, lambda _: 4, 2**-24),
    "COS": (np.cos, lambda _: 4, 2**-24),
}


@pytest.fixture(autouse=True, params=["", "avx2", "portable"])
def vectors(request, monkeypatch):
    monkeypatch.setenv("NNVET_VECTORS", request.param)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_narrow_floats_convert_exactly_and_round_to_even(tmp_path):
    batch = Batch()
    for element in NARROW_FLOATS:
        values = every_value(element)
        batch.add("CAST", [batch.given(element, values)], "f32", values)
        finite = np.unique(typed_as_double(values))
        ties = typed("f32", (finite[1:] + finite[:-1])[np.isfinite(finite[1:] + finite[:-1])] / 2)
        near = [np.nextafter(ties, np.float32(side)) for side in (-np.inf, np.inf)]
        x = np.concatenate([ties, *near, typed("f32", [3.4e38, 65520, -465, np.inf, np.nan, -0.0])])
        batch.add("CAST", [batch.given("f32", x)], element, x)
    batch.check(tmp_path)


def test_a_large_integer_is_rounded_once(tmp_path):
    batch = Batch()
    tie = 2**30 + 2**22
    x = np.tile([tie + 1, tie, -tie - 1, -tie, tie - 1], 7)
    expected = np.tile([tie + 2**22, 2**30, -tie - 2**22, -(2**30), 2**30], 7)
    batch.add("CAST", [batch.given("i32", x)], "bf16", expected)
    batch.check(tmp_path)


def test_functions_keep_within_their_bounds(tmp_path, rng):
    batch = Batch()
    x = typed("f32", rng.normal(size=3001) * np.exp2(rng.integers(-20, 5, 3001)))
    inputs = [np.abs(x) if op in ("LOG", "RSQRT") else x for op in FUNCTIONS]
    for op, numbers in zip(FUNCTIONS, inputs, strict=True):
        batch.add(op, [batch.given("f32", numbers)], "f32", x)
    for flags, scale in ([], 1), (["--precise"], 2**-20):
        results = batch.results(tmp_path, *flags)
        for op, numbers, found in zip(FUNCTIONS, inputs, results, strict=True):
            function, units, least = FUNCTIONS[op]
            expected = function(np.float64(numbers))
            bound = units(numbers) * np.spacing(np.abs(np.float32(expected))) + least
            assert (np.abs(found - expected) <= bound * scale).all(), op


def test_any_operand_may_broadcast(tmp_path, rng):
    batch = Batch()
    for shape in [3, 41, 67], [1500, 2, 3], [2, 2, 9001]:
        for kept in itertools.product([False, True], repeat=3):
            own = [size if keeps else 1 for size, keeps in zip(shape, kept, strict=True)]
            a, b = noise(rng, "i8", shape), noise(rng, "i8", own)
            batch.add("BITWISE_XOR", [batch.given("i8", b), batch.given("i8", a)], "i8", a ^ b)
            a, b, c = noise(rng, "bool", own), noise(rng, "f16", shape), noise(rng, "f16", own)
            operands = [batch.given("bool", a), batch.given("f16", b), batch.given("f16", c)]
            batch.add("SELECT", operands, "f16", np.where(a, b, c))
    batch.check(tmp_path, "--threads=2")


@pytest.mark.parametrize(
    ("element", "flags"), [("i8", []), ("i16", []), ("f32", []), ("f32", ["--precise"])]
)
def test_layouts_with_each_size_of_element(tmp_path, rng, element, flags):
    batch = Batch()
    for shape in [2, 131, 70], [17, 3, 300], [5, 16, 32], [33, 2, 2]:
        x = noise(rng, element, shape)
        given = batch.given(element, x)
        label = given.split(":")[0]
        batch.add("IDENTITY", [given], element, x)
        for order in itertools.permutations(range(3)):
            batch.add("TRANSPOSE", [label], element, x.transpose(order), f"perms={list(order)}")
        for axis in range(3):
            batch.add("REVERSE", [label], element, np.flip(x, axis), f"axis={axis}")
            batch.add("CONCAT", [label, label], element, np.append(x, x, axis), f"axis={axis}")
        batch.add("TILE", [label, constant("shape", [2, 1, 3])], element, np.tile(x, [2, 1, 3]))
    for found, expected in zip(batch.results(tmp_path, *flags), batch.expected, strict=True):
        np.testing.assert_array_equal(found, expected)


def test_rows_of_each_length_are_gathered(tmp_path, rng):
    batch = Batch()
    for width in 1, 2, 3, 5, 8, 15, 17, 33, 63, 64, 70:
        x, indices = noise(rng, "i8", [2, 9, width]), rng.integers(0, 9, [2, 20])
        expected = np.take_along_axis(x, indices[..., None], 1)
        batch.add("GATHER", [batch.given("i8", x), batch.given("i32", indices)], "i8", expected)
    batch.check(tmp_path)


def test_reductions_of_long_short_and_wide_lines(tmp_path, rng):
    batch = Batch()
    for shape in [1, 5003, 1], [3, 700, 3], [700, 3, 1], [70, 130, 1], [2, 9, 1100], [9, 70, 5]:
        x = rng.integers(-100, 100, shape)
        mode = "axis=1 nan_mode=IGNORE"
        for element in "i8", "f32":
            batch.add("REDUCE_MAX", [batch.given(element, x)], element, x.max(1)[:, None], mode)
            batch.add("ARGMAX", [batch.given(element, x)], "i32", x.argmax(1), mode)
        for element in "i32", "f32":
            batch.add("REDUCE_SUM", [batch.given(element, x)], element, x.sum(1)[:, None], "axis=1")
        holes = np.where(rng.random(shape) < 0.002, np.nan, x)
        mode = "axis=1 nan_mode=PROPAGATE"
        batch.add("REDUCE_MIN", [batch.given("f16", holes)], "f16", holes.min(1)[:, None], mode)
        batch.add("ARGMAX", [batch.given("f32", holes)], "i32", holes.argmax(1), mode)
    batch.check(tmp_path, "--threads=2")


def test_a_partial_sum_that_overflows_is_found_though_the_total_fits(tmp_path):
    batch = Batch()
    for shape in [1, 5000], [100, 50]:
        x = np.zeros(shape, np.int64)
        x[-1, 30:33] = 2**30, 2**30, -(2**30)
        batch.add("REDUCE_SUM", [batch.given("i32", x)], "i32", x[:, :1], "axis=1")
    first, second = batch.run(tmp_path).findings
    assert "input[0,31] is 1073741824 and brings the sum to 2147483648" in first
    assert "input[99,31] is" in second


def test_a_wide_image_is_resized_strip_by_strip(tmp_path, rng):
    batch = Batch()
    x = noise(rng, "i8", [2, 3, 500, 5]).astype(np.int64)
    doubled = x.repeat(2, 1).repeat(2, 2)
    across = doubled[:, :, :-1] + doubled[:, :, 1:]
    settings = [constant("shape", items) for items in ([2, 1, 2, 1], [0, 0], [0, 0])]
    for source, target, mode, expected in [
        ("i8", "i32", "BILINEAR", across[:, :-1] + across[:, 1:]),
        ("i16", "i48", "BILINEAR", across[:, :-1] + across[:, 1:]),
        ("f32", "f32", "BILINEAR", (across[:, :-1] + across[:, 1:]) / 4),
        ("i8", "i8", "NEAREST", doubled[:, 1:, 1:]),
    ]:
        batch.add("RESIZE", [batch.given(source, x), *settings], target, expected, f"mode={mode}")
    batch.check(tmp_path, "--threads=2")
