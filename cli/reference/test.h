// A test's files: its desc.json, with what the flags replace.
#ifndef NNVET_CLI_REFERENCE_TEST_H
#define NNVET_CLI_REFERENCE_TEST_H

#include "request.h"

// Tensors' names, and a file for each. Both are lists of strings, or NULL.
typedef struct {
  const json_t *names;
  const json_t *files;
} Listing;

typedef struct {
  json_t *fields;
  char *input_folder;
  char *output_folder;
  char *graph;
  Listing inputs;
  Listing outputs;
  Listing variables;
  bool needs_bounds;
} Test;

// Exits if the descriptor is faulty.
Test open_test(const Request *request);
void test_free(Test *self);

// An absolute `file` ignores the folder. The prefix goes before its last part. The caller frees it.
char *path_in(const char *folder, const char *prefix, const char *file);

#endif
