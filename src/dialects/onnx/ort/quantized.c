// Operators on tensors that come with their scales and zero points as inputs.
#include "dialects/onnx/ort/ops.h"

static void quantize(Check *c) {
  Tensor zero_point = tensor(c, "y_zero_point");
  infer_element(c, tensor(c, "y"), zero_point.present ? zero_point.type : U8);
  expect_scales(c, "y_scale", "y_zero_point", number(0), attr(c, "axis"));
}

static void dequantize(Check *c) {
  expect_scales(c, "x_scale", "x_zero_point", number(0), attr(c, "axis"));
}

void expect_true_scalars(Check *c, const char *const *names) {
  for (const char *const *name = names; *name; name++) {
    Shape shape = input(c, *name);
    // The last can be left off, but none can be an empty name.
    expect_given(c, *name, name[1] || !input_at(c, input_count(c) - 1).present, "the loader");
    if (shape.rank > 0) {
      fail(c, "scalar", SAY("{} is {}, expected a scalar", owner_of(shape), arg(shape)));
    }
  }
}

static void unary(Check *c) {
  if (input_count(c) == 4) {
    fail(c, "input-count",
         SAY("input count is 4, expected 5, of which the last may be an empty name"));
  }
  expect_per_tensor(c, WORDS("X_scale", "X_zero_point", "Y_scale", "Y_zero_point"));
  same_shape(c);
}

static void softmax(Check *c) {
  expect_axis(c, attr(c, "axis"), rank(input(c, "X")));
  unary(c);
  double step = real_item(c, tensor(c, "X_scale"), 0);
  if (step <= 0 && !failed(c)) {
    fail(c, "scale-range",
         SAY("{} is {}, expected a positive number", arg(tensor(c, "X_scale")), arg(step)));
  }
}

static void binary(Check *c) {
  expect_true_scalars(
      c, WORDS("A_scale", "A_zero_point", "B_scale", "B_zero_point", "C_scale", "C_zero_point"));
  infer(c, "C", broadcast(c, input(c, "A"), input(c, "B")));
}

static void where(Check *c) {
  expect_per_tensor(
      c, WORDS("x_scale", "x_zero_point", "y_scale", "y_zero_point", "z_scale", "z_zero_point"));
  infer(c, "Z", broadcast(c, broadcast(c, input(c, "X"), input(c, "Y")), input(c, "condition")));
}

// Each part is followed by its scale and its zero point.
static void concatenate(Check *c) {
  enum { INPUTS_PER_PART = 3 };
  uint32_t count = tensor_count(c, "inputs");
  TypeSet type = tensor(c, "Y_zero_point").type;
  if (count % INPUTS_PER_PART != 0) {
    fail(c, "input-count",
         SAY("input count is {}, expected 2, and 3 for each part", arg(input_count(c))));
    return;
  }
  expect_per_tensor(c, WORDS("Y_scale", "Y_zero_point"));
  Shape joined = tensor(c, "inputs").shape;
  Dim axis = expect_axis(c, attr(c, "axis"), rank(joined));
  Dim length = number(0);
  for (uint32_t i = 0; i < count && !failed(c); i += INPUTS_PER_PART) {
    Tensor part = tensor_at(c, "inputs", i);
    expect_type(c, part, type);
    expect_type(c, tensor_at(c, "inputs", i + 1), F32);
    expect_type(c, tensor_at(c, "inputs", i + 2), type);
    expect_single(c, tensor_at(c, "inputs", i + 1));
    expect_single(c, tensor_at(c, "inputs", i + 2));
    length = add(length, dim_at(part.shape, axis));
    joined = merged(c, "operand-shape", part.shape, with_dim(c, joined, axis, unknown()));
  }
  infer(c, "Y", with_dim(c, joined, axis, length));
}

static const Operand binary_inputs[] = {{"A", T},
                                        {"A_scale", F32},
                                        {"A_zero_point", T, .optional = true},
                                        {"B", T},
                                        {"B_scale", F32},
                                        {"B_zero_point", T, .optional = true},
                                        {"C_scale", F32},
                                        {"C_zero_point", T, OPTIONAL},
                                        {0}};
static const Operand unary_inputs[] = {{"X", T},
                                       {"X_scale", F32},
                                       {"X_zero_point", T, .optional = true},
                                       {"Y_scale", F32},
                                       {"Y_zero_point", T, OPTIONAL},
                                       {0}};

static const Op quantize_linear_op = {
    MICROSOFT("QuantizeLinear"),
    .inputs = LIST(Operand, {"x", T}, {"y_scale", T}, {"y_zero_point", U, OPTIONAL}),
    .results = LIST(Operand, {"y", U}),
    .keys = LIST(Field, {"axis", FIELD_LONG, 1}),
    .types = LIST(TypeRow, {F32 | F16, I8 | U8 | I16 | U16 | I4 | U4}),
    .check = quantize,
};

static const Op dequantize_linear_op = {
    MICROSOFT("DequantizeLinear"),
    .inputs = LIST(Operand, {"x", T}, {"x_scale", U}, {"x_zero_point", T, OPTIONAL}),
    .results = LIST(Operand, {"y", U}),
    .keys = LIST(Field, {"axis", FIELD_LONG, 1}),
    .types = LIST(TypeRow, {I8 | U8 | I16 | U16 | I32 | I4 | U4, F32 | F16}),
    .check = dequantize,
};

static const Op q_linear_add_op = {
    MICROSOFT("QLinearAdd"),           .inputs = binary_inputs, .results = LIST(Operand, {"C", T}),
    .types = signed_or_unsigned_bytes, .check = binary,
};

static const Op q_linear_mul_op = {
    MICROSOFT("QLinearMul"),           .inputs = binary_inputs, .results = LIST(Operand, {"C", T}),
    .types = signed_or_unsigned_bytes, .check = binary,
};

static const Op q_linear_leaky_relu_op = {
    MICROSOFT("QLinearLeakyRelu"),
    .inputs = unary_inputs,
    .results = y_row,
    .keys = LIST(Field, {"alpha", FIELD_FLOAT, .preset_real = 0.01F}),
    .types = signed_or_unsigned_bytes,
    .check = unary,
};

static const Op q_linear_sigmoid_op = {
    MICROSOFT("QLinearSigmoid"),       .inputs = unary_inputs, .results = y_row,
    .types = signed_or_unsigned_bytes, .check = unary,
};

static const Op q_linear_softmax_op = {
    MICROSOFT("QLinearSoftmax"),
    .inputs = LIST(Operand, {"X", T, .rank = AT_LEAST(1)}, {"X_scale", F32},
                   {"X_zero_point", T, .optional = true}, {"Y_scale", F32}, {"Y_zero_point", T}),
    .results = y_row,
    .keys = LIST(Field, {"opset", FIELD_LONG, .required = true}, {"axis", FIELD_LONG, -1}),
    .types = signed_or_unsigned_bytes,
    .check = softmax,
};

static const Op q_linear_concat_op = {
    MICROSOFT("QLinearConcat"),
    .inputs = LIST(Operand, {"Y_scale", F32}, {"Y_zero_point", T},
                   {"inputs", F32 | I8 | U8, .variadic = true, .mixed = true}),
    .results = y_row,
    .keys = LIST(Field, {"axis", FIELD_LONG, .required = true}),
    .types = signed_or_unsigned_bytes,
    .check = concatenate,
};

static const Op q_linear_where_op = {
    MICROSOFT("QLinearWhere"),
    .inputs = LIST(Operand, {"condition", BOOL}, {"X", T}, {"x_scale", F32}, {"x_zero_point", T},
                   {"Y", T}, {"y_scale", F32}, {"y_zero_point", T}, {"z_scale", F32},
                   {"z_zero_point", T}),
    .results = LIST(Operand, {"Z", T}),
    .types = signed_or_unsigned_bytes,
    .check = where,
};

const Op *const ort_quantized_ops[] = {&quantize_linear_op,     &dequantize_linear_op,
                                       &q_linear_add_op,        &q_linear_mul_op,
                                       &q_linear_leaky_relu_op, &q_linear_sigmoid_op,
                                       &q_linear_softmax_op,    &q_linear_concat_op,
                                       &q_linear_where_op,      NULL};
