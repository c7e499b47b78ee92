// The window that convolutions and pools slide along each spatial axis.
#ifndef NNVET_DIALECTS_TOSA_WINDOW_H
#define NNVET_DIALECTS_TOSA_WINDOW_H

#include "dialects/tosa/ops.h"

// The result's size along a spatial axis, counted from 0. Reads `pad` and `stride`, and weighs them
// against the level. Reports `window`.
Dim tosa_slide_window(Check *c, Shape x, int64_t axis, Dim span);

// Reports `accumulator` unless acc_type is in the W column of the operands' type row.
void check_accumulator(Check *c);

extern const Rule tosa_window_rule;
extern const Rule tosa_accumulator_rule;

#endif
