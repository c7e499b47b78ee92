"""Each fix cures its fault, keeps the results if it is safe, and leaves no more to do."""

import subprocess

import onnx
import pytest
from ai_edge_litert import schema_py_generated as fb
from onnx.parser import parse_model

from builders.schema import pack
from builders.text import build
from judges.judge import is_installed
from judges.outputs import outcome_of
from support.command import NNVET, check, run
from support.rewriting import kinds, refusal, rewrite, rules, save

KERAS = """
input %x:f32[?=1,2,3]{name="serving_default_input:0"}
%shape:i32[3] = SHAPE %x out_type=i32
%batch:i32[] = STRIDED_SLICE %shape, %a:i32[1]{data=[0]}, %b:i32[1]{data=[1]}, %c:i32[1]{data=[1]} shrink_axis_mask=1
%sizes:i32[2] = PACK %batch, %six:i32[]{data=[6]} values_count=2
%flat:f32[?=1,6] = RESHAPE %x, %sizes
%y:f32[?=1,2] = FULLY_CONNECTED %flat, %w:f32[2,6]{data=[1,2,3,4,5,6,6,5,4,3,2,1]}, _
output %y
signature "serving_default" input "input"=%x output "y"=%y
"""  # noqa: E501


def onnx_model(graph, ir=8, opset=13):
    return parse_model(f'<ir_version: {ir}, opset_import: ["": {opset}]> {graph}')


def fix(path, *flags):
    out, report = rewrite("fix", path, *flags)
    again, second = rewrite("fix", out, *flags, name="again.model")
    assert second["changes"] == []
    assert again.read_bytes() == out.read_bytes()
    return out, report


def offered(path, *flags):
    return {finding["fix"] for finding in check(path.read_bytes(), *flags)["diagnostics"]}


def assert_same_outputs(before, after):
    expected = outcome_of(before)
    assert expected.failure is None and expected.outputs
    assert outcome_of(after) == expected


SAFE = {
    "stale shapes": (
        "%a:f32[9] = ABS %x:f32[2,3]\n%y:f32[] = NEG %a\noutput %y",
        ["stale-shape", "stale-shape"],
    ),
    "no-op reshape and cast": (
        "%a:f32[?=1,3] = ABS %x:f32[?=1,3]\n%b:f32[?=1,3] = RESHAPE %a, %s:i32[2]{data=[-1,3]}\n"
        '%y:f32[?=1,3]{name="y"} = CAST %b\noutput %y',
        ["no-op", "no-op", "dead-tensor"],
    ),
    "dead parts": (
        "opcode TANH\nvalue %w:f32[1]{data=[1]}\n%a:f32[2] = ABS %x:f32[2]\n%b:f32[2] = NEG %a\n"
        "%y:f32[2] = EXP %x\noutput %y",
        ["dead-node", "dead-node", "dead-tensor", "dead-operator"],
    ),
    "a reshape that only looks idle": (
        "%a:f32[?=1,3] = ABS %x:f32[?=1,3]\n%y:f32[1,3] = RESHAPE %a, %s:i32[2]{data=[1,3]}\n"
        "output %y",
        [],
    ),
    "a cast that gives an output its own tensor": ("%y:f32[2] = CAST %x:f32[2]\noutput %y", []),
    "a variable's write": (
        '%h:resource[] = VAR_HANDLE shared_name="v"\nASSIGN_VARIABLE %h, %x:f32[2]\n'
        "%y:f32[2] = READ_VARIABLE %h\noutput %y",
        [],
    ),
    "an ONNX graph": (
        onnx_model("""g (float[n,3] x) => (float[n,3] y) <int64[2] s = {0, 3}, float[7] a> {
            a = Abs(x)  b = Reshape(a, s)  dead = Neg(b)  y = Cast<to = 1>(b) }"""),
        ["stale-shape", "no-op", "no-op", "dead-node", "dead-tensor"],
    ),
    "what a branch captures": (
        onnx_model("""g (float[2] x, bool c) => (float[2] y) { a = Abs(x)  b = Identity(a)
            y = If<then_branch = t () => (float[2] p) { p = Neg(b) },
                   else_branch = e () => (float[2] q) { q = Exp(b) }>(c) }"""),
        ["no-op"],
    ),
    "a reshape that only a declaration makes idle": (
        onnx_model("""g (float[n,m] x) => (float[?,?] y) <float[1,4] a, int64[2] s = {1, 4}> {
            a = Abs(x)  b = Reshape(a, s)  y = Neg(b) }"""),
        ["symbolic-shapes"],
    ),
    "copies that round halves": (
        onnx_model("""g (float16[8,8] x) => (float16[8,8] y) { a = Exp(x)  b = Exp(a)
            c = Flatten(b)  d = Identity(c)  e = Sin(d)  y = Mul(e, e) }"""),
        [],
    ),
    "a default that may be fed": (
        onnx_model("""g (float[2,3] x, int64[2] s) => (float[?,?] y) <int64[2] s = {2, 3}> {
            a = Reshape(x, s)  y = Abs(a) }"""),
        [],
    ),
}


@pytest.mark.parametrize("case", SAFE)
def test_safe_fixes_keep_the_outputs(tmp_path, case):
    model, expected = SAFE[case]
    path = save(tmp_path, model)
    out, report = fix(path)
    assert kinds(report) == expected
    assert all(finding["rule"].endswith("/pinned-size") for finding in report["diagnostics"])
    assert_same_outputs(path, out)


def test_a_refreshed_shape_keeps_its_dynamic_size(tmp_path):
    out, _ = fix(save(tmp_path, "%y:f32[?=1,9] = ABS %x:f32[?=1,3]\noutput %y"))
    assert "f32[?=1,3] = ABS" in run("show", out).stdout.decode()


def test_a_size_that_is_stored_as_zero_becomes_dynamic(tmp_path):
    text = "nnvet 1 circle\n%a:f32[0,3] = ABS %x:f32[?=1,3]\n%y:f32[0,3] = NEG %a\noutput %y"
    out, report = fix(save(tmp_path, text.encode(), "in.nnvet"))
    assert (kinds(report), rules(report)) == (["stale-shape"] * 2, [])
    assert 'f32[?=1,3]{name="y"} = NEG' in run("show", out).stdout.decode()


def test_shapes_follow_the_target_where_only_it_runs_a_node(tmp_path):
    text = """%a:f32[1,3,3,1] = CONV_2D %x:f32[1,4,4,1], %w:f32[1,1,1,1]{data=[2]}, _ STRIDES
        %y:f32[1,3,3,1] = ABS %a
        output %y""".replace("STRIDES", "stride_w=1 stride_h=1")
    _, report = fix(save(tmp_path, text), "--target=tflm")
    assert (kinds(report), rules(report)) == (["stale-shape"] * 2, [])


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("%y:f32[2,4] = RESHAPE %x:f32[6], %shape:i32[2]", ["--target=glow"]),
        ("%y:f32[] = TILE %x:f32[2,2], %counts:i32[2]", ["--target=tflm"]),
        ("nnvet 1 tosa 1.0\n%y:i8[7] = TILE %x:i8[6], %s:shape[1]\noutput %y", []),
    ],
)
def test_no_fix_is_offered_where_the_right_shape_is_not_known(text, flags):
    findings = check(text.encode(), *flags)["diagnostics"]
    assert [each["fix"] for each in findings if each["rule"].endswith("/result-shape")] == [None]


def test_a_copy_that_the_target_needs_stays(tmp_path):
    text = """%a:u8[4]{scale=0.5} = ADD %x:u8[4]{scale=0.5}, %x
        %b:u8[4]{scale=0.5} = RESHAPE %a, %s:i32[1]{data=[4]}
        %y:f32[4] = CAST %b
        output %y"""
    path = save(tmp_path, text)
    assert kinds(fix(path, "--target=onert")[1]) == []
    assert "no-op" in kinds(fix(path)[1])


@pytest.mark.parametrize(
    "model",
    [
        "%y:i8[1,1,1,2]{scale=1} = CONV_2D %x:i8[1,1,1,1]{scale=1},"
        " %w:i8[2,1,1,1]{data=[1,2] scale=[1,2]}, %b:i32[2]{data=[0,0] scale=[1,2] axis=3}"
        " stride_w=1 stride_h=1\noutput %y",
        "value %a:f32[2]\n%y:f32[2] = NEG %a\n%a = ABS %x:f32[2]\noutput %y",
        "%y:f32[3] = SLICE %x:f32[6], %b:i32[1]{data=[2]}, %s:i32[1]{data=[2]}\noutput %y",
        onnx_model("g (float[2] x) => (float[2] y) { y = Neg(a)  a = Abs(x) }"),
        onnx_model("g (float[2] x) => (float[2] y) <int64[2] a> { a = Abs(x)  y = Neg(a) }"),
    ],
)
def test_an_invalid_model_runs_once_it_is_fixed(tmp_path, model):
    path = save(tmp_path, model)
    assert offered(path) == {"safe"}
    out, report = fix(path)
    assert report["diagnostics"] == []
    assert outcome_of(out).failure is None


def test_a_tosa_graph_is_fixed(tmp_path):
    text = "nnvet 1 tosa\n%a:f32[3] = ABS %x:f32[2]\n%y:f32[2] = IDENTITY %a\noutput %y"
    _, report = fix(save(tmp_path, text))
    assert (kinds(report), report["verdict"]) == (["stale-shape", "no-op"], "valid")


@pytest.mark.parametrize("given", ["input=4,2,3", "serving_default_input:0=[4, 2, 3]", "4x2x3"])
def test_a_dynamic_batch_becomes_static(tmp_path, given):
    out, report = fix(save(tmp_path, KERAS), "--target=tflm", f"--input-shape={given}")
    text = run("show", out).stdout.decode()
    assert report["diagnostics"] == []
    assert "?" not in text and "= SHAPE" not in text and "PACK" not in text
    static = KERAS.replace("?=1", "4")
    assert_same_outputs(save(tmp_path, static, "static.model"), out)
    if is_installed("tflm"):
        assert outcome_of(out, "tflm") == outcome_of(out)


def test_onnx_shapes_fold_and_a_named_size_is_set_everywhere(tmp_path):
    graph = """g (float[n,6] x, float[n,6] w) => (float[n,6] y) {
        s = Shape(x)  ones = ConstantOfShape(s)  a = Add(x, w)  y = Add(a, ones) }"""
    for ir in 3, 8:
        path = save(tmp_path, onnx_model(graph, ir, 9))
        out, report = fix(path, "--input-shape=x=2,6")
        assert kinds(report) == ["input-shape", "input-shape", "stale-shape", "folded"]
        onnx.checker.check_model(onnx.load(out), full_check=True)
        assert_same_outputs(path, out)


@pytest.mark.parametrize(
    "graph",
    [
        # The declaration holds for one input only.
        "g (float[n] x) => (int64[2] y) <int64[1,5] a> { a = NonZero(x) s = Shape(a) y = Abs(s) }",
        # Folding would store the weights again.
        "g (float[n] x) => (float[300] y) <float[300] w = {1" + ", 1" * 299 + "}> {"
        " a = Identity(w)  y = Add(a, w) }",
    ],
    ids=["declared", "weights"],
)
def test_only_small_and_certain_results_fold(tmp_path, graph):
    path = save(tmp_path, onnx_model(graph))
    out, report = fix(path, "--input-shape=2")
    assert kinds(report) == ["input-shape"]
    assert_same_outputs(path, out)


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ("z=1,2,3", 'no input is called "z"; the inputs are "serving_default_input:0"'),
        ("input=1,2", "is [?,2,3], which does not allow [1,2]"),
        ("input=1,2,4", "to change a fixed size is unsafe"),
        ("input=1,-2,3", "bad input shape"),
        ("input=99999999999,2,3", "99999999999 cannot be a size"),
    ],
)
def test_a_wrong_input_shape_is_refused(tmp_path, given, complaint):
    assert complaint in refusal("fix", save(tmp_path, KERAS), f"--input-shape={given}")


UNSAFE = {
    "requantized": (
        "%y:i8[4]{scale=1} = CONCATENATION %a:i8[2]{scale=1}, %b:i8[2]{scale=2}\noutput %y",
        [],
    ),
    "cast": (
        onnx_model(
            "g (double[1,1] x) => (double[1,1] y) <float[1,1] w = {2}> { y = MatMul(x, w) }"
        ),
        [],
    ),
    "output-type": (onnx_model("g (float[2] x) => (int64[2] y) { y = Abs(x) }"), []),
    "unused-addend": (
        onnx_model("""g (float[2,3] x) => (float[2,2] y) <float[3,2] w = {1,2,3,4,5,6},
            float[1] c = {0}> { y = Gemm<beta = 0.0>(x, w, c) }"""),
        ["--target=glow"],
    ),
    "reshaped": ("%y:f32[4] = ADD %a:f32[4], %b:f32[1,1]\noutput %y", ["--target=tflm"]),
    "signed-interface": (
        "%a:i8[2]{scale=1} = QUANTIZE %x:u8[2]{scale=1 zero=128}\n%y:i8[2]{scale=1} = RELU %a\n"
        "output %y",
        ["--target=tflm@2021-06"],
    ),
}


@pytest.mark.parametrize("kind", UNSAFE)
def test_unsafe_fixes_wait_for_their_option(tmp_path, kind):
    model, flags = UNSAFE[kind]
    path = save(tmp_path, model)
    assert offered(path, *flags) == {"unsafe"}
    assert rewrite("fix", path, *flags)[0].read_bytes() == path.read_bytes()
    out, report = fix(path, "--unsafe", *flags)
    assert [change["kind"] for change in report["changes"] if not change["safe"]] == [kind]
    assert report["verdict"] == "valid"
    assert outcome_of(out).failure is None


def test_nothing_is_dropped_from_a_graph_with_a_broken_flow(tmp_path):
    text = "value %lost:f32[2]\n%a:f32[2] = ABS %x:f32[2]\n%y:f32[2] = NEG %lost\noutput %y"
    _, report = fix(save(tmp_path, text))
    assert (kinds(report), rules(report)) == ([], ["graph/no-source"])


def test_a_value_that_only_a_custom_nodes_graph_uses_stays(tmp_path):
    model = onnx_model("""g (float[2] x) => (float[2] y) { a = Abs(x)
        y = ours.Run<body = t () => (float[2] p) { p = Neg(a) }>() }""")
    model.opset_import.add(domain="ours", version=1)
    assert kinds(fix(save(tmp_path, model))[1]) == []


def test_a_model_with_a_memory_plan_keeps_its_tensors(tmp_path):
    model = build("value %spare:f32[1]\n%y:f32[9] = ABS %x:f32[2]\noutput %y")
    model.metadata = [fb.MetadataT()]
    model.metadata[0].name = "OfflineMemoryAllocation"
    path = save(tmp_path, pack(model))
    assert offered(path) == {None}
    assert kinds(fix(path)[1]) == []


def test_the_text_lists_what_changed_and_what_remains(tmp_path):
    text = '%a:f32[9]{name="a\\x1b"} = ABS %x:f32[2]\n%y:f32[3] = ADD %a, %w:f32[3]\noutput %y'
    path = save(tmp_path, text)
    assert "= fix: `nnvet fix` mends this" in run(path).stdout.decode()
    process = run("fix", "in.model", "-o", "out.model", cwd=tmp_path)
    lines = process.stdout.decode().splitlines()
    assert process.returncode == 1
    assert lines[:2] == [
        'fixed[stale-shape]: %0 "a\\x1b" was declared as [9], and is now [2]',
        "wrote out.model, with 1 change",
    ]
    assert lines[3].startswith("error[ADD/broadcast]")


def test_the_example_pass_merges_relus(tmp_path):
    text = "%a:f32[2] = RELU %x:f32[2]\n%b:f32[2] = RELU %a\n%y:f32[2] = RELU %b\noutput %y"
    path = save(tmp_path, text)
    out = tmp_path / "out.model"
    subprocess.run([NNVET.parent / "tests" / "unit" / "merge_relus", path, out], check=True)
    assert run("show", out).stdout.count(b"RELU") == 1
    assert_same_outputs(path, out)


def test_what_tflm_runs_as_declared_is_not_made_empty(tmp_path):
    text = """%b:f32[] %c:f32[1,3] %s:f32[1,3] %n:f32[] = custom "TFLite_Detection_PostProcess" \
    %boxes:f32[1,2,4], %scores:f32[1,2,2], %anchors:f32[2,4]{const} max_detections=0 \
    max_classes_per_detection=1 nms_iou_threshold=0.5 num_classes=1 \
    y_scale=10 x_scale=10 h_scale=5 w_scale=5
    output %b, %c, %s, %n"""
    out, report = rewrite("fix", save(tmp_path, text), "--target=tflm", "--unsafe")
    assert report["verdict"] == "valid"
    assert b"[1,0" not in run("show", out).stdout


def test_the_type_inside_a_sequence_is_refreshed(tmp_path):
    model = onnx_model("g (double[2] x) => (seq(float[2]) y) { y = SequenceConstruct(x) }")
    out, report = rewrite("fix", save(tmp_path, model), "--unsafe")
    assert (kinds(report), report["verdict"]) == (["output-type"], "valid")
    assert b"sequence:f64[2]" in run("show", out).stdout


def test_a_refresh_that_would_add_the_first_error_is_undone(tmp_path):
    text = "%y:f32[2] = ABS %x:f32[2147483647,2147483647,?]\noutput %y"
    _, report = rewrite("fix", save(tmp_path, text.encode()), "--target=onert", name="out.nnvet")
    assert (kinds(report), report["verdict"]) == ([], "valid")


@pytest.mark.parametrize("name", ["out.nnvet", "out.circle"])
def test_no_shape_is_made_of_sizes_that_contradict_each_other(tmp_path, name):
    # The padded tensor is too large with the stored batch, and of unknown size with an open one.
    text = """nnvet 1 circle
        %a:f32[0,6,3] = PAD %x:f32[?=1,4,3], %p:i32[3,2]{data=[0,0,1,20000000,0,20000000]}
        %b:f32[0,6,3] = RELU %a
        %y:f32[0,7,3] = ABS %b
        output %y"""
    out, report = rewrite("fix", save(tmp_path, text.encode(), "in.nnvet"), name=name)
    assert kinds(report) == []
    assert "f32[0,7,3]" in run("show", out).stdout.decode()


def test_shapes_stay_undeclared_if_the_tools_would_then_refuse_a_node(tmp_path):
    model = parse_model("""<ir_version: 8, opset_import: ["": 18, "com.example": 1]>
        g (uint8[n] x) => (int64[1] a, int64[1] b) {
            image = com.example.Decode(x)  sizes = Shape(image)  a, b = Split(sizes) }""")
    _, report = rewrite("fix", save(tmp_path, model))
    assert (report["verdict"], kinds(report)) == ("valid", [])
    assert "Split/no-parts" in rules(report)
