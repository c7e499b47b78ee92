#include <stdlib.h>

#include "batch.h"

static int show(const char *path) {
  nnvet_model *model = open_model(path);
  int status = EXIT_SUCCESS;
  if (!nnvet_model_has_graph(model)) {
    nnvet_report *report = checked(nnvet_check(model, NULL));
    nnvet_report_write(report, path, text_format_for(stderr), stderr);
    status = (int)nnvet_report_verdict(report);
    nnvet_report_free(report);
  } else if (!nnvet_model_write_text(model, stdout)) {
    die("cannot write to standard output", NULL, NULL);
  }
  nnvet_model_free(model);
  return status;
}

static int run(const Command *command) {
  switch (command->action) {
  case CHECK:
    return (int)check_batch(command);
  case SHOW:
    return show(command->operands[0]);
  case EXPLAIN:
    if (!nnvet_write_explanation(command->operands[0], stdout)) {
      die("unknown rule or operator", command->operands[0], "nnvet rules lists the rules");
    }
    break;
  case RULES:
    nnvet_write_rules(stdout);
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

int main(int argc, char **argv) {
  Command command = parse_command(argc, argv);
  int status = run(&command);
  command_free(&command);
  if (fflush(stdout) != 0 || ferror(stdout)) {
    die("cannot write to standard output", NULL, NULL);
  }
  return status;
}
