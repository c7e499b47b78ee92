#include "rewrite/promises.h"

#include "rewrite/passes/trial.h"

// Forecast is what `fix` makes of a model with the options of one remedy.
typedef struct {
  Trial trial;
  Names remaining;    // the findings that it still has, by rule and place
  Names new_rules;    // of those that it did not have before
  bool has_ended;     // the fixes came to an end
  bool has_new_error; // or a new unpredictable case
} Forecast;

static NumberKey key_of(const Rule *rule, Place place) {
  return (NumberKey){{(uintptr_t)rule, place.graph, place.node, place.value}};
}

static bool has_key(const Names *names, NumberKey key) {
  return names_get_key(names, key) != NO_INDEX;
}

static void compare_findings(Forecast *self, const Findings *before, const Analysis *after) {
  Arena *arena = &self->trial.memory.arena;
  Names old = {0};
  for (const Finding *finding = before->first; finding; finding = finding->next) {
    names_claim_key(&old, arena, key_of(finding->rule, finding->place), 0);
  }
  for (const Finding *finding = after->findings.first; finding; finding = finding->next) {
    NumberKey key = key_of(finding->rule, place_in_document(after, finding->place));
    names_claim_key(&self->remaining, arena, key, 0);
    if (!has_key(&old, key)) {
      names_claim_key(&self->new_rules, arena, key_of(finding->rule, in_file()), 0);
      self->has_new_error |= finding->severity <= UNPREDICTABLE;
    }
  }
}

static void make_forecast(Forecast *self, Fixer settings, const Model *model,
                          const Findings *findings, Remedy remedy) {
  Fixer *fixer = &self->trial.fixer;
  const Arena *arena = &self->trial.memory.arena;
  settings.unsafe = remedy == REMEDY_UNSAFE;
  settings.round_limit = affordable_rounds(model);
  if (settings.round_limit == 0 || !open_trial(&self->trial, model, &settings)) {
    return;
  }
  if (remedy == REMEDY_INPUT_SHAPE) {
    fix_stored_sizes(fixer);
  }
  Analysis after = {0};
  self->has_ended = fix_document(fixer) && !arena->exhausted &&
                    analyse(&after, fixer->document, findings->policy, AS_DECLARED);
  if (self->has_ended) {
    compare_findings(self, findings, &after);
  }
  analysis_free(&after);
  self->has_ended &= !arena->exhausted;
}

static bool is_cured(const Forecast *self, const Finding *finding, Remedy remedy) {
  Place place = finding->place;
  if (!self->has_ended) {
    return false;
  }
  // Which other errors come to light depends on the sizes that the user gives.
  if (remedy == REMEDY_INPUT_SHAPE) {
    return node_of(graph_of(&self->trial.document, place.graph), place.node)->erased;
  }
  return !self->has_new_error && !has_key(&self->remaining, key_of(finding->rule, place)) &&
         !has_key(&self->new_rules, key_of(finding->rule, in_file()));
}

// These touch only what the finding is about, or wait for sizes that the user gives.
static bool is_certain(const Finding *finding) {
  Repair repair = finding->rule->repair;
  return repair == DROP_UNUSED || repair == SET_INPUT_SHAPE;
}

static void find_stale_operand(Promise *promise, const Trial *trial, Place place, Arena *arena) {
  const Graph *graph = &trial->document.source->graphs[place.graph];
  const Node *node = &graph->nodes[place.node];
  for (uint32_t i = 0; i < node_operand_count(node) && promise->stale_value == ABSENT_VALUE; i++) {
    ValueId id = node->operands[i];
    if (!value_exists(id) || !graph->values[id].defaults) {
      continue;
    }
    Shape shape = stored_shape(&value_of(graph_of(&trial->document, place.graph), id)->declared);
    if (shapes_differ(shape, stored_shape(&graph->values[id]))) {
      shape.extents = arena_copy(arena, shape.extents, (size_t)shape.rank, sizeof(Extent));
      promise->stale_value = shape.extents ? id : ABSENT_VALUE;
      promise->shape = shape;
    }
  }
}

static bool may_be_cured(const Prospects *prospects, const Finding *finding, Remedy remedy) {
  return !finding->promise && (remedy_for(prospects, finding) == remedy ||
                               (remedy == REMEDY_INPUT_SHAPE && may_fold_away(prospects, finding)));
}

static void keep_promises(const Prospects *prospects, const Fixer *settings, Findings *findings,
                          Remedy remedy) {
  Forecast forecast = {0};
  bool has_forecast = false;
  for (Finding *finding = findings->first; finding; finding = finding->next) {
    if (!may_be_cured(prospects, finding, remedy)) {
      continue;
    }
    if (!is_certain(finding) && !has_forecast) {
      make_forecast(&forecast, *settings, prospects->model, findings, remedy);
      has_forecast = true;
    }
    Promise promise = {remedy, ABSENT_VALUE};
    if (is_certain(finding) || is_cured(&forecast, finding, remedy)) {
      if (remedy == REMEDY_SAFE && finding->rule->repair == NO_REPAIR) {
        find_stale_operand(&promise, &forecast.trial, finding->place, findings->arena);
      }
      finding->promise = arena_copy(findings->arena, &promise, 1, sizeof promise);
    }
  }
  close_trial(&forecast.trial, findings->arena);
}

void add_promises(const Model *model, const Target *reference, const Findings *read,
                  Findings *findings) {
  Prospects prospects = prospects_of(model, findings->policy->target, findings);
  Fixer settings = {.reference = {reference},
                    .target = *findings->policy,
                    .damaged = traits_of(read) & (IS_DAMAGE | HIDES_USES)};
  settings.target.sizes = NULL;
  for (Remedy remedy = REMEDY_SAFE; remedy <= REMEDY_INPUT_SHAPE; remedy++) {
    keep_promises(&prospects, &settings, findings, remedy);
  }
}
