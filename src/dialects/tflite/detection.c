#include "dialects/tflite/ops.h"

const Op *const tfl_detection_ops[] = {NULL};
