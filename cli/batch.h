// The check command: any number of files, in stable order.
#ifndef NNVET_CLI_BATCH_H
#define NNVET_CLI_BATCH_H

#include "command.h"

nnvet_verdict check_batch(const Command *command);

#endif
