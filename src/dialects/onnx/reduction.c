#include "dialects/onnx/ops.h"

const Op *const onnx_reduction_ops[] = {NULL};
