// The fix and extract commands. Their arguments start with the command's name, and they return the
// exit status.
#ifndef NNVET_CLI_REWRITE_H
#define NNVET_CLI_REWRITE_H

#include <nnvet/edit.h>

#include "flags.h"

int fix_command(int argc, char **argv);
int extract_command(int argc, char **argv);

// What both have (rewrite.c).
typedef struct {
  const char *input;
  const char *output;
  nnvet_format format;
  CheckFlags check;
  nnvet_options *options;
  nnvet_model *model;
  nnvet_edit *edit;
} Rewrite;

// clang-format off
#define REWRITE_FLAGS \
  {"output", required_argument, NULL, 'o'}, {"target", required_argument, NULL, 't'}, \
  {"format", required_argument, NULL, 'f'}, {"ignore", required_argument, NULL, 'i'}, \
  {"help", no_argument, NULL, 'h'}
// clang-format on

Rewrite rewrite_new(int argc);
// Takes those flags itself, and returns the next other one, or -1.
int next_own_flag(Rewrite *self, int argc, char **argv, const struct option *known);
// Exits, with the cause, unless the operand is a model with a graph.
void rewrite_open(Rewrite *self, int argc, char **argv);
// Saves and reports, frees everything, and returns the verdict on the new file.
nnvet_verdict rewrite_finish(Rewrite *self);

#endif
