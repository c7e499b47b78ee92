// `explain`: a rule or an operator, and what each target makes of it.
#include "api/catalogue.h"
#include "formats/tflite/schema.h"
#include "report/operator_text.h"
#include "report/report.h"
#include "targets/targets.h"

// Says nothing of a target that neither changes the rule nor has a known effect.
static void write_consequence(FILE *out, Listing listing, const Target *target) {
  Override plain = rule_under(&(Policy){target}, listing.op, listing.rule);
  Override lenient = rule_under(&(Policy){target, .lenient = true}, listing.op, listing.rule);
  if (plain.waived) {
    fprintf(out, "It does not apply to %s.\n", target->name);
    return;
  }
  if (effect_phrase(plain.effect)) {
    fprintf(out, "Otherwise, %s %s.\n", target->name, effect_phrase(plain.effect));
  }
  if (plain.severity != listed_severity(listing)) {
    fprintf(out, "For %s, its severity is %s.\n", target->name, severity_name(plain.severity));
  }
  if (lenient.severity != plain.severity) {
    fprintf(out, "For %s with --lenient, its severity is %s.\n", target->name,
            severity_name(lenient.severity));
  }
}

static bool concerns(Listing listing, const Target *target) {
  if (listing.op && !dialect_with(target, listing.op)) {
    return false;
  }
  const Rule *own = target_rule(target, listing.op, listing.rule->name);
  return listing.target_only ? own == listing.rule : !own;
}

static void write_rule(FILE *out, Listing listing) {
  const Rule *rule = listing.rule;
  write_rule_name(out, listing);
  fprintf(out, " (%s for %s)\n\n%s\n", severity_name(listed_severity(listing)),
          listing.target->name, rule->summary);
  for (const Target *const *target = targets; *target; target++) {
    if (concerns(listing, *target)) {
      write_consequence(out, listing, *target);
    }
  }
  fputs(rule->symptom || rule->help ? "\n" : "", out);
  if (rule->symptom) {
    fprintf(out, "The runtime may say: %s\n", rule->symptom);
  }
  if (rule->help) {
    fprintf(out, "Remedy: %s.\n", rule->help);
  }
}

// Targets may each have a rule of their own under one name.
static void write_namesakes(FILE *out, Listing first) {
  for (const Target *const *target = targets; *target; target++) {
    const Rule *own = target_rule(*target, first.op, first.rule->name);
    bool inherited =
        (*target)->base && own == target_rule((*target)->base, first.op, first.rule->name);
    if (own && own != first.rule && !inherited) {
      fputc('\n', out);
      write_rule(out, (Listing){own, first.op, *target, .target_only = true});
    }
  }
}

static Opcode opcode_named(const char *name) {
  Opcode opcode = {0};
  for (const Dialect *const *dialect = dialects; *dialect && !opcode.op; dialect++) {
    opcode = schema_opcode_named(*dialect, text_of(name));
  }
  return opcode;
}

static void write_kernels(FILE *out, const Opcode *opcode) {
  for (const Target *const *target = targets; *target; target++) {
    Fit fit = target_fit(*target, opcode->op);
    if (!dialect_with(*target, opcode->op)) {
      fprintf(out, "\n%s does not have it.\n", (*target)->name);
    } else if (fit.kernels[0] || fit.kernels[1]) {
      write_kernel(out, (*target)->name, &fit);
    }
  }
}

bool nnvet_write_explanation(const char *name, FILE *out) {
  Listing listing = find_rule(name);
  Opcode opcode = opcode_named(listing.op ? listing.op->name : name);
  if (listing.rule) {
    write_rule(out, listing);
    write_namesakes(out, listing);
    fputs(opcode.op ? "\n" : "", out);
  }
  if (opcode.op) {
    write_operator(out, opcode.op, opcode.fields);
  }
  if (opcode.op && !listing.rule) {
    write_kernels(out, &opcode);
  }
  return listing.rule || opcode.op;
}
