#include "batch.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "paths.h"
#include "pool.h"

enum { VERDICT_COUNT = 4 };

typedef struct {
  char *text;
  size_t size;
  nnvet_verdict verdict;
} Result;

typedef struct {
  const Command *command;
  nnvet_format format;
  Paths paths;
  Result *results;
  size_t tally[VERDICT_COUNT];
  nnvet_verdict verdict;
  bool shows_progress;
  bool shares_terminal; // results would be printed over the progress line
  Progress progress;
} Batch;

static nnvet_verdict graver(nnvet_verdict a, nnvet_verdict b) {
  static const int gravity[] = {
      [NNVET_VALID] = 0, [NNVET_UNPREDICTABLE] = 1, [NNVET_INVALID] = 2, [NNVET_UNREADABLE] = 3};
  return gravity[a] >= gravity[b] ? a : b;
}

static void check_with(const Batch *batch, size_t index, const nnvet_model *model,
                       const nnvet_options *options, FILE *out) {
  const char *path = batch->paths.items[index];
  nnvet_report *report = checked(nnvet_check(model, options));
  if (!nnvet_report_write(report, path, batch->format, out)) {
    die("out of memory while reporting on", path, NULL);
  }
  batch->results[index].verdict =
      graver(batch->results[index].verdict, nnvet_report_verdict(report));
  nnvet_report_free(report);
}

static void write_in_passing(const nnvet_model *model, const Request *request, FILE *out) {
  nnvet_report *report = checked(nnvet_check(model, request->options));
  const nnvet_finding *first = nnvet_report_finding(report, 0);
  if (nnvet_report_verdict(report) == NNVET_VALID) {
    fprintf(out, "valid for %s", request->target);
  } else {
    fprintf(out, "invalid for %s (%s)", request->target, first->rule);
  }
  nnvet_report_free(report);
}

// The first target that suits a model is its default one, which has just been reported.
static void mention_other_targets(const Requests *requests, const nnvet_model *model, FILE *out) {
  size_t suited = 0;
  for (size_t i = 0; i < requests->count; i++) {
    if (nnvet_model_suits(model, requests->items[i].options) && suited++ > 0) {
      fputs(suited == 2 ? "other targets: " : ", ", out);
      write_in_passing(model, &requests->items[i], out);
    }
  }
  fputs(suited > 1 ? "\n" : "", out);
}

static void check_file(void *context, size_t index) {
  const Batch *batch = context;
  const Requests *requests = &batch->command->requests;
  Result *result = &batch->results[index];
  FILE *out = checked(open_memstream(&result->text, &result->size));
  nnvet_model *model = open_model(batch->paths.items[index]);
  bool reported = false;
  for (size_t i = 0; !requests->implied && i < requests->count; i++) {
    const Request *request = &requests->items[i];
    if (!request->if_suited || nnvet_model_suits(model, request->options)) {
      check_with(batch, index, model, request->options, out);
      reported = true;
    }
  }
  if (!reported) {
    check_with(batch, index, model, requests->by_format, out);
  }
  if (requests->implied && batch->paths.count == 1 && !batch->command->json &&
      (nnvet_model_has_graph(model) || nnvet_model_is_package(model))) {
    mention_other_targets(requests, model, out);
  }
  nnvet_model_free(model);
  fclose(out);
}

static void print_result(void *context, size_t index) {
  Batch *batch = context;
  Result *result = &batch->results[index];
  if (batch->shares_terminal) {
    hide_progress(&batch->progress);
  }
  if (fwrite(result->text, 1, result->size, stdout) != result->size) {
    die("cannot write to standard output", NULL, NULL);
  }
  free(result->text);
  batch->tally[result->verdict]++;
  batch->verdict = graver(batch->verdict, result->verdict);
  if (batch->shows_progress) {
    show_progress(&batch->progress, index + 1, batch->paths.count);
  }
}

static void collect_paths(Batch *batch) {
  size_t standard_inputs = 0;
  for (size_t i = 0; i < batch->command->operand_count; i++) {
    standard_inputs += strcmp(batch->command->operands[i], "-") == 0;
    paths_add(&batch->paths, batch->command->operands[i]);
  }
  if (standard_inputs > 1) {
    die("standard input can be read only once", NULL, NULL);
  }
}

nnvet_verdict check_batch(const Command *command) {
  Batch batch = {command, command->json ? NNVET_FORMAT_JSON : text_format_for(stdout)};
  batch.progress = (Progress){"checked", "files"};
  collect_paths(&batch);
  size_t count = batch.paths.count;
  batch.results = checked(calloc(count + 1, sizeof *batch.results));
  batch.shows_progress = count > 1 && is_capable_terminal(stderr);
  batch.shares_terminal = batch.shows_progress && isatty(STDOUT_FILENO);
  if (batch.shows_progress) {
    show_progress(&batch.progress, 0, count);
  }
  run_jobs((Jobs){count, &batch, check_file, print_result});
  hide_progress(&batch.progress);
  if (count > 1 && !command->json) {
    printf("\n%zu files: %zu valid, %zu invalid, %zu unreadable", count, batch.tally[NNVET_VALID],
           batch.tally[NNVET_INVALID], batch.tally[NNVET_UNREADABLE]);
    if (batch.tally[NNVET_UNPREDICTABLE] > 0) {
      printf(", %zu unpredictable", batch.tally[NNVET_UNPREDICTABLE]);
    }
    putchar('\n');
  }
  free(batch.results);
  paths_free(&batch.paths);
  return batch.verdict;
}
