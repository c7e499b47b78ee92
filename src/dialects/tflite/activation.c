#include "dialects/tflite/ops.h"

const Op *const tfl_activation_ops[] = {NULL};
