#include "dialects/onnx/ops.h"

const Op *const onnx_layout_ops[] = {NULL};
