// The gathers, and SCATTER.
#include "check/overlay.h"
#include "dialects/tosa/ops.h"

// clang-format off
#define UNSCALED_ROWS \
  {INTS, .needs = TOSA_PROFILES, .since = TOSA_1_1}, FLOAT_ROWS, FP8_ROWS, \
  {BOOL, .needs = TOSA_PROFILES, .since = TOSA_1_0}, INT64_ROW
#define INDICES {"indices", I32 | I64, EXACTLY(2), .since = TOSA_1_1}
#define INDICES_OF_EVERY_EDITION {"indices", I32, EXACTLY(2), .before = TOSA_1_1}, INDICES
// clang-format on

static const TypeRow indexed_types[] = {
    {INTS, .needs = PRO_INT, .before = TOSA_1_1}, UNSCALED_ROWS, BS32_ROW, {0}};

static const Rule shapes_rule = {
    "shapes", "The operands agree in their batch, channels and number of indices.",
    .help = "RESHAPE the operands to [batch, rows, channels] and [batch, indices]"};
static const Rule index_rule = {
    "index", "Each index names a row that exists.", .severity = UNPREDICTABLE,
    .help = "count from the front: add the number of rows to a negative index"};
static const Rule booleans_rule = {
    "booleans",
    "Only the 1.1 draft indexes booleans, though Arm's generator and reference model do so in 1.0.",
    .severity = WARNING, .help = "CAST to i8 before the operator, and back after it"};

// Only ROW_GATHER takes i32 indices into i64 values.
static void check_element_type(Check *c, Tensor values) {
  Tensor indices = tensor(c, "indices");
  if (values.type == I64 && indices.type == I32) {
    fail(c, "type", SAY("{} is i32, expected i64 since {} is i64", arg(indices), arg(values)));
  }
  if (values.type == BOOL && checked_op(c)->edition == TOSA_1_0) {
    fail(c, "booleans", SAY("{} is bool, which 1.0 does not list for this operator", arg(values)));
  }
}

// Each index names the first of `run` rows.
static bool check_indices(Check *c, Ints indices, Dim rows, Dim run) {
  return expect_extremes_between(c, "index", indices, number(0), sub(rows, run));
}

static Shape gathered_rows(Check *c, Dim run) {
  Shape values = input(c, "values");
  Tensor indices = tensor(c, "indices");
  Dim batch = expect_equal(c, "shapes", dim(indices.shape, 0), dim(values, 0));
  check_indices(c, peek_ints(c, indices), dim(values, 1), either(run, number(1)));
  return SHAPE(c, batch, mul(dim(indices.shape, 1), run), dim(values, 2));
}

static void gather(Check *c) {
  check_element_type(c, tensor(c, "values"));
  infer(c, "output", gathered_rows(c, number(1)));
}

static const Op gather_op = {
    .name = "GATHER",
    .inputs = LIST(Operand, {"values", T, EXACTLY(3)}, INDICES_OF_EVERY_EDITION),
    .results = LIST(Operand, {"output", T, EXACTLY(3)}),
    .types = indexed_types,
    .shared_rules = RULES(&shapes_rule, &index_rule, &booleans_rule),
    .check = gather,
};

static const Rule row_count_rule = {"row-count", "At least one row is taken for each index.",
                                    .help = "write 1 to take single rows, as GATHER does"};

static Shape gathered_runs(Check *c) {
  Dim run = expect_at_least(c, "row-count", parameter(c, "row_count"), number(1));
  Dim rows = dim(input(c, "values"), 1);
  if (violated(c, "index", is_at_most(run, rows))) {
    fail(c, "index",
         SAY("{} is {}, but values has only {} row{s}", name_of(run), arg(run), arg(rows)));
  }
  return gathered_rows(c, run);
}

static void row_gather(Check *c) { infer(c, "output", gathered_runs(c)); }

static const Operand row_inputs[] = {
    {"values", T, EXACTLY(3)}, INDICES, ONE_NUMBER("row_count", I32), {0}};
static const Operand row_results[] = {{"output", T, EXACTLY(3)}, {0}};

static const Op row_gather_op = {
    .name = "ROW_GATHER",
    .inputs = row_inputs,
    .results = row_results,
    .types = indexed_types,
    .shared_rules = RULES(&shapes_rule, &index_rule, &row_count_rule),
    .check = row_gather,
};

static void row_gather_block_scaled(Check *c) {
  check_scales(c, "values", "values_scale");
  Shape output = gathered_runs(c);
  infer(c, "output", output);
  infer(c, "output_scale", with_last_dim(c, output, dim(input(c, "values_scale"), 2)));
}

static void row_gather_unscaled(Check *c) {
  check_element_type(c, tensor(c, "values"));
  row_gather(c);
}

static const Op row_gather_unscaled_op = {
    .name = "ROW_GATHER_BLOCK_SCALED",
    .edition = TOSA_1_1,
    .inputs = row_inputs,
    .results = row_results,
    .attrs = tosa_no_block_attrs,
    .is_form_of = takes_no_scales,
    .types = LIST(TypeRow, UNSCALED_ROWS),
    .check = row_gather_unscaled,
};

static const Op row_gather_block_scaled_op = {
    .name = "ROW_GATHER_BLOCK_SCALED",
    .inputs = LIST(Operand, {"values", T, EXACTLY(3)}, {"values_scale", F8E8M0, EXACTLY(3)},
                   INDICES, ONE_NUMBER("row_count", I32)),
    .results = LIST(Operand, {"output", T, EXACTLY(3)}, {"output_scale", F8E8M0, EXACTLY(3)}),
    .attrs = tosa_block_attrs,
    .types = tosa_block_value_types,
    .shared_rules = RULES(&shapes_rule, &index_rule, &row_count_rule, &tosa_scale_shape_rule),
    .check = row_gather_block_scaled,
    .shorter = &row_gather_unscaled_op,
};

static void expect_distinct(Check *c, Ints indices, Dim per_batch) {
  Pair repeat = find_repeat(c, indices.stored, per_batch);
  if (repeat.first != NO_INDEX) {
    Dim again = item(indices, repeat.second);
    fail(c, "repeated-index",
         SAY("{} is {}, like element {} of the same batch", name_of(again), arg(again),
             arg(repeat.first)));
  }
}

static void scatter(Check *c) {
  Shape values = input(c, "values_in");
  Shape updates = input(c, "input");
  Tensor indices = tensor(c, "indices");
  check_element_type(c, tensor(c, "values_in"));
  expect_equal(c, "shapes", dim(indices.shape, 0), dim(values, 0));
  expect_equal(c, "shapes", dim(updates, 0), dim(values, 0));
  expect_equal(c, "shapes", dim(updates, 2), dim(values, 2));
  Dim count = expect_equal(c, "shapes", dim(updates, 1), dim(indices.shape, 1));
  Ints list = peek_ints(c, indices);
  if (violated(c, "repeated-index", is_at_least(dim(values, 1), count))) {
    fail(c, "repeated-index",
         SAY("{} is {}, but values_in has only {} row{s}", name_of(count), arg(count),
             arg(dim(values, 1))));
  } else if (check_indices(c, list, dim(values, 1), number(1)) &&
             (indices.type == I32 || is_expressed(dim(values, 1)))) {
    expect_distinct(c, list, dim(indices.shape, 1));
  }
  infer(c, "values_out", values);
}

static const Op scatter_op = {
    .name = "SCATTER",
    .inputs = LIST(Operand, {"values_in", T, EXACTLY(3)}, INDICES_OF_EVERY_EDITION,
                   {"input", T, EXACTLY(3)}),
    .results = LIST(Operand, {"values_out", T, EXACTLY(3)}),
    .types = indexed_types,
    .rules = LIST(Rule, {"repeated-index", "No row is written twice.", .severity = UNPREDICTABLE,
                         .help = "drop or add up the updates that go to one row"}),
    .shared_rules = RULES(&shapes_rule, &index_rule, &booleans_rule),
    .check = scatter,
};

const Op *const tosa_indexing_ops[] = {&gather_op, &row_gather_op, &row_gather_block_scaled_op,
                                       &scatter_op, NULL};
