// cmocka, with the headers that it expects first.
#ifndef NNVET_TESTS_TESTING_H
#define NNVET_TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

typedef struct {
  uint8_t *bytes;
  size_t size;
} File;

// The caller frees the bytes.
static inline File read_file(const char *path) {
  enum { LARGEST_EXAMPLE = 1 << 16 };
  FILE *stream = fopen(path, "rb");
  assert_non_null(stream);
  File file = {malloc(LARGEST_EXAMPLE)};
  file.size = fread(file.bytes, 1, LARGEST_EXAMPLE, stream);
  fclose(stream);
  assert_in_range(file.size, 1, LARGEST_EXAMPLE - 1);
  return file;
}

#endif
