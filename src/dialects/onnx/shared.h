// The parts of the standard's operators that ONNX Runtime's own build on. Each reads operands and
// attributes by the names that the standard's row gives them.
#ifndef NNVET_DIALECTS_ONNX_SHARED_H
#define NNVET_DIALECTS_ONNX_SHARED_H

#include "dialects/onnx/window.h"

// Windows (convolution.c, pooling.c).

// clang-format off
#define POOL_ATTRS {"kernel_shape", AT_LEAST(1)}, {"strides", AT_LEAST(1)}, {"pads", AT_LEAST(0)}
#define FILTER_ATTRS \
  {"kernel_shape", AT_LEAST(1)}, {"strides", AT_LEAST(1)}, {"dilations", AT_LEAST(1)}, \
  {"pads", AT_LEAST(0)}, {"group", AT_LEAST(1)}
// clang-format on

void check_convolution(Check *c);
void check_quantized_convolution(Check *c, bool channels_last);
// `pads` is NULL for the attribute.
Window window_of_filter(Check *c, bool pads_automatically, const Ints *pads);
// `stated` has the sizes of the result, or is empty.
void convolve_transposed(Check *c, const Window *window, Ints stated);

typedef struct {
  bool channels_last;
  bool dilated; // the operator has dilations
  bool rounds;  // it has ceil_mode
} PoolForm;

void check_pool(Check *c, PoolForm form);

// Products (matrix.c).

// Reports `inner-size` and `broadcast`.
Shape product_shape(Check *c, Shape a, Shape b);
// A parameter is for the whole matrix, or for each row of A or column of B. `shared` is the axis
// along which it does not vary.
void expect_line_parameter(Check *c, const char *name, Shape matrix, int64_t shared);
void check_general_product(Check *c);

// Recurrent layers (recurrent.c).

typedef struct {
  Dim layout;
  Dim added_features; // that the layer joins to each step's input
  bool transposed;    // W and R have the gates along their last axis
} CellForm;

typedef struct {
  Dim directions;
  Dim hidden;
  Shape state;
} Cell;

Cell check_lstm(Check *c, CellForm form);

// Others.

// PackedBlock is one block of a format that packs weights together with their scales.
typedef struct {
  uint16_t elements;
  uint16_t bytes;
} PackedBlock;

// Checks X, scale and axis, infers Y, and gives the shape of a mean.
Shape normalization_statistics(Check *c);
void check_layer_normalization(Check *c);
void expect_scales(Check *c, const char *scale_name, const char *zero_point_name, Dim block,
                   Dim axis);
void check_grid_sample(Check *c);
void check_range(Check *c);
// `listed` and `steps` may be NULL.
void slice_by(Check *c, Ints starts, Ints ends, const Ints *listed, const Ints *steps);
// Gives the slices that tuples of indices select, after so many axes that both share.
Shape selected_slices(Check *c, Dim batches);

extern const Op ort_layer_normalization_op;
extern const Op ort_mean_variance_normalization_op;
extern const Op ort_thresholded_relu_op;

#endif
