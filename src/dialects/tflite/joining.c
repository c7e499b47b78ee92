#include "dialects/tflite/ops.h"

const Op *const tfl_joining_ops[] = {NULL};
