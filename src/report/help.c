#include "report/help.h"

#include <inttypes.h>
#include <stdlib.h>

#include "words/escape.h"
#include "words/notation.h"

// Only ONNX has domains, and there the version is the opset.
static bool has_opset(const Node *node) { return node->opcode->domain.chars != NULL; }

// Returns 0 unless the node does not fit the opset that is imported, and fits a later one.
static int32_t opset_meant(const Model *model, const Node *node, const Finding *finding) {
  const Opcode *opcode = node->opcode;
  const Op *op = opcode->op ? whole_op(opcode->op) : NULL;
  if (!op || !has_opset(node) || !finding->inputs || node->options != OPTIONS_PRESENT) {
    return 0;
  }
  const Domain *domain = dialect_domain(model->dialect, opcode->domain);
  for (int32_t opset = opcode->version; domain && opset <= domain->newest_opset; opset++) {
    if (fits_opset(op, (uint8_t)opset, node, finding->inputs)) {
      return opset > opcode->version ? opset : 0;
    }
  }
  return 0;
}

// NULL if none is known.
static const Substitute *substitute_for(const Target *target, const Node *node,
                                        const Finding *finding) {
  const Substitute *row =
      target && (finding->rule->traits & ABOUT_OPERATOR) ? target->substitutes : NULL;
  while (row && row->op && !text_is(node->opcode->name, row->op)) {
    row++;
  }
  return row && row->op && node->opcode->kind == OPCODE_BUILTIN ? row : NULL;
}

// Returns the one named value that is neither read nor returned, or ABSENT_VALUE.
static ValueId only_unread_value(const Graph *graph) {
  bool *is_read = calloc((size_t)graph->value_count + 1, sizeof *is_read);
  if (!is_read) {
    return ABSENT_VALUE;
  }
  for (const Node *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
    for (uint32_t i = 0; i < read_count(node); i++) {
      ValueId id = node->operands[read_position(node, i)];
      is_read[value_exists(id) ? id : graph->value_count] = true;
    }
  }
  for (uint32_t i = 0; i < graph->output_count; i++) {
    is_read[value_exists(graph->outputs[i]) ? graph->outputs[i] : graph->value_count] = true;
  }
  ValueId found = ABSENT_VALUE;
  uint32_t count = 0;
  for (ValueId id = 0; id < graph->value_count; id++) {
    if (!is_read[id] && graph->values[id].name.length > 0) {
      found = id;
      count++;
    }
  }
  free(is_read);
  return count == 1 ? found : ABSENT_VALUE;
}

// Each search takes time in the graph's size, so a model with many errors gets none.
static void suggest_value(FILE *out, const Report *report, const Finding *finding) {
  enum { MOST_SEARCHES = 16 };
  if (!(finding->rule->traits & READS_UNKNOWN_NAME) || report->counts[ERROR] > MOST_SEARCHES) {
    return;
  }
  const Graph *graph = &report->model->graphs[finding->place.graph];
  ValueId id = only_unread_value(graph);
  if (value_exists(id)) {
    fputs("nothing reads ", out);
    write_quoted(out, graph->values[id].name);
    fputs(", which may be meant; ", out);
  }
}

// A remedy may name a command, which should work as it is printed.
static void write_remedy(FILE *out, const char *help, const Node *node) {
  const char *blank = node->opcode->op ? strstr(help, "OPERATOR") : NULL;
  if (!blank) {
    fputs(help, out);
    return;
  }
  fprintf(out, "%.*s%s", (int)(blank - help), help, node->opcode->op->name);
  if (has_opset(node)) {
    fprintf(out, "@%" PRId32, node->opcode->version);
  }
  fputs(blank + strlen("OPERATOR"), out);
}

const char *help_for(Scribe *scribe, const Report *report, const Finding *finding) {
  const Node *node = finding_node(report->model, finding);
  if (!node || !finding->help) {
    return finding->help;
  }
  int32_t opset = opset_meant(report->model, node, finding);
  if (opset > 0) {
    fprintf(scribe->out,
            "the node fits opset %" PRId32 ", but the model imports %" PRId32
            "; if it was written for a later one, correct opset_import. Otherwise ",
            opset, node->opcode->version);
  }
  suggest_value(scribe->out, report, finding);
  write_remedy(scribe->out, finding->help, node);
  const Substitute *substitute = substitute_for(report->target, node, finding);
  if (substitute) {
    fprintf(scribe->out, ". For %s, %s", substitute->op, substitute->recipe);
  }
  return take_string(scribe);
}
