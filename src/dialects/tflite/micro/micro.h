// What the operators that only TFLite Micro has share (streams.c).
#ifndef NNVET_DIALECTS_TFLITE_MICRO_MICRO_H
#define NNVET_DIALECTS_TFLITE_MICRO_MICRO_H

#include "dialects/tflite/ops.h"

extern const Rule channels_rule;
extern const Rule type_option_rule;

// Reports `type-option` unless the option T names the input's type.
void expect_type_option(Check *c);

#endif
