"""Models in which many parts meet one large part, so that careless work would be their product."""

import itertools
import json
import struct

import numpy as np
from ai_edge_litert import schema_py_generated as fb
from onnx import TensorProto, helper, numpy_helper

from builders.schema import pack
from builders.text import build
from support.outsized import Shared, field, onnx_file

FLOAT = TensorProto.FLOAT
node = helper.make_node
info = helper.make_tensor_value_info


def _model(nodes, inputs, outputs, initializers=(), functions=()):
    imports = [helper.make_opsetid("", 17), helper.make_opsetid("own", 1)]
    graph = helper.make_graph(nodes, "g", inputs, outputs, list(initializers))
    model = helper.make_model(graph, opset_imports=imports, functions=functions, ir_version=8)
    return model.SerializeToString()


def _listed(pattern, count):
    return ", ".join(pattern.format(i) for i in range(count))


def long_size_name(count):
    """Each finding quotes a shape with a long named size."""
    nodes = [node("Add", ["x", "z"], [f"y{i}"]) for i in range(count)]
    inputs = [info("x", FLOAT, ["n" * (20 * count), 2]), info("z", FLOAT, [3])]
    return _model(nodes, inputs, [info("y0", FLOAT, [None, None])])


def stale_results_of_wide_call(count):
    return (
        f"input %p:bool[], %x:f32[2]\n{_listed('%y{}:f32[3]', count)} = IF %p, "
        f"{_listed('%x', count)} then_subgraph_index=1 else_subgraph_index=1\noutput %y0\n"
        f"graph 1\ninput {_listed('%a{}:f32[2]', count)}\noutput {_listed('%a{}', count)}\n"
    ).encode()


def function_called_alike(count):
    names = ["x", *(f"t{i}" for i in range(999)), "y"]
    body = [node("Relu", [a], [b]) for a, b in itertools.pairwise(names)]
    function = helper.make_function("own", "f", ["x"], ["y"], body, [helper.make_opsetid("", 17)])
    nodes = [node("f", ["x"], [f"y{i}"], domain="own") for i in range(count)]
    return _model(nodes, [info("x", FLOAT, [2])], [info("y0", FLOAT, [2])], functions=[function])


def wide_source_of_shapes(count):
    """For glow: each Reshape traces its shape back through one wide node."""
    one = numpy_helper.from_array(np.ones(1, np.float32), "c")
    nodes = [node("Sum", ["c"] * (10 * count) + ["s"], ["f"]), node("Cast", ["f"], ["m"], to=7)]
    nodes += [node("Reshape", ["x", "m"], [f"y{i}"]) for i in range(count)]
    inputs = [info("x", FLOAT, [1]), info("s", FLOAT, [1])]
    return _model(nodes, inputs, [info("y0", FLOAT, [1])], [one])


def dead_readers_of_wide_split(count):
    nodes = [node("Split", ["x"], [f"p{i}" for i in range(count)])]
    nodes += [node("Relu", [f"p{i}"], [f"y{i}"]) for i in reversed(range(count))]
    return _model(nodes, [info("x", FLOAT, [count])], [info(f"y{count - 1}", FLOAT, [1])])


def backward_tosa_copies(count):
    values = "".join(f"value %v{i + 1}:i32[1]\n" for i in range(count))
    copies = "".join(f"%v{i + 1} = IDENTITY %v{i}\n" for i in reversed(range(count)))
    return (
        f"nnvet 1 tosa 1.0\ninput %v0:i32[1]\n{values}{copies}"
        f"%y:i32[{count}] = CONCAT {_listed('%v{}', count + 1)[5:]} axis=0\noutput %y\n"
    ).encode()


def late_tosa_operands(count):
    lines = "".join(f"%v{i + 1}:i32[1] = MUL %v{i}, %one, %s\n" for i in range(count))
    return (
        "nnvet 1 tosa 1.0\nvalue %v0:i32[1]{data=[1]}\nvalue %one:i32[1]{data=[1]}\n"
        f"%s:i8[1] = IDENTITY %z:i8[1]{{data=[0]}}\n{lines}output %v{count}\n"
    ).encode()


def dynamic_tosa_chain(count):
    lines = "".join(f"%v{i + 1}:f32[?] = RESHAPE %v{i}, %all\n" for i in range(count))
    return (
        "nnvet 1 tosa 1.0\ninput %v0:f32[?]\nvalue %all:shape[1]{data=[-1]}\n"
        f"{lines}output %v{count}\n"
    ).encode()


def failed_tosa_branches(count):
    """The sum overflows, so each branch is passed over."""
    call = "%y{}:i32[1] = COND_IF %p, %q then_graph=1 else_graph=1\n"
    return (
        "nnvet 1 tosa 1.0\nvalue %p:bool[1]{data=[1]}\nvalue %m:i32[1]{data=[2147483647]}\n"
        f"%q:i32[1] = ADD %m, %m\n{''.join(call.format(i) for i in range(count))}"
        f"output {_listed('%y{}', count)}\ngraph 1\ninput %a:i32[1]\noutput %a\n"
    ).encode()


def wide_vtable(count):
    """All tensors share a vtable of 32,000 empty slots."""

    class Wide:
        def Pack(self, builder):
            builder.StartObject(32_000)
            builder.PrependUint8Slot(31_999, 1, 0)
            return builder.EndObject()

    model = build("%y:f32[2] = ABS %x:f32[2]\nvalue %dead:f32[1]\noutput %y")
    graph = model.subgraphs[0]
    graph.tensors += [Shared(Wide())] * count
    graph.inputs = np.array([*graph.inputs, *range(3, count + 3)], np.int32)
    data = bytearray(pack(model))
    start = data.index(bytes(60_000)) - 4
    while data[start : start + 2] != struct.pack("<H", 64_004):
        start += 1
    data[start + 64_002 : start + 64_004] = bytes(2)
    return bytes(data)


def shared_name_in_excerpt(count):
    model = build("%y:f32[1] = ADD_N %x:f32[1], %x\noutput %y")
    graph = model.subgraphs[0]
    graph.tensors += [Shared(fb.TensorT(shape=[1], name="n" * 20 * count))] * count
    graph.operators[0].inputs = np.arange(2, count + 2, dtype=np.int32)
    graph.inputs = graph.operators[0].inputs
    return pack(model)


def many_function_imports(count):
    imports = [helper.make_opsetid(f"d{i}", 1) for i in range(count)]
    imports.append(helper.make_opsetid("", 17))
    function = helper.make_function("own", "f", ["x"], ["y"], [node("Relu", ["x"], ["y"])], imports)
    ends = [[info(name, FLOAT, [2])] for name in "xy"]
    graph = helper.make_graph([node("f", ["x"], ["y"], domain="own")], "g", *ends)
    imports = [*imports, helper.make_opsetid("own", 1)]
    model = helper.make_model(graph, opset_imports=imports, functions=[function], ir_version=8)
    return model.SerializeToString()


def clashing_weights(count):
    """Each Add has an f64 weight, and an f32 input once the one before it is mended."""
    nodes = [node("Add", [f"a{i}", "w"], [f"a{i + 1}"]) for i in range(count)]
    ends = [[info(name, FLOAT, [1])] for name in ("a0", f"a{count}")]
    weight = helper.make_tensor("w", TensorProto.DOUBLE, [1], [1])
    graph = helper.make_graph(nodes, "g", *ends, [weight])
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)]).SerializeToString()


def long_name_behind_copy(count):
    name = "n" * 20 * count
    nodes = [node("Identity", [name], ["a"]), node("Sum", ["a"] * count, ["y"])]
    return _model(nodes, [info(name, FLOAT, [1])], [info("y", FLOAT, [1])])


def deep_captures(count):
    """The innermost of 30 nested graphs reads each value of the outermost."""
    names = [f"{i:x}" for i in range(count)]
    out = field(12, field(1, b"r0"))
    total = field(
        1, b"".join(field(1, n.encode()) for n in names) + field(2, b"r0") + field(4, b"Sum")
    )
    graph = total + field(2, b"g") + out

    def branch(name, body):
        return field(5, field(1, name) + b"\xa0\x01\x05" + field(6, body))

    other = field(1, field(1, b"x") + field(2, b"e_") + field(4, b"Relu"))
    other += field(2, b"g") + field(12, field(1, b"e_"))
    for level in range(1, 31):
        result = b"r%d" % level
        choice = field(1, b"p") + field(2, result) + field(4, b"If")
        choice += branch(b"then_branch", graph) + branch(b"else_branch", other)
        graph = field(1, choice) + field(2, b"g")
        graph += field(12, field(1, result)) if level < 30 else b""
    head = helper.make_graph(
        [node("Split", ["x"], names)], "g",
        [info("x", FLOAT, [count]), info("p", TensorProto.BOOL, [])], [info("r30", FLOAT, [None])],
    )  # fmt: skip
    return onnx_file(head.SerializeToString() + graph)


def needed_constants_beside_wide_node(count):
    """No shape can be zeroed, so each is tried alone, and each trial checks the wide node."""
    shapes = [numpy_helper.from_array(np.array([2], np.float32), f"s{i}") for i in range(1000)]
    nodes = [node("Resize", ["x", "", f"s{i}"], [f"y{i}"]) for i in range(1000)]
    nodes.append(node("Sum", ["x"] * count, ["y"]))
    return _model(nodes, [info("x", FLOAT, [1])], [info("y", FLOAT, [1])], shapes)


def signature_on_result(count):
    readers = "".join(f"%d{i}:f32[1] = ABS %y\n" for i in range(count))
    bindings = ", ".join(f'"{i}"=%y' for i in range(count))
    return (
        f'%y:f32[1] = ABS %x:f32[1]\n{readers}output %y\nsignature "s" input {bindings}\n'.encode()
    )


def repeated_input(count):
    return (
        f'input %a:f32[1]\ninput {_listed("%a", count)}\ninput %b:f32[?=1]{{name="b"}}\n'
        "%y:f32[?=1] = ADD %a, %b\noutput %y\n"
    ).encode()


def repeated_member(folder, members, faults=20_000):
    """An nnpackage that lists one faulty model many times."""
    model = build("%y:f32[2] = ADD_N %x:f32[2], %x\noutput %y")
    model.subgraphs[0].operators[0].inputs = np.full(faults, 99, np.int32)
    (folder / "metadata").mkdir(parents=True, exist_ok=True)
    (folder / "m.tflite").write_bytes(pack(model))
    manifest = {"models": ["m.tflite"] * members, "model-types": ["tflite"] * members}
    (folder / "metadata" / "MANIFEST").write_text(json.dumps(manifest))


def shared_weights(count):
    model = build("%y:f32[2] = ABS %x:f32[2]\nvalue %dead:f32[1]\noutput %y")
    graph = model.subgraphs[0]
    model.buffers.append(fb.BufferT(data=np.ones(40 * count, np.uint8)))
    tensor = fb.TensorT(shape=[10 * count], buffer=len(model.buffers) - 1)
    graph.tensors += [Shared(tensor)] * count
    graph.outputs = np.array([1, *range(3, count + 3)], np.int32)
    return pack(model)
