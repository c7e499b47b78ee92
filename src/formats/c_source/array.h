// Finds a model that firmware keeps as an array of bytes, or as a string, in C or C++ source.
#ifndef NNVET_FORMATS_C_SOURCE_ARRAY_H
#define NNVET_FORMATS_C_SOURCE_ARRAY_H

#include "formats/reading.h"

// Whether it has one of at least `shortest` bytes.
bool has_model_array(const uint8_t *source, size_t size, size_t shortest);
// Copies the array to the arena, and reads it. Call only if there is one.
void read_model_array(Reading *reading, const uint8_t *source, size_t size);

#endif
