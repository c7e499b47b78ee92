// Lists of axes, in which a negative one counts from the end.
#include "dialects/onnx/ops.h"

static AxisSet collect_axes(Check *c, Ints listed, Dim count, bool distinct) {
  AxisSet axes = {.known =
                      is(length(listed), listed.count) && known(count) && count.value <= MAX_RANK};
  for (int64_t i = 0; i < listed.count; i++) {
    Dim axis = expect_axis(c, item(listed, i), count);
    if (!known(axis) || axis.value < 0 || axis.value >= MAX_RANK) {
      axes.known = false;
    } else if (distinct && has_axis(axes, (int32_t)axis.value)) {
      fail(c, "axis",
           SAY("{} is {}, which names axis {} twice", owner_of_ints(listed), arg(listed),
               arg(axis)));
      return (AxisSet){0};
    } else {
      axes.bits |= UINT32_C(1) << axis.value;
    }
  }
  return axes;
}

AxisSet axis_set(Check *c, Ints listed, Dim count) { return collect_axes(c, listed, count, false); }
AxisSet distinct_axes(Check *c, Ints listed, Dim count) {
  return collect_axes(c, listed, count, true);
}

AxisList listed_axes(Check *c, const Ints *listed, Dim entries, Dim count) {
  AxisList axes = {0};
  bool sound = listed ? distinct_axes(c, *listed, count).known : known(count);
  if (!sound || failed(c) || !known(entries) || entries.value > count.value) {
    return axes;
  }
  axes.known = true;
  for (; axes.count < entries.value; axes.count++) {
    int64_t axis = listed ? item(*listed, axes.count).value : axes.count;
    axes.items[axes.count] = (uint8_t)(axis < 0 ? axis + count.value : axis);
  }
  return axes;
}

DimList sizes_to_change(Shape x, const AxisList *axes) {
  DimList sizes = {.unknown_length = !ranked(x)};
  for (int32_t axis = 0; axis < x.rank; axis++) {
    append(&sizes, axes->known ? dim(x, axis) : unknown());
  }
  return sizes;
}
