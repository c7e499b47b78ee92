// Convolutions and pools that are fused, quantized, or have their channels last.
#include "dialects/onnx/ort/ops.h"

void expect_fused_activation(Check *c) {
  Text name = attr_text(c, "activation");
  if (!has_attr(c, "activation") || !name.chars ||
      text_is_one_of(name, WORDS("Relu", "Tanh", "Sigmoid", "HardSwish"))) {
    return;
  }
  if (!text_is_one_of(name, WORDS("LeakyRelu", "Clip", "HardSigmoid"))) {
    fail(c, "attr",
         SAY("activation is {}, expected Relu, Tanh, Sigmoid, LeakyRelu, Clip, HardSigmoid or "
             "HardSwish",
             arg(name)));
    return;
  }
  expect_equal(c, "list-length", length(attr_ints(c, "activation_params")),
               number(text_is(name, "LeakyRelu") ? 1 : 2));
}

static void fused_convolution(Check *c) {
  check_convolution(c);
  expect_fused_activation(c);
  expect_sizes_of(c, "Z", failed(c) ? unknown_shape() : tensor(c, "Y").shape);
}

static void quantized_convolution(Check *c) {
  if (known(attr(c, "channels_last"))) {
    check_quantized_convolution(c, is(attr(c, "channels_last"), 1));
  }
}

static void transposed_convolution(Check *c) {
  Ints pads = ints(c, tensor(c, "Pads"));
  expect_given(c, "Pads", true, "the kernel");
  expect_equal(c, "list-length", length(pads), mul(sub(rank(input(c, "X")), number(2)), number(2)));
  expect_items_between(c, "value", pads, number(0), unknown());
  Window window = window_of_filter(c, false, &pads);
  convolve_transposed(c, &window, (Ints){.owner = NO_OWNER});
}

static void channels_last_pool(Check *c) {
  check_pool(c, (PoolForm){.channels_last = true, .dilated = true, .rounds = true});
}

static void masked_pool(Check *c) {
  Shape x = input(c, "X");
  expect_set(c, "kernel_shape");
  expect_sizes_of(c, "M", followed_by(c, SHAPE(c, unknown(), unknown()), dims_from(x, number(2))));
  check_pool(c, (PoolForm){0});
}

static void quantized_pool(Check *c) {
  expect_true_scalars(c, WORDS("x_scale", "x_zero_point", "y_scale", "y_zero_point"));
  if (known(attr(c, "channels_last"))) {
    check_pool(c, (PoolForm){.channels_last = is_set(attr(c, "channels_last")), .rounds = true});
  }
}

static void expect_mean_in_range(Check *c, Dim pixels) {
  const double least = 0x1p-32;
  const double limit = 256;
  Tensor scale = tensor(c, "x_scale");
  double ratio = real_item(c, scale, 0) / real_item(c, tensor(c, "y_scale"), 0);
  if (is_symbolic(pixels) && ratio >= limit) {
    lose_track(c);
  }
  // With a dynamic size, only what fails at any size is a fault.
  double factor = known(pixels) ? ratio / real_of(pixels) : ratio;
  if (!failed(c) && !is(pixels, 0) && (factor < least || (known(pixels) && factor >= limit))) {
    fail(c, "scale-range",
         SAY("{} over y_scale and the number of pixels is {}, expected 2^-32 to 256", arg(scale),
             arg(factor)));
  }
}

static void quantized_global_pool(Check *c) {
  Shape x = input(c, "X");
  Dim channels_last = attr(c, "channels_last");
  expect_per_tensor(c, WORDS("x_scale", "x_zero_point", "y_scale", "y_zero_point"));
  if (ranked(x) && known(channels_last)) {
    uint32_t kept = 1U | 1U << (is_set(channels_last) ? x.rank - 1 : 1);
    infer(c, "Y", with_axes_collapsed(c, x, (AxisSet){~kept, .known = true}));
    expect_mean_in_range(c, element_count(is_set(channels_last)
                                              ? dims_from(without_last(x, 1), number(1))
                                              : dims_from(x, number(2))));
  }
}

static const Op fused_conv_op = {
    MICROSOFT("FusedConv"),
    .inputs = LIST(Operand, {"X", T, .rank = AT_LEAST(3)}, {"W", T, .rank = AT_LEAST(3)},
                   {"B", T, .rank = EXACTLY(1), OPTIONAL}, {"Z", T, OPTIONAL}),
    .results = y_row,
    .keys = LIST(Field, {"activation", FIELD_STRING}, {"activation_params", FIELD_FLOATS},
                 {"auto_pad", FIELD_CHOICE, .choices = auto_pads}, {"dilations", FIELD_LONGS},
                 {"group", FIELD_LONG, 1}, {"kernel_shape", FIELD_LONGS}, {"pads", FIELD_LONGS},
                 {"strides", FIELD_LONGS}),
    .attrs = LIST(Attr, FILTER_ATTRS),
    .types = plain_floats,
    .check = fused_convolution,
};

static const Op q_linear_conv_op = {
    MICROSOFT("QLinearConv"),
    .inputs = LIST(Operand, {"X", T, .rank = AT_LEAST(3)}, {"x_scale", F32}, {"x_zero_point", T},
                   {"W", U, .rank = AT_LEAST(3)}, {"w_scale", F32}, {"w_zero_point", U},
                   {"y_scale", F32}, {"y_zero_point", V}, {"B", I32, .rank = EXACTLY(1), OPTIONAL}),
    .results = LIST(Operand, {"Y", V}),
    .keys =
        LIST(Field, {"auto_pad", FIELD_CHOICE, .choices = auto_pads}, {"channels_last", FIELD_LONG},
             {"dilations", FIELD_LONGS}, {"group", FIELD_LONG, 1}, {"kernel_shape", FIELD_LONGS},
             {"pads", FIELD_LONGS}, {"strides", FIELD_LONGS}),
    .attrs = LIST(Attr, FILTER_ATTRS),
    .types = LIST(TypeRow, {I8 | U8, I8 | U8, I8 | U8}),
    .check = quantized_convolution,
};

static const Op conv_transpose_with_dynamic_pads_op = {
    MICROSOFT("ConvTransposeWithDynamicPads"),
    .inputs =
        LIST(Operand, {"X", T, .rank = AT_LEAST(3)}, {"W", T, .rank = AT_LEAST(3)},
             {"Pads", I64, .rank = EXACTLY(1), OPTIONAL}, {"B", T, .rank = EXACTLY(1), OPTIONAL}),
    .results = y_row,
    .keys =
        LIST(Field, {"auto_pad", FIELD_CHOICE, .choices = auto_pads}, {"dilations", FIELD_LONGS},
             {"group", FIELD_LONG, 1}, {"kernel_shape", FIELD_LONGS},
             {"output_padding", FIELD_LONGS}, {"strides", FIELD_LONGS}),
    .attrs =
        LIST(Attr, {"kernel_shape", AT_LEAST(1)}, {"strides", AT_LEAST(1)},
             {"dilations", AT_LEAST(1)}, {"group", AT_LEAST(1)}, {"output_padding", AT_LEAST(0)}),
    .types = plain_floats,
    .check = transposed_convolution,
};

static const Op nhwc_max_pool_op = {
    MICROSOFT("NhwcMaxPool"),
    .inputs = LIST(Operand, {"X", T, .rank = AT_LEAST(3)}),
    .results = y_row,
    .keys = LIST(Field, {"kernel_shape", FIELD_LONGS, .required = true},
                 {"auto_pad", FIELD_CHOICE, .choices = auto_pads}, {"ceil_mode", FIELD_LONG},
                 {"dilations", FIELD_LONGS}, {"pads", FIELD_LONGS}, {"strides", FIELD_LONGS}),
    .attrs = LIST(Attr, POOL_ATTRS, {"dilations", AT_LEAST(1)}),
    .types = signed_or_unsigned_bytes,
    .check = channels_last_pool,
};

static const Op maxpool_with_mask_op = {
    MICROSOFT("MaxpoolWithMask"),
    .inputs = LIST(Operand, {"X", F32, .rank = BETWEEN(3, 5)}, {"M", I32}),
    .results = LIST(Operand, {"Y", F32}),
    .keys =
        LIST(Field, {"auto_pad", FIELD_CHOICE, .choices = auto_pads}, {"kernel_shape", FIELD_LONGS},
             {"pads", FIELD_LONGS}, {"storage_order", FIELD_LONG}, {"strides", FIELD_LONGS}),
    .attrs = LIST(Attr, POOL_ATTRS),
    .check = masked_pool,
};

static const Op q_linear_average_pool_op = {
    MICROSOFT("QLinearAveragePool"),
    .inputs = LIST(Operand, {"X", T, .rank = BETWEEN(3, 5)}, {"x_scale", F32},
                   {"x_zero_point", T, .optional = true}, {"y_scale", F32},
                   {"y_zero_point", T, OPTIONAL}),
    .results = y_row,
    .keys = LIST(Field, {"kernel_shape", FIELD_LONGS, .required = true},
                 {"auto_pad", FIELD_CHOICE, .choices = auto_pads}, {"ceil_mode", FIELD_LONG},
                 {"channels_last", FIELD_LONG}, {"count_include_pad", FIELD_LONG},
                 {"pads", FIELD_LONGS}, {"strides", FIELD_LONGS}),
    .attrs = LIST(Attr, POOL_ATTRS),
    .types = signed_or_unsigned_bytes,
    .check = quantized_pool,
};

static const Op q_linear_global_average_pool_op = {
    MICROSOFT("QLinearGlobalAveragePool"),
    .inputs = LIST(Operand, {"X", T, .rank = AT_LEAST(3)}, {"x_scale", F32}, {"x_zero_point", T},
                   {"y_scale", F32}, {"y_zero_point", T}),
    .results = y_row,
    .keys = LIST(Field, {"channels_last", FIELD_LONG}),
    .types = signed_or_unsigned_bytes,
    .check = quantized_global_pool,
};

const Op *const ort_convolution_ops[] = {&fused_conv_op,
                                         &q_linear_conv_op,
                                         &conv_transpose_with_dynamic_pads_op,
                                         &nhwc_max_pool_op,
                                         &maxpool_with_mask_op,
                                         &q_linear_average_pool_op,
                                         &q_linear_global_average_pool_op,
                                         NULL};
