#include "dialects/tflite/ops.h"

const Op *const tfl_pooling_ops[] = {NULL};
