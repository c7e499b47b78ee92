"""Small models that use every part of their format, for tests that try each field."""

import numpy as np
import onnx
from ai_edge_litert import schema_py_generated as fb
from onnx import TensorProto, helper, numpy_helper

from builders.schema import named, pack
from builders.text import build
from support.rewriting import binary

FLOAT = TensorProto.FLOAT

_FLAT = """graph "main"
input %x:f32[?=1,4], %go:bool[]
%q:i8[?=1,4]{scale=0.3 zero_point=7} = QUANTIZE %x
value %w:i8[3,4]{const scale=[0.1,0.2,0.3] zero_point=[0,0,0]}
value %b:i32[3]{data=[500,600,700] scale=[0.03,0.06,0.09] zero_point=[0,0,0]}
%dense:i8[?=1,3]{scale=0.7 zero_point=5} = FULLY_CONNECTED %q, %w, %b
%f:f32[?=1,3] = DEQUANTIZE %dense
%leaky:f32[?=1,3] = LEAKY_RELU %f alpha=0.3
%scaled:f32[?=1,3] = MUL %leaky, %k:f32[]{data=[2.5]}
%flat:f32[3] = RESHAPE %scaled, %shape:i32[1]{data=[3]}
%own:f32[3] = custom "Own" %flat
%y:f32[3] = IF %go, %own then_subgraph_index=1 else_subgraph_index=1
%ids:i64[2] = ADD %tokens:i64[2]{data=[1000,2000]}, %more:i64[2]
%words:string[1] = GATHER %vocabulary:string[2]{data=["first word","second word"]}, %at:i32[1]
value %sparse:f32[2,2]{bytes=8 order=[0,1] dense=2 segments=[0,1,2] indices=[1,0]}
%full:f32[2,2] = DENSIFY %sparse
output %y, %ids, %words, %full
signature "serve" input "x"=%x output "y"=%y

graph "branch"
%r:f32[3] = ADD %a:f32[3], %c:f32[3]{data=[1.5,2.5,3.5]}
output %r
"""

_TOSA = """nnvet 1 tosa 1.0
input %x:i8[1,2,2,1], %go:bool[]
%w:i8[2,2,2,1]{data=[1,2,3,4,5,6,7,8]} = CONST
%b:i32[2]{data=[500,600]} = CONST
%zp:i8[1]{data=[3]} = CONST
%acc:i32[1,1,1,2] = CONV2D %x, %w, %b, %zp, %zp pad=[0,0,0,0] stride=[1,1] dilation=[1,1] \
acc_type=i32
%shape:shape[1]{data=[2]} = CONST_SHAPE
%flat:i32[2] = RESHAPE %acc, %shape
%f:f32[2] = CAST %flat
%y:f32[2] = CLAMP %f min_val="\\x00\\x00\\xa0\\xc0" max_val="\\x00\\x00\\x60\\x40" \
nan_mode=PROPAGATE
output %y
"""


def flat(dialect):
    model = named(build(f"nnvet 1 {dialect}\n{_FLAT}"))
    model.description = "a description"
    model.buffers.append(fb.BufferT(data=list(b"labels and licences")))
    model.metadata = [fb.MetadataT(name="about the model", buffer=len(model.buffers) - 1)]
    for tensor in model.subgraphs[0].tensors:
        if tensor.quantization:
            vars(tensor.quantization).update(min=[-1.5], max=[2.5])
    codes = model.operatorCodes
    [own] = [node for node in model.subgraphs[0].operators if codes[node.opcodeIndex].customCode]
    own.customOptions = list(b"the custom kernel's weights")
    return pack(model) + b"a vendor's trailer.."


def tosa():
    return binary(_TOSA) + b"a vendor's trailer.."


def _info(name, *shape, element=FLOAT):
    return helper.make_tensor_value_info(name, element, shape)


def _floats(name, *items):
    return numpy_helper.from_array(np.array(items, np.float32), name)


def _branch(name):
    node = helper.make_node("Add", ["called", f"{name}_bias"], [f"{name}_sum"])
    outputs = [_info(f"{name}_sum", "batch", 2)]
    return helper.make_graph([node], name, [], outputs, [_floats(f"{name}_bias", 1.5, 2.5)])


def _sparse(name):
    indices = numpy_helper.from_array(np.array([1], np.int64), f"{name}_indices")
    return helper.make_sparse_tensor(_floats(name, 4.5), indices, [2])


def _private_node():
    """It has an attribute of each type."""
    kind = helper.make_tensor_type_proto(FLOAT, ["width"])
    items = [0.5, 7, "word", _floats("held", 1.5), _branch("held"), _sparse("thin"), kind]
    attributes = {f"one{i}": item for i, item in enumerate(items)}
    attributes |= {f"many{i}": [item] for i, item in enumerate(items)}
    return helper.make_node("Private", ["chosen"], ["private"], domain="com.acme", **attributes)


def _function():
    inner = helper.make_node("LeakyRelu", ["from"], ["leaked"])
    inner.attribute.append(helper.make_attribute_ref("alpha", onnx.AttributeProto.FLOAT))
    nodes = [
        inner,
        helper.make_node("Constant", [], ["gain"], value=_floats("gain", 2.5)),
        helper.make_node("Mul", ["leaked", "gain"], ["to"]),
    ]
    return helper.make_function(
        "local", "Leak", ["from"], ["to"], nodes, [helper.make_opsetid("", 18)],
        attribute_protos=[helper.make_attribute("alpha", 0.3)], value_info=[_info("gain", 1)],
    )  # fmt: skip


def _nodes():
    node = helper.make_node
    ml = {"domain": "ai.onnx.ml"}
    return [
        node("Add", ["x", "bias"], ["biased"]),
        node("Add", ["biased", "scattered"], ["summed"]),
        node("Constant", [], ["offsets"], value_floats=[1.5, 2.5]),
        node("Constant", [], ["thin"], sparse_value=_sparse("thin_values")),
        node("Constant", [], ["count"], value_int=1000),
        node("Constant", [], ["word"], value_string="a word"),
        node("Sum", ["summed", "offsets", "thin"], ["moved"]),
        node("Leak", ["moved"], ["called"], domain="local", alpha=0.7),
        node("If", ["go"], ["chosen"], then_branch=_branch("yes"), else_branch=_branch("no")),
        _private_node(),
        node("Reshape", ["chosen", "shape"], ["rows"]),
        node("QuantizeLinear", ["rows", "scale", "zero"], ["quantized"]),
        node("LinearClassifier", ["rows"], ["label", "scores"], coefficients=[1.5] * 4,
             intercepts=[0.5, 0.7], classlabels_strings=["cat", "dog"], **ml),
        node("LabelEncoder", ["label"], ["y"], keys_strings=["cat"], values_int64s=[77], **ml),
        node("ZipMap", ["scores"], ["map"], classlabels_int64s=[11, 12], **ml),
    ]  # fmt: skip


def _containers():
    tensor = helper.make_tensor_type_proto(FLOAT, [2])
    types = {
        "sequence": helper.make_sequence_type_proto(tensor),
        "optional": helper.make_optional_type_proto(tensor),
        "table": helper.make_map_type_proto(TensorProto.INT64, tensor),
        "thinned": helper.make_sparse_tensor_type_proto(FLOAT, [2]),
    }
    return [helper.make_value_info(name, kind) for name, kind in types.items()]


def onnx_model():
    constants = [
        _floats("bias", 1.5, 2.5),
        helper.make_tensor("shape", TensorProto.INT64, [2], [-1, 2]),
        helper.make_tensor("scale", FLOAT, [], [0.3]),
        helper.make_tensor("zero", TensorProto.INT8, [], [5]),
    ]
    inputs = [_info("x", "batch", 2), _info("go", element=TensorProto.BOOL), *_containers()]
    outputs = [_info("y", "batch", element=TensorProto.INT64), _info("private", 2)]
    graph = helper.make_graph(_nodes(), "main", inputs, outputs, constants)
    graph.sparse_initializer.append(_sparse("scattered"))
    graph.value_info.append(_info("biased", "batch", 2))
    opsets = {"": 18, "ai.onnx.ml": 3, "com.acme": 1, "local": 1, "unused": 1}
    imports = [helper.make_opsetid(domain, version) for domain, version in opsets.items()]
    return helper.make_model(graph, opset_imports=imports, functions=[_function()], ir_version=10)


def messages_in(message):
    """The message, and each one inside it."""
    yield message
    for field, content in message.ListFields():
        if field.message_type:
            for inner in content if field.is_repeated else [content]:
                yield from messages_in(inner)
