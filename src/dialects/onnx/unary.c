#include "dialects/onnx/ops.h"

const Op *const onnx_unary_ops[] = {NULL};
