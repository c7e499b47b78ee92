#include "dialects/tflite/ops.h"

const Op *const tfl_unary_ops[] = {NULL};
