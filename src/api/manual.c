// `rules`, `operators` and `targets`, printed from the tables that the checks use.
#include "api/catalogue.h"
#include "report/escape.h"
#include "report/operator_text.h"
#include "report/report.h"
#include "targets/targets.h"

enum { RULE_NAME_WIDTH = 48 };

const char *nnvet_version(void) { return NNVET_VERSION; }

const char *nnvet_target_name(size_t index) {
  const Target *const *target = targets;
  while (*target && index-- > 0) {
    target++;
  }
  return *target ? (*target)->name : NULL;
}

void nnvet_write_escaped(const char *text, FILE *out) { write_escaped(out, text_of(text)); }

static bool write_rule_line(Listing listing, void *out) {
  int width = write_rule_name(out, listing);
  int padding = width < RULE_NAME_WIDTH ? RULE_NAME_WIDTH - width : 0;
  fprintf(out, "%*s %-8s ", padding, "", severity_name(listed_severity(listing)));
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
    fprintf(out, "%-8s %s", target->name, is_default ? "default for" : "for");
    for (const Dialect *const *dialect = target->dialects; *dialect; dialect++) {
      fprintf(out, "%s .%s", dialect == target->dialects ? "" : " and", (*dialect)->name);
    }
    fprintf(out, ": %s; %s\n", target->summary, target->evidence);
    if (target->history) {
      write_releases(out, target);
    }
  }
}

static void write_support(FILE *out, const Target *target, const Op *op) {
  Fit fit = target_fit(target, op);
  const Dialect *dialect = dialect_with(target, op);
  if (!dialect || (fit.kernels[0] && fit.kernels[0]->loads_only)) {
    fputs(dialect ? " loads only |" : " - |", out);
    return;
  }
  TypeSet types = main_types(&fit) & dialect->types;
  if (types == dialect->types) {
    fputs(" any |", out);
    return;
  }
  for (Element element = ELEMENT_F32; element < ELEMENT_COUNT; element++) {
    if (types & TYPE_BIT(element)) {
      fprintf(out, " %s", element_name(element));
    }
  }
  fputs(" |", out);
}

// The operator that follows `previous`, which may be NULL, in the order of names.
static const Op *next_by_name(const Op *previous) {
  const Op *next = NULL;
  for (const Dialect *const *dialect = dialects; *dialect; dialect++) {
    for (size_t i = 0; dialect_op_at(*dialect, i); i++) {
      const Op *op = dialect_op_at(*dialect, i);
      bool later = !previous || strcmp(op->name, previous->name) > 0;
      next = later && (!next || strcmp(op->name, next->name) < 0) ? op : next;
    }
  }
  return next;
}

void nnvet_write_operators(FILE *out) {
  fputs("| Operator |", out);
  for (const Target *const *target = targets; *target; target++) {
    fprintf(out, " %s |", (*target)->name);
  }
  fputs("\n| --- |", out);
  for (const Target *const *target = targets; *target; target++) {
    fputs(" --- |", out);
  }
  for (const Op *op = next_by_name(NULL); op; op = next_by_name(op)) {
    fprintf(out, "\n| %s%s |", op->name, op->custom ? " (custom)" : "");
    for (const Target *const *target = targets; *target; target++) {
      write_support(out, *target, op);
    }
  }
  fputc('\n', out);
}
