// onert's kernels that map one tensor to another of its shape.
#include "targets/onert/kernels.h"

#define CAST_TYPES (F32 | I32 | I64 | U8 | U32 | BOOL)

static const TypeRow float_only[] = {{.t = F32}, {0}};

// These kernels compute in floats, and take any scale and zero point for the result.
static const Override any_result_scale[] = {
    {"scale", .waived = true},
    {"zero-point", .waived = true},
    {"zero-point-ignored", .waived = true},
    {"no-classes", CRASHES},
    {0},
};

static void convert(Check *c) {
  expect_one_scale(c, tensor(c, "input"));
  expect_one_scale(c, tensor(c, "output"));
}

static const Override conversion_effects[] = {
    {"per-channel", .waived = true},
    {"channels", .waived = true},
    {"grouped-scales", WRONG_RESULTS},
    {"unsupported-type", REFUSED,
     .help = "convert the model to f32 or u8 activations, without f16 weights"},
    {0},
};

static void softmax(Check *c) {
  Tensor x = tensor(c, "input");
  if (x.type == F32 && x.shape.rank == 2) {
    expect_at_least(c, "no-rows", dim(x.shape, 0), number(1));
  }
}

static void fused_batch_norm(Check *c) {
  Dim training = attr(c, "is_training");
  if (is(training, 0) && !options_absent(c)) {
    fail(c, "option-ignored",
         SAY("{} is false, but onert normalizes by the input's own mean and variance",
             name_of(training)));
  }
  Array format = attr_array(c, "data_format");
  if (text_is((Text){(const char *)format.bytes, format.count}, "NCHW") && !failed(c)) {
    fail(c, "option-ignored",
         SAY("data_format is {}, but onert takes the channels to be last", arg("NCHW")));
  }
  expect_elements(c, tensor(c, "input"));
}

const Kernel onert_unary_kernels[] = {
    {"ABS", .types = float_only, .overrides = types_refused_at_prepare},
    {"COS", .types = float_only, .overrides = types_refused_at_prepare},
    {"EXP", .types = float_only, .overrides = types_refused_at_prepare},
    {"LOG", .types = float_only, .overrides = types_refused_at_prepare},
    {"ROUND", .types = float_only, .overrides = types_refused_at_prepare},
    {"RSQRT", .types = float_only, .overrides = types_refused_at_prepare},
    {"SIN", .types = float_only, .overrides = types_refused_at_prepare},
    {"SQRT", .types = float_only, .overrides = types_refused_at_prepare},
    {"SQUARE"},
    {"Erf"},
    {"LOGICAL_NOT"},
    {"FLOOR", .types = float_only, .overrides = types_refused_at_load},
    {"NEG", .types = ONLY(F32 | I32 | I64), .overrides = types_refused_at_prepare},
    {"ZEROS_LIKE", .types = ONLY(F32 | I32), .overrides = types_refused_at_prepare},

    {"ELU", .types = float_only, .overrides = types_refused_at_load},
    {"GELU", .types = float_only, .overrides = types_refused_at_load},
    {"LEAKY_RELU", .types = float_only, .overrides = types_refused_at_prepare},
    {"RELU", .types = float_only},
    {"RELU6", .types = float_only},
    {"RELU_N1_TO_1", .check = refuse_on_cpu, .loads_only = true},
    {"PRELU", .check = refuse_on_cpu, .loads_only = true},
    {"LOGISTIC", .types = ONLY(F32 | U8), .overrides = any_result_scale},
    {"TANH", .types = ONLY(F32 | U8), .overrides = any_result_scale},
    {"SOFTMAX", .types = LIST(TypeRow, {F32, F32}, {U8, U8}, {I8, I8}),
     .overrides = any_result_scale,
     .rules = LIST(Rule, {"no-rows", "A matrix of floats has at least one row.", REFUSED_AT_INVOKE,
                          .help = "find the earlier node that leaves no rows",
                          .symptom = "batch_size should not be 0"}),
     .check = softmax},
    {"LOG_SOFTMAX", .types = ONLY(F32 | U8),
     .overrides = LIST(Override, {"scale", .waived = true}, {"zero-point", .waived = true},
                       {"no-classes", CRASHES}, {"type", OUT_OF_BOUNDS}),
     .check = keep_declared_shapes},
    {"L2_NORMALIZATION", .types = ONLY(F32 | U8),
     .overrides = LIST(Override, {"activation", WRONG_RESULTS, WARNING}, {"type", OUT_OF_BOUNDS},
                       {"unsupported-type", REFUSED_AT_INVOKE})},
    {"FusedBatchNormV3",
     .overrides = LIST(Override, {"channels", OUT_OF_BOUNDS}, {"rank", OUT_OF_BOUNDS},
                       {"type", OUT_OF_BOUNDS}, {"input-count", CRASHES}),
     .check = fused_batch_norm},

    {"CAST", .types = LIST(TypeRow, {CAST_TYPES, CAST_TYPES}),
     .overrides = types_refused_at_invoke},
    {"QUANTIZE", .types = LIST(TypeRow, {F32, U8 | I16}, {U8, I8}, {I8, U8}),
     .overrides = conversion_effects, .check = convert},
    {"DEQUANTIZE", .types = ONLY(QUANTIZED_TYPES), .overrides = conversion_effects,
     .check = convert},
    {0},
};
