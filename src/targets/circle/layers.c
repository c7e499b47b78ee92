// Operators with weights, windows or state.
#include "dialects/tflite/recurrence.h"
#include "dialects/tflite/weights.h"
#include "targets/circle/kernels.h"

#define INTEGER_WEIGHTS (QUANTIZED_TYPES | FOUR_BIT_TYPES)

enum { SHUFFLED_4X16 = 1, SHUFFLED_16X1 = 127, SHUFFLED_ROWS = 16 };

// Input, filter, bias and result. A float input with other weights is weights-only quantization.
static const TypeRow weighted_types[] = {
    {F32, F32 | SCALED_TYPES | GGML_TYPES, F32, F32},
    {F16, F16 | SCALED_TYPES, F16 | F32, F16},
    {U8, U8 | FOUR_BIT_TYPES, I32, U8 | I16},
    {I8, I8 | I4, I32, I8},
    {I16, INTEGER_WEIGHTS, I32 | I64, I16},
    {I4, I4, I4 | I32, I4},
    {U4, U4, U4 | I32, U4},
    {MX_TYPES, SCALED_TYPES, F32 | MX_TYPES, F32 | MX_TYPES},
    {0},
};

// Left, right and result.
static const TypeRow matmul_types[] = {
    {F32, F32 | SCALED_TYPES, F32},
    {F16, F16 | SCALED_TYPES, F16},
    {U8, U8 | FOUR_BIT_TYPES, U8},
    {I8, I8 | I4, I8 | I32},
    {I16, INTEGER_WEIGHTS, I16},
    {I4, I4, I4},
    {U4, U4, U4},
    {I32, I32, I32},
    {MX_TYPES, SCALED_TYPES, F32 | MX_TYPES},
    {0},
};

static void check_layer(Check *c, int32_t channel_axis) {
  expect_scales_unless_plain(c, tensor(c, "input").type & FOUR_BIT_TYPES);
  Layer layer = layer_operands(c, channel_axis);
  if (has_channel_scales(layer.filter)) {
    expect_channel_scales(c, &layer);
  }
  // Only signed weights are symmetric, as these two take them to be.
  if (!(layer.filter.type & (I4 | I8 | I16)) || scale_count(layer.filter) == 0) {
    return;
  }
  if (layer.input.type & (I8 | I16)) {
    check_integer_layer(c, &layer, (Demands){0});
  } else {
    check_hybrid_filter(c, &layer, (Demands){0});
  }
}

static void convolution(Check *c) { check_layer(c, 0); }
static void depthwise_convolution(Check *c) { check_layer(c, 3); }

static void fully_connected(Check *c) {
  check_layer(c, 0);
  Dim format = attr(c, "weights_format");
  Tensor filter = tensor(c, "filter");
  if (is(format, SHUFFLED_16X1)) {
    expect_type(c, filter, F32);
    expect_divisible(c, "shuffled-rows", dim(filter.shape, 0), number(SHUFFLED_ROWS));
  } else if (less(number(SHUFFLED_4X16), format)) {
    fail(c, "attr", SAY("{} is {}, expected 0, 1 or 127", name_of(format), arg(format)));
  }
}

static void batch_matmul(Check *c) {
  bool plain = tensor(c, "output").type == I32;
  expect_scales_unless_plain(c, plain ? I8 : tensor(c, "lhs").type & FOUR_BIT_TYPES);
}

// With four inputs there is no bias, and the state has its place.
static void svdf(Check *c) {
  bool has_bias = tensor_count(c, "state") > 0;
  Tensor state = tensor(c, has_bias ? "state" : "bias");
  Tensor bias = has_bias ? tensor(c, "bias") : (Tensor){unknown_shape()};
  bool is_float = tensor(c, "input").type == F32;
  if (!state.present && !failed(c)) {
    fail(c, "absent", SAY("the state is absent, but it is not optional"));
  }
  infer_svdf(c, bias.shape, expect_rank(c, state.shape, 2, 2));
  expect_type(c, bias, is_float ? F32 : I32);
  expect_type(c, state, is_float ? F32 : tensor(c, "weights_time").type);
  on_reals(c);
}

static const Operand convolution_inputs[] = {
    {"input", .type = T, .rank = EXACTLY(4)},
    {"filter", .type = U, .rank = EXACTLY(4)},
    {"bias", .type = V, .optional = true, .trailing = true},
    {0},
};

// ONE's converter drops a node's intermediates, and its interpreter copies a state that is no
// variable.
static const Override recurrent_overrides[] = {
    {"intermediates", .waived = true},
    {"state", .waived = true},
    {"directions", .waived = true},
    {0},
};

static const Override any_activation[] = {{"activation", .waived = true}, {0}};

const Kernel circle_layer_kernels[] = {
    {"CONV_2D", .types = weighted_types, .inputs = convolution_inputs, .check = convolution},
    {"DEPTHWISE_CONV_2D", .types = weighted_types, .inputs = convolution_inputs,
     .check = depthwise_convolution},
    {"TRANSPOSE_CONV", .types = weighted_types, .check = convolution},
    {"FULLY_CONNECTED", .types = weighted_types,
     .attrs = LIST(Attr, {"weights_format", AT_LEAST(0)}),
     .overrides = LIST(Override, {"activation", .waived = true}, {"sparse-format", .waived = true},
                       {"partial-row", .severity = ERROR}),
     .rules =
         LIST(Rule, {"shuffled-rows", "Weights that are shuffled 16x1 have a multiple of 16 rows.",
                     .help = "leave this layer's weights in the default format"}),
     .check = fully_connected},
    {"BATCH_MATMUL", .types = matmul_types,
     .inputs = LIST(Operand, {"lhs", .type = T, .rank = AT_LEAST(2)},
                    {"rhs", .type = U, .rank = AT_LEAST(2)}),
     .check = batch_matmul},

    {"AVERAGE_POOL_2D", .types = circle_real_types, .check = on_any_integers},
    {"MAX_POOL_2D", .types = circle_real_types, .check = on_any_integers},
    {"L2_POOL_2D", .types = circle_real_types, .check = on_reals},
    {"L2_NORMALIZATION", .types = circle_real_types, .overrides = any_activation,
     .check = on_reals},
    {"LOCAL_RESPONSE_NORMALIZATION", .types = circle_real_types, .check = on_reals},
    {"RESIZE_BILINEAR", .types = circle_real_types,
     .overrides = LIST(Override, {"mixed-sampling", .severity = ERROR}), .check = on_any_integers},
    {"RESIZE_NEAREST_NEIGHBOR", .types = circle_copied_types, .check = on_any_integers},

    {"BIDIRECTIONAL_SEQUENCE_LSTM", .overrides = recurrent_overrides, .check = on_reals},
    {"SVDF", .types = LIST(TypeRow, {F32, F32, F32}, {F32, I8 | U8, I8 | U8}, {I8, I8, I8 | I16}),
     .inputs =
         LIST(Operand, {"input", .type = T}, {"weights_feature", .type = U},
              {"weights_time", .type = V}, {"bias", .optional = true}, {"state", .trailing = true}),
     .check = svdf, .replaces_function = true},
    {"UNIDIRECTIONAL_SEQUENCE_LSTM", .overrides = recurrent_overrides, .check = on_reals},
    {0},
};
