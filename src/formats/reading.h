// What every reader shares: its result, and the rules about files.
#ifndef NNVET_FORMATS_READING_H
#define NNVET_FORMATS_READING_H

#include "findings/finding.h"

typedef enum {
  READ_WHOLE,   // there is a graph, though there may be findings too
  READ_DAMAGED, // it is a model, but too damaged to have a graph
  READ_REFUSED, // it is no model, has an unsupported version or passes a limit
} ReadStatus;

typedef struct {
  Model model;
  Findings findings; // its arena holds the model too
  ReadStatus status;
  const char *format; // NULL if it was not recognised
  // Tables can be shared, so a small file can describe a huge graph. This bounds the work.
  uint64_t entries_left;
  Pager *pager; // of the bytes that are to be read, or NULL
} Reading;

enum { ENTRIES_ALWAYS_ALLOWED = 1 << 16 };

extern const Rule file_rules[];

// Reports a fault after which reading goes on.
RARE void reading_report(Reading *self, const char *rule, Place place, Message message);

// Ends reading with one finding in place of the graph and all earlier findings. Only the first call
// has an effect.
RARE void reading_stop(Reading *self, ReadStatus status, const char *rule, Place place,
                       Message message);

static inline bool reading_goes_on(const Reading *self) {
  return self->status == READ_WHOLE && !self->findings.arena->exhausted;
}

// Counts entries against the limit. Returns false once reading has stopped for that.
bool reading_may_visit(Reading *self, uint64_t count);
// Long names may be shared, so hashing one counts against the limit. Past it, the name is empty.
static inline Text reading_metered(Reading *self, Text name) {
  enum { BYTES_PER_ENTRY = 32 };
  return reading_may_visit(self, 1 + name.length / BYTES_PER_ENTRY) ? name : (Text){0};
}
// Counts entries too, and returns room for the entries, or NULL.
void *reading_take(Reading *self, size_t count, size_t entry_size);

#endif
