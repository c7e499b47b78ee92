// A hash table from names to indices, in the arena. The zeroed table is empty.
#ifndef NNVET_FORMATS_TEXT_NAMES_H
#define NNVET_FORMATS_TEXT_NAMES_H

#include "check/finding.h"

typedef struct {
  Text name;
  uint32_t index;
} NameEntry;

typedef struct {
  NameEntry *entries;
  size_t capacity;
  size_t count;
} Names;

// Returns NO_INDEX for a name that was never set.
uint32_t names_get(const Names *self, Text name);
// `name` must not be empty.
void names_set(Names *self, Arena *arena, Text name, uint32_t index);

#endif
