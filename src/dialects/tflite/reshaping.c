#include "dialects/tflite/ops.h"

const Op *const tfl_reshaping_ops[] = {NULL};
