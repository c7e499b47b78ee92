// Tells a cycle from nodes that are merely out of order.
#ifndef NNVET_CHECK_CYCLES_H
#define NNVET_CHECK_CYCLES_H

#include "check/checker.h"

// Returns a number below the node count for each node. Two nodes have the same number exactly when
// each depends on the other. Returns NULL when memory runs out.
const uint32_t *find_components(Arena *arena, const Graph *graph, const Inferred *values);

#endif
