// Opens models, and prints them.
#include <errno.h>

#include "api/objects.h"
#include "formats/text/writer/graphs.h"
#include "host/plain_locale.h"
#include "targets/targets.h"

nnvet_model *nnvet_model_open(const char *path) { return open_model(path); }

nnvet_model *nnvet_model_from_stream(FILE *stream) {
  return model_from_source(source_from_stream(stream), NULL);
}

nnvet_model *nnvet_model_from_bytes(const void *bytes, size_t size) {
  return model_from_bytes(bytes, size);
}

void nnvet_model_free(nnvet_model *model) { free_model(model); }
bool nnvet_model_has_graph(const nnvet_model *model) { return has_graph(model); }
bool nnvet_model_is_package(const nnvet_model *model) { return model->is_package; }

bool nnvet_model_suits(const nnvet_model *model, const nnvet_options *options) {
  const Dialect *dialect = model_dialect(model);
  const Target *target = options_target(options, dialect);
  bool suits = dialect && target_reads(target, dialect);
  for (uint32_t i = 0; suits && i < model->package.member_count; i++) {
    const Model *member = model->package.members[i].model;
    suits = !member || !options->target || target_reads(target, member->dialect);
  }
  return suits;
}

bool nnvet_model_write_text(const nnvet_model *model, FILE *out) {
  const Reading *reading = &model->reading;
  if (!has_graph(model) || !graph_fits_text(&reading->model)) {
    errno = has_graph(model) ? E2BIG : errno;
    return false;
  }
  HeapArena memory = heap_arena_new();
  Policy policy = {default_target(reading->model.dialect), .sizes = &(SizeRequest){0}};
  Outcome outcome = check_model(&reading->model, &(Findings){&memory.arena, &policy});
  locale_t previous = enter_plain_locale();
  bool written = !memory.arena.exhausted &&
                 write_graph_text(out, &reading->model, &reading->findings, &outcome);
  leave_plain_locale(previous);
  heap_arena_free(&memory);
  return model_is_intact(model) && written && !ferror(out);
}
