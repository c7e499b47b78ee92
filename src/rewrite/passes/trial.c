#include "rewrite/passes/trial.h"

// Counted in nodes and values for each round.
enum { TRIAL_EFFORT = 400000, FEWEST_ROUNDS = 4 };

bool open_trial(Trial *self, const Model *model, const Fixer *like) {
  *self = (Trial){heap_arena_new()};
  self->changes = (Findings){&self->memory.arena};
  self->fixer = (Fixer){.document = &self->document,
                        .changes = &self->changes,
                        .reference = like->reference,
                        .target = like->target,
                        .unsafe = like->unsafe,
                        .damaged = like->damaged,
                        .made_static = like->made_static,
                        .round_limit = like->round_limit};
  return document_open(&self->document, model, &self->memory.arena);
}

void close_trial(Trial *self, Arena *arena) {
  arena->exhausted |= self->memory.arena.exhausted;
  forget_analyses(&self->fixer);
  heap_arena_free(&self->memory);
}

size_t affordable_rounds(const Model *model) {
  size_t parts = 1;
  for (uint32_t i = 0; i < model->graph_count; i++) {
    parts += (size_t)model->graphs[i].node_count + model->graphs[i].value_count;
  }
  size_t rounds = TRIAL_EFFORT / parts;
  return rounds >= FEWEST_ROUNDS ? rounds : 0;
}
