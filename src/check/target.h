// A runtime, as an overlay on a dialect. No rule asks which target is on.
#ifndef NNVET_CHECK_TARGET_H
#define NNVET_CHECK_TARGET_H

#include "check/op.h"

typedef struct {
  const char *rule;
  Severity severity;
} Override;

typedef struct {
  const char *name;
  const char *summary;
  const char *evidence; // how its rules are known to be right
  const Dialect *dialect;
  const Override *overrides;
} Target;

#endif
