#include "dialects/onnx/ops.h"

const Op *const onnx_conversion_ops[] = {NULL};
