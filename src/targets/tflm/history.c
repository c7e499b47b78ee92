// Built from reading tflite-micro's history. A date is the day on which the change reached the main
// branch's reference kernels.
#include "targets/tflm/kernels.h"

#include "dialects/tflite/quantization.h"
#include "targets/usages.h"

#define ON RELEASE
// No version marks a change, since this runtime ignores them.
#define FROM(year, month, day) .since = RELEASE(year, month, day)

#define NOT_HYBRID_HELP                                                                            \
  "it takes f32 with f32 weights or i8 with i8 weights, and calls all else a hybrid "              \
  "model; " INT8_HELP
#define INTERFACE_HELP                                                                             \
  "convert with inference_input_type and inference_output_type set to tf.int8, or use a newer "    \
  "runtime. That changes the interface: the application then passes and reads each uint8 value "   \
  "minus 128"

// The converter gives the result of a ReLU its type's lowest zero point, so saturation clamps it.
static bool needs_clamp(Check *c) {
  Tensor output = tensor(c, "output");
  return output.type == I16 || less(number(INT8_MIN), zero_point(output));
}

// clang-format off
static const Timeline layers[] = {
    {"CONV_2D", .milestones = LIST(Milestone,
      {FROM(2021, 6, 23), "int16 input with int8 weights", {{I16}}, REFUSED_AT_INVOKE, INT8_HELP},
      {FROM(2022, 3, 19), "groups", {.test = is_grouped}, CRASHES, GROUPS_HELP},
      {FROM(2022, 4, 29), "an int32 bias with int16 input", {{I16, 0, I32}}, OUT_OF_BOUNDS,
       BIAS_HELP},
      {FROM(2022, 10, 14), "int4 weights", {{0, I4}}, .help = INT4_HELP})},
    {"DEPTHWISE_CONV_2D", .milestones = LIST(Milestone,
      {FROM(2022, 11, 23), "int4 weights", {{0, I4}}, .help = INT4_HELP},
      {FROM(2023, 8, 1), "int16 input with int8 weights", {{I16}}, .help = INT8_HELP})},
    {"FULLY_CONNECTED", .milestones = LIST(Milestone,
      {FROM(2021, 11, 23), "a layer with no bias", {.test = lacks_bias}, CRASHES, NO_BIAS_HELP},
      {FROM(2022, 5, 11), "int16 input with int8 weights", {{I16}}, REFUSED_AT_ALLOCATE,
       NOT_HYBRID_HELP},
      {FROM(2022, 11, 23), "int4 weights", {{0, I4}}, .help = INT4_HELP},
      {FROM(2024, 9, 27), "weights with a scale for each channel",
       {{I8}, .test = has_channel_filter}, WRONG_RESULTS, PER_CHANNEL_DENSE_HELP,
       .refused = ON(2024, 5, 29)},
      {FROM(2025, 3, 17), "int16 input with a weight scale for each channel",
       {{I16}, .test = has_channel_filter}, WRONG_RESULTS, PER_CHANNEL_DENSE_HELP,
       .refused = ON(2024, 5, 29)},
      {FROM(2025, 3, 17), "an int32 bias with int16 input", {{I16, 0, I32}}, OUT_OF_BOUNDS,
       BIAS_HELP})},
    {"SVDF", .milestones = LIST(Milestone,
      {FROM(2021, 9, 21), "int8 time weights and state", {{I8, I8, I8}}})},
    {"TRANSPOSE_CONV", .milestones = LIST(Milestone,
      {FROM(2021, 6, 23), "int16 input with int8 weights", {.result = I16}, .help = INT8_HELP},
      {FROM(2022, 12, 14), "a fused activation",
       {.result = F32, .option = "fused_activation_function"}, WRONG_RESULTS},
      {FROM(2026, 2, 10), "a fused activation on a quantized result",
       {.result = I8 | I16, .option = "fused_activation_function", .test = needs_clamp},
       WRONG_RESULTS})},
    {0},
};

static const Timeline conversions[] = {
    {"CAST", .milestones = LIST(Milestone,
      {FROM(2021, 10, 4), "int16", {.any = I16}},
      {FROM(2021, 11, 9), "int32", {.any = I32}},
      {FROM(2022, 1, 24), "uint32 input", {{U32}}},
      {FROM(2023, 10, 2), "a uint32 result", {.result = U32}},
      {FROM(2024, 1, 22), "bool input", {{BOOL}}})},
    {"DEQUANTIZE", .milestones = LIST(Milestone,
      {FROM(2022, 5, 10), "uint8 input", {{U8}}, REFUSED_AT_ALLOCATE, INTERFACE_HELP,
       .dropped = ON(2021, 8, 23)})},
    // It lost uint8 before the oldest revision here.
    {"QUANTIZE", .milestones = LIST(Milestone,
      {FROM(2021, 6, 26), "int8 input with an int16 result", {{I8}, I16}},
      {FROM(2021, 11, 9), "int32 input", {{I32}}, REFUSED_AT_ALLOCATE},
      {FROM(2022, 5, 10), "uint8 input", {{U8}}, REFUSED_AT_ALLOCATE, INTERFACE_HELP},
      {FROM(2022, 5, 10), "a uint8 result", {.result = U8}, REFUSED_AT_ALLOCATE, INTERFACE_HELP})},
    {0},
};

#define INT16_FROM(year, month, day)                                                               \
  { FROM(year, month, day), "int16 input", {{I16}}, .help = INT8_HELP }

static const Timeline other_kernels[] = {
    {"ABS", .milestones = LIST(Milestone,
      {FROM(2022, 6, 17), "int8 or int16 input", {{I8 | I16}}})},
    {"ADD", .milestones = LIST(Milestone,
      INT16_FROM(2021, 6, 26),
      {FROM(2023, 3, 30), "int32 input", {{I32}}}),
     .uint8_until = ON(2021, 6, 8)},
    {"AVERAGE_POOL_2D", .milestones = LIST(Milestone,
      INT16_FROM(2023, 1, 17)),
     .uint8_until = ON(2021, 6, 8)},
    {"CONCATENATION", .milestones = LIST(Milestone,
      INT16_FROM(2021, 6, 23),
      {FROM(2022, 4, 28), "5 dimensions", {.rank = 5}},
      {FROM(2022, 8, 12), "bool input", {{BOOL}}},
      {FROM(2023, 4, 6), "6 dimensions", {.rank = 6}}),
     .uint8_until = ON(2021, 8, 23)},
    {"CUMSUM", .milestones = LIST(Milestone,
      {FROM(2021, 4, 21), "int8 input", {{I8}}})},
    {"DIV", ON(2022, 7, 20), LIST(Milestone,
      {FROM(2023, 10, 2), "int32 input", {{I32}}})},
    {"EXPAND_DIMS", .milestones = LIST(Milestone,
      INT16_FROM(2024, 5, 24))},
    // It could not be registered on the oldest day here, and could when the repository began.
    {"FILL", ON(2021, 4, 9), LIST(Milestone,
      {FROM(2021, 11, 2), "an int8 or int32 value", {{0, I8 | I32}}})},
    {"GREATER", .milestones = LIST(Milestone,
      INT16_FROM(2025, 3, 17)),
     .uint8_until = ON(2021, 8, 23)},
    {"LEAKY_RELU", .milestones = LIST(Milestone,
      INT16_FROM(2021, 6, 23))},
    {"LOGISTIC", .milestones = LIST(Milestone,
      INT16_FROM(2021, 12, 21))},
    {"MAXIMUM", .milestones = LIST(Milestone,
      INT16_FROM(2024, 9, 9)),
     .uint8_until = ON(2021, 8, 23)},
    {"MAX_POOL_2D", .milestones = LIST(Milestone,
      INT16_FROM(2023, 1, 17)),
     .uint8_until = ON(2021, 6, 8)},
    {"MEAN", .milestones = LIST(Milestone,
      INT16_FROM(2021, 7, 23)),
     .uint8_until = ON(2021, 8, 23)},
    {"MINIMUM", .milestones = LIST(Milestone,
      INT16_FROM(2024, 9, 9)),
     .uint8_until = ON(2021, 8, 23)},
    {"MUL", .milestones = LIST(Milestone,
      {FROM(2021, 11, 9), "int32 input", {{I32}}},
      INT16_FROM(2022, 12, 20)),
     .uint8_until = ON(2021, 6, 8)},
    {"PACK", .milestones = LIST(Milestone,
      INT16_FROM(2025, 8, 20)),
     .uint8_until = ON(2021, 8, 23)},
    {"PAD", .milestones = LIST(Milestone,
      INT16_FROM(2021, 10, 25)),
     .uint8_until = ON(2021, 8, 23)},
    {"PADV2", .milestones = LIST(Milestone,
      INT16_FROM(2021, 10, 25)),
     .uint8_until = ON(2021, 8, 23)},
    {"PRELU", .milestones = LIST(Milestone,
      INT16_FROM(2025, 9, 9)),
     .uint8_until = ON(2021, 8, 23)},
    {"RELU", .milestones = LIST(Milestone,
      INT16_FROM(2025, 3, 21)),
     .uint8_until = ON(2021, 7, 26)},
    {"RELU6", .milestones = LIST(Milestone,
      INT16_FROM(2024, 9, 26)),
     .uint8_until = ON(2021, 7, 26)},
    {"RESIZE_NEAREST_NEIGHBOR", .milestones = LIST(Milestone,
      INT16_FROM(2021, 10, 25)),
     .uint8_until = ON(2021, 8, 23)},
    {"RSQRT", .milestones = LIST(Milestone,
      {FROM(2022, 6, 17), "int8 input", {{I8}}},
      INT16_FROM(2023, 3, 2))},
    {"SLICE", ON(2021, 10, 25), LIST(Milestone,
      {FROM(2023, 3, 22), "bool input", {{BOOL}}})},
    {"SQUARED_DIFFERENCE", ON(2022, 8, 5), LIST(Milestone,
      INT16_FROM(2023, 3, 6))},
    {"STRIDED_SLICE", .milestones = LIST(Milestone,
      INT16_FROM(2021, 6, 23),
      {FROM(2021, 10, 29), "int32 input", {{I32}}},
      {FROM(2022, 8, 12), "bool input", {{BOOL}}}),
     .uint8_until = ON(2021, 8, 23)},
    {"SUB", .milestones = LIST(Milestone,
      INT16_FROM(2021, 6, 23),
      {FROM(2025, 6, 4), "int32 input", {{I32}}}),
     .uint8_until = ON(2021, 8, 23)},
    {"TRANSPOSE", ON(2021, 5, 20), LIST(Milestone,
      INT16_FROM(2025, 3, 17))},
    {"UNPACK", .milestones = LIST(Milestone,
      INT16_FROM(2025, 3, 17)),
     .uint8_until = ON(2021, 8, 23)},
    {0},
};

// The day on which the resolver gained a call for each, where nothing else has changed.
static const Timeline arrivals[] = {
    {"DEPTH_TO_SPACE", ON(2021, 4, 21)},
    {"RESIZE_BILINEAR", ON(2021, 4, 28)},
    {"GATHER_ND", ON(2021, 5, 3)},
    {"IF", ON(2021, 5, 18)},
    {"GATHER", ON(2021, 5, 24)},
    {"SPACE_TO_DEPTH", ON(2021, 6, 21)},
    {"ASSIGN_VARIABLE", ON(2021, 9, 7)},
    {"CALL_ONCE", ON(2021, 9, 7)},
    {"READ_VARIABLE", ON(2021, 9, 7)},
    {"VAR_HANDLE", ON(2021, 9, 7)},
    {"MIRROR_PAD", ON(2022, 1, 3)},
    {"BROADCAST_ARGS", ON(2022, 3, 16)},
    {"BROADCAST_TO", ON(2022, 3, 16)},
    {"WHILE", ON(2022, 3, 17)},
    // Its call is older, but had only an Xtensa kernel behind it.
    {"UNIDIRECTIONAL_SEQUENCE_LSTM", ON(2022, 4, 28)},
    {"SUM", ON(2022, 7, 20)},
    {"SELECT_V2", ON(2022, 8, 17)},
    {"LOG_SOFTMAX", ON(2022, 10, 12)},
    {"SignalWindow", ON(2023, 6, 14)},
    {"SignalRfft", ON(2023, 6, 21)},
    {"SignalFramer", ON(2023, 7, 11)},
    {"SignalOverlapAdd", ON(2023, 7, 11)},
    {"SignalDelay", ON(2023, 7, 12)},
    {"SignalStacker", ON(2023, 7, 12)},
    {"SignalEnergy", ON(2023, 7, 13)},
    {"SignalFilterBank", ON(2023, 7, 14)},
    {"SignalFilterBankLog", ON(2023, 7, 14)},
    {"SignalFilterBankSpectralSubtraction", ON(2023, 7, 14)},
    {"SignalFilterBankSquareRoot", ON(2023, 7, 14)},
    {"SignalFftAutoScale", ON(2023, 7, 19)},
    {"SignalIrfft", ON(2023, 7, 20)},
    {"EMBEDDING_LOOKUP", ON(2023, 7, 26)},
    {"SignalPCAN", ON(2023, 8, 23)},
    {"BATCH_MATMUL", ON(2023, 9, 6)},
    {"REVERSE_V2", ON(2025, 7, 10)},
    {"REDUCE_MIN", ON(2025, 8, 5)},
    {"TFLM_DECODE", ON(2025, 10, 17)},
    {"DYNAMIC_UPDATE_SLICE", ON(2025, 11, 10)},
    {"REDUCE_ALL", ON(2026, 1, 8)},
    {0},
};

// Those that only lost uint8.
static const Timeline departures[] = {
    {"ARG_MAX", .uint8_until = ON(2021, 8, 23)},
    {"ARG_MIN", .uint8_until = ON(2021, 8, 23)},
    {"EQUAL", .uint8_until = ON(2021, 8, 23)},
    {"GREATER_EQUAL", .uint8_until = ON(2021, 8, 23)},
    {"HARD_SWISH", .uint8_until = ON(2021, 7, 27)},
    {"L2_NORMALIZATION", .uint8_until = ON(2021, 8, 23)},
    {"LESS", .uint8_until = ON(2021, 8, 23)},
    {"LESS_EQUAL", .uint8_until = ON(2021, 8, 23)},
    {"NOT_EQUAL", .uint8_until = ON(2021, 8, 23)},
    {"SPLIT", .uint8_until = ON(2021, 8, 23)},
    {"TANH", .uint8_until = ON(2021, 8, 23)},
    {"TFLite_Detection_PostProcess", .uint8_until = ON(2021, 8, 23)},
    {0},
};
// clang-format on

const History tflm_history = {
    .title = "TFLite Micro",
    .summary = "the main branch on that day, or at the end of that month; built from reading its "
               "commits, and no older revision was run",
    .dated = true,
    .oldest = ON(2021, 3, 29),
    .newest = ON(2026, 10, 31),
    .without_operator = REFUSED_AT_ALLOCATE,
    .timelines = TIMELINES(layers, conversions, other_kernels, arrivals, departures),
};
