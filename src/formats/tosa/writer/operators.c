// Writes a block's operators.
#include "formats/tosa/writer/writer.h"

static const Layout location_layout = {"a location", {{SLOT_STRING}}};
static const Layout operator_layout = {"an operator",
                                       {{SLOT_WORD},
                                        {SLOT_BYTE},
                                        {SLOT_WRITTEN},
                                        {SLOT_WRITTEN},
                                        {SLOT_WRITTEN},
                                        {SLOT_TABLE, &location_layout}}};

enum { TYPE_SIZE = 4 };

static void refuse_missing_types(TosaWriter *self, const Node *node) {
  for (uint32_t i = 0; i < node->attribute_count; i++) {
    if (node->attributes[i].field->kind == FIELD_TYPE) {
      type_number_or_refusal(self, (Element)node->attributes[i].integer);
    }
  }
}

static Ref put_attributes(TosaWriter *self, const Node *node, const Node *before, Table old) {
  Table table = flat_u8(self->old, old, TOSA_OPERATOR_TAG, 0)
                    ? flat_table(self->old, old, TOSA_OPERATOR_ATTRIBUTES)
                    : (Table){0};
  // An excerpt's graphs have other names.
  bool renamed = calls_graphs(node) && self->revision->excerpt && node->options == OPTIONS_PRESENT;
  if (before && same_options(node, before) && !renamed) {
    Layout layout = flat_options_layout(
        node->options == OPTIONS_FOREIGN ? NULL : node->opcode->fields, TYPE_SIZE);
    return flat_copy_table(self->copier, table, &layout);
  }
  refuse_missing_types(self, node);
  OptionsJob job = {node, before, table, TYPE_SIZE, tosa_type_number};
  Record record = flat_options_record(self->copier, &job);
  for (uint32_t slot = 0; calls_graphs(node) && slot < node->attribute_count; slot++) {
    uint64_t callee = (uint64_t)node->attributes[slot].integer;
    Text name = callee < self->model->graph_count ? self->graph_names[callee] : (Text){0};
    record_ref(&record, slot, flat_put_string(self->out, name));
  }
  return flat_put_table(self->out, &record);
}

static void record_new_operator(TosaWriter *self, const Node *node, Text location, Record *record) {
  uint32_t code = (uint32_t)node->opcode->number;
  const TosaOperator *entry = tosa_operator(self->model->edition, code);
  uint32_t tag = self->model->edition == TOSA_0_80 && entry ? entry->tag : code;
  record_number(record, TOSA_OPERATOR_CODE, code, 4);
  if (node->options != OPTIONS_PRESENT && self->model->edition == TOSA_1_1) {
    writing_refuse(self->writing, in_graph(self->index),
                   SAY("{} lacks its own options, which in a draft would mean an older layout",
                       arg(node->opcode->name)));
  }
  if (node->options == OPTIONS_FOREIGN) {
    record_number(record, TOSA_OPERATOR_TAG, tag == 1 ? 2 : 1, 1);
    record_ref(record, TOSA_OPERATOR_ATTRIBUTES, flat_put_table(self->out, &(Record){0}));
  } else if (node->options != OPTIONS_ABSENT && tag != 0) {
    record_number(record, TOSA_OPERATOR_TAG, tag, 1);
    record_ref(record, TOSA_OPERATOR_ATTRIBUTES, put_attributes(self, node, NULL, (Table){0}));
  }
  if (location.length > 0) {
    Record text = {0};
    record_ref(&text, TOSA_LOCATION_TEXT, flat_put_string(self->out, location));
    record_ref(record, TOSA_OPERATOR_LOCATION, flat_put_table(self->out, &text));
  }
}

static Ref put_operator(TosaWriter *self, const Node *node, const Node *before, Table old,
                        Text location) {
  Tables inputs = flat_tables(self->old, old, TOSA_OPERATOR_INPUTS);
  Tables results = flat_tables(self->old, old, TOSA_OPERATOR_OUTPUTS);
  bool unchanged = before && !self->revision->excerpt && same_options(node, before) &&
                   has_names(self, node->operands, node->input_count, inputs) &&
                   has_names(self, node_results(node), node->result_count, results);
  if (unchanged && self->copier->embedded) {
    return flat_copy_table(self->copier, old, &operator_layout);
  }
  Record record = unchanged ? flat_copy_unchanged(self->copier, old, &operator_layout)
                            : flat_copy_fields(self->copier, old, &operator_layout, 0);
  if (before) {
    record_ref(&record, TOSA_OPERATOR_ATTRIBUTES, put_attributes(self, node, before, old));
  } else {
    record_new_operator(self, node, location, &record);
  }
  if (!before || inputs.position) {
    record_ref(&record, TOSA_OPERATOR_INPUTS,
               put_names(self, node->operands, node->input_count, inputs));
  }
  if (!before || results.position) {
    record_ref(&record, TOSA_OPERATOR_OUTPUTS,
               put_names(self, node_results(node), node->result_count, results));
  }
  return flat_put_table(self->out, &record);
}

// A constant needs no node in the graph, but does in the file.
static void add_missing_constants(TosaWriter *self, Vector *operators) {
  const Graph *graph = self->graph;
  bool *written = arena_take_zeroed(self->writing->arena, graph->value_count, sizeof *written);
  for (uint32_t i = 0; written && i < graph->node_count; i++) {
    for (uint32_t j = 0; j < graph->nodes[i].result_count; j++) {
      ValueId id = node_results(&graph->nodes[i])[j];
      if (value_exists(id)) {
        written[id] = true;
      }
    }
  }
  for (ValueId id = 0; written && id < graph->value_count; id++) {
    const Value *value = &graph->values[id];
    if (value->constant && !value->captured && !written[id]) {
      bool is_shape = value->element == ELEMENT_SHAPE && self->model->edition != TOSA_0_80;
      Text name = text_of(is_shape ? "CONST_SHAPE" : "CONST");
      Opcode opcode = {.number = (int32_t)tosa_code_named(self->model->edition, name)};
      Node node = {&opcode, &id, .result_count = 1};
      add_ref(self, operators, put_operator(self, &node, NULL, (Table){0}, (Text){0}));
    }
  }
}

void record_operators(TosaWriter *self, Record *block) {
  const Graph *graph = self->graph;
  Tables old = flat_tables(self->old, self->block, TOSA_BLOCK_OPERATORS);
  Vector operators = {0};
  add_missing_constants(self, &operators);
  for (uint32_t i = 0; i < graph->node_count && writing_goes_on(self->writing); i++) {
    const Node *before = source_node(self->revision, self->index, i);
    uint32_t origin = self->revision->lineages[self->index].nodes[i];
    Table table = before ? flat_table_at(self->old, old, origin) : (Table){0};
    add_ref(self, &operators,
            put_operator(self, &graph->nodes[i], before, table, graph->locations[i]));
  }
  bool listed = operators.count > 0 || old.position || !self->block.position;
  record_ref(block, TOSA_BLOCK_OPERATORS, listed ? put_refs(self, &operators) : 0);
}
