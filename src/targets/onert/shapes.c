// Which shapes onert infers, which it finds while it runs, and which it takes from the file.
#include "check/overlay.h"
#include "dialects/tflite/ops.h"
#include "targets/onert/kernels.h"

bool is_dynamic(Check *c, Tensor t) {
  return value_marks(checker_of(c), operand_place(c, t)) & SIZED_LATE;
}

bool has_dynamic_input(Check *c) { return has_marked_input(c, SIZED_LATE); }

void size_late(Check *c) {
  for (uint32_t i = 0; i < result_count(c) && !failed(c); i++) {
    set_marks(c, result_at(c, i), SIZED_LATE);
  }
}

void size_by(Check *c, const char *name) {
  Tensor t = tensor(c, name);
  if (t.value && !is_constant(t)) {
    size_late(c);
  }
}

void expect_constant_unless(Check *c, const char *name, bool resized) {
  if (!resized && !failed(c)) {
    expect_constant(c, tensor(c, name));
  }
}

static void expect_static_inputs(Check *c) {
  for (uint32_t i = 0; i < input_count(c) && !failed(c); i++) {
    Tensor t = operand_at(c, i);
    if (is_dynamic(c, t)) {
      fail(c, "dynamic-shape",
           SAY("{} gets its shape while the model runs, but onert cannot resize the result",
               arg(t)));
    }
  }
}

void expect_resized_by_first(Check *c, uint32_t count) {
  bool is_resized = false;
  for (uint32_t i = 0; i < count; i++) {
    is_resized |= is_dynamic(c, input_at(c, i));
  }
  if (!is_resized) {
    expect_static_inputs(c);
  }
}

static void keep_declared(Check *c, Tensor result, bool any_layout) {
  Shape declared = declared_shape(result);
  if (!ranked(declared) || is_constant(result)) {
    return;
  }
  Shape open = value_shape(result.value);
  bool resized = differ(element_count(declared), element_count(result.shape));
  if (!known(element_count(open))) {
    fail(c, "open-shape",
         SAY("{} is declared as {}, expected fixed sizes", arg(result), arg(open)));
  } else if (any_layout ? resized : shapes_differ(declared, result.shape)) {
    dispute_shape(c, "fixed-shape", result, declared, result.shape);
  } else {
    keep_declared_shape(c, result);
  }
}

static void keep_all_declared(Check *c, bool any_layout) {
  expect_static_inputs(c);
  for (uint32_t i = 0; i < result_count(c) && !failed(c); i++) {
    keep_declared(c, result_at(c, i), any_layout);
  }
}

void keep_declared_shapes(Check *c) { keep_all_declared(c, false); }
void keep_declared_sizes(Check *c) { keep_all_declared(c, true); }

void expect_static_rank(Check *c, Shape shape, Range allowed) {
  if (ranked(shape) && !in_range(allowed, shape.rank) && !has_dynamic_input(c)) {
    fail(c, "unsupported-rank",
         SAY("{} is {}, expected {}", name_of(rank(shape)), arg(shape.rank), arg(allowed)));
  }
}

void expect_loops_for(Check *c, Shape shape, int32_t most) {
  if (!failed(c)) {
    expect_at_most(c, "rank-overrun", rank(shape), number(most));
  }
}

void expect_four_loops_do(Check *c, Shape shape) {
  // Sizes beyond these are copied to memory in front of the kernel's record of the shape.
  expect_loops_for(c, shape, LARGEST_INLINE_RANK);
  if (shape.rank > USUAL_LOOPS &&
      differ(element_count(without_last(shape, USUAL_LOOPS)), number(1))) {
    expect_loops_for(c, shape, USUAL_LOOPS);
  }
}

void check_outputs_of_model(Check *c) {
  for (uint32_t i = 0; i < result_count(c) && checked_place(c).graph == 0; i++) {
    Tensor result = result_at(c, i);
    Role role = operand_role(c, result);
    if (!role.is_output) {
      continue;
    }
    // It takes a third node to get the memory of a static one.
    if (role.is_read && (is_dynamic(c, result) || checked_model(c)->graphs[0].node_count > 2)) {
      fail(c, "read-output",
           SAY("{} is an output of the model, and is read by a later node", arg(result)));
    }
    if (is_dynamic(c, result) && !known(element_count(value_shape(result.value)))) {
      fail(c, "open-output",
           SAY("{} is an output of the model, declared as {}, and is sized while the model runs",
               arg(result), arg(value_shape(result.value))));
    }
  }
}

void expect_elements(Check *c, Tensor t) {
  if (!failed(c) && violated(c, "no-elements", is_not_equal(element_count(t.shape), number(0)))) {
    fail(c, "no-elements", SAY("{} is {}, expected at least one element", arg(t), arg(t.shape)));
  }
}
