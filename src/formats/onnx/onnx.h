// Reads an .onnx file without copying its weights. Freestanding.
#ifndef NNVET_FORMATS_ONNX_ONNX_H
#define NNVET_FORMATS_ONNX_ONNX_H

#include "formats/reading.h"

// A protobuf has no identifier, so this judges by its outermost fields. The first bytes must be
// paged in. `pager` may be NULL.
bool is_onnx(const uint8_t *bytes, size_t size, Pager *pager);
// The same with surer signs, for a file that nobody has called a model.
bool is_likely_onnx(const uint8_t *bytes, size_t size, Pager *pager);
void read_onnx(Reading *reading, const uint8_t *bytes, size_t size);

#endif
