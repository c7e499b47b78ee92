// `explain`, `rules` and `targets`, printed from the tables that the checks use.
#include "api/catalogue.h"
#include "formats/tflite/schema.h"
#include "report/escape.h"
#include "report/operator_text.h"
#include "report/report.h"
#include "targets/targets.h"

enum { RULE_NAME_WIDTH = 48 };

const char *nnvet_version(void) { return NNVET_VERSION; }

void nnvet_write_escaped(const char *text, FILE *out) { write_escaped(out, text_of(text)); }

static int write_rule_name(FILE *out, Listing listing) {
  if (strchr(listing.rule->name, '/')) {
    return fprintf(out, "%s", listing.rule->name);
  }
  return fprintf(out, "%s/%s", listing.op ? listing.op->name : "*", listing.rule->name);
}

static const char *listed_severity(Listing listing) {
  Policy policy = {listing.target};
  return severity_name(rule_under(&policy, listing.op, listing.rule).severity);
}

static bool write_rule_line(Listing listing, void *out) {
  int width = write_rule_name(out, listing);
  int padding = width < RULE_NAME_WIDTH ? RULE_NAME_WIDTH - width : 0;
  fprintf(out, "%*s %-8s ", padding, "", listed_severity(listing));
  if (listing.target_only) {
    fprintf(out, "[%s] ", listing.target->name);
  }
  fprintf(out, "%s\n", listing.rule->summary);
  return false;
}

void nnvet_write_rules(FILE *out) { visit_rules(write_rule_line, out); }

static void write_releases(FILE *out, const Target *target) {
  const History *history = target->history;
  ReleaseName oldest = release_name(history, history->oldest);
  ReleaseName newest = release_name(history, history->newest);
  fprintf(out, "%-8s %s@%s to %s@%s: %s\n", "", target->name, oldest.text, target->name,
          newest.text, history->summary);
}

void nnvet_write_targets(FILE *out) {
  for (const Target *const *listed = targets; *listed; listed++) {
    const Target *target = *listed;
    bool is_default = target == default_target(target->dialects[0]);
    fprintf(out, "%-8s %s .%s: %s; %s\n", target->name, is_default ? "default for" : "for",
            target->dialects[0]->name, target->summary, target->evidence);
    if (target->history) {
      write_releases(out, target);
    }
  }
}

static void write_rule(FILE *out, Listing listing) {
  const Rule *rule = listing.rule;
  write_rule_name(out, listing);
  fprintf(out, " (%s for %s)\n\n%s\n", listed_severity(listing), listing.target->name,
          rule->summary);
  if (effect_phrase(rule->effect)) {
    fprintf(out, "Otherwise, %s %s.\n", listing.target->name, effect_phrase(rule->effect));
  }
  fputs(rule->symptom || rule->help ? "\n" : "", out);
  if (rule->symptom) {
    fprintf(out, "The runtime may say: %s\n", rule->symptom);
  }
  if (rule->help) {
    fprintf(out, "Remedy: %s.\n", rule->help);
  }
}

static Opcode opcode_named(const char *name) {
  Opcode opcode = {0};
  for (const Dialect *const *dialect = dialects; *dialect && !opcode.op; dialect++) {
    opcode = schema_opcode_named(*dialect, text_of(name));
  }
  return opcode;
}

bool nnvet_write_explanation(const char *name, FILE *out) {
  Listing listing = find_rule(name);
  Opcode opcode = opcode_named(listing.op ? listing.op->name : name);
  if (listing.rule) {
    write_rule(out, listing);
    fputs(opcode.op ? "\n" : "", out);
  }
  if (opcode.op) {
    write_operator(out, opcode.op, opcode.fields);
  }
  return listing.rule || opcode.op;
}
