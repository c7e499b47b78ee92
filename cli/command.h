// The command line, parsed.
#ifndef NNVET_CLI_COMMAND_H
#define NNVET_CLI_COMMAND_H

#include "targets.h"
#include "terminal.h"

typedef enum { CHECK, NEEDS, SHOW, EXPLAIN, RULES, OPERATORS, TARGETS, HELP, VERSION } Action;

typedef enum { AS_TEXT, AS_JSON, AS_SARIF, AS_HTML, AS_DOT } Output;

typedef struct {
  Action action;
  Output output;
  Requests requests;
  bool lists_skipped;
  char **operands;
  size_t operand_count;
} Command;

// Prints the reason and exits if the command line is wrong.
Command parse_command(int argc, char **argv);
void command_free(Command *command);
void write_help(FILE *out);

#endif
