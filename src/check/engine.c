// The order of a check: structure first, then each node of each graph that can run.
#include "check/checker.h"

enum {
  ITEMS_ALWAYS_ALLOWED = 1 << 27,
  ITEMS_PER_FILE_BYTE = 16,
  REVISITS_ALWAYS_ALLOWED = 1 << 20,
  REVISITS_PER_GRAPH = 8,
};

const Rule *checked_rule(const Checker *checker, const Op *op, const char *name) {
  const Rule *rule = target_rule(checker->target, op, name);
  return rule ? rule : dialect_rule(checker->model->dialect, op, name);
}

bool report(Checker *checker, const char *rule, Place place, Message message) {
  const Rule *found = checked_rule(checker, NULL, rule);
  Finding finding = {found, .caveat = checker->caveat, .place = place, .message = message};
  findings_add(checker->findings, finding);
  Override applied = rule_under(checker->findings->policy, NULL, found);
  return applied.severity == ERROR && !applied.waived;
}

bool may_read(Checker *checker, uint64_t items) {
  if (items > checker->items_allowed - checker->outcome.items_read) {
    checker->outcome.items_read = checker->items_allowed;
    checker->outcome.limit = "its nodes share constants so often that checking would take too long";
    return false;
  }
  checker->outcome.items_read += items;
  return true;
}

static void start_value(Checker *checker, const Value *value, Inferred *inferred) {
  inferred->contents = NULL;
  inferred->resource = NULL;
  inferred->alias = NULL;
  inferred->container = value->container;
  inferred->container_known =
      value->element != ELEMENT_UNKNOWN || !checker->model->dialect->infers_types;
  inferred->type_disputed = false;
  inferred->doubtful = false;
  inferred->from_contents = false;
  inferred->stale_source = ABSENT_VALUE;
  inferred->sized_late = false;
  inferred->quantization_forgotten = inferred->quantization_reported;
  inferred->element = (uint8_t)(inferred->type_reported ? ELEMENT_UNKNOWN : value->element);
  inferred->extents = value->extents;
  inferred->rank = value->rank;
  bool has_source = inferred->is_input || value->constant || value->variable;
  bool has_defaults =
      value->defaults && !(inferred->is_input && checker->target->binding_declarations);
  if (inferred->type_reported || (inferred->producer != NO_INDEX && !has_source)) {
    inferred->rank = UNKNOWN_RANK;
  } else if (has_defaults && (!inferred->is_input || checker->target->fixed_shapes ||
                              only_batch_is_dynamic(value))) {
    inferred->extents = value->defaults;
  } else if (has_defaults && checker->may_assume) {
    inferred->extents = value->defaults;
    checker->assumed = true;
  }
}

// A runtime gives a called graph's inputs the types and shapes of its caller's arguments.
static void bind_arguments(const Graph *graph, GraphState *state, Check *caller, const char *name) {
  bool counts_agree = name && tensor_count(caller, name) == graph->input_count;
  for (uint32_t i = 0; i < graph->input_count; i++) {
    ValueId id = graph->inputs[i];
    if (!value_exists(id) || graph->values[id].constant) {
      continue;
    }
    Tensor argument = counts_agree ? tensor_at(caller, name, i) : (Tensor){unknown_shape()};
    Shape shape = argument.shape;
    state->values[id].element = (uint8_t)element_of_type(argument.type);
    state->values[id].extents = shape.extents;
    state->values[id].rank = shape.rank;
    const Inferred *passed = inferred_operand(caller, argument);
    state->values[id].sized_late = passed && passed->sized_late;
    state->values[id].doubtful = shapes_differ(shape, value_shape(&graph->values[id]));
  }
}

static void add_knowledge(Inferred *inferred, Tensor given, const Inferred *source) {
  if (given.type) {
    inferred->element = (uint8_t)element_of_type(given.type);
    inferred->container =
        (uint8_t)(given.container ? container_of_set(given.container) : CONTAINER_TENSOR);
  }
  if (ranked(given.shape)) {
    inferred->extents = given.shape.extents;
    inferred->rank = given.shape.rank;
  }
  inferred->alias = given.type && is_constant(given) ? given.value : NULL;
  if (source) {
    inferred->contents = source->contents;
    inferred->content_count = source->content_count;
    inferred->doubtful = source->doubtful;
    inferred->from_contents = source->from_contents;
    inferred->varying = source->varying;
  }
}

static void bind_given(const Graph *graph, GraphState *state, Check *caller,
                       const Tensor *arguments) {
  for (uint32_t i = 0; i < graph->input_count; i++) {
    ValueId id = graph->inputs[i];
    if (value_exists(id) && !graph->values[id].constant) {
      add_knowledge(&state->values[id], arguments[i], inferred_operand(caller, arguments[i]));
    }
  }
  for (ValueId id = 0; id < graph->value_count; id++) {
    uint32_t ordinal = graph->values[id].capture;
    Tensor outer = ordinal > 0 && ordinal <= intermediate_count(caller)
                       ? intermediate(caller, ordinal - 1)
                       : (Tensor){0};
    const Inferred *source = inferred_operand(caller, outer);
    if (source) {
      outer.value = source->alias ? source->alias : outer.value;
      add_knowledge(&state->values[id], outer, source);
    }
  }
}

static void visit_node(Checker *checker, uint32_t graph_index, uint32_t node_index) {
  const Finding *recent[RECENT_FINDINGS];
  Check c = {
      .checker = checker,
      .graph = &checker->model->graphs[graph_index],
      .state = &checker->graphs[graph_index],
      .place = at_node(graph_index, node_index),
      .recent = recent,
  };
  c.node = &c.graph->nodes[node_index];
  c.fit = node_fit(checker, c.node);
  c.op = c.fit->op;
  if (c.op && !(checker->unchecked_types && has_unchecked_type(checker, c.graph, c.node))) {
    check_node(&c);
  }
  settle_results(&c);
  c.state->node_failed[node_index] |= c.failed;
  c.state->failed |= c.failed;
}

static Caveat uncalled_caveat(const Target *target) {
  if (target->skips_uncalled_graphs) {
    return CAVEAT_NEVER_CALLED;
  }
  return target->prepares_uncalled_graphs ? CAVEAT_NEVER_INVOKED : CAVEAT_NONE;
}

bool awaits_live_visit(const Checker *checker, const GraphState *state) {
  return state->failed && state->caveat != CAVEAT_NONE && checker->caveat == CAVEAT_NONE &&
         checker->findings->counts[ERROR] == 0;
}

static void start_visit(Checker *checker, uint32_t graph_index) {
  const Graph *graph = &checker->model->graphs[graph_index];
  GraphState *state = &checker->graphs[graph_index];
  if (awaits_live_visit(checker, state)) {
    state->failed = false;
    memset(state->node_failed, 0, graph->node_count * sizeof(bool));
  }
  state->visits++;
  state->called |=
      checker->caveat != CAVEAT_NEVER_CALLED && checker->caveat != CAVEAT_NEVER_INVOKED;
  state->active = true;
  state->caveat = checker->caveat;
  state->inlined = state->size;
  for (ValueId id = 0; id < graph->value_count; id++) {
    start_value(checker, &graph->values[id], &state->values[id]);
  }
}

static void finish_visit(Checker *checker, uint32_t graph_index) {
  GraphState *state = &checker->graphs[graph_index];
  uint32_t count = checker->model->graphs[graph_index].node_count;
  for (uint32_t i = 0; i < count && !checker->outcome.limit; i++) {
    visit_node(checker, graph_index, state->order ? state->order[i] : i);
  }
  state->active = false;
}

void visit_graph(Checker *checker, uint32_t graph_index, Check *caller, const char *arguments) {
  start_visit(checker, graph_index);
  if (caller && !checker->target->fixed_shapes) {
    bind_arguments(&checker->model->graphs[graph_index], &checker->graphs[graph_index], caller,
                   arguments);
  }
  finish_visit(checker, graph_index);
}

void visit_graph_with(Checker *checker, uint32_t graph_index, Check *caller,
                      const Tensor *arguments) {
  start_visit(checker, graph_index);
  bind_given(&checker->model->graphs[graph_index], &checker->graphs[graph_index], caller,
             arguments);
  finish_visit(checker, graph_index);
}

static bool same_knowledge(const Inferred *a, const Inferred *b) {
  return a->element == b->element && a->container == b->container && a->alias == b->alias &&
         shapes_identical(inferred_shape(a), inferred_shape(b)) && a->contents == b->contents &&
         a->content_count == b->content_count && a->doubtful == b->doubtful &&
         a->from_contents == b->from_contents && a->varying == b->varying;
}

bool repeats_visit(Checker *checker, uint32_t graph_index, Check *caller, const Tensor *arguments) {
  const Graph *graph = &checker->model->graphs[graph_index];
  const GraphState *state = &checker->graphs[graph_index];
  bool repeats =
      state->visits > 0 && state->caveat == checker->caveat && intermediate_count(caller) == 0;
  for (uint32_t i = 0; repeats && i < graph->input_count; i++) {
    ValueId id = graph->inputs[i];
    if (value_exists(id) && !graph->values[id].constant) {
      Inferred next = state->values[id];
      start_value(checker, &graph->values[id], &next);
      add_knowledge(&next, arguments[i], inferred_operand(caller, arguments[i]));
      repeats = same_knowledge(&next, &state->values[id]);
    }
  }
  return repeats;
}

static void visit_once(Checker *checker, uint32_t graph) {
  if (checker->graphs[graph].visits == 0) {
    visit_graph(checker, graph, NULL, NULL);
  }
}

static void visit_model(Checker *checker) {
  const Model *model = checker->model;
  checker->revisits_left = REVISITS_ALWAYS_ALLOWED;
  checker->resources = NULL;
  // An operator with no rules could write any resource.
  checker->resources_untraced = checker->outcome.unchecked > 0;
  for (uint32_t graph = 0; graph < model->graph_count; graph++) {
    GraphState *state = &checker->graphs[graph];
    state->visits = 0;
    state->failed = false;
    memset(state->node_failed, 0, model->graphs[graph].node_count * sizeof(bool));
    checker->revisits_left += REVISITS_PER_GRAPH * state->size;
  }
  visit_once(checker, 0);
  for (uint32_t i = 0; i < model->signature_count; i++) {
    visit_once(checker, model->signatures[i].graph);
  }
  checker->caveat = uncalled_caveat(checker->target);
  for (uint32_t graph = 0; graph < model->graph_count; graph++) {
    visit_once(checker, graph);
  }
  checker->caveat = CAVEAT_NONE;
}

static void add_with_caveat(Findings *findings, Finding finding, Caveat caveat) {
  finding.caveat = caveat;
  findings_add(findings, finding);
}

// The first visit takes the file's word for dynamic sizes, as a runtime does until its inputs are
// resized. If that fails, a second visit with those sizes unknown tells which faults no resizing
// can cure. The others become warnings.
static void visit_nodes(Checker *checker, Findings *findings) {
  Findings tentative = {findings->arena, findings->policy};
  checker->findings = &tentative;
  checker->may_assume = true;
  visit_model(checker);
  checker->findings = findings;
  if (!checker->assumed || tentative.counts[ERROR] == 0) {
    findings_join(findings, &tentative);
    return;
  }
  checker->may_assume = false;
  visit_model(checker);
  for (const Finding *finding = tentative.first; finding; finding = finding->next) {
    const GraphState *state = &checker->graphs[finding->place.graph];
    if (finding->severity == ERROR && !state->node_failed[finding->place.node]) {
      add_with_caveat(findings, *finding, CAVEAT_STORED_SHAPES);
    }
  }
}

static bool allocate_states(Checker *checker) {
  const Model *model = checker->model;
  checker->graphs = arena_take_zeroed(checker->arena, model->graph_count, sizeof(GraphState));
  for (uint32_t i = 0; checker->graphs && i < model->graph_count; i++) {
    const Graph *graph = &model->graphs[i];
    GraphState *state = &checker->graphs[i];
    state->values = arena_take_zeroed(checker->arena, graph->value_count, sizeof(Inferred));
    state->node_failed = arena_take(checker->arena, graph->node_count, sizeof(bool));
  }
  return !checker->arena->exhausted;
}

// Returns how many it holds.
static size_t hold_dataflow_findings(Checker *checker, uint32_t graph, size_t held) {
  Findings *findings = checker->findings;
  Findings *own = &checker->graphs[graph].dataflow;
  *own = (Findings){findings->arena, findings->policy, .kept_elsewhere = held};
  checker->findings = own;
  check_dataflow(checker, graph);
  checker->findings = findings;
  return own->kept;
}

static void release_dataflow_findings(const GraphState *state, Findings *findings) {
  if (state->called && !state->inputs_missing) {
    findings_join(findings, &state->dataflow);
    return;
  }
  for (const Finding *finding = state->dataflow.first; finding; finding = finding->next) {
    if (!state->inputs_missing || strcmp(finding->rule->name, "graph/no-source") != 0) {
      add_with_caveat(findings, *finding,
                      state->called ? CAVEAT_NONE : uncalled_caveat(findings->policy->target));
    }
  }
}

// What can be judged before any node is visited.
static void check_structure(Checker *checker) {
  size_t held = 0;
  for (uint32_t graph = 0; graph < checker->model->graph_count; graph++) {
    check_values(checker, graph);
    held += hold_dataflow_findings(checker, graph, held);
  }
  check_signatures(checker);
  if (checker->target->check_model) {
    checker->target->check_model(checker);
  }
}

static bool has_single_entry(const Model *model) {
  for (uint32_t i = 0; i < model->signature_count; i++) {
    if (model->signatures[i].graph != 0) {
      return false;
    }
  }
  return true;
}

Outcome check_model(const Model *model, Findings *findings) {
  Checker checker = {
      .model = model,
      .target = findings->policy->target,
      .arena = findings->arena,
      .findings = findings,
      .items_allowed = ITEMS_ALWAYS_ALLOWED + (uint64_t)ITEMS_PER_FILE_BYTE * model->file_size,
  };
  if (model->graph_count == 0 || !allocate_states(&checker)) {
    return checker.outcome;
  }
  const Edition *edition = dialect_edition(model->dialect, model->edition);
  checker.unchecked_types = edition ? edition->unchecked_types : 0;
  check_opcodes(&checker);
  if (checker.arena->exhausted) {
    return checker.outcome;
  }
  check_structure(&checker);
  checker.single_entry = has_single_entry(model);
  Findings of_nodes = {findings->arena, findings->policy};
  visit_nodes(&checker, &of_nodes);
  checker.findings = findings;
  if (checker.target->finish_model && !checker.outcome.limit) {
    checker.target->finish_model(&checker);
  }
  for (uint32_t graph = 0; graph < model->graph_count; graph++) {
    release_dataflow_findings(&checker.graphs[graph], findings);
  }
  findings_join(findings, &of_nodes);
  checker.outcome.graphs = checker.outcome.limit ? NULL : checker.graphs;
  return checker.outcome;
}

Shape settled_shape(const Outcome *outcome, uint32_t graph, ValueId id) {
  return outcome->graphs ? inferred_shape(&outcome->graphs[graph].values[id]) : unknown_shape();
}
