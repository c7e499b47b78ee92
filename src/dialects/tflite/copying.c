#include "dialects/tflite/copying.h"

bool expect_sizes(Check *c, Ints sizes) {
  Dim open = unknown();
  for (int64_t i = 0; i < sizes.count; i++) {
    Dim size = item(sizes, i);
    if (less(size, number(OPEN_SIZE))) {
      fail(c, "size",
           SAY("{} is {}, expected a size, or -1 for what remains", name_of(size), arg(size)));
      return false;
    }
    if (is(size, OPEN_SIZE) && known(open)) {
      fail(c, "open-sizes",
           SAY("{} is -1 like {}, but only one size can be left open", name_of(size),
               name_of(open)));
      return false;
    }
    open = is(size, OPEN_SIZE) ? size : open;
  }
  return true;
}

DimList small_contents(Check *c, Tensor t) {
  DimList items = {.unknown_length = true};
  if (!(t.type & FOLLOWED_TYPES) || less(number(MAX_RANK), element_count(t.shape))) {
    return items;
  }
  Ints contents = ints(c, t);
  items.unknown_length = contents.count != contents.length;
  append_items(&items, contents);
  return items;
}

void take_along(DimList *items, Shape source, Dim axis, Run run) {
  if (items->unknown_length || items->count == 0) {
    return;
  }
  Dim size = dim(source, axis.value);
  Dim inner = elements_after(source, axis.value);
  Dim block = less(number(0), size) ? mul(size, inner) : unknown();
  DimList taken = {0};
  taken.unknown_length =
      !less(number(0), block) || !known(run.count) || !is(modulo(number(items->count), block), 0);
  for (int64_t start = 0; start < items->count && !taken.unknown_length; start += block.value) {
    for (int64_t i = 0; i < run.count.value && !taken.unknown_length; i++) {
      Dim index = modulo(add(run.first, mul(run.step, number(i))), size);
      for (int64_t j = 0; j < inner.value; j++) {
        bool found = index.value >= 0;
        append(&taken,
               found ? (Dim){items->extents[start + index.value * inner.value + j]} : unknown());
      }
    }
  }
  *items = taken;
}

void pass_contents(Check *c, Tensor result, Tensor source) {
  if (source.type & FOLLOWED_TYPES) {
    DimList items = small_contents(c, source);
    infer_contents(c, result, &items);
  }
}
