// Visits a shape's elements in row-major order, and follows them in other tensors.
#ifndef NNVET_RUN_WALK_H
#define NNVET_RUN_WALK_H

#include "run/cells.h"

enum { MOST_TRACKS = 3 };

// Where the current element lies in another tensor, and how that moves along each axis of the walk.
// Steps wrap around, so one that goes backwards is the negated size_t.
typedef struct {
  size_t at;
  size_t steps[MAX_RANK];
} Track;

typedef struct {
  const Cells *over;
  size_t index;
  Extent position[MAX_RANK];
  Track tracks[MOST_TRACKS];
  unsigned track_count;
} Walk;

// A tensor's own layout. An axis of size 1 has no step, so it broadcasts.
Track track_of(const Cells *cells);
// Over `result`, with a track for each of the others that is not NULL. All have one rank.
Walk walk_broadcast(const Cells *result, const Cells *a, const Cells *b, const Cells *c);

static inline bool walk_goes_on(const Walk *self) { return self->index < self->over->count; }

static inline void walk_advance(Walk *self) {
  self->index++;
  for (int32_t axis = self->over->rank - 1; axis >= 0; axis--) {
    bool wraps = ++self->position[axis] == self->over->extents[axis];
    size_t moves = wraps ? 1 - (size_t)self->position[axis] : 1;
    for (unsigned i = 0; i < self->track_count; i++) {
      self->tracks[i].at += moves * self->tracks[i].steps[axis];
    }
    if (!wraps) {
      return;
    }
    self->position[axis] = 0;
  }
}

#endif
