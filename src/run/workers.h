// A pool of threads that start when they are first needed, and sleep between tasks.
// Threads divide the outputs, never one sum, and a small node stays on one thread.
#ifndef NNVET_RUN_WORKERS_H
#define NNVET_RUN_WORKERS_H

#include <stdbool.h>
#include <stddef.h>

enum { MOST_SHARES = 64 };

// A run of consecutive jobs. Its number tells the work which room is its own.
typedef struct {
  unsigned number;
  size_t begin;
  size_t end;
} JobShare;

typedef struct {
  bool (*work)(const void *context, JobShare share);
  const void *context;
  size_t jobs;
  unsigned shares; // 1 to MOST_SHARES
} Task;

typedef struct Workers Workers;

// Makes the pool if it is NULL. The caller works too, so a thread that cannot be started is merely
// missed. Returns whether the work succeeded for every share.
bool workers_run(Workers **pool, Task task);
void workers_free(Workers **pool);

#endif
