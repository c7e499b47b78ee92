// The check command: any number of files, in stable order.
#include <stdlib.h>
#include <string.h>

#include "batch_progress.h"
#include "commands.h"
#include "paths.h"
#include "pool.h"
#include "reports.h"
#include "rule_counts.h"
#include "terminal.h"
#include "workspace.h"

enum { VERDICT_COUNT = 4 };

typedef struct {
  char *text;
  size_t size;
  nnvet_verdict verdict;
  bool has_unchecked;
  bool has_known_errors;
  Reports reports; // empty unless the log, the summary or a baseline has yet to take them in
} Result;

typedef struct {
  Requests requests;
  bool is_text;
  nnvet_format format;
  Paths paths;
  nnvet_workspace *workspace;
  Result *results;
  nnvet_sarif *sarif; // NULL for the other formats
  bool has_summary;
  RuleCounts summary;
  size_t tally[VERDICT_COUNT];
  size_t excused; // files that pass although they have known errors, and are not in the tally
  size_t partly_checked; // files with unchecked nodes
  size_t known;
  nnvet_verdict verdict;
  BatchProgress progress;
} Batch;

static nnvet_verdict graver(nnvet_verdict a, nnvet_verdict b) {
  static const int gravity[] = {
      [NNVET_VALID] = 0, [NNVET_UNPREDICTABLE] = 1, [NNVET_INVALID] = 2, [NNVET_UNREADABLE] = 3};
  return gravity[a] >= gravity[b] ? a : b;
}

static void write_in_passing(const nnvet_model *model, const Request *request, FILE *out) {
  nnvet_options_set_repair_trials(request->options, false);
  nnvet_report *report = checked(nnvet_check(model, request->options));
  const nnvet_finding *first = nnvet_report_finding(report, 0);
  if (nnvet_report_verdict(report) == NNVET_VALID) {
    fprintf(out, "valid for %s", request->target);
    fputs(nnvet_report_condition(report, 0) ? " at some sizes" : "", out);
    if (nnvet_report_unchecked(report) > 0) {
      fprintf(out, " (%zu unchecked)", nnvet_report_unchecked(report));
    }
  } else if (nnvet_report_verdict(report) == NNVET_UNREADABLE) {
    fprintf(out, "no verdict for %s (%s)", request->target, first->message);
  } else {
    fprintf(out, "invalid for %s (%s)", request->target, first->rule);
  }
  nnvet_report_free(report);
}

// The first target that suits a model is its default one, which has just been reported.
static void mention_other_targets(const Requests *requests, const nnvet_model *model, FILE *out) {
  size_t suited = 0;
  for (size_t i = 0; i < requests->count; i++) {
    const Request *request = &requests->items[i];
    if (nnvet_target_is_tested(request->target) && nnvet_model_suits(model, request->options) &&
        suited++ > 0) {
      fputs(suited == 2 ? "other targets: " : ", ", out);
      write_in_passing(model, request, out);
    }
  }
  fputs(suited > 1 ? "\n" : "", out);
}

static void write_reports(const Batch *batch, const char *path, Result *result) {
  const Requests *requests = &batch->requests;
  const nnvet_model *model = result->reports.model;
  FILE *out = checked(open_memstream(&result->text, &result->size));
  bool written = true;
  for (size_t i = 0; i < result->reports.count; i++) {
    written &= nnvet_report_write(result->reports.items[i], path, batch->format, out);
  }
  // The other targets would be judged without the project file and the baseline.
  const nnvet_report *first = result->reports.items[0];
  bool is_plain = !nnvet_report_project(first) && !nnvet_report_baseline(first);
  if (requests->implied && is_plain && batch->paths.count == 1 && batch->is_text &&
      result->verdict != NNVET_UNREADABLE &&
      (nnvet_model_has_graph(model) || nnvet_model_is_package(model))) {
    mention_other_targets(requests, model, out);
  }
  if (fclose(out) != 0 || !written || !result->text) {
    die("out of memory while reporting on", path, NULL);
  }
}

static bool has_known_errors(const nnvet_report *report) {
  for (size_t i = 0; i < nnvet_report_known_count(report); i++) {
    if (nnvet_report_known(report, i)->severity < NNVET_SEVERITY_WARNING) {
      return true;
    }
  }
  return false;
}

static void check_file(void *context, size_t index) {
  const Batch *batch = context;
  const char *path = batch->paths.items[index].path;
  Result *result = &batch->results[index];
  nnvet_model *model = open_listed(&batch->paths.items[index]);
  result->reports = check_opened(model, path, &batch->requests, false, batch->workspace);
  size_t findings = 0;
  for (size_t i = 0; i < result->reports.count; i++) {
    result->verdict = graver(result->verdict, nnvet_report_verdict(result->reports.items[i]));
    result->has_unchecked |= nnvet_report_unchecked(result->reports.items[i]) > 0;
    result->has_known_errors |= has_known_errors(result->reports.items[i]);
    findings += nnvet_report_finding_count(result->reports.items[i]);
  }
  if (batch->sarif) {
    return;
  }
  write_reports(batch, path, result);
  if ((!batch->has_summary || findings == 0) && !nnvet_report_baseline(result->reports.items[0])) {
    reports_free(&result->reports);
  }
}

static void print_result(void *context, size_t index) {
  Batch *batch = context;
  const char *path = batch->paths.items[index].path;
  Result *result = &batch->results[index];
  Reports *reports = &result->reports;
  make_room_for_result(&batch->progress);
  if (batch->sarif ? !nnvet_sarif_add(batch->sarif, reports->items, reports->count, path)
                   : fwrite(result->text, 1, result->size, stdout) != result->size) {
    die_of_output();
  }
  for (size_t i = 0; batch->has_summary && i < reports->count; i++) {
    rule_counts_add(&batch->summary, reports->items[i], path);
  }
  for (size_t i = 0; i < reports->count; i++) {
    batch->known += nnvet_report_known_count(reports->items[i]);
  }
  if (reports->results && !nnvet_workspace_record(batch->workspace, reports->results)) {
    die(nnvet_workspace_error(batch->workspace), NULL, NULL);
  }
  free(result->text);
  reports_free(reports);
  if (result->verdict == NNVET_VALID && result->has_known_errors) {
    batch->excused++;
  } else {
    batch->tally[result->verdict]++;
  }
  batch->partly_checked += result->has_unchecked;
  batch->verdict = graver(batch->verdict, result->verdict);
  count_result(&batch->progress);
}

static void print_tally(const Batch *batch) {
  const size_t *tally = batch->tally;
  printf("\n%zu files: %zu valid, %zu invalid, %zu unreadable", batch->paths.count,
         tally[NNVET_VALID], tally[NNVET_INVALID], tally[NNVET_UNREADABLE]);
  if (tally[NNVET_UNPREDICTABLE] > 0) {
    printf(", %zu unpredictable", tally[NNVET_UNPREDICTABLE]);
  }
  if (batch->excused > 0) {
    printf(", %zu with known errors", batch->excused);
  }
  if (batch->partly_checked > 0) {
    printf("; %zu with unchecked nodes", batch->partly_checked);
  }
  if (batch->known > 0) {
    printf("; %zu known finding%s hidden", batch->known, batch->known == 1 ? "" : "s");
  }
  putchar('\n');
}

int check_command(const Arguments *arguments) {
  const char *format = arguments->format;
  char **operands = operands_of(arguments);
  Batch batch = {make_requests(arguments), strcmp(format, "text") == 0, report_format(format)};
  batch.paths = paths_of(operands);
  batch.workspace = open_workspace(arguments, &batch.paths);
  size_t count = batch.paths.count;
  batch.results = checked(calloc(count + 1, sizeof *batch.results));
  batch.sarif = strcmp(format, "sarif") == 0 ? checked(nnvet_sarif_new(stdout)) : NULL;
  batch.has_summary = count > 1 && batch.is_text;
  batch.progress = start_batch("checked", count);
  run_jobs((Jobs){count, &batch, check_file, print_result});
  finish_sarif(batch.sarif);
  if (batch.has_summary) {
    rule_counts_write(&batch.summary, stdout);
  }
  // The other formats have a fixed form, so there the count goes to the log.
  paths_write_skipped(&batch.paths, has_option(arguments, "list-skipped"),
                      batch.is_text ? stdout : stderr);
  close_workspace(batch.workspace, batch.is_text ? stdout : stderr);
  if (batch.has_summary) {
    print_tally(&batch);
  }
  rule_counts_free(&batch.summary);
  free(batch.results);
  paths_free(&batch.paths);
  requests_free(&batch.requests);
  return (int)batch.verdict;
}
