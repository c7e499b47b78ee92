// Checks for operands that hold indices, counts or shapes.
#include "dialects/tflite/ops.h"

// Returns false after a finding. An unknown index is still outside a dimension of size 0.
static bool expect_inside(Check *c, const char *rule, Tensor indices, Dim index, Dim size) {
  if (violated(c, rule, is_not_equal(size, number(0)))) {
    fail(c, rule, SAY("{} is 0, so {} has nothing to point at", name_of(size), arg(indices)));
  } else if (violated(c, rule, is_at_least(index, number(0)))) {
    expect_at_least(c, rule, index, number(0));
  } else if (violated(c, rule, is_less(index, size))) {
    fail(c, rule,
         SAY("{} is {}, expected 0 to {} since {} is {}", name_of(index), arg(index),
             arg(sub(size, number(1))), name_of(size), arg(size)));
  } else {
    return true;
  }
  return false;
}

void expect_indices(Check *c, Tensor indices, Dim size) {
  if (FULL_BUILD && computed_extremes(c, indices).follow_sizes) {
    expect_indices_between(c, "index", indices, number(0), sub(size, number(1)));
    return;
  }
  Ints list = ints(c, indices);
  int64_t count = list.count == 0 && is_set(length(list)) ? 1 : list.count;
  for (int64_t i = 0; i < count; i++) {
    if (!expect_inside(c, "index", indices, item(list, i), size)) {
      return;
    }
  }
}

void expect_coordinates(Check *c, const char *rule, Tensor indices, Dim width, Shape bounds) {
  expect_computed_coordinates(c, rule, indices, bounds, false);
  int64_t coordinates = number_or(width, 0);
  if (coordinates <= 0) {
    return;
  }
  Ints list = ints(c, indices);
  int64_t count = list.count == 0 && is_set(length(list)) ? bounds.rank : list.count;
  for (int64_t i = 0; i < count; i++) {
    int64_t axis = i % coordinates;
    if (axis < bounds.rank && !expect_inside(c, rule, indices, item(list, i), dim(bounds, axis))) {
      return;
    }
  }
}

Dim expect_one_element(Check *c, Tensor t) {
  if (violated(c, "one-element", is_equal(element_count(t.shape), number(1)))) {
    fail(c, "one-element", SAY("{} has shape {}, expected a single element", arg(t), arg(t.shape)));
    return unknown();
  }
  return item(ints(c, t), 0);
}

Shape requested_shape(Check *c, Ints sizes, Tensor result) {
  DimList list = list_for(length(sizes));
  if (!result.present || list.unknown_length) {
    return unknown_shape();
  }
  for (int64_t i = 0; i < number_or(length(sizes), 0); i++) {
    Dim size = expect_at_least(c, "result-size", item(sizes, i), number(0));
    append(&list, expect_at_most(c, "result-size", size, number(INT32_MAX)));
  }
  Shape shape = shape_of_list(c, &list);
  shape.owner = result.shape.owner;
  return shape;
}

void expect_whole_bytes(Check *c, Tensor t, const char *what, Dim count) {
  if (!(t.type & (I2 | I4 | U4))) {
    return;
  }
  Dim per_byte = number(t.type == I2 ? 4 : 2);
  if (violated(c, "packing", is_multiple(count, per_byte))) {
    fail(c, "packing",
         SAY("{} is {} with {} of {} elements, expected a multiple of {}", arg(t), types(t.type),
             arg(what), arg(count), arg(per_byte)));
  }
}
