// The check command: any number of files, in stable order.
#ifndef NNVET_CLI_BATCH_H
#define NNVET_CLI_BATCH_H

#include "command.h"

// Never returns NULL. "-" is standard input.
nnvet_model *open_model(const char *path);
// Coloured if `out` is a terminal whose user has not said otherwise.
nnvet_format text_format_for(FILE *out);

nnvet_verdict check_batch(const Command *command);

#endif
