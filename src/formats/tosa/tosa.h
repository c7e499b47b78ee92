// Reads a .tosa file without copying it. Freestanding.
#ifndef NNVET_FORMATS_TOSA_TOSA_H
#define NNVET_FORMATS_TOSA_TOSA_H

#include "formats/reading.h"

bool is_tosa(const uint8_t *bytes, size_t size);
void read_tosa(Reading *reading, const uint8_t *bytes, size_t size);

#endif
