#include "command.h"

#include <stdlib.h>
#include <string.h>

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
      "  nnvet show FILE [OPTION]...        print a model's graph, or draw it with its findings\n"
      "  nnvet fix FILE -o OUT [OPTION]...  repair what can be repaired, and write a new file\n"
      "  nnvet extract FILE -o OUT ...      write some nodes as a model of their own\n"
      "  nnvet run FILE [OPTION]...         run a TOSA graph, and find faults that depend on data\n"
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
      "  --format text|json|sarif\n"
      "                      json prints one line for each file and target, and sarif one log\n"
      "  --strict            count warnings and unchecked nodes as failure\n"
      "  --accept OPERATOR   vouch for an operator that nnvet has no rules for; may be repeated\n"
      "  --lenient           allow what luci allows with its validation disabled, and what ONNX\n"
      "                      Runtime forgives in an ONNX model\n"
      "  --list-skipped      name each file of a folder that is no model, and say what it is\n"
      "  --ignore RULE       drop a rule's findings; may be repeated. \"ADD/rank\" is the rule of\n"
      "                      one operator, and \"rank\" that of all\n"
      "\n"
      "Options of show:\n"
      "  --format text|html|dot\n"
      "                      the text form, one offline page, or a graph for Graphviz. The last\n"
      "                      two take the options of check, and cover every target unless given\n"
      "\n"
      "Options of fix, besides --target, --ignore and --format:\n"
      "  -o, --output FILE   the file to write\n"
      "  --input-shape NAME=1,96,96,1\n"
      "                      make an input static, and fold what follows; may be repeated\n"
      "  --unsafe            also make fixes that change numbers or the interface\n"
      "\n"
      "Options of extract, besides -o and those three:\n"
      "  --node N            a node, or a range such as 3-7; may be repeated\n"
      "  --from VALUE\n"
      "  --to VALUE          or the nodes between values, by name or as %7; may be repeated\n"
      "  --graph N           the graph that they are in, if it is not the main one\n"
      "  --strip-weights     keep only structure, types, shapes and what decides shapes\n"
      "\n"
      "Options of run, besides --format and the three for TOSA:\n"
      "  --input NAME=FILE   a .npy file for an input or a variable; may be repeated\n"
      "  --output-dir DIR    where to save each output as NAME.npy\n"
      "  --max-memory N      for the tensors that are alive at one time; 4G unless given\n"
      "  --max-iterations N  for all loops and branches together; 1000000 unless given\n"
      "  --threads N         one for each core unless given\n"
      "  --precise           compute floats as doubles\n"
      "  --plain             leave out the tuned kernels\n"
      "\n"
      "  -h, --help          print this help\n"
      "  -V, --version       print the version\n"
      "\n"
      "Exit status: 0 valid, 1 invalid, 2 unreadable or bad usage, 3 unpredictable.\n"
      "Output to a terminal is coloured unless NO_COLOR is set.\n",
      out);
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
      {"accept", required_argument, NULL, 'c'},
      {"list-skipped", no_argument, NULL, 'k'},
      {"strict", no_argument, NULL, 's'},
      {"lenient", no_argument, NULL, 'l'},
      {"help", no_argument, NULL, 'h'},
      {"version", no_argument, NULL, 'V'},
      {0},
  };
  int flag = 0;
  int index = 0;
  while ((flag = next_flag(argc, argv, ":hV", known, &index)) != -1) {
    if (take_check_flag(&flags->check, flag)) {
      flags->check_flag = known[index].name;
    } else if (flag == 'k') {
      command->lists_skipped = true;
      flags->check_flag = known[index].name;
    } else if (flag == 'f') {
      flags->format = optarg;
    } else {
      command->action = flag == 'h' ? HELP : VERSION;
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

static Output choose_output(Action action, const char *format) {
  static const struct {
    Action action;
    const char *name;
    Output output;
  } outputs[] = {{CHECK, "json", AS_JSON},
                 {CHECK, "sarif", AS_SARIF},
                 {NEEDS, "json", AS_JSON},
                 {SHOW, "html", AS_HTML},
                 {SHOW, "dot", AS_DOT}};
  static const char *const advice[] = {[CHECK] = "use text, json or sarif",
                                       [NEEDS] = "use text or json",
                                       [SHOW] = "use text, html or dot"};
  for (size_t i = 0; i < sizeof outputs / sizeof outputs[0]; i++) {
    if (outputs[i].action == action && strcmp(format, outputs[i].name) == 0) {
      return outputs[i].output;
    }
  }
  if (strcmp(format, "text") != 0) {
    die("unsupported format", format, action <= SHOW ? advice[action] : "use text");
  }
  return AS_TEXT;
}

static bool runs_checks(const Command *command) {
  return command->action == CHECK || (command->action == SHOW && command->output != AS_TEXT);
}

static void require_fitting_arguments(const Command *command, const Flags *flags) {
  Action action = command->action;
  size_t most = action < EXPLAIN ? 1 : 0;
  if (!runs_checks(command) && flags->check_flag) {
    die("only check takes the option", flags->check_flag,
        action == SHOW ? "show does too, with --format html or dot" : SEE_HELP);
  }
  if (action <= EXPLAIN && command->operand_count == 0) {
    die(action == EXPLAIN ? "no rule or operator given" : "no model given", NULL, SEE_HELP);
  }
  if (action != CHECK && action != EXPLAIN && command->operand_count > most) {
    die("unexpected argument", command->operands[most], SEE_HELP);
  }
}

Command parse_command(int argc, char **argv) {
  Command command = {CHECK};
  Flags flags = {check_flags_new(argc), .format = "text"};
  read_flags(argc, argv, &flags, &command);
  if (command.action == CHECK) {
    take_action(&command);
  }
  if (command.action < HELP) {
    command.output = choose_output(command.action, flags.format);
    require_fitting_arguments(&command, &flags);
  }
  if (runs_checks(&command)) {
    command.requests = make_requests(&flags.check);
  }
  check_flags_free(&flags.check);
  return command;
}

void command_free(Command *command) { requests_free(&command->requests); }
