// Operators on batches of matrices: their product, and their Fourier transforms.
#include "dialects/tosa/ops.h"

// The 1.1 draft has any number of batch dimensions, and broadcasts them from the right.
static Shape batches(Check *c, Shape a, Shape b) {
  if (checked_model(c)->edition < TOSA_1_1) {
    return SHAPE(c, expect_equal(c, "batch", dim(b, 0), dim(a, 0)));
  }
  return broadcast_batches(c, a, b);
}

static void matmul(Check *c) {
  Shape a = input(c, "A");
  Shape b = input(c, "B");
  Shape batch = batches(c, a, b);
  expect_equal(c, "depth", dim(b, -2), dim(a, -1));
  check_zero_point(c, "A_zp", tensor(c, "A"));
  check_zero_point(c, "B_zp", tensor(c, "B"));
  DimList sizes = {0};
  append_dims(&sizes, batch, 0, MAX_RANK);
  append(&sizes, dim(a, -2));
  append(&sizes, dim(b, -1));
  infer(c, "output", shape_of_list(c, &sizes));
}

// clang-format off
#define MATRICES(name, of_type) \
  {(name), (of_type), EXACTLY(3), .before = TOSA_1_1}, \
  {(name), (of_type), AT_LEAST(2), .since = TOSA_1_1}
// clang-format on

static const Op matmul_op = {
    .name = "MATMUL",
    .inputs = LIST(Operand, MATRICES("A", T), MATRICES("B", U), ONE_NUMBER("A_zp", T),
                   ONE_NUMBER("B_zp", U)),
    .results = LIST(Operand, MATRICES("output", V)),
    .types = LIST(TypeRow, {I8, I8, I32, .needs = PRO_INT}, {I16, I16, I48, .needs = INT16_OF_INT},
                  {F16, F16, FLOATS, .needs = PRO_FP}, {F32, F32, F32, .needs = PRO_FP},
                  {BF16, BF16, F32, .needs = BF16_OF_FP},
                  {F8E4M3, F8E4M3, F16, .needs = E4M3_OF_FP, TOSA_1_0, TOSA_1_1},
                  {F8E5M2, F8E5M2, F16, .needs = E5M2_OF_FP, TOSA_1_0, TOSA_1_1},
                  {F8E4M3 | F8E5M2, F8E4M3 | F8E5M2, FLOATS, .needs = PRO_FP, TOSA_1_1}),
    .rules = LIST(Rule,
                  {"batch", "A and B have one batch size. Only the 1.1 draft broadcasts.",
                   .help = "TILE the smaller batch, or RESHAPE the larger into its rows"},
                  {"depth", "B has as many rows as A has columns.",
                   .help = "TRANSPOSE or RESHAPE one operand"}),
    .check = matmul,
};

static const Operand complex_results[] = {
    {"output_real", T, EXACTLY(3)}, {"output_imag", T, EXACTLY(3)}, {0}};
static const TypeRow fft_types[] = {{F32, .needs = PRO_FP | EXT_FFT}, {0}};

static const Rule power_rule = {"power-of-two", "Height and width are powers of two.",
                                .help = "PAD the input to the next power of two"};

static void check_planes(Check *c, Shape x) {
  for (int64_t axis = 1; axis < x.rank; axis++) {
    Dim size = dim(x, axis);
    expect_in_level(c, LIMIT_KERNEL, size);
    if (known(size) && (size.value < 1 || (size.value & (size.value - 1)) != 0)) {
      fail(c, "power-of-two", SAY("{} is {}, expected a power of two", name_of(size), arg(size)));
    }
  }
}

static void fft2d(Check *c) {
  Shape x = expect_shape(c, "shapes", input(c, "input_imag"), input(c, "input_real"));
  check_planes(c, ranked(x) ? input(c, "input_real") : x);
  infer(c, "output_real", x);
  infer(c, "output_imag", x);
}

static const Op fft2d_op = {
    .name = "FFT2D",
    .inputs = LIST(Operand, {"input_real", T, EXACTLY(3)}, {"input_imag", T, EXACTLY(3)}),
    .results = complex_results,
    .types = fft_types,
    .rules = LIST(Rule, {"shapes", "The real and the imaginary part have one shape.",
                         .help = "take both parts from the same tensor"}),
    .shared_rules = RULES(&power_rule),
    .check = fft2d,
};

static void rfft2d(Check *c) {
  Shape x = input(c, "input_real");
  check_planes(c, x);
  Shape half = SHAPE(c, dim(x, 0), dim(x, 1), add(quotient(dim(x, 2), number(2)), number(1)));
  infer(c, "output_real", half);
  infer(c, "output_imag", half);
}

static const Op rfft2d_op = {
    .name = "RFFT2D",
    .inputs = LIST(Operand, {"input_real", T, EXACTLY(3)}),
    .results = complex_results,
    .types = fft_types,
    .shared_rules = RULES(&power_rule),
    .check = rfft2d,
};

const Op *const tosa_matrix_ops[] = {&matmul_op, &fft2d_op, &rfft2d_op, NULL};
