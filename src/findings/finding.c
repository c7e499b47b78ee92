#include "findings/finding.h"

#include "ops/delegate.h"

bool is_ignored(const Policy *policy, const Finding *finding) {
  for (size_t i = 0; policy && i < policy->ignored_count; i++) {
    if (rule_matches(policy->ignored[i], finding->op, finding->rule)) {
      return true;
    }
  }
  return policy && (finding->rule->traits & policy->ignored_traits);
}

// Returns whether it is to be listed. The first of each severity always is, so that a verdict never
// lacks its reason.
static bool count(Findings *self, const Finding *finding) {
  Finding *latest = self->latest[finding->severity];
  self->counts[finding->severity] += 1 + finding->unlisted;
  if (latest && self->kept + self->kept_elsewhere >= MAX_FINDINGS + self->spare) {
    latest->unlisted += 1 + finding->unlisted;
    return false;
  }
  return true;
}

static void list(Findings *self, Finding *finding) {
  finding->next = NULL;
  *(self->last ? &self->last->next : &self->first) = finding;
  self->last = finding;
  self->latest[finding->severity] = finding;
  self->kept++;
}

Override finding_under(const Policy *policy, const Finding *finding) {
  if (FULL_BUILD && finding->delegated && policy) {
    Policy delegated = delegated_policy(policy);
    return rule_under(&delegated, finding->op, finding->rule);
  }
  Override applied = rule_under(policy, finding->op, finding->rule);
  if (!FULL_BUILD || !policy || !applied.outputs_only ||
      (finding->dispute && finding->dispute->of_output)) {
    return applied;
  }
  Policy strict = *policy;
  strict.lenient = false;
  return rule_under(&strict, finding->op, finding->rule);
}

const Finding *findings_add(Findings *self, Finding finding) {
  Override applied = finding_under(self->policy, &finding);
  if (applied.waived || (FULL_BUILD && is_ignored(self->policy, &finding))) {
    return NULL;
  }
  finding.severity = applied.severity;
  bool keeps_own = FULL_BUILD && finding.of_release;
  if (!keeps_own || !finding.effect) {
    finding.effect = applied.effect;
  }
  finding.help = keeps_own && finding.help ? finding.help : applied.help;
  bool shows_in_run = finding.effect == REFUSED_AT_INVOKE || finding.effect >= OUT_OF_BOUNDS;
  bool prepared = finding.caveat == CAVEAT_NOT_TAKEN || finding.caveat == CAVEAT_NEVER_INVOKED;
  if (prepared && !shows_in_run) {
    finding.caveat = CAVEAT_NONE;
  }
  if (finding.caveat != CAVEAT_NONE && finding.severity < WARNING) {
    finding.severity = WARNING;
  }
  if (finding.severity != ERROR && (!FULL_BUILD || (self->policy && self->policy->errors_only))) {
    return NULL;
  }
  if (!count(self, &finding)) {
    return NULL;
  }
  finding.message = copy_message(self->arena, finding.message);
  if (FULL_BUILD && finding.dispute) {
    finding.dispute = arena_copy(self->arena, finding.dispute, 1, sizeof(Dispute));
  }
  Finding *stored = arena_copy(self->arena, &finding, 1, sizeof finding);
  if (!stored || self->arena->exhausted) {
    return NULL;
  }
  list(self, stored);
  return stored;
}

Findings findings_under(const Policy *policy, const Findings *read, Arena *arena) {
  Findings findings = {arena, policy};
  for (const Finding *finding = read->first; finding; finding = finding->next) {
    // A reader goes by the rows of a guest operator, which are nothing to a target that lacks it.
    const Op *owner = FULL_BUILD ? rule_owner(finding->op, finding->rule) : NULL;
    if (!owner || !owner->guest || !policy->target || target_fit(policy->target, owner).op) {
      findings_add(&findings, *finding);
    }
  }
  return findings;
}

const Finding *first_error(const Findings *findings) {
  const Finding *finding = findings->counts[ERROR] > 0 ? findings->first : NULL;
  while (finding && finding->severity != ERROR) {
    finding = finding->next;
  }
  return finding;
}

void findings_join(Findings *self, const Findings *later) {
  for (Finding *finding = later->first, *next = NULL; finding; finding = next) {
    next = finding->next;
    if (count(self, finding)) {
      list(self, finding);
    }
  }
}
