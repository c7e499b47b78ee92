#include "analyses/calls.h"

// Each level of calls can multiply the count, which must stay finite.
static const double MOST_CALLS = 1e15;

typedef struct {
  const Model *model;
  double *calls;
  size_t *callers; // of each graph, those that have not been counted yet
  uint32_t *ready; // the graphs that have no such caller
  uint32_t ready_count;
  uint32_t caller;
} Counter;

uint32_t called_graph(const Model *model, const Node *node, uint32_t attribute) {
  const Attribute *own = &node->attributes[attribute];
  bool calls = node->options == OPTIONS_PRESENT && field_names_graphs(own->field) &&
               !field_is_list(own->field) && node_sets_attribute(node, attribute) &&
               (uint64_t)own->integer < model->graph_count;
  return calls ? (uint32_t)own->integer : NO_INDEX;
}

static void note_caller(Counter *self, uint32_t callee) { self->callers[callee]++; }

static void add_calls(Counter *self, uint32_t callee) {
  double sum = self->calls[callee] + self->calls[self->caller];
  self->calls[callee] = sum < MOST_CALLS ? sum : MOST_CALLS;
  if (--self->callers[callee] == 0) {
    self->ready[self->ready_count++] = callee;
  }
}

static void visit_calls(Counter *self, uint32_t caller, void (*visit)(Counter *, uint32_t)) {
  const Graph *graph = &self->model->graphs[caller];
  self->caller = caller;
  for (const Node *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
    for (uint32_t i = 0; i < node->attribute_count; i++) {
      uint32_t callee = called_graph(self->model, node, i);
      if (callee != NO_INDEX) {
        visit(self, callee);
      }
    }
  }
}

const double *count_calls(const Model *model, Arena *arena) {
  uint32_t count = model->graph_count;
  Counter self = {model, arena_take_zeroed(arena, count, sizeof *self.calls),
                  arena_take_zeroed(arena, count, sizeof *self.callers),
                  arena_take(arena, count, sizeof *self.ready)};
  if (!self.calls || !self.callers || !self.ready) {
    return NULL;
  }
  for (uint32_t graph = 0; graph < count; graph++) {
    visit_calls(&self, graph, note_caller);
  }
  for (uint32_t graph = 0; graph < count; graph++) {
    if (self.callers[graph] == 0) {
      self.calls[graph] = !model->graphs[graph].is_function;
      self.ready[self.ready_count++] = graph;
    }
  }
  for (uint32_t next = 0; next < self.ready_count; next++) {
    visit_calls(&self, self.ready[next], add_calls);
  }
  // Those that are left are part of a recursion, or called by one.
  for (uint32_t graph = 0; graph < count; graph++) {
    self.calls[graph] = self.callers[graph] > 0 ? 1 : self.calls[graph];
  }
  return self.calls;
}
