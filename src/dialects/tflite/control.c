// Operators that run other graphs.
#include "dialects/tflite/ops.h"

enum { MOST_CASE_BRANCHES = 20 };

static unsigned type_bits(TypeSet type) { return element_bits(element_of_type(type)); }

static void expect_argument_type(Check *c, const char *rule, Callee f, uint32_t ordinal) {
  Tensor argument = tensor_at(c, "argument", ordinal);
  TypeSet declared = callee_input(c, f, ordinal).type;
  if (argument.type && declared && argument.type != declared) {
    fail(c, rule,
         SAY("{} is {}, but graph {} declares that input as {}", arg(argument),
             types(argument.type), arg(unplaced(f.index)), types(declared)));
  }
}

// Returns a callee with no graph if its outputs cannot be relied on.
static Callee run(Check *c, Callee f, uint32_t outputs) {
  uint32_t inputs = tensor_count(c, "argument");
  bool fits = expect_signature(c, f, inputs, outputs);
  for (uint32_t i = 0; fits && !failed(c) && i < inputs; i++) {
    expect_argument_type(c, "argument-type", f, i);
  }
  bool sound = call(c, f, fits && !failed(c) ? "argument" : NULL);
  return fits && sound && !failed(c) ? f : (Callee){NULL, unknown()};
}

// The kernel gives each result the type and shape of the branch that ran.
static void infer_from_branches(Check *c, Callee first, Callee second) {
  for (uint32_t i = 0; i < tensor_count(c, "result"); i++) {
    Tensor a = callee_output(c, first, i);
    Tensor b = callee_output(c, second, i);
    if (a.type && b.type && a.type != b.type) {
      fail(c, "branch-type",
           SAY("{} is {} from graph {}, but {} from graph {}", arg(tensor_at(c, "result", i)),
               types(a.type), arg(unplaced(first.index)), types(b.type),
               arg(unplaced(second.index))));
    }
    Tensor result = tensor_at(c, "result", i);
    // Its buffer is sized before that, by the declared type.
    bool fits = type_bits(result.type) >= type_bits(a.type) || expect_type(c, result, a.type);
    infer_type(c, result, fits && a.type == b.type ? a.type : 0);
    infer_at(c, "result", i, common_shape(c, a.shape, b.shape));
  }
}

static void if_else(Check *c) {
  expect_equal(c, "condition", element_count(input(c, "condition")), number(1));
  uint32_t results = tensor_count(c, "result");
  Callee then_branch = callee(c, attr(c, "then_subgraph_index"));
  Callee else_branch = callee(c, attr(c, "else_subgraph_index"));
  Dim condition = item(ints(c, tensor(c, "condition")), 0);
  // The branch that runs comes first, so that a fault forgiven in the other hides nothing.
  Callee *first = is(condition, 0) ? &else_branch : &then_branch;
  Callee *second = is(condition, 0) ? &then_branch : &else_branch;
  set_taken(c, is(condition, 0) ? number(1) : condition);
  *first = run(c, *first, results);
  set_taken(c, known(condition) ? number(0) : is_false(condition));
  // Arguments that one branch cannot take would be reported again in the other.
  if (failed(c)) {
    call(c, *second, NULL);
    return;
  }
  *second = run(c, *second, results);
  infer_from_branches(c, then_branch, else_branch);
}

static const Operand any_results[] = {{"result", .variadic = true, .trailing = true}, {0}};

static const Op if_op = {
    .name = "IF",
    .inputs = LIST(Operand, {"condition", .type = BOOL},
                   {"argument", .variadic = true, .trailing = true}),
    .results = any_results,
    .attrs = LIST(Attr, {"then_subgraph_index", AT_LEAST(1)}, {"else_subgraph_index", AT_LEAST(1)}),
    .rules = LIST(
        Rule,
        {"condition", "The condition is one boolean.", REFUSED_AT_ALLOCATE,
         .help = "reduce it with REDUCE_ANY or REDUCE_ALL", .symptom = "NumElements(cond) != 1"},
        {"branch-type",
         "Both branches give a result the same type, since what follows is prepared for one.",
         WRONG_RESULTS, .help = "cast the result inside one branch"}),
    .check = if_else,
};

static void check_loop_condition(Check *c, Callee condition) {
  bool counts_agree =
      condition.graph && condition.graph->input_count == tensor_count(c, "argument");
  for (uint32_t i = 0; counts_agree && i < tensor_count(c, "argument"); i++) {
    if (!callee_uses_input(c, condition, i)) {
      continue;
    }
    Tensor argument = tensor_at(c, "argument", i);
    expect_no_spare_bytes(c, argument);
    // The kernel sizes this input's buffer before it changes the type.
    if (type_bits(argument.type) != type_bits(callee_input(c, condition, i).type)) {
      expect_argument_type(c, "loop-type", condition, i);
    }
  }
  condition = run(c, condition, 1);
  Tensor verdict = callee_output(c, condition, 0);
  bool several =
      less(number(1), rank(verdict.shape)) || differ(element_count(verdict.shape), number(1));
  if (several || (verdict.type && verdict.type != BOOL)) {
    fail(c, "condition",
         SAY("graph {} gives {}{}, expected bool[] or bool[1]", arg(condition.index),
             types(verdict.type), arg(verdict.shape)));
  }
}

static void infer_loop_result(Check *c, Callee body, uint32_t ordinal) {
  Tensor start = tensor_at(c, "argument", ordinal);
  Tensor next = callee_output(c, body, ordinal);
  Tensor result = tensor_at(c, "result", ordinal);
  if (start.type && next.type && start.type != next.type) {
    fail(c, "loop-type",
         SAY("{} is {}, but graph {} makes it {} for the next round", arg(start), types(start.type),
             arg(unplaced(body.index)), types(next.type)));
  } else if (start.type && result.type && start.type != result.type) {
    fail(c, "loop-type",
         SAY("{} is {}, expected {} like {}", arg(result), types(result.type), types(start.type),
             arg(start)));
    infer_type(c, result, 0);
  }
  // A size that changes in the first round may change others in the second.
  bool steady = shapes_identical(start.shape, next.shape);
  Dim rank_kept = equal(rank(start.shape), rank(next.shape)) ? rank(start.shape) : unknown();
  infer_at(c, "result", ordinal, steady ? start.shape : shape_of_rank(c, rank_kept));
}

static void while_loop(Check *c) {
  uint32_t count = tensor_count(c, "argument");
  Callee condition = callee(c, attr(c, "cond_subgraph_index"));
  Callee body = callee(c, attr(c, "body_subgraph_index"));
  if (equal(condition.index, body.index)) {
    fail(c, "same-graph", SAY("graph {} is both the condition and the body", arg(body.index)));
  } else if (tensor_count(c, "result") != count) {
    fail(c, "result-count",
         SAY("result count is {}, expected {}, one for each input", arg(tensor_count(c, "result")),
             arg(count)));
  } else {
    check_loop_condition(c, condition);
  }
  if (failed(c)) {
    call(c, body, NULL);
    return;
  }
  body = run(c, body, count);
  for (uint32_t i = 0; body.graph && i < count; i++) {
    infer_loop_result(c, body, i);
  }
}

static const Op while_op = {
    .name = "WHILE",
    .inputs = LIST(Operand, {"argument", .variadic = true, .trailing = true}),
    .results = LIST(Operand, {"result", .variadic = true, .trailing = true, .optional = true}),
    .attrs = LIST(Attr, {"cond_subgraph_index", AT_LEAST(1)}, {"body_subgraph_index", AT_LEAST(1)}),
    .rules = LIST(Rule,
                  {"same-graph", "The condition and the body are different graphs.",
                   REFUSED_AT_ALLOCATE, .help = "correct the two graph indices",
                   .symptom = "cond_subgraph_index != op_data->body_subgraph_index"},
                  {"condition", "The condition graph gives one boolean, of rank 0 or 1.",
                   REFUSED_AT_ALLOCATE, .help = "reduce it with REDUCE_ANY or REDUCE_ALL",
                   .symptom = "cond_output->type != kTfLiteBool; cond_output->dims->size != 1"},
                  {"loop-type",
                   "A loop variable keeps one type from argument to result. The kernel copies its "
                   "bytes, and fails or misreads them otherwise.",
                   .help = "cast the variable back at the end of the body",
                   .symptom = "body_input->type != body_output->type"}),
    .shared_rules = RULES(&spare_bytes_refused_rule),
    .check = while_loop,
};

static void call_once(Check *c) {
  Callee initializer = callee(c, attr(c, "init_subgraph_index"));
  expect_signature(c, initializer, 0, 0);
  call(c, initializer, NULL);
}

static const Op call_once_op = {
    .name = "CALL_ONCE",
    .attrs = LIST(Attr, {"init_subgraph_index", AT_LEAST(1)}),
    .check = call_once,
};

// It may be empty, but the runtime wants it written.
static void expect_option_stored(Check *c, const char *name) {
  if (!failed(c) && known(length(attr_ints(c, name))) && !attr_array(c, name).bytes) {
    fail(c, "missing-option", SAY("the node's options have no {}", arg(name)));
  }
}

static void composite(Check *c) {
  expect_option_stored(c, "name");
  expect_option_stored(c, "composite_attributes");
  Callee body =
      run(c, callee(c, attr(c, "decomposition_subgraph_index")), tensor_count(c, "result"));
  infer_from_branches(c, body, body);
}

static const Op composite_op = {
    .name = "STABLEHLO_COMPOSITE",
    .inputs = LIST(Operand, {"argument", .variadic = true}),
    .results = any_results,
    .attrs = LIST(Attr, {"decomposition_subgraph_index", AT_LEAST(1)}),
    .rules =
        LIST(Rule, {"missing-option",
                    "The options have a name and composite_attributes, even if these are empty.",
                    REFUSED_AT_LOAD, .help = "write the option as an empty one",
                    .symptom = "'stablehlo.composite' missing required option"}),
    .check = composite,
};

// The kernel writes the node's result types over the branch's, and wants them all alike.
static void join_case_branch(Check *c, Callee branch, bool first) {
  TypeSet expected = tensor(c, "result").type;
  for (uint32_t i = 0; i < tensor_count(c, "result"); i++) {
    Tensor result = tensor_at(c, "result", i);
    Tensor given = callee_output(c, branch, i);
    // It compares the declared types, before any kernel has corrected them.
    TypeSet declared = given.value ? type_of_element(given.value->element) : 0;
    given.type = given.type == expected ? declared : given.type;
    if (given.type && expected && (given.type | result.type) != expected) {
      fail(c, "branch-type",
           SAY("{} is {} here and {} from graph {}, expected {} for every result", arg(result),
               types(result.type), types(given.type), arg(unplaced(branch.index)),
               types(expected)));
    }
    infer_at(c, "result", i, first ? given.shape : common_shape(c, result.shape, given.shape));
  }
}

static void stablehlo_case(Check *c) {
  expect_equal(c, "index", element_count(input(c, "index")), number(1));
  Ints branches = attr_ints(c, "branch_subgraph_indices");
  Dim count =
      expect_between(c, "branches", length(branches), number(1), number(MOST_CASE_BRANCHES));
  for (int64_t i = 0; i < number_or(count, 0); i++) {
    callee(c, item(branches, i));
  }
  // The kernel prepares every graph but the main one as a branch, whether it is listed or not.
  int64_t others = (int64_t)checked_model(c)->graph_count - 1;
  if (less(count, number(others))) {
    fail(c, "branches",
         SAY("{} is {}, but the model has {} graph{s} besides the main one", name_of(count),
             arg(count), arg(others)));
  }
  for (int64_t i = 0; i < number_or(count, 0); i++) {
    Callee branch = callee(c, item(branches, i));
    if (failed(c)) {
      call(c, branch, NULL);
    } else {
      join_case_branch(c, run(c, branch, tensor_count(c, "result")), i == 0);
    }
  }
}

static const Op case_op = {
    .name = "STABLEHLO_CASE",
    .inputs =
        LIST(Operand, {"index", .type = I32}, {"argument", .variadic = true, .trailing = true}),
    .results = LIST(Operand, {"result", .variadic = true}),
    .attrs = LIST(Attr, {"branch_subgraph_indices", AT_LEAST(1)}),
    .rules = LIST(
        Rule,
        {"index", "The index is one number.", REFUSED_AT_ALLOCATE, .help = "pass a scalar",
         .symptom = "NumElements(index) != 1"},
        {"branches",
         "There are 1 to 20 branches, and the model has no other graph, which the kernel would "
         "take for one more.",
         OUT_OF_BOUNDS, .help = "write the choice with IF", .symptom = "params->num_branches > 0"},
        {"branch-type",
         "All results of all branches have one type. The kernel refuses or misreads others.",
         .help = "cast the results inside the branches",
         .symptom = "branch_output->type != first_branch_type"}),
    .check = stablehlo_case,
};

const Op *const tfl_control_ops[] = {&if_op,        &while_op, &call_once_op,
                                     &composite_op, &case_op,  NULL};
