#include "graph/graph.h"

static Extent magnitude(Extent extent) { return extent < 0 ? -extent : extent; }

Extent extent_add(Extent a, Extent b) {
  // Adding nothing keeps a dimension's name.
  if (a == 0 || b == 0) {
    return a == 0 ? b : a;
  }
  if (!extent_known(a) || !extent_known(b)) {
    return UNKNOWN_EXTENT;
  }
  if (b > 0 && a > LARGEST_EXTENT - b) {
    return LARGEST_EXTENT;
  }
  if (b < 0 && a < -LARGEST_EXTENT - b) {
    return -LARGEST_EXTENT;
  }
  return a + b;
}

Extent extent_multiply(Extent a, Extent b) {
  if (a == 0 || b == 0) {
    return 0;
  }
  if (!extent_known(a) || !extent_known(b)) {
    // Multiplying by one keeps a dimension's name.
    if (a == 1 || b == 1) {
      return a == 1 ? b : a;
    }
    return UNKNOWN_EXTENT;
  }
  bool both_small = (magnitude(a) | magnitude(b)) <= INT32_MAX;
  if (!both_small && magnitude(a) > LARGEST_EXTENT / magnitude(b)) {
    return (a < 0) == (b < 0) ? LARGEST_EXTENT : -LARGEST_EXTENT;
  }
  return a * b;
}

Extent extents_product(const Extent *extents, int32_t rank) {
  Extent product = rank == UNKNOWN_RANK ? UNKNOWN_EXTENT : 1;
  for (int32_t axis = 0; axis < rank; axis++) {
    // Nearly all sizes are small, and need none of the care that extent_multiply takes.
    bool small = ((uint64_t)product | (uint64_t)extents[axis]) <= INT32_MAX;
    product = small ? product * extents[axis] : extent_multiply(product, extents[axis]);
  }
  return product;
}

Extent bytes_of_elements(Element element, Extent count) {
  if (type_of_element(element) & GGML_TYPES) {
    bool exact = extent_known(count) && count != LARGEST_EXTENT;
    Extent blocks = exact ? (count + GGML_BLOCK_SIZE - 1) / GGML_BLOCK_SIZE : count;
    return extent_multiply(blocks, ggml_block_bytes(element));
  }
  bool small = (uint64_t)count <= INT32_MAX;
  Extent bits =
      small ? count * element_bits(element) : extent_multiply(count, element_bits(element));
  if (!extent_known(bits) || bits == LARGEST_EXTENT) {
    return bits;
  }
  return (bits + 7) / 8;
}

Element field_item_element(const Field *field) {
  switch (field->kind) {
  case FIELD_INTS:
    return ELEMENT_I32;
  case FIELD_SHORTS:
    return ELEMENT_I16;
  case FIELD_STRINGS:
    return ELEMENT_STRING;
  case FIELD_LONGS:
    return ELEMENT_I64;
  case FIELD_FLOATS:
    return ELEMENT_F32;
  default:
    return ELEMENT_U8;
  }
}

void mark_used_opcodes(const Model *model, bool *used) {
  for (uint32_t graph = 0; graph < model->graph_count; graph++) {
    for (uint32_t node = 0; node < model->graphs[graph].node_count; node++) {
      const Opcode *opcode = model->graphs[graph].nodes[node].opcode;
      if (opcode->kind != OPCODE_BROKEN) {
        used[opcode - model->opcodes] = true;
      }
    }
  }
}

void mark_held_values(const Graph *graph, bool *held) {
  for (uint32_t index = 0; held && index < graph->node_count; index++) {
    for (uint32_t i = 0; i < graph->nodes[index].attribute_count; i++) {
      ValueId id = node_attribute_value(&graph->nodes[index], i);
      if (value_exists(id)) {
        held[id] = true;
      }
    }
  }
}

bool field_names_graphs(const Field *field) {
  // TFLite's schema has plain numbers for these, and says what they are only in their names.
  for (const char *word = field->name; *word; word++) {
    if (*word == 's' && text_starts_with(text_of(word), "subgraph")) {
      return true;
    }
  }
  return field->kind == FIELD_GRAPH;
}

bool calls_graphs(const Node *node) {
  for (uint32_t i = 0; i < node->attribute_count; i++) {
    if (field_names_graphs(node->attributes[i].field)) {
      return true;
    }
  }
  return false;
}
