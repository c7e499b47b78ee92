// The typed graph that every format is read into. Names and constants point into the file.
// It holds what the file declares; what a check infers is in its outcome.
#ifndef NNVET_GRAPH_GRAPH_H
#define NNVET_GRAPH_GRAPH_H

#include "base/arena.h"
#include "base/pager.h"
#include "graph/extent.h"

typedef struct Op Op;
typedef struct Dialect Dialect;

// The version of the text form that is written, and the newest that is read.
enum { TEXT_FORM_VERSION = 1 };

// An index into a graph's values.
typedef uint32_t ValueId;

#define ABSENT_VALUE UINT32_MAX       // an optional operand that is left out
#define BROKEN_VALUE (UINT32_MAX - 1) // an index that the reader has reported

static inline bool value_exists(ValueId id) { return id < BROKEN_VALUE; }

// Quirks has a bit for each oddity in how a file stores a part. The dialect names them, and all
// other code only carries them along.
typedef uint8_t Quirks;

typedef enum {
  QUANTIZATION_AFFINE,     // one scale, or one per index of `axis`
  QUANTIZATION_BLOCKWISE,  // scales in another value, one per block
  QUANTIZATION_MULTI_AXIS, // scales in another value, over several axes
  QUANTIZATION_MX, // microscaling: each 32 elements along `axis` share a scale that no file holds
} QuantizationKind;

// Grouping is for the kinds of quantization that keep their parameters in other values.
typedef struct {
  ValueId scales_value;
  ValueId zero_points_value;
  int32_t block_size;
  Array block_axes; // the block's shape if blockwise, the quantized axes if multi-axis
} Grouping;

typedef struct {
  QuantizationKind kind;
  int32_t axis;
  Array scales;      // F32
  Array zero_points; // I64
#ifndef NNVET_GATE
  Grouping grouping;
#endif
} Quantization;

static inline bool keeps_scales_in_values(const Quantization *quantization) {
  return FULL_BUILD && quantization &&
         (quantization->kind == QUANTIZATION_BLOCKWISE ||
          quantization->kind == QUANTIZATION_MULTI_AXIS);
}

typedef struct {
  bool compressed;
  int32_t dense_size;
  Array segments;
  Array indices;
} SparseLevel;

// A tensor stored level by level, each dense or in compressed sparse rows.
typedef struct {
  Array order;
  Array block_map;
  const SparseLevel *levels;
  uint32_t level_count;
} Sparsity;

typedef struct {
#ifndef NNVET_GATE
  Text name;
  const Sparsity *sparsity;
  // Those that go with the data of a BS32 type, or NULL. Their bytes are NULL if they are left out,
  // and else must be paged in.
  const Array *block_scales;
  // The sizes that a runtime starts with where `extents` are not known, or NULL.
  const Extent *defaults;
  uint64_t data_size;
  uint32_t capture; // if captured: 1 for the first of its caller's captures, or 0 for none of them
  int32_t rank;
  Element element; // ELEMENT_UNKNOWN in a sound value means that the file leaves it to inference
  uint8_t container;
  Quirks quirks;
#else
  // The gate's graph must take no more room than TFLite Micro's own records.
  uint32_t data_size;
  int8_t rank;
  uint8_t element;
  Quirks quirks;
  uint8_t container : 1;
#endif
  bool constant : 1;
  bool variable : 1;   // keeps its contents from one run to the next; in TOSA, `data` starts it off
  bool captured : 1;   // stands for a value of an enclosing graph
  bool compressed : 1; // its data is coded, so `data` is NULL and `data_size` may be anything
  bool appended : 1;   // its data lies after the FlatBuffer, where not every runtime looks
  bool unnamed : 1;    // the file has no name for it, not even an empty one
  bool damaged : 1;    // the reader has reported it, so rules stay quiet
#ifndef NNVET_GATE
  // In a specialized model, some nodes read an added constant in place of a replaced shape.
  bool added : 1;
  bool replaced : 1;
#endif
  const Extent *extents;
  const Quantization *quantization;
  // NULL for a constant whose contents are elided or kept in another file. Read through
  // `value_bytes`, unless it is no longer than LONGEST_EAGER_DATA.
  const uint8_t *data;
} Value;

// The gate spares the memory for these members, so code that it compiles reads them by function.
#ifdef NNVET_GATE
static inline Grouping grouping_of(const Quantization *quantization) { return (Grouping){0}; }
static inline const Sparsity *sparsity_of(const Value *value) { return NULL; }
static inline uint32_t capture_of(const Value *value) { return 0; }
static inline void set_name(Value *value, Text name) {}
static inline const Extent *defaults_of(const Value *value) { return NULL; }
static inline void set_defaults(Value *value, const Extent *defaults) {}
#else
static inline const Extent *defaults_of(const Value *value) { return value->defaults; }
static inline void set_defaults(Value *value, const Extent *sizes) { value->defaults = sizes; }

static inline Grouping grouping_of(const Quantization *quantization) {
  return quantization->grouping;
}
static inline const Sparsity *sparsity_of(const Value *value) { return value->sparsity; }
static inline uint32_t capture_of(const Value *value) { return value->capture; }

static inline Array block_scales_of(const Value *value) {
  return value->block_scales ? *value->block_scales : (Array){.element = ELEMENT_F8E8M0};
}

// Counts the scales that its data needs. There are none if its size is not known.
static inline uint32_t block_scales_needed(const Value *value) {
  Extent count = extents_product(value->extents, value->rank);
  if (!(type_of_element(value->element) & BS32_TYPES) || count < 0) {
    return 0;
  }
  return count / SCALED_BLOCK_SIZE < UINT32_MAX ? (uint32_t)(count / SCALED_BLOCK_SIZE)
                                                : UINT32_MAX;
}

static inline void set_name(Value *value, Text name) {
  value->name = name;
  value->unnamed = !name.chars;
}

static inline bool value_lacks_name(const Value *value) {
  return value->unnamed && !value->name.chars;
}
#endif

typedef enum {
  FIELD_BOOL,
  FIELD_BYTE,
  FIELD_INT,
  FIELD_LONG,
  FIELD_FLOAT,
  FIELD_TYPE,
  FIELD_GRAPH,  // an index, whatever the file calls a graph by
  FIELD_CHOICE, // a string in the file, and its place among the choices here
  FIELD_TENSOR, // a constant among the graph's values
  FIELD_SPARSE_TENSOR,
  FIELD_VALUE_TYPE, // a value of the graph that only has a type
  FIELD_INTS,
  FIELD_SHORTS,
  FIELD_LONGS,
  FIELD_FLOATS,
  FIELD_STRING,
  FIELD_BYTES,
  FIELD_STRINGS,
  FIELD_RETIRED, // holds a slot that is no longer read
} FieldKind;

// An attribute as a format's schema defines it.
typedef struct {
  const char *name;
#ifndef NNVET_GATE
  FieldKind kind;
  int32_t preset;             // the value when the file gives none
  const char *const *choices; // names of an enumeration's values, ending in NULL
  float preset_real;
  bool required;
  uint8_t since; // the editions that have it, as in an operator's rows
  uint8_t before;
#else
  FieldKind kind : 8;
  signed preset : 16;
  Prose choices : 1;
  bool required : 1;
  float preset_real;
#endif
} Field;

static inline bool holds_in(uint8_t edition, uint8_t since, uint8_t before) {
  return edition >= since && (before == 0 || edition < before);
}

static inline bool field_is_value(const Field *field) {
  return field->kind >= FIELD_TENSOR && field->kind <= FIELD_VALUE_TYPE;
}

static inline bool field_is_list(const Field *field) { return field->kind >= FIELD_INTS; }
// The type of a list field's items.
Element field_item_element(const Field *field);

typedef struct {
  const Field *field;
  union {
    int64_t integer; // an Element for FIELD_TYPE
    double real;
    const Array *list;
  };
} Attribute;

typedef enum {
  OPCODE_BUILTIN, // in the format's schema
  OPCODE_NEWER,   // a builtin number that this schema does not have
  OPCODE_CUSTOM,
  OPCODE_BROKEN, // the reader has reported it
} OpcodeKind;

// What a node computes. Nodes of the same operator and version share one.
typedef struct {
  Text name;
#ifndef NNVET_GATE
  Text domain; // of an ONNX operator, and empty for the default one; else its characters are NULL
#endif
  const Op *op;        // NULL if there are no rules for it
  const Field *fields; // its options; NULL if it has none that are known
  int32_t number;
#ifndef NNVET_GATE
  OpcodeKind kind;
  int32_t version;
#else
  uint8_t kind;
  uint8_t version; // TFLite Micro ignores it, so the low bits will do
#endif
  Quirks quirks;
} Opcode;

#ifdef NNVET_GATE
static inline Text domain_of_opcode(const Opcode *opcode) { return (Text){0}; }
#else
static inline Text domain_of_opcode(const Opcode *opcode) { return opcode->domain; }
#endif

typedef enum {
  OPTIONS_PRESENT,
  OPTIONS_ABSENT,  // the file has no table for the attributes, so all are zero
  OPTIONS_FOREIGN, // likewise, since the table is another operator's
  OPTIONS_DAMAGED, // the reader has reported them
} OptionsState;

typedef struct {
  const Opcode *opcode;
  const ValueId *operands; // inputs, results, intermediates, then captures
  const Attribute *attributes;
#ifndef NNVET_GATE
  uint32_t input_count;
  uint32_t result_count;
  uint32_t intermediate_count; // tensors that only carry quantization parameters
  uint32_t capture_count;      // values of this graph that the graphs in its attributes read
  uint32_t attribute_count;
  // A bit for each attribute, in a format whose nodes list only those that they set.
  uint32_t omitted;
  uint32_t undecided; // reported, or left to the caller of a function
  uint8_t options;    // an OptionsState
#else
  // The reader refuses counts that do not fit.
  uint16_t input_count;
  uint16_t result_count;
  uint8_t intermediate_count : 5;
  uint8_t options : 3;
  uint8_t attribute_count;
  union { // in a .tflite file each is 0
    uint8_t capture_count;
    uint8_t omitted;
    uint8_t undecided;
  };
#endif
  Quirks quirks;
} Node;

static inline const ValueId *node_results(const Node *node) {
  return node->operands + node->input_count;
}

static inline uint32_t all_attributes(const Node *node) {
  return (uint32_t)((UINT64_C(1) << node->attribute_count) - 1);
}

// Returns NULL if the node's operator has no option of that name.
static inline const Attribute *node_attribute(const Node *node, Text name) {
  for (uint32_t i = 0; i < node->attribute_count; i++) {
    if (text_is(name, node->attributes[i].field->name)) {
      return &node->attributes[i];
    }
  }
  return NULL;
}

// Does the same for a literal, and returns its index or NO_INDEX.
static inline uint32_t attribute_index(const Node *node, const char *name) {
  // Linkers merge equal literals, so the spelling rarely needs comparing.
  for (uint32_t i = 0; FULL_BUILD && i < node->attribute_count; i++) {
    if (node->attributes[i].field->name == name) {
      return i;
    }
  }
  const Attribute *found = node_attribute(node, text_of(name));
  return found ? (uint32_t)(found - node->attributes) : NO_INDEX;
}

static inline uint32_t node_operand_count(const Node *node) {
  return node->input_count + node->result_count + node->intermediate_count + node->capture_count;
}

// A node reads its inputs and its captures. These count them, and give the position of each.
static inline uint32_t read_count(const Node *node) {
  return node->input_count + node->capture_count;
}

static inline uint32_t read_position(const Node *node, uint32_t ordinal) {
  uint32_t unread = node->result_count + node->intermediate_count;
  return ordinal < node->input_count ? ordinal : ordinal + unread;
}

// Returns the position of the operand that a value of an inner graph stands for, or NO_INDEX.
static inline uint32_t capture_position(const Node *node, const Value *inner) {
  bool listed = capture_of(inner) > 0 && capture_of(inner) <= node->capture_count;
  return listed ? read_position(node, node->input_count + capture_of(inner) - 1) : NO_INDEX;
}

static inline bool node_sets_attribute(const Node *node, uint32_t index) {
  return !((node->omitted | node->undecided) >> index & 1);
}

// Makes an attribute for each field, with its preset value or else zero. `fields` may be NULL.
Attribute *new_attributes(Arena *arena, const Field *fields, bool presets, uint32_t *count);

// The value that an attribute holds, or ABSENT_VALUE.
static inline ValueId node_attribute_value(const Node *node, uint32_t index) {
  bool holds = field_is_value(node->attributes[index].field) && node_sets_attribute(node, index);
  return holds ? (ValueId)node->attributes[index].integer : ABSENT_VALUE;
}

// Where a graph that was read from the text form came from.
typedef struct {
  const Text *labels;
  const uint32_t *value_lines;
  const uint32_t *node_lines;
  uint32_t line;
  bool labels_repeat;
} SourceMap;

typedef struct {
#ifndef NNVET_GATE
  Text name;
  const SourceMap *source;
  const Text *locations;  // where its producer says that each node came from, or NULL
  const Text *node_names; // or NULL
  const uint8_t *message; // in an ONNX file
  uint32_t message_size;
#endif
  Value *values;
  Node *nodes;
  const ValueId *inputs;
  const ValueId *outputs;
  uint32_t value_count;
  uint32_t node_count;
  uint32_t input_count;
  uint32_t output_count;
  Quirks quirks;
  bool is_function;
} Graph;

#ifdef NNVET_GATE
static inline void set_graph_name(Graph *graph, Text name) {}
#else
static inline void set_graph_name(Graph *graph, Text name) { graph->name = name; }

static inline Text node_location(const Graph *graph, const Node *node) {
  return graph->locations ? graph->locations[node - graph->nodes] : (Text){0};
}

// The text form may give a value only a label.
static inline Text value_name_or_label(const Graph *graph, ValueId id) {
  Text name = graph->values[id].name;
  return name.length == 0 && graph->source && !graph->values[id].unnamed ? graph->source->labels[id]
                                                                         : name;
}
#endif

typedef struct {
#ifndef NNVET_GATE
  Text name;
#endif
  ValueId value;
} Binding;

#ifdef NNVET_GATE
static inline Binding binding_of(Text name, ValueId value) { return (Binding){value}; }
#else
static inline Binding binding_of(Text name, ValueId value) { return (Binding){name, value}; }
#endif

// A named entry point.
typedef struct {
  Text key;
  const Binding *bindings; // inputs, then outputs
  uint32_t input_count;
  uint32_t output_count;
  uint32_t graph;
} Signature;

typedef struct {
  Text name;
  const uint8_t *data; // NULL if it has none; only the memory plan is paged in
  uint64_t size;
} Metadata;

// TFLite Micro's memory plan: a header of 32-bit words, which ends in the number of tensors in all
// graphs, and then an offset for each of them.
#define MEMORY_PLAN_NAME "OfflineMemoryAllocation"
enum { PLAN_HEADER_WORDS = 3 };

// The version of an operator set that a model uses.
typedef struct {
  Text domain;
  int64_t version;
} Import;

// Where a constant's data lies, in another file.
typedef struct {
  Text location;
  const char *path; // of that file, if it has been found in the model's folder; else NULL
  uint64_t offset;
  uint64_t size;
  uint32_t graph; // both are NO_INDEX for a tensor that is no value, such as a custom attribute
  ValueId value;
  bool unconfined; // its runtime also takes a file outside the model's folder
  bool cut_short;  // the file has been found, but ends before the data does
  bool packed;     // the bytes are not the elements in their plain order
} ExternalData;

// Where the parts of a FlatBuffer's file end. Any other bytes belong to some other tool.
typedef struct {
  uint64_t tables_end;
  uint64_t appended_start; // of the data after the FlatBuffer; both are 0 if there is none
  uint64_t appended_end;
} FileLayout;

static inline void layout_add_appended(FileLayout *self, uint64_t offset, uint64_t size) {
  if (FULL_BUILD && size > 0 && (self->appended_end == 0 || offset < self->appended_start)) {
    self->appended_start = offset;
  }
  if (FULL_BUILD && size > 0 && offset + size > self->appended_end) {
    self->appended_end = offset + size;
  }
}

static inline uint64_t layout_end(FileLayout self) {
  return self.appended_end > self.tables_end ? self.appended_end : self.tables_end;
}

typedef struct {
  const Dialect *dialect;
  Graph *graphs; // the first is the main one
  const Opcode *opcodes;
  const Signature *signatures;
  const Metadata *metadata;
#ifndef NNVET_GATE
  const Text *symbols; // the names of named dimensions
  const Import *imports;
  ExternalData *externals;
  uint32_t import_count;
  uint32_t external_count;
  int64_t ir_version; // of ONNX
  uint32_t symbol_count;
#endif
  uint32_t graph_count;
  uint32_t opcode_count;
  uint32_t signature_count;
  uint32_t metadata_count;
  uint8_t edition;     // one of its dialect's, or 0 if that has none
  bool hides_uses;     // something that is not read, such as a custom node's graph, may name values
  const uint8_t *file; // NULL for the text form
  size_t file_size;
  Pager *pager; // NULL if all of the file is in memory
  FileLayout layout;
} Model;

// The value's data, paged in, or NULL.
static inline const uint8_t *value_bytes(const Model *model, const Value *value) {
  page_in(model->pager, value->data, value->data_size);
  return value->data;
}

// Sets the flag of each operator code that some node uses.
void mark_used_opcodes(const Model *model, bool *used);

// Whether an attribute holds the number of a graph, or a list of them.
bool field_names_graphs(const Field *field);
bool calls_graphs(const Node *node);

// Sets the flag of each value that an attribute holds. `held` may be NULL, for want of memory.
void mark_held_values(const Graph *graph, bool *held);

// A model with a dynamic batch has to work with the batch that it stores, which is usually 1.
static inline bool only_batch_is_dynamic(const Value *value) {
  return value->rank >= 2 && extent_known(extents_product(value->extents + 1, value->rank - 1));
}

static inline bool has_extents(const Value *value, const Extent *extents, int32_t rank) {
  return value->rank == rank &&
         memcmp(value->extents, extents, (size_t)rank * sizeof *extents) == 0;
}

// The declared shape with unknowns replaced by their defaults.
static inline const Extent *value_stored_extents(const Value *value) {
  return defaults_of(value) ? defaults_of(value) : value->extents;
}

#endif
