#include "dialects/tflite/ops.h"

const Op *const tfl_generation_ops[] = {NULL};
