#include "check/finding.h"

static bool is_ignored(const Policy *policy, const Finding *finding) {
  for (size_t i = 0; policy && i < policy->ignored_count; i++) {
    if (rule_matches(policy->ignored[i], finding->op, finding->rule)) {
      return true;
    }
  }
  return false;
}

static Message copy_message(Arena *arena, Message message) {
  size_t count = 0;
  while (message.args[count].kind != ARG_END) {
    count++;
  }
  message.args = arena_copy(arena, message.args, count + 1, sizeof *message.args);
  return message;
}

static void link_after_last(Findings *self, Finding *first, Finding *last) {
  if (self->last) {
    self->last->next = first;
  } else {
    self->first = first;
  }
  self->last = last;
}

Override finding_under(const Policy *policy, const Finding *finding) {
  Override applied = rule_under(policy, finding->op, finding->rule);
  if (!applied.outputs_only || finding->about_output) {
    return applied;
  }
  Policy strict = *policy;
  strict.lenient = false;
  return rule_under(&strict, finding->op, finding->rule);
}

const Finding *findings_add(Findings *self, Finding finding) {
  Override applied = finding_under(self->policy, &finding);
  if (applied.waived || is_ignored(self->policy, &finding)) {
    return NULL;
  }
  finding.severity = applied.severity;
  finding.effect = finding.of_release && finding.effect ? finding.effect : applied.effect;
  finding.help = finding.of_release && finding.help ? finding.help : applied.help;
  bool shows_in_run = finding.effect == REFUSED_AT_INVOKE || finding.effect >= OUT_OF_BOUNDS;
  bool prepared = finding.caveat == CAVEAT_NOT_TAKEN || finding.caveat == CAVEAT_NEVER_INVOKED;
  if (prepared && !shows_in_run) {
    finding.caveat = CAVEAT_NONE;
  }
  if (finding.caveat != CAVEAT_NONE && finding.severity < WARNING) {
    finding.severity = WARNING;
  }
  if (finding.severity != ERROR && self->policy && self->policy->errors_only) {
    return NULL;
  }
  // The first of each severity is always kept, so that a verdict never lacks its reason.
  if (self->counts[finding.severity]++ > 0 && self->kept >= MAX_FINDINGS) {
    return NULL;
  }
  finding.next = NULL;
  finding.message = copy_message(self->arena, finding.message);
  Finding *stored = arena_copy(self->arena, &finding, 1, sizeof finding);
  if (!stored || self->arena->exhausted) {
    return NULL;
  }
  link_after_last(self, stored, stored);
  self->kept++;
  return stored;
}

void findings_join(Findings *self, const Findings *later) {
  if (later->first) {
    link_after_last(self, later->first, later->last);
  }
  self->kept += later->kept;
  for (Severity severity = ERROR; severity < SEVERITY_COUNT; severity++) {
    self->counts[severity] += later->counts[severity];
  }
}
