// Prints a report for people. Findings of one rule are folded under the first of them.
#include <inttypes.h>
#include <stdlib.h>

#include "ops/history.h"
#include "report/sizes.h"
#include "report/text/colours.h"
#include "report/text/excerpt.h"
#include "rewrite/promises.h"
#include "words/escape.h"
#include "words/notation.h"

// How many different messages of one rule are shown.
// Missing operators are listed at length, since each is work for the user.
enum { MOST_VARIANTS = 8, MOST_OPERATORS = 64 };

// Findings with the same message.
typedef struct {
  const Entry *first;
  size_t count;
} Variant;

// Findings of the same rule.
typedef struct {
  Variant variants[MOST_OPERATORS];
  size_t variant_count;
  size_t others;
} Group;

typedef struct {
  FILE *out;
  const Report *report;
  const char *file;
  bool colour;
  Group *groups;
  size_t group_count;
  bool out_of_memory;
} Printer;

static Remedy remedy_of(const Finding *finding) {
  return finding->promise ? finding->promise->remedy : REMEDY_NONE;
}

static bool same_kind(const Finding *a, const Finding *b) {
  bool same_name =
      a->rule == b->rule && same_op(rule_owner(a->op, a->rule), rule_owner(b->op, b->rule));
  return same_name && a->severity == b->severity && a->effect == b->effect && a->help == b->help &&
         a->caveat == b->caveat && a->delegated == b->delegated && remedy_of(a) == remedy_of(b);
}

static Group *find_group(Printer *printer, const Entry *entry) {
  for (size_t i = printer->group_count; i > 0; i--) {
    const Entry *first = printer->groups[i - 1].variants[0].first;
    // A package's entries come member by member.
    if (first->model != entry->model) {
      break;
    }
    if (same_kind(first->finding, entry->finding)) {
      return &printer->groups[i - 1];
    }
  }
  return &printer->groups[printer->group_count++];
}

static bool names_operator(const Entry *entry) {
  return entry->finding->rule->traits & ABOUT_OPERATOR;
}

static void add_to_group(Group *group, const Entry *entry) {
  for (size_t i = 0; i < group->variant_count; i++) {
    if (strcmp(group->variants[i].first->words.message, entry->words.message) == 0) {
      group->variants[i].count++;
      return;
    }
  }
  if (group->variant_count < (names_operator(entry) ? MOST_OPERATORS : MOST_VARIANTS)) {
    group->variants[group->variant_count++] = (Variant){entry, 1};
  } else {
    group->others++;
  }
}

static void paint(const Printer *printer, const char *code) {
  fputs(printer->colour ? code : "", printer->out);
}

static void write_painted(const Printer *printer, const char *code, const char *text) {
  paint(printer, code);
  fputs(text, printer->out);
  paint(printer, RESET);
}

static const char *severity_colour(Severity severity) {
  static const char *const colours[] = {RED, RED, YELLOW, BLUE};
  return colours[severity];
}

static void write_repeats(FILE *out, Variant variant) {
  size_t more = variant.count - 1;
  if (more > 0) {
    fprintf(out, ", and %zu more %s%s", more, variant.first->words.node >= 0 ? "node" : "time",
            plural(more));
  }
}

static void write_location(const Printer *printer, Variant variant) {
  FILE *out = printer->out;
  const nnvet_finding *words = &variant.first->words;
  const Graph *graph = finding_graph(variant.first->model, variant.first->finding);
  write_painted(printer, BLUE, "  --> ");
  write_escaped(out, text_of(printer->file));
  if (words->member) {
    bool ends_in_slash = printer->file[0] != '\0' && strchr(printer->file, '\0')[-1] == '/';
    fprintf(out, "%s%s", ends_in_slash ? "" : "/", words->member);
  }
  if (words->line >= 0) {
    fprintf(out, ":%" PRId64, words->line);
  }
  if (graph) {
    fprintf(out, ", graph %" PRId64 "%s", words->graph, graph->name.length > 0 ? " " : "");
  }
  if (graph && graph->name.length > 0) {
    write_brief_quoted(out, graph->name);
  }
  if (words->node >= 0) {
    fprintf(out, ", node %" PRId64, words->node);
  }
  if (words->node >= 0 && words->name) {
    fprintf(out, " \"%s\"", words->name);
  }
  if (words->kernel && !names_operator(variant.first)) {
    fputs(strcmp(words->kernel, "plain") == 0 ? " on the plain kernel" : " on XNNPACK", out);
  }
  write_repeats(out, variant);
  fputc('\n', out);
}

static void write_excerpt(Printer *printer, const Entry *entry) {
  const Finding *finding = entry->finding;
  Excerpt excerpt = make_excerpt(entry->model, finding);
  printer->out_of_memory |= excerpt.out_of_memory;
  if (excerpt.line) {
    write_painted(printer, BLUE, "   |  ");
    fprintf(printer->out, "%s\n", excerpt.line);
  }
  if (excerpt.mark_end > excerpt.mark_start) {
    write_painted(printer, BLUE, "   |  ");
    paint(printer, severity_colour(finding->severity));
    for (size_t column = 0; column < excerpt.mark_end; column++) {
      fputc(column < excerpt.mark_start ? ' ' : '^', printer->out);
    }
    paint(printer, RESET);
    fputc('\n', printer->out);
  }
  free(excerpt.line);
}

static void write_footnote(const Printer *printer, const char *label, const char *text) {
  if (text) {
    write_painted(printer, BLUE, "   = ");
    fprintf(printer->out, "%s%s\n", label, text);
  }
}

static void write_other_variants(const Printer *printer, const Group *group) {
  FILE *out = printer->out;
  for (size_t i = 1; i < group->variant_count; i++) {
    const nnvet_finding *words = &group->variants[i].first->words;
    write_painted(printer, BLUE, "   = ");
    fputs("also", out);
    if (words->graph >= 0 && words->graph != group->variants[0].first->words.graph) {
      fprintf(out, " graph %" PRId64, words->graph);
    }
    if (words->node >= 0) {
      fprintf(out, " node %" PRId64, words->node);
    }
    if (words->node >= 0 && words->name && names_operator(group->variants[i].first)) {
      fprintf(out, " \"%s\"", words->name);
    }
    write_repeats(out, group->variants[i]);
    fprintf(out, ": %s\n", words->message);
  }
  if (group->others > 0) {
    write_painted(printer, BLUE, "   = ");
    fprintf(out, "and %zu more, which --format json lists\n", group->others);
  }
}

static void write_group(Printer *printer, const Group *group) {
  const Entry *entry = group->variants[0].first;
  paint(printer, severity_colour(entry->finding->severity));
  fprintf(printer->out, "%s[%s]", severity_name(entry->finding->severity), entry->words.rule);
  paint(printer, RESET BOLD);
  fprintf(printer->out, ": %s", entry->words.message);
  paint(printer, RESET);
  fputc('\n', printer->out);
  write_location(printer, group->variants[0]);
  write_excerpt(printer, entry);
  write_footnote(printer, "from ", entry->words.location);
  write_other_variants(printer, group);
  write_footnote(printer, "", entry->words.consequence);
  write_footnote(printer, "help: ", entry->words.help);
  write_footnote(printer, "fix: ", entry->fix_advice);
  fputc('\n', printer->out);
}

// The model is then broken whatever the verdict says, and its sizes tell nothing.
static bool has_known_errors(const Report *report) {
  for (size_t i = 0; i < report->influence.known_count; i++) {
    if (report->influence.known[i].finding->severity < WARNING) {
      return true;
    }
  }
  return false;
}

static void write_counts(const Printer *printer) {
  const Report *report = printer->report;
  const char *separator = ": ";
  for (Severity severity = ERROR; severity < SEVERITY_COUNT; severity++) {
    size_t count = report->counts[severity];
    size_t kinds = 0;
    size_t listed = 0;
    for (size_t i = 0; i < report->entry_count; i++) {
      listed += report->entries[i].finding->severity == severity;
    }
    for (size_t i = 0; i < printer->group_count; i++) {
      kinds += printer->groups[i].variants[0].first->finding->severity == severity;
    }
    if (count > 0) {
      fprintf(printer->out, "%s%zu %s%s%s", separator, count, severity_name(severity),
              severity == UNPREDICTABLE ? " case" : "", plural(count));
      separator = ", ";
    }
    if (count > 1) {
      fprintf(printer->out, " of %s%zu kind%s", listed < count ? "at least " : "", kinds,
              plural(kinds));
    }
  }
  if (report->unchecked > 0) {
    fprintf(printer->out, "%s%zu node%s unchecked", separator, report->unchecked,
            plural(report->unchecked));
  }
  if (report->blind > 0) {
    fprintf(printer->out, ", %zu more checked blind", report->blind);
  }
  if (report->sizes && !report->sizes->complete && report->unchecked == 0 &&
      report->counts[ERROR] == 0 && !has_known_errors(report)) {
    fprintf(printer->out, "%snot all sizes followed", separator);
  }
}

void write_oldest_release(FILE *out, const Report *report) {
  if (report->oldest_release == NO_RELEASE) {
    return;
  }
  const History *history = report->target->history;
  ReleaseName name = release_title(history, report->oldest_release);
  fprintf(out, "; the oldest release that runs it is %s%s", name.text,
          report->oldest_release == history->oldest ? " or earlier" : "");
}

static void write_influence(FILE *out, const Report *report) {
  const Influence *influence = &report->influence;
  if (influence->project) {
    fputs("; ", out);
    write_escaped(out, text_of(influence->project));
    for (size_t i = 0; i < influence->key_count; i++) {
      fprintf(out, "%s%s", i == 0 ? " sets " : ", ", influence->keys[i]);
    }
  }
  if (influence->known_count == 0) {
    return;
  }
  fputs("; ", out);
  write_escaped(out, text_of(influence->baseline));
  fprintf(out, " hides %zu known finding%s", influence->known_count,
          plural(influence->known_count));
  if (influence->verdict_without_baseline != report->verdict) {
    fprintf(out, " (%s without it)", verdict_name(influence->verdict_without_baseline));
  }
}

static void write_verdict(const Printer *printer) {
  const Report *report = printer->report;
  if (report->verdict == NNVET_VALID && has_known_errors(report)) {
    write_painted(printer, severity_colour(WARNING),
                  report->entry_count == 0 ? "no new findings" : "no new errors");
    return;
  }
  write_painted(printer, report->verdict == NNVET_VALID ? GREEN : RED,
                report->outcome ? report->outcome : verdict_name(report->verdict));
}

static void write_summary(const Printer *printer) {
  const Report *report = printer->report;
  write_escaped(printer->out, text_of(printer->file));
  fputs(": ", printer->out);
  write_verdict(printer);
  if (report->verdict != NNVET_UNREADABLE) {
    fprintf(printer->out, " for %s", report_target_name(report));
    if (model_draft(report->model)) {
      fprintf(printer->out, " (%s)", model_draft(report->model));
    }
    fputs(report->failed_by_strictness ? " under --strict" : "", printer->out);
    if (!has_known_errors(report)) {
      write_proviso(printer->out, report);
    }
    write_counts(printer);
    write_oldest_release(printer->out, report);
  }
  write_influence(printer->out, report);
  fputc('\n', printer->out);
}

static bool write_text(FILE *out, const Report *report, const char *file, bool colour,
                       bool with_summary) {
  Printer printer = {out, report, file, colour, calloc(report->entry_count + 1, sizeof(Group))};
  if (!printer.groups) {
    return false;
  }
  for (size_t i = 0; i < report->entry_count; i++) {
    add_to_group(find_group(&printer, &report->entries[i]), &report->entries[i]);
  }
  for (size_t i = 0; i < printer.group_count; i++) {
    write_group(&printer, &printer.groups[i]);
  }
  if (with_summary) {
    write_summary(&printer);
  }
  free(printer.groups);
  return !printer.out_of_memory;
}

bool write_report_text(FILE *out, const Report *report, const char *file, bool colour) {
  return write_text(out, report, file, colour, true);
}

bool write_findings_text(FILE *out, const Report *report, const char *file, bool colour) {
  return write_text(out, report, file, colour, false);
}
