#include "dialects/onnx/ops.h"

const Op *const onnx_indexing_ops[] = {NULL};
