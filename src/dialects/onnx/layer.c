#include "dialects/onnx/ops.h"

const Op *const onnx_layer_ops[] = {NULL};
