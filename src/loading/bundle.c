#include "loading/bundle.h"

#include <errno.h>
#include <stdlib.h>

#include "host/paths.h"
#include "loading/bundle_search.h"
#include "loading/recognition.h"

#define MOST_UNPACKED_BYTES (UINT64_C(4) << 30)

size_t bundle_path_length(const char *path) {
  const char *mark = strchr(path, '!');
  if (!mark || file_identity(path).known) {
    return 0;
  }
  char start[LONGEST_PATH];
  for (; mark && (size_t)(mark - path) < sizeof start; mark = strchr(mark + 1, '!')) {
    size_t length = (size_t)(mark - path);
    memcpy(start, path, length);
    start[length] = '\0';
    if (file_identity(start).known && !is_folder(start)) {
      return length;
    }
  }
  return 0;
}

bool may_unpack(Bundle *self, const Packed *file) {
  // A larger one is refused for its own size.
  bool is_inflated = file->packing != PACKING_NONE && file->size <= LARGEST_UNPACKED;
  uint64_t size = is_inflated ? file->size : 0;
  return atomic_fetch_add(&self->unpacked_bytes, size) + size <= MOST_UNPACKED_BYTES;
}

static void free_bundle(Bundle *self) {
  for (size_t i = 0; i < self->nested.count; i++) {
    source_close((Source *)self->nested.items + i);
  }
  source_close(&self->file);
  heap_arena_free(&self->memory);
  free(self);
}

Bundle *open_bundle(Source source, const char *path, const char *wanted) {
  Bundle *self = malloc(sizeof *self);
  if (!self) {
    source_close(&source);
    return NULL;
  }
  *self = (Bundle){heap_arena_new(), 1, source, .kind = bundle_kind(source_head(&source))};
  self->path = path ? arena_string(&self->memory.arena, text_of(path)) : NULL;
  search_bundle(self, wanted);
  if (self->memory.arena.exhausted) {
    free_bundle(self);
    errno = ENOMEM;
    return NULL;
  }
  return self;
}

Bundle *open_bundle_at(const char *path, const char *wanted) {
  Source source = source_open_regular(path);
  if (!source.error && bundle_kind(source_head(&source)) != NO_BUNDLE) {
    return open_bundle(source, path, wanted);
  }
  source_close(&source);
  errno = source.error == ENOMEM ? ENOMEM : 0;
  return NULL;
}

Bundle *share_bundle(Bundle *self) {
  self->users++;
  return self;
}

void release_bundle(Bundle *self) {
  if (self && --self->users == 0) {
    free_bundle(self);
  }
}

const BundleMember *bundle_model(const Bundle *self, size_t index) {
  const BundleMember *members = self->members.items;
  return index < self->models.count ? &members[((uint32_t *)self->models.items)[index]] : NULL;
}

const BundleMember *first_unreached(const Bundle *self) {
  const BundleMember *members = self->members.items;
  for (size_t i = 0; i < self->members.count; i++) {
    if (members[i].skipped) {
      return &members[i];
    }
  }
  return NULL;
}

const BundleMember *member_named(const Bundle *self, Text name) {
  uint32_t index = names_get(&self->indices, name);
  return index == NO_INDEX ? NULL : (const BundleMember *)self->members.items + index;
}
