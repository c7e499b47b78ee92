#include "dialects/tflite/ops.h"

const Op *const tfl_recurrent_ops[] = {NULL};
