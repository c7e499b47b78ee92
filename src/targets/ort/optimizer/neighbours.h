// Finds the nodes around a node, as the optimizer's patterns do. A node may be NULL throughout, so
// that steps can be chained.
#ifndef NNVET_TARGETS_ORT_OPTIMIZER_NEIGHBOURS_H
#define NNVET_TARGETS_ORT_OPTIMIZER_NEIGHBOURS_H

#include "targets/ort/optimizer/optimizer.h"

// Readers sums up the operands that are one value.
typedef struct {
  uint32_t count;
  uint32_t measuring; // those that need only its shape, or serve only such nodes
  const Node *first;
  const Node *last;
  const Node *last_of_numbers; // that needs more than the shape
} Readers;

// Scan is a look at one graph.
typedef struct {
  Checker *checker;
  const Graph *graph;
  uint32_t index;
} Scan;

Scan scan_of(Checker *checker, uint32_t graph);
Scan scan_around(Check *c);

// Whether the node is of that operator of the standard, and has an input and a result.
bool is_operator(const Node *node, const char *name);
bool is_any_operator(const Node *node, const char *const *names);
// Returns 0 if the model has no such node.
int32_t opset_of_operator(const Model *model, const char *name);
// Whether a FIELD_LONG or a FIELD_TYPE has the value, if only by default.
bool attribute_is(const Node *node, const char *name, int64_t value);
bool sets_attribute(const Node *node, const char *name);

// Returns ABSENT_VALUE if the node lacks that input.
ValueId value_read_at(const Node *node, uint32_t position);
// Returns the node that gives an input.
const Node *producer_at(const Scan *scan, const Node *node, uint32_t position);
// Returns the node of that operator which gives one of the first two inputs.
const Node *feeder(const Scan *scan, const Node *node, const char *op);

// These are about the first result, unless they say otherwise.
Readers readers_of(const Scan *scan, const Node *node);
bool is_graph_output(const Scan *scan, const Node *node);
// Whether nothing needs more of its results than their shapes. The optimizer drops such a node
// once it has folded those.
bool is_only_measured(const Scan *scan, const Node *node);
// Whether so many operands are the result, and it is no output.
bool is_read_only_by(const Scan *scan, const Node *node, uint32_t count);
// Returns the one node that uses it.
const Node *only_reader(const Scan *scan, const Node *node);
// Whether its only reader, and that one's, and so on, are of these operators.
bool leads_through(const Scan *scan, const Node *node, const char *const *names);

// Returns the constant that an input is, or NULL. An initializer that can be fed is none.
const Value *constant_at(const Scan *scan, const Node *node, uint32_t position);
// Does the same if it has one element.
const Value *single_constant(const Scan *scan, const Node *node, uint32_t position);
// Reads that element, or gives NaN.
double single_number(const Scan *scan, const Node *node, uint32_t position);
// Reads the first element of a constant of any size, or gives NaN.
double first_number(const Scan *scan, const Node *node, uint32_t position);

#endif
