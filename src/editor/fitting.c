// `fix --for`: tries each rewrite on a copy, and keeps those after which the device takes more.
#include "devices/placement.h"
#include "editor/editor.h"
#include "rewrite/passes/trial.h"

// Each rewrite costs a few passes over the model, and one may open the way for another.
enum { MOST_ROUNDS = 3 };

// Standing is a document as the device takes it.
typedef struct {
  HeapArena memory;
  Revision revision;
  Placement placement;
  size_t errors; // for the user's target
} Standing;

static void take_standing(Standing *self, Fixer *fixer, const Device *device) {
  *self = (Standing){heap_arena_new()};
  Arena *arena = &self->memory.arena;
  self->revision = take_snapshot(fixer->document, arena);
  if (!arena->exhausted) {
    PlacementRequest request = {&self->revision.model, device, &(Findings){0}, &(Policy){0}};
    self->placement = place_model(&request, &(Outcome){0}, &(Findings){arena});
  }
  self->errors = count_errors(fixer);
  forget_analyses(fixer);
  fixer->document->arena->exhausted |= arena->exhausted;
}

bool takes_more(const Placement *after, const Placement *before) {
  if (!after->seats || after->refused) {
    return false;
  }
  // Under a limit on partitions, one of many light nodes could displace the one that has the work.
  return before->refused || (after->totals.nodes[ON_CPU] < before->totals.nodes[ON_CPU] &&
                             after->totals.cpu_macs <= before->totals.cpu_macs);
}

// Rewrite 0 makes the batch static and folds what follows. Each other replaces one operator where
// it is on the CPU. A copy has the standing's own numbers. Returns whether it has changed anything.
static bool apply(Fixer *fixer, const Standing *before, size_t rewrite, bool is_copy) {
  size_t edits = fixer->edits;
  const Model *model = &before->revision.model;
  if (rewrite == 0) {
    fix_batches(fixer);
  }
  for (uint32_t index = 0; rewrite > 0 && index < model->graph_count; index++) {
    const Lineage *lineage = &before->revision.lineages[index];
    EditGraph *graph = graph_of(fixer->document, is_copy ? index : lineage->graph);
    for (uint32_t i = 0; i < model->graphs[index].node_count && !graph->document->arena->exhausted;
         i++) {
      if (before->placement.seats[index][i].site == ON_CPU) {
        write_as_plain_movement(fixer, graph, is_copy ? i : lineage->nodes[i], rewrite - 1);
      }
    }
  }
  forget_analyses(fixer);
  if (rewrite == 0 || fixer->edits != edits) {
    fix_document(fixer);
  }
  return fixer->edits != edits;
}

static bool leaves_on_cpu(const Placement *placement, const char *op) {
  const Model *model = placement->model;
  bool found = false;
  for (uint32_t index = 0; index < model->graph_count; index++) {
    for (uint32_t i = 0; i < model->graphs[index].node_count; i++) {
      found |= placement->seats[index][i].site == ON_CPU &&
               text_is(model->graphs[index].nodes[i].opcode->name, op);
    }
  }
  return found;
}

// Rewrite 0 folds what follows from such a node.
static bool reads_shapes(const Model *model) {
  bool found = false;
  for (uint32_t i = 0; i < model->opcode_count; i++) {
    found |= text_is(model->opcodes[i].name, "SHAPE");
  }
  return found;
}

static bool has_dynamic_batch(const Graph *graph) {
  bool found = false;
  for (uint32_t i = 0; i < graph->input_count; i++) {
    const Value *input = value_exists(graph->inputs[i]) ? &graph->values[graph->inputs[i]] : NULL;
    found |= input && input->defaults && only_batch_is_dynamic(input);
  }
  return found;
}

bool may_gain_from_fitting(const Placement *placement) {
  if (placement->totals.nodes[ON_CPU] == 0 && !placement->refused) {
    return false;
  }
  bool may_gain = reads_shapes(placement->model) || has_dynamic_batch(placement->model->graphs);
  for (size_t i = 0; !may_gain && plain_movement_operator(i); i++) {
    may_gain = leaves_on_cpu(placement, plain_movement_operator(i));
  }
  return may_gain && affordable_rounds(placement->model) > 0;
}

static bool would_help(const Fixer *fixer, const Device *device, const Standing *before,
                       size_t rewrite) {
  if (rewrite > 0 && !leaves_on_cpu(&before->placement, plain_movement_operator(rewrite - 1))) {
    return false;
  }
  Trial trial;
  const Arena *arena = &trial.memory.arena;
  bool helps = open_trial(&trial, &before->revision.model, fixer) &&
               apply(&trial.fixer, before, rewrite, true) && !arena->exhausted;
  if (helps) {
    Standing after;
    take_standing(&after, &trial.fixer, device);
    helps = !arena->exhausted && after.errors <= before->errors &&
            takes_more(&after.placement, &before->placement);
    heap_arena_free(&after.memory);
  }
  close_trial(&trial, fixer->document->arena);
  return helps;
}

void fit_to_device(Fixer *fixer, const Device *device) {
  Arena *arena = fixer->document->arena;
  Standing standing;
  take_standing(&standing, fixer, device);
  bool goes_on = may_restructure(fixer) && !fixer->ties.sizes;
  forget_analyses(fixer);
  for (int round = 0; goes_on && round < MOST_ROUNDS; round++) {
    goes_on = false;
    for (size_t rewrite = 0; (rewrite == 0 || plain_movement_operator(rewrite - 1)) &&
                             standing.placement.seats && !arena->exhausted;
         rewrite++) {
      if (would_help(fixer, device, &standing, rewrite)) {
        goes_on = apply(fixer, &standing, rewrite, false);
        heap_arena_free(&standing.memory);
        take_standing(&standing, fixer, device);
      }
    }
  }
  heap_arena_free(&standing.memory);
}
