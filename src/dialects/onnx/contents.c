// Lets small integer tensors, which are mostly sizes, flow from one node to the next.
#include "dialects/onnx/ops.h"

Ints small_ints(Check *c, Tensor t) {
  Dim count = element_count(t.shape);
  return known(count) && count.value <= MAX_RANK ? peek_ints(c, t) : unknown_ints();
}

void copy_contents(Check *c, Tensor result, Tensor source) {
  Ints items = small_ints(c, source);
  if (items.count > 0) {
    DimList contents = {0};
    append_items(&contents, items);
    infer_contents(c, result, &contents);
  }
}

View broadcast_view(Shape from, Shape to) {
  View view = {.first = number(0)};
  for (int32_t axis = from.rank - to.rank; ranked(to) && axis < from.rank; axis++) {
    append(&view.steps,
           axis < 0 || is(dim(from, axis), 1) ? number(0) : elements_after(from, axis));
  }
  return view;
}

DimList viewed_contents(Check *c, Tensor source, Shape shape, const View *view) {
  Ints items = small_ints(c, source);
  Dim count = element_count(shape);
  DimList contents = {.unknown_length = items.count == 0 || !known(count) ||
                                        count.value > MAX_RANK || view->steps.count != shape.rank};
  for (int64_t i = 0; !contents.unknown_length && i < count.value; i++) {
    Dim place = view->first;
    for (int32_t axis = 0; axis < shape.rank; axis++) {
      Dim position = modulo(quotient(number(i), elements_after(shape, axis)), dim(shape, axis));
      place = add(place, mul(position, (Dim){view->steps.extents[axis]}));
    }
    append(&contents, item(items, place.value));
  }
  return contents;
}

DimList broadcast_contents(Check *c, Tensor source, Shape shape) {
  if (small_ints(c, source).count == 0) {
    return (DimList){.unknown_length = true};
  }
  View view = broadcast_view(source.shape, shape);
  return viewed_contents(c, source, shape, &view);
}
