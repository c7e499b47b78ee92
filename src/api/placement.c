// Opens devices, and places models on them.
#include "report/placement.h"

#include <stdlib.h>

#include "api/objects.h"
#include "host/plain_locale.h"

struct nnvet_placement {
  nnvet_report *report; // whose memory holds the list and the options
  SeatList list;
  const nnvet_model *model;
  const nnvet_device *device;
  nnvet_options options;
};

const char *nnvet_device_name(size_t index) { return built_in_name(index); }

nnvet_device *nnvet_device_open(const char *name_or_path) {
  nnvet_device *self = malloc(sizeof *self);
  if (self) {
    *self = (nnvet_device){heap_arena_new()};
    self->name_or_path = arena_string(&self->memory.arena, text_of(name_or_path));
    locale_t previous = enter_plain_locale();
    self->is_sound = self->name_or_path ? open_device(&self->device, name_or_path,
                                                      &self->memory.arena, &self->complaint)
                                        : complain_of_memory(&self->complaint);
    leave_plain_locale(previous);
  }
  return self;
}

void nnvet_device_free(nnvet_device *device) {
  if (device) {
    release_device(&device->device);
    heap_arena_free(&device->memory);
    free(device);
  }
}

const char *nnvet_device_error(const nnvet_device *device) {
  return device->is_sound ? NULL : device->complaint.text;
}

bool nnvet_device_write(const nnvet_device *device, FILE *out) {
  return write_device(out, &device->device) && !ferror(out);
}

nnvet_report *check_on_device(const nnvet_model *model, const Device *device,
                              const nnvet_options *options, bool required) {
  nnvet_options placing = placing_options(options);
  placing.device = device;
  placing.requires_device = required;
  snprintf(placing.target_name.text, sizeof placing.target_name.text, "%s", device->name);
  return check_one(model, &placing);
}

nnvet_placement *nnvet_place(const nnvet_model *model, const nnvet_device *device,
                             const nnvet_options *options, bool required) {
  nnvet_placement *self = malloc(sizeof *self);
  nnvet_report *report = self ? check_on_device(model, &device->device, options, required) : NULL;
  if (report) {
    *self = (nnvet_placement){report, .model = model, .device = device};
    self->options = placing_options(options);
    own_lists(&self->options, &report->memory.arena);
  }
  if (!report || report->memory.arena.exhausted ||
      !list_seats(&self->list, &report->report, &report->memory.arena)) {
    nnvet_report_free(report);
    free(self);
    return NULL;
  }
  return self;
}

void nnvet_placement_free(nnvet_placement *placement) {
  if (placement) {
    nnvet_report_free(placement->report);
    free(placement);
  }
}

const nnvet_report *nnvet_placement_report(const nnvet_placement *placement) {
  return placement->report;
}

bool nnvet_placement_is_refused(const nnvet_placement *placement) {
  return placement->list.refused;
}

size_t nnvet_placement_check_errors(const nnvet_placement *placement) {
  return placement->list.check_errors;
}

const nnvet_totals *nnvet_placement_totals(const nnvet_placement *placement) {
  return &placement->list.totals;
}

const nnvet_seat *nnvet_placement_seat(const nnvet_placement *placement, size_t index) {
  return index < placement->list.seat_count ? &placement->list.seats[index] : NULL;
}

const nnvet_crossing *nnvet_placement_crossing(const nnvet_placement *placement, size_t index) {
  return index < placement->list.crossing_count ? &placement->list.crossings[index] : NULL;
}

const nnvet_obstacle *nnvet_placement_obstacle(const nnvet_placement *placement, size_t index) {
  return index < placement->list.obstacle_count ? &placement->list.obstacles[index] : NULL;
}

// The trial costs several placements, so it waits until the text is asked for.
static bool write_text(const nnvet_placement *self, const char *file, bool colour, FILE *out) {
  const Placement *placement = self->report->report.placement;
  Fitting fitting = {self->device->name_or_path};
  return (!placement || try_fitting(&fitting, self->model, placement, &self->options)) &&
         write_placement_text(out, &self->list, &fitting, file, colour);
}

bool nnvet_placement_write(const nnvet_placement *placement, const char *file, nnvet_format format,
                           FILE *out) {
  locale_t previous = enter_plain_locale();
  bool written = format == NNVET_FORMAT_JSON
                     ? write_placement_json(out, &placement->list, file)
                     : write_text(placement, file, format == NNVET_FORMAT_COLOURED_TEXT, out);
  leave_plain_locale(previous);
  return written && !ferror(out);
}
