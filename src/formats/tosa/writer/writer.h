// The .tosa writer's state, shared by the files of this folder.
#ifndef NNVET_FORMATS_TOSA_WRITER_WRITER_H
#define NNVET_FORMATS_TOSA_WRITER_WRITER_H

#include "formats/tosa/schema.h"
#include "formats/writing/flat_copier.h"

typedef struct {
  FlatCopier *copier;
  FlatBuilder *out;
  FlatBuffer *old;
  Writing *writing;
  const Revision *revision;
  const Model *model;
  Text **names;      // of each graph's values
  Text *graph_names; // by which nodes call them
  // The block that is being written.
  uint32_t index;
  const Graph *graph;
  Table block; // the source's, or absent
} TosaWriter;

void add_ref(TosaWriter *self, Vector *refs, Ref ref);
Ref put_refs(TosaWriter *self, const Vector *refs);
// A list of values' names. An index that was broken keeps the name in `before`.
Ref put_names(TosaWriter *self, const ValueId *ids, uint32_t count, Tables before);
bool has_names(TosaWriter *self, const ValueId *ids, uint32_t count, Tables before);

// Refuses a type that the model's version of TOSA lacks.
int64_t type_number_or_refusal(TosaWriter *self, Element element);

// Set their slots of the block's record.
void record_values(TosaWriter *self, Record *block);
void record_operators(TosaWriter *self, Record *block);

#endif
