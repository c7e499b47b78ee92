"""Block-scaled values, as bs32 tensors and as pairs of plain ones."""

import numpy as np
import pytest

import nnvet
from builders import tosa
from builders.tosa_schema import pack
from nnvet import tosa_reference_model
from support.command import run
from support.layers import convolved
from support.running import draft_outputs, run_draft


def magnitudes(exponent_bits, fraction_bits, count):
    """Of a float's first codes."""
    exponents, fractions = np.divmod(np.arange(count), 2**fraction_bits)
    bias = 2 ** (exponent_bits - 1) - 1
    return ((exponents > 0) + fractions / 2**fraction_bits) * 2.0 ** (exponents.clip(1) - bias)


# The bits of each type, and its finite numbers from 0 up.
TYPES = {
    "f4e2m1": (4, magnitudes(2, 1, 8)),
    "f6e2m3": (6, magnitudes(2, 3, 32)),
    "f6e3m2": (6, magnitudes(3, 2, 32)),
    "f8e4m3": (8, magnitudes(4, 3, 127)),
    "f8e5m2": (8, magnitudes(5, 2, 124)),
    "mxint8": (8, np.arange(128) / 64),
}
each_type = pytest.mark.parametrize("element", TYPES)


def codes_of(element, values):
    bits, table = TYPES[element]
    if element == "mxint8":
        return (values * 64).astype(np.int8).view(np.uint8)
    return np.uint8(table.searchsorted(abs(values)) + np.signbit(values) * 2 ** (bits - 1))


def packed(element, values):
    codes = codes_of(element, values)[..., None]
    bits = np.unpackbits(codes, axis=-1, count=TYPES[element][0], bitorder="little")
    return np.packbits(bits.reshape(*values.shape[:-1], -1), axis=-1, bitorder="little")


def scale_codes(scales):
    return np.uint8(np.log2(scales) + 127)


def draw(element, *shape):
    """Returns values and their scales."""
    random = np.random.default_rng(shape)
    values = random.choice(TYPES[element][1], shape) * random.choice([-1, 1], shape)
    return values, 2.0 ** random.integers(-3, 4, (*shape[:-1], shape[-1] // 32))


def fed(name, element, values, scales):
    return {name: packed(element, values), f"{name}_scale": scale_codes(scales)}


def whole(values, scales):
    return values * scales.repeat(32, -1)


def assert_holds(found, element, values, scales, names=("y", "y_scale")):
    np.testing.assert_array_equal(found[names[0]].view("u1"), packed(element, values))
    np.testing.assert_array_equal(found[names[1]].view("u1"), scale_codes(scales))


def rounded(table, numbers):
    """To the nearest, and of two to the even code."""
    above = table.searchsorted(abs(numbers)).clip(1, len(table) - 1)
    excess = 2 * abs(numbers) - table[above] - table[above - 1]
    goes_up = (excess > 0) | ((excess == 0) & (above % 2 == 0))
    return np.copysign(table[above - 1 + goes_up], numbers)


def quantized(element, x):
    table = TYPES[element][1]
    limit = table[-1] + (table[-1] - table[-2]) / 2
    logarithms = np.log2(abs(np.float64(x)).reshape(*x.shape[:-1], -1, 32).max(-1) / limit)
    exponents = np.ceil(logarithms) if element == "f8e4m3" else np.floor(logarithms) + 1
    scales = 2.0 ** exponents.clip(-127, 127)
    return x / scales.repeat(32, -1), scales


@each_type
def test_both_casts_round_each_block_under_its_scale(tmp_path, element):
    table = TYPES[element][1]
    random = np.random.default_rng(0)
    x = np.float32(random.normal(size=(1100, 64)) * 2.0 ** random.integers(-140, 120, (1100, 1)))
    # Ties, the limit of a scale, and the largest f32.
    x[0] = np.resize((table[1:] + table[:-1])[::-1] / 2, 64)
    x[1] = np.linspace(-1, 0.5, 64) * (1.5 * table[-1] - 0.5 * table[-2])
    x[2] = np.finfo(np.float32).max
    text = f"""
        %y:bs32_{element}[1100,64] = CAST %x:f32[1100,64]
        %v:{element}[1100,64], %s:f8e8m0[1100,2] = CAST_TO_BLOCK_SCALED %x block_size=32
        output %y, %v, %s
    """
    exact, scales = quantized(element, x)
    found = draft_outputs(tmp_path, text, x=x)
    assert_holds(found, element, rounded(table, exact), scales)
    assert_holds(found, element, rounded(table, exact), scales, names="vs")
    precise = draft_outputs(tmp_path, text, "--precise", x=x)
    np.testing.assert_array_equal(precise["y"], exact, strict=True)
    np.testing.assert_array_equal(precise["y_scale"], scales, strict=True)


@each_type
def test_a_block_that_is_not_finite_becomes_nan_and_one_of_zeros_stays(tmp_path, element):
    x = np.zeros((3, 32), np.float32)
    x[:2, 5] = np.nan, -np.inf
    text = f"""
        %y:bs32_{element}[3,32] = CAST %x:f32[3,32]
        %z:f32[3,32] = CAST %y
        output %y, %z
    """
    found = draft_outputs(tmp_path, text, x=x)
    assert found["y_scale"].view("u1").tolist() == [[255], [255], [0]]
    np.testing.assert_array_equal(found["z"], [[np.nan] * 32, [np.nan] * 32, [0] * 32])


@each_type
def test_both_casts_multiply_values_by_their_scales(tmp_path, element):
    values, scales = draw(element, 1100, 64)
    scales[0] = 2.0**-127, 2.0**127
    text = f"""
        %y:f32[1100,64] = CAST %x:bs32_{element}[1100,64]
        %z:f32[1100,64] = CAST_FROM_BLOCK_SCALED %v:{element}[1100,64], %s:f8e8m0[1100,2] \
            block_size=32
        output %y, %z
    """
    inputs = fed("x", element, values, scales)
    found = draft_outputs(tmp_path, text, v=inputs["x"], s=inputs["x_scale"], **inputs)
    with np.errstate(over="ignore"):
        expected = np.float32(whole(values, scales))
    np.testing.assert_array_equal(found["y"], expected)
    np.testing.assert_array_equal(found["z"], expected)


def cut(x):
    block = x.shape[-1] // 3
    return x[1:, :2, block:]


MOVES = {
    "IDENTITY %x": lambda x: x,
    "CONCAT %x, %x axis=2": lambda x: np.concatenate([x, x], 2),
    "RESHAPE %x, %to:shape[2]{data=[4,192]}": lambda x: x.reshape(4, -1),
    "REVERSE %x axis=2": lambda x: x[..., ::-1],
    "SLICE %x, %at:shape[3]{data=[1,0,32]}, %n:shape[3]{data=[1,2,64]}": cut,
    "TILE %x, %n:shape[3]{data=[2,1,2]}": lambda x: np.tile(x, (2, 1, 2)),
    "TRANSPOSE %x perms=[1,0,2]": lambda x: x.swapaxes(0, 1),
    "GATHER %x, %i:i32[2,2]{data=[3,0,3,0]}": lambda x: x[:, [3, 0]],
    "ROW_GATHER %x, %i:i32[2,1]{data=[1,1]}, %n:i32[1]{data=[3]}": lambda x: x[:, 1:],
    "SCATTER %x, %i:i32[2,4]{data=[3,2,1,0,3,2,1,0]}, %x": lambda x: x[:, ::-1],
}


@pytest.mark.parametrize("node", MOVES)
def test_scales_move_with_their_values(tmp_path, node):
    move = MOVES[node]
    values, scales = draw("f6e3m2", 2, 4, 96)
    shape = list(move(values).shape)
    text = f"input %x:bs32_f6e3m2[2,4,96]\n%y:bs32_f6e3m2{shape} = {node}\noutput %y"
    found = draft_outputs(tmp_path, text, **fed("x", "f6e3m2", values, scales))
    assert_holds(found, "f6e3m2", move(values), move(scales))


def assert_near(found, expected):
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-5 * abs(expected).max())


@pytest.mark.parametrize("flags", [(), ("--plain",), ("--precise",)])
@pytest.mark.parametrize("spread", [1, 2.0**124])
def test_products_apply_both_scales(tmp_path, flags, spread):
    """With a wide spread, a value times its own scale is too large for f32."""
    a, b = draw("f8e4m3", 2, 5, 64), draw("f8e4m3", 1, 7, 64)
    a, b = (a[0], a[1] * spread), (b[0], b[1] / spread)
    text = """
        %y:f32[2,5,7] = MATMUL_T %a:bs32_f8e4m3[2,5,64], %b:bs32_f8e4m3[1,7,64], \
            %zero:f32[1]{data=[0]}, %zero
        %z:f32[2,5,7] = MATMUL_T_BLOCK_SCALED %p:f8e4m3[2,5,64], %q:f8e8m0[2,5,2], \
            %r:f8e4m3[1,7,64], %s:f8e8m0[1,7,2] block_size=32
        output %y, %z
    """
    inputs = fed("a", "f8e4m3", *a) | fed("b", "f8e4m3", *b)
    found = draft_outputs(
        tmp_path, text, *flags, **inputs, **dict(zip("pqrs", inputs.values(), strict=True))
    )
    assert_near(found["y"], whole(*a) @ whole(*b).swapaxes(1, 2))
    assert_near(found["z"], whole(*a) @ whole(*b).swapaxes(1, 2))


@pytest.mark.parametrize("flags", [(), ("--plain",)])
def test_a_convolution_takes_its_window_from_shapes(tmp_path, flags):
    x, w = draw("f4e2m1", 1, 6, 5, 32), draw("f4e2m1", 3, 2, 3, 32)
    text = """
        %y:f32[1,3,5,3] = CONV2D_BLOCK_SCALED %p:f4e2m1[1,6,5,32], %q:f8e8m0[1,6,5,1], \
            %r:f4e2m1[3,2,3,32], %s:f8e8m0[3,2,3,1], %bias:f32[3]{data=[1,2,3]}, %pad:shape[4], \
            %stride:shape[2]{data=[2,1]}, %dilation:shape[2]{data=[2,1]} block_size=32
        output %y
    """
    parts = fed("x", "f4e2m1", *x) | fed("w", "f4e2m1", *w)
    inputs = dict(zip("pqrs", parts.values(), strict=True))
    found = draft_outputs(tmp_path, text, *flags, pad=np.int64([1, 0, 1, 1]), **inputs)
    expected = convolved(whole(*x), whole(*w), [1, 0, 1, 1], [2, 1], [2, 1]) + [1, 2, 3]  # noqa: RUF005
    assert_near(found["y"], expected)
    assert run_draft(tmp_path, text, pad=np.int64([3, 0, 1, 1]), **inputs).status == 1


COPY = "%y:bs32_f4e2m1[2,32] = IDENTITY %x:bs32_f4e2m1[2,32]\noutput %y"


@pytest.mark.parametrize(
    ("values", "scales", "complaint"),
    [
        ((2, 16), None, "its scales go in x_scale.npy, but the file cannot be read"),
        ((2, 16), (2, 2), "in its scales, the array's shape is [2,2], expected [2,1]"),
        ((2, 32), (2, 1), "shape is [2,32], expected [2,16], with 4 bits for each element"),
    ],
)
def test_a_wrong_file_is_named(tmp_path, values, scales, complaint):
    (tmp_path / "copy.nnvet").write_text(f"nnvet 1 tosa 1.1\n{COPY}\n")
    np.save(tmp_path / "x.npy", np.zeros(values, np.uint8))
    if scales:
        np.save(tmp_path / "x_scale.npy", np.zeros(scales, np.uint8))
    process = run("run", "copy.nnvet", "--input=x.npy", cwd=tmp_path)
    assert process.returncode == 2
    assert complaint in process.stderr.decode()


@pytest.mark.parametrize(
    ("text", "given"),
    [
        ("%x_scale:f32[2,32] = CAST %x:bs32_f4e2m1[2,32]\noutput %x_scale", "x.npy"),
        ("%x:bs32_f4e2m1[2,1,32] = CAST %y:f32[2,1,32]\noutput %x", "x_scale.npy"),
    ],
)
def test_neither_file_replaces_an_input(tmp_path, text, given):
    (tmp_path / "graph.nnvet").write_text(f"nnvet 1 tosa 1.1\n{text}\n")
    for name, array in fed("x", "f4e2m1", *draw("f4e2m1", 2, 32)).items():
        np.save(tmp_path / name, array)
    if given == "x_scale.npy":
        np.save(tmp_path / given, np.ones((2, 1, 32), np.float32))
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    process = run("run", "graph.nnvet", f"--input={given}", "-o", ".", cwd=tmp_path)
    assert b"is not overwritten" in process.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(("blocked", "kept"), [("y.npy", "y_scale.npy"), ("y_scale.npy", "y.npy")])
def test_neither_file_is_replaced_unless_both_can_be(tmp_path, blocked, kept):
    (tmp_path / "copy.nnvet").write_text(f"nnvet 1 tosa 1.1\n{COPY}\n")
    for name, array in fed("x", "f4e2m1", *draw("f4e2m1", 2, 32)).items():
        np.save(tmp_path / name, array)
    (tmp_path / "out" / blocked).mkdir(parents=True)
    (tmp_path / "out" / kept).write_bytes(b"old")
    process = run("run", "copy.nnvet", "--input=x.npy", "-o", "out", cwd=tmp_path)
    assert b"cannot be written" in process.stderr
    assert (tmp_path / "out" / kept).read_bytes() == b"old"
    assert len(list((tmp_path / "out").iterdir())) == 2


def test_an_output_keeps_out_of_the_file_of_anothers_scales(tmp_path):
    text = """
        %y_scale:f32[32] = ABS %x:f32[32]
        %y:bs32_f4e2m1[32] = CAST %x
        output %y_scale, %y
    """
    found = draft_outputs(tmp_path, text, x=np.ones(32, np.float32))
    shapes = {name: array.shape for name, array in found.items()}
    assert shapes == {"y": (16,), "y_scale": (1,), "y_scale+0": (32,)}


def test_rows_that_end_inside_a_byte_are_one_stream(tmp_path):
    x = np.uint8([[0x21, 0x43], [0x65, 0]])
    found = draft_outputs(tmp_path, "input %x:f4e2m1[2,3]\noutput %x", x=x)
    np.testing.assert_array_equal(found["x"], x, strict=True)
    found = draft_outputs(tmp_path, "input %x:f4e2m1[2,3]\noutput %x", "--precise", x=x)
    assert found["x"].tolist() == [[0.5, 1, 1.5], [2, 3, 4]]


def test_a_dump_shows_each_value_times_its_scale(tmp_path):
    x = np.resize(np.float32([0.75, -0.1]), 32)
    model = binary("%y:bs32_f4e2m1[32] = CAST %x:f32[32]\noutput %y")
    tosa_reference_model.run(model, [x], dump_intermediates=1, debug_filename=tmp_path / "dump")
    assert "DType=FP4E2M1 isValid=1 Rank=1 Shape=[32, ]\n[ 0.75000  -0.12500 " in (
        (tmp_path / "dump").read_text()
    )


def binary(text):
    return pack(tosa.build(f"nnvet 1 tosa 1.1\n{text}"))


@pytest.mark.parametrize("text", [COPY, COPY.replace("[2,32]", "[?,?]")])
def test_python_names_the_scales(text):
    values, scales = draw("f4e2m1", 2, 32)
    inputs = fed("x", "f4e2m1", values, scales)
    with nnvet.Runner(binary(text)) as runner:
        assert_holds(runner.run(inputs), "f4e2m1", values, scales)
        # As ml_dtypes holds them.
        spread = codes_of("f4e2m1", values).view("V1")
        assert_holds(runner.run(inputs | {"x": spread}), "f4e2m1", values, scales)
        with pytest.raises(nnvet.InputError, match="'x_scale', are fed together"):
            runner.run({"x": inputs["x"]})
        with pytest.raises(nnvet.InputError, match="needs its scales too"):
            runner.run(inputs["x"])
        with pytest.raises(nnvet.InputError, match=r"whole blocks|expected \[2,16\]"):
            runner.run(inputs | {"x": inputs["x"][:, 1:]})


def test_the_stand_in_lists_scales_after_their_values():
    values, scales = draw("f4e2m1", 2, 32)
    for given in packed("f4e2m1", values), codes_of("f4e2m1", values):
        outputs, status = tosa_reference_model.run(binary(COPY), [given, scale_codes(scales)])
        assert status == tosa_reference_model.GraphStatus.TOSA_VALID
        assert_holds(outputs, "f4e2m1", values, scales, names=(0, 1))
