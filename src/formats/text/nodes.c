// Parses a node: results, operator, inputs and attributes.
#include "formats/text/parser.h"
#include "formats/tflite/schema.h"

static Opcode parse_tosa_opcode(Parser *parser) {
  Scanner *scanner = &parser->scanner;
  uint8_t edition = scanner->reading->model.edition;
  uint32_t code = 0;
  if (scan_keyword(scanner, "builtin")) {
    code = (uint32_t)scan_integer(scanner, INT32_MIN, INT32_MAX);
  } else {
    Text name = scan_word(scanner);
    code = tosa_code_named(edition, name);
    if (code == 0) {
      scanner->next = name.chars;
      scan_expected(scanner, "an operator of this version of TOSA, such as ADD");
    }
  }
  if (code >= TOSA_CODE_COUNT) {
    return tosa_opcode(parser->arena, edition, code);
  }
  if (!parser->tosa_opcodes[code].name.chars) {
    parser->tosa_opcodes[code] = tosa_opcode(parser->arena, edition, code);
  }
  return parser->tosa_opcodes[code];
}

// Only the first few imports can stand for a version, which keeps the search short.
static int64_t imported_version(const Parser *parser, Text domain) {
  enum { MOST_SEARCHED = 64 };
  const Import *imports = parser->imports.items;
  for (size_t i = 0; i < parser->imports.count && i < MOST_SEARCHED; i++) {
    if (text_equal(imports[i].domain, domain)) {
      return imports[i].version;
    }
  }
  return onnx_newest_opset(domain) > 0 ? onnx_newest_opset(domain) : 1;
}

static Opcode parse_onnx_opcode(Parser *parser) {
  Scanner *scanner = &parser->scanner;
  Text domain = text_of("");
  Text name = {0};
  bool is_custom = scan_keyword(scanner, "custom");
  if (is_custom) {
    Text given = scan_string(scanner);
    domain = given.length > 0 ? given : domain;
    name = scan_string(scanner);
  } else {
    name = scan_word(scanner);
    const Op *op = dialect_op(&onnx_dialect, name);
    if (!op) {
      scanner->next = name.chars;
      scan_expected(scanner, "an operator such as Add, or custom \"domain\" \"Name\"");
    }
    domain = op ? text_of(op_domain_name(op)) : domain;
    name = op ? op_bare_name(op) : name;
  }
  int64_t version = scan_accept(scanner, '@') ? scan_integer(scanner, INT32_MIN, INT32_MAX)
                                              : imported_version(parser, domain);
  Opcode opcode = *onnx_opcode(&parser->onnx_opcodes, scanner->reading, domain, name, version);
  // A node that is written as custom has no attributes, so no rules can be held against it.
  if (is_custom && opcode.op && opcode.op->guest) {
    opcode.op = NULL;
    opcode.fields = NULL;
  }
  return opcode;
}

Opcode parse_opcode(Parser *parser, Place place) {
  Scanner *scanner = &parser->scanner;
  const Dialect *dialect = scanner->reading->model.dialect;
  if (dialect->versioning == VERSION_PER_FILE) {
    return parse_tosa_opcode(parser);
  }
  int32_t number = BUILTIN_CUSTOM;
  Text custom_name = {0};
  if (scan_keyword(scanner, "broken")) {
    reading_report(scanner->reading, "file/index", place,
                   SAY("a node's operator code could not be found"));
    return (Opcode){.kind = OPCODE_BROKEN};
  }
  if (dialect->versioning == VERSION_PER_DOMAIN) {
    return parse_onnx_opcode(parser);
  }
  if (scan_keyword(scanner, "custom")) {
    custom_name = scan_string(scanner);
  } else if (scan_keyword(scanner, "builtin")) {
    number = (int32_t)scan_integer(scanner, INT32_MIN, INT32_MAX);
  } else {
    Text name = scan_word(scanner);
    number = schema_builtin_number(dialect, name);
    if (number == BUILTIN_CUSTOM) {
      scanner->next = name.chars;
      scan_expected(scanner, "an operator such as ADD or custom \"Name\"");
    }
  }
  int64_t version = scan_accept(scanner, '@') ? scan_integer(scanner, INT32_MIN, INT32_MAX) : 1;
  Opcode opcode = schema_opcode(dialect, number, custom_name, (int32_t)version);
  opcode.quirks |= scan_keyword(scanner, "wide_only") ? WIDE_ONLY : 0;
  return opcode;
}

static int64_t parse_choice(Scanner *scanner, const Field *field) {
  for (int64_t i = 0; field->choices && field->choices[i]; i++) {
    if (scan_keyword(scanner, field->choices[i])) {
      return i;
    }
  }
  if (field->kind == FIELD_BYTE) {
    return scan_integer(scanner, 0, UINT8_MAX);
  }
  return scan_integer(scanner, INT32_MIN, INT32_MAX);
}

static int64_t parse_boolean(Scanner *scanner) {
  if (scan_keyword(scanner, "true")) {
    return 1;
  }
  return scan_keyword(scanner, "false") ? 0 : scan_integer(scanner, 0, 1);
}

static Array parse_strings(Scanner *scanner) {
  Vector strings = scan_strings(scanner);
  return (Array){strings.items ? strings.items : (const void *)"", (uint32_t)strings.count,
                 ELEMENT_STRING};
}

static Array parse_list(Scanner *scanner, const Field *field) {
  if (field->kind == FIELD_STRINGS) {
    return parse_strings(scanner);
  }
  if (field_item_element(field) != ELEMENT_U8) {
    return scan_array(scanner, field_item_element(field));
  }
  Text string = scan_string(scanner);
  return (Array){(const uint8_t *)string.chars, (uint32_t)string.length, ELEMENT_U8};
}

static void parse_attribute_value(Parser *parser, Attribute *attribute) {
  Scanner *scanner = &parser->scanner;
  const Field *field = attribute->field;
  if (field_is_list(field)) {
    Array list = parse_list(scanner, field);
    attribute->list = arena_copy(parser->arena, &list, 1, sizeof list);
  } else if (field_is_value(field)) {
    attribute->integer = parse_operand(parser, in_graph(current_graph(parser)));
  } else if (field->kind == FIELD_BOOL) {
    attribute->integer = parse_boolean(scanner);
  } else if (field->kind == FIELD_FLOAT) {
    attribute->real = (float)scan_real(scanner);
  } else if (field->kind == FIELD_TYPE) {
    bool unknown = scan_keyword(scanner, element_name(ELEMENT_UNKNOWN));
    attribute->integer = unknown ? ELEMENT_UNKNOWN : scan_type(scanner);
  } else if (field->kind == FIELD_LONG) {
    attribute->integer = scan_integer(scanner, INT64_MIN, INT64_MAX);
  } else {
    attribute->integer = parse_choice(scanner, field);
  }
}

// Circle's schema has names of its own for the options of BATCH_MATMUL.
static bool scan_option_name(Scanner *scanner, const char *name) {
  static const char *const circle_names[][2] = {{"adj_x", "adjoint_lhs"}, {"adj_y", "adjoint_rhs"}};
  for (size_t i = 0; is_circle(scanner->reading->model.dialect) && i < COUNT_OF(circle_names);
       i++) {
    if (strcmp(name, circle_names[i][0]) == 0 && scan_keyword(scanner, circle_names[i][1])) {
      return true;
    }
  }
  return scan_keyword(scanner, name);
}

static void parse_attribute(Parser *parser, Node *node, Attribute *attributes,
                            const Opcode *opcode) {
  Scanner *scanner = &parser->scanner;
  for (uint32_t i = 0; i < node->attribute_count; i++) {
    const Field *field = attributes[i].field;
    if (holds_in((uint8_t)opcode->version, field->since, field->before) &&
        scan_option_name(scanner, field->name)) {
      scan_require(scanner, '=');
      node->omitted &= ~(UINT32_C(1) << i);
      if (opcode->domain.chars && scan_accept(scanner, '?')) {
        node->undecided |= UINT32_C(1) << i;
      } else {
        parse_attribute_value(parser, &attributes[i]);
      }
      return;
    }
  }
  scan_expected(scanner, "one of the operator's options, which `nnvet explain OPERATOR` lists");
}

static OptionsState parse_options_state(Scanner *scanner) {
  if (scan_keyword(scanner, "no_options")) {
    return OPTIONS_ABSENT;
  }
  if (scan_keyword(scanner, "foreign_options")) {
    return OPTIONS_FOREIGN;
  }
  return scan_keyword(scanner, "damaged_options") ? OPTIONS_DAMAGED : OPTIONS_PRESENT;
}

static void parse_attributes(Parser *parser, Node *node, const Opcode *opcode, Place place) {
  const Field *fields = opcode->fields;
  node->quirks |= scan_keyword(&parser->scanner, "stray_options") && opcode->kind == OPCODE_BUILTIN
                      ? STRAY_OPTIONS
                      : 0;
  node->options = (uint8_t)parse_options_state(&parser->scanner);
  // A custom kernel parses its options whether they are there or not.
  if (fields && opcode->kind == OPCODE_CUSTOM && node->options != OPTIONS_PRESENT) {
    node->options = OPTIONS_DAMAGED;
  }
  if (node->options == OPTIONS_DAMAGED) {
    reading_report(parser->scanner.reading, "file/custom-options", place,
                   SAY("the node's options could not be read"));
  }
  // An ONNX node has each attribute that is sound, beside the one that is not.
  bool present = node->options == OPTIONS_PRESENT || opcode->domain.chars;
  Attribute *attributes = new_attributes(parser->scanner.reading->findings.arena, fields, present,
                                         &node->attribute_count);
  node->attributes = attributes;
  node->omitted = opcode->domain.chars ? all_attributes(node) : 0;
  while (present && scan_peek(&parser->scanner) != '\n') {
    parse_attribute(parser, node, attributes, opcode);
  }
}

// An input that is declared in place, and has no contents of its own, is an input of the graph.
static void add_graph_inputs(Parser *parser, size_t first_new) {
  Draft *draft = &parser->draft;
  for (ValueId id = (ValueId)first_new; id < draft->values.count; id++) {
    const Value *value = (const Value *)draft->values.items + id;
    if (!value->constant && !value->variable && !value->captured) {
      scan_push(&parser->scanner, &draft->inputs, &id, 1, sizeof id);
    }
  }
}

void parse_node(Parser *parser) {
  Scanner *scanner = &parser->scanner;
  Draft *draft = &parser->draft;
  Place place = at_node(current_graph(parser), (uint32_t)draft->nodes.count);
  Node node = {0};
  Vector results = {0};
  node.result_count = parse_operands(parser, &results, place);
  if (node.result_count > 0) {
    scan_require(scanner, '=');
  }
  Opcode opcode = parse_opcode(parser, place);

  Vector operands = {0};
  size_t first_new = draft->values.count;
  node.input_count = parse_operands(parser, &operands, place);
  add_graph_inputs(parser, first_new);
  scan_push(scanner, &operands, results.items, results.count, sizeof(ValueId));
  bool captures = scanner->reading->model.dialect->lists_captures;
  if (scan_keyword(scanner, captures ? "captures" : "intermediates")) {
    uint32_t *count = captures ? &node.capture_count : &node.intermediate_count;
    *count = parse_listed_values(parser, &operands, place);
  }
  static const ValueId no_operands[1] = {ABSENT_VALUE};
  node.operands = operands.items ? operands.items : no_operands;
  Text name = scan_keyword(scanner, "named") ? scan_string(scanner) : (Text){0};
  scan_push(scanner, &draft->node_names, &name, 1, sizeof name);
  Text location = scan_keyword(scanner, "at") ? scan_string(scanner) : (Text){0};
  scan_push(scanner, &draft->locations, &location, 1, sizeof location);
  parse_attributes(parser, &node, &opcode, place);

  scan_push(scanner, &parser->opcodes, &opcode, 1, sizeof opcode);
  scan_push(scanner, &draft->nodes, &node, 1, sizeof node);
  scan_push(scanner, &draft->node_lines, &scanner->line, 1, sizeof scanner->line);
}
