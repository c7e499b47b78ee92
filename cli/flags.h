// Reads options, for every command.
#ifndef NNVET_CLI_FLAGS_H
#define NNVET_CLI_FLAGS_H

#include <getopt.h>
#include <nnvet/nnvet.h>

#define SEE_HELP "see nnvet --help"

// The options of check as they were typed. Each list has room for every argument.
typedef struct {
  const char **targets;
  size_t target_count;
  const char **ignored;
  size_t ignored_count;
  const char **accepted;
  size_t accepted_count;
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

CheckFlags check_flags_new(int argc);
void check_flags_free(CheckFlags *flags);
// Takes one of "ticraslpev", as command.c spells them out. Returns false for any other.
bool take_check_flag(CheckFlags *flags, int flag);

// As getopt_long, but it exits on a wrong option. `index` may be NULL.
int next_flag(int argc, char **argv, const char *letters, const struct option *known, int *index);

// These exit, with the complaint, unless the text is a number; a size may end in K, M or G.
uint64_t parse_size(const char *text, const char *complaint);
uint64_t parse_count(const char *text, uint64_t most, const char *complaint);
// Exits unless it is "text" or "json".
nnvet_format parse_format(const char *text);
// Exits unless exactly one argument is left after the options.
const char *only_operand(int argc, char **argv);

#endif
