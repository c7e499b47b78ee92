// The show command's pictures: a model with its findings, as HTML or DOT.
#ifndef NNVET_CLI_SHOW_H
#define NNVET_CLI_SHOW_H

#include "command.h"

// Returns the exit status, which is that of a check only if the file has no graph.
int show_picture(const Command *command);

#endif
