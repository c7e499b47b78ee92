// Checks one model under its project's settings, and holds the reports against its baseline.
#include <stdlib.h>

#include "api/project/workspace.h"
#include "host/plain_locale.h"
#include "targets/targets.h"

typedef struct {
  nnvet_results *results;
  Arena *arena;
  const nnvet_model *model;
  Standing standing;
  Settings settings;   // without what the caller's options replace
  Influence influence; // likewise
  Scribe scribe;
  bool takes_all;
  bool is_conclusive; // every report so far is
} Job;

static Vector joined(Arena *arena, const Vector *first, const void *second, size_t count) {
  Vector both = {0};
  if (first->count > 0) {
    vector_push(&both, arena, first->items, first->count, sizeof(char *));
  }
  if (count > 0) {
    vector_push(&both, arena, second, count, sizeof(char *));
  }
  return both;
}

// Returns the options with the settings beneath them, and drops the settings that they replace.
static nnvet_options merge_options(Job *job, const nnvet_options *given) {
  Vector *lists = job->settings.lists;
  nnvet_options options = *given;
  if (given->target) {
    lists[SETTING_TARGETS].count = 0;
  }
  if (given->has_arena_size) {
    lists[SETTING_ARENA_SIZE].count = 0;
  } else if (lists[SETTING_ARENA_SIZE].count > 0) {
    nnvet_options_set_arena_size(&options, *(uint64_t *)lists[SETTING_ARENA_SIZE].items);
  }
  if (given->resolver) {
    lists[SETTING_RESOLVER].count = 0;
  }
  if (given->sizes.count + given->shapes.count > 0) {
    lists[SETTING_SIZES].count = 0;
    lists[SETTING_INPUT_SHAPES].count = 0;
  } else {
    options.sizes = lists[SETTING_SIZES];
    options.shapes = lists[SETTING_INPUT_SHAPES];
    options.sizes_from_project = true;
  }
  options.accepted =
      joined(job->arena, &lists[SETTING_ACCEPT], given->accepted.items, given->accepted.count);
  Vector ignored = joined(job->arena, &lists[SETTING_IGNORE], given->ignored, given->ignored_count);
  options.ignored = ignored.items;
  options.ignored_count = ignored.count;
  options.has_baseline = job->standing.baseline != NULL;
  return options;
}

static Influence project_influence(const Job *job) {
  Vector keys = {0};
  for (SettingKind kind = 0; kind < SETTING_COUNT; kind++) {
    if (job->settings.lists[kind].count > 0) {
      vector_push(&keys, job->arena, &setting_keys[kind], 1, sizeof(char *));
    }
  }
  const Project *project = job->standing.project;
  return (Influence){project && keys.count > 0 ? project->path : NULL, keys.items, keys.count};
}

// Takes over the report, which may be NULL.
static void add_report(Job *job, nnvet_report *report, bool strict) {
  if (!report ||
      !vector_push(&job->results->reports, job->arena, &report, 1, sizeof(nnvet_report *))) {
    nnvet_report_free(report);
    job->arena->exhausted = true;
    return;
  }
  report->report.influence = job->influence;
  job->is_conclusive &= is_conclusive(&report->report);
  if (job->standing.baseline) {
    hide_known(job->standing.baseline, job->takes_all, job->standing.in_baseline, strict,
               &report->report, &job->results->evidence, &job->scribe);
  }
}

// A resolver is only TFLite Micro's, so with no other choice it implies that target.
static void check_target(Job *job, nnvet_options options) {
  const Vector *resolver = &job->settings.lists[SETTING_RESOLVER];
  if (resolver->count > 0 && !options.target) {
    set_named_target(&options, parse_target_name(tflm_target.name));
  }
  if (resolver->count > 0 && options.target == &tflm_target) {
    options.resolver = *(Resolver **)resolver->items;
  }
  add_report(job, nnvet_check(job->model, &options), options.strict);
}

// One pattern may cover several formats. If no target reads this one, the first says so.
static void check_targets(Job *job, nnvet_options options) {
  const Vector *list = &job->settings.lists[SETTING_TARGETS];
  const NamedTarget *named = list->items;
  size_t suited = 0;
  for (size_t i = 0; i < list->count; i++) {
    set_named_target(&options, named[i]);
    if (nnvet_model_suits(job->model, &options)) {
      check_target(job, options);
      suited++;
    }
  }
  if (suited == 0 && list->count > 0) {
    set_named_target(&options, named[0]);
  }
  if (suited == 0) {
    check_target(job, options);
  }
}

// A model is placed at one size, so a range stands for its end.
static Vector greatest_sizes(Vector sizes, Arena *arena) {
  GivenSize *copy =
      sizes.count > 0 ? arena_copy(arena, sizes.items, sizes.count, sizeof *copy) : NULL;
  for (size_t i = 0; copy && i < sizes.count; i++) {
    copy[i].span.first = copy[i].span.last;
  }
  return (Vector){copy, copy ? sizes.count : 0};
}

static bool lists_device(const Vector *list, const Device *device) {
  for (size_t i = 0; i < list->count; i++) {
    if (((const Device **)list->items)[i] == device) {
      return true;
    }
  }
  return false;
}

// If no device of the list reads the format, the first says so.
static void place_on_devices(Job *job, nnvet_options options, SettingKind kind) {
  const Vector *list = &job->settings.lists[kind];
  const Device **devices = list->items;
  bool required = kind == SETTING_REQUIRED_DEVICES;
  options.sizes = greatest_sizes(options.sizes, job->arena);
  options.target = NULL;
  options.release = (NamedRelease){0};
  options.resolver = NULL;
  size_t suited = 0;
  for (size_t i = 0; i < list->count; i++) {
    bool suits =
        has_graph(job->model) && device_section(devices[i], job->model->reading.model.dialect);
    suited += suits;
    if (suits &&
        (required || !lists_device(&job->settings.lists[SETTING_REQUIRED_DEVICES], devices[i]))) {
      add_report(job, check_on_device(job->model, devices[i], &options, required), false);
    }
  }
  if (suited == 0 && list->count > 0) {
    add_report(job, check_on_device(job->model, devices[0], &options, required), false);
  }
}

static void check_under(Job *job, const nnvet_options *given, bool is_last) {
  const Standing *standing = &job->standing;
  if (standing->project) {
    locale_t previous = enter_plain_locale();
    job->settings = settings_for(standing->project, standing->in_project, job->arena);
    leave_plain_locale(previous);
  }
  nnvet_options options = merge_options(job, given);
  job->influence = project_influence(job);
  if (job->arena->exhausted) {
    return;
  }
  check_targets(job, options);
  // A file that gives no graph has been reported, and no device has more to say.
  if (is_last && (has_graph(job->model) || job->model->is_package)) {
    place_on_devices(job, options, SETTING_DEVICES);
    place_on_devices(job, options, SETTING_REQUIRED_DEVICES);
  }
  // The project's list is the whole list, so the entries of a target that has left it are stale.
  if (standing->baseline && job->is_conclusive && job->settings.lists[SETTING_TARGETS].count > 0) {
    const char *start = identity_start(&job->scribe, standing->in_baseline, NULL);
    claim_tally(&job->results->evidence.covered, start, job->arena);
  }
}

nnvet_results *nnvet_workspace_check(const nnvet_workspace *workspace, const char *path,
                                     const nnvet_model *model, const nnvet_options *const *options,
                                     size_t count) {
  static const nnvet_options defaults = {0};
  nnvet_results *self = malloc(sizeof *self);
  if (!self) {
    return NULL;
  }
  Standing standing = standing_of(workspace, path);
  *self = (nnvet_results){heap_arena_new(), .baseline = standing.baseline};
  Job job = {self,
             &self->memory.arena,
             model,
             standing,
             .is_conclusive = true,
             .takes_all = workspace && workspace->use == NNVET_BASELINE_UPDATE};
  if (scribe_open(&job.scribe, job.arena)) {
    for (size_t i = 0; i == 0 || i < count; i++) {
      check_under(&job, i < count && options[i] ? options[i] : &defaults, i + 1 >= count);
    }
    scribe_close(&job.scribe);
  }
  if (job.arena->exhausted) {
    nnvet_results_free(self);
    return NULL;
  }
  return self;
}

void nnvet_results_free(nnvet_results *results) {
  if (!results) {
    return;
  }
  for (size_t i = 0; i < results->reports.count; i++) {
    nnvet_report_free(((nnvet_report **)results->reports.items)[i]);
  }
  heap_arena_free(&results->memory);
  free(results);
}

size_t nnvet_results_count(const nnvet_results *results) { return results->reports.count; }

const nnvet_report *const *nnvet_results_reports(const nnvet_results *results) {
  return results->reports.items;
}

const char *nnvet_report_project(const nnvet_report *report) {
  return report->report.influence.project;
}

const char *nnvet_report_baseline(const nnvet_report *report) {
  return report->report.influence.baseline;
}

size_t nnvet_report_known_count(const nnvet_report *report) {
  return report->report.influence.known_count;
}

const nnvet_finding *nnvet_report_known(const nnvet_report *report, size_t index) {
  const Influence *influence = &report->report.influence;
  return index < influence->known_count ? &influence->known[index].words : NULL;
}
