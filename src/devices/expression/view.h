// What an expression sees: one node of a checked model.
#ifndef NNVET_DEVICES_EXPRESSION_VIEW_H
#define NNVET_DEVICES_EXPRESSION_VIEW_H

#include "check/outcome.h"
#include "devices/expression/expression.h"

// Readers lists the nodes that read each value of a subgraph.
typedef struct {
  const uint32_t *starts; // one for each value, and one more
  const uint32_t *nodes;
} Readers;

// The result is void if the arena is exhausted afterwards.
Readers find_readers(const Graph *graph, Arena *arena);

enum { SCRATCH_ITEMS = 4096 };

// Recollection is the value that a definition had for some node.
typedef struct {
  uint64_t sight;
  Datum value;
} Recollection;

struct NodeView {
  const Model *model;
  const Outcome *outcome;
  const Policy *user;
  bool resized; // the user has given sizes, so shapes are the inferred ones
  uint32_t graph_index;
  const Graph *graph;
  Readers readers;
  const bool *folded; // for each value: the device has computed it beforehand
  const bool *marked; // for each value: a row has marked it
  const Node *node;
  Datum faults; // the rules that the node breaks, as words
  Datum variables[VARIABLE_COUNT];
  Datum *scratch; // holds the lists that one expression makes
  uint32_t scratch_used;
  Recollection *recollections; // for each definition
  uint64_t sight;              // counts the changes of view; a recollection holds only for one
  int64_t steps_left; // for the whole model; once it is negative, each expression is unknown
};

// Call it whenever anything that an expression can see has changed.
static inline void forget_definitions(NodeView *view) { view->sight++; }

static inline void view_node(NodeView *view, const Node *node, Datum faults) {
  view->node = node;
  view->faults = faults;
  forget_definitions(view);
}

// Returns room for a list, or NULL if it is too long.
Datum *scratch_items(NodeView *view, uint32_t count);
// Counts work. Returns false once there has been too much.
static inline bool take_steps(NodeView *view, uint32_t count) {
  view->steps_left -= count;
  return view->steps_left >= 0;
}

// Returns ABSENT_VALUE if the node has no such operand.
ValueId operand_seen(const NodeView *view, uint32_t position);
// Gives the sizes that the device meets.
Shape shape_seen(const NodeView *view, ValueId id);
// Looks up an option of the node, or an operand by the name that `nnvet explain` shows.
Datum named_part(const NodeView *view, Text name);

#endif
