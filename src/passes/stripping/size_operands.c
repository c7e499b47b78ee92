// Finds the small operands that decide shapes, by the roles that they have in their operators.
#include "passes/stripping/stripper.h"

static bool takes_sizes_at(const Node *node, uint32_t position) {
  static const char *const names[] = {"axes",
                                      "axis",
                                      "begin",
                                      "block_shape",
                                      "crops",
                                      "delta",
                                      "dense_shape",
                                      "depth",
                                      "dft_length",
                                      "dilations",
                                      "dims",
                                      "end",
                                      "ends",
                                      "fft_length",
                                      "image_shape",
                                      "k",
                                      "K",
                                      "limit",
                                      "multiples",
                                      "num_segments",
                                      "output_shape",
                                      "paddings",
                                      "pads",
                                      "perm",
                                      "repeats",
                                      "shape",
                                      "size",
                                      "size_splits",
                                      "sizes",
                                      "split",
                                      "start",
                                      "starts",
                                      "steps",
                                      "strides",
                                      "window_dilations",
                                      "window_shape",
                                      "window_strides",
                                      NULL};
  uint32_t ordinal = 0;
  const Operand *row = operand_row(node->opcode->op, node, position, &ordinal);
  return row && (text_is_one_of(text_of(row->name), names) ||
                 text_is(node->opcode->name, "ConstantOfShape"));
}

static bool is_few_integers(const EditGraph *graph, const Analysis *checked, ValueId id) {
  const Value *declared = &value_of(graph, id)->declared;
  const Inferred *inferred = inferred_of(checked, graph, id);
  Dim count = element_count(declared->constant ? stored_shape(declared) : inferred_shape(inferred));
  Element element = declared->constant ? declared->element : inferred->element;
  return (type_of_element(element) & COUNTING_TYPES) && !declared->quantization && known(count) &&
         count.value <= MOST_ITEMS_KEPT;
}

// Whether the contents of its inputs go into its results.
static bool computes_from_contents(const Node *node) {
  static const char *const shape_readers[] = {"Shape",      "Size", "SHAPE", "RANK",
                                              "ZEROS_LIKE", "DIM",  NULL};
  return node->opcode->op && !calls_graphs(node) &&
         !text_is_one_of(node->opcode->name, shape_readers);
}

static void mark_operands(const EditGraph *graph, const Analysis *checked, NodeId id, bool *marks) {
  const Node *node = &node_of(graph, id)->node;
  bool gives_sizes = false;
  for (uint32_t i = 0; i < node->result_count && computes_from_contents(node); i++) {
    gives_sizes |= value_exists(result_of(graph, id, i)) && marks[result_of(graph, id, i)];
  }
  for (uint32_t i = 0; i < node->input_count; i++) {
    ValueId input = operand_of(graph, id, i);
    if (value_exists(input) && is_few_integers(graph, checked, input)) {
      marks[input] |= gives_sizes || takes_sizes_at(node, i);
    }
  }
  for (uint32_t i = 0; gives_sizes && i < node->attribute_count; i++) {
    ValueId held = node_attribute_value(node, i);
    if (value_exists(held) && is_few_integers(graph, checked, held)) {
      marks[held] = true;
    }
  }
}

const bool *find_size_operands(const EditGraph *graph, const Analysis *checked) {
  bool *marks = arena_take(graph->document->arena, graph->values.count, sizeof *marks);
  for (ValueId id = 0; marks && id < graph->values.count; id++) {
    marks[id] = value_of(graph, id)->declared.element == ELEMENT_SHAPE;
  }
  // Readers come before their producers.
  for (uint32_t place = (uint32_t)graph->nodes.count; marks && place-- > 0;) {
    NodeId id = visited_node(checked, graph, place);
    if (id != NO_INDEX) {
      mark_operands(graph, checked, id, marks);
    }
  }
  return marks;
}
