// A program that links it may name the allocation in REFUSE_ALLOCATION. It needs glibc, and must
// not be instrumented, since the sanitizers allocate as they start.
#include "failing_heap.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef NNVET_SANITIZE
#define REAL_HEAP "__interceptor_"
#else
#define REAL_HEAP "__libc_"
#endif

void *real_malloc(size_t size) __asm__(REAL_HEAP "malloc");
void *real_calloc(size_t count, size_t size) __asm__(REAL_HEAP "calloc");
void *real_realloc(void *memory, size_t size) __asm__(REAL_HEAP "realloc");
void *real_memalign(size_t alignment, size_t size) __asm__(REAL_HEAP "memalign");

static atomic_size_t made;
static size_t refused;

void refuse_allocation(size_t number) {
  made = 0;
  refused = number;
}

bool allocation_was_refused(void) { return refused > 0 && made >= refused; }

__attribute__((constructor)) static void read_environment(void) {
  const char *number = getenv("REFUSE_ALLOCATION");
  refuse_allocation(number ? strtoul(number, NULL, 10) : 0);
}

// This tells a caller from outside that it has tried them all.
__attribute__((destructor)) static void tell_if_not_reached(void) {
  static const char message[] = "not reached\n";
  if (refused > made && write(STDERR_FILENO, message, sizeof message - 1) < 0) {
    abort();
  }
}

static bool may_allocate(void) {
  bool allowed = ++made != refused;
  errno = allowed ? errno : ENOMEM;
  return allowed;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)

void *malloc(size_t size) { return may_allocate() ? real_malloc(size) : NULL; }

void *calloc(size_t count, size_t size) { return may_allocate() ? real_calloc(count, size) : NULL; }

void *realloc(void *memory, size_t size) {
  return may_allocate() ? real_realloc(memory, size) : NULL;
}

int posix_memalign(void **memory, size_t alignment, size_t size) {
  void *taken = may_allocate() ? real_memalign(alignment, size) : NULL;
  *memory = taken ? taken : *memory;
  return taken ? 0 : ENOMEM;
}

// AddressSanitizer's own two do not call malloc.
char *strndup(const char *text, size_t most) {
  size_t length = strnlen(text, most);
  char *copy = calloc(length + 1, 1);
  return copy ? memcpy(copy, text, length) : NULL;
}

char *strdup(const char *text) { return strndup(text, strlen(text)); }

#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
