// Checks two models, and compares them.
#include "diff/diff.h"

#include <stdlib.h>

#include "api/objects.h"
#include "base/names.h"
#include "host/plain_locale.h"
#include "report/sizes.h"

// Checked holds the checks of one model.
typedef struct {
  nnvet_report *report;
  nnvet_placement *placement; // NULL unless a device is given
} Checked;

struct nnvet_diff {
  HeapArena memory;
  Checked before;
  Checked after;
  Diff diff;
};

// Subject is one model, with all that its Side points to.
typedef struct {
  const nnvet_model *model;
  Checked *checked;
  nnvet_options options;
  SizeRequest sizes;
  Policy policy;
  Side side;
} Subject;

static bool lacks_size(const nnvet_model *model, const GivenSize *size, Arena *arena) {
  SizeRequest request = {.sizes = size, .size_count = 1};
  return has_graph(model) && misuse_of_sizes(&model->reading.model, &request, arena);
}

// Gives the size to the model's axes that stand where the other model has it. Inputs that have
// moved are a break anyway.
static void give_to_counterparts(Vector *sizes, GivenSize size, const nnvet_model *model,
                                 const nnvet_model *other, Arena *arena) {
  Inputs own = list_inputs(&model->reading.model, arena, false);
  Inputs others = has_graph(other) ? list_inputs(&other->reading.model, arena, false) : (Inputs){0};
  Names given = {0};
  for (size_t i = 0; i < own.count && i < others.count; i++) {
    int32_t rank = own.items[i].value->rank;
    for (int32_t axis = 0; rank == others.items[i].value->rank && axis < rank; axis++) {
      Text name = own.items[i].axis_names[axis];
      if (name.length > 0 && text_equal(others.items[i].axis_names[axis], size.name) &&
          names_claim(&given, arena, name, 0) == NO_INDEX) {
        vector_push(sizes, arena, &(GivenSize){name, size.span}, 1, sizeof size);
      }
    }
  }
}

// An axis may be fixed, or named otherwise, in one of the models.
static nnvet_options options_for(const nnvet_model *model, const nnvet_model *other,
                                 const nnvet_options *options, Arena *arena) {
  nnvet_options own = *options;
  own.strict = false;
  own.sizes = (Vector){0};
  Vector named = {0};
  for (size_t i = 0; i < options->sizes.count; i++) {
    const GivenSize *size = (const GivenSize *)options->sizes.items + i;
    if (!lacks_size(model, size, arena) || lacks_size(other, size, arena)) {
      vector_push(&named, arena, size, 1, sizeof *size);
    } else {
      give_to_counterparts(&own.sizes, *size, model, other, arena);
    }
  }
  // These come last, so that they hold.
  if (named.count > 0) {
    vector_push(&own.sizes, arena, named.items, named.count, sizeof(GivenSize));
  }
  return own;
}

// Returns false if memory ran out.
static bool check_subject(Subject *self, const nnvet_device *device) {
  Checked *checked = self->checked;
  checked->report = check_for_survey(self->model, &self->options);
  if (!checked->report || !checked->report->report.has_graph || !device) {
    return checked->report != NULL;
  }
  checked->placement = nnvet_place(self->model, device, &self->options, false);
  return checked->placement != NULL;
}

static const nnvet_report *refusal_of(const Checked *checked) {
  const nnvet_report *last =
      checked->placement ? nnvet_placement_report(checked->placement) : checked->report;
  return last->report.has_graph ? NULL : last;
}

static void survey_subject(Subject *self, Arena *arena) {
  const nnvet_report *checked = self->checked->report;
  const nnvet_placement *placement = self->checked->placement;
  const Model *model = checked->report.model;
  self->sizes = options_sizes(&self->options);
  self->policy = options_policy(&self->options, checked->report.target);
  self->policy.sizes = &self->sizes;
  // Memory has a number only at single sizes, and a specialized model has those already.
  bool is_sized = !gives_range(&self->sizes) && model == &self->model->reading.model;
  SizeRequest sizes = is_sized ? self->sizes : (SizeRequest){0};
  self->side = (Side){&checked->report, &checked->outcome, &self->policy};
  self->side.interface = find_interface(model, &checked->outcome, arena);
  self->side.needs = find_needs_in_numbers(model, &self->model->reading.findings, &sizes, arena);
  self->side.placed = placement ? &nnvet_placement_report(placement)->report : NULL;
}

static Diff refused_diff(const nnvet_diff *self) {
  const nnvet_report *before = refusal_of(&self->before);
  const nnvet_report *after = refusal_of(&self->after);
  return (Diff){&(before ? before : self->before.report)->report,
                &(after ? after : self->after.report)->report, before != NULL, after != NULL};
}

// A file that has changed meanwhile is checked again, which refuses it.
static bool recheck_if_changed(Subject *self) {
  if (model_is_intact(self->model)) {
    return true;
  }
  nnvet_placement_free(self->checked->placement);
  nnvet_report_free(self->checked->report);
  *self->checked = (Checked){0};
  return check_subject(self, NULL);
}

// Returns false if memory ran out.
static bool compare(nnvet_diff *self, Subject *before, Subject *after) {
  Arena *arena = &self->memory.arena;
  if (!refusal_of(&self->before) && !refusal_of(&self->after)) {
    survey_subject(before, arena);
    survey_subject(after, arena);
    Firmware firmware = {after->options.has_arena_size, after->options.wide_pointers};
    locale_t previous = enter_plain_locale();
    if (!arena->exhausted) {
      self->diff = compare_models(&before->side, &after->side, firmware, arena);
    }
    leave_plain_locale(previous);
    if (arena->exhausted || self->before.report->memory.arena.exhausted ||
        self->after.report->memory.arena.exhausted || !recheck_if_changed(before) ||
        !recheck_if_changed(after)) {
      return false;
    }
  }
  if (refusal_of(&self->before) || refusal_of(&self->after)) {
    self->diff = refused_diff(self);
  }
  return true;
}

nnvet_diff *nnvet_diff_new(const nnvet_model *old_model, const nnvet_model *new_model,
                           const nnvet_options *options, const nnvet_device *device) {
  static const nnvet_options defaults = {0};
  options = options ? options : &defaults;
  nnvet_diff *self = malloc(sizeof *self);
  if (!self) {
    return NULL;
  }
  *self = (nnvet_diff){heap_arena_new()};
  Arena *arena = &self->memory.arena;
  Subject before = {old_model, &self->before, options_for(old_model, new_model, options, arena)};
  Subject after = {new_model, &self->after, options_for(new_model, old_model, options, arena)};
  if (arena->exhausted || !check_subject(&before, device) || !check_subject(&after, device) ||
      !compare(self, &before, &after)) {
    nnvet_diff_free(self);
    return NULL;
  }
  return self;
}

void nnvet_diff_free(nnvet_diff *diff) {
  if (diff) {
    nnvet_placement_free(diff->before.placement);
    nnvet_placement_free(diff->after.placement);
    nnvet_report_free(diff->before.report);
    nnvet_report_free(diff->after.report);
    heap_arena_free(&diff->memory);
    free(diff);
  }
}

nnvet_verdict nnvet_diff_verdict(const nnvet_diff *diff) { return diff_verdict(&diff->diff); }

const nnvet_report *nnvet_diff_refusal(const nnvet_diff *diff, bool of_new_model) {
  return refusal_of(of_new_model ? &diff->after : &diff->before);
}

const nnvet_difference *nnvet_diff_difference(const nnvet_diff *diff, size_t index) {
  return index < diff->diff.count ? &diff->diff.differences[index] : NULL;
}

bool nnvet_diff_write(const nnvet_diff *diff, const char *old_file, const char *new_file,
                      nnvet_format format, FILE *out) {
  locale_t previous = enter_plain_locale();
  bool written = format == NNVET_FORMAT_JSON
                     ? write_diff_json(out, &diff->diff, old_file, new_file)
                     : write_diff_text(out, &diff->diff, old_file, new_file,
                                       format == NNVET_FORMAT_COLOURED_TEXT);
  leave_plain_locale(previous);
  return written && !ferror(out);
}
