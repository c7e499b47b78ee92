// The window that convolutions and pools slide along each spatial axis.
#ifndef NNVET_DIALECTS_TFLITE_WINDOW_H
#define NNVET_DIALECTS_TFLITE_WINDOW_H

#include "dialects/tflite/ops.h"

typedef struct {
  Dim size;
  Dim stride;
  Dim dilation;
  Dim padding;
} Window;

// The 2-D convolutions keep strides and dilations in 16 bits.
#define SHORT_STEP BETWEEN(1, INT16_MAX)
#define KNOWN_PADDING BETWEEN(PADDING_SAME, PADDING_VALID)

extern const Attr window_3d_attrs[];

// Reads the options with these names. `dilation` is NULL for an operator that has none.
Window window_along(Check *c, Dim size, const char *stride, const char *dilation);
// How many elements SAME padding adds in front of an axis of that size.
Dim same_padding(Dim extent, Window window);
// How many positions the window takes along an axis of that size. Negative if it is far too large.
// Reports `padding-size`.
Dim count_positions(Check *c, Dim extent, Window window);
// The result's size along an axis. Also reports `window`, and warns of `empty-result`.
Dim slide_window(Check *c, Dim extent, Window window);

#define WINDOW_HELP "feed or store a larger input, shrink the window, or use SAME padding"

extern const Rule window_rule;
extern const Rule empty_result_rule;
extern const Rule padding_size_rule;

#endif
