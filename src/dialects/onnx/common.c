#include "dialects/onnx/ops.h"

bool has_attr_or_input(Check *c, const char *name) {
  return has_attr(c, name) || tensor(c, name).present;
}

Ints attr_or_input(Check *c, const char *name) {
  Tensor given = tensor(c, name);
  return given.present ? ints(c, given) : attr_ints(c, name);
}

void expect_single(Check *c, Tensor t) {
  if (differ(element_count(t.shape), number(1))) {
    fail(c, "scalar", SAY("{} is {}, expected one element", arg(t), arg(t.shape)));
  }
}

Dim scalar_input(Check *c, const char *name, Dim absent) {
  Tensor given = tensor(c, name);
  if (!given.present) {
    return absent;
  }
  expect_single(c, given);
  return is(element_count(given.shape), 1) ? item(ints(c, given), 0) : unknown();
}

void expect_broadcasts_to(Check *c, Shape b, Shape a) {
  bool fits = !less(rank(a), rank(b));
  for (int32_t from_end = 1; fits && from_end <= b.rank; from_end++) {
    fits = is(dim(b, -from_end), 1) || !differ(dim(b, -from_end), dim(a, -from_end));
  }
  if (!fits) {
    fail(c, "broadcast",
         SAY("{} is {}, which does not broadcast to {}", owner_of(b), arg(b), arg(a)));
  }
}
