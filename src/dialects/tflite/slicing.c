#include "dialects/tflite/ops.h"

const Op *const tfl_slicing_ops[] = {NULL};
