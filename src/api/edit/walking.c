// Walks and describes nodes, values and uses.
#include <stdlib.h>

#include "editor/editor.h"
#include "host/plain_locale.h"
#include "words/escape.h"
#include "words/notation.h"

static nnvet_id public_value(ValueId id) { return value_exists(id) ? id : NNVET_NONE; }

nnvet_id nnvet_next_node(const nnvet_graph *graph, nnvet_id node) {
  if (node == NNVET_NONE) {
    return graph->graph->first;
  }
  return is_node(graph, node) ? node_of(graph->graph, node)->next : NNVET_NONE;
}

nnvet_id nnvet_next_value(const nnvet_graph *graph, nnvet_id value) {
  for (value++; value < graph->graph->values.count; value++) {
    if (is_value(graph, value) && !value_of(graph->graph, value)->held) {
      return value;
    }
  }
  return NNVET_NONE;
}

nnvet_id nnvet_next_use(const nnvet_graph *graph, nnvet_id value, nnvet_id use) {
  if (!is_value(graph, value)) {
    return NNVET_NONE;
  }
  if (use == NNVET_NONE) {
    return value_of(graph->graph, value)->uses;
  }
  bool belongs = use < graph->graph->links.count && link_of(graph->graph, use)->value == value;
  return belongs ? link_of(graph->graph, use)->next : NNVET_NONE;
}

static nnvet_id listed_value(const EditGraph *graph, const Vector *list, size_t position) {
  return position < list->count ? public_value(link_of(graph, listed_link(list, position))->value)
                                : NNVET_NONE;
}

nnvet_id nnvet_graph_input(const nnvet_graph *graph, size_t position) {
  return listed_value(graph->graph, &graph->graph->inputs, position);
}

nnvet_id nnvet_graph_output(const nnvet_graph *graph, size_t position) {
  return listed_value(graph->graph, &graph->graph->outputs, position);
}

nnvet_id nnvet_node_input(const nnvet_graph *graph, nnvet_id node, size_t position) {
  bool exists = is_node(graph, node) && position < node_of(graph->graph, node)->node.input_count;
  return exists ? public_value(operand_of(graph->graph, node, (uint32_t)position)) : NNVET_NONE;
}

nnvet_id nnvet_node_result(const nnvet_graph *graph, nnvet_id node, size_t position) {
  bool exists = is_node(graph, node) && position < node_of(graph->graph, node)->node.result_count;
  return exists ? public_value(result_of(graph->graph, node, (uint32_t)position)) : NNVET_NONE;
}

nnvet_id nnvet_value_producer(const nnvet_graph *graph, nnvet_id value) {
  return is_value(graph, value) ? producer_of(graph->graph, value) : NNVET_NONE;
}

nnvet_id nnvet_find_value(const nnvet_graph *graph, const char *name) {
  const Model *source = graph->edit->document.source;
  const Graph *stored =
      graph->graph->index < source->graph_count ? &source->graphs[graph->graph->index] : NULL;
  const char *bare = name + (name[0] == '%');
  nnvet_id labelled = NNVET_NONE;
  for (nnvet_id id = NNVET_NONE; name[0] && (id = nnvet_next_value(graph, id)) != NNVET_NONE;) {
    if (text_is(value_of(graph->graph, id)->declared.name, name)) {
      return id;
    }
    if (stored && stored->source && id < stored->value_count &&
        text_is(stored->source->labels[id], bare)) {
      labelled = id;
    }
  }
  char *end = NULL;
  unsigned long long number = strtoull(bare, &end, 10);
  bool is_number = bare[0] >= '0' && bare[0] <= '9' && *end == '\0' && number < NNVET_NONE;
  return labelled == NNVET_NONE && is_number && is_value(graph, (nnvet_id)number) ? (nnvet_id)number
                                                                                  : labelled;
}

// Its strings follow one another, each with its terminator.
static FILE *begin_description(Draft *draft) {
  free(draft->chars);
  *draft = (Draft){0};
  return open_memstream(&draft->chars, &draft->size);
}

static const char *after(const char *string) { return string + strlen(string) + 1; }

static void write_options(FILE *out, const Node *node) {
  const char *separator = "";
  for (uint32_t i = 0; node->options == OPTIONS_PRESENT && i < node->attribute_count; i++) {
    if (node_sets_attribute(node, i) && node->attributes[i].field->kind != FIELD_RETIRED) {
      fputs(separator, out);
      write_attribute(out, &(Graph){0}, node, i, SIZE_MAX);
      separator = " ";
    }
  }
}

const nnvet_node *nnvet_describe_node(nnvet_graph *graph, nnvet_id node) {
  nnvet_edit *edit = graph->edit;
  FILE *out = is_node(graph, node) ? begin_description(&edit->node_text) : NULL;
  if (!out) {
    return NULL;
  }
  const EditNode *described = node_of(graph->graph, node);
  locale_t previous = enter_plain_locale();
  write_escaped(out, described->node.opcode->name);
  fputc('\0', out);
  write_escaped(out, described->name);
  fputc('\0', out);
  write_options(out, &described->node);
  leave_plain_locale(previous);
  bool failed = ferror(out);
  if (fclose(out) != 0 || failed || !edit->node_text.chars) {
    return NULL;
  }
  const char *op = edit->node_text.chars;
  edit->node = (nnvet_node){op, after(op), after(after(op)), described->node.input_count,
                            described->node.result_count};
  return &edit->node;
}

const nnvet_value *nnvet_describe_value(nnvet_graph *graph, nnvet_id value) {
  nnvet_edit *edit = graph->edit;
  infer_types(edit);
  FILE *out = is_value(graph, value) ? begin_description(&edit->value_text) : NULL;
  if (!out) {
    return NULL;
  }
  const Value *declared = &value_of(graph->graph, value)->declared;
  const Value *type = type_of_value(graph->graph, value);
  write_escaped(out, declared->name);
  fputc('\0', out);
  write_full_type(out, &edit->document, type);
  bool failed = ferror(out);
  if (fclose(out) != 0 || failed || !edit->value_text.chars) {
    return NULL;
  }
  for (int32_t axis = 0; axis < type->rank; axis++) {
    edit->shape[axis] = extent_known(type->extents[axis]) ? type->extents[axis] : -1;
  }
  edit->value = (nnvet_value){
      .name = edit->value_text.chars,
      .type = after(edit->value_text.chars),
      .element = element_name(type->element),
      .rank = type->rank,
      .shape = edit->shape,
      .constant = declared->constant,
      .data = value_bytes(edit->document.source, declared),
      .size = (size_t)declared->data_size,
  };
  return &edit->value;
}

static const nnvet_use_kind use_kinds[LINK_KIND_COUNT] = {[LINK_INPUT] = NNVET_USE_INPUT,
                                                          [LINK_INTERMEDIATE] = NNVET_USE_INNER,
                                                          [LINK_CAPTURE] = NNVET_USE_INNER,
                                                          [LINK_GRAPH_OUTPUT] = NNVET_USE_OUTPUT,
                                                          [LINK_SIGNATURE_OUTPUT] =
                                                              NNVET_USE_SIGNATURE,
                                                          [LINK_SCALES] = NNVET_USE_SCALES,
                                                          [LINK_BY_NAME] = NNVET_USE_BY_NAME};

const nnvet_use *nnvet_describe_use(nnvet_graph *graph, nnvet_id use) {
  const Link *link = use < graph->graph->links.count ? link_of(graph->graph, use) : NULL;
  if (!link || link->kind < LINK_INPUT || !value_exists(link->value)) {
    return NULL;
  }
  graph->edit->use = (nnvet_use){use_kinds[link->kind], link->owner, link->position};
  return &graph->edit->use;
}
