// Pools.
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
static const TypeRow float_or_quantized[] = {{.t = F32 | QUANTIZED_TYPES}, {0}};

static const Attr pool_attrs[] = {
    {"padding", KNOWN_PADDING},    {"stride_w", AT_LEAST(1)},      {"stride_h", AT_LEAST(1)},
    {"filter_width", AT_LEAST(1)}, {"filter_height", AT_LEAST(1)}, {0},
};

static const Rule pool_rules[] = {
    {"attr",
     "The strides and the window's sizes are positive, and the padding is SAME or VALID. The "
     "runtime refuses a bad stride, and answers the others with a result that has no elements.",
     .help = "correct the option in the source model", .symptom = "params->stride_height > 0",
     .traits = HOLDS_UNRUN},
    {"window",
     "With VALID padding, the window fits in the input. Otherwise the result's size is negative, "
     "which older runtimes refuse and newer ones turn into 0.",
     WRONG_RESULTS, .help = WINDOW_HELP},
    {0},
};

static const Rule *const pool_shared_rules[] = {&empty_result_rule, &padding_size_rule, NULL};

#define POOL                                                                                       \
  .inputs = image_input, .results = pointwise_output, .attrs = pool_attrs,                         \
  .types = float_or_quantized, .rules = pool_rules, .shared_rules = pool_shared_rules,             \
  .check = pool_2d
static const Op average_pool_2d_op = {.name = "AVERAGE_POOL_2D", .newest_version = 3, POOL};
static const Op max_pool_2d_op = {.name = "MAX_POOL_2D", .newest_version = 3, POOL};

static const Op l2_pool_2d_op = {
    .name = "L2_POOL_2D",
    .inputs = image_input,
    .results = pointwise_output,
    .attrs = pool_attrs,
    .types = LIST(TypeRow, {.t = F32}),
    .rules = pool_rules,
    .shared_rules = pool_shared_rules,
    .check = pool_2d,
};

const Op *const tfl_pooling_ops[] = {&average_pool_2d_op, &max_pool_2d_op, &l2_pool_2d_op, NULL};
