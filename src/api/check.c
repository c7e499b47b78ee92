// Checks a model and gives the verdict.
#include <errno.h>
#include <stdlib.h>

#include "analyses/coverage.h"
#include "analyses/memory.h"
#include "analyses/npu.h"
#include "api/objects.h"
#include "check/outcome.h"
#include "devices/placement.h"
#include "formats/text/writer/graphs.h"
#include "host/plain_locale.h"
#include "report/sizes.h"
#include "rewrite/promises.h"
#include "targets/targets.h"

nnvet_verdict verdict_of(const Findings *findings) {
  if (findings->counts[ERROR] > 0) {
    return NNVET_INVALID;
  }
  return findings->counts[UNPREDICTABLE] > 0 ? NNVET_UNPREDICTABLE : NNVET_VALID;
}

static bool some_release_runs(const Findings *findings) {
  for (const Finding *finding = findings->first; finding; finding = finding->next) {
    if (finding->severity == ERROR && !finding->of_release) {
      return false;
    }
  }
  return true;
}

// Replaces what was found so far, which is incomplete.
static Findings start_refusal(nnvet_report *self) {
  heap_arena_free(&self->memory);
  self->memory = heap_arena_new();
  self->report.verdict = NNVET_UNREADABLE;
  return (Findings){&self->memory.arena};
}

static Findings refuse_changed_file(nnvet_report *self, int error) {
  Reading reading = {.findings = start_refusal(self)};
  refuse_source(&reading, error);
  return reading.findings;
}

static Findings refuse(nnvet_report *self, const char *rule, Message message) {
  Findings findings = start_refusal(self);
  findings_add(&findings,
               (Finding){rule_named(file_rules, rule), .place = in_file(), .message = message});
  return findings;
}

static Findings refuse_package(nnvet_report *self) {
  return refuse(self, "file/target",
                SAY("an nnpackage has no graph of its own; name one of its models"));
}

static Findings refuse_format(nnvet_report *self, const char *format, const char *reader) {
  self->report.outcome = "not checked";
  return refuse(
      self, "file/target",
      SAY("the model is in the {} format, which {} does not read", arg(format), arg(reader)));
}

static Findings refuse_at_limit(nnvet_report *self, const char *limit) {
  return refuse(self, "file/limit", SAY("the model cannot be checked: {}", arg(limit)));
}

static const char out_of_memory[] = "there is not enough memory";

static Findings find_reasons(nnvet_report *self, const nnvet_model *model,
                             const nnvet_options *options, const Policy *policy) {
  const Reading *reading = &model->reading;
  const Dialect *dialect = model->is_package ? NULL : reading->model.dialect;
  if (!dialect || !device_section(options->device, dialect)) {
    return refuse_format(self, dialect ? dialect->name : "nnpackage", options->device->name);
  }
  Arena *arena = &self->memory.arena;
  Findings findings = {arena};
  PlacementRequest request = {&reading->model, options->device, &reading->findings, policy,
                              options->requires_device};
  Outcome outcome = {0};
  locale_t previous = enter_plain_locale();
  Placement placement = place_model(&request, &outcome, &findings);
  leave_plain_locale(previous);
  const Placement *kept = arena_copy(arena, &placement, 1, sizeof placement);
  if (!model_is_intact(model)) {
    return refuse_changed_file(self, errno);
  }
  if (!placement.seats || arena->exhausted) {
    return refuse_at_limit(self, outcome.limit ? outcome.limit : out_of_memory);
  }
  self->outcome = outcome;
  self->report.placement = kept;
  self->report.has_graph = true;
  self->report.verdict = placement.refused ? NNVET_INVALID : verdict_of(&findings);
  return findings;
}

// A device's runtime refuses a schema version that nnvet does not read. `device` may be NULL.
static bool is_version_for(const Device *device, const Reading *reading) {
  const Finding *cause = reading->findings.last;
  return device && cause && cause->rule == rule_named(file_rules, "file/version") &&
         reading->model.file && device_section(device, reading->model.dialect);
}

// Says what is wrong with the given sizes, or returns NULL.
static const char *find_misuse(const nnvet_model *model, const nnvet_options *options,
                               const Policy *policy, Arena *arena) {
  if (options->device && gives_range(policy->sizes)) {
    return "a model is placed at one size, not at a range";
  }
  return has_graph(model) ? misuse_of_sizes(&model->reading.model, policy->sizes, arena) : NULL;
}

static Findings refuse_sizes(nnvet_report *self, const char *misuse, const nnvet_options *options) {
  Findings refusal = {&self->memory.arena};
  self->report.verdict = NNVET_UNREADABLE;
  findings_add(&refusal, (Finding){rule_named(file_rules, "file/sizes"), .place = in_file(),
                                   .message = SAY("{}", arg(misuse))});
  if (options->sizes_from_project && refusal.last) {
    refusal.last->help = "the project file asks for this in `sizes` or `input_shapes`; correct "
                         "that item, or list this model under its `except`";
  }
  return refusal;
}

static void check_board(const Model *model, const Outcome *outcome, const nnvet_options *options,
                        Findings *findings) {
  if (options->has_arena_size) {
    ArenaLimit limit = {options->arena_size, options->wide_pointers ? POINTERS_64 : POINTERS_32};
    check_arena_size(model, outcome, limit, findings);
  }
  if (options->npu && findings->policy->target == &tflm_target) {
    check_npu(model, options->npu, findings);
  }
}

// What a FlatBuffer shares would be listed once for each tensor.
static bool listing_fits(const Model *model, const nnvet_options *options) {
  return (!options->lists_shapes || graph_fits_text(model)) &&
         (!options->lists_interface || interface_fits_text(model));
}

static Findings find_faults(nnvet_report *self, const nnvet_model *model,
                            const nnvet_options *options, const Policy *policy) {
  const Reading *reading = &model->reading;
  if (reading->findings.arena->exhausted) {
    return refuse_at_limit(self, out_of_memory);
  }
  const Dialect *dialect = reading->model.dialect;
  if (dialect && !target_reads(policy->target, dialect)) {
    return refuse_format(self, dialect->name, policy->target->name);
  }
  if (has_graph(model) && !listing_fits(&reading->model, options)) {
    return refuse_at_limit(self, "it shares names so often that a list of them would be too long");
  }
  const char *misuse = find_misuse(model, options, policy, &self->memory.arena);
  if (misuse) {
    return refuse_sizes(self, misuse, options);
  }
  if (options->device && (has_graph(model) || model->is_package)) {
    return find_reasons(self, model, options, policy);
  }
  Findings findings = findings_under(policy, &reading->findings, &self->memory.arena);
  Outcome outcome = {0};
  size_t blind = 0;
  if (has_graph(model)) {
    outcome = check_model(&reading->model, &findings);
    // A trial repeats only this much of the check, so it would take any later finding for cured.
    if (findings.kept > 0 && !options->no_trials && !outcome.limit && !findings.arena->exhausted) {
      add_promises(&reading->model, default_target(dialect), &reading->findings, &findings);
    }
    check_board(&reading->model, &outcome, options, &findings);
    // With an error the verdict is settled, and an operator that the target lacks has been named.
    if (options->strict && (findings.counts[ERROR] == 0 || options->has_baseline)) {
      report_unaccepted(&reading->model, &outcome, &findings);
    }
    blind = count_blind_nodes(&reading->model, &outcome, findings.arena);
  }
  if (!model_is_intact(model)) {
    return refuse_changed_file(self, errno);
  }
  if (outcome.limit || findings.arena->exhausted) {
    return refuse_at_limit(self, outcome.limit ? outcome.limit : out_of_memory);
  }
  self->report.oldest_release = some_release_runs(&findings) ? outcome.oldest.release : NO_RELEASE;
  self->outcome = outcome;
  self->report.sizes = outcome.sizes;
  self->report.assignments = outcome.assignments;
  self->report.has_graph = has_graph(model);
  self->report.unchecked = outcome.unchecked;
  self->report.blind = blind;
  bool is_unread = reading->status == READ_REFUSED && !is_version_for(options->device, reading);
  self->report.verdict = is_unread ? NNVET_UNREADABLE : verdict_of(&findings);
  return findings;
}

static const Target *choose_target(const nnvet_model *model, const nnvet_options *options) {
  const Dialect *dialect = model_dialect(model);
  if (!dialect && model->is_package) {
    dialect = circle_target.dialects[0];
  }
  return options_target(options, dialect);
}

static void free_one(nnvet_report *report) {
  if (report) {
    heap_arena_free(&report->memory);
    heap_arena_free(&report->static_model);
    free(report);
  }
}

bool put_into_words(nnvet_report *self) {
  self->findings.policy = NULL;
  locale_t previous = enter_plain_locale();
  bool complete = report_add_words(&self->report, &self->findings) &&
                  report_add_conditions(&self->report, &self->memory.arena);
  leave_plain_locale(previous);
  return complete && !self->memory.arena.exhausted;
}

nnvet_report *check_as_declared(const nnvet_model *model, const nnvet_options *options) {
  nnvet_report *self = malloc(sizeof *self);
  if (!self) {
    return NULL;
  }
  const Reading *reading = &model->reading;
  const Target *target = choose_target(model, options);
  *self = (nnvet_report){heap_arena_new(), {&reading->model, reading->format, target}};
  self->report.given_name = options->target_name;
  self->report.bundle_member = model->member ? model->member->name : NULL;

  Policy policy = options_policy(options, target);
  SizeRequest sizes = options_sizes(options);
  policy.sizes = &sizes;
  if (reading->status != READ_WHOLE) {
    policy.ignored_count = 0;
  }
  self->findings = options->lists_interface && model->is_package
                       ? refuse_package(self)
                       : find_faults(self, model, options, &policy);
  if (options->strict && self->report.verdict == NNVET_VALID &&
      self->findings.counts[WARNING] > 0) {
    self->report.verdict = NNVET_INVALID;
    self->report.failed_by_strictness = true;
  }
  if (!put_into_words(self)) {
    free_one(self);
    return NULL;
  }
  return self;
}

nnvet_report *nnvet_check(const nnvet_model *model, const nnvet_options *options) {
  static const nnvet_options defaults = {0};
  options = options ? options : &defaults;
  nnvet_report *self = check_one(model, options);
  if (self && model->is_package && !add_member_reports(self, model, options)) {
    nnvet_report_free(self);
    return NULL;
  }
  return self;
}

void nnvet_report_free(nnvet_report *report) {
  for (size_t i = 0; report && i < report->member_count; i++) {
    free_one(report->members[i]);
  }
  free_one(report);
}

nnvet_verdict nnvet_report_verdict(const nnvet_report *report) { return report->report.verdict; }

size_t nnvet_report_unchecked(const nnvet_report *report) { return report->report.unchecked; }

size_t nnvet_report_blind(const nnvet_report *report) { return report->report.blind; }

size_t nnvet_report_finding_count(const nnvet_report *report) { return report->report.entry_count; }

const nnvet_finding *nnvet_report_finding(const nnvet_report *report, size_t index) {
  return index < report->report.entry_count ? &report->report.entries[index].words : NULL;
}

const nnvet_condition *nnvet_report_condition(const nnvet_report *report, size_t index) {
  return index < report->report.condition_count ? &report->report.conditions[index] : NULL;
}

bool nnvet_report_is_complete(const nnvet_report *report) { return is_complete(&report->report); }

bool nnvet_report_write(const nnvet_report *report, const char *file, nnvet_format format,
                        FILE *out) {
  locale_t previous = enter_plain_locale();
  bool written =
      format == NNVET_FORMAT_JSON
          ? write_report_json(out, &report->report, file)
          : write_report_text(out, &report->report, file, format == NNVET_FORMAT_COLOURED_TEXT);
  leave_plain_locale(previous);
  return written && !ferror(out);
}

bool nnvet_report_write_totals(const nnvet_report *report, const char *file, FILE *out) {
  Report totals = report->report;
  totals.entry_count = 0;
  return write_report_json(out, &totals, file) && !ferror(out);
}
