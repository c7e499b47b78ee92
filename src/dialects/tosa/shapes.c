// Operators that compute shapes. Their results' contents flow on to the operators that take them.
#include "dialects/tosa/ops.h"

enum { LARGEST_EXPONENT = 62 };

static const TypeRow shape_types[] = {{SIZES, .needs = TOSA_PROFILES | EXT_SHAPE}, {0}};
static const Operand one_shape[] = {{"input", T, EXACTLY(1), .early = true}, {0}};
static const Operand two_shapes[] = {
    {"input1", T, EXACTLY(1), .early = true}, {"input2", T, EXACTLY(1), .early = true}, {0}};

static const Rule lengths_rule = {
    "lengths",
    "Both shapes have the same length. In ASSERT_EQUAL_SHAPE, the reference model does not mind.",
    .help = "make them so with CONCAT_SHAPE or SLICE_SHAPE"};
static const Rule domain_rule = {"domain",
                                 "A dividend is at least 0, a divisor or a logarithm's argument at "
                                 "least 1, and an exponent 0 to 62.",
                                 .severity = UNPREDICTABLE,
                                 .help = "limit the operand with MAX_SHAPE or MIN_SHAPE"};

static void expect_length_in_level(Check *c, Tensor t) {
  expect_derived_in_level(c, LIMIT_SHAPE, dim(t.shape, 0), "the length of", arg(t));
}

// Returns false after a finding.
static bool expect_domain(Check *c, const char *name, int64_t least, Dim most) {
  Ints sizes = peek_ints(c, tensor(c, name));
  return sizes.computed ? expect_items_between(c, "domain", sizes, number(least), most)
                        : expect_extremes_between(c, "domain", sizes, number(least), most);
}

// A size has as many bits as the level gives to the bytes of a tensor.
static void expect_results_in_level(Check *c) {
  Tensor output = tensor(c, "output");
  Ints sizes = small_ints(c, output);
  Dim widest = number(0);
  for (int64_t i = 0; i < sizes.count; i++) {
    int64_t size = number_or(item(sizes, i), 0);
    widest = maximum(widest, number(size < 0 ? -size - 1 : size));
  }
  expect_derived_in_level(c, LIMIT_BYTES, widest, "the largest magnitude in", arg(output));
}

static Shape common_length(Check *c) {
  expect_length_in_level(c, tensor(c, "input1"));
  return expect_shape(c, "lengths", input(c, "input2"), input(c, "input1"));
}

// With no function, the contents stay unknown.
static void combine_sizes(Check *c, Combine *combine) {
  infer(c, "output", common_length(c));
  fold_inputs(c, "output", 2, combine, NULL);
  expect_results_in_level(c);
}

static void divide_sizes(Check *c, Combine *divide) {
  bool is_defined = expect_domain(c, "input1", 0, unknown());
  is_defined &= expect_domain(c, "input2", 1, unknown());
  combine_sizes(c, is_defined ? divide : NULL);
}

static void add_shape(Check *c) { combine_sizes(c, add); }
static void sub_shape(Check *c) { combine_sizes(c, sub); }
static void mul_shape(Check *c) { combine_sizes(c, mul); }
static void max_shape(Check *c) { combine_sizes(c, maximum); }
static void min_shape(Check *c) { combine_sizes(c, minimum); }
static void mod_shape(Check *c) { divide_sizes(c, modulo); }
static void div_ceil_shape(Check *c) { divide_sizes(c, ceil_quotient); }
static void div_floor_shape(Check *c) { divide_sizes(c, floor_quotient); }

#define OF_TWO .inputs = two_shapes, .results = tosa_output, .types = shape_types
#define ARITHMETIC OF_TWO, .shared_rules = RULES(&lengths_rule)
#define DIVISION OF_TWO, .shared_rules = RULES(&lengths_rule, &domain_rule)
static const Op add_shape_op = {.name = "ADD_SHAPE", ARITHMETIC, .check = add_shape};
static const Op sub_shape_op = {.name = "SUB_SHAPE", ARITHMETIC, .check = sub_shape};
static const Op mul_shape_op = {.name = "MUL_SHAPE", ARITHMETIC, .check = mul_shape};
static const Op max_shape_op = {.name = "MAX_SHAPE", ARITHMETIC, .check = max_shape};
static const Op min_shape_op = {.name = "MIN_SHAPE", ARITHMETIC, .check = min_shape};
static const Op mod_shape_op = {.name = "MOD_SHAPE", DIVISION, .check = mod_shape};
static const Op div_ceil_shape_op = {.name = "DIV_CEIL_SHAPE", DIVISION, .check = div_ceil_shape};
static const Op div_floor_shape_op = {
    .name = "DIV_FLOOR_SHAPE", DIVISION, .check = div_floor_shape};

// Expressions have no powers or logarithms, so these three take only numbers.

static Dim two_to_the(Dim exponent) {
  return is_between(exponent, 0, LARGEST_EXPONENT) ? number(INT64_C(1) << number_or(exponent, 0))
                                                   : unknown();
}

static Dim bit_length(Dim size) {
  int64_t count = 0;
  for (int64_t rest = number_or(size, 0); rest > 0; rest /= 2) {
    count++;
  }
  return known(size) ? number(count) : unknown();
}

static Dim log2_floor(Dim size) { return sub(bit_length(exact(size)), number(1)); }
static Dim log2_ceil(Dim size) { return bit_length(sub(exact(size), number(1))); }

static void transform_sizes(Check *c, Transform *transform, int64_t least, Dim most) {
  Tensor x = tensor(c, "input");
  expect_length_in_level(c, x);
  infer(c, "output", x.shape);
  if (expect_domain(c, "input", least, most)) {
    fold_each(c, "output", x, transform);
    expect_results_in_level(c);
  }
}

static void exp2_shape(Check *c) { transform_sizes(c, two_to_the, 0, number(LARGEST_EXPONENT)); }

static void log2_ceil_shape(Check *c) { transform_sizes(c, log2_ceil, 1, unknown()); }

static void log2_floor_shape(Check *c) { transform_sizes(c, log2_floor, 1, unknown()); }

#define OF_ONE                                                                                     \
  .inputs = one_shape, .results = tosa_output, .types = shape_types,                               \
  .shared_rules = RULES(&domain_rule)
static const Op exp2_shape_op = {.name = "EXP2_SHAPE", OF_ONE, .check = exp2_shape};
static const Op log2_ceil_shape_op = {.name = "LOG2_CEIL_SHAPE", OF_ONE, .check = log2_ceil_shape};
static const Op log2_floor_shape_op = {
    .name = "LOG2_FLOOR_SHAPE", OF_ONE, .check = log2_floor_shape};

static void assert_equal_shape(Check *c) {
  common_length(c);
  Ints first = peek_ints(c, tensor(c, "input1"));
  Ints second = peek_ints(c, tensor(c, "input2"));
  Dim broadcasts = attr(c, "allow_broadcast");
  for (int64_t i = 0; i < first.count && !failed(c) && may_scan(c, 1); i++) {
    Dim a = item(first, i);
    Dim b = item(second, i);
    if (is(broadcasts, 0)) {
      expect_equal(c, "sizes", b, a);
    } else if (known(broadcasts) && violated(c, "sizes", can_broadcast(a, b))) {
      fail(c, "sizes",
           SAY("{} is {} and {} is {}, but neither is 1", name_of(b), arg(b), name_of(a), arg(a)));
    }
  }
}

static const Op assert_equal_shape_op = {
    .name = "ASSERT_EQUAL_SHAPE",
    .inputs = two_shapes,
    .types = shape_types,
    .rules =
        LIST(Rule, {"sizes", "The shapes are equal. With allow_broadcast, a 1 matches any size.",
                    .help = "give the graph inputs of the sizes that it was made for"}),
    .shared_rules = RULES(&lengths_rule),
    .check = assert_equal_shape,
};

static void concat_shape(Check *c) {
  uint32_t count = tensor_count(c, "input");
  expect_derived_in_level(c, LIMIT_LIST, number(count), "the number of", arg("inputs"));
  for (uint32_t i = 0; i < count; i++) {
    Tensor part = tensor_at(c, "input", i);
    if (is(dim(part.shape, 0), 0)) {
      fail(c, "empty", SAY("{} has length 0, expected at least 1", arg(part)));
    }
  }
  infer(c, "output", count > 0 ? joined_shape(c, "input", number(1), number(0)) : unknown_shape());
  expect_length_in_level(c, tensor(c, "output"));
  fold_join(c, "output", "input", number(0));
}

static const Op concat_shape_op = {
    .name = "CONCAT_SHAPE",
    .inputs = LIST(Operand, {"input", T, EXACTLY(1), .variadic = true, .early = true}),
    .results = tosa_output,
    .types = shape_types,
    .rules =
        LIST(Rule, {"empty", "No input is the shape of a scalar.", .help = "leave that input out"}),
    .check = concat_shape,
};

static void slice_shape(Check *c) {
  Tensor x = tensor(c, "input");
  expect_length_in_level(c, x);
  Dim start = expect_at_least(c, "start", parameter(c, "start"), number(0));
  Dim size = expect_at_least(c, "size", parameter(c, "size"), number(1));
  Dim declared = failed(c) ? unknown() : dim(declared_shape(tensor(c, "output")), 0);
  expect_slice_inside(c, dim(x.shape, 0), start, either(size, declared));
  infer(c, "output", SHAPE(c, size));
  DimList contents = contents_of(c, x);
  take_along(&contents, x.shape, number(0), run_of(start, size));
  infer_contents(c, tensor(c, "output"), &contents);
}

static const Op slice_shape_op = {
    .name = "SLICE_SHAPE",
    .inputs = LIST(Operand, {"input", T, EXACTLY(1), .early = true}, ONE_NUMBER("start", I32),
                   ONE_NUMBER("size", I32)),
    .results = tosa_output,
    .types = shape_types,
    .rules = tosa_slice_rules,
    .check = slice_shape,
};

static void dimension(Check *c) {
  Shape x = input(c, "input1");
  Dim axis = tosa_axis(c, rank(x));
  expect_available(c, EXT_SHAPE, arg("the operator"), arg("one on shapes"));
  // 0.80 has a scalar here, and Arm's tools a vector of one.
  bool is_scalar = is_0_80(c) && !is(rank(declared_shape(tensor(c, "output"))), 1);
  infer(c, "output", is_scalar ? scalar_shape() : SHAPE(c, number(1)));
  fold_sizes(c, "output", SHAPE(c, dim_at(x, axis)));
}

static const Op dim_op = {
    .name = "DIM",
    .inputs = LIST(Operand, {"input1", T, AT_LEAST(1)}),
    .results = LIST(Operand, {"output", SIZES}),
    .types = LIST(TypeRow, {BOOL, .needs = TOSA_PROFILES}, {INTS, .needs = PRO_INT}, FLOAT_ROWS,
                  FP8_ROWS, INT64_ROW, BS32_ROW, BLOCK_PART_ROW),
    .check = dimension,
};

const Op *const tosa_shape_ops[] = {&add_shape_op,
                                    &sub_shape_op,
                                    &mul_shape_op,
                                    &max_shape_op,
                                    &min_shape_op,
                                    &mod_shape_op,
                                    &div_ceil_shape_op,
                                    &div_floor_shape_op,
                                    &exp2_shape_op,
                                    &log2_ceil_shape_op,
                                    &log2_floor_shape_op,
                                    &assert_equal_shape_op,
                                    &concat_shape_op,
                                    &slice_shape_op,
                                    &dim_op,
                                    NULL};
