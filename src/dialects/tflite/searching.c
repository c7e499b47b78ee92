#include "dialects/tflite/ops.h"

const Op *const tfl_searching_ops[] = {NULL};
