// ONNX Runtime with its CPU provider.
#include "targets/ort/optimizer/optimizer.h"
#include "targets/ort/ort.h"
#include "targets/targets.h"

#define NEWER_RUNTIME "use a newer runtime, or "
#define UNOPTIMIZED "; or set graph_optimization_level to ORT_DISABLE_ALL"

static const Rule rules[] = {
    {"release/ir-version", "The release reads the model's IR version.", REFUSED_AT_LOAD,
     .help = NEWER_RUNTIME "lower ir_version, which is safe if the model has no type that is newer",
     .symptom = "Unsupported model IR version; max supported IR version",
     .repair = LOWER_IR_VERSION},
    {"release/opset", "The release takes each opset that the model imports, used or not.",
     REFUSED_AT_LOAD,
     .help = NEWER_RUNTIME "export with an older opset, or convert with onnx.version_converter",
     .symptom = "only *guarantees* support for models stamped with official released onnx opset "
                "versions; is under development"},
    {"release/custom-operator",
     "The release named in --target ort@RELEASE has each of the runtime's own operators.",
     REFUSED_AT_LOAD, .help = NEWER_RUNTIME "optimize the model with the release that will run it",
     .symptom = "is not a registered function/op"},
    {"operator/custom-provider", "The CPU provider has each of the runtime's own operators.",
     REFUSED_AT_LOAD,
     .help = "optimize the model for the CPU; or run it with the provider that it was made for, "
             "and pass --ignore operator/custom-provider",
     .symptom = "Could not find an implementation for",
     .traits = ABOUT_OPERATOR | APPLICATION_SUPPLIES},
    {"pad-size",
     "A pool's padding is smaller than its kernel, whatever the dilation, and a reflection than "
     "its axis.",
     REFUSED_AT_LOAD, .help = "pad with a Pad node before the pool",
     .symptom = "Pad should be smaller than kernel; exceeds maximum allowed"},
    {"dilated-padding",
     "A convolution or a pool with dilations does not leave its padding to auto_pad.",
     REFUSED_AT_INVOKE, .help = "write the padding out in pads",
     .symptom = "Dilation not supported for AutoPadType::SAME_UPPER or AutoPadType::SAME_LOWER",
     .repair = WRITE_PADS},
    {"negative-padding",
     "A pool with auto_pad SAME needs no negative padding, as it does where the window is shorter "
     "than the stride and the input leaves more than a window after the last stride.",
     REFUSED_AT_INVOKE, .help = "set auto_pad to VALID, or write a window of 1 as a Slice",
     .symptom = "padding values must be non-negative", .traits = KERNEL_LIMIT},
    {"base-values",
     "A tree ensemble has a base value for each class or target, or none. Two classes may share "
     "one.",
     REFUSED_AT_LOAD, .help = "repeat the value for each class or target",
     .symptom = "base_values should have 0 or", .traits = KERNEL_LIMIT},
    {"shared-node",
     "One branch leads to each node of a tree. Before TreeEnsemble, true branches may share one.",
     REFUSED_AT_LOAD, .help = "give each branch its own copy of the nodes below it",
     .symptom = "False node must always be the next node; contains a cycle or shared internal node",
     .traits = KERNEL_LIMIT},
    {"stale-operand",
     "The loader can combine the inputs as they are declared. It goes by a stale declaration "
     "wherever it cannot infer a size itself.",
     REFUSED_AT_LOAD, .help = "correct the declarations with `nnvet fix`, or drop value_info",
     .symptom = "Incompatible dimensions; Can't merge shape info; All inputs to Concat must have "
                "same rank",
     .traits = SPANS_NODES},
    {"fusion", "A model has at most one normalization that is written out in f16.", REFUSED_AT_LOAD,
     .severity = WARNING,
     .help = "keep the normalization in f32, or set graph_optimization_level to ORT_DISABLE_ALL",
     .symptom = "Attempting to get index by a name which does not exist:InsertedPrecisionFreeCast"},
    {"fused-operands",
     "Where the optimizer joins several nodes into one, that one takes their operands. It "
     "broadcasts less than they do, and mixes no types.",
     REFUSED, .help = "give the operands one type and the length of the last axis" UNOPTIMIZED,
     .symptom = "Optype (LayerNormalization) bound to different types; Scale and (optional) bias "
                "must match; Last dimension of gamma and input does not match; bias tensor's "
                "element count must equal; epsilon_ >= 0 was false",
     .traits = SPANS_NODES},
    {"replaced-kernel",
     "The kernel takes the node. One that it refuses runs only if the optimizer replaces it, as it "
     "often does among such neighbours, or drops it since only its shape is read.",
     .severity = WARNING, .help = "correct the node, so that the model runs unoptimized too"},
    {"empty-pool",
     "A pool of f32 images whose channels are a multiple of 8 has a result with rows. The "
     "optimizer gives it to a kernel for blocks of 8 channels, or of 16 with AVX-512.",
     CRASHES, .help = "use a larger input, or more padding", .traits = KERNEL_LIMIT},
    {"optimizer/signed-pair",
     "From opset 21 on, an i8 QuantizeLinear with a zero point sets no output_dtype, and one "
     "follows each node that only moves dequantized i8 numbers. The optimizer fails otherwise on "
     "x86, though not on Arm.",
     REFUSED_AT_LOAD,
     .help = "quantize activations to u8, or export with opset 20; or set "
             "session.qdqisint8allowed to 1, and pass --ignore optimizer/signed-pair",
     .symptom = "output_dtype INT8 does not match y_zero_point type UINT8", .traits = SPANS_NODES},
    {"optimizer/possible-signed-pair",
     "As for optimizer/signed-pair, where the outcome depends on whether the optimizer cancels "
     "transpositions, or joins the nodes that follow.",
     REFUSED_AT_LOAD, .severity = WARNING,
     .help = "quantize activations to u8, or set session.qdqisint8allowed to 1"},
    {"optimizer/group-types",
     "Around a node that the optimizer joins with its DequantizeLinear and QuantizeLinear nodes, "
     "the scales are f32 and the factors of a product have 8 bits.",
     REFUSED_AT_LOAD, .help = "quantize again with f32 scales and 8-bit weights" UNOPTIMIZED,
     .traits = SPANS_NODES},
    {"optimizer/pool-scale",
     "The DequantizeLinear and QuantizeLinear around an AveragePool have scalars for their scales "
     "and zero points, and those around a pool of whole images have positive scales. The optimizer "
     "joins the three into a node that takes nothing else.",
     REFUSED,
     .help = "store each with the shape [], not [1], and make the scales positive" UNOPTIMIZED,
     .symptom = "Scale and Zero-point must be a scalar; QLinearGlobalAveragePool parameter out of "
                "computation range",
     .traits = SPANS_NODES},
    {"optimizer/pool-dilations",
     "An AveragePool between DequantizeLinear and QuantizeLinear does not set dilations. The "
     "optimizer joins the three into a node that lacks the attribute.",
     REFUSED_AT_LOAD, .help = "remove dilations if each is 1" UNOPTIMIZED,
     .symptom = "Unrecognized attribute: dilations for operator QLinearAveragePool",
     .traits = SPANS_NODES},
    {"dropped-window",
     "Before opset 22, no window of a pool with ceil_mode starts in the padding. The loader plans "
     "for one more result than the kernel gives, so a later node can fail.",
     .severity = WARNING, .help = "export with opset 22 or later, or set ceil_mode to 0"},
    {"disputed-flag",
     "A reduction's flags are 0 or 1. The loader, the optimizer and the kernel read any other "
     "number differently, so a later node can fail.",
     .severity = WARNING, .help = "set it to 0 or 1"},
    {"empty-image", "A pool's input and a convolution's result are empty only if their batch is.",
     REFUSED_AT_INVOKE, .help = "feed a larger input; an earlier layer has left nothing of it",
     .symptom = "Invalid input shape. Only N can be zero"},
    {"empty-input",
     "The last input of DFT, LayerNormalization, MaxUnpool or Squeeze is no empty name. The first "
     "two crash on one.",
     REFUSED_AT_INVOKE, .help = "drop the empty name from the node's inputs",
     .symptom = "Axes input is null"},
    {"interpolated-axes",
     "Linear resizing takes 2 to 5 axes, and cubic 2 or 4. Of 4 or 5, the batch and the channels "
     "keep their size.",
     REFUSED, .help = "reshape to [N,C,H,W] around the node, and resize only H and W",
     .symptom = "'Linear' mode only supports; 'Cubic' mode only supports"},
    {0},
};

static const Override overrides[] = {
    {"graph/untyped", .severity = WARNING},
    {"graph/order", .severity = WARNING, .help = "sort the nodes; other tools need that"},
    {"graph/unlisted-initializer", .severity = WARNING},
    {"graph/repeated-initializer", .severity = WARNING},
    {"operator/runtime-only", .severity = WARNING},
    {"operator/not-imported", .severity = WARNING, .guests_only = true,
     .help = "add the domain to opset_import; the runtime assumes its own, but other tools do not"},
    {"graph/text-encoding", .severity = WARNING},
    {"graph/repeated-metadata", .severity = WARNING},
    {"graph/unnamed-value", .severity = WARNING},
    {"graph/function-attributes", .severity = WARNING},
    {"graph/function-opset", .severity = WARNING},
    {"operator/long-domain", .severity = WARNING},
    {"tensor/value-fields", .severity = WARNING},
    {"tensor/external-length", .severity = WARNING},
    {"result-shape", .severity = WARNING,
     .help = "correct the declaration, or drop value_info; the runtime warns, and can then "
             "fail at a later node, whose shape or buffer it plans by it"},
    // The checker refuses these, and the runtime passes over them.
    {"Constant/attr-unknown", .severity = WARNING},
    {"STFT/attr", .severity = WARNING},
    // No release takes such a model, which the rules about releases say.
    {"graph/newer-ir", .waived = true},
    {"graph/returned-input", REFUSED_AT_LOAD, .severity = ERROR},
    {"tensor/empty-raw-data", REFUSED_AT_LOAD, .severity = ERROR},
    {"tensor/external-key", REFUSED_AT_LOAD, .severity = ERROR},
    {"outer-output", REFUSED_AT_LOAD},
    {"graph/untyped-input", REFUSED_AT_LOAD},
    {"operator/undefined", REFUSED_AT_LOAD},
    {"operator/custom", REFUSED_AT_LOAD,
     .help = "register the operator's library with the session, then pass --ignore "
             "operator/custom"},
    {"operator/unsupported", REFUSED_AT_LOAD,
     .help = "export with an opset in which it runs, or write the layer with other operators"},
    {"unsupported-type", REFUSED_AT_LOAD, .help = "put Cast nodes around the operator"},
    {"unsupported-option", REFUSED_AT_LOAD},
    {"unsupported-rank", REFUSED_AT_INVOKE},
    {0},
};

const Target ort_target = {
    .name = "ort",
    .summary = "ONNX Runtime 1.32 with its CPU provider",
    .evidence = "its kernels are listed from the x86-64 wheel, and compared with what that loads",
    .dialects = DIALECTS(&onnx_dialect),
    .base = &onnx_target,
    .kernels = KERNELS(ort_kernel_limits, ort_window_kernels, ort_quantized_kernels,
                       ort_attention_kernels, ort_ml_kernels),
    .overrides = overrides,
    .rules = rules,
    .hosts_guests = true,
    .history = &ort_history,
    .check_node = ort_check_node,
    .excuse_kernel = ort_excuse_kernel,
    .check_model = ort_check_stamps,
    .finish_model = ort_check_quantized,
    .runnable_types = ort_runnable_types,
    .report_unchecked = ort_report_unchecked,
    .uncalled_graphs = UNCALLED_SKIPPED,
    .shapes = SHAPES_BINDING,
};
