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
      "  nnvet [check] [OPTION]... PATH...  check .tflite, .circle, .tosa and .onnx files, C "
      "arrays\n"
      "                                     or the text form; PATH may be a folder, an nnpackage,\n"
      "                                     a TOSA test's desc.json, or - for standard input\n"
      "  nnvet needs [--format json] FILE   print the operators, release, profile and memory\n"
      "  nnvet show FILE                    print a model's graph in text form\n"
      "  nnvet explain RULE|OPERATOR...     explain a rule, or what an operator takes\n"
      "  nnvet rules                        list the rules\n"
      "  nnvet operators                    list the operators, and which runtime has each\n"
      "  nnvet targets                      list the runtimes\n"
      "\n"
      "Options of check:\n"
      "  --target NAME       the runtime to check for, or all; may be repeated. The format\n"
      "                      decides otherwise. Older releases: litert@2.14, tflm@2021-06\n"
      "  --resolver FILE     allow tflm only the operators that this C++ source registers\n"
      "  --arena-size N      fail if the activations need more than N bytes, such as 64K\n"
      "  --tosa-profile NAME\n"
      "  --tosa-extension NAME\n"
      "                      allow only these, such as PRO-INT and EXT-INT16; may be repeated\n"
      "  --tosa-level NAME   8K or none; without it, no level is checked\n"
      "  --format text|json  json prints one line for each file and target\n"
      "  --strict            count warnings as failure\n"
      "  --lenient           allow what luci allows with its validation disabled\n"
      "  --ignore RULE       drop a rule's findings; may be repeated. \"ADD/rank\" is the rule of\n"
      "                      one operator, and \"rank\" that of all\n"
      "\n"
      "  -h, --help          print this help\n"
      "  -V, --version       print the version\n"
      "\n"
      "Exit status: 0 valid, 1 invalid, 2 unreadable or bad usage, 3 unpredictable.\n"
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

typedef struct {
  CheckFlags check;
  const char *check_flag; // the last one that only check takes, or NULL
  const char *format;
} Flags;

static void read_flags(int argc, char **argv, Flags *flags, Command *command) {
  static const struct option known[] = {
      {"target", required_argument, NULL, 't'},
      {"format", required_argument, NULL, 'f'},
      {"ignore", required_argument, NULL, 'i'},
      {"resolver", required_argument, NULL, 'r'},
      {"arena-size", required_argument, NULL, 'a'},
      {"tosa-profile", required_argument, NULL, 'p'},
      {"tosa-extension", required_argument, NULL, 'e'},
      {"tosa-level", required_argument, NULL, 'v'},
      {"strict", no_argument, NULL, 's'},
      {"lenient", no_argument, NULL, 'l'},
      {"help", no_argument, NULL, 'h'},
      {"version", no_argument, NULL, 'V'},
      {0},
  };
  CheckFlags *check = &flags->check;
  int flag = 0;
  int index = 0;
  while ((flag = getopt_long(argc, argv, ":hV", known, &index)) != -1) {
    char letter[] = {'-', (char)optopt, '\0'};
    flags->check_flag = strchr("tislrapev", flag) ? known[index].name : flags->check_flag;
    switch (flag) {
    case 't':
      check->targets[check->target_count++] = optarg;
      break;
    case 'f':
      flags->format = optarg;
      break;
    case 'i':
      check->ignored[check->ignored_count++] = optarg;
      break;
    case 'r':
      check->resolvers[check->resolver_count++] = optarg;
      break;
    case 'a':
      check->arena_size = optarg;
      break;
    case 'p':
      check->tosa_profiles[check->tosa_profile_count++] = optarg;
      break;
    case 'e':
      check->tosa_extensions[check->tosa_extension_count++] = optarg;
      break;
    case 'v':
      check->tosa_level = optarg;
      break;
    case 's':
      check->strict = true;
      break;
    case 'l':
      check->lenient = true;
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
      [CHECK] = "check", [NEEDS] = "needs",         [SHOW] = "show",       [EXPLAIN] = "explain",
      [RULES] = "rules", [OPERATORS] = "operators", [TARGETS] = "targets", [HELP] = "help",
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
  size_t most = action < EXPLAIN ? 1 : 0;
  bool has_json = action == CHECK || action == NEEDS;
  if (action <= EXPLAIN && command->operand_count == 0) {
    die(action == EXPLAIN ? "no rule or operator given" : "no model given", NULL, SEE_HELP);
  }
  if (action != CHECK && action != EXPLAIN && command->operand_count > most) {
    die("unexpected argument", command->operands[most], SEE_HELP);
  }
  if (action != CHECK && flags->check_flag) {
    die("only check takes the option", flags->check_flag, SEE_HELP);
  }
  if (strcmp(flags->format, "text") != 0 && !(has_json && command->json)) {
    die("unsupported format", flags->format, has_json ? "use text or json" : "use text");
  }
}

Command parse_command(int argc, char **argv) {
  Command command = {CHECK};
  Flags flags = {.format = "text"};
  flags.check.targets = checked(calloc((size_t)argc + 1, sizeof(char *)));
  flags.check.ignored = checked(calloc((size_t)argc + 1, sizeof(char *)));
  flags.check.resolvers = checked(calloc((size_t)argc + 1, sizeof(char *)));
  flags.check.tosa_profiles = checked(calloc((size_t)argc + 1, sizeof(char *)));
  flags.check.tosa_extensions = checked(calloc((size_t)argc + 1, sizeof(char *)));
  read_flags(argc, argv, &flags, &command);
  command.json = strcmp(flags.format, "json") == 0;
  if (command.action == CHECK) {
    take_action(&command);
  }
  if (command.action < HELP) {
    require_fitting_arguments(&command, &flags);
  }
  if (command.action == CHECK) {
    command.requests = make_requests(&flags.check);
  }
  free(flags.check.targets);
  free(flags.check.ignored);
  free(flags.check.resolvers);
  free(flags.check.tosa_profiles);
  free(flags.check.tosa_extensions);
  return command;
}

void command_free(Command *command) { requests_free(&command->requests); }
