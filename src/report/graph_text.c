#include "report/graph_text.h"

#include <inttypes.h>
#include <stdlib.h>

#include "check/op.h"
#include "report/escape.h"
#include "report/notation.h"

typedef struct {
  FILE *out;
  const Model *model;
  Graph graph;
  bool *declared;
} Printer;

static bool needs_declaration(const Printer *printer, ValueId id) {
  return value_exists(id) && !printer->declared[id];
}

// A value is declared where it first appears.
static void write_operands(Printer *printer, const ValueId *ids, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    fputs(i > 0 ? ", " : " ", printer->out);
    if (needs_declaration(printer, ids[i])) {
      printer->declared[ids[i]] = true;
      write_declaration(printer->out, printer->model, &printer->graph, ids[i]);
    } else {
      write_label(printer->out, &printer->graph, ids[i]);
    }
  }
}

static void write_statement(Printer *printer, const char *keyword, ValueId id) {
  fprintf(printer->out, "  %s", keyword);
  write_operands(printer, &id, 1);
  fputc('\n', printer->out);
}

static void declare(Printer *printer, ValueId id) {
  if (needs_declaration(printer, id)) {
    write_statement(printer, "value", id);
  }
}

static bool has_preset_value(const Attribute *attribute) {
  // Zero is the same bits in an integer and a real, and reals have no other preset.
  return field_is_list(attribute->field) ? !attribute->list->bytes
                                         : attribute->integer == attribute->field->preset;
}

static void write_attributes(const Printer *printer, const Node *node) {
  FILE *out = printer->out;
  static const char *const states[] = {
      [OPTIONS_PRESENT] = "",
      [OPTIONS_ABSENT] = " no_options",
      [OPTIONS_FOREIGN] = " foreign_options",
      [OPTIONS_DAMAGED] = " damaged_options",
  };
  fputs(node->stray_options ? " stray_options" : "", out);
  fputs(states[node->options], out);
  for (uint32_t i = 0; i < node->attribute_count && node->options == OPTIONS_PRESENT; i++) {
    const Attribute *attribute = &node->attributes[i];
    // A choice such as padding=SAME is worth reading even where it is the preset.
    bool telling = attribute->field->choices || !has_preset_value(attribute);
    if (printer->model->dialect->infers_types ? !(node->omitted >> i & 1) : telling) {
      fputc(' ', out);
      write_attribute(out, &printer->graph, node, i, SIZE_MAX);
    }
  }
}

static void write_versioned_opcode(FILE *out, const Opcode *opcode) {
  write_opcode(out, opcode);
  if ((opcode->version != 1 || opcode->domain.chars) && opcode->kind != OPCODE_BROKEN) {
    fprintf(out, "@%" PRId32, opcode->version);
  }
}

static void write_note(FILE *out, const char *keyword, const Text *notes, ptrdiff_t node) {
  if (notes && notes[node].length > 0) {
    fprintf(out, " %s ", keyword);
    write_quoted(out, notes[node]);
  }
}

static void write_node(Printer *printer, const Node *node) {
  FILE *out = printer->out;
  const ValueId *intermediates = node_results(node) + node->result_count;
  for (uint32_t i = 0; i < node->input_count; i++) {
    declare(printer, node->operands[i]);
  }
  for (uint32_t i = 0; i < node->intermediate_count; i++) {
    declare(printer, intermediates[i]);
  }
  for (uint32_t i = 0; i < node->attribute_count; i++) {
    declare(printer, node_attribute_value(node, i));
  }
  fputc(' ', out);
  write_operands(printer, node_results(node), node->result_count);
  fputs(node->result_count > 0 ? " = " : " ", out);
  write_versioned_opcode(out, node->opcode);
  write_operands(printer, node->operands, node->input_count);
  if (node->intermediate_count > 0) {
    fprintf(out, " %s", intermediates_keyword(printer->model->dialect));
    write_operands(printer, intermediates, node->intermediate_count);
  }
  write_note(out, "named", printer->graph.node_names, node - printer->graph.nodes);
  write_note(out, "at", printer->graph.locations, node - printer->graph.nodes);
  write_attributes(printer, node);
  fputc('\n', out);
}

static void write_signature(Printer *printer, const Signature *signature) {
  FILE *out = printer->out;
  fputs("  signature ", out);
  write_quoted(out, signature->key);
  for (uint32_t i = 0; i < signature->input_count + signature->output_count; i++) {
    if (i == signature->input_count) {
      fputs(" output ", out);
    } else {
      fputs(i == 0 ? " input " : ", ", out);
    }
    write_quoted(out, signature->bindings[i].name);
    fputc('=', out);
    write_label(out, &printer->graph, signature->bindings[i].value);
  }
  fputc('\n', out);
}

static void write_body(Printer *printer) {
  const Graph *graph = &printer->graph;
  for (uint32_t i = 0; i < graph->input_count; i++) {
    write_statement(printer, "input", graph->inputs[i]);
  }
  for (uint32_t i = 0; i < graph->node_count; i++) {
    write_node(printer, &graph->nodes[i]);
  }
  for (ValueId id = 0; id < graph->value_count; id++) {
    declare(printer, id);
  }
  for (uint32_t i = 0; i < graph->output_count; i++) {
    write_statement(printer, "output", graph->outputs[i]);
  }
}

// `signatures` are sorted by graph, and start with this graph's. Returns the rest, or NULL if
// memory ran out.
static const Signature *const *write_graph(FILE *out, const Model *model, uint32_t index,
                                           const Signature *const *signatures) {
  Printer printer = {out, model, model->graphs[index]};
  printer.declared = calloc((size_t)printer.graph.value_count + 1, sizeof(bool));
  if (!printer.declared) {
    return NULL;
  }
  // Values are declared in another order than they were read, so each needs a label of its own.
  if (printer.graph.source && printer.graph.source->labels_repeat) {
    printer.graph.source = NULL;
  }
  fprintf(out, "\ngraph %" PRIu32, index);
  if (printer.graph.name.length > 0) {
    fputc(' ', out);
    write_quoted(out, printer.graph.name);
  }
  fputc('\n', out);
  write_body(&printer);
  for (; *signatures && (*signatures)->graph == index; signatures++) {
    write_signature(&printer, *signatures);
  }
  free(printer.declared);
  return signatures;
}

static int compare_signatures(const void *left, const void *right) {
  const Signature *a = *(const Signature *const *)left;
  const Signature *b = *(const Signature *const *)right;
  if (a->graph != b->graph) {
    return a->graph < b->graph ? -1 : 1;
  }
  return (a > b) - (a < b);
}

static bool write_graphs(FILE *out, const Model *model) {
  const Signature **sorted = calloc((size_t)model->signature_count + 1, sizeof(const Signature *));
  if (!sorted) {
    return false;
  }
  for (uint32_t i = 0; i < model->signature_count; i++) {
    sorted[i] = &model->signatures[i];
  }
  qsort(sorted, model->signature_count, sizeof(const Signature *), compare_signatures);
  const Signature *const *rest = sorted;
  for (uint32_t index = 0; rest && index < model->graph_count; index++) {
    rest = write_graph(out, model, index, rest);
  }
  bool complete = rest != NULL;
  free(sorted);
  return complete;
}

static bool write_unused_opcodes(FILE *out, const Model *model) {
  bool *used = calloc((size_t)model->opcode_count + 1, sizeof *used);
  if (!used) {
    return false;
  }
  mark_used_opcodes(model, used);
  for (uint32_t i = 0; i < model->opcode_count; i++) {
    if (!used[i] && model->opcodes[i].kind != OPCODE_BROKEN && !model->opcodes[i].domain.chars) {
      fputs("opcode ", out);
      write_versioned_opcode(out, &model->opcodes[i]);
      fputc('\n', out);
    }
  }
  free(used);
  return true;
}

bool write_graph_text(FILE *out, const Model *model) {
  const Edition *edition = dialect_edition(model->dialect, model->edition);
  fprintf(out, "nnvet %d %s", TEXT_FORM_VERSION, model->dialect->name);
  fprintf(out, edition ? " %s\n" : "%s\n", edition ? edition->name : "");
  if (model->ir_version != 0) {
    fprintf(out, "ir %" PRId64 "\n", model->ir_version);
  }
  for (uint32_t i = 0; i < model->import_count; i++) {
    fputs("import ", out);
    write_quoted(out, model->imports[i].domain);
    fprintf(out, " %" PRId64 "\n", model->imports[i].version);
  }
  return write_unused_opcodes(out, model) && write_graphs(out, model);
}
