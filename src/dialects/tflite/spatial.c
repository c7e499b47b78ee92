// Operators that move an image's pixels between space, depth and batch, or resize it.
#include "dialects/tflite/ops.h"

static void depth_to_space(Check *c) {
  Shape x = input(c, "input");
  Dim block = attr(c, "block_size");
  Dim depth = expect_divisible(c, "depth", dim(x, 3), mul(block, block));
  expect_rescale_unneeded(c, tensor(c, "output"), tensor(c, "input"));
  infer(c, "output", SHAPE(c, dim(x, 0), mul(dim(x, 1), block), mul(dim(x, 2), block), depth));
}

static const Op depth_to_space_op = {
    .name = "DEPTH_TO_SPACE",
    .newest_version = 2,
    .inputs = LIST(Operand, {"input", .type = T, .rank = EXACTLY(4)}),
    .results = LIST(Operand, {"output", .type = T}),
    .attrs = LIST(Attr, {"block_size", AT_LEAST(1)}),
    .types = LIST(TypeRow, {.t = F32 | I8 | U8 | I32 | I64}),
    .rules =
        LIST(Rule, {"depth", "The input depth is a multiple of block_size squared.",
                    REFUSED_AT_ALLOCATE, .help = "change block_size, or the channels before it",
                    .symptom = "input_channels != output_channels * block_size * block_size"}),
    .check = depth_to_space,
};

static void space_to_depth(Check *c) {
  Shape x = input(c, "input");
  Dim block = attr(c, "block_size");
  Dim height = expect_divisible(c, "blocks", dim(x, 1), block);
  Dim width = expect_divisible(c, "blocks", dim(x, 2), block);
  expect_rescale_unneeded(c, tensor(c, "output"), tensor(c, "input"));
  infer(c, "output", SHAPE(c, dim(x, 0), height, width, mul(dim(x, 3), mul(block, block))));
}

static const Op space_to_depth_op = {
    .name = "SPACE_TO_DEPTH",
    .newest_version = 2,
    .inputs = LIST(Operand, {"input", .type = T, .rank = EXACTLY(4)}),
    .results = LIST(Operand, {"output", .type = T}),
    .attrs = LIST(Attr, {"block_size", AT_LEAST(1)}),
    .types = LIST(TypeRow, {.t = F32 | I8 | U8 | I32 | I64}),
    .rules = LIST(Rule, {"blocks", "The input's height and width are multiples of block_size.",
                         REFUSED_AT_ALLOCATE, .help = "pad or crop the input",
                         .symptom = "input_height != output_height * block_size"}),
    .check = space_to_depth,
};

// The new height and width.
static Ints target_size(Check *c) {
  Tensor size = tensor(c, "size");
  Dim count = expect_equal(c, "size", dim(size.shape, 0), number(2));
  return known(count) && ranked(size.shape) ? ints(c, size) : unknown_ints();
}

static void infer_resized(Check *c, Dim height, Dim width) {
  Shape x = input(c, "input");
  Shape resized = SHAPE(c, dim(x, 0), height, width, dim(x, 3));
  Dim has_pixels = both_true(dim(x, 1), dim(x, 2));
  if (violated(c, "empty-input", either_true(has_pixels, is_zero(element_count(resized))))) {
    fail(c, "empty-input", SAY("{} is {}, which has no pixel to sample", owner_of(x), arg(x)));
  }
  expect_rescale_unneeded(c, tensor(c, "output"), tensor(c, "input"));
  infer(c, "output", resized);
}

static void resize_bilinear(Check *c) {
  Ints size = target_size(c);
  Dim corners = attr(c, "align_corners");
  Dim centers = attr(c, "half_pixel_centers");
  if (is_set(corners) && is_set(centers)) {
    // The kernel only looks at the options when it knows the size before it runs.
    fail(c, size.count > 0 ? "sampling" : "mixed-sampling",
         SAY("{} and {} are both true, expected at most one", name_of(corners), name_of(centers)));
  }
  Dim height = expect_at_least(c, "size", item(size, 0), number(1));
  Dim width = expect_at_least(c, "size", item(size, 1), number(1));
  infer_resized(c, height, width);
}

static const Operand resize_inputs[] = {
    {"input", .type = T, .rank = EXACTLY(4)}, {"size", .type = I32, .rank = EXACTLY(1)}, {0}};

static const Rule empty_input_rule = {
    "empty-input", "An image that is resized has at least one pixel.", CRASHES,
    .help = "check the strides and crops that shrink the image before this node"};

#define SIZE_HELP "pass [new_height, new_width]"
#define SAMPLING_HELP "clear align_corners or half_pixel_centers"

static const Op resize_bilinear_op = {
    .name = "RESIZE_BILINEAR",
    .newest_version = 4,
    .inputs = resize_inputs,
    .results = pointwise_retyped_output,
    .types = LIST(TypeRow, {.t = F32 | I8 | U8 | I16}),
    .rules = LIST(
        Rule,
        {"size", "The size is a height and a width, each at least 1.", REFUSED_AT_ALLOCATE,
         .help = SIZE_HELP, .symptom = "size->dims->data[0] != 2; size_data[0] > 0 was not true"},
        {"sampling", "At most one of align_corners and half_pixel_centers is set.",
         REFUSED_AT_ALLOCATE, .help = SAMPLING_HELP,
         .symptom = "If half_pixel_centers is True, align_corners must be False"},
        {"mixed-sampling",
         "With a size that is only known at run time, the kernel accepts align_corners together "
         "with half_pixel_centers, and samples at points that neither of them means.",
         WRONG_RESULTS, WARNING, .help = SAMPLING_HELP}),
    .shared_rules = RULES(&empty_input_rule),
    .check = resize_bilinear,
};

#define ONE_BYTE_TYPES (I8 | U8 | BOOL | F8E4M3 | F8E5M2)

static Dim nearest_size(Check *c, Dim size) {
  if (!is(size, 0)) {
    return expect_at_least(c, "size", size, number(1));
  }
  // The fast path for bytes divides by the size.
  bool divides = (tensor(c, "input").type & ONE_BYTE_TYPES) && is(attr(c, "align_corners"), 0) &&
                 is(attr(c, "half_pixel_centers"), 0);
  expect_at_least(c, divides ? "size" : "empty-result", size, number(1));
  return size;
}

static void resize_nearest_neighbor(Check *c) {
  Ints size = target_size(c);
  Dim height = nearest_size(c, item(size, 0));
  Dim width = nearest_size(c, item(size, 1));
  infer_resized(c, height, width);
}

static const Op resize_nearest_neighbor_op = {
    .name = "RESIZE_NEAREST_NEIGHBOR",
    .newest_version = 4,
    .inputs = resize_inputs,
    .results = pointwise_retyped_output,
    .types = LIST(TypeRow, {.t = ONE_BYTE_TYPES | I16 | U16 | F16 | BF16 | I32 | U32 | F32}),
    .rules = LIST(
        Rule,
        {"size",
         "The size is a height and a width. The runtime refuses a negative one, and its kernel for "
         "8-bit types divides by a zero.",
         .help = SIZE_HELP,
         .symptom = "size->dims->data[0] != 2; BytesRequired number of elements overflowed"},
        {"empty-result", "The new height and width are not 0, which would leave no pixel.",
         .severity = WARNING, .help = SIZE_HELP}),
    .shared_rules = RULES(&empty_input_rule),
    .check = resize_nearest_neighbor,
};

// How an image is cut into blocks. The lists are unknown unless they fit the input.
typedef struct {
  Ints sizes;   // one for each spatial axis
  Ints margins; // before and after each spatial axis
} Blocks;

static Blocks read_blocks(Check *c, Tensor margins) {
  Tensor sizes = tensor(c, "block_shape");
  Dim spatial_axes = sub(rank(input(c, "input")), number(2));
  Dim count = dim(sizes.shape, 0);
  if (differ(count, spatial_axes)) {
    fail(c, "block-shape",
         SAY("{} is {}, expected [{}], one size for each axis of input between batch and depth",
             arg(sizes), arg(sizes.shape), arg(spatial_axes)));
    return (Blocks){unknown_ints(), unknown_ints()};
  }
  Shape pairs = expect_shape(c, "margins", margins.shape, SHAPE(c, spatial_axes, number(2)));
  return (Blocks){ints(c, sizes), ranked(pairs) ? ints(c, margins) : unknown_ints()};
}

static void expect_quantization_kept(Check *c) {
  Tensor x = tensor(c, "input");
  if (x.type == I16) {
    expect_zero_point(c, x, 0);
  }
  if (x.type & QUANTIZED_TYPES) {
    expect_same_quantization(c, tensor(c, "output"), x, 0);
  }
}

static Dim blocks_along(Check *c, Dim size, Dim block, Dim before, Dim after) {
  expect_at_least(c, "negative-padding", before, number(0));
  expect_at_least(c, "negative-padding", after, number(0));
  Dim padded = add(size, add(before, after));
  if (violated(c, "blocks", is_multiple(padded, block))) {
    fail(c, "blocks",
         SAY("{} is {}, and {} with its padding, expected a multiple of {} ({})", name_of(size),
             arg(size), arg(padded), arg(block), name_of(block)));
    return unknown();
  }
  return quotient(padded, block);
}

static void space_to_batch(Check *c) {
  Shape x = input(c, "input");
  Blocks blocks = read_blocks(c, tensor(c, "paddings"));
  Shape y = x;
  Dim batch = dim(x, 0);
  for (int64_t i = 0; i < x.rank - 2; i++) {
    Dim block = expect_at_least(c, "block-shape", item(blocks.sizes, i), number(1));
    Dim before = item(blocks.margins, 2 * i);
    Dim after = item(blocks.margins, 2 * i + 1);
    y = with_dim(c, y, number(i + 1), blocks_along(c, dim(x, i + 1), block, before, after));
    batch = mul(batch, block);
  }
  expect_quantization_kept(c);
  infer(c, "output", with_dim(c, y, number(0), batch));
}

// The kernels read these operands as i32 without looking at their type.
#define READ_AS_I32 (I32 | U32)

static const Rule block_shape_rule = {
    "block-shape", "block_shape has one size of at least 1 for each axis between batch and depth.",
    REFUSED_AT_ALLOCATE, .help = "pass two sizes for an input of rank 4, and one for rank 3",
    .symptom = "block_shape->dims->data[0] != spatial_dims_num; block_shape[dim] != 0"};

static const Op space_to_batch_op = {
    .name = "SPACE_TO_BATCH_ND",
    .newest_version = 4,
    .inputs = LIST(Operand, {"input", .type = T, .rank = BETWEEN(3, 4)},
                   {"block_shape", .type = READ_AS_I32, .rank = EXACTLY(1)},
                   {"paddings", .type = READ_AS_I32, .rank = EXACTLY(2)}),
    .results = LIST(Operand, {"output", .type = T}),
    .types = LIST(TypeRow, {.t = WORD_TYPES}),
    .rules = LIST(Rule,
                  {"margins", "paddings has one pair for each axis between batch and depth.",
                   REFUSED_AT_ALLOCATE,
                   .help = "pass a row of [before, after] for each size in block_shape",
                   .symptom = "paddings->dims->data[0] != spatial_dims_num"},
                  {"negative-padding",
                   "No padding is negative. The kernel would crop, where TensorFlow refuses.",
                   .severity = WARNING, .help = "crop with a SLICE before this node"},
                  {"blocks", "Each padded axis is a whole number of blocks.", REFUSED_AT_ALLOCATE,
                   .help = "the paddings suit one input size; convert the model again for this one",
                   .symptom = "final_dim_size % block_shape[dim] != 0"}),
    .shared_rules = RULES(&block_shape_rule),
    .check = space_to_batch,
};

static Dim cropped(Check *c, Dim size, Dim before, Dim after) {
  before = expect_at_least(c, "crops", before, number(0));
  after = expect_at_least(c, "crops", after, number(0));
  if (violated(c, "crops", is_at_least(size, add(before, after)))) {
    fail(c, "crops",
         SAY("crops of {} and {} remove more than the {} that the axis has with its blocks joined",
             arg(before), arg(after), arg(size)));
    return unknown();
  }
  return sub(size, add(before, after));
}

static void batch_to_space(Check *c) {
  Shape x = input(c, "input");
  Blocks blocks = read_blocks(c, tensor(c, "crops"));
  Shape y = x;
  Dim volume = number(1);
  for (int64_t i = 0; i < x.rank - 2; i++) {
    Dim block = expect_at_least(c, "block-shape", item(blocks.sizes, i), number(1));
    Dim before = item(blocks.margins, 2 * i);
    Dim after = item(blocks.margins, 2 * i + 1);
    y = with_dim(c, y, number(i + 1), cropped(c, mul(dim(x, i + 1), block), before, after));
    volume = mul(volume, block);
  }
  expect_quantization_kept(c);
  infer(c, "output", with_dim(c, y, number(0), expect_divisible(c, "batch", dim(x, 0), volume)));
}

static const Op batch_to_space_op = {
    .name = "BATCH_TO_SPACE_ND",
    .newest_version = 4,
    .inputs = LIST(Operand, {"input", .type = T, .rank = BETWEEN(3, 4)},
                   {"block_shape", .type = READ_AS_I32, .rank = EXACTLY(1)},
                   {"crops", .type = READ_AS_I32, .rank = EXACTLY(2)}),
    .results = LIST(Operand, {"output", .type = T}),
    .types = LIST(TypeRow, {.t = WORD_TYPES}),
    .rules = LIST(
        Rule,
        {"margins", "crops has one pair for each axis between batch and depth.",
         REFUSED_AT_ALLOCATE, .help = "pass a row of [before, after] for each size in block_shape",
         .symptom = "crops->dims->data[0] != spatial_dims_num"},
        {"crops", "No crop is negative, and an axis is at least as long as its two crops.",
         REFUSED_AT_ALLOCATE, .help = "correct the crops in the source model",
         .symptom = "crops[i] >= 0 was not true; BytesRequired number of elements overflowed"},
        {"batch", "The batch is a multiple of the product of block_shape.", REFUSED_AT_ALLOCATE,
         .help = "use the block_shape of the SPACE_TO_BATCH_ND that made this batch",
         .symptom = "output_batch_size % block_shape[dim] != 0"}),
    .shared_rules = RULES(&block_shape_rule),
    .check = batch_to_space,
};

const Op *const tfl_spatial_ops[] = {&depth_to_space_op,
                                     &space_to_depth_op,
                                     &resize_bilinear_op,
                                     &resize_nearest_neighbor_op,
                                     &space_to_batch_op,
                                     &batch_to_space_op,
                                     NULL};
