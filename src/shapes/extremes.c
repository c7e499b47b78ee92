// Follows the least and the greatest element of a list of indices that is too long to follow whole,
// such as the positions that a range counts.
#include "shapes/contents.h"

enum { MOST_SCANNED = 1 << 16 };

static Extremes extremes_of_items(Ints items) {
  Extremes found = {item(items, 0), item(items, 0), .exact = true};
  for (int64_t i = 1; i < items.count; i++) {
    found.least = minimum(found.least, item(items, i));
    found.most = maximum(found.most, item(items, i));
  }
  return (Extremes){unplaced(found.least), unplaced(found.most), found.exact};
}

static Extremes extremes_of(Check *c, Tensor t) {
  Ints items = small_ints(c, t);
  return items.count > 0 ? extremes_of_items(items) : computed_extremes(c, t);
}

static bool has_extremes(Extremes found) {
  return is_expressed(found.least) && is_expressed(found.most);
}

static bool wants_extremes(Check *c, Tensor result) {
  return FULL_BUILD && (result.type & (I32 | I64)) && !failed(c) &&
         !is_quantized_value(result.value);
}

void pass_extremes(Check *c, Tensor result, Tensor source) {
  if (wants_extremes(c, result) && (source.type & (I32 | I64))) {
    Extremes found = extremes_of(c, source);
    if (has_extremes(found)) {
      infer_extremes(c, result, found);
    }
  }
}

void pass_bounds(Check *c, Tensor result, Tensor source) {
  if (!wants_extremes(c, result) || fully_known(result.shape)) {
    return;
  }
  bool is_short = is_constant(source) && is_between(element_count(source.shape), 1, MOST_SCANNED);
  Extremes found = is_short ? extremes_of_items(ints(c, source)) : extremes_of(c, source);
  found.exact = equal(found.least, found.most);
  if (has_extremes(found)) {
    infer_extremes(c, result, found);
  }
}

void count_extremes(Check *c, Tensor result, Dim first, Dim step) {
  if (wants_extremes(c, result)) {
    Dim last = add(first, mul(sub(element_count(result.shape), number(1)), step));
    Dim falls = is_negative(step);
    Extremes found = {choose(falls, last, first), choose(falls, first, last), .exact = true};
    if (has_extremes(found)) {
      infer_extremes(c, result, found);
    }
  }
}

// Whether broadcasting pairs each element of one shape with each of the other.
static bool meet_everywhere(Shape a, Shape b) {
  bool meet = ranked(a) && ranked(b);
  for (int32_t place = 1; place <= a.rank && place <= b.rank; place++) {
    meet &= is(dim(a, -place), 1) || is(dim(b, -place), 1);
  }
  return meet;
}

void combine_extremes(Check *c, const char *name, Combine *combine) {
  Tensor result = FULL_BUILD ? tensor(c, name) : (Tensor){0};
  if (!wants_extremes(c, result) || input_count(c) != 2 ||
      is_between(element_count(result.shape), 0, MAX_RANK)) {
    return;
  }
  Extremes a = extremes_of(c, input_at(c, 0));
  Extremes b = has_extremes(a) ? extremes_of(c, input_at(c, 1)) : a;
  if (!has_extremes(a) || !has_extremes(b)) {
    return;
  }
  DimList corners = {0};
  append(&corners, exact(combine(a.least, b.least)));
  append(&corners, exact(combine(a.least, b.most)));
  append(&corners, exact(combine(a.most, b.least)));
  append(&corners, exact(combine(a.most, b.most)));
  Extremes found = extremes_of_items(sizes_of(list_as_shape(&corners)));
  found.exact = a.exact && b.exact && meet_everywhere(input_at(c, 0).shape, input_at(c, 1).shape);
  if (has_extremes(found)) {
    infer_extremes(c, result, found);
  }
}

static bool expect_reach(Check *c, const char *rule, Tensor indices, Extremes found, Dim least,
                         Dim most) {
  Dim is_empty = is_zero(element_count(indices.shape));
  Dim holds_least = either_true(is_empty, is_at_least(found.least, least));
  Dim holds_most = either_true(is_empty, is_at_most(found.most, most));
  if (!found.exact) {
    if (!is(holds_least, 1) || !is(holds_most, 1)) {
      lose_track(c);
    }
    return true;
  }
  bool is_low = violated(c, rule, holds_least);
  if (is_low || violated(c, rule, holds_most)) {
    fail(c, rule,
         SAY("{} reaches {}, expected {} to {}", arg(indices),
             arg(is_low ? found.least : found.most), arg(least), arg(most)));
    return false;
  }
  return true;
}

bool expect_indices_between(Check *c, const char *rule, Tensor indices, Dim least, Dim most) {
  Extremes found = FULL_BUILD ? computed_extremes(c, indices) : (Extremes){0};
  return found.follow_sizes ? expect_reach(c, rule, indices, found, least, most)
                            : expect_items_between(c, rule, ints(c, indices), least, most);
}

static Extremes extremes_of_column(Check *c, Tensor indices, int32_t index) {
  if (is(dim(indices.shape, -1), 1)) {
    return computed_extremes(c, indices);
  }
  Column column = joined_column(c, indices, (uint32_t)index);
  Extremes found = column.items.count > 0 ? extremes_of_items(column.items) : column.extremes;
  found.follow_sizes = has_extremes(found) || column.extremes.follow_sizes;
  return found;
}

void expect_computed_coordinates(Check *c, const char *rule, Tensor indices, Shape bounds,
                                 bool wraps) {
  if (!FULL_BUILD || peek_ints(c, indices).count > 0) {
    return;
  }
  int64_t width = number_or(dim(indices.shape, -1), 0);
  uint32_t followed = 0;
  for (int32_t axis = 0; axis < width && axis < bounds.rank && !failed(c); axis++) {
    Extremes found = extremes_of_column(c, indices, axis);
    Dim size = dim(bounds, axis);
    if (found.follow_sizes) {
      followed++;
      expect_reach(c, rule, indices, found, wraps ? negated(size) : number(0),
                   sub(size, number(1)));
    }
  }
  if ((followed == 0 || followed < width) && computed_extremes(c, indices).follow_sizes) {
    lose_track(c);
  }
}
