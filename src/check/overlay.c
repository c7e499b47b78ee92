#include "check/checker.h"

Checker *checker_of(Check *c) { return c->checker; }
Place checked_place(Check *c) { return c->place; }
const Op *checked_op(Check *c) { return c->op; }
const Kernel *checked_kernel(Check *c) { return c->fit->kernels[0]; }
uint32_t operand_count(Check *c) { return c->node->input_count + c->node->result_count; }
bool has_sound_operands(Check *c) { return !c->bad_operand_list; }
uint32_t finding_count(Check *c) { return c->recent_count; }

const Operand *operand_row_at(Check *c, uint32_t position) {
  uint32_t ordinal = 0;
  return operand_row(c->op, c->node, position, &ordinal);
}

Place operand_place(Check *c, Tensor t) {
  bool exists = inferred_operand(c, t) != NULL;
  return at_value(c->place.graph, exists ? c->node->operands[t.shape.owner] : ABSENT_VALUE);
}

bool may_run(Check *c) { return c->checker->caveat == CAVEAT_NONE; }

bool is_never_invoked(Check *c) {
  return c->checker->caveat == CAVEAT_NEVER_INVOKED && !c->checker->graphs[0].failed;
}

void keep_declared_shape(Check *c, Tensor result) {
  Inferred *inferred = inferred_operand(c, result);
  if (inferred) {
    set_shape(inferred, declared_shape(result));
  }
}

static Inferred *inferred_at(const Checker *checker, Place place) {
  return value_exists(place.value) ? &checker->graphs[place.graph].values[place.value] : NULL;
}

Role value_role(const Checker *checker, Place place) {
  const Inferred *inferred = inferred_at(checker, place);
  return inferred ? inferred->role : (Role){NO_INDEX};
}

Shape shape_so_far(const Checker *checker, Place place) {
  const Inferred *inferred = inferred_at(checker, place);
  return inferred ? inferred_shape(&inferred->facts) : unknown_shape();
}

unsigned value_marks(const Checker *checker, Place place) {
  const Inferred *inferred = inferred_at(checker, place);
  return inferred ? inferred->facts.marks : 0;
}

void set_marks(Check *c, Tensor result, unsigned marks) {
  Inferred *inferred = inferred_operand(c, result);
  if (inferred) {
    inferred->facts.marks = marks & 3U;
  }
}

bool has_marked_input(Check *c, unsigned mark) {
  unsigned marks = 0;
  for (uint32_t i = 0; i < c->node->input_count; i++) {
    marks |= value_marks(c->checker, at_value(c->place.graph, c->node->operands[i]));
  }
  return marks & mark;
}

void distrust_type(Checker *checker, Place place) {
  inferred_at(checker, place)->role.type_reported = true;
}

void distrust_quantization(Checker *checker, Place place) {
  inferred_at(checker, place)->role.quantization_reported = true;
}

const Model *checked_model(Check *c) { return c->checker->model; }
bool follows_input_sizes(Check *c) { return has_sizing(c->checker); }
const Node *checked_node(Check *c) { return c->node; }
const Model *checker_model(const Checker *checker) { return checker->model; }
Arena *checker_arena(const Checker *checker) { return checker->arena; }

#ifndef NNVET_GATE
void **target_notes(Checker *checker) { return &checker->target_notes; }
#endif

const Fit *node_fit(const Checker *checker, const Node *node) {
  static const Fit none = {0};
  return node->opcode->op ? &checker->fits[node->opcode - checker->model->opcodes] : &none;
}

const Rule *checked_rule(const Checker *checker, const Op *op, const char *name) {
  const Rule *rule = target_rule(checker->target, op, name);
  rule = rule ? rule : dialect_rule(checker->model->dialect, op, name);
  return rule ? rule : rule_named(operator_rules, "internal");
}

bool report(Checker *checker, const char *rule, Place place, Message message) {
  const Rule *found = checked_rule(checker, NULL, rule);
  Finding finding = {found, .caveat = checker->caveat, .place = place, .message = message};
  findings_add(checker->findings, finding);
  Override applied = rule_under(checker->findings->policy, NULL, found);
  return applied.severity == ERROR && !applied.waived;
}

bool lists_more_findings(const Checker *checker) { return checker->findings->kept < MAX_FINDINGS; }

bool is_sound_so_far(const Checker *checker, uint32_t graph) {
  return checker->findings->counts[ERROR] + checker->graphs[graph].dataflow.counts[ERROR] == 0;
}

void turn_to_graph(Checker *checker, uint32_t graph) {
  checker->caveat = checker->graphs[graph].called ? CAVEAT_NONE : CAVEAT_NEVER_CALLED;
}

bool may_read(Checker *checker, uint64_t items) {
  if (items > checker->items_allowed - checker->outcome.items_read) {
    checker->outcome.items_read = checker->items_allowed;
    checker->outcome.limit = "its nodes share constants so often that checking would take too long";
    return false;
  }
  checker->outcome.items_read += items;
  return true;
}

Features use_features(Checker *checker, Place place, Features features) {
  Outcome *outcome = &checker->outcome;
  Features fresh = checker->caveat == CAVEAT_NONE ? features & ~outcome->features : 0;
  for (unsigned bit = 0; fresh >> bit != 0; bit++) {
    if (fresh >> bit & 1) {
      outcome->forced_by[bit] = place;
    }
  }
  outcome->features |= fresh;
  return features & checker_policy(checker)->lacking;
}

Shape given_shape(const Checker *checker, Place place) {
  Shape declared = value_shape(&checker->model->graphs[place.graph].values[place.value]);
  Shape inferred = shape_so_far(checker, place);
  return is_resized(checker) && !fully_known(declared) && fully_known(inferred) ? inferred
                                                                                : declared;
}
