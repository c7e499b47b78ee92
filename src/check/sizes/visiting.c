// Visits a model whose sizes are expressions, and tells a faulty node from conditions that clash.
#include "check/sizes/sizing.h"

Findings visit_with(Checker *checker, Sizing *sizing) {
  Findings *outer = checker->findings;
  Findings findings = {outer->arena, outer->policy};
  checker->findings = &findings;
  checker->sizing = sizing;
  checker->may_assume = false;
  visit_model(checker);
  checker->findings = outer;
  return findings;
}

Checker *spare_checker(Checker *checker) {
  const Model *model = checker->model;
  Arena *arena = checker->arena;
  Checker *spare = arena_copy(arena, checker, 1, sizeof *checker);
  GraphState *graphs = arena_copy(arena, checker->graphs, model->graph_count, sizeof *graphs);
  for (uint32_t i = 0; graphs && i < model->graph_count; i++) {
    uint32_t count = model->graphs[i].value_count;
    graphs[i].values = arena_copy(arena, graphs[i].values, count, sizeof(Inferred));
    graphs[i].node_failed = arena_take(arena, model->graphs[i].node_count, sizeof(bool));
    graphs[i].stale_sources =
        graphs[i].stale_sources ? arena_take(arena, count, sizeof(ValueId)) : NULL;
  }
  if (!spare || arena->exhausted) {
    return NULL;
  }
  spare->graphs = graphs;
  return spare;
}

Checker *idle_checker(Checker *checker) {
  Checker *spare = spare_checker(checker);
  if (!spare) {
    return NULL;
  }
  for (uint32_t i = 0; i < checker->model->graph_count; i++) {
    spare->graphs[i].active = false;
  }
  spare->depth = 0;
  spare->caveat = CAVEAT_NONE;
  return spare;
}

Finding size_finding(const char *rule, Place place, Message message) {
  return (Finding){rule_named(size_rules, rule), .place = place, .message = message};
}

static bool is_at_sure_node(const Checker *checker, const Finding *finding) {
  return finding->place.node != NO_INDEX && !checker->graphs[finding->place.graph].may_not_run;
}

// A branch that fails at the sizes of its model may be one that is never taken at those sizes. So
// its errors stand only if it also fails with the sizes unknown.
static Findings without_doubtful_errors(Checker *checker, Findings findings) {
  bool has_doubt = false;
  for (const Finding *finding = findings.first; finding; finding = finding->next) {
    has_doubt |= finding->severity == ERROR && finding->place.node != NO_INDEX &&
                 !is_at_sure_node(checker, finding);
  }
  Checker *plain = has_doubt ? spare_checker(checker) : NULL;
  if (!plain) {
    return findings;
  }
  visit_with(plain, NULL);
  Findings kept = {findings.arena, findings.policy};
  for (const Finding *finding = findings.first; finding; finding = finding->next) {
    Place place = finding->place;
    Finding copy = *finding;
    if (copy.severity == ERROR && place.node != NO_INDEX && !is_at_sure_node(checker, finding) &&
        !plain->graphs[place.graph].node_failed[place.node]) {
      // A runtime that prepares each subgraph refuses some faults whether it runs or not.
      copy.caveat =
          checker->model->dialect->skips_dead_shapes ? CAVEAT_MAY_NOT_RUN : CAVEAT_NOT_TAKEN;
    }
    findings_add(&kept, copy);
  }
  return kept;
}

// Returns the first node that must run and has failed, apart from those whose declaration is wrong.
static Place failing_node(const Checker *checker, const Findings *findings) {
  for (const Finding *finding = first_error(findings); finding; finding = finding->next) {
    if (finding->severity == ERROR && is_at_sure_node(checker, finding) &&
        finding->rule->repair != DECLARE_SHAPE) {
      return finding->place;
    }
  }
  return in_file();
}

static bool has_no_sizes(Sizing *sizing) {
  Terms *table = sizing->terms;
  return table && table->residual.count > 0 &&
         (review_facts(table) == CONTRADICTED || find_sizes(table, 1) == SIZES_IMPOSSIBLE);
}

Verdict judge_sizes(Checker *checker, Inputs inputs, const SizeRequest *request) {
  Sizing *sizing = new_sizing(checker, inputs, request);
  Verdict verdict = {{checker->arena, checker->findings->policy}, sizing};
  if (!sizing) {
    return verdict;
  }
  sizing->learns = true;
  verdict.findings = visit_with(checker, sizing);
  bool has_errors = verdict.findings.counts[ERROR] > 0;
  Place failing = failing_node(checker, &verdict.findings);
  if (!has_errors && has_no_sizes(sizing)) {
    failing = cause_at(sizing, sizing->causes.count - 1)->condition.place;
  } else if (!has_errors || sizing->causes.count == 0) {
    verdict.findings =
        has_errors ? without_doubtful_errors(checker, verdict.findings) : verdict.findings;
    sizing->incomplete |= has_errors;
    return verdict;
  }
  // The errors may rest on conditions. A visit that learns none shows which stand by themselves.
  Vector learned = sizing->causes;
  forget_facts(sizing->terms);
  for (uint32_t i = 0; i < checker->model->symbol_count; i++) {
    sizing->declared[i] = named_extent(i);
  }
  sizing->causes = (Vector){0};
  sizing->learns = false;
  sizing->incomplete = true;
  verdict.findings = without_doubtful_errors(checker, visit_with(checker, sizing));
  verdict.contradictory = failing.node != NO_INDEX && verdict.findings.counts[ERROR] == 0;
  if (verdict.contradictory) {
    report_contradiction(&verdict.findings, sizing, &learned, failing);
  }
  return verdict;
}
