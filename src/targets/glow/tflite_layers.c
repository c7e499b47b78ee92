// Convolutions, dense layers and pools in Glow's TFLite loader.
#include "dialects/tflite/quantization.h"
#include "dialects/tflite/weights.h"
#include "targets/glow/glow.h"

#define BIAS_TOLERANCE 1e-6F

enum { FILTER_CHANNELS_FIRST = 0, FILTER_CHANNELS_LAST = 3 };

static float channel_scale(Tensor t, uint32_t channel) {
  return (float)array_real(quantization(t)->scales, channel);
}

static bool has_zero_point(Tensor t, uint32_t channel) {
  Array points = quantization(t)->zero_points;
  return channel < points.count && array_number(points, channel) != 0;
}

// In single precision, as Glow computes it.
static void check_bias_channel(Check *c, const Layer *layer, uint32_t channel) {
  float product = channel_scale(layer->input, 0) * channel_scale(layer->filter, channel);
  float found = channel_scale(layer->bias, channel);
  float error = found > product ? found - product : product - found;
  if (error > 0 && error >= product * BIAS_TOLERANCE) {
    fail(c, "bias-product",
         SAY("scale {} of {} is {}, but input scale times filter scale is {}", arg(channel),
             arg(layer->bias), arg(found), arg(product)));
  } else if (has_zero_point(layer->bias, channel)) {
    fail(c, "bias-product", SAY("zero point {} of {} is not 0", arg(channel), arg(layer->bias)));
  }
}

static void check_bias(Check *c, const Layer *layer) {
  uint32_t count = scale_count(layer->filter);
  bool comparable = scale_count(layer->input) == 1 && scale_count(layer->bias) == count;
  for (uint32_t i = 0; comparable && i < count && !failed(c); i++) {
    check_bias_channel(c, layer, i);
  }
}

static void check_channel_scales(Check *c, const Layer *layer) {
  Tensor filter = layer->filter;
  uint32_t count = scale_count(filter);
  if (!may_scan(c, count)) {
    return;
  }
  if (layer->bias.quantization_known && !has_channel_scales(layer->bias)) {
    fail(c, "channel-quantized",
         SAY("{} has {} scales, which Glow takes only if the bias has as many", arg(filter),
             arg(count)));
  } else if (differ(number(count), output_channels(layer))) {
    fail(
        c, "channel-scales",
        SAY("{} has {} scales, expected {}", arg(filter), arg(count), arg(output_channels(layer))));
  }
  for (uint32_t i = 0; filter.type == I8 && i < count && !failed(c); i++) {
    if (has_zero_point(filter, i)) {
      fail(c, "zero-point", SAY("zero point {} of {} is not 0", arg(i), arg(filter)));
    }
  }
  expect_known_at_load(c, "filter");
  expect_known_at_load(c, "bias");
}

static void expect_bias_vector(Check *c, const Layer *layer) {
  if (!failed(c)) {
    expect_equal(c, "unsupported-rank", rank(layer->bias.shape), number(1));
  }
}

static void check_convolution(Check *c, const Layer *layer) {
  if (!failed(c) && !layer->bias.present) {
    fail(c, "absent", SAY("{} is left out, but Glow needs one", arg("bias")));
  }
  expect_bias_vector(c, layer);
  if (!failed(c) && has_channel_scales(layer->filter)) {
    check_channel_scales(c, layer);
  }
  check_bias(c, layer);
  if (!failed(c)) {
    warn_of_zero_scales(c, layer->filter);
  }
}

static void conv_2d(Check *c) {
  Layer layer = layer_operands(c, FILTER_CHANNELS_FIRST);
  Dim given = dim(layer.input.shape, 3);
  Dim taken = dim(layer.filter.shape, 3);
  if (!failed(c) && differ(given, taken)) {
    fail(c, "unsupported-option",
         SAY("{} is {} and the filter takes {}, but Glow loads no grouped convolution",
             name_of(given), arg(given), arg(taken)));
  }
  check_convolution(c, &layer);
}

static void depthwise_conv_2d(Check *c) {
  Layer layer = layer_operands(c, FILTER_CHANNELS_LAST);
  if (checked_node(c)->opcode->version < 2) {
    expect_assumed(c, "dilation_h_factor", 1);
    expect_assumed(c, "dilation_w_factor", 1);
  }
  check_convolution(c, &layer);
}

// Glow's result is a matrix, with a row for each index of the input's first dimension.
static void fully_connected(Check *c) {
  enum { FIRST_VERSION_WITH_KEPT_DIMS = 5 };
  Layer layer = layer_operands(c, FILTER_CHANNELS_FIRST);
  Shape x = layer.input.shape;
  Shape stored = declared_shape(layer.output);
  bool keeps = is_set(attr(c, "keep_num_dims")) &&
               checked_node(c)->opcode->version >= FIRST_VERSION_WITH_KEPT_DIMS;
  Dim row = quotient(element_count(x), dim(x, 0));
  expect_option(c, "weights_format", 0, "DEFAULT");
  if (!failed(c) && stored.rank > 2) {
    fail(c, "unhandled", SAY("{} is {}, expected a matrix", arg(layer.output), arg(stored)));
  } else if (!failed(c) && !keeps && x.rank >= 2 && differ(row, dim(layer.filter.shape, 1))) {
    fail(c, "unsupported-rank",
         SAY("{} is {}, which Glow reads as rows of {}, but the filter takes {}", arg(layer.input),
             arg(x), arg(row), arg(dim(layer.filter.shape, 1))));
  }
  expect_bias_vector(c, &layer);
  if (!has_channel_scales(layer.filter)) {
    check_bias(c, &layer);
  }
}

// The verifier wants one type for the input and the filter, and the loader reads u8 as i8.
static const Operand convolution_types[] = {{"input", F32 | I8 | U8}, {0}};

const Kernel glow_tflite_layer_kernels[] = {
    {"AVERAGE_POOL_2D", .check = keeps_quantization, .resizes_results = true},
    // The loader clears a channel whose scales are 0, which is what they mean.
    {"CONV_2D", .demands = convolution_types, .check = conv_2d, .resizes_results = true},
    // It does so here too, but as if the filter had its channels first.
    {"DEPTHWISE_CONV_2D", .demands = convolution_types,
     .overrides = LIST(Override, {"zero-scales", OUT_OF_BOUNDS}), .check = depthwise_conv_2d,
     .resizes_results = true},
    {"FULLY_CONNECTED", .check = fully_connected, .resizes_results = true},
    {"MAX_POOL_2D", .check = keeps_quantization, .resizes_results = true},
    {0},
};
