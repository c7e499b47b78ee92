// Refuses what the text form or a model built from nothing can say, but an ONNX file cannot.
#include "dialects/onnx/dialect.h"
#include "formats/onnx/writer/writer.h"

// The text form gives each node an opset, but a file has one for each domain.
static void refuse_mixed_opsets(Writing *writing) {
  const Model *model = &writing->revision->model;
  Names versions = {0};
  for (uint32_t i = 0; i < model->import_count; i++) {
    names_set(&versions, writing->arena, model->imports[i].domain,
              (uint32_t)model->imports[i].version);
  }
  for (uint32_t i = 0; i < model->opcode_count; i++) {
    const Opcode *opcode = &model->opcodes[i];
    bool is_call = opcode->op && opcode->op->whole == &onnx_call_op;
    bool is_imported = opcode->kind != OPCODE_BROKEN && !is_call;
    uint32_t own = (uint32_t)opcode->version;
    uint32_t imported =
        is_imported ? names_claim(&versions, writing->arena, opcode->domain, own) : NO_INDEX;
    if (imported != NO_INDEX && imported != own) {
      writing_refuse(writing, in_file(),
                     SAY("{} is of opset {}, but the file would import opset {}", arg(opcode->name),
                         arg(own), arg(imported)));
    }
  }
}

// The text form can declare a value and nothing more, but in a file only its source names it.
static void refuse_sourceless_inputs(Writing *writing, uint32_t index) {
  const Graph *graph = &writing->revision->model.graphs[index];
  bool *has_source = arena_take_zeroed(writing->arena, graph->value_count, sizeof *has_source);
  if (!has_source) {
    return;
  }
  for (uint32_t i = 0; i < graph->input_count; i++) {
    if (value_exists(graph->inputs[i])) {
      has_source[graph->inputs[i]] = true;
    }
  }
  for (const Node *node = graph->nodes; node && node < graph->nodes + graph->node_count; node++) {
    for (uint32_t i = 0; i < node->result_count; i++) {
      if (value_exists(node_results(node)[i])) {
        has_source[node_results(node)[i]] = true;
      }
    }
  }
  for (const Node *node = graph->nodes; node && node < graph->nodes + graph->node_count; node++) {
    for (uint32_t i = 0; i < node->input_count; i++) {
      ValueId id = node->operands[i];
      if (value_exists(id) && !has_source[id] && !graph->values[id].constant &&
          !graph->values[id].captured) {
        writing_refuse(writing, at_value(index, id),
                       SAY("{} is read, but has no source", value_arg(id)));
      }
    }
  }
}

void refuse_unwritable(Writing *writing) {
  refuse_mixed_opsets(writing);
  for (uint32_t i = 0; i < writing->revision->model.graph_count; i++) {
    refuse_sourceless_inputs(writing, i);
  }
}
