// Pools, and the operators that undo a sliding window.
#include "dialects/onnx/shared.h"

Window window_of_pool(Check *c, Shape x) {
  Ints kernel = attr_ints(c, "kernel_shape");
  Dim axes = sub(rank(x), number(2));
  if (!has_attr(c, "kernel_shape")) {
    return plain_window(c, axes, unknown_shape());
  }
  axes = expect_equal(c, "list-length", length(kernel), axes);
  return plain_window(c, axes, shape_of_ints(c, kernel));
}

void check_pool(Check *c, PoolForm form) {
  Shape x = input(c, "X");
  Window window = window_of_pool(c, x);
  window.dilations = form.dilated ? window_list(c, "dilations", window.axes) : window.dilations;
  window.auto_pad = attr(c, "auto_pad");
  window.rounds_up = form.rounds ? strict_flag(c, "ceil_mode") : number(0);
  window.may_overhang = is(window.rounds_up, 0);
  window.channels_last = form.channels_last;
  infer(c, "Y", windowed_shape(c, &window, x, channels_of(&window, x)));
}

static void pool(Check *c) { check_pool(c, (PoolForm){.dilated = true, .rounds = true}); }

static void max_pool(Check *c) {
  pool(c);
  infer(c, "Indices", tensor(c, "Y").shape);
}

static void global_pool(Check *c) {
  Shape x = input(c, "X");
  AxisSet spatial = {UINT32_MAX << 2, .known = true};
  infer(c, "Y", with_axes_collapsed(c, x, spatial));
}

static Shape stated_unpooled_shape(Check *c, Shape x) {
  Ints stated = ints(c, tensor(c, "output_shape"));
  expect_equal(c, "list-length", length(stated), rank(x));
  for (int32_t axis = 0; axis < 2 && !failed(c); axis++) {
    expect_equal(c, "value", item(stated, axis), dim(x, axis));
  }
  return has_all_items(stated) ? shape_of_ints(c, stated) : shape_of_rank(c, rank(x));
}

Shape unpooled_shape(Check *c, const Window *window, Shape x) {
  DimList sizes = {.unknown_length = !known(window->axes)};
  append_dims(&sizes, dims_before(x, number(2)));
  for (int32_t axis = 0; axis + 2 < x.rank; axis++) {
    Dim stride = item_or(window->strides, axis, 1);
    Dim covered = window_cover(dim(x, 2 + axis), window_extent(window, axis), stride);
    append(&sizes, sub(covered, window_padding(window, axis)));
  }
  return shape_of_list(c, &sizes);
}

static void max_unpool(Check *c) {
  Window window = window_of_pool(c, input(c, "X"));
  Shape x = merged(c, "operand-shape", input(c, "I"), input(c, "X"));
  Shape y = unknown_shape();
  if (!failed(c)) {
    y = tensor(c, "output_shape").present ? stated_unpooled_shape(c, x)
                                          : unpooled_shape(c, &window, x);
  }
  expect_items_between(c, "index", ints(c, tensor(c, "I")), number(0),
                       sub(element_count(y), number(1)));
  infer(c, "output", y);
}

static void columns_to_image(Check *c) {
  Shape x = input(c, "input");
  Ints image = ints(c, tensor(c, "image_shape"));
  Ints block = ints(c, tensor(c, "block_shape"));
  Dim axes = expect_equal(c, "list-length", length(block), length(image));
  expect_items_between(c, "value", image, number(1), unknown());
  expect_items_between(c, "value", block, number(1), unknown());
  Window window = plain_window(c, axes, shape_of_ints(c, block));
  window.dilations = window_list(c, "dilations", axes);
  if (failed(c) || !is_between(axes, 0, MAX_RANK)) {
    return;
  }
  DimList sizes = {0};
  append(&sizes, dim(x, 0));
  append(&sizes, expect_divisible(c, "operand-shape", dim(x, 1), element_count(window.kernel)));
  Dim blocks = number(1);
  for (int32_t axis = 0; axis < number_or(axes, 0); axis++) {
    append(&sizes, item(image, axis));
    blocks = mul(blocks, window_count(c, &window, axis, item(image, axis)));
  }
  expect_equal(c, "operand-shape", dim(x, 2), blocks);
  infer(c, "output", shape_of_list(c, &sizes));
}

// clang-format off
#define POOL_KEYS \
  {"auto_pad", FIELD_CHOICE, .choices = auto_pads}, {"strides", FIELD_LONGS}, {"pads", FIELD_LONGS}
// clang-format on

static const Operand image_row[] = {{"X", T, .rank = AT_LEAST(3)}, {0}};
static const Operand channels_row[] = {{"X", T, .rank = AT_LEAST(2)}, {0}};

#define GLOBAL_POOL                                                                                \
  .inputs = channels_row, .results = y_row, .types = floats_until_22, .check = global_pool

static const Op max_pool_op = {
    .name = "MaxPool",
    .inputs = image_row,
    .results = LIST(Operand, {"Y", T}, {"Indices", I64, OPTIONAL, .since = 8}),
    .keys = LIST(Field, {"kernel_shape", FIELD_LONGS, .required = true}, POOL_KEYS,
                 {"storage_order", FIELD_LONG, .since = 8}, {"ceil_mode", FIELD_LONG, .since = 10},
                 {"dilations", FIELD_LONGS, .since = 10}),
    .attrs = LIST(Attr, POOL_ATTRS, {"dilations", AT_LEAST(1)}, {"storage_order", FLAG}),
    .types = LIST(TypeRow, {FLOATS}, {I8 | U8, .since = 12}, {BF16, .since = 22}),
    .check = max_pool,
};

static const Op average_pool_op = {
    .name = "AveragePool",
    .inputs = image_row,
    .results = y_row,
    .keys = LIST(Field, {"kernel_shape", FIELD_LONGS, .required = true}, POOL_KEYS,
                 {"count_include_pad", FIELD_LONG, .since = 7},
                 {"ceil_mode", FIELD_LONG, .since = 10}, {"dilations", FIELD_LONGS, .since = 19}),
    .attrs = LIST(Attr, POOL_ATTRS, {"dilations", AT_LEAST(1)}),
    .types = floats_until_22,
    .check = pool,
};

static const Op lp_pool_op = {
    .name = "LpPool",
    .inputs = image_row,
    .results = y_row,
    .keys =
        LIST(Field, {"kernel_shape", FIELD_LONGS, .before = 2},
             {"kernel_shape", FIELD_LONGS, .required = true, .since = 2}, POOL_KEYS,
             {"p", FIELD_FLOAT, .preset_real = 2.0F, .before = 2}, {"p", FIELD_LONG, 2, .since = 2},
             {"ceil_mode", FIELD_LONG, .since = 18}, {"dilations", FIELD_LONGS, .since = 18}),
    .attrs = LIST(Attr, POOL_ATTRS, {"dilations", AT_LEAST(1)}, {"p", AT_LEAST(1), .since = 2}),
    .types = floats_until_22,
    .check = pool,
};

static const Op global_max_pool_op = {
    .name = "GlobalMaxPool",
    GLOBAL_POOL,
};

static const Op global_average_pool_op = {
    .name = "GlobalAveragePool",
    GLOBAL_POOL,
};

static const Op global_lp_pool_op = {
    .name = "GlobalLpPool",
    GLOBAL_POOL,
    .keys = LIST(Field, {"p", FIELD_FLOAT, .preset_real = 2.0F, .before = 2},
                 {"p", FIELD_LONG, 2, .since = 2}),
    .attrs = LIST(Attr, {"p", AT_LEAST(1), .since = 2}),
};

static const Op max_unpool_op = {
    .name = "MaxUnpool",
    .oldest_version = 9,
    .inputs = LIST(Operand, {"X", T, .rank = AT_LEAST(3)}, {"I", I64},
                   {"output_shape", I64, .rank = EXACTLY(1), OPTIONAL}),
    .results = output_row,
    .keys = LIST(Field, {"kernel_shape", FIELD_LONGS, .required = true}, {"strides", FIELD_LONGS},
                 {"pads", FIELD_LONGS}),
    .attrs = LIST(Attr, POOL_ATTRS),
    .types = floats_until_22,
    .check = max_unpool,
};

static const Op col2_im_op = {
    .name = "Col2Im",
    .oldest_version = 18,
    .inputs =
        LIST(Operand, {"input", T, .rank = EXACTLY(3)}, {"image_shape", I64, .rank = EXACTLY(1)},
             {"block_shape", I64, .rank = EXACTLY(1)}),
    .results = output_row,
    .keys =
        LIST(Field, {"strides", FIELD_LONGS}, {"dilations", FIELD_LONGS}, {"pads", FIELD_LONGS}),
    .attrs =
        LIST(Attr, {"strides", AT_LEAST(1)}, {"dilations", AT_LEAST(1)}, {"pads", AT_LEAST(0)}),
    .types = classic_with_bf16,
    .check = columns_to_image,
};

const Op *const onnx_pooling_ops[] = {&max_pool_op,
                                      &average_pool_op,
                                      &lp_pool_op,
                                      &global_max_pool_op,
                                      &global_average_pool_op,
                                      &global_lp_pool_op,
                                      &max_unpool_op,
                                      &col2_im_op,
                                      NULL};
