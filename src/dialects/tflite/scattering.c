#include "dialects/tflite/ops.h"

const Op *const tfl_scattering_ops[] = {NULL};
