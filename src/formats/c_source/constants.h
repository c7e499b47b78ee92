// Finds the value that C or C++ source gives a name.
#ifndef NNVET_FORMATS_C_SOURCE_CONSTANTS_H
#define NNVET_FORMATS_C_SOURCE_CONSTANTS_H

#include "formats/c_source/lexer.h"

typedef struct {
  int32_t value; // -1 unless the name is defined once, as a plain number
  Token name;
} NamedNumber;

// Reads `NAME = 4;` and `#define NAME 4`, where NAME is `stem` followed by `suffix`.
NamedNumber find_named_number(Lexer lexer, Text stem, const char *suffix);

#endif
