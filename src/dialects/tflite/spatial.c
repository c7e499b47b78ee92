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

const Op *const tfl_spatial_ops[] = {&depth_to_space_op, &space_to_depth_op, NULL};
