// Normalizations.
#include "check/overlay.h"
#include "dialects/onnx/shared.h"

// Returns the better known shape, so that parameters agree even if the channels are not known.
static Shape expect_per_channel(Check *c, const char *name, Shape channels) {
  Shape agreed = merged(c, "parameter-shape", input(c, name), channels);
  return failed(c) ? channels : agreed;
}

static void expect_statistics(Check *c) {
  enum { FIRST_TRAINING_MODE = 14 };
  uint32_t count = checked_node(c)->result_count;
  Dim training = attr(c, "training_mode");
  int64_t full = opset(c) < FIRST_TRAINING_MODE ? 5 : 3;
  if (count != 1 && count < full) {
    fail(c, "result-count", SAY("result count is {}, expected 1 or {}", arg(count), arg(full)));
  } else if (opset(c) >= FIRST_TRAINING_MODE && known(training) && count <= full &&
             is_set(training) != (count > 1)) {
    fail(c, "result-count",
         SAY("result count is {}, expected {} since {} is {}", arg(count),
             arg(count > 1 ? 1 : full), name_of(training), arg(training)));
  }
}

static void batch_normalization(Check *c) {
  Shape x = input(c, "X");
  Shape channels = SHAPE(c, x.rank == 1 ? number(1) : dim(x, 1));
  if (!is_set(attr(c, "spatial"))) {
    // Each position has its own statistics. Exporters also set this by mistake.
    bool per_position = is(attr(c, "spatial"), 0) && input(c, "scale").rank != 1;
    channels = per_position ? with_axis_removed(c, x, number(0)) : channels;
  }
  channels = expect_per_channel(c, "scale", channels);
  channels = expect_per_channel(c, "B", channels);
  channels = expect_per_channel(c, "input_mean", channels);
  channels = expect_per_channel(c, "input_var", channels);
  expect_statistics(c);
  infer(c, "Y", x);
  infer(c, "running_mean", channels);
  infer(c, "running_var", channels);
  infer(c, "saved_mean", channels);
  infer(c, "saved_var", channels);
}

static void instance_normalization(Check *c) {
  Shape x = input(c, "X");
  Shape channels = expect_per_channel(c, "scale", SHAPE(c, dim(x, 1)));
  expect_per_channel(c, "B", channels);
  infer(c, "Y", x);
}

static void group_normalization(Check *c) {
  Dim channels =
      either(dim(input(c, "X"), 1), either(dim(input(c, "scale"), 0), dim(input(c, "B"), 0)));
  expect_divisible(c, "group", channels, attr(c, "num_groups"));
  instance_normalization(c);
}

static Dim normalize_from_axis(Check *c) {
  Shape x = input(c, "X");
  expect_broadcasts_to(c, input(c, "scale"), x);
  infer(c, "Y", x);
  return expect_axis(c, attr(c, "axis"), rank(x));
}

static void rms_normalization(Check *c) { normalize_from_axis(c); }

Shape normalization_statistics(Check *c) {
  Dim first = normalize_from_axis(c);
  // Nothing limits the axis of an input with no rank.
  if (!is_between(first, 0, MAX_RANK - 1)) {
    return unknown_shape();
  }
  AxisSet normalized = {UINT32_MAX << number_or(first, 0), .known = true};
  return with_axes_collapsed(c, input(c, "X"), normalized);
}

// Tools look at stash_type only for these results. Inside a function, the caller may give it.
static void infer_statistic_type(Check *c, Tensor result) {
  TypeSet type = attr_type(c, "stash_type");
  bool is_decided = known(attr(c, "stash_type")) || checked_place(c).graph == 0;
  if (result.present && !type && is_decided && !failed(c)) {
    fail(c, "type", SAY("{} has no type, since stash_type names none", arg(result)));
  }
  infer_element(c, result, type);
}

void check_layer_normalization(Check *c) {
  Shape statistics = normalization_statistics(c);
  expect_broadcasts_to(c, input(c, "B"), input(c, "X"));
  infer_statistic_type(c, tensor(c, "Mean"));
  infer_statistic_type(c, tensor(c, "InvStdDev"));
  infer(c, "Mean", statistics);
  infer(c, "InvStdDev", statistics);
}

static void mean_variance_normalization(Check *c) {
  Shape x = input(c, "X");
  if (has_attr(c, "axes")) {
    axis_set(c, attr_ints(c, "axes"), rank(x));
  } else {
    // The axes are then 0, 2 and 3.
    expect_rank(c, x, 4, INT32_MAX);
  }
  infer(c, "Y", x);
}

static const Field layer_keys[] = {{"axis", FIELD_LONG, -1},
                                   {"epsilon", FIELD_FLOAT, .preset_real = 1e-5F},
                                   {"stash_type", FIELD_TYPE, ELEMENT_F32},
                                   {0}};

static const Op batch_normalization_op = {
    .name = "BatchNormalization",
    .inputs = LIST(Operand, {"X", T, .rank = AT_LEAST(1)}, {"scale", T, .before = 15},
                   {"B", T, .before = 15}, {"scale", V, .since = 15}, {"B", V, .since = 15},
                   {"input_mean", T, .before = 14}, {"input_var", T, .before = 14},
                   {"input_mean", U, .since = 14}, {"input_var", U, .since = 14}),
    .results =
        LIST(Operand, {"Y", T}, {"running_mean", T, OPTIONAL, .before = 14},
             {"running_var", T, OPTIONAL, .before = 14}, {"saved_mean", T, OPTIONAL, .before = 14},
             {"saved_var", T, OPTIONAL, .before = 14}, {"running_mean", U, OPTIONAL, .since = 14},
             {"running_var", U, OPTIONAL, .since = 14}),
    .keys = LIST(Field, {"epsilon", FIELD_FLOAT, .preset_real = 1e-5F},
                 {"momentum", FIELD_FLOAT, .preset_real = 0.9F},
                 {"training_mode", FIELD_LONG, .since = 14},
                 {"spatial", FIELD_LONG, 1, .before = 9}, {"is_test", FIELD_LONG, .before = 7},
                 {"consumed_inputs", FIELD_LONGS, .required = true, .before = 6}),
    .attrs = LIST(Attr, {"training_mode", FLAG}),
    .types = LIST(TypeRow, {FLOATS, FLOATS | BF16, FLOATS | BF16}, {BF16, .since = 14}),
    .check = batch_normalization,
};

static const Op instance_normalization_op = {
    .name = "InstanceNormalization",
    .inputs = LIST(Operand, {"X", T, .rank = AT_LEAST(3)}, {"scale", T}, {"B", T}),
    .results = y_row,
    .keys = LIST(Field, {"epsilon", FIELD_FLOAT, .preset_real = 1e-5F}, CONSUMED_INPUTS(6)),
    .types = floats_until_22,
    .check = instance_normalization,
};

static const Op group_normalization_op = {
    .name = "GroupNormalization",
    .oldest_version = 21,
    .inputs = LIST(Operand, {"X", T, .rank = AT_LEAST(2)}, {"scale", T}, {"B", T}),
    .results = y_row,
    .keys = LIST(Field, {"num_groups", FIELD_LONG, .required = true},
                 {"epsilon", FIELD_FLOAT, .preset_real = 1e-5F},
                 {"stash_type", FIELD_TYPE, ELEMENT_F32}),
    .attrs = LIST(Attr, {"num_groups", AT_LEAST(1)}),
    .types = floats_with_bf16,
    .check = group_normalization,
};

static const Op layer_normalization_op = {
    .name = "LayerNormalization",
    .forerunner = &ort_layer_normalization_op,
    .oldest_version = 17,
    .inputs = LIST(Operand, {"X", T}, {"scale", T}, {"B", T, OPTIONAL}),
    .results = LIST(Operand, {"Y", T}, {"Mean", U, OPTIONAL}, {"InvStdDev", U, OPTIONAL}),
    .keys = layer_keys,
    .types = LIST(TypeRow, {FLOATS | BF16, F32 | BF16}),
    .check = check_layer_normalization,
};

static const Op rms_normalization_op = {
    .name = "RMSNormalization",
    .oldest_version = 23,
    .inputs = LIST(Operand, {"X", FLOATS | BF16}, {"scale", T}),
    .results = y_row,
    .keys = layer_keys,
    .attrs = LIST(Attr, {"stash_type", .types = FLOATS | BF16}),
    .types = floats_with_bf16,
    .check = rms_normalization,
};

static const Op mean_variance_normalization_op = {
    .name = "MeanVarianceNormalization",
    .forerunner = &ort_mean_variance_normalization_op,
    .oldest_version = 9,
    .inputs = x_row,
    .results = y_row,
    .keys = LIST(Field, {"axes", FIELD_LONGS},
                 {"epsilon", FIELD_FLOAT, .preset_real = 1e-9F, .since = 29}),
    .types = floats_until_13,
    .check = mean_variance_normalization,
};

static const Op lrn_op = {
    .name = "LRN",
    .inputs = LIST(Operand, {"X", T, .rank = AT_LEAST(2)}),
    .results = y_row,
    .keys = LIST(Field, {"size", FIELD_LONG, .required = true},
                 {"alpha", FIELD_FLOAT, .preset_real = 0.0001F},
                 {"beta", FIELD_FLOAT, .preset_real = 0.75F},
                 {"bias", FIELD_FLOAT, .preset_real = 1.0F}),
    .attrs = LIST(Attr, {"size", AT_LEAST(1)}),
    .types = floats_until_13,
    .check = same_shape,
};

const Op *const onnx_normalization_ops[] = {&batch_normalization_op,
                                            &instance_normalization_op,
                                            &group_normalization_op,
                                            &layer_normalization_op,
                                            &rms_normalization_op,
                                            &mean_variance_normalization_op,
                                            &lrn_op,
                                            NULL};
