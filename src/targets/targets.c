#include "targets/targets.h"

#include "dialects/tflite/dialect.h"

static const Target litert = {
    .name = "litert",
    .summary = "LiteRT 2.4.1 with its builtin CPU kernels and no delegate",
    .evidence = "tested against the ai-edge-litert wheel",
    .dialect = &tflite_dialect,
    // Its kernels resize their results, so a stale declared shape still runs.
    .overrides = LIST(Override, {"result-shape", .severity = WARNING}),
};

const Target *const targets[] = {&litert, NULL};

const Target *target_named(const char *name) {
  const Target *const *target = targets;
  while (*target && strcmp((*target)->name, name) != 0) {
    target++;
  }
  return *target;
}

const Target *default_target(const Dialect *dialect) {
  const Target *const *target = targets;
  while (*target && (*target)->dialect != dialect) {
    target++;
  }
  return *target;
}
