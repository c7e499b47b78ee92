// Activation functions that are nodes of their own.
#include "dialects/tflite/ops.h"

// The fixed scales of results that lie between -1 and 1.
#define UNIT_SCALE_8_BIT (1.0 / 256)
#define UNIT_SCALE_16_BIT (1.0 / 32768)

#define RECTIFIER                                                                                  \
  POINTWISE_OPERANDS, .types = LIST(TypeRow, {.t = F32 | I8 | U8 | I16}),                          \
                      .check = keep_shape_and_rescale_symmetric
static const Op relu_op = {.name = "RELU", .newest_version = 3, RECTIFIER};
static const Op relu6_op = {.name = "RELU6", .newest_version = 3, RECTIFIER};
static const Op leaky_relu_op = {.name = "LEAKY_RELU", .newest_version = 2, RECTIFIER};

static const Op relu_n1_to_1_op = {
    .name = "RELU_N1_TO_1",
    POINTWISE_OPERANDS,
    .types = LIST(TypeRow, {.t = F32 | I8 | U8}),
    .check = keep_shape_and_rescale,
};

static const Op relu_0_to_1_op = {
    .name = "RELU_0_TO_1",
    POINTWISE_OPERANDS,
    .types = LIST(TypeRow, {.t = F32 | I8 | U8}),
    .check = keep_shape_and_rescale,
};

static const Op elu_op = {
    .name = "ELU",
    POINTWISE_OPERANDS,
    .types = LIST(TypeRow, {.t = F32 | I8}),
    .check = keep_shape_and_rescale,
};

static const Op gelu_op = {
    .name = "GELU",
    .newest_version = 3,
    POINTWISE_OPERANDS,
    .types = LIST(TypeRow, {.t = F32 | F16 | I8 | U8 | I16}),
    .check = keep_shape_and_rescale,
};

static void prelu(Check *c) {
  Tensor x = tensor(c, "input");
  Tensor alpha = tensor(c, "alpha");
  if (cannot_broadcast_to(c, "alpha-shape", alpha.shape, x.shape)) {
    fail(c, "alpha-shape",
         SAY("{} is {}, which does not broadcast to {}, the shape of {}", arg(alpha),
             arg(alpha.shape), arg(x.shape), arg(x)));
  } else if (ranked(alpha.shape)) {
    Binary node = {.first = x, .second = alpha, .result = x};
    expect_broadcast_rank(c, node, (Shortcuts){.leading_ones = F32, .two_runs = F32});
  }
  if (alpha.type & QUANTIZED_TYPES) {
    expect_scale_to_multiply_by(c, alpha);
  }
  keep_shape_and_rescale(c);
}

static const Op prelu_op = {
    .name = "PRELU",
    .inputs = LIST(Operand, {"input", .type = T}, {"alpha", .type = U}),
    .results = pointwise_retyped_output,
    .types = LIST(TypeRow, {F32, F32}, {U8, U8}, {I8 | I16, I8}),
    .rules = LIST(
        Rule,
        {"alpha-shape", "Alpha broadcasts to the input's shape, and does not enlarge it.",
         REFUSED_AT_ALLOCATE,
         .help = "give alpha one slope for each channel of the input, or a single one",
         .symptom =
             "Given shapes are not broadcastable; HaveSameShapes(input, output) was not true"},
        {"no-scale",
         "A quantized alpha has one positive scale. With none, the node acts as a RELU.",
         WRONG_RESULTS, WARNING, .help = "quantize alpha with one scale for the whole tensor"}),
    .check = prelu,
};

static void expect_short_zero_point(Check *c, Tensor t) {
  expect_between(c, "zero-point", zero_point(t), number(INT16_MIN), number(INT16_MAX));
}

static void hard_swish(Check *c) {
  Tensor x = tensor(c, "input");
  Tensor y = tensor(c, "output");
  if (x.type & QUANTIZED_TYPES) {
    expect_short_zero_point(c, x);
    expect_short_zero_point(c, y);
    double input_scale = expect_quantized(c, x);
    double ratio = input_scale / expect_quantized(c, y);
    expect_multiplier(c, y, "input scale / output scale", ratio, 0, 128);
  }
  infer(c, "output", x.shape);
}

static const Op hard_swish_op = {
    .name = "HARD_SWISH",
    POINTWISE_OPERANDS,
    .types = LIST(TypeRow, {.t = F32 | I8 | U8}),
    .rules = LIST(
        Rule,
        {"multiplier", "The input scale is less than 128 times the output scale.",
         REFUSED_AT_ALLOCATE,
         .help =
             "the result's range is far too narrow; quantize again with a representative dataset",
         .symptom = "params->output_multiplier_exponent <= 0 was not true"},
        {"zero-point", "Each zero point fits the 16 bits that the kernel keeps of it.",
         REFUSED_AT_ALLOCATE, .help = REQUANTIZE,
         .symptom = "params.zero_point <= INT16_MAX; params.zero_point >= INT16_MIN"}),
    .check = hard_swish,
};

// The int16 kernels of TANH and LOGISTIC multiply each element by 3 * 4096 * scale, in 32 bits.
#define LARGEST_SIGMOID_INPUT_SCALE (16.0 / 3)

static const Rule sigmoid_rules[] = {
    {"input-scale",
     "An int16 input's scale is small enough that no element overflows the kernel's arithmetic.",
     WRONG_RESULTS, WARNING,
     .help = "clip the input, whose range is far wider than the function's, and quantize again"},
    {0},
};

static void sigmoid_shaped(Check *c) {
  keep_shape_and_rescale_symmetric(c);
  Tensor x = tensor(c, "input");
  if (x.type == I16 && scale(x) > LARGEST_SIGMOID_INPUT_SCALE) {
    fail(c, "input-scale",
         SAY("scale of {} is {}, expected at most {}", arg(x), arg(scale(x)),
             arg(LARGEST_SIGMOID_INPUT_SCALE)));
  }
}

static void hyperbolic_tangent(Check *c) {
  sigmoid_shaped(c);
  Tensor y = tensor(c, "output");
  if (y.type == I16) {
    // The kernel lets the scale's binary logarithm be off by 0.001.
    expect_scale(c, y, UNIT_SCALE_16_BIT, UNIT_SCALE_16_BIT * 0.000693);
  }
}

static const Op tanh_op = {
    .name = "TANH",
    .newest_version = 3,
    POINTWISE_OPERANDS,
    .types = LIST(TypeRow, {.t = F32 | F16 | BF16 | I8 | U8 | I16}),
    .rules = sigmoid_rules,
    .check = hyperbolic_tangent,
};

static void logistic(Check *c) {
  sigmoid_shaped(c);
  Tensor y = tensor(c, "output");
  if (y.type & QUANTIZED_TYPES) {
    expect_scale(c, y, y.type == I16 ? UNIT_SCALE_16_BIT : UNIT_SCALE_8_BIT, 0);
  }
}

static const Op logistic_op = {
    .name = "LOGISTIC",
    .newest_version = 3,
    POINTWISE_OPERANDS,
    .types = LIST(TypeRow, {.t = F32 | F16 | BF16 | I8 | U8 | I16}),
    .rules = sigmoid_rules,
    .check = logistic,
};

static const Operand logits[] = {{"input", .type = T, .rank = AT_LEAST(1)}, {0}};

// The float kernels start each row's maximum from its first element.
static void expect_classes(Check *c, Tensor x) {
  Dim classes = dim(x.shape, -1);
  if (x.type != F32 || !is(classes, 0)) {
    return;
  }
  Shape rows = with_axis_removed(c, x.shape, number(x.shape.rank - 1));
  if (is_set(element_count(rows))) {
    expect_at_least(c, "no-classes", classes, number(1));
  }
}

static void expect_probabilities(Check *c, Tensor x, Tensor y) {
  if (x.type == U8 || x.type != y.type) {
    // These kernels follow the result's scale.
    expect_quantized(c, y);
    if (y.type == U8 && is_set(zero_point(refreshed(c, y)))) {
      expect_equal(c, "zero-point-ignored", zero_point(y), number(0));
    }
    return;
  }
  double unit = y.type == I16 ? UNIT_SCALE_16_BIT : UNIT_SCALE_8_BIT;
  expect_fixed_range(c, y, unit, unit * 0.001, y.type == I16 ? 0 : INT8_MIN);
}

static void softmax(Check *c) {
  Tensor x = tensor(c, "input");
  expect_classes(c, x);
  if (x.type == I16) {
    expect_symmetric_scale(c, x);
  } else if (x.type & QUANTIZED_TYPES) {
    expect_quantized(c, x);
  }
  if (x.type & QUANTIZED_TYPES) {
    expect_probabilities(c, x, tensor(c, "output"));
  }
  if (real_abs(attr_real(c, "beta")) <= 0) {
    const char *cause = options_absent(c) ? "the node has no options table, so " : "";
    fail(c, "beta", SAY("{}beta is 0, which gives every class the same probability", arg(cause)));
  }
  infer(c, "output", x.shape);
}

static const Rule no_classes_rule = {
    "no-classes", "A float input's last dimension, which holds the classes, is not empty.", CRASHES,
    .help = "find the earlier node that leaves no classes"};

static const Op softmax_op = {
    .name = "SOFTMAX",
    .newest_version = 4,
    .inputs = logits,
    .results = pointwise_converted_output,
    .types = LIST(TypeRow, {F32, F32}, {F16, F16}, {I8, I8 | I16}, {U8, U8 | I16}, {I16, I16}),
    .rules = LIST(
        Rule,
        {"beta", "Beta, which multiplies the input, is not 0.", WRONG_RESULTS, WARNING,
         .help = "set beta to 1 for the usual softmax"},
        {"zero-point-ignored",
         "A uint8 result has the zero point 0. The kernel adds another one only on 64-bit Arm.",
         WRONG_RESULTS, WARNING, .help = "give the result the scale 1/256 and the zero point 0"}),
    .shared_rules = RULES(&no_classes_rule),
    .check = softmax,
};

static void log_softmax(Check *c) {
  Tensor x = tensor(c, "input");
  expect_classes(c, x);
  if (x.type & QUANTIZED_TYPES) {
    // The result spans -16 to 0.
    Tensor y = tensor(c, "output");
    expect_quantized(c, x);
    expect_fixed_range(c, y, 16 * UNIT_SCALE_8_BIT, 0, x.type == U8 ? UINT8_MAX : INT8_MAX);
  }
  infer(c, "output", x.shape);
}

static const Op log_softmax_op = {
    .name = "LOG_SOFTMAX",
    .newest_version = 2,
    .inputs = logits,
    .results = pointwise_output,
    .types = LIST(TypeRow, {.t = F32 | I8 | U8}),
    .shared_rules = RULES(&no_classes_rule),
    .check = log_softmax,
};

const Op *const tfl_activation_ops[] = {
    &relu_op,        &relu6_op, &relu_n1_to_1_op, &relu_0_to_1_op, &leaky_relu_op, &elu_op,
    &gelu_op,        &prelu_op, &hard_swish_op,   &tanh_op,        &logistic_op,   &softmax_op,
    &log_softmax_op, NULL,
};
