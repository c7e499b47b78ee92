// The members of the convolution family that have a file of their own.
#ifndef NNVET_DIALECTS_TFLITE_TRANSPOSED_CONVOLUTION_H
#define NNVET_DIALECTS_TFLITE_TRANSPOSED_CONVOLUTION_H

#include "check/op.h"

extern const Op tfl_transpose_conv_op;
extern const Op tfl_conv_3d_transpose_op;

#endif
