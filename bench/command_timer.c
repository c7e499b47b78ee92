// Times what one of the commands does, through the public API, with its text printed to nowhere.
// Usage: command_timer COMMAND DEVICE OUTPUT RUNS MODEL...
// Prints the median processor time for all the models in nanoseconds, and the peak memory in KiB.
#include <nnvet/diff.h>
#include <nnvet/edit.h>
#include <nnvet/summary.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "measuring.h"

typedef struct {
  const nnvet_model *model;
  const char *path;
  const nnvet_device *device;
  const char *output;
  FILE *out;
} Job;

static bool check(const Job *job) {
  nnvet_report *report = nnvet_check(job->model, NULL);
  bool done = report && nnvet_report_write(report, job->path, NNVET_FORMAT_TEXT, job->out);
  nnvet_report_free(report);
  return done;
}

static bool shapes(const Job *job) {
  nnvet_shapes *found = nnvet_shapes_new(job->model, NULL);
  bool done = found && nnvet_shapes_write(found, job->path, NNVET_FORMAT_TEXT, job->out);
  nnvet_shapes_free(found);
  return done;
}

static bool place(const Job *job) {
  nnvet_placement *found = nnvet_place(job->model, job->device, NULL, false);
  bool done = found && nnvet_report_verdict(nnvet_placement_report(found)) != NNVET_UNREADABLE &&
              nnvet_placement_write(found, job->path, NNVET_FORMAT_TEXT, job->out);
  nnvet_placement_free(found);
  return done;
}

static bool needs(const Job *job) {
  return nnvet_model_write_needs(job->model, job->path, NNVET_FORMAT_TEXT, job->out);
}

static bool diff(const Job *job) {
  nnvet_model *again = nnvet_model_open(job->path);
  nnvet_diff *found = again ? nnvet_diff_new(job->model, again, NULL, NULL) : NULL;
  bool done = found && nnvet_diff_write(found, job->path, job->path, NNVET_FORMAT_TEXT, job->out);
  nnvet_diff_free(found);
  nnvet_model_free(again);
  return done;
}

static bool summary(const Job *job) {
  nnvet_summary *found = nnvet_summary_new(job->model, NULL);
  bool done = found && nnvet_summary_write(found, job->path, NNVET_FORMAT_TEXT, job->out);
  nnvet_summary_free(found);
  return done;
}

static bool save(const Job *job, nnvet_edit *edit) {
  nnvet_model *written = nnvet_edit_save(edit, job->output);
  nnvet_report *report = written ? nnvet_check(written, NULL) : NULL;
  bool done = report && nnvet_edit_write_changes(edit, job->path, job->output, report,
                                                 NNVET_FORMAT_TEXT, job->out);
  nnvet_report_free(report);
  nnvet_model_free(written);
  return done;
}

static bool fix(const Job *job) {
  nnvet_edit *edit = nnvet_edit_open(job->model);
  bool done = edit && nnvet_edit_fix_for(edit, NULL, false, NULL) && save(job, edit);
  nnvet_edit_free(edit);
  return done;
}

static bool extract(const Job *job) {
  nnvet_edit *edit = nnvet_edit_open(job->model);
  nnvet_excerpt first_node = {&(nnvet_id){0}, 1};
  bool done =
      edit && nnvet_edit_extract(nnvet_edit_graph(edit, 0), NULL, &first_node) && save(job, edit);
  nnvet_edit_free(edit);
  return done;
}

static bool show(const Job *job) { return nnvet_model_write_text(job->model, job->out); }

typedef struct {
  const char *name;
  bool (*run)(const Job *job);
} Command;

static const Command commands[] = {
    {"check", check}, {"shapes", shapes},
    {"place", place}, {"needs", needs},
    {"diff", diff},   {"summary", summary},
    {"fix", fix},     {"extract", extract},
    {"show", show},   {0},
};

static bool run_on_each(const Command *command, Job job, char **paths) {
  bool done = true;
  for (; done && *paths; paths++) {
    nnvet_model *model = nnvet_model_open(*paths);
    job.model = model;
    job.path = *paths;
    done = model && nnvet_model_has_graph(model) && command->run(&job);
    nnvet_model_free(model);
  }
  return done;
}

int main(int argc, char **argv) {
  enum { COMMAND = 1, DEVICE, OUTPUT, RUNS, MODELS };
  size_t runs = argc > MODELS ? strtoul(argv[RUNS], NULL, 10) : 0;
  const Command *command = commands;
  while (runs > 0 && command->name && strcmp(command->name, argv[COMMAND]) != 0) {
    command++;
  }
  if (runs == 0 || !command->name) {
    fputs("usage: command_timer COMMAND DEVICE OUTPUT RUNS MODEL...\n", stderr);
    return EXIT_FAILURE;
  }
  nnvet_device *device = nnvet_device_open(argv[DEVICE]);
  Job job = {.device = device, .output = argv[OUTPUT], .out = fopen("/dev/null", "w")};
  double *times = calloc(runs, sizeof *times);
  bool done = device && !nnvet_device_error(device) && job.out && times;
  long before = status_kibibytes("VmRSS:");
  for (size_t run = 0; done && run < runs; run++) {
    double start = nanoseconds(CLOCK_PROCESS_CPUTIME_ID);
    done = run_on_each(command, job, argv + MODELS);
    times[run] = nanoseconds(CLOCK_PROCESS_CPUTIME_ID) - start;
  }
  if (done) {
    printf("%.0f %ld\n", median(times, runs), status_kibibytes("VmHWM:") - before);
  } else {
    fprintf(stderr, "command_timer: %s has failed, so its time says nothing\n", command->name);
  }
  free(times);
  if (job.out) {
    fclose(job.out);
  }
  nnvet_device_free(device);
  return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
