#include "words/scribe.h"

#include <stdlib.h>

#include "words/escape.h"

bool scribe_open(Scribe *self, Arena *arena) {
  *self = (Scribe){arena};
  self->out = open_memstream(&self->buffer, &self->size);
  arena->exhausted |= !self->out;
  return self->out != NULL;
}

void scribe_close(Scribe *self) {
  fclose(self->out);
  free(self->buffer);
}

const char *take_string(Scribe *self) {
  fputc('\0', self->out);
  self->arena->exhausted |= fflush(self->out) != 0 || ferror(self->out);
  rewind(self->out);
  if (self->arena->exhausted || self->buffer[0] == '\0') {
    return NULL;
  }
  return arena_copy(self->arena, self->buffer, strlen(self->buffer) + 1, 1);
}

const char *take_brief(Scribe *self, Text name) {
  if (name.length <= LONGEST_NAME && is_plain_text(name)) {
    return name.length > 0 ? arena_string(self->arena, name) : NULL;
  }
  write_brief(self->out, name);
  return take_string(self);
}
