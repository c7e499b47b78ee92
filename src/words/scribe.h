// Turns what is printed to a stream into strings in an arena, one at a time.
#ifndef NNVET_WORDS_SCRIBE_H
#define NNVET_WORDS_SCRIBE_H

#include <stdio.h>

#include "base/arena.h"

typedef struct {
  Arena *arena;
  FILE *out;
  char *buffer;
  size_t size;
} Scribe;

// Returns false if memory ran out, which the arena then says. The scribe must not move until it is
// closed.
bool scribe_open(Scribe *self, Arena *arena);
void scribe_close(Scribe *self);
// Returns what has been written since the last call. NULL if nothing has, or if memory ran out,
// which the arena then says.
const char *take_string(Scribe *self);
// The same for a name, as write_brief gives it. Nothing else may be waiting.
const char *take_brief(Scribe *self, Text name);

#endif
