// A model finds its external data beside itself, so the data follows it to another folder, and no
// output may take that data's place.
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "editor/editor.h"
#include "host/paged_file.h"
#include "words/escape.h"

typedef struct {
  nnvet_edit *edit;
  Arena *arena;
  const char *output; // the model's new file, without links
  Names locations;
  Names compared; // pairs of files, since a model may spell one path in many ways
  Vector made;    // const char *: the files and folders that are new, in order
} Mover;

// Takes over the string, which may be NULL for want of memory.
static const char *kept(Arena *arena, char *path) {
  const char *copy = path ? arena_string(arena, text_of(path)) : NULL;
  arena->exhausted |= !path && errno == ENOMEM;
  free(path);
  return copy;
}

// Whether a write to one would arrive at the other, whether or not there is a file yet.
static bool same_place(Arena *arena, const char *path, const char *other) {
  if (!path || !other) {
    return false;
  }
  if (same_file(file_identity(path), file_identity(other))) {
    return true;
  }
  const char *real = kept(arena, path_behind_links(path));
  const char *other_real = kept(arena, path_behind_links(other));
  return real && other_real && strcmp(real, other_real) == 0;
}

bool is_needed_by(const ModelFile *model, const char *path, Arena *arena) {
  const Model *graph = &model->reading.model;
  bool needed = same_file(file_identity(path), model->source.identity) ||
                (model->path && same_file(file_identity(path), file_identity(model->path)));
  // A model that came with no path may lie in the working folder.
  const char *home = model->path ? model->path : "";
  const char *neighbours[] = {home, model->path ? kept(arena, path_behind_links(home)) : NULL, path,
                              kept(arena, path_behind_links(path))};
  Names locations = {0};
  for (uint32_t i = 0; !needed && i < graph->external_count; i++) {
    Text location = graph->externals[i].location;
    if (!is_file_name(location) || names_claim(&locations, arena, location, i) != NO_INDEX) {
      continue;
    }
    for (size_t k = 0; k < COUNT_OF(neighbours); k++) {
      needed |= neighbours[k] &&
                same_place(arena, path, kept(arena, path_beside(neighbours[k], location)));
    }
  }
  return needed;
}

static bool complain_of_copy(Mover *self, const char *path, const char *fault, int error) {
  Complaint doing;
  const char *name = escaped_copy(self->arena, text_of(path));
  complain(&doing, "the external data cannot be copied to '%s'%s", name ? name : "", fault);
  return error ? complain_of_error(&self->edit->complaint, doing.text, error)
               : complain(&self->edit->complaint, "%s", doing.text);
}

static void note_made(Mover *self, const char *path) {
  if (!path || !vector_push(&self->made, self->arena, &path, 1, sizeof path)) {
    self->arena->exhausted = true;
  }
}

// The first `start` bytes of the path name a folder that exists.
static void make_subfolders(Mover *self, const char *path, size_t start) {
  for (size_t end = start; path[end] != '\0'; end++) {
    const char *folder =
        is_separator(path[end]) ? arena_string(self->arena, (Text){path, end}) : NULL;
    if (folder && !file_identity(folder).known) {
      note_made(self, folder);
    }
    if (folder && !self->arena->exhausted) {
      mkdir(folder, S_IRWXU | S_IRWXG | S_IRWXO);
    }
  }
}

static int write_copy(Mover *self, const Source *data, const char *from, const char *path) {
  OutputFile file;
  int error = output_open(&file, path);
  if (error) {
    return error;
  }
  note_made(self, arena_string(self->arena, text_of(file.path)));
  // The copy is as private as the original.
  struct stat original;
  struct stat copy;
  if (stat(from, &original) == 0 && fstat(fileno(file.stream), &copy) == 0) {
    fchmod(fileno(file.stream),
           copy.st_mode & (S_IRWXU | (original.st_mode & (S_IRWXG | S_IRWXO))));
  }
  write_paged(file.stream, data->pager, data->bytes, data->size);
  error = self->arena->exhausted ? ENOMEM : paged_file_error(data->pager);
  if (error) {
    output_discard(&file);
  }
  return error ? error : output_commit(&file);
}

static bool copy_file(Mover *self, const char *from, const char *to) {
  FileIdentity source = file_identity(from);
  FileIdentity copy = file_identity(to);
  NumberKey pair = {{source.device, source.inode, copy.device, copy.inode}};
  if (same_file(source, copy) ||
      (copy.known && names_claim_key(&self->compared, self->arena, pair, 0) != NO_INDEX)) {
    return true;
  }
  Source data = source_open_regular(from);
  Source there = source_open_regular(to);
  bool equal = !there.error && !data.error && there.size == data.size &&
               paged_equal(there.pager, there.bytes, data.pager, data.bytes, data.size);
  int error = data.error || there.error != ENOENT ? data.error : write_copy(self, &data, from, to);
  error = there.error == ENOMEM ? ENOMEM : error;
  bool occupied = there.error != ENOENT && !equal;
  source_close(&there);
  source_close(&data);
  return !(error || occupied) ||
         complain_of_copy(self, to, error ? "" : ", where there is another file", error);
}

// Data outside the model's folder is never copied, so the new model must find it where it is.
static bool stays_in_reach(Mover *self, const ExternalData *external, const char *to) {
  const char *home = self->edit->model->path;
  const char *from = home ? kept(self->arena, path_beside(home, external->location)) : NULL;
  bool is_lost = external->unconfined && from && file_identity(from).known &&
                 !same_file(file_identity(from), file_identity(to));
  return !is_lost ||
         complain_of_copy(self, to, ", since it is no plain file in the model's folder", 0);
}

static bool bring_beside(Mover *self, const ExternalData *external, const char *model_path) {
  const char *to = kept(self->arena, path_beside(model_path, external->location));
  if (!to) {
    return false;
  }
  if (!external->path) {
    return stays_in_reach(self, external, to);
  }
  make_subfolders(self, to, (size_t)(file_name_of(model_path) - model_path));
  if (same_place(self->arena, to, self->output)) {
    return complain_of_copy(self, to, ", which is the model's own path", 0);
  }
  return !self->arena->exhausted && copy_file(self, external->path, to);
}

// A model behind a link may be opened by either name, and runtimes look beside the one they get.
static bool bring_all(Mover *self, const Model *written, const char *path) {
  bool sound = true;
  for (uint32_t i = 0; sound && i < written->external_count; i++) {
    const ExternalData *external = &written->externals[i];
    if (is_file_name(external->location) &&
        names_claim(&self->locations, self->arena, external->location, i) == NO_INDEX) {
      sound = bring_beside(self, external, path) && bring_beside(self, external, self->output);
    }
  }
  return self->arena->exhausted ? complain(&self->edit->complaint, "out of memory") : sound;
}

// Such a path may lead to a plain file, but nothing can be put beside it.
static bool names_descriptor(const char *path) {
  return text_starts_with(text_of(path), "/dev/std") ||
         text_starts_with(text_of(path), "/dev/fd/") || text_starts_with(text_of(path), "/proc/");
}

bool commit_with_side_files(nnvet_edit *edit, OutputFile *draft, const Model *written,
                            const char *path) {
  HeapArena memory = heap_arena_new();
  Mover self = {edit, &memory.arena, draft->path};
  // The text form only names them.
  bool sound = !written->file || written->external_count == 0;
  if (!sound && (output_is_device(draft) || names_descriptor(path))) {
    complain(&edit->complaint,
             "the model has external data, which cannot follow it to a device or a pipe");
  } else if (!sound && has_data_in_bundle(edit->model)) {
    complain(&edit->complaint, "the model has external data in its bundle; unpack that first");
  } else if (!sound) {
    sound = bring_all(&self, written, path);
  }
  int error = sound ? output_commit(draft) : 0;
  if (!sound) {
    output_discard(draft);
  }
  for (size_t i = self.made.count; (!sound || error) && i > 0; i--) {
    remove(((const char **)self.made.items)[i - 1]);
  }
  heap_arena_free(&memory);
  return error ? complain_of_error(&edit->complaint, "the file cannot be written", error) : sound;
}
