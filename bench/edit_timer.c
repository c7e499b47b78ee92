// Times the replacement of a value, as the graph around it grows and as its uses do.
#include <nnvet/edit.h>
#include <stdlib.h>
#include <time.h>

enum { USES_MOVED = 20000000 };

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// Two equal values stand in the middle of a chain, and the first has the readers.
static nnvet_model *make_model(char **text, long length, long uses) {
  size_t size = 0;
  FILE *out = open_memstream(text, &size);
  if (!out) {
    return NULL;
  }
  fputs("input %x:f32[1]\n", out);
  for (long i = 0; i < length - uses - 2; i++) {
    if (i == (length - uses) / 2) {
      fputs("%first:f32[1] = NEG %x\n%second:f32[1] = NEG %x\n", out);
    }
    fputs("%x:f32[1] = ABS %x\n", out);
  }
  for (long i = 0; i < uses; i++) {
    fputs("%reader:f32[1] = ABS %first\n", out);
  }
  fclose(out);
  return nnvet_model_from_bytes(*text, size);
}

static void measure(long length, long uses) {
  char *text = NULL;
  nnvet_model *model = make_model(&text, length, uses);
  nnvet_edit *edit = model ? nnvet_edit_open(model) : NULL;
  if (!edit) {
    exit(EXIT_FAILURE);
  }
  nnvet_graph *graph = nnvet_edit_graph(edit, 0);
  const nnvet_id pair[] = {nnvet_find_value(graph, "first"), nnvet_find_value(graph, "second")};
  long rounds = USES_MOVED / (uses + 10);
  double start = seconds();
  for (long i = 0; i < rounds; i++) {
    if (!nnvet_replace_uses(graph, pair[i % 2], pair[1 - i % 2], NNVET_NONE)) {
      exit(EXIT_FAILURE);
    }
  }
  printf("| %ld | %ld | %.0f ns |\n", length, uses, (seconds() - start) / (double)rounds * 1e9);
  nnvet_edit_free(edit);
  nnvet_model_free(model);
  free(text);
}

int main(void) {
  puts("| Nodes | Uses | One replacement |\n| --- | --- | --- |");
  for (long length = 1000; length <= 1000000; length *= 10) {
    measure(length, 10);
  }
  measure(1000000, 100);
  measure(1000000, 1000);
  return EXIT_SUCCESS;
}
