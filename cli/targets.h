// The checks that one command line asks for.
#ifndef NNVET_CLI_TARGETS_H
#define NNVET_CLI_TARGETS_H

#include <nnvet/nnvet.h>

// The options of check as they were typed. Each list has room for every argument.
typedef struct {
  const char **targets;
  size_t target_count;
  const char **ignored;
  size_t ignored_count;
  const char **resolvers;
  size_t resolver_count;
  const char **tosa_profiles;
  size_t tosa_profile_count;
  const char **tosa_extensions;
  size_t tosa_extension_count;
  const char *tosa_level;
  const char *arena_size;
  bool strict;
  bool lenient;
} CheckFlags;

typedef struct {
  nnvet_options *options;
  const char *target;
  bool if_suited; // passed over for a model in a format that the target does not read
} Request;

typedef struct {
  Request *items;
  size_t count;
  nnvet_options *by_format; // for a model that suits none of them
  // Whether the user named no target. The items are then every target, to be mentioned in passing.
  bool implied;
} Requests;

// Prints the reason and exits if a flag is wrong.
Requests make_requests(const CheckFlags *flags);
void requests_free(Requests *self);

#endif
