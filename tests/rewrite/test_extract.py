"""An excerpt has the fault that the whole model had, and with --strip-weights little else."""

import numpy as np
import onnx
import pytest
from onnx.parser import parse_model

from judges.outputs import outcome_of
from support.command import run
from support.onnx_parts import model as onnx_model
from support.onnx_parts import typed
from support.rewriting import kinds, refusal, rewrite, rules, save

SECRET = np.float32(1234.5).tobytes()
NETWORK = """
graph 0 "secret_graph"
input %x:f32[1,2,3]{name="secret_input"}
%a:f32[1,2,3]{name="secret_a"} = MUL %x, %w:f32[3]{name="secret_w" data=[1234.5,1,1]}
%shape:i32[3] = SHAPE %a out_type=i32
%wrong:i32[3] = ADD %shape, %one:i32[3]{data=[0,0,1]}
%b:f32[1,2,4]{name="secret_b"} = RESHAPE %a, %wrong
%y:f32[1,2,4] = ADD %b, %v:f32[1]{data=[1234.5]}
output %y
signature "secret_key" input "secret_in"=%x output "secret_out"=%y
"""
LOOP = """
graph
%y:i32[] = IF %c:bool[], %x:i32[] then_subgraph_index=1 else_subgraph_index=1
%z:i32[] = IF %c, %y then_subgraph_index=2 else_subgraph_index=2
output %z
graph
%y:i32[] = ABS %x:i32[]
output %y
graph
%y:i32[] = LOGISTIC %x:i32[]
output %y
"""
ONNX = parse_model("""<ir_version: 8, opset_import: ["": 13], doc_string: "secret">
secret_graph (float[secret_n,3] secret_x) => (float[secret_n,2] y)
<float[3] secret_w = {1234.5, 1, 1}, float[4,2] v = {1234.5, 1, 1, 1, 1, 1, 1, 1}> {
    secret_a = Mul(secret_x, secret_w)
    k = Constant<value = float[3] {1234.5, 1, 1}>()
    b = Add(secret_a, k)
    y = MatMul(b, v)
}""")
ONNX.graph.node[0].doc_string = ONNX.graph.input[0].doc_string = "secret"
ONNX.graph.initializer[0].doc_string = ONNX.graph.node[1].attribute[0].doc_string = "secret"


def shown(path):
    return run("show", path).stdout.decode()


@pytest.mark.parametrize("flags", [[], ["--strip-weights"]])
@pytest.mark.parametrize(
    ("model", "place", "rule"),
    [
        (NETWORK, ["--node=3"], "RESHAPE/element-count"),
        (LOOP, ["--node=1"], "LOGISTIC/type"),
        (LOOP, ["--graph=2", "--node=0"], "LOGISTIC/type"),
        (ONNX, ["--node=3"], "MatMul/inner-size"),
    ],
)
def test_the_runtime_gives_the_same_error(tmp_path, model, place, rule, flags):
    path = save(tmp_path, model)
    out, report = rewrite("extract", path, *place, *flags)
    assert rules(report) == [rule]
    whole, excerpt = outcome_of(path), outcome_of(out)
    assert whole.failure and excerpt.failure
    # Only the whole model says which node has called the faulty one.
    assert excerpt.wording.split("failed to")[0] == whole.wording.split("failed to")[0]


def test_computed_sizes_become_constants_and_only_called_graphs_stay(tmp_path):
    out, _ = rewrite("extract", save(tmp_path, NETWORK), "--node=3")
    assert "i32[3]{data=[1,2,4]}" in shown(out) and "= SHAPE" not in shown(out)
    out, _ = rewrite("extract", save(tmp_path, LOOP), "--node=1")
    assert "then_subgraph_index=1" in shown(out) and "ABS" not in shown(out)


@pytest.mark.parametrize("model", [NETWORK, ONNX])
def test_stripping_leaves_no_weight_and_no_name(tmp_path, model):
    path = save(tmp_path, model)
    whole, _ = rewrite("extract", path, "--node=0-3", name="whole.model")
    assert SECRET in whole.read_bytes() and b"secret" in whole.read_bytes()
    out, report = rewrite("extract", path, "--node=0-3", "--strip-weights")
    assert SECRET not in out.read_bytes() and b"secret" not in out.read_bytes()
    assert kinds(report) == ["weights-kept"]
    assert report["errors"] == 1


def test_stripping_drops_the_notes_on_options(tmp_path):
    model = parse_model("""<ir_version: 8, opset_import: ["": 13]>
        g (float[2] x) => (float[2] y) { y = LeakyRelu<alpha = 0.5>(x) }""")
    model.graph.node[0].attribute[0].doc_string = "secret"
    out, _ = rewrite("extract", save(tmp_path, model), "--node=0", "--strip-weights")
    assert b"secret" not in out.read_bytes() and "alpha=0.01" in shown(out)


def test_stripping_keeps_floats_that_shapes_rest_on_and_zeroes_a_small_bias(tmp_path):
    model = parse_model("""<ir_version: 8, opset_import: ["": 13]>
        g (float[1,1,2,2] x) => (float[1,1,4,4] y) <float[4] s = {1, 1, 2, 2}, float[1] b = {7}> {
            a = Resize(x, , s)  y = Add(a, b) }""")
    out, _ = rewrite("extract", save(tmp_path, model), "--to=y", "--strip-weights")
    kept = [onnx.numpy_helper.to_array(each).tolist() for each in onnx.load(out).graph.initializer]
    assert sorted(kept) == [[0], [1, 1, 2, 2]]


def test_a_range_has_what_lies_between_and_the_constants_that_nodes_give(tmp_path):
    out, report = rewrite("extract", save(tmp_path, ONNX), "--from=secret_a", "--to=b")
    model = onnx.load(out)
    onnx.checker.check_model(model, full_check=True)
    assert report["diagnostics"] == []
    assert [node.op_type for node in model.graph.node] == ["Constant", "Add"]
    assert [each.name for each in model.graph.input] == ["secret_a"]
    assert not model.graph.initializer


def test_a_node_of_a_local_function_becomes_a_model(tmp_path):
    model = parse_model("""<ir_version: 8, opset_import: ["": 13, "f": 1]>
        g (float[2] x, float[3] w) => (float[2] y) { y = f.Sum(x, w) }
        <domain: "f", opset_import: ["": 13]> Sum (a, b) => (c) { c = Add(a, b) }""")
    for place in ["--node=0"], ["--graph=1", "--node=0"]:
        _, report = rewrite("extract", save(tmp_path, model), *place)
        assert "Add/broadcast" in rules(report)


def test_a_tosa_node_takes_its_constants_and_blocks_along(tmp_path):
    text = """nnvet 1 tosa
        %a:f32[2] = ADD %x:f32[2], %w:f32[2]{data=[1234.5,1]}
        %y:f32[2] = COND_IF %c:bool[], %a then_graph=1 else_graph=1
        output %y
        graph
        %t:f32[2] = MUL %p:f32[2], %k:f32[3]{data=[1234.5,1,1]}, %s:i8[1]{data=[0]}
        output %t"""
    out, report = rewrite("extract", save(tmp_path, text), "--node=2", "--strip-weights")
    assert rules(report) == ["MUL/broadcast"]
    assert SECRET not in out.read_bytes() and "ADD" not in shown(out)


def test_external_data_is_taken_in(tmp_path):
    model = onnx.ModelProto()
    model.CopyFrom(ONNX)
    for tensor in model.graph.initializer:
        tensor.CopyFrom(
            onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(tensor), tensor.name)
        )
    path = tmp_path / "in.onnx"
    onnx.save(model, path, save_as_external_data=True, location="weights", size_threshold=0)
    out, _ = rewrite("extract", path, "--node=0")
    assert SECRET in out.read_bytes() and b"weights" not in out.read_bytes()


def test_an_excerpt_in_text_form_has_the_fault_too(tmp_path):
    out, report = rewrite("extract", save(tmp_path, NETWORK), "--node=3", name="out.nnvet")
    assert out.read_text().startswith("nnvet 1 tflite")
    assert rules(report) == ["RESHAPE/element-count"]


def test_a_fault_that_needs_other_nodes_is_said_to_be_lost(tmp_path):
    text = "value %a:f32[2]\n%y:f32[2] = NEG %a\n%a = ABS %x:f32[2]\noutput %y"
    _, report = rewrite("extract", save(tmp_path, text), "--node=0")
    assert kinds(report) == ["fault-lost"]
    assert "the rule graph/order;" in report["changes"][0]["message"]


def with_cancelling_sizes(nodes):
    """The last size of `flat` is 8, which shows only once `n` has cancelled."""
    return parse_model(f"""<ir_version: 8, opset_import: ["" : 17]>
        g (float[n,m,2,4] x, float[7,8] w) => (float[n,m,8] y)
        <int64[1] rest = {{-1}}> {{
          front = Shape<end = 2>(x)
          joined = Concat<axis = 0>(front, rest)
          flat = Reshape(x, joined)
          {nodes} }}""").SerializeToString()


@pytest.mark.parametrize("flags", [[], ["--strip-weights"]])
def test_a_fault_that_only_the_dynamic_sizes_show_is_kept(tmp_path, flags):
    source = save(tmp_path, with_cancelling_sizes("y = MatMul(flat, w)"))
    _, report = rewrite("extract", source, "--node=3", *flags)
    assert rules(report) == ["MatMul/inner-size"] and "fault-lost" not in kinds(report)


def test_a_fault_between_dynamic_sizes_is_said_to_be_lost(tmp_path):
    nodes = "twice = Concat<axis = 1>(flat, flat) y = Concat<axis = 0>(flat, twice)"
    _, report = rewrite("extract", save(tmp_path, with_cancelling_sizes(nodes)), "--node=4")
    assert kinds(report) == ["fault-lost"]


def feeding_a_size(nodes):
    return parse_model(f"""<ir_version: 8, opset_import: ["" : 17]>
        g (float[1,5,4] boxes, float[1,1,5] scores, int32[1] most, int64[n] sizes) => (int64 y)
        <int64[1] three = {{3}}> {{ {nodes} y = Size(a) }}""").SerializeToString()


@pytest.mark.parametrize(
    ("node", "element", "rank"),
    [
        ("a = NonMaxSuppression(boxes, scores, most)", onnx.TensorProto.INT64, 2),
        ("a = Add(boxes, scores)", onnx.TensorProto.FLOAT, 3),
        ("a = Reshape(boxes, three)", onnx.TensorProto.FLOAT, 1),
        ("a = Tile(sizes, most)", onnx.TensorProto.INT64, 1),
    ],
)
def test_the_result_of_a_faulty_node_is_declared(tmp_path, node, element, rank):
    out, report = rewrite("extract", save(tmp_path, feeding_a_size(node)), "--node=0")
    assert kinds(report) == [] and len(rules(report)) == 1
    onnx.checker.check_model(out)
    declared = onnx.load(out).graph.output[0].type.tensor_type
    assert (declared.elem_type, len(declared.shape.dim)) == (element, rank)


def test_an_output_of_no_known_rank_is_said_to_add_a_fault(tmp_path):
    path = save(tmp_path, feeding_a_size("a = Reshape(boxes, sizes)"))
    _, report = rewrite("extract", path, "--node=0")
    assert (kinds(report), rules(report)) == (["fault-added"], ["graph/untyped"])


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ([], "give either --node, or --from and --to"),
        (["--node=5"], "there is no node 5; the graph has 5"),
        (["--node=2-2000000000"], "there is no node 2000000000"),
        (["--node=3-1"], "ends before it starts"),
        (["--node=-1"], "bad node number"),
        (["--to=nothing"], "the graph has no value 'nothing'"),
        (["--from=secret_b", "--to=secret_a"], "no node lies between those values"),
        (["--node=0", "--graph=1"], "the model has no graph '1'"),
        (["--node=0", "--target=ort"], "which ort does not read"),
    ],
)
def test_a_wrong_request_is_refused(tmp_path, flags, complaint):
    assert complaint in refusal("extract", save(tmp_path, NETWORK), *flags)


def test_stripping_empties_strings(tmp_path):
    text = '%y:string[1] = GATHER %w:string[2]{data=["secret","words"]}, %i:i32[1]\noutput %y'
    out, report = rewrite("extract", save(tmp_path, text), "--node=0", "--strip-weights")
    assert report["verdict"] == "valid"
    assert b"secret" not in out.read_bytes()
    assert b'data=["",""]' in run("show", out).stdout


@pytest.mark.parametrize("shapes", [([3], [1, 3]), ([1, 3], [3])])
def test_a_repeated_input_has_the_type_that_was_checked(tmp_path, shapes):
    inputs = [typed("x", shape) for shape in shapes]
    path = save(tmp_path, onnx_model(inputs=inputs, outputs=[typed("y", [None])]))
    out, _ = rewrite("extract", path, "--node=0")
    assert f"input %0:f32{shapes[-1]}".replace(", ", ",").encode() in run("show", out).stdout


def test_a_damaged_model_that_contradicts_itself_is_refused(tmp_path):
    unknown = typed("y")
    unknown.type.tensor_type.elem_type = 999
    path = save(tmp_path, onnx_model(inputs=[typed("x"), typed("y")], outputs=[unknown]))
    assert "damaged in a way that writing would change" in refusal("extract", path, "--node=0")


@pytest.mark.parametrize("flags", [[], ["--strip-weights"]])
def test_what_the_operators_of_onnx_runtime_give_has_a_type(tmp_path, flags):
    model = parse_model("""<ir_version: 8, opset_import: ["" : 17, "com.microsoft" : 1]>
        g (float[2,3] x) => (float[2,3] y) {
            a = com.microsoft.Gelu(x)  b = com.microsoft.Gelu(a)  y = Neg(b) }""")
    out, _ = rewrite("extract", save(tmp_path, model), "--node=1", *flags)
    graph = onnx.load_from_string(out.read_bytes()).graph
    assert [port.type for port in [*graph.input, *graph.output]] == [typed("", [2, 3]).type] * 2


def test_a_result_of_unknown_type_gets_no_shape(tmp_path):
    model = onnx.parser.parse_model("""<ir_version: 8, opset_import: ["": 13]>
        g (uint8[2] x) => (uint8[2] y) { a = Cos(x)  y = Identity(a) }""")
    out, _ = rewrite("extract", save(tmp_path, model), "--node", "0")
    assert not onnx.load(out).graph.output[0].type.tensor_type.HasField("shape")
