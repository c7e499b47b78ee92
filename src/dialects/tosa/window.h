// The window that convolutions and pools slide along each spatial axis.
#ifndef NNVET_DIALECTS_TOSA_WINDOW_H
#define NNVET_DIALECTS_TOSA_WINDOW_H

#include "dialects/tosa/ops.h"

// The result's size along a spatial axis, counted from 0. Reads `pad` and `stride`, and weighs them
// against the level. Reports `window`.
Dim tosa_slide_window(Check *c, Shape x, int64_t axis, Dim span);

extern const Rule tosa_window_rule;

#endif
