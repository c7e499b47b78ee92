"""Joins the working golden TOSA cases into networks."""

import copy
import functools
import math

from builders import tosa
from builders.tosa_data import encode
from builders.tosa_schema import Operator, Shape, Tensor
from support.golden_files import GOLDEN_FILES, binary_cases, target_of

MOST_ELEMENTS = 4096
# The reference model holds no more, whatever its level.
LARGEST_RANK = 6


def blocks_of(model):
    return [block for region in model.regions for block in region.blocks]


def is_small(model):
    shapes = [tensor.shape or [] for block in blocks_of(model) for tensor in block.tensors]
    return all(len(shape) <= LARGEST_RANK and math.prod(shape) <= MOST_ELEMENTS for shape in shapes)


@functools.cache
def pieces():
    """The reference model refuses 0.80, and a case with an excuse is known to differ there."""
    cases = [
        case
        for path in GOLDEN_FILES
        if target_of(path) == "tosa"
        for case in binary_cases(path)
        if not (case.expected_rules or case.is_excused or "tosa 0.80" in case.model)
    ]
    models = [tosa.build(case.model) for case in cases]
    return [model for model in models if is_small(model)]


def rename(model, prefix):
    for block in blocks_of(model):
        block.inputs = [prefix + name for name in block.inputs]
        block.outputs = [prefix + name for name in block.outputs]
        for value in block.tensors + block.shapes:
            value.name = prefix + value.name
        for tensor in block.tensors:
            tensor.variable_name = tensor.variable_name and prefix + tensor.variable_name
        for node in block.operators:
            node.inputs = [prefix + name for name in node.inputs]
            node.outputs = [prefix + name for name in node.outputs]
            for key, name in (node.attributes or {}).items():
                if key.endswith("_graph"):
                    node.attributes[key] = prefix + name
    for region in model.regions[1:]:
        region.name = region.blocks[0].name = prefix + region.name


def fresh_name(block):
    return b"t%d" % (len(block.tensors) + len(block.shapes))


def add_layout_node(block, operator, source, shape, *lists):
    names = []
    for sizes in lists:
        names.append(fresh_name(block))
        block.shapes.append(Shape(names[-1], len(sizes), encode("shape", sizes)))
        block.operators.append(Operator("CONST_SHAPE", [], names[-1:]))
    result = Tensor(fresh_name(block), source.element, list(shape))
    block.tensors.append(result)
    block.operators.append(Operator(operator, [source.name, *names], [result.name]))
    return result


def fitted(block, source, shape):
    """Adds the nodes that repeat or cut a tensor's elements until they fill the shape."""
    has, needs = math.prod(source.shape), math.prod(shape)
    if has != needs:
        source = add_layout_node(block, "RESHAPE", source, [has], [has])
    if has < needs:
        repeats = -(-needs // has)
        has *= repeats
        source = add_layout_node(block, "TILE", source, [has], [repeats])
    if has > needs:
        source = add_layout_node(block, "SLICE", source, [needs], [0], [needs])
    if source.shape != shape:
        source = add_layout_node(block, "RESHAPE", source, shape, shape)
    return source


def adopt_shape(piece, old, new):
    """This suits an elementwise operator, and is a mistake for most others."""
    for block in blocks_of(piece):
        for tensor in block.tensors:
            if tensor.shape == old and tensor.data is None:
                tensor.shape = list(new)


def kind_of(tensor):
    return tensor.element, tensor.scale_type


def grafted(model, rng):
    """Returns a copy in which a new piece reads an output, or None if the one drawn has no fit."""
    piece = copy.deepcopy(rng.choice(pieces()))
    rename(piece, b"%d/" % len(model.main.operators))
    added = piece.regions[0].blocks[0]
    joints = [
        (source, port)
        for source in model.main.tensors
        for port in added.tensors
        if source.name in model.main.outputs and port.name in added.inputs
        if kind_of(source) == kind_of(port)
    ]
    if not joints:
        return None
    source, port = rng.choice(joints)
    model = copy.deepcopy(model)
    block = model.main
    block.outputs.remove(source.name)
    if source.scale_type or rng.random() < 0.3:
        adopt_shape(piece, port.shape, source.shape)
    else:
        source = fitted(block, source, port.shape)
    for node in added.operators:
        node.inputs = [source.name if name == port.name else name for name in node.inputs]
    block.operators += added.operators
    block.tensors += [tensor for tensor in added.tensors if tensor is not port]
    block.shapes += added.shapes
    block.inputs += [name for name in added.inputs if name != port.name]
    block.outputs += [source.name if name == port.name else name for name in added.outputs]
    model.regions += piece.regions[1:]
    model.version = max(model.version, piece.version)
    return model
