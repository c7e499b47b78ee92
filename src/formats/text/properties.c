// Parses what stands in braces after a type: name, data, quantization and sparsity.
#include "formats/text/parser.h"

typedef struct {
  Parser *parser;
  Scanner *scanner;
  Value *value;
  Quantization *quantization; // NULL until a property needs it
  Quantization discarded;     // stands in for it when memory runs out
  Sparsity sparsity;
  Vector levels;
  bool sparse;
  bool has_zero_points;
} Properties;

static Quantization *quantization_of(Properties *self) {
  if (!self->quantization) {
    Quantization plain = {.scales = {.element = ELEMENT_F32},
                          .zero_points = {.element = ELEMENT_I64},
                          .grouping.scales_value = ABSENT_VALUE,
                          .grouping.zero_points_value = ABSENT_VALUE};
    self->quantization = arena_copy(self->parser->arena, &plain, 1, sizeof plain);
  }
  return self->quantization ? self->quantization : &self->discarded;
}

static void set_data(Value *value, const void *bytes, uint64_t size) {
  value->constant = true;
  value->data = bytes;
  value->data_size = size;
}

static void set_block_scales(Properties *self, const void *bytes, uint32_t count) {
  Array scales = {bytes, count, ELEMENT_F8E8M0};
  self->value->block_scales = arena_copy(self->parser->arena, &scales, 1, sizeof scales);
}

static void push_word(Scanner *scanner, Vector *bytes, size_t word) {
  uint8_t stored[sizeof(uint64_t)];
  store_u64(stored, word);
  scan_push(scanner, bytes, stored, sizeof(uint32_t), 1);
}

// A count, an offset for each string and for the end, then the characters.
static void parse_strings(Scanner *scanner, Value *value) {
  Vector strings = scan_strings(scanner);
  const Text *items = strings.items;
  Vector bytes = {0};
  size_t offset = sizeof(uint32_t) * (strings.count + 2);
  push_word(scanner, &bytes, strings.count);
  push_word(scanner, &bytes, offset);
  for (size_t i = 0; i < strings.count; i++) {
    offset += items[i].length;
    push_word(scanner, &bytes, offset);
  }
  for (size_t i = 0; i < strings.count; i++) {
    scan_push(scanner, &bytes, items[i].chars, items[i].length, 1);
  }
  set_data(value, bytes.items, bytes.count);
}

static void parse_data(Scanner *scanner, Value *value) {
  if (scan_peek(scanner) == '"') {
    Text bytes = scan_string(scanner);
    set_data(value, bytes.chars, bytes.length);
  } else if (value->element == ELEMENT_STRING) {
    parse_strings(scanner, value);
  } else if (TYPE_BIT(value->element) & LISTED_TYPES) {
    Array items = scan_array(scanner, value->element);
    set_data(value, items.bytes, (uint64_t)items.count * element_bits(value->element) / 8);
  } else {
    scan_expected(scanner, "the bytes of this type as a string");
  }
}

static void parse_reference(Properties *self, ValueId *target) {
  if (scan_peek(self->scanner) != '%') {
    *target = parse_operand(self->parser, in_graph(current_graph(self->parser)));
    return;
  }
  scan_require(self->scanner, '%');
  Reference reference = {target, scan_word(self->scanner), self->scanner->line};
  scan_push(self->scanner, &self->parser->draft.references, &reference, 1, sizeof reference);
}

static int32_t scan_i32(Scanner *scanner) {
  return (int32_t)scan_integer(scanner, INT32_MIN, INT32_MAX);
}

static bool accept_key(Scanner *scanner, const char *key) {
  if (!scan_keyword(scanner, key)) {
    return false;
  }
  scan_require(scanner, '=');
  return true;
}

static bool parse_storage(Properties *self) {
  Scanner *scanner = self->scanner;
  Value *value = self->value;
  if (accept_key(scanner, "name")) {
    value->name = scan_string(scanner);
    value->unnamed = false;
  } else if (accept_key(scanner, "data")) {
    parse_data(scanner, value);
  } else if (accept_key(scanner, "bytes")) {
    set_data(value, NULL, (uint64_t)scan_integer(scanner, 0, INT64_MAX));
  } else if (scan_keyword(scanner, "const")) {
    Extent count = extents_product(value_stored_extents(value), value->rank);
    Extent size = bytes_of_elements(value->element, count);
    set_data(value, NULL, size < 0 ? 0 : (uint64_t)size);
  } else if (scan_keyword(scanner, "variable")) {
    value->variable = true;
  } else if (scan_keyword(scanner, "captured")) {
    value->captured = true;
    value->capture = scan_accept(scanner, '=') ? (uint32_t)scan_integer(scanner, 1, INT32_MAX) : 0;
  } else if (scan_keyword(scanner, "compressed")) {
    value->compressed = true;
  } else if (scan_keyword(scanner, "appended")) {
    value->appended = true;
  } else if (scan_keyword(scanner, "damaged")) {
    Place place = at_value(current_graph(self->parser), (ValueId)self->parser->draft.values.count);
    reading_report(scanner->reading, "file/index", place,
                   SAY("the data of {} could not be found", value_arg(place.value)));
    value->damaged = true;
  } else {
    return false;
  }
  return true;
}

static bool parse_block_scales(Properties *self) {
  Scanner *scanner = self->scanner;
  if (!(type_of_element(self->value->element) & BS32_TYPES)) {
    return false;
  }
  if (accept_key(scanner, "scale_data")) {
    Text bytes = scan_string(scanner);
    set_block_scales(self, bytes.chars, (uint32_t)bytes.length);
  } else if (accept_key(scanner, "scale_bytes")) {
    set_block_scales(self, NULL, (uint32_t)scan_integer(scanner, 0, UINT32_MAX));
  } else {
    return false;
  }
  return true;
}

// What a runtime other than the format's own may stumble over.
static bool parse_quirk(Properties *self) {
  Scanner *scanner = self->scanner;
  if (scan_keyword(scanner, "bare")) {
    self->value->quirks |= BARE;
  } else if (scan_keyword(scanner, "two_shapes")) {
    self->value->quirks |= TWO_SHAPES;
  } else if (scan_keyword(scanner, "misfiled")) {
    self->value->quirks |= MISFILED;
  } else if (accept_key(scanner, "external")) {
    ExternalData external = {scan_string(scanner), .graph = current_graph(self->parser),
                             .value = (ValueId)self->parser->draft.values.count};
    scan_push(scanner, &self->parser->externals, &external, 1, sizeof external);
  } else {
    return false;
  }
  return true;
}

static bool parse_quantization(Properties *self) {
  Scanner *scanner = self->scanner;
  if (accept_key(scanner, "scale")) {
    quantization_of(self)->scales = scan_array(scanner, ELEMENT_F32);
  } else if (accept_key(scanner, "zero")) {
    quantization_of(self)->zero_points = scan_array(scanner, ELEMENT_I64);
    self->has_zero_points = true;
  } else if (accept_key(scanner, "axis")) {
    quantization_of(self)->axis = scan_i32(scanner);
  } else if (scan_keyword(scanner, "blockwise")) {
    quantization_of(self)->kind = QUANTIZATION_BLOCKWISE;
  } else if (scan_keyword(scanner, "mx")) {
    quantization_of(self)->kind = QUANTIZATION_MX;
  } else if (scan_keyword(scanner, "multi_axis")) {
    quantization_of(self)->kind = QUANTIZATION_MULTI_AXIS;
  } else if (accept_key(scanner, "scales")) {
    parse_reference(self, &quantization_of(self)->grouping.scales_value);
  } else if (accept_key(scanner, "zeros")) {
    parse_reference(self, &quantization_of(self)->grouping.zero_points_value);
  } else if (accept_key(scanner, "block_size")) {
    quantization_of(self)->grouping.block_size = scan_i32(scanner);
  } else if (accept_key(scanner, "block_shape") || accept_key(scanner, "axes")) {
    quantization_of(self)->grouping.block_axes = scan_array(scanner, ELEMENT_I32);
  } else {
    return false;
  }
  return true;
}

static bool parse_sparsity(Properties *self) {
  Scanner *scanner = self->scanner;
  SparseLevel level = {0};
  if (accept_key(scanner, "order")) {
    self->sparsity.order = scan_array(scanner, ELEMENT_I32);
  } else if (accept_key(scanner, "block_map")) {
    self->sparsity.block_map = scan_array(scanner, ELEMENT_I32);
  } else if (accept_key(scanner, "dense")) {
    level.dense_size = scan_i32(scanner);
    scan_push(scanner, &self->levels, &level, 1, sizeof level);
  } else if (accept_key(scanner, "segments")) {
    level.compressed = true;
    level.segments = scan_array(scanner, ELEMENT_I32);
    if (!accept_key(scanner, "indices")) {
      scan_expected(scanner, "indices= after segments");
    }
    level.indices = scan_array(scanner, ELEMENT_I32);
    scan_push(scanner, &self->levels, &level, 1, sizeof level);
  } else {
    return false;
  }
  self->sparse = true;
  return true;
}

static void finish_quantization(Properties *self) {
  Quantization *quantization = self->quantization;
  if (!quantization ||
      (quantization->kind == QUANTIZATION_AFFINE && quantization->scales.count == 0)) {
    return;
  }
  if (!self->has_zero_points) {
    uint32_t count = quantization->scales.count;
    const uint8_t *zeros = arena_take_zeroed(self->parser->arena, count, sizeof(int64_t));
    quantization->zero_points = (Array){zeros, count, ELEMENT_I64};
  }
  self->value->quantization = quantization;
}

void parse_properties(Parser *parser, Value *value) {
  Properties self = {parser, &parser->scanner, value};
  while (scan_more(self.scanner, '}')) {
    if (!parse_storage(&self) && !parse_quantization(&self) && !parse_sparsity(&self) &&
        !parse_block_scales(&self) && !parse_quirk(&self)) {
      scan_expected(self.scanner, "a property such as name, data, const, scale or zero");
    }
  }
  finish_quantization(&self);
  // Contents that are left out include their scales.
  if (value->constant && !value->data && !value->block_scales && block_scales_needed(value) > 0) {
    set_block_scales(&self, NULL, block_scales_needed(value));
  }
  value->constant &=
      !(value->variable && self.scanner->reading->model.dialect->variables_have_data);
  value->data = value->compressed ? NULL : value->data;
  if (self.sparse && value->constant) {
    self.sparsity.levels = self.levels.items;
    self.sparsity.level_count = (uint32_t)self.levels.count;
    value->sparsity = arena_copy(parser->arena, &self.sparsity, 1, sizeof self.sparsity);
  }
}
