// Checks a node's attributes against its row, and reads them.
#include "check/checker.h"
#include "check/real.h"

static int32_t find_attribute(Check *c, const char *name) {
  const Node *node = c->node;
  // Linkers merge equal literals, so the spelling rarely needs comparing.
  for (int32_t i = 0; i < (int32_t)node->attribute_count; i++) {
    if (node->attributes[i].field->name == name) {
      return i;
    }
  }
  for (int32_t i = 0; i < (int32_t)node->attribute_count; i++) {
    if (strcmp(node->attributes[i].field->name, name) == 0) {
      return i;
    }
  }
  if (node->options != OPTIONS_DAMAGED) {
    fail(c, "internal", SAY("the operator has no attribute called {}", arg(name)));
  }
  return NO_OWNER;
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
  Dim result = number(c->node->attributes[index].integer);
  result.origin = origin_at(FROM_ATTRIBUTE, index, 0);
  return result;
}

static Ints ints_at(Check *c, int32_t index) {
  Array list = *c->node->attributes[index].list;
  if (!may_read(c->checker, list.count)) {
    return unknown_ints();
  }
  return (Ints){list, .length = list.count, .count = list.count, .owner = index, .attribute = true};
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
  return known(element) ? type_of_element((Element)element.value) : 0;
}

Ints attr_ints(Check *c, const char *name) {
  int32_t index = find_sound(c, name, true);
  return index == NO_OWNER ? unknown_ints() : ints_at(c, index);
}

Array attr_array(Check *c, const char *name) { return attr_ints(c, name).stored; }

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
    bool allowed = row->types ? row->types & type_of_element((Element)value.value)
                              : in_range(row->range, value.value);
    return allowed ? unknown() : value;
  }
  Ints list = ints_at(c, index);
  if (row->length > 0 && differ(length(list), number(row->length))) {
    return length(list);
  }
  for (int64_t i = 0; i < list.count; i++) {
    if (!in_range(row->range, item(list, i).value)) {
      return item(list, i);
    }
  }
  return unknown();
}

static void report_attribute(Check *c, const Attr *row, Dim value) {
  if (!expect_options(c, row->name)) {
    c->bad_attributes = UINT64_MAX;
    return;
  }
  Arg expected = row->types ? types(row->types) : arg(row->range);
  expected = value.origin.kind == FROM_ATTRIBUTE_LENGTH ? arg((int)row->length) : expected;
  expected.origin = value.origin;
  fail(c, "attr", SAY("{} is {}, expected {}", name_of(value), arg(value), expected));
  c->bad_attributes |= UINT64_C(1) << value.origin.owner;
}

void check_attributes(Check *c) {
  if (c->node->options == OPTIONS_DAMAGED) {
    c->bad_attributes = UINT64_MAX;
  }
  for (const Attr *row = c->op->attrs; row && row->name && c->bad_attributes != UINT64_MAX; row++) {
    int32_t index = find_attribute(c, row->name);
    Dim refused = index == NO_OWNER ? unknown() : refused_number(c, row, index);
    if (known(refused)) {
      report_attribute(c, row, refused);
    }
  }
  if (c->node->options == OPTIONS_FOREIGN && !c->bad_attributes) {
    fail(c, "foreign-options", SAY("the node has another operator's options table"));
  }
}
