#include "host/heap_arena.h"

#include <stdlib.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

enum { FIRST_BLOCK_SIZE = 16 << 10, LARGEST_BLOCK_SIZE = 4 << 20, HUGE_PAGE_SIZE = 2 << 20 };

// glibc returns freed memory to the system once it is twice the largest block. With doubling that
// happens after nearly each check, and the next spends up to a third of its time on page faults.
enum { GROWTH = 4 };

struct Block {
  Block *previous;
  _Alignas(ARENA_ALIGNMENT) uint8_t bytes[];
};

// With small pages, a large graph spends a third of its time on page faults.
static Block *allocate_block(size_t size) {
#if defined(MADV_HUGEPAGE) && !defined(NNVET_SANITIZE)
  void *block = NULL;
  if (size >= HUGE_PAGE_SIZE && posix_memalign(&block, HUGE_PAGE_SIZE, sizeof(Block) + size) == 0) {
    madvise(block, size, MADV_HUGEPAGE);
    return block;
  }
#endif
  return malloc(sizeof(Block) + size);
}

static bool grow(Arena *arena, size_t needed) {
  HeapArena *self = (HeapArena *)arena;
#ifdef NNVET_SANITIZE
  // A block for each request lets the sanitizer see its bounds.
  size_t size = needed;
#else
  size_t size = needed > self->next_size ? needed : self->next_size;
#endif
  Block *block = allocate_block(size);
  if (!block) {
    return false;
  }
  block->previous = self->blocks;
  self->blocks = block;
  arena->next = block->bytes;
  arena->left = size;
  if (self->next_size < LARGEST_BLOCK_SIZE) {
    self->next_size *= GROWTH;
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
