// What the functions that change a graph share. Both complain if they return false.
#ifndef NNVET_API_EDIT_CHANGES_H
#define NNVET_API_EDIT_CHANGES_H

#include "api/edit/objects.h"

bool require_value(nnvet_graph *graph, nnvet_id id);
// Checks a graph of at most one node as a model of its own. `inferred` may be NULL, or receives
// each value with its inferred type.
bool passes_alone(nnvet_edit *edit, const char *subject, Graph *graph, Value *inferred);

#endif
