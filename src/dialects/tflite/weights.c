#include "dialects/tflite/weights.h"

#include <float.h>

#include "dialects/tflite/quantization.h"
#include "graph/channels.h"

// The share of the output scale by which kernels let a bias scale be off.
#define BIAS_SCALE_TOLERANCE 0.02
// A relative error of the bias scale that no rounding in a converter explains.
#define GROSS_DIFFERENCE 0.25

#define NO_CHANNEL UINT32_MAX

// The first channel with each kind of flaw.
typedef struct {
  uint32_t scale;
  uint32_t zero_point;
  uint32_t bias_scale;
  bool has_zero_scale;
} Flaws;

Layer layer_operands(Check *c, int32_t channel_axis) {
  return (Layer){tensor(c, "input"), tensor(c, "filter"), tensor(c, "bias"), tensor(c, "output"),
                 channel_axis};
}

Layer convolution_operands(Check *c, int32_t channel_axis) {
  Layer layer = layer_operands(c, channel_axis);
  layer.input.shape = expect_not_empty(c, layer.input.shape, 1);
  layer.filter.shape = expect_not_empty(c, layer.filter.shape, 0);
  return layer;
}

void expect_input_channels(Check *c, const Layer *layer, int32_t filter_axis) {
  Dim given = dim(layer->input.shape, -1);
  Dim taken = dim(layer->filter.shape, filter_axis);
  if (violated(c, "channels", is_equal(given, taken))) {
    fail(c, "channels",
         SAY("{} has {} channel{s}, but the filter takes {}", arg(layer->input), arg(given),
             arg(taken)));
  }
}

void expect_bias_length(Check *c, const Layer *layer) {
  Dim count = element_count(layer->bias.shape);
  Dim channels = output_channels(layer);
  if (violated(c, "bias-length", is_equal(count, channels))) {
    fail(c, "bias-length",
         SAY("{} has {} element{s}, but the filter has {} output channel{s}", arg(layer->bias),
             arg(count), arg(channels)));
  }
}

void expect_declared_bias_type(Check *c, const Layer *layer) {
  if (layer->input.type != I16) {
    return;
  }
  if (!failed(c) && !expect_options(c, "quantized_bias_type with an i16 input")) {
    return;
  }
  TypeSet declared = attr_type(c, "quantized_bias_type");
  TypeSet allowed = layer->bias.type ? layer->bias.type : I32 | I64;
  if (declared & ~(allowed | F32)) {
    Dim option = attr(c, "quantized_bias_type");
    fail(c, "bias-type",
         SAY("{} is {}, expected {}", name_of(option), types(declared), types(allowed)));
  }
}

static void refuse_filter(Check *c, Layer *layer, const char *rule, Message message) {
  fail(c, rule, message);
  forget_quantization(c, layer->filter);
  layer->filter.quantization_known = false;
}

void expect_filter_scales(Check *c, Layer *layer) {
  Tensor filter = layer->filter;
  if (!filter.quantization_known || scale_count(filter) > 0) {
    return;
  }
  const char *fault = quantization(filter) ? "is quantized in blocks or along several axes"
                                           : "has no scale and zero point";
  refuse_filter(c, layer, "quantization",
                SAY("{} is {}, but it {}", arg(filter), types(filter.type), arg(fault)));
}

void expect_scale_axis(Check *c, Layer *layer) {
  Tensor filter = layer->filter;
  if (scale_count(filter) > 0 && ranked(filter.shape) &&
      quantization(filter)->axis != layer->channel_axis) {
    refuse_filter(
        c, layer, "channel-scales",
        SAY("{} is quantized along dimension {}, but its output channels are dimension {}",
            arg(filter), arg(quantization(filter)->axis), arg(layer->channel_axis)));
  }
}

void expect_channel_scales(Check *c, Layer *layer) {
  uint32_t count = scale_count(layer->filter);
  Dim channels = output_channels(layer);
  if (count > 0 && differ(number(count), channels)) {
    refuse_filter(c, layer, "channel-scales",
                  SAY("scale count of {} is {}, expected one for each of its {} output channel{s}",
                      arg(layer->filter), arg(count), arg(channels)));
  }
}

static double scale_at(const Quantization *parameters, uint32_t channel) {
  size_t index = parameters->scales.count == 1 ? 0 : channel;
  return load_f32(parameters->scales.bytes + sizeof(float) * index);
}

// Leaves room for float32's rounding. Like the tests of channels.h, it is vectorized.
static bool is_well_matched(const Quantization *bias, const Quantization *filter,
                            float input_scale) {
  const float room = (float)GROSS_DIFFERENCE / 2;
  size_t count = filter->scales.count;
  if (bias->scales.count != count || !(input_scale >= FLT_MIN)) {
    return false;
  }
  unsigned all = 1;
  for (size_t i = 0; i < count; i++) {
    float product = input_scale * load_f32(filter->scales.bytes + sizeof(float) * i);
    float error = load_f32(bias->scales.bytes + sizeof(float) * i) - product;
    all &= (unsigned)(product >= FLT_MIN) & (error < room * product) & (-error < room * product);
  }
  return all;
}

// `input_scale` is NaN if the bias is not to be compared.
static Flaws find_flaws(const Layer *layer, double input_scale) {
  const Quantization *filter = quantization(layer->filter);
  uint32_t count = filter->scales.count;
  uint32_t bias_count = scale_count(layer->bias);
  bool comparable = real_known(input_scale) && (bias_count == 1 || bias_count == count);
  const Quantization *bias = comparable ? quantization(layer->bias) : NULL;
  Flaws flaws = {NO_CHANNEL, NO_CHANNEL, NO_CHANNEL};
  if (FULL_BUILD && has_only_normal_scales(filter) && has_only_zero_points_of_zero(filter) &&
      (!bias || is_well_matched(bias, filter, (float)input_scale))) {
    return flaws;
  }
  // Backwards, so that the first flaw is the one that stays.
  for (uint32_t channel = count; channel-- > 0;) {
    double filter_scale = scale_at(filter, channel);
    if (!(filter_scale >= 0 && filter_scale <= FLT_MAX)) {
      flaws.scale = channel;
    }
    flaws.has_zero_scale |= filter_scale == 0;
    if (channel_zero_point(filter, channel) != 0) {
      flaws.zero_point = channel;
    }
    double product = input_scale * filter_scale;
    if (bias && real_abs(scale_at(bias, channel) - product) > GROSS_DIFFERENCE * product &&
        product > 0) {
      flaws.bias_scale = channel;
    }
  }
  if (count == 1 && scale_at(filter, 0) == 0) {
    flaws.scale = 0;
  }
  return flaws;
}

static void report_scale(Check *c, const char *rule, Tensor filter, uint32_t channel) {
  double found = scale_at(quantization(filter), channel);
  if (scale_count(filter) == 1) {
    fail(c, rule,
         SAY("scale of {} is {}, expected a finite number above 0", arg(filter), arg(found)));
  } else {
    fail(c, rule,
         SAY("scale of {} is {} in channel {}, expected a finite number above 0", arg(filter),
             arg(found), arg(channel)));
  }
}

static void report_zero_point(Check *c, Tensor filter, uint32_t channel, Demands demands) {
  const char *rule = demands.symmetric_filter ? "zero-point" : "zero-point-ignored";
  int32_t found = channel_zero_point(quantization(filter), channel);
  if (scale_count(filter) == 1) {
    fail(c, rule, SAY("zero point of {} is {}, expected 0", arg(filter), arg(found)));
  } else {
    fail(c, rule,
         SAY("zero point of {} is {} in channel {}, expected 0", arg(filter), arg(found),
             arg(channel)));
  }
}

static void report_bias_scale(Check *c, const Layer *layer, double input_scale, uint32_t channel) {
  fail(c, "bias-scale-ignored",
       SAY("scale of {} is {} in channel {}, but input scale times filter scale is {}",
           arg(layer->bias), arg(scale_at(quantization(layer->bias), channel)), arg(channel),
           arg(input_scale * scale_at(quantization(layer->filter), channel))));
}

// Most kernels count the scales, but do not look at their axis.
static void warn_of_scale_axis(Check *c, const Layer *layer) {
  const Quantization *filter = quantization(layer->filter);
  if (filter->scales.count > 1 && ranked(layer->filter.shape) &&
      filter->axis != layer->channel_axis) {
    fail(c, "filter-scale",
         SAY("{} is quantized along dimension {}, but the kernel applies the scales along {}",
             arg(layer->filter), arg(filter->axis), arg(layer->channel_axis)));
  }
}

// For kernels with one multiplier. Returns false after a finding.
static bool check_single_multiplier(Check *c, const Layer *layer, double input_scale,
                                    double output_scale) {
  double filter_scale = scale(layer->filter);
  if (!(filter_scale >= 0 && real_finite(filter_scale))) {
    report_scale(c, "quantization", layer->filter, 0);
    return false;
  }
  double product = input_scale * filter_scale;
  double found = scale(layer->bias);
  if (!layer->bias.quantization_known || !real_known(product * output_scale) ||
      real_abs(found - product) / output_scale <= BIAS_SCALE_TOLERANCE) {
    return true;
  }
  if (scale_count(layer->bias) == 1) {
    fail(c, "bias-scale",
         SAY("scale of {} is {}, but input scale times filter scale is {}", arg(layer->bias),
             arg(found), arg(product)));
  } else {
    fail(c, "bias-scale",
         SAY("{} has no single scale, expected {}, which is input scale times filter scale",
             arg(layer->bias), arg(product)));
  }
  return false;
}

static void check_scale_layout(Check *c, Layer *layer, Demands demands) {
  expect_filter_scales(c, layer);
  uint32_t count = scale_count(layer->filter);
  if (count <= 1) {
    return;
  }
  if (layer->input.type == U8) {
    refuse_filter(c, layer, "quantization",
                  SAY("{} has {} scale{s}, expected 1 since the input is u8", arg(layer->filter),
                      arg(count)));
  }
  if (demands.scale_axis) {
    expect_scale_axis(c, layer);
  }
  expect_channel_scales(c, layer);
}

void check_integer_layer(Check *c, Layer *layer, Demands demands) {
  double input_scale = expect_quantized(c, layer->input);
  double output_scale = expect_quantized(c, layer->output);
  if (layer->input.type == I16) {
    expect_zero_point(c, layer->input, 0);
    expect_zero_point(c, layer->output, 0);
  }
  if (demands.symmetric_bias) {
    expect_zero_point(c, layer->bias, 0);
  }
  check_scale_layout(c, layer, demands);
  uint32_t count = scale_count(layer->filter);
  if (count == 0) {
    return;
  }
  bool one_multiplier = count == 1 && demands.bias_scale;
  if (one_multiplier && !check_single_multiplier(c, layer, input_scale, output_scale)) {
    return;
  }
  Flaws flaws = find_flaws(layer, input_scale);
  // Only the kernels with one multiplier subtract a zero point from the filter.
  if (flaws.zero_point != NO_CHANNEL && (demands.symmetric_filter || !one_multiplier)) {
    report_zero_point(c, layer->filter, flaws.zero_point, demands);
  }
  warn_of_scale_axis(c, layer);
  if (flaws.scale != NO_CHANNEL) {
    report_scale(c, "filter-scale", layer->filter, flaws.scale);
  } else if (flaws.bias_scale != NO_CHANNEL && !failed(c) &&
             !(FULL_BUILD && may_be_all_zero(c, layer->bias.value) && layer->bias.value->data)) {
    report_bias_scale(c, layer, input_scale, flaws.bias_scale);
  } else if (flaws.has_zero_scale) {
    warn_of_zero_scales(c, layer->filter);
  }
}

void check_hybrid_filter(Check *c, const Layer *layer, Demands demands) {
  Tensor filter = layer->filter;
  if (!filter.quantization_known) {
    return;
  }
  if (scale_count(filter) == 0) {
    fail(c, "filter-scale",
         SAY("{} is {}, but it has no scale of its own, so every product is 0", arg(filter),
             types(filter.type)));
    return;
  }
  Flaws flaws = find_flaws(layer, unknown_real());
  // Old converters stored symmetric int8 weights as u8, with any zero point.
  if (flaws.zero_point != NO_CHANNEL && (demands.symmetric_filter || filter.type != U8)) {
    report_zero_point(c, filter, flaws.zero_point, demands);
  }
  warn_of_scale_axis(c, layer);
  if (flaws.scale != NO_CHANNEL) {
    report_scale(c, "filter-scale", filter, flaws.scale);
  } else if (flaws.has_zero_scale) {
    warn_of_zero_scales(c, filter);
  }
}

const Rule bias_length_rule = {
    "bias-length", "The bias has one element for each output channel of the filter.",
    REFUSED_AT_ALLOCATE, .help = "give the bias one element for each output channel",
    .symptom = "NumElements(bias) != SizeOfDimension(filter, 0); SizeOfDimension(bias, 0)"};

const Rule bias_type_rule = {
    "bias-type", "With an int16 input, quantized_bias_type is unset or is the bias's integer type.",
    REFUSED_AT_ALLOCATE, .help = "set quantized_bias_type to the type of the bias",
    .symptom = "bias->type == params->quantized_bias_type"};

const Rule bias_scale_rule = {
    "bias-scale",
    "The bias scale is input scale times filter scale, to within 2% of the output scale.",
    REFUSED_AT_ALLOCATE, .help = "requantize the bias with input scale times filter scale",
    .symptom = "scale_diff / output_scale <= 0.02"};

const Rule bias_scale_ignored_rule = {
    "bias-scale-ignored",
    "The bias scale is near input scale times filter scale, which the kernel uses in its place.",
    WRONG_RESULTS, WARNING, .help = "requantize the bias with input scale times filter scale"};

const Rule channel_scales_rule = {
    "channel-scales",
    "A filter that is quantized per channel has one scale for each output channel. Kernels that do "
    "not count them read past the last.",
    .help = "quantize the filter along its dimension of output channels",
    .symptom = "affine_quantization->scale->size; affine_quantization->quantized_dimension"};

const Rule filter_scale_rule = {
    "filter-scale",
    "The filter's scales are there, are finite and positive, and mean what the kernel takes them "
    "for.",
    WRONG_RESULTS, WARNING, .help = REQUANTIZE};

const Rule zero_point_ignored_rule = {
    "zero-point-ignored", "A zero point that the kernel does not subtract is 0.", WRONG_RESULTS,
    WARNING, .help = "quantize this operand symmetrically"};

Shape expect_not_empty(Check *c, Shape shape, int32_t first_axis) {
  for (int32_t axis = first_axis; axis < shape.rank; axis++) {
    if (violated(c, "empty", is_not_equal(dim(shape, axis), number(0)))) {
      expect_at_least(c, "empty", dim(shape, axis), number(1));
      shape.rank = UNKNOWN_RANK;
    }
  }
  return shape;
}

const Rule empty_rule = {
    "empty", "No dimension is 0 where the kernel needs elements to work on.",
    .help = "find the slice or window before this node that leaves nothing",
    .symptom = "input->dims->data[1] > 0; SizeOfDimension(input, 1) > 0; batch_size != 0"};
