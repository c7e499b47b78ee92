// Checks a node against its operator's row: counts, presence, ranks and storage.
#include "check/checker.h"

static Range allowed_count(const Operand *rows) {
  Range range = EXACTLY(0);
  bool may_end = false;
  for (const Operand *row = rows; row && row->name; row++) {
    may_end |= row->trailing;
    range.min += !may_end;
    range.max = row->variadic ? NO_LIMIT : range.max + 1;
  }
  return range;
}

static void check_counts(Check *c) {
  Range inputs = allowed_count(c->op->inputs);
  uint32_t given = c->node->input_count;
  if (!in_range(inputs, given)) {
    Message message = SAY("input count is {}, expected {}", arg(given), arg(inputs));
    bool too_few = given < (uint32_t)inputs.min;
    fail(c, !too_few && c->op->ignores_extra_inputs ? "extra-input" : "input-count", message);
    // With one missing, it is not known which input is which.
    c->bad_operand_list = too_few;
  }
  Range results = allowed_count(c->op->results);
  given = c->node->result_count;
  if (!in_range(results, given)) {
    fail(c, "result-count", SAY("result count is {}, expected {}", arg(given), arg(results)));
  }
}

// Operator functions may loop over these, once for each node that shares the value.
static uint64_t parameter_count(const Value *value) {
  uint64_t count = value->quantization ? value->quantization->scales.count : 0;
  for (uint32_t i = 0; sparsity_of(value) && i < sparsity_of(value)->level_count; i++) {
    const SparseLevel *level = &sparsity_of(value)->levels[i];
    count += 1 + (uint64_t)level->segments.count + level->indices.count;
  }
  return count;
}

static void check_operand_closely(Check *c, const Operand *row, uint32_t position) {
  Tensor t = operand_at(c, position);
  if (!t.present && !row->optional) {
    fail(c, "absent", SAY("{} is absent, but it is not optional", arg(t)));
  }
  if (!t.value || t.value->damaged) {
    return;
  }
  if (row->rank.bounded && position < c->node->input_count) {
    expect_rank(c, t.shape, row->rank.min, row->rank.max);
  }
  if (row->constant) {
    expect_constant(c, t);
  }
  if (row->variable && !t.value->variable) {
    fail(c, "state", SAY("{} holds the operator's state, but is not marked as a variable", arg(t)));
  }
  if (sparsity_of(t.value) && !row->sparse) {
    fail(c, "sparse", SAY("{} is stored in a sparse format, expected a dense tensor", arg(t)));
  }
}

static void check_operand(Check *c, const Operand *row, uint32_t position) {
  ValueId id = c->node->operands[position];
  const Value *value = value_exists(id) ? &c->graph->values[id] : NULL;
  if (value && (value->quantization || sparsity_of(value))) {
    may_scan(c, parameter_count(value));
  }
  // Most operands are dense tensors of which the row asks no more than a rank.
  bool plain = value && !sparsity_of(value) && !row->constant && !row->variable;
  if (!plain || !in_range(row->rank, c->state->values[id].facts.rank)) {
    check_operand_closely(c, row, position);
  }
}

static void check_operands(Check *c, const Operand *rows, uint32_t first, uint32_t count) {
  const Operand *row = rows;
  for (uint32_t i = 0; i < count && row && row->name; i++) {
    check_operand(c, row, first + i);
    row = next_row(row);
  }
}

// The data flow has reported that, and the operand is probably not the one that was meant.
static bool overwrites_a_source(Check *c) {
  for (uint32_t i = 0; i < c->node->result_count; i++) {
    ValueId id = node_results(c->node)[i];
    const Value *value = value_exists(id) ? &c->graph->values[id] : NULL;
    if (value && (value->constant || (c->state->values[id].role.is_input && !value->variable))) {
      return true;
    }
  }
  return false;
}

void check_row(Check *c) {
  check_counts(c);
  c->bad_operand_list |= !c->op->defines_constant && overwrites_a_source(c);
  check_attributes(c);
  if (c->bad_operand_list) {
    return;
  }
  if (checker_dialect(c->checker)->declarations_optional) {
    check_input_containers(c);
  }
  check_operands(c, c->op->inputs, 0, c->node->input_count);
  check_operands(c, c->op->results, c->node->input_count, c->node->result_count);
  screen_types(c);
  if (!c->bad_types) {
    check_types(c);
  }
}
