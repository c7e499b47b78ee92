// The operators that only onert has.
#include "dialects/tflite/ops.h"

static const Op erf_op = {
    .name = "Erf",
    .custom = true,
    .guest = true,
    POINTWISE_OPERANDS,
    .types = LIST(TypeRow, {.t = F32}),
    .check = keep_shape,
};

static void stateless_random_uniform(Check *c) {
  expect_at_least(c, "seed", element_count(input(c, "seed")), number(2));
  infer(c, "output", requested_shape(c, ints(c, tensor(c, "shape")), tensor(c, "output")));
}

static const Op stateless_random_uniform_op = {
    .name = "StatelessRandomUniform",
    .custom = true,
    .guest = true,
    .inputs = LIST(Operand, {"shape", .type = I32}, {"seed", .type = I32}),
    .results = LIST(Operand, {"output", .type = F32}),
    .rules = LIST(Rule, {"seed", "The seed has two numbers.", .help = "pass a seed of shape [2]"}),
    .check = stateless_random_uniform,
};

static void fused_batch_norm(Check *c) {
  Shape x = input(c, "input");
  expect_equal(c, "channels", dim(input(c, "scale"), 0), dim(x, 3));
  expect_equal(c, "channels", dim(input(c, "offset"), 0), dim(x, 3));
  infer(c, "output", x);
}

static const Op fused_batch_norm_op = {
    .name = "FusedBatchNormV3",
    .custom = true,
    .guest = true,
    .keys = LIST(Field, {"is_training", FIELD_BOOL}, {"epsilon", FIELD_FLOAT},
                 {"data_format", FIELD_STRING}),
    .inputs = LIST(Operand, {"input", .type = F32, .rank = EXACTLY(4)},
                   {"scale", .type = F32, .rank = EXACTLY(1)},
                   {"offset", .type = F32, .rank = EXACTLY(1)}, {"mean", .type = F32},
                   {"variance", .type = F32}),
    .results =
        LIST(Operand, {"output", .type = F32}, {"statistics", .variadic = true, .trailing = true}),
    .rules = LIST(Rule, {"channels",
                         "scale and offset have one number for each channel, the last "
                         "dimension of the input.",
                         .help = "convert the model with channels last"}),
    .check = fused_batch_norm,
};

const Op *const tfl_onert_ops[] = {
    &erf_op,
    &stateless_random_uniform_op,
    &fused_batch_norm_op,
    NULL,
};
