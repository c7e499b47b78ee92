// Functions of one element at a time.
#include "dialects/onnx/ort/ops.h"

static void biased(Check *c) {
  expect_shape(c, "bias-length", input(c, "bias"), SHAPE(c, dim(input(c, "X"), -1)));
  same_shape(c);
}

// For a type with no kernel, the runtime inlines a body that broadcasts the bias.
static void fast_gelu(Check *c) {
  if (tensor(c, "X").type == F32) {
    biased(c);
  } else {
    infer(c, "Y",
          is_given(c, "bias") ? broadcast(c, input(c, "X"), input(c, "bias")) : input(c, "X"));
  }
}

static void scaled_silu(Check *c) {
  expect_rank(c, input(c, "scale"), 0, 0);
  same_shape(c);
}

static void needs_alpha_and_beta(Check *c) {
  expect_set(c, "alpha");
  expect_set(c, "beta");
  same_shape(c);
}

static void image_scaler(Check *c) {
  expect_set(c, "bias");
  if (is_set(length(attr_ints(c, "bias")))) {
    expect_equal(c, "list-length", length(attr_ints(c, "bias")), dim(input(c, "X"), 1));
  }
  infer(c, "Y", dims_before(input(c, "X"), number(4)));
}

static const Op gelu_op = {
    MICROSOFT("Gelu"),         .inputs = x_row,     .results = y_row,
    .types = floats_with_bf16, .check = same_shape,
};

static const Op quick_gelu_op = {
    MICROSOFT("QuickGelu"),    .inputs = x_row,
    .results = y_row,          .keys = LIST(Field, {"alpha", FIELD_FLOAT, .preset_real = 1.702F}),
    .types = floats_with_bf16, .check = same_shape,
};

static const Op sample_op_op = {
    MICROSOFT("SampleOp"), .inputs = x_row,
    .results = y_row,      .types = LIST(TypeRow, {FLOATS | WIDE_INTS}),
    .check = same_shape,
};

static const Op bias_gelu_op = {
    MICROSOFT("BiasGelu"), .inputs = LIST(Operand, {"X", T, .rank = AT_LEAST(1)}, {"bias", T}),
    .results = y_row,      .types = floats_with_bf16,
    .check = biased,
};

static const Op fast_gelu_op = {
    MICROSOFT("FastGelu"),
    .inputs = LIST(Operand, {"X", T, .rank = AT_LEAST(1)}, {"bias", T, OPTIONAL}),
    .results = y_row,
    .types = floats_with_bf16,
    .check = fast_gelu,
};

static const Op scaled_si_lu_op = {
    MICROSOFT("ScaledSiLU"), .inputs = LIST(Operand, {"X", T}, {"scale", LAYER_FLOATS, OPTIONAL}),
    .results = y_row,        .keys = LIST(Field, {"alpha", FIELD_FLOAT, .preset_real = 1.0F}),
    .types = layer_floats,   .check = scaled_silu,
};

static const Op affine_op = {
    EXPERIMENTAL("Affine"),
    .inputs = x_row,
    .results = y_row,
    .keys = LIST(Field, {"alpha", FIELD_FLOAT, .preset_real = 1.0F}, {"beta", FIELD_FLOAT}),
    .types = plain_floats,
    .check = same_shape,
};

static const Op scale_op = {
    EXPERIMENTAL("Scale"), .inputs = x_row,
    .results = y_row,      .keys = LIST(Field, {"scale", FIELD_FLOAT, .preset_real = 1.0F}),
    .types = plain_floats, .check = same_shape,
};

static const Op scaled_tanh_op = {
    EXPERIMENTAL("ScaledTanh"), .inputs = x_row,
    .results = y_row,           .keys = LIST(Field, {"alpha", FIELD_FLOAT}, {"beta", FIELD_FLOAT}),
    .types = plain_floats,      .check = needs_alpha_and_beta,
};

static const Op parametric_softplus_op = {
    EXPERIMENTAL("ParametricSoftplus"),
    .inputs = x_row,
    .results = y_row,
    .keys = LIST(Field, {"alpha", FIELD_FLOAT}, {"beta", FIELD_FLOAT}),
    .types = plain_floats,
    .check = needs_alpha_and_beta,
};

const Op ort_thresholded_relu_op = {
    .name = "ThresholdedRelu",
    .guest = true,
    .removed_in = 10,
    .inputs = x_row,
    .results = y_row,
    .keys = LIST(Field, {"alpha", FIELD_FLOAT, .preset_real = 1.0F}),
    .types = plain_floats,
    .check = same_shape,
};

static const Op image_scaler_op = {
    EXPERIMENTAL("ImageScaler"),
    .inputs = LIST(Operand, {"X", T, .rank = AT_LEAST(4)}),
    .results = y_row,
    .keys = LIST(Field, {"bias", FIELD_FLOATS}, {"scale", FIELD_FLOAT, .preset_real = 1.0F}),
    .types = plain_floats,
    .check = image_scaler,
};

const Op *const ort_activation_ops[] = {
    &gelu_op,        &quick_gelu_op,          &sample_op_op,    &bias_gelu_op,
    &fast_gelu_op,   &scaled_si_lu_op,        &affine_op,       &scale_op,
    &scaled_tanh_op, &parametric_softplus_op, &image_scaler_op, NULL};
