#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "batch.h"
#include "rewrite.h"
#include "run.h"
#include "show.h"

static int describe(const Command *command) {
  const char *path = command->operands[0];
  nnvet_model *model = open_model(path);
  bool json = command->output == AS_JSON;
  nnvet_format format = json ? NNVET_FORMAT_JSON : NNVET_FORMAT_TEXT;
  int status = EXIT_SUCCESS;
  if (!nnvet_model_has_graph(model)) {
    status = report_no_graph(model, path, json);
  } else if (command->action == SHOW ? !nnvet_model_write_text(model, stdout)
                                     : !nnvet_model_write_needs(model, path, format, stdout)) {
    if (errno == E2BIG && command->action != SHOW) {
      die("cannot tell the needs of", path, "it passes a limit, which `nnvet check` names");
    }
    if (errno == E2BIG) {
      die("cannot show", path,
          "it shares names or lists so often that its text would pass nnvet's limit");
    }
    if (errno == ESTALE) {
      status = report_no_graph(model, path, json);
    } else {
      die_of_output();
    }
  }
  nnvet_model_free(model);
  return status;
}

static void explain(const Command *command) {
  for (size_t i = 0; i < command->operand_count; i++) {
    fputs(i > 0 ? "\n" : "", stdout);
    if (!nnvet_write_explanation(command->operands[i], stdout)) {
      die("unknown rule or operator", command->operands[i], "nnvet rules lists the rules");
    }
  }
}

static int carry_out(const Command *command) {
  switch (command->action) {
  case CHECK:
    return (int)check_batch(command);
  case NEEDS:
    return describe(command);
  case SHOW:
    return command->output == AS_TEXT ? describe(command) : show_picture(command);
  case EXPLAIN:
    explain(command);
    break;
  case RULES:
    nnvet_write_rules(stdout);
    break;
  case OPERATORS:
    nnvet_write_operators(stdout);
    break;
  case TARGETS:
    nnvet_write_targets(stdout);
    break;
  case HELP:
    write_help(stdout);
    break;
  case VERSION:
    printf("nnvet %s\n", nnvet_version());
    break;
  }
  return EXIT_SUCCESS;
}

static int dispatch(int argc, char **argv) {
  // These have options of their own.
  static const struct {
    const char *name;
    int (*command)(int argc, char **argv);
  } commands[] = {{"fix", fix_command}, {"extract", extract_command}, {"run", run_command}};
  for (size_t i = 0; argc > 1 && i < sizeof commands / sizeof commands[0]; i++) {
    if (strcmp(argv[1], commands[i].name) == 0) {
      return commands[i].command(argc - 1, argv + 1);
    }
  }
  Command command = parse_command(argc, argv);
  int status = carry_out(&command);
  command_free(&command);
  return status;
}

int main(int argc, char **argv) {
  int status = dispatch(argc, argv);
  if (fflush(stdout) != 0 || ferror(stdout)) {
    die("cannot write to standard output", NULL, NULL);
  }
  return status;
}
