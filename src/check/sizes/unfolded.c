// Tells which stale declarations onnx's checker sees, though it folds no constants. A second visit
// stands in for it, and skips each node that may read computed sizes.
#include "check/sizes/sizing.h"

// Returns NULL if memory ran out.
static const GraphState *visit_unfolded(Checker *checker) {
  Checker *spare = idle_checker(checker);
  if (!spare) {
    return NULL;
  }
  spare->skips_computed_sizes = true;
  visit_with(spare, NULL);
  return spare->graphs;
}

bool is_opaque_unfolded(Check *c) {
  for (uint32_t i = 0; i < input_count(c); i++) {
    Tensor t = input_at(c, i);
    if (t.present && (!ranked(t.shape) || (t.shape.rank <= 1 && !is_constant(t)))) {
      return true;
    }
  }
  return false;
}

bool fails_unfolded(Check *c) {
  Checker *checker = c->checker;
  // Contents that even this visit has computed are hidden from such a tool.
  if (checker->skips_computed_sizes) {
    return false;
  }
  if (!checker->unfolded) {
    checker->unfolded = visit_unfolded(checker);
  }
  return checker->unfolded && checker->unfolded[c->place.graph].node_failed[c->place.node];
}
