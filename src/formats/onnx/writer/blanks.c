// Writes the attributes that a stripped excerpt needs and its graph does not hold: those that are
// faulty, and those that pass from a caller to a function. Each gets a made-up name or its
// operator's, its type, and blank contents. Only `put_runtime_option` keeps any contents.
#include "formats/onnx/writer/writer.h"

static const Graph *concealed_graph(const OnnxWriter *self) {
  const Model *concealed = self->revision->concealed;
  uint32_t index = self->revision->lineages[self->index].graph;
  bool is_stored = concealed && index < concealed->graph_count && concealed->graphs[index].message;
  return is_stored ? &concealed->graphs[index] : NULL;
}

Span concealed_node(OnnxWriter *self, uint32_t index) {
  const Graph *graph = concealed_graph(self);
  if (!graph) {
    return (Span){0};
  }
  Vector *nodes = &self->concealed->nodes[graph - self->revision->concealed->graphs];
  Span rest = nodes->count == 0 ? message_of(graph) : (Span){0};
  for (ProtoField field; proto_field(&rest, &field);) {
    if (field.tag == (graph->is_function ? ONNX_FUNCTION_NODE : ONNX_GRAPH_NODE)) {
      vector_push(nodes, self->writing->arena, &field.bytes, 1, sizeof(Span));
    }
  }
  uint32_t origin = self->revision->lineages[self->index].nodes[index];
  return origin < nodes->count ? ((const Span *)nodes->items)[origin] : (Span){0};
}

static Text made_up_name(OnnxWriter *self, Span name) {
  Names *names = &self->concealed->attribute_names;
  names_claim(names, self->writing->arena, span_text(name), (uint32_t)names->count);
  return numbered_name(self->writing->arena, "attribute", names_get(names, span_text(name)));
}

// `field` is NULL unless the operator has the attribute. A list is left empty.
static void put_blank_contents(Rope *out, uint32_t type, const Field *field) {
  if (type == onnx_attribute_type(FIELD_FLOAT)) {
    proto_put_bytes(out, ONNX_ATTRIBUTE_FLOAT, NULL, sizeof(float));
  } else if (type == onnx_attribute_type(FIELD_LONG)) {
    // Like the number that it stands for, this names no type.
    proto_put_number(out, ONNX_ATTRIBUTE_INT, field && field->kind == FIELD_TYPE ? INT16_MAX : 0);
  } else if (type == onnx_attribute_type(FIELD_STRING)) {
    proto_put_text(out, ONNX_ATTRIBUTE_STRING, text_of(field ? "?" : ""));
  } else if (type == onnx_attribute_type(FIELD_TENSOR)) {
    OpenMessage tensor = proto_open(out, ONNX_ATTRIBUTE_TENSOR);
    proto_put_number(out, ONNX_TENSOR_TYPE, onnx_element_number(ELEMENT_F32));
    proto_put_bytes(out, ONNX_TENSOR_RAW, NULL, sizeof(float));
    proto_close(out, tensor);
  }
}

static void put_blank(OnnxWriter *self, uint32_t tag, Span attribute, const Field *field) {
  Span reference = proto_find(attribute, ONNX_ATTRIBUTE_REFERENCE);
  uint32_t type = onnx_stated_type(attribute);
  OpenMessage message = proto_open(self->out, tag);
  proto_put_text(self->out, ONNX_ATTRIBUTE_NAME,
                 field ? text_of(field->name)
                       : made_up_name(self, proto_find(attribute, ONNX_ATTRIBUTE_NAME)));
  if (span_size(reference) > 0) {
    proto_put_text(self->out, ONNX_ATTRIBUTE_REFERENCE, made_up_name(self, reference));
  } else {
    put_blank_contents(self->out, type, field);
  }
  proto_put_number(self->out, ONNX_ATTRIBUTE_TYPE, type);
  proto_close(self->out, message);
}

void put_blank_attributes(OnnxWriter *self, uint32_t index) {
  const Node *node = &self->graph->nodes[index];
  // A private domain has a new name by now, and its attributes are dropped.
  Text domain = node->opcode->domain;
  bool is_of_runtime = domain.length == 0 || text_starts_with(domain, "com.microsoft");
  Span rest = node->opcode->op || is_of_runtime ? concealed_node(self, index) : (Span){0};
  for (ProtoField field; proto_field(&rest, &field);) {
    if (field.tag != ONNX_NODE_ATTRIBUTE) {
      continue;
    }
    if (!node->opcode->op) {
      put_runtime_option(self->out, field.bytes);
      continue;
    }
    Text name = span_text(proto_find(field.bytes, ONNX_ATTRIBUTE_NAME));
    uint32_t place = attribute_named(node, name);
    if (place == NO_INDEX ? !text_starts_with(name, "__") : !node_sets_attribute(node, place)) {
      put_blank(self, field.tag, field.bytes,
                place == NO_INDEX ? NULL : node->attributes[place].field);
    }
  }
}

void put_blank_parameters(OnnxWriter *self) {
  const Graph *graph = concealed_graph(self);
  Span rest = graph && graph->is_function ? message_of(graph) : (Span){0};
  for (ProtoField field; proto_field(&rest, &field);) {
    if (field.tag == ONNX_FUNCTION_ATTRIBUTE) {
      proto_put_text(self->out, field.tag, made_up_name(self, field.bytes));
    } else if (field.tag == ONNX_FUNCTION_DEFAULT) {
      put_blank(self, field.tag, field.bytes, NULL);
    }
  }
}
