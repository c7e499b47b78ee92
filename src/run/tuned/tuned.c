#include "run/tuned/tuned.h"

#include <stdlib.h>

#include "host/cores.h"
#include "run/machine.h"

// Less work than this takes no longer than waking a thread.
enum { EFFORT_OF_A_SHARE = 1 << 15 };

TunedPath tuned_path_for(const Op *op) {
  static const struct {
    const char *op;
    TunedPath path;
  } paths[] = {
      {"CONV2D", tuned_convolution},
      {"CONV3D", tuned_convolution},
      {"TRANSPOSE_CONV2D", tuned_transposed},
      {"MATMUL", tuned_matmul},
      {"DEPTHWISE_CONV2D", tuned_depthwise},
      {"AVG_POOL2D", tuned_average},
      {"MAX_POOL2D", tuned_maximum},
      {"RESCALE", tuned_rescale},
      {"CLAMP", tuned_clamp},
      {"ADD", tuned_add},
  };
  for (size_t i = 0; op && i < COUNT_OF(paths); i++) {
    if (strcmp(paths[i].op, op->name) == 0) {
      return paths[i].path;
    }
  }
  return NULL;
}

bool can_feed_rescale(TunedPath path) {
  return path == tuned_convolution || path == tuned_transposed || path == tuned_matmul ||
         path == tuned_depthwise;
}

void tuning_choose(Tuning *self, unsigned threads) {
  const char *limit = getenv("NNVET_VECTORS");
  limit = limit ? limit : "";
  self->loops = portable_loops;
  if (strcmp(limit, "portable") != 0) {
    take_avx2_loops(&self->loops);
    if (strcmp(limit, "avx2") != 0) {
      take_avx512_loops(&self->loops);
    }
  }
  self->threads = threads > 0 ? threads : usable_cores();
}

const Loops *loops_for(Step *s) { return &s->machine->tuning.loops; }

unsigned shares_for(Step *s, size_t jobs, uint64_t effort) {
  uint64_t worth = effort / EFFORT_OF_A_SHARE;
  size_t shares = at_most(at_most(s->machine->tuning.threads, MOST_SHARES), jobs);
  shares = worth < shares ? (size_t)worth : shares;
  return shares > 1 ? (unsigned)shares : 1;
}

bool share_out(Step *s, Task task) { return workers_run(&s->machine->tuning.workers, task); }
