// A file that appears whole or not at all.
#ifndef NNVET_HOST_OUTPUT_FILE_H
#define NNVET_HOST_OUTPUT_FILE_H

#include <stdbool.h>
#include <stdio.h>

typedef struct {
  FILE *stream; // open for reading too
  const char *path;
  char *draft;  // the name that it has on the way
  bool unnamed; // it has not been given that name yet, so not even a kill leaves it behind
} OutputFile;

// Both return 0, or an errno value after which nothing is left. ENODEV means that the path is a
// device, a pipe or a socket, which must not be replaced.
int output_open(OutputFile *self, const char *path);
int output_commit(OutputFile *self);
void output_discard(OutputFile *self);

#endif
