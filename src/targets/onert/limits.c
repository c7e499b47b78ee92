// Limits that several of onert's kernels have.
#include "check/overlay.h"
#include "targets/onert/kernels.h"

void refuse_on_cpu(Check *c) {
  fail(c, "no-cpu-kernel",
       SAY("onert loads {}, but its cpu backend has no kernel for it", arg(checked_op(c)->name)));
}

void expect_clamp(Check *c) {
  Dim activation = attr(c, "fused_activation_function");
  if (less(activation, number(ACTIVATION_NONE)) || less(number(ACTIVATION_RELU6), activation)) {
    fail(c, "unsupported-option",
         SAY("{} is {}, expected NONE, RELU, RELU_N1_TO_1 or RELU6", name_of(activation),
             arg(activation)));
  }
}

void expect_narrow(Check *c, const char *name) {
  Tensor t = tensor(c, name);
  if (!(t.type & (I64 | U64)) || less(element_count(t.shape), number(2))) {
    return;
  }
  Ints items = ints(c, t);
  bool survives = items.count > 0;
  for (int64_t i = 0; i < items.count && survives; i++) {
    // The kernel finds the two halves of each number in turn.
    Dim whole = item(items, i / 2);
    survives = equal(item(items, i), i % 2 ? number(less(whole, number(0)) ? -1 : 0) : whole);
  }
  if (!survives) {
    fail(c, "read-as-int32", SAY("{} is {}, expected i32", arg(t), types(t.type)));
  }
}

uint32_t stored_scale_count(Tensor t) {
  return t.type && t.value->quantization ? t.value->quantization->scales.count : 0;
}

void expect_as_many_scales(Check *c, Tensor t, Tensor like) {
  Dim count = maximum(number(stored_scale_count(t)), number(1));
  Dim expected = maximum(number(stored_scale_count(like)), number(1));
  if ((t.type & like.type & QUANTIZED_TYPES) && differ(count, expected) && !failed(c)) {
    fail(c, "same-quantization",
         SAY("{} has {} scale{s}, expected {}", arg(t), arg(count), arg(expected)));
  }
}

void expect_equal_parameters(Check *c, Tensor t, Tensor like) {
  expect_as_many_scales(c, t, like);
  if (!failed(c)) {
    expect_same_quantization(c, t, like, 0);
  }
}

void expect_one_scale(Check *c, Tensor t) {
  if ((t.type & QUANTIZED_TYPES) && channels_differ(refreshed(c, t))) {
    fail(c, "first-scale",
         SAY("{} has a scale for each of {} channels, expected one for the whole tensor", arg(t),
             arg(scale_count(t))));
  }
}

static bool has_first_parameters(Tensor t) {
  return scale_count(t) > 0 && quantization(t)->zero_points.count > 0;
}

void expect_first_parameters(Check *c, Tensor t, Tensor like) {
  if (!has_channel_scales(t) && !has_channel_scales(like)) {
    expect_same_quantization(c, t, like, 0);
    return;
  }
  expect_one_scale(c, t);
  if (failed(c) || !has_first_parameters(t) || !has_first_parameters(like)) {
    return;
  }
  const Quantization *own = quantization(t);
  const Quantization *other = quantization(like);
  if (reals_differ(array_real(own->scales, 0), array_real(other->scales, 0)) ||
      array_integer(own->zero_points, 0) != array_integer(other->zero_points, 0)) {
    fail(c, "same-quantization",
         SAY("the first scale and zero point of {} are not those of {}", arg(t), arg(like)));
  }
}

static void expect_window_fits_along(Check *c, Dim extent, Window window, bool takes_empty) {
  Dim span = window_span(window.size, window.dilation);
  // onert counts the positions in unsigned numbers, so a negative remainder gives billions.
  Dim least = takes_empty ? sub(span, window.stride) : span;
  if (is(window.padding, PADDING_VALID) && !failed(c) &&
      violated(c, "window", is_at_least(extent, least))) {
    fail(c, "window",
         SAY("{} is {}, but the window spans {} and padding is VALID", name_of(extent), arg(extent),
             arg(span)));
  }
}

void expect_window_fits(Check *c, Window rows, Window columns, bool takes_empty) {
  expect_window_fits_along(c, dim(input(c, "input"), 1), rows, takes_empty);
  expect_window_fits_along(c, dim(input(c, "input"), 2), columns, takes_empty);
}
