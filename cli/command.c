#include "command.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#define SEE_HELP "see nnvet --help"

void write_help(FILE *out) {
  fputs(
      "Says whether a model is well formed, and whether a runtime will run it.\n"
      "\n"
      "Usage:\n"
      "  nnvet [check] [OPTION]... PATH...  check .tflite files and models in text form;\n"
      "                                     PATH may be a folder, or - for standard input\n"
      "  nnvet show FILE                    print a model's graph in text form\n"
      "  nnvet explain RULE|OPERATOR        explain a rule, or what an operator takes\n"
      "  nnvet rules                        list the rules\n"
      "  nnvet targets                      list the runtimes\n"
      "\n"
      "Options of check:\n"
      "  --target NAME       the runtime to check for; may be repeated (default: litert)\n"
      "                      NAME@RELEASE is an older release: litert@2.14, tflm@2021-06\n"
      "  --format text|json  json prints one line for each file and target\n"
      "  --strict            count warnings as failure\n"
      "  --ignore RULE       drop a rule's findings; may be repeated. \"ADD/rank\" is the rule of\n"
      "                      one operator, and \"rank\" that of all\n"
      "\n"
      "  -h, --help          print this help\n"
      "  -V, --version       print the version\n"
      "\n"
      "Exit status: 0 valid, 1 invalid, 2 unreadable or bad usage.\n"
      "Output to a terminal is coloured unless NO_COLOR is set.\n",
      out);
}

_Noreturn void die(const char *message, const char *subject, const char *advice) {
  fprintf(stderr, "nnvet: %s", message);
  if (subject) {
    fputs(" '", stderr);
    nnvet_write_escaped(subject, stderr);
    fputc('\'', stderr);
  }
  fprintf(stderr, "%s%s\n", advice ? "; " : "", advice ? advice : "");
  // Workers may still be running, so nothing is torn down.
  fflush(stdout);
  _Exit(EXIT_TROUBLE);
}

void *checked(void *pointer) {
  if (!pointer) {
    die("out of memory", NULL, NULL);
  }
  return pointer;
}

// The options as they were typed. Each list has room for every argument.
typedef struct {
  const char **targets;
  size_t target_count;
  const char **ignored;
  size_t ignored_count;
  const char *format;
  bool strict;
  bool lenient;
} Flags;

static void read_flags(int argc, char **argv, Flags *flags, Command *command) {
  static const struct option known[] = {
      {"target", required_argument, NULL, 't'}, {"format", required_argument, NULL, 'f'},
      {"ignore", required_argument, NULL, 'i'}, {"strict", no_argument, NULL, 's'},
      {"lenient", no_argument, NULL, 'l'},      {"help", no_argument, NULL, 'h'},
      {"version", no_argument, NULL, 'V'},      {0},
  };
  int flag = 0;
  while ((flag = getopt_long(argc, argv, ":hV", known, NULL)) != -1) {
    char letter[] = {'-', (char)optopt, '\0'};
    switch (flag) {
    case 't':
      flags->targets[flags->target_count++] = optarg;
      break;
    case 'f':
      flags->format = optarg;
      break;
    case 'i':
      flags->ignored[flags->ignored_count++] = optarg;
      break;
    case 's':
      flags->strict = true;
      break;
    case 'l':
      flags->lenient = true;
      break;
    case 'h':
      command->action = HELP;
      break;
    case 'V':
      command->action = VERSION;
      break;
    case ':':
      die("a value must follow", argv[optind - 1], SEE_HELP);
    default:
      die("unknown option", optopt && argv[optind - 1][1] != '-' ? letter : argv[optind - 1],
          SEE_HELP);
    }
  }
  command->operands = argv + optind;
  command->operand_count = (size_t)(argc - optind);
}

static void take_action(Command *command) {
  static const char *const names[] = {
      [CHECK] = "check", [SHOW] = "show",       [EXPLAIN] = "explain",
      [RULES] = "rules", [TARGETS] = "targets", [HELP] = "help",
  };
  for (Action action = CHECK; action <= HELP && command->operand_count > 0; action++) {
    if (strcmp(command->operands[0], names[action]) == 0) {
      command->action = action;
      command->operands++;
      command->operand_count--;
      return;
    }
  }
}

static void require_fitting_arguments(const Command *command, const Flags *flags) {
  Action action = command->action;
  size_t most = action == SHOW || action == EXPLAIN ? 1 : 0;
  if (action <= EXPLAIN && command->operand_count == 0) {
    die(action == EXPLAIN ? "no rule or operator given" : "no model given", NULL, SEE_HELP);
  }
  if (action != CHECK && command->operand_count > most) {
    die("unexpected argument", command->operands[most], SEE_HELP);
  }
  if (action != CHECK && (flags->target_count > 0 || flags->ignored_count > 0 || flags->strict)) {
    die("--target, --strict and --ignore are options of check", NULL, SEE_HELP);
  }
  if (strcmp(flags->format, "text") != 0 && !(action == CHECK && command->json)) {
    die("unsupported format", flags->format, action == CHECK ? "use text or json" : "use text");
  }
}

static nnvet_options *make_options(const Flags *flags, const char *target) {
  nnvet_options *options = checked(nnvet_options_new());
  if (target && !nnvet_options_set_target(options, target)) {
    die("unknown target", target, "nnvet targets lists them, and their releases");
  }
  nnvet_options_set_strict(options, flags->strict);
  nnvet_options_set_lenient(options, flags->lenient);
  for (size_t i = 0; i < flags->ignored_count; i++) {
    if (!nnvet_options_ignore(options, flags->ignored[i])) {
      die("unknown rule", flags->ignored[i], "nnvet rules lists them");
    }
  }
  return options;
}

Command parse_command(int argc, char **argv) {
  Command command = {CHECK};
  Flags flags = {
      .targets = checked(calloc((size_t)argc + 1, sizeof(char *))),
      .ignored = checked(calloc((size_t)argc + 1, sizeof(char *))),
      .format = "text",
  };
  read_flags(argc, argv, &flags, &command);
  command.json = strcmp(flags.format, "json") == 0;
  if (command.action == CHECK) {
    take_action(&command);
  }
  if (command.action < HELP) {
    require_fitting_arguments(&command, &flags);
  }
  command.target_count = flags.target_count > 0 ? flags.target_count : 1;
  command.options = checked(calloc(command.target_count, sizeof(nnvet_options *)));
  for (size_t i = 0; i < command.target_count; i++) {
    command.options[i] = make_options(&flags, flags.targets[i]);
  }
  free(flags.targets);
  free(flags.ignored);
  return command;
}

void command_free(Command *command) {
  for (size_t i = 0; i < command->target_count; i++) {
    nnvet_options_free(command->options[i]);
  }
  free(command->options);
}
