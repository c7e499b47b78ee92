#include "flags.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "terminal.h"

CheckFlags check_flags_new(int argc) {
  size_t room = (size_t)argc + 1;
  return (CheckFlags){
      .targets = checked(calloc(room, sizeof(char *))),
      .ignored = checked(calloc(room, sizeof(char *))),
      .accepted = checked(calloc(room, sizeof(char *))),
      .resolvers = checked(calloc(room, sizeof(char *))),
      .tosa_profiles = checked(calloc(room, sizeof(char *))),
      .tosa_extensions = checked(calloc(room, sizeof(char *))),
  };
}

void check_flags_free(CheckFlags *flags) {
  free(flags->targets);
  free(flags->ignored);
  free(flags->accepted);
  free(flags->resolvers);
  free(flags->tosa_profiles);
  free(flags->tosa_extensions);
}

bool take_check_flag(CheckFlags *flags, int flag) {
  switch (flag) {
  case 't':
    flags->targets[flags->target_count++] = optarg;
    return true;
  case 'i':
    flags->ignored[flags->ignored_count++] = optarg;
    return true;
  case 'c':
    flags->accepted[flags->accepted_count++] = optarg;
    return true;
  case 'r':
    flags->resolvers[flags->resolver_count++] = optarg;
    return true;
  case 'a':
    flags->arena_size = optarg;
    return true;
  case 'p':
    flags->tosa_profiles[flags->tosa_profile_count++] = optarg;
    return true;
  case 'e':
    flags->tosa_extensions[flags->tosa_extension_count++] = optarg;
    return true;
  case 'v':
    flags->tosa_level = optarg;
    return true;
  case 's':
    flags->strict = true;
    return true;
  case 'l':
    flags->lenient = true;
    return true;
  default:
    return false;
  }
}

int next_flag(int argc, char **argv, const char *letters, const struct option *known, int *index) {
  int flag = getopt_long(argc, argv, letters, known, index);
  char letter[] = {'-', (char)optopt, '\0'};
  if (flag == ':') {
    die("a value must follow", argv[optind - 1], SEE_HELP);
  }
  if (flag == '?') {
    die("unknown option", optopt && argv[optind - 1][1] != '-' ? letter : argv[optind - 1],
        SEE_HELP);
  }
  return flag;
}

uint64_t parse_size(const char *text, const char *complaint) {
  static const struct {
    const char *name;
    unsigned shift;
  } units[] = {{"", 0},    {"K", 10},   {"KB", 10}, {"KiB", 10}, {"M", 20},
               {"MB", 20}, {"MiB", 20}, {"G", 30},  {"GB", 30},  {"GiB", 30}};
  char *unit = NULL;
  errno = 0;
  uint64_t count = strtoull(text, &unit, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
  for (size_t i = 0; i < sizeof units / sizeof units[0]; i++) {
    if (isdigit((unsigned char)text[0]) && errno == 0 && strcasecmp(unit, units[i].name) == 0 &&
        count <= UINT64_MAX >> units[i].shift) {
      return count << units[i].shift;
    }
  }
  die(complaint, text, "give bytes, such as 65536, or 64K or 2M");
}

uint64_t parse_count(const char *text, uint64_t most, const char *complaint) {
  char *end = NULL;
  errno = 0;
  uint64_t count = strtoull(text, &end, 10);
  if (!isdigit((unsigned char)text[0]) || *end != '\0') {
    die(complaint, text, "give a whole number");
  }
  if (errno != 0 || count > most) {
    die(complaint, text, "it is too large");
  }
  return count;
}

nnvet_format parse_format(const char *text) {
  if (strcmp(text, "json") != 0 && strcmp(text, "text") != 0) {
    die("unsupported format", text, "use text or json");
  }
  return strcmp(text, "json") == 0 ? NNVET_FORMAT_JSON : text_format_for(stdout);
}

const char *only_operand(int argc, char **argv) {
  if (optind >= argc) {
    die("no model given", NULL, SEE_HELP);
  }
  if (optind + 1 < argc) {
    die("unexpected argument", argv[optind + 1], SEE_HELP);
  }
  return argv[optind];
}
