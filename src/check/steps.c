// Steps along one axis: slices, ranges and windows.
#include "check/check.h"

Dim index_within(Dim index, Dim size, Dim least, Dim most) {
  Dim counted = from_front(index, size);
  if (!known(most)) {
    return unknown();
  }
  return less(most, counted) ? most : maximum(counted, least);
}

Dim step_count(Dim first, Dim stop, Dim step) {
  if (!is_set(step)) {
    return unknown();
  }
  Dim distance = step.value < 0 ? sub(first, stop) : sub(stop, first);
  if (!known(distance)) {
    return quotient(distance, magnitude(step));
  }
  // Rounding up by adding the step would saturate with the huge ones that exporters write.
  return number(distance.value > 0 ? (distance.value - 1) / magnitude(step).value + 1 : 0);
}

Dim window_span(Dim size, Dim dilation) { return window_cover(size, number(1), dilation); }

Dim window_positions(Dim padded_input, Dim span, Dim stride) {
  return quotient(add(sub(padded_input, span), stride), stride);
}

Dim window_cover(Dim positions, Dim span, Dim stride) {
  return add(mul(sub(positions, number(1)), stride), span);
}
