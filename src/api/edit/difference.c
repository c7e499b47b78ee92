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

typedef struct {
  Arena *arena;
  Names equal; // pairs of long blocks, which many values may share
  const Graph *ours;
  const Graph *theirs;
} Comparison;

static bool same_bytes(Comparison *self, const void *a, const void *b, uint64_t size) {
  enum { SHORTEST_REMEMBERED = 256 };
  NumberKey key = {{(uintptr_t)a, (uintptr_t)b, size}};
  // A pair that differs ends the comparison, so one that was met before is equal.
  return size == 0 || a == b ||
         (size >= SHORTEST_REMEMBERED &&
          names_claim_key(&self->equal, self->arena, key, 0) != NO_INDEX) ||
         memcmp(a, b, (size_t)size) == 0;
}

static bool same_name(Comparison *self, Text a, Text b) {
  return a.length == b.length && same_bytes(self, a.chars, b.chars, a.length);
}

// Ours if they are equal, which spares the next comparison its work.
static Array merged(Comparison *self, Array ours, Array theirs) {
  bool equal = ours.count == theirs.count && ours.element == theirs.element &&
               same_bytes(self, ours.bytes, theirs.bytes,
                          (uint64_t)ours.count * element_bits(ours.element) / 8);
  return equal ? ours : theirs;
}

static bool same_parameters(Comparison *self, const Quantization *a, const Quantization *b) {
  if (!a || !b || a->kind != QUANTIZATION_AFFINE) {
    return same_quantization(a, b);
  }
  Quantization theirs = *b;
  theirs.scales = merged(self, a->scales, b->scales);
  theirs.zero_points = merged(self, a->zero_points, b->zero_points);
  return same_quantization(a, &theirs);
}

static bool same_value(Comparison *self, ValueId id, ValueId their_id) {
  if (!value_exists(id) || !value_exists(their_id)) {
    return id == their_id || id == BROKEN_VALUE;
  }
  const Value *a = &self->ours->values[id];
  const Value *b = &self->theirs->values[their_id];
  if (a->damaged || a->captured || (a->constant && !b->constant && self->theirs->message)) {
    return true;
  }
  bool same_contents =
      !a->constant || !a->data || !b->data ||
      (a->data_size == b->data_size && same_bytes(self, a->data, b->data, a->data_size));
  return a->element == b->element && same_sizes(a, b) && a->variable == b->variable &&
         (!a->constant || b->constant) && same_contents &&
         same_parameters(self, a->quantization, b->quantization);
}

static bool same_values(Comparison *self, const ValueId *ids, const ValueId *their_ids,
                        uint32_t count) {
  bool same = true;
  for (uint32_t i = 0; same && i < count; i++) {
    same = same_value(self, ids[i], their_ids[i]);
  }
  return same;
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

static const char *compare_graphs(Comparison *self) {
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
    if (!same_name(self, a->opcode->name, b->opcode->name) || a->input_count != b->input_count ||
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
  Comparison comparison = {&memory.arena};
  const char *difference = NULL;
  for (uint32_t i = 0; i < count && !difference; i++) {
    comparison.ours = &model->graphs[i];
    comparison.theirs = &written->graphs[i];
    difference = compare_graphs(&comparison);
  }
  heap_arena_free(&memory);
  return difference;
}
