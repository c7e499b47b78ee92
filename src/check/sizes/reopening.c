// Asks what the model draws with its sizes open, in a check at sizes that the user has given.
#include "check/sizes/sizing.h"

// Returns NULL if memory ran out.
static const Findings *judge_open_sizes(Checker *checker) {
  static const SizeRequest open = {0};
  Checker *spare = idle_checker(checker);
  if (!spare) {
    return NULL;
  }
  Verdict verdict = judge_sizes(spare, checker->sizing->inputs, &open);
  return arena_copy(checker->arena, &verdict.findings, 1, sizeof verdict.findings);
}

bool breaks_at_open_sizes(Check *c, const char *rule) {
  Sizing *sizing = c->checker->sizing;
  const SizeRequest *request = checker_policy(c->checker)->sizes;
  if (!sizing || sizing->request != request || !gives_sizes(request)) {
    return false;
  }
  if (!sizing->at_open_sizes) {
    sizing->at_open_sizes = judge_open_sizes(c->checker);
  }
  const Rule *wanted = checked_rule(c->checker, c->fit->op, rule);
  const Finding *finding = sizing->at_open_sizes ? sizing->at_open_sizes->first : NULL;
  while (finding && !(finding->rule == wanted && is_at_place(finding, c->place)) &&
         may_scan(c, 1)) {
    finding = finding->next;
  }
  return finding && finding->rule == wanted;
}
