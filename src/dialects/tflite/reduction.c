// Operators that fold a tensor along axes.
#include "dialects/tflite/ops.h"

static const Operand reducer_inputs[] = {{"input", .type = T}, {"axis", .type = I32}, {0}};
static const TypeRow number_types[] = {{.t = F32 | QUANTIZED_TYPES | I32 | I64}, {0}};
static const TypeRow truth_types[] = {{.t = BOOL}, {0}};

static Shape reduced_shape(Check *c, Shape x) {
  // For a scalar, the kernels do not look at the axes.
  if (x.rank <= 0) {
    return x;
  }
  Ints listed = ints(c, tensor(c, "axis"));
  AxisSet axes = axis_set(c, listed, rank(x));
  // An axis may be named twice, so unknown items add nothing once all are named.
  axes.known |= is(count_axes((AxisSet){axes.bits, true}), x.rank);
  Dim keep_dims = attr(c, "keep_dims");
  if (is_set(keep_dims)) {
    return with_axes_collapsed(c, x, axes);
  }
  if (!known(keep_dims)) {
    return unknown_shape();
  }
  bool removes_one = is(length(listed), 1) || (is_set(length(listed)) && x.rank == 1);
  return !axes.known && removes_one ? with_axis_removed(c, x, unknown()) : without_axes(c, x, axes);
}

typedef struct {
  Tensor input;
  Tensor result;
} Reduction;

static Reduction reduce(Check *c) {
  Tensor x = tensor(c, "input");
  infer(c, "output", reduced_shape(c, x.shape));
  Reduction node = {x, tensor(c, "output")};
  if (x.type == I16) {
    expect_zero_point(c, node.input, 0);
    expect_zero_point(c, node.result, 0);
  }
  return node;
}

// Lets the number flow that a short list is folded into, as when a shape gives an element count.
static void fold_contents(Check *c, Reduction node, Combine *combine) {
  if (node.input.type & SHAPE_TYPES) {
    fold_reduction(c, "output", node.input, combine);
  }
}

static Reduction reduce_rescaling(Check *c) {
  Reduction node = reduce(c);
  if (node.input.type & QUANTIZED_TYPES) {
    expect_quantized(c, node.input);
    expect_quantized(c, node.result);
  }
  return node;
}

static void mean(Check *c) { reduce_rescaling(c); }
static void sum(Check *c) { fold_contents(c, reduce_rescaling(c), add); }

static const Op mean_op = {
    .name = "MEAN",
    .newest_version = 3,
    .inputs = reducer_inputs,
    .results = pointwise_output,
    .types = number_types,
    .check = mean,
};

static const Op sum_op = {
    .name = "SUM",
    .newest_version = 2,
    .inputs = reducer_inputs,
    .results = pointwise_output,
    .types = number_types,
    .check = sum,
};

// For the kernel that works on the stored numbers.
static void fold_unscaled(Check *c, Reduction node, Combine *combine) {
  if (node.input.type & QUANTIZED_TYPES) {
    expect_same_quantization(c, node.result, node.input, 0);
  }
  fold_contents(c, node, combine);
}

static void product(Check *c) {
  Reduction node = reduce(c);
  if (!quantization(node.input)) {
    fold_unscaled(c, node, mul);
  } else if (node.input.type & (I8 | I16)) {
    expect_quantized(c, node.input);
    expect_quantized(c, node.result);
  } else {
    fail(c, "quantized-type",
         SAY("{} is {} with a scale, but only {} may have one", arg(node.input),
             types(node.input.type), types(I8 | I16)));
  }
}

static const Op reduce_prod_op = {
    .name = "REDUCE_PROD",
    .newest_version = 2,
    .inputs = reducer_inputs,
    .results = pointwise_output,
    .types = number_types,
    .rules = LIST(Rule,
                  {"quantized-type", "An input with a scale is int8 or int16.", REFUSED_AT_ALLOCATE,
                   .help = "quantize to int8, or remove a scale that means nothing",
                   .symptom = "Unsupported quantized data type"}),
    .check = product,
};

static void largest(Check *c) { fold_unscaled(c, reduce(c), maximum); }
static void smallest(Check *c) { fold_unscaled(c, reduce(c), minimum); }
static void any(Check *c) { fold_contents(c, reduce(c), either_true); }
static void all(Check *c) { fold_contents(c, reduce(c), both_true); }

static const Op reduce_max_op = {
    .name = "REDUCE_MAX",
    .newest_version = 3,
    .inputs = reducer_inputs,
    .results = pointwise_output,
    .types = number_types,
    .check = largest,
};

static const Op reduce_min_op = {
    .name = "REDUCE_MIN",
    .newest_version = 3,
    .inputs = reducer_inputs,
    .results = pointwise_output,
    .types = number_types,
    .check = smallest,
};

static const Op reduce_any_op = {
    .name = "REDUCE_ANY",
    .inputs = reducer_inputs,
    .results = pointwise_output,
    .types = truth_types,
    .check = any,
};

static const Op reduce_all_op = {
    .name = "REDUCE_ALL",
    .inputs = reducer_inputs,
    .results = pointwise_output,
    .types = truth_types,
    .check = all,
};

static const Rule single_axis_rule = {
    "axis-count", "The axis operand holds one number.", REFUSED_AT_ALLOCATE,
    .help = "use one node for each axis, or flatten the axes into one",
    .symptom = "NumElements(axis) != 1"};

static Dim expect_only_axis(Check *c, Shape x) {
  Ints items = ints(c, tensor(c, "axis"));
  Dim count = expect_equal(c, "axis-count", length(items), number(1));
  return expect_axis(c, known(count) ? item(items, 0) : unknown(), rank(x));
}

static void cumsum(Check *c) {
  Shape x = input(c, "input");
  expect_only_axis(c, x);
  infer(c, "output", x);
}

static const Op cumsum_op = {
    .name = "CUMSUM",
    .inputs = LIST(Operand, {"input", .type = T, .rank = AT_LEAST(1)}, {"axis", .type = I32}),
    .results = pointwise_output,
    .types = LIST(TypeRow, {.t = F32 | I32 | I64}),
    .shared_rules = RULES(&single_axis_rule),
    .check = cumsum,
};

static void index_of_extremum(Check *c) {
  Shape x = input(c, "input");
  Dim axis = expect_only_axis(c, x);
  expect_at_least(c, "empty-axis", dim_at(x, axis), number(1));
  infer_type(c, tensor(c, "output"), attr_type(c, "output_type"));
  infer(c, "output", with_axis_removed(c, x, axis));
}

static const Operand index_inputs[] = {
    {"input", .type = F32 | I8 | U8 | I32 | BOOL, .rank = AT_LEAST(1)},
    {"axis", .type = I32 | I64},
    {0},
};
static const Operand index_results[] = {{"output"}, {0}};
static const Attr index_attrs[] = {{"output_type", .types = I32 | I64}, {0}};
static const Rule index_rules[] = {
    {"empty-axis", "The axis that is searched has at least one element.", REFUSED_AT_ALLOCATE,
     .help = "check the node that makes the input empty",
     .symptom = "Cannot compute ArgMin/ArgMax over an empty axis"},
    {0},
};

static const Rule *const index_shared_rules[] = {&single_axis_rule, NULL};

#define INDEX_OF_EXTREMUM                                                                          \
  .inputs = index_inputs, .results = index_results, .attrs = index_attrs, .rules = index_rules,    \
  .shared_rules = index_shared_rules, .check = index_of_extremum
static const Op arg_max_op = {.name = "ARG_MAX", .newest_version = 3, INDEX_OF_EXTREMUM};
static const Op arg_min_op = {.name = "ARG_MIN", .newest_version = 3, INDEX_OF_EXTREMUM};

const Op *const tfl_reduction_ops[] = {
    &mean_op,       &sum_op,    &reduce_prod_op, &reduce_max_op, &reduce_min_op, &reduce_any_op,
    &reduce_all_op, &cumsum_op, &arg_max_op,     &arg_min_op,    NULL,
};
