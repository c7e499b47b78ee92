// What every file of Circle's own operators includes.
#ifndef NNVET_DIALECTS_CIRCLE_OPS_H
#define NNVET_DIALECTS_CIRCLE_OPS_H

#include "dialects/tflite/ops.h"

#define FLOAT_TYPES (F32 | F16 | BF16 | F64)
// The types that ONE's tools give to real-valued activations.
#define REAL_TYPES (FLOAT_TYPES | QUANTIZED_TYPES | I4 | U4 | MX_TYPES)

// Reports `quantization` unless an operand of an 8- or 16-bit integer type has usable scales: one,
// or one for each channel or block.
void expect_scales(Check *c, Tensor t);
// The same for every operand of the node.
void expect_scales_throughout(Check *c);

// Each family's file lists its operators, ending in NULL.
extern const Op *const circle_normalization_ops[];
extern const Op *const circle_bcq_ops[];
extern const Op *const circle_sequence_ops[];
extern const Op *const circle_external_ops[];

#endif
