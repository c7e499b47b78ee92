// Visits a graph's nodes in order, with what its caller knows about the inputs.
#include "check/checker.h"

static inline void start_value(Checker *checker, const Value *value, Inferred *inferred) {
  const Target *target = checker_target(checker);
  Role role = inferred->role;
  inferred->facts = (Facts){
      .extents = value->extents,
      .rank = value->rank,
      .element = (uint8_t)(role.type_reported ? ELEMENT_UNKNOWN : value->element),
      .container = value->container,
      .quantization_forgotten = role.quantization_reported,
      .container_known =
          value->element != ELEMENT_UNKNOWN || !checker_dialect(checker)->declarations_optional,
  };
  bool has_source = role.is_input || value->constant || value->variable;
  bool has_defaults = defaults_of(value) && !(role.is_input && target->shapes == SHAPES_BINDING);
  if (role.type_reported || (role.producer != NO_INDEX && !has_source)) {
    inferred->facts.rank = UNKNOWN_RANK;
  } else if (has_defaults &&
             (!role.is_input || target->shapes == SHAPES_FIXED || only_batch_is_dynamic(value))) {
    inferred->facts.extents = defaults_of(value);
  } else if (has_defaults && checker->may_assume) {
    inferred->facts.extents = defaults_of(value);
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
    const Inferred *passed = inferred_operand(caller, argument);
    Facts *facts = &state->values[id].facts;
    set_shape(&state->values[id], argument.shape);
    facts->element = (uint8_t)element_of_type(argument.type);
    facts->marks = passed ? passed->facts.marks : 0;
    facts->doubtful = shapes_differ(argument.shape, value_shape(&graph->values[id]));
  }
}

// Adds what the caller knows to what the graph declares. `source` is NULL for a made-up argument.
static Facts with_knowledge(Facts declared, Tensor given, const Inferred *source) {
  Facts facts = source ? source->facts : declared;
  facts.element = given.type ? (uint8_t)element_of_type(given.type) : declared.element;
  Container container = given.container ? container_of_set(given.container) : CONTAINER_TENSOR;
  facts.container = given.type ? (uint8_t)container : declared.container;
  facts.extents = ranked(given.shape) ? given.shape.extents : declared.extents;
  facts.rank = ranked(given.shape) ? given.shape.rank : declared.rank;
  set_alias(&facts, given.type && is_constant(given) ? given.value : NULL);
  return facts;
}

static void bind_given(const Graph *graph, GraphState *state, Check *caller,
                       const Tensor *arguments) {
  for (uint32_t i = 0; i < graph->input_count; i++) {
    ValueId id = graph->inputs[i];
    if (value_exists(id) && !graph->values[id].constant) {
      Facts *facts = &state->values[id].facts;
      *facts = with_knowledge(*facts, arguments[i], inferred_operand(caller, arguments[i]));
    }
  }
  for (ValueId id = 0; id < graph->value_count; id++) {
    Tensor outer = operand_at(caller, capture_position(caller->node, &graph->values[id]));
    const Inferred *source = inferred_operand(caller, outer);
    if (source) {
      outer.value = alias_of(&source->facts) ? alias_of(&source->facts) : outer.value;
      state->values[id].facts = with_knowledge(state->values[id].facts, outer, source);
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
  c.op = op_form(c.fit->op, c.node);
  if (FULL_BUILD) {
    delegate_node(&c);
  }
  if (has_sizing(checker)) {
    prepare_sizes(&c);
  }
  bool is_passed_over =
      (checker->unchecked_types && has_unchecked_type(checker, c.graph, c.node)) ||
      (FULL_BUILD && checker->skips_computed_sizes && is_opaque_unfolded(&c));
  if (c.op && !is_passed_over) {
    check_node(&c);
  }
  settle_results(&c);
  if (has_sizing(checker)) {
    finish_sizes(&c);
  }
  c.state->node_failed[node_index] |= c.failed;
  c.state->failed |= c.failed;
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
  state->may_not_run = has_sizing(checker) && !is_sure_to_run(checker);
  state->inlined = state->size;
  if (state->stale_sources) {
    memset(state->stale_sources, 0xFF, graph->value_count * sizeof(ValueId));
  }
  for (ValueId id = 0; id < graph->value_count; id++) {
    start_value(checker, &graph->values[id], &state->values[id]);
  }
  for (uint32_t i = 0; FULL_BUILD && graph_index == 0 && i < graph->input_count; i++) {
    ValueId id = graph->inputs[i];
    if (value_exists(id) && !graph->values[id].constant) {
      state->values[id].facts.marks = checker_target(checker)->input_marks & 3U;
    }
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
  if (caller && checker_target(checker)->shapes != SHAPES_FIXED) {
    bind_arguments(&checker->model->graphs[graph_index], &checker->graphs[graph_index], caller,
                   arguments);
  } else if (!caller && has_sizing(checker)) {
    bind_inputs(checker, graph_index);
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

static bool same_facts(const Facts *a, const Facts *b) {
  return a->element == b->element && a->container == b->container && alias_of(a) == alias_of(b) &&
         shapes_identical(inferred_shape(a), inferred_shape(b)) && a->contents == b->contents &&
         a->content_count == b->content_count && a->doubtful == b->doubtful &&
         a->from_contents == b->from_contents && a->marks == b->marks;
}

bool repeats_visit(Checker *checker, uint32_t graph_index, Check *caller, const Tensor *arguments) {
  const Graph *graph = &checker->model->graphs[graph_index];
  const GraphState *state = &checker->graphs[graph_index];
  bool repeats =
      state->visits > 0 && state->caveat == checker->caveat && caller->node->capture_count == 0;
  for (uint32_t i = 0; repeats && i < graph->input_count; i++) {
    ValueId id = graph->inputs[i];
    if (value_exists(id) && !graph->values[id].constant) {
      Inferred next = state->values[id];
      start_value(checker, &graph->values[id], &next);
      Facts facts =
          with_knowledge(next.facts, arguments[i], inferred_operand(caller, arguments[i]));
      repeats = same_facts(&facts, &state->values[id].facts);
    }
  }
  return repeats;
}
