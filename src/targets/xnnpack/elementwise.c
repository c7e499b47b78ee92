// XNNPACK's arithmetic, functions of one operand, conversions and reductions.
#include "targets/xnnpack/kernels.h"

static const TypeRow numbers[] = {{.t = F32 | F16 | I8 | U8}, {0}};
static const TypeRow same_floats[] = {{F32, F32}, {F16, F16}, {0}};

#define POINTWISE .types = numbers, .results = pointwise_output, .check = expect_all_definable
#define REDUCTION .types = numbers, .check = reduction

// XNNPACK keeps such a result to itself, so the runtime's tensor is never written.
static void expect_private_result(Check *c) {
  Tensor result = tensor(c, "output");
  bool is_output = operand_role(c, result).is_output;
  if ((is_output || checked_assignment(c).conflicts) && !failed(c)) {
    fail(c, "xnnpack/unpacked",
         SAY("{} is only unpacked for XNNPACK's own nodes, but {}", arg(result),
             arg(is_output ? "it is an output of the graph" : "a plain kernel needs it")));
  } else if (operand_role(c, result).is_read && result.value && !failed(c) &&
             differ(element_count(result.shape), element_count(stored_shape(result.value)))) {
    fail(c, "xnnpack/unpacked-size",
         SAY("{} is {}, but XNNPACK unpacks it as {}, as it is stored", arg(result),
             arg(result.shape), arg(stored_shape(result.value))));
  }
}

// `xnnpack/scale` takes the place of the warning.
static void screen_dequantize(Check *c) {
  if (!checked_assignment(c).at_load) {
    waive_for_function(c, "no-scale");
  }
}

static void dequantize(Check *c) {
  if (checked_assignment(c).at_load) {
    expect_private_result(c);
  } else {
    expect_all_definable(c);
  }
}

// To a float type it only converts.
static void screen_quantize(Check *c) {
  if (tensor(c, "output").type & (F32 | F16)) {
    waive_for_function(c, "quantization");
  }
}

static void prelu(Check *c) {
  infer(c, "output", broadcast(c, input(c, "input"), input(c, "alpha")));
  expect_all_definable(c);
}

static void softmax(Check *c) {
  Shape x = input(c, "input");
  expect_all_definable(c);
  expect_filled(c, x, x.rank > 0 ? x.rank - 1 : 0);
}

static void reduction(Check *c) {
  expect_ends_definable(c);
  // The plain kernels do not look at a scalar's axes.
  if (input(c, "input").rank == 0) {
    expect_axis(c, item(ints(c, tensor(c, "axis")), 0), rank(input(c, "input")));
  }
}

static const Override unscaled[] = {{"same-quantization", TOLERATED}, {0}};

const Kernel xnnpack_elementwise_kernels[] = {
    {"ADD", POINTWISE},
    {"SUB", POINTWISE},
    {"MUL", POINTWISE},
    {"DIV", POINTWISE},
    {"MAXIMUM", POINTWISE},
    {"MINIMUM", POINTWISE},
    {"SQUARED_DIFFERENCE", POINTWISE},
    {"PRELU", .types = same_floats, .results = pointwise_output, .check = prelu,
     .replaces_function = true},
    {"DEQUANTIZE", .types = LIST(TypeRow, {F16 | I8 | U8, F32 | F16}),
     .results = pointwise_converted_output, .screen = screen_dequantize, .check = dequantize},
    {"DENSIFY", .overrides = LIST(Override, {"not-rescaled", TOLERATED}),
     .check = expect_private_result},
    {"QUANTIZE", .types = LIST(TypeRow, {F32 | F16, F32 | F16 | I8 | U8}, {I8 | U8, I8 | U8}),
     .screen = screen_quantize, .check = expect_all_definable},
    {"SOFTMAX", .types = same_floats, .check = softmax,
     .overrides = LIST(Override, {"no-classes", WAIVED})},
    {"MEAN", REDUCTION},
    {"SUM", REDUCTION},
    {"REDUCE_MAX", REDUCTION, .overrides = unscaled},
    {"REDUCE_MIN", REDUCTION, .overrides = unscaled},
    {"LOGISTIC", POINTWISE, .overrides = LIST(Override, {"scale", WAIVED})},
    {"TANH", POINTWISE},
    {"LEAKY_RELU", POINTWISE},
    {"ELU", POINTWISE},
    {"ABS", POINTWISE},
    {"CEIL", POINTWISE},
    {"COS", POINTWISE},
    {"EXP", POINTWISE},
    {"FLOOR", POINTWISE},
    {"GELU", POINTWISE},
    {"HARD_SWISH", POINTWISE},
    {"LOG", POINTWISE},
    {"NEG", POINTWISE},
    {"RELU", POINTWISE},
    {"RELU6", POINTWISE},
    {"RELU_N1_TO_1", POINTWISE},
    {"ROUND", POINTWISE},
    {"RSQRT", POINTWISE},
    {"SIN", POINTWISE},
    {"SQRT", POINTWISE},
    {"SQUARE", POINTWISE},
    {0},
};
