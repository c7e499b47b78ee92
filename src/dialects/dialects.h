// The operator sets that nnvet knows.
#ifndef NNVET_DIALECTS_DIALECTS_H
#define NNVET_DIALECTS_DIALECTS_H

#include "graph/graph.h"

// Ends in NULL.
extern const Dialect *const dialects[];

#endif
