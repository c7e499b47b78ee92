#include "dialects/tflite/ops.h"

const Op *const tfl_comparison_ops[] = {NULL};
