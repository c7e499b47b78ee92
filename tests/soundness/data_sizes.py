"""Finds the nodes whose operands have sizes that the data decides, without asking nnvet."""

import re

from differential.trials import BUILTIN_NAMES

TFLITE_SOURCES = {"WHERE", "UNIQUE", "SKIP_GRAM"}
ONNX_SOURCES = {"NonZero", "Unique", "Compress", "NonMaxSuppression"}


def nodes_after(nodes):
    """Takes (whether the data decides its sizes, inputs, results) for each node, in order."""
    values = set()
    for index, (is_source, inputs, results) in enumerate(nodes):
        is_reached = not values.isdisjoint(inputs)
        if is_source or is_reached:
            values.update(results)
        if is_reached:
            yield index


def computed_from(inputs, nodes):
    """Returns the tensors whose numbers depend on what is fed, and not only on its shape."""
    tensors = set(inputs)
    for name, node in nodes:
        if name not in ("SHAPE", "RANK") and not tensors.isdisjoint(node.inputs):
            tensors.update(node.outputs)
    return tensors


def fails_at_tflite_size(model, ruling):
    graph = model.subgraphs[0]
    names = [
        BUILTIN_NAMES.get(model.operatorCodes[n.opcodeIndex].builtinCode) for n in graph.operators
    ]
    nodes = list(zip(names, graph.operators, strict=True))
    numbers = computed_from(graph.inputs, nodes)
    fed = {
        index
        for index, (name, node) in enumerate(nodes)
        if name == "RESHAPE" and numbers.intersection(node.inputs[1:])
    }
    flow = [
        (name in TFLITE_SOURCES or index in fed, node.inputs, node.outputs)
        for index, (name, node) in enumerate(nodes)
    ]
    suspects = fed | set(nodes_after(flow))
    # A crash names no node, and neither does onert.
    named = {int(number) for number in re.findall(r"Node number (\d+)", ruling.message)}
    return ruling.stage == "invoke" and bool(suspects & named if named else suspects)


def fails_at_onnx_size(model, answer):
    nodes = model.graph.node
    flow = [(node.op_type in ONNX_SOURCES, node.input, filter(None, node.output)) for node in nodes]
    suspects = {nodes[index].op_type for index in nodes_after(flow)}
    named = re.search(r"while running (\w+) node", answer.message)
    return answer.stage == "run" and bool(named) and named[1] in suspects
