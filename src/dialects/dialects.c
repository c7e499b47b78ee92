#include "dialects/dialects.h"

#include "dialects/circle/dialect.h"
#include "dialects/onnx/dialect.h"
#include "dialects/tflite/dialect.h"
#include "dialects/tosa/dialect.h"

const Dialect *const dialects[] = {&tflite_dialect, &circle_dialect, &tosa_dialect, &onnx_dialect,
                                   NULL};
