// Casts ONNX inputs whose float types clash, and widens integers that are too narrow.
//
// A node whose inputs clash has results of no known type, and the next may take its own from a
// weight, so a check sees only the first clash of a chain. The types that the casts bring about are
// followed here, to mend a chain in one round.
#include "formats/format.h"
#include "rewrite/passes/trial.h"
#include "rewrite/remedies.h"

typedef struct {
  Fixer *fixer;
  EditGraph *graph;
  const Graph *checked;
  const Lineage *lineage;
  Value *types;  // for each value of `checked`
  Value *inputs; // of the node at hand
} Caster;

static void cast_inputs(Caster *self, NodeId id, const Node *node, Clash clash) {
  Document *document = self->fixer->document;
  Opcode opcode = opcode_named(document->arena, document->header.dialect,
                               (uint8_t)node->opcode->version, text_of("Cast"));
  for (uint32_t i = 0; i < node->input_count && !document->arena->exhausted; i++) {
    if (is_in_clash(clash, node, self->inputs, i)) {
      convert_input(self->graph, id, i, &opcode,
                    (Value){.rank = UNKNOWN_RANK, .element = clash.element}, "to");
      note_change(self->fixer, "cast", at_node(self->graph->index, id),
                  SAY("a Cast turns input {} from {} into {}", arg(i),
                      arg(element_name(self->inputs[i].element)),
                      arg(element_name(clash.element))));
      self->inputs[i].element = clash.element;
    }
  }
}

// Gives each result of no declared type that of an input with the same type variable.
static void follow_types(Caster *self, const Node *node) {
  for (uint32_t i = 0; i < node->result_count; i++) {
    TypeSet variable = type_variable_at(node, node->input_count + i);
    ValueId id = node_results(node)[i];
    bool is_open = variable && (self->checked->values[id].element == ELEMENT_UNKNOWN ||
                                self->types[id].element == ELEMENT_UNKNOWN);
    for (uint32_t k = 0; is_open && k < node->input_count; k++) {
      if (type_variable_at(node, k) == variable && self->inputs[k].element != ELEMENT_UNKNOWN) {
        self->types[id].element = self->inputs[k].element;
        is_open = false;
      }
    }
  }
}

// A clash counts if the check has reported it, or could not see it for one upstream.
static void cast_in_node(Caster *self, const Analysis *analysis, uint32_t index, bool reported) {
  const Node *node = &self->checked->nodes[index];
  bool was_hidden = false;
  for (uint32_t i = 0; i < node->input_count; i++) {
    ValueId id = node->operands[i];
    self->inputs[i] = value_exists(id) ? self->types[id] : (Value){0};
    was_hidden |= self->inputs[i].element != ELEMENT_UNKNOWN &&
                  inferred_of(analysis, self->graph, self->lineage->values[id])->element !=
                      self->inputs[i].element;
  }
  if (!reported && !(was_hidden && can_cast_inputs(node))) {
    return;
  }
  for (Clash clash = find_clash(self->checked, node, self->inputs);
       clash.element != ELEMENT_UNKNOWN && !self->fixer->document->arena->exhausted;
       clash = find_clash(self->checked, node, self->inputs)) {
    if (is_of_floats(clash) && self->fixer->casting == CASTING_TO_FLOAT32) {
      clash.element = ELEMENT_F32;
    }
    cast_inputs(self, self->lineage->nodes[index], node, clash);
  }
  follow_types(self, node);
}

static void cast_in_graph(Fixer *fixer, const Analysis *analysis, uint32_t index,
                          const bool *reported) {
  const Graph *checked = &analysis->revision.model.graphs[index];
  const Lineage *lineage = &analysis->revision.lineages[index];
  Caster self = {fixer, graph_of(fixer->document, lineage->graph), checked, lineage};
  HeapArena memory = heap_arena_new();
  uint32_t most_inputs = 0;
  for (uint32_t i = 0; i < checked->node_count; i++) {
    most_inputs =
        checked->nodes[i].input_count > most_inputs ? checked->nodes[i].input_count : most_inputs;
  }
  self.types = arena_take(&memory.arena, checked->value_count, sizeof(Value));
  self.inputs = arena_take(&memory.arena, most_inputs, sizeof(Value));
  fixer->document->arena->exhausted |= memory.arena.exhausted;
  for (ValueId id = 0; id < checked->value_count && !memory.arena.exhausted; id++) {
    const Facts *facts = value_facts(&analysis->outcome, index, id);
    self.types[id] = (Value){.element = facts->element, .container = facts->container};
  }
  for (uint32_t i = 0; i < checked->node_count && !fixer->document->arena->exhausted; i++) {
    uint32_t node = node_at_step(&analysis->outcome, index, i);
    cast_in_node(&self, analysis, node, reported[node]);
  }
  heap_arena_free(&memory);
}

// Price is what comes of one way to cast.
typedef struct {
  size_t errors;
  size_t unsafe_changes;
} Price;

static Price try_casting(Fixer *self, const Model *model, Casting casting) {
  Trial trial;
  Price price = {SIZE_MAX, SIZE_MAX};
  if (open_trial(&trial, model, self)) {
    trial.fixer.casting = casting;
    if (fix_document(&trial.fixer) && !trial.memory.arena.exhausted) {
      price = (Price){count_errors(&trial.fixer), trial.changes.counts[WARNING]};
    }
  }
  close_trial(&trial, self->document->arena);
  return price;
}

// A type reaches all later nodes, so only a trial shows whether the target runs it. Where it runs
// both, the odd input is cast, which takes fewer changes. Every runtime has float32.
static Casting choose_casting(Fixer *self, const Model *model) {
  Price own = try_casting(self, model, CASTING_TO_FIRST_COMPUTED);
  Price common = try_casting(self, model, CASTING_TO_FLOAT32);
  bool is_cheaper = own.errors != common.errors ? own.errors < common.errors
                                                : own.unsafe_changes < common.unsafe_changes;
  return is_cheaper ? CASTING_TO_FIRST_COMPUTED : CASTING_TO_FLOAT32;
}

void cast_clashing_inputs(Fixer *self) {
  if (!may_restructure(self)) {
    return;
  }
  const Analysis *analysis = analysis_under(self, AS_DECLARED);
  const Model *model = &analysis->revision.model;
  Arena *arena = self->document->arena;
  bool **reported = arena_take_zeroed(arena, model->graph_count, sizeof(bool *));
  for (const Finding *finding = analysis->findings.first; finding && !arena->exhausted;
       finding = finding->next) {
    if (conversion_for(model, finding) != CAST_INPUTS) {
      continue;
    }
    if (self->casting == CASTING_UNDECIDED) {
      self->casting = choose_casting(self, model);
    }
    bool **nodes = &reported[finding->place.graph];
    *nodes = *nodes ? *nodes
                    : arena_take_zeroed(arena, model->graphs[finding->place.graph].node_count,
                                        sizeof(bool));
    if (*nodes) {
      (*nodes)[finding->place.node] = true;
    }
  }
  for (uint32_t i = 0; i < model->graph_count && !arena->exhausted; i++) {
    if (reported[i]) {
      cast_in_graph(self, analysis, i, reported[i]);
    }
  }
}
