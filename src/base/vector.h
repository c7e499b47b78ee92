// An array in the arena that doubles as it grows. The zeroed vector is empty.
#ifndef NNVET_BASE_VECTOR_H
#define NNVET_BASE_VECTOR_H

#include "base/arena.h"

typedef struct {
  void *items;
  size_t count;
  size_t capacity;
} Vector;

// Both return false if memory ran out. The first makes room for so many items in all.
bool vector_reserve(Vector *self, Arena *arena, size_t count, size_t item_size);

static inline bool vector_push(Vector *self, Arena *arena, const void *items, size_t count,
                               size_t item_size) {
  size_t total = self->count + count;
  if (total > self->capacity && !vector_reserve(self, arena, total, item_size)) {
    return false;
  }
  if (count > 0 && self->items) {
    memcpy((char *)self->items + self->count * item_size, items, count * item_size);
  }
  self->count = total;
  return true;
}

#endif
