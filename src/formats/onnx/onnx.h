// Reads an .onnx file without copying its weights. Freestanding.
#ifndef NNVET_FORMATS_ONNX_ONNX_H
#define NNVET_FORMATS_ONNX_ONNX_H

#include "formats/reading.h"

// A protobuf has no identifier, so this judges by its first fields.
bool is_onnx(const uint8_t *bytes, size_t size);
void read_onnx(Reading *reading, const uint8_t *bytes, size_t size);

#endif
