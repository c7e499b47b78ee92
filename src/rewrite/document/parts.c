// Adds and erases values and nodes.
#include "rewrite/document/document.h"

ValueId add_value(EditGraph *graph, const Value *declared) {
  EditValue value = {*declared, .sources = NO_INDEX, .uses = NO_INDEX, .scale_links = NO_INDEX};
  bool added = vector_push(&graph->values, graph->document->arena, &value, 1, sizeof value);
  return added ? (ValueId)graph->values.count - 1 : NO_INDEX;
}

// Marks the values that a node's attributes hold.
static void hold_values(const EditGraph *graph, const Node *node, bool erased) {
  for (uint32_t i = 0; i < node->attribute_count; i++) {
    ValueId id = node_attribute_value(node, i);
    if (value_exists(id)) {
      EditValue *value = value_of(graph, id);
      value->held = !erased;
      // Only the text form can give such a value another role.
      value->erased = erased && value->uses == NO_INDEX && value->sources == NO_INDEX &&
                      value->declared.name.length == 0;
    }
  }
}

NodeId add_node(EditGraph *graph, const Node *node, NodeId before) {
  Document *document = graph->document;
  NodeId id = (NodeId)graph->nodes.count;
  EditNode added = {*node, (LinkId)graph->links.count, document_opcode(document, node->opcode)};
  const uint32_t counts[] = {node->input_count, node->result_count, node->intermediate_count,
                             node->capture_count};
  const LinkKind kinds[] = {LINK_INPUT, LINK_RESULT, LINK_INTERMEDIATE, LINK_CAPTURE};
  const ValueId *operand = node->operands;
  for (size_t side = 0; side < COUNT_OF(kinds); side++) {
    for (uint32_t i = 0; i < counts[side]; i++) {
      add_link(graph, kinds[side], id, i, *operand++);
    }
  }
  if (added.code != NO_INDEX) {
    added.node.opcode = opcode_of(document, added.code)->opcode;
  }
  added.node.operands = NULL;
  if (document->arena->exhausted ||
      !vector_push(&graph->nodes, document->arena, &added, 1, sizeof added)) {
    return NO_INDEX;
  }
  hold_values(graph, node, false);
  insert_in_order(graph, id, before);
  return id;
}

void add_to_interface(EditGraph *graph, LinkKind kind, ValueId id) {
  Vector *list = kind == LINK_GRAPH_INPUT ? &graph->inputs : &graph->outputs;
  LinkId link = add_link(graph, kind, NO_INDEX, (uint32_t)list->count, id);
  vector_push(list, graph->document->arena, &link, 1, sizeof link);
}

void erase_node(EditGraph *graph, NodeId id) {
  EditNode *node = node_of(graph, id);
  for (uint32_t i = 0; i < node_operand_count(&node->node); i++) {
    move_link(graph, node->links + i, ABSENT_VALUE);
  }
  hold_values(graph, &node->node, true);
  remove_from_order(graph, id);
  node->erased = true;
}

void erase_value(EditGraph *graph, ValueId id) {
  EditValue *value = value_of(graph, id);
  if (value->scale_links != NO_INDEX) {
    move_link(graph, value->scale_links, ABSENT_VALUE);
    move_link(graph, value->scale_links + 1, ABSENT_VALUE);
  }
  value->erased = true;
}

bool has_fixed_name(const EditGraph *graph, ValueId id) {
  const Value *value = &value_of(graph, id)->declared;
  return value->captured || value->variable || has_link(graph, id, LINK_GRAPH_INPUT) ||
         has_link(graph, id, LINK_GRAPH_OUTPUT) || has_link(graph, id, LINK_BY_NAME);
}

static void hand_over_output(const EditGraph *graph, ValueId from, ValueId to) {
  Value *old = &value_of(graph, from)->declared;
  Value *heir = &value_of(graph, to)->declared;
  // An output must be declared, though other values need not be.
  if (graph->document->header.dialect->declarations_optional && !heir->constant &&
      !has_link(graph, to, LINK_GRAPH_INPUT) && old->element != ELEMENT_UNKNOWN) {
    heir->element = old->element;
    heir->container = old->container;
    heir->extents = old->extents;
    heir->rank = old->rank;
  }
  if (!has_fixed_name(graph, to) && !old->captured && !old->variable &&
      !has_link(graph, from, LINK_GRAPH_INPUT)) {
    Text name = old->name;
    old->name = heir->name;
    heir->name = name;
  }
}

void move_uses(EditGraph *graph, ValueId from, ValueId to, NodeId except) {
  if (has_link(graph, from, LINK_GRAPH_OUTPUT)) {
    hand_over_output(graph, from, to);
  }
  for (LinkId id = value_of(graph, from)->uses, next = 0; id != NO_INDEX; id = next) {
    const Link *link = link_of(graph, id);
    next = link->next;
    if (!is_operand_link(link) || link->owner != except) {
      move_link(graph, id, to);
    }
  }
}

const Value *type_of_value(const EditGraph *graph, ValueId id) {
  const EditValue *value = value_of(graph, id);
  return value->inferred ? value->inferred : &value->declared;
}
