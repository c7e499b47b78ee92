"""What the command and the Python package say of dynamic sizes."""

import json

import numpy as np
import onnx
import onnxruntime
import pytest

import nnvet
from builders.dynamic import Network, decoder, u_net
from judges.sizes import holds_at
from support.command import check, errors, run, summaries
from support.resizing import outputs_at

DECODER = decoder(2)


def last_line(model, *flags):
    return run("--target", "ort", *flags, "-", input=model).stdout.decode().splitlines()[-1]


@pytest.mark.parametrize(
    ("model", "ending"),
    [
        (u_net(0), "valid for ort"),
        (u_net(4), "valid for ort if height and width are multiples of 16"),
        (decoder(1, traced=8), "but only at seq = 8"),
    ],
    ids=["free", "conditional", "pinned"],
)
def test_the_last_line_says_at_which_sizes_a_model_works(model, ending):
    assert ending in last_line(model)


def one_node(fed, node):
    return f'nnvet 1 onnx\nimport "" 18\ninput %x:f32[{fed}]\n%y:? = {node}\noutput %y'.encode()


def reshaped(fed, shape):
    return one_node(fed, f"Reshape %x, %s:i64[{len(shape)}]{{data={shape}}}")


PATCHES = b"""nnvet 1 onnx
import "" 18
input %x:f32[1,1,h,w]
%p:? = MaxPool %x kernel_shape=[8,8] strides=[8,8]
%y:? = Reshape %p, %s:i64[1]{data=[16]}
output %y"""


@pytest.mark.parametrize(
    ("model", "example"),
    [
        (reshaped("batch,seq", [2, -1]), "batch = 16, seq = 16"),
        (reshaped("batch,seq,8", [2, 5, 8]), "batch = 2, seq = 5"),
        (reshaped("h,w", [784]), "h = 28, w = 28"),
        (PATCHES, "h = 32, w = 32"),
    ],
    ids=["multiple", "product", "square", "patches"],
)
def test_an_intricate_condition_comes_with_sizes_that_work(model, example):
    assert f" (met by {example})" in last_line(model)
    flags = [f"--size={size.replace(' ', '')}" for size in example.split(",")]
    assert last_line(model, *flags, "--ignore=baked-size") == "-: valid for ort"


def test_a_plain_condition_needs_no_example():
    assert last_line(reshaped("n", [2, -1])) == "-: valid for ort if n is a multiple of 2"


def test_sizes_whose_product_is_fixed_are_pinned():
    model = reshaped("batch,seq,8", [2, 5, 8])
    assert summaries(check(model)) == [
        "warning Reshape/pinned-size: batch*seq is declared dynamic, but the model runs only at "
        "batch*seq = 10"
    ]
    assert summaries(check(model, "--size=batch=2", "--size=seq=5")) == []
    assert summaries(check(reshaped("batch,seq,8", [-1, 2, 8]))) == []


def test_a_fault_at_a_given_size_names_no_other():
    [finding] = errors(
        check(one_node("batch,seq", "Add %x, %w:f32[1,2]{data=[1,2]}"), "--size=seq=33")
    )
    assert finding["consequence"] is None


def test_shapes_gives_each_tensor_and_each_condition_once():
    answer = json.loads(run("shapes", "--format", "json", "-", input=u_net(4)).stdout)
    assert answer["complete"]
    assert [each["holds"] for each in answer["conditions"]] == [
        "height % 16 == 0",
        "width % 16 == 0",
    ]
    assert {each["rule"] for each in answer["conditions"]} == {"Concat/shapes"}
    shapes = {each["name"]: each["shape"] for each in answer["values"]}
    assert shapes["v0"] == ["batch", 2, "height // 2", "width // 2"]
    assert shapes == {t.name: list(t.shape) for t in nnvet.shapes(u_net(4)).values}


def test_shapes_and_show_print_inferred_types():
    for command in "shapes", "show":
        assert "f32[batch,2,height//2,width//2]" in run(
            command, "-", input=u_net(1)
        ).stdout.decode().replace(" ", "")


def test_one_input_may_be_given_another_size_under_a_shared_name():
    flags = "--size", "batch=2", "--size", "seq=3", "--size", "past=4", "--size", "total=7"
    assert not errors(check(DECODER, *flags))
    assert errors(check(DECODER, *flags, "--input-shape", "mask=3,7"))


def test_a_range_is_proved_or_answered_with_a_size_that_fails():
    sizes = {"batch": 1, "past": 0, "total": 1}
    assert nnvet.check(DECODER, size=sizes | {"seq": range(1, 65)}).findings == ()
    report = nnvet.check(DECODER, size=sizes | {"seq": range(1, 66)})
    assert not report.valid
    assert "at seq = 65" in report.findings[0].consequence


@pytest.mark.parametrize(
    ("flags", "listed"),
    [
        (("--size", "length=3"), "seq"),
        (("--input-shape", "words=1,2,8"), "tokens"),
        (("--input-shape", "tokens=1,2"), "[batch,seq,8]"),
    ],
)
@pytest.mark.parametrize("command", ["check", "shapes", "needs"])
def test_a_wrong_name_or_rank_is_answered_with_what_the_model_has(command, flags, listed):
    process = run(command, *flags, "-", input=DECODER)
    assert process.returncode == 2
    assert listed in (process.stdout + process.stderr).decode()


@pytest.mark.parametrize(
    "size", ["seq", "seq=", "seq=x", "=3", "seq=5..2", "seq=-1", "seq=1..2..3"]
)
def test_a_malformed_size_is_bad_usage(size):
    process = run("--size", size, "-", input=DECODER)
    assert (process.returncode, process.stdout) == (2, b"")


def test_python_takes_sizes_as_keywords_and_refuses_a_misspelled_one():
    assert nnvet.shapes(u_net(1), batch=1, height=6, width=4)["v0"].shape == (1, 2, 3, 2)
    assert not nnvet.check(u_net(1), height=5)
    with pytest.raises(nnvet.OptionError, match="height"):
        nnvet.check(u_net(1), size={"hieght": 4})


def test_needs_gives_the_cache_as_a_formula_or_a_number():
    def memory(*flags):
        return json.loads(run("needs", "--format=json", *flags, "-", input=DECODER).stdout)[
            "memory"
        ]

    sizes = {"batch": 3, "seq": 5, "past": 7, "total": 12}
    given = memory(*(f"--size={name}={size}" for name, size in sizes.items()))
    assert (
        given["cache"]["bytes"] == eval(memory()["cache"]["bytes"], {}, sizes) == 2 * 3 * 7 * 8 * 4
    )
    assert given["peak_bytes"] == eval(memory()["peak_formula"], {}, sizes)


def test_fix_declares_the_inferred_shapes(tmp_path):
    nnvet.fix(DECODER, tmp_path / "out.onnx")
    model = onnx.load(tmp_path / "out.onnx")
    onnx.checker.check_model(model, full_check=True)
    sizes = model.graph.output[1].type.tensor_type.shape.dim
    assert [size.dim_param or size.dim_value for size in sizes] == ["batch", 2, "seq + past", 4]
    assert nnvet.fix(tmp_path / "out.onnx", tmp_path / "again.onnx").changes == ()


def test_an_expression_past_the_cap_is_unknown_and_draws_no_finding():
    net = Network()
    net.input("x", "a", "b")
    sizes = net.size("x", 0), net.size("x", 1)
    for step in range(2000):
        product = net("Mul", net("Add", *sizes), net("Add", sizes[0], [step]))
        sizes = net("Div", product, [3]), net("Max", net("Mod", product, [7]), sizes[1])
    output = net("ConstantOfShape", sizes[0])
    model = net.finish((output, 1))
    assert summaries(check(model)) == []
    answer = nnvet.shapes(model)
    assert (answer[output].shape, answer.complete) == ((None,), False)


def positions(net):
    return net("Range", 0, net("Squeeze", net.size(net.input("x", "n"), 0)), 1)


def computed_reshape(net):
    rows = net("Sub", net.size(net.input("x", "n"), 0), [5])
    return net("Reshape", "x", net("Concat", rows, [2], axis=0))


def ones(net):
    one = onnx.helper.make_tensor("", onnx.TensorProto.INT64, [1], [1])
    return net("ConstantOfShape", net("Shape", net.input("x", "n")), value=one)


@pytest.mark.parametrize(
    "make",
    [
        computed_reshape,
        lambda net: net("GatherND", net.weights(16, 2), net("Unsqueeze", positions(net), [1])),
        lambda net: net("Gather", net.weights(16, 2), net("Tile", positions(net), [2])),
        lambda net: net("Gather", net.weights(16, 2), net("Clip", positions(net), 0, 20)),
        lambda net: net("Gather", net.weights(16, 2), net("CumSum", ones(net), 0)),
    ],
    ids=["Reshape", "GatherND", "Tile", "Clip", "CumSum"],
)
def test_no_size_that_fails_is_passed_as_proved(make):
    net = Network()
    model = net.finish((make(net), 2))
    assert outputs_at(model, {"n": 40}) is None
    answer = nnvet.shapes(model, "ort")
    assert not answer.complete or not holds_at(answer, {"n": 40})
    assert nnvet.check(model, "ort", n=range(10, 41)).findings


def test_fix_leaves_two_inputs_of_one_name_free_to_differ(tmp_path):
    net = Network()
    towers = [net.input(name, "length") for name in ("x", "z")]
    for _ in range(3):
        towers = [net("Sin", net("Slice", tower, [1], [1 << 40], [0], [2])) for tower in towers]
    model = net.finish((net("Concat", *towers, axis=0), 1))
    nnvet.fix(model, tmp_path / "out.onnx")
    feeds = {"x": np.ones(20, np.float32), "z": np.ones(80, np.float32)}
    assert onnxruntime.InferenceSession(tmp_path / "out.onnx").run(None, feeds)[0].shape == (12,)
