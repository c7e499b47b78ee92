// Operators that read or write elements by index.
#include "dialects/onnx/shared.h"

static void expect_index(Check *c, Dim index, Dim size) {
  expect_between(c, "index", index, negated(size), sub(size, number(1)));
}

static void expect_indices(Check *c, Tensor indices, Dim size) {
  if (is_expressed(size)) {
    expect_indices_between(c, "index", indices, negated(size), sub(size, number(1)));
  }
}

static void gather(Check *c) {
  Tensor data = tensor(c, "data");
  Tensor indices = tensor(c, "indices");
  Dim axis = expect_axis(c, attr(c, "axis"), rank(data.shape));
  expect_indices(c, indices, dim_at(data.shape, axis));
  infer(c, "output", gathered_shape(c, data.shape, axis, indices.shape, number(0)));
  fold_gather(c, "output", data, axis, indices);
}

// The indices stand for the data's own positions on every other axis.
static void expect_element_indices(Check *c) {
  Shape data = input(c, "data");
  Tensor indices = tensor(c, "indices");
  Dim count = expect_equal(c, "rank", rank(indices.shape), rank(data));
  Dim axis = expect_axis(c, attr(c, "axis"), count);
  if (!known(axis) || !known(count)) {
    return;
  }
  for (int32_t other = 0; other < data.rank; other++) {
    if (!is(axis, other)) {
      expect_at_most(c, "operand-shape", dim(indices.shape, other), dim(data, other));
    }
  }
  expect_indices(c, indices, dim_at(data, axis));
}

static void gather_elements(Check *c) {
  expect_element_indices(c);
  infer(c, "output", input(c, "indices"));
}

static void expect_reducible(Check *c) {
  enum { FIRST_MEAN_OPSET = 29, MEAN = 5 };
  Tensor data = tensor(c, "data");
  if (opset(c) >= FIRST_MEAN_OPSET && is(attr(c, "reduction"), MEAN) &&
      (data.type & (BOOL | STRING | C64 | C128))) {
    fail(c, "type", SAY("{} is {}, of which there is no mean", arg(data), types(data.type)));
  }
}

static void scatter_elements(Check *c) {
  expect_reducible(c);
  expect_element_indices(c);
  if (!failed(c)) {
    expect_shape(c, "operand-shape", input(c, "updates"), input(c, "indices"));
  }
  infer(c, "output", input(c, "data"));
}

Shape selected_slices(Check *c, Dim batches) {
  Shape data = input(c, "data");
  Tensor indices = tensor(c, "indices");
  Dim depth = expect_at_most(c, "operand-shape", dim(indices.shape, -1), sub(rank(data), batches));
  Ints items = known(depth) && is_set(depth) && known(batches) ? ints(c, indices) : unknown_ints();
  for (int64_t i = 0; i < items.count && !failed(c); i++) {
    expect_index(c, item(items, i), dim_at(data, add(batches, modulo(number(i), depth))));
  }
  expect_computed_coordinates(c, "index", indices, dims_from(data, batches), true);
  return addressed_shape(c, data, indices.shape, add(batches, depth));
}

static void gather_nd(Check *c) {
  Shape data = input(c, "data");
  Shape indices = input(c, "indices");
  Dim batches = expect_at_most(c, "attr", attr(c, "batch_dims"),
                               sub(minimum(rank(data), rank(indices)), number(1)));
  for (int32_t axis = 0; axis < number_or(batches, 0) && axis < indices.rank; axis++) {
    expect_equal(c, "operand-shape", dim(indices, axis), dim(data, axis));
  }
  infer(c, "output", selected_slices(c, batches));
}

static void scatter_nd(Check *c) {
  expect_reducible(c);
  expect_shape(c, "operand-shape", input(c, "updates"), selected_slices(c, number(0)));
  infer(c, "output", input(c, "data"));
}

static void tensor_scatter(Check *c) {
  Shape cache = input(c, "past_cache");
  Shape update = input(c, "update");
  Dim axis = expect_axis(c, attr(c, "axis"), rank(cache));
  if (is(axis, 0)) {
    fail(c, "axis", SAY("{} names the batch, expected a later axis", name_of(axis)));
  } else if (ranked(
                 expect_shape(c, "operand-shape", update, with_dim(c, cache, axis, unknown())))) {
    expect_at_most(c, "operand-shape", dim_at(update, axis), dim_at(cache, axis));
  }
  expect_equal(c, "operand-shape", dim(input(c, "write_indices"), 0), dim(cache, 0));
  Dim last = choose(attr(c, "mode"), unknown(), sub(dim_at(cache, axis), dim_at(update, axis)));
  if (!failed(c)) {
    expect_items_between(c, "index", ints(c, tensor(c, "write_indices")), number(0), last);
  }
  infer(c, "present_cache", cache);
}

static void compress(Check *c) {
  Shape x = input(c, "input");
  Ints condition = ints(c, tensor(c, "condition"));
  Dim axis = has_attr(c, "axis") ? expect_axis(c, attr(c, "axis"), rank(x)) : unknown();
  Dim size = has_attr(c, "axis") ? dim_at(x, axis) : element_count(x);
  Dim kept = has_all_items(condition) && known(size)
                 ? number(0)
                 : data_size(c, "kept_", minimum(size, length(condition)));
  for (int64_t i = 0; i < condition.count && i < number_or(size, 0); i++) {
    kept = add(kept, minimum(item(condition, i), number(1)));
  }
  infer(c, "output", has_attr(c, "axis") ? with_dim(c, x, axis, kept) : SHAPE(c, kept));
}

static void non_zero(Check *c) {
  // Implementations disagree on whether a scalar has no axis or one.
  Dim count = rank(input(c, "X"));
  infer(c, "Y",
        SHAPE(c, is(count, 0) ? unknown() : count,
              data_size(c, "nonzero_", element_count(input(c, "X")))));
}

static void one_hot(Check *c) {
  enum { FIRST_NEGATIVE_INDEX = 11 };
  if (opset(c) < FIRST_NEGATIVE_INDEX) {
    expect_items_between(c, "index", ints(c, tensor(c, "indices")), number(0), unknown());
  }
  Shape indices = input(c, "indices");
  Dim axis = expect_axis(c, attr(c, "axis"), add(rank(indices), number(1)));
  Dim depth = expect_at_least(c, "value", whole_input(c, "depth"), number(1));
  expect_equal(c, "operand-shape", dim(input(c, "values"), 0), number(2));
  infer(c, "output", with_axis_inserted(c, indices, axis, depth));
}

static const Operand gathering[] = {{"data", T, .rank = AT_LEAST(1)}, {"indices", I32 | I64}, {0}};
static const Operand scattering[] = {
    {"data", T, .rank = AT_LEAST(1)}, {"indices", I32 | I64}, {"updates", T}, {0}};
static const Field axis_key[] = {{"axis", FIELD_LONG}, {0}};

// clang-format off
#define REDUCTION_KEYS \
  {"reduction", FIELD_CHOICE, 0, WORDS("none", "add", "mul"), .since = 16, .before = 18}, \
  {"reduction", FIELD_CHOICE, 0, WORDS("none", "add", "mul", "max", "min"), .since = 18, .before = 29}, \
  {"reduction", FIELD_CHOICE, 0, WORDS("none", "add", "mul", "max", "min", "mean"), .since = 29}
// clang-format on

static const Op gather_op = {
    .name = "Gather",
    .inputs = gathering,
    .results = output_row,
    .keys = axis_key,
    .types = classic_until_13,
    .check = gather,
};

static const Op gather_elements_op = {
    .name = "GatherElements",
    .oldest_version = 11,
    .inputs = gathering,
    .results = output_row,
    .keys = axis_key,
    .types = classic_until_13,
    .check = gather_elements,
};

static const Op gather_nd_op = {
    .name = "GatherND",
    .oldest_version = 11,
    .inputs = LIST(Operand, {"data", T, .rank = AT_LEAST(1)}, {"indices", U, .rank = AT_LEAST(1)}),
    .results = output_row,
    .keys = LIST(Field, {"batch_dims", FIELD_LONG, .since = 12}),
    .attrs = LIST(Attr, {"batch_dims", AT_LEAST(0)}),
    .types = LIST(TypeRow, {CLASSIC_TYPES, I64}, {BF16, .since = 13}, {.u = I32, .since = 29}),
    .check = gather_nd,
};

static const Op scatter_op = {
    .name = "Scatter",
    .oldest_version = 9,
    .removed_in = 11,
    .inputs = scattering,
    .results = output_row,
    .keys = axis_key,
    .types = classic_until_13,
    .check = scatter_elements,
};

static const Op scatter_elements_op = {
    .name = "ScatterElements",
    .oldest_version = 11,
    .inputs = scattering,
    .results = output_row,
    .keys = LIST(Field, {"axis", FIELD_LONG}, REDUCTION_KEYS),
    .types = classic_until_13,
    .check = scatter_elements,
};

static const Op scatter_nd_op = {
    .name = "ScatterND",
    .oldest_version = 11,
    .inputs = LIST(Operand, {"data", T, .rank = AT_LEAST(1)}, {"indices", U, .rank = AT_LEAST(1)},
                   {"updates", T}),
    .results = output_row,
    .keys = LIST(Field, REDUCTION_KEYS),
    .types = LIST(TypeRow, {CLASSIC_TYPES, I64}, {BF16, .since = 13}, {.u = I32, .since = 29}),
    .check = scatter_nd,
};

static const Op tensor_scatter_op = {
    .name = "TensorScatter",
    .oldest_version = 24,
    .inputs = LIST(Operand, {"past_cache", T, .rank = AT_LEAST(2)}, {"update", T},
                   {"write_indices", I64, .rank = EXACTLY(1), OPTIONAL}),
    .results = LIST(Operand, {"present_cache", T}),
    .keys = LIST(Field, {"axis", FIELD_LONG, -2},
                 {"mode", FIELD_CHOICE, .choices = WORDS("linear", "circular")}),
    .types = LIST(TypeRow, {CLASSIC_TYPES | BF16 | FLOAT8S | I4 | U4 | F4E2M1 | F8E8M0}),
    .check = tensor_scatter,
};

static const Op compress_op = {
    .name = "Compress",
    .oldest_version = 9,
    .inputs =
        LIST(Operand, {"input", T, .rank = AT_LEAST(1)}, {"condition", BOOL, .rank = EXACTLY(1)}),
    .results = output_row,
    .keys = axis_key,
    .types = classic_until_28,
    .check = compress,
};

static const Op non_zero_op = {
    .name = "NonZero",
    .oldest_version = 9,
    .inputs = x_row,
    .results = LIST(Operand, {"Y", I64}),
    .types = classic_until_13,
    .check = non_zero,
};

static const Op one_hot_op = {
    .name = "OneHot",
    .oldest_version = 9,
    .inputs = LIST(Operand, {"indices", NUMBERS, .rank = AT_LEAST(1)},
                   {"depth", NUMBERS, .rank = AT_MOST(1)}, {"values", T, .rank = EXACTLY(1)}),
    .results = output_row,
    .keys = LIST(Field, {"axis", FIELD_LONG, -1}),
    .types = classic_until_28,
    .check = one_hot,
};

const Op *const onnx_indexing_ops[] = {&gather_op,
                                       &gather_elements_op,
                                       &gather_nd_op,
                                       &scatter_op,
                                       &scatter_elements_op,
                                       &scatter_nd_op,
                                       &tensor_scatter_op,
                                       &compress_op,
                                       &non_zero_op,
                                       &one_hot_op,
                                       NULL};
