"""CAST and RESCALE, against NumPy and exact arithmetic."""

import itertools
from fractions import Fraction
from math import floor

import numpy as np
import pytest

from builders.tosa_data import DTYPES
from support.command import run
from support.node_batch import Batch, constant, every_value, noise, typed, typed_as_double

INTEGERS = ["i8", "i16", "i32"]
NARROW_FLOATS = ["f16", "bf16", "f8e4m3", "f8e5m2"]


@pytest.mark.parametrize("element", NARROW_FLOATS)
def test_rounding_at_every_value_and_on_both_sides_of_every_tie(tmp_path, element):
    values = typed_as_double(every_value(element))
    ladder = np.unique(np.abs(values[np.isfinite(values)]))
    ladder = np.append(ladder, 2 * ladder[-1] - ladder[-2])
    ties = typed("f32", (ladder[1:] + ladder[:-1]) / 2)
    near = np.concatenate([ties, np.nextafter(ties, 0), np.nextafter(ties, np.inf)])
    x = np.concatenate([typed("f32", values), near, -near, typed("f32", [np.inf, -3.4e38])])
    batch = Batch()
    batch.add("CAST", [batch.given("f32", x)], element, x)
    batch.add("CAST", [batch.given(element, every_value(element))], "f32", values)
    batch.check(tmp_path)


def test_casts_between_narrow_floats(tmp_path):
    batch = Batch()
    for wide, narrow in itertools.product(NARROW_FLOATS[:2], NARROW_FLOATS[2:]):
        for source, target in [(wide, narrow), (narrow, wide)]:
            x = every_value(source)[:: 61 if source == wide else 1]
            batch.add("CAST", [batch.given(source, x)], target, typed("f32", x))
    batch.check(tmp_path)


def test_casts_from_and_to_integers(tmp_path):
    batch = Batch()
    whole = [0, 1, -1, 127, -128, 256, 2049, 2051, -32768, 65519, 65520, 2**31 - 1, -(2**31)]
    for source, target in itertools.permutations(["bool", *INTEGERS], 2):
        batch.add("CAST", [batch.given(source, whole)], target, typed(source, whole))
    reals = [*whole, -0.0, 0.5, 1.5, 2.5, -2.5, 127.5, -128.5, 1e30, np.inf, -np.inf]
    for integer, real in itertools.product(INTEGERS, ["f16", "bf16", "f32"]):
        batch.add("CAST", [batch.given(integer, whole)], real, typed(integer, whole))
        limits = np.iinfo(DTYPES[integer])
        nearest = np.clip(np.rint(typed_as_double(typed(real, reals))), limits.min, limits.max)
        batch.add("CAST", [batch.given(real, reals)], integer, nearest)
    # Going through f32 would make this a tie, and round it down.
    batch.add("CAST", [batch.given("i32", [2**30 + 2**22 + 1])], "bf16", [2**30 + 2**23])
    batch.check(tmp_path)


def test_the_type_rows_of_the_draft(tmp_path):
    (tmp_path / "graph.nnvet").write_text(
        """nnvet 1 tosa 1.1
        %a:i32[2] = CAST %x:i8[2]{data=[-1,5]} input_unsigned=true
        %b:f32[2] = CAST %x input_unsigned=true
        %c:bool[3] = CAST %r:f32[3]{data=[-0.0,0.25,nan]}
        %d:f32[3] = CAST %c
        %g:bool[1,2,1] = GATHER %v:bool[1,2,1]{data=[1,0]}, %i:i32[1,2]{data=[1,0]}
        value %s:shape[4]{data=[1,1,2,1]}
        value %o:shape[2]{data=[0,0]}
        %e:f8e5m2[1,1,3,1] = RESIZE %p:f8e5m2[1,1,2,1]{data="\\x3c\\x40"}, %s, %o, %o mode=BILINEAR
        %f:f32[1,1,3,1] = CAST %e
        output %a, %b, %d, %g, %f
        """,
        encoding="utf-8",
    )
    assert run("run", "graph.nnvet", "--output-dir=.", cwd=tmp_path).returncode == 0
    results = [np.load(tmp_path / f"{name}.npy").ravel().tolist() for name in "abdgf"]
    assert results == [[255, 5], [255, 5], [0, 1, 1], [False, True], [1, 1.5, 2]]


def round_half_up(number):
    return floor(number + Fraction(1, 2))


def scale(number, multiplier, shift, mode):
    product = int(number) * int(multiplier)
    shift = int(shift)
    if mode == "INEXACT_ROUND":
        return round(float(np.float32(number) * np.float32(multiplier)) / 2**shift)
    if mode == "DOUBLE_ROUND" and shift > 31:
        first = round_half_up(Fraction(product, 2**31))
        return int(np.sign(first)) * round_half_up(Fraction(abs(first), 2 ** (shift - 31)))
    return round_half_up(Fraction(product, 2**shift))


def zero_point(rng, side):
    choices = {"i8": range(-128, 128), "u8": range(256), "u16": [0, 32768]}
    return rng.choice(choices.get(side, [0]))


def add_rescale(batch, rng, sides, width, mode, channels):
    """A side is a type, or u8 or u16."""
    source, target = (side.replace("u", "i") for side in sides)
    unsigned = [side.startswith("u") for side in sides]
    source_bits, target_bits = int(source[1:]), int(target[1:])
    zeros = [zero_point(rng, side) for side in sides]
    x = noise(rng, source, (20, 3)).astype(np.int64)
    x = x % 2**source_bits if unsigned[0] else x
    multipliers = rng.integers(2 ** (width - 2), 2 ** (width - 1), channels)
    # Some results are clipped, but all fit i32.
    shifts = source_bits + width - min(target_bits, 28) - rng.integers(0, 3, channels)
    shifts = np.maximum(shifts, source_bits + 1 if width == 32 else 2)
    exact = np.vectorize(scale)(x - zeros[0], multipliers, shifts, mode) + zeros[1]
    least = 0 if unsigned[1] else -(2 ** (target_bits - 1))
    operands = [
        batch.given(source, x),
        constant(f"i{width}", multipliers),
        constant("i8", shifts),
        constant(source, zeros[:1]),
        constant(target, zeros[1:]),
    ]
    flags = {"scale32": width == 32, "per_channel": channels > 1}
    flags |= {"input_unsigned": unsigned[0], "output_unsigned": unsigned[1]}
    options = [f"rounding_mode={mode}", *(f"{name}=true" for name in flags if flags[name])]
    expected = np.clip(exact, least, least + 2**target_bits - 1)
    batch.add("RESCALE", operands, target, expected, " ".join(options))


@pytest.mark.parametrize(
    ("width", "mode"),
    [*itertools.product([16, 32], ["SINGLE_ROUND", "INEXACT_ROUND"]), (32, "DOUBLE_ROUND")],
)
@pytest.mark.parametrize("flags", [(), ("--plain",)])
def test_rescale_between_all_types(tmp_path, width, mode, flags):
    rng = np.random.default_rng(width)
    pairs = list(itertools.product(INTEGERS + ["i48"] * (width == 16), INTEGERS))
    for pair in itertools.product(["u8", "u16"], ["i8", "i16"]):
        pairs += [pair, pair[::-1]]
    batch = Batch()
    for sides, channels in itertools.product(pairs, [1, 3]):
        add_rescale(batch, rng, sides, width, mode, channels)
    batch.check(tmp_path, *flags)


def test_the_rounding_modes_differ_at_halves(tmp_path):
    batch = Batch()
    zero = constant("i32", [0])
    for mode, expected in [
        ("SINGLE_ROUND", [-1, 0, 0, 1, 2, 3]),
        ("DOUBLE_ROUND", [-2, -1, 1, 1, 2, 3]),
        ("INEXACT_ROUND", [-2, 0, 0, 0, 2, 2]),
    ]:
        x = batch.given("i32", [-6, -2, 1, 2, 6, 10])
        operands = [x, constant("i32", [2**30]), constant("i8", [32]), zero, zero]
        batch.add("RESCALE", operands, "i32", expected, f"scale32=true rounding_mode={mode}")
    batch.check(tmp_path)
