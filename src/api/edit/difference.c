// Compares a model with what its file reads back as. Formats that link by name number their values
// in their own way, so values are compared where nodes and the interface use them.
#include "api/edit/objects.h"

static bool same_sizes(const Value *a, const Value *b) {
  bool same = a->rank == b->rank || (a->rank == UNKNOWN_RANK && b->rank == 0);
  for (int32_t axis = 0; same && axis < a->rank; axis++) {
    same = extent_known(a->extents[axis]) ? a->extents[axis] == b->extents[axis]
                                          : !extent_known(b->extents[axis]) || b->constant;
  }
  return same;
}

static bool same_value(const Graph *ours, ValueId id, const Graph *theirs, ValueId their_id) {
  if (!value_exists(id) || !value_exists(their_id)) {
    return id == their_id || id == BROKEN_VALUE;
  }
  const Value *a = &ours->values[id];
  const Value *b = &theirs->values[their_id];
  if (a->damaged || a->captured || (a->constant && !b->constant && theirs->message)) {
    return true;
  }
  bool same_contents =
      !a->constant || !a->data || !b->data || a->data == b->data ||
      (a->data_size == b->data_size && memcmp(a->data, b->data, (size_t)a->data_size) == 0);
  return a->element == b->element && same_sizes(a, b) && a->variable == b->variable &&
         (!a->constant || b->constant) && same_contents &&
         same_quantization(a->quantization, b->quantization);
}

// Long constants are compared once, though many nodes may read them.
typedef struct {
  const Graph *ours;
  const Graph *theirs;
  ValueId *matches; // for each of our values, or NULL for want of memory
} Comparison;

static bool same_values(const Comparison *self, const ValueId *ids, const ValueId *their_ids,
                        uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    bool matched =
        self->matches && value_exists(ids[i]) && self->matches[ids[i]] == their_ids[i] + 1;
    if (!matched && !same_value(self->ours, ids[i], self->theirs, their_ids[i])) {
      return false;
    }
    if (self->matches && value_exists(ids[i])) {
      self->matches[ids[i]] = their_ids[i] + 1;
    }
  }
  return true;
}

static bool same_settings(const Node *a, const Node *b) {
  bool same = a->attribute_count == b->attribute_count;
  for (uint32_t i = 0; same && a->options == OPTIONS_PRESENT && i < a->attribute_count; i++) {
    const Field *field = a->attributes[i].field;
    bool comparable = node_sets_attribute(a, i) && node_sets_attribute(b, i) &&
                      !field_is_value(field) && field->kind != FIELD_GRAPH &&
                      field->kind != FIELD_STRINGS;
    same = !comparable || same_attribute(&a->attributes[i], &b->attributes[i]);
  }
  return same;
}

static const char *compare_graphs(const Comparison *self) {
  const Graph *ours = self->ours;
  const Graph *theirs = self->theirs;
  // A writer may put nodes that give constants first, and list constants last among the inputs.
  if (theirs->node_count < ours->node_count || theirs->input_count < ours->input_count ||
      theirs->output_count != ours->output_count) {
    return "counts of nodes, inputs or outputs";
  }
  const Node *their_nodes = theirs->nodes + (theirs->node_count - ours->node_count);
  for (uint32_t i = 0; i < ours->node_count; i++) {
    const Node *a = &ours->nodes[i];
    const Node *b = &their_nodes[i];
    if (!text_equal(a->opcode->name, b->opcode->name) || a->input_count != b->input_count ||
        a->result_count != b->result_count || !same_settings(a, b)) {
      return "operators or options";
    }
    if (!same_values(self, a->operands, b->operands, a->input_count + a->result_count)) {
      return "operands";
    }
  }
  return same_values(self, ours->inputs, theirs->inputs, ours->input_count) &&
                 same_values(self, ours->outputs, theirs->outputs, ours->output_count)
             ? NULL
             : "inputs or outputs";
}

const char *find_difference(const Revision *revision, const Model *written) {
  const Model *model = &revision->model;
  // ONNX numbers its nested graphs as they are met.
  uint32_t count = model->dialect->infers_types ? 1 : model->graph_count;
  if (written->dialect != model->dialect || written->graph_count < count ||
      written->signature_count != model->signature_count) {
    return "graphs or signatures";
  }
  HeapArena memory = heap_arena_new();
  const char *difference = NULL;
  for (uint32_t i = 0; i < count && !difference; i++) {
    const Graph *ours = &model->graphs[i];
    difference = compare_graphs(
        &(Comparison){ours, &written->graphs[i],
                      arena_take_zeroed(&memory.arena, ours->value_count, sizeof(ValueId))});
  }
  heap_arena_free(&memory);
  return difference;
}
