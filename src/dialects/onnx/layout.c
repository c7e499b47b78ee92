// Operators that reorder, repeat, join or split.
#include "dialects/onnx/ops.h"

static void transpose(Check *c) {
  Tensor x = tensor(c, "data");
  Ints order = attr_ints(c, "perm");
  if (is(length(order), 0)) {
    order = reversed_axes(c, rank(x.shape));
  }
  infer(c, "output", permute(c, x.shape, order));
  fold_permutation(c, "output", x, order);
}

static void expand(Check *c) {
  Ints sizes = ints(c, tensor(c, "shape"));
  Dim count = rank(input(c, "shape"));
  if (differ(count, number(1))) {
    // Since opset 13, the checker looks at the rank only if it cannot read the sizes.
    bool overlooked = opset(c) >= 13 && is_stored(c, tensor(c, "shape"));
    fail(c, overlooked ? "nonstandard" : "rank",
         SAY("{} is {}, expected 1", name_of(count), arg(count)));
  }
  if (expect_items_between(c, "value", sizes, number(0), unknown())) {
    infer(c, "output", broadcast(c, input(c, "input"), shape_of_ints(c, sizes)));
    fold_repetition(c, "output", tensor(c, "input"));
  }
}

static void tile(Check *c) {
  Shape x = input(c, "input");
  if (tensor(c, "tiles").present) {
    expect_single(c, tensor(c, "tiles"));
    expect_single(c, tensor(c, "axis"));
    infer(c, "output", shape_of_rank(c, rank(x)));
    return;
  }
  Ints repeats = ints(c, tensor(c, "repeats"));
  Shape shape = shape_of_rank(c, expect_equal(c, "list-length", length(repeats), rank(x)));
  DimList sizes = {.unknown_length = !ranked(shape)};
  for (int32_t axis = 0; axis < shape.rank; axis++) {
    append(&sizes, mul(dim(x, axis), expect_at_least(c, "value", item(repeats, axis), number(0))));
  }
  infer(c, "output", shape_of_list(c, &sizes));
  pass_extremes(c, tensor(c, "output"), tensor(c, "input"));
}

static void concatenate(Check *c) {
  Dim count = common_rank(c, "inputs");
  Dim axis = expect_axis(c, attr(c, "axis"), count);
  if (!known(axis)) {
    infer(c, "output", shape_of_rank(c, count));
    return;
  }
  infer(c, "output", joined_shape(c, "inputs", count, axis));
  fold_join(c, "output", "inputs", axis);
}

void expect_parts(Check *c, Ints parts, Dim size) {
  Split solved = solve_split(parts, size);
  if (expect_items_between(c, "value", parts, number(0), unknown()) &&
      violated(c, "split-sizes", solved.fits)) {
    fail(c, "split-sizes",
         SAY("{} adds up to {}, but {} is {}", owner_of_ints(parts), arg(solved.sum), name_of(size),
             arg(size)));
  }
}

// The size of all parts but the last, which `num_outputs` allows to be smaller.
static Dim even_part(Check *c, Dim size, Dim count) {
  enum { FIRST_NUM_OUTPUTS = 18 };
  if (opset(c) < FIRST_NUM_OUTPUTS) {
    return expect_divisible(c, "split-sizes", size, count);
  }
  if (!has_attr(c, "num_outputs")) {
    const Value *value = tensor(c, "input").value;
    bool declared = value && value->rank != UNKNOWN_RANK;
    fail(c, declared || has_fixed_shape(c, tensor(c, "input")) ? "alternatives" : "no-parts",
         SAY("the node has neither split nor num_outputs, expected one"));
    return unknown();
  }
  Dim part = ceil_quotient(size, expect_equal(c, "attr", attr(c, "num_outputs"), count));
  if (violated(c, "split-sizes", is_at_least(size, mul(part, sub(count, number(1)))))) {
    fail(c, "split-sizes",
         SAY("{} is {}, which parts of {} use up before the last of {} results", name_of(size),
             arg(size), arg(part), arg(count)));
  }
  return part;
}

static void split(Check *c) {
  Shape x = input(c, "input");
  Dim axis = expect_axis(c, attr(c, "axis"), rank(x));
  Dim size = dim_at(x, axis);
  uint32_t count = tensor_count(c, "outputs");
  Ints parts = attr_or_input(c, "split");
  bool even = is(length(parts), 0);
  Dim part = even ? even_part(c, size, number(count)) : unknown();
  if (!even && has_attr(c, "num_outputs")) {
    fail(c, "alternatives", SAY("the node has both split and num_outputs, expected one"));
  } else if (!even && known(expect_equal(c, "list-length", length(parts), number(count)))) {
    expect_parts(c, parts, size);
  }
  for (uint32_t i = 0; i < count; i++) {
    Dim own = even ? part : item(parts, i);
    own = even && i + 1 == count ? sub(size, mul(part, number(i))) : own;
    infer_at(c, "outputs", i, with_dim(c, x, axis, own));
  }
}

static void depth_to_space(Check *c) {
  Shape x = input(c, "input");
  Dim block = attr(c, "blocksize");
  Dim depth = expect_divisible(c, "blocks", dim(x, 1), mul(block, block));
  infer(c, "output", SHAPE(c, dim(x, 0), depth, mul(dim(x, 2), block), mul(dim(x, 3), block)));
}

static void space_to_depth(Check *c) {
  Shape x = input(c, "input");
  Dim block = attr(c, "blocksize");
  Dim height = expect_divisible(c, "blocks", dim(x, 2), block);
  Dim width = expect_divisible(c, "blocks", dim(x, 3), block);
  infer(c, "output", SHAPE(c, dim(x, 0), mul(dim(x, 1), mul(block, block)), height, width));
}

static void reverse_sequence(Check *c) {
  Shape x = input(c, "input");
  Dim batch = attr(c, "batch_axis");
  Dim time = attr(c, "time_axis");
  Tensor lengths = tensor(c, "sequence_lens");
  if (equal(batch, time)) {
    fail(c, "attr", SAY("{} and time_axis are both {}", name_of(batch), arg(batch)));
  } else {
    expect_equal(c, "operand-shape", dim(lengths.shape, 0), dim_at(x, batch));
    expect_items_between(c, "value", ints(c, lengths), number(0), dim_at(x, time));
  }
  infer(c, "Y", x);
}

static void triangle(Check *c) {
  expect_single(c, tensor(c, "k"));
  infer(c, "output", input(c, "input"));
}

static const char *const block_orders[] = {"DCR", "CRD", NULL};
static const Attr block_attrs[] = {{"blocksize", AT_LEAST(1)}, {0}};

static const Op transpose_op = {
    .name = "Transpose",
    .inputs = data_row,
    .results = output_row,
    .keys = LIST(Field, {"perm", FIELD_LONGS}),
    .attrs = LIST(Attr, {"perm", AT_LEAST(0)}),
    .types = any_with_float8_in_21,
    .rules = LIST(Rule,
                  {"perm-length", "perm has an entry for each axis of the input.",
                   .help = "write a permutation of the input's axes"},
                  {"permutation", "perm names each axis once.",
                   .help = "write a permutation of the input's axes"}),
    .check = transpose,
};

static const Op expand_op = {
    .name = "Expand",
    .oldest_version = 8,
    .inputs = LIST(Operand, {"input", T}, {"shape", I64}),
    .results = output_row,
    .types = classic_until_13,
    .check = expand,
};

static const Op tile_op = {
    .name = "Tile",
    .inputs = LIST(Operand, {"input", T}, {"tiles", T, .before = 6}, {"axis", T, .before = 6},
                   {"repeats", I64, .rank = EXACTLY(1), .since = 6}),
    .results = output_row,
    .types = LIST(TypeRow, {FLOATS}, {CLASSIC_TYPES, .since = 6}, {BF16, .since = 13}),
    .check = tile,
};

static const Op concat_op = {
    .name = "Concat",
    .inputs = LIST(Operand, {"inputs", T, .variadic = true, .cache = true}),
    .results = output_row,
    .keys = LIST(Field, {"axis", FIELD_LONG, 1, .before = 4},
                 {"axis", FIELD_LONG, .required = true, .since = 4}),
    .types = LIST(TypeRow, {FLOATS}, {CLASSIC_TYPES, .since = 4}, {BF16, .since = 13}),
    .rules = LIST(Rule, {"shapes", "The inputs have the same sizes, except along the axis.",
                         .help = "pad, crop or resize one input; a skip connection often needs a "
                                 "multiple of the strides",
                         .symptom = "Non concat axis dimensions must match"}),
    .check = concatenate,
};

static const Op split_op = {
    .name = "Split",
    .inputs = LIST(Operand, {"input", T}, {"split", T, OPTIONAL, .before = 2},
                   {"split", I64, .rank = EXACTLY(1), OPTIONAL, .since = 13}),
    .results = LIST(Operand, {"outputs", T, .variadic = true}),
    .keys = LIST(Field, {"axis", FIELD_LONG}, {"split", FIELD_LONGS, .before = 13},
                 {"num_outputs", FIELD_LONG, .since = 18}),
    .types = LIST(TypeRow, {FLOATS}, {CLASSIC_TYPES, .since = 2}, {BF16, .since = 13}),
    .rules = LIST(Rule, {"no-parts",
                         "Since opset 18 the node has split or num_outputs. Tools that know no "
                         "shape for its input split evenly.",
                         .severity = WARNING, .help = "set num_outputs"}),
    .check = split,
};

static const Op depth_to_space_op = {
    .name = "DepthToSpace",
    .inputs = LIST(Operand, {"input", T, .rank = EXACTLY(4)}),
    .results = output_row,
    .keys = LIST(Field, {"blocksize", FIELD_LONG, .required = true},
                 {"mode", FIELD_CHOICE, .choices = block_orders, .since = 11}),
    .attrs = block_attrs,
    .types = classic_until_13,
    .rules = LIST(Rule, {"blocks", "The channels are a multiple of blocksize squared.",
                         .help = "correct blocksize; the layout is NCHW"}),
    .check = depth_to_space,
};

static const Op space_to_depth_op = {
    .name = "SpaceToDepth",
    .inputs = LIST(Operand, {"input", T, .rank = EXACTLY(4)}),
    .results = output_row,
    .keys = LIST(Field, {"blocksize", FIELD_LONG, .required = true},
                 {"mode", FIELD_CHOICE, .choices = block_orders, .since = 28}),
    .attrs = block_attrs,
    .types = classic_until_13,
    .rules = LIST(Rule, {"blocks", "The height and the width are multiples of blocksize.",
                         .help = "pad the input; the layout is NCHW"}),
    .check = space_to_depth,
};

static const Op reverse_sequence_op = {
    .name = "ReverseSequence",
    .oldest_version = 10,
    .inputs = LIST(Operand, {"input", T, .rank = AT_LEAST(2)},
                   {"sequence_lens", I64, .rank = EXACTLY(1)}),
    .results = y_row,
    .keys = LIST(Field, {"batch_axis", FIELD_LONG, 1}, {"time_axis", FIELD_LONG}),
    .attrs = LIST(Attr, {"batch_axis", BETWEEN(0, 1)}, {"time_axis", BETWEEN(0, 1)}),
    .types = classic_until_28,
    .check = reverse_sequence,
};

static const Op trilu_op = {
    .name = "Trilu",
    .oldest_version = 14,
    .inputs = LIST(Operand, {"input", T, .rank = AT_LEAST(2)}, {"k", I64, OPTIONAL}),
    .results = output_row,
    .keys = LIST(Field, {"upper", FIELD_LONG, 1}),
    .types = classic_with_bf16,
    .check = triangle,
};

const Op *const onnx_layout_ops[] = {
    &transpose_op,      &expand_op,           &tile_op,  &concat_op, &split_op, &depth_to_space_op,
    &space_to_depth_op, &reverse_sequence_op, &trilu_op, NULL};
