// Reports a node's faults, once each.
#include "check/checker.h"

// Two findings are about one fault if they quote the same number, or if one rule names the same
// operand twice.
static bool same_fault(const Finding *earlier, const Finding *later) {
  MessageOverlap overlap = message_overlap(earlier->message, later->message);
  return (overlap != NO_OVERLAP && earlier->rule == later->rule) ||
         (overlap == SAME_NUMBER && earlier->severity <= later->severity);
}

static bool already_said(Check *c, const Finding *finding) {
  // A graph is checked again for each caller with other shapes.
  if (c->state->visits > 1 &&
      (finding->severity != ERROR || c->state->node_failed[c->place.node])) {
    return true;
  }
  for (uint32_t i = 0; FULL_BUILD && i < c->recent_count && i < RECENT_FINDINGS; i++) {
    if (same_fault(c->recent[i], finding)) {
      return true;
    }
  }
  return false;
}

const Value *describe_inputs(Check *c) {
  Findings *findings = c->checker->findings;
  if (!checker_dialect(c->checker)->declarations_optional || !lists_more_findings(c->checker)) {
    return NULL;
  }
  if (c->recent_count > 0) {
    return c->recent[0]->inputs;
  }
  Value *inputs = arena_take_zeroed(findings->arena, c->node->input_count, sizeof *inputs);
  for (uint32_t i = 0; inputs && i < c->node->input_count; i++) {
    ValueId id = c->node->operands[i];
    Facts facts = value_exists(id) ? c->state->values[id].facts : (Facts){0};
    inputs[i] = (Value){.extents = facts.extents,
                        .rank = facts.rank,
                        .element = facts.element,
                        .container = facts.container};
  }
  return inputs;
}

static bool is_excused_as_dead(const Checker *checker, const Rule *rule) {
  return checker_dialect(checker)->skips_dead_shapes && checker->caveat == CAVEAT_NOT_TAKEN &&
         !(rule->traits & HOLDS_UNRUN);
}

const Rule *applying_rule(Check *c, const char *name) {
  const Target *target = checker_target(c->checker);
  const Rule *rule = checked_rule(c->checker, c->fit->op, name);
  bool may_be_excused = FULL_BUILD && target->excuse_kernel && (rule->traits & KERNEL_LIMIT);
  const char *milder = may_be_excused ? target->excuse_kernel(c) : NULL;
  return milder ? checked_rule(c->checker, c->fit->op, milder) : rule;
}

static void add_finding(Check *c, const char *rule, Message message, const Dispute *sides) {
  Checker *checker = c->checker;
  Finding finding = {
      .rule = applying_rule(c, rule),
      .op = c->fit->op,
      .caveat = checker->caveat,
      .delegated = FULL_BUILD && c->fit->delegated,
      .place = c->place,
      .message = message,
      .dispute = FULL_BUILD ? sides : NULL,
  };
  Override applied = finding_under(checker->findings->policy, &finding);
  if (applied.waived || (FULL_BUILD && is_waived_here(c, rule))) {
    return;
  }
  finding.severity = applied.severity;
  c->failed |= finding.severity == ERROR;
  if (already_said(c, &finding) || is_excused_as_dead(checker, finding.rule)) {
    return;
  }
  finding.inputs = describe_inputs(c);
  const Finding *kept = findings_add(checker->findings, finding);
  if (kept) {
    c->recent[c->recent_count++ % RECENT_FINDINGS] = kept;
  }
}

void fail(Check *c, const char *rule, Message message) { add_finding(c, rule, message, NULL); }

void dispute(Check *c, const char *rule, Tensor result, Dispute sides, Message message) {
  sides.of_output = operand_role(c, result).is_output;
  add_finding(c, rule, message, &sides);
}

void dispute_shape(Check *c, const char *rule, Tensor result, Shape declared, Shape expected) {
  dispute(c, rule, result, (Dispute){declared, expected},
          SAY("{} is {}, expected {}", arg(result), arg(declared), arg(expected)));
}

void dispute_type(Check *c, Tensor result, TypeSet declared, TypeSet made) {
  dispute(c, "result-type", result, (Dispute){unknown_shape(), unknown_shape()},
          SAY("{} is declared as {}, but the operator makes it {}", arg(result), types(declared),
              types(made)));
}

bool failed(Check *c) { return c->failed; }
