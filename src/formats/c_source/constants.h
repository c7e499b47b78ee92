// Finds the value that C or C++ source gives a name.
#ifndef NNVET_FORMATS_C_SOURCE_CONSTANTS_H
#define NNVET_FORMATS_C_SOURCE_CONSTANTS_H

#include "formats/c_source/lexer.h"

typedef struct {
  int32_t value; // -1 unless the name is defined once, as a plain number
  Token name;
} NamedNumber;

// Reads `NAME = 4;`, `NAME{4};` and `#define NAME 4`.
NamedNumber find_named_number(Lexer lexer, Text name);

typedef struct {
  Lexer lexer;
  Text array_name;
  uint32_t function_depth; // braces that are open within a function
  bool in_enum;
} LengthSearch;

// The next such number outside functions whose name says that it is the array's length, in any
// style: for `g_model_data`, that may be `g_model_data_len`, `MODEL_SIZE` or `kModelLength`.
NamedNumber next_stated_length(LengthSearch *self);

#endif
