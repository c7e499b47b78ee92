// onert's kernels that run other graphs.
#include "check/overlay.h"
#include "targets/onert/kernels.h"

// The node's results are dynamic if those of the graph that gives them are.
static void follow_callee(Check *c, const char *option) {
  Dim index = attr(c, option);
  if (failed(c) || !is_between(index, 0, checked_model(c)->graph_count - 1)) {
    return;
  }
  const Graph *graph = &checked_model(c)->graphs[number_or(index, 0)];
  for (uint32_t i = 0; i < tensor_count(c, "argument"); i++) {
    expect_as_many_scales(c, tensor_at(c, "argument", i),
                          callee_input(c, (Callee){graph, index}, i));
  }
  for (uint32_t i = 0; i < graph->output_count; i++) {
    Place output = at_value((uint32_t)number_or(index, 0), graph->outputs[i]);
    set_marks(c, tensor_at(c, "result", i), value_marks(checker_of(c), output));
  }
}

// The kernels read the first byte of a condition, whatever it holds.
static void expect_flag(Check *c, Tensor flag) {
  if (flag.type & ~BOOL) {
    fail(c, "condition-bytes", SAY("the condition is {}, expected bool", types(flag.type)));
  } else if (is(element_count(flag.shape), 0)) {
    fail(c, "condition-bytes", SAY("the condition is {}, expected an element", arg(flag.shape)));
  } else if (less(number(1), element_count(flag.shape))) {
    fail(c, "first-flag",
         SAY("the condition is {}, of which only the first element counts", arg(flag.shape)));
  }
}

static void if_else(Check *c) {
  expect_flag(c, tensor(c, "condition"));
  follow_callee(c, "then_subgraph_index");
}

static void while_loop(Check *c) {
  if (!failed(c)) {
    expect_flag(c, callee_output(c, callee(c, attr(c, "cond_subgraph_index")), 0));
  }
  follow_callee(c, "body_subgraph_index");
}

static void call_graph(Check *c) {
  Callee body = failed(c) ? (Callee){0} : callee(c, attr(c, "subgraph"));
  for (uint32_t i = 0; body.graph && i < tensor_count(c, "argument"); i++) {
    expect_type(c, tensor_at(c, "argument", i), callee_input(c, body, i).type);
  }
  follow_callee(c, "subgraph");
}

static const Override control_effects[] = {
    {"argument-type", REFUSED, .help = "correct the argument or the graph's input"},
    {"result-type", REFUSED_AT_PREPARE, .help = "correct the declared type"},
    {"type", REFUSED_AT_PREPARE},
    {"same-quantization", REFUSED_AT_PREPARE},
    {"loop-type", REFUSED},
    {"branch-type", OUT_OF_BOUNDS},
    {"condition", .waived = true},
    {"result-count", REFUSED_AT_LOAD},
    // A negative index is refused, and 0 recurses.
    {"attr"},
    {0},
};

static const Rule condition_rules[] = {
    {"condition-bytes", "A condition starts with a boolean, since the kernel reads its first byte.",
     WRONG_RESULTS, .help = "compute one boolean with a comparison"},
    {"first-flag", "A condition has one element. Any others are ignored.", .severity = WARNING,
     .help = "reduce it with REDUCE_ANY or REDUCE_ALL"},
    {0},
};

const Kernel onert_control_kernels[] = {
    {"IF", .inputs = LIST(Operand, {"condition"}, {"argument", .variadic = true, .trailing = true}),
     .overrides = control_effects, .rules = condition_rules, .check = if_else},
    {"WHILE", .overrides = control_effects, .rules = condition_rules, .check = while_loop},
    {"CALL", .overrides = control_effects, .check = call_graph},
    {0},
};
