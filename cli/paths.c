#include "paths.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "command.h"

static void push(Paths *self, const char *path) {
  if (self->count == self->capacity) {
    self->capacity = 2 * self->capacity + 1;
    self->items = checked(realloc(self->items, self->capacity * sizeof *self->items));
  }
  self->items[self->count++] = checked(strdup(path));
}

static char *join(const char *folder, const char *name) {
  size_t length = strlen(folder);
  size_t size = length + strlen(name) + 2;
  char *path = checked(malloc(size));
  snprintf(path, size, "%s%s%s", folder, folder[length - 1] == '/' ? "" : "/", name);
  return path;
}

// Leaves out .git, and the ._ twins that macOS writes.
static int is_visible(const struct dirent *entry) { return entry->d_name[0] != '.'; }

// A model that was passed over for lack of memory would look like a pass.
static bool is_model(const char *path) {
  errno = 0;
  bool found = nnvet_path_looks_like_model(path);
  if (errno == ENOMEM) {
    die("out of memory at", path, NULL);
  }
  return found;
}

// Links to folders are not followed, so the depth is bounded by the longest path.
static void add_folder(Paths *self, const char *folder) { // NOLINT(misc-no-recursion)
  struct dirent **entries = NULL;
  int count = scandir(folder, &entries, is_visible, alphasort);
  if (count < 0 && errno == ENOMEM) {
    die("out of memory at", folder, NULL);
  }
  if (count < 0) {
    push(self, folder);
  }
  for (int i = 0; i < count; i++) {
    char *path = join(folder, entries[i]->d_name);
    struct stat status;
    if (is_model(path)) {
      push(self, path);
    } else if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
      add_folder(self, path);
    }
    free(path);
    free(entries[i]);
  }
  free(entries);
}

void paths_add(Paths *self, const char *path) {
  size_t before = self->count;
  struct stat status;
  if (strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode) &&
      !is_model(path)) {
    add_folder(self, path);
  }
  if (self->count == before) {
    push(self, path);
  }
}

void paths_free(Paths *self) {
  for (size_t i = 0; i < self->count; i++) {
    free(self->items[i]);
  }
  free(self->items);
}
