#include "dialects/onnx/ort/ops.h"

const TypeRow layer_floats[] = {{LAYER_FLOATS}, {0}};
const TypeRow plain_floats[] = {{FLOATS}, {0}};
const TypeRow signed_or_unsigned_bytes[] = {{I8 | U8}, {0}};

void expect_given(Check *c, const char *name, bool needed, const char *user) {
  if (needed && !is_given(c, name) && !failed(c)) {
    fail(c, "absent", SAY("{} is absent, but {} needs it", arg(name), arg(user)));
  }
}

void expect_together(Check *c, const char *first, const char *second) {
  expect_given(c, first, is_given(c, second), second);
  expect_given(c, second, is_given(c, first), first);
}

void expect_given_just_if(Check *c, const char *name, bool needed, const char *user) {
  expect_given(c, name, needed, user);
  if (!needed && is_given(c, name) && !failed(c)) {
    fail(c, "absent",
         SAY("{} is given, but {} has no use for it", arg(tensor(c, name)), arg(user)));
  }
}

void expect_set(Check *c, const char *name) {
  if (!has_attr(c, name) && !failed(c)) {
    fail(c, "attr-missing", SAY("{} is not set, but the kernel needs it", arg(name)));
  }
}

void expect_left_out(Check *c, const char *name) {
  if (is_given(c, name)) {
    fail(c, "unsupported-option",
         SAY("{} is given, which the CPU provider does not implement", arg(tensor(c, name))));
  }
}

void expect_preset(Check *c, const char *name, int64_t preset) {
  Dim value = attr(c, name);
  if (differ(value, number(preset))) {
    fail(c, "unsupported-option",
         SAY("{} is {}, but the CPU provider implements only {}", name_of(value), arg(value),
             arg(preset)));
  }
}

Shape expect_sizes_of(Check *c, const char *name, Shape expected) {
  return expect_shape(c, "operand-shape", input(c, name), expected);
}

Dim is_same_shape(Shape a, Shape b) {
  Dim same = is_equal(rank(a), rank(b));
  for (int32_t axis = 0; axis < a.rank && axis < b.rank; axis++) {
    same = both_true(same, is_equal(dim(a, axis), dim(b, axis)));
  }
  return same;
}

void expect_either_shape(Check *c, const char *rule, const char *name, Shape first, Shape second) {
  Shape shape = input(c, name);
  if (is_set(is_same_shape(first, second))) {
    expect_shape(c, rule, shape, first);
  } else if (violated(c, rule,
                      either_true(is_same_shape(shape, first), is_same_shape(shape, second)))) {
    fail(c, rule,
         SAY("{} is {}, expected {} or {}", owner_of(shape), arg(shape), arg(first), arg(second)));
  }
}

void expect_parameter_list(Check *c, const char *name, Dim count) {
  expect_shape(c, "parameter-shape", input(c, name), SHAPE(c, count));
}

void expect_per_tensor(Check *c, const char *const *names) {
  for (; *names; names++) {
    expect_either_shape(c, "scalar", *names, scalar_shape(), SHAPE(c, number(1)));
  }
}

Dim count_input(Check *c, const char *name) {
  expect_per_tensor(c, WORDS(name));
  return failed(c) ? unknown() : scalar_input(c, name, unknown());
}

void expect_not_negative(Check *c, const char *name) {
  if (attr_real(c, name) < 0) {
    fail(c, "attr", SAY("{} is {}, expected at least 0", arg(name), arg(attr_real(c, name))));
  }
}

Dim block_size_of(Check *c) {
  enum { SMALLEST_BLOCK = 16 };
  return expect_power_of_two(
      c, "attr", expect_at_least(c, "attr", attr(c, "block_size"), number(SMALLEST_BLOCK)));
}

Dim attr_among(Check *c, const char *name, uint32_t mask, const char *listed) {
  enum { HIGHEST_BIT = 31 };
  Dim value = attr(c, name);
  if (known(value) && !(is_between(value, 0, HIGHEST_BIT) && (mask >> number_or(value, 0) & 1))) {
    fail(c, "attr", SAY("{} is {}, expected {}", name_of(value), arg(value), arg(listed)));
    return unknown();
  }
  return value;
}
