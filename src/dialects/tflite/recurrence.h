// What the RNN, SVDF and LSTM operators share.
#ifndef NNVET_DIALECTS_TFLITE_RECURRENCE_H
#define NNVET_DIALECTS_TFLITE_RECURRENCE_H

#include "dialects/tflite/ops.h"

// Old converters stored signed weights in u8 tensors, so kernels read both as i8.
#define BYTE_WEIGHTS (I8 | U8)
#define WEIGHT_TYPES (F32 | BYTE_WEIGHTS)

extern const Rule weight_shape_rule;
extern const Rule input_size_rule;
extern const Rule state_shape_rule;
extern const Rule weight_quantization_rule;
extern const Rule optional_inputs_rule;
extern const Rule aux_input_rule;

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

// All that SVDF asks of shapes, and its result's.
void infer_svdf(Check *c, Shape stored_bias, Shape state);

#endif
