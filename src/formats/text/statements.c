// Parses the text form line by line, and assembles its graphs.
#include "formats/text/text.h"

#include "dialects/tflite/dialect.h"
#include "formats/text/parser.h"

static const Dialect *dialect_named(Text name) {
  const Format *format = format_named(name);
  return format ? format->dialect : NULL;
}

bool has_text_form_header(const uint8_t *bytes, size_t size) {
  if (size == 0) {
    return false;
  }
  Scanner scanner = scan_open(NULL, bytes, size);
  if (!scan_statement(&scanner) || !scan_keyword(&scanner, "nnvet")) {
    return false;
  }
  Text version = scan_word(&scanner);
  return version.length == 1 && version.chars[0] >= '1' && version.chars[0] <= '9' &&
         dialect_named(scan_word(&scanner));
}

bool is_text_form(const uint8_t *bytes, size_t size) {
  static const char *const openers[] = {"nnvet", "graph", "input", "value", "opcode"};
  if (size == 0) {
    return false;
  }
  Scanner scanner = scan_open(NULL, bytes, size);
  scan_statement(&scanner);
  for (size_t i = 0; i < COUNT_OF(openers); i++) {
    if (scan_keyword(&scanner, openers[i])) {
      return true;
    }
  }
  // A node: its first result, or its operator if it has no result.
  if (scan_accept(&scanner, '%')) {
    scan_word(&scanner);
    return scan_accept(&scanner, ':') || scan_accept(&scanner, '=');
  }
  return dialect_op(&tflite_dialect, scan_word(&scanner)) != NULL;
}

static uint8_t parse_edition(Scanner *scanner, const Dialect *dialect) {
  Text name = scan_word(scanner);
  for (const Edition *edition = dialect->editions; edition->name; edition++) {
    if (name.length == 0 || text_is(name, edition->name)) {
      return edition->number;
    }
  }
  scan_stop(scanner, READ_REFUSED, "file/version",
            SAY("the text is in {} {}, which nnvet does not know", arg(dialect->name), arg(name)));
  return dialect->editions->number;
}

static void parse_header(Scanner *scanner) {
  int64_t version = scan_integer(scanner, 0, INT32_MAX);
  if (version != TEXT_FORM_VERSION) {
    scan_stop(
        scanner, READ_REFUSED, "file/version",
        SAY("the text form has version {}, expected {}", arg(version), arg(TEXT_FORM_VERSION)));
  }
  Text name = scan_word(scanner);
  const Dialect *dialect = dialect_named(name);
  if (!dialect) {
    scan_stop(scanner, READ_REFUSED, "file/format",
              SAY("the text is in dialect {}, expected tflite, circle, tosa or onnx", arg(name)));
    return;
  }
  scanner->reading->model.dialect = dialect;
  scanner->reading->model.edition = dialect->editions ? parse_edition(scanner, dialect) : 0;
}

static void finish_graph(Parser *parser) {
  const Draft *draft = &parser->draft;
  uint32_t line = parser->scanner.line;
  const Reference *references = draft->references.items;
  for (size_t i = 0; i < draft->references.count && reading_goes_on(parser->scanner.reading); i++) {
    parser->scanner.line = references[i].line;
    *references[i].target = find_label(parser, references[i].label);
  }
  parser->scanner.line = line;
  // Loops take the end of the nodes, which C allows only for an array that exists.
  Node *nodes = draft->nodes.items ? draft->nodes.items : arena_take(parser->arena, 0, 1);
  SourceMap source = {draft->labels.items, draft->value_lines.items, draft->node_lines.items,
                      draft->line, draft->labels_repeat};
  Graph graph = {
      .name = draft->name,
      .values = draft->values.items,
      .nodes = nodes,
      .inputs = draft->inputs.items,
      .outputs = draft->outputs.items,
      .source = arena_copy(parser->arena, &source, 1, sizeof source),
      .locations = draft->locations.items,
      .node_names = draft->node_names.items,
      .value_count = (uint32_t)draft->values.count,
      .node_count = (uint32_t)draft->nodes.count,
      .input_count = (uint32_t)draft->inputs.count,
      .output_count = (uint32_t)draft->outputs.count,
      .quirks = draft->quirks,
  };
  scan_push(&parser->scanner, &parser->graphs, &graph, 1, sizeof graph);
}

static uint32_t parse_bindings(Parser *parser, const char *keyword, Vector *bindings) {
  Scanner *scanner = &parser->scanner;
  size_t before = bindings->count;
  bool listed = scan_keyword(scanner, keyword);
  while (listed && scan_peek(scanner) == '"') {
    Binding binding = {.name = scan_string(scanner)};
    scan_require(scanner, '=');
    binding.value = parse_operand(parser, in_graph(current_graph(parser)));
    scan_push(scanner, bindings, &binding, 1, sizeof binding);
    scan_accept(scanner, ',');
  }
  return (uint32_t)(bindings->count - before);
}

static void parse_signature(Parser *parser) {
  Vector bindings = {0};
  Signature signature = {.key = scan_string(&parser->scanner), .graph = current_graph(parser)};
  signature.input_count = parse_bindings(parser, "input", &bindings);
  signature.output_count = parse_bindings(parser, "output", &bindings);
  signature.bindings = bindings.items;
  scan_push(&parser->scanner, &parser->signatures, &signature, 1, sizeof signature);
}

static void parse_graph_statement(Parser *parser) {
  Scanner *scanner = &parser->scanner;
  Place place = in_graph(current_graph(parser));
  if (scan_keyword(scanner, "input")) {
    parse_listed_values(parser, &parser->draft.inputs, place);
  } else if (scan_keyword(scanner, "output")) {
    parse_listed_values(parser, &parser->draft.outputs, place);
  } else if (scan_keyword(scanner, "value")) {
    parse_operand(parser, place);
  } else if (scan_keyword(scanner, "signature")) {
    parse_signature(parser);
  } else {
    parse_node(parser);
  }
}

static void parse_metadata(Parser *parser) {
  Scanner *scanner = &parser->scanner;
  Metadata entry = {scan_string(scanner)};
  if (scan_peek(scanner) == '"') {
    Text data = scan_string(scanner);
    entry.data = (const uint8_t *)data.chars;
    entry.size = data.length;
  }
  scan_push(scanner, &parser->metadata, &entry, 1, sizeof entry);
}

static void start_graph(Parser *parser) {
  if (parser->draft.line != 0) {
    finish_graph(parser);
  }
  parser->draft = (Draft){.line = parser->scanner.line};
}

static void parse_statement(Parser *parser) {
  Scanner *scanner = &parser->scanner;
  if (scan_keyword(scanner, "graph")) {
    start_graph(parser);
    if (scan_peek(scanner) >= '0' && scan_peek(scanner) <= '9') {
      scan_integer(scanner, current_graph(parser), current_graph(parser));
    }
    if (scan_peek(scanner) == '"') {
      parser->draft.name = scan_string(scanner);
    }
    parser->draft.lacks_names = scan_keyword(scanner, "lacks_names");
    parser->draft.quirks = scan_keyword(scanner, "lacks_list") ? LACKS_LIST : 0;
  } else if (scan_keyword(scanner, "fault")) {
    parse_fault(parser);
  } else if (scan_keyword(scanner, "metadata")) {
    parse_metadata(parser);
  } else if (scanner->reading->model.dialect->domains && scan_keyword(scanner, "ir")) {
    scanner->reading->model.ir_version = scan_integer(scanner, 0, INT64_MAX);
  } else if (scanner->reading->model.dialect->domains && scan_keyword(scanner, "import")) {
    Import import = {scan_string(scanner)};
    import.version = scan_integer(scanner, INT64_MIN, INT64_MAX);
    scan_push(scanner, &parser->imports, &import, 1, sizeof import);
  } else if (scan_keyword(scanner, "opcode")) {
    Opcode opcode = parse_opcode(parser, in_file());
    scan_push(scanner, &parser->unused_opcodes, &opcode, 1, sizeof opcode);
  } else {
    if (parser->draft.line == 0) {
      start_graph(parser);
    }
    parse_graph_statement(parser);
  }
}

static void assemble(Parser *parser, Model *model) {
  scan_push(&parser->scanner, &parser->opcodes, parser->unused_opcodes.items,
            parser->unused_opcodes.count, sizeof(Opcode));
  model->graphs = parser->graphs.items;
  model->graph_count = (uint32_t)parser->graphs.count;
  model->opcodes = parser->opcodes.items;
  model->opcode_count = (uint32_t)parser->opcodes.count;
  model->signatures = parser->signatures.items;
  model->signature_count = (uint32_t)parser->signatures.count;
  model->imports = parser->imports.items;
  model->import_count = (uint32_t)parser->imports.count;
  model->metadata = parser->metadata.items;
  model->metadata_count = (uint32_t)parser->metadata.count;
  model->externals = parser->externals.items;
  model->external_count = (uint32_t)parser->externals.count;
  model->symbols = parser->symbols.items;
  model->symbol_count = (uint32_t)parser->symbols.count;
  const Opcode *opcode = model->opcodes;
  for (uint32_t graph = 0; graph < model->graph_count; graph++) {
    for (uint32_t node = 0; node < model->graphs[graph].node_count; node++) {
      model->graphs[graph].nodes[node].opcode = opcode++;
    }
  }
}

static void require_line_end(Scanner *scanner) {
  if (scan_peek(scanner) != '\n') {
    scan_expected(scanner, "the end of the line");
  }
}

void read_text_form(Reading *reading, const uint8_t *bytes, size_t size) {
  reading->format = "text";
  reading->model = (Model){&tflite_dialect, .file_size = size};
  Parser parser = {scan_open(reading, bytes, size), reading->findings.arena};
  Scanner *scanner = &parser.scanner;
  if (size > INT32_MAX) {
    scan_stop(scanner, READ_REFUSED, "file/limit", SAY("the text is longer than 2 GiB"));
  }
  if (scan_statement(scanner) && scan_keyword(scanner, "nnvet")) {
    parse_header(scanner);
    require_line_end(scanner);
  }
  while (scan_statement(scanner) && reading_goes_on(reading)) {
    parse_statement(&parser);
    require_line_end(scanner);
  }
  if (parser.draft.line == 0) {
    scan_stop(scanner, READ_DAMAGED, "file/incomplete", SAY("the model has no graph"));
  }
  finish_graph(&parser);
  if (reading_goes_on(reading)) {
    assemble(&parser, &reading->model);
    install_faults(&parser);
  }
}
