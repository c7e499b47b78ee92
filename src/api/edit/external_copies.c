// A model finds its external data beside itself, so the data follows it to another folder.
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "api/edit/objects.h"
#include "api/paths.h"
#include "host/output_file.h"
#include "report/escape.h"

static bool complain_of_copy(nnvet_edit *edit, const char *path, const char *fault, int error) {
  char *name = escaped_string(text_of(path));
  Complaint doing;
  complain(&doing, "the external data cannot be copied to '%s'%s", name ? name : "", fault);
  free(name);
  return error ? complain_of_error(&edit->complaint, doing.text, error)
               : complain(&edit->complaint, "%s", doing.text);
}

// `path` is restored. Its first `start` bytes name a folder that exists.
static void make_subfolders(char *path, size_t start) {
  for (char *slash = strchr(path + start, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    mkdir(path, S_IRWXU | S_IRWXG | S_IRWXO);
    *slash = '/';
  }
}

static int write_copy(const Source *data, const char *path) {
  OutputFile file;
  int error = output_open(&file, path);
  if (!error && data->size > 0) {
    fwrite(data->bytes, 1, data->size, file.stream);
  }
  return error ? error : output_commit(&file);
}

// A model may spell one path in many ways, so `compared` remembers the pairs of files.
static bool copy_file(nnvet_edit *edit, Names *compared, const char *from, const char *to) {
  FileIdentity source = file_identity(from);
  FileIdentity copy = file_identity(to);
  NumberKey pair = {{source.device, source.inode, copy.device, copy.inode}};
  if (same_file(source, copy) ||
      (copy.known && names_claim_key(compared, &edit->memory.arena, pair, 0) != NO_INDEX)) {
    return true;
  }
  Source data = source_open_regular(from);
  Source there = source_open_regular(to);
  bool equal = !there.error && !data.error && there.size == data.size &&
               (data.size == 0 || memcmp(there.bytes, data.bytes, data.size) == 0);
  int error = data.error || there.error != ENOENT ? data.error : write_copy(&data, to);
  bool occupied = there.error != ENOENT && !equal;
  source_close(&there);
  source_close(&data);
  return !(error || occupied) ||
         complain_of_copy(edit, to, error ? "" : ", where there is another file", error);
}

bool copy_external_data(nnvet_edit *edit, const Model *model, const char *path) {
  Arena *arena = &edit->memory.arena;
  const char *slash = strrchr(path, '/');
  const char *folder = arena_string(arena, (Text){path, slash ? (size_t)(slash - path) + 1 : 0});
  Names copied = {0};
  Names compared = {0};
  bool sound = edit_is_usable(edit);
  for (uint32_t i = 0; sound && i < model->external_count; i++) {
    const ExternalData *external = &model->externals[i];
    if (names_claim(&copied, arena, external->location, i) != NO_INDEX) {
      continue;
    }
    const char *location = arena_string(arena, external->location);
    char *to = location ? join_path(folder, "", location) : NULL;
    arena->exhausted |= !to;
    if (to && strcmp(to, path) == 0) {
      sound = complain_of_copy(edit, to, ", which is the model's own path", 0);
    } else if (to && external->path) {
      make_subfolders(to, strlen(folder));
      sound = copy_file(edit, &compared, external->path, to);
    }
    sound = sound && edit_is_usable(edit);
    free(to);
  }
  return sound;
}
