#include "dialects/tflite/ops.h"

const Op *const tfl_conversion_ops[] = {NULL};
