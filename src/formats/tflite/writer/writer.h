// The .tflite and .circle writer's state, shared by the files of this folder.
#ifndef NNVET_FORMATS_TFLITE_WRITER_WRITER_H
#define NNVET_FORMATS_TFLITE_WRITER_WRITER_H

#include "formats/tflite/schema.h"
#include "formats/writing/flat_copier.h"

typedef struct {
  FlatCopier *copier;
  FlatBuilder *out;
  FlatBuffer *old;
  Writing *writing;
  const Revision *revision;
  const Model *model;
  bool circle;
  Table root;
  Tables old_buffers;
  uint32_t *buffer_numbers;   // for each of those: its new one, or NO_INDEX
  Vector buffers;             // Ref
  bool first_buffer_has_list; // in a file with no source
} TfliteWriter;

// The source's tables for a graph of the revision. Absent if it has none.
Table old_subgraph(TfliteWriter *self, uint32_t graph);
Table old_tensor(TfliteWriter *self, uint32_t graph, ValueId id);

// Buffers (buffers.c). The first writes those of the source that are still wanted.
void keep_buffers(TfliteWriter *self);
uint32_t buffer_for(TfliteWriter *self, uint32_t graph, ValueId id);
// `bytes` is NULL for a buffer with no list of data.
uint32_t add_data_buffer(TfliteWriter *self, const uint8_t *bytes, uint64_t size);
// For one that metadata names.
uint32_t moved_buffer(const TfliteWriter *self, uint32_t old_number);

Ref put_tensor(TfliteWriter *self, uint32_t graph, ValueId id);
Ref put_operator(TfliteWriter *self, uint32_t graph, uint32_t index);
Ref put_opcode(TfliteWriter *self, uint32_t index);
Ref put_value_ids(TfliteWriter *self, const ValueId *ids, uint32_t count);

// An index that was out of range stays so.
static inline uint32_t tensor_index(ValueId id) { return id == BROKEN_VALUE ? INT32_MAX : id; }

#endif
