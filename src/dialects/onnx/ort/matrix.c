// Products of matrices, fused with a transposition, an activation or a dequantization.
#include "dialects/onnx/ort/ops.h"

// `transposed` swaps the last two axes. `rolled` moves the first axis behind the batch axes.
static Shape rearranged(Check *c, Shape x, Dim transposed, Dim rolled) {
  if (!known(transposed) || !known(rolled)) {
    return unknown_shape();
  }
  if (is_set(rolled) && ranked(x)) {
    x = with_axis_inserted(c, dims_from(x, number(1)), number(x.rank - 2), dim(x, 0));
  }
  bool swaps = is_set(transposed) && x.rank > 1;
  return swaps ? followed_by(c, without_last(x, 2), SHAPE(c, dim(x, -1), dim(x, -2))) : x;
}

static void multiply_rearranged(Check *c, Dim rolls_a, Dim rolls_b) {
  Shape a = rearranged(c, input(c, "A"), attr(c, "transA"), rolls_a);
  Shape b = rearranged(c, input(c, "B"), attr(c, "transB"), rolls_b);
  Dim rows = dim(b, b.rank == 1 ? 0 : -2);
  if (violated(c, "inner-size", is_equal(rows, dim(a, -1)))) {
    fail(c, "inner-size",
         SAY("{} is {} and A is {}, whose inner sizes are {} and {} once they are transposed as "
             "the attributes say",
             arg(tensor(c, "B")), arg(input(c, "B")), arg(input(c, "A")), arg(rows),
             arg(dim(a, -1))));
    return;
  }
  // Messages about the batch axes name the operands.
  a.owner = input(c, "A").owner;
  b.owner = input(c, "B").owner;
  infer(c, "Y", product_shape(c, a, b));
}

static void transposed_product(Check *c) { multiply_rearranged(c, number(0), number(0)); }

static void fused_product(Check *c) {
  if (is_set(attr(c, "transBatchA")) || is_set(attr(c, "transBatchB"))) {
    expect_equal(c, "rank", rank(input(c, "B")), rank(expect_rank(c, input(c, "A"), 3, INT32_MAX)));
  }
  if (!failed(c)) {
    multiply_rearranged(c, attr(c, "transBatchA"), attr(c, "transBatchB"));
  }
}

static void fused_general_product(Check *c) {
  Text activation = attr_text(c, "activation");
  const char *const *plain = WORDS("Relu", "Sigmoid", "Tanh", "Softplus", "Softsign");
  const char *const *with_alpha = WORDS("LeakyRelu", "Elu", "Celu", "ThresholdedRelu",
                                        "HardSigmoid", "Selu", "ParametricSoftplus", "ScaledTanh");
  if (!has_attr(c, "activation")) {
    expect_set(c, "activation");
  } else if (activation.chars && !text_is_one_of(activation, plain) &&
             !text_is_one_of(activation, with_alpha)) {
    fail(c, "attr",
         SAY("activation is {}, expected Relu, Sigmoid, Tanh or another of one input",
             arg(activation)));
  } else if (activation.chars && text_is_one_of(activation, with_alpha) &&
             !has_attr(c, "activation_alpha")) {
    fail(c, "attr-missing", SAY("activation_alpha is not set, but {} needs it", arg(activation)));
  }
  check_general_product(c);
}

static void wide_integer_product(Check *c) {
  TypeSet both = tensor(c, "A").type | tensor(c, "B").type;
  infer_element(c, tensor(c, "Y"), both == U16 ? U32 : I32);
  infer(c, "Y", product_shape(c, input(c, "A"), input(c, "B")));
}

static void dequantized_product(Check *c) {
  Shape b = input(c, "B");
  infer(c, "Y", product_shape(c, input(c, "A"), b));
  if (!failed(c)) {
    expect_line_parameter(c, "b_zero_point", b, -2);
    if (differ(element_count(input(c, "b_zero_point")), number(1)) && b.rank > 2) {
      expect_equal(c, "rank", rank(input(c, "b_zero_point")), rank(b));
    }
    expect_equal(c, "bias-length", element_count(input(c, "bias")), dim(b, -1));
  }
  // The kernel applies a scale of any other shape by multiplying the result with it.
  if (!failed(c) && input(c, "b_scale").rank <= 1) {
    expect_line_parameter(c, "b_scale", b, -2);
  } else if (!failed(c)) {
    broadcast(c, tensor(c, "Y").shape, input(c, "b_scale"));
  }
}

static void integer_product_to_float(Check *c) {
  dequantized_product(c);
  expect_per_tensor(c, WORDS("a_zero_point"));
}

static void quantized_general_product(Check *c) {
  check_general_product(c);
  Dim columns = dim(tensor(c, "Y").shape, 1);
  expect_per_tensor(c, WORDS("a_scale", "a_zero_point", "y_scale", "y_zero_point"));
  expect_single_or_vector(c, tensor(c, "b_scale"), columns);
  expect_shape(c, "parameter-shape", input(c, "b_zero_point"),
               failed(c) ? unknown_shape() : input(c, "b_scale"));
  infer_element(c, tensor(c, "Y"),
                is_given(c, "y_zero_point") ? tensor(c, "y_zero_point").type : F32);
}

static void distances(Check *c) {
  Shape a = input(c, "A");
  Shape b = input(c, "B");
  expect_equal(c, "inner-size", dim(b, 1), dim(a, 1));
  infer(c, "C", SHAPE(c, dim(a, 0), dim(b, 0)));
}

static void inverse(Check *c) {
  expect_equal(c, "operand-shape", dim(input(c, "X"), -1), dim(input(c, "X"), -2));
  same_shape(c);
}

static const Op fused_mat_mul_op = {
    MICROSOFT("FusedMatMul"),
    .inputs = LIST(Operand, {"A", T, .rank = AT_LEAST(1)}, {"B", T, .rank = AT_LEAST(1)}),
    .results = y_row,
    .keys = LIST(Field, {"alpha", FIELD_FLOAT, .preset_real = 1.0F}, {"transA", FIELD_LONG},
                 {"transB", FIELD_LONG}, {"transBatchA", FIELD_LONG}, {"transBatchB", FIELD_LONG}),
    .types = floats_with_bf16,
    .check = fused_product,
};

static const Op transpose_mat_mul_op = {
    MICROSOFT("TransposeMatMul"),
    .inputs = LIST(Operand, {"A", T, .rank = AT_LEAST(1)}, {"B", T, .rank = AT_LEAST(1)}),
    .results = y_row,
    .keys = LIST(Field, {"alpha", FIELD_FLOAT, .preset_real = 1.0F}, {"transA", FIELD_LONG},
                 {"transB", FIELD_LONG}),
    .types = floats_with_bf16,
    .check = transposed_product,
};

static const Op fused_gemm_op = {
    MICROSOFT("FusedGemm"),
    .inputs = LIST(Operand, {"A", T, .rank = EXACTLY(2)}, {"B", T, .rank = EXACTLY(2)},
                   {"C", T, OPTIONAL}),
    .results = y_row,
    .keys = LIST(Field, {"activation", FIELD_STRING}, {"activation_alpha", FIELD_FLOAT},
                 {"activation_beta", FIELD_FLOAT}, {"activation_gamma", FIELD_FLOAT},
                 {"alpha", FIELD_FLOAT, .preset_real = 1.0F},
                 {"beta", FIELD_FLOAT, .preset_real = 1.0F}, {"transA", FIELD_LONG},
                 {"transB", FIELD_LONG}),
    .types = LIST(TypeRow, {FLOATS | WIDE_INTS}),
    .check = fused_general_product,
};

static const Op mat_mul_integer16_op = {
    MICROSOFT("MatMulInteger16"),
    .inputs =
        LIST(Operand, {"A", I16 | U16, .rank = AT_LEAST(1)}, {"B", I16 | U16, .rank = AT_LEAST(1)}),
    .results = LIST(Operand, {"Y", I32 | U32}),
    .check = wide_integer_product,
};

static const Op dynamic_quantize_mat_mul_op = {
    MICROSOFT("DynamicQuantizeMatMul"),
    .inputs = LIST(Operand, {"A", F32, .rank = AT_LEAST(1)}, {"B", T, .rank = AT_LEAST(1)},
                   {"b_scale", F32}, {"b_zero_point", T, OPTIONAL}, {"bias", F32, OPTIONAL}),
    .results = LIST(Operand, {"Y", F32}),
    .types = signed_or_unsigned_bytes,
    .check = dequantized_product,
};

static const Op mat_mul_integer_to_float_op = {
    MICROSOFT("MatMulIntegerToFloat"),
    .inputs = LIST(Operand, {"A", T, .rank = AT_LEAST(1)}, {"B", U, .rank = AT_LEAST(1)},
                   {"a_scale", V}, {"b_scale", V}, {"a_zero_point", T, OPTIONAL},
                   {"b_zero_point", U, OPTIONAL}, {"bias", V, OPTIONAL}),
    .results = LIST(Operand, {"Y", V}),
    .types = LIST(TypeRow, {I8 | U8, I8 | U8, F32 | F16}),
    .check = integer_product_to_float,
};

static const Op q_gemm_op = {
    MICROSOFT("QGemm"),
    .inputs =
        LIST(Operand, {"A", T, .rank = EXACTLY(2)}, {"a_scale", F32}, {"a_zero_point", T},
             {"B", U, .rank = EXACTLY(2)}, {"b_scale", F32}, {"b_zero_point", U},
             {"C", I32, OPTIONAL}, {"y_scale", F32, OPTIONAL}, {"y_zero_point", I8 | U8, OPTIONAL}),
    .results = LIST(Operand, {"Y", F32 | I8 | U8}),
    .keys = LIST(Field, {"alpha", FIELD_FLOAT, .preset_real = 1.0F}, {"transA", FIELD_LONG},
                 {"transB", FIELD_LONG}),
    .types = LIST(TypeRow, {I8 | U8, I8 | U8}),
    .check = quantized_general_product,
};

static const Op sparse_to_dense_mat_mul_op = {
    MICROSOFT("SparseToDenseMatMul"),
    .inputs = LIST(Operand,
                   {"A", WIDE_INTS | F32 | F64, .rank = EXACTLY(2),
                    .containers = TENSOR | 1U << CONTAINER_SPARSE},
                   {"B", T, .rank = EXACTLY(2)}),
    .results = y_row,
    .keys = LIST(Field, {"alpha", FIELD_FLOAT, .preset_real = 1.0F}, {"transA", FIELD_LONG},
                 {"transB", FIELD_LONG}),
    .types = LIST(TypeRow, {WIDE_INTS | F32 | F64}),
    .check = transposed_product,
};

static const Op c_dist_op = {
    MICROSOFT("CDist"),
    .inputs = LIST(Operand, {"A", T, .rank = EXACTLY(2)}, {"B", T, .rank = EXACTLY(2)}),
    .results = LIST(Operand, {"C", T}),
    .keys = LIST(Field, {"metric", FIELD_CHOICE, .choices = WORDS("sqeuclidean", "euclidean")}),
    .types = LIST(TypeRow, {F32 | F64}),
    .check = distances,
};

static const Op inverse_op = {
    MICROSOFT("Inverse"), .inputs = LIST(Operand, {"X", T, .rank = AT_LEAST(2)}),
    .results = y_row,     .types = plain_floats,
    .check = inverse,
};

const Op *const ort_matrix_ops[] = {&fused_mat_mul_op,
                                    &transpose_mat_mul_op,
                                    &fused_gemm_op,
                                    &mat_mul_integer16_op,
                                    &dynamic_quantize_mat_mul_op,
                                    &mat_mul_integer_to_float_op,
                                    &q_gemm_op,
                                    &sparse_to_dense_mat_mul_op,
                                    &c_dist_op,
                                    &inverse_op,
                                    NULL};
