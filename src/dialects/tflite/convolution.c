#include "dialects/tflite/ops.h"

const Op *const tfl_convolution_ops[] = {NULL};
