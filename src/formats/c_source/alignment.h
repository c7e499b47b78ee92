// Finds the alignment that source gives an array.
#ifndef NNVET_FORMATS_C_SOURCE_ALIGNMENT_H
#define NNVET_FORMATS_C_SOURCE_ALIGNMENT_H

#include "formats/c_source/declaration.h"

// The number in `alignas(16)`, an attribute or a pragma. It is 0 if there is none, and -1 if there
// may be one that is not plain to see, as in a macro from a header. `first` starts the initializer.
int32_t stated_alignment(Lexer source, Declaration declaration, Token first);

#endif
