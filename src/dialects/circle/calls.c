// Calls of another graph, and of a model in another file.
#include "dialects/circle/ops.h"

static void call_graph(Check *c) {
  Callee body = callee(c, attr(c, "subgraph"));
  uint32_t results = tensor_count(c, "result");
  bool fits = expect_signature(c, body, tensor_count(c, "argument"), results);
  if (!call(c, body, fits ? "argument" : NULL) || !fits) {
    return;
  }
  for (uint32_t i = 0; i < results; i++) {
    Tensor given = callee_output(c, body, i);
    infer_type(c, tensor_at(c, "result", i), given.type);
    infer_at(c, "result", i, given.shape);
  }
}

static const Op call_op = {
    .name = "CALL",
    .guest = true,
    .inputs = LIST(Operand, {"argument", .variadic = true, .trailing = true}),
    .results = LIST(Operand, {"result", .variadic = true, .trailing = true}),
    .check = call_graph,
};

// The other file is not read, so the results are as this one declares them.
static void run_model(Check *c) {
  if (expect_options(c, "location") && is(length(attr_ints(c, "location")), 0)) {
    fail(c, "location", SAY("location is empty, expected the path of a model"));
  }
  for (uint32_t i = 0; i < tensor_count(c, "outputs"); i++) {
    infer_at(c, "outputs", i, declared_shape(tensor_at(c, "outputs", i)));
  }
}

static const Op run_model_op = {
    .name = "RUN_MODEL",
    .inputs = LIST(Operand, {"inputs", .variadic = true}),
    .results = LIST(Operand, {"outputs", .variadic = true}),
    .rules = LIST(Rule, {"location", "The node names the file of the model that it runs.",
                         .help = "give the path, relative to this model's folder"}),
    .check = run_model,
};

const Op *const circle_calls_ops[] = {&call_op, &run_model_op, NULL};
