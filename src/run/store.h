// Memory for tensors. Fresh pages cost more than most operators do, and malloc hands large blocks
// back to the system, so large tensors take turns in one stretch of huge pages while they fit.
// A tensor is freed after its last use. Floats narrower than float32 take 4 bytes each.
#ifndef NNVET_RUN_STORE_H
#define NNVET_RUN_STORE_H

#include <stddef.h>

enum { VECTOR_ALIGNMENT = 64, SMALL_SIZES = 4 };

typedef struct Piece Piece;

// Empty when zeroed.
typedef struct {
  size_t wanted; // by large tensors, before there was a stretch
  char *stretch;
  Piece *pieces;            // in use, by address
  void *small[SMALL_SIZES]; // lists of free ones, for each number of VECTOR_ALIGNMENT
} Store;

// At a multiple of VECTOR_ALIGNMENT. NULL if the machine has no room.
void *store_take(Store *self, size_t size);
void store_return(Store *self, void *memory, size_t size);
// Once all has been returned.
void store_close(Store *self);

#endif
