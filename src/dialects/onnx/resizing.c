// Resize and its forerunner.
#include "dialects/onnx/ops.h"

enum { STRETCH, NOT_LARGER, NOT_SMALLER };
enum { CROP_AND_RESIZE = 4 };

static Dim scaled_size(Dim size, double scale) {
  if (real_known(scale) && !reals_differ(scale, 1)) {
    return size;
  }
  if (is_symbolic(size)) {
    return scaled_down(size, scale);
  }
  double exact_size = real_of(size) * scale;
  if (!(exact_size >= 0 && exact_size < INT32_MAX)) {
    return unknown();
  }
  // Implementations multiply in either precision.
  int64_t whole = (int64_t)exact_size;
  return whole == (int64_t)((float)real_of(size) * (float)scale) ? number(whole) : unknown();
}

// `least` is 0 to allow any positive scale.
static Dim expect_scale(Check *c, Dim size, double scale, double least) {
  if (scale <= 0 || scale < least) {
    fail(c, "value",
         SAY("a scale is {}, expected {}", arg(scale),
             arg(least > 0 ? "at least 1" : "more than 0")));
    return unknown();
  }
  return scaled_size(size, scale);
}

// The one scale at which the listed axes just fit, or just cover, the wanted sizes.
static double common_scale(Shape x, const AxisList *axes, Ints wanted, Dim policy) {
  double common = unknown_real();
  for (int32_t i = 0; i < axes->count; i++) {
    Dim size = dim(x, axes->items[i]);
    if (number_or(size, 0) == 0 || !known(item(wanted, i)) || !known(policy)) {
      return unknown_real();
    }
    double own = real_of(item(wanted, i)) / real_of(size);
    common = i == 0 || (own < common) == is(policy, NOT_LARGER) ? own : common;
  }
  return common;
}

static Dim rounded_size(Dim size, double scale) {
  double exact_size = real_of(size) * scale + 0.5;
  if (!(exact_size >= 0 && exact_size < INT32_MAX)) {
    return unknown();
  }
  // Near a tie, the precision of the scale decides, unless it is exact in any.
  if (!reals_differ((float)scale, scale)) {
    return number((int64_t)exact_size);
  }
  int64_t whole = (int64_t)(exact_size * (1 + 1e-6));
  return whole == (int64_t)(exact_size * (1 - 1e-6)) ? number(whole) : unknown();
}

static void resize_to_sizes(Check *c, const AxisList *axes, DimList *sizes) {
  Shape x = input(c, "X");
  Ints wanted = ints(c, tensor(c, "sizes"));
  if (!is_stored(c, tensor(c, "sizes"))) {
    expect_rank(c, input(c, "sizes"), 1, 1);
  }
  Dim policy = attr(c, "keep_aspect_ratio_policy");
  double scale = common_scale(x, axes, wanted, policy);
  for (int32_t i = 0; i < axes->count; i++) {
    Dim from = dim(x, axes->items[i]);
    Dim least = is(policy, STRETCH) && is_expressed(from) ? minimum(from, number(1)) : number(0);
    Dim size = expect_at_least(c, "value", item(wanted, i), unplaced(least));
    set_item(sizes, axes->items[i], is(policy, STRETCH) ? size : rounded_size(from, scale));
  }
}

// An empty tensor stands for none.
static Dim entries_of(Tensor t) { return t.present ? element_count(t.shape) : number(0); }

// It has a start and an end for each axis that is resized. Runtimes also take those of all axes.
static void expect_region(Check *c, Dim axes) {
  Dim count = entries_of(tensor(c, "roi"));
  if (is(attr(c, "coordinate_transformation_mode"), CROP_AND_RESIZE) && is_set(count)) {
    bool has_all_axes = equal(count, mul(rank(input(c, "X")), number(2)));
    expect_equal(c, has_all_axes ? "nonstandard" : "list-length", count, mul(axes, number(2)));
  }
}

static void resize(Check *c) {
  Shape x = input(c, "X");
  Tensor scales = tensor(c, "scales");
  Dim scale_count = entries_of(scales);
  Dim size_count = entries_of(tensor(c, "sizes"));
  Ints listed = attr_ints(c, "axes");
  Dim count = is(length(listed), 0) ? rank(x) : length(listed);
  if (known(scale_count) && known(size_count) && is(scale_count, 0) == is(size_count, 0) &&
      !is(count, 0)) {
    fail(c, "alternatives",
         SAY("the node has {}, expected one",
             arg(is(size_count, 0) ? "neither scales nor sizes" : "both scales and sizes")));
    return;
  }
  bool by_sizes = is(scale_count, 0) || is_set(size_count);
  count = expect_equal(c, "list-length", by_sizes ? size_count : scale_count, count);
  expect_region(c, count);
  if (!ranked(x) && is(length(listed), 0)) {
    x = shape_of_rank(c, count);
  }
  AxisList axes = listed_axes(c, is(length(listed), 0) ? NULL : &listed, count, rank(x));
  DimList sizes = sizes_to_change(x, &axes);
  if (by_sizes) {
    resize_to_sizes(c, &axes, &sizes);
  }
  for (int32_t i = 0; !by_sizes && i < axes.count; i++) {
    set_item(&sizes, axes.items[i],
             expect_scale(c, dim(x, axes.items[i]), real_item(c, scales, i), 0));
  }
  infer(c, "Y", shape_of_list(c, &sizes));
}

static void upsample(Check *c) {
  enum { FIRST_LIST_OF_SCALES = 7 };
  Shape x = input(c, "X");
  if (opset(c) < FIRST_LIST_OF_SCALES) {
    x = expect_rank(c, x, 4, 4);
    Dim height = expect_scale(c, dim(x, 2), attr_real(c, "height_scale"), 1);
    Dim width = expect_scale(c, dim(x, 3), attr_real(c, "width_scale"), 1);
    infer(c, "Y", SHAPE(c, dim(x, 0), dim(x, 1), height, width));
    return;
  }
  Array listed = attr_array(c, "scales");
  Dim count = expect_equal(c, "list-length", length(attr_or_input(c, "scales")), rank(x));
  DimList sizes = {.unknown_length = !known(count) || !ranked(x)};
  for (int32_t axis = 0; known(count) && axis < x.rank; axis++) {
    double scale = (uint32_t)axis < listed.count ? array_number(listed, (size_t)axis)
                                                 : real_item(c, tensor(c, "scales"), axis);
    append(&sizes, expect_scale(c, dim(x, axis), scale, 1));
  }
  infer(c, "Y", shape_of_list(c, &sizes));
}

// The standard dropped the last in opset 13, but runtimes still take it.
// clang-format off
#define TRANSFORMS "half_pixel", "pytorch_half_pixel", "align_corners", "asymmetric", "tf_crop_and_resize", \
  "tf_half_pixel_for_nn"
// clang-format on

static const Op resize_op = {
    .name = "Resize",
    .oldest_version = 10,
    .inputs = LIST(Operand, {"X", T}, {"roi", FLOATS, .since = 11, .before = 13},
                   {"roi", FLOATS, OPTIONAL, .since = 13}, {"scales", F32, .before = 13},
                   {"scales", F32, OPTIONAL, .since = 13}, {"sizes", I64, OPTIONAL, .since = 11}),
    .results = y_row,
    .keys = LIST(
        Field, {"mode", FIELD_CHOICE, .choices = WORDS("nearest", "linear"), .before = 11},
        {"mode", FIELD_CHOICE, .choices = WORDS("nearest", "linear", "cubic"), .since = 11},
        {"coordinate_transformation_mode", FIELD_CHOICE, .choices = WORDS(TRANSFORMS), .since = 11,
         .before = 19},
        {"coordinate_transformation_mode", FIELD_CHOICE,
         .choices = WORDS(TRANSFORMS, "half_pixel_symmetric"), .since = 19},
        {"nearest_mode", FIELD_CHOICE,
         .choices = WORDS("round_prefer_floor", "round_prefer_ceil", "floor", "ceil"), .since = 11},
        {"cubic_coeff_a", FIELD_FLOAT, .preset_real = -0.75F, .since = 11},
        {"exclude_outside", FIELD_LONG, .since = 11},
        {"extrapolation_value", FIELD_FLOAT, .since = 11}, {"antialias", FIELD_LONG, .since = 18},
        {"axes", FIELD_LONGS, .since = 18},
        {"keep_aspect_ratio_policy", FIELD_CHOICE,
         .choices = WORDS("stretch", "not_larger", "not_smaller"), .since = 18}),
    .types = classic_until_13,
    .check = resize,
};

static const Op upsample_op = {
    .name = "Upsample",
    .removed_in = 10,
    .inputs = LIST(Operand, {"X", T}, {"scales", F32, .since = 9}),
    .results = y_row,
    .keys =
        LIST(Field, {"mode", FIELD_CHOICE, .choices = WORDS("nearest", "bilinear"), .before = 7},
             {"mode", FIELD_CHOICE, .choices = WORDS("nearest", "linear"), .since = 7},
             {"height_scale", FIELD_FLOAT, .required = true, .before = 7},
             {"width_scale", FIELD_FLOAT, .required = true, .before = 7},
             {"scales", FIELD_FLOATS, .required = true, .since = 7, .before = 9}),
    .types = LIST(TypeRow, {FLOATS | BOOL | I32 | I64}, {CLASSIC_TYPES, .since = 7}),
    .check = upsample,
};

const Op *const onnx_resizing_ops[] = {&resize_op, &upsample_op, NULL};
