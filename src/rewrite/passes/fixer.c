#include "rewrite/passes/fixer.h"

#include "rewrite/remedies.h"

// A change is logged as a finding about the source, whose rule is its kind. The kinds that can
// change numbers or the interface have the severity WARNING.
static const Rule change_kinds[] = {
    {"input-shape", .severity = NOTE},
    {"quantized-dimension", .severity = NOTE},
    {"order", .severity = NOTE},
    {"stale-shape", .severity = NOTE},
    {"stale-type", .severity = NOTE},
    {"folded", .severity = NOTE},
    {"plain-movement", .severity = NOTE},
    {"no-op", .severity = NOTE},
    {"dead-node", .severity = NOTE},
    {"dead-tensor", .severity = NOTE},
    {"dead-operator", .severity = NOTE},
    {"symbolic-shapes", .severity = NOTE},
    {"explicit-pads", .severity = NOTE},
    {"ir-version", .severity = NOTE},
    {"freed-size", .severity = WARNING},
    {"resized-input", .severity = WARNING},
    {"reshaped", .severity = WARNING},
    {"output-type", .severity = WARNING},
    {"requantized", .severity = WARNING},
    {"cast", .severity = WARNING},
    {"signed-interface", .severity = WARNING},
    {"unused-addend", .severity = WARNING},
    {0},
};

const Analysis *analysis_under(Fixer *self, Premise premise) {
  Analysis *analysis = &self->analyses[premise];
  if (!analysis->findings.arena) {
    bool for_target = premise != STORED_SIZES && premise != OPEN_SIZES;
    analyse(analysis, self->document, for_target ? &self->target : &self->reference, premise);
  }
  return analysis;
}

void forget_analyses(Fixer *self) {
  for (size_t i = 0; i < COUNT_OF(self->analyses); i++) {
    analysis_free(&self->analyses[i]);
  }
}

static bool is_in_source(const Model *source, Place place) {
  if (place.graph == NO_INDEX || place.graph >= source->graph_count) {
    return place.graph == NO_INDEX;
  }
  const Graph *graph = &source->graphs[place.graph];
  return (place.node == NO_INDEX || place.node < graph->node_count) &&
         (place.value == NO_INDEX || place.value < graph->value_count);
}

static void log_change(Fixer *self, const Rule *kind, Place place, Message message) {
  self->edits++;
  if (is_in_source(self->document->source, place)) {
    findings_add(self->changes, (Finding){kind, .place = place, .message = message});
  }
}

void note_change(Fixer *self, const char *kind, Place place, Message message) {
  log_change(self, rule_named(change_kinds, kind), place, message);
}

void note_narrowing(Fixer *self, Place place, Message message) {
  static const Rule unasked_input_shape = {"input-shape", .severity = WARNING};
  log_change(self, &unasked_input_shape, place, message);
}

bool is_entry(const Document *document, const EditGraph *graph) {
  for (size_t i = 0; i < graph->inputs.count; i++) {
    ValueId id = link_of(graph, listed_link(&graph->inputs, i))->value;
    if (value_exists(id) && has_link(graph, id, LINK_SIGNATURE_INPUT)) {
      return true;
    }
  }
  return graph == graph_of(document, 0);
}

bool target_reports(Fixer *self, Repair repair) {
  const Finding *finding = analysis_under(self, AS_DECLARED)->findings.first;
  while (finding && finding->rule->repair != repair) {
    finding = finding->next;
  }
  return finding != NULL;
}

bool may_restructure(Fixer *self) {
  return !self->damaged && !self->ties.numbering &&
         analysis_under(self, AS_DECLARED)->outcome.graphs &&
         !(traits_of(&analysis_under(self, AS_DECLARED)->findings) & HIDES_USES);
}

bool is_pure(const EditGraph *graph, NodeId id) {
  const Node *node = &node_of(graph, id)->node;
  const Op *op = node->opcode->op;
  bool pure = op && !op->custom && !op->opaque && node->result_count > 0 && !calls_graphs(node);
  for (uint32_t i = 0; pure && i < node_operand_count(node); i++) {
    ValueId operand = operand_of(graph, id, i);
    const Value *value = value_exists(operand) ? &value_of(graph, operand)->declared : &(Value){0};
    pure = !value->variable && !(type_of_element(value->element) & (RESOURCE | VARIANT));
  }
  return pure;
}

static void sort_graph(Fixer *self, EditGraph *graph) {
  if (!graph->sorted && sort_nodes(graph)) {
    note_change(self, "order", in_graph(graph->index),
                SAY("the nodes are sorted, so that each follows its producers"));
  }
}

static void sort_graphs(Fixer *self) {
  if (!self->ties.numbering && target_reports(self, SORT_NODES)) {
    for (uint32_t i = 0; i < self->document->graphs.count; i++) {
      sort_graph(self, graph_of(self->document, i));
    }
  }
}

static void run_pass(Fixer *self, void (*pass)(Fixer *)) {
  size_t before = self->edits;
  if (!self->document->arena->exhausted) {
    pass(self);
  }
  if (self->edits != before) {
    forget_analyses(self);
  }
}

size_t count_errors(Fixer *self) {
  return analysis_under(self, AS_DECLARED)->findings.counts[ERROR];
}

// NULL if memory runs out.
static EditValue **copy_values(Document *document, Arena *arena) {
  EditValue **copies = arena_take(arena, document->graphs.count, sizeof(EditValue *));
  for (uint32_t i = 0; copies && i < document->graphs.count; i++) {
    const Vector *values = &graph_of(document, i)->values;
    copies[i] = arena_copy(arena, values->items, values->count, sizeof(EditValue));
  }
  document->arena->exhausted |= arena->exhausted;
  return arena->exhausted ? NULL : copies;
}

static void restore_values(const Document *document, EditValue *const *copies) {
  for (uint32_t i = 0; i < document->graphs.count; i++) {
    const EditGraph *graph = graph_of(document, i);
    for (ValueId id = 0; id < graph->values.count; id++) {
      *value_of(graph, id) = copies[i][id];
    }
  }
}

void redeclare_on_trial(Fixer *self, void (*pass)(Fixer *)) {
  HeapArena memory = heap_arena_new();
  EditValue **copies = copy_values(self->document, &memory.arena);
  size_t errors = count_errors(self);
  size_t edits = self->edits;
  Findings *kept = self->changes;
  Findings tried = {kept->arena, .kept_elsewhere = kept->kept};
  self->changes = &tried;
  run_pass(self, pass);
  self->changes = kept;
  if (copies && count_errors(self) > errors) {
    restore_values(self->document, copies);
    self->edits = edits;
    forget_analyses(self);
  } else {
    findings_join(kept, &tried);
  }
  heap_arena_free(&memory);
}

// Each round mends some node or value, so passes that need more rounds undo each other's work.
static size_t most_rounds(const Document *document) {
  enum { ROUNDS_PER_PART = 4, SPARE_ROUNDS = 16 };
  size_t parts = 0;
  for (uint32_t i = 0; i < document->graphs.count; i++) {
    parts += graph_of(document, i)->nodes.count + graph_of(document, i)->values.count;
  }
  return SPARE_ROUNDS + ROUNDS_PER_PART * parts;
}

bool fix_document(Fixer *self) {
  static void (*const safe[])(Fixer *) = {mend_quantized_dimensions,
                                          sort_graphs,
                                          settle_dynamic_sizes,
                                          refresh_declarations,
                                          write_out_pads,
                                          fold_constants,
                                          bypass_copies,
                                          drop_dead_parts,
                                          lower_ir_version};
  static void (*const unsafe[])(Fixer *) = {requantize_joined_inputs, cast_clashing_inputs,
                                            drop_unsigned_interface, drop_unused_addends,
                                            free_pinned_sizes};
  self->ties = ties_of(self->document->source);
  size_t before = SIZE_MAX;
  size_t rounds = self->round_limit > 0 ? self->round_limit : most_rounds(self->document);
  for (size_t left = rounds; left > 0 && self->edits != before; left--) {
    before = self->edits;
    for (size_t i = 0; i < COUNT_OF(safe); i++) {
      run_pass(self, safe[i]);
    }
    for (size_t i = 0; self->unsafe && i < COUNT_OF(unsafe); i++) {
      run_pass(self, unsafe[i]);
    }
  }
  bool has_ended = self->edits == before;
  run_pass(self, declare_symbolic_shapes);
  forget_analyses(self);
  return has_ended;
}
