#include <nnvet/place.h>
#include <stdlib.h>
#include <string.h>

#include "batch_progress.h"
#include "commands.h"
#include "paths.h"
#include "targets.h"
#include "terminal.h"

typedef struct {
  const Arguments *arguments;
  const nnvet_device *device;
  const nnvet_options *options;
  nnvet_sarif *sarif; // NULL for the other formats
  BatchProgress progress;
} Job;

static bool has_format(const Arguments *arguments, const char *name) {
  return strcmp(arguments->format, name) == 0;
}

static bool write_placement(const Job *job, const nnvet_placement *placement, const char *path) {
  const nnvet_report *report = nnvet_placement_report(placement);
  if (job->sarif) {
    return nnvet_sarif_add(job->sarif, &report, 1, path);
  }
  if (!has_format(job->arguments, "html")) {
    return nnvet_placement_write(placement, path, report_format(job->arguments->format), stdout);
  }
  // The picture goes to a file, so a reason for having none is also given where the user sees it.
  if (nnvet_report_verdict(report) == NNVET_UNREADABLE) {
    nnvet_report_write(report, path, text_format_for(stderr), stderr);
  }
  return nnvet_write_html(&report, 1, path, stdout);
}

static nnvet_verdict place_path(Job *job, const Path *item) {
  nnvet_model *model = open_listed(item);
  nnvet_placement *placement = checked(
      nnvet_place(model, job->device, job->options, has_option(job->arguments, "require-on")));
  nnvet_verdict verdict = nnvet_report_verdict(nnvet_placement_report(placement));
  make_room_for_result(&job->progress);
  if (!write_placement(job, placement, item->path)) {
    die_of_output();
  }
  count_result(&job->progress);
  nnvet_placement_free(placement);
  nnvet_model_free(model);
  return verdict;
}

static int place_paths(const Arguments *arguments, const nnvet_device *device) {
  Paths paths = paths_of(operands_of(arguments));
  if (paths.count > 1 && has_format(arguments, "html")) {
    die("a picture is of one model", NULL, "name one file");
  }
  nnvet_options *options = make_options(arguments, NULL);
  Job job = {arguments, device, options,
             has_format(arguments, "sarif") ? checked(nnvet_sarif_new(stdout)) : NULL};
  job.progress = start_batch("placed", paths.count);
  nnvet_verdict worst = NNVET_VALID;
  for (size_t i = 0; i < paths.count; i++) {
    nnvet_verdict verdict = place_path(&job, &paths.items[i]);
    worst = verdict > worst ? verdict : worst;
  }
  finish_sarif(job.sarif);
  paths_write_skipped(&paths, has_option(arguments, "list-skipped"), stderr);
  nnvet_options_free(options);
  paths_free(&paths);
  return (int)worst;
}

int place_command(const Arguments *arguments) {
  const char *name = NULL;
  for (const char *const *option = (const char *[]){"on", "require-on", "print-device", NULL};
       *option; option++) {
    size_t cursor = 0;
    for (const char *own = next_value(arguments, *option, &cursor); own;
         own = next_value(arguments, *option, &cursor)) {
      if (name && strcmp(name, own) != 0) {
        die("place takes one device, and not also", own, "run it once for each");
      }
      name = own;
    }
  }
  if (!name) {
    operands_of(arguments); // a missing model is reported first
    die("place needs a device", NULL, "add --on DEVICE; `nnvet targets` lists them");
  }
  nnvet_device *device = open_named_device(name);
  int status = EXIT_SUCCESS;
  if (!has_option(arguments, "print-device")) {
    status = place_paths(arguments, device);
  } else if (!nnvet_device_write(device, stdout)) {
    die_of_output();
  }
  nnvet_device_free(device);
  return status;
}
