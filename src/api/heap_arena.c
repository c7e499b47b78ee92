#include "api/heap_arena.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { FIRST_BLOCK_SIZE = 16 << 10, LARGEST_BLOCK_SIZE = 4 << 20, HUGE_PAGE_SIZE = 2 << 20 };

struct Block {
  Block *previous;
  _Alignas(ARENA_ALIGNMENT) uint8_t bytes[];
};

// With small pages, a large graph spends a third of its time on page faults. May enlarge `size`.
static Block *allocate_block(size_t *size) {
#if defined(MADV_HUGEPAGE) && !defined(NNVET_SANITIZE)
  if (*size >= HUGE_PAGE_SIZE && *size < SIZE_MAX / 2) {
    size_t whole = (sizeof(Block) + *size + HUGE_PAGE_SIZE - 1) / HUGE_PAGE_SIZE * HUGE_PAGE_SIZE;
    Block *block = aligned_alloc(HUGE_PAGE_SIZE, whole);
    if (block) {
      madvise(block, whole, MADV_HUGEPAGE);
    }
    *size = whole - sizeof(Block);
    return block;
  }
#endif
  return malloc(sizeof(Block) + *size);
}

static bool grow(Arena *arena, size_t needed) {
  HeapArena *self = (HeapArena *)arena;
#ifdef NNVET_SANITIZE
  // A block for each request lets the sanitizer see its bounds.
  size_t size = needed;
#else
  size_t size = needed > self->next_size ? needed : self->next_size;
#endif
  Block *block = allocate_block(&size);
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
