// Pools, and the normalizations that sum over a neighbourhood of channels.
#include "dialects/tflite/window.h"

static void pool_2d(Check *c) {
  Tensor x = tensor(c, "input");
  Tensor y = tensor(c, "output");
  Window rows = window_along(c, attr(c, "filter_height"), "stride_h", NULL);
  Window columns = window_along(c, attr(c, "filter_width"), "stride_w", NULL);
  Dim height = slide_window(c, dim(x.shape, 1), rows);
  Dim width = slide_window(c, dim(x.shape, 2), columns);
  if (y.type & QUANTIZED_TYPES) {
    // Only the bounds of an activation are worked out from the scale.
    Dim activation = attr(c, "fused_activation_function");
    if (less(number(ACTIVATION_NONE), activation) && less(activation, number(ACTIVATION_TANH))) {
      expect_quantized(c, y);
    }
    expect_rescale_unneeded(c, y, x);
  }
  expect_clamping_activation(c, y);
  infer(c, "output", SHAPE(c, dim(x.shape, 0), height, width, dim(x.shape, 3)));
}

static const Operand image_input[] = {{"input", .type = T, .rank = EXACTLY(4)}, {0}};
static const Operand like_input[] = {{"output", .type = T}, {0}};
static const TypeRow float_or_quantized[] = {{.t = F32 | QUANTIZED_TYPES}, {0}};
static const TypeRow float_only[] = {{.t = F32}, {0}};

static const Attr pool_attrs[] = {
    {"padding", KNOWN_PADDING},    {"stride_w", AT_LEAST(1)},      {"stride_h", AT_LEAST(1)},
    {"filter_width", AT_LEAST(1)}, {"filter_height", AT_LEAST(1)}, {0},
};

static const Rule pool_rules[] = {
    {"attr",
     "The strides and the window's sizes are positive, and the padding is SAME or VALID. The "
     "runtime refuses a bad stride, and answers the others with a result that has no elements.",
     .help = "correct the option in the source model", .symptom = "params->stride_height > 0"},
    {"window",
     "With VALID padding, the window fits in the input. Otherwise the result's size is negative, "
     "which older runtimes refuse and newer ones turn into 0.",
     WRONG_RESULTS, .help = WINDOW_HELP},
    {0},
};

static const Rule *const pool_shared_rules[] = {&empty_result_rule, &padding_size_rule, NULL};

static const Op average_pool_2d_op = {
    .name = "AVERAGE_POOL_2D",
    .newest_version = 3,
    .inputs = image_input,
    .results = like_input,
    .attrs = pool_attrs,
    .types = float_or_quantized,
    .rules = pool_rules,
    .shared_rules = pool_shared_rules,
    .check = pool_2d,
};

static const Op max_pool_2d_op = {
    .name = "MAX_POOL_2D",
    .newest_version = 3,
    .inputs = image_input,
    .results = like_input,
    .attrs = pool_attrs,
    .types = float_or_quantized,
    .rules = pool_rules,
    .shared_rules = pool_shared_rules,
    .check = pool_2d,
};

static const Op l2_pool_2d_op = {
    .name = "L2_POOL_2D",
    .inputs = image_input,
    .results = like_input,
    .attrs = pool_attrs,
    .types = float_only,
    .rules = pool_rules,
    .shared_rules = pool_shared_rules,
    .check = pool_2d,
};

static void l2_normalization(Check *c) {
  Tensor y = tensor(c, "output");
  // The input's scale cancels out, so it needs none.
  if (y.type & QUANTIZED_TYPES) {
    expect_fixed_range(c, y, 1.0 / 128, 0, y.type == U8 ? 128 : 0);
  }
  // The runtime takes a number that is not in the schema for NONE.
  Dim activation = attr(c, "fused_activation_function");
  if (less(number(ACTIVATION_NONE), activation) && !less(number(ACTIVATION_SIGN_BIT), activation)) {
    fail(c, "activation", SAY("{} is {}, expected NONE", name_of(activation), arg(activation)));
  }
  infer(c, "output", input(c, "input"));
}

static const Op l2_normalization_op = {
    .name = "L2_NORMALIZATION",
    .newest_version = 2,
    .inputs = LIST(Operand, {"input", .type = T, .rank = AT_LEAST(1)}),
    .results = like_input,
    .types = LIST(TypeRow, {.t = F32 | I8 | U8}),
    .rules = LIST(Rule, {"activation", "The node has no fused activation.", REFUSED_AT_ALLOCATE,
                         .help = "write the activation as a node of its own",
                         .symptom = "params->activation != kTfLiteActNone"}),
    .check = l2_normalization,
};

static void local_response_normalization(Check *c) { infer(c, "output", input(c, "input")); }

static const Op local_response_normalization_op = {
    .name = "LOCAL_RESPONSE_NORMALIZATION",
    .inputs = image_input,
    .results = like_input,
    .attrs = LIST(Attr, {"radius", AT_LEAST(0)}),
    .types = float_only,
    .check = local_response_normalization,
};

const Op *const tfl_pooling_ops[] = {
    &average_pool_2d_op,
    &max_pool_2d_op,
    &l2_pool_2d_op,
    &l2_normalization_op,
    &local_response_normalization_op,
    NULL,
};
