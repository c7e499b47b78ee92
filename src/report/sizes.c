#include "report/sizes.h"

#include "base/names.h"
#include "words/escape.h"
#include "words/notation.h"
#include "words/scribe.h"

static nnvet_condition condition_in_words(Scribe *scribe, const Model *model, Condition condition) {
  const Graph *graph = &model->graphs[condition.place.graph];
  const Node *node = &graph->nodes[condition.place.node];
  nnvet_condition words = {"False", .graph = condition.place.graph, .node = condition.place.node};
  if (extent_is_term(condition.holds)) {
    write_expression(scribe->out, condition.holds);
    words.holds = take_string(scribe);
  }
  write_rule_name(scribe->out, condition.op, condition.rule);
  words.rule = take_string(scribe);
  words.op = take_brief(scribe, node->opcode->name);
  words.name = take_brief(scribe, subject_name(graph, node, NO_INDEX));
  return words;
}

bool report_add_conditions(Report *report, Arena *arena) {
  size_t count = report->sizes ? report->sizes->condition_count : 0;
  if (count == 0) {
    return true;
  }
  nnvet_condition *conditions = arena_take(arena, count, sizeof *conditions);
  Scribe scribe;
  if (!conditions || !scribe_open(&scribe, arena)) {
    return false;
  }
  for (size_t i = 0; i < count; i++) {
    conditions[i] = condition_in_words(&scribe, report->model, report->sizes->conditions[i]);
  }
  scribe_close(&scribe);
  report->conditions = conditions;
  report->condition_count = count;
  report->example = report->counts[ERROR] == 0 ? example_of_sizes(report->sizes, arena) : NULL;
  return !arena->exhausted;
}

typedef struct {
  Scribe scribe;
  Names written;  // the place of each term in `texts`
  Vector texts;   // const char *
  Names shapes;   // the place of each list of extents in `spelled`
  Vector spelled; // const nnvet_size *
} Speller;

// A model repeats a few terms many times.
static nnvet_size size_in_words(Speller *self, Extent size) {
  if (!extent_is_term(size)) {
    return (nnvet_size){extent_known(size) && size >= 0 ? size : -1};
  }
  Arena *arena = self->scribe.arena;
  NumberKey key = {{(uint64_t)size}};
  uint32_t index = names_get_key(&self->written, key);
  if (index != NO_INDEX) {
    return (nnvet_size){-1, ((const char **)self->texts.items)[index]};
  }
  write_expression(self->scribe.out, size);
  const char *text = take_string(&self->scribe);
  if (vector_push(&self->texts, arena, &text, 1, sizeof text)) {
    names_claim_key(&self->written, arena, key, (uint32_t)self->texts.count - 1);
  }
  return (nnvet_size){-1, text};
}

// Equal shapes share their sizes, so that Python converts each only once.
static const nnvet_size *shape_in_words(Speller *self, const Facts *facts) {
  Arena *arena = self->scribe.arena;
  size_t rank = facts->rank > 0 ? (size_t)facts->rank : 0;
  Text key = {rank > 0 ? (const char *)facts->extents : "", rank * sizeof(Extent)};
  uint32_t place = names_claim(&self->shapes, arena, key, (uint32_t)self->spelled.count);
  if (place < self->spelled.count) {
    return ((const nnvet_size **)self->spelled.items)[place];
  }
  nnvet_size *sizes = arena_take(arena, rank, sizeof *sizes);
  for (size_t axis = 0; sizes && axis < rank; axis++) {
    sizes[axis] = size_in_words(self, facts->extents[axis]);
  }
  vector_push(&self->spelled, arena, &sizes, 1, sizeof(nnvet_size *));
  return sizes;
}

static nnvet_tensor tensor_in_words(Speller *self, const Graph *graph, Place place,
                                    const Outcome *outcome) {
  const Facts *facts = value_facts(outcome, place.graph, place.value);
  Role role = settled_role(outcome, place.graph, place.value);
  bool is_typed = facts->element != ELEMENT_UNKNOWN;
  return (nnvet_tensor){
      .name = escaped_copy(self->scribe.arena, value_name_or_label(graph, place.value)),
      .type = is_typed ? element_name(facts->element) : NULL,
      .container = is_typed ? container_name(facts->container) : NULL,
      .graph = place.graph,
      .value = place.value,
      .rank = facts->rank,
      .shape = shape_in_words(self, facts),
      .is_input = role.is_input,
      .is_output = role.is_output,
      .is_constant = graph->values[place.value].constant || facts->alias,
  };
}

bool list_shapes(ShapeList *list, const Report *report, const Outcome *outcome, Arena *arena) {
  const Model *model = report->model;
  Vector tensors = {0};
  Speller self = {0};
  if (!scribe_open(&self.scribe, arena)) {
    return false;
  }
  for (uint32_t index = 0; outcome->graphs && index < model->graph_count; index++) {
    const Graph *graph = &model->graphs[index];
    vector_reserve(&tensors, arena, tensors.count + graph->value_count, sizeof(nnvet_tensor));
    for (ValueId id = 0; id < graph->value_count && !arena->exhausted; id++) {
      Role role = settled_role(outcome, index, id);
      const Value *value = &graph->values[id];
      // The others only hold an attribute, or are left over.
      if ((is_used(role) || role.is_input || value->replaced) && !value->captured &&
          !value->added) {
        nnvet_tensor tensor = tensor_in_words(&self, graph, at_value(index, id), outcome);
        vector_push(&tensors, arena, &tensor, 1, sizeof tensor);
      }
    }
  }
  scribe_close(&self.scribe);
  *list = (ShapeList){report, tensors.items, tensors.count};
  return !arena->exhausted;
}
