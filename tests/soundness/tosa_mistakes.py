"""Mistakes that a producer of TOSA graphs could make. Each changes a model in one way."""

import copy
import math

from builders.tosa_data import BLOCK_SIZE, encode, filled
from differential.mistakes import NotApplicableError
from soundness.tosa_networks import blocks_of, fresh_name, is_small

TYPES = ["bool", "i4", "i8", "i16", "i32", "i48", "i64", "f16", "bf16", "f32", "f8e4m3", "f8e5m2"]
INTEGER_BYTES = {"i8": 1, "i16": 2, "i32": 4, "i64": 8, "shape": 8}
# Those of a group take the same operands and attributes.
SIBLINGS = [
    "ABS BITWISE_NOT CEIL CLZ COS ERF EXP FLOOR IDENTITY LOG LOGICAL_NOT RECIPROCAL RSQRT SIGMOID "
    "SIN TANH",
    "ADD BITWISE_AND BITWISE_OR BITWISE_XOR EQUAL GREATER GREATER_EQUAL INTDIV LOGICAL_AND "
    "LOGICAL_LEFT_SHIFT LOGICAL_OR LOGICAL_RIGHT_SHIFT LOGICAL_XOR POW SUB",
    "CONCAT REDUCE_ALL REDUCE_ANY REDUCE_PRODUCT REDUCE_SUM REVERSE",
    "ARGMAX ARGMIN REDUCE_MAX REDUCE_MIN",
    "CONV2D CONV3D DEPTHWISE_CONV2D",
    "MATMUL MATMUL_T",
    "RESHAPE TILE",
    "ADD_SHAPE DIV_CEIL_SHAPE DIV_FLOOR_SHAPE MAX_SHAPE MIN_SHAPE MOD_SHAPE MUL_SHAPE SUB_SHAPE",
]


class Mutant:
    """A copy of a model, and the node in it that gets the mistake."""

    def __init__(self, model, rng):
        self.model = copy.deepcopy(model)
        self.rng = rng
        places = [
            (block, node)
            for block in blocks_of(self.model)
            for node in block.operators
            if node.inputs
        ]
        # The nodes that join the pieces would get most of the mistakes.
        weights = [0.1 if node.outputs[:1] and is_joint(node) else 1 for _, node in places]
        self.block, self.node = rng.choices(places, weights)[0]

    def choose(self, options):
        options = list(options)
        if not options:
            raise NotApplicableError
        return self.rng.choice(options)

    def among_operands(self, values):
        return [value for value in values if value.name in self.node.inputs + self.node.outputs]

    def tensors(self):
        return [
            tensor for tensor in self.among_operands(self.block.tensors) if not tensor.scale_type
        ]

    def other_number(self, old):
        near = [old + 1, old - 1, 2 * old, -old, 0, -1, 1, 2, 3, 7, -5, 40]
        return self.choose(number for number in near if number != old)

    def other_list(self, old):
        index = self.choose(range(len(old)))
        changed = [*old[:index], self.other_number(old[index]), *old[index + 1 :]]
        return self.choose([changed] * 4 + [old[:-1], old + old[-1:]])


def is_joint(node):
    return b"/" not in node.outputs[0] and node.op in ("RESHAPE", "TILE", "SLICE")


def alter(tensor, **fields):
    """Changes a type or a shape, and keeps a constant's data consistent with it."""
    was = f"{tensor.name.decode()} {tensor.element}{tensor.shape}"
    item = int(any(tensor.data or b""))
    vars(tensor).update(fields)
    if tensor.data is not None:
        tensor.data = filled(tensor.element, tensor.shape, item)
    if tensor.scale_data is not None:
        tensor.scale_data = filled("f8e8m0", [math.prod(tensor.shape) // BLOCK_SIZE], 1)
    return f"{was} -> {tensor.element}{tensor.shape}"


def one_type(m):
    tensor = m.choose(m.tensors())
    return alter(tensor, element=m.choose(name for name in TYPES if name != tensor.element))


def all_types(m):
    """It goes through the whole model, so that the nodes still fit each other."""
    old = m.choose(m.tensors()).element
    new = m.choose(name for name in TYPES if name != old)
    for block in blocks_of(m.model):
        for tensor in block.tensors:
            if tensor.element == old and not tensor.scale_type:
                alter(tensor, element=new)
    return f"{old} -> {new}"


def dimension(m):
    tensor = m.choose(m.among_operands(m.block.tensors))
    shape = list(tensor.shape)
    axis = m.choose(range(len(shape)))
    shape[axis] = m.choose({shape[axis] + 1, shape[axis] - 1, 2 * shape[axis], 1} - {shape[axis]})
    return alter(tensor, shape=shape)


def rank(m):
    tensor = m.choose(m.among_operands(m.block.tensors))
    old = tensor.shape
    shapes = [[1, *old], [1, 1, 1, *old], [*old, 1], old[1:], old[:-1], [], [math.prod(old)]]
    return alter(tensor, shape=m.choose(shape for shape in shapes if shape != old))


def items_in(data, element):
    width = INTEGER_BYTES[element]
    starts = range(0, len(data), width)
    return [int.from_bytes(data[start : start + width], "little", signed=True) for start in starts]


def contents(m):
    tensor = m.choose(t for t in m.tensors() if t.data and t.element in INTEGER_BYTES)
    items = items_in(tensor.data, tensor.element)
    index = m.rng.randrange(len(items))
    items[index] = m.other_number(items[index])
    tensor.data = encode(tensor.element, items)
    return f"{tensor.name.decode()} -> {items[:12]}"


def sizes(m):
    shape = m.choose(shape for shape in m.among_operands(m.block.shapes) if shape.data)
    items = m.other_list(items_in(shape.data, "shape"))
    shape.rank, shape.data = len(items), encode("shape", items)
    return f"{shape.name.decode()} -> {items}"


def data_size(m):
    tensor = m.choose(tensor for tensor in m.tensors() if tensor.data)
    tensor.data = m.choose([tensor.data[:-1], tensor.data + bytes(8)])
    return f"{tensor.name.decode()} has {len(tensor.data)} bytes"


def attribute(m):
    given = m.node.attributes or {}
    _, kinds = m.model.layout.attributes(m.node.op)
    name = m.choose(name for name, kind in kinds.items() if kind not in ("string", "graph"))
    old = given.get(name)
    if kinds[name] == "bool":
        given[name] = not old
    elif kinds[name] == "int":
        given[name] = m.other_number(old or 0)
    elif kinds[name] == "ints":
        given[name] = m.other_list(old or [])
    elif kinds[name] == "bytes":
        given[name] = m.rng.randbytes(len(old or b""))
    else:
        given[name] = m.choose([*m.model.layout.enumerations[kinds[name]].split(), "UNKNOWN"])
    return f"{name} {old} -> {given[name]}"


def operator(m):
    old = m.node.op
    groups = [group.split() for group in SIBLINGS if old in group.split()]
    m.node.op = m.choose(name for group in groups for name in group if name != old)
    return f"{old} -> {m.node.op}"


def input_count(m):
    m.node.inputs = m.choose([m.node.inputs[:-1], m.node.inputs + m.node.inputs[-1:]])
    return f"{len(m.node.inputs)} inputs"


def spare_result(m):
    spare = copy.deepcopy(m.choose(t for t in m.tensors() if t.name in m.node.outputs))
    spare.name = fresh_name(m.block)
    m.block.tensors.append(spare)
    m.node.outputs.append(spare.name)
    return "one more result"


def swapped_inputs(m):
    inputs = m.node.inputs
    first = m.choose(range(len(inputs) - 1))
    inputs[first], inputs[first + 1] = inputs[first + 1], inputs[first]
    return f"inputs {first} and {first + 1}"


def rewired(m):
    position = m.rng.randrange(len(m.node.inputs))
    names = [value.name for value in m.block.tensors + m.block.shapes]
    m.node.inputs[position] = m.choose(name for name in names if name != m.node.inputs[position])
    return f"input {position} is {m.node.inputs[position].decode()}"


def removed(m):
    m.block.operators = [node for node in m.block.operators if node is not m.node]
    return "node removed"


def exposed(m):
    m.block.outputs.append(m.choose(n for n in m.node.outputs if n not in m.block.outputs))
    return m.block.outputs[-1].decode()


# These often leave a model that works, and has what no golden case has.
VARIATIONS = [all_types, all_types, operator, operator, attribute, exposed]
MISTAKES = [
    *VARIATIONS,
    *[one_type, dimension, rank, contents, sizes, attribute] * 3,
    *[rewired] * 2,
    data_size,
    input_count,
    spare_result,
    swapped_inputs,
    removed,
]


def make_mistake(model, rng, mistakes):
    """Returns the changed copy, and what was changed."""
    while True:
        mutant, method = Mutant(model, rng), rng.choice(mistakes)
        try:
            change = method(mutant)
        except NotApplicableError:
            continue
        if is_small(mutant.model):
            return mutant.model, f"{method.__name__} of {mutant.node.op}: {change}"
