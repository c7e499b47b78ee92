#include "rewrite/passes/extraction.h"

#include "rewrite/document/typed.h"

typedef struct {
  Document *document;
  EditGraph *graph;
  const Cut *cut;
  const Checks *checks;
  bool *had_contents;  // of each value, before any node was erased
  bool keeps_computed; // a finding is about an operand that is no constant, so none is made one
  Vector kept_graphs;
  uint32_t *graph_numbers;
} Cutter;

static int64_t renumber_callee(Cutter *self, int64_t index) {
  if (index < 0 || index >= (int64_t)self->document->graphs.count) {
    return index;
  }
  if (self->graph_numbers[index] == NO_INDEX) {
    self->graph_numbers[index] = (uint32_t)self->kept_graphs.count;
    vector_push(&self->kept_graphs, self->document->arena, &(uint32_t){(uint32_t)index}, 1,
                sizeof(uint32_t));
  }
  return self->graph_numbers[index];
}

static void renumber_callees(Cutter *self, Node *node) {
  Arena *arena = self->document->arena;
  Attribute *attributes =
      arena_copy(arena, node->attributes, node->attribute_count, sizeof *attributes);
  for (uint32_t i = 0; attributes && i < node->attribute_count; i++) {
    Attribute *option = &attributes[i];
    if (!field_names_graphs(option->field) || !node_sets_attribute(node, i)) {
      continue;
    }
    if (!field_is_list(option->field)) {
      option->integer = renumber_callee(self, option->integer);
      continue;
    }
    Array list = *option->list;
    uint8_t *bytes = arena_take(arena, (size_t)list.count + 1, sizeof(int32_t));
    for (size_t item = 0; bytes && item < list.count; item++) {
      uint8_t number[sizeof(uint64_t)];
      store_u64(number, (uint64_t)renumber_callee(self, array_integer(list, item)));
      memcpy(bytes + sizeof(int32_t) * item, number, sizeof(int32_t));
    }
    list.bytes = bytes;
    option->list = arena_copy(arena, &list, 1, sizeof list);
  }
  node->attributes = attributes;
}

// Returns the names that the called graphs capture.
static Names keep_called_graphs(Cutter *self) {
  Names captured = {0};
  renumber_callee(self, self->cut->graph);
  for (size_t i = 0; i < self->kept_graphs.count && !self->document->arena->exhausted; i++) {
    const EditGraph *graph =
        graph_of(self->document, ((const uint32_t *)self->kept_graphs.items)[i]);
    for (NodeId id = graph->first; id != NO_INDEX; id = node_of(graph, id)->next) {
      Node *node = &node_of(graph, id)->node;
      if (node->options == OPTIONS_PRESENT && calls_graphs(node)) {
        renumber_callees(self, node);
      }
    }
    for (ValueId id = 0; i > 0 && id < graph->values.count; id++) {
      if (value_of(graph, id)->declared.captured) {
        names_set(&captured, self->document->arena, value_of(graph, id)->declared.name, id);
      }
    }
  }
  return captured;
}

// The interface, the signatures and blocks that are gone no longer hold any value.
static void release_values(EditGraph *graph, const Names *captured) {
  for (LinkId id = 0; id < graph->links.count; id++) {
    const Link *link = link_of(graph, id);
    bool of_node = is_operand_link(link);
    bool still_captured =
        link->kind == LINK_BY_NAME &&
        names_get(captured, value_of(graph, link->value)->declared.name) != NO_INDEX;
    if (!of_node && link->kind != LINK_SCALES && !still_captured) {
      move_link(graph, id, ABSENT_VALUE);
    }
  }
  graph->inputs.count = 0;
  graph->outputs.count = 0;
}

// Counts what is known of a value's type and shape.
static int32_t knowledge_in(const Facts *facts) {
  int32_t count = (facts->element != ELEMENT_UNKNOWN) + (facts->rank != UNKNOWN_RANK);
  for (int32_t axis = 0; axis < facts->rank; axis++) {
    count += facts->extents[axis] != UNKNOWN_EXTENT;
  }
  return count;
}

// Terms end with their check, so only the numbers are taken.
static void add_numbers(Facts *facts, const Facts *sized, Arena *arena) {
  bool fits = sized->rank > 0 && (facts->rank == sized->rank || facts->rank == UNKNOWN_RANK);
  Extent *extents = fits ? arena_take(arena, (size_t)sized->rank, sizeof *extents) : NULL;
  for (int32_t axis = 0; extents && axis < sized->rank; axis++) {
    Extent own = dim(inferred_shape(facts), axis).encoded;
    extents[axis] =
        !extent_known(own) && extent_known(sized->extents[axis]) ? sized->extents[axis] : own;
  }
  if (extents) {
    facts->extents = extents;
    facts->rank = sized->rank;
  }
}

static Facts facts_of(const Cutter *self, ValueId id) {
  const Facts *own = inferred_of(&self->checks->ordinary, self->graph, id);
  const Facts *other = inferred_of(&self->checks->spare, self->graph, id);
  Facts facts = knowledge_in(other) > knowledge_in(own) ? *other : *own;
  if (facts.element != ELEMENT_UNKNOWN) {
    add_numbers(&facts, inferred_of(&self->checks->sized, self->graph, id), self->document->arena);
  }
  return facts;
}

// The runtime would have given it this type in the whole model.
static void adopt_checked_type(const Cutter *self, EditValue *value, Facts inferred) {
  Shape shape = inferred_shape(&inferred);
  bool differs =
      known(element_count(shape)) && shapes_differ(shape, stored_shape(&value->declared));
  bool retyped = inferred.element != ELEMENT_UNKNOWN && inferred.element != value->declared.element;
  if (differs || retyped || self->document->header.dialect->declarations_optional) {
    value->declared = with_inferred_type(&inferred, value->declared, self->document->arena);
  }
}

static void feed(Cutter *self, ValueId id, bool may_be_constant) {
  EditValue *value = value_of(self->graph, id);
  value->declared.captured = false;
  value->declared.capture = 0;
  // A value that had no source has none here either, since that is its fault.
  if (!self->had_contents[id] || has_contents(self->graph, id)) {
    return;
  }
  Facts inferred = facts_of(self, id);
  adopt_checked_type(self, value, inferred);
  Value fixed = with_inferred_type(&inferred, value->declared, self->document->arena);
  if (may_be_constant && store_known_contents(&inferred, &fixed, self->document->arena)) {
    value->declared = fixed;
  } else {
    add_to_interface(self->graph, LINK_GRAPH_INPUT, id);
  }
}

static void add_inputs(Cutter *self) {
  EditGraph *graph = self->graph;
  for (size_t i = 0; i < self->cut->from_count; i++) {
    if (value_of(graph, self->cut->from[i])->uses != NO_INDEX) {
      feed(self, self->cut->from[i], false);
    }
  }
  for (NodeId id = graph->first; id != NO_INDEX; id = node_of(graph, id)->next) {
    for (uint32_t i = 0; i < node_operand_count(&node_of(graph, id)->node); i++) {
      Link link = *link_of(graph, node_of(graph, id)->links + i);
      if (value_exists(link.value) && is_read_by_node(&link)) {
        feed(self, link.value, !self->keeps_computed);
      }
    }
  }
  for (ValueId id = 0; id < graph->values.count; id++) {
    if (has_link(graph, id, LINK_BY_NAME)) {
      feed(self, id, false);
    }
  }
}

static void add_output(Cutter *self, ValueId id) {
  if (!value_exists(id) || producer_of(self->graph, id) == NO_INDEX ||
      has_link(self->graph, id, LINK_GRAPH_OUTPUT)) {
    return;
  }
  Value *value = &value_of(self->graph, id)->declared;
  // What is declared stays, since that may be the fault.
  if (value->element == ELEMENT_UNKNOWN || value->rank == UNKNOWN_RANK) {
    Facts inferred = facts_of(self, id);
    Value typed = with_inferred_type(&inferred, *value, self->document->arena);
    typed.element = value->element == ELEMENT_UNKNOWN ? typed.element : value->element;
    *value = typed;
  }
  add_to_interface(self->graph, LINK_GRAPH_OUTPUT, id);
}

static void add_outputs(Cutter *self) {
  EditGraph *graph = self->graph;
  for (size_t i = 0; i < self->cut->to_count; i++) {
    add_output(self, self->cut->to[i]);
  }
  for (NodeId id = graph->first; id != NO_INDEX && self->cut->to_count == 0;
       id = node_of(graph, id)->next) {
    for (uint32_t i = 0; i < node_of(graph, id)->node.result_count; i++) {
      ValueId result = result_of(graph, id, i);
      if (value_exists(result) && !value_of(graph, result)->declared.variable &&
          (value_of(graph, result)->uses == NO_INDEX ||
           was_output(&self->checks->ordinary, graph, result))) {
        add_output(self, result);
      }
    }
  }
}

static bool demands_constant(const Analysis *checked, const Cut *cut, const bool *selected) {
  for (const Finding *finding = checked->findings.first; finding; finding = finding->next) {
    Place place = place_in_document(checked, finding->place);
    if (place.graph == cut->graph && place.node != NO_INDEX && selected[place.node] &&
        (finding->rule->traits & WANTS_CONSTANT)) {
      return true;
    }
  }
  return false;
}

void cut_out(Document *document, const Cut *cut, const bool *selected, const Checks *checks) {
  Arena *arena = document->arena;
  EditGraph *graph = graph_of(document, cut->graph);
  Cutter self = {document,
                 graph,
                 cut,
                 checks,
                 arena_take(arena, graph->values.count, sizeof(bool)),
                 demands_constant(&checks->ordinary, cut, selected)};
  self.graph_numbers = arena_take(arena, document->graphs.count, sizeof(uint32_t));
  if (arena->exhausted) {
    return;
  }
  memset(self.graph_numbers, 0xFF, document->graphs.count * sizeof(uint32_t));
  for (ValueId id = 0; id < graph->values.count; id++) {
    self.had_contents[id] = has_contents(graph, id);
  }
  for (NodeId id = 0; id < graph->nodes.count; id++) {
    if (!selected[id] && !node_of(graph, id)->erased) {
      erase_node(graph, id);
    }
  }
  Names captured = keep_called_graphs(&self);
  release_values(graph, &captured);
  add_inputs(&self);
  add_outputs(&self);
  // The second round is for the scales of what the first has erased.
  for (ValueId step = 0; step < 2 * graph->values.count; step++) {
    erase_value_typed(graph, (ValueId)(step % graph->values.count));
  }
  for (uint32_t code = 0; code < document->opcodes.count; code++) {
    opcode_of(document, code)->spare = false;
  }
  graph->quirks = 0;
  document->header.signature_count = 0;
  document->header.metadata_count = 0;
  document->kept_graphs = self.kept_graphs.items;
  document->kept_graph_count = (uint32_t)self.kept_graphs.count;
}

static bool is_kept(const Document *document, const Analysis *excerpt, Place place) {
  if (place.graph == NO_INDEX || !excerpt->value_places[place.graph]) {
    return false;
  }
  const EditGraph *graph = graph_of(document, place.graph);
  return place.node != NO_INDEX ? !node_of(graph, place.node)->erased
                                : place.value != NO_INDEX && !value_of(graph, place.value)->erased;
}

bool claim_rule(Names *rules, Arena *arena, const Finding *finding) {
  const Op *owner = rule_owner(finding->op, finding->rule);
  NumberKey key = {{(uintptr_t)finding->rule, (uintptr_t)(owner ? owner->name : NULL)}};
  return names_claim_key(rules, arena, key, 0) == NO_INDEX;
}

Names broken_rules(const Findings *findings, Arena *arena) {
  Names rules = {0};
  for (const Finding *finding = findings->first; finding; finding = finding->next) {
    claim_rule(&rules, arena, finding);
  }
  return rules;
}

void note_lost_fault(Findings *changes, const Finding *fault) {
  static const Rule lost = {"fault-lost", .severity = WARNING};
  const Op *owner = rule_owner(fault->op, fault->rule);
  Message message =
      SAY("the excerpt does not break the rule {}{}{}; take in more of the nodes around it",
          arg(owner ? owner->name : ""), arg(owner ? "/" : ""), arg(fault->rule->name));
  findings_add(changes, (Finding){&lost, .place = in_file(), .message = message});
}

void note_added_fault(Findings *changes, Message message) {
  static const Rule added = {"fault-added", .severity = WARNING};
  findings_add(changes, (Finding){&added, .place = in_file(), .message = message});
}

static bool is_untyped(const Value *value) {
  return value->element == ELEMENT_UNKNOWN ||
         (value->container == CONTAINER_TENSOR && value->rank == UNKNOWN_RANK);
}

static size_t count_untyped_ports(const Graph *graph) {
  size_t count = 0;
  for (uint32_t i = 0; i < graph->input_count + graph->output_count; i++) {
    ValueId id = i < graph->input_count ? graph->inputs[i] : graph->outputs[i - graph->input_count];
    count += value_exists(id) && is_untyped(&graph->values[id]);
  }
  return count;
}

// It is the reader that reports those, so no check of a document has them among its findings.
static void note_untyped_ports(const Model *whole, const Model *excerpt, Findings *changes) {
  size_t count = count_untyped_ports(&excerpt->graphs[0]);
  if (whole->dialect->declarations_optional && count > 0 &&
      count_untyped_ports(&whole->graphs[0]) == 0) {
    note_added_fault(changes,
                     SAY("the excerpt breaks the rule graph/untyped, which the model does not: no "
                         "type or rank is known for {} input{s} or output{s}; cut it elsewhere",
                         arg(count)));
  }
}

void note_changed_faults(const Document *document, const Analysis *checked, Findings *changes) {
  Analysis excerpt;
  bool complete = analyse(&excerpt, document, &checked->policy, AS_DECLARED);
  Names rules = broken_rules(&excerpt.findings, document->arena);
  for (const Finding *finding = checked->findings.first; complete && finding;
       finding = finding->next) {
    Place place = place_in_document(checked, finding->place);
    if (finding->severity < WARNING && is_kept(document, &excerpt, place) &&
        claim_rule(&rules, document->arena, finding)) {
      note_lost_fault(changes, finding);
    }
  }
  if (complete && checked->revision.model.graph_count > 0) {
    note_untyped_ports(&checked->revision.model, &excerpt.revision.model, changes);
  }
  analysis_free(&excerpt);
}
