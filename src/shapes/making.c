// Makes shapes from the dimensions of others.
#include "shapes/shapes.h"

static Shape strung_together(Check *c, Shape front, Shape middle, Shape back) {
  DimList list = {0};
  append_dims(&list, front);
  append_dims(&list, middle);
  append_dims(&list, back);
  return shape_of_list(c, &list);
}

Shape followed_by(Check *c, Shape front, Shape back) {
  return strung_together(c, front, scalar_shape(), back);
}

// Replaces `removed` axes, starting at `axis`, by `inserted` if that is not NULL.
static Shape splice(Check *c, Shape shape, Dim axis, int32_t removed, const Dim *inserted) {
  int64_t first = number_or(axis, NO_AXIS);
  Shape middle = inserted ? (Shape){&inserted->encoded, 1} : scalar_shape();
  if (first < 0 || first + removed > shape.rank) {
    return shape_of_rank(c, add(rank(shape), number(middle.rank - removed)));
  }
  return strung_together(c, dims_before(shape, axis), middle,
                         dims_from(shape, number(first + removed)));
}

Shape with_dim(Check *c, Shape shape, Dim axis, Dim size) {
  return splice(c, shape, axis, 1, &size);
}

Shape with_last_dim(Check *c, Shape shape, Dim size) {
  return with_dim(c, shape, sub(rank(shape), number(1)), size);
}

Shape with_axis_inserted(Check *c, Shape shape, Dim axis, Dim size) {
  return splice(c, shape, axis, 0, &size);
}

Shape with_axis_removed(Check *c, Shape shape, Dim axis) { return splice(c, shape, axis, 1, NULL); }

Shape gathered_shape(Check *c, Shape data, Dim axis, Shape indices, Dim batch_axes) {
  return strung_together(c, dims_before(data, axis), dims_from(indices, batch_axes),
                         dims_from(data, add(axis, number(1))));
}

Shape addressed_shape(Check *c, Shape data, Shape indices, Dim fixed_axes) {
  Dim last = maximum(sub(rank(indices), number(1)), number(0));
  if (is_symbolic(fixed_axes)) {
    lose_track(c);
  }
  return followed_by(c, dims_before(indices, last), dims_from(data, fixed_axes));
}

Shape chosen_shape(Check *c, Dim flag, Shape a, Shape b) {
  if (known(flag)) {
    return is(flag, 0) ? b : a;
  }
  if (!equal(rank(a), rank(b))) {
    return unknown_shape();
  }
  DimList list = {0};
  for (int32_t axis = 0; axis < a.rank; axis++) {
    append(&list, choose(flag, dim(a, axis), dim(b, axis)));
  }
  return shape_of_list(c, &list);
}
