// The arithmetic operators that rescale quantized numbers. They belong to arithmetic.c's family.
#ifndef NNVET_DIALECTS_TFLITE_RESCALING_H
#define NNVET_DIALECTS_TFLITE_RESCALING_H

#include "check/op.h"

extern const Op tfl_add;
extern const Op tfl_sub;
extern const Op tfl_mul;
extern const Op tfl_squared_difference;

#endif
