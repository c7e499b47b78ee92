// Elementwise operators with two or more inputs.
#include "dialects/onnx/ops.h"

enum { FIRST_VARIADIC_BROADCAST = 8 };

static const Operand pair[] = {{"A", T}, {"B", T}, {0}};
static const Operand same_result[] = {{"C", T}, {0}};
static const Operand boolean_result[] = {{"C", BOOL}, {0}};
static const Operand several[] = {{"data", T, .variadic = true}, {0}};

// clang-format off
#define OLD_BROADCAST_KEYS \
  {"axis", FIELD_LONG, .before = FIRST_NUMPY_OPSET}, {"broadcast", FIELD_LONG, .before = FIRST_NUMPY_OPSET}
// clang-format on

static const Field broadcast_keys[] = {OLD_BROADCAST_KEYS, {0}};
static const Field arithmetic_keys[] = {OLD_BROADCAST_KEYS, CONSUMED_INPUTS(6), {0}};
static const TypeRow arithmetic_types[] = {
    {FLOATS}, {WIDE_INTS, .since = 6}, {BF16, .since = 13}, {SIGNED | UNSIGNED, .since = 14}, {0}};
static const TypeRow strict_order_types[] = {
    {FLOATS}, {NUMBERS, .since = 9}, {BF16, .since = 13}, {0}};
static const TypeRow weak_order_types[] = {{NUMBERS}, {BF16, .since = 16}, {0}};
static const TypeRow extremum_types[] = {
    {FLOATS}, {NUMBERS, .since = 12}, {BF16, .since = 13}, {0}};
static const TypeRow integer_types[] = {{SIGNED | UNSIGNED}, {0}};
static const TypeRow boolean_types[] = {{BOOL}, {0}};

// Old opsets stretch only B, whose sizes line up with A's from `axis` on, or else at the end.
static Shape broadcast_by_attributes(Check *c, Shape a, Shape b) {
  if (is(attr(c, "broadcast"), 0)) {
    expect_shape(c, "broadcast", b, a);
  } else if (!has_attr(c, "axis")) {
    expect_broadcasts_to(c, b, a);
  } else if (!may_be_single(b) || is_symbolic(element_count(b))) {
    Dim first = attr(c, "axis");
    first = may_be_single(b) ? first
                             : expect_between(c, "axis", first, number(0), sub(rank(a), rank(b)));
    for (int32_t axis = 0; axis < b.rank; axis++) {
      Dim size = dim_at(a, add(first, number(axis)));
      if (violated(c, "broadcast", stretches_to(dim(b, axis), size))) {
        expect_equal(c, "broadcast", dim(b, axis), size);
      }
    }
  }
  return a;
}

static Shape paired_shape(Check *c) {
  Shape a = input(c, "A");
  Shape b = input(c, "B");
  return opset(c) < FIRST_NUMPY_OPSET ? broadcast_by_attributes(c, a, b) : broadcast(c, a, b);
}

static void binary(Check *c) { infer(c, "C", paired_shape(c)); }

static void fold(Check *c, Shape shape, Combine *combine, Combine *of_reals) {
  infer(c, "C", shape);
  if (opset(c) >= FIRST_NUMPY_OPSET) {
    fold_inputs(c, "C", input_count(c), combine, of_reals);
  }
}

static void fold_pair(Check *c, Combine *combine) { fold(c, paired_shape(c), combine, NULL); }

static void fold_monotonic(Check *c, Shape shape, Combine *combine, Combine *of_reals) {
  fold(c, shape, combine, of_reals);
  if (opset(c) >= FIRST_NUMPY_OPSET) {
    combine_extremes(c, "C", combine);
  }
}

static void expect_no_zero_divisor(Check *c) {
  Ints divisors = small_ints(c, tensor(c, "B"));
  for (int64_t i = 0; i < divisors.count && !is(element_count(input(c, "A")), 0); i++) {
    if (violated(c, "value", is_not_equal(item(divisors, i), number(0)))) {
      fail(c, "value",
           SAY("{} is 0, and an integer cannot be divided by it", name_of(item(divisors, i))));
      return;
    }
  }
}

static void addition(Check *c) { fold_monotonic(c, paired_shape(c), add, real_sum); }
static void subtraction(Check *c) { fold_monotonic(c, paired_shape(c), sub, real_difference); }
static void multiplication(Check *c) { fold_monotonic(c, paired_shape(c), mul, real_product); }
static void equality(Check *c) { fold_pair(c, is_equal); }
static void less_than(Check *c) { fold_pair(c, is_less); }
static void greater_than(Check *c) { fold_pair(c, is_greater); }
static void at_most(Check *c) { fold_pair(c, is_at_most); }
static void at_least(Check *c) { fold_pair(c, is_at_least); }
static void conjunction(Check *c) { fold_pair(c, both_true); }
static void disjunction(Check *c) { fold_pair(c, either_true); }

static void division(Check *c) {
  expect_no_zero_divisor(c);
  fold(c, paired_shape(c), quotient, real_quotient);
}

static void remainder_of(Check *c) {
  enum { FIRST_FLOORED_FLOATS = 28 };
  Tensor a = tensor(c, "A");
  if ((a.type & (FLOATS | BF16)) && is(attr(c, "fmod"), 0) && opset(c) < FIRST_FLOORED_FLOATS) {
    fail(c, "attr",
         SAY("{} is 0, expected 1 since A is {}", name_of(attr(c, "fmod")), types(a.type)));
  }
  expect_no_zero_divisor(c);
  fold_pair(c, is(attr(c, "fmod"), 0) ? floor_modulo : modulo);
}

static Shape variadic_shape(Check *c) {
  Shape shape = input(c, "data");
  for (uint32_t i = 1; i < tensor_count(c, "data") && !failed(c); i++) {
    Shape next = tensor_at(c, "data", i).shape;
    shape = opset(c) < FIRST_VARIADIC_BROADCAST ? expect_shape(c, "broadcast", next, shape)
                                                : broadcast(c, shape, next);
  }
  return shape;
}

static void variadic(Check *c) { infer(c, "C", variadic_shape(c)); }

static void largest(Check *c) { fold_monotonic(c, variadic_shape(c), maximum, maximum); }
static void smallest(Check *c) { fold_monotonic(c, variadic_shape(c), minimum, minimum); }

static void where(Check *c) {
  Shape shape = broadcast(c, broadcast(c, input(c, "X"), input(c, "Y")), input(c, "condition"));
  infer(c, "output", shape);
  fold_choice(c, "output", tensor(c, "condition"), tensor(c, "X"), tensor(c, "Y"));
}

static void parametric_relu(Check *c) {
  // Older opsets had one slope for each channel, and did not say which axis that is.
  if (opset(c) >= FIRST_NUMPY_OPSET) {
    expect_broadcasts_to(c, input(c, "slope"), input(c, "X"));
  }
  infer(c, "Y", input(c, "X"));
}

static void gated(Check *c) {
  infer(c, "C", merged(c, "operand-shape", input(c, "B"), input(c, "A")));
}

#define ARITHMETIC                                                                                 \
  .inputs = pair, .results = same_result, .keys = arithmetic_keys, .types = arithmetic_types
#define PREDICATE .inputs = pair, .results = boolean_result, .keys = broadcast_keys
#define BITWISE .inputs = pair, .results = same_result, .types = integer_types, .check = binary
#define VARIADIC .inputs = several, .results = same_result, .keys = consumed_inputs

static const Op add_op = {
    .name = "Add",
    ARITHMETIC,
    .check = addition,
};

static const Op sub_op = {
    .name = "Sub",
    ARITHMETIC,
    .check = subtraction,
};

static const Op mul_op = {
    .name = "Mul",
    ARITHMETIC,
    .check = multiplication,
};

static const Op div_op = {
    .name = "Div",
    ARITHMETIC,
    .check = division,
};

static const Op mod_op = {
    .name = "Mod",
    .oldest_version = 10,
    .inputs = pair,
    .results = same_result,
    .keys = LIST(Field, {"fmod", FIELD_LONG}),
    .attrs = LIST(Attr, {"fmod", FLAG}),
    .types = numbers_until_13,
    .check = remainder_of,
};

static const Op pow_op = {
    .name = "Pow",
    .inputs = LIST(Operand, {"A", T}, {"B", T, .before = 12}, {"B", U, .since = 12}),
    .results = same_result,
    .keys = broadcast_keys,
    .types = LIST(TypeRow, {FLOATS}, {I32 | I64, NUMBERS, .since = 12}, {BF16, .since = 13},
                  {.u = BF16, .since = 15}),
    .check = binary,
};

static const Op equal_op = {
    .name = "Equal",
    PREDICATE,
    .types = LIST(TypeRow, {BOOL | I32 | I64}, {NUMBERS, .since = 11}, {BF16, .since = 13},
                  {STRING, .since = 19}),
    .check = equality,
};

static const Op less_op = {
    .name = "Less",
    PREDICATE,
    .types = strict_order_types,
    .check = less_than,
};

static const Op greater_op = {
    .name = "Greater",
    PREDICATE,
    .types = strict_order_types,
    .check = greater_than,
};

static const Op less_or_equal_op = {
    .name = "LessOrEqual",
    .oldest_version = 12,
    .inputs = pair,
    .results = boolean_result,
    .types = weak_order_types,
    .check = at_most,
};

static const Op greater_or_equal_op = {
    .name = "GreaterOrEqual",
    .oldest_version = 12,
    .inputs = pair,
    .results = boolean_result,
    .types = weak_order_types,
    .check = at_least,
};

static const Op and_op = {
    .name = "And",
    PREDICATE,
    .types = boolean_types,
    .check = conjunction,
};

static const Op or_op = {
    .name = "Or",
    PREDICATE,
    .types = boolean_types,
    .check = disjunction,
};

static const Op xor_op = {
    .name = "Xor",
    PREDICATE,
    .types = boolean_types,
    .check = binary,
};

static const Op bitwise_and_op = {.name = "BitwiseAnd", .oldest_version = 18, BITWISE};
static const Op bitwise_or_op = {.name = "BitwiseOr", .oldest_version = 18, BITWISE};
static const Op bitwise_xor_op = {.name = "BitwiseXor", .oldest_version = 18, BITWISE};

static const Op bit_shift_op = {
    .name = "BitShift",
    .oldest_version = 11,
    .inputs = pair,
    .results = same_result,
    .keys = LIST(Field,
                 {"direction", FIELD_CHOICE, .choices = WORDS("LEFT", "RIGHT"), .required = true}),
    .types = LIST(TypeRow, {UNSIGNED}, {SIGNED, .since = 28}),
    .check = binary,
};

static const Op string_concat_op = {
    .name = "StringConcat",
    .oldest_version = 20,
    .inputs = pair,
    .results = same_result,
    .types = LIST(TypeRow, {STRING}),
    .check = binary,
};

static const Op sum_op = {
    .name = "Sum",
    VARIADIC,
    .types = floats_until_13,
    .check = variadic,
};

static const Op mean_op = {
    .name = "Mean",
    VARIADIC,
    .types = floats_until_13,
    .check = variadic,
};

static const Op max_op = {
    .name = "Max",
    VARIADIC,
    .types = extremum_types,
    .check = largest,
};

static const Op min_op = {
    .name = "Min",
    VARIADIC,
    .types = extremum_types,
    .check = smallest,
};

static const Op where_op = {
    .name = "Where",
    .oldest_version = 9,
    .inputs = LIST(Operand, {"condition", BOOL}, {"X", T}, {"Y", T}),
    .results = output_row,
    .types = LIST(TypeRow, {CLASSIC_TYPES}, {BF16, .since = 16}),
    .check = where,
};

static const Op p_relu_op = {
    .name = "PRelu",
    .inputs = LIST(Operand, {"X", T}, {"slope", T}),
    .results = y_row,
    .keys = consumed_inputs,
    .types = LIST(TypeRow, {FLOATS}, {WIDE_INTS, .since = 9}, {BF16, .since = 16}),
    .check = parametric_relu,
};

static const Op swi_glu_op = {
    .name = "SwiGLU",
    .oldest_version = 28,
    .inputs = pair,
    .results = same_result,
    .keys = LIST(Field, {"alpha", FIELD_FLOAT, .preset_real = 1.0F}),
    .types = floats_with_bf16,
    .check = gated,
};

static const Op ge_glu_op = {
    .name = "GeGLU",
    .oldest_version = 29,
    .inputs = pair,
    .results = same_result,
    .keys = gelu_keys,
    .types = floats_with_bf16,
    .check = gated,
};

const Op *const onnx_arithmetic_ops[] = {&add_op,
                                         &sub_op,
                                         &mul_op,
                                         &div_op,
                                         &mod_op,
                                         &pow_op,
                                         &equal_op,
                                         &less_op,
                                         &greater_op,
                                         &less_or_equal_op,
                                         &greater_or_equal_op,
                                         &and_op,
                                         &or_op,
                                         &xor_op,
                                         &bitwise_and_op,
                                         &bitwise_or_op,
                                         &bitwise_xor_op,
                                         &bit_shift_op,
                                         &string_concat_op,
                                         &sum_op,
                                         &mean_op,
                                         &max_op,
                                         &min_op,
                                         &where_op,
                                         &p_relu_op,
                                         &swi_glu_op,
                                         &ge_glu_op,
                                         NULL};
