// Follows the calls between subgraphs.
#ifndef NNVET_ANALYSES_CALLS_H
#define NNVET_ANALYSES_CALLS_H

#include "graph/graph.h"

// Returns the subgraph that one of the node's attributes names, or NO_INDEX.
uint32_t called_graph(const Model *model, const Node *node, uint32_t attribute);

// Counts how often each is called, if each loop and each branch runs once. A function that no node
// calls has 0. Returns NULL if memory ran out.
const double *count_calls(const Model *model, Arena *arena);

#endif
