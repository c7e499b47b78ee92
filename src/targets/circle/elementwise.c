// Operators that work element by element, or fold elements along axes.
#include "targets/circle/kernels.h"

static const TypeRow compared_types[] = {{.t = NUMBER_TYPES | BOOL | STRING}, {0}};

static const TypeRow product_types[] = {
    {F32, F32},
    {F16, F16},
    {BF16, BF16},
    {F64, F64},
    {I8, I8},
    {U8, U8},
    {I16, QUANTIZED_TYPES},
    {I4, I4},
    {U4, U4},
    {MX_TYPES, MX_TYPES},
    {I32, I32},
    {I64, I64},
    {U32, U32},
    {C64, C64},
    {0},
};

static const TypeRow prelu_types[] = {
    {F32, F32}, {F16, F16}, {U8, U8}, {I8, I8}, {I16, I8 | I16}, {0},
};

static const TypeRow softmax_types[] = {
    {F32, F32},     {F16, F16}, {BF16, BF16},         {F64, F64}, {I8, I8 | I16},
    {U8, U8 | I16}, {I16, I16}, {MX_TYPES, MX_TYPES}, {0},
};

static const TypeRow quantize_types[] = {
    {F32 | F16, SCALED_TYPES}, {SCALED_TYPES, SCALED_TYPES}, {I16, I32}, {I32, I8 | I16}, {0},
};

// ONE's fake quantization also turns the integers of a bias back into floats.
static const TypeRow dequantize_types[] = {{.t = F16 | SCALED_TYPES | INDEX_TYPES}, {0}};

static void dequantize(Check *c) {
  Tensor x = tensor(c, "input");
  if ((x.type & INDEX_TYPES) && !has_channel_scales(x)) {
    expect_quantized(c, x);
  }
  expect_all_scales(c);
}

static void add_n(Check *c) {
  if (tensor_count(c, "input") == 1) {
    infer(c, "output", input(c, "input"));
  } else {
    run_operator_function(c);
  }
  on_numbers(c);
}

static const Operand reducer_inputs[] = {{"input", .type = T}, {"axis", .type = INDEX_TYPES}, {0}};

static const Operand index_inputs[] = {
    {"input", .type = NUMBER_TYPES | BOOL, .rank = AT_LEAST(1)},
    {"axis", .type = INDEX_TYPES},
    {0},
};

const Kernel circle_elementwise_kernels[] = {
    {"ELU", .types = circle_real_types, .check = on_reals},
    {"GELU", .types = circle_real_types, .check = on_reals},
    {"HARD_SWISH", .types = circle_real_types, .check = on_reals},
    {"LEAKY_RELU", .types = circle_real_types, .check = on_reals},
    {"LOGISTIC", .types = circle_real_types, .check = on_reals},
    {"LOG_SOFTMAX", .types = circle_real_types, .check = on_reals},
    {"PRELU", .types = prelu_types, .check = on_reals},
    {"RELU", .types = circle_number_types, .check = on_reals},
    {"RELU6", .types = circle_number_types, .check = on_reals},
    {"RELU_0_TO_1", .types = circle_real_types, .check = on_reals},
    {"RELU_N1_TO_1", .types = circle_real_types, .check = on_reals},
    {"SOFTMAX", .types = softmax_types, .check = on_reals},
    {"TANH", .types = circle_real_types, .check = on_reals},

    {"ABS", .types = circle_number_types, .check = on_numbers},
    {"CEIL", .types = circle_real_types, .check = on_reals},
    {"COS", .types = circle_real_types, .check = on_reals},
    {"EXP", .types = circle_real_types, .check = on_reals},
    {"FLOOR", .types = circle_real_types, .check = on_reals},
    {"LOG", .types = circle_real_types, .check = on_reals},
    {"NEG", .types = circle_number_types, .check = on_any_integers},
    {"ROUND", .types = circle_number_types, .check = on_reals},
    {"RSQRT", .types = circle_real_types, .check = on_reals},
    {"SIGN", .types = circle_number_types, .check = on_any_integers},
    {"SIN", .types = circle_real_types, .check = on_reals},
    {"SQRT", .types = circle_real_types, .check = on_reals},
    {"SQUARE", .types = circle_number_types, .check = on_numbers},

    {"ADD", .types = LIST(TypeRow, {.t = NUMBER_TYPES | STRING}), .check = on_numbers},
    {"ADD_N", .types = circle_number_types, .check = add_n, .replaces_function = true},
    {"DIV", .types = circle_number_types, .check = on_numbers},
    {"FLOOR_DIV", .types = circle_number_types, .check = on_any_integers},
    {"FLOOR_MOD", .types = circle_number_types, .check = on_any_integers},
    {"MAXIMUM", .types = circle_number_types, .check = on_any_integers},
    {"MINIMUM", .types = circle_number_types, .check = on_any_integers},
    {"MUL", .types = product_types, .check = on_numbers,
     .overrides = LIST(Override, {"no-broadcast", .waived = true})},
    {"POW", .types = circle_number_types, .check = on_numbers},
    {"SQUARED_DIFFERENCE", .types = circle_number_types, .check = on_numbers},
    {"SUB", .types = circle_number_types, .check = on_numbers},

    {"EQUAL", .types = compared_types, .check = on_any_integers},
    {"NOT_EQUAL", .types = compared_types, .check = on_any_integers},
    {"GREATER", .types = circle_number_types, .check = on_any_integers},
    {"GREATER_EQUAL", .types = circle_number_types, .check = on_any_integers},
    {"LESS", .types = circle_number_types, .check = on_any_integers},
    {"LESS_EQUAL", .types = circle_number_types, .check = on_any_integers},
    {"SELECT", .types = circle_copied_types, .check = on_any_integers},
    {"SELECT_V2", .types = circle_copied_types, .check = on_any_integers},

    {"QUANTIZE", .types = quantize_types, .check = expect_all_scales},
    {"DEQUANTIZE", .types = dequantize_types,
     .overrides = LIST(Override, {"no-scale", .waived = true}), .check = dequantize},
    {"FAKE_QUANT", .overrides = LIST(Override, {"narrow-range", .waived = true})},

    {"ARG_MAX", .inputs = index_inputs},
    {"ARG_MIN", .inputs = index_inputs},
    {"CUMSUM", .types = circle_number_types, .check = on_numbers},
    {"MEAN", .types = circle_number_types, .inputs = reducer_inputs, .check = on_reals},
    {"SUM", .types = circle_number_types, .inputs = reducer_inputs, .check = on_numbers},
    {"REDUCE_ALL", .inputs = reducer_inputs},
    {"REDUCE_ANY", .inputs = reducer_inputs},
    {"REDUCE_MAX", .types = circle_number_types, .inputs = reducer_inputs,
     .check = on_any_integers},
    {"REDUCE_MIN", .types = circle_number_types, .inputs = reducer_inputs,
     .check = on_any_integers},
    {"REDUCE_PROD", .types = circle_number_types, .inputs = reducer_inputs,
     .check = on_any_integers, .overrides = LIST(Override, {"quantized-type", .waived = true})},
    {"SEGMENT_SUM", .types = circle_number_types,
     .inputs = LIST(Operand, {"data", .type = T, .rank = AT_LEAST(1)},
                    {"segment_ids", .type = INDEX_TYPES, .rank = EXACTLY(1)}),
     .check = on_numbers},
    {"TOPK_V2", .types = circle_number_types, .check = on_any_integers},
    {0},
};
