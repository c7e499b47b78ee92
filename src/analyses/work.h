// Counts the multiply-accumulates of convolutions, matrix products and recurrent layers. Other
// nodes count as none.
#ifndef NNVET_ANALYSES_WORK_H
#define NNVET_ANALYSES_WORK_H

#include "graph/shape.h"

typedef struct {
  double macs;
  // False if a size is unknown, the operator has no rules, or its products cannot be counted.
  bool is_complete;
} Work;

// Gives the shape at which a tensor of the node's subgraph is counted.
typedef Shape ShapeOf(const void *context, ValueId id);

typedef struct Method Method;

// Methods says how the work of each of a model's operators is counted.
typedef struct {
  const Model *model;
  const Method *by_opcode;
} Methods;

// The result is void if the arena is exhausted afterwards.
Methods find_methods(const Model *model, Arena *arena);
Work count_work(Methods methods, const Graph *graph, const Node *node, ShapeOf *shape_of,
                const void *context);

#endif
