// TFLite Micro's own rules, and what it does with a model that breaks one of the shared rules.
#include "targets/tflm/kernels.h"

#define FIX_SIZES "convert the model with a fixed input shape, batch included"
#define REFRESH_SHAPES FIX_SIZES "; tflm computes no shapes, and sizes each buffer by the file"
#define TO_MICRO_TYPES                                                                             \
  "give this layer the types that `nnvet explain OPERATOR` lists for tflm; most take f32 and int8"

const Rule tflm_rules[] = {
    {"hybrid", "A layer with float activations has float weights.", REFUSED_AT_ALLOCATE,
     .help = "this is dynamic-range quantization. Convert with a representative dataset, so that "
             "activations are int8 too; or with no optimizations, for f32 weights that take 4 "
             "times the room of int8",
     .symptom = "Hybrid models are not supported on TFLite Micro"},
    {"stale-shape",
     "A result is declared with the shape that its inputs call for. This one has the right size, "
     "so only a build with assertions can abort on it.",
     .severity = WARNING, .help = "declare the result with the expected shape",
     .repair = DECLARE_OTHER_SHAPE},
    {"declared-rank",
     "Where the kernel computes a result's sizes, they fit the declared rank, which it keeps.",
     OUT_OF_BOUNDS, .help = FIX_SIZES, .repair = DECLARE_SHAPE},
    {"declared-size",
     "Where the kernel computes a result's sizes, the declared ones have room for them. The "
     "application still gets the declared number of bytes for an output.",
     WRONG_RESULTS, .help = FIX_SIZES,
     .symptom = "orig_size != NumElements(output); new_dims_size <= output->bytes",
     .repair = DECLARE_SHAPE},
    {"declared-input",
     "The input of CEIL, EXP or ROUND is declared with as many elements as the result.",
     REFUSED_AT_ALLOCATE, .help = "declare the input with the shape that its node gives it",
     .symptom = "output->bytes != input->bytes"},
    {"wide-paddings", "Paddings are i32, which is how the kernel reads them.", REFUSED_AT_ALLOCATE,
     .help = "make them int32 in the source model", .symptom = "output_dim != expected_dim"},
    {"no-elements", "No dimension of a result is 0, which the interpreter takes for a dynamic one.",
     REFUSED_AT_ALLOCATE, .help = FIX_SIZES ", and remove empty tensors",
     .symptom = "has dynamic tensor; Dynamic tensors are not supported"},
    {"rank-overrun",
     "A tensor has no more dimensions than the kernel has room for, which is 6 for most. A build "
     "with assertions aborts, and any other overwrites its stack.",
     OUT_OF_BOUNDS, .help = "merge dimensions in the source model, with a reshape around the node"},
    {"first-scale", "A tensor has one scale where the kernel applies the first to every channel.",
     WRONG_RESULTS, .help = "quantize this tensor with one scale, not per channel"},
    {"pad-value",
     "A tensor that gets padding has the zero point 0 where the kernel pads with another number "
     "than the zero point.",
     WRONG_RESULTS,
     .help = "pad with a PADV2 first, or use a dilated convolution in place of SPACE_TO_BATCH_ND"},
    {"option-ignored", "An option that the kernel does not read makes no difference to the result.",
     WRONG_RESULTS, .help = "write the layer without this option in the source model"},
    {"uncalled-scratch",
     "A kernel that asks for a scratch buffer is in a graph that is called, since the planner "
     "sizes no others.",
     CRASHES, .help = "remove the graph"},

    {"operator/stray-options", "A builtin operator has no custom options, not even empty ones.",
     REFUSED_AT_ALLOCATE, .help = "remove custom_options from the node",
     .symptom = "Unsupported behavior: found builtin operator with custom options",
     .traits = ABOUT_OPERATOR},
    {"operator/intermediate", "A node's intermediate tensors have no elements.",
     REFUSED_AT_ALLOCATE, .help = "give them the shape [0]; they only carry scales",
     .symptom = "Does not support intermediate tensor with non-zero size",
     .traits = ABOUT_OPERATOR},
    {"tensor/size",
     "Unless a kernel replaces it, a stored shape has no negative size, and takes less than 2 GiB.",
     .help = FIX_SIZES, .symptom = "Failed to resize buffer; Dynamic tensors are not supported"},
    {"tensor/unsupported-type",
     "Each tensor, used or not, has a type whose size the planner knows.", REFUSED_AT_ALLOCATE,
     .help = "remove strings, variants, i2 and u4 from the source model"},
    {"tensor/appended-data", "Constants lie inside the FlatBuffer. The others are left unset.",
     WRONG_RESULTS, .help = "save the model without buffer offsets"},
    {"tensor/no-zero-point", "A tensor with scales has a zero point. One serves all its channels.",
     .help = "write a zero point of 0"},
    {"plan/count", "OfflineMemoryAllocation metadata counts the tensors of all graphs.",
     REFUSED_AT_ALLOCATE, .help = "plan again after editing the model, or remove the metadata",
     .symptom = "Nbr of offline buffer offsets in metadata not equal nbr tensors"},
    {"plan/offsets", "OfflineMemoryAllocation metadata has an offset, or -1, for each tensor.",
     OUT_OF_BOUNDS, .help = "plan again, or remove the metadata"},
#ifndef NNVET_GATE
    {"ethos-u/payload", "An ethos-u node's first input is a whole payload for the Ethos-U driver.",
     REFUSED_AT_INVOKE, .help = "compile the model with Vela again, and do not edit the result",
     .symptom =
         "Custom Operator Payload; Unsupported driver_action_command; Failed to invoke inference"},
    {"ethos-u/configuration",
     "All ethos-u nodes are compiled for one Ethos-U that exists, which with --npu is that one.",
     REFUSED_AT_INVOKE,
     .help = "compile the model with Vela again, with the board's NPU as "
             "--accelerator-config",
     .symptom = "NPU config mismatch; NPU arch mismatch"},
    {"ethos-u/region-size",
     "The weights and the scratch tensors of an ethos-u node have room for what its commands "
     "address.",
     OUT_OF_BOUNDS, .help = "compile the model with Vela again, and do not edit the result"},
#endif
    {0},
};

const Override tflm_overrides[] = {
    // The interpreter runs no verifier, and checks few indices.
    {"file/truncated", CRASHES},
    {"file/damaged", CRASHES},
    {"file/incomplete", CRASHES},
    {"file/index", CRASHES},
    {"file/type", REFUSED_AT_ALLOCATE},
    {"file/custom-options", CRASHES},
    {"file/external-data", WRONG_RESULTS, .help = "save the model with its weights inside"},
    {"file/alignment", .waived = true},
    {"operator/custom", REFUSED_AT_ALLOCATE,
     .help = "register a kernel with AddCustom(), or AddEthosU() for ethos-u, and pass that source "
             "with --resolver"},
    {"operator/custom-flex", REFUSED_AT_ALLOCATE,
     .help = "rewrite the layer with builtin operators; tflm has no Flex delegate"},
    {"operator/unsupported", REFUSED_AT_ALLOCATE,
     .help = "write the layer with other operators, or register a kernel of your own and pass "
             "that source with --resolver"},
    {"operator/unknown", REFUSED_AT_ALLOCATE},
    {"operator/unregistered", REFUSED_AT_ALLOCATE},
    {"operator/resolver-full", REFUSED_AT_ALLOCATE},
    {"memory/arena", REFUSED_AT_ALLOCATE},

    // `tensor/size` and `tensor/no-zero-point` take the place of these two.
    {"tensor/dimension", .waived = true},
    {"tensor/zero-point-count", .waived = true},
    {"tensor/data-size", OUT_OF_BOUNDS},
    {"tensor/variable", WRONG_RESULTS, WARNING},
    // Only layers read these, and only those of their filters.
    {"tensor/quantized-dimension", .severity = WARNING},
    {"tensor/scale-count", .severity = WARNING},

    {"graph/no-source", WRONG_RESULTS},
    {"graph/order", WRONG_RESULTS},
    {"graph/cycle", WRONG_RESULTS},
    {"graph/two-producers", WRONG_RESULTS},
    {"graph/constant-written", CRASHES},
    {"graph/input-written", WRONG_RESULTS},
    {"graph/output-not-written", WRONG_RESULTS},

    {"unsupported-type", REFUSED_AT_INVOKE, .help = TO_MICRO_TYPES},
    {"unsupported-rank", REFUSED_AT_ALLOCATE},
    {"unsupported-option", REFUSED_AT_ALLOCATE},
    {"constant", REFUSED_AT_ALLOCATE,
     .help = FIX_SIZES ", so that this operand folds to a constant"},
    {"state", REFUSED_AT_ALLOCATE},
    {"sparse", OUT_OF_BOUNDS, .help = "convert the model with dense weights"},
    {"broadcast", OUT_OF_BOUNDS},
    {"result-shape", OUT_OF_BOUNDS, .help = REFRESH_SHAPES},
    {"result-type", EFFECT_UNSTATED,
     .help = "correct the declared type, by which tflm sizes the buffer"},
    {"recursion", CRASHES},

    {"same-quantization", WRONG_RESULTS, WARNING},
    {"not-rescaled", WRONG_RESULTS, WARNING},
    {"activation-ignored", WRONG_RESULTS, WARNING},
    {"multiplier", CRASHES},
    {"spare-bytes", .waived = true},
    {"bias-length", OUT_OF_BOUNDS},
    {"bias-scale", REFUSED_AT_ALLOCATE},
    {"bias-type", .waived = true},
    {"patches", .waived = true},
    {0},
};

const Override tflm_checks_types[] = {
    {"unsupported-type", REFUSED_AT_ALLOCATE, .help = TO_MICRO_TYPES},
    {0},
};

const Override tflm_checks_shape[] = {
    {"result-shape", REFUSED_AT_ALLOCATE, .help = REFRESH_SHAPES},
    {0},
};

const Override tflm_checks_types_and_shape[] = {
    {"unsupported-type", REFUSED_AT_ALLOCATE, .help = TO_MICRO_TYPES},
    {"result-shape", REFUSED_AT_ALLOCATE, .help = REFRESH_SHAPES},
    {0},
};

const Override tflm_resizes[] = {
    {"unsupported-type", REFUSED_AT_ALLOCATE, .help = TO_MICRO_TYPES},
    {"result-shape", .severity = WARNING},
    {0},
};
