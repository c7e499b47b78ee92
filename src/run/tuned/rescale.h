// A RESCALE that takes the sums of the node before it piece by piece, while they are in the cache.
// That node's own result is then never stored.
#ifndef NNVET_RUN_TUNED_RESCALE_H
#define NNVET_RUN_TUNED_RESCALE_H

#include "run/tuned/tuned.h"

// The most elements that are scaled at once.
enum { RESCALE_BLOCK = 1024 };

// NULL if the node is to store its sums.
const Rescale *rescale_after(Step *s);
// For `count` elements of the node's result, from `first` on. False declines both nodes.
bool rescale_sums(const Rescale *r, const int32_t *sums, size_t first, size_t count);

#endif
