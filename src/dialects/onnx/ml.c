#include "dialects/onnx/ops.h"

const Op *const onnx_ml_ops[] = {NULL};
