// What the CPU provider's quantizers and integer products refuse, apart from their types.
#include "targets/ort/ort.h"

void expect_each_single(Check *c, const char *const *names) {
  for (; *names && !failed(c); names++) {
    Tensor t = tensor(c, *names);
    expect_single(c, t);
    if (t.shape.rank > 1 && !failed(c)) {
      fail(c, "scalar", SAY("{} is {}, expected a scalar or [1]", arg(t), arg(t.shape)));
    }
  }
}

// A parameter of B is one number, or has one for each column of each matrix.
static void expect_column_parameter(Check *c, const char *name) {
  Tensor t = tensor(c, name);
  Shape b = input(c, "B");
  if (failed(c) || !ranked(b) || !ranked(t.shape)) {
    return;
  }
  if (t.shape.rank > 1 && b.rank < 2) {
    expect_rank(c, t.shape, 0, 1);
  } else if (t.shape.rank > 1) {
    expect_shape(c, "parameter-shape", t.shape, with_dim(c, b, sub(rank(b), number(2)), number(1)));
  } else if (b.rank > 2) {
    expect_single(c, t);
  }
}

static void check_integer_product(Check *c) {
  expect_each_single(c, WORDS("a_zero_point"));
  expect_column_parameter(c, "b_zero_point");
}

static void check_quantized_product(Check *c) {
  check_integer_product(c);
  expect_each_single(c, WORDS("a_scale", "y_scale", "y_zero_point"));
  expect_column_parameter(c, "b_scale");
}

static void check_blocks(Check *c) {
  Shape scale = input_at(c, 1).shape;
  if (!failed(c) && is_set(attr(c, "block_size")) && scale.rank <= 1 &&
      is(element_count(scale), 1)) {
    fail(c, "unsupported-option",
         SAY("block_size is set, but {} has one element", owner_of(scale)));
  }
  // The kernel takes no matrix for one number.
  for (uint32_t i = 1; i < input_count(c) && is(attr(c, "block_size"), 0) && !failed(c); i++) {
    Dim axes = rank(input_at(c, i).shape);
    if (less(number(1), axes)) {
      expect_at_most(c, "unsupported-rank", axes, number(1));
    }
  }
}

static void check_quantization(Check *c) {
  check_blocks(c);
  TypeSet precision = attr_type(c, "precision");
  if (!failed(c) && (precision & ~(F32 | F16))) {
    fail(c, "unsupported-option",
         SAY("precision is {}, expected {}", types(precision), types(F32 | F16)));
  }
}

const Kernel ort_quantized_kernels[] = {
    {"QuantizeLinear", .check = check_quantization},
    {"DequantizeLinear", .check = check_blocks},
    {"MatMulInteger", .check = check_integer_product},
    {"QLinearMatMul", .check = check_quantized_product},
    {0},
};
