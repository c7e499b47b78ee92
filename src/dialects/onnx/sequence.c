#include "dialects/onnx/ops.h"

const Op *const onnx_sequence_ops[] = {NULL};
