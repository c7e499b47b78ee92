#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "rewrite.h"
#include "terminal.h"

// "NAME=1,96,96,1", where the name may hold "=" itself. People also write "[1, 96]" and "1x96".
static nnvet_input_shape parse_input_shape(const char *given) {
  const char *equals = strrchr(given, '=');
  const char *next = equals ? equals + 1 : given;
  int64_t *sizes = checked(calloc(strlen(next) + 1, sizeof *sizes));
  nnvet_input_shape shape = {equals ? checked(strndup(given, (size_t)(equals - given))) : NULL, 0,
                             sizes};
  next += strspn(next, "[( ");
  while (isdigit((unsigned char)*next)) {
    char *end = NULL;
    errno = 0;
    sizes[shape.rank++] = strtoll(next, &end, 10);
    next = errno ? "?" : end + strspn(end, " ");
    next += *next == ',' || *next == 'x';
    next += strspn(next, " ");
  }
  if (next[strspn(next, "]) ")] != '\0') {
    die("bad input shape", given, "write NAME=1,96,96,1, with a number for each size");
  }
  return shape;
}

int fix_command(int argc, char **argv) {
  static const struct option known[] = {
      REWRITE_FLAGS,
      {"unsafe", no_argument, NULL, 'U'},
      {"input-shape", required_argument, NULL, 'S'},
      {0},
  };
  Rewrite job = rewrite_new(argc);
  nnvet_input_shape *shapes = checked(calloc((size_t)argc, sizeof *shapes));
  size_t count = 0;
  bool unsafe = false;
  for (int flag = 0; (flag = next_own_flag(&job, argc, argv, known)) != -1;) {
    if (flag == 'S') {
      shapes[count++] = parse_input_shape(optarg);
    }
    unsafe |= flag == 'U';
  }
  rewrite_open(&job, argc, argv);
  if (!nnvet_edit_fix(job.edit, job.options, unsafe, shapes, count)) {
    die("cannot fix", job.input, nnvet_edit_error(job.edit));
  }
  for (size_t i = 0; i < count; i++) {
    free((void *)shapes[i].name);
    free((void *)shapes[i].shape);
  }
  free(shapes);
  return (int)rewrite_finish(&job);
}
