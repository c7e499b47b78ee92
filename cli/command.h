// The command line, parsed.
#ifndef NNVET_CLI_COMMAND_H
#define NNVET_CLI_COMMAND_H

#include <nnvet/nnvet.h>

enum { EXIT_TROUBLE = NNVET_UNREADABLE };

typedef enum { CHECK, SHOW, EXPLAIN, RULES, TARGETS, HELP, VERSION } Action;

typedef struct {
  Action action;
  bool json;
  nnvet_options **options; // one for each target
  size_t target_count;
  char **operands;
  size_t operand_count;
} Command;

// Prints the reason and exits if the command line is wrong.
Command parse_command(int argc, char **argv);
void command_free(Command *command);
void write_help(FILE *out);

// Prints "nnvet: " and the message, with `subject` in quotes if it is not NULL, then exits.
_Noreturn void die(const char *message, const char *subject, const char *advice);
// Exits if the pointer is NULL, for want of memory.
void *checked(void *pointer);

#endif
