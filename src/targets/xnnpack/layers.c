// XNNPACK's convolutions, matrix products and pools.
#include "dialects/tflite/weights.h"
#include "dialects/tflite/window.h"
#include "targets/xnnpack/kernels.h"

#define REQUANTIZATION_LIMIT 256.0F

static void expect_small_multipliers(Check *c, const Layer *layer) {
  uint32_t count = scale_count(layer->filter);
  if (!(layer->input.type & (I8 | U8)) || count == 0 || !quantization(layer->input) ||
      !quantization(layer->output) || failed(c)) {
    return;
  }
  Array scales = quantization(layer->filter)->scales;
  // The bits of positive floats have the floats' order.
  uint32_t largest = 0;
  for (uint32_t channel = 0; channel < count; channel++) {
    uint32_t bits = load_u32(scales.bytes + sizeof(float) * channel);
    largest = bits > largest ? bits : largest;
  }
  uint8_t bytes[sizeof(uint64_t)];
  store_u64(bytes, largest);
  float filter_scale = (float)load_f32(bytes);
  float product = only_scale(layer->input.value) * filter_scale;
  float multiplier = product / only_scale(layer->output.value);
  if (multiplier >= REQUANTIZATION_LIMIT) {
    fail(c, "xnnpack/multiplier",
         SAY("{} has scale {}, the input {} and the filter {}{}, so input scale times filter scale "
             "over output scale is {}, expected below 256",
             arg(layer->output), arg(scale(layer->output)), arg(scale(layer->input)),
             arg(count > 1 ? "up to " : ""), arg(filter_scale), arg(multiplier)));
  }
}

// XNNPACK reads these weights from the file itself, so it misses what a node makes.
static void expect_stored_weights(Check *c, Tensor weights) {
  if (weights.type && !is_constant(weights) && !failed(c)) {
    fail(c, "xnnpack/computed-weights",
         SAY("{} is {} and made at run time, expected a constant", arg(weights),
             types(weights.type)));
  }
}

static void check_weights(Check *c, const Layer *layer) {
  expect_definable(c, layer->input);
  expect_definable(c, layer->filter);
  if (layer->bias.type && layer->bias.value->rank > XNNPACK_MAX_RANK && !failed(c)) {
    fail(c, "xnnpack/dropped-bias",
         SAY("{} is stored with rank {}, expected at most {}", arg(layer->bias),
             arg(layer->bias.value->rank), arg(XNNPACK_MAX_RANK)));
  }
  expect_definable(c, layer->bias);
  expect_definable(c, layer->output);
  expect_small_multipliers(c, layer);
  if (is_hybrid(layer)) {
    expect_stored_weights(c, layer->filter);
  }
  if (checked_assignment(c).conflicts && !failed(c)) {
    fail(c, "xnnpack/half-bias",
         SAY("{} is dequantized from f16, but the filter is {}", arg(layer->bias),
             types(layer->filter.type)));
  }
}

static void screen_bias(Check *c, int32_t channel_axis) {
  Layer layer = layer_operands(c, channel_axis);
  Dim count = element_count(layer.bias.shape);
  if (less(output_channels(&layer), count)) {
    waive_for_function(c, "bias-length");
    fail(c, "xnnpack/spare-bias",
         SAY("{} has {} elements, but the filter has {} output channel{s}", arg(layer.bias),
             arg(count), arg(output_channels(&layer))));
  }
}

static void screen_conv(Check *c) { screen_bias(c, 0); }
static void screen_depthwise_conv(Check *c) { screen_bias(c, 3); }

static void expect_like_scale_counts(Check *c, const Layer *layer) {
  uint32_t filter_scales = scale_count(layer->filter);
  uint32_t bias_scales = layer->bias.type == I32 ? scale_count(layer->bias) : 0;
  if (!failed(c) && filter_scales > 0 && bias_scales > 0 &&
      (filter_scales > 1) != (bias_scales > 1)) {
    fail(c, "xnnpack/bias-scales",
         SAY("{} has {} scale{s}, but the filter has {}", arg(layer->bias), arg(bias_scales),
             arg(filter_scales)));
  }
}

// XNNPACK gives every window at least one position, wherever that reaches.
static void expect_window_fits(Check *c, Shape image, Dim height, Dim width, bool dilates) {
  if (failed(c) || !is(attr(c, "padding"), PADDING_VALID)) {
    return;
  }
  for (int32_t axis = 1; axis <= 2; axis++) {
    const char *option = axis == 1 ? "dilation_h_factor" : "dilation_w_factor";
    Dim span = window_span(axis == 1 ? height : width, dilates ? attr(c, option) : number(1));
    Dim extent = dim(image, axis);
    if (violated(c, "xnnpack/window", is_at_least(extent, span))) {
      fail(c, "xnnpack/window",
           SAY("{} is {}, but the window spans {} and padding is VALID", name_of(extent),
               arg(extent), arg(span)));
    }
  }
}

static void check_convolution(Check *c, const Layer *layer) {
  Shape filter = layer->filter.shape;
  check_weights(c, layer);
  expect_like_scale_counts(c, layer);
  expect_pixels(c, layer->input.shape);
  expect_window_fits(c, layer->input.shape, dim(filter, 1), dim(filter, 2), true);
}

static void conv_2d(Check *c) {
  Layer layer = layer_operands(c, 0);
  check_convolution(c, &layer);
  Dim depth = dim(layer.filter.shape, 3);
  Dim stored = dim(shape_at_setup(c, layer.input), 3);
  Dim given = dim(layer.input.shape, 3);
  if (!failed(c) && known(stored) &&
      violated(c, "xnnpack/channels", is_equal(given, mul(quotient(stored, depth), depth)))) {
    fail(c, "xnnpack/channels",
         SAY("{} has {} channel{s}, but it is stored with {}, from which XNNPACK counts the groups",
             arg(layer.input), arg(given), arg(stored)));
  }
}

static void depthwise_conv_2d(Check *c) {
  Layer layer = layer_operands(c, 3);
  check_convolution(c, &layer);
  if (layer.filter.type == I8 && !failed(c)) {
    expect_equal(c, "xnnpack/zero-point", zero_point(layer.filter), number(0));
  }
  Dim multiplier = attr(c, "depth_multiplier");
  Dim given = dim(layer.input.shape, 3);
  Dim channels = output_channels(&layer);
  if (!failed(c) &&
      violated(c, "xnnpack/channels", is_equal(given, quotient(channels, multiplier)))) {
    fail(c, "xnnpack/channels",
         SAY("{} is {}, but the input has {} channel{s} and the filter {}", name_of(multiplier),
             arg(multiplier), arg(given), arg(channels)));
  }
}

// XNNPACK works the padding out from output_shape once, and then lets the result follow the input.
static Dim spread(Check *c, const Layer *layer, int32_t axis, Dim requested) {
  Dim stride = attr(c, axis == 1 ? "stride_h" : "stride_w");
  Dim window = dim(layer->filter.shape, axis);
  Dim given = dim(layer->input.shape, axis);
  if (is(attr(c, "padding"), PADDING_VALID)) {
    Dim spare = modulo(sub(requested, window), stride);
    return add(mul(sub(given, number(1)), stride), add(window, spare));
  }
  Dim planned = ceil_quotient(requested, stride);
  // At another size it leaves the node to the plain kernel.
  expect_equal(c, "xnnpack/fed-size", dim(shape_at_setup(c, layer->input), axis), planned);
  return add(requested, mul(sub(given, planned), stride));
}

static void transpose_conv(Check *c) {
  Layer layer = layer_operands(c, 0);
  check_weights(c, &layer);
  expect_like_scale_counts(c, &layer);
  expect_pixels(c, layer.input.shape);
  Ints sizes = ints(c, tensor(c, "output_shape"));
  Dim height = spread(c, &layer, 1, item(sizes, 1));
  Dim width = spread(c, &layer, 2, item(sizes, 2));
  Shape shape = SHAPE(c, dim(layer.input.shape, 0), height, width, output_channels(&layer));
  if (!failed(c) && fully_known(shape) && shapes_differ(shape, shape_of_ints(c, sizes))) {
    fail(c, "xnnpack/output-shape",
         SAY("{} is {}, but XNNPACK makes the result {} from an input of {}", owner_of_ints(sizes),
             arg(sizes), arg(shape), arg(layer.input.shape)));
  }
  infer(c, "output", shape);
}

static bool has_int4_blocks(Tensor filter) {
  return filter.type == I4 && quantization(filter) &&
         quantization(filter)->kind == QUANTIZATION_BLOCKWISE;
}

static void screen_fully_connected(Check *c) {
  Tensor filter = tensor(c, "filter");
  if (has_int4_blocks(filter)) {
    waive_for_function(c, "blockwise");
  } else if (has_unsigned_nibbles(filter)) {
    waive_for_function(c, "zero-point");
  } else if (has_channel_scales(tensor(c, "bias"))) {
    waive_for_function(c, "bias-scale");
  }
}

static void expect_usable_block_scales(Check *c, Tensor filter) {
  const Value *scales = graph_value(c, grouping_of(quantization(filter)).scales_value);
  int64_t count = scales ? number_or(element_count(stored_shape(scales)), 0) : 0;
  if (count == 0 || count > UINT32_MAX || sparsity_of(scales) || !may_scan(c, (uint64_t)count)) {
    return;
  }
  enum { F16_INFINITY = 0x7C00 };
  Array halves = {stored_bytes(c, scales), (uint32_t)count, ELEMENT_F16};
  for (size_t block = 0; halves.bytes && block < halves.count; block++) {
    unsigned bits = load_u16(halves.bytes + sizeof(uint16_t) * block);
    if (bits == 0 || bits >= F16_INFINITY) {
      fail(c, "xnnpack/scale",
           SAY("scale of {} is {} in block {}, expected a finite number above 0", arg(filter),
               arg(array_number(halves, block)), arg(block)));
      return;
    }
  }
}

static void fully_connected(Check *c) {
  Layer layer = layer_operands(c, 0);
  check_weights(c, &layer);
  if (layer.filter.type == I8) {
    expect_stored_weights(c, layer.filter);
  } else if (layer.filter.type == U8) {
    expect_like_scale_counts(c, &layer);
  }
  if (has_int4_blocks(layer.filter) && !failed(c)) {
    check_block_parameters(c, &layer);
  }
  if (has_int4_blocks(layer.filter) && !failed(c)) {
    expect_usable_block_scales(c, layer.filter);
  }
  bool quantizes_input = (layer.input.type & (F32 | F16)) && (layer.filter.type & (I8 | I4 | I2));
  if (quantizes_input && layer.input.value->rank == 0 && !failed(c)) {
    fail(c, "xnnpack/stored-scalar",
         SAY("{} is stored as a scalar, which XNNPACK cannot quantize for the {} filter",
             arg(layer.input), types(layer.filter.type)));
  }
  Shape x = layer.input.shape;
  Dim depth = dim(layer.filter.shape, 1);
  if (!failed(c) && is(attr(c, "keep_num_dims"), 0) && !equal(dim(x, -1), depth) &&
      violated(c, "xnnpack/partial-row", is_multiple(element_count(x), depth))) {
    fail(c, "xnnpack/partial-row",
         SAY("{} is {}, whose {} elements do not make whole rows of the {} that the filter takes",
             arg(layer.input), arg(x), arg(element_count(x)), arg(depth)));
  }
}

static void expect_no_empty_broadcast(Check *c, Shape batches, Shape other) {
  for (int32_t from_end = 3; from_end <= batches.rank && !failed(c); from_end++) {
    Dim size = dim_from_end(batches, from_end);
    if (is(size, 0) && is(dim_from_end(other, from_end), 1)) {
      expect_at_least(c, "xnnpack/empty", size, number(1));
    }
  }
}

static void batch_matmul(Check *c) {
  Layer layer = {tensor(c, "lhs"), tensor(c, "rhs"), .output = tensor(c, "output")};
  layer.bias.shape = unknown_shape();
  // It works the multiplier out beforehand only for weights.
  if (layer.input.type == I8 && !is_constant(layer.filter)) {
    expect_all_definable(c);
  } else {
    check_weights(c, &layer);
  }
  Shape matrices[] = {layer.input.shape, layer.filter.shape};
  for (size_t i = 0; i < COUNT_OF(matrices); i++) {
    expect_filled(c, matrices[i], matrices[i].rank > 2 ? matrices[i].rank - 2 : 0);
    expect_no_empty_broadcast(c, matrices[i], matrices[1 - i]);
  }
}

static void pool(Check *c) {
  Shape image = input(c, "input");
  Dim height = attr(c, "filter_height");
  Dim width = attr(c, "filter_width");
  // A window of one element is only a clamp, which can rescale. With no activation it is a copy.
  bool is_clamp = is(height, 1) && is(width, 1);
  if (is_clamp &&
      is_between(attr(c, "fused_activation_function"), ACTIVATION_RELU, ACTIVATION_RELU6)) {
    expect_ends_definable(c);
  } else {
    expect_copyable(c);
  }
  if (!is_clamp) {
    expect_pixels(c, image);
    expect_window_fits(c, image, height, width, false);
  }
}

static const Attr any_steps[] = {{"padding", KNOWN_PADDING}, {0}};
static const TypeRow pool_types[] = {{.t = F32 | F16 | I8 | U8}, {0}};

const Kernel xnnpack_layer_kernels[] = {
    {"CONV_2D",
     .types =
         LIST(TypeRow, {F32, F32 | I8, F32}, {F16, F16, F16 | F32}, {U8, U8, I32}, {I8, I8, I32}),
     .attrs = any_steps, .screen = screen_conv, .check = conv_2d},
    {"DEPTHWISE_CONV_2D",
     .types = LIST(TypeRow, {F32, F32, F32}, {F16, F16, F16 | F32}, {U8, U8, I32}, {I8, I8, I32}),
     .attrs = any_steps,
     .overrides = LIST(Override, {"zero-point-ignored", WAIVED}, {"filter-shape", SILENT}),
     .screen = screen_depthwise_conv, .check = depthwise_conv_2d},
    {"TRANSPOSE_CONV",
     .types =
         LIST(TypeRow, {F32, F32 | I8, F32}, {F32, F16, F16 | F32}, {U8, U8, I32}, {I8, I8, I32}),
     .attrs = any_steps, .overrides = LIST(Override, {"output-shape", WAIVED}),
     .screen = screen_conv, .check = transpose_conv},
    {"FULLY_CONNECTED",
     .types = LIST(TypeRow, {F32, F32 | I8 | I4 | I2, F32, F32}, {F16, F16, F16 | F32, F16},
                   {F16, I8 | I4 | I2, F32, F16}, {U8, U8, I32, U8}, {I8, I8 | I4 | I2, I32, I8}),
     .overrides = LIST(Override, {"partial-row", WAIVED}), .screen = screen_fully_connected,
     .check = fully_connected},
    {"BATCH_MATMUL",
     .inputs = LIST(Operand, {"lhs", .type = T, .rank = BETWEEN(2, XNNPACK_MAX_RANK)},
                    {"rhs", .type = U, .rank = BETWEEN(2, XNNPACK_MAX_RANK)}),
     // It takes a node with an i32 result only to crash on its parameters.
     .types = LIST(TypeRow, {F32, F32 | I8, F32}, {F16, F16, F16}, {I8, I8, I8 | I32}),
     .overrides =
         LIST(Override, {"xnnpack/computed-weights", SILENT}, {"zero-point-ignored", WAIVED}),
     .check = batch_matmul, .ignores_extra_inputs = true},
    {"AVERAGE_POOL_2D", .types = pool_types, .check = pool},
    {"MAX_POOL_2D", .types = pool_types, .check = pool},
    {0},
};
