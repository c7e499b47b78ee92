// Reads the text form of a graph, which docs/text-form.md describes. Uses the C library's number
// parsing, so it is not part of the freestanding core.
#ifndef NNVET_FORMATS_TEXT_TEXT_H
#define NNVET_FORMATS_TEXT_TEXT_H

#include "formats/reading.h"

// Whether its first statement is such as "nnvet 1 onnx", which a text need not have.
bool has_text_form_header(const uint8_t *bytes, size_t size);
bool is_text_form(const uint8_t *bytes, size_t size);
void read_text_form(Reading *reading, const uint8_t *bytes, size_t size);

#endif
