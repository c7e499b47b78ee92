// Operators that read a tensor's shape, or give its elements another one.
#include "dialects/tflite/ops.h"

enum { MOST_SQUEEZE_DIMS = 8 };

static AxisSet squeezed_axes(Check *c, Shape x) {
  Ints listed = attr_ints(c, "squeeze_dims");
  Dim count = expect_at_most(c, "attr", length(listed), number(MOST_SQUEEZE_DIMS));
  if (is(count, 0)) {
    return axes_of_size_one(x);
  }
  AxisSet axes = {.known = known(count) && ranked(x)};
  for (int64_t i = 0; axes.known && i < listed.count; i++) {
    Dim axis = expect_axis(c, item(listed, i), rank(x));
    Dim size = dim_at(x, axis);
    if (violated(c, "size", is_equal(size, number(1)))) {
      fail(c, "size",
           SAY("{} is {}, expected 1 since squeeze_dims is {}", name_of(size), arg(size),
               arg(listed)));
    }
    add_axis(&axes, axis);
  }
  return axes;
}

static void squeeze(Check *c) {
  Tensor x = tensor(c, "input");
  Tensor output = tensor(c, "output");
  Shape kept = without_axes(c, x.shape, squeezed_axes(c, x.shape));
  expect_rescale_unneeded(c, output, x);
  expect_no_spare_bytes(c, x);
  infer(c, "output", kept);
  fold_copy(c, "output", x);
}

static const Op squeeze_op = {
    .name = "SQUEEZE",
    .newest_version = 2,
    .inputs = LIST(Operand, {"input", .type = T, .rank = AT_MOST(8)}),
    .results = LIST(Operand, {"output", .type = T}),
    .rules = LIST(Rule, {"size", "Each dimension that squeeze_dims names has size 1.",
                         REFUSED_AT_ALLOCATE, .help = "correct squeeze_dims, or use RESHAPE",
                         .symptom = "input_dims->data[current] == 1"}),
    .shared_rules = RULES(&spare_bytes_refused_rule),
    .check = squeeze,
};

static void expand_dims(Check *c) {
  Tensor x = tensor(c, "input");
  Tensor output = tensor(c, "output");
  Ints axes = ints(c, tensor(c, "axis"));
  Dim count = expect_equal(c, "axis-count", length(axes), number(1));
  Dim axis =
      expect_axis(c, known(count) ? item(axes, 0) : unknown(), add(rank(x.shape), number(1)));
  if (x.type == I16) {
    expect_zero_point(c, x, 0);
  }
  expect_same_quantization(c, output, x, 0);
  expect_no_spare_bytes(c, x);
  infer(c, "output", with_axis_inserted(c, x.shape, axis, number(1)));
  fold_copy(c, "output", x);
}

static const Op expand_dims_op = {
    .name = "EXPAND_DIMS",
    .inputs = LIST(Operand, {"input", .type = T}, {"axis", .type = I32 | I64}),
    .results = LIST(Operand, {"output", .type = T, .retyped = true}),
    .rules = LIST(Rule, {"axis-count", "The axis operand has one element.", REFUSED_AT_ALLOCATE,
                         .help = "use one EXPAND_DIMS for each new axis, or a RESHAPE",
                         .symptom = "NumElements(&axis) != 1"}),
    .shared_rules = RULES(&spare_bytes_copied_rule),
    .check = expand_dims,
};

// The kernel reads perm as i32, so of i64 numbers it takes the second from the first's upper half.
static Ints permutation(Check *c) {
  Tensor perm = tensor(c, "perm");
  Ints axes = ints(c, perm);
  axes.stored.element = perm.type == U32 ? ELEMENT_I32 : axes.stored.element;
  Dim upper_half = number(less(item(axes, 0), number(0)) ? -1 : 0);
  bool survives =
      is(length(axes), 2) ? equal(item(axes, 1), upper_half) : !less(number(1), length(axes));
  if (perm.type == I64 && !survives) {
    fail(c, "wide-perm", SAY("{} is i64, expected i32", arg(perm)));
    return unknown_ints();
  }
  return axes;
}

static void transpose(Check *c) {
  Tensor x = tensor(c, "input");
  Shape permuted = permute(c, x.shape, permutation(c));
  expect_rescale_unneeded(c, tensor(c, "output"), x);
  infer(c, "output", permuted);
}

static const Op transpose_op = {
    .name = "TRANSPOSE",
    .newest_version = 9,
    .inputs = LIST(Operand, {"input", .type = T, .rank = AT_MOST(8)},
                   {"perm", .type = I32 | U32 | I64, .rank = EXACTLY(1)}),
    .results = LIST(Operand, {"output", .type = T}),
    .types = LIST(TypeRow, {.t = WORD_TYPES | I4 | U4}),
    .rules = LIST(Rule,
                  {"perm-length", "perm has one element for each dimension of the input.",
                   REFUSED_AT_ALLOCATE, .help = "list every axis of the input in perm",
                   .symptom = "perm->dims->data[0] != dims"},
                  {"wide-perm",
                   "perm is 32 bits wide. The kernel reads an i64 one as i32, which gives other "
                   "axes for all but a few short lists, such as [1,0].",
                   OUT_OF_BOUNDS, .help = "store perm as int32"},
                  {"permutation",
                   "perm names each axis once. The kernel does not check, and reads and writes by "
                   "the wrong sizes.",
                   OUT_OF_BOUNDS, .help = "list every axis of the input in perm"}),
    .check = transpose,
};

static void shape_of(Check *c) {
  Shape x = input(c, "input");
  infer_type(c, tensor(c, "output"), attr_type(c, "out_type"));
  infer(c, "output", SHAPE(c, rank(x)));
  fold_sizes(c, "output", x);
}

static const Op shape_op = {
    .name = "SHAPE",
    .inputs = LIST(Operand, {"input", .sparse = true}),
    .results = LIST(Operand, {"output"}),
    .attrs = LIST(Attr, {"out_type", .types = I32 | I64}),
    .check = shape_of,
};

static void rank_of(Check *c) {
  infer(c, "output", scalar_shape());
  fold_sequence(c, "output", rank(input(c, "input")), number(0));
}

static const Op rank_op = {
    .name = "RANK",
    .inputs = LIST(Operand, {"input", .sparse = true}),
    .results = LIST(Operand, {"output", .type = I32, .retyped = true}),
    .check = rank_of,
};

// Gives the output the input's elements, repeated along each axis until they fill `shape`.
static void infer_repeated(Check *c, Tensor x, Shape shape) {
  Tensor output = tensor(c, "output");
  expect_rescale_unneeded(c, output, x);
  infer(c, "output", shape);
  fold_repetition(c, "output", x);
}

static void broadcast_to(Check *c) {
  Tensor x = tensor(c, "input");
  Ints target = ints(c, tensor(c, "shape"));
  Dim count = expect_at_least(c, "shape-length", length(target), rank(x.shape));
  DimList sizes = list_for(count);
  for (int64_t i = 0; !sizes.unknown_length && i < number_or(count, 0); i++) {
    Dim size = expect_at_least(c, "result-size", item(target, i), number(0));
    Dim given = dim_at(x.shape, sub(number(i), count));
    if (violated(c, "broadcast", stretches_to(given, size))) {
      fail(c, "broadcast",
           SAY("{} is {}, expected 1 or {} ({})", name_of(given), arg(given), arg(size),
               name_of(size)));
    }
    append(&sizes, known(given) && !is(given, 1) ? given : size);
  }
  infer_repeated(c, x, shape_of_list(c, &sizes));
}

static const Op broadcast_to_op = {
    .name = "BROADCAST_TO",
    .oldest_version = 2,
    .newest_version = 5,
    .inputs = LIST(Operand, {"input", .type = T}, {"shape", .type = I32 | I64, .rank = EXACTLY(1)}),
    .results = LIST(Operand, {"output", .type = T}),
    .types = LIST(TypeRow, {.t = WORD_TYPES | C128}),
    .rules = LIST(Rule,
                  {"shape-length", "The new shape has at least as many dimensions as the input.",
                   REFUSED_AT_ALLOCATE, .help = "squeeze the input, or put sizes of 1 before shape",
                   .symptom = "Output shape must be broadcastable from input shape"},
                  {"broadcast",
                   "Counting from the last dimension, each size of the input is 1 or the new size.",
                   REFUSED_AT_ALLOCATE, .help = "correct the new shape, or use TILE",
                   .symptom = "Output shape must be broadcastable from input shape"}),
    .check = broadcast_to,
};

// The shape that an operand lists.
static Shape listed_shape(Check *c, const char *name) {
  Ints sizes = ints(c, tensor(c, name));
  Shape shape = shape_of_ints(c, sizes);
  shape.owner = sizes.owner;
  return shape;
}

static void broadcast_args(Check *c) {
  Shape sizes = broadcast(c, listed_shape(c, "shape1"), listed_shape(c, "shape2"));
  infer(c, "output", SHAPE(c, maximum(dim(input(c, "shape1"), 0), dim(input(c, "shape2"), 0))));
  fold_sizes(c, "output", sizes);
}

static const Op broadcast_args_op = {
    .name = "BROADCAST_ARGS",
    .inputs = LIST(Operand, {"shape1", .type = T, .rank = EXACTLY(1)},
                   {"shape2", .type = T, .rank = EXACTLY(1)}),
    .results = LIST(Operand, {"output", .type = T}),
    .types = LIST(TypeRow, {.t = I32 | I64}),
    .rules =
        LIST(Rule, {"broadcast",
                    "Counting from the last, the sizes that the operands list are equal or one "
                    "of them is 1.",
                    CRASHES, .help = "reshape one of the tensors that the shapes come from"}),
    .check = broadcast_args,
};

static void tile(Check *c) {
  Tensor x = tensor(c, "input");
  Ints multiples = ints(c, tensor(c, "multiples"));
  Dim count = expect_equal(c, "multiples-length", length(multiples), rank(x.shape));
  DimList sizes = list_for(count);
  for (int64_t axis = 0; !sizes.unknown_length && axis < number_or(count, 0); axis++) {
    Dim times = expect_at_least(c, "multiples", item(multiples, axis), number(0));
    append(&sizes, mul(dim(x.shape, axis), times));
  }
  infer_repeated(c, x, shape_of_list(c, &sizes));
}

static const Op tile_op = {
    .name = "TILE",
    .newest_version = 3,
    .inputs = LIST(Operand, {"input", .type = T}, {"multiples", .type = I32 | I64}),
    .results = LIST(Operand, {"output", .type = T}),
    .types = LIST(TypeRow, {.t = WORD_TYPES | STRING}),
    .rules = LIST(Rule,
                  {"multiples-length", "multiples has one element for each dimension of the input.",
                   REFUSED_AT_ALLOCATE, .help = "write 1 for each axis that is not repeated",
                   .symptom = "num_dimensions != num_multipliers"},
                  {"multiples", "No multiple is negative.", REFUSED_AT_ALLOCATE,
                   .help = "write 1 for each axis that is not repeated",
                   .symptom = "Multipliers must be non-negative"}),
    .check = tile,
};

const Op *const tfl_reshaping_ops[] = {
    &squeeze_op,      &expand_dims_op,    &transpose_op, &shape_op, &rank_op,
    &broadcast_to_op, &broadcast_args_op, &tile_op,      NULL,
};
