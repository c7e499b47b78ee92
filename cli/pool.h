// Runs numbered jobs on all cores, and hands their results over in order.
#ifndef NNVET_CLI_POOL_H
#define NNVET_CLI_POOL_H

#include <stddef.h>

typedef struct {
  size_t count;
  void *context;
  void (*work)(void *context, size_t index);    // on any thread
  void (*deliver)(void *context, size_t index); // in order, and one at a time
} Jobs;

void run_jobs(Jobs jobs);

#endif
