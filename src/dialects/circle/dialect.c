#include "dialects/circle/dialect.h"

#include "dialects/circle/ops.h"
#include "dialects/tflite/dialect.h"
#include "dialects/tflite/ops.h"

static const Op *const *const families[] = {
    circle_normalization_ops,
    circle_bcq_ops,
    circle_sequence_ops,
    circle_calls_ops,
    circle_tensorflow_ops,
    circle_onnx_ops,
    NULL,
};

const Dialect circle_dialect = {
    .name = "circle",
    .base = &tflite_dialect,
    .families = families,
    .rules =
        LIST(Rule, {"tensor/whole-blocks",
                    "Each row of a GGML tensor is made of whole blocks of 32 elements.",
                    .help = "pad the last dimension, or quantize this tensor to another type"}),
    .types = CIRCLE_TYPES,
    .largest_dimension = INT32_MAX,
    .dynamic_sizes = SIZES_IN_SIGNATURE,
    .check_unsized_constant = check_string_constant,
};
