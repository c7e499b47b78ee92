// Convolutions, pools and normalizations in Glow's ONNX loader.
#include "check/overlay.h"
#include "dialects/onnx/window.h"
#include "targets/glow/glow.h"

enum { FIRST_SPATIAL_AXIS = 2, BIAS_POSITION = 2, VOLUME_RANK = 5 };

static bool pads_to_same(Check *c) {
  return !has_attr(c, "pads") && is_same_padding(attr(c, "auto_pad"));
}

// Glow works out the padding in unsigned numbers, and does not clamp it to 0.
static void expect_same_padding(Check *c, int32_t axis, Dim kernel) {
  Dim size = dim(input(c, "X"), FIRST_SPATIAL_AXIS + axis);
  Dim stride = item_or(attr_ints(c, "strides"), axis, 1);
  Dim covered = window_cover(ceil_quotient(size, stride), kernel, stride);
  if (pads_to_same(c) && less(covered, size)) {
    Dim mode = attr(c, "auto_pad");
    fail(
        c, "unhandled",
        SAY("{} is {}, but the windows cover only {} of {} elements, so Glow's padding is negative",
            name_of(mode), arg(mode), arg(covered), arg(size)));
  }
}

static void convolution(Check *c) {
  Shape filter = input(c, "W");
  Ints dilations = attr_ints(c, "dilations");
  expect_no_gap(c, "B", BIAS_POSITION);
  for (int32_t axis = 0; axis < filter.rank - FIRST_SPATIAL_AXIS && !failed(c); axis++) {
    Dim kernel = dim(filter, FIRST_SPATIAL_AXIS + axis);
    bool dilated = less(number(1), item_or(dilations, axis, 1));
    if (dilated && filter.rank == VOLUME_RANK) {
      fail(c, "unsupported-option",
           SAY("{} is {}, but a 3D convolution takes only 1", owner_of_ints(dilations),
               arg(dilations)));
    } else if (dilated && pads_to_same(c) && less(number(1), kernel)) {
      fail(c, "ignored-option",
           SAY("{} is {}, which Glow ignores when it works out auto_pad", owner_of_ints(dilations),
               arg(dilations)));
    } else {
      expect_same_padding(c, axis, kernel);
    }
  }
}

static void expect_no_output_padding(Check *c) {
  Ints padding = attr_ints(c, "output_padding");
  if (!is_set(item(padding, 0)) && !is_set(item(padding, 1))) {
    return;
  }
  if (equal(item(padding, 0), item(padding, 1))) {
    fail(c, "unhandled", SAY("{} is {}, expected zeros", owner_of_ints(padding), arg(padding)));
  } else {
    fail(c, "ignored-option",
         SAY("{} is {}, which Glow ignores", owner_of_ints(padding), arg(padding)));
  }
}

// Glow pads as for a plain convolution of the input, which is right only for some sizes.
static void expect_transposed_same_padding(Check *c, int32_t axis) {
  Dim size = dim(input(c, "X"), FIRST_SPATIAL_AXIS + axis);
  Dim kernel = dim(input(c, "W"), FIRST_SPATIAL_AXIS + axis);
  Dim stride = item_or(attr_ints(c, "strides"), axis, 1);
  Dim span = window_span(kernel, item_or(attr_ints(c, "dilations"), axis, 1));
  Dim padding = sub(window_cover(ceil_quotient(size, stride), kernel, stride), size);
  Dim made = sub(window_cover(size, span, stride), padding);
  if (pads_to_same(c) && differ(made, mul(size, stride))) {
    fail(c, "unhandled",
         SAY("with {}, Glow makes {} of {} elements, and not {}", name_of(attr(c, "auto_pad")),
             arg(made), arg(size), arg(mul(size, stride))));
  }
}

static void transposed_convolution(Check *c) {
  expect_no_gap(c, "B", BIAS_POSITION);
  for (int32_t axis = 0; axis < 2 && !failed(c); axis++) {
    Dim stride = item(attr_ints(c, "strides"), axis);
    Dim kernel = dim(input(c, "W"), FIRST_SPATIAL_AXIS + axis);
    if (less(kernel, stride)) {
      fail(c, "unsupported-option",
           SAY("{} is {}, expected at most the filter's size of {}", name_of(stride), arg(stride),
               arg(kernel)));
    } else if (!has_attr(c, "output_shape")) {
      expect_transposed_same_padding(c, axis);
    }
  }
  if (!failed(c) && !has_attr(c, "output_shape")) {
    expect_no_output_padding(c);
  }
}

static void expect_rounding_down(Check *c, const Window *window, int32_t axis, Dim kernel) {
  Dim rounds_up = attr(c, "ceil_mode");
  Dim padded = add(dim(input(c, "X"), FIRST_SPATIAL_AXIS + axis), window_padding(window, axis));
  Dim made = window_positions(padded, kernel, item_or(window->strides, axis, 1));
  Dim wanted = dim(tensor(c, "Y").shape, FIRST_SPATIAL_AXIS + axis);
  if (is_set(rounds_up) && !pads_to_same(c) && differ(made, wanted)) {
    fail(c, "ignored-option",
         SAY("{} is {}, which Glow ignores, so it makes {} {} and not {}", name_of(rounds_up),
             arg(rounds_up), name_of(wanted), arg(made), arg(wanted)));
  }
}

static void pool(Check *c) {
  if (failed(c)) {
    return;
  }
  Ints kernels = attr_ints(c, "kernel_shape");
  Ints dilations = attr_ints(c, "dilations");
  Window window = plain_window(c, length(kernels), unknown_shape());
  for (int32_t axis = 0; axis < 2 && axis < kernels.count && !failed(c); axis++) {
    Dim kernel = item(kernels, axis);
    if (less(number(1), item(dilations, axis)) && less(number(1), kernel)) {
      fail(c, "ignored-option",
           SAY("{} is {}, which Glow ignores", owner_of_ints(dilations), arg(dilations)));
    } else {
      expect_same_padding(c, axis, kernel);
      expect_rounding_down(c, &window, axis, kernel);
    }
  }
}

static void max_pool(Check *c) {
  enum { ROWS_RANK = 3 };
  Shape x = input(c, "X");
  Tensor indices = result_at(c, 1);
  Role role = operand_role(c, indices);
  pool(c);
  if (failed(c) || result_count(c) < 2) {
    return;
  }
  Dim area = mul(dim(x, FIRST_SPATIAL_AXIS), dim(x, FIRST_SPATIAL_AXIS + 1));
  if (x.rank == ROWS_RANK) {
    fail(c, "unhandled",
         SAY("the node has a second result, with which Glow gives a 1D pool {} dimensions",
             arg(ROWS_RANK + 1)));
  } else if ((role.is_read || role.is_output) && less(number(1), dim(x, 1)) &&
             less(number(1), area)) {
    fail(c, "index-order",
         SAY("{} is used, but Glow counts the elements of {} with the channels last", arg(indices),
             arg(x)));
  } else if ((role.is_read || role.is_output) && less(number(1), dim(x, FIRST_SPATIAL_AXIS)) &&
             less(number(1), dim(x, FIRST_SPATIAL_AXIS + 1))) {
    expect_assumed(c, "storage_order", 0);
  }
}

static void makes_one_result(Check *c) {
  for (uint32_t i = 1; i < result_count(c) && !failed(c); i++) {
    Tensor result = result_at(c, i);
    Role role = operand_role(c, result);
    if (role.is_read || role.is_output) {
      fail(c, "lost-result", SAY("{} is used, but Glow makes only the first result", arg(result)));
    }
  }
}

static void batch_normalization(Check *c) {
  makes_one_result(c);
  if (!failed(c)) {
    expect_assumed(c, "training_mode", 0);
  }
}

static void response_normalization(Check *c) {
  expect_attr_set(c, "alpha");
  expect_attr_set(c, "beta");
  expect_attr_set(c, "bias");
  Dim size = attr(c, "size");
  if (is(modulo(size, number(2)), 0)) {
    fail(c, "ignored-option",
         SAY("{} is {}, but Glow's window is odd, and covers {} channels", name_of(size), arg(size),
             arg(add(size, number(1)))));
  }
}

static void roi_align(Check *c) {
  enum { OUTPUT_HALF_PIXEL = 1, FIRST_OPSET_WITH_MODE = 16 };
  if (opset(c) >= FIRST_OPSET_WITH_MODE) {
    expect_assumed(c, "coordinate_transformation_mode", OUTPUT_HALF_PIXEL);
  }
}

static void non_max_suppression(Check *c) {
  expect_known_at_load(c, "max_output_boxes_per_class");
  expect_known_at_load(c, "iou_threshold");
  expect_known_at_load(c, "score_threshold");
}

static const Operand images[] = {{"X", .rank = EXACTLY(4)}, {0}};
static const Operand rows_or_images[] = {{"X", .rank = BETWEEN(3, 4)}, {0}};
// With no check of its own, the loader transposes four dimensions.
static const Override unchecked_rank[] = {{"unsupported-rank", CRASHES}, {0}};

const Kernel glow_onnx_window_kernels[] = {
    {"AveragePool", .demands = rows_or_images, .check = pool},
    {"BatchNormalization",
     .demands = LIST(Operand, {"X", .rank = AT_LEAST(2)}, {"scale", .rank = EXACTLY(1)}),
     .check = batch_normalization},
    {"Conv", .demands = LIST(Operand, {"X", .rank = BETWEEN(3, 5)}), .check = convolution},
    {"ConvTranspose", .demands = images, .overrides = unchecked_rank,
     .check = transposed_convolution},
    {"Dropout", .check = makes_one_result},
    {"GlobalAveragePool", .demands = images, .overrides = unchecked_rank},
    {"InstanceNormalization"},
    {"LRN", .demands = images, .overrides = unchecked_rank, .check = response_normalization},
    {"MaxPool", .demands = rows_or_images,
     .rules = LIST(Rule, {"index-order",
                          "The indices are not used where NHWC and NCHW count them differently.",
                          WRONG_RESULTS, .help = "export the pool without return_indices"}),
     .check = max_pool},
    {"NonMaxSuppression", .check = non_max_suppression},
    {"RoiAlign", .check = roi_align},
    {0},
};
