// Turns what a rule cannot decide into a condition, and keeps sizes in step with the conditions.
#include "check/sizes/sizing.h"

enum { MOST_CAUSES = 8192 };
// A tangle is a condition that gives no size a value or a bound. Each is held against all others,
// and so many of them tell a reader nothing.
enum { MOST_TANGLES = 48 };

static bool is_refusal(const Check *c, const Rule *rule) {
  Finding finding = {rule, c->fit->op, .delegated = c->fit->delegated};
  Override applied = finding_under(c->checker->findings->policy, &finding);
  return !applied.waived && applied.severity < WARNING &&
         !is_ignored(c->checker->findings->policy, &finding);
}

bool note_condition(Check *c, const char *rule, Dim holds) {
  Sizing *sizing = c->checker->sizing;
  Cause cause = {{holds.encoded, applying_rule(c, rule), c->fit->op, c->place}};
  if (!sizing || c->failed || c->checker->caveat != CAVEAT_NONE || is_waived_here(c, rule) ||
      !is_refusal(c, cause.condition.rule)) {
    return false;
  }
  // The rule has taken a branch that may be the wrong one at some sizes.
  if (sizing->terms->undecided) {
    return false;
  }
  Dim skipped = is_false((Dim){sizing->path});
  cause.condition.holds = either_true(skipped, holds).encoded;
  Learning outcome = NOT_LEARNED;
  if (sizing->causes.count < MOST_CAUSES && sizing->learns) {
    outcome = learn(sizing->terms, (Fact){cause.condition.holds, (uint32_t)sizing->causes.count});
  }
  sizing->incomplete |= outcome == NOT_LEARNED;
  if (sizing->terms->residual.count > MOST_TANGLES) {
    sizing->terms->fuel = 0;
  }
  if (outcome != KNOWN_ALREADY && sizing->causes.count < MOST_CAUSES &&
      extent_is_term(cause.condition.holds)) {
    cause.inputs = sizing->learns ? describe_inputs(c) : NULL;
    vector_push(&sizing->causes, c->checker->arena, &cause, 1, sizeof cause);
  }
  return outcome == CONTRADICTED;
}

// Returns the same list if none of its terms has become simpler.
static const Extent *settled_list(Arena *arena, const Extent *sizes, int32_t count) {
  Extent *simpler = NULL;
  for (int32_t i = 0; i < count; i++) {
    Extent size = extent_is_term(sizes[i]) ? settled(sizes[i]) : sizes[i];
    if (size != sizes[i] && !simpler) {
      simpler = arena_copy(arena, sizes, (size_t)count, sizeof *sizes);
    }
    if (simpler) {
      simpler[i] = size;
    }
  }
  return simpler ? simpler : sizes;
}

static int32_t content_length(const Facts *facts) {
  return facts->content_count > 0 ? facts->content_count : EXTREMES_LENGTH;
}

static void settle_facts(Arena *arena, Facts *facts) {
  facts->extents = settled_list(arena, facts->extents, facts->rank);
  if (facts->contents) {
    facts->contents = settled_list(arena, facts->contents, content_length(facts));
  }
}

static bool is_followed(const Facts *facts) {
  bool followed = facts->rank != UNKNOWN_RANK;
  for (int32_t axis = 0; axis < facts->rank; axis++) {
    followed &= is_expressed((Dim){facts->extents[axis]});
  }
  return followed;
}

void prepare_sizes(Check *c) {
  Sizing *sizing = c->checker->sizing;
  if (sizing->terms) {
    sizing->incomplete |= sizing->terms->undecided;
    sizing->terms->undecided = false;
  }
  bool has_news = sizing->terms && sizing->causes.count > 0 && sizing->learns;
  for (uint32_t i = 0; i < read_count(c->node); i++) {
    ValueId id = c->node->operands[read_position(c->node, i)];
    if (!value_exists(id) || c->graph->values[id].constant) {
      continue;
    }
    Facts *facts = &c->state->values[id].facts;
    if (has_news) {
      settle_facts(c->checker->arena, facts);
    }
    sizing->incomplete |= c->checker->caveat == CAVEAT_NONE && !is_followed(facts);
  }
}

// A tool that knows the operator has written these. A person has named the sizes of an output.
static void trust_declaration(Check *c, Facts *facts) {
  DimList sizes = {0};
  for (int32_t axis = 0; axis < facts->rank; axis++) {
    Extent meaning = declared_meaning(c->checker->sizing, c->checker->model, facts->extents[axis]);
    append(&sizes, either((Dim){meaning}, (Dim){facts->extents[axis]}));
  }
  facts->extents = shape_of_list(c, &sizes).extents;
  facts->rank = facts->extents ? facts->rank : UNKNOWN_RANK;
}

static bool is_size_of_input(const Check *c, Extent size) {
  bool found = false;
  for (uint32_t i = 0; i < c->node->input_count && i < MAX_RANK && !found; i++) {
    const Facts *facts =
        value_exists(c->node->operands[i]) ? &c->state->values[c->node->operands[i]].facts : NULL;
    for (int32_t axis = 0; facts && axis < facts->rank; axis++) {
      found |= facts->extents[axis] == size;
    }
  }
  return found;
}

// What a rule has computed after a predicate that was neither true nor false may be wrong.
static void keep_only_copied_sizes(Check *c, Facts *facts) {
  DimList sizes = {.unknown_length = facts->rank == UNKNOWN_RANK};
  for (int32_t axis = 0; axis < facts->rank; axis++) {
    Dim size = {facts->extents[axis]};
    append(&sizes, is_symbolic(size) && !is_size_of_input(c, size.encoded) ? unknown() : size);
  }
  Shape shape = shape_of_list(c, &sizes);
  facts->extents = shape.extents;
  facts->rank = shape.rank;
}

// Whether the node reads no data, but reads contents that vary with the sizes.
static bool reads_only_sizes(const Check *c) {
  bool varies = false;
  for (uint32_t i = 0; i < c->node->input_count; i++) {
    ValueId id = c->node->operands[i];
    const Facts *facts = value_exists(id) ? &c->state->values[id].facts : NULL;
    if (!facts || facts->alias || c->graph->values[id].constant) {
      continue;
    }
    if (!facts->contents) {
      return false;
    }
    varies |= c->checker->sizing->resized || !fully_known(inferred_shape(facts));
    for (int32_t j = 0; j < content_length(facts); j++) {
      varies |= !extent_known(facts->contents[j]);
    }
  }
  return varies;
}

void finish_sizes(Check *c) {
  static const Extent untold[EXTREMES_LENGTH] = {UNKNOWN_EXTENT, UNKNOWN_EXTENT, 0};
  Sizing *sizing = c->checker->sizing;
  bool follows_sizes = reads_only_sizes(c);
  for (uint32_t i = 0; i < c->node->result_count; i++) {
    ValueId id = node_results(c->node)[i];
    Inferred *result = value_exists(id) ? &c->state->values[id] : NULL;
    if (result && !c->op && !result->role.is_output && result->facts.rank > 0) {
      trust_declaration(c, &result->facts);
    }
    if (result && sizing->terms && sizing->terms->undecided && !c->graph->values[id].constant) {
      keep_only_copied_sizes(c, &result->facts);
    }
    // An index that is computed from it may be out of range at some sizes.
    if (result && follows_sizes && !result->facts.contents && !result->facts.alias) {
      result->facts.contents = untold;
    }
    sizing->incomplete |=
        c->checker->caveat == CAVEAT_NONE && result && (!c->op || !is_followed(&result->facts));
  }
}

void settle_sizes(Checker *checker) {
  for (uint32_t graph = 0; graph < checker->model->graph_count; graph++) {
    GraphState *state = &checker->graphs[graph];
    for (ValueId id = 0; id < checker->model->graphs[graph].value_count; id++) {
      settle_facts(checker->arena, &state->values[id].facts);
    }
    // An input keeps its own symbols, since the conditions speak of those.
    bind_inputs(checker, graph);
  }
}

Dim enter_path(Check *c, Dim taken) {
  Sizing *sizing = c->checker->sizing;
  Dim outer = {sizing->path};
  sizing->path = both_true(outer, taken).encoded;
  return outer;
}

void leave_path(Check *c, Dim outer) { c->checker->sizing->path = outer.encoded; }
bool is_sure_to_run(const Checker *checker) { return checker->sizing->path == 1; }
bool is_resized(const Checker *checker) { return checker->sizing && checker->sizing->resized; }

void lose_track(Check *c) {
  if (c->checker->sizing && c->checker->caveat == CAVEAT_NONE) {
    c->checker->sizing->incomplete = true;
  }
}

Dim data_size(Check *c, const char *stem, Dim most) {
  Sizing *sizing = c->checker->sizing;
  // A subgraph may run many times for one visit, with other data each time.
  if (!sizing || !sizing->terms || c->checker->depth > 0 || is(most, 0)) {
    return is(most, 0) ? unplaced(most) : unknown();
  }
  Arena *arena = c->checker->arena;
  Text name = {0};
  for (uint64_t number = c->place.node; !name.chars && !arena->exhausted; number++) {
    name = numbered_name(arena, stem, number);
    name = names_get(&sizing->names, name) == NO_INDEX ? name : (Text){0};
  }
  Extent size = name.chars ? new_data_symbol(sizing->terms, name, 0, most.encoded) : UNKNOWN_EXTENT;
  if (size != UNKNOWN_EXTENT &&
      vector_push(&sizing->meanings, arena, &(Extent){UNKNOWN_EXTENT}, 1, sizeof size)) {
    names_set(&sizing->names, arena, name, (uint32_t)sizing->meanings.count - 1);
  }
  return (Dim){size};
}
