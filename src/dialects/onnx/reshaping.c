// Operators that give the same elements another shape, and those that tell the shape.
#include "dialects/onnx/ops.h"

static void reshaped(Check *c, Shape shape) {
  infer(c, "output", shape);
  DimList contents = contents_of(c, tensor(c, "data"));
  infer_contents(c, tensor(c, "output"), &contents);
}

// The elements of `whole` over those of `part`, where sizes of one name cancel.
typedef struct {
  Dim above;
  Dim below;
} Ratio;

static Ratio count_ratio(Shape whole, Shape part) {
  Ratio ratio = {ranked(whole) ? number(1) : unknown(), ranked(part) ? number(1) : unknown()};
  uint32_t cancelled = 0;
  for (int32_t axis = 0; axis < part.rank; axis++) {
    int32_t twin = 0;
    while (twin < whole.rank &&
           ((cancelled >> twin & 1) || !equal(dim(whole, twin), dim(part, axis)))) {
      twin++;
    }
    if (twin < whole.rank && extent_named(part.extents[axis])) {
      cancelled |= UINT32_C(1) << twin;
    } else {
      ratio.below = mul(ratio.below, dim(part, axis));
    }
  }
  for (int32_t axis = 0; axis < whole.rank; axis++) {
    ratio.above = cancelled >> axis & 1 ? ratio.above : mul(ratio.above, dim(whole, axis));
  }
  return ratio;
}

// The size that an entry asks for. A 0 copies the input's, unless `allowzero` is set.
static Dim requested_size(Check *c, Shape x, Ints sizes, int64_t axis) {
  Dim size = expect_at_least(c, "value", item(sizes, axis), number(-1));
  Dim allows_zero = attr(c, "allowzero");
  if (!is(size, 0) || is_set(allows_zero)) {
    return size;
  }
  if (known(allows_zero) && ranked(x) && axis >= x.rank) {
    fail(c, "value",
         SAY("{} is 0, which copies a size, but data has no axis {}", name_of(size), arg(axis)));
  }
  return known(allows_zero) ? dim(x, axis) : unknown();
}

static void reshape(Check *c) {
  Shape x = input(c, "data");
  Ints requested = attr_or_input(c, "shape");
  DimList sizes = {0};
  append_items(&sizes, requested);
  Dim open = unknown();
  for (int32_t axis = 0; axis < sizes.count; axis++) {
    Dim size = requested_size(c, x, requested, axis);
    if (is(size, -1) && known(open)) {
      fail(c, "value",
           SAY("{} is {}, but only one size may be -1", owner_of_ints(requested), arg(requested)));
    }
    open = is(size, -1) ? number(axis) : open;
    sizes.extents[axis] = is(size, -1) ? 1 : size.value;
  }
  Shape shape = shape_of_list(c, &sizes);
  Ratio ratio = count_ratio(x, shape);
  if (known(open) && is(ratio.below, 0) && is_set(attr(c, "allowzero"))) {
    fail(c, "value",
         SAY("{} is {}, but with allowzero it cannot have both 0 and -1", owner_of_ints(requested),
             arg(requested)));
  }
  bool misfit = known(open) ? is_set(modulo(element_count(x), element_count(shape)))
                            : differ(ratio.above, ratio.below);
  if (misfit && !failed(c)) {
    fail(c, "element-count",
         SAY("{} is {}, which does not hold the elements of data {}", owner_of_ints(requested),
             arg(requested), arg(x)));
  }
  Dim rest =
      is_set(modulo(ratio.above, ratio.below)) ? unknown() : quotient(ratio.above, ratio.below);
  reshaped(c, known(open) ? with_dim(c, shape, open, rest) : shape);
}

static void flatten(Check *c) {
  Shape x = input(c, "data");
  Dim axis = expect_between(c, "axis", attr(c, "axis"), negated(rank(x)), rank(x));
  axis = from_front(axis, rank(x));
  if (known(axis) && ranked(x)) {
    reshaped(c,
             SHAPE(c, product_of_dims(x, 0, axis.value), product_of_dims(x, axis.value, x.rank)));
  } else {
    reshaped(c, SHAPE(c, is(axis, 0) ? number(1) : unknown(), unknown()));
  }
}

static void squeeze(Check *c) {
  Shape x = input(c, "data");
  Ints listed = attr_or_input(c, "axes");
  AxisSet axes = is(length(listed), 0) ? axes_of_size_one(x) : axis_set(c, listed, rank(x));
  // Implementations disagree on whether an empty list means all axes or none.
  if (!axes.known || (is(length(listed), 0) && has_attr_or_input(c, "axes") && axes.bits)) {
    reshaped(c, is_set(length(listed)) ? shape_of_rank(c, sub(rank(x), length(listed)))
                                       : unknown_shape());
    return;
  }
  for (int32_t axis = 0; axis < x.rank; axis++) {
    if (has_axis(axes, axis)) {
      expect_equal(c, "squeezed-size", dim(x, axis), number(1));
    }
  }
  reshaped(c, without_axes(c, x, axes));
}

static void unsqueeze(Check *c) {
  Shape x = input(c, "data");
  Ints listed = attr_or_input(c, "axes");
  Dim count = add(rank(x), length(listed));
  AxisSet axes = distinct_axes(c, listed, count);
  if (!axes.known) {
    reshaped(c, shape_of_rank(c, count));
    return;
  }
  DimList sizes = {0};
  for (int32_t axis = 0, from = 0; axis < count.value; axis++) {
    append(&sizes, has_axis(axes, axis) ? number(1) : dim(x, from++));
  }
  reshaped(c, shape_of_list(c, &sizes));
}

static Dim clamped_axis(Dim axis, Dim count) { return index_within(axis, count, number(0), count); }

static void shape_of(Check *c) {
  Shape x = input(c, "data");
  Dim end = has_attr(c, "end") ? clamped_axis(attr(c, "end"), rank(x)) : rank(x);
  DimList sizes = {0};
  append_dims(&sizes, x, clamped_axis(attr(c, "start"), rank(x)).value, end.value);
  infer(c, "output", SHAPE(c, sizes.unknown_length ? unknown() : number(sizes.count)));
  infer_contents(c, tensor(c, "output"), &sizes);
}

static void size_of(Check *c) {
  infer(c, "output", scalar_shape());
  infer_contents(c, tensor(c, "output"),
                 &(DimList){1, .extents = {element_count(input(c, "data")).value}});
}

static const Op reshape_op = {
    .name = "Reshape",
    .oldest_version = 1,
    .inputs = LIST(Operand, {"data", T}, {"shape", I64, .rank = EXACTLY(1), .since = 5}),
    .results = output_row,
    .keys = LIST(Field, {"shape", FIELD_LONGS, .before = 5}, {"allowzero", FIELD_LONG, .since = 14},
                 CONSUMED_INPUTS(5)),
    .types = LIST(TypeRow, {FLOATS}, {CLASSIC_TYPES, .since = 5}, {BF16, .since = 13},
                  {FLOAT8S, .since = 19}, NARROW_TYPE_ROWS),
    .rules = LIST(
        Rule,
        {"element-count", "The new shape has as many elements as the input.",
         .help = "if an input's size was changed after export, export again with that axis dynamic",
         .symptom = "The input tensor cannot be reshaped to the requested shape"}),
    .check = reshape,
};

static const Op flatten_op = {
    .name = "Flatten",
    .oldest_version = 1,
    .inputs = data_row,
    .results = output_row,
    .keys = LIST(Field, {"axis", FIELD_LONG, 1}),
    .types = LIST(TypeRow, {FLOATS}, {CLASSIC_TYPES, .since = 9}, {BF16, .since = 13},
                  {FLOAT8S, .since = 21}, NARROW_TYPE_ROWS),
    .check = flatten,
};

static const Op squeeze_op = {
    .name = "Squeeze",
    .oldest_version = 1,
    .inputs =
        LIST(Operand, {"data", T}, {"axes", I64, .rank = BETWEEN(0, 1), OPTIONAL, .since = 13}),
    .results = output_row,
    .keys = LIST(Field, {"axes", FIELD_LONGS, .before = 13}),
    .types = any_with_float8_in_21,
    .rules = LIST(Rule, {"squeezed-size", "Each axis that is removed has the size 1.",
                         .help = "use Reshape, or Gather one index",
                         .symptom = "Dimension of input must be 1 instead of"}),
    .check = squeeze,
};

static const Op unsqueeze_op = {
    .name = "Unsqueeze",
    .oldest_version = 1,
    .inputs = LIST(Operand, {"data", T}, {"axes", I64, .rank = BETWEEN(0, 1), .since = 13}),
    .results = output_row,
    .keys = LIST(Field, {"axes", FIELD_LONGS, .required = true, .before = 13}),
    .types = any_with_float8_in_21,
    .check = unsqueeze,
};

static const Op shape_op = {
    .name = "Shape",
    .oldest_version = 1,
    .inputs = data_row,
    .results = LIST(Operand, {"output", I64}),
    .keys = LIST(Field, {"start", FIELD_LONG, .since = 15}, {"end", FIELD_LONG, .since = 15}),
    .types = any_with_float8_in_19,
    .check = shape_of,
};

static const Op size_op = {
    .name = "Size",
    .oldest_version = 1,
    .inputs = data_row,
    .results = LIST(Operand, {"output", I64}),
    .types = any_with_float8_in_19,
    .check = size_of,
};

const Op *const onnx_reshaping_ops[] = {&reshape_op, &flatten_op, &squeeze_op, &unsqueeze_op,
                                        &shape_op,   &size_op,    NULL};
