// Operators that write elements or slices to given positions of a result.
#include "dialects/tflite/ops.h"

// The kernels copy any type that they do not know as if it were f32, which suits only u32.
#define DIAGONAL_TYPES (F32 | I8 | U8 | I16 | I32 | I64 | U32)

static void expect_plain_zero(Check *c, Tensor result) {
  Dim zero = zero_point(result);
  if ((result.type & QUANTIZED_TYPES) && is_set(zero)) {
    fail(c, "zero-fill",
         SAY("{} is {}, but the kernel fills the gaps with a plain 0", name_of(zero), arg(zero)));
  }
}

static void expect_update_shape(Check *c, Shape indices, Dim width, Shape output) {
  Shape updates = input(c, "updates");
  Shape expected = addressed_shape(c, output, indices, width);
  if (shapes_clash(c, "updates", updates, expected)) {
    fail(c, "updates",
         SAY("{} is {}, expected {} for indices of {} and an output of {}", owner_of(updates),
             arg(updates), arg(expected), arg(indices), arg(output)));
  }
}

static void scatter_nd(Check *c) {
  Tensor indices = tensor(c, "indices");
  Tensor output = tensor(c, "output");
  Ints sizes = ints(c, tensor(c, "shape"));
  Shape shape = requested_shape(c, sizes, output);
  Dim width = expect_at_most(c, "index-width", dim(indices.shape, -1), length(sizes));
  expect_update_shape(c, indices.shape, width, shape);
  if (!failed(c)) {
    expect_coordinates(c, "index", indices, width, shape);
  }
  expect_rescale_unneeded(c, output, tensor(c, "updates"));
  expect_plain_zero(c, output);
  infer(c, "output", shape);
}

static const Op scatter_nd_op = {
    .name = "SCATTER_ND",
    .inputs = LIST(Operand, {"indices", .type = I32, .rank = AT_LEAST(1)},
                   {"updates", .type = T, .rank = AT_LEAST(1)},
                   {"shape", .type = I32, .rank = EXACTLY(1)}),
    .results = LIST(Operand, {"output", .type = T, .retyped = true}),
    .types = LIST(TypeRow, {.t = F32 | I8 | U8 | I32 | I64 | BOOL}),
    .rules = LIST(
        Rule,
        {"index-width",
         "The last dimension of indices has no more coordinates than shape has sizes.",
         .help = "put the coordinates last; a list of single indices is [n,1]",
         .symptom = "updates.DimensionsCount() - outer_dims != shape_shape.Dims(0) - ix"},
        {"updates",
         "updates has the sizes of indices but the last, then those of shape that are not indexed.",
         .help = "reshape or broadcast updates in the source model",
         .symptom = "indices.Dims(i) != updates.Dims(i); updates.Dims(i + outer_dims) != "
                    "shape_data[ix + i]"},
        {"index", "Each coordinate lies within its size in shape. None counts from the end.",
         REFUSED_AT_INVOKE, .help = "enlarge shape, or correct the indices",
         .symptom = "scatter_nd index out of bounds"},
        {"zero-fill", "A quantized result has zero point 0, so that the gaps stand for 0.",
         WRONG_RESULTS, WARNING, .help = "keep this node in float, or quantize it symmetrically"}),
    .check = scatter_nd,
};

// How many coordinates each position in indices has.
static Dim sparse_index_width(Check *c, Shape indices, Dim output_rank) {
  if (indices.rank == 2) {
    return expect_equal(c, "index-width", dim(indices, 1), output_rank);
  }
  if (ranked(indices) && differ(output_rank, number(1))) {
    fail(c, "index-width",
         SAY("{} is {}, expected a matrix with a column for each of the {} size{s} in output_shape",
             owner_of(indices), arg(indices), arg(output_rank)));
    return unknown();
  }
  return ranked(indices) ? number(1) : unknown();
}

static void sparse_to_dense(Check *c) {
  Tensor indices = tensor(c, "indices");
  Tensor values = tensor(c, "values");
  Tensor output = tensor(c, "output");
  Ints sizes = ints(c, tensor(c, "output_shape"));
  Shape shape = requested_shape(c, sizes, output);
  Dim output_rank = expect_at_most(c, "output-rank", length(sizes), number(4));
  Dim width = sparse_index_width(c, indices.shape, output_rank);
  Dim positions = indices.shape.rank == 0 ? number(1) : dim(indices.shape, 0);
  expect_equal(c, "value-count", dim(values.shape, 0), positions);
  expect_one_element(c, tensor(c, "default_value"));
  expect_coordinates(c, "index", indices, width, shape);
  expect_rescale_unneeded(c, output, values);
  infer(c, "output", shape);
}

static const Op sparse_to_dense_op = {
    .name = "SPARSE_TO_DENSE",
    .newest_version = 3,
    .inputs = LIST(Operand, {"indices", .type = I32 | I64, .rank = AT_MOST(2)},
                   {"output_shape", .type = I32 | I64, .rank = EXACTLY(1)},
                   {"values", .type = T, .rank = AT_MOST(1)}, {"default_value", .type = T}),
    .results = LIST(Operand, {"output", .type = T, .retyped = true}),
    .types = LIST(TypeRow, {.t = F32 | I8 | U8 | I32 | I64}),
    .rules = LIST(Rule,
                  {"output-rank", "The result has at most four dimensions.", REFUSED_AT_INVOKE,
                   .help = "scatter into a flatter tensor, and reshape that",
                   .symptom = "true_dimensions <= kMaxDimensions"},
                  {"index-width", "Each position has one coordinate for each size in output_shape.",
                   REFUSED_AT_ALLOCATE, .help = "give indices a row for each position",
                   .symptom = "SizeOfDimension(indices, 1) != NumElements(output_shape)"},
                  {"value-count", "values is a scalar, or has one element for each position.",
                   REFUSED_AT_ALLOCATE, .help = "take indices and values from one sparse tensor",
                   .symptom = "SizeOfDimension(indices, 0) != NumElements(values)"},
                  {"one-element", "default_value holds one number.", REFUSED_AT_ALLOCATE,
                   .help = "make it a scalar", .symptom = "NumElements(default_value) != 1"},
                  {"index", "Each coordinate lies within its size in output_shape.",
                   REFUSED_AT_INVOKE, .help = "enlarge output_shape, or correct the indices",
                   .symptom = "(SPARSE_TO_DENSE) failed to invoke"}),
    .check = sparse_to_dense,
};

// Returns the number of segments.
static Dim expect_consecutive_segments(Check *c, Ints ids) {
  if (is(length(ids), 0)) {
    return number(0);
  }
  Dim last = expect_equal(c, "segment-order", item(ids, 0), number(0));
  for (int64_t i = 1; i < ids.count && !failed(c); i++) {
    Dim id = item(ids, i);
    Dim next = add(last, number(1));
    if (differ(id, last) && differ(id, next)) {
      fail(c, "segment-order",
           SAY("{} is {}, expected {} or {}", name_of(id), arg(id), arg(last), arg(next)));
    }
    last = id;
  }
  return has_all_items(ids) ? add(last, number(1)) : unknown();
}

static void segment_sum(Check *c) {
  Shape data = input(c, "data");
  Tensor ids = tensor(c, "segment_ids");
  Dim segments = expect_consecutive_segments(c, ints(c, ids));
  expect_equal(c, "ids-shape", dim(ids.shape, 0), dim(data, 0));
  infer(c, "output", with_dim(c, data, number(0), segments));
}

static const Op segment_sum_op = {
    .name = "SEGMENT_SUM",
    .inputs = LIST(Operand, {"data", .type = T, .rank = AT_LEAST(1)},
                   {"segment_ids", .type = I32, .rank = EXACTLY(1)}),
    .results = LIST(Operand, {"output", .type = T}),
    .types = LIST(TypeRow, {.t = F32 | I32}),
    .rules = LIST(Rule,
                  {"ids-shape", "segment_ids has one id for each row of data.",
                   .help = "give each row its segment's id",
                   .symptom = "segment_id_size != data.dims->data[0]"},
                  {"segment-order", "The ids start at 0, and ascend with no gap.",
                   .help = "use UNSORTED_SEGMENT_SUM, which takes any order and empty segments",
                   .symptom = "current_segment_id != 0; delta == 0 || delta == 1"}),
    .check = segment_sum,
};

static void expect_leading_sizes(Check *c, Shape ids, Shape data) {
  if (shapes_clash(c, "ids-shape", ids, dims_before(data, rank(ids)))) {
    fail(c, "ids-shape",
         SAY("{} is {}, expected the first sizes of {}, which is {}", owner_of(ids), arg(ids),
             owner_of(data), arg(data)));
  }
}

// A negative id drops its slice.
static void expect_ids_below(Check *c, Ints ids, Dim segments) {
  for (int64_t i = 0; known(segments) && i < ids.count; i++) {
    Dim id = item(ids, i);
    if (violated(c, "index", is_at_least(segments, add(id, number(1))))) {
      fail(c, "index",
           SAY("{} is {}, expected less than {} ({})", name_of(id), arg(id), arg(segments),
               name_of(segments)));
      return;
    }
  }
}

static void unsorted_segment(Check *c) {
  Shape data = input(c, "data");
  Tensor ids = tensor(c, "segment_ids");
  Dim segments = expect_one_element(c, tensor(c, "num_segments"));
  segments = expect_at_least(c, "result-size", segments, number(0));
  expect_leading_sizes(c, ids.shape, data);
  expect_ids_below(c, ints(c, ids), segments);

  Shape output = followed_by(c, SHAPE(c, segments), dims_from(data, rank(ids.shape)));
  if (!failed(c) && less(number(INT32_MAX), element_count(output))) {
    fail(c, "result-size",
         SAY("{} would be {}, expected at most {} element{s}", arg(tensor(c, "output")),
             arg(output), arg(INT32_MAX)));
  }
  infer(c, "output", output);
}

static const Operand unsorted_inputs[] = {
    {"data", .type = T},
    {"segment_ids", .type = I32},
    {"num_segments", .type = I32, .rank = AT_MOST(1)},
    {0},
};
static const TypeRow unsorted_types[] = {{.t = F32 | I32}, {0}};
static const Rule unsorted_rules[] = {
    {"ids-shape", "The shape of segment_ids is the start of the shape of data.",
     .help = "give each slice of data its segment's id",
     .symptom = "segment_ids_rank <= data_rank; SizeOfDimension(&segment_ids, i)"},
    {"one-element", "num_segments holds one number.", .help = "make it a scalar",
     .symptom = "num_segments.dims->size == 0"},
    {"index", "Each id is below num_segments.",
     .help = "raise num_segments; to drop a slice, give it the id -1",
     .symptom = "max_index < num_segments_"},
    {0},
};

#define UNSORTED_SEGMENT                                                                           \
  .inputs = unsorted_inputs, .results = pointwise_output, .types = unsorted_types,                 \
  .rules = unsorted_rules, .check = unsorted_segment
static const Op unsorted_segment_sum_op = {.name = "UNSORTED_SEGMENT_SUM", UNSORTED_SEGMENT};
static const Op unsorted_segment_prod_op = {.name = "UNSORTED_SEGMENT_PROD", UNSORTED_SEGMENT};
static const Op unsorted_segment_max_op = {.name = "UNSORTED_SEGMENT_MAX", UNSORTED_SEGMENT};
static const Op unsorted_segment_min_op = {.name = "UNSORTED_SEGMENT_MIN", UNSORTED_SEGMENT};

static void matrix_diag(Check *c) {
  Tensor diagonal = tensor(c, "diagonal");
  Tensor output = tensor(c, "output");
  expect_rescale_unneeded(c, output, diagonal);
  expect_plain_zero(c, output);
  Shape x = diagonal.shape;
  infer(c, "output", with_axis_inserted(c, x, rank(x), dim(x, -1)));
}

static const Op matrix_diag_op = {
    .name = "MATRIX_DIAG",
    .inputs = LIST(Operand, {"diagonal", .type = T, .rank = AT_LEAST(1)}),
    .results = LIST(Operand, {"output", .type = T, .retyped = true}),
    .types = LIST(TypeRow, {.t = DIAGONAL_TYPES}),
    .rules = LIST(
        Rule,
        {"zero-fill", "A quantized result has zero point 0, so that what is off the diagonal is 0.",
         WRONG_RESULTS, WARNING, .help = "keep this node in float, or quantize it symmetrically"}),
    .check = matrix_diag,
};

static void matrix_set_diag(Check *c) {
  Tensor matrices = tensor(c, "input");
  Tensor diagonal = tensor(c, "diagonal");
  Shape x = matrices.shape;
  Shape expected = with_last_dim(c, without_last(x, 1), minimum(dim(x, -2), dim(x, -1)));
  bool too_short = less(element_count(diagonal.shape), element_count(expected));
  expect_shape(c, too_short ? "diagonal-size" : "diagonal-shape", diagonal.shape, expected);
  expect_rescale_unneeded(c, tensor(c, "output"), matrices);
  expect_rescale_unneeded(c, diagonal, matrices);
  infer(c, "output", x);
}

static const Op matrix_set_diag_op = {
    .name = "MATRIX_SET_DIAG",
    .inputs = LIST(Operand, {"input", .type = T, .rank = AT_LEAST(2)}, {"diagonal", .type = T}),
    .results = LIST(Operand, {"output", .type = T, .retyped = true}),
    .types = LIST(TypeRow, {.t = DIAGONAL_TYPES}),
    .rules = LIST(
        Rule,
        {"diagonal-size",
         "diagonal has enough elements for every matrix. The kernel does not count them.",
         OUT_OF_BOUNDS, .help = "broadcast diagonal over the batch in the source model"},
        {"diagonal-shape",
         "diagonal has the input's batch sizes, then the shorter side of its matrices. The kernel "
         "reads any other shape as a flat list.",
         .severity = WARNING, .help = "reshape or slice diagonal in the source model"}),
    .check = matrix_set_diag,
};

const Op *const tfl_scattering_ops[] = {
    &scatter_nd_op,
    &sparse_to_dense_op,
    &segment_sum_op,
    &unsorted_segment_sum_op,
    &unsorted_segment_prod_op,
    &unsorted_segment_max_op,
    &unsorted_segment_min_op,
    &matrix_diag_op,
    &matrix_set_diag_op,
    NULL,
};
