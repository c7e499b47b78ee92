#include "run/walk.h"

Track track_of(const Cells *cells) {
  Track track = {0};
  size_t step = 1;
  for (int32_t axis = cells->rank - 1; axis >= 0; axis--) {
    track.steps[axis] = cells->extents[axis] == 1 ? 0 : step;
    step *= (size_t)cells->extents[axis];
  }
  return track;
}

Walk walk_broadcast(const Cells *result, const Cells *a, const Cells *b, const Cells *c) {
  Walk walk = {result};
  const Cells *followed[MOST_TRACKS] = {a, b, c};
  for (unsigned i = 0; i < MOST_TRACKS && followed[i]; i++) {
    walk.tracks[walk.track_count++] = track_of(followed[i]);
  }
  return walk;
}
