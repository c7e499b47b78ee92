// What the CPU provider's convolutions and pools refuse or forgive, apart from their types.
#include "dialects/onnx/window.h"
#include "targets/ort/optimizer/optimizer.h"
#include "targets/ort/ort.h"

static void check_pool_pads(Check *c) {
  Ints kernel = attr_ints(c, "kernel_shape");
  Ints pads = attr_ints(c, "pads");
  for (int64_t i = 0; !failed(c) && kernel.count > 0 && i < pads.count; i++) {
    Dim pad = item(pads, i);
    Dim size = item(kernel, i % kernel.count);
    if (less(size, add(pad, number(1)))) {
      fail(c, "pad-size",
           SAY("{} is {}, expected less than {} ({})", name_of(pad), arg(pad), arg(size),
               name_of(size)));
    }
  }
}

static void check_dilated_padding(Check *c) {
  Dim padding = attr(c, "auto_pad");
  Ints dilations = attr_ints(c, "dilations");
  for (int64_t i = 0; is_same_padding(padding) && !failed(c) && i < dilations.count; i++) {
    Dim dilation = item(dilations, i);
    if (less(number(1), dilation)) {
      fail(c, "dilated-padding",
           SAY("{} is {}, expected 1 since auto_pad is {}", name_of(dilation), arg(dilation),
               arg(auto_pads[number_or(padding, 0)])));
    }
  }
}

// Only the batch may be empty.
static void expect_filled(Check *c, Shape x, int32_t first) {
  for (int32_t axis = first; axis < x.rank && !failed(c); axis++) {
    Dim holds = either_true(is_greater(dim(x, axis), number(0)), is_zero(dim(x, 0)));
    if (violated(c, "empty-image", holds)) {
      fail(c, "empty-image", SAY("{} is 0, expected at least 1", name_of(dim(x, axis))));
    }
  }
}

static void set_result_size(Check *c, int32_t axis, Dim size) {
  Shape y = with_dim(c, tensor(c, "Y").shape, number(axis), size);
  for (uint32_t i = 0; i < result_count(c); i++) {
    infer(c, i == 0 ? "Y" : "Indices", y);
  }
}

// The operator's function leaves a size unknown where the standard and the kernel differ.
static void drop_last_window(Check *c, int32_t axis) {
  Dim size = dim(input(c, "X"), axis);
  if (!known(size) || is_expressed(dim(tensor(c, "Y").shape, axis))) {
    return;
  }
  fail(c, "dropped-window",
       SAY("{} is {}, so the last window starts in the padding; the loader counts it, and the "
           "kernel does not",
           name_of(size), arg(size)));
  Ints kernel = attr_ints(c, "kernel_shape");
  Window window = plain_window(c, length(kernel), shape_of_ints(c, kernel));
  window.dilations = attr_ints(c, "dilations");
  Dim spare = sub(add(size, window_padding(&window, axis - 2)), window_extent(&window, axis - 2));
  set_result_size(c, axis, ceil_quotient(spare, item_or(window.strides, axis - 2, 1)));
}

// The kernel pads for a window with no dilation, so fewer fit than the standard says.
static void shorten_dilated_axis(Check *c, int32_t axis) {
  Dim kernel = item(attr_ints(c, "kernel_shape"), axis - 2);
  Dim stride = item_or(attr_ints(c, "strides"), axis - 2, 1);
  Dim span = window_span(kernel, item_or(attr_ints(c, "dilations"), axis - 2, 1));
  Dim padded = window_cover(dim(tensor(c, "Y").shape, axis), kernel, stride);
  if (known(padded) && less(kernel, span)) {
    set_result_size(c, axis, add(quotient(sub(padded, span), stride), number(1)));
  }
}

// Gives later nodes the sizes that the kernel makes, where those are not the standard's.
static void count_windows(Check *c) {
  Dim padding = attr(c, "auto_pad");
  Dim rounds_up = attr(c, "ceil_mode");
  for (int32_t axis = 2; axis < input(c, "X").rank && !failed(c); axis++) {
    if (is(rounds_up, 1) && is(padding, PAD_NOTSET)) {
      drop_last_window(c, axis);
    } else if (is(rounds_up, 0) && is_same_padding(padding)) {
      shorten_dilated_axis(c, axis);
    }
  }
}

static void check_pool_limits(Check *c) {
  check_pool_pads(c);
  check_dilated_padding(c);
  expect_filled(c, input(c, "X"), 1);
  if (!checked_op(c)->guest) {
    count_windows(c);
  }
}

// Whether the pool goes to a vector kernel for f32, and not to the plain one.
static bool takes_vector_kernel(Check *c) {
  enum { FIRST_PLAIN_AVERAGE = 19 };
  Ints dilations = attr_ints(c, "dilations");
  bool is_plain = result_count(c) > 1 || (text_is(checked_node(c)->opcode->name, "AveragePool")
                                              ? opset(c) >= FIRST_PLAIN_AVERAGE
                                              : is_set(attr(c, "storage_order")));
  for (int64_t i = 0; i < dilations.count; i++) {
    is_plain |= !is(item(dilations, i), 1);
  }
  return !is_plain;
}

// The kernel for blocks of channels takes any padding.
static void check_negative_padding(Check *c, Dim is_blocked) {
  Shape x = input(c, "X");
  for (int32_t axis = 2; axis < x.rank && !failed(c); axis++) {
    Dim kernel = item(attr_ints(c, "kernel_shape"), axis - 2);
    Dim stride = item_or(attr_ints(c, "strides"), axis - 2, 1);
    Dim covered = window_cover(ceil_quotient(dim(x, axis), stride), kernel, stride);
    if (less(kernel, stride) &&
        violated(c, "negative-padding",
                 either_true(is_blocked, is_at_most(dim(x, axis), covered)))) {
      fail(c, "negative-padding",
           SAY("{} is {}, of which the windows cover only {}", name_of(dim(x, axis)),
               arg(dim(x, axis)), arg(covered)));
    }
  }
}

// The optimizer puts such a pool on blocks of channels, whose kernel divides by the height.
static void check_blocked_pool(Check *c) {
  enum { IMAGE_RANK = 4, SMALLEST_BLOCK = 8 };
  check_pool_limits(c);
  Tensor x = tensor(c, "X");
  if (!(x.type & (F32 | F16)) || !ort_is_newest(checker_of(c))) {
    return;
  }
  Dim is_blocked =
      x.shape.rank == IMAGE_RANK ? is_multiple(dim(x.shape, 1), number(SMALLEST_BLOCK)) : number(0);
  if (is_same_padding(attr(c, "auto_pad")) && !is(dim(x.shape, 0), 0) && takes_vector_kernel(c)) {
    check_negative_padding(c, is_blocked);
  }
  if (x.type != F32 || is(is_blocked, 0) || !ranked(x.shape) || result_count(c) > 1 ||
      !ort_optimizes(c)) {
    return;
  }
  Dim has_rows = is_not_equal(dim(tensor(c, "Y").shape, 2), number(0));
  if (violated(c, "empty-pool", either_true(is_false(is_blocked), has_rows))) {
    fail(c, "empty-pool",
         SAY("{} has no rows, since the window does not fit", arg(tensor(c, "Y"))));
  }
}

static void check_global_pool(Check *c) { expect_filled(c, input(c, "X"), 1); }

static void check_filter(Check *c) {
  check_dilated_padding(c);
  expect_filled(c, tensor(c, "Y").shape, 2);
}

// The kernel crops a result to output_shape, but extends it by less than a stride only.
static void check_stated_result(Check *c) {
  Shape x = input(c, "X");
  for (int32_t axis = 2;
       is_set(length(attr_ints(c, "output_shape"))) && axis < x.rank && !failed(c); axis++) {
    Dim span =
        window_span(dim(input(c, "W"), axis), item_or(attr_ints(c, "dilations"), axis - 2, 1));
    Dim wanted =
        sub(dim(tensor(c, "Y").shape, axis), item_or(attr_ints(c, "output_padding"), axis - 2, 0));
    expect_at_least(c, "window", dim(x, axis),
                    window_positions(wanted, span, item_or(attr_ints(c, "strides"), axis - 2, 1)));
  }
}

// The standard also allows what is less than the dilation.
static void check_transposed(Check *c) {
  Ints extra = attr_ints(c, "output_padding");
  check_stated_result(c);
  for (int64_t i = 0; i < extra.count && !failed(c) && ort_is_newest(checker_of(c)); i++) {
    expect_at_most(c, "unsupported-option", item(extra, i),
                   sub(item_or(attr_ints(c, "strides"), i, 1), number(1)));
  }
}

static void check_integer_convolution(Check *c) {
  check_filter(c);
  expect_each_single(c, WORDS("x_zero_point", "w_zero_point"));
}

static void check_quantized_filter(Check *c) {
  check_filter(c);
  expect_each_single(c, WORDS("x_scale", "x_zero_point", "y_scale", "y_zero_point"));
  if (!failed(c)) {
    expect_rank(c, input(c, "w_scale"), 0, 1);
    expect_rank(c, input(c, "w_zero_point"), 0, 1);
  }
}

static void check_unpool(Check *c) {
  check_pool_pads(c);
  expect_left_off(c, "output_shape", 2);
  if (failed(c) || !tensor(c, "output_shape").present) {
    return;
  }
  Window window = window_of_pool(c, input(c, "X"));
  Shape least = unpooled_shape(c, &window, input(c, "X"));
  Shape y = result_at(c, 0).shape;
  if (violated(c, "value", is_at_most(element_count(least), element_count(y)))) {
    fail(c, "value",
         SAY("output_shape is {}, expected at least as many elements as {}", arg(y), arg(least)));
  }
}

static const Operand pooled_ranks[] = {{"X", .rank = BETWEEN(3, 5)}, {0}};
// A pool runs, but pads as if it had no dilations. If its window never fits, its result is empty.
static const Override lenient_pools[] = {
    {"dilated-padding", .severity = WARNING}, {"window", .severity = WARNING}, {0}};
static const Override lenient_padding[] = {{"dilated-padding", .severity = WARNING}, {0}};

const Kernel ort_window_kernels[] = {
    {"MaxPool", .demands = pooled_ranks, .overrides = lenient_pools, .check = check_blocked_pool},
    {"AveragePool", .demands = pooled_ranks, .overrides = lenient_pools,
     .check = check_blocked_pool},
    {"LpPool", .demands = pooled_ranks, .overrides = lenient_pools, .check = check_pool_limits},
    {"MaxUnpool", .demands = pooled_ranks, .check = check_unpool},
    {"GlobalAveragePool", .demands = pooled_ranks, .check = check_global_pool},
    {"GlobalLpPool", .demands = pooled_ranks, .check = check_global_pool},
    {"GlobalMaxPool", .demands = pooled_ranks, .check = check_global_pool},
    {"Conv", .check = check_filter},
    {"com.microsoft.FusedConv", .check = check_filter},
    {"com.microsoft.QLinearConv", .check = check_dilated_padding},
    {"com.microsoft.nchwc.Conv", .check = check_filter},
    {"com.microsoft.NhwcMaxPool", .overrides = lenient_pools, .check = check_pool_limits},
    {"com.microsoft.nchwc.MaxPool", .overrides = lenient_padding, .check = check_pool_limits},
    {"com.microsoft.nchwc.AveragePool", .overrides = lenient_pools, .check = check_pool_limits},
    {"com.microsoft.MaxpoolWithMask", .overrides = lenient_pools, .check = check_pool_pads},
    {"com.microsoft.QLinearAveragePool", .check = check_pool_pads},
    {"ConvTranspose", .overrides = LIST(Override, {"unsupported-option", REFUSED_AT_INVOKE}),
     .check = check_transposed},
    {"ConvInteger", .check = check_integer_convolution},
    {"QLinearConv", .check = check_quantized_filter},
    {0},
};
