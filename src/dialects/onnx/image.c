#include "dialects/onnx/ops.h"

const Op *const onnx_image_ops[] = {NULL};
