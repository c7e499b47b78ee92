// Faster ways to the results of the plain kernels. A tuned path reports nothing: it returns false
// to decline a node, perhaps after writing part of the result, and the plain kernel then runs.
#ifndef NNVET_RUN_TUNED_TUNED_H
#define NNVET_RUN_TUNED_TUNED_H

#include "run/step.h"
#include "run/tuned/loops.h"
#include "run/tuned/workers.h"

typedef bool (*TunedPath)(Step *s);

// NULL if there is none.
TunedPath tuned_path_for(const Op *op);

bool tuned_convolution(Step *s);
bool tuned_transposed(Step *s);
bool tuned_matmul(Step *s);
bool tuned_depthwise(Step *s);
bool tuned_average(Step *s);
bool tuned_maximum(Step *s);
bool tuned_rescale(Step *s);
bool tuned_clamp(Step *s);
bool tuned_add(Step *s);

// Runs a node with a result of i32, and the RESCALE that alone reads it, as one (rescale.h). Only
// the RESCALE's result needs room.
typedef struct Rescale Rescale;
bool can_feed_rescale(TunedPath path);
bool tuned_with_rescale(TunedPath path, Step *s, Step *rescale);

// What a machine keeps for them.
typedef struct {
  Loops loops;
  unsigned threads;
  Workers *workers;
} Tuning;

// Before each run. No threads means one for each core.
void tuning_choose(Tuning *self, unsigned threads);

const Loops *loops_for(Step *s);
// How many threads the jobs are worth. The effort is about one for each element that is written.
unsigned shares_for(Step *s, size_t jobs, uint64_t effort);
bool share_out(Step *s, Task task);

static inline size_t at_most(size_t count, size_t most) { return count < most ? count : most; }
static inline size_t parts_of(size_t count, size_t part) { return (count + part - 1) / part; }

#endif
