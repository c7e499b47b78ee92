#include "dialects/tflite/ops.h"

const Op *const tfl_control_ops[] = {NULL};
