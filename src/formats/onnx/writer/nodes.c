// Writes a node, with its attributes and the graphs in them.
#include "check/outcome.h"
#include "formats/onnx/writer/writer.h"

// Graphs nest no deeper than MAX_CALL_DEPTH.
// NOLINTBEGIN(misc-no-recursion)

// What a graph captures goes by the name that it has outside.
static void name_captures(OnnxWriter *inner, const OnnxWriter *outer, const Node *node) {
  Names own = {0};
  for (ValueId id = 0; id < inner->graph->value_count; id++) {
    if (!inner->graph->values[id].captured) {
      names_set(&own, inner->writing->arena, inner->names[id], id);
    }
  }
  for (ValueId id = 0; id < inner->graph->value_count; id++) {
    uint32_t position = capture_position(node, &inner->graph->values[id]);
    ValueId captured = position == NO_INDEX ? ABSENT_VALUE : node->operands[position];
    inner->names[id] = value_exists(captured) ? outer->names[captured] : inner->names[id];
    if (value_exists(captured) && names_get(&own, inner->names[id]) != NO_INDEX) {
      writing_refuse(inner->writing, in_graph(inner->index),
                     SAY("a nested graph has a value called {}, which hides the one that it uses",
                         arg(inner->names[id])));
    }
  }
}

static void put_nested_graph(OnnxWriter *self, const Node *node, int64_t index) {
  if (index <= 0 || index >= self->revision->model.graph_count || self->depth == MAX_CALL_DEPTH) {
    writing_refuse(self->writing, in_graph(self->index),
                   SAY("a node holds graph {}, which does not exist or holds itself", arg(index)));
    return;
  }
  OnnxWriter inner = writer_for(self, (uint32_t)index);
  inner.is_function &= inner.old.next != NULL;
  name_captures(&inner, self, node);
  OpenMessage graph = proto_open(self->out, ONNX_ATTRIBUTE_GRAPH);
  put_graph(&inner);
  proto_close(self->out, graph);
}

static void put_list(Rope *out, FieldKind kind, Array list) {
  if (kind == FIELD_STRING) {
    proto_put_bytes(out, ONNX_ATTRIBUTE_STRING, list.bytes, list.count);
  }
  for (uint32_t i = 0; kind != FIELD_STRING && i < list.count; i++) {
    if (kind == FIELD_STRINGS) {
      proto_put_text(out, ONNX_ATTRIBUTE_STRINGS, array_text(list, i));
    } else if (kind == FIELD_FLOATS) {
      proto_put_bytes(out, PROTO_TAG(ONNX_ATTRIBUTE_FLOATS, WIRE_FIXED32),
                      list.bytes + sizeof(float) * i, sizeof(float));
    } else {
      proto_put_number(out, PROTO_TAG(ONNX_ATTRIBUTE_INTS, WIRE_VARINT),
                       (uint64_t)array_integer(list, i));
    }
  }
}

static void put_held_value(OnnxWriter *self, FieldKind kind, ValueId id, Span old) {
  if (!value_exists(id)) {
    return;
  }
  Text name = self->graph->values[id].name;
  Span sparse = old_message(self, old, ONNX_ATTRIBUTE_SPARSE_TENSOR);
  if (kind == FIELD_VALUE_TYPE) {
    put_type(self, ONNX_ATTRIBUTE_TYPE_PROTO, &self->graph->values[id]);
  } else if (kind == FIELD_TENSOR) {
    put_constant(self, ONNX_ATTRIBUTE_TENSOR, id, name,
                 old_message(self, old, ONNX_ATTRIBUTE_TENSOR));
  } else if (sparse.next && keeps_constant(self, id)) {
    put_sparse_constant(self, ONNX_ATTRIBUTE_SPARSE_TENSOR, name, sparse);
  } else if (self->revision->concealed) {
    put_sparse_zeros(self, ONNX_ATTRIBUTE_SPARSE_TENSOR, id);
  } else {
    writing_refuse(self->writing, in_graph(self->index),
                   SAY("nnvet cannot write a new sparse attribute"));
  }
}

static void put_content(OnnxWriter *self, const Node *node, const Attribute *attribute, Span old) {
  const Field *field = attribute->field;
  uint8_t bits[sizeof(uint64_t)];
  if (field->kind == FIELD_GRAPH) {
    put_nested_graph(self, node, attribute->integer);
  } else if (field_is_value(field)) {
    put_held_value(self, field->kind, (ValueId)attribute->integer, old);
  } else if (field_is_list(field)) {
    put_list(self->out, field->kind, *attribute->list);
  } else if (field->kind == FIELD_FLOAT) {
    store_u64(bits, bits_of_f32((float)attribute->real));
    proto_put_bytes(self->out, ONNX_ATTRIBUTE_FLOAT, arena_copy(self->writing->arena, bits, 1, 4),
                    4);
  } else if (field->kind == FIELD_CHOICE) {
    const char *const *choice = field->choices;
    while (*choice && choice - field->choices != attribute->integer) {
      choice++;
    }
    proto_put_text(self->out, ONNX_ATTRIBUTE_STRING, text_of(*choice ? *choice : "?"));
  } else {
    proto_put_number(self->out, ONNX_ATTRIBUTE_INT,
                     field->kind == FIELD_TYPE ? onnx_element_number((Element)attribute->integer)
                                               : (uint64_t)attribute->integer);
  }
}

// `old` may be the source's message, of which all but the content is kept.
static void put_attribute(OnnxWriter *self, const Node *node, uint32_t index, Span old) {
  const Field *field = node->attributes[index].field;
  OpenMessage message = proto_open(self->out, ONNX_NODE_ATTRIBUTE);
  proto_put_text(self->out, ONNX_ATTRIBUTE_NAME, text_of(field->name));
  put_content(self, node, &node->attributes[index], old);
  proto_put_number(self->out, ONNX_ATTRIBUTE_TYPE, onnx_attribute_type(field->kind));
  if (field->kind == FIELD_GRAPH || field_is_value(field)) {
    proto_copy_except(self->out, old,
                      TAGS(ONNX_ATTRIBUTE_NAME, ONNX_ATTRIBUTE_TYPE, ONNX_ATTRIBUTE_GRAPH,
                           ONNX_ATTRIBUTE_TENSOR, ONNX_ATTRIBUTE_SPARSE_TENSOR,
                           ONNX_ATTRIBUTE_TYPE_PROTO));
  }
  proto_close(self->out, message);
}

static bool keeps_attribute(const OnnxWriter *self, const Node *node, const Node *before,
                            uint32_t index) {
  const Attribute *attribute = &node->attributes[index];
  if (!before || !node_sets_attribute(before, index) || attribute->field->kind == FIELD_GRAPH) {
    return false;
  }
  ValueId held = node_attribute_value(node, index);
  return value_exists(held) ? keeps_constant(self, held)
                            : same_attribute(attribute, &before->attributes[index]);
}

uint32_t attribute_named(const Node *node, Text name) {
  for (uint32_t i = 0; !is_call(node) && i < node->attribute_count; i++) {
    if (text_is(name, node->attributes[i].field->name)) {
      return i;
    }
  }
  return NO_INDEX;
}

static void put_attributes(OnnxWriter *self, const Node *node, const Node *before, Span old) {
  uint32_t met = is_call(node) ? UINT32_MAX : 0;
  for (ProtoField field; proto_field(&old, &field);) {
    if (field.tag != ONNX_NODE_ATTRIBUTE) {
      continue;
    }
    uint32_t index = attribute_named(node, span_text(proto_find(field.bytes, ONNX_ATTRIBUTE_NAME)));
    // One that was faulty, or is not known, stays as it is.
    if (index == NO_INDEX || !node_sets_attribute(before, index) ||
        keeps_attribute(self, node, before, index)) {
      proto_put_field(self->out, &field);
    } else if (node_sets_attribute(node, index)) {
      put_attribute(self, node, index, field.bytes);
    }
    met |= index == NO_INDEX ? 0 : UINT32_C(1) << index;
  }
  for (uint32_t i = 0; i < node->attribute_count; i++) {
    if (!(met >> i & 1) && node_sets_attribute(node, i)) {
      put_attribute(self, node, i, (Span){0});
    }
  }
}

static void put_operands(OnnxWriter *self, uint32_t tag, const ValueId *ids, uint32_t count,
                         Span old) {
  for (uint32_t i = 0; i < count; i++) {
    ProtoField field = {0};
    while (field.tag != tag && proto_field(&old, &field)) {
    }
    // A name that led nowhere stays so.
    Text broken = field.tag == tag ? span_text(field.bytes) : text_of("undefined");
    Text absent = ids[i] == BROKEN_VALUE ? broken : (Text){0};
    proto_put_text(self->out, tag, value_exists(ids[i]) ? self->names[ids[i]] : absent);
  }
}

static bool refers_to_caller(Span node) {
  bool refers = false;
  for (ProtoField field; proto_field(&node, &field);) {
    refers |= field.tag == ONNX_NODE_ATTRIBUTE &&
              span_size(proto_find(field.bytes, ONNX_ATTRIBUTE_REFERENCE)) > 0;
  }
  return refers;
}

static void put_new_operator(OnnxWriter *self, const Node *node, uint32_t index) {
  Text name = node->opcode->name;
  Text domain = node->opcode->domain;
  if (is_call(node)) {
    uint64_t callee = (uint64_t)node->attributes->integer;
    if (!self->new_functions || callee >= self->revision->model.graph_count ||
        !self->new_functions[callee]) {
      writing_refuse(
          self->writing, at_node(self->index, index),
          SAY("nnvet cannot write a call of graph {} as a new local function", arg(callee)));
    }
    name = new_function_name(self, callee);
    domain = text_of(NEW_FUNCTION_DOMAIN);
  } else if (node->opcode->kind == OPCODE_BROKEN) {
    name = text_of("Unknown");
    domain = text_of("not.imported");
  }
  proto_put_text(self->out, ONNX_NODE_OP_TYPE, name);
  proto_put_text(self->out, ONNX_NODE_DOMAIN, domain);
}

void put_node(OnnxWriter *self, uint32_t tag, uint32_t index, Span old) {
  const Node *node = &self->graph->nodes[index];
  Text name = self->graph->node_names[index];
  if (self->index == 0 && self->revision->excerpt &&
      refers_to_caller(old.next ? old : concealed_node(self, index))) {
    writing_refuse(
        self->writing, in_file(),
        SAY("a node takes an attribute from its function's caller; extract that caller"));
  }
  OpenMessage message = proto_open(self->out, tag);
  put_operands(self, ONNX_NODE_INPUT, node->operands, node->input_count, old);
  put_operands(self, ONNX_NODE_OUTPUT, node_results(node), node->result_count, old);
  if (name.chars) {
    proto_put_text(self->out, ONNX_NODE_NAME, name);
  }
  if (!old.next) {
    put_new_operator(self, node, index);
  }
  proto_copy_except(self->out, old,
                    TAGS(ONNX_NODE_INPUT, ONNX_NODE_OUTPUT, ONNX_NODE_NAME, ONNX_NODE_ATTRIBUTE));
  put_attributes(self, node, source_node(self->revision, self->index, index), old);
  put_blank_attributes(self, index);
  proto_close(self->out, message);
}

// NOLINTEND(misc-no-recursion)

void put_constant_node(OnnxWriter *self, uint32_t tag, ValueId id) {
  OpenMessage node = proto_open(self->out, tag);
  proto_put_text(self->out, ONNX_NODE_OUTPUT, self->names[id]);
  proto_put_text(self->out, ONNX_NODE_OP_TYPE, text_of("Constant"));
  OpenMessage attribute = proto_open(self->out, ONNX_NODE_ATTRIBUTE);
  proto_put_text(self->out, ONNX_ATTRIBUTE_NAME, text_of("value"));
  put_constant(self, ONNX_ATTRIBUTE_TENSOR, id, self->names[id], (Span){0});
  proto_put_number(self->out, ONNX_ATTRIBUTE_TYPE, onnx_attribute_type(FIELD_TENSOR));
  proto_close(self->out, attribute);
  proto_close(self->out, node);
}
