// Activations, conversions and other operators with one input.
#include "dialects/tflite/ops.h"
#include "targets/tflm/kernels.h"

// How far a scale may be from the one that a kernel assumes, as a fraction of it.
#define SCALE_SLACK 1e-3
// An error of up to so many steps is no worse than the kernels' rounding.
#define STEPS_TOLERATED 1.5

static void rescale(Check *c) {
  keep_shape_and_rescale(c);
  writes_in_order(c);
}

static void relu6(Check *c) {
  rescale(c);
  Tensor x = tensor(c, "input");
  if (x.type & QUANTIZED_TYPES) {
    expect_same_quantization(c, tensor(c, "output"), x, scale(x) * SCALE_SLACK);
  }
}

// How many of the kernel's steps lie between what it means by a number and what the file does.
static double misreading(Tensor y, int64_t stored, double step, int64_t zero) {
  double as_declared = ((double)stored - real_of(zero_point(y))) * scale(y);
  return real_abs(as_declared / step - (double)(stored - zero));
}

static void saturate(Check *c, double int8_step, int64_t int8_zero) {
  Tensor y = tensor(c, "output");
  if (y.type == I8 &&
      (real_abs(scale(y) - int8_step) > int8_step * SCALE_SLACK ||
       differ(zero_point(y), number(int8_zero))) &&
      !failed(c)) {
    bool near = misreading(y, INT8_MIN, int8_step, int8_zero) <= STEPS_TOLERATED &&
                misreading(y, INT8_MAX, int8_step, int8_zero) <= STEPS_TOLERATED;
    fail(c, near ? "near-range" : "fixed-range",
         SAY("{} has scale {} and zero point {}, expected {} and {}", arg(y), arg(scale(y)),
             arg(zero_point(y)), arg(int8_step), arg(int8_zero)));
  } else if (y.type == I16 && !failed(c)) {
    expect_scale(c, y, 0x1p-15, 0x1p-15 * 0.000693);
  }
  writes_in_order(c);
}

// The integer kernels of these operators only count their elements.
static void expect_room_for_float_ranks(Check *c) {
  if (tensor(c, "input").type == F32) {
    expect_room_for_rank(c, input(c, "input"), LARGEST_RANK);
    expect_room_for_rank(c, declared_shape(tensor(c, "output")), LARGEST_RANK);
  }
}

static void micro_logistic(Check *c) {
  keep_shape_and_rescale_symmetric(c);
  if (tensor(c, "output").type == I8) {
    expect_zero_point(c, tensor(c, "output"), INT8_MIN);
  }
  saturate(c, 1.0 / 256, INT8_MIN);
  expect_room_for_float_ranks(c);
}

static void micro_hyperbolic_tangent(Check *c) {
  keep_shape_and_rescale_symmetric(c);
  saturate(c, 1.0 / 128, 0);
}

// The kernel takes the length of a row from the smaller of two sizes on the input's last axis.
static bool keeps_rows(Shape declared, Shape actual) {
  return same_element_count(declared, actual) && declared.rank >= actual.rank &&
         !less(dim(declared, actual.rank - 1), dim(actual, -1));
}

static void writes_rows(Check *c) { tolerate_shapes(c, keeps_rows); }

static void expect_exponent_multiplier(Check *c, const char *formula, double beta) {
  Tensor x = tensor(c, "input");
  if (x.type == I8) {
    expect_multiplier(c, x, formula, beta * expect_quantized(c, x), 0x1p-26, unknown_real());
  }
}

static void micro_softmax(Check *c) {
  Tensor x = tensor(c, "input");
  Tensor y = tensor(c, "output");
  expect_exponent_multiplier(c, "beta * input scale", attr_real(c, "beta"));
  if (x.type == I8 && y.type == I8) {
    expect_scale(c, y, 1.0 / 256, 0);
  } else if (x.type == I8 && y.type == I16) {
    expect_fixed_range(c, y, 0x1p-16, 0x1p-16 * SCALE_SLACK, INT16_MIN);
  }
  writes_rows(c);
}

static void micro_log_softmax(Check *c) { expect_exponent_multiplier(c, "input scale", 1); }

static void micro_quantize(Check *c) {
  Tensor x = tensor(c, "input");
  Tensor y = tensor(c, "output");
  if (x.type & ~F32) {
    expect_quantized(c, x);
  }
  expect_quantized(c, y);
  // `tensor/scale-count` only warns, and leaves the parameters unknown.
  uint32_t scales = y.value && y.value->quantization ? y.value->quantization->scales.count : 0;
  if (scales > 1 && !failed(c)) {
    fail(c, "quantization", SAY("{} has {} scales, expected one", arg(y), arg(scales)));
  }
  keep_shape(c);
  writes_in_order(c);
  expect_room_for_float_ranks(c);
}

static void micro_dequantize(Check *c) {
  Tensor x = tensor(c, "input");
  if (has_channel_scales(x)) {
    expect_uniform_scale(c, x);
  } else {
    expect_scale_to_multiply_by(c, x);
  }
  keep_shape(c);
  writes_in_order(c);
}

static void micro_prelu(Check *c) {
  Tensor x = tensor(c, "input");
  Tensor alpha = tensor(c, "alpha");
  keep_shape_and_rescale(c);
  if (alpha.type == I8) {
    expect_scale_to_multiply_by(c, alpha);
  }
  infer(c, "output", broadcast(c, x.shape, alpha.shape));
  Dim largest = maximum(rank(x.shape), rank(alpha.shape));
  if (x.type == F32 && !failed(c)) {
    expect_at_most(c, "unsupported-rank", largest, number(4));
  }
  if (x.type == F32 && !failed(c)) {
    expect_at_most(c, "unsupported-rank", rank(declared_shape(tensor(c, "output"))), number(4));
  }
  aligns_last_axes(c);
}

static const Rule saturating_rules[] = {
    {"fixed-range",
     "An int8 result has the parameters that the kernel computes in, whatever the file says.",
     WRONG_RESULTS,
     .help = "give the result the expected parameters, and add a QUANTIZE after the node"},
    {"near-range",
     "An int8 result has just the parameters that the kernel computes in. These are so near that "
     "results are off by about one step at most.",
     .severity = WARNING, .help = "give the result the expected parameters"},
    {0},
};
static const Override checks_parameters[] = {
    {"scale", REFUSED_AT_ALLOCATE},
    {"zero-point", REFUSED_AT_ALLOCATE},
    {0},
};

static const TypeRow floats[] = {{.t = F32}, {0}};
static const TypeRow activation_types[] = {{.t = F32 | I8}, {0}};
static const TypeRow floats_and_quantized[] = {{.t = F32 | I8 | I16}, {0}};

// A kernel that resizes its result leaves the count of bytes as the file has it.
static void compares_bytes(Check *c) {
  Shape given = declared_shape(input_at(c, 0));
  Shape made = declared_shape(result_at(c, 0));
  if (!failed(c) && !shapes_differ(made, result_at(c, 0).shape) &&
      !same_element_count(given, made)) {
    fail(c, "declared-input", SAY("input is declared as {}, expected {}", arg(given), arg(made)));
  }
}

const Kernel tflm_unary_kernels[] = {
    {"ABS", "AddAbs", floats_and_quantized, .overrides = checks_parameters,
     .check = writes_in_order, .any_rank = true},
    {"CAST", "AddCast",
     LIST(TypeRow, {F32 | I8 | I16 | I32 | U32 | BOOL, F32 | I8 | I16 | I32 | U32 | BOOL}),
     .check = writes_in_order},
    {"CEIL", "AddCeil", floats, .overrides = tflm_checks_types_and_shape, .check = compares_bytes},
    {"COS", "AddCos", floats, .check = writes_in_order, .any_rank = true},
    {"DEQUANTIZE", "AddDequantize", ONLY(I8 | U8 | I16),
     .overrides = LIST(Override,
                       {"unsupported-type", REFUSED_AT_ALLOCATE,
                        .help = "convert without float16 or 4-bit weights: to f32, or with a "
                                "representative dataset to int8"},
                       {"result-type", REFUSED_AT_ALLOCATE}),
     .check = micro_dequantize, .replaces_function = true},
    {"ELU", "AddElu", activation_types, .check = writes_in_order},
    {"EXP", "AddExp", floats, .overrides = tflm_checks_types_and_shape, .check = compares_bytes},
    {"FLOOR", "AddFloor", floats, .check = writes_in_order, .ignores_extra_inputs = true},
    {"HARD_SWISH", "AddHardSwish", activation_types,
     .overrides = LIST(Override, {"multiplier", REFUSED_AT_ALLOCATE}), .check = writes_in_order},
    {"L2_NORMALIZATION", "AddL2Normalization", activation_types,
     .demands = LIST(Operand, {"input", .rank = AT_MOST(4)}), .overrides = tflm_checks_types,
     .check = writes_rows},
    {"LEAKY_RELU", "AddLeakyRelu", floats_and_quantized, .check = rescale,
     .replaces_function = true},
    {"LOG", "AddLog", floats, .check = writes_in_order, .any_rank = true},
    {"LOG_SOFTMAX", "AddLogSoftmax", activation_types, .overrides = tflm_checks_shape,
     .check = micro_log_softmax},
    {"LOGICAL_NOT", "AddLogicalNot", .check = writes_in_order, .any_rank = true},
    {"LOGISTIC", "AddLogistic", floats_and_quantized, .overrides = checks_parameters,
     .rules = saturating_rules, .check = micro_logistic, .any_rank = true,
     .replaces_function = true, .ignores_extra_inputs = true},
    {"NEG", "AddNeg", floats, .check = writes_in_order, .ignores_extra_inputs = true},
    {"PRELU", "AddPrelu", LIST(TypeRow, {F32, F32}, {I8 | I16, I8}),
     .overrides = LIST(Override, {"unsupported-rank", CRASHES}), .check = micro_prelu,
     .replaces_function = true, .ignores_extra_inputs = true},
    {"QUANTIZE", "AddQuantize",
     LIST(TypeRow, {F32 | I32, I8 | I16}, {I16, I8 | I16 | I32}, {I8, I8 | U8 | I16 | I32},
          {U8, I8}),
     .overrides = LIST(Override, {"unsupported-type", REFUSED,
                                  .help = "convert with inference_input_type and "
                                          "inference_output_type set to tf.int8 or tf.float32"}),
     .check = micro_quantize, .any_rank = true, .replaces_function = true},
    {"RELU", "AddRelu", floats_and_quantized, .overrides = checks_parameters,
     .check = writes_in_order, .ignores_extra_inputs = true},
    {"RELU6", "AddRelu6", floats_and_quantized,
     .overrides = LIST(Override, {"same-quantization", WRONG_RESULTS,
                                  .help = "the kernel only clamps; give the result the input's "
                                          "parameters, and add a QUANTIZE after the node"}),
     .check = relu6, .replaces_function = true, .ignores_extra_inputs = true},
    {"ROUND", "AddRound", floats, .overrides = tflm_checks_types_and_shape,
     .check = compares_bytes},
    {"RSQRT", "AddRsqrt", .check = writes_in_order, .any_rank = true},
    {"SIN", "AddSin", floats, .check = writes_in_order, .any_rank = true},
    {"SOFTMAX", "AddSoftmax", LIST(TypeRow, {F32, F32}, {I8, I8 | I16}, {I16, I16}),
     .overrides = LIST(Override, {"unsupported-type", REFUSED_AT_ALLOCATE},
                       {"scale", REFUSED_AT_ALLOCATE}, {"zero-point", REFUSED_AT_ALLOCATE}),
     .check = micro_softmax},
    {"SQRT", "AddSqrt", floats, .check = writes_in_order, .any_rank = true},
    {"SQUARE", "AddSquare", .check = writes_in_order, .any_rank = true},
    {"TANH", "AddTanh", floats_and_quantized, .overrides = checks_parameters,
     .rules = saturating_rules, .check = micro_hyperbolic_tangent, .replaces_function = true},
    {"ZEROS_LIKE", "AddZerosLike", ONLY(F32 | I8 | I32 | I64), .check = writes_in_order},
    {0},
};
