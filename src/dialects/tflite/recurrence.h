// What the RNN, SVDF and LSTM operators share.
#ifndef NNVET_DIALECTS_TFLITE_RECURRENCE_H
#define NNVET_DIALECTS_TFLITE_RECURRENCE_H

#include "dialects/tflite/ops.h"

// Old converters stored signed weights in u8 tensors, so kernels read both as i8.
#define BYTE_WEIGHTS (I8 | U8)
#define WEIGHT_TYPES (F32 | BYTE_WEIGHTS)

#define WEIGHT_SHAPE_RULE                                                                          \
  {                                                                                                \
    "weight-shape", "The weights and biases of a layer agree on its sizes.", REFUSED_AT_ALLOCATE,  \
        .help = "check the order of the inputs, and whether a matrix is transposed",               \
        .symptom = "weights->dims->data[0] !=; bias->dims->data[0] !="                             \
  }
#define INPUT_SIZE_RULE                                                                            \
  {                                                                                                \
    "input-size", "Each step of the input has as many features as the weights have columns.",      \
        REFUSED_AT_ALLOCATE, .help = "reshape the input, or correct the layer before this one",    \
                             .symptom = "weights->dims->data[1] !="                                \
  }
#define STATE_SHAPE_RULE                                                                           \
  {                                                                                                \
    "state-shape", "A state has room for the layer's memory of each item in the batch.",           \
        REFUSED_AT_ALLOCATE,                                                                       \
        .help = "convert with the batch size that you run, since states are never resized; for a " \
                "sequence, check time_major too",                                                  \
        .symptom = "state->dims->data[0] != batch_size; NumElements(output_state) != n_batch"      \
  }
#define WEIGHT_QUANTIZATION_RULE                                                                   \
  {                                                                                                \
    "weight-quantization",                                                                         \
        "Quantized weights have one positive scale and a zero point of 0. The kernel takes a "     \
        "missing "                                                                                 \
        "or per-channel scale as 0, and ignores the zero point.",                                  \
        WRONG_RESULTS, WARNING, .help = "quantize the weights symmetrically and per tensor"        \
  }
#define OPTIONAL_INPUTS_RULE                                                                       \
  {                                                                                                \
    "optional-inputs", "Optional inputs that make up one feature are all present or all absent.",  \
        REFUSED_AT_ALLOCATE,                                                                       \
        .help = "supply the missing tensor, or set the whole group to -1",                         \
        .symptom = "weights_all_or_none; weights_or_none; tensors_consistent; input_gate_bias"     \
  }
#define AUX_INPUT_RULE                                                                             \
  {                                                                                                \
    "aux-input",                                                                                   \
        "An auxiliary input has the steps and batch of the input, and the features that its "      \
        "weights "                                                                                 \
        "take. With no weights, it feeds the backward layer and has the input's whole shape.",     \
        .help = "pass the backward result of the layer before, or set it to -1",                   \
        .symptom = "aux_input->dims->data"                                                         \
  }

// The size that two of three operands share, so that a finding blames the odd one out.
Dim agreed_size(Dim a, Dim b, Dim third);

// `layout` names the dimensions for the message, as in "[units, features]".
void expect_matrix(Check *c, const char *rule, Shape actual, Dim rows, Dim columns,
                   const char *layout);
void expect_vector(Check *c, const char *rule, Shape actual, Dim size, const char *layout);

// Reports `input-size`.
void expect_features(Check *c, Shape x, Dim features);
// Warns of `weight-quantization`. Passes float weights.
void expect_symmetric_weights(Check *c, Tensor weights);
// Reports `optional-inputs` unless both are present or both absent. Returns false if it does.
bool expect_present_like(Check *c, Tensor actual, Tensor like);

// For a sequence, which is [steps, batch, features] or [batch, steps, features] by time_major.
Dim sequence_batch(Check *c, Shape x);

// Reports `aux-input`. `features` is what the auxiliary weights take, if there are any.
void expect_aux_input(Check *c, Shape x, Shape aux, bool weighted, Dim features);

// The results of a bidirectional layer, and their shapes under merge_outputs.
extern const Operand bidirectional_results[];
void infer_bidirectional(Check *c, Shape x, Dim forward_size, Dim backward_size);

#endif
