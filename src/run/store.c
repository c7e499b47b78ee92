#include "run/store.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

#ifdef NNVET_SANITIZE
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#endif

enum { SMALLEST_PIECE = 64 << 10, HUGE_PAGE_SIZE = 2 << 20, STRETCH_SIZE = 32 << 20 };

struct Piece {
  Piece *next;
  size_t size; // of its bytes
  _Alignas(VECTOR_ALIGNMENT) char bytes[];
};

static void *aligned(size_t alignment, size_t size) {
  void *memory = NULL;
  return posix_memalign(&memory, alignment, size) == 0 ? memory : NULL;
}

// Pages that no piece has reached take up no memory.
static char *new_stretch(void) {
  char *stretch = aligned(HUGE_PAGE_SIZE, STRETCH_SIZE);
  if (stretch) {
#ifdef MADV_HUGEPAGE
    madvise(stretch, STRETCH_SIZE, MADV_HUGEPAGE);
#endif
    ASAN_POISON_MEMORY_REGION(stretch, STRETCH_SIZE);
  }
  return stretch;
}

// A gap follows each piece, so that the sanitizer sees an overrun.
static size_t footprint(size_t size) {
  return sizeof(Piece) + (size / VECTOR_ALIGNMENT + 2) * VECTOR_ALIGNMENT;
}

static void *first_fit(Store *self, size_t size) {
  char *start = self->stretch;
  Piece **link = &self->pieces;
  for (; *link && (size_t)((char *)*link - start) < footprint(size); link = &(*link)->next) {
    start = (char *)*link + footprint((*link)->size);
  }
  if ((size_t)(self->stretch + STRETCH_SIZE - start) < footprint(size)) {
    return NULL;
  }
  ASAN_UNPOISON_MEMORY_REGION(start, sizeof(Piece) + size);
  Piece *piece = (void *)start;
  piece->next = *link;
  piece->size = size;
  *link = piece;
  return piece->bytes;
}

void *store_take(Store *self, size_t size) {
  bool suits = size >= SMALLEST_PIECE && size < STRETCH_SIZE;
  if (suits && !self->stretch) {
    self->stretch = new_stretch();
  }
  void *memory = suits && self->stretch ? first_fit(self, size) : NULL;
  return memory ? memory : aligned(VECTOR_ALIGNMENT, size);
}

void store_return(Store *self, void *memory) {
  if (!self->stretch || (uintptr_t)memory - (uintptr_t)self->stretch >= STRETCH_SIZE) {
    free(memory);
    return;
  }
  Piece **link = &self->pieces;
  while ((*link)->bytes != memory) {
    link = &(*link)->next;
  }
  Piece *piece = *link;
  *link = piece->next;
  ASAN_POISON_MEMORY_REGION(piece, sizeof(Piece) + piece->size);
}

void store_close(Store *self) {
  free(self->stretch);
  *self = (Store){0};
}
