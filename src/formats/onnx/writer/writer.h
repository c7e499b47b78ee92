// The .onnx writer's state, shared by the files of this folder. Protobuf says how long each field
// is, so one that nnvet does not know is copied like any other.
#ifndef NNVET_FORMATS_ONNX_WRITER_WRITER_H
#define NNVET_FORMATS_ONNX_WRITER_WRITER_H

#include "formats/onnx/schema.h"
#include "formats/writing/proto_builder.h"
#include "formats/writing/writing.h"

// A list of tags, ending in 0.
#define TAGS(...) ((const uint32_t[]){__VA_ARGS__, 0})

// A graph or a function that is being written.
typedef struct {
  Writing *writing;
  Rope *out;
  const Revision *revision;
  Text **all_names;
  uint32_t depth;
  uint32_t index;
  const Graph *graph;
  Text *names;      // of its values
  Span old;         // the source's message, if it has one
  bool is_function; // in the source; as an excerpt's main graph it is written as a graph
} OnnxWriter;

OnnxWriter writer_for(const OnnxWriter *outer, uint32_t index);
// Each writes the fields of its message.
void put_graph(OnnxWriter *self);
void put_function(OnnxWriter *self);

// `old` is the source's message, if it has one.
void put_node(OnnxWriter *self, uint32_t tag, uint32_t index, Span old);
// A Constant node that gives the value.
void put_constant_node(OnnxWriter *self, uint32_t tag, ValueId id);
// `old` may be the source's message for it, dense or sparse.
void put_constant(OnnxWriter *self, uint32_t tag, ValueId id, Text name, Span old);
void put_sparse_constant(OnnxWriter *self, uint32_t tag, Text name, Span old);
void put_type(OnnxWriter *self, uint32_t tag, const Value *value);

// Whether the source's message for a constant still holds.
bool keeps_constant(const OnnxWriter *self, ValueId id);

#endif
