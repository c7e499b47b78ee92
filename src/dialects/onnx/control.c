// Operators that call other graphs.
#include "dialects/onnx/ops.h"

// A call may leave off inputs and outputs at the end.
static void call_function(Check *c) {
  Callee f = callee(c, attr(c, "function"));
  uint32_t inputs = tensor_count(c, "input");
  uint32_t results = tensor_count(c, "output");
  if (!f.graph) {
    return;
  }
  if (inputs > f.graph->input_count || results > f.graph->output_count) {
    expect_signature(c, f, inputs, results);
    return;
  }
  Tensor *arguments = make_arguments(c, f.graph->input_count);
  for (uint32_t i = 0; arguments && i < inputs; i++) {
    arguments[i] = tensor_at(c, "input", i);
  }
  call_with(c, f, arguments);
  for (uint32_t i = 0; i < results; i++) {
    infer_like(c, tensor_at(c, "output", i), callee_output(c, f, i));
  }
}

const Op onnx_call_op = {
    .name = "call",
    .oldest_version = 1,
    .inputs = LIST(Operand, {"input", OPTIONAL, .variadic = true, .containers = ANY_CONTAINER}),
    .results = LIST(Operand, {"output", OPTIONAL, .variadic = true, .containers = ANY_CONTAINER}),
    .keys = LIST(Field, {"function", FIELD_GRAPH, .required = true}),
    .check = call_function,
};

const Op *const onnx_control_ops[] = {&onnx_call_op, NULL};
