// Quantization parameters as ONE's tools write them.
#include "check/checker.h"
#include "dialects/circle/ops.h"

static void expect_channel_scales(Check *c, Tensor t) {
  Array scales = quantization(t)->scales;
  for (uint32_t i = 0; i < scales.count; i++) {
    // A channel of zeros may have a scale of 0.
    double found = array_real(scales, i);
    if (found < 0 || !real_finite(found)) {
      fail(c, "quantization",
           SAY("scale {} of {} is {}, expected a finite number that is not negative", arg(i),
               arg(t), arg(found)));
      forget_quantization(c, t);
      return;
    }
  }
}

void expect_scales(Check *c, Tensor t) {
  t = refreshed(c, t);
  if (!(t.type & QUANTIZED_TYPES)) {
    return;
  }
  if (has_channel_scales(t)) {
    expect_channel_scales(c, t);
  } else if (!quantization(t) || quantization(t)->kind == QUANTIZATION_AFFINE) {
    expect_quantized(c, t);
  }
}

void expect_scales_throughout(Check *c) {
  for (uint32_t i = 0; i < node_operand_count(checked_node(c)); i++) {
    expect_scales(c, tensor_in_position(c, i));
  }
}
