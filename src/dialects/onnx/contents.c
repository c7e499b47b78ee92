// Lets small integer tensors, which are mostly sizes, flow from one node to the next.
#include "dialects/onnx/ops.h"

Ints small_ints(Check *c, Tensor t) {
  Dim count = element_count(t.shape);
  return known(count) && count.value <= MAX_RANK ? peek_ints(c, t) : unknown_ints();
}

DimList contents_of(Check *c, Tensor t) {
  Ints items = small_ints(c, t);
  DimList contents = {.unknown_length = items.count == 0};
  append_items(&contents, items);
  return contents;
}

DimList broadcast_contents(Check *c, Tensor source, Shape shape) {
  DimList contents = contents_of(c, source);
  repeat_items(&contents, source.shape, shape);
  return contents;
}
