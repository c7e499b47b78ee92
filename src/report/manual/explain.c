// Explains a rule or an operator, and what each target makes of it.
#include <inttypes.h>
#include <stdlib.h>

#include "formats/format.h"
#include "host/heap_arena.h"
#include "report/manual/manual.h"
#include "report/report.h"
#include "targets/targets.h"
#include "words/notation.h"

typedef struct {
  char text[48];
} Label;

// Where a rule holds in every format, targets of one name are told apart by theirs.
static Label label_of(Listing listing, const Target *target) {
  Label label;
  if (listing.universal && !listing.op && has_namesake(target)) {
    snprintf(label.text, sizeof label.text, "%s (.%s)", target->name, target->dialects[0]->name);
  } else {
    snprintf(label.text, sizeof label.text, "%s", target->name);
  }
  return label;
}

static void write_consequence(FILE *out, Listing listing, const Target *target) {
  Override plain = rule_under(&(Policy){target}, listing.op, listing.rule);
  Override lenient = rule_under(&(Policy){target, .lenient = true}, listing.op, listing.rule);
  fprintf(out, "  %s: %s", label_of(listing, target).text,
          plain.waived ? "does not apply" : severity_name(plain.severity));
  if (!plain.waived && lenient.severity != plain.severity) {
    fprintf(out, ", or %s with --lenient", severity_name(lenient.severity));
  }
  if (!plain.waived && effect_phrase(plain.effect)) {
    fprintf(out, "; it %s", effect_phrase(plain.effect));
  }
  fputc('\n', out);
}

static void write_delegated_consequence(FILE *out, Listing listing, const Target *target) {
  const Target *overlay = target->delegate->overlay;
  Override plain = rule_under(&(Policy){target}, listing.op, listing.rule);
  Override delegated = rule_under(&(Policy){overlay}, listing.op, listing.rule);
  bool differs =
      delegated.waived || delegated.effect != plain.effect || delegated.severity != plain.severity;
  if (differs && (!listing.op || target_kernel(overlay, listing.op))) {
    write_consequence(out, listing, overlay);
  }
}

// Only the first sentence says what must hold.
static void write_summary(FILE *out, const char *summary) {
  const char *end = strstr(summary, ". ");
  if (end) {
    fprintf(out, "Requires: %.*s.\nDetails: %s\n", (int)(end - summary), summary,
            end + strlen(". "));
  } else {
    fprintf(out, "Requires: %s\n", summary);
  }
}

static void write_rule(FILE *out, Listing listing) {
  const Rule *rule = listing.rule;
  write_listed_name(out, listing);
  fprintf(out, " (%s for %s)\n\n", severity_name(listed_severity(listing)), listing.target->name);
  write_summary(out, rule->summary);
  fputs("\nWhere that does not hold:\n", out);
  for (const Target *const *target = targets; *target; target++) {
    if (concerns(listing, *target)) {
      write_consequence(out, listing, *target);
    }
    if (concerns(listing, *target) && (*target)->delegate) {
      write_delegated_consequence(out, listing, *target);
    }
  }
  fputs(rule->symptom || rule->help ? "\n" : "", out);
  if (rule->symptom && !(listing.universal && target_family(listing.target)->editions)) {
    fprintf(out, "The runtime may say: %s\n", rule->symptom);
  }
  const char *help = rule_under(&(Policy){listing.target}, listing.op, rule).help;
  if (help) {
    fprintf(out, "Remedy: %s.\n", help);
  }
}

// Targets may each have a rule of their own under one name.
static void write_namesakes(FILE *out, Listing first) {
  for (const Target *const *target = targets; *target; target++) {
    const Rule *own = target_rule(*target, first.op, first.rule->name);
    bool inherited =
        (*target)->base && own == target_rule((*target)->base, first.op, first.rule->name);
    if (own && own != first.rule && !inherited &&
        target_family(*target) == target_family(first.target)) {
      fputc('\n', out);
      write_rule(out, (Listing){own, first.op, *target, .target_only = true});
    }
  }
}

static void write_kernels(FILE *out, const Dialect *family, const Op *op) {
  for (const Target *const *target = targets; *target; target++) {
    if (target_family(*target) != family) {
      continue;
    }
    Fit fit = target_fit(*target, op);
    if (!dialect_with(*target, op)) {
      fprintf(out, "\n%s does not have it.\n", (*target)->name);
    } else if (fit.kernels[0] || fit.kernels[1] || op->guest) {
      write_kernel(out, (*target)->name, &fit);
    }
    const Target *overlay = (*target)->delegate ? (*target)->delegate->overlay : NULL;
    if (overlay && target_kernel(overlay, op)) {
      fit = target_fit(overlay, op);
      write_kernel(out, overlay->name, &fit);
    }
  }
}

// Explanations are parted by blank lines.
typedef struct {
  FILE *out;
  Arena *arena;
  bool started;
  const Rule *explained; // the latest rule, which targets of several families may share
  long version;          // as in "Conv@11", or 0
} Page;

static FILE *start_section(Page *page) {
  fputs(page->started ? "\n" : "", page->out);
  page->started = true;
  return page->out;
}

static void write_editions(Page *page, const Dialect *dialect, const Op *op) {
  for (const Edition *edition = dialect->editions; edition->name; edition++) {
    Opcode opcode = opcode_named(page->arena, dialect, edition->number, text_of(op->name));
    if (opcode.op && opcode.op->edition == edition->number) {
      fprintf(start_section(page), "%s, in %s %s\n", op->name, dialect->name,
              edition->draft ? edition->draft : edition->name);
      // Only the newest rows have the optional parts that they name.
      write_operator(page->out, opcode.op, opcode.fields,
                     edition->number >= dialect->editions->number ? dialect : NULL);
      if (op->shorter) {
        fprintf(start_section(page), "%s, with fewer inputs\n", op->name);
        write_operator(page->out, op->shorter, opcode.fields, dialect);
      }
    }
  }
  write_operator_rules(page->out, op);
}

// Without a version, it is the newest that has the operator.
static void write_opset(Page *page, const Dialect *dialect, const Op *op) {
  int64_t newest = op_newest_opset(dialect, op);
  int64_t version = page->version > 0 ? page->version : newest;
  Opcode opcode = opcode_named(page->arena, dialect, version <= newest ? (uint8_t)version : 0,
                               text_of(op->name));
  fprintf(start_section(page), "%s%s%s, opsets %" PRId32 " to %" PRId64 "; in %" PRId64,
          op_domain_name(op), op->domain ? "." : "", op_bare_name(op).chars, op_versions(op).min,
          newest, version);
  if (!opcode.op) {
    fputs(" it does not exist\n", page->out);
  } else {
    fputs(opcode.op->guest ? ", outside the standard:\n" : ":\n", page->out);
    write_operator(page->out, opcode.op, NULL, NULL);
    write_keys(page->out, opcode.op, (uint8_t)version);
    write_operator_rules(page->out, opcode.op);
  }
}

static void write_definition(Page *page, const Dialect *family, const Op *op) {
  if (family->versioning == VERSION_PER_DOMAIN) {
    write_opset(page, family, op);
    return;
  }
  if (family->versioning == VERSION_PER_FILE) {
    write_editions(page, family, op);
    return;
  }
  Opcode opcode = {0};
  for (const Format *format = formats; format->dialect && opcode.op != op; format++) {
    opcode = opcode_named(page->arena, format->dialect, 0, text_of(op->name));
  }
  fprintf(start_section(page), "%s, version ", op->name);
  write_range(page->out, NULL, op_versions(op));
  fputc('\n', page->out);
  write_operator(page->out, op, opcode.fields, NULL);
  write_operator_rules(page->out, op);
}

// The domain of a runtime's own operator may be left off, unless the standard has the name too.
static const Op *operator_called(const Dialect *family, Text name) {
  const Op *op = find_op(family, name);
  for (size_t i = 0; !op && dialect_op_at(family, i); i++) {
    op = text_equal(name, op_bare_name(dialect_op_at(family, i))) ? dialect_op_at(family, i) : NULL;
  }
  return op;
}

static void explain_in_family(Page *page, const Dialect *family, const char *name) {
  Listing listing = find_rule(family, name);
  const Op *op =
      listing.rule ? listing.op : operator_called(family, (Text){name, strcspn(name, "@")});
  bool said = !op && (listing.universal ? page->started : listing.rule == page->explained);
  if (listing.rule && !said) {
    page->explained = listing.rule;
    write_rule(start_section(page), listing);
    write_namesakes(page->out, listing);
  }
  if (op) {
    write_definition(page, family, op);
  }
  if (op && !listing.rule) {
    write_kernels(page->out, family, op);
  }
}

// An operator that only an extension has, as Circle has MatMul, comes after its namesakes.
static void explain_in_families(Page *page, const char *name, bool of_extensions) {
  Text op_name = {name, strcspn(name, "@/")};
  for (const Format *format = formats; format->dialect; format++) {
    const Dialect *family = format->dialect;
    bool is_extension = find_op(family, op_name) && !dialect_op(family, op_name);
    if (family_of(family) == family && is_extension == of_extensions) {
      explain_in_family(page, family, name);
    }
  }
}

// Firmware may print the gate's number in hexadecimal, or in decimal with or without a sign.
static bool explain_code(const char *digits, FILE *out) {
  char *end = NULL;
  long long code = strtoll(digits, &end, 0);
  if (end == digits || *end || code < INT32_MIN || code > UINT32_MAX) {
    return false;
  }
  if (code == 0) {
    fputs("0 is no finding: the firmware gate accepts the model.\n", out);
    return true;
  }
  Listing listing = find_coded_rule((uint32_t)code);
  if (!listing.rule) {
    return false;
  }
  const Rule *own = target_rule(&tflm_target, listing.op, listing.rule->name);
  listing.rule = own ? own : listing.rule;
  listing.target_only = listing.target_only || own;
  listing.target = &tflm_target;
  write_rule(out, listing);
  return true;
}

bool write_explanation(const char *name, FILE *out) {
  if (explain_code(name, out)) {
    return true;
  }
  HeapArena memory = heap_arena_new();
  const char *at = strchr(name, '@');
  Page page = {out, &memory.arena, .version = at ? strtol(at + 1, NULL, 10) : 0};
  explain_in_families(&page, name, false);
  explain_in_families(&page, name, true);
  heap_arena_free(&memory);
  return write_device_explanation(name, out, page.started) || page.started;
}
