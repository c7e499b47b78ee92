#include "request.h"

#include <nnvet/run.h>
#include <stdlib.h>
#include <string.h>

#include "../flags.h"
#include "../terminal.h"

#define SEE_OWN_HELP "see " PROGRAM_NAME " --help"

static const char help[] =
    "Runs a TOSA 1.0 graph with the flags and files of Arm's tosa_reference_model.\n"
    "\n"
    "Usage: " PROGRAM_NAME " [OPTION]...\n"
    "\n"
    "  --test_desc FILE       the test's descriptor; desc.json unless given\n"
    "  --flatbuffer_dir DIR   where the graph, inputs and variables are, and\n"
    "  --output_dir DIR       where outputs go; both are the descriptor's folder unless given\n"
    "  --tosa_file FILE       replaces that field of the descriptor\n"
    "  --ifm_name, --ifm_file, --ofm_name, --ofm_file, --variable_name, --variable_file A,B\n"
    "                         replace those lists\n"
    "  --tosa_level NAME      NONE or EIGHTK; EIGHTK unless given\n"
    "  --validate_only 1      check the graph, and read no input\n"
    "  --eval 0               check the graph and read the inputs, but run nothing\n"
    "  --output_tensors 0     write no file\n"
    "  -p, --precise_mode 1   compute floats as doubles, and write bounds_FILE if the test asks\n"
    "  --initialize_variable_tensor_from_numpy 1\n"
    "                         read the variables' files before updating them\n"
    "  --operator_fbs FILE, --terminate_early\n"
    "                         are taken, and change nothing\n"
    "  --max-memory N, --max-iterations N, --threads N\n"
    "                         as for nnvet run\n"
    "  -h, --help             print this help\n"
    "  -v, --version          print the version\n"
    "\n"
    "Exit status: 0 valid, 1 unpredictable or bad usage, 2 error, 3 could not be run.\n";

// Flags that have no letter.
enum {
  DESCRIPTOR = 256,
  INPUT_FOLDER,
  OUTPUT_FOLDER,
  FIELD,
  LIST_FIELD,
  LEVEL,
  VALIDATE_ONLY,
  EVALUATE,
  WRITE_OUTPUTS,
  READ_VARIABLES,
  DUMP,
  MEMORY_LIMIT,
  ITERATION_LIMIT,
  THREADS,
  NO_EFFECT,
  NOT_IMPLEMENTED,
};

static const struct option known[] = {
    {"test_desc", required_argument, NULL, DESCRIPTOR},
    {"flatbuffer_dir", required_argument, NULL, INPUT_FOLDER},
    {"output_dir", required_argument, NULL, OUTPUT_FOLDER},
    {"tosa_file", required_argument, NULL, FIELD},
    {"ifm_name", required_argument, NULL, LIST_FIELD},
    {"ifm_file", required_argument, NULL, LIST_FIELD},
    {"ofm_name", required_argument, NULL, LIST_FIELD},
    {"ofm_file", required_argument, NULL, LIST_FIELD},
    {"variable_name", required_argument, NULL, LIST_FIELD},
    {"variable_file", required_argument, NULL, LIST_FIELD},
    {"tosa_level", required_argument, NULL, LEVEL},
    {"validate_only", required_argument, NULL, VALIDATE_ONLY},
    {"eval", required_argument, NULL, EVALUATE},
    {"output_tensors", required_argument, NULL, WRITE_OUTPUTS},
    {"precise_mode", required_argument, NULL, 'p'},
    {"initialize_variable_tensor_from_numpy", required_argument, NULL, READ_VARIABLES},
    {"max-memory", required_argument, NULL, MEMORY_LIMIT},
    {"max-iterations", required_argument, NULL, ITERATION_LIMIT},
    {"threads", required_argument, NULL, THREADS},
    // The schema is only for graphs in JSON, and nothing that depends on a failed node ever runs.
    {"operator_fbs", required_argument, NULL, NO_EFFECT},
    {"terminate_early", optional_argument, NULL, NO_EFFECT},
    {"dump_intermediates", required_argument, NULL, DUMP},
    {"loglevel", required_argument, NULL, 'l'},
    {"logfile", required_argument, NULL, 'o'},
    {"debugmask", required_argument, NULL, 'd'},
    {"input_tensor_file", required_argument, NULL, 'i'},
    {"fp_format", required_argument, NULL, NOT_IMPLEMENTED},
    {"custom_op_lib_path", required_argument, NULL, NOT_IMPLEMENTED},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'v'},
    {0},
};

enum { LONGEST_MESSAGE = 96 };

static const struct option *flag_of_letter(int letter) {
  const struct option *flag = known;
  while (flag->val != letter) {
    flag++;
  }
  return flag;
}

static _Noreturn void refuse(const struct option *flag, const char *reason) {
  char message[LONGEST_MESSAGE];
  char letter[] = {' ', '(', '-', (char)flag->val, ')', '\0'};
  snprintf(message, sizeof message, "--%s%s %s", flag->name, flag->val < DESCRIPTOR ? letter : "",
           reason);
  die(message, optarg, SEE_OWN_HELP);
}

static bool is_on(const struct option *flag) {
  size_t length = strlen(optarg);
  if (length == 0 || strspn(optarg, "0123456789") < length) {
    refuse(flag, "takes 0 or 1, not");
  }
  return strspn(optarg, "0") < length;
}

static json_t *split_at_commas(const char *text) {
  json_t *list = checked(json_array());
  do {
    size_t length = strcspn(text, ",");
    json_array_append_new(list, checked(json_stringn_nocheck(text, length)));
    text += length;
  } while (*text++ == ',');
  return list;
}

// An empty value counts as none.
static void take_place(Request *self, const struct option *flag) {
  if (optarg[0] == '\0') {
    return;
  }
  if (flag->val == INPUT_FOLDER) {
    self->input_folder = optarg;
  } else if (flag->val == OUTPUT_FOLDER) {
    self->output_folder = optarg;
  } else {
    json_t *value = flag->val == FIELD ? json_string_nocheck(optarg) : split_at_commas(optarg);
    json_object_set_new(self->overrides, flag->name, checked(value));
  }
}

static bool is_level_8k(const struct option *flag) {
  if (strcmp(optarg, "EIGHTK") != 0 && strcmp(optarg, "NONE") != 0) {
    refuse(flag, "takes NONE or EIGHTK, not");
  }
  return strcmp(optarg, "EIGHTK") == 0;
}

static bool asks_for_nothing(const struct option *flag) {
  return flag->val == NO_EFFECT || (flag->val == DUMP && !is_on(flag)) ||
         (flag->val == 'l' && strcmp(optarg, "NONE") == 0);
}

static void take_flag(Request *self, const struct option *flag) {
  switch (flag->val) {
  case DESCRIPTOR:
    self->descriptor = optarg;
    break;
  case INPUT_FOLDER:
  case OUTPUT_FOLDER:
  case FIELD:
  case LIST_FIELD:
    take_place(self, flag);
    break;
  case LEVEL:
    self->level_8k = is_level_8k(flag);
    break;
  case VALIDATE_ONLY:
    self->validate_only = is_on(flag);
    break;
  case EVALUATE:
    self->evaluate = is_on(flag);
    break;
  case WRITE_OUTPUTS:
    self->write_outputs = is_on(flag);
    break;
  case 'p':
    self->precise = is_on(flag);
    break;
  case READ_VARIABLES:
    self->read_variables = is_on(flag);
    break;
  case MEMORY_LIMIT:
    self->memory_limit = parse_size(optarg, "bad limit on memory");
    break;
  case ITERATION_LIMIT:
    self->iteration_limit = parse_count(optarg, UINT64_MAX, "bad limit on iterations");
    break;
  case THREADS:
    self->threads = (unsigned)parse_count(optarg, NNVET_RUN_MOST_THREADS, "bad number of threads");
    break;
  case 'h':
    fputs(help, stdout);
    exit(EXIT_SUCCESS);
  case 'v':
    printf(PROGRAM_NAME " %s\n", nnvet_version());
    exit(EXIT_SUCCESS);
  default:
    if (!asks_for_nothing(flag)) {
      refuse(flag, "is not implemented, so it cannot be");
    }
  }
}

static const struct option *next_known_flag(int argc, char **argv) {
  int index = -1;
  int letter = getopt_long(argc, argv, ":p:l:o:d:i:hv", known, &index);
  char given[] = {'-', (char)optopt, '\0'};
  if (letter == ':') {
    die("a value must follow", argv[optind - 1], SEE_OWN_HELP);
  }
  if (letter == '?') {
    die("unknown option", optopt > 0 && optopt < DESCRIPTOR ? given : argv[optind - 1],
        SEE_OWN_HELP);
  }
  if (letter == -1) {
    return NULL;
  }
  return index < 0 ? flag_of_letter(letter) : &known[index];
}

// As in the reference model, other arguments are passed over: "--terminate_early 1" has one.
Request read_request(int argc, char **argv) {
  Request self = {
      .descriptor = "desc.json",
      .overrides = checked(json_object()),
      .level_8k = true,
      .evaluate = true,
      .write_outputs = true,
      .memory_limit = NNVET_RUN_MEMORY_LIMIT,
      .iteration_limit = NNVET_RUN_ITERATION_LIMIT,
  };
  const struct option *flag = NULL;
  while ((flag = next_known_flag(argc, argv)) != NULL) {
    take_flag(&self, flag);
  }
  return self;
}
