// Times reading and checking one model through the public API.
// Usage: timer bytes|plain|file PATH RUNS, where `plain` is `bytes` with no delegate. Prints the
// median in nanoseconds, and the private memory in KiB.
#include <nnvet/nnvet.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "measuring.h"

static void *read_whole(const char *path, size_t *size) {
  FILE *stream = fopen(path, "rb");
  if (!stream) {
    return NULL;
  }
  fseek(stream, 0, SEEK_END);
  *size = (size_t)ftell(stream);
  rewind(stream);
  void *bytes = malloc(*size);
  *size = fread(bytes, 1, *size, stream);
  fclose(stream);
  return bytes;
}

// Pages of a mapped file belong to the page cache, and are not counted.
static long private_kibibytes(void) { return status_kibibytes("RssAnon:"); }

int main(int argc, char **argv) {
  size_t runs = argc == 4 ? strtoul(argv[3], NULL, 10) : 0;
  if (runs == 0) {
    fputs("usage: timer bytes|plain|file PATH RUNS\n", stderr);
    return EXIT_FAILURE;
  }
  size_t size = 0;
  void *bytes = strcmp(argv[1], "file") != 0 ? read_whole(argv[2], &size) : NULL;
  nnvet_options *options = nnvet_options_new();
  nnvet_options_set_delegates(options, strcmp(argv[1], "plain") != 0);
  double *times = calloc(runs, sizeof *times);
  long before = private_kibibytes();
  long peak = 0;
  bool valid = true;
  for (size_t run = 0; run < runs; run++) {
    double start = nanoseconds(CLOCK_MONOTONIC);
    nnvet_model *model = bytes ? nnvet_model_from_bytes(bytes, size) : nnvet_model_open(argv[2]);
    nnvet_report *report = nnvet_check(model, options);
    valid = nnvet_report_verdict(report) == NNVET_VALID && nnvet_report_unchecked(report) == 0;
    double checked = nanoseconds(CLOCK_MONOTONIC);
    // Memory only grows until it is freed.
    peak = run == 0 ? private_kibibytes() - before : peak;
    double resumed = nanoseconds(CLOCK_MONOTONIC);
    nnvet_report_free(report);
    nnvet_model_free(model);
    times[run] = checked - start + nanoseconds(CLOCK_MONOTONIC) - resumed;
  }
  printf("%.0f %ld\n", median(times, runs), peak);
  free(times);
  free(bytes);
  nnvet_options_free(options);
  fputs(valid ? "" : "timer: the model is not valid, so the time says nothing\n", stderr);
  return valid ? EXIT_SUCCESS : EXIT_FAILURE;
}
