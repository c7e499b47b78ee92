// onert's kernels that run other graphs.
#include "check/checker.h"
#include "dialects/circle/dialect.h"
#include "targets/onert/kernels.h"

// The node's results are dynamic if those of the graph that gives them are.
static void follow_callee(Check *c, const char *option) {
  Dim index = attr(c, option);
  if (failed(c) || index.value < 0 || index.value >= checked_model(c)->graph_count) {
    return;
  }
  const Graph *graph = &checked_model(c)->graphs[index.value];
  const Inferred *values = c->checker->graphs[index.value].values;
  for (uint32_t i = 0; i < graph->output_count && i < c->node->result_count; i++) {
    ValueId id = graph->outputs[i];
    Inferred *result = inferred_operand(c, tensor_at(c, "result", i));
    if (result && value_exists(id)) {
      result->sized_late = values[id].sized_late;
    }
  }
}

static void if_else(Check *c) { follow_callee(c, "then_subgraph_index"); }
static void while_loop(Check *c) { follow_callee(c, "body_subgraph_index"); }

static void call_graph(Check *c) {
  if (checked_model(c)->dialect != &circle_dialect) {
    fail(c, "circle-only", SAY("onert reads {} from Circle files only", arg(c->op->name)));
    return;
  }
  Callee body = failed(c) ? (Callee){0} : callee(c, attr(c, "subgraph"));
  for (uint32_t i = 0; body.graph && i < tensor_count(c, "argument"); i++) {
    expect_type(c, tensor_at(c, "argument", i), callee_input(c, body, i).type);
  }
  follow_callee(c, "subgraph");
}

static const Override control_effects[] = {
    {"argument-type", REFUSED_AT_PREPARE, .help = "correct the argument or the graph's input"},
    {"result-type", REFUSED_AT_PREPARE, .help = "correct the declared type"},
    {"type", REFUSED_AT_PREPARE},
    {"loop-type", REFUSED_AT_PREPARE},
    {"branch-type", OUT_OF_BOUNDS},
    {"condition", WRONG_RESULTS},
    {"result-count", REFUSED_AT_LOAD},
    {"same-graph", CRASHES},
    {"attr", CRASHES},
    {0},
};

const Kernel onert_control_kernels[] = {
    {"IF", .overrides = control_effects, .check = if_else},
    {"WHILE", .overrides = control_effects, .check = while_loop},
    {"CALL", .overrides = control_effects,
     .rules = LIST(Rule, {"circle-only", "The file is a .circle one, whose loader has CALL.",
                          REFUSED_AT_LOAD, .help = "inline the graph, or save the model as Circle",
                          .symptom = "Unsupported operation: CALL"}),
     .check = call_graph},
    {0},
};
