// The operators on blocks of channels that the optimizer saves. A block has 8 or 16 channels,
// depending on the processor, so only what holds for both is checked.
#include "dialects/onnx/ort/ops.h"

enum { SMALL_BLOCK = 8, LARGE_BLOCK = 16 };

static Shape blocked_input(Check *c) {
  Shape x = input(c, "X");
  expect_divisible(c, "channels", dim(x, 1), number(SMALL_BLOCK));
  return x;
}

static void reorder_input(Check *c) {
  Shape x = input(c, "X");
  Dim channels_last = attr(c, "channels_last");
  if (!known(channels_last)) {
    return;
  }
  int32_t first = is_set(channels_last) ? 1 : 2;
  Dim channels = dim(x, is_set(channels_last) ? 3 : 1);
  expect_divisible(c, "channels", channels, number(4));
  Dim padded = mul(ceil_quotient(channels, number(SMALL_BLOCK)), number(SMALL_BLOCK));
  padded = choose(is_multiple(padded, number(LARGE_BLOCK)), padded, unknown());
  infer(c, "Y", SHAPE(c, dim(x, 0), padded, dim(x, first), dim(x, first + 1)));
}

static void reorder_output(Check *c) {
  Shape x = blocked_input(c);
  Dim least = maximum(sub(dim(x, 1), number(LARGE_BLOCK - 1)), number(1));
  Dim channels = expect_at_least(c, "channels", attr(c, "channels"), number(1));
  channels = expect_between(c, "channels", channels, least, dim(x, 1));
  infer(c, "Y",
        chosen_shape(c, attr(c, "channels_last"),
                     SHAPE(c, dim(x, 0), dim(x, 2), dim(x, 3), channels),
                     with_dim(c, x, number(1), channels)));
}

static void convolution(Check *c) {
  check_convolution(c);
  expect_fused_activation(c);
  if (!failed(c)) {
    expect_divisible(c, "channels", dim(input(c, "W"), 0), number(SMALL_BLOCK));
    expect_sizes_of(c, "Sum", tensor(c, "Y").shape);
  }
}

static void pool(Check *c) {
  blocked_input(c);
  check_pool(c, (PoolForm){.dilated = true, .rounds = true});
}

static void global_pool(Check *c) {
  Shape x = blocked_input(c);
  infer(c, "Y", SHAPE(c, dim(x, 0), dim(x, 1), number(1), number(1)));
}

static void upsample(Check *c) {
  Shape x = blocked_input(c);
  Ints scales = attr_ints(c, "scales");
  expect_equal(c, "list-length", length(scales), number(4));
  expect_items_between(c, "attr", scales, number(1), unknown());
  expect_equal(c, "attr", item(scales, 0), number(1));
  expect_equal(c, "attr", item(scales, 1), number(1));
  if (is(attr(c, "mode"), 0)) {
    expect_preset(c, "coordinate_transformation_mode", 0);
  }
  infer(c, "Y",
        SHAPE(c, dim(x, 0), dim(x, 1), mul(dim(x, 2), item(scales, 2)),
              mul(dim(x, 3), item(scales, 3))));
}

static const Op reorder_input_op = {
    NCHWC("ReorderInput"),
    .inputs = LIST(Operand, {"X", F32, .rank = EXACTLY(4)}),
    .results = LIST(Operand, {"Y", F32}),
    .keys = LIST(Field, {"channels_last", FIELD_LONG}),
    .check = reorder_input,
};

static const Op reorder_output_op = {
    NCHWC("ReorderOutput"),
    .inputs = LIST(Operand, {"X", F32, .rank = EXACTLY(4)}),
    .results = LIST(Operand, {"Y", F32}),
    .keys = LIST(Field, {"channels", FIELD_LONG}, {"channels_last", FIELD_LONG}),
    .check = reorder_output,
};

static const Op conv_op = {
    NCHWC("Conv"),
    .inputs = LIST(Operand, {"X", F32, .rank = EXACTLY(4)}, {"W", F32, .rank = EXACTLY(4)},
                   {"B", F32, .rank = EXACTLY(1), OPTIONAL}, {"Sum", F32, OPTIONAL}),
    .results = LIST(Operand, {"Y", F32}),
    .keys = LIST(Field, {"activation", FIELD_STRING}, {"activation_params", FIELD_FLOATS},
                 {"auto_pad", FIELD_CHOICE, .choices = auto_pads}, {"dilations", FIELD_LONGS},
                 {"group", FIELD_LONG, 1}, {"kernel_shape", FIELD_LONGS}, {"pads", FIELD_LONGS},
                 {"strides", FIELD_LONGS}),
    .attrs = LIST(Attr, FILTER_ATTRS),
    .check = convolution,
};

static const Op max_pool_op = {
    NCHWC("MaxPool"),
    .inputs = LIST(Operand, {"X", F32, .rank = EXACTLY(4)}),
    .results = LIST(Operand, {"Y", F32}),
    .keys = LIST(Field, {"kernel_shape", FIELD_LONGS, .required = true},
                 {"auto_pad", FIELD_CHOICE, .choices = auto_pads}, {"ceil_mode", FIELD_LONG},
                 {"dilations", FIELD_LONGS}, {"pads", FIELD_LONGS}, {"storage_order", FIELD_LONG},
                 {"strides", FIELD_LONGS}),
    .attrs = LIST(Attr, POOL_ATTRS, {"dilations", AT_LEAST(1)}),
    .check = pool,
};

static const Op average_pool_op = {
    NCHWC("AveragePool"),
    .inputs = LIST(Operand, {"X", F32, .rank = EXACTLY(4)}),
    .results = LIST(Operand, {"Y", F32}),
    .keys = LIST(Field, {"kernel_shape", FIELD_LONGS, .required = true},
                 {"auto_pad", FIELD_CHOICE, .choices = auto_pads}, {"ceil_mode", FIELD_LONG},
                 {"count_include_pad", FIELD_LONG}, {"dilations", FIELD_LONGS},
                 {"pads", FIELD_LONGS}, {"strides", FIELD_LONGS}),
    .attrs = LIST(Attr, POOL_ATTRS, {"dilations", AT_LEAST(1)}),
    .check = pool,
};

static const Op global_max_pool_op = {
    NCHWC("GlobalMaxPool"),
    .inputs = LIST(Operand, {"X", F32, .rank = EXACTLY(4)}),
    .results = LIST(Operand, {"Y", F32}),
    .check = global_pool,
};

static const Op global_average_pool_op = {
    NCHWC("GlobalAveragePool"),
    .inputs = LIST(Operand, {"X", F32, .rank = EXACTLY(4)}),
    .results = LIST(Operand, {"Y", F32}),
    .check = global_pool,
};

static const Op upsample_op = {
    NCHWC("Upsample"),
    .inputs = LIST(Operand, {"X", F32, .rank = EXACTLY(4)}),
    .results = LIST(Operand, {"Y", F32}),
    .keys = LIST(Field,
                 {"coordinate_transformation_mode", FIELD_CHOICE,
                  .choices = WORDS("asymmetric", "align_corners", "half_pixel")},
                 {"mode", FIELD_CHOICE, .choices = WORDS("nearest", "linear")},
                 {"scales", FIELD_LONGS}),
    .check = upsample,
};

const Op *const ort_nchwc_ops[] = {
    &reorder_input_op,   &reorder_output_op,      &conv_op,     &max_pool_op, &average_pool_op,
    &global_max_pool_op, &global_average_pool_op, &upsample_op, NULL};
