// Convolutions: plain, quantized, transposed, deformable and causal.
#include "dialects/onnx/shared.h"

// The filter's sizes after its first two, which `kernel_shape` repeats.
static Shape filter_window(Check *c, Shape w, Dim axes) {
  Ints stated = window_list(c, "kernel_shape", axes);
  DimList sizes = {.unknown_length = !known(axes)};
  for (int32_t axis = 0; axis < number_or(axes, 0) && axis < MAX_RANK; axis++) {
    Dim size = expect_at_least(c, "operand-shape", dim(w, 2 + axis), number(1));
    append(&sizes, expect_equal(c, "kernel-shape", item(stated, axis), size));
  }
  return shape_of_list(c, &sizes);
}

Window window_of_filter(Check *c, bool pads_automatically, const Ints *pads) {
  Shape w = input(c, "W");
  Dim axes = sub(expect_equal(c, "rank", rank(w), rank(input(c, "X"))), number(2));
  Shape kernel = filter_window(c, w, axes);
  Window window = pads ? window_with_pads(c, axes, kernel, *pads) : plain_window(c, axes, kernel);
  window.dilations = window_list(c, "dilations", axes);
  window.auto_pad = pads_automatically ? attr(c, "auto_pad") : number(PAD_NOTSET);
  if (is_set(window.auto_pad) && is_set(length(window.pads))) {
    fail(c, "alternatives",
         SAY("the node has both {} and pads, expected one", name_of(window.auto_pad)));
  }
  return window;
}

static void expect_bias(Check *c, Dim channels) {
  Dim count = dim(input(c, "B"), 0);
  if (violated(c, "bias-length", is_equal(count, channels))) {
    fail(c, "bias-length",
         SAY("{} has {} element{s}, but the filter has {} output channel{s}",
             owner_of(input(c, "B")), arg(count), arg(channels)));
  }
}

// Returns the output channels.
static Dim expect_groups(Check *c, const Window *window) {
  Shape w = known(window->axes) ? input(c, "W") : unknown_shape();
  Dim channels = channels_of(window, input(c, "X"));
  Dim groups = attr(c, "group");
  if (violated(c, "channels", is_equal(channels, mul(dim(w, 1), groups)))) {
    fail(c, "channels",
         SAY("{} is {}, but the filter takes {} channel{s} in each of {} group{s}",
             name_of(channels), arg(channels), arg(dim(w, 1)), arg(groups)));
  } else {
    expect_divisible(c, "group", dim(w, 0), groups);
  }
  return dim(w, 0);
}

static Dim convolve(Check *c, bool channels_last) {
  Window window = window_of_filter(c, true, NULL);
  window.channels_last = channels_last;
  Dim channels = expect_groups(c, &window);
  infer(c, "Y", windowed_shape(c, &window, input(c, "X"), channels));
  return channels;
}

void check_convolution(Check *c) { expect_bias(c, convolve(c, false)); }

static void integer_convolution(Check *c) {
  expect_single_or_vector(c, tensor(c, "w_zero_point"), convolve(c, false));
  expect_single(c, tensor(c, "x_zero_point"));
}

void check_quantized_convolution(Check *c, bool channels_last) {
  Dim channels = convolve(c, channels_last);
  expect_bias(c, channels);
  expect_single_or_vector(c, tensor(c, "w_scale"), channels);
  expect_single_or_vector(c, tensor(c, "w_zero_point"), channels);
  expect_single(c, tensor(c, "x_scale"));
  expect_single(c, tensor(c, "x_zero_point"));
  expect_single(c, tensor(c, "y_scale"));
  expect_single(c, tensor(c, "y_zero_point"));
}

static void quantized_convolution(Check *c) { check_quantized_convolution(c, false); }

static Dim transposed_size(Check *c, const Window *window, int32_t axis, Dim size, Dim extra) {
  Dim stride = item_or(window->strides, axis, 1);
  Dim bound = maximum(stride, item_or(window->dilations, axis, 1));
  extra = expect_at_most(c, "attr", extra, sub(bound, number(1)));
  Dim full = add(window_cover(size, window_extent(window, axis), stride), extra);
  if (is_same_padding(window->auto_pad)) {
    // Implementations disagree where that would need negative padding, or output_padding is set.
    Dim disputed = either_true(is_less(window_extent(window, axis), stride), extra);
    return choose(disputed, unknown(), mul(size, stride));
  }
  Dim result = known(window->auto_pad) ? sub(full, window_padding(window, axis)) : unknown();
  if (violated(c, "window", is_greater(result, number(0)))) {
    fail(c, "window",
         SAY("{} is {}, which gives {} before the pads remove {}", name_of(size), arg(size),
             arg(full), arg(window_padding(window, axis))));
  }
  return result;
}

void convolve_transposed(Check *c, const Window *window, Ints stated) {
  Shape x = input(c, "X");
  Shape w = known(window->axes) ? input(c, "W") : unknown_shape();
  Dim groups = attr(c, "group");
  Dim channels = expect_equal(c, "channels", dim(x, 1), dim(w, 0));
  groups = is_expressed(channels) && !is_expressed(expect_divisible(c, "group", channels, groups))
               ? unknown()
               : groups;
  expect_bias(c, mul(dim(w, 1), groups));
  Ints extra = window_list(c, "output_padding", window->axes);
  int64_t skipped = equal(length(stated), rank(x)) ? 2 : 0;
  DimList sizes = {.unknown_length = !known(window->axes)};
  append(&sizes, dim(x, 0));
  append(&sizes, mul(dim(w, 1), groups));
  for (int32_t axis = 0; axis < number_or(window->axes, 0) && !failed(c); axis++) {
    append(&sizes, is(length(stated), 0)
                       ? transposed_size(c, window, axis, dim(x, 2 + axis), item_or(extra, axis, 0))
                       : item(stated, skipped + axis));
  }
  infer(c, "Y", failed(c) ? unknown_shape() : shape_of_list(c, &sizes));
}

static void transposed_convolution(Check *c) {
  Window window = window_of_filter(c, true, NULL);
  Dim all_axes = rank(input(c, "X"));
  // Old exporters put the batch and the channels in front.
  bool whole = equal(length(attr_ints(c, "output_shape")), all_axes);
  convolve_transposed(c, &window, window_list(c, "output_shape", whole ? all_axes : window.axes));
}

static void deformable_convolution(Check *c) {
  Window window = window_of_filter(c, false, NULL);
  Shape x = input(c, "X");
  Dim channels = expect_groups(c, &window);
  Dim groups = attr(c, "offset_group");
  Shape y = windowed_shape(c, &window, x, channels);
  Dim samples = mul(groups, element_count(window.kernel));
  expect_bias(c, channels);
  expect_divisible(c, "group", dim(x, 1), groups);
  if (!failed(c)) {
    expect_shape(c, "operand-shape", input(c, "offset"),
                 with_dim(c, y, number(1), mul(samples, window.axes)));
    expect_shape(c, "operand-shape", input(c, "mask"), with_dim(c, y, number(1), samples));
  }
  infer(c, "Y", y);
}

static void causal_convolution(Check *c) {
  Shape x = input(c, "input");
  Shape w =
      expect_shape(c, "channels", input(c, "weight"), SHAPE(c, dim(x, 1), number(1), unknown()));
  Dim taps = expect_at_least(c, "operand-shape", dim(w, 2), number(1));
  Dim channels = either(either(dim(x, 1), dim(w, 0)), dim(input(c, "B"), 0));
  Shape state = SHAPE(c, dim(x, 0), channels, mul(sub(taps, number(1)), attr(c, "dilation")));
  expect_bias(c, dim(w, 0));
  state = merged(c, "operand-shape", input(c, "past_state"), state);
  infer(c, "output", x);
  infer(c, "present_state", state);
}

// clang-format off
#define FILTER_KEYS \
  {"kernel_shape", FIELD_LONGS}, {"strides", FIELD_LONGS}, {"dilations", FIELD_LONGS}, \
  {"pads", FIELD_LONGS}, {"group", FIELD_LONG, 1}
// clang-format on

static const Operand float_inputs[] = {{"X", T, .rank = AT_LEAST(3)},
                                       {"W", T, .rank = AT_LEAST(3)},
                                       {"B", T, .rank = EXACTLY(1), OPTIONAL},
                                       {0}};
static const Field convolution_keys[] = {
    FILTER_KEYS, {"auto_pad", FIELD_CHOICE, .choices = auto_pads}, {0}};
static const Attr convolution_attrs[] = {FILTER_ATTRS, {0}};

static const Op conv_op = {
    .name = "Conv",
    .inputs = float_inputs,
    .results = y_row,
    .keys = convolution_keys,
    .attrs = convolution_attrs,
    .types = floats_until_22,
    .check = check_convolution,
};

static const Op conv_integer_op = {
    .name = "ConvInteger",
    .oldest_version = 10,
    .inputs = LIST(Operand, {"X", T, .rank = AT_LEAST(3)}, {"W", U, .rank = AT_LEAST(3)},
                   {"x_zero_point", T, OPTIONAL}, {"w_zero_point", U, OPTIONAL}),
    .results = LIST(Operand, {"Y", I32}),
    .keys = convolution_keys,
    .attrs = convolution_attrs,
    .types = LIST(TypeRow, {I8 | U8, I8 | U8}),
    .check = integer_convolution,
};

static const Op q_linear_conv_op = {
    .name = "QLinearConv",
    .oldest_version = 10,
    .inputs = LIST(Operand, {"X", T, .rank = AT_LEAST(3)}, {"x_scale", F32}, {"x_zero_point", T},
                   {"W", U, .rank = AT_LEAST(3)}, {"w_scale", F32}, {"w_zero_point", U},
                   {"y_scale", F32}, {"y_zero_point", V}, {"B", I32, .rank = EXACTLY(1), OPTIONAL}),
    .results = LIST(Operand, {"Y", V}),
    .keys = convolution_keys,
    .attrs = convolution_attrs,
    .types = LIST(TypeRow, {I8 | U8, I8 | U8, I8 | U8}),
    .check = quantized_convolution,
};

static const Op conv_transpose_op = {
    .name = "ConvTranspose",
    .inputs = float_inputs,
    .results = y_row,
    .keys = LIST(Field, FILTER_KEYS, {"auto_pad", FIELD_CHOICE, .choices = auto_pads},
                 {"output_padding", FIELD_LONGS}, {"output_shape", FIELD_LONGS}),
    .attrs =
        LIST(Attr, FILTER_ATTRS, {"output_padding", AT_LEAST(0)}, {"output_shape", AT_LEAST(1)}),
    .types = floats_until_22,
    .check = transposed_convolution,
};

static const Op deform_conv_op = {
    .name = "DeformConv",
    .oldest_version = 19,
    .inputs = LIST(Operand, {"X", T, .rank = AT_LEAST(3)}, {"W", T, .rank = AT_LEAST(3)},
                   {"offset", T}, {"B", T, .rank = EXACTLY(1), OPTIONAL}, {"mask", T, OPTIONAL}),
    .results = y_row,
    .keys = LIST(Field, FILTER_KEYS, {"offset_group", FIELD_LONG, 1}),
    .attrs = LIST(Attr, FILTER_ATTRS, {"offset_group", AT_LEAST(1)}),
    .types = floats_until_22,
    .check = deformable_convolution,
};

static const Op causal_conv_with_state_op = {
    .name = "CausalConvWithState",
    .oldest_version = 27,
    .inputs = LIST(Operand, {"input", T, .rank = EXACTLY(3)}, {"weight", T, .rank = EXACTLY(3)},
                   {"B", T, .rank = EXACTLY(1), OPTIONAL}, {"past_state", T, OPTIONAL}),
    .results = LIST(Operand, {"output", T}, {"present_state", T}),
    .keys = LIST(Field, {"activation", FIELD_CHOICE, .choices = WORDS("none", "silu", "swish")},
                 {"dilation", FIELD_LONG, 1, .since = 29}),
    .attrs = LIST(Attr, {"dilation", AT_LEAST(1)}),
    .types = LIST(TypeRow, {F32 | F16 | BF16}),
    .check = causal_convolution,
};

const Op *const onnx_convolution_ops[] = {&conv_op,
                                          &conv_integer_op,
                                          &q_linear_conv_op,
                                          &conv_transpose_op,
                                          &deform_conv_op,
                                          &causal_conv_with_state_op,
                                          NULL};
