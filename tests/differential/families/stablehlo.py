from differential.generators import constant, generates, sizes, value

INTEGERS = ["i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"]
NUMBERS = ["f32", "f16", "f64", "bool", *INTEGERS]
REDUCED = ["f32", "f64", "i8", "i16", "i32", "i64", "u8", "bool"]
ARITHMETIC = ["STABLEHLO_ADD", "STABLEHLO_MULTIPLY", "STABLEHLO_MAXIMUM", "STABLEHLO_MINIMUM"]

MISREAD = {"type": "every operand's bytes are taken for the first input's type"}
PACKED = {"type@all-types": "packed elements are copied as whole bytes, past the buffers' ends"}
UNCHECKED_DILATION = {"dilations@contents": "only the first is tested; others overrun the result"}


def options(**values):
    return " ".join(f"{name}={item}" for name, item in values.items())


def body(element, operator):
    """Returns a graph that combines two scalars; with no operator, it returns the second."""
    head = f"\noutput %y\ngraph\ninput {value('a', element)}, {value('b', element)}\n"
    if not operator:
        return head + "output %b"
    return head + f"{value('c', element)} = {operator} %a, %b\noutput %c"


@generates(*ARITHMETIC, "STABLEHLO_AND", "STABLEHLO_SHIFT_LEFT", stricter=MISREAD)
def elementwise(rng, operator):
    elements = {"STABLEHLO_AND": [*INTEGERS, "bool"], "STABLEHLO_SHIFT_LEFT": ["i8", "i16", "i32"]}
    element = rng.choice(elements.get(operator, NUMBERS))
    shape = sizes(rng, rng.randint(0, 5))
    operands = f"{value('a', element, shape)}, {value('b', element, shape)}"
    return f"{value('y', element)} = {operator} {operands}"


# The kernel gives the numbers whatever shape is declared, so none is stale.
@generates("STABLEHLO_RNG_BIT_GENERATOR", dynamic=True)
def random_bits(rng, operator):
    algorithm = rng.choice(["DEFAULT", "PHILOX", "THREEFRY"])
    state = [2 if algorithm == "THREEFRY" else rng.randint(2, 3)]
    bits = value("y", rng.choice(["i32", "i64", "u32", "u64"]), sizes(rng, rng.randint(0, 3)))
    results = f"{value('next', 'u64', state)}, {bits}"
    return f"{results} = {operator} {value('state', 'u64', state)} algorithm={algorithm}"


@generates("STABLEHLO_PAD", stricter=PACKED)
def pad(rng, operator):
    element = rng.choice([*NUMBERS, "bf16", "c64"])
    shape = sizes(rng, rng.randint(1, 4))
    paddings = options(
        edge_padding_low=[rng.randint(-1, 2) for _ in shape],
        edge_padding_high=[rng.randint(-1, 3) for _ in shape],
        interior_padding=[rng.randint(0, 2) for _ in shape],
    )
    operands = f"{value('x', element, shape)}, {value('fill', element, rng.choice([[], [1]]))}"
    return f"{value('y', element)} = {operator} {operands} {paddings}"


@generates("DILATE", stricter=PACKED | UNCHECKED_DILATION)
def dilate(rng, operator):
    element = rng.choice([*NUMBERS, "bf16", "c64"])
    shape = sizes(rng, rng.randint(1, 4))
    dilations = constant("dilations", "i32", sizes(rng, len(shape), 3))
    operands = f"{value('x', element, shape)}, {dilations}, {value('fill', element)}"
    return f"{value('y', element)} = {operator} {operands}"


@generates("REDUCE_WINDOW")
def reduce_window(rng, operator):
    element = rng.choice(REDUCED)
    shape = [rng.randint(3, 6) for _ in range(rng.randint(1, 4))]
    operands = [value("x", element, shape), value("start", element)]
    for name in "window", "strides", "dilations":
        operands.append(constant(name, "i64", sizes(rng, len(shape), 2)))
    function = rng.choice(["ADD", "MUL", "MINIMUM", "MAXIMUM", "ALL", "ANY"])
    return f"{value('y', element)} = {operator} {', '.join(operands)} reduce_function={function}"


@generates("STABLEHLO_REDUCE_WINDOW")
def stablehlo_reduce_window(rng, operator):
    element = rng.choice(REDUCED)
    shape = [rng.randint(3, 5) for _ in range(rng.randint(1, 4))]
    lists = {
        name: sizes(rng, len(shape), 2)
        for name in ("window_strides", "base_dilations", "window_dilations")
    }
    lists["padding"] = [rng.randint(-1, 2) for _ in shape * 2]
    window = options(
        window_dimensions=sizes(rng, len(shape), 3),
        **{name: items for name, items in lists.items() if rng.random() < 0.7},
        body_subgraph_index=1,
    )
    reducers = [*ARITHMETIC, "ADD", "MUL", "MAXIMUM", "MINIMUM"]
    if element == "bool":
        reducers = ["STABLEHLO_AND", "LOGICAL_AND", "LOGICAL_OR"]
    operands = f"{value('x', element, shape)}, {value('start', element)}"
    node = f"{value('y', element)} = {operator} {operands} {window}"
    return node + body(element, rng.choice(reducers))


def some_axes(rng, rank, count):
    return sorted(rng.sample(range(rank), count))


class Slicing:
    """How index vectors pick slices of an input, and the shape of all those slices together."""

    def __init__(self, rng):
        self.shape = sizes(rng, rng.randint(1, 4))
        rank = len(self.shape)
        self.dropped = some_axes(rng, rank, rng.randint(0, rank))
        self.sizes = [
            1 if axis in self.dropped else rng.randint(1, size)
            for axis, size in enumerate(self.shape)
        ]
        self.map = rng.sample(range(rank), rng.randint(1, rank))
        batch = sizes(rng, rng.randint(0, 2))
        self.vector_axis = rng.randint(0, len(batch))
        indices = [*batch[: self.vector_axis], len(self.map), *batch[self.vector_axis :]]
        self.indices = value("indices", rng.choice(["i32", "i64"]), indices)
        kept = [size for axis, size in enumerate(self.sizes) if axis not in self.dropped]
        self.slice_axes = some_axes(rng, len(batch) + len(kept), len(kept))
        self.slices = list(batch)
        for axis, size in zip(self.slice_axes, kept, strict=True):
            self.slices.insert(axis, size)


@generates("STABLEHLO_GATHER", stricter=MISREAD)
def gather(rng, operator):
    element = rng.choice([*NUMBERS, "bf16", "c64"])
    slicing = Slicing(rng)
    axes = options(
        offset_dims=slicing.slice_axes,
        collapsed_slice_dims=slicing.dropped,
        start_index_map=slicing.map,
        index_vector_dim=slicing.vector_axis,
        slice_sizes=slicing.sizes,
    )
    operands = f"{value('x', element, slicing.shape)}, {slicing.indices}"
    return f"{value('y', element, slicing.slices)} = {operator} {operands} {axes}"


@generates("STABLEHLO_SCATTER", stricter=MISREAD)
def scatter(rng, operator):
    element = rng.choice(NUMBERS)
    slicing = Slicing(rng)
    axes = options(
        update_window_dims=slicing.slice_axes,
        inserted_window_dims=slicing.dropped,
        scatter_dims_to_operand_dims=slicing.map,
        index_vector_dim=slicing.vector_axis,
        update_computation_subgraph_index=1,
    )
    updates = value("updates", element, slicing.slices)
    operands = f"{value('x', element, slicing.shape)}, {slicing.indices}, {updates}"
    node = f"{value('y', element)} = {operator} {operands} {axes}"
    return node + body(element, rng.choice([*ARITHMETIC, None]))
