// Keeps text from a model plain: valid UTF-8 that cannot steer a terminal or reorder a line.
#ifndef NNVET_REPORT_ESCAPE_H
#define NNVET_REPORT_ESCAPE_H

#include <stdio.h>

#include "graph/base.h"

// Any other byte is written as \xNN.
void write_escaped(FILE *out, Text text);
// In double quotes, with quotes and backslashes escaped too, so that it can be read back.
void write_quoted(FILE *out, Text text);
// Both, for a name of any length: a long one loses its end.
void write_brief(FILE *out, Text text);
void write_brief_quoted(FILE *out, Text text);

#endif
