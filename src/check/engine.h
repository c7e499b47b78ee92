// Checks a model. Freestanding: all memory comes from the findings' arena.
#ifndef NNVET_CHECK_ENGINE_H
#define NNVET_CHECK_ENGINE_H

#include "check/finding.h"

// How deep graphs may call each other.
enum { MAX_CALL_DEPTH = 64 };

typedef struct {
  size_t unchecked;  // nodes whose operator has no rules
  const char *limit; // the limit that stopped the check, or NULL
} Outcome;

// Adds every fault to `findings`, whose policy names a target that reads the model's dialect. If
// the arena is exhausted afterwards, the check is incomplete.
Outcome check_model(const Model *model, Findings *findings);

#endif
