// The facts about a node and its tensors that an expression can name.
#include "devices/expression/view.h"

#include <math.h>

Readers find_readers(const Graph *graph, Arena *arena) {
  uint32_t *starts = arena_take_zeroed(arena, (size_t)graph->value_count + 2, sizeof *starts);
  for (uint32_t index = 0; starts && index < graph->node_count; index++) {
    const Node *node = &graph->nodes[index];
    for (uint32_t i = 0; i < node->input_count; i++) {
      if (value_exists(node->operands[i])) {
        starts[node->operands[i] + 2]++;
      }
    }
  }
  for (ValueId id = 0; starts && id < graph->value_count; id++) {
    starts[id + 2] += starts[id + 1];
  }
  uint32_t *nodes =
      starts ? arena_take(arena, starts[graph->value_count + 1], sizeof *nodes) : NULL;
  for (uint32_t index = 0; nodes && index < graph->node_count; index++) {
    const Node *node = &graph->nodes[index];
    for (uint32_t i = 0; i < node->input_count; i++) {
      if (value_exists(node->operands[i])) {
        nodes[starts[node->operands[i] + 1]++] = index;
      }
    }
  }
  return (Readers){starts, nodes};
}

Datum *scratch_items(NodeView *view, uint32_t count) {
  if (count > SCRATCH_ITEMS - view->scratch_used) {
    return NULL;
  }
  view->scratch_used += count;
  return view->scratch + view->scratch_used - count;
}

ValueId operand_seen(const NodeView *view, uint32_t position) {
  const Node *node = view->node;
  bool is_listed = position < node->input_count + node->result_count;
  return is_listed && value_exists(node->operands[position]) ? node->operands[position]
                                                             : ABSENT_VALUE;
}

static const Value *value_at(const NodeView *view, ValueId id) { return &view->graph->values[id]; }

static const Facts *facts_at(const NodeView *view, ValueId id) {
  return value_facts(view->outcome, view->graph_index, id);
}

static Role role_at(const NodeView *view, ValueId id) {
  return settled_role(view->outcome, view->graph_index, id);
}

static bool is_resized(const NodeView *view, ValueId id) {
  return view->resized && fully_known(inferred_shape(facts_at(view, id)));
}

Shape shape_seen(const NodeView *view, ValueId id) {
  return is_resized(view, id) ? inferred_shape(facts_at(view, id))
                              : stored_shape(value_at(view, id));
}

static Datum stored_datum(Array array) {
  return (Datum){DATUM_STORED, .count = array.count, .stored = array};
}

static Datum option_datum(const Attribute *option) {
  const Field *field = option->field;
  if (field->kind == FIELD_STRING) {
    return word_datum((Text){(const char *)option->list->bytes, option->list->count});
  }
  if (field_is_list(field)) {
    return field->kind == FIELD_STRINGS ? no_datum() : stored_datum(*option->list);
  }
  if (field->kind == FIELD_TYPE) {
    return word_datum(text_of(element_name((Element)option->integer)));
  }
  for (int64_t i = 0; field->choices && field->choices[i]; i++) {
    if (i == option->integer) {
      return word_datum(text_of(field->choices[i]));
    }
  }
  return number_datum(field->kind == FIELD_FLOAT ? option->real : (double)option->integer);
}

Datum named_part(const NodeView *view, Text name) {
  const Node *node = view->node;
  const Attribute *option = node_attribute(node, name);
  if (option) {
    return option_datum(option);
  }
  const Op *op = node->opcode->op;
  uint32_t input = op ? operand_row_named(op->inputs, name) : NO_INDEX;
  if (input != NO_INDEX) {
    return (Datum){DATUM_TENSOR, .position = input < node->input_count ? input : NO_INDEX};
  }
  uint32_t result = op ? operand_row_named(op->results, name) : NO_INDEX;
  return result == NO_INDEX ? no_datum()
                            : (Datum){DATUM_TENSOR, .position = node->input_count + result};
}

static Datum inputs(NodeView *view) {
  return (Datum){DATUM_TENSORS, .count = view->node->input_count};
}

static Datum outputs(NodeView *view) {
  return (Datum){DATUM_TENSORS, view->node->input_count, view->node->result_count};
}

static Datum tensors(NodeView *view) {
  return (Datum){DATUM_TENSORS, .count = view->node->input_count + view->node->result_count};
}

static Datum operator_name(NodeView *view) { return word_datum(view->node->opcode->name); }
static Datum version(NodeView *view) { return number_datum(view->node->opcode->version); }
static Datum subgraph(NodeView *view) { return number_datum(view->graph_index); }
static Datum faults(NodeView *view) { return view->faults; }

static Datum has_options(NodeView *view) {
  return number_datum(view->node->options == OPTIONS_PRESENT);
}

static Datum edition(NodeView *view) {
  const Edition *found = dialect_edition(view->model->dialect, view->model->edition);
  return found ? word_datum(text_of(found->name)) : no_datum();
}

static Datum is_custom(NodeView *view) {
  return number_datum(view->node->opcode->kind == OPCODE_CUSTOM);
}

static Datum is_accepted(NodeView *view) {
  return number_datum(policy_accepts(view->user, view->node->opcode));
}

const NodeFact node_facts[] = {
    {"inputs", inputs, SORT_TENSORS},      {"outputs", outputs, SORT_TENSORS},
    {"tensors", tensors, SORT_TENSORS},    {"operator", operator_name, SORT_WORD},
    {"version", version, SORT_NUMBER},     {"subgraph", subgraph, SORT_NUMBER},
    {"faults", faults, SORT_WORDS},        {"has_options", has_options, SORT_NUMBER},
    {"is_custom", is_custom, SORT_NUMBER}, {"is_accepted", is_accepted, SORT_NUMBER},
    {"edition", edition, SORT_WORD},       {0},
};

static Datum size_datum(Dim size) {
  return known(size) ? number_datum((double)number_or(size, 0)) : no_datum();
}

static Datum sizes_datum(Shape sizes) {
  return ranked(sizes) ? (Datum){DATUM_SIZES, .count = (uint32_t)sizes.rank, .sizes = sizes.extents}
                       : no_datum();
}

static Datum present(NodeView *view, ValueId id) {
  (void)view;
  return number_datum(value_exists(id));
}

static Datum type(NodeView *view, ValueId id) {
  Element element = value_at(view, id)->element;
  return element == ELEMENT_UNKNOWN ? no_datum() : word_datum(text_of(element_name(element)));
}

static Datum bits(NodeView *view, ValueId id) {
  return number_datum(element_bits(value_at(view, id)->element));
}

static Datum shape(NodeView *view, ValueId id) { return sizes_datum(shape_seen(view, id)); }
static Datum rank_of(NodeView *view, ValueId id) { return size_datum(rank(shape_seen(view, id))); }

static Datum elements(NodeView *view, ValueId id) {
  return size_datum(element_count(shape_seen(view, id)));
}

static Datum dynamic_axes(NodeView *view, ValueId id) {
  Shape declared = is_resized(view, id) ? scalar_shape() : value_shape(value_at(view, id));
  Datum *axes = ranked(declared) ? scratch_items(view, (uint32_t)declared.rank) : NULL;
  uint32_t count = 0;
  for (int32_t axis = 0; axes && axis < declared.rank; axis++) {
    if (!known(dim(declared, axis))) {
      axes[count++] = number_datum(axis);
    }
  }
  return axes ? (Datum){DATUM_ITEMS, .count = count, .items = axes} : no_datum();
}

static Datum dynamic(NodeView *view, ValueId id) {
  return number_datum(!is_resized(view, id) && !fully_known(value_shape(value_at(view, id))));
}

static Datum constant(NodeView *view, ValueId id) {
  return number_datum(value_at(view, id)->constant || view->folded[id]);
}

static Datum bytes(NodeView *view, ValueId id) {
  const Value *value = value_at(view, id);
  return value->constant ? number_datum((double)value->data_size) : no_datum();
}

static Datum marked(NodeView *view, ValueId id) { return number_datum(view->marked[id]); }

static Datum variable(NodeView *view, ValueId id) {
  return number_datum(value_at(view, id)->variable);
}

static Datum sparse(NodeView *view, ValueId id) {
  return number_datum(value_at(view, id)->sparsity != NULL);
}

static Datum data(NodeView *view, ValueId id) {
  const Value *value = value_at(view, id);
  const Facts *facts = facts_at(view, id);
  if (view->folded[id] && facts->contents && facts->content_count > 0) {
    return sizes_datum((Shape){facts->contents, facts->content_count});
  }
  if (!value->data || value->sparsity || !(type_of_element(value->element) & DECODED_TYPES)) {
    return no_datum();
  }
  uint64_t held = value->data_size * 8 / element_bits(value->element);
  int64_t count = number_or(element_count(stored_shape(value)), -1);
  if (count < 0 || count > INT32_MAX || (uint64_t)count > held) {
    return no_datum();
  }
  return stored_datum((Array){value_bytes(view->model, value), (uint32_t)count, value->element});
}

static Quantization quantization_at(const NodeView *view, ValueId id) {
  const Quantization *given = value_at(view, id)->quantization;
  return given ? *given : (Quantization){0};
}

static Datum quantized(NodeView *view, ValueId id) {
  Quantization given = quantization_at(view, id);
  return number_datum(given.scales.count > 0 || given.kind != QUANTIZATION_AFFINE);
}

static Datum scales(NodeView *view, ValueId id) {
  return stored_datum(quantization_at(view, id).scales);
}

static Datum zero_points(NodeView *view, ValueId id) {
  return stored_datum(quantization_at(view, id).zero_points);
}

static Datum first_of(Datum list) { return list.count > 0 ? datum_item(list, 0) : no_datum(); }
static Datum scale(NodeView *view, ValueId id) { return first_of(scales(view, id)); }
static Datum zero_point(NodeView *view, ValueId id) { return first_of(zero_points(view, id)); }

static Datum quantized_dimension(NodeView *view, ValueId id) {
  return number_datum(quantization_at(view, id).axis);
}

static Datum producer(NodeView *view, ValueId id) {
  uint32_t node = role_at(view, id).producer;
  return word_datum(node == NO_INDEX ? text_of("") : view->graph->nodes[node].opcode->name);
}

static Datum readers(NodeView *view, ValueId id) {
  uint32_t start = view->readers.starts[id];
  uint32_t count = view->readers.starts[id + 1] - start;
  Datum *names = scratch_items(view, count);
  if (!names || !take_steps(view, count)) {
    return no_datum();
  }
  for (uint32_t i = 0; i < count; i++) {
    names[i] = word_datum(view->graph->nodes[view->readers.nodes[start + i]].opcode->name);
  }
  return (Datum){DATUM_ITEMS, .count = count, .items = names};
}

static const Node *first_reader(const NodeView *view, ValueId id) {
  const uint32_t *starts = view->readers.starts;
  return starts[id] < starts[id + 1] ? &view->graph->nodes[view->readers.nodes[starts[id]]] : NULL;
}

// Far enough for the patterns that compilers fuse.
enum { LONGEST_CHAIN = 4 };

static Datum upstream(NodeView *view, ValueId id) {
  Datum *names = scratch_items(view, LONGEST_CHAIN);
  uint32_t count = 0;
  while (names && count < LONGEST_CHAIN && value_exists(id) &&
         role_at(view, id).producer != NO_INDEX) {
    const Node *node = &view->graph->nodes[role_at(view, id).producer];
    names[count++] = word_datum(node->opcode->name);
    id = node->input_count > 0 ? node->operands[0] : ABSENT_VALUE;
  }
  return names ? (Datum){DATUM_ITEMS, .count = count, .items = names} : no_datum();
}

static Datum downstream(NodeView *view, ValueId id) {
  Datum *names = scratch_items(view, LONGEST_CHAIN);
  uint32_t count = 0;
  while (names && count < LONGEST_CHAIN && value_exists(id) &&
         view->readers.starts[id + 1] - view->readers.starts[id] == 1) {
    const Node *node = first_reader(view, id);
    names[count++] = word_datum(node->opcode->name);
    id = node->result_count > 0 ? node_results(node)[0] : ABSENT_VALUE;
  }
  return names ? (Datum){DATUM_ITEMS, .count = count, .items = names} : no_datum();
}

// The value that is read from a variable, or assigned to it, is its node's last operand.
static Datum held_type(NodeView *view, ValueId id) {
  const Node *node = first_reader(view, id);
  ValueId held = node ? node->operands[node->input_count + node->result_count - 1] : ABSENT_VALUE;
  return value_exists(held) ? type(view, held) : no_datum();
}

static Datum weight_sum(NodeView *view, ValueId id) {
  enum { WEIGHTS_PER_STEP = 16 };
  Datum weights = data(view, id);
  Datum zeros = zero_points(view, id);
  int64_t rows = number_or(dim(stored_shape(value_at(view, id)), 0), 0);
  if (weights.kind != DATUM_STORED || rows < 1 || rows > weights.count ||
      !take_steps(view, weights.count / WEIGHTS_PER_STEP)) {
    return no_datum();
  }
  uint32_t length = weights.count / (uint32_t)rows;
  double greatest = 0;
  for (uint32_t row = 0; row < rows; row++) {
    double zero = zeros.count > 0 ? datum_item(zeros, row < zeros.count ? row : 0).number : 0;
    double sum = 0;
    for (uint32_t i = 0; i < length; i++) {
      sum += fabs(array_number(weights.stored, row * length + i) - zero);
    }
    greatest = fmax(greatest, sum);
  }
  return number_datum(greatest);
}

static Datum fed(NodeView *view, ValueId id) { return number_datum(role_at(view, id).is_input); }

static Datum returned(NodeView *view, ValueId id) {
  return number_datum(role_at(view, id).is_output);
}

// Only the first is asked of an absent operand.
const Property tensor_properties[] = {
    {"present", present, SORT_NUMBER, .is_flag = true},
    {"type", type, SORT_TYPE},
    {"bits", bits, SORT_NUMBER},
    {"shape", shape, SORT_NUMBERS},
    {"rank", rank_of, SORT_NUMBER},
    {"elements", elements, SORT_NUMBER},
    {"dynamic", dynamic, SORT_NUMBER, .is_flag = true},
    {"dynamic_axes", dynamic_axes, SORT_NUMBERS},
    {"constant", constant, SORT_NUMBER, .is_flag = true},
    {"marked", marked, SORT_NUMBER, .is_flag = true},
    {"variable", variable, SORT_NUMBER, .is_flag = true},
    {"sparse", sparse, SORT_NUMBER, .is_flag = true},
    {"data", data, SORT_NUMBERS},
    {"bytes", bytes, SORT_NUMBER},
    {"quantized", quantized, SORT_NUMBER, .is_flag = true},
    {"scales", scales, SORT_NUMBERS},
    {"zero_points", zero_points, SORT_NUMBERS},
    {"scale", scale, SORT_NUMBER},
    {"zero_point", zero_point, SORT_NUMBER},
    {"quantized_dimension", quantized_dimension, SORT_NUMBER},
    {"producer", producer, SORT_WORD},
    {"readers", readers, SORT_WORDS},
    {"upstream", upstream, SORT_WORDS},
    {"downstream", downstream, SORT_WORDS},
    {"held_type", held_type, SORT_TYPE},
    {"weight_sum", weight_sum, SORT_NUMBER},
    {"fed", fed, SORT_NUMBER, .is_flag = true},
    {"returned", returned, SORT_NUMBER, .is_flag = true},
    {0},
};
