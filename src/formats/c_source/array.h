// Finds a model that firmware keeps as an array of bytes, or as a string, in C or C++ source.
#ifndef NNVET_FORMATS_C_SOURCE_ARRAY_H
#define NNVET_FORMATS_C_SOURCE_ARRAY_H

#include "formats/reading.h"

// The less a file is expected to hold a model, the more its array must look like one.
typedef enum { NAMED_BY_USER, AMONG_C_SOURCE, AMONG_TEXT } Surroundings;

bool has_model_array(const uint8_t *source, size_t size, Surroundings surroundings);
// Copies the array to the arena, and reads it. Call only if there is one.
void read_model_array(Reading *reading, const uint8_t *source, size_t size);

#endif
