#include "dialects/onnx/ops.h"

const Op *const onnx_window_ops[] = {NULL};
