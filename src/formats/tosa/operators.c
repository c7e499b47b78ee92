// Reads a block's operators, and its inputs and outputs.
#include "formats/tosa/reader.h"

uint32_t tosa_find_callee(TosaReader *reader, uint32_t block, Text name) {
  // MLIR names a region, and Arm's test generator a block beside the caller.
  uint32_t found = names_get(&reader->regions, tosa_metered(reader, name));
  return found != NO_INDEX ? found
                           : names_get(&reader->region_blocks[reader->blocks[block].region], name);
}

static void mark_constants(TosaReader *reader, uint32_t block, Table table) {
  Tables results = flat_tables(&reader->flat, table, TOSA_OPERATOR_OUTPUTS);
  for (uint32_t i = 0; i < results.count && reading_goes_on(reader->reading); i++) {
    ValueId id = names_get(&reader->blocks[block].ids,
                           tosa_metered(reader, flat_string_at(&reader->flat, results, i)));
    if (id != NO_INDEX) {
      Value *value = &reader->model->graphs[block].values[id];
      value->constant = !value->variable;
    }
  }
}

static void mark_callees(TosaReader *reader, uint32_t block, Table table, const Field *fields) {
  Table attributes = flat_table(&reader->flat, table, TOSA_OPERATOR_ATTRIBUTES);
  for (uint32_t slot = 0; fields[slot].name; slot++) {
    uint32_t callee = tosa_find_callee(reader, block, flat_string(&reader->flat, attributes, slot));
    if (callee != NO_INDEX && callee != 0 && reader->blocks[callee].parent == NO_INDEX) {
      reader->blocks[callee].parent = block;
    }
  }
}

void tosa_survey_operators(TosaReader *reader, uint32_t block) {
  Tables operators = reader->blocks[block].operators;
  uint8_t edition = reader->model->edition;
  for (uint32_t i = 0; i < operators.count && tosa_sound(reader, "an operator of block", block);
       i++) {
    Table table = flat_table_at(&reader->flat, operators, i);
    uint32_t code = flat_u32(&reader->flat, table, TOSA_OPERATOR_CODE, 0);
    const TosaOperator *entry = tosa_operator(edition, code);
    if (!entry) {
      reader->unknown_codes++;
    } else if (text_starts_with(text_of(entry->name), "CONST")) {
      mark_constants(reader, block, table);
    } else if (entry->fields && entry->fields->kind == FIELD_GRAPH &&
               tosa_tag_fits(edition, code, flat_u8(&reader->flat, table, TOSA_OPERATOR_TAG, 0))) {
      mark_callees(reader, block, table, entry->fields);
    }
  }
  tosa_sound(reader, "an operator of block", block);
}

static const Opcode *opcode_for(TosaReader *reader, uint32_t code) {
  Model *model = reader->model;
  bool shared = tosa_operator(model->edition, code) != NULL;
  if (shared && reader->opcode_indices[code] > 0) {
    return &reader->opcodes[reader->opcode_indices[code] - 1];
  }
  reader->opcodes[model->opcode_count++] = tosa_opcode(reader->arena, model->edition, code);
  if (shared) {
    reader->opcode_indices[code] = model->opcode_count;
  }
  return &reader->opcodes[model->opcode_count - 1];
}

static void find_values(TosaReader *reader, Tables names, Place place, const char *role,
                        bool written, ValueId *ids) {
  for (uint32_t i = 0; ids && i < names.count && reading_goes_on(reader->reading); i++) {
    ids[i] =
        tosa_find_value(reader, flat_string_at(&reader->flat, names, i), place, role, i, written);
  }
}

static Node read_operator(TosaReader *reader, Table table, Place place) {
  FlatBuffer *flat = &reader->flat;
  Tables inputs = flat_tables(flat, table, TOSA_OPERATOR_INPUTS);
  Tables results = flat_tables(flat, table, TOSA_OPERATOR_OUTPUTS);
  ValueId *operands =
      reading_take(reader->reading, (size_t)inputs.count + results.count, sizeof *operands);
  Node node = {opcode_for(reader, flat_u32(flat, table, TOSA_OPERATOR_CODE, 0)), operands,
               .input_count = inputs.count, .result_count = results.count};
  if (operands) {
    find_values(reader, inputs, place, "input", false, operands);
    find_values(reader, results, place, "result", true, operands + inputs.count);
    tosa_read_attributes(reader, table, &node, place);
  }
  return node;
}

static Text read_location(TosaReader *reader, Table table) {
  Text text = flat_string(&reader->flat, flat_table(&reader->flat, table, TOSA_OPERATOR_LOCATION),
                          TOSA_LOCATION_TEXT);
  return text_is(text, "loc(unknown)") ? (Text){0} : text;
}

// Arm's generator can leave a constant's data to a side file, and then lists it as an input.
static uint32_t drop_constants_fed_later(Graph *graph, ValueId *ids, uint32_t count) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < count; i++) {
    Value *value = value_exists(ids[i]) ? &graph->values[ids[i]] : NULL;
    if (value && value->constant && value->data_size == 0) {
      Extent size = bytes_of_elements(value->element, extents_product(value->extents, value->rank));
      value->data = NULL;
      value->data_size = size > 0 ? (uint64_t)size : 0;
    } else {
      ids[kept++] = ids[i];
    }
  }
  return kept;
}

static void read_interface(TosaReader *reader, uint32_t block) {
  Graph *graph = &reader->model->graphs[block];
  Tables inputs = flat_tables(&reader->flat, reader->blocks[block].table, TOSA_BLOCK_INPUTS);
  Tables outputs = flat_tables(&reader->flat, reader->blocks[block].table, TOSA_BLOCK_OUTPUTS);
  ValueId *input_ids = reading_take(reader->reading, inputs.count, sizeof *input_ids);
  ValueId *output_ids = reading_take(reader->reading, outputs.count, sizeof *output_ids);
  find_values(reader, inputs, in_graph(block), "the block's input", false, input_ids);
  find_values(reader, outputs, in_graph(block), "the block's output", false, output_ids);
  if (tosa_sound(reader, "block", block)) {
    graph->inputs = input_ids;
    graph->input_count = drop_constants_fed_later(graph, input_ids, inputs.count);
    graph->outputs = output_ids;
    graph->output_count = outputs.count;
  }
}

void tosa_read_operators(TosaReader *reader, uint32_t block) {
  Graph *graph = &reader->model->graphs[block];
  Tables operators = reader->blocks[block].operators;
  Text *locations = arena_take(reader->arena, operators.count, sizeof *locations);
  graph->nodes = arena_take(reader->arena, operators.count, sizeof *graph->nodes);
  graph->node_count = operators.count;
  graph->locations = locations;
  read_interface(reader, block);
  for (uint32_t i = 0; i < operators.count && reading_goes_on(reader->reading); i++) {
    Table table = flat_table_at(&reader->flat, operators, i);
    graph->nodes[i] = read_operator(reader, table, at_node(block, i));
    locations[i] = read_location(reader, table);
    tosa_sound(reader, "operator", i);
  }
}
