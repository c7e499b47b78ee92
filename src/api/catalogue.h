// Every rule under its public name.
#ifndef NNVET_API_CATALOGUE_H
#define NNVET_API_CATALOGUE_H

#include "check/target.h"

typedef struct {
  const Rule *rule;
  const Op *op;         // NULL for a rule that no single operator owns
  const Target *target; // the default one of the rule's dialect
} Listing;

// Calls `visit` for each rule until it returns true. Returns whether it did.
bool visit_rules(bool (*visit)(Listing listing, void *context), void *context);

// Accepts "ADD/rank", "*/rank" and "rank". The listing's rule is NULL if there is none.
Listing find_rule(const char *name);

#endif
