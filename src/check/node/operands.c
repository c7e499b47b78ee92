// Finds a node's operands by name, and reads their contents.
#include "base/real.h"
#include "check/checker.h"

typedef struct {
  const Operand *row;
  uint32_t first; // position of the row's first operand
  uint32_t count;
} Slot;

static Slot slot_of_row(const Operand *rows, const Operand *row, uint32_t base, uint32_t given) {
  uint32_t index = (uint32_t)(row - rows);
  uint32_t rest = given > index ? given - index : 0;
  return (Slot){row, base + index, row->variadic || rest == 0 ? rest : 1};
}

static const Operand *row_by_address(const Operand *rows, const char *name) {
  for (const Operand *row = rows; row && row->name; row++) {
    if (row->name == name) {
      return row;
    }
  }
  return NULL;
}

static const Operand *row_by_spelling(const Operand *rows, const char *name) {
  for (const Operand *row = rows; row && row->name; row++) {
    if (strcmp(row->name, name) == 0) {
      return row;
    }
  }
  return NULL;
}

static inline Slot slot_among(Check *c, const Operand *input_row, const Operand *result_row) {
  if (input_row) {
    return slot_of_row(c->op->inputs, input_row, 0, c->node->input_count);
  }
  return slot_of_row(c->op->results, result_row, c->node->input_count, c->node->result_count);
}

static RARE Slot find_slot_by_spelling(Check *c, const char *name) {
  const Operand *input_row = row_by_spelling(c->op->inputs, name);
  const Operand *result_row = row_by_spelling(c->op->results, name);
  if (input_row || result_row) {
    return slot_among(c, input_row, result_row);
  }
  // An operand of another edition is simply absent.
  const Op *whole = whole_op(c->op);
  if (!whole || !(row_by_spelling(whole->inputs, name) || row_by_spelling(whole->results, name))) {
    fail(c, "internal", SAY("the operator has no operand called {}", arg(name)));
  }
  return (Slot){0};
}

// Linkers merge equal literals, so the spelling rarely needs comparing.
static inline Slot find_slot(Check *c, const char *name) {
  const Operand *input_row = row_by_address(c->op->inputs, name);
  const Operand *result_row = input_row ? NULL : row_by_address(c->op->results, name);
  return input_row || result_row ? slot_among(c, input_row, result_row)
                                 : find_slot_by_spelling(c, name);
}

static inline Tensor make_tensor(Check *c, uint32_t position, Range ranks) {
  ValueId id = c->node->operands[position];
  Shape unranked = {NULL, UNKNOWN_RANK, (int32_t)position};
  if (!value_exists(id)) {
    return (Tensor){unranked, .present = id != ABSENT_VALUE};
  }
  if (c->bad_operand_list) {
    return (Tensor){unranked, .value = &c->graph->values[id], .present = true};
  }
  const Inferred *inferred = &c->state->values[id];
  TypeSet type = c->bad_types ? 0 : type_of_element(inferred->facts.element);
  return (Tensor){
      .shape = {inferred->facts.extents,
                in_range(ranks, inferred->facts.rank) ? inferred->facts.rank : UNKNOWN_RANK,
                (int32_t)position},
      .type = type,
      .value = alias_of(&inferred->facts) && position < c->node->input_count
                   ? alias_of(&inferred->facts)
                   : &c->graph->values[id],
      .container = (Containers)(type ? 1U << inferred->facts.container : 0),
      .present = true,
      .quantization_known =
          (type & ~c->hidden_quantization) && !inferred->facts.quantization_forgotten,
  };
}

Tensor operand_at(Check *c, uint32_t position) {
  if (position >= node_operand_count(c->node)) {
    return (Tensor){unknown_shape()};
  }
  return make_tensor(c, position, (Range){0});
}

Inferred *inferred_operand(Check *c, Tensor t) {
  if (!t.value || t.shape.owner == NO_OWNER) {
    return NULL;
  }
  return &c->state->values[c->node->operands[t.shape.owner]];
}

Tensor tensor_at(Check *c, const char *name, uint32_t ordinal) {
  Slot slot = find_slot(c, name);
  if (ordinal >= slot.count) {
    return (Tensor){.shape = unknown_shape()};
  }
  return make_tensor(c, slot.first + ordinal, slot.row->rank);
}

Tensor tensor(Check *c, const char *name) { return tensor_at(c, name, 0); }

uint32_t operand_position(Check *c, const char *name, uint32_t ordinal) {
  Slot slot = find_slot(c, name);
  return ordinal < slot.count ? slot.first + ordinal : NO_INDEX;
}

uint32_t tensor_count(Check *c, const char *name) { return find_slot(c, name).count; }

uint32_t input_count(Check *c) { return c->node->input_count; }
uint32_t result_count(Check *c) { return c->node->result_count; }

Tensor input_at(Check *c, uint32_t position) {
  return operand_at(c, position < input_count(c) ? position : NO_INDEX);
}

Tensor result_at(Check *c, uint32_t position) {
  return operand_at(c, position < result_count(c) ? input_count(c) + position : NO_INDEX);
}

Tensor intermediate(Check *c, uint32_t ordinal) {
  return operand_at(c, c->node->input_count + c->node->result_count + ordinal);
}

uint32_t intermediate_count(Check *c) { return c->node->intermediate_count; }

Shape input(Check *c, const char *name) { return tensor(c, name).shape; }

Shape declared_shape(Tensor result) {
  if (!result.value || result.value->damaged) {
    return unknown_shape();
  }
  return (Shape){value_stored_extents(result.value), result.value->rank, result.shape.owner};
}

bool lacks_data(Check *c, Tensor t) {
  const Inferred *inferred = inferred_operand(c, t);
  return inferred && inferred->role.lacks_data;
}

const Value *graph_value(Check *c, ValueId id) {
  return value_exists(id) && !c->state->values[id].role.type_reported ? &c->graph->values[id]
                                                                      : NULL;
}

void forget_quantization(Check *c, Tensor t) {
  Inferred *inferred = inferred_operand(c, t);
  if (inferred) {
    inferred->facts.quantization_forgotten = true;
  }
}

Tensor refreshed(Check *c, Tensor t) {
  const Inferred *inferred = inferred_operand(c, t);
  t.quantization_known &= !inferred || !inferred->facts.quantization_forgotten;
  return t;
}

// The elements that the file stores for a tensor whose type and shape are sound; else none.
static Array stored_elements(Check *c, Tensor t) {
  Array none = {0};
  if (!is_constant(t) || !t.value->data || sparsity_of(t.value) || !t.type || !ranked(t.shape)) {
    return none;
  }
  Extent count = extents_product(value_stored_extents(t.value), t.value->rank);
  if (count < 0 || count > UINT32_MAX || type_of_element(t.value->element) != t.type) {
    return none;
  }
  return (Array){value_bytes(c->checker->model, t.value), (uint32_t)count, t.value->element};
}

Ints peek_ints(Check *c, Tensor t) {
  Ints result = {.length = element_count(t.shape).encoded, .owner = t.shape.owner};
  const Inferred *inferred = inferred_operand(c, t);
  if (!t.value || !(t.type & COUNTING_TYPES) ||
      (!inferred && !checker_dialect(c->checker)->declarations_optional)) {
    return result;
  }
  if (inferred && inferred->facts.contents && inferred->facts.content_count == result.length) {
    result.computed = inferred->facts.contents;
    result.count = inferred->facts.content_count;
    return result;
  }
  result.stored = stored_elements(c, t);
  result.count = result.stored.count;
  return result;
}

Ints ints(Check *c, Tensor t) {
  Ints result = peek_ints(c, t);
  c->from_contents |= result.computed != NULL;
  if (!may_read(c->checker, result.stored.count)) {
    result.count = 0;
  }
  return result;
}

Ints computed_reals(Check *c, Tensor t) {
  const Inferred *inferred = t.type & (F32 | F64) ? inferred_operand(c, t) : NULL;
  Ints result = {.length = element_count(t.shape).encoded, .owner = t.shape.owner};
  if (inferred && inferred->facts.contents && inferred->facts.content_count == result.length) {
    result.computed = inferred->facts.contents;
    result.count = inferred->facts.content_count;
  }
  return result;
}

bool has_computed_input(Check *c) {
  bool found = false;
  for (uint32_t i = 0; i < c->node->input_count && !found; i++) {
    found =
        value_exists(c->node->operands[i]) && c->state->values[c->node->operands[i]].facts.contents;
  }
  return found;
}

Extremes kept_extremes(const Inferred *inferred) {
  const Extent *kept =
      inferred && inferred->facts.content_count == 0 ? inferred->facts.contents : NULL;
  return kept ? (Extremes){{kept[0]}, {kept[1]}, kept[2] == 1, true}
              : (Extremes){unknown(), unknown()};
}

Extremes computed_extremes(Check *c, Tensor t) {
  return kept_extremes(t.type & COUNTING_TYPES ? inferred_operand(c, t) : NULL);
}

Array peek_numbers(Check *c, Tensor t) {
  return t.type & DECODED_TYPES ? stored_elements(c, t) : (Array){0};
}

Array stored_numbers(Check *c, Tensor t) {
  Array stored = peek_numbers(c, t);
  return may_read(c->checker, stored.count) ? stored : (Array){0};
}

const uint8_t *stored_bytes(Check *c, const Value *value) {
  return value_bytes(c->checker->model, value);
}

bool may_scan(Check *c, uint64_t items) { return may_read(c->checker, items); }

double real_item(Check *c, Tensor t, int64_t index) {
  if (!(t.type & DECODED_TYPES & ~COUNTING_TYPES)) {
    return real_of(item(ints(c, t), index));
  }
  Dim computed = FULL_BUILD ? item(computed_reals(c, t), index) : unknown();
  if (known(computed) && computed.encoded % (REAL_UNIT / 1024) == 0) {
    c->from_contents = true;
    return real_of(computed) / REAL_UNIT;
  }
  Array stored = stored_elements(c, t);
  if (index < 0 || index >= stored.count || !may_read(c->checker, 1)) {
    return unknown_real();
  }
  return array_number(stored, (size_t)index);
}
