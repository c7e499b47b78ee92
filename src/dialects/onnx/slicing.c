// Operators that cut or pad along some axes.
#include "check/overlay.h"
#include "dialects/onnx/shared.h"

// Exporters write a huge end for "the rest".
static bool is_endless(Dim end) { return number_or(end, 0) >= INT32_MAX; }

static Run cut_axis(Dim size, Dim start, Dim end, Dim step) {
  bool endless = is_endless(end);
  if (is(start, 0) && is(step, 1) && (equal(end, size) || (endless && !known(size)))) {
    return run_of(start, size);
  }
  if (is(size, 0)) {
    return run_of(size, size);
  }
  if (!known(step)) {
    return (Run){unknown(), unknown(), unknown()};
  }
  if (!less(step, number(0))) {
    Dim first = index_within(start, size, number(0), size);
    // With the start taken off first, table[past:past + seq] is plainly no longer than seq.
    if (is_symbolic(start) && is_size(start) && is_size(end) && !endless) {
      Dim distance = minimum(sub(end, start), sub(size, start));
      return (Run){first, step, step_count(number(0), distance, step)};
    }
    return (Run){first, step, step_count(first, index_within(end, size, number(0), size), step)};
  }
  Dim last = sub(size, number(1));
  Dim first = index_within(start, size, number(0), last);
  // Going backwards, ONNX Runtime takes such an end for the far one, and the standard does not.
  Dim stop = endless ? unknown() : index_within(end, size, number(-1), last);
  return (Run){first, step, choose(is_zero(size), size, step_count(first, stop, step))};
}

// Exporters write table[:, :seq] for a table of positions, and Slice gives no more than there is.
static void check_table_length(Check *c, Ints ends, Dim end, Dim size) {
  if (ends.computed && are_numbers(size, end) && less(size, end) && !is_endless(end) &&
      follows_input_sizes(c) && is_constant(tensor(c, "data"))) {
    fail(c, "short-table",
         SAY("the slice should end at {}, but {} is a constant with only {} along that axis",
             arg(unplaced(end)), owner_of(input(c, "data")), arg(unplaced(size))));
  }
}

void slice_by(Check *c, Ints starts, Ints ends, const Ints *listed, const Ints *steps) {
  Shape x = input(c, "data");
  Dim count = expect_equal(c, "list-length", length(ends), length(starts));
  expect_equal(c, "list-length", steps ? length(*steps) : unknown(), count);
  if (listed) {
    expect_equal(c, "list-length", length(*listed), count);
  } else if (!failed(c)) {
    expect_at_most(c, "list-length", length(starts), rank(x));
  }
  AxisList axes = listed_axes(c, listed, count, rank(x));
  DimList sizes = sizes_to_change(x, &axes);
  DimList contents = contents_of(c, tensor(c, "data"));
  contents.unknown_length |= !axes.known;
  for (int32_t i = 0; i < axes.count; i++) {
    int32_t axis = axes.items[i];
    Dim step = steps ? item(*steps, i) : number(1);
    if (is(step, 0)) {
      fail(c, "value", SAY("{} is 0, expected any other step", name_of(step)));
    }
    check_table_length(c, ends, item(ends, i), dim(x, axis));
    Run run = cut_axis(dim(x, axis), item(starts, i), item(ends, i), step);
    take_along(&contents, list_as_shape(&sizes), number(axis), run);
    set_item(&sizes, axis, run.count);
  }
  infer(c, "output", shape_of_list(c, &sizes));
  infer_contents(c, tensor(c, "output"), &contents);
  pass_bounds(c, tensor(c, "output"), tensor(c, "data"));
}

static void slice(Check *c) {
  Ints listed = attr_or_input(c, "axes");
  Ints steps = ints(c, tensor(c, "steps"));
  slice_by(c, attr_or_input(c, "starts"), attr_or_input(c, "ends"),
           has_attr_or_input(c, "axes") ? &listed : NULL,
           tensor(c, "steps").present ? &steps : NULL);
}

static void pad(Check *c) {
  enum { CONSTANT_MODE, WRAP_MODE = 3, FIRST_WRAPPING_OPSET = 19 };
  if (is(attr(c, "mode"), WRAP_MODE) && opset(c) < FIRST_WRAPPING_OPSET) {
    fail(c, "nonstandard", SAY("{} is wrap, which came in opset 19", name_of(attr(c, "mode"))));
  }
  Shape x = input(c, "data");
  Ints pads = opset(c) == 1 ? attr_ints(c, "paddings") : attr_or_input(c, "pads");
  Ints listed = ints(c, tensor(c, "axes"));
  bool has_axes = tensor(c, "axes").present;
  Dim count = has_axes ? length(listed) : rank(x);
  expect_equal(c, "list-length", length(pads), mul(count, number(2)));
  // An empty tensor stands for none.
  if (!is(element_count(input(c, "constant_value")), 0)) {
    expect_single(c, tensor(c, "constant_value"));
  }
  AxisList axes = listed_axes(c, has_axes ? &listed : NULL, count, rank(x));
  DimList sizes = sizes_to_change(x, &axes);
  for (int32_t i = 0; i < axes.count; i++) {
    Dim size = dim(x, axes.items[i]);
    Dim added = add(item(pads, i), item(pads, axes.count + i));
    Dim cut =
        add(minimum(item(pads, i), number(0)), minimum(item(pads, axes.count + i), number(0)));
    if (differ(attr(c, "mode"), number(CONSTANT_MODE)) &&
        violated(c, "operand-shape",
                 either_true(is_greater(add(size, cut), number(0)),
                             is_less(add(size, added), number(1))))) {
      fail(c, "operand-shape",
           SAY("{} is {}{}, so there is nothing to pad it with in this mode", name_of(size),
               arg(size), arg(is(size, 0) ? "" : " and pads removes it all")));
    }
    set_item(&sizes, axes.items[i], add(size, added));
  }
  infer(c, "output", shape_of_list(c, &sizes));
}

static void center_crop_pad(Check *c) {
  Shape x = input(c, "input_data");
  Ints wanted = ints(c, tensor(c, "shape"));
  Ints listed = attr_ints(c, "axes");
  Dim count = has_attr(c, "axes") ? length(listed) : rank(x);
  expect_equal(c, "list-length", length(wanted), count);
  AxisList axes = listed_axes(c, has_attr(c, "axes") ? &listed : NULL, count, rank(x));
  DimList sizes = sizes_to_change(x, &axes);
  for (int32_t i = 0; i < axes.count; i++) {
    set_item(&sizes, axes.items[i], expect_at_least(c, "value", item(wanted, i), number(0)));
  }
  infer(c, "output", shape_of_list(c, &sizes));
}

static const Op slice_op = {
    .name = "Slice",
    .inputs = LIST(Operand, {"data", T}, {"starts", U, .rank = EXACTLY(1), .since = 10},
                   {"ends", U, .rank = EXACTLY(1), .since = 10},
                   {"axes", U, .rank = EXACTLY(1), OPTIONAL, .since = 10},
                   {"steps", U, .rank = EXACTLY(1), OPTIONAL, .since = 10}),
    .results = output_row,
    .keys = LIST(Field, {"starts", FIELD_LONGS, .required = true, .before = 10},
                 {"ends", FIELD_LONGS, .required = true, .before = 10},
                 {"axes", FIELD_LONGS, .before = 10}),
    .types = LIST(TypeRow, {CLASSIC_TYPES, I32 | I64}, {BF16, .since = 13}),
    .check = slice,
};

static const Op pad_op = {
    .name = "Pad",
    .inputs = LIST(Operand, {"data", T}, {"pads", I64, .rank = EXACTLY(1), .since = 11},
                   {"constant_value", T, OPTIONAL, .since = 11},
                   {"axes", I32 | I64, .rank = EXACTLY(1), OPTIONAL, .since = 18}),
    .results = output_row,
    .keys =
        LIST(Field, {"mode", FIELD_CHOICE, .choices = WORDS("constant", "reflect", "edge", "wrap")},
             {"paddings", FIELD_LONGS, .required = true, .before = 2},
             {"pads", FIELD_LONGS, .required = true, .since = 2, .before = 11},
             {"value", FIELD_FLOAT, .before = 11}),
    .types = LIST(TypeRow, {FLOATS}, {NUMBERS, .since = 11}, {CLASSIC_TYPES | BF16, .since = 13},
                  {FLOAT8S, .since = 21}, NARROW_TYPE_ROWS),
    .check = pad,
};

static const Op center_crop_pad_op = {
    .name = "CenterCropPad",
    .oldest_version = 18,
    .inputs = LIST(Operand, {"input_data", T, .rank = AT_LEAST(1)},
                   {"shape", I32 | I64, .rank = EXACTLY(1)}),
    .results = output_row,
    .keys = LIST(Field, {"axes", FIELD_LONGS}),
    .types = classic_with_bf16,
    .check = center_crop_pad,
};

const Op *const onnx_slicing_ops[] = {&slice_op, &pad_op, &center_crop_pad_op, NULL};
