#include "dialects/tflite/ops.h"

const Op *const tfl_lstm_ops[] = {NULL};
