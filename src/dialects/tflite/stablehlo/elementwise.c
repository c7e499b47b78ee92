// StableHLO's element-wise operators.
#include "dialects/tflite/stablehlo/stablehlo.h"

static void elementwise(Check *c) {
  Shape lhs = input(c, "lhs");
  Shape rhs = input(c, "rhs");
  infer(c, "output", ranked(lhs) ? lhs : rhs);
  expect_shape(c, "same-shape", rhs, lhs);
}

// For operators whose result is right as long as all three operands are quantized alike.
static void elementwise_at_one_scale(Check *c) {
  elementwise(c);
  expect_rescale_unneeded(c, tensor(c, "rhs"), tensor(c, "lhs"));
  expect_rescale_unneeded(c, tensor(c, "output"), tensor(c, "lhs"));
}

static void stablehlo_add(Check *c) {
  Tensor lhs = tensor(c, "lhs");
  if ((lhs.type & QUANTIZED_TYPES) && is_set(zero_point(lhs))) {
    fail(c, "raw-integers",
         SAY("{} has zero point {}, which the kernel ignores", arg(lhs), arg(zero_point(lhs))));
    elementwise(c);
  } else {
    elementwise_at_one_scale(c);
  }
}

static void stablehlo_multiply(Check *c) {
  Tensor lhs = tensor(c, "lhs");
  Tensor rhs = tensor(c, "rhs");
  Tensor output = tensor(c, "output");
  double product = scale(lhs) * scale(rhs);
  bool shifted = is_set(zero_point(lhs)) || is_set(zero_point(rhs)) || is_set(zero_point(output));
  if ((lhs.type & QUANTIZED_TYPES) && product > 0 && output.value &&
      (shifted || reals_differ((float)product, scale(output)))) {
    fail(c, "raw-integers",
         SAY("{} has scale {} and zero point {}, but the kernel multiplies the stored integers",
             arg(output), arg(scale(output)), arg(zero_point(output))));
  }
  elementwise(c);
}

static const Operand paired_inputs[] = {{"lhs", .type = T}, {"rhs", .type = T}, {0}};
static const TypeRow arithmetic_types[] = {{.t = STABLEHLO_ARITHMETIC_TYPES}, {0}};

static const Rule same_shape_rule = {
    "same-shape", "Both inputs have one shape: StableHLO does not broadcast.", REFUSED_AT_ALLOCATE,
    .help = "put a BROADCAST_TO in front of the smaller input",
    .symptom = "input_tensor1->dims->data[idx] != input_tensor2->dims->data[idx]"};

static const Rule *const elementwise_rules[] = {&same_shape_rule, NULL};
static const Rule arithmetic_rules[] = {
    {"raw-integers", "The kernel computes on the stored integers, whatever their quantization.",
     WRONG_RESULTS, WARNING, .help = "use the builtin ADD or MUL, which rescale"},
    {0},
};

static const Op add_op = {
    .name = "STABLEHLO_ADD",
    .inputs = paired_inputs,
    .results = pointwise_output,
    .types = arithmetic_types,
    .rules = arithmetic_rules,
    .shared_rules = elementwise_rules,
    .check = stablehlo_add,
};

static const Op multiply_op = {
    .name = "STABLEHLO_MULTIPLY",
    .inputs = paired_inputs,
    .results = pointwise_output,
    .types = arithmetic_types,
    .rules = arithmetic_rules,
    .shared_rules = elementwise_rules,
    .check = stablehlo_multiply,
};

#define EXTREMUM                                                                                   \
  .inputs = paired_inputs, .results = pointwise_output, .types = arithmetic_types,                 \
  .shared_rules = elementwise_rules, .check = elementwise_at_one_scale
static const Op maximum_op = {.name = "STABLEHLO_MAXIMUM", EXTREMUM};
static const Op minimum_op = {.name = "STABLEHLO_MINIMUM", EXTREMUM};

static const Op and_op = {
    .name = "STABLEHLO_AND",
    .inputs = paired_inputs,
    .results = pointwise_output,
    .types = LIST(TypeRow, {.t = INTEGER_TYPES | BOOL}),
    .shared_rules = elementwise_rules,
    .check = elementwise,
};

static void shift_left(Check *c) {
  Shape lhs = input(c, "lhs");
  Shape rhs = input(c, "rhs");
  bool too_few = less(element_count(rhs), element_count(lhs));
  expect_shape(c, too_few ? "same-shape" : "shape-ignored", rhs, lhs);
  infer(c, "output", lhs);
}

static const Op shift_left_op = {
    .name = "STABLEHLO_SHIFT_LEFT",
    .inputs = paired_inputs,
    .results = LIST(Operand, {"output", .type = T, .retyped = true}),
    .types = LIST(TypeRow, {.t = I8 | I16 | I32}),
    .rules = LIST(
        Rule,
        {"same-shape", "There is a shift for each element: the kernel does not broadcast.",
         OUT_OF_BOUNDS, .help = "put a BROADCAST_TO in front of rhs"},
        {"shape-ignored", "Both inputs have one shape. The kernel pairs elements in storage order.",
         .severity = WARNING, .help = "give rhs the shape of lhs"}),
    .check = shift_left,
};

const Op *const tfl_stablehlo_elementwise_ops[] = {
    &add_op, &multiply_op, &maximum_op, &minimum_op, &and_op, &shift_left_op, NULL,
};
