#include "base/vector.h"

bool vector_reserve(Vector *self, Arena *arena, size_t count, size_t item_size) {
  if (count <= self->capacity) {
    return true;
  }
  size_t capacity = count > 2 * self->capacity ? count : 2 * self->capacity;
  void *larger = arena_take(arena, capacity, item_size);
  if (!larger) {
    return false;
  }
  if (self->count > 0) {
    memcpy(larger, self->items, self->count * item_size);
  }
  self->items = larger;
  self->capacity = capacity;
  return true;
}
