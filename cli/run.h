// The run command.
#ifndef NNVET_CLI_RUN_H
#define NNVET_CLI_RUN_H

// The arguments start with the command's name. Returns the exit status.
int run_command(int argc, char **argv);

#endif
