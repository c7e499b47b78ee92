// What every file of TOSA operators includes.
#ifndef NNVET_DIALECTS_TOSA_OPS_H
#define NNVET_DIALECTS_TOSA_OPS_H

#include "base/real.h"
#include "check/digest.h"
#include "dialects/tosa/conformance.h"
#include "shapes/contents.h"

#define INTS (I8 | I16 | I32)
#define FLOATS (F16 | F32)
#define FP8S (F8E4M3 | F8E5M2)
// The floats that sums of products take in any mixture, in the draft.
#define NARROW_FLOATS (FP8S | F16 | BF16 | BS32_TYPES)
// Values whose scales are a tensor of their own.
#define BLOCK_VALUES (FP8S | F6E2M3 | F6E3M2 | F4E2M1 | MXINT8)

enum {
  INT16_OF_INT = PRO_INT | EXT_INT16,
  INT4_OF_INT = PRO_INT | EXT_INT4,
  BF16_OF_FP = PRO_FP | EXT_BF16,
  E4M3_OF_FP = PRO_FP | EXT_FP8E4M3,
  E5M2_OF_FP = PRO_FP | EXT_FP8E5M2,
  INT64_OF_BOTH = TOSA_PROFILES | EXT_INT64,
  MX_OF_FP = PRO_FP | EXT_MX_COMMON,
};

// clang-format off
#define FLOAT_ROWS {FLOATS, .needs = PRO_FP}, {BF16, .needs = BF16_OF_FP}
#define FP8_ROWS \
  {F8E4M3, .needs = E4M3_OF_FP, .since = TOSA_1_0}, {F8E5M2, .needs = E5M2_OF_FP, .since = TOSA_1_0}
#define INT64_ROW {I64, .needs = INT64_OF_BOTH, .since = TOSA_1_1}
// In the draft, a node also needs the extension of each type that it has.
#define BS32_ROW {BS32_TYPES, .needs = PRO_FP, .since = TOSA_1_1}
#define BLOCK_PART_ROW {(BLOCK_VALUES & ~FP8S) | F8E8M0, .needs = PRO_FP, .since = TOSA_1_1}

// 0.80 has attributes where 1.0 has these operands.
#define ONE_NUMBER(name, of_type) \
  {(name), (of_type), EXACTLY(1), .early = true, .since = TOSA_1_0}
// That of a block-scaled type is f32, so in the draft `check_zero_point` sees to its type.
#define FACTOR_ZERO_POINT(name, of_type) \
  {(name), (of_type), EXACTLY(1), .early = true, .since = TOSA_1_0, .before = TOSA_1_1}, \
  {(name), 0, EXACTLY(1), .early = true, .since = TOSA_1_1}
#define LIST_OF_SIZES(name) {(name), SIZES, EXACTLY(1), .early = true, .since = TOSA_1_0}

#define NAN_MODE {"nan_mode", BETWEEN(1, 2), .since = TOSA_1_0}
// clang-format on

// Rows that several families share (rows.c).
extern const Operand tosa_input[];
extern const Operand tosa_output[];
extern const Attr tosa_nan_attrs[];
extern const TypeRow tosa_float_types[];
extern const TypeRow tosa_logical_types[];

// The types that a constant can have (data.c).
extern const TypeRow tosa_held_types[];

// What SLICE and SLICE_SHAPE share (layout.c).
void expect_slice_inside(Check *c, Dim whole, Dim start, Dim size);
extern const Rule tosa_slice_rules[];

// Each of these reads an attribute in 0.80, and an operand since 1.0 (parameters.c).
Ints parameter_list(Check *c, const char *name);
// Reports `parameter-length` unless it has so many items. Returns an unknown list after that.
Ints parameter_list_of(Check *c, const char *name, Dim count);
Dim parameter(Check *c, const char *name);
// Reports `zero-point` unless it is 0 or `owner` is i8, and `type` unless its type suits `owner`.
void check_zero_point(Check *c, const char *name, Tensor owner);

// The ends of the range of i8, i16 or i32, and unknown for other types. 0.80 needs them, since its
// attributes are wider than the tensors that they go with.
Dim least_of_type(TypeSet type);
Dim most_of_type(TypeSet type);

// TOSA counts axes from the front only.
Dim tosa_axis(Check *c, Dim count);

// The type in which convolutions and pools add up their terms (accumulator.c).

// Reports `accumulator` unless acc_type is in the W column of the operands' type row.
void check_accumulator(Check *c);

extern const Rule tosa_accumulator_rule;

// The window that convolutions and pools slide along each spatial axis (window.c).

typedef struct {
  Ints pad; // before and after, for each axis
  Ints stride;
} Sliding;

// Both read `pad` and `stride`. The second is for two axes.
Sliding sliding_in_attributes(Check *c);
Sliding sliding_in_operands(Check *c);
// Reads an operand with a number of at least 1 for each of two axes. It is unknown after a finding.
Ints window_operand(Check *c, const char *name);

// The result's size along a spatial axis, counted from 0. Weighs the padding and the stride against
// the level. Reports `window`.
Dim tosa_slide_window(Check *c, Shape x, const Sliding *sliding, int64_t axis, Dim span);

extern const Rule tosa_window_rule;
extern const Rule tosa_window_operand_rule;

// Values that have a scale for each block along their last axis (blocks.c).

// The shape of the scales for values of this shape. Reports `whole-blocks`.
Shape scales_for(Check *c, Arg owner, Shape values);
// Both name an input. Also reports `scale-shape`, and does nothing after an error.
void check_scales(Check *c, const char *values, const char *scales);
// Reports `whole-blocks` for the operands that have a BS32 type.
void check_scaled_operands(Check *c);

extern const Attr tosa_block_attrs[];
// For the form of an operator that takes no scales.
bool takes_no_scales(const Op *unscaled, const Node *node);
extern const Attr tosa_no_block_attrs[];
extern const TypeRow tosa_block_value_types[];
extern const Rule tosa_scale_shape_rule;

// Each family's file lists its operators, ending in NULL.
extern const Op *const tosa_convolution_ops[];
extern const Op *const tosa_pooling_ops[];
extern const Op *const tosa_matrix_ops[];
extern const Op *const tosa_fourier_ops[];
extern const Op *const tosa_binary_ops[];
extern const Op *const tosa_unary_ops[];
extern const Op *const tosa_reduction_ops[];
extern const Op *const tosa_layout_ops[];
extern const Op *const tosa_indexing_ops[];
extern const Op *const tosa_resize_ops[];
extern const Op *const tosa_conversion_ops[];
extern const Op *const tosa_control_ops[];
extern const Op *const tosa_data_ops[];
extern const Op *const tosa_shape_ops[];

#endif
