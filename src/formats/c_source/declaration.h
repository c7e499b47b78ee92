// Reads the declaration that an array's initializer belongs to.
#ifndef NNVET_FORMATS_C_SOURCE_DECLARATION_H
#define NNVET_FORMATS_C_SOURCE_DECLARATION_H

#include "formats/c_source/lexer.h"

// What is not plain to see is left empty.
typedef struct {
  Text name;
  Text element_type; // its last word
  int32_t size;      // or -1
  bool is_static;    // an array, which the linker places; and no std::vector
} Declaration;

// `first` is the initializer's first number or string, which `lexer` has yet to reach.
Declaration read_declaration(Lexer lexer, Token first);
bool has_wide_elements(Declaration declaration);

#endif
