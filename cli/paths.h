// Expands folders into the model files in them.
#ifndef NNVET_CLI_PATHS_H
#define NNVET_CLI_PATHS_H

#include <stddef.h>

typedef struct {
  char **items;
  size_t count;
  size_t capacity;
} Paths;

// Adds a file, or a folder's models sorted by name. A folder that cannot be read or has no model is
// added itself, so that checking it reports the cause.
void paths_add(Paths *self, const char *path);
void paths_free(Paths *self);

#endif
