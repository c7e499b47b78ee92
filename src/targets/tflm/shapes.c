// Where a declared shape may differ from the one that a node's inputs call for.
#include "check/checker.h"
#include "targets/tflm/kernels.h"

void tolerate_shapes(Check *c, Harmless *harmless) {
  for (uint32_t i = 0; i < c->node->result_count && !failed(c); i++) {
    Tensor result = tensor_in_position(c, c->node->input_count + i);
    Shape declared = declared_shape(result);
    if (shapes_differ(declared, result.shape) && harmless(declared, result.shape)) {
      fail(c, "stale-shape",
           SAY("{} is {}, expected {}", arg(result), arg(declared), arg(result.shape)));
      Inferred *inferred = inferred_operand(c, result);
      inferred->extents = declared.extents;
      inferred->rank = declared.rank;
    }
  }
}

bool same_element_count(Shape declared, Shape actual) {
  return !differ(element_count(declared), element_count(actual));
}

void writes_in_order(Check *c) { tolerate_shapes(c, same_element_count); }

static bool same_but_for_leading_ones(Shape declared, Shape actual) {
  for (int32_t back = 1; back <= declared.rank && back <= actual.rank; back++) {
    if (differ(dim(declared, -back), dim(actual, -back))) {
      return false;
    }
  }
  return same_element_count(declared, actual);
}

void aligns_last_axes(Check *c) { tolerate_shapes(c, same_but_for_leading_ones); }

void refuse_declared_shape(Check *c, const char *rule) {
  Tensor result = tensor(c, "output");
  if (!failed(c)) {
    fail(c, rule,
         SAY("{} is {}, expected {}", arg(result), arg(declared_shape(result)), arg(result.shape)));
  }
}

static void expect_output_bytes(Check *c) {
  Tensor result = tensor(c, "output");
  const Inferred *inferred = inferred_operand(c, result);
  if (inferred && inferred->is_output &&
      less(element_count(declared_shape(result)), element_count(result.shape))) {
    refuse_declared_shape(c, "declared-size");
  }
}

void resizes_in_place(Check *c) {
  Tensor result = tensor(c, "output");
  if (less(rank(declared_shape(result)), rank(result.shape))) {
    refuse_declared_shape(c, "declared-rank");
  }
  expect_output_bytes(c);
}

void resizes_image(Check *c) {
  if (differ(rank(declared_shape(tensor(c, "output"))), number(4))) {
    refuse_declared_shape(c, "declared-rank");
  }
  expect_output_bytes(c);
}
