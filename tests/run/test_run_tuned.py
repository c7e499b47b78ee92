"""Tuned kernels give the plain ones' bits, with each set of instructions and any threads."""

import numpy as np
import pytest

from builders.spelling import quoted
from builders.tosa_data import DTYPES
from support.layers import CONVOLUTIONS, F16, F32, I4, I8, I16, Layers, limits, scaled

MOST = 2**31 - 1
# The first leaves the choice to the processor.
VECTORS = "", "avx2", "portable"
POINTWISE = {"pad": [0] * 4, "stride": [1, 1], "dilation": [1, 1]}
SAME = POINTWISE | {"pad": [1] * 4}


@pytest.fixture
def compare(tmp_path, monkeypatch):
    def check_every_way(layers, thread_counts=(1,), flags=()):
        for vectors in VECTORS:
            monkeypatch.setenv("NNVET_VECTORS", vectors)
            plain = layers.check(tmp_path, "--plain", *flags)
            for threads in thread_counts:
                tuned = layers.run(tmp_path, f"--threads={threads}", *flags).outputs
                for label in layers.expected:
                    np.testing.assert_array_equal(tuned[label], plain[label], layers.line_of(label))
        return plain

    return check_every_way


def add_rescale(layers, source, target, x, multipliers, shifts, twice=True, unsigned="", label=""):
    """`unsigned` names a side. Its numbers are given and expected as the tensor stores them.

    `label` is that of a layer which computes `x`.
    """
    zeros = layers.zero_point(source), layers.zero_point(target)
    masks = [2 * limits(element)[1] + 1 for element in (source, target)]
    numbers, (before, after), (least, most) = np.int64(x), zeros, limits(target)
    if unsigned == "input":
        numbers, before = numbers & masks[0], before & masks[0]
    if unsigned == "output":
        after, least, most = after & masks[1], 0, masks[1]
    results = scaled(numbers - before, np.int64(multipliers), np.int64(shifts), twice) + after
    operands = [
        f"%{label}" if label else layers.given(source, x),
        layers.constant("i16" if source == "i48" else "i32", *multipliers),
        layers.constant("i8", *shifts),
        *map(layers.constant, (source, target), zeros),
    ]
    layers.add(
        "RESCALE",
        operands,
        target,
        np.clip(results, least, most).astype(DTYPES[target]),
        scale32=source != "i48",
        rounding_mode="DOUBLE_ROUND" if twice else "SINGLE_ROUND",
        per_channel=len(shifts) > 1,
        input_unsigned=unsigned == "input",
        output_unsigned=unsigned == "output",
    )


def rescale_last_layer(layers, target="i8", shift=40, keep_sums=False):
    label, sums = list(layers.expected.items())[-1]
    if not keep_sums:
        del layers.expected[label]
    channels = sums.shape[-1]
    multipliers = layers.random.integers(2**29, MOST, channels)
    add_rescale(layers, "i32", target, sums, multipliers, [shift] * channels, label=label)


def add_clamp(layers, element, x, least, most, nan_mode="PROPAGATE"):
    low, high = (quoted(DTYPES[element](bound).tobytes()) for bound in (least, most))
    expected = np.clip(np.fmax(x, least) if nan_mode == "IGNORE" else x, least, most)
    operands = [layers.given(element, x)]
    layers.add("CLAMP", operands, element, expected, min_val=low, max_val=high, nan_mode=nan_mode)


def add_sum(layers, element, a, b):
    layers.add("ADD", [layers.given(element, a), layers.given(element, b)], element, a + b)


@pytest.mark.parametrize("op", CONVOLUTIONS)
def test_random_convolutions(compare, op):
    layers = Layers(1)
    for types in [I8, I8, I4, I16, F16, F32] * (1 if op == "CONV3D" else 4):
        layers.random_convolution(op, types)
    compare(layers)


def test_random_products_and_pools(compare):
    layers = Layers(2)
    for element, result in [("i8", "i32"), ("i16", "i48"), ("f16", "f16"), ("f32", "f32")] * 4:
        layers.random_matmul(element, result)
        layers.random_pools(element)
    compare(layers)


def test_images_of_several_stripes(compare):
    layers = Layers(7)

    def add(types, op, shape, weight_shape, channels, **window):
        x, w = layers.numbers(types[0], shape), layers.numbers(types[1], weight_shape)
        layers.convolution(op, types, x, w, np.arange(channels), **window)

    for types in I8, I16, F32:
        element = types[0]
        add(types, "CONV2D", [2, 45, 31, 3], [5, 3, 3, 3], 5, **SAME | {"stride": [2, 2]})
        add(types, "CONV2D", [1, 1, 2500, 2], [3, 1, 2, 2], 3, **POINTWISE | {"dilation": [1, 3]})
        add(types, "CONV2D", [1, 2, 3, 700], [70, 1, 1, 700], 70, **POINTWISE)
        add(
            types,
            "CONV3D",
            [1, 3, 20, 19, 2],
            [2, 2, 2, 2, 2],
            2,
            pad=[1] * 6,
            stride=[1] * 3,
            dilation=[1] * 3,
        )
        add(
            types,
            "TRANSPOSE_CONV2D",
            [1, 25, 21, 2],
            [3, 3, 4, 2],
            3,
            out_pad=[0, 1, -1, 0],
            stride=[2, 3],
        )
        add(
            types,
            "TRANSPOSE_CONV2D",
            [1, 1, 900, 1],
            [2, 1, 5, 1],
            2,
            out_pad=[0] * 4,
            stride=[1, 3],
        )
        add(types, "DEPTHWISE_CONV2D", [1, 3, 400, 130], [3, 3, 130, 1], 130, **SAME)
        layers.average(element, layers.numbers(element, [2, 41, 39, 3]), [3, 3], [2, 2], [1] * 4)
    layers.matmul(
        "i16", "i48", layers.numbers("i16", [2, 7, 601]), layers.numbers("i16", [2, 601, 75])
    )
    compare(layers, (1, 2))


def test_a_precise_run_is_tuned_too(compare):
    layers = Layers(8)
    for op in CONVOLUTIONS:
        layers.random_convolution(op, F32)
    layers.random_matmul("f32", "f32")
    layers.random_pools("f32")
    compare(layers, flags=["--precise"])


def test_a_sum_is_rounded_to_float16_before_its_bias_is_added(compare):
    layers = Layers()
    half_unit = 2**-11
    x, w = np.ones((1, 1, 2, 1)), np.float16([1, half_unit])
    for op, shape in ("CONV2D", (1, 1, 2, 1)), ("DEPTHWISE_CONV2D", (1, 2, 1, 1)):
        layers.convolution(op, F16, x, w.reshape(shape), [half_unit], **POINTWISE)
    assert [y.item() for y in compare(layers).values()] == [1, 1]


def test_the_largest_sums_that_the_bound_lets_through(compare):
    layers = Layers()
    x, w = np.full((1, 1, 1, 33025), 127), np.full((1, 1, 1, 33025), -128)
    layers.convolution("CONV2D", I8, x, w, [-33022], (-128, 127), **POINTWISE)
    x, w = np.full((1, 1, 2, 1501), -32768), np.full((2, 1, 1, 1501), -128)
    layers.convolution("CONV2D", I16, x, w, [2**46, -5], (0, 127), **POINTWISE)
    compare(layers)


def test_rescale_with_every_shift_up_to_its_reach(compare):
    layers = Layers(3)
    for shifts in np.arange(2, 63), np.arange(32, 63):
        reach = 1 << (np.minimum(shifts, 32) - 1)
        x = layers.random.integers(-reach, reach, (40, len(shifts)))
        x[:8] = np.repeat([-reach, reach - 1, reach * 0, reach * 0 - 1], 2, axis=0)
        for multipliers in [MOST], [2**30], [0], layers.random.integers(0, MOST, len(shifts)):
            multipliers = np.broadcast_to(multipliers, shifts.shape)
            for twice in False, True:
                add_rescale(layers, "i32", "i32", x, multipliers, shifts, twice)
    compare(layers)


def test_rescale_between_all_types(compare):
    layers = Layers(4)
    for source in "i8", "i16", "i32", "i48":
        for target in "i8", "i16", "i32":
            narrow = {source, target} <= {"i8", "i16"}
            for unsigned in ["", "input", "output"] if narrow else [""]:
                x = layers.numbers("i32" if source == "i48" else source, [9, 5])
                multiplier_bits = 15 if source == "i48" else 31
                multipliers = layers.random.integers(0, 2**multiplier_bits, 5)
                shift = multiplier_bits + min(int(source[1:]), 32) - int(target[1:])
                shifts = [max(shift, 32 if source == "i32" else 18)] * 5
                add_rescale(
                    layers, source, target, x, multipliers, shifts, source != "i48", unsigned
                )
    # Sums of i48 that fit i32 go on in narrow lanes, whatever the shift.
    for shift in 2, 15, 16, 30, 47, 62:
        x, w = layers.numbers("i16", [1, 5, 5, 2]) // 8, layers.numbers("i8", [3, 1, 1, 2])
        layers.convolution("CONV2D", I16, x, w, [9], **POINTWISE)
        label, sums = layers.expected.popitem()
        multipliers = [1, 2000, 1999] if shift == 2 else [1, 32767, 20000]
        add_rescale(layers, "i48", "i32", sums, multipliers, [shift] * 3, False, label=label)
    add_rescale(layers, "i48", "i32", layers.numbers("i48", [20]), [20000], [40], twice=False)
    compare(layers)


def test_inexact_rounding_has_the_plain_kernels_errors(tmp_path):
    layers = Layers()
    add_rescale(layers, "i32", "i32", np.arange(40) + 2**28, [MOST], [31], twice=False)
    layers.lines[0] = layers.lines[0].replace("SINGLE_ROUND", "INEXACT_ROUND")
    (plain,), (tuned,) = (
        layers.run(tmp_path, *flags).outputs.values() for flags in (["--plain"], [])
    )
    assert len(set(plain)) == 2
    np.testing.assert_array_equal(tuned, plain)


def test_clamp_keeps_or_ignores_nan(compare):
    layers = Layers()
    x = np.float32([np.nan, np.inf, -np.inf, 0.5, -3, 7] * 3)
    for element in "f16", "f32":
        for nan_mode in "PROPAGATE", "IGNORE":
            add_clamp(layers, element, x, -1, 6, nan_mode)
    for bounds in (-128, 127), (-5, 9), (100, 100):
        add_clamp(layers, "i8", np.arange(-128, 128), *bounds)
    compare(layers)


def test_layers_that_are_large_enough_for_three_threads(compare):
    layers = Layers(5)
    for types, depth in (I8, 16), (F32, 8):
        element, _, result, _ = types
        zeros = layers.zero_point(element), layers.zero_point(element)
        x, w = (
            layers.numbers(element, [1, 21, 19, depth]),
            layers.numbers(element, [33, 3, 3, depth]),
        )
        layers.convolution("CONV2D", types, x, w, layers.numbers(element, 33), zeros, **SAME)
        # Its columns take more than one group.
        a, b = layers.numbers(element, [2, 1, 700]), layers.numbers(element, [2, 700, 101])
        layers.matmul(element, result, a, b, zeros)
        x, w = layers.numbers(element, [2, 23, 21, 49]), layers.numbers(element, [3, 3, 49, 1])
        layers.convolution("DEPTHWISE_CONV2D", types, x, w, [1], zeros, **SAME)
        layers.average(element, x, [3, 3], [1, 1], [1] * 4, zeros)
        layers.maximum(element, x, [3, 3], [1, 1], [1] * 4)
    x = layers.numbers("i16", [2700, 37]).astype(np.int32)
    add_rescale(layers, "i32", "i8", x, layers.random.integers(0, MOST, 37), [38] * 37)
    add_sum(layers, "i32", x, x[::-1])
    add_sum(layers, "f32", np.float32(x), np.float32(x[::-1]))
    add_clamp(layers, "f32", np.float32(x), 0, 600)
    compare(layers, (1, 2, 3))


def test_sums_that_go_straight_into_a_rescale(compare):
    layers = Layers(6)
    zeros = -3, 5
    for channels, target in (5, "i16"), (32, "i32"), (83, "i8"), (1030, "i8"):
        side = 3 if channels > 1000 else 13
        x, w = layers.numbers("i8", [1, side, side, 3]), layers.numbers("i8", [channels, 3, 3, 3])
        layers.convolution("CONV2D", I8, x, w, layers.numbers("i16", channels), zeros, **SAME)
        rescale_last_layer(layers, target)
        x = layers.numbers("i8", [1, side, side, channels])
        w = layers.numbers("i8", [3, 3, channels, 1])
        layers.convolution("DEPTHWISE_CONV2D", I8, x, w, [7], zeros, **SAME)
        rescale_last_layer(layers, target, keep_sums=channels == 32)
    # Its columns take more than one group.
    a, b = layers.numbers("i8", [2, 7, 700]), layers.numbers("i8", [2, 700, 101])
    layers.matmul("i8", "i32", a, b, zeros)
    rescale_last_layer(layers, shift=43)
    compare(layers, (1, 3))


def test_sums_that_only_a_rescale_reads_take_no_room(tmp_path):
    layers = Layers()
    layers.matmul("i8", "i32", layers.numbers("i8", [1, 900, 2]), layers.numbers("i8", [1, 2, 32]))
    rescale_last_layer(layers)
    layers.check(tmp_path, "--max-memory=60000", "--threads=1")
    assert layers.run(tmp_path, "--max-memory=60000", "--plain").status == 2


def test_a_fault_between_a_layer_and_its_rescale_is_found(tmp_path):
    layers = Layers()
    x, w = np.zeros((1, 9, 9, 1)), np.ones((1, 1, 1, 1))
    x[0, 8, 7] = 2
    for op in "CONV2D", "DEPTHWISE_CONV2D":
        for bias in 510, MOST - 1:
            layers.convolution(op, I8, np.int8(x), np.int8(w), [bias], **POINTWISE)
            rescale_last_layer(layers, shift=10)
    findings = layers.run(tmp_path).findings
    assert findings == layers.run(tmp_path, "--plain").findings
    assert [finding.split()[1] for finding in findings] == [
        "RESCALE/value-range:",
        "CONV2D/overflow:",
        "RESCALE/value-range:",
        "DEPTHWISE_CONV2D/overflow:",
    ]
    assert all("[0,8,7,0]" in finding for finding in findings)


@pytest.mark.parametrize("vectors", VECTORS)
def test_a_fault_in_any_threads_share_is_found(tmp_path, monkeypatch, vectors):
    monkeypatch.setenv("NNVET_VECTORS", vectors)
    layers = Layers()
    places = 0, 50000, 100002
    for place in places:
        x = np.zeros(100003, np.int64)
        x[place] = 2**30
        add_sum(layers, "i32", x, x)
        add_rescale(layers, "i32", "i8", x, [1], [31])
    findings = layers.run(tmp_path, "--threads=3").findings
    assert len(findings) == 2 * len(places)
    for index, finding in enumerate(findings):
        assert f"[{places[index // 2]}] is {2**30}" in finding


def test_a_tuned_path_that_lacks_room_leaves_the_node_to_the_plain_kernel(tmp_path):
    layers = Layers()
    layers.matmul("i8", "i32", layers.numbers("i8", [1, 1, 500]), layers.numbers("i8", [1, 500, 1]))
    layers.check(tmp_path, "--max-memory=1100")
