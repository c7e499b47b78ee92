#include "dialects/tflite/ops.h"

const Op *const tfl_signal_ops[] = {NULL};
