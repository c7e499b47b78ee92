#include "dialects/tflite/ops.h"

const Op *const tfl_gathering_ops[] = {NULL};
