// Writes a graph or a function: its nodes, its constants, and what it declares about its values.
#include "formats/onnx/writer/writer.h"

// NOLINTBEGIN(misc-no-recursion): through the graphs in attributes

enum { IS_HELD = 1, IS_LISTED = 2, IS_DECLARED = 4, IS_STORED = 8 };

// The source's messages of one kind, in order and by name.
typedef struct {
  Vector spans;
  Names indices;
} OldParts;

typedef struct {
  OnnxWriter *writer;
  const Graph *source;
  uint8_t *roles;   // for each value
  Names source_ids; // by name
  ValueId *heirs;   // for each value of the source: what it has become, or ABSENT_VALUE
} Body;

OnnxWriter writer_for(const OnnxWriter *outer, uint32_t index) {
  const Graph *source = source_graph(outer->revision, index);
  OnnxWriter self = *outer;
  self.depth++;
  self.index = index;
  self.graph = &outer->revision->model.graphs[index];
  self.names = outer->all_names[index];
  self.old = message_of(source);
  self.is_function =
      source ? source->is_function : outer->new_functions && outer->new_functions[index];
  return self;
}

static OldParts old_parts(const OnnxWriter *self, uint32_t tag, uint32_t name_tag) {
  OldParts parts = {0};
  Span rest = self->old;
  for (ProtoField field; proto_field(&rest, &field);) {
    if (field.tag == tag && name_tag) {
      names_set(&parts.indices, self->writing->arena, span_text(proto_find(field.bytes, name_tag)),
                (uint32_t)parts.spans.count);
    }
    if (field.tag == tag) {
      vector_push(&parts.spans, self->writing->arena, &field.bytes, 1, sizeof(Span));
    }
  }
  return parts;
}

static Span part_at(const OldParts *parts, size_t index) {
  return index < parts->spans.count ? ((const Span *)parts->spans.items)[index] : (Span){0};
}

static bool start_body(Body *self, OnnxWriter *writer) {
  const Graph *graph = writer->graph;
  Arena *arena = writer->writing->arena;
  static const Graph nothing = {0};
  const Graph *source = writer->old.next ? source_graph(writer->revision, writer->index) : &nothing;
  *self = (Body){writer, source, arena_take_zeroed(arena, graph->value_count, 1)};
  self->heirs = arena_take(arena, source->value_count, sizeof *self->heirs);
  if (!writing_goes_on(writer->writing)) {
    return false;
  }
  bool *held = arena_take_zeroed(arena, source->value_count, sizeof *held);
  mark_held_values(source, held);
  for (ValueId id = 0; held && id < source->value_count; id++) {
    self->heirs[id] = ABSENT_VALUE;
    if (!held[id]) {
      names_set(&self->source_ids, arena, source->values[id].name, id);
    }
  }
  held = arena_take_zeroed(arena, graph->value_count, sizeof *held);
  mark_held_values(graph, held);
  for (ValueId id = 0; held && id < graph->value_count; id++) {
    ValueId origin = writer->revision->lineages[writer->index].values[id];
    self->roles[id] = held[id] ? IS_HELD : 0;
    if (origin < source->value_count) {
      self->heirs[origin] = id;
    }
  }
  return writing_goes_on(writer->writing);
}

// What the source's value of that name has become. BROKEN_VALUE if there was none.
static ValueId heir_of(const Body *self, Text name) {
  ValueId id = names_get(&self->source_ids, name);
  return id == NO_INDEX ? BROKEN_VALUE : self->heirs[id];
}

// Before IR 4 an initializer is an input too, which would change a nested graph's signature.
static bool takes_initializers(const OnnxWriter *self) {
  return self->index == 0 ||
         (!self->is_function && self->revision->model.ir_version != ONNX_OLDEST_IR);
}

static bool is_new_constant(const Body *self, ValueId id) {
  const Value *value = &self->writer->graph->values[id];
  return value->constant && !value->captured && !(self->roles[id] & (IS_HELD | IS_STORED));
}

static void put_old_constants(Body *self, uint32_t tag) {
  OnnxWriter *writer = self->writer;
  bool sparse = tag == ONNX_GRAPH_SPARSE_INITIALIZER;
  Span rest = writer->old;
  for (ProtoField field; proto_field(&rest, &field);) {
    Span named = sparse && field.tag == tag ? old_message(writer, field.bytes, ONNX_SPARSE_VALUES)
                                            : field.bytes;
    ValueId id = field.tag == tag ? heir_of(self, span_text(proto_find(named, ONNX_TENSOR_NAME)))
                                  : ABSENT_VALUE;
    if (value_exists(id) && keeps_constant(writer, id)) {
      self->roles[id] |= IS_STORED;
      if (sparse) {
        put_sparse_constant(writer, tag, writer->names[id], field.bytes);
      } else {
        put_constant(writer, tag, id, writer->names[id], field.bytes);
      }
    }
  }
}

static void put_nodes_and_constants(Body *self, uint32_t node_tag) {
  OnnxWriter *writer = self->writer;
  if (!writer->is_function) {
    put_old_constants(self, ONNX_GRAPH_INITIALIZER);
    put_old_constants(self, ONNX_GRAPH_SPARSE_INITIALIZER);
  }
  for (ValueId id = 0; id < writer->graph->value_count; id++) {
    if (is_new_constant(self, id) && takes_initializers(writer)) {
      put_constant(writer, ONNX_GRAPH_INITIALIZER, id, writer->names[id], (Span){0});
    } else if (is_new_constant(self, id)) {
      put_constant_node(writer, node_tag, id);
    }
  }
  OldParts nodes = old_parts(writer, writer->is_function ? ONNX_FUNCTION_NODE : node_tag, 0);
  for (uint32_t i = 0; i < writer->graph->node_count && writing_goes_on(writer->writing); i++) {
    put_node(writer, node_tag, i,
             part_at(&nodes, writer->revision->lineages[writer->index].nodes[i]));
  }
}

static bool declares_alike(const Value *a, const Value *b) {
  return a->element == b->element && a->container == b->container && same_declared_shape(a, b);
}

// `old` may be the source's message about the value, or about one that had its name.
static void put_info(Body *self, uint32_t tag, ValueId id, Span old) {
  OnnxWriter *writer = self->writer;
  const Value *value = &writer->graph->values[id];
  ValueId described = names_get(&self->source_ids, span_text(proto_find(old, ONNX_INFO_NAME)));
  bool keeps_type = old.next && described < self->source->value_count &&
                    declares_alike(value, &self->source->values[described]);
  OpenMessage info = proto_open(writer->out, tag);
  proto_put_text(writer->out, ONNX_INFO_NAME, writer->names[id]);
  Span type = old_message(writer, old, ONNX_INFO_TYPE);
  if (keeps_type && type.next) {
    proto_put_bytes(writer->out, ONNX_INFO_TYPE, type.next, span_size(type));
  } else if (!keeps_type && (value->element != ELEMENT_UNKNOWN || value->rank != UNKNOWN_RANK)) {
    put_type(writer, ONNX_INFO_TYPE, value);
  }
  proto_copy_except(writer->out, old, TAGS(ONNX_INFO_NAME, ONNX_INFO_TYPE));
  proto_close(writer->out, info);
  self->roles[id] |= IS_DECLARED;
}

static void put_interface(Body *self, uint32_t tag, const ValueId *ids, uint32_t count) {
  OnnxWriter *writer = self->writer;
  OldParts parts = writer->is_function ? (OldParts){0} : old_parts(writer, tag, ONNX_INFO_NAME);
  for (uint32_t i = 0; i < count; i++) {
    Span old = part_at(&parts, i);
    if (!value_exists(ids[i])) {
      proto_put_bytes(writer->out, tag, old.next, span_size(old));
      continue;
    }
    Text name = writer->names[ids[i]];
    // An excerpt lists a repeated input once, with the declaration that counted, which is the last.
    if (writer->revision->excerpt ||
        !text_equal(name, span_text(proto_find(old, ONNX_INFO_NAME)))) {
      old = part_at(&parts, names_get(&parts.indices, name));
    }
    put_info(self, tag, ids[i], old);
    self->roles[ids[i]] |= tag == ONNX_GRAPH_INPUT ? IS_LISTED : 0;
  }
}

static void list_new_initializers(Body *self) {
  OnnxWriter *writer = self->writer;
  for (ValueId id = 0; id < writer->graph->value_count; id++) {
    bool added =
        is_new_constant(self, id) || (writer->revision->excerpt && (self->roles[id] & IS_STORED));
    if (added && !(self->roles[id] & IS_LISTED)) {
      put_info(self, ONNX_GRAPH_INPUT, id, (Span){0});
    }
  }
}

static void put_value_infos(Body *self, uint32_t tag) {
  OnnxWriter *writer = self->writer;
  uint32_t old_tag = writer->is_function ? ONNX_FUNCTION_VALUE_INFO : tag;
  Span rest = writer->old;
  for (ProtoField field; proto_field(&rest, &field);) {
    ValueId id = field.tag == old_tag
                     ? heir_of(self, span_text(proto_find(field.bytes, ONNX_INFO_NAME)))
                     : ABSENT_VALUE;
    if (value_exists(id)) {
      put_info(self, tag, id, field.bytes);
    } else if (id == BROKEN_VALUE && !writer->revision->excerpt) {
      proto_put_field(writer->out, &field);
    }
  }
  for (ValueId id = 0; id < writer->graph->value_count; id++) {
    const Value *value = &writer->graph->values[id];
    if (!(self->roles[id] & (IS_HELD | IS_DECLARED)) && value->element != ELEMENT_UNKNOWN &&
        !value->constant && !value->captured) {
      put_info(self, tag, id, (Span){0});
    }
  }
}

void put_graph(OnnxWriter *self) {
  Body body;
  if (!start_body(&body, self)) {
    return;
  }
  const Graph *graph = self->graph;
  if (graph->name.chars || !self->old.next) {
    proto_put_text(self->out, ONNX_GRAPH_NAME, graph->name.chars ? graph->name : text_of("graph"));
  }
  put_nodes_and_constants(&body, ONNX_GRAPH_NODE);
  put_interface(&body, ONNX_GRAPH_INPUT, graph->inputs, graph->input_count);
  if (self->index == 0 && self->revision->model.ir_version == ONNX_OLDEST_IR) {
    list_new_initializers(&body);
  }
  put_interface(&body, ONNX_GRAPH_OUTPUT, graph->outputs, graph->output_count);
  put_value_infos(&body, ONNX_GRAPH_VALUE_INFO);
  proto_copy_except(self->out, self->revision->excerpt ? (Span){0} : self->old,
                    TAGS(ONNX_GRAPH_NODE, ONNX_GRAPH_NAME, ONNX_GRAPH_INITIALIZER, ONNX_GRAPH_INPUT,
                         ONNX_GRAPH_OUTPUT, ONNX_GRAPH_VALUE_INFO, ONNX_GRAPH_SPARSE_INITIALIZER));
}

static void put_names(OnnxWriter *self, uint32_t tag, const ValueId *ids, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    proto_put_text(self->out, tag,
                   value_exists(ids[i]) ? self->names[ids[i]] : text_of("undefined"));
  }
}

void put_function(OnnxWriter *self) {
  Body body;
  if (!start_body(&body, self)) {
    return;
  }
  put_names(self, ONNX_FUNCTION_INPUT, self->graph->inputs, self->graph->input_count);
  put_names(self, ONNX_FUNCTION_OUTPUT, self->graph->outputs, self->graph->output_count);
  put_nodes_and_constants(&body, ONNX_FUNCTION_NODE);
  put_value_infos(&body, ONNX_FUNCTION_VALUE_INFO);
  proto_copy_except(self->out, self->old,
                    TAGS(ONNX_FUNCTION_INPUT, ONNX_FUNCTION_OUTPUT, ONNX_FUNCTION_NODE,
                         ONNX_FUNCTION_VALUE_INFO));
}

// NOLINTEND(misc-no-recursion)
