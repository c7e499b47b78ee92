#include "dialects/tflite/ops.h"

const Op *const tfl_stablehlo_ops[] = {NULL};
