// Writes a custom operator's options as a FlexBuffer map.
#ifndef NNVET_FORMATS_WRITING_FLEX_BUILDER_H
#define NNVET_FORMATS_WRITING_FLEX_BUILDER_H

#include "graph/graph.h"
#include "graph/vector.h"

// Returns the bytes.
Vector flex_map_of_options(const Node *node, Arena *arena);

#endif
