#ifndef NNVET_DIALECTS_TFLITE_STRIDED_SLICE_H
#define NNVET_DIALECTS_TFLITE_STRIDED_SLICE_H

#include "check/op.h"

extern const Op tfl_strided_slice_op;

#endif
