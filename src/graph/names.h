// A hash table from names to indices, in the arena. The zeroed table is empty.
#ifndef NNVET_GRAPH_NAMES_H
#define NNVET_GRAPH_NAMES_H

#include "graph/arena.h"
#include "graph/graph.h"

typedef struct {
  Text name;
  uint32_t index;
  uint32_t hash; // 0 marks a free entry
} NameEntry;

typedef struct {
  NameEntry *entries;
  size_t capacity;
  size_t count;
} Names;

// Returns NO_INDEX for a name that was never set.
uint32_t names_get(const Names *self, Text name);
// Returns the index that the name had, or NO_INDEX.
uint32_t names_set(Names *self, Arena *arena, Text name, uint32_t index);
// Makes room for so many names in all, which spares growing step by step.
bool names_reserve(Names *self, Arena *arena, size_t count);

#endif
