// Operators that work along axes: reductions, running sums, softmax and selection.
#include "dialects/onnx/ops.h"

static const Operand reduced_row[] = {{"reduced", T}, {0}};
static const Operand data_and_axes[] = {
    {"data", T}, {"axes", I64, .rank = EXACTLY(1), OPTIONAL, .since = 18}, {0}};
static const Field reduce_keys[] = {{"axes", FIELD_LONGS, .before = 18},
                                    {"keepdims", FIELD_LONG, 1},
                                    {"noop_with_empty_axes", FIELD_LONG, .since = 18},
                                    {0}};
static const TypeRow sum_types[] = {{FLOATS | WIDE_INTS}, {BF16, .since = 13}, {0}};
static const TypeRow logarithm_types[] = {
    {FLOATS}, {WIDE_INTS, .before = 28}, {BF16, .since = 13}, {0}};
static const TypeRow extremum_types[] = {
    {FLOATS | WIDE_INTS}, {I8 | U8, .since = 12}, {BF16, .since = 13}, {BOOL, .since = 20}, {0}};

// Implementations take any keepdims but 1 for 0.
static Shape reduced_shape(Check *c, Shape x, AxisSet axes, Dim count) {
  Dim keep = attr(c, "keepdims");
  if (!ranked(x) || !known(keep)) {
    return unknown_shape();
  }
  if (is(keep, 1)) {
    return with_axes_collapsed(c, x, axes);
  }
  return !axes.known && is_set(count) ? shape_of_rank(c, sub(rank(x), count))
                                      : without_axes(c, x, axes);
}

static void reduce(Check *c) {
  Shape x = input(c, "data");
  Ints listed = attr_or_input(c, "axes");
  Dim keeps_all = attr(c, "noop_with_empty_axes");
  AxisSet axes = axis_set(c, listed, rank(x));
  if (is(length(listed), 0)) {
    axes = (AxisSet){is_set(keeps_all) ? 0 : UINT32_MAX, known(keeps_all)};
  }
  bool to_scalar = axes.known && axes.bits == UINT32_MAX && differ(attr(c, "keepdims"), number(1));
  infer(c, "reduced", to_scalar ? scalar_shape() : reduced_shape(c, x, axes, length(listed)));
}

static void multiply_all(Check *c) {
  reduce(c);
  fold_reduction(c, "reduced", tensor(c, "data"), mul);
}

static void find_extremum(Check *c) {
  Shape x = input(c, "data");
  AxisSet axes = {.known = true};
  add_axis(&axes, expect_axis(c, attr(c, "axis"), rank(x)));
  infer(c, "reduced", reduced_shape(c, x, axes, number(1)));
}

static void along_attribute(Check *c) {
  expect_axis(c, attr(c, "axis"), rank(input(c, "input")));
  infer(c, "output", input(c, "input"));
}

static void along_input(Check *c) {
  expect_axis(c, scalar_input(c, "axis", unknown()), rank(input(c, "x")));
  infer(c, "y", input(c, "x"));
}

static void top_k(Check *c) {
  Shape x = input(c, "X");
  Dim axis = expect_axis(c, attr(c, "axis"), rank(x));
  Dim count = scalar_input(c, "K", attr(c, "k"));
  count = expect_between(c, "value", count, number(0), dim_at(x, axis));
  infer(c, "Values", with_dim(c, x, axis, count));
  infer(c, "Indices", with_dim(c, x, axis, count));
}

static void unique(Check *c) {
  Shape x = input(c, "X");
  Dim axis = has_attr(c, "axis") ? expect_axis(c, attr(c, "axis"), rank(x)) : unknown();
  Dim count = has_attr(c, "axis") ? dim_at(x, axis) : element_count(x);
  Shape list = SHAPE(c, data_size(c, "unique_", count));
  infer(c, "Y", has_attr(c, "axis") ? with_dim(c, x, axis, dim(list, 0)) : list);
  infer(c, "indices", list);
  infer(c, "inverse_indices", SHAPE(c, count));
  infer(c, "counts", list);
}

static const Operand index_result[] = {{"reduced", I64}, {0}};
static const Field extremum_keys[] = {{"axis", FIELD_LONG},
                                      {"keepdims", FIELD_LONG, 1},
                                      {"select_last_index", FIELD_LONG, .since = 12},
                                      {0}};
static const Field softmax_keys[] = {
    {"axis", FIELD_LONG, 1, .before = 13}, {"axis", FIELD_LONG, -1, .since = 13}, {0}};
static const Operand running_inputs[] = {{"x", T}, {"axis", I32 | I64}, {0}};
static const Operand running_result[] = {{"y", T}, {0}};
static const Field running_keys[] = {{"exclusive", FIELD_LONG}, {"reverse", FIELD_LONG}, {0}};
static const Attr running_attrs[] = {{"exclusive", FLAG}, {"reverse", FLAG}, {0}};

// All but ReduceSum took their axes from an attribute until opset 18.
#define REDUCTION .inputs = data_and_axes, .results = reduced_row, .keys = reduce_keys
#define ALONG_AXIS .inputs = input_row, .results = output_row, .check = along_attribute

static const Op reduce_sum_op = {
    .name = "ReduceSum",
    .inputs = LIST(Operand, {"data", T}, {"axes", I64, .rank = EXACTLY(1), OPTIONAL, .since = 13}),
    .results = reduced_row,
    .keys = LIST(Field, {"axes", FIELD_LONGS, .before = 13}, {"keepdims", FIELD_LONG, 1},
                 {"noop_with_empty_axes", FIELD_LONG, .since = 13}),
    .types = sum_types,
    .check = reduce,
};

#define SUMMATION REDUCTION, .types = sum_types, .check = reduce
static const Op reduce_sum_square_op = {.name = "ReduceSumSquare", SUMMATION};
static const Op reduce_mean_op = {.name = "ReduceMean", SUMMATION};
static const Op reduce_l1_op = {.name = "ReduceL1", SUMMATION};
static const Op reduce_l2_op = {.name = "ReduceL2", SUMMATION};

static const Op reduce_prod_op = {
    .name = "ReduceProd",
    REDUCTION,
    .types = sum_types,
    .check = multiply_all,
};

static const Op reduce_log_sum_op = {
    .name = "ReduceLogSum",
    REDUCTION,
    .types = logarithm_types,
    .check = reduce,
};

static const Op reduce_log_sum_exp_op = {
    .name = "ReduceLogSumExp",
    REDUCTION,
    .types = logarithm_types,
    .check = reduce,
};

static const Op reduce_max_op = {
    .name = "ReduceMax",
    REDUCTION,
    .types = extremum_types,
    .check = reduce,
};

static const Op reduce_min_op = {
    .name = "ReduceMin",
    REDUCTION,
    .types = extremum_types,
    .check = reduce,
};

#define INDEX_OF_EXTREMUM                                                                          \
  .inputs = data_row, .results = index_result, .keys = extremum_keys, .types = numbers_until_13,   \
  .check = find_extremum
static const Op arg_max_op = {.name = "ArgMax", INDEX_OF_EXTREMUM};
static const Op arg_min_op = {.name = "ArgMin", INDEX_OF_EXTREMUM};

#define SOFTMAX ALONG_AXIS, .keys = softmax_keys, .types = floats_until_13
static const Op softmax_op = {.name = "Softmax", SOFTMAX};
static const Op log_softmax_op = {.name = "LogSoftmax", SOFTMAX};
static const Op hardmax_op = {.name = "Hardmax", SOFTMAX};

static const Op lp_normalization_op = {
    .name = "LpNormalization",
    ALONG_AXIS,
    .keys = LIST(Field, {"axis", FIELD_LONG, -1}, {"p", FIELD_LONG, 2}),
    .attrs = LIST(Attr, {"p", BETWEEN(1, 2)}),
    .types = floats_until_22,
};

static const Op log_cum_sum_exp_op = {
    .name = "LogCumSumExp",
    .oldest_version = 29,
    ALONG_AXIS,
    .keys = LIST(Field, {"axis", FIELD_LONG}),
    .types = floats_with_bf16,
};

static const Op cum_sum_op = {
    .name = "CumSum",
    .oldest_version = 11,
    .inputs = running_inputs,
    .results = running_result,
    .keys = running_keys,
    .attrs = running_attrs,
    .types = LIST(TypeRow, {F32 | F64 | WIDE_INTS}, {F16 | BF16, .since = 14}),
    .check = along_input,
};

static const Op cum_prod_op = {
    .name = "CumProd",
    .oldest_version = 26,
    .inputs = running_inputs,
    .results = running_result,
    .keys = running_keys,
    .attrs = running_attrs,
    .types = LIST(TypeRow, {FLOATS | BF16 | WIDE_INTS}),
    .check = along_input,
};

static const Op top_k_op = {
    .name = "TopK",
    .inputs = LIST(Operand, {"X", T}, {"K", I64, .rank = EXACTLY(1), .since = 10}),
    .results = LIST(Operand, {"Values", T}, {"Indices", I64}),
    .keys = LIST(Field, {"axis", FIELD_LONG, -1}, {"k", FIELD_LONG, .required = true, .before = 10},
                 {"largest", FIELD_LONG, 1, .since = 11}, {"sorted", FIELD_LONG, 1, .since = 11}),
    .types = LIST(TypeRow, {FLOATS}, {NUMBERS, .since = 11}, {BF16, .since = 24}),
    .check = top_k,
};

static const Op unique_op = {
    .name = "Unique",
    .oldest_version = 11,
    .inputs = x_row,
    .results = LIST(Operand, {"Y", T}, {"indices", I64, OPTIONAL},
                    {"inverse_indices", I64, OPTIONAL}, {"counts", I64, OPTIONAL}),
    .keys = LIST(Field, {"axis", FIELD_LONG}, {"sorted", FIELD_LONG, 1}),
    .types = classic_until_28,
    .check = unique,
};

const Op *const onnx_reduction_ops[] = {&reduce_sum_op,      &reduce_sum_square_op,
                                        &reduce_mean_op,     &reduce_prod_op,
                                        &reduce_l1_op,       &reduce_l2_op,
                                        &reduce_log_sum_op,  &reduce_log_sum_exp_op,
                                        &reduce_max_op,      &reduce_min_op,
                                        &arg_max_op,         &arg_min_op,
                                        &softmax_op,         &log_softmax_op,
                                        &hardmax_op,         &lp_normalization_op,
                                        &log_cum_sum_exp_op, &cum_sum_op,
                                        &cum_prod_op,        &top_k_op,
                                        &unique_op,          NULL};
