// Says the same in words that the target takes: explicit pads, and an older IR version.
#include "dialects/onnx/versions.h"
#include "dialects/onnx/window.h"
#include "rewrite/passes/fixer.h"

enum { FIRST_SPATIAL_AXIS = 2, NEWEST_KNOWN_IR = 14 };

static Dim listed_or_one(const Node *node, const char *name, int32_t axis) {
  uint32_t index = attribute_index(node, name);
  if (!node_sets_attribute(node, index)) {
    return number(1);
  }
  Array list = *node->attributes[index].list;
  return (uint32_t)axis < list.count ? number(array_integer(list, (size_t)axis)) : unknown();
}

static Shape input_shape(Fixer *self, const EditGraph *graph, NodeId id, const char *name) {
  const Node *node = &node_of(graph, id)->node;
  for (uint32_t i = 0; i < node->input_count; i++) {
    const Operand *row = operand_row(node->opcode->op, node, i, &(uint32_t){0});
    ValueId value = operand_of(graph, id, i);
    if (row && strcmp(row->name, name) == 0 && value_exists(value)) {
      return inferred_shape(inferred_of(analysis_under(self, OPEN_SIZES), graph, value));
    }
  }
  return unknown_shape();
}

// With a stride of 1, it is the same for every size.
static Dim total_padding(const Node *node, int32_t axis, Dim size, Dim kernel) {
  Dim stride = listed_or_one(node, "strides", axis);
  Dim span = window_span(kernel, listed_or_one(node, "dilations", axis));
  size = is(stride, 1) ? number(1) : size;
  return maximum(sub(window_cover(ceil_quotient(size, stride), span, stride), size), number(0));
}

// Returns NULL if they depend on a size that is not known.
static const Array *same_pads(Fixer *self, const EditGraph *graph, NodeId id, bool upper) {
  Arena *arena = self->document->arena;
  Shape x = input_shape(self, graph, id, "X");
  Shape filter = input_shape(self, graph, id, "W");
  int32_t axes = filter.rank - FIRST_SPATIAL_AXIS;
  uint8_t *bytes = axes > 0 ? arena_take(arena, 2 * (size_t)axes, sizeof(int64_t)) : NULL;
  for (int32_t axis = 0; bytes && axis < axes; axis++) {
    int64_t total =
        number_or(total_padding(&node_of(graph, id)->node, axis, dim(x, FIRST_SPATIAL_AXIS + axis),
                                dim(filter, FIRST_SPATIAL_AXIS + axis)),
                  -1);
    if (total < 0) {
      return NULL;
    }
    int64_t before = upper ? total / 2 : total - total / 2;
    store_u64(bytes + sizeof(int64_t) * (size_t)axis, (uint64_t)before);
    store_u64(bytes + sizeof(int64_t) * (size_t)(axes + axis), (uint64_t)(total - before));
  }
  Array pads = {bytes, 2 * (uint32_t)axes, ELEMENT_I64};
  return bytes ? arena_copy(arena, &pads, 1, sizeof pads) : NULL;
}

static void write_pads_of(Fixer *self, Place place) {
  const EditGraph *graph = graph_of(self->document, place.graph);
  Node *node = &node_of(graph, place.node)->node;
  uint32_t mode = attribute_index(node, "auto_pad");
  uint32_t pads = attribute_index(node, "pads");
  // A graph that is called with several shapes has no one padding.
  if (mode == NO_INDEX || pads == NO_INDEX || !node_sets_attribute(node, mode) ||
      node->undecided != 0 || visits_of(analysis_under(self, OPEN_SIZES), graph) != 1) {
    return;
  }
  const Array *list =
      same_pads(self, graph, place.node, node->attributes[mode].integer == PAD_SAME_UPPER);
  Attribute *attributes = list ? arena_copy(self->document->arena, node->attributes,
                                            node->attribute_count, sizeof *attributes)
                               : NULL;
  if (attributes) {
    attributes[mode].integer = PAD_NOTSET;
    attributes[pads].list = list;
    node->attributes = attributes;
    node->omitted = (node->omitted | UINT32_C(1) << mode) & ~(UINT32_C(1) << pads);
    note_change(self, "explicit-pads", place, SAY("{} takes the place of auto_pad", arg("pads")));
  }
}

void write_out_pads(Fixer *self) {
  const Analysis *analysis = analysis_under(self, AS_DECLARED);
  for (const Finding *finding = analysis->findings.first; finding; finding = finding->next) {
    if (finding->rule->repair == WRITE_PADS && finding->severity == ERROR) {
      write_pads_of(self, place_in_document(analysis, finding->place));
    }
  }
}

void lower_ir_version(Fixer *self) {
  Model *header = &self->document->header;
  int64_t stated = header->ir_version;
  if (stated > NEWEST_KNOWN_IR || !target_reports(self, LOWER_IR_VERSION)) {
    return;
  }
  int64_t least =
      onnx_least_ir(&analysis_under(self, AS_DECLARED)->revision.model, self->document->arena);
  while (header->ir_version > least && target_reports(self, LOWER_IR_VERSION)) {
    header->ir_version--;
    forget_analyses(self);
  }
  if (target_reports(self, LOWER_IR_VERSION)) {
    header->ir_version = stated;
    forget_analyses(self);
    return;
  }
  note_change(self, "ir-version", in_file(),
              SAY("the IR version was {}, and is now {}", arg(stated), arg(header->ir_version)));
}
