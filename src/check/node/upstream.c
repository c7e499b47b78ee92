// Looks from an operand back to the nodes that made it.
#include "check/checker.h"

// Keeps the time for a node constant, even in a graph with a cycle.
enum { LONGEST_TRAIL = 8 };

Supplier source_of(Check *c, Tensor t, const char *const *through) {
  Supplier source = {ABSENT_VALUE};
  ValueId id = t.type ? c->node->operands[t.shape.owner] : ABSENT_VALUE;
  for (int step = 0; step < LONGEST_TRAIL && graph_value(c, id); step++) {
    uint32_t index = c->state->values[id].role.producer;
    const Node *node = index == NO_INDEX ? NULL : &c->graph->nodes[index];
    source = (Supplier){id, graph_value(c, id), node ? node->opcode->op : NULL};
    if (!node || node->input_count == 0 || !source.producer ||
        !text_is_one_of(text_of(source.producer->name), through)) {
      break;
    }
    id = node->operands[0];
  }
  return source;
}

Column joined_column(Check *c, Tensor t, uint32_t index) {
  Column none = {unknown_ints(), kept_extremes(NULL)};
  uint32_t producer = t.type & (I32 | I64) ? operand_role(c, t).producer : NO_INDEX;
  const Node *join = producer == NO_INDEX ? NULL : &c->graph->nodes[producer];
  if (!join || !join->opcode->op || !is(dim(t.shape, -1), join->input_count) ||
      index >= join->input_count || c->state->node_failed[producer] ||
      !text_is_one_of(text_of(join->opcode->op->name), WORDS("Concat", "CONCATENATION"))) {
    return none;
  }
  for (uint32_t i = 0; i < join->input_count; i++) {
    Shape part = shape_so_far(c->checker, at_value(c->place.graph, join->operands[i]));
    if (!is(dim(part, -1), 1)) {
      return none;
    }
  }
  const Inferred *column = &c->state->values[join->operands[index]];
  Shape items = {column->facts.contents, column->facts.content_count, NO_OWNER};
  return (Column){items.rank > 0 ? sizes_of(items) : unknown_ints(), kept_extremes(column)};
}

static ValueId input_of(Check *c, Shape shape) {
  return (uint32_t)shape.owner < c->node->input_count ? c->node->operands[shape.owner]
                                                      : ABSENT_VALUE;
}

// Searches the nodes after the trunk's producer, and gives up after a few hundred operands.
static bool derives_from(Check *c, ValueId branch, ValueId trunk) {
  enum { MOST_WAITING = 64, MOST_STEPS = 512 };
  uint32_t start = c->state->values[trunk].role.producer;
  ValueId waiting[MOST_WAITING] = {branch};
  uint32_t count = 1;
  for (uint32_t steps = 0; count > 0 && steps < MOST_STEPS; steps++) {
    ValueId id = waiting[--count];
    if (id == trunk) {
      return true;
    }
    uint32_t index = value_exists(id) ? c->state->values[id].role.producer : NO_INDEX;
    const Node *node =
        index != NO_INDEX && (start == NO_INDEX || index > start) ? &c->graph->nodes[index] : NULL;
    for (uint32_t i = node ? node->input_count : 0; i > 0 && count < MOST_WAITING; i--) {
      waiting[count++] = node->operands[i - 1];
    }
  }
  return false;
}

bool bypasses_fault(Check *c, Shape branch, Shape trunk) {
  const Value *result = result_at(c, 0).value;
  return c->state->failed && result && result->rank == UNKNOWN_RANK &&
         value_exists(input_of(c, trunk)) &&
         derives_from(c, input_of(c, branch), input_of(c, trunk));
}

ValueId stale_source(Check *c, Tensor t) {
  ValueId id = operand_place(c, t).value;
  return value_exists(id) && c->state->stale_sources ? c->state->stale_sources[id] : ABSENT_VALUE;
}
