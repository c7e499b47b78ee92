"""Nodes whose attributes are the same bytes share them in memory, and that must never show."""

import numpy as np
import onnx
from onnx import helper, numpy_helper

from support.command import check, errors, run
from support.onnx_parts import model, typed


def twins(op, sizes, constants=(), **attributes):
    others = [constant.name for constant in constants]
    nodes = [helper.make_node(op, [f"x{n}", *others], [f"y{n}"], **attributes) for n in sizes]
    inputs = [typed(f"x{n}", [1, 1, n]) for n in sizes]
    outputs = [typed(f"y{n}", [1, 1, None]) for n in sizes]
    return model(*nodes, inputs=inputs, outputs=outputs, constants=constants)


def test_each_has_its_own_finding():
    report = check(twins("Softmax", [2, 3], axis=1.0))
    found = [(finding["rule"], finding["node"]) for finding in errors(report)]
    assert found == [("Softmax/attr-type", 0), ("Softmax/attr-type", 1)]


def test_each_has_its_own_fix(tmp_path):
    kernel = numpy_helper.from_array(np.ones([1, 1, 4], "f"), "w")
    content = twins("Conv", [11, 12], [kernel], dilations=[3], strides=[2], auto_pad="SAME_UPPER")
    run("fix", "-", "--target=ort", "-o", tmp_path / "out.onnx", input=content)
    nodes = onnx.load(tmp_path / "out.onnx").graph.node
    assert [helper.get_node_attr_value(node, "pads") for node in nodes] == [[4, 5], [4, 4]]
