"""Faults that a comparison of outputs can miss, each made to show on the real runtime."""

import numpy
import pytest
from onnx import TensorProto, helper

from builders.schema import named, pack
from builders.text import build
from judges import comparison
from judges.judge import is_installed, judge
from judges.onnx_feeds import ones
from judges.onnx_judges import Question, ask, checker, runtime
from support.command import check, errors
from support.onnx_parts import model, typed

needs_tflm = pytest.mark.skipif(not is_installed("tflm"), reason="tflm has no wheel here")
needs_onert = pytest.mark.skipif(not is_installed("onert"), reason="onert has no wheel here")
# With 7 or 8 the overrun falls on bytes that this build does not need.
DEEP = ",".join(["1"] * 28 + ["2", "3"])
STEP = "{scale=0.125}"


def rules(content, target):
    return [finding["rule"] for finding in errors(check(content, "--target", target))]


@needs_tflm
@pytest.mark.parametrize(
    ("operator", "given", "made", "overruns"),
    [
        ("NEG", "f32[]", "f32[]", True),
        ("ELU", f"i8[]{STEP}", f"i8[]{STEP}", True),
        ("MINIMUM %z:i16[]{scale=0.125},", f"i16[]{STEP}", f"i16[]{STEP}", True),
        ("LOGISTIC", "f32[]", "f32[]", True),
        ("QUANTIZE", "f32[]", f"i8[]{STEP}", True),
        ("LOGISTIC", f"i8[]{STEP}", "i8[]{scale=0.00390625 zero=-128}", False),
        ("LOGISTIC", f"i16[]{STEP}", "i16[]{scale=3.0517578125e-05}", False),
        ("QUANTIZE", f"i16[]{STEP}", "i8[]{scale=0.25}", False),
    ],
)
def test_a_rank_is_refused_where_it_overruns_the_stack(operator, given, made, overruns):
    text = f"%y:{made} = {operator} %x:{given}\noutput %y".replace("[]", f"[{DEEP}]")
    content = pack(build(text))
    assert rules(content, "tflm") == [f"{operator.split()[0]}/rank-overrun"] * overruns
    ruling = judge(content, runtime="tflm")
    assert ruling.crashed if overruns else ruling.runs


@needs_tflm
@pytest.mark.parametrize("zero", [0, -2, 40])
def test_space_to_batch_pads_with_zero_whatever_the_zero_point(zero):
    quantized = f"{{scale=0.5 zero={zero}}}"
    inputs = f"%x:i8[1,1,2,1]{quantized}, %b:i32[2]{{data=[2,1]}}, %p:i32[2,2]{{data=[1,0,0,0]}}"
    content = pack(build(f"%y:i8[2,1,2,1]{quantized} = SPACE_TO_BATCH_ND {inputs}\noutput %y"))
    compared = comparison.compare(content, {}, "tflm")
    [ours], [right] = compared.ruling.outputs.values(), compared.truth.outputs.values()
    assert right.ravel()[:2].tolist() == [zero, zero]
    assert numpy.array_equal(ours, right) == (zero == 0)
    assert rules(content, "tflm") == ["SPACE_TO_BATCH_ND/pad-value"] * (zero != 0)


@needs_onert
@pytest.mark.parametrize(
    ("operator", "size", "stride"),
    [
        ("MAX_POOL_2D", 3, 1),
        ("MAX_POOL_2D", 4, 1),
        ("MAX_POOL_2D", 6, 5),
        ("AVERAGE_POOL_2D", 4, 2),
        ("AVERAGE_POOL_2D", 5, 2),
    ],
)
def test_onert_fails_on_a_valid_pool_whose_window_is_over_a_stride_too_long(operator, size, stride):
    options = f"padding=VALID stride_w=1 stride_h={stride} filter_width=1 filter_height={size}"
    text = f"%y:f32[1,0,3,1] = {operator} %x:f32[1,2,3,1] {options}\noutput %y"
    content = pack(named(build(text)))
    fails = size - 2 > stride
    assert rules(content, "onert") == [f"{operator}/window"] * fails
    assert judge(content, runtime="onert").runs != fails


def heard(content, feeds):
    """Whether the checker and ONNX Runtime take it, and whether nnvet does for each."""
    question = Question(content, feeds)
    judged = checker(question).accepts, ask(runtime, [question])[0].accepts
    return judged, (not rules(content, "onnx"), not rules(content, "ort"))


@pytest.mark.parametrize("opset", [23, 24, 25])
def test_bfloat16_attention_is_standard_but_has_no_kernel(opset):
    shape, element = [1, 2, 3, 4], TensorProto.BFLOAT16
    ports = {"inputs": [typed("x", shape, element)], "outputs": [typed("y", shape, element)]}
    content = model(helper.make_node("Attention", ["x"] * 3, ["y"]), opset=opset, ir=11, **ports)
    assert heard(content, {"x": ones(element, shape)}) == ((True, False), (True, False))


@pytest.mark.parametrize("shape", [[], [1], [2], [1, 1]])
@pytest.mark.parametrize("training", [False, True])
def test_the_training_mode_of_dropout_is_a_scalar(shape, training):
    mode = helper.make_tensor("t", TensorProto.BOOL, shape, [training] * int(numpy.prod(shape)))
    content = model(helper.make_node("Dropout", ["x", "", "t"], ["y"]), constants=[mode])
    judged, ours = heard(content, {"x": ones(TensorProto.FLOAT, [2])})
    assert judged == ours == (not shape, not shape)


MAKERS = {
    "constructed": ([helper.make_node("SequenceConstruct", ["x"] * 3, ["s"])], 3),
    "split": ([helper.make_node("SplitToSequence", ["x"], ["s"])], 2),
    "empty": ([helper.make_node("SequenceEmpty", [], ["s"])], 0),
    "grown": (
        [
            helper.make_node("SequenceEmpty", [], ["e"]),
            helper.make_node("SequenceInsert", ["e", "x"], ["s"]),
        ],
        1,
    ),
    "shrunk": (
        [
            helper.make_node("SequenceConstruct", ["x"] * 3, ["e"]),
            helper.make_node("SequenceErase", ["e"], ["s"]),
        ],
        2,
    ),
}


@pytest.mark.parametrize("maker", MAKERS)
@pytest.mark.parametrize("operator", ["SequenceAt", "SequenceErase", "SequenceInsert"])
def test_a_position_lies_in_its_sequence(maker, operator):
    nodes, length = MAKERS[maker]
    inputs = ["s", "x", "p"] if operator == "SequenceInsert" else ["s", "p"]
    nodes = [*nodes, helper.make_node(operator, inputs, ["y"])]
    outputs = [helper.make_empty_tensor_value_info("y")]
    contents = [
        model(*nodes, outputs=outputs, constants=[helper.make_tensor("p", 7, [], [position])])
        for position in range(-length - 1, length + 2)
    ]
    feeds = {"x": ones(TensorProto.FLOAT, [2])}
    runs = [answer.accepts for answer in ask(runtime, [Question(c, feeds) for c in contents])]
    assert [not rules(content, "ort") for content in contents] == runs
    assert runs.count(False) >= 2
