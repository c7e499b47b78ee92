// The window that convolutions and pools slide over the axes after the batch and the channels.
#ifndef NNVET_DIALECTS_ONNX_WINDOW_H
#define NNVET_DIALECTS_ONNX_WINDOW_H

#include "dialects/onnx/ops.h"

enum { PAD_NOTSET, PAD_SAME_UPPER, PAD_SAME_LOWER, PAD_VALID };
extern const char *const auto_pads[];
bool is_same_padding(Dim auto_pad);

typedef struct {
  Dim axes;
  Shape kernel;
  Ints strides;
  Ints dilations;
  Ints pads;
  Dim auto_pad;
  Dim rounds_up;
  bool channels_last;
  bool may_overhang; // runtimes clip an only window to the input
} Window;

// A list with so many entries, or with none if it is not set. Reports `list-length`.
Ints window_list(Check *c, const char *name, Dim entries);
// Reads `strides` and `pads`. The window has no dilation, automatic padding or rounding up.
Window plain_window(Check *c, Dim axes, Shape kernel);
Window window_with_pads(Check *c, Dim axes, Shape kernel, Ints pads);
static inline Dim channels_of(const Window *window, Shape x) {
  return dim(x, window->channels_last ? -1 : 1);
}
Dim window_padding(const Window *window, int32_t axis);
Dim window_extent(const Window *window, int32_t axis);
// How many times the window fits along one of its axes. Reports `window`.
Dim window_count(Check *c, const Window *window, int32_t axis, Dim size);
// Gives the batch, these channels and those counts, in the order that the input has them.
Shape windowed_shape(Check *c, const Window *window, Shape x, Dim channels);

// Pools (pooling.c).

Window window_of_pool(Check *c, Shape x);
// Gives the shape that pools to `x` with no element left over.
Shape unpooled_shape(Check *c, const Window *window, Shape x);

#endif
