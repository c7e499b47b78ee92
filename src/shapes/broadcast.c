// Broadcasts shapes, and finds the elements that this repeats.
#include "shapes/shapes.h"

Dim dim_from_end(Shape shape, int32_t place) {
  return ranked(shape) && place > shape.rank ? number(1) : dim(shape, -place);
}

Dim stretches_to(Dim size, Dim other) {
  return either_true(is_equal(size, other), is_equal(size, number(1)));
}

bool cannot_broadcast_to(Check *c, const char *rule, Shape from, Shape to) {
  for (int32_t place = 1; place <= from.rank; place++) {
    if (violated(c, rule, stretches_to(dim(from, -place), dim(to, -place)))) {
      return true;
    }
  }
  return less(rank(to), rank(from));
}

Dim can_broadcast(Dim a, Dim b) {
  if (equal(a, b) || is(a, 1) || is(b, 1)) {
    return number(1);
  }
  return either_true(stretches_to(a, b), is_equal(b, number(1)));
}

Dim broadcast_dim(Dim a, Dim b) {
  if (is(a, 1) || equal(a, b)) {
    return b;
  }
  if (is(b, 1) || known(a)) {
    return a;
  }
  return known(b) ? b : by_terms(BROADCAST_TERMS, a, b);
}

static void report_broadcast(Check *c, Shape a, Shape b, Dim left, Dim right) {
  Arg first = a.owner == NO_OWNER ? arg("shape") : owner_of(a);
  Arg second = b.owner == NO_OWNER ? arg("shape") : owner_of(b);
  fail(c, "broadcast",
       SAY("{} {} does not broadcast with {} {}: sizes {} and {} differ, and neither is 1", second,
           arg(b), first, arg(a), arg(right), arg(left)));
}

// A fault leaves a result with no shape, and each residual sum would pass that on to the end of a
// transformer. So the sum takes the rank of its other operand, and the sizes that cannot stretch.
static Shape resumed(Check *c, Shape lost, Shape other) {
  enum { SEQUENCE_RANK = 3 };
  if (!FULL_BUILD || other.rank < SEQUENCE_RANK || !bypasses_fault(c, lost, other)) {
    return unknown_shape();
  }
  DimList list = {0};
  for (int32_t axis = 0; axis < other.rank; axis++) {
    append(&list, number_or(dim(other, axis), 0) > 1 ? dim(other, axis) : unknown());
  }
  return shape_of_list(c, &list);
}

Shape broadcast(Check *c, Shape a, Shape b) {
  if (!ranked(a) || !ranked(b)) {
    return ranked(a) ? resumed(c, b, a) : resumed(c, a, b);
  }
  if (shapes_identical(a, b)) {
    return (Shape){a.extents, a.rank, NO_OWNER};
  }
  DimList list = {0};
  for (int32_t from_end = a.rank > b.rank ? a.rank : b.rank; from_end > 0; from_end--) {
    Dim left = dim_from_end(a, from_end);
    Dim right = dim_from_end(b, from_end);
    if (violated(c, "broadcast", can_broadcast(left, right))) {
      report_broadcast(c, a, b, left, right);
      return faulty_shape(c, a.rank > b.rank ? a.rank : b.rank);
    }
    append(&list, broadcast_dim(left, right));
  }
  return shape_of_list(c, &list);
}

static Shape batch_dims(Shape matrices) {
  return ranked(matrices) ? (Shape){matrices.extents, matrices.rank - 2, matrices.owner} : matrices;
}

Shape broadcast_batches(Check *c, Shape a, Shape b) {
  return broadcast(c, batch_dims(a), batch_dims(b));
}

size_t repeated_index(Shape from, Shape to, size_t index) {
  size_t found = 0;
  size_t pitch = 1;
  for (int32_t place = 1; place <= from.rank; place++) {
    size_t own = (size_t)from.extents[from.rank - place];
    size_t whole = (size_t)to.extents[to.rank - place];
    found += index % whole % own * pitch;
    index /= whole;
    pitch *= own;
  }
  return found;
}
