// What the operators share whose one result has the shape of their input.
#include "dialects/tflite/ops.h"

const Operand pointwise_input[] = {{"input", .type = T}, {0}};
const Operand pointwise_output[] = {{"output", .type = T}, {0}};
const Operand pointwise_converted_output[] = {{"output", .type = U}, {0}};
const Operand pointwise_retyped_output[] = {{"output", .type = T, .retyped = true}, {0}};

void keep_shape(Check *c) { infer(c, "output", input(c, "input")); }

void keep_shape_and_rescale(Check *c) {
  Tensor x = tensor(c, "input");
  if (x.type & QUANTIZED_TYPES) {
    expect_quantized(c, x);
    expect_quantized(c, tensor(c, "output"));
  }
  infer(c, "output", x.shape);
}

void keep_shape_and_rescale_symmetric(Check *c) {
  Tensor x = tensor(c, "input");
  if (x.type != I16) {
    keep_shape_and_rescale(c);
    return;
  }
  expect_symmetric_scale(c, x);
  expect_symmetric_scale(c, tensor(c, "output"));
  infer(c, "output", x.shape);
}

void expect_symmetric_scale(Check *c, Tensor t) {
  // In this order, neither a missing scale nor a zero point out of range is reported twice.
  if (scale(t) > 0) {
    expect_zero_point(c, t, 0);
  }
  expect_quantized(c, t);
}

void expect_scale_to_multiply_by(Check *c, Tensor t) {
  if (!t.quantization_known || !(scale(t) <= 0)) {
    expect_quantized(c, t);
  } else if (!quantization(t)) {
    fail(c, "no-scale",
         SAY("{} is {}, but it has no scale, so every element counts as 0", arg(t), types(t.type)));
  } else if (quantization(t)->kind != QUANTIZATION_AFFINE || has_channel_scales(t)) {
    fail(c, "no-scale",
         SAY("{} has a scale for each channel or block, so every element counts as 0", arg(t)));
  } else {
    fail(c, "no-scale", SAY("scale of {} is {}, expected above 0", arg(t), arg(scale(t))));
  }
}
