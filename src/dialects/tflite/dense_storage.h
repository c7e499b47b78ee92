// The special ways in which FULLY_CONNECTED's filter can be stored. Each has a kernel of its own.
#ifndef NNVET_DIALECTS_TFLITE_DENSE_STORAGE_H
#define NNVET_DIALECTS_TFLITE_DENSE_STORAGE_H

#include "dialects/tflite/weights.h"

// Whether a hybrid layer goes to the kernel that keeps 4-bit weights packed. `rows` is how many
// rows the input has, here and below.
bool uses_packed_kernel(const Layer *layer, Dim rows);

// Reports `sparse-format`.
void check_sparse_filter(Check *c, const Layer *layer);
// Reports `shuffled`, `missing-bias` and `workspace`.
void check_shuffled_filter(Check *c, const Layer *layer, Dim rows);
// Reports `blockwise`.
void check_blockwise_filter(Check *c, const Layer *layer, Dim rows);
// For a node that has a quant_spec. Reports `quant-spec`.
void check_quant_spec(Check *c, Layer *layer, Array spec);

#endif
