"""What a finding promises of `nnvet fix` comes true."""

import numpy
import onnxruntime
import pytest
from onnx import TensorProto, helper, numpy_helper

from builders.schema import pack
from builders.text import build
from compare.promises import promises_in
from judges.judge import is_installed, judge
from support.command import NNVET, check, errors, run
from support.golden_files import GOLDEN_FILES, model_cases
from support.onnx_parts import model, typed
from support.rewriting import rewrite, save

FLATTENED = """%y:f32[1,?=1] = RESHAPE %x:f32[?=1,4,4,3], %s:i32[2]{data=[1,-1]}
%z:f32[1,48] = NEG %y
output %z"""
LOOP = """value %zero:i32[]{data=[0]}
input %x:f32[5,4]
%n:i32[] %y:f32[?=1,4] = WHILE %zero, %x cond_subgraph_index=1 body_subgraph_index=2
%z:f32[20] = RESHAPE %y, %s:i32[1]{data=[20]}
output %z
graph
input %i:i32[] %v:f32[?=1,4]
%go:bool[] = LESS %i, %end:i32[]{data=[2]}
output %go
graph
input %i:i32[] %v:f32[?=1,4]
%j:i32[] = ADD %i, %one:i32[]{data=[1]}
%w:f32[?=1,4] = TANH %v
output %j %w"""
# The declaration is stale, but the right one does not fit the next node.
MISLOWERED = """nnvet 1 tosa 1.0
%t:f32[1,3,5] = TRANSPOSE %b:f32[1,3,5] perms=[1,0,2]
%y:f32[1,6,5] = CONCAT %t, %c:f32[1,3,5] axis=1
output %y"""


def fixed(content, tmp_path, suffix, target):
    (tmp_path / f"in{suffix}").write_bytes(content)
    run("fix", f"in{suffix}", "-o", f"out{suffix}", "--target", target, cwd=tmp_path)
    return (tmp_path / f"out{suffix}").read_bytes()


@pytest.mark.parametrize("folder", sorted({path.parent.name for path in GOLDEN_FILES}))
def test_each_promise_in_a_golden_case_is_kept(folder, tmp_path):
    paths = [path for path in GOLDEN_FILES if path.parent.name == folder]
    for index, case in enumerate(case for path in paths for case in model_cases(path)):
        (tmp_path / f"{index}.nnvet").write_text(case.model, encoding="utf-8")
    promises = list(promises_in(NNVET, [tmp_path]))
    assert promises
    assert [promise for promise in promises if promise.breach] == []


def test_a_repair_that_brings_another_error_is_not_promised():
    [finding] = check(MISLOWERED)["diagnostics"]
    assert (finding["rule"], finding["fix"]) == ("TRANSPOSE/result-shape", None)


@pytest.mark.parametrize(("text", "right"), [(FLATTENED, "[1,48]"), (LOOP, "[5,4]")])
def test_a_stored_size_is_named_and_mended_for_tflm(text, right, tmp_path):
    content = pack(build(text))
    found = errors(check(content, "--target", "tflm"))
    assert {finding["fix"] for finding in found} == {"safe"}
    assert all(f"store {right}" in finding["help"] for finding in found)
    assert b"`nnvet fix --target tflm`" in run("--target", "tflm", "-", input=content).stdout
    mended = fixed(content, tmp_path, ".tflite", "tflm")
    assert not errors(check(mended, "--target", "tflm"))
    if is_installed("tflm"):
        assert not judge(content, runtime="tflm").runs
        assert judge(mended, runtime="tflm").runs


COUNTED = """input %x:f32[?=1,4,3]{name="x"} %fed:i32[2]
%s:i32[3] = SHAPE %x out_type=i32
%lead:i32[2] = GATHER %s, %axes:i32[2]{data=[0,1]}
%rows:i32[] = REDUCE_PROD %lead, %zero:i32[1]{data=[0]}
%shape:i32[2] = PACK %rows, %three:i32[]{data=[3]} values_count=2
%y:f32[?=4,3] = RESHAPE %x, %shape
%z:i32[] = REDUCE_PROD %fed, %zero
output %y %z"""


def test_nodes_that_only_compute_shapes_are_promised_away(tmp_path):
    content = pack(build(COUNTED))
    found = errors(check(content, "--target=tflm"))
    assert {(f["node"], f["fix"]) for f in found} == {
        (1, "input-shape"),
        (2, "input-shape"),
        (5, None),
    }
    # The last node is not folded under the one whose fix would not mend it.
    text = run("--target=tflm", "-", input=content).stdout
    assert text.count(b"error[operator/unsupported]") == 2
    flags = ["--target=tflm", "--input-shape=x=2,4,3"]
    _, report = rewrite("fix", save(tmp_path, content), *flags)
    assert [finding["op"] for finding in errors(report)] == ["REDUCE_PROD"]


def clashing(fed, stored, declared):
    """Has two convolutions, whose weights are of another type than the input."""
    weights = [helper.make_tensor(name, stored, [1, 1, 1], [2]) for name in "vw"]
    nodes = [helper.make_node("Conv", [x, w], [y]) for x, w, y in ["xvh", "hwy"]]
    ports = {"inputs": [typed("x", [1, 1, 2], fed)], "outputs": [typed("y", [1, 1, 2], declared)]}
    return model(*nodes, constants=weights, **ports)


F16, F32, F64 = TensorProto.FLOAT16, TensorProto.FLOAT, TensorProto.DOUBLE


@pytest.mark.parametrize(
    ("types", "target", "casts"),
    [
        ((F64, F32, F32), "onnx", ["0 from f64 into f32"]),
        ((F16, F32, F32), "onnx", ["0 from f16 into f32"]),
        ((F64, F32, F64), "ort", ["0 from f64 into f32"]),
        ((F32, F64, F32), "ort", ["1 from f64 into f32"] * 2),
        ((F64, F16, F64), "ort", ["0 from f64 into f32", *["1 from f16 into f32"] * 2]),
        ((F16, F64, F16), "ort", ["1 from f64 into f16"] * 2),
    ],
)
def test_a_cast_takes_the_fewest_changes_that_the_target_runs(types, target, casts, tmp_path):
    out, report = rewrite("fix", save(tmp_path, clashing(*types)), "--unsafe", "--target", target)
    messages = [change["message"] for change in report["changes"] if change["kind"] == "cast"]
    assert messages == [f"a Cast turns input {cast}" for cast in casts]
    feeds = {"x": numpy.array([[[1, 3]]], helper.tensor_dtype_to_np_dtype(types[0]))}
    assert onnxruntime.InferenceSession(out).run(None, feeds)[0].tolist() == [[[4, 12]]]


@pytest.mark.parametrize(
    ("op", "types", "second", "cast", "expected"),
    [
        ("Tile", ("i8", "i4"), [2], "1 from i32 into i64", [3, -4, 3, -4]),
        ("Gather", ("i8", "u1"), [1], "1 from u8 into i32", [-4]),
        ("Add", ("i8", "i4"), [-1], "1 from i32 into i64", [2, -5]),
        ("Add", ("i4", "i8"), [2**40], "0 from i32 into i64", [2**40 + 3, 2**40 - 4]),
        ("Tile", ("i8", "u8"), [2], None, None),
        ("Add", ("i4", "u4"), [1], None, None),
    ],
)
def test_a_cast_widens_integers_only_without_loss(op, types, second, cast, expected, tmp_path):
    x = numpy.array([3, -4], types[0])
    source = model(
        helper.make_node(op, ["x", "k"], ["y"]),
        constants=[numpy_helper.from_array(numpy.array(second, types[1]), "k")],
        inputs=[typed("x", [2], helper.np_dtype_to_tensor_dtype(x.dtype))],
        outputs=[typed("y", [None], TensorProto.INT64)],
    )
    path = save(tmp_path, source)
    assert [finding["fix"] for finding in check(source)["diagnostics"]] == [cast and "unsafe"]
    out, report = rewrite("fix", path, "--unsafe")
    messages = [change["message"] for change in report["changes"] if change["kind"] == "cast"]
    assert messages == ([f"a Cast turns input {cast}"] if cast else [])
    if cast:
        assert onnxruntime.InferenceSession(out).run(None, {"x": x})[0].tolist() == expected


def dilated(size, stride, mode):
    kernel = numpy_helper.from_array(numpy.arange(4, dtype="f").reshape(1, 1, 4), "w")
    options = {"dilations": [3], "strides": [stride], "auto_pad": mode}
    node = helper.make_node("Conv", ["x", "w"], ["y"], **options)
    ports = {"inputs": [typed("x", [1, 1, size])], "outputs": [typed("y", [1, 1, None])]}
    return model(node, constants=[kernel], **ports)


@pytest.mark.parametrize("mode", ["SAME_UPPER", "SAME_LOWER"])
@pytest.mark.parametrize(("size", "stride"), [(12, 1), ("n", 1), (12, 2), (11, 2), (12, 5)])
def test_written_pads_compute_what_the_standard_says(size, stride, mode, tmp_path):
    length = 12 if size == "n" else size
    feeds = {"x": numpy.arange(length, dtype="f").reshape(1, 1, length)}
    mended = fixed(dilated(size, stride, mode), tmp_path, ".onnx", "ort")
    steps = -(-length // stride)
    total = max((steps - 1) * stride + 10 - length, 0)
    before = total // 2 if mode == "SAME_UPPER" else total - total // 2
    padded = numpy.pad(feeds["x"].ravel(), (before, total - before))
    expected = [padded[i * stride :][:10:3] @ numpy.arange(4) for i in range(steps)]
    assert onnxruntime.InferenceSession(mended).run(None, feeds)[0].ravel().tolist() == expected


def test_pads_that_depend_on_an_open_size_are_not_promised():
    [finding] = errors(check(dilated("n", 2, "SAME_UPPER"), "--target", "ort"))
    assert (finding["rule"], finding["fix"]) == ("Conv/dilated-padding", None)


@pytest.mark.parametrize(
    ("element", "fix"), [(TensorProto.FLOAT, "safe"), (TensorProto.INT4, None)]
)
def test_the_ir_version_is_lowered_unless_a_type_needs_it(element, fix, tmp_path):
    content = model(inputs=[typed("x"), typed("spare", [2], element)], ir=10)
    assert errors(check(content, "--target", "ort@1.17"))[0]["fix"] == fix
    shown = run("show", "-", input=fixed(content, tmp_path, ".onnx", "ort@1.17")).stdout
    assert (b"\nir 9\n" if fix else b"\nir 10\n") in shown


def test_a_small_arena_draws_no_promise():
    report = check(
        "%y:f32[?=1,99] = ABS %x:f32[?=1,99]\noutput %y", "--target=tflm", "--arena-size=1"
    )
    assert [(each["rule"], each["fix"]) for each in errors(report)] == [("memory/arena", None)]
