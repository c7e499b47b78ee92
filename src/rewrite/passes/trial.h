// Trial fixes a copy of a model, to see what would come of it.
#ifndef NNVET_REWRITE_PASSES_TRIAL_H
#define NNVET_REWRITE_PASSES_TRIAL_H

#include "rewrite/passes/fixer.h"

typedef struct {
  HeapArena memory;
  Document document;
  Findings changes;
  Fixer fixer;
} Trial;

// The trial's fixer gets the settings of `like`. It must stay where it is, and be closed even if
// this returns false, for want of memory.
bool open_trial(Trial *self, const Model *model, const Fixer *like);
// Takes a zeroed one too. Exhausts `arena` if the trial's memory ran out.
void close_trial(Trial *self, Arena *arena);

// How many rounds of the passes a trial may take that nobody has asked for. 0 means that the model
// is too large for one.
size_t affordable_rounds(const Model *model);

#endif
