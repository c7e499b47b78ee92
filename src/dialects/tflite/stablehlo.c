// StableHLO's element-wise and random operators, and the list of the whole family.
#include "dialects/tflite/stablehlo.h"

void expect_simple_body(Check *c, Callee body, const char *const *operators, const char *expected) {
  if (!body.graph) {
    return;
  }
  if (body.graph->node_count != 1) {
    fail(c, "body",
         SAY("graph {} has {} node{s}, expected one {}", arg(body.index),
             arg(body.graph->node_count), arg(expected)));
    return;
  }
  const Opcode *opcode = body.graph->nodes[0].opcode;
  bool reported = opcode->kind == OPCODE_BROKEN || opcode->kind == OPCODE_NEWER;
  bool allowed = opcode->kind == OPCODE_BUILTIN && text_is_one_of(opcode->name, operators);
  if (!reported && !allowed) {
    fail(c, "body",
         SAY("graph {} computes {}, expected {}", arg(body.index), arg(opcode->name),
             arg(expected)));
  }
}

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

static const Operand binary_inputs[] = {{"lhs", .type = T}, {"rhs", .type = T}, {0}};
static const Operand binary_results[] = {{"output", .type = T}, {0}};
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

static const Rule *const arithmetic_shared_rules[] = {&same_shape_rule, NULL};

static const Op add_op = {
    .name = "STABLEHLO_ADD",
    .inputs = binary_inputs,
    .results = binary_results,
    .types = arithmetic_types,
    .rules = arithmetic_rules,
    .shared_rules = arithmetic_shared_rules,
    .check = stablehlo_add,
};

static const Op multiply_op = {
    .name = "STABLEHLO_MULTIPLY",
    .inputs = binary_inputs,
    .results = binary_results,
    .types = arithmetic_types,
    .rules = arithmetic_rules,
    .shared_rules = arithmetic_shared_rules,
    .check = stablehlo_multiply,
};

static const Op maximum_op = {
    .name = "STABLEHLO_MAXIMUM",
    .inputs = binary_inputs,
    .results = binary_results,
    .types = arithmetic_types,
    .shared_rules = elementwise_rules,
    .check = elementwise_at_one_scale,
};

static const Op minimum_op = {
    .name = "STABLEHLO_MINIMUM",
    .inputs = binary_inputs,
    .results = binary_results,
    .types = arithmetic_types,
    .shared_rules = elementwise_rules,
    .check = elementwise_at_one_scale,
};

static const Op and_op = {
    .name = "STABLEHLO_AND",
    .inputs = binary_inputs,
    .results = binary_results,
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
    .inputs = binary_inputs,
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

enum { RNG_DEFAULT, RNG_PHILOX, RNG_THREEFRY };

static void rng_bit_generator(Check *c) {
  // Without a table, the runtime does not fall back on the default algorithm.
  expect_options(c, "algorithm");
  Shape state = input(c, "initial_state");
  Dim words = dim(state, 0);
  if (is(attr(c, "algorithm"), RNG_THREEFRY)) {
    expect_equal(c, "state-size", words, number(2));
  } else {
    expect_between(c, "state-size", words, number(2), number(3));
  }
  if (!failed(c)) {
    expect_shape(c, "next-state", declared_shape(tensor(c, "output_state")), state);
  }
  infer(c, "output_state", state);
  infer(c, "output", declared_shape(tensor(c, "output")));
}

static const Op rng_bit_generator_op = {
    .name = "STABLEHLO_RNG_BIT_GENERATOR",
    .inputs = LIST(Operand, {"initial_state", .type = U64, .rank = EXACTLY(1)}),
    .results =
        LIST(Operand, {"output_state", .type = U64}, {"output", .type = I32 | I64 | U32 | U64}),
    .attrs = LIST(Attr, {"algorithm", BETWEEN(RNG_DEFAULT, RNG_THREEFRY)}),
    .rules = LIST(Rule,
                  {"state-size",
                   "The state has 2 words for THREEFRY, and 2 or 3 for PHILOX, the default.",
                   REFUSED_AT_INVOKE, .help = "pass [key, counter]",
                   .symptom = "SizeOfDimension(initial_state, 0) != 2; state_dim_0_size == 2"},
                  {"next-state", "The new state is declared with the shape of the initial one.",
                   REFUSED_AT_ALLOCATE,
                   .help = "correct the declared shape, which this kernel does not infer",
                   .symptom = "HaveSameShapes(output_key, initial_state) was not true"}),
    .check = rng_bit_generator,
};

const Op *const tfl_stablehlo_ops[] = {
    &add_op,
    &multiply_op,
    &maximum_op,
    &minimum_op,
    &and_op,
    &shift_left_op,
    &rng_bit_generator_op,
    &tfl_stablehlo_gather_op,
    &tfl_stablehlo_scatter_op,
    &tfl_stablehlo_pad_op,
    &tfl_dilate_op,
    &tfl_stablehlo_reduce_window_op,
    &tfl_reduce_window_op,
    NULL,
};
