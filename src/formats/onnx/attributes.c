// Reads a node's attributes by its operator's keys.
#include "formats/onnx/reader.h"

static const char *const type_names[] = {
    "no type",        "float",      "int",        "string",  "tensor", "graph",
    "floats",         "ints",       "strings",    "tensors", "graphs", "sparse_tensor",
    "sparse_tensors", "type_proto", "type_protos"};

// The index of its name in the list above.
static const uint8_t type_of_kind[] = {
    [FIELD_FLOAT] = 1,  [FIELD_LONG] = 2,    [FIELD_TYPE] = 2,           [FIELD_STRING] = 3,
    [FIELD_CHOICE] = 3, [FIELD_TENSOR] = 4,  [FIELD_GRAPH] = 5,          [FIELD_FLOATS] = 6,
    [FIELD_LONGS] = 7,  [FIELD_STRINGS] = 8, [FIELD_SPARSE_TENSOR] = 11, [FIELD_VALUE_TYPE] = 13,
};

uint8_t onnx_attribute_type(FieldKind kind) { return type_of_kind[kind]; }

// Parts is what one pass over an attribute's message finds.
typedef struct {
  Span values; // from the first field that holds one to the last
  Text name;
  Text parameter; // of a function, if it refers to one
  uint32_t type;
  uint32_t held_types[2]; // the first two of which it has values
} Parts;

// Returns the type of the value that a field holds, or 0.
static uint32_t type_held_by(const ProtoField *field) {
  switch (field->tag) {
  case ONNX_ATTRIBUTE_FLOAT:
    return type_of_kind[FIELD_FLOAT];
  case ONNX_ATTRIBUTE_INT:
    return type_of_kind[FIELD_LONG];
  case ONNX_ATTRIBUTE_STRING:
    return type_of_kind[FIELD_STRING];
  case ONNX_ATTRIBUTE_TENSOR:
    return type_of_kind[FIELD_TENSOR];
  case ONNX_ATTRIBUTE_GRAPH:
    return type_of_kind[FIELD_GRAPH];
  case PROTO_TAG(ONNX_ATTRIBUTE_FLOATS, WIRE_FIXED32):
  case PROTO_TAG(ONNX_ATTRIBUTE_FLOATS, WIRE_BYTES):
    return span_size(field->bytes) > 0 ? type_of_kind[FIELD_FLOATS] : 0;
  case PROTO_TAG(ONNX_ATTRIBUTE_INTS, WIRE_VARINT):
    return type_of_kind[FIELD_LONGS];
  case PROTO_TAG(ONNX_ATTRIBUTE_INTS, WIRE_BYTES):
    return span_size(field->bytes) > 0 ? type_of_kind[FIELD_LONGS] : 0;
  case ONNX_ATTRIBUTE_STRINGS:
    return type_of_kind[FIELD_STRINGS];
  case ONNX_ATTRIBUTE_SPARSE_TENSOR:
    return type_of_kind[FIELD_SPARSE_TENSOR];
  case ONNX_ATTRIBUTE_TYPE_PROTO:
    return type_of_kind[FIELD_VALUE_TYPE];
  default:
    return 0;
  }
}

static Parts parts_of(Span message) {
  Parts parts = {0};
  Span before = message;
  for (ProtoField field; proto_field(&message, &field); before = message) {
    uint32_t held = type_held_by(&field);
    if (held != 0) {
      span_extend(&parts.values, before, message);
      uint32_t *slot = &parts.held_types[parts.held_types[0] != 0 && parts.held_types[0] != held];
      *slot = *slot != 0 ? *slot : held;
    } else if (field.tag == ONNX_ATTRIBUTE_NAME) {
      parts.name = span_text(field.bytes);
    } else if (field.tag == ONNX_ATTRIBUTE_REFERENCE) {
      parts.parameter = span_text(field.bytes);
    } else if (field.tag == ONNX_ATTRIBUTE_TYPE && (uint32_t)field.number < COUNT_OF(type_names)) {
      parts.type = (uint32_t)field.number;
    }
  }
  return parts;
}

uint32_t onnx_stated_type(Span attribute) { return parts_of(attribute).type; }

typedef struct {
  Scope *scope;
  OnnxReader *reader;
  Node *node;
  Attribute *attributes;
  Place place;
} Filler;

// Returns false.
static bool refuse(const Filler *self, const char *rule, Message message) {
  onnx_report(self->reader, self->node->opcode->op, rule, self->place, message);
  return false;
}

static Array read_strings(OnnxReader *reader, Span message) {
  Vector strings = {0};
  for (ProtoField field; onnx_next(reader, &message, &field);) {
    Text string = span_text(field.bytes);
    if (field.tag == ONNX_ATTRIBUTE_STRINGS) {
      vector_push(&strings, reader->arena, &string, 1, sizeof string);
    }
  }
  return (Array){strings.items ? strings.items : (const void *)reader->start,
                 (uint32_t)strings.count, ELEMENT_STRING};
}

static Array read_list(OnnxReader *reader, Span message, FieldKind kind) {
  if (kind == FIELD_LONGS) {
    return onnx_varints(reader, message, ONNX_ATTRIBUTE_INTS, ELEMENT_I64);
  }
  if (kind == FIELD_FLOATS) {
    return onnx_reals(reader, message, ONNX_ATTRIBUTE_FLOATS, ELEMENT_F32);
  }
  if (kind == FIELD_STRINGS) {
    return read_strings(reader, message);
  }
  Span chars = proto_find(message, ONNX_ATTRIBUTE_STRING);
  return (Array){chars.next ? chars.next : reader->start, (uint32_t)span_size(chars), ELEMENT_U8};
}

// Exporters write an empty string for the default.
static bool read_choice(const Filler *self, Span message, Attribute *attribute) {
  const Field *field = attribute->field;
  Text word = span_text(proto_find(message, ONNX_ATTRIBUTE_STRING));
  for (int64_t i = 0; field->choices[i]; i++) {
    if (text_is(word, field->choices[i])) {
      attribute->integer = i;
      return true;
    }
  }
  return word.length == 0 ||
         refuse(self, "attr",
                SAY("{} is {}, expected {}", arg(field->name), arg(word), choices_of(field)));
}

static bool read_element(const Filler *self, Span message, Attribute *attribute) {
  uint64_t number = onnx_number(message, ONNX_ATTRIBUTE_INT);
  attribute->integer = onnx_element(number);
  if (attribute->integer == ELEMENT_UNKNOWN && (number != 0 || attribute->field->required)) {
    return refuse(self, "attr",
                  SAY("{} is {}, which is not the number of a type", arg(attribute->field->name),
                      arg((int64_t)number)));
  }
  return true;
}

static bool read_value(const Filler *self, Span message, Attribute *attribute) {
  OnnxReader *reader = self->reader;
  Place place = at_value(self->place.graph, (ValueId)self->scope->values.count);
  FieldKind kind = attribute->field->kind;
  Value value;
  if (kind == FIELD_TENSOR) {
    value = onnx_read_tensor(reader, onnx_message(reader, message, ONNX_ATTRIBUTE_TENSOR), place);
  } else if (kind == FIELD_SPARSE_TENSOR) {
    value = onnx_read_sparse_tensor(
        reader, onnx_message(reader, message, ONNX_ATTRIBUTE_SPARSE_TENSOR), place);
  } else {
    value = onnx_read_type(reader, onnx_message(reader, message, ONNX_ATTRIBUTE_TYPE_PROTO), place);
  }
  attribute->integer = scope_add(self->scope, value);
  return true;
}

// Graphs nest no deeper than messages may.
static bool read_subgraph(const Filler *self, Span message, Attribute *attribute) {
  OnnxReader *reader = self->reader;
  uint32_t index = (uint32_t)reader->graphs.count;
  if (vector_push(&reader->graphs, reader->arena, &(Graph){0}, 1, sizeof(Graph))) {
    onnx_read_graph(reader, onnx_message(reader, message, ONNX_ATTRIBUTE_GRAPH), index, self->scope,
                    self->scope->imports);
  }
  attribute->integer = index;
  return true;
}

// Returns false after a finding.
static bool read_content(const Filler *self, Span message, Attribute *attribute) {
  OnnxReader *reader = self->reader;
  switch (attribute->field->kind) {
  case FIELD_LONG:
    attribute->integer = (int64_t)onnx_number(message, ONNX_ATTRIBUTE_INT);
    return true;
  case FIELD_FLOAT: {
    Span bytes = proto_find(message, ONNX_ATTRIBUTE_FLOAT);
    attribute->real = bytes.next ? load_f32(bytes.next) : 0;
    return true;
  }
  case FIELD_CHOICE:
    return read_choice(self, message, attribute);
  case FIELD_TYPE:
    return read_element(self, message, attribute);
  case FIELD_GRAPH:
    return read_subgraph(self, message, attribute);
  case FIELD_TENSOR:
  case FIELD_SPARSE_TENSOR:
  case FIELD_VALUE_TYPE:
    return read_value(self, message, attribute);
  default: {
    Array list = read_list(reader, message, attribute->field->kind);
    const Array *kept = arena_copy(reader->arena, &list, 1, sizeof list);
    attribute->list = kept ? kept : attribute->list;
    return true;
  }
  }
}

static void follow_reference(const Filler *self, const Field *field, Text parameter) {
  if (!self->scope->in_function) {
    refuse(
        self, "attr",
        SAY("{} refers to an attribute of a function, but the node is in none", arg(field->name)));
  } else if (names_get(&self->reader->parameters, parameter) == NO_INDEX) {
    onnx_report(self->reader, NULL, "graph/function-attributes", self->place,
                SAY("{} refers to {}, which the function does not declare", arg(field->name),
                    arg(parameter)));
  }
}

// Whether its value is known.
static bool fill(const Filler *self, const Parts *parts, Attribute *attribute) {
  uint8_t expected = type_of_kind[attribute->field->kind];
  uint32_t type = parts->type;
  if (parts->parameter.length > 0) {
    follow_reference(self, attribute->field, parts->parameter);
    return false;
  }
  if (type != expected) {
    return refuse(self, "attr-type",
                  SAY("{} has {}{}, expected {}", arg(attribute->field->name),
                      arg(type == 0 ? "" : "the type "), arg(type_names[type]),
                      arg(type_names[expected])));
  }
  uint32_t spare = parts->held_types[parts->held_types[0] == type];
  if (spare != 0) {
    return refuse(self, "attr-type",
                  SAY("{} has the type {}, but holds a value of the type {}",
                      arg(attribute->field->name), arg(type_names[type]), arg(type_names[spare])));
  }
  return read_content(self, parts->values, attribute);
}

static bool has_input_named(const Op *op, const char *name) {
  const Operand *row = op->inputs;
  while (row && row->name && strcmp(row->name, name) != 0) {
    row++;
  }
  return row && row->name;
}

static void refuse_in_opset(const Filler *self, const Field *field) {
  const Opcode *opcode = self->node->opcode;
  const char *fate = has_input_named(opcode->op, field->name) ? "became an input" : "was removed";
  refuse(self, "attr-unknown",
         opcode->version < field->since
             ? SAY("{} came in opset {}, but the model imports {}", arg(field->name),
                   arg((int)field->since), arg(opcode->version))
             : SAY("{} {} in opset {}, and the model imports {}", arg(field->name), arg(fate),
                   arg((int)field->before), arg(opcode->version)));
}

static void take(const Filler *self, Span message) {
  Parts parts = parts_of(message);
  Text name = parts.name;
  Node *node = self->node;
  uint32_t index = 0;
  while (index < node->attribute_count && !text_is(name, self->attributes[index].field->name)) {
    index++;
  }
  if (index == node->attribute_count) {
    // Tools keep their own notes under such names.
    if (!text_starts_with(name, "__")) {
      refuse(self, "attr-unknown",
             SAY("{} has no attribute called {}", arg(node->opcode->op->name), arg(name)));
    }
    return;
  }
  const Field *field = self->attributes[index].field;
  uint32_t bit = UINT32_C(1) << index;
  if (!holds_in((uint8_t)node->opcode->version, field->since, field->before)) {
    refuse_in_opset(self, field);
    // What the node was meant to do is not known.
    node->options = OPTIONS_DAMAGED;
  } else if (!(node->omitted & bit)) {
    refuse(self, "attr", SAY("{} is set twice", arg(field->name)));
    node->undecided |= bit;
  } else {
    node->omitted &= ~bit;
    node->undecided |= fill(self, &parts, &self->attributes[index]) ? 0 : bit;
  }
}

static void read_afresh(Scope *scope, Span message, Node *node, Place place) {
  OnnxReader *reader = scope->reader;
  Attribute *attributes =
      new_attributes(reader->arena, node->opcode->fields, true, &node->attribute_count);
  node->attributes = attributes;
  node->omitted = all_attributes(node);
  Filler self = {scope, reader, node, attributes, place};
  for (ProtoField field; onnx_next(reader, &message, &field);) {
    if (field.tag == ONNX_NODE_ATTRIBUTE) {
      take(&self, field.bytes);
    }
  }
}

// Counts what reading a node's attributes can add to the model, beside those.
static size_t side_effects(const Scope *scope) {
  const OnnxReader *reader = scope->reader;
  const size_t *findings = reader->reading->findings.counts;
  return scope->values.count + reader->graphs.count + findings[ERROR] + findings[WARNING];
}

// Networks repeat their layers, so most nodes can share the attributes of an earlier one.
void onnx_read_attributes(Scope *scope, Span message, Node *node, Place place) {
  OnnxReader *reader = scope->reader;
  bool is_paged_in = span_size(message) <= LONGEST_EAGER_DATA;
  const Precedents *known = onnx_precedents(&reader->opcodes, node->opcode);
  for (uint32_t i = 0; is_paged_in && i < known->count && i < MOST_PRECEDENTS; i++) {
    const Precedent *earlier = &known->items[i];
    if (text_equal(earlier->bytes, span_text(message))) {
      node->attributes = earlier->attributes;
      node->attribute_count = earlier->count;
      node->omitted = earlier->omitted;
      return;
    }
  }
  size_t before = side_effects(scope);
  read_afresh(scope, message, node, place);
  if (side_effects(scope) == before && !node->undecided && node->options == OPTIONS_PRESENT) {
    Precedents *kept = onnx_precedents(&reader->opcodes, node->opcode);
    kept->items[kept->count++ % MOST_PRECEDENTS] =
        (Precedent){span_text(message), node->attributes, node->attribute_count, node->omitted};
  }
}
