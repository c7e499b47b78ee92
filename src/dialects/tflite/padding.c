#include "dialects/tflite/ops.h"

const Op *const tfl_padding_ops[] = {NULL};
