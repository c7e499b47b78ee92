"""What `explain`, `rules` and the remedies say."""

import pytest
from onnx import helper

from support.command import check, errors, run
from support.onnx_parts import model, typed


def test_explain_says_where_xnnpack_differs():
    page = run("explain", "CONV_2D/bias-length").stdout.decode()
    assert "  litert: error; it refuses this model when it allocates tensors\n" in page
    assert "  litert with XNNPACK: error; it can read or write out of bounds" in page
    assert b"XNNPACK" not in run("explain", "CONV_3D/bias-length").stdout


def test_rules_of_one_target_have_its_severities():
    def listed(*flags):
        return {
            tuple(line.split()[:2]) for line in run("rules", *flags).stdout.decode().splitlines()
        }

    assert ("graph/order", "warning") in listed("--target=ort") - listed("--target=onnx")
    assert ("plan/count", "error") in listed("--target=tflm") - listed("--target=litert")
    assert not any(name.startswith("CONV_2D/") for name, _ in listed("--target=ort"))


def test_explain_gives_the_rule_the_runtimes_words_and_the_row():
    page = run("explain", "DEPTH_TO_SPACE/depth").stdout.decode()
    assert page.startswith("DEPTH_TO_SPACE/depth (error for litert)")
    assert "input_channels != output_channels * block_size * block_size" in page
    row, *kernels = run("explain", "DEPTH_TO_SPACE").stdout.decode().split("\n\n")
    assert page.endswith(row + "\n")
    assert kernels[0].startswith("litert with XNNPACK has it")
    assert kernels[1].startswith("tflm has it, with AddDepthToSpace()")
    assert "input: T, rank 4" in page
    assert "block_size: at least 1" in page
    assert run("explain", "ABS/result-shape").stdout.startswith(b"ABS/result-shape (warning")


@pytest.mark.parametrize(
    ("model", "subject"),
    [
        ("%y:f32[2] = ABS %x:i8[2]{scale=1}", "ABS"),
        ("nnvet 1 tosa 1.0\n%y:i8[2] = ADD %x:i8[2], %x", "ADD"),
        ("nnvet 1 onnx\n%y:bool[2] = Relu@13 %x:bool[2]", "Relu@13"),
    ],
)
def test_a_remedy_names_a_command_that_works(model, subject):
    assert f"`nnvet explain {subject}`" in check(model)["diagnostics"][0]["help"]
    assert run("explain", subject).returncode == 0


@pytest.mark.parametrize(
    ("node", "later"),
    [
        ("%y:? = Unsqueeze@12 %x:f32[2], %axes:i64[1]{data=[0]}", 13),
        ("%y:? = ReduceMean@13 %x:f32[2], %axes:i64[1]{data=[0]}", 18),
        ("%y:? = Relu@13 %x:i32[2]", 14),
        ("%y:? = Unsqueeze@12 %x:f32[2], %axes:f32[1]{data=[0]}", None),
        ("%y:? = Unsqueeze@12 %x:f32[2], %axes:i64[1]{data=[0]} axes=[0]", None),
        ("%y:? = Unsqueeze@12 %x:f32[2]", None),
        ("%y:? = Add@13 %a:i8[2], %b:u8[2]", None),
        ("%y:? = Add@13 %a:f32[2], %b:f32[3]", None),
    ],
)
def test_a_remedy_names_the_later_opset_that_a_node_fits(node, later):
    found = check(f"nnvet 1 onnx\n{node}")["diagnostics"]
    helps = [finding["help"] for finding in found if finding["severity"] == "error"]
    named = {text.split(",")[0] if "the node fits" in text else None for text in helps}
    assert named == {later and f"the node fits opset {later}"}


def test_a_remedy_names_what_replaces_an_operator_that_tflm_lacks(tmp_path):
    gelu = "%y:f32[2] = GELU %x:f32[2]"
    [finding] = check(gelu, "--target=tflm")["diagnostics"]
    assert "--resolver. For GELU, x * LOGISTIC(" in finding["help"]
    (tmp_path / "ops.cc").write_text("r.AddBuiltin(BuiltinOperator_GELU, Register_GELU());")
    assert check(gelu, "--target=tflm", f"--resolver={tmp_path}/ops.cc")["verdict"] == "valid"


def test_only_the_first_sentence_of_a_rule_is_a_requirement():
    lines = run("explain", "package/unknown-type").stdout.decode().splitlines()
    assert lines[2:4] == [
        'Requires: A .tflite or .circle model is listed as "tflite" or "circle".',
        "Details: Any other type names a backend's loader.",
    ]


@pytest.mark.parametrize(("others", "hint"), [([], True), (["spare"], False)])
def test_an_undefined_name_suggests_the_one_value_that_nothing_reads(others, hint):
    inputs = [typed(name) for name in ["pixels", *others]]
    content = model(helper.make_node("Relu", ["image"], ["y"]), inputs=inputs)
    [finding] = errors(check(content))
    assert finding["help"].startswith('nothing reads "pixels", which may be meant') == hint


def test_an_attribute_that_became_an_input_is_called_so():
    content = model(helper.make_node("ReduceMean", ["x"], ["y"], axes=[0]), opset=18)
    [finding] = errors(check(content))
    assert finding["message"] == "axes became an input in opset 18, and the model imports 18"
