#include "dialects/tflite/ops.h"

const Op *const tfl_reduction_ops[] = {NULL};
