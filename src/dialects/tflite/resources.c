#include "dialects/tflite/ops.h"

const Op *const tfl_resources_ops[] = {NULL};
