#include "analyses/coverage.h"

#include "analyses/calls.h"

const Rule coverage_rules[] = {
    {"operator/unaccepted",
     "Under --strict, each node is checked, or has an operator that --accept names.",
     .severity = WARNING,
     .help = "check how the name is spelled; if it is right and your runtime has the operator, "
             "vouch for it with --accept",
     .traits = ABOUT_OPERATOR},
    {0},
};

typedef struct {
  bool *unchecked; // for each node
  bool *obscured;  // for each value: an unchecked node has left its type or its shape unknown
  bool started;
  bool has_obscured_output;
} GraphCoverage;

typedef struct {
  const Model *model;
  const Outcome *outcome;
  GraphCoverage *graphs;
  size_t blind;
} Survey;

static bool is_known(const Facts *value) {
  bool all_known = value->element != ELEMENT_UNKNOWN && value->rank != UNKNOWN_RANK;
  for (int32_t axis = 0; axis < value->rank; axis++) {
    all_known &= value->extents[axis] != UNKNOWN_EXTENT;
  }
  return all_known;
}

static void obscure(Survey *self, uint32_t graph, ValueId id) {
  if (value_exists(id)) {
    self->graphs[graph].obscured[id] |= !is_known(value_facts(self->outcome, graph, id));
  }
}

static bool is_obscured(const GraphCoverage *graph, ValueId id) {
  return value_exists(id) && graph->obscured[id];
}

// The recursion follows calls between graphs, to a depth of MAX_CALL_DEPTH.
// NOLINTBEGIN(misc-no-recursion)
static void survey_graph(Survey *self, uint32_t index, bool fed_blindly, uint32_t depth);

// Returns whether a graph that the node calls gives an obscured value.
static bool survey_callees(Survey *self, const Node *node, bool fed_blindly, uint32_t depth) {
  bool obscures = false;
  for (uint32_t i = 0; i < node->attribute_count && depth < MAX_CALL_DEPTH; i++) {
    uint32_t callee = called_graph(self->model, node, i);
    if (callee != NO_INDEX) {
      survey_graph(self, callee, fed_blindly, depth + 1);
      obscures |= self->graphs[callee].has_obscured_output;
    }
  }
  return obscures;
}

static void survey_node(Survey *self, uint32_t graph, uint32_t index, uint32_t depth) {
  const GraphCoverage *coverage = &self->graphs[graph];
  const Node *node = &self->model->graphs[graph].nodes[index];
  bool fed_blindly = false;
  for (uint32_t i = 0; i < read_count(node); i++) {
    fed_blindly |= is_obscured(coverage, node->operands[read_position(node, i)]);
  }
  self->blind += fed_blindly && !coverage->unchecked[index];
  bool obscures = survey_callees(self, node, fed_blindly, depth);
  obscures |= fed_blindly || coverage->unchecked[index];
  for (uint32_t i = 0; obscures && i < node->result_count; i++) {
    obscure(self, graph, node_results(node)[i]);
  }
}

static void survey_graph(Survey *self, uint32_t index, bool fed_blindly, uint32_t depth) {
  const Graph *graph = &self->model->graphs[index];
  GraphCoverage *coverage = &self->graphs[index];
  if (coverage->started) {
    return;
  }
  coverage->started = true;
  for (ValueId id = 0; fed_blindly && id < graph->value_count; id++) {
    if (settled_role(self->outcome, index, id).is_input || graph->values[id].captured) {
      obscure(self, index, id);
    }
  }
  for (uint32_t i = 0; i < graph->node_count; i++) {
    survey_node(self, index, node_at_step(self->outcome, index, i), depth);
  }
  for (uint32_t i = 0; i < graph->output_count; i++) {
    coverage->has_obscured_output |= is_obscured(coverage, graph->outputs[i]);
  }
}
// NOLINTEND(misc-no-recursion)

size_t count_blind_nodes(const Model *model, const Outcome *outcome, Arena *arena) {
  if (outcome->unchecked == 0 || !outcome->graphs) {
    return 0;
  }
  Survey self = {model, outcome, arena_take(arena, model->graph_count, sizeof(GraphCoverage))};
  for (uint32_t i = 0; self.graphs && i < model->graph_count; i++) {
    self.graphs[i] =
        (GraphCoverage){arena_take_zeroed(arena, model->graphs[i].node_count, sizeof(bool)),
                        arena_take_zeroed(arena, model->graphs[i].value_count, sizeof(bool))};
  }
  if (!self.graphs || arena->exhausted) {
    return 0;
  }
  const Place *places = outcome->unchecked_places.items;
  for (size_t i = 0; i < outcome->unchecked_places.count; i++) {
    self.graphs[places[i].graph].unchecked[places[i].node] = true;
  }
  for (uint32_t i = 0; i < model->graph_count; i++) {
    survey_graph(&self, i, false, 0);
  }
  return self.blind;
}

void report_unaccepted(const Model *model, const Outcome *outcome, Findings *findings) {
  const Place *places = outcome->unchecked_places.items;
  for (size_t i = 0; i < outcome->unchecked_places.count; i++) {
    const Opcode *opcode = model->graphs[places[i].graph].nodes[places[i].node].opcode;
    if (policy_accepts(findings->policy, opcode)) {
      continue;
    }
    Message message = opcode->domain.length > 0
                          ? SAY("nnvet has no rules for {} of the domain {}", arg(opcode->name),
                                arg(opcode->domain))
                          : SAY("nnvet has no rules for this use of {}", arg(opcode->name));
    findings_add(findings, (Finding){coverage_rules, .place = places[i], .message = message});
  }
}
