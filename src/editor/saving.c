// Writes an edited model, reads it back, and only then gives it its name.
#include <errno.h>
#include <stdlib.h>

#include "editor/editor.h"
#include "formats/text/writer/graphs.h"
#include "formats/writing/writing.h"
#include "host/plain_locale.h"
#include "loading/recognition.h"
#include "rewrite/document/ties.h"

#define CANNOT_WRITE "the file cannot be written"

typedef struct {
  nnvet_edit *edit;
  const char *path;
  Arena *arena;
  Revision revision;
  Reading meant; // the revision's model, with the faults that its graph does not show
  bool as_text;
} Saving;

// Complains if it returns false.
static bool encode(nnvet_edit *edit, const Revision *revision, Arena *arena, Writing *writing) {
  const char *tie = broken_tie(revision);
  if (tie) {
    return complain(&edit->complaint, "the edits cannot be saved, since they would falsify %s",
                    tie);
  }
  *writing = write_model(revision, arena);
  if (arena->exhausted) {
    return complain(&edit->complaint, "out of memory");
  }
  return !writing->refusal.first || complain_of_finding(edit, "the model cannot be written",
                                                        &revision->model, writing->refusal.first);
}

bool could_be_saved(nnvet_edit *edit) {
  Arena *arena = &edit->memory.arena;
  Revision revision = take_snapshot(&edit->document, arena);
  return edit_is_usable(edit) && !has_data_in_bundle(edit->model) &&
         encode(edit, &revision, arena, &(Writing){0});
}

static bool write_binary(nnvet_edit *edit, const Revision *revision, Arena *arena, FILE *out) {
  if (!edit->touched && revision->source) {
    write_paged(out, revision->source->pager, revision->source->file, revision->source->file_size);
    return true;
  }
  Writing writing = {0};
  if (!encode(edit, revision, arena, &writing)) {
    return false;
  }
  for (size_t i = 0; i < writing.file.pieces.count && !ferror(out); i++) {
    const Piece *piece = rope_piece(&writing.file, i);
    write_paged(out, revision->model.pager, piece->bytes, piece->size);
  }
  return true;
}

static bool write_text(nnvet_edit *edit, const Reading *meant, FILE *out) {
  if (!graph_fits_text(&meant->model)) {
    return complain(&edit->complaint, "the model shares names or lists so often that its text "
                                      "would pass nnvet's limit");
  }
  locale_t previous = enter_plain_locale();
  bool written = write_graph_text(out, &meant->model, &meant->findings, NULL);
  leave_plain_locale(previous);
  return written || complain(&edit->complaint, "out of memory");
}

// A damaged source can contradict itself, and then no file says the same as its graph. Text can
// name a value that nothing gives, which in a file is damage, and which the reader words best.
static void complain_of_difference(nnvet_edit *edit, const Revision *revision,
                                   const Reading *written, const char *difference) {
  const Finding *damage = first_error(&written->findings);
  if (edit->model->reading.findings.counts[ERROR] > 0) {
    complain(&edit->complaint, "the model is damaged in a way that writing would change its %s",
             difference);
  } else if (damage && !revision->source) {
    complain_of_finding(edit, "as a file, the model would be damaged", &written->model, damage);
  } else {
    complain(&edit->complaint, "the file was read back with other %s; this is a bug in nnvet",
             difference);
  }
}

static bool is_as_meant(const Saving *self, const ModelFile *model) {
  nnvet_edit *edit = self->edit;
  const Reading *written = &model->reading;
  if (!has_graph(model)) {
    return complain_of_finding(edit, "the file could not be read back", &written->model,
                               written->findings.first);
  }
  if (self->as_text) {
    return text_keeps_faults(edit, &self->meant, written);
  }
  const char *difference = find_difference(&self->revision, &written->model, self->arena);
  if (self->arena->exhausted) {
    return complain(&edit->complaint, "out of memory");
  }
  if (difference) {
    complain_of_difference(edit, &self->revision, written, difference);
    return false;
  }
  return file_keeps_faults(edit, &self->meant, written, self->arena);
}

static ModelFile *read_back(const Saving *self, FILE *stream) {
  nnvet_edit *edit = self->edit;
  if (fflush(stream) != 0 || ferror(stream)) {
    complain_of_error(&edit->complaint, CANNOT_WRITE, errno ? errno : EIO);
    return NULL;
  }
  rewind(stream);
  // Its external data is still beside the source, if that has a path.
  const char *home = edit->model->path ? edit->model->path : self->path;
  ModelFile *model = model_from_source(source_from_stream(stream), home);
  bool sound = model && !model->memory.arena.exhausted
                   ? is_as_meant(self, model)
                   : complain(&edit->complaint, "out of memory");
  if (!sound) {
    free_model(model);
  }
  return sound ? model : NULL;
}

static ModelFile *save(const Saving *self) {
  nnvet_edit *edit = self->edit;
  OutputFile file;
  int error = output_open(&file, self->path);
  if (error) {
    complain_of_error(&edit->complaint, CANNOT_WRITE, error);
    return NULL;
  }
  bool written = self->as_text ? write_text(edit, &self->meant, file.stream)
                               : write_binary(edit, &self->revision, self->arena, file.stream);
  ModelFile *model = written ? read_back(self, file.stream) : NULL;
  // This is the cause of any other failure too.
  bool intact = model_is_intact(edit->model) ||
                complain_of_error(&edit->complaint, "the model's file cannot be read", errno);
  if (model && intact && commit_with_side_files(edit, &file, &model->reading.model, self->path)) {
    return model;
  }
  if (!model || !intact) {
    output_discard(&file);
  }
  free_model(model);
  return NULL;
}

static bool suits_extension(const Saving *self, const char *path) {
  Complaint *complaint = &self->edit->complaint;
  Extension named = extension_of(path);
  const char *own =
      self->as_text ? extension_of(self->path).format : self->revision.model.dialect->name;
  if (named.kind == NAMES_C_SOURCE) {
    return complain(complaint,
                    "nnvet writes no C source; save the model, and convert it with `xxd -i`");
  }
  return named.kind == NAMES_NOTHING || strcmp(named.format, own) == 0 ||
         complain(complaint,
                  "%s is the extension of %s, and nnvet does not convert this model to that; name "
                  "the file .%s or .nnvet",
                  named.extension, named.format, self->revision.model.dialect->name);
}

static bool may_write(const Saving *self) {
  if (is_needed_by(self->edit->model, self->path, self->arena)) {
    return complain(&self->edit->complaint,
                    "the model was read from that file, or keeps its external data there, and an "
                    "input is never overwritten");
  }
  char *real = path_behind_links(self->path);
  self->arena->exhausted |= !real && errno == ENOMEM;
  bool suits = suits_extension(self, self->path) && (!real || suits_extension(self, real));
  free(real);
  return self->arena->exhausted ? complain(&self->edit->complaint, "out of memory") : suits;
}

ModelFile *save_edit(nnvet_edit *edit, const char *path) {
  HeapArena memory = heap_arena_new();
  Saving self = {edit, path, &memory.arena, take_snapshot(&edit->document, &memory.arena)};
  self.meant = (Reading){self.revision.model, carry_faults(edit, &self.revision, self.arena)};
  self.as_text = extension_of(path).kind == NAMES_TEXT_FORM;
  ModelFile *model = may_write(&self) ? save(&self) : NULL;
  heap_arena_free(&memory);
  return model;
}
