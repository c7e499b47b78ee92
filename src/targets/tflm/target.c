// TensorFlow Lite Micro with its reference kernels.
#include "dialects/tflite/dialect.h"
#include "targets/targets.h"
#include "targets/tflm/kernels.h"

#ifndef NNVET_GATE
static const Substitute substitutes[] = {
    {"GELU", "x * LOGISTIC(1.702 * x) is within 0.021 of it"},
    {"ONE_HOT", "GATHER the rows of a constant table"},
    {"POW", "use MUL for a small whole exponent, or EXP(y * LOG(x)) for a positive x"},
    {"REDUCE_ANY", "put REDUCE_ALL between two of LOGICAL_NOT"},
    {"RELU_0_TO_1", "use MAXIMUM and MINIMUM"},
    {"RELU_N1_TO_1", "use MAXIMUM and MINIMUM"},
    {"SELECT", "use SELECT_V2, with a condition that broadcasts"},
    {"TILE", "use CONCATENATION, or BROADCAST_TO for an axis of size 1"},
    {"TOPK_V2", "use ARG_MAX and REDUCE_MAX if k is 1, or sort in the application"},
    {0},
};
#endif

const Target tflm_target = {
    .name = "tflm",
    .summary = "TensorFlow Lite Micro of October 2026 with its reference kernels",
    .evidence = "tested against the tflite-micro wheel, a build without assertions",
#ifndef NNVET_GATE
    .dialects = DIALECTS(&tflite_dialect),
    .kernels = KERNELS(tflm_unary_kernels, tflm_binary_kernels, tflm_layer_kernels,
                       tflm_recurrent_kernels, tflm_reshaping_kernels, tflm_slicing_kernels,
                       tflm_reduction_kernels, tflm_control_kernels, tflm_custom_kernels),
    .history = &tflm_history,
    .substitutes = substitutes,
#endif
    .overrides = tflm_overrides,
    .rules = tflm_rules,
    .check_node = tflm_check_node,
    .check_model = tflm_check_model,
    .only_listed_kernels = true,
    .uncalled_graphs = UNCALLED_PREPARED,
    .shapes = SHAPES_FIXED,
};
