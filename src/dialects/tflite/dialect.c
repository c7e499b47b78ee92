#include "dialects/tflite/dialect.h"

#include "dialects/tflite/ops.h"

// The gate links only the operators that its firmware lists.
#ifndef NNVET_GATE
static const Op *const *const families[] = {
    tfl_activation_ops,
    tfl_rescaling_ops,
    tfl_arithmetic_ops,
    tfl_comparison_ops,
    tfl_unary_ops,
    tfl_conversion_ops,
    tfl_convolution_ops,
    tfl_transposed_convolution_ops,
    tfl_pooling_ops,
    tfl_normalization_ops,
    tfl_dense_ops,
    tfl_recurrent_ops,
    tfl_lstm_ops,
    tfl_reshape_ops,
    tfl_reshaping_ops,
    tfl_joining_ops,
    tfl_slicing_ops,
    tfl_strided_slice_ops,
    tfl_padding_ops,
    tfl_spatial_ops,
    tfl_gathering_ops,
    tfl_scattering_ops,
    tfl_reduction_ops,
    tfl_searching_ops,
    tfl_generation_ops,
    tfl_signal_ops,
    tfl_detection_ops,
    tfl_stablehlo_elementwise_ops,
    tfl_stablehlo_indexing_ops,
    tfl_stablehlo_window_ops,
    tfl_control_ops,
    tfl_resources_ops,
    tfl_onert_ops,
    tfl_micro_stream_ops,
    tfl_micro_spectrum_ops,
    tfl_micro_decode_ops,
    NULL,
};
#endif

static const Rule rules[] = {
    {"tensor/strings", "A string constant has one string for each element, inside its buffer.",
     OUT_OF_BOUNDS, .help = "convert the model again, or mend the tool that wrote the strings"},
    {"quantization",
     "An operand that the kernel treats as quantized has one finite, positive scale. Kernels take "
     "a missing or per-channel scale as 0, and then refuse the model, abort or compute garbage.",
     .help = REQUANTIZE ", using a representative dataset",
     .symptom = "quantization.type != kTfLiteAffineQuantization; params.scale"},
    {"zero-point", "A zero point has the value that the kernel assumes, such as 0 for int16.",
     .help = REQUANTIZE, .symptom = "params.zero_point != 0"},
    {"zero-point-range",
     "A zero point is a value of the tensor's type, so that 0 can be represented.",
     .severity = WARNING, .help = REQUANTIZE},
    {"scale", "A scale has the value that the kernel's fixed-point arithmetic is built for.",
     .help = REQUANTIZE, .symptom = "output->params.scale == 1. / 256"},
    {"same-quantization",
     "Operands whose numbers the kernel copies or compares unchanged have one scale and zero "
     "point.",
     .help = "put a QUANTIZE in front of the node, so that the parameters agree",
     .symptom = "input->params.scale != output->params.scale; input->params.zero_point",
     .repair = REQUANTIZE_INPUTS},
    {"not-rescaled",
     "The kernel copies quantized numbers unchanged, so a result with other parameters than its "
     "input stands for other real values.",
     WRONG_RESULTS, WARNING,
     .help = "give both the same parameters, and add a QUANTIZE after the node"},
    {"multiplier", "The ratio of the scales fits the kernel's fixed-point multiplier.", CRASHES,
     .help = "a range is far too wide or narrow; quantize again with a representative dataset"},
    {"activation-range", "The bounds of a fused activation fit 32 bits at the result's scale.",
     REFUSED_AT_ALLOCATE, .help = REQUANTIZE, .symptom = "no_integer_overflow_from_quantization"},
    {"activation-ignored", "A fused activation is one that the kernel applies.", WRONG_RESULTS,
     WARNING, .help = "write the activation as a node of its own"},
    {"zero-scales",
     "No channel of a filter has the scale 0. Such a channel computes nothing, an integer one "
     "loses its bias, and tools that divide by the scale fail.",
     .severity = WARNING,
     .help = "if these channels' weights are all 0, give them any positive scale and requantize "
             "their bias"},
    {"block-grid",
     "The scales and zero points of a tensor with a block shape broadcast over its blocks.",
     .help = REQUANTIZE, .symptom = "extent == 1 || extent == num_blocks; params_tensor->type"},
    {"handle", "A handle to a variable or a table has one element.", REFUSED_AT_ALLOCATE,
     .help = "pass the result of a VAR_HANDLE or a HASHTABLE",
     .symptom = "NumElements(input_resource_id_tensor) != 1"},
    {"uninitialized",
     "A variable or a table is written before it is read. XNNPACK can hide the fault, by running a "
     "later ASSIGN_VARIABLE first.",
     REFUSED_AT_INVOKE, .help = "initialize it in a graph that CALL_ONCE runs first",
     .symptom = "variable != nullptr was not true; hashtable need to be initialized before using"},
    {"stored-type", "A variable or a table is used with the types that it holds.",
     REFUSED_AT_INVOKE, .help = "cast in the source model",
     .symptom = "variable_tensor->type != output->type"},
    {0},
};

const Dialect tflite_dialect = {
    .name = "tflite",
    .rules = rules,
    .types = TFLITE_TYPES,
    .largest_dimension = INT32_MAX,
    .dynamic_sizes = SIZES_IN_SIGNATURE,
#ifndef NNVET_GATE
    .families = families,
    .check_unsized_constant = check_string_constant,
#endif
};
