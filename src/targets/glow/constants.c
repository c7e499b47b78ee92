// Tracks which values a loader has no constant for, and says how such a value comes about.
#include "check/checker.h"
#include "targets/glow/glow.h"

// Many findings may lead back to one wide node.
enum { LONGEST_CHAIN = 8, WIDEST_LINK = 256 };

void mark_varying_inputs(Checker *checker) {
  const Graph *graph = &checker->model->graphs[0];
  for (ValueId id = 0; id < graph->value_count; id++) {
    Inferred *inferred = &checker->graphs[0].values[id];
    inferred->varying = inferred->is_input && !graph->values[id].constant;
  }
}

// ABSENT_VALUE if it has none.
static ValueId varying_input(Check *c, const Node *node) {
  for (uint32_t i = 0; i < node->input_count; i++) {
    if (value_exists(node->operands[i]) && c->state->values[node->operands[i]].varying) {
      return node->operands[i];
    }
  }
  return ABSENT_VALUE;
}

bool reads_varying_input(Check *c) { return value_exists(varying_input(c, c->node)); }

void mark_results_varying(Check *c, bool varying) {
  for (uint32_t i = 0; i < c->node->result_count; i++) {
    ValueId id = node_results(c->node)[i];
    if (value_exists(id) && !c->graph->values[id].constant) {
      c->state->values[id].varying = varying;
    }
  }
}

// The last operators that lead to a value, the latest first.
typedef struct {
  const char *operators[LONGEST_CHAIN];
  size_t count;
  ValueId start;
} Chain;

static Chain chain_to(Check *c, ValueId id) {
  Chain chain = {.start = id};
  while (chain.count < LONGEST_CHAIN && c->state->values[chain.start].varying) {
    uint32_t producer = c->state->values[chain.start].producer;
    const Node *node = producer == NO_INDEX ? NULL : &c->graph->nodes[producer];
    if (!node || !node->opcode->op || node->input_count == 0 || node->input_count > WIDEST_LINK) {
      break;
    }
    ValueId earlier = varying_input(c, node);
    earlier = value_exists(earlier) ? earlier : node->operands[0];
    if (!value_exists(earlier)) {
      break;
    }
    chain.operators[chain.count++] = node->opcode->op->name;
    chain.start = earlier;
  }
  return chain;
}

// "ArgMax, then Cast".
static const char *chain_in_words(Arena *arena, const Chain *chain) {
  static const char separator[] = ", then ";
  size_t size = 1;
  for (size_t i = 0; i < chain->count; i++) {
    size += strlen(chain->operators[i]) + strlen(separator);
  }
  char *words = arena_take_zeroed(arena, size, 1);
  size_t used = 0;
  for (size_t i = chain->count; words && i-- > 0;) {
    const Text parts[] = {text_of(chain->operators[i]), text_of(i > 0 ? separator : "")};
    for (size_t part = 0; part < COUNT_OF(parts); part++) {
      memcpy(words + used, parts[part].chars, parts[part].length);
      used += parts[part].length;
    }
  }
  return words ? words : "";
}

void expect_known_at_load(Check *c, const char *name) {
  Tensor operand = tensor(c, name);
  const Inferred *inferred = inferred_operand(c, operand);
  if (!inferred || !inferred->varying || c->bad_operand_list) {
    return;
  }
  ValueId id = c->node->operands[operand.shape.owner];
  Chain chain = chain_to(c, id);
  if (chain.count == 0) {
    fail(c, "constant",
         SAY("{} must be a constant, but {} is only given at run time", arg(operand),
             value_arg(id)));
    return;
  }
  fail(c, "constant",
       SAY("{} must be a constant, but {} is computed from {}{} by {}", arg(operand), value_arg(id),
           arg(c->state->values[chain.start].is_input ? "the input " : ""), value_arg(chain.start),
           arg(chain_in_words(c->checker->arena, &chain))));
}
