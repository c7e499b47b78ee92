#ifndef NNVET_DIALECTS_TFLITE_RESHAPE_H
#define NNVET_DIALECTS_TFLITE_RESHAPE_H

#include "check/op.h"

extern const Op tfl_reshape_op;

#endif
