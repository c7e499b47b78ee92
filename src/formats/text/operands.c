// Parses operands: labels, and the types that declare them.
#include "formats/text/parser.h"

ValueId find_label(Parser *parser, Text label) {
  uint32_t id = names_get(&parser->draft.ids, label);
  if (id == NO_INDEX) {
    scan_stop(&parser->scanner, READ_DAMAGED, "file/syntax",
              SAY("label {} is not declared; give it a type where it first appears", arg(label)));
    return BROKEN_VALUE;
  }
  return id;
}

static Extent parse_symbol(Parser *parser) {
  Scanner *scanner = &parser->scanner;
  Text name = scan_peek(scanner) == '"' ? scan_string(scanner) : scan_word(scanner);
  uint32_t index = names_get(&parser->symbol_indices, name);
  if (index == NO_INDEX) {
    index = (uint32_t)parser->symbols.count;
    names_set(&parser->symbol_indices, parser->arena, name, index);
    scan_push(&parser->scanner, &parser->symbols, &name, 1, sizeof name);
  }
  return named_extent(index);
}

static Extent parse_size(Parser *parser) {
  Extent largest = parser->scanner.reading->model.dialect->largest_dimension;
  // A 64-bit size that is too large is shown saturated, and must read back as that fault.
  return scan_integer(&parser->scanner, -largest - 1,
                      largest > INT32_MAX ? LARGEST_EXTENT : largest);
}

static Extent parse_extent(Parser *parser) {
  char first = scan_peek(&parser->scanner);
  if (scan_accept(&parser->scanner, '?')) {
    return UNKNOWN_EXTENT;
  }
  bool is_letter = (first >= 'a' && first <= 'z') || (first >= 'A' && first <= 'Z');
  return is_letter || first == '"' ? parse_symbol(parser) : parse_size(parser);
}

static void parse_shape(Parser *parser, Value *value) {
  Scanner *scanner = &parser->scanner;
  scan_require(scanner, '[');
  if (scan_accept(scanner, '*')) {
    value->rank = UNKNOWN_RANK;
    scan_require(scanner, ']');
    return;
  }
  Extent extents[MAX_RANK];
  Extent defaults[MAX_RANK];
  bool has_defaults = false;
  size_t rank = 0;
  for (; scan_more(scanner, ']'); rank++) {
    if (rank == MAX_RANK) {
      scan_stop(
          scanner, READ_REFUSED, "file/limit",
          SAY("a shape has more than {} dimension{s}, which is nnvet's limit", arg(MAX_RANK)));
      return;
    }
    extents[rank] = parse_extent(parser);
    if (extents[rank] == -1 && scanner->reading->model.dialect->dynamic_sizes == SIZES_NEGATIVE) {
      // As in the binary form.
      extents[rank] = UNKNOWN_EXTENT;
    }
    defaults[rank] = extents[rank];
    if (!extent_known(extents[rank]) && scan_accept(scanner, '=')) {
      defaults[rank] = parse_size(parser);
      has_defaults = true;
    }
  }
  value->rank = (int32_t)rank;
  value->extents = arena_copy(parser->arena, extents, rank, sizeof(Extent));
  value->defaults = has_defaults ? arena_copy(parser->arena, defaults, rank, sizeof(Extent)) : NULL;
  if (!value->extents) {
    value->rank = UNKNOWN_RANK;
  }
}

static Element parse_element(Parser *parser, Place place) {
  Scanner *scanner = &parser->scanner;
  if (scan_keyword(scanner, element_name(ELEMENT_UNKNOWN))) {
    reading_report(scanner->reading, "file/type", place,
                   SAY("{} has a type that is not in the schema", value_arg(place.value)));
    return ELEMENT_UNKNOWN;
  }
  return scan_type(scanner);
}

static void parse_type(Parser *parser, Value *value, Place place) {
  Scanner *scanner = &parser->scanner;
  bool infers = scanner->reading->model.dialect->declarations_optional;
  for (Container container = CONTAINER_SEQUENCE; infers && container < CONTAINER_COUNT;
       container++) {
    if (scan_keyword(scanner, container_name(container))) {
      value->container = (uint8_t)container;
      scan_accept(scanner, ':');
      break;
    }
  }
  bool inferred = infers && scan_accept(scanner, '?');
  value->element = inferred ? ELEMENT_UNKNOWN : parse_element(parser, place);
  value->damaged = value->element == ELEMENT_UNKNOWN && !inferred;
  if (inferred && scan_peek(scanner) != '[') {
    value->rank = UNKNOWN_RANK;
  } else {
    parse_shape(parser, value);
  }
}

static ValueId parse_declaration(Parser *parser, Text label) {
  Scanner *scanner = &parser->scanner;
  Draft *draft = &parser->draft;
  ValueId id = (ValueId)draft->values.count;
  Value value = {.unnamed = draft->lacks_names};
  parse_type(parser, &value, at_value(current_graph(parser), id));
  if (scan_accept(scanner, '{')) {
    parse_properties(parser, &value);
  }
  draft->labels_repeat |= names_set(&draft->ids, parser->arena, label, id) != NO_INDEX;
  scan_push(scanner, &draft->values, &value, 1, sizeof value);
  scan_push(scanner, &draft->labels, &label, 1, sizeof label);
  scan_push(scanner, &draft->value_lines, &scanner->line, 1, sizeof scanner->line);
  return id;
}

static bool at_operand(Parser *parser) {
  scan_accept(&parser->scanner, ',');
  char next = scan_peek(&parser->scanner);
  return next == '%' || next == '_' || next == '!';
}

ValueId parse_operand(Parser *parser, Place place) {
  Scanner *scanner = &parser->scanner;
  if (scan_accept(scanner, '_')) {
    return ABSENT_VALUE;
  }
  if (scan_accept(scanner, '!')) {
    reading_report(scanner->reading, "file/index", place, SAY("a tensor index is out of range"));
    return BROKEN_VALUE;
  }
  scan_require(scanner, '%');
  Text label = scan_word(scanner);
  if (label.length == 0) {
    scan_expected(scanner, "a label after '%'");
    return BROKEN_VALUE;
  }
  return scan_accept(scanner, ':') ? parse_declaration(parser, label) : find_label(parser, label);
}

uint32_t parse_operands(Parser *parser, Vector *ids, Place place) {
  size_t before = ids->count;
  while (at_operand(parser)) {
    ValueId id = parse_operand(parser, place);
    scan_push(&parser->scanner, ids, &id, 1, sizeof id);
  }
  return (uint32_t)(ids->count - before);
}

uint32_t parse_listed_values(Parser *parser, Vector *ids, Place place) {
  Reading *reading = parser->scanner.reading;
  bool links_by_name = format_of(reading->model.dialect)->links_by_name;
  uint32_t count = parse_operands(parser, ids, place);
  for (size_t i = ids->count - count; links_by_name && i < ids->count; i++) {
    ValueId *id = (ValueId *)ids->items + i;
    if (*id == ABSENT_VALUE) {
      reading_report(reading, "file/index", place,
                     SAY("this list has _, but in {} each of its entries names a tensor",
                         arg(reading->model.dialect->name)));
      *id = BROKEN_VALUE;
    }
  }
  return count;
}
