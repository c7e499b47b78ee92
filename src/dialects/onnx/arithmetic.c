// Elementwise operators with two or more inputs.
#include "dialects/onnx/ops.h"

enum { FIRST_NUMPY_OPSET = 7 };

static const Operand pair[] = {{"A", T}, {"B", T}, {0}};
static const Operand same_result[] = {{"C", T}, {0}};

// clang-format off
#define OLD_BROADCAST_KEYS \
  {"axis", FIELD_LONG, .before = FIRST_NUMPY_OPSET}, {"broadcast", FIELD_LONG, .before = FIRST_NUMPY_OPSET}
// clang-format on

static const Field arithmetic_keys[] = {OLD_BROADCAST_KEYS, CONSUMED_INPUTS(6), {0}};
static const TypeRow arithmetic_types[] = {
    {FLOATS}, {WIDE_INTS, .since = 6}, {BF16, .since = 13}, {SIGNED | UNSIGNED, .since = 14}, {0}};

// Old opsets stretch only B, whose sizes line up with A's from `axis` on, or else at the end.
static Shape broadcast_by_attributes(Check *c, Shape a, Shape b) {
  if (is(attr(c, "broadcast"), 0)) {
    expect_shape(c, "broadcast", b, a);
  } else if (!has_attr(c, "axis")) {
    expect_broadcasts_to(c, b, a);
  } else if (!is(element_count(b), 1)) {
    Dim first = expect_between(c, "axis", attr(c, "axis"), number(0), sub(rank(a), rank(b)));
    for (int32_t axis = 0; known(first) && axis < b.rank; axis++) {
      if (!is(dim(b, axis), 1)) {
        expect_equal(c, "broadcast", dim(b, axis), dim(a, first.value + axis));
      }
    }
  }
  return a;
}

static void binary(Check *c) {
  Shape a = input(c, "A");
  Shape b = input(c, "B");
  infer(c, "C",
        opset(c) < FIRST_NUMPY_OPSET ? broadcast_by_attributes(c, a, b) : broadcast(c, a, b));
}

static const Op add_op = {
    .name = "Add",
    .oldest_version = 1,
    .inputs = pair,
    .results = same_result,
    .keys = arithmetic_keys,
    .types = arithmetic_types,
    .check = binary,
};

const Op *const onnx_arithmetic_ops[] = {&add_op, NULL};
