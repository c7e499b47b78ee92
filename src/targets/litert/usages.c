#include "targets/litert/usages.h"

#include "check/overlay.h"
#include "dialects/tflite/quantization.h"

static bool some_operand(Check *c, bool (*test)(Tensor t)) {
  for (uint32_t i = 0; i < node_operand_count(checked_node(c)); i++) {
    if (test(operand_at(c, i))) {
      return true;
    }
  }
  return false;
}

static int32_t skip_equal(Shape a, Shape b, int32_t back) {
  while (back < MAX_RANK && !differ(dim_from_end(a, back + 1), dim_from_end(b, back + 1))) {
    back++;
  }
  return back;
}

static int32_t skip_ones(Shape shape, int32_t back) {
  while (back < MAX_RANK && is(dim_from_end(shape, back + 1), 1)) {
    back++;
  }
  return back;
}

bool broadcasts(Check *c) {
  Shape first = operand_at(c, 0).shape;
  for (uint32_t i = 1; i < input_count(c); i++) {
    if (skip_equal(first, operand_at(c, i).shape, 0) < MAX_RANK) {
      return true;
    }
  }
  return false;
}

bool broadcasts_exponents(Check *c) {
  return broadcasts(c) && less(number(1), element_count(operand_at(c, 1).shape));
}

static bool fits_fast_loop(Shape first, Shape second) {
  int32_t back = skip_ones(first, skip_equal(first, second, 0));
  back = skip_ones(second, skip_equal(first, second, back));
  return skip_equal(first, second, back) == MAX_RANK;
}

bool broadcasts_irregularly(Check *c) {
  Shape a = operand_at(c, 0).shape;
  Shape b = operand_at(c, 1).shape;
  return !fits_fast_loop(a, b) && !fits_fast_loop(b, a);
}

static bool some_item_is_beyond(Check *c, int64_t least, int64_t most) {
  Ints items = ints(c, operand_at(c, 1));
  for (int64_t i = 0; i < items.count; i++) {
    if (less(item(items, i), number(least)) || less(number(most), item(items, i))) {
      return true;
    }
  }
  return false;
}

bool has_negative_axis(Check *c) { return some_item_is_beyond(c, 0, MAX_RANK); }

bool pads(Check *c) { return some_item_is_beyond(c, 0, 0); }

bool has_scalar_ids(Check *c) { return operand_at(c, 1).shape.rank == 0; }

bool is_quantized(Check *c) { return scale_count(operand_at(c, 0)) > 0; }

bool is_unquantized(Check *c) { return operand_at(c, 0).quantization_known && !is_quantized(c); }

bool has_three_dimensions(Check *c) { return operand_at(c, 0).shape.rank == 3; }

bool has_channel_operand(Check *c) { return some_operand(c, has_channel_scales); }

static bool has_free_scale(Tensor t) {
  int exponent = 0;
  return scale(t) > 0 && !scale_exponent(scale(t), &exponent);
}

bool has_free_scales(Check *c) { return some_operand(c, has_free_scale); }

bool has_bias(Check *c) { return !lacks_bias(c); }

bool has_sparse_filter(Check *c) {
  const Value *filter = tensor(c, "filter").value;
  return filter && filter->sparsity;
}

bool has_blockwise_weights(Check *c) {
  const Quantization *found = quantization(input_at(c, 1));
  return found && found->kind == QUANTIZATION_BLOCKWISE;
}

bool multiplies_upwards(Check *c) {
  double product = scale(operand_at(c, 0)) * scale(operand_at(c, 1));
  return product > 0 && product >= scale(operand_at(c, 2));
}

bool broadcasts_slowly(Check *c) {
  return operand_at(c, 0).type == I8 ? broadcasts_irregularly(c) : broadcasts(c);
}

bool has_other_shapes(Check *c) {
  return shapes_differ(input_at(c, 0).shape, input_at(c, 1).shape);
}

bool changes_quantization(Check *c) {
  Tensor x = input_at(c, 0);
  Tensor y = result_at(c, 0);
  return scale(x) > 0 && scale(y) > 0 &&
         (scale(x) != scale(y) || differ(zero_point(x), zero_point(y)));
}

bool has_fourth_input(Check *c) { return input_count(c) > 3; }

bool has_narrow_bias(Check *c) { return tensor(c, "bias").type == I32; }

bool biases_other_channels(Check *c) {
  Shape filter = input(c, "filter");
  return has_bias(c) && differ(dim(filter, 3), dim(filter, 4));
}

bool has_several_columns(Check *c) {
  return less(number(1), dim(input_at(c, 0).shape, 1)) &&
         is_set(element_count(result_at(c, 0).shape));
}

// Reversing an axis of one element changes nothing.
bool has_several_axes(Check *c) {
  Ints axes = ints(c, input_at(c, 1));
  uint32_t count = 0;
  for (int64_t i = 0; i < axes.count; i++) {
    count += less(number(1), dim_at(input_at(c, 0).shape, item(axes, i)));
  }
  return count > 1;
}

bool has_scalar_condition(Check *c) {
  return input_at(c, 0).shape.rank == 0 && input_at(c, 1).shape.rank > 0;
}

bool has_scalar_indices(Check *c) { return input_at(c, 0).shape.rank == 0; }

bool repeats_value(Check *c) {
  return input_at(c, 2).shape.rank == 0 && less(number(1), dim(input_at(c, 0).shape, 0));
}

bool adds_sixth_axis(Check *c) {
  enum { MOST_AXES = 5, MASK_BITS = 32 };
  int64_t added = number_or(attr(c, "new_axis_mask"), 0) & ~number_or(attr(c, "ellipsis_mask"), 0);
  int64_t listed = number_or(element_count(input_at(c, 1).shape), 0);
  int32_t axes = input_at(c, 0).shape.rank;
  for (int64_t i = 0; i < listed && i < MASK_BITS; i++) {
    axes += (int32_t)((uint64_t)added >> i & 1);
  }
  return added != 0 && axes > MOST_AXES;
}
