// Works out what a model needs of a runtime, and prints it.
#include "report/needs/needs.h"

#include <errno.h>
#include <stdlib.h>

#include "api/objects.h"
#include "host/plain_locale.h"
#include "report/sizes.h"

struct nnvet_needs {
  HeapArena memory;
  const nnvet_model *model;
  bool is_misused;
  Model sized;
  Needs needs;
};

static void work_out(nnvet_needs *self, SizeRequest sizes) {
  const Reading *reading = &self->model->reading;
  Arena *arena = &self->memory.arena;
  self->is_misused = misuse_of_sizes(&reading->model, &sizes, arena) != NULL;
  self->sized = model_at_sizes(self->model, &sizes, arena);
  if (!self->is_misused && !arena->exhausted) {
    self->needs = find_needs(&self->sized, &reading->findings, &sizes, arena);
  }
}

nnvet_needs *nnvet_needs_new(const nnvet_model *model, const nnvet_options *options) {
  nnvet_needs *self = malloc(sizeof *self);
  if (!self) {
    return NULL;
  }
  *self = (nnvet_needs){heap_arena_new(), model};
  if (has_graph(model)) {
    work_out(self, options ? options_sizes(options) : (SizeRequest){0});
  }
  if (self->memory.arena.exhausted) {
    nnvet_needs_free(self);
    return NULL;
  }
  return self;
}

void nnvet_needs_free(nnvet_needs *needs) {
  if (needs) {
    heap_arena_free(&needs->memory);
    free(needs);
  }
}

bool nnvet_needs_write(const nnvet_needs *needs, const char *file, nnvet_format format, FILE *out) {
  if (needs->is_misused || needs->needs.outcome.limit) {
    errno = needs->is_misused ? EINVAL : E2BIG;
    return false;
  }
  if (!has_graph(needs->model) || !model_is_intact(needs->model)) {
    return false;
  }
  bool written = true;
  locale_t previous = enter_plain_locale();
  if (format == NNVET_FORMAT_JSON) {
    written = write_needs_json(out, &needs->needs, file);
  } else {
    write_needs_text(out, &needs->needs, file);
  }
  leave_plain_locale(previous);
  return written && !ferror(out);
}

bool nnvet_model_write_needs_at(const nnvet_model *model, const nnvet_options *options,
                                const char *file, nnvet_format format, FILE *out) {
  nnvet_needs *needs = nnvet_needs_new(model, options);
  bool written = needs && nnvet_needs_write(needs, file, format, out);
  int error = errno;
  nnvet_needs_free(needs);
  errno = error;
  return written;
}

bool nnvet_model_write_needs(const nnvet_model *model, const char *file, nnvet_format format,
                             FILE *out) {
  return nnvet_model_write_needs_at(model, NULL, file, format, out);
}
