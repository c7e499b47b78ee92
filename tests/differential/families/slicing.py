from differential.copying import NUMBER_TYPES, WORD_TYPES, either_end, index_type, tensors_of
from differential.generators import constant, generates, sizes


@generates("SLICE")
def slice_(rng, _):
    declare = tensors_of(rng, [*WORD_TYPES, "string", "i4"])
    shape = sizes(rng, rng.randint(1, 6))
    begin = [rng.randrange(size) for size in shape]
    size = [rng.choice([-1, rng.randint(1, n - at)]) for n, at in zip(shape, begin, strict=True)]
    element = index_type(rng)
    bounds = f"{constant('begin', element, begin)}, {constant('size', element, size)}"
    return f"{declare('y')} = SLICE {declare('x', shape)}, {bounds}"


def slice_entry(rng, size):
    """Returns begin, end, stride, and the masks in which the entry has its bit."""
    if rng.random() < 0.25:
        index = rng.randrange(-size, size)
        return index, index + 1, 1, ["shrink_axis"]
    masks = [mask for mask in ("begin", "end") if rng.random() < 0.4]
    begin, end = (rng.randint(-size - 1, size + 1) for _ in range(2))
    stride = rng.choice([1, 1, 2, 3, -1, -2])
    if (begin % size < end % size) != (stride > 0):
        begin, end = end, begin
    return begin, end, stride, masks


def slice_entries(rng, shape):
    entries = [slice_entry(rng, size) for size in shape]
    first = rng.randrange(len(shape))
    form = rng.choice(["full", "full", "short", "ellipsis"])
    if form == "short":
        del entries[first + 1 :]
    elif form == "ellipsis":
        entries[first : rng.randint(first + 1, len(shape))] = [(0, 0, 1, ["ellipsis"])]
    for _ in range(rng.choice([0, 0, 1, 2])):
        entries.insert(rng.randint(0, len(entries)), (0, 0, 1, ["new_axis"]))
    return entries


@generates("STRIDED_SLICE")
def strided_slice(rng, _):
    declare = tensors_of(rng, [*WORD_TYPES, "string"])
    shape = sizes(rng, rng.randint(1, 5), most=5)
    offset = rng.random() < 0.15
    entries = slice_entries(rng, shape)
    if offset:
        starts = [rng.randrange(size) for size in shape]
        entries = [(at, rng.randint(1, n - at), 1, []) for n, at in zip(shape, starts, strict=True)]
    *lists, masks = zip(*entries, strict=True)
    bounds = [constant(label, "i32", items) for label, items in zip("bes", lists, strict=True)]
    options = [
        f"{name}_mask={sum(1 << bit for bit, names in enumerate(masks) if name in names)}"
        for name in ("begin", "end", "ellipsis", "new_axis", "shrink_axis")
    ]
    options.append(f"offset={str(offset).lower()}")
    operands = ", ".join([declare("x", shape), *bounds])
    return f"{declare('y')} = STRIDED_SLICE {operands} {' '.join(options)}"


@generates("DYNAMIC_UPDATE_SLICE")
def dynamic_update_slice(rng, _):
    declare = tensors_of(rng, [*WORD_TYPES, "i4", "c128"])
    shape = sizes(rng, rng.randint(1, 5))
    update = declare("update", [rng.randint(1, size) for size in shape])
    start = constant("start", index_type(rng), [rng.randint(-1, size) for size in shape])
    return f"{declare('y')} = DYNAMIC_UPDATE_SLICE {declare('x', shape)}, {update}, {start}"


@generates("REVERSE_V2")
def reverse(rng, _):
    declare = tensors_of(rng, [*NUMBER_TYPES, "f16", "bf16", "bool"])
    rank = rng.randint(1, 5)
    first = rng.randrange(rank)
    axes = [either_end(rng, axis, rank) for axis in range(first, rng.randint(first + 1, rank))]
    rng.shuffle(axes)
    x = declare("x", sizes(rng, rank))
    return f"{declare('y')} = REVERSE_V2 {x}, {constant('axis', 'i32', axes)}"


@generates("REVERSE_SEQUENCE")
def reverse_sequence(rng, _):
    declare = tensors_of(rng, ["f32", "u8", "i16", "i32", "i64"])
    shape = sizes(rng, rng.randint(2, 4))
    sequence, batch = rng.sample(range(len(shape)), 2)
    items = [rng.randint(0, shape[sequence]) for _ in range(shape[batch])]
    operands = f"{declare('x', shape)}, {constant('lengths', index_type(rng), items)}"
    return f"{declare('y')} = REVERSE_SEQUENCE {operands} seq_dim={sequence} batch_dim={batch}"
