// Writes an edited model, reads it back, and only then gives it its name.
#include <errno.h>

#include "api/edit/objects.h"
#include "api/paths.h"
#include "api/plain_locale.h"
#include "edit/ties.h"
#include "formats/writing/writing.h"
#include "host/output_file.h"
#include "report/graph_text.h"

#define CANNOT_WRITE "the file cannot be written"

enum { ZEROS_AT_ONCE = 4096 };

static bool is_input(const nnvet_model *model, const char *path) {
  FileIdentity identity = file_identity(path);
  bool found = same_file(identity, model->source.identity) ||
               (model->path && same_file(identity, file_identity(model->path)));
  const Model *source = &model->reading.model;
  for (uint32_t i = 0; identity.known && i < source->external_count; i++) {
    const char *data = source->externals[i].path;
    bool repeats = i > 0 && data == source->externals[i - 1].path;
    found |= data && !repeats && same_file(identity, file_identity(data));
  }
  return found;
}

static void write_rope(FILE *out, const Rope *rope) {
  static const uint8_t zeros[ZEROS_AT_ONCE] = {0};
  for (size_t i = 0; i < rope->pieces.count && !ferror(out); i++) {
    Piece piece = *rope_piece(rope, i);
    for (size_t size = 0; !piece.bytes && piece.size > 0; piece.size -= size) {
      size = piece.size < sizeof zeros ? piece.size : sizeof zeros;
      fwrite(zeros, 1, size, out);
    }
    if (piece.bytes) {
      fwrite(piece.bytes, 1, piece.size, out);
    }
  }
}

static bool write_binary(nnvet_edit *edit, const Revision *revision, Arena *arena, FILE *out) {
  if (!edit->touched && revision->source) {
    fwrite(revision->source->file, 1, revision->source->file_size, out);
    return true;
  }
  const char *tie = broken_tie(revision);
  if (tie) {
    return complain(&edit->complaint, "the edits cannot be saved, since they would falsify %s",
                    tie);
  }
  Writing writing = write_model(revision, arena);
  if (arena->exhausted) {
    return complain(&edit->complaint, "out of memory");
  }
  if (writing.refusal.first) {
    return complain_of_finding(edit, "the model cannot be written", &revision->model,
                               writing.refusal.first);
  }
  write_rope(out, &writing.file);
  return true;
}

static bool write_text(nnvet_edit *edit, const Revision *revision, FILE *out) {
  if (!graph_fits_text(&revision->model)) {
    return complain(&edit->complaint, "the model shares names or lists so often that its text "
                                      "would pass nnvet's limit");
  }
  locale_t previous = enter_plain_locale();
  bool written = write_graph_text(out, &revision->model);
  leave_plain_locale(previous);
  return written || complain(&edit->complaint, "out of memory");
}

static const Finding *first_error(const Findings *findings) {
  const Finding *finding = findings->first;
  while (finding && finding->severity != ERROR) {
    finding = finding->next;
  }
  return finding;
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

static nnvet_model *read_back(nnvet_edit *edit, const Revision *revision, FILE *stream,
                              bool as_text) {
  if (fflush(stream) != 0 || ferror(stream)) {
    complain_of_error(&edit->complaint, CANNOT_WRITE, errno ? errno : EIO);
    return NULL;
  }
  rewind(stream);
  // Its external data is still beside the source.
  nnvet_model *model = model_from_source(source_from_stream(stream), edit->model->path);
  const char *difference = NULL;
  if (!model || model->memory.arena.exhausted) {
    complain(&edit->complaint, "out of memory");
  } else if (!nnvet_model_has_graph(model)) {
    complain_of_finding(edit, "the file could not be read back", &model->reading.model,
                        model->reading.findings.first);
  } else if (!as_text && (difference = find_difference(revision, &model->reading.model)) != NULL) {
    complain_of_difference(edit, revision, &model->reading, difference);
  } else {
    return model;
  }
  nnvet_model_free(model);
  return NULL;
}

static nnvet_model *save(nnvet_edit *edit, const Revision *revision, Arena *arena,
                         const char *path) {
  OutputFile file;
  int error = output_open(&file, path);
  if (error) {
    complain_of_error(&edit->complaint, CANNOT_WRITE, error);
    return NULL;
  }
  bool as_text = names_text_form(path);
  bool written = as_text ? write_text(edit, revision, file.stream)
                         : write_binary(edit, revision, arena, file.stream);
  nnvet_model *model = written ? read_back(edit, revision, file.stream, as_text) : NULL;
  if (!model || (!as_text && !copy_external_data(edit, &revision->model, path))) {
    output_discard(&file);
    nnvet_model_free(model);
    return NULL;
  }
  error = output_commit(&file);
  if (error) {
    complain_of_error(&edit->complaint, CANNOT_WRITE, error);
    nnvet_model_free(model);
  }
  return error ? NULL : model;
}

nnvet_model *nnvet_edit_save(nnvet_edit *edit, const char *path) {
  if (!edit_is_usable(edit)) {
    return NULL;
  }
  if (is_input(edit->model, path)) {
    complain(&edit->complaint,
             "the model was read from that file, and an input is never overwritten");
    return NULL;
  }
  if (names_c_source(path)) {
    complain(&edit->complaint,
             "nnvet writes no C source; save the model, and convert it with `xxd -i`");
    return NULL;
  }
  HeapArena memory = heap_arena_new();
  Revision revision = take_snapshot(&edit->document, &memory.arena);
  nnvet_model *model = NULL;
  if (memory.arena.exhausted) {
    complain(&edit->complaint, "out of memory");
  } else {
    model = save(edit, &revision, &memory.arena, path);
  }
  heap_arena_free(&memory);
  return model;
}
