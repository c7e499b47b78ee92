// The .onnx reader's state, shared by the files of this folder. The main graph comes first, then a
// graph for each local function, then those that attributes hold.
#ifndef NNVET_FORMATS_ONNX_READER_H
#define NNVET_FORMATS_ONNX_READER_H

#include "formats/onnx/opcodes.h"
#include "formats/onnx/schema.h"

// The opsets of a model or of a function.
typedef struct {
  Vector list; // Import
  Names indices;
} Imports;

typedef struct {
  Reading *reading;
  Arena *arena;
  const uint8_t *start;
  ProtoDamage damage;
  Text garbled;           // the first string that is not UTF-8
  Vector graphs;          // Graph
  Vector symbols;         // Text
  Vector externals;       // ExternalData
  Vector located_tensors; // Span: each in the file, read or not, that says where its data is
  Findings if_used;
  Names symbol_indices;
  Names functions; // by function_key
  const Imports *model_imports;
  Names parameters; // the attributes of the function that is being read
  OnnxOpcodes opcodes;
  const Opcode *call_opcode;
  const Opcode *broken_opcode;
  Vector scratch; // bytes that are needed only until the next use
} OnnxReader;

// A graph or a function that is being read.
typedef struct Scope Scope;
struct Scope {
  OnnxReader *reader;
  Scope *parent;
  const Imports *imports;
  uint32_t index;
  bool in_function;
  Names ids;
  Vector values;   // Value
  ValueId defined; // those before this one exist before the node that is being read
  Vector results;  // ValueId: those of all nodes, in order
  size_t results_read;
  Vector captures; // ValueId: what the graphs of that node capture
  Vector
      capture_marks; // uint32_t for each value: its place in `captures`, perhaps of an earlier node
};

// Takes the next field unless reading has stopped. A loop that only looks can use `proto_field`.
static inline ALWAYS_INLINE bool onnx_next(OnnxReader *reader, Span *message, ProtoField *field) {
  return proto_field(message, field) && reading_goes_on(reader->reading);
}

static inline Value *scope_value(const Scope *scope, ValueId id) {
  return (Value *)scope->values.items + id;
}

// Reports a rule of the dialect or of the engine. `op` may be NULL.
RARE void onnx_report(OnnxReader *reader, const Op *op, const char *rule, Place place,
                      Message message);

// Leaves any damage with the reader (wire.c).
void onnx_verify(OnnxReader *reader, Span model);

// Messages (fields.c). Where a field repeats, this merges its occurrences.
Span onnx_message(OnnxReader *reader, Span message, uint32_t tag);
// Gives its last occurrence.
uint64_t onnx_number(Span message, uint32_t tag);
// A repeated field's numbers, each cut to `element`.
Array onnx_varints(OnnxReader *reader, Span message, uint32_t number, Element element);
size_t onnx_count_varints(Span message, uint32_t number);
// A repeated field of F32 or F64. It stays in the file if it is packed in one piece.
Array onnx_reals(OnnxReader *reader, Span message, uint32_t number, Element element);

// Scopes (scope.c). Each returns BROKEN_VALUE after a finding, or if memory ran out.
ValueId scope_add(Scope *scope, Value value);
// Adds an untyped value unless the scope has the name.
ValueId scope_declare(Scope *scope, Text name);
// Looks in the scope, then in those around it. `role` and `ordinal` word a finding.
ValueId scope_find(Scope *scope, Text name, Place place, const char *role, uint32_t ordinal);
// Whether an enclosing graph has given the name a value by now.
bool scope_inherits(const Scope *scope, Text name);

// Each is for the value that `place` names.
Value onnx_read_type(OnnxReader *reader, Span type, Place place);
Value onnx_read_tensor(OnnxReader *reader, Span tensor, Place place);
Value onnx_read_sparse_tensor(OnnxReader *reader, Span tensor, Place place);

// Storage says which fields hold a tensor's data (storage.c).
typedef struct {
  Span fields; // those, and any that lie between them
  Span raw;
  uint64_t string_count;
  uint32_t listed; // a bit for the number of each other field that has elements
  bool has_entries;
  bool is_located;
} Storage;

void onnx_note_storage(Storage *storage, ProtoField field);
// Reports what is odd about those fields.
void onnx_check_storage(OnnxReader *reader, const Storage *storage, Value *value, Place place);
// Adds the findings that count only for a constant that is used, once all graphs are read.
void onnx_report_used_storage(OnnxReader *reader);
bool onnx_is_external(Span tensor);
// Lists the external data of tensors that are no values, such as a custom node's attributes.
void onnx_list_other_externals(OnnxReader *reader);
// Returns false, and stops reading, if there are too many.
bool onnx_may_have_rank(OnnxReader *reader, size_t rank);

void onnx_add_import(OnnxReader *reader, Imports *imports, Span import);
// Valid until the scratch space is used again.
Text onnx_function_key(OnnxReader *reader, Text domain, Text name, Text overload);
// Both fill in the graph at `index`, which exists.
void onnx_read_graph(OnnxReader *reader, Span graph, uint32_t index, Scope *parent,
                     const Imports *imports);
void onnx_read_function(OnnxReader *reader, Span function, uint32_t index);
Node onnx_read_node(Scope *scope, Span node, uint32_t index, Text *name);
void onnx_read_attributes(Scope *scope, Span message, Node *node, Place place);

#endif
