// An edited model, and where each of its parts came from, so that a writer can carry over whatever
// the graph does not hold.
#ifndef NNVET_GRAPH_REVISION_H
#define NNVET_GRAPH_REVISION_H

#include "graph/graph.h"

// The numbers that things have in the editor. Those of the source keep theirs, and new ones follow.
typedef struct {
  uint32_t graph;
  const ValueId *values;
  const uint32_t *nodes;
} Lineage;

typedef struct {
  Model model;
  // NULL if it has no binary file behind it. A stripped excerpt has none either, so that no writer
  // can copy a byte that the graph does not hold.
  const Model *source;
  const Lineage *lineages;
  const uint32_t *opcodes; // the editor's number of each
  bool excerpt; // only part of the source is wanted, and nothing that describes the whole
  // The file behind a stripped excerpt, or NULL. Only the ONNX writer's blanks.c reads it.
  const Model *concealed;
} Revision;

// Each returns NULL for a part that the source's file does not have.
const Graph *source_graph(const Revision *self, uint32_t graph);
const Value *source_value(const Revision *self, uint32_t graph, ValueId id);
const Node *source_node(const Revision *self, uint32_t graph, uint32_t index);

// Rank, declared sizes and stored sizes.
bool same_declared_shape(const Value *a, const Value *b);
// Either may be NULL.
bool same_quantization(const Quantization *a, const Quantization *b);
// Whether an edit has left the contents alone. They are not read.
bool same_storage(const Value *a, const Value *b);
// For two attributes of one field.
bool same_attribute(const Attribute *a, const Attribute *b);
// Whether a value or a node of the source is gone, or has another number.
bool renumbers(const Revision *self);

#endif
