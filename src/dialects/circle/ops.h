// What every file of Circle's own operators includes.
#ifndef NNVET_DIALECTS_CIRCLE_OPS_H
#define NNVET_DIALECTS_CIRCLE_OPS_H

#include "dialects/tflite/ops.h"

#define CIRCLE_TYPES (ANY_TYPE & ~(I2 | F8E4M3 | F8E5M2 | FOREIGN_TYPES))
#define FLOAT_TYPES (F32 | F16 | BF16 | F64)
#define FOUR_BIT_TYPES (I4 | U4)
// Types whose numbers mean nothing without quantization parameters, unless they are plain integers.
#define SCALED_TYPES (QUANTIZED_TYPES | FOUR_BIT_TYPES | MX_TYPES)
// The types that ONE's tools give to real-valued activations.
#define REAL_TYPES (FLOAT_TYPES | SCALED_TYPES)
#define INDEX_TYPES (I32 | I64)
#define NUMBER_TYPES (REAL_TYPES | INDEX_TYPES)

// Reports `quantization` unless each input and result of a scaled type has usable parameters,
// indices aside. If none has any, those of the `plain` types pass as plain integers.
void expect_scales_unless_plain(Check *c, TypeSet plain);
static inline void expect_all_scales(Check *c) { expect_scales_unless_plain(c, 0); }

// Each family's file lists its operators, ending in NULL.
extern const Op *const circle_normalization_ops[];
extern const Op *const circle_bcq_ops[];
extern const Op *const circle_sequence_ops[];
extern const Op *const circle_calls_ops[];
extern const Op *const circle_tensorflow_ops[];
extern const Op *const circle_onnx_ops[];

#endif
