// Operators that give the same elements another shape, and those that tell the shape.
#include "dialects/onnx/ops.h"

static void reshaped(Check *c, Shape shape) {
  infer(c, "output", shape);
  fold_copy(c, "output", tensor(c, "data"));
}

// `sizes` has the input's size for each 0 that copies one.
static void check_open_sizes(Check *c, Ints requested, Shape sizes) {
  int64_t open_count = 0;
  bool has_zero = false;
  for (int64_t i = 0; i < requested.count; i++) {
    open_count += is(expect_at_least(c, "value", item(requested, i), number(OPEN_SIZE)), OPEN_SIZE);
    has_zero |= is(item(requested, i), 0);
  }
  if (open_count > 1) {
    fail(c, "value",
         SAY("{} is {}, but only one size may be -1", owner_of_ints(requested), arg(requested)));
  } else if (open_count == 1 && has_zero && is_set(attr(c, "allowzero"))) {
    fail(c, "value",
         SAY("{} is {}, but with allowzero it cannot have both 0 and -1", owner_of_ints(requested),
             arg(requested)));
  } else if (open_count == 1 && has_zero && is(element_count(sizes), 0) &&
             has_fixed_shape(c, tensor(c, "data"))) {
    fail(c, "value",
         SAY("{} is {}, whose 0 copies an empty axis, so any size would do for -1",
             owner_of_ints(requested), arg(requested)));
  }
}

static void check_baked_size(Check *c, Shape x, Ints requested) {
  Dim first = item(requested, 0);
  if (!is_expressed(dim(x, 0)) || equal(dim(x, 0), first) || x.rank < 2 ||
      number_or(first, 0) <= 1 || failed(c)) {
    return;
  }
  bool stretches = false;
  Dim others = number(1);
  for (int64_t i = 1; i < requested.stored.count && i < MAX_RANK; i++) {
    Dim size = item(requested, i);
    stretches |= is(size, OPEN_SIZE);
    others = is(size, OPEN_SIZE) ? others : mul(others, size);
  }
  // If the others make up one sample, the node splits the first axis on purpose.
  if (stretches && !equal(others, elements_after(x, number(0))) &&
      (known(dim(x, 0)) ? breaks_at_open_sizes(c, "baked-size")
                        : is_symbolic(is_multiple(dim(x, 0), first)))) {
    fail(c, "baked-size",
         SAY("{} is {}, but {} is {}, so the -1 takes up any difference", name_of(first),
             arg(first), name_of(dim(x, 0)), arg(dim(x, 0))));
  }
}

// A 0 copies the input's size, unless `allowzero` is set.
static void reshape(Check *c) {
  Shape x = input(c, "data");
  Ints requested = attr_or_input(c, "shape");
  Dim allows_zero = strict_flag(c, "allowzero");
  DimList sizes = {0};
  append_items(&sizes, requested);
  uint32_t copied = 0;
  for (int32_t axis = 0; axis < sizes.count; axis++) {
    Dim size = item(requested, axis);
    if (is(allows_zero, 0) && ranked(x) && axis >= x.rank &&
        violated(c, "value", is_not_equal(size, number(0)))) {
      fail(c, "value",
           SAY("{} is 0, which copies a size, but data has no axis {}", name_of(size), arg(axis)));
    }
    copied |= (uint32_t)(is(size, 0) && is(allows_zero, 0)) << axis;
    // A size that is not known may be a 0 too, but stays unknown either way.
    Dim copies = is_expressed(size) ? both_true(is_zero(size), is_false(allows_zero)) : number(0);
    size = axis < x.rank || known(size) ? choose(copies, dim(x, axis), size) : size;
    // Runtimes differ on a -1 in an empty shape, so it is solved as any unknown size is.
    set_item(&sizes, axis, is(size, OPEN_SIZE) ? unknown() : size);
  }
  check_open_sizes(c, requested, list_as_shape(&sizes));
  check_baked_size(c, x, requested);
  Reshape solved = solve_reshape(c, "element-count", x, list_as_shape(&sizes), copied);
  if (solved.misfit && !failed(c)) {
    fail(c, "element-count",
         SAY("{} is {}, which does not hold the elements of data {}", owner_of_ints(requested),
             arg(requested), arg(x)));
  }
  reshaped(c, solved.shape);
}

static void flatten(Check *c) {
  enum { FIRST_NEGATIVE_AXIS = 11 };
  Shape x = input(c, "data");
  Dim least = opset(c) < FIRST_NEGATIVE_AXIS ? number(0) : negated(rank(x));
  Dim axis = expect_between(c, "axis", attr(c, "axis"), least, rank(x));
  axis = from_front(axis, rank(x));
  Dim rows = is(axis, 0) ? number(1) : element_count(dims_before(x, axis));
  reshaped(c, SHAPE(c, rows, element_count(dims_from(x, axis))));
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
  for (int32_t axis = 0, from = 0; axis < number_or(count, 0); axis++) {
    append(&sizes, has_axis(axes, axis) ? number(1) : dim(x, from++));
  }
  reshaped(c, shape_of_list(c, &sizes));
}

static Dim clamped_axis(Dim axis, Dim count) { return index_within(axis, count, number(0), count); }

static void shape_of(Check *c) {
  Shape x = input(c, "data");
  Dim end = has_attr(c, "end") ? clamped_axis(attr(c, "end"), rank(x)) : rank(x);
  Shape sizes = dims_from(dims_before(x, end), clamped_axis(attr(c, "start"), rank(x)));
  infer(c, "output", SHAPE(c, rank(sizes)));
  fold_sizes(c, "output", sizes);
}

static void size_of(Check *c) {
  infer(c, "output", scalar_shape());
  fold_sequence(c, "output", element_count(input(c, "data")), number(0));
}

static const Op reshape_op = {
    .name = "Reshape",
    .inputs = LIST(Operand, {"data", T}, {"shape", I64, .rank = EXACTLY(1), .since = 5}),
    .results = output_row,
    .keys = LIST(Field, {"shape", FIELD_LONGS, .before = 5}, {"allowzero", FIELD_LONG, .since = 14},
                 CONSUMED_INPUTS(5)),
    .types = LIST(TypeRow, {FLOATS}, {CLASSIC_TYPES, .since = 5}, {BF16, .since = 13},
                  {FLOAT8S, .since = 19}, NARROW_TYPE_ROWS),
    .rules = LIST(Rule,
                  {"element-count", "The new shape has as many elements as the input.",
                   .help = "if the shape holds a size that the input had at export, compute it "
                           "from the input in the source model, and export with that axis dynamic",
                   .symptom = "The input tensor cannot be reshaped to the requested shape"},
                  {"baked-size",
                   "A stored shape does not fix the first axis where that is dynamic. With a -1 "
                   "further on the node still runs at other sizes, and mixes the samples.",
                   .severity = WARNING,
                   .help = "compute that size from the input in the source model; or write 0, "
                           "which copies it unless allowzero is set"}),
    .check = reshape,
};

static const Op flatten_op = {
    .name = "Flatten",
    .inputs = data_row,
    .results = output_row,
    .keys = LIST(Field, {"axis", FIELD_LONG, 1}),
    .types = LIST(TypeRow, {FLOATS}, {CLASSIC_TYPES, .since = 9}, {BF16, .since = 13},
                  {FLOAT8S, .since = 21}, NARROW_TYPE_ROWS),
    .check = flatten,
};

static const Op squeeze_op = {
    .name = "Squeeze",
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
    .inputs = LIST(Operand, {"data", T}, {"axes", I64, .rank = BETWEEN(0, 1), .since = 13}),
    .results = output_row,
    .keys = LIST(Field, {"axes", FIELD_LONGS, .required = true, .before = 13}),
    .types = any_with_float8_in_21,
    .check = unsqueeze,
};

static const Op shape_op = {
    .name = "Shape",
    .inputs = data_row,
    .results = LIST(Operand, {"output", I64}),
    .keys = LIST(Field, {"start", FIELD_LONG, .since = 15}, {"end", FIELD_LONG, .since = 15}),
    .types = any_with_float8_in_19,
    .check = shape_of,
};

static const Op size_op = {
    .name = "Size",
    .inputs = data_row,
    .results = LIST(Operand, {"output", I64}),
    .types = any_with_float8_in_19,
    .check = size_of,
};

const Op *const onnx_reshaping_ops[] = {&reshape_op, &flatten_op, &squeeze_op, &unsqueeze_op,
                                        &shape_op,   &size_op,    NULL};
