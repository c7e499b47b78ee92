// Checks a node's attributes against its row, and reads them.
#include "base/real.h"
#include "check/checker.h"

static int32_t find_attribute(Check *c, const char *name) {
  uint32_t index = attribute_index(c->node, name);
  if (index == NO_INDEX && c->node->options != OPTIONS_DAMAGED) {
    fail(c, "internal", SAY("the operator has no attribute called {}", arg(name)));
  }
  return index == NO_INDEX ? NO_OWNER : (int32_t)index;
}

// NO_OWNER if the attribute is unknown or has been reported.
static int32_t find_sound(Check *c, const char *name, bool list) {
  int32_t index = find_attribute(c, name);
  if (index == NO_OWNER || (c->bad_attributes >> index & 1)) {
    return NO_OWNER;
  }
  if (field_is_list(c->node->attributes[index].field) != list) {
    fail(c, "internal", SAY("{} is read as the wrong kind of attribute", arg(name)));
    return NO_OWNER;
  }
  return index;
}

static Dim number_at(Check *c, int32_t index) {
  Dim value = number(c->node->attributes[index].integer);
  return read_at(value.encoded, origin_at(FROM_ATTRIBUTE, index, 0));
}

static Ints ints_at(Check *c, int32_t index) {
  Array list = *c->node->attributes[index].list;
  if (!may_read(c->checker, list.count)) {
    return unknown_ints();
  }
  // Of a list that holds no integers, only the length is known as one.
  int64_t readable = TYPE_BIT(list.element) & COUNTING_TYPES ? list.count : 0;
  return (Ints){list, .length = list.count, .count = readable, .owner = index, .attribute = true};
}

Dim attr(Check *c, const char *name) {
  int32_t index = find_sound(c, name, false);
  return index == NO_OWNER ? unknown() : number_at(c, index);
}

double attr_real(Check *c, const char *name) {
  int32_t index = find_sound(c, name, false);
  return index == NO_OWNER ? unknown_real() : c->node->attributes[index].real;
}

TypeSet attr_type(Check *c, const char *name) {
  Dim element = attr(c, name);
  return known(element) ? type_of_element((Element)element.encoded) : 0;
}

Ints attr_ints(Check *c, const char *name) {
  int32_t index = find_sound(c, name, true);
  return index == NO_OWNER ? unknown_ints() : ints_at(c, index);
}

Array attr_array(Check *c, const char *name) { return attr_ints(c, name).stored; }

bool has_attr(Check *c, const char *name) {
  int32_t index = find_attribute(c, name);
  return index != NO_OWNER && !(c->node->omitted >> index & 1);
}

Text attr_text(Check *c, const char *name) {
  Array chars = attr_array(c, name);
  return (Text){(const char *)chars.bytes, chars.count};
}

Text attr_text_at(Check *c, const char *name, int64_t index) {
  int32_t found = find_sound(c, name, true);
  const Array *list = found == NO_OWNER ? NULL : c->node->attributes[found].list;
  bool exists = list && list->element == ELEMENT_STRING && index >= 0 && index < list->count;
  return exists ? array_text(*list, (size_t)index) : (Text){0};
}

// A number, a string or a list, as the constant that has it for contents.
static const Value *value_of_attribute(Check *c, const Attribute *attribute) {
  Arena *arena = c->checker->arena;
  FieldKind kind = attribute->field->kind;
  Value value = {.element = kind == FIELD_FLOAT ? ELEMENT_F32 : ELEMENT_I64, .constant = true};
  uint8_t bytes[sizeof(uint64_t)];
  if (kind == FIELD_STRING) {
    value.element = ELEMENT_STRING;
  } else if (field_is_list(attribute->field)) {
    value.extents = SHAPE(c, number(attribute->list->count)).extents;
    value.rank = value.extents ? 1 : UNKNOWN_RANK;
    value.element = field_item_element(attribute->field);
    value.data = kind == FIELD_STRINGS ? NULL : attribute->list->bytes;
  } else {
    store_u64(bytes, kind == FIELD_FLOAT ? bits_of_f32((float)attribute->real)
                                         : (uint64_t)attribute->integer);
    value.data = arena_copy(arena, bytes, sizeof bytes, 1);
  }
  return arena_copy(arena, &value, 1, sizeof value);
}

Tensor attr_tensor(Check *c, const char *name) {
  Tensor result = {unknown_shape(), .present = has_attr(c, name)};
  int32_t index = result.present ? find_attribute(c, name) : NO_OWNER;
  if (index == NO_OWNER || (c->bad_attributes >> index & 1)) {
    return result;
  }
  const Attribute *attribute = &c->node->attributes[index];
  result.value = field_is_value(attribute->field) ? graph_value(c, (ValueId)attribute->integer)
                                                  : value_of_attribute(c, attribute);
  if (result.value) {
    result.shape = value_shape(result.value);
    result.type = type_of_element(result.value->element);
    result.container = (Containers)(result.type ? 1U << result.value->container : 0);
  }
  return result;
}

bool options_absent(Check *c) {
  return c->node->options == OPTIONS_ABSENT || c->node->options == OPTIONS_FOREIGN;
}

bool expect_options(Check *c, const char *needed) {
  if (options_absent(c)) {
    fail(c, "options",
         SAY("the node has no options table of its own kind, but it needs {}", arg(needed)));
  }
  return !options_absent(c);
}

// Returns the first number that the row refuses, or an unknown.
static Dim refused_number(Check *c, const Attr *row, int32_t index) {
  if (!field_is_list(c->node->attributes[index].field)) {
    Dim value = number_at(c, index);
    bool allowed = row->types ? row->types & type_of_element((Element)value.encoded)
                              : in_range(row->range, value.encoded);
    return allowed ? unknown() : value;
  }
  Ints list = ints_at(c, index);
  if (row->length > 0 && differ(length(list), number(row->length))) {
    return length(list);
  }
  for (int64_t i = 0; i < list.count; i++) {
    if (!in_range(row->range, item(list, i).encoded)) {
      return item(list, i);
    }
  }
  return unknown();
}

static void report_attribute(Check *c, const Attr *row, int32_t index, Dim value) {
  if (!expect_options(c, row->name)) {
    c->bad_attributes = UINT64_MAX;
    return;
  }
  Arg expected = row->types ? types(row->types) : arg(row->range);
  Origin origin = origin_of(value);
  expected = origin.kind == FROM_ATTRIBUTE_LENGTH ? arg((int)row->length) : expected;
  fail(c, "attr",
       SAY("{} is {}, expected {}", name_of(value), arg(value), marking(expected, arg(value))));
  c->bad_attributes |= UINT64_C(1) << index;
}

static void check_required(Check *c) {
  for (uint32_t i = 0; c->node->omitted >> i != 0 && i < c->node->attribute_count; i++) {
    const Field *field = c->node->attributes[i].field;
    if (field->required && (c->node->omitted >> i & 1)) {
      fail(c, "attr-missing", SAY("{} is not set, but it is required", arg(field->name)));
      c->bad_attributes |= UINT64_C(1) << i;
    }
  }
}

static bool is_set_soundly(Check *c, int32_t index) {
  return index != NO_OWNER && !((c->node->omitted | c->bad_attributes) >> index & 1);
}

void check_attributes(Check *c) {
  c->bad_attributes = c->node->undecided;
  check_required(c);
  if (c->node->options == OPTIONS_DAMAGED) {
    c->bad_attributes = UINT64_MAX;
  }
  for (const Attr *row = c->op->attrs; row && row->name && c->bad_attributes != UINT64_MAX; row++) {
    int32_t index = find_attribute(c, row->name);
    Dim refused = is_set_soundly(c, index) ? refused_number(c, row, index) : unknown();
    if (known(refused)) {
      report_attribute(c, row, index, refused);
    }
  }
  if (c->node->options == OPTIONS_FOREIGN && !c->bad_attributes) {
    fail(c, "foreign-options", SAY("the node has another operator's options table"));
  }
}
