#include "api/heap_arena.h"

#include <stdlib.h>

enum { FIRST_BLOCK_SIZE = 16 << 10, LARGEST_BLOCK_SIZE = 1 << 20 };

struct Block {
  Block *previous;
  _Alignas(ARENA_ALIGNMENT) uint8_t bytes[];
};

static bool grow(Arena *arena, size_t needed) {
  HeapArena *self = (HeapArena *)arena;
#ifdef NNVET_SANITIZE
  // A block for each request lets the sanitizer see its bounds.
  size_t size = needed;
#else
  size_t size = needed > self->next_size ? needed : self->next_size;
#endif
  Block *block = malloc(sizeof(Block) + size);
  if (!block) {
    return false;
  }
  block->previous = self->blocks;
  self->blocks = block;
  arena->next = block->bytes;
  arena->left = size;
  if (self->next_size < LARGEST_BLOCK_SIZE) {
    self->next_size *= 2;
  }
  return true;
}

HeapArena heap_arena_new(void) { return (HeapArena){{.grow = grow}, NULL, FIRST_BLOCK_SIZE}; }

void heap_arena_free(HeapArena *self) {
  while (self->blocks) {
    Block *previous = self->blocks->previous;
    free(self->blocks);
    self->blocks = previous;
  }
}
