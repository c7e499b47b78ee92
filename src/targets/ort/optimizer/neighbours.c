#include "targets/ort/optimizer/neighbours.h"

#include "targets/ort/ort.h"

bool ort_optimizes(Check *c) {
  Scan scan = scan_around(c);
  return !failed(c) && scan.index == 0 && ort_is_newest(scan.checker) &&
         is_sound_so_far(scan.checker, 0) && !is_only_measured(&scan, checked_node(c));
}

Scan scan_of(Checker *checker, uint32_t graph) {
  return (Scan){checker, &checker_model(checker)->graphs[graph], graph};
}

Scan scan_around(Check *c) { return scan_of(checker_of(c), checked_place(c).graph); }

bool is_operator(const Node *node, const char *name) {
  return node && node->opcode->op && node->opcode->op->name[0] == name[0] &&
         strcmp(node->opcode->op->name, name) == 0 && node->input_count > 0 &&
         node->result_count > 0;
}

bool is_any_operator(const Node *node, const char *const *names) {
  while (*names && !is_operator(node, *names)) {
    names++;
  }
  return *names != NULL;
}

int32_t opset_of_operator(const Model *model, const char *name) {
  for (uint32_t i = 0; i < model->opcode_count; i++) {
    const Op *op = model->opcodes[i].op;
    if (op && strcmp(op->name, name) == 0) {
      return model->opcodes[i].version;
    }
  }
  return 0;
}

bool attribute_is(const Node *node, const char *name, int64_t value) {
  const Attribute *found = node_attribute(node, text_of(name));
  return found && found->integer == value;
}

bool sets_attribute(const Node *node, const char *name) {
  uint32_t index = attribute_index(node, name);
  return index != NO_INDEX && node_sets_attribute(node, index);
}

ValueId value_read_at(const Node *node, uint32_t position) {
  return node && position < node->input_count ? node->operands[position] : ABSENT_VALUE;
}

static ValueId result_id(const Node *node) {
  return node && node->result_count > 0 ? node_results(node)[0] : ABSENT_VALUE;
}

static Role role_of(const Scan *scan, ValueId id) {
  return value_role(scan->checker, at_value(scan->index, id));
}

const Node *producer_at(const Scan *scan, const Node *node, uint32_t position) {
  uint32_t producer = role_of(scan, value_read_at(node, position)).producer;
  return producer == NO_INDEX ? NULL : &scan->graph->nodes[producer];
}

const Node *feeder(const Scan *scan, const Node *node, const char *op) {
  for (uint32_t i = 0; node && i < 2; i++) {
    const Node *found = producer_at(scan, node, i);
    if (is_operator(found, op)) {
      return found;
    }
  }
  return NULL;
}

// The numbers of some input decide its result's shape, so the optimizer must look at it.
static bool takes_sizes(const Node *node) {
  return is_any_operator(node, WORDS("Range", "ConstantOfShape", "Expand", "Reshape", "Tile",
                                     "Slice", "Pad", "Resize", "Upsample", "TopK", "OneHot",
                                     "Split", "Squeeze", "Unsqueeze"));
}

static bool is_measured_in(const Scan *scan, const Readers *table, const Node *node) {
  uint32_t reads = 0;
  for (uint32_t i = 0; i < node->result_count; i++) {
    ValueId id = node_results(node)[i];
    Readers readers = value_exists(id) ? table[id] : (Readers){0};
    if (role_of(scan, id).is_output || readers.measuring < readers.count) {
      return false;
    }
    reads |= readers.count;
  }
  return reads > 0 && !takes_sizes(node);
}

static void add_reader(Readers *readers, const Node *node) {
  readers->first = readers->count++ == 0 ? node : readers->first;
  readers->last = node;
  readers->last_of_numbers = is_operator(node, "Shape") ? readers->last_of_numbers : node;
}

static void list_readers(const Scan *scan, Readers *table) {
  for (uint32_t index = 0; index < scan->graph->node_count; index++) {
    const Node *node = &scan->graph->nodes[index];
    for (uint32_t i = 0; i < read_count(node); i++) {
      ValueId id = node->operands[read_position(node, i)];
      if (value_exists(id)) {
        add_reader(&table[id], node);
      }
    }
  }
}

static bool has_only_fixed_sizes(const Scan *scan) {
  bool is_fixed = scan->index == 0 && !has_open_axis(scan->graph);
  for (uint32_t index = 0; is_fixed && index < scan->graph->node_count; index++) {
    const Node *node = &scan->graph->nodes[index];
    is_fixed = node->opcode->op && !calls_graphs(node) &&
               !is_any_operator(node, WORDS("NonZero", "Unique", "Compress", "NonMaxSuppression"));
  }
  return is_fixed;
}

// The optimizer folds a Shape only if the loader knows each size.
static bool is_folded_shape(const Scan *scan, const Node *node, bool has_fixed_sizes) {
  ValueId id = is_operator(node, "Shape") ? value_read_at(node, 0) : ABSENT_VALUE;
  return value_exists(id) &&
         (has_fixed_sizes || fully_known(value_shape(&scan->graph->values[id])));
}

static void count_measuring_readers(const Scan *scan, Readers *table) {
  bool has_fixed_sizes = has_only_fixed_sizes(scan);
  for (uint32_t index = scan->graph->node_count; index-- > 0;) {
    const Node *node = &scan->graph->nodes[index];
    bool measures =
        is_folded_shape(scan, node, has_fixed_sizes) || is_measured_in(scan, table, node);
    for (uint32_t i = 0; measures && i < node->input_count; i++) {
      if (value_exists(node->operands[i])) {
        table[node->operands[i]].measuring++;
      }
    }
  }
}

// Has the readers of each value, which are found once for a graph. NULL if memory ran out.
static const Readers *table_of(const Scan *scan) {
  Arena *arena = checker_arena(scan->checker);
  void **notes = target_notes(scan->checker);
  if (!*notes) {
    *notes = arena_take_zeroed(arena, checker_model(scan->checker)->graph_count, sizeof(Readers *));
  }
  Readers **tables = *notes;
  if (!tables || tables[scan->index]) {
    return tables ? tables[scan->index] : NULL;
  }
  Readers *table = arena_take_zeroed(arena, scan->graph->value_count, sizeof *table);
  if (table) {
    list_readers(scan, table);
    count_measuring_readers(scan, table);
  }
  tables[scan->index] = table;
  return table;
}

Readers readers_of(const Scan *scan, const Node *node) {
  ValueId id = result_id(node);
  const Readers *table = value_exists(id) ? table_of(scan) : NULL;
  return table ? table[id] : (Readers){0};
}

bool is_only_measured(const Scan *scan, const Node *node) {
  const Readers *table = table_of(scan);
  return table && is_measured_in(scan, table, node);
}

bool is_graph_output(const Scan *scan, const Node *node) {
  return role_of(scan, result_id(node)).is_output;
}

bool is_read_only_by(const Scan *scan, const Node *node, uint32_t count) {
  return !is_graph_output(scan, node) && readers_of(scan, node).count == count;
}

const Node *only_reader(const Scan *scan, const Node *node) {
  Readers readers = readers_of(scan, node);
  return readers.count == 1 && !is_graph_output(scan, node) ? readers.last : NULL;
}

bool leads_through(const Scan *scan, const Node *node, const char *const *names) {
  for (; *names && node; names++) {
    node = only_reader(scan, node);
    node = is_operator(node, *names) ? node : NULL;
  }
  return node != NULL;
}

// The loader makes an initializer of each Constant node.
static ValueId value_of_constant_node(const Node *node) {
  uint32_t index =
      text_is(node->opcode->name, "Constant") ? attribute_index(node, "value") : NO_INDEX;
  return index == NO_INDEX ? ABSENT_VALUE : node_attribute_value(node, index);
}

const Value *constant_at(const Scan *scan, const Node *node, uint32_t position) {
  const Node *producer = producer_at(scan, node, position);
  ValueId id = producer ? value_of_constant_node(producer) : value_read_at(node, position);
  bool is_fixed =
      value_exists(id) && scan->graph->values[id].constant && !role_of(scan, id).is_input;
  return is_fixed ? &scan->graph->values[id] : NULL;
}

const Value *single_constant(const Scan *scan, const Node *node, uint32_t position) {
  const Value *value = constant_at(scan, node, position);
  return value && is(element_count(value_shape(value)), 1) ? value : NULL;
}

double first_number(const Scan *scan, const Node *node, uint32_t position) {
  const Value *value = constant_at(scan, node, position);
  if (!value || !value->data || value->sparsity ||
      !(type_of_element(value->element) & DECODED_TYPES) ||
      value->data_size < (uint64_t)bytes_of_elements(value->element, 1)) {
    return unknown_real();
  }
  const uint8_t *bytes = value_bytes(checker_model(scan->checker), value);
  return bytes ? array_number((Array){bytes, 1, value->element}, 0) : unknown_real();
}

double single_number(const Scan *scan, const Node *node, uint32_t position) {
  return single_constant(scan, node, position) ? first_number(scan, node, position)
                                               : unknown_real();
}
