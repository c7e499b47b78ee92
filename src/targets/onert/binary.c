// onert's kernels that combine tensors element by element.
#include "dialects/tflite/ops.h"
#include "targets/onert/kernels.h"

#define ARITHMETIC_TYPES (F32 | I32 | I64 | I8 | U8)

// Returns the operand of higher rank.
static Shape longer(Shape a, Shape b) { return b.rank > a.rank ? b : a; }

// Its shape inference takes the larger of two sizes, even where the smaller is 0.
static void expect_no_empty_broadcast(Check *c, Tensor empty, Shape other) {
  Shape shape = empty.shape;
  for (int32_t back = 1; back <= shape.rank; back++) {
    if (is(dim(shape, -back), 0) &&
        violated(c, "no-elements", is_not_equal(dim_from_end(other, back), number(1)))) {
      expect_elements(c, empty);
    }
  }
}

// Returns the input of higher rank.
static Shape combine(Check *c) {
  Tensor a = tensor(c, "input1");
  Tensor b = tensor(c, "input2");
  expect_no_empty_broadcast(c, a, b.shape);
  expect_no_empty_broadcast(c, b, a.shape);
  return longer(a.shape, b.shape);
}

static void arithmetic(Check *c) {
  Shape shape = combine(c);
  TypeSet type = tensor(c, "input1").type;
  if (type == BOOL) {
    expect_equal(c, "unsupported-option", attr(c, "fused_activation_function"),
                 number(ACTIVATION_NONE));
  } else {
    expect_clamp(c);
  }
  expect_at_most(c, "unsupported-rank", rank(shape), number(LARGEST_INLINE_RANK));
}

static bool broadcasts(Check *c) { return shapes_differ(input(c, "input1"), input(c, "input2")); }

static void broadcast_up_to(Check *c, int32_t most) {
  Shape shape = combine(c);
  if (broadcasts(c)) {
    expect_at_most(c, "unsupported-rank", rank(shape), number(most));
  }
}

static void power(Check *c) { broadcast_up_to(c, LARGEST_INLINE_RANK); }
static void floor_mod(Check *c) { broadcast_up_to(c, USUAL_LOOPS); }

static void plain(Check *c) {
  combine(c);
  if (broadcasts(c)) {
    expect_four_loops_do(c, input(c, "output"));
  }
}

// The kernel takes a shape of higher rank for [1,1,1,1].
static void comparison(Check *c) {
  Shape shape = combine(c);
  if (differ(element_count(input(c, "output")), number(1))) {
    expect_loops_for(c, shape, USUAL_LOOPS);
  }
}

static void extremum(Check *c) {
  combine(c);
  expect_four_loops_do(c, input(c, "output"));
  Tensor first = tensor(c, "input1");
  if (first.type == U8 && !has_channel_scales(first)) {
    expect_first_parameters(c, tensor(c, "input2"), first);
    expect_first_parameters(c, tensor(c, "output"), first);
  }
}

static void squared_difference(Check *c) {
  Shape shape = combine(c);
  if (ranked(input(c, "input1")) && ranked(input(c, "input2"))) {
    expect_between(c, "unsupported-rank", rank(shape), number(1), number(USUAL_LOOPS));
  }
  expect_elements(c, tensor(c, "output"));
}

// The kernel adds the elements in a row, whatever the shapes.
static void add_n(Check *c) {
  Shape first = input(c, "input");
  bool alike = tensor_count(c, "input") > 1;
  for (uint32_t i = 1; i < tensor_count(c, "input"); i++) {
    Shape other = tensor_at(c, "input", i).shape;
    alike &= !shapes_differ(other, first) || !equal(element_count(other), element_count(first));
  }
  if (alike) {
    run_operator_function(c);
  } else {
    for (uint32_t i = 1; i < tensor_count(c, "input"); i++) {
      expect_equal(c, "same-shape", element_count(tensor_at(c, "input", i).shape),
                   element_count(first));
    }
    infer(c, "output", first);
  }
  keep_declared_sizes(c);
}

static void select_v2(Check *c) {
  Tensor operands[] = {tensor(c, "condition"), tensor(c, "x"), tensor(c, "y")};
  Shape shape = broadcast(c, broadcast(c, operands[1].shape, operands[2].shape), operands[0].shape);
  infer(c, "output", shape);
  if (!shapes_differ(operands[0].shape, operands[1].shape) &&
      !shapes_differ(operands[0].shape, operands[2].shape)) {
    return;
  }
  for (size_t i = 0; i < COUNT_OF(operands); i++) {
    expect_four_loops_do(c, operands[i].shape);
    expect_elements(c, operands[i]);
  }
}

static void select_v1(Check *c) {
  Shape condition = input(c, "condition");
  Shape x = input(c, "x");
  if (condition.rank == 1 && x.rank > 1 &&
      violated(c, "row-condition",
               either_true(is_not_equal(dim(condition, 0), dim(x, 0)),
                           is_at_most(dim(x, 0), number(1))))) {
    fail(c, "row-condition",
         SAY("{} is {}, one flag for each row of {}, but onert lines it up with the columns",
             owner_of(condition), arg(condition), arg(x)));
  } else {
    select_v2(c);
  }
}

static const TypeRow compared_types[] = {{.t = F32 | I32 | I64 | U8 | BOOL}, {0}};

static const Override comparison_effects[] = {
    {"unsupported-type", REFUSED_AT_INVOKE},
    {"rank-overrun", WRONG_RESULTS},
    {"rank", WRONG_RESULTS},
    {"unit-scale", .waived = true},
    {0},
};

static const Override extremum_effects[] = {
    {"unsupported-type", REFUSED_AT_PREPARE},
    {"rank", OUT_OF_BOUNDS},
    {"same-quantization", REFUSED_AT_PREPARE},
    {"not-rescaled", .waived = true},
    {0},
};

static const Override floor_effects[] = {
    {"unsupported-type", REFUSED_AT_PREPARE},
    {"rank", OUT_OF_BOUNDS},
    {"unsupported-rank", REFUSED_AT_INVOKE},
    {"zero-divisor", WRONG_RESULTS},
    {0},
};

static const Override select_effects[] = {
    {"unsupported-type", REFUSED_AT_INVOKE},
    {"result-type", OUT_OF_BOUNDS},
    {0},
};

const Kernel onert_binary_kernels[] = {
    {"ADD", .types = ONLY(ARITHMETIC_TYPES), .overrides = types_refused_at_prepare,
     .check = arithmetic},
    {"SUB", .types = ONLY(ARITHMETIC_TYPES), .overrides = types_refused_at_prepare,
     .check = arithmetic},
    {"MUL", .types = ONLY(ARITHMETIC_TYPES | BOOL), .results = LIST(Operand, {"output", .type = T}),
     .overrides = types_refused_at_prepare, .check = arithmetic},
    {"DIV", .types = ONLY(F32), .overrides = types_refused_at_prepare, .check = arithmetic},
    {"POW", .types = ONLY(F32),
     .overrides = LIST(Override, {"unsupported-type", REFUSED_AT_INVOKE}, {"type", OUT_OF_BOUNDS},
                       {"unsupported-rank", REFUSED_AT_INVOKE}, {"result-type", REFUSED_AT_INVOKE}),
     .check = power},
    {"FLOOR_DIV", .types = ONLY(F32 | I32), .overrides = floor_effects, .check = plain},
    {"FLOOR_MOD", .types = ONLY(F32 | I64), .overrides = floor_effects, .check = floor_mod},
    {"LOGICAL_AND", .overrides = types_refused_at_load, .check = plain},
    {"LOGICAL_OR", .overrides = types_refused_at_load, .check = plain},
    {"MAXIMUM", .types = ONLY(F32 | U8), .overrides = extremum_effects, .check = extremum},
    {"MINIMUM", .types = ONLY(F32 | U8 | I32), .overrides = extremum_effects, .check = extremum},
    {"SQUARED_DIFFERENCE", .types = ONLY(F32),
     .overrides = LIST(Override, {"unsupported-type", REFUSED_AT_INVOKE},
                       {"unsupported-rank", REFUSED_AT_INVOKE}, {"rank", REFUSED_AT_INVOKE}),
     .check = squared_difference},
    {"ADD_N", .overrides = LIST(Override, {"type", REFUSED_AT_LOAD}, {"same-shape", OUT_OF_BOUNDS}),
     .check = add_n, .replaces_function = true},

    {"EQUAL", .types = compared_types, .overrides = comparison_effects, .check = comparison},
    {"NOT_EQUAL", .types = compared_types, .overrides = comparison_effects, .check = comparison},
    {"LESS", .types = compared_types, .overrides = comparison_effects, .check = comparison},
    {"LESS_EQUAL", .types = compared_types, .overrides = comparison_effects, .check = comparison},
    {"GREATER", .types = compared_types, .overrides = comparison_effects, .check = comparison},
    {"GREATER_EQUAL", .types = compared_types, .overrides = comparison_effects,
     .check = comparison},

    {"SELECT", .types = ONLY(F32), .overrides = select_effects,
     .rules = LIST(Rule, {"row-condition",
                          "The condition broadcasts from the last dimension, as for SELECT_V2.",
                          WRONG_RESULTS, .help = "give the condition the rank of x, as [rows,1]",
                          .symptom = "Broadcasting is not possible"}),
     .check = select_v1, .replaces_function = true},
    {"SELECT_V2", .types = ONLY(F32), .overrides = select_effects, .check = select_v2,
     .replaces_function = true},
    {0},
};
