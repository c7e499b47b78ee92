// Convolutions in two and three dimensions.
#include "dialects/tflite/weights.h"
#include "dialects/tflite/window.h"

static const Rule patches_rule = {
    "patches", "The buffer that holds a copy of every input patch has fewer than 2^31 elements.",
    REFUSED_AT_ALLOCATE, .help = "feed a smaller image or batch",
    .symptom = "im2col elements exceed the 32-bit integer limit"};

static bool is_dilated(Window window) { return less(number(1), window.dilation); }

// Whether the kernel must copy the input into patches, rather than multiply it where it lies.
static bool needs_patches(Window window) {
  return less(number(1), window.size) || less(number(1), window.stride) || is_dilated(window);
}

static void expect_patches_fit(Check *c, const Layer *layer, Dim positions) {
  Dim patch = quotient(element_count(layer->filter.shape), output_channels(layer));
  Dim count = mul(positions, patch);
  if (less(number(INT32_MAX), count)) {
    fail(c, "patches",
         SAY("the patches of {} come to {} element{s}, expected at most {}", arg(layer->input),
             arg(count), arg(INT32_MAX)));
  }
}

static Dim count_groups(Check *c, const Layer *layer) {
  Dim depth = dim(layer->input.shape, 3);
  Dim filter_depth = dim(layer->filter.shape, 3);
  if (violated(c, "channels", is_multiple(depth, filter_depth))) {
    fail(c, "channels",
         SAY("{} has {} channel{s}, but the filter takes {}, or a multiple of that in groups",
             arg(layer->input), arg(depth), arg(filter_depth)));
    return unknown();
  }
  Dim groups = quotient(depth, filter_depth);
  if (violated(c, "groups", is_multiple(output_channels(layer), groups))) {
    fail(c, "groups",
         SAY("{} has {} output channel{s}, which do not divide among the {} group{s} that {} input "
             "channels make at {} each",
             arg(layer->filter), arg(output_channels(layer)), arg(groups), arg(depth),
             arg(filter_depth)));
    return unknown();
  }
  return groups;
}

static bool scales_vary(Tensor filter) {
  for (uint32_t channel = 1; channel < scale_count(filter); channel++) {
    Array scales = quantization(filter)->scales;
    if (array_real(scales, channel) != array_real(scales, 0)) {
      return true;
    }
  }
  return false;
}

static void check_hybrid_conv_2d(Check *c, Layer *layer, Dim groups) {
  if (less(number(1), groups)) {
    // Only the per-channel kernel knows groups.
    if (!expect_type(c, layer->filter, I8 | I4)) {
      return;
    }
    expect_filter_scales(c, layer);
    expect_scale_axis(c, layer);
    expect_channel_scales(c, layer);
  } else if (scales_vary(layer->filter)) {
    if (layer->filter.type == U8) {
      fail(c, "filter-scale",
           SAY("{} has {} scale{s}, but the kernel applies the first to all of a u8 filter",
               arg(layer->filter), arg(scale_count(layer->filter))));
    } else {
      expect_scale_axis(c, layer);
    }
  }
  check_hybrid_filter(c, layer, (Demands){0});
}

static void conv_2d(Check *c) {
  Layer layer = convolution_operands(c, 0);
  Shape x = layer.input.shape;
  Window rows = window_along(c, dim(layer.filter.shape, 1), "stride_h", "dilation_h_factor");
  Window columns = window_along(c, dim(layer.filter.shape, 2), "stride_w", "dilation_w_factor");
  Dim height = slide_window(c, dim(x, 1), rows);
  Dim width = slide_window(c, dim(x, 2), columns);
  Dim groups = count_groups(c, &layer);
  expect_bias_length(c, &layer);
  expect_declared_bias_type(c, &layer);

  if (is_hybrid(&layer)) {
    check_hybrid_conv_2d(c, &layer, groups);
  } else if (layer.input.type & QUANTIZED_TYPES) {
    bool is_u8 = layer.input.type == U8;
    check_integer_layer(
        c, &layer,
        (Demands){.symmetric_filter = !is_u8, .symmetric_bias = true, .bias_scale = is_u8});
  }
  expect_clamping_activation(c, layer.output);

  // Given threads, the runtime has a float kernel that needs no patches unless it dilates.
  bool may_avoid_patches = layer.filter.type == F32 && !is_dilated(rows) && !is_dilated(columns);
  if (!may_avoid_patches && (needs_patches(rows) || needs_patches(columns))) {
    expect_patches_fit(c, &layer, mul(dim(x, 0), mul(height, width)));
  }
  infer(c, "output", SHAPE(c, dim(x, 0), height, width, output_channels(&layer)));
}

static const Op conv_2d_op = {
    .name = "CONV_2D",
    .newest_version = 8,
    .inputs = LIST(Operand, {"input", .type = T, .rank = EXACTLY(4)},
                   {"filter", .type = U, .rank = EXACTLY(4)}, {"bias", .type = V}),
    .results = LIST(Operand, {"output", .type = T}),
    .attrs =
        LIST(Attr, {"padding", KNOWN_PADDING}, {"stride_w", SHORT_STEP}, {"stride_h", SHORT_STEP},
             {"dilation_w_factor", SHORT_STEP}, {"dilation_h_factor", SHORT_STEP}),
    .types = LIST(TypeRow, {F32, F32 | I8 | U8 | I4, F32}, {U8, U8 | I4, I32}, {I8, I8 | I4, I32},
                  {I16, I8 | I4, I32 | I64}),
    .rules = LIST(
        Rule,
        {"channels", "The input's channels are a multiple of the filter's last dimension.",
         REFUSED_AT_ALLOCATE,
         .help = "lay the input out as [batch, height, width, channels] and the filter as [output "
                 "channels, height, width, input channels]",
         .symptom = "input_channel % filter_input_channel != 0"},
        {"groups", "A grouped convolution gives each group the same number of output channels.",
         REFUSED_AT_ALLOCATE,
         .help = "if no groups were meant, give the filter as many input channels as the input has",
         .symptom = "filter->dims->data[0] % data->groups != 0"}),
    .shared_rules =
        RULES(&bias_length_rule, &bias_type_rule, &bias_scale_rule, &bias_scale_ignored_rule,
              &channel_scales_rule, &filter_scale_rule, &zero_point_ignored_rule, &window_rule,
              &empty_result_rule, &padding_size_rule, &empty_rule, &patches_rule),
    .check = conv_2d,
};

static void check_depthwise_channels(Check *c, const Layer *layer) {
  Shape filter = layer->filter.shape;
  Dim depth = dim(layer->input.shape, 3);
  if (differ(dim(filter, 0), number(1))) {
    fail(c, "filter-shape",
         SAY("{} is {}, expected [1, height, width, output channels]", arg(layer->filter),
             arg(filter)));
  } else if (violated(c, "channels", is_multiple(output_channels(layer), depth))) {
    fail(c, "channels",
         SAY("{} has {} output channel{s}, expected a multiple of the input's {} channel{s}",
             arg(layer->filter), arg(output_channels(layer)), arg(depth)));
  }
  expect_bias_length(c, layer);
  if (tensor_count(c, "bias") == 0 && (layer->input.type & (F32 | I8 | U8))) {
    fail(c, "missing-bias",
         SAY("the node has no bias, which its kernel for {} needs", types(layer->input.type)));
  }
}

// The kernels work depth_multiplier out from the shapes, so the option is not checked.
static void depthwise_conv_2d(Check *c) {
  Layer layer = convolution_operands(c, 3);
  Shape x = layer.input.shape;
  Shape filter = layer.filter.shape;
  Dim height =
      slide_window(c, dim(x, 1), window_along(c, dim(filter, 1), "stride_h", "dilation_h_factor"));
  Dim width =
      slide_window(c, dim(x, 2), window_along(c, dim(filter, 2), "stride_w", "dilation_w_factor"));
  check_depthwise_channels(c, &layer);

  if (is_hybrid(&layer)) {
    expect_not_empty(c, x, 0);
    expect_filter_scales(c, &layer);
    expect_channel_scales(c, &layer);
    if (scale_count(layer.filter) == 1 &&
        less(number(1), dim(filter, quantization(layer.filter)->axis))) {
      expect_scale_axis(c, &layer);
    }
    check_hybrid_filter(c, &layer, (Demands){0});
  } else if (layer.input.type & QUANTIZED_TYPES) {
    check_integer_layer(c, &layer,
                        (Demands){.symmetric_bias = true, .bias_scale = layer.input.type == U8});
  }
  expect_clamping_activation(c, layer.output);
  infer(c, "output", SHAPE(c, dim(x, 0), height, width, output_channels(&layer)));
}

static const Op depthwise_conv_2d_op = {
    .name = "DEPTHWISE_CONV_2D",
    .newest_version = 7,
    .inputs = LIST(Operand, {"input", .type = T, .rank = EXACTLY(4)},
                   {"filter", .type = U, .rank = EXACTLY(4)},
                   {"bias", .type = V, .rank = EXACTLY(1), .trailing = true}),
    .results = LIST(Operand, {"output", .type = T}),
    .attrs =
        LIST(Attr, {"padding", KNOWN_PADDING}, {"stride_w", SHORT_STEP}, {"stride_h", SHORT_STEP},
             {"dilation_w_factor", SHORT_STEP}, {"dilation_h_factor", SHORT_STEP}),
    .types = LIST(TypeRow, {F32, F32 | I8, F32}, {U8, U8, I32}, {I8, I8 | I4, I32}, {I16, I8, I64}),
    .rules = LIST(
        Rule,
        {"filter-shape", "The filter's first dimension is 1.", REFUSED_AT_ALLOCATE,
         .help = "lay the filter out as [1, height, width, input channels times depth multiplier]",
         .symptom = "SizeOfDimension(filter, 0) != 1"},
        {"channels", "Each input channel has the same number of output channels.",
         REFUSED_AT_ALLOCATE,
         .help = "make the filter's last dimension input channels times depth multiplier",
         .symptom = "output_channels % input_channels != 0"},
        {"missing-bias", "The node has a bias. Only the int16 kernel does without one.", CRASHES,
         .help = "add a bias of zeros"}),
    .shared_rules = RULES(&bias_length_rule, &bias_scale_rule, &bias_scale_ignored_rule,
                          &channel_scales_rule, &filter_scale_rule, &zero_point_ignored_rule,
                          &window_rule, &empty_result_rule, &padding_size_rule, &empty_rule),
    .check = depthwise_conv_2d,
};

static void conv_3d(Check *c) {
  Layer layer = convolution_operands(c, 4);
  Shape x = layer.input.shape;
  Shape filter = layer.filter.shape;
  Window planes = window_along(c, dim(filter, 0), "stride_d", "dilation_d_factor");
  Window rows = window_along(c, dim(filter, 1), "stride_h", "dilation_h_factor");
  Window columns = window_along(c, dim(filter, 2), "stride_w", "dilation_w_factor");
  Dim depth = slide_window(c, dim(x, 1), planes);
  Dim height = slide_window(c, dim(x, 2), rows);
  Dim width = slide_window(c, dim(x, 3), columns);
  expect_input_channels(c, &layer, 3);
  expect_bias_length(c, &layer);
  expect_clamping_activation(c, layer.output);
  if (needs_patches(planes) || needs_patches(rows) || needs_patches(columns)) {
    expect_patches_fit(c, &layer, mul(mul(dim(x, 0), depth), mul(height, width)));
  }
  infer(c, "output", SHAPE(c, dim(x, 0), depth, height, width, output_channels(&layer)));
}

static const Op conv_3d_op = {
    .name = "CONV_3D",
    .inputs = LIST(Operand, {"input", .type = F32, .rank = EXACTLY(5)},
                   {"filter", .type = F32, .rank = EXACTLY(5)},
                   {"bias", .type = F32, .optional = true, .trailing = true}),
    .results = LIST(Operand, {"output", .type = F32}),
    .attrs = window_3d_attrs,
    .rules =
        LIST(Rule, {"channels", "The input has as many channels as the filter's dimension 3.",
                    REFUSED_AT_ALLOCATE,
                    .help = "lay the filter out as [depth, height, width, input channels, output "
                            "channels]",
                    .symptom = "input->dims->data[4] != filter->dims->data[3]"}),
    .shared_rules = RULES(&bias_length_rule, &window_rule, &empty_result_rule, &padding_size_rule,
                          &empty_rule, &patches_rule),
    .check = conv_3d,
};

const Op *const tfl_convolution_ops[] = {&conv_2d_op, &depthwise_conv_2d_op, &conv_3d_op, NULL};
