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
// How many positions the window takes along an axis of that size. Negative if it is far too large.
// Reports `padding-size`.
Dim count_positions(Check *c, Dim extent, Window window);
// The result's size along an axis. Also reports `window`, and warns of `empty-result`.
Dim slide_window(Check *c, Dim extent, Window window);
// Reports `empty`, and returns an unknown, if a dimension from `first_axis` on is 0.
Shape expect_not_empty(Check *c, Shape shape, int32_t first_axis);

#define WINDOW_HELP "feed a larger input, shrink the window, or use SAME padding"

#define WINDOW_RULE                                                                                \
  {                                                                                                \
    "window", "With VALID padding, the dilated filter fits in the input.", REFUSED_AT_ALLOCATE,    \
        .help = WINDOW_HELP                                                                        \
  }
#define EMPTY_RESULT_RULE                                                                          \
  {                                                                                                \
    "empty-result",                                                                                \
        "With VALID padding, the window fits in the input at least once. If it just fails to, "    \
        "the "                                                                                     \
        "kernel runs and its result has no elements.",                                             \
        WRONG_RESULTS, WARNING, .help = WINDOW_HELP                                                \
  }
#define PADDING_SIZE_RULE                                                                          \
  {                                                                                                \
    "padding-size", "SAME padding adds at most 32767 elements in front of an axis.",               \
        REFUSED_AT_ALLOCATE, .help = "shrink the window or its dilation"                           \
  }
#define EMPTY_RULE                                                                                 \
  {                                                                                                \
    "empty", "No dimension is 0 where the kernel needs elements to work on.",                      \
        .help = "find the slice or window before this node that leaves nothing",                   \
        .symptom = "input->dims->data[1] > 0; SizeOfDimension(input, 1) > 0; batch_size != 0"      \
  }

#endif
