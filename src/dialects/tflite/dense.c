#include "dialects/tflite/ops.h"

const Op *const tfl_dense_ops[] = {NULL};
