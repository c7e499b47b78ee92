#include "dialects/tflite/ops.h"

const Op *const tfl_arithmetic_ops[] = {NULL};
