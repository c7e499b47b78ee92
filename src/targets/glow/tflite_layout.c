// The operators that move elements in Glow's TFLite loader.
#include "targets/glow/glow.h"

// The loader takes the stored shape, and works one out only from the options of RESHAPE.
static void reshape(Check *c) {
  Shape x = input(c, "input");
  Shape stored = declared_shape(tensor(c, "output"));
  if (stored.rank == 0 && !options_absent(c) &&
      strcmp(checked_node(c)->opcode->op->name, "RESHAPE") == 0) {
    run_operator_function(c);
    return;
  }
  if (differ(element_count(x), element_count(stored))) {
    fail(c, "result-shape",
         SAY("{} is stored as {}, which does not hold the {} element{s} of the input",
             owner_of(stored), arg(stored), arg(element_count(x))));
  }
  infer(c, "output", stored);
  keeps_quantization(c);
}

static void pad(Check *c) { expect_known_at_load(c, "paddings"); }

static void transpose(Check *c) {
  expect_known_at_load(c, "perm");
  if (!failed(c)) {
    expect_items_between(c, "unsupported-option", ints(c, tensor(c, "perm")), number(0),
                         sub(rank(input(c, "input")), number(1)));
  }
  keeps_quantization(c);
}

static void split(Check *c) {
  expect_known_at_load(c, "axis");
  keeps_quantization(c);
}

static void tile(Check *c) {
  expect_known_at_load(c, "multiples");
  keeps_quantization(c);
}

static void slice(Check *c) {
  expect_known_at_load(c, "begin");
  keeps_quantization(c);
}

static bool lacks_bit(Check *c, const char *mask, int32_t axis) {
  Dim bits = attr(c, mask);
  return known(bits) && !has_bit(bits, axis);
}

// Glow neither counts a bound from the end nor clamps it.
static void check_sliced_axis(Check *c, int32_t axis) {
  Dim size = dim(input(c, "input"), axis);
  bool kept = lacks_bit(c, "shrink_axis_mask", axis);
  if (kept) {
    expect_equal(c, "unsupported-option", item(ints(c, tensor(c, "strides")), axis), number(1));
  }
  if (!failed(c) && lacks_bit(c, "begin_mask", axis)) {
    expect_between(c, "unhandled", item(ints(c, tensor(c, "begin")), axis), number(0), size);
  }
  if (!failed(c) && kept && lacks_bit(c, "end_mask", axis)) {
    expect_between(c, "unhandled", item(ints(c, tensor(c, "end")), axis), number(0), size);
  }
}

static void strided_slice(Check *c) {
  Shape x = input(c, "input");
  expect_known_at_load(c, "begin");
  expect_known_at_load(c, "end");
  expect_known_at_load(c, "strides");
  if (!failed(c) && x.rank > 0) {
    expect_equal(c, "unsupported-option", element_count(input(c, "begin")), number(x.rank));
  }
  // With a new axis, the loader only reshapes.
  bool slices = is(attr(c, "new_axis_mask"), 0) && is(attr(c, "ellipsis_mask"), 0);
  for (int32_t axis = 0; slices && axis < x.rank && !failed(c); axis++) {
    check_sliced_axis(c, axis);
  }
  expect_assumed(c, "offset", 0);
  keeps_quantization(c);
}

static void resize(Check *c) {
  expect_assumed(c, "align_corners", 0);
  expect_assumed(c, "half_pixel_centers", 0);
  keeps_quantization(c);
}

static void gather_nd(Check *c) { expect_inherited_quantization(c, "params"); }

static void gather(Check *c) {
  expect_assumed(c, "batch_dims", 0);
  gather_nd(c);
}

static void check_blocks(Check *c, const char *margins) {
  Ints block = ints(c, tensor(c, "block_shape"));
  expect_known_at_load(c, "block_shape");
  expect_known_at_load(c, margins);
  if (!failed(c) && differ(item(block, 0), item(block, 1))) {
    fail(c, "unsupported-option",
         SAY("{} is {}, expected two equal sizes", owner_of_ints(block), arg(block)));
  }
  keeps_quantization(c);
}

static void space_to_batch(Check *c) { check_blocks(c, "paddings"); }
static void batch_to_space(Check *c) { check_blocks(c, "crops"); }

static const Operand images[] = {{"input", .rank = EXACTLY(4)}, {0}};
static const Override unread_options[] = {{"options", .waived = true}, {0}};

const Kernel glow_tflite_layout_kernels[] = {
    {"BATCH_TO_SPACE_ND", .demands = images, .check = batch_to_space},
    {"CONCATENATION"},
    {"DEPTH_TO_SPACE", .check = keeps_quantization},
    {"EXPAND_DIMS", .check = reshape, .replaces_function = true},
    {"GATHER", .demands = LIST(Operand, {"indices", I32 | I64}), .check = gather},
    {"GATHER_ND", .demands = LIST(Operand, {"indices", I32 | I64}), .check = gather_nd},
    {"PACK"},
    {"PAD", .demands = LIST(Operand, {"paddings", I32}), .check = pad},
    {"RESHAPE", .overrides = unread_options, .check = reshape, .replaces_function = true,
     .resizes_results = true},
    {"RESIZE_BILINEAR", .check = resize},
    {"RESIZE_NEAREST_NEIGHBOR", .check = resize},
    {"SHAPE", .overrides = unread_options},
    {"SLICE", .demands = LIST(Operand, {"begin", I32}), .check = slice},
    {"SPACE_TO_BATCH_ND", .demands = images, .check = space_to_batch, .resizes_results = true},
    {"SPACE_TO_DEPTH", .check = keeps_quantization},
    {"SPLIT", .check = split, .resizes_results = true},
    {"SQUEEZE", .overrides = unread_options, .check = reshape, .replaces_function = true},
    {"STRIDED_SLICE", .check = strided_slice, .resizes_results = true},
    {"TILE", .check = tile, .resizes_results = true},
    {"TRANSPOSE", .demands = LIST(Operand, {"perm", I32}), .check = transpose,
     .resizes_results = true},
    {"UNPACK", .check = keeps_quantization},
    {0},
};
