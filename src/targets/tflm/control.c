// Calls and variables. Their kernels copy bytes between tensors whose sizes never change.
#include "targets/tflm/kernels.h"

static Dim tensor_bytes(Tensor t) {
  Dim count = element_count(declared_shape(t));
  return t.type ? byte_count(element_of_type(t.type), count) : unknown();
}

static void expect_copyable(Check *c, Tensor own, Callee f, Tensor other, const char *role) {
  if (!failed(c) && differ(tensor_bytes(own), tensor_bytes(other))) {
    fail(c, "copy-size",
         SAY("{} is {}{}, but that {} of graph {} is {}{}", arg(own), types(own.type),
             arg(declared_shape(own)), arg(role), arg(f.index), types(other.type),
             arg(declared_shape(other))));
  }
}

static void expect_copyable_call(Check *c, const char *option, bool returns_results) {
  if (failed(c)) {
    return;
  }
  Callee f = callee(c, attr(c, option));
  for (uint32_t i = 0; i < tensor_count(c, "argument"); i++) {
    expect_copyable(c, tensor_at(c, "argument", i), f, callee_input(c, f, i), "input");
  }
  for (uint32_t i = 0; returns_results && i < tensor_count(c, "result"); i++) {
    expect_copyable(c, tensor_at(c, "result", i), f, callee_output(c, f, i), "output");
  }
}

static void micro_if_else(Check *c) {
  Dim condition = item(ints(c, tensor(c, "condition")), 0);
  if (!is(condition, 0)) {
    expect_copyable_call(c, "then_subgraph_index", true);
  }
  if (!is_set(condition)) {
    expect_copyable_call(c, "else_subgraph_index", true);
  }
  writes_in_order(c);
}

static void micro_while_loop(Check *c) {
  expect_copyable_call(c, "cond_subgraph_index", false);
  expect_copyable_call(c, "body_subgraph_index", true);
  writes_in_order(c);
}

static void expect_variable_size(Check *c) {
  const Resource *variable = resource_to_read(c, tensor(c, "handle"));
  Tensor value = tensor(c, "value");
  if (variable && variable->written && variable->values == value.type &&
      !same_element_count(variable->shape, value.shape)) {
    fail(c, "variable-size",
         SAY("{} is {}, but the variable holds {}", arg(value), arg(value.shape),
             arg(variable->shape)));
  }
}

static const Rule call_rules[] = {
    {"copy-size",
     "Arguments and results have the sizes of the called graph's inputs and outputs, so no loop "
     "variable grows.",
     REFUSED_AT_INVOKE, .help = "give the tensor one fixed shape in the caller and in the graph",
     .symptom = "bytes >= 0 was not true"},
    {0},
};

static const Override call_overrides[] = {
    {"result-shape", REFUSED_AT_INVOKE},
    {"subgraph-signature", REFUSED},
    {0},
};

const Kernel tflm_control_kernels[] = {
    {"ASSIGN_VARIABLE", "AddAssignVariable",
     .rules = LIST(Rule, {"variable-size",
                          "Each value of a variable has the size of the first, which is how many "
                          "bytes the kernel copies.",
                          OUT_OF_BOUNDS, .help = "give each shape a variable of its own"}),
     .screen = expect_variable_size, .any_rank = true},
    {"CALL_ONCE", "AddCallOnce"},
    {"IF", "AddIf", .overrides = call_overrides, .rules = call_rules, .check = micro_if_else,
     .any_rank = true},
    // A variable starts as zeros, and is copied whole.
    {"READ_VARIABLE", "AddReadVariable",
     .overrides =
         LIST(Override, {"uninitialized", .severity = WARNING}, {"stored-type", OUT_OF_BOUNDS},
              {"stored-size", WRONG_RESULTS}, {"partly-read", OUT_OF_BOUNDS}),
     .check = writes_in_order, .any_rank = true, .ignores_extra_inputs = true},
    {"VAR_HANDLE", "AddVarHandle", .any_rank = true},
    {"WHILE", "AddWhile", .overrides = call_overrides, .rules = call_rules,
     .check = micro_while_loop, .any_rank = true},
    {0},
};
