// XNNPACK's own rules, and what it makes of those that were written from the plain kernels.
#include "dialects/tflite/dialect.h"
#include "targets/litert/timelines.h"
#include "targets/targets.h"
#include "targets/xnnpack/kernels.h"

#define OR_PLAIN ", or turn XNNPACK off and pass --no-delegates"

const Rule xnnpack_rules[] = {
    {"xnnpack/rank", "A tensor of a node that XNNPACK takes has at most 6 dimensions.",
     REFUSED_AT_ALLOCATE, .help = "merge dimensions in the source model" OR_PLAIN,
     .symptom = "failed to delegate node; TfLiteXNNPackDelegate failed to prepare"},
    {"xnnpack/dropped-bias", "A bias has at most 6 dimensions. XNNPACK computes without any other.",
     WRONG_RESULTS, .help = "store the bias as a vector" OR_PLAIN},
    {"xnnpack/stored-type",
     "An input has the type that the file stores for it. XNNPACK goes by that, even if a plain "
     "kernel has given the tensor another, and so refuses the node or misreads the bytes.",
     .help = "declare the tensor with the type that its node makes" OR_PLAIN,
     .symptom = "failed to create XNNPACK runtime; failed to delegate node"},
    {"xnnpack/stored-scalar",
     "The input of a hybrid FULLY_CONNECTED is stored with at least one dimension, whatever shape "
     "it gets.",
     REFUSED_AT_ALLOCATE, .help = "store the input's shape in the file" OR_PLAIN,
     .symptom = "failed to create XNNPACK Value for tensor -1"},
    {"xnnpack/variable-shape",
     "What is assigned to a variable is stored with the shape that it has. Otherwise XNNPACK can "
     "fail at the first run, or write out of bounds.",
     .severity = WARNING, .help = "store the tensor's shape in the file" OR_PLAIN,
     .symptom = "num_dims != value.dims->size"},
    {"xnnpack/variable-rank",
     "What is assigned to a variable is stored with the rank that it has, if only XNNPACK sees "
     "that tensor.",
     REFUSED_AT_INVOKE, .help = "store the tensor's shape in the file" OR_PLAIN,
     .symptom = "num_dims != value.dims->size"},
    {"xnnpack/scale",
     "Each scale of an integer tensor that XNNPACK takes is positive, finite and not subnormal.",
     REFUSED_AT_ALLOCATE, .help = REQUANTIZE,
     .symptom = "unsupported scale value in XNNPACK delegate; unsupported quantization type"},
    {"xnnpack/zero-point",
     "A tensor that XNNPACK takes has a zero point that is a value of its type. That of a bias, "
     "or of a filter with a scale for each channel, is 0.",
     REFUSED_AT_ALLOCATE, .help = REQUANTIZE,
     .symptom = "unsupported zero-point value in XNNPACK delegate"},
    {"xnnpack/same-quantization",
     "Where XNNPACK copies quantized numbers, the result has exactly the input's scale and zero "
     "point.",
     REFUSED_AT_ALLOCATE,
     .help = "give both the same parameters, and add a QUANTIZE after the node",
     .symptom = "failed to delegate node; TfLiteXNNPackDelegate failed to prepare"},
    {"xnnpack/multiplier",
     "In a quantized layer, input scale times filter scale over output scale is below 256 in "
     "every channel.",
     REFUSED_AT_ALLOCATE,
     .help = "the result's range is far too narrow; quantize again with a representative "
             "dataset" OR_PLAIN,
     .symptom = "failed to create XNNPACK runtime"},
    {"xnnpack/bias-scales",
     "The filter and the bias of a convolution, or of a uint8 FULLY_CONNECTED, both have one "
     "scale, or both one for each channel.",
     REFUSED_AT_ALLOCATE,
     .help = "give the bias as many scales as the filter, each times the input scale" OR_PLAIN,
     .symptom = "failed to delegate CONV_2D node"},
    {"xnnpack/channels",
     "A convolution's input has the channels that XNNPACK has planned for, from depth_multiplier "
     "or from the input's stored shape. The plain kernels read neither.",
     REFUSED_AT_ALLOCATE, .help = "correct depth_multiplier or the stored shape" OR_PLAIN,
     .symptom = "XNNPack delegate failed to reshape runtime"},
    {"xnnpack/partial-row",
     "The input of a FULLY_CONNECTED makes whole rows as long as the filter's.",
     REFUSED_AT_ALLOCATE,
     .help = "feed the input size that the model was trained for, or correct the filter's shape",
     .symptom = "XNNPack delegate failed to reshape runtime"},
    {"xnnpack/window",
     "With VALID padding, the window fits in the input. Otherwise XNNPACK makes up the elements "
     "that are missing, and gives one result where there is none.",
     WRONG_RESULTS, .help = "feed a larger input, shrink the window, or use SAME padding"},
    {"xnnpack/output-shape",
     "A TRANSPOSE_CONV's output_shape follows from its input. XNNPACK goes by the input.",
     .severity = WARNING,
     .help = "correct output_shape, or compute it from the input's shape; the plain kernel "
             "refuses this node"},
    {"xnnpack/fed-size",
     "An input of the model that goes straight to a TRANSPOSE_CONV with SAME padding has the size "
     "that output_shape calls for. Otherwise XNNPACK leaves the node to a kernel that refuses it.",
     REFUSED_AT_ALLOCATE, .help = "compute output_shape from the input's shape"},
    {"xnnpack/spare-bias",
     "A convolution's bias has no more elements than there are output channels. XNNPACK ignores "
     "the rest.",
     .severity = WARNING,
     .help =
         "give the bias one element for each output channel; the plain kernel refuses this node"},
    {"xnnpack/computed-weights",
     "The int8 weights of a FULLY_CONNECTED or of a hybrid layer are stored as they are used. "
     "XNNPACK refuses others, or in a BATCH_MATMUL takes them for zeros.",
     REFUSED_AT_ALLOCATE,
     .help = "store the weights as a dense constant, or dequantize them first" OR_PLAIN,
     .symptom = "failed to delegate FULLY_CONNECTED node"},
    {"xnnpack/half-bias",
     "The bias of a hybrid layer does not come from a float16 constant, which XNNPACK passes to "
     "the layer as it is.",
     REFUSED_AT_ALLOCATE, .help = "store the bias as float32" OR_PLAIN,
     .symptom = "failed to delegate FULLY_CONNECTED node"},
    {"xnnpack/empty",
     "No image, matrix or list of classes that XNNPACK works on is empty. It refuses one, or "
     "for an empty batch leaves the result's shape unset.",
     .help = "find the earlier node that leaves no elements" OR_PLAIN,
     .symptom = "XNNPack delegate failed to reshape runtime; failed to get resize output tensor"},
    {"xnnpack/slice-end",
     "No end of a STRIDED_SLICE is 0 unless end_mask marks it. XNNPACK takes 0 for the end of the "
     "axis, where it means the start.",
     WRONG_RESULTS, .help = "set the bit in end_mask if the rest of the axis is meant" OR_PLAIN},
    {"xnnpack/unpacked-size",
     "What DEQUANTIZE or DENSIFY makes of a constant is stored with as many elements as that has.",
     WRONG_RESULTS, .help = "store the tensor's shape in the file" OR_PLAIN,
     .symptom = "XNNPack delegate failed to reshape runtime"},
    {"xnnpack/unpacked",
     "What DEQUANTIZE or DENSIFY makes of a constant is no output of a graph, and does not pass "
     "through both to a plain kernel. XNNPACK takes it for a weight and never writes it, so the "
     "run fails or reads stale memory.",
     .help = "store it as a dense float32 constant" OR_PLAIN,
     .symptom = "failed to setup XNNPACK runtime"},
    {0},
};

static const Override overrides[] = {
    // XNNPACK has a rule of its own for each of these.
    {"zero-point-range", WAIVED},
    {"not-rescaled", WAIVED},
    {"filter-scale", WAIVED},
    {"zero-scales", WAIVED},
    {"window", WAIVED},
    {"empty-result", WAIVED},
    // These are limits of the plain kernels.
    {"activation-range", WAIVED},
    {"channel-scales", WAIVED},
    {"hybrid-batches", WAIVED},
    {"patches", WAIVED},
    {"padding-size", WAIVED},
    // It does not look at these.
    {"bias-scale", TOLERATED},
    {"bias-length", OUT_OF_BOUNDS},
    {0},
};

static const Target overlay = {
    .name = "litert with XNNPACK",
    .dialects = DIALECTS(&tflite_dialect),
    .base = &litert_target,
    .kernels =
        KERNELS(xnnpack_layer_kernels, xnnpack_movement_kernels, xnnpack_elementwise_kernels),
    .overrides = overrides,
    .reference = true,
};

const Delegate xnnpack_delegate = {
    .name = "xnnpack",
    .since = EDGE_2_4_1,
    .place = xnnpack_place,
    .overlay = &overlay,
};
