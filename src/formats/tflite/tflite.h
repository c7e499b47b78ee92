// Reads a .tflite or .circle file without copying it. Freestanding.
#ifndef NNVET_FORMATS_TFLITE_TFLITE_H
#define NNVET_FORMATS_TFLITE_TFLITE_H

#include "formats/reading.h"

// Both take either format.
bool is_tflite(const uint8_t *bytes, size_t size);
void read_tflite(Reading *reading, const uint8_t *bytes, size_t size);
// The same, with the operators of this dialect, whatever the file's identifier.
void read_flat_model(Reading *reading, const Dialect *dialect, const uint8_t *bytes, size_t size);

#endif
