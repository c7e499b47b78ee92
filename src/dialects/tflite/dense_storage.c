// The special ways in which FULLY_CONNECTED's filter can be stored. Each has a kernel of its own.
#include "dialects/tflite/quantization.h"
#include "dialects/tflite/weights.h"

enum {
  PACKED_LEAST_UNITS = 4,
  PACKED_LEAST_DEPTH = 32,
  FLOAT_SPARSE_BLOCK = 4,
  INTEGER_SPARSE_BLOCK = 16,
  SHUFFLED_UNITS = 4,
  SHUFFLED_DEPTH = 16,
  SHUFFLED_ROWS = 4,
  QUANT_SPEC_BLOCK = 32,
};

static Dim filter_depth(const Layer *layer) { return dim(layer->filter.shape, 1); }

bool uses_packed_kernel(const Layer *layer, Dim rows) {
  Dim depth = filter_depth(layer);
  return layer->filter.type == I4 && is_constant(layer->filter) && !is(rows, 0) &&
         is(modulo(depth, number(2)), 0) && !less(depth, number(PACKED_LEAST_DEPTH)) &&
         !less(output_channels(layer), number(PACKED_LEAST_UNITS));
}

// The width of the 1 x n blocks that a matrix keeps in compressed rows, or 0 for any other layout.
static int32_t sparse_block_width(const Sparsity *sparsity) {
  uint32_t levels = sparsity->level_count;
  if (levels < 2 || levels > 3 || sparsity->levels[0].compressed ||
      !sparsity->levels[1].compressed || sparsity->order.count != levels ||
      array_integer(sparsity->order, 0) != 0) {
    return 0;
  }
  if (levels == 2) {
    return 1;
  }
  bool along_rows = sparsity->block_map.count == 1 && array_integer(sparsity->block_map, 0) == 1;
  int32_t width = sparsity->levels[2].dense_size;
  return along_rows && width > 1 ? width : 0;
}

// The hybrid kernel keeps each row's block count, and each block's position, in a byte.
static bool overflows_a_byte(const SparseLevel *level) {
  for (uint32_t i = 1; i < level->segments.count; i++) {
    if (array_integer(level->segments, i) - array_integer(level->segments, i - 1) > UINT8_MAX) {
      return true;
    }
  }
  for (uint32_t i = 0; i < level->indices.count; i++) {
    if (array_integer(level->indices, i) > UINT8_MAX) {
      return true;
    }
  }
  return false;
}

void check_sparse_filter(Check *c, const Layer *layer) {
  Tensor filter = layer->filter;
  if (!filter.type || !layer->input.type || !ranked(filter.shape)) {
    return;
  }
  bool hybrid = is_hybrid(layer);
  bool has_kernel = filter.type == F32 || (hybrid && (filter.type & (I8 | U8))) ||
                    (layer->input.type == I8 && filter.type == I8);
  if (!has_kernel) {
    fail(c, "sparse-format",
         SAY("{} is sparse, but no sparse kernel takes a filter of {} with an input of {}",
             arg(filter), types(filter.type), types(layer->input.type)));
    return;
  }
  const Sparsity *sparsity = sparsity_of(filter.value);
  int32_t width = sparse_block_width(sparsity);
  bool is_float = filter.type == F32;
  if (is_float ? width != 1 && width != FLOAT_SPARSE_BLOCK : width != INTEGER_SPARSE_BLOCK) {
    fail(c, "sparse-format",
         SAY("{} has a sparse layout with no kernel, expected compressed rows of {}", arg(filter),
             arg(is_float ? "single elements or 1x4 blocks" : "1x16 blocks")));
  } else if (hybrid && overflows_a_byte(&sparsity->levels[1])) {
    fail(c, "sparse-format",
         SAY("{} has rows of {} elements, but the hybrid kernel reaches only {} block{s} of each",
             arg(filter), arg(filter_depth(layer)), arg(UINT8_MAX)));
  } else if (layer->input.type == I8) {
    expect_zero_point(c, filter, 0);
  }
}

void check_shuffled_filter(Check *c, const Layer *layer, Dim rows) {
  Tensor workspace = tensor(c, "workspace");
  if (!expect_type(c, layer->input, U8) || !expect_type(c, layer->output, I16) ||
      !expect_type(c, workspace, U8)) {
    return;
  }
  if (!layer->bias.present && !is(rows, 0)) {
    fail(c, "missing-bias",
         SAY("the node has no bias, which its kernel for shuffled weights needs"));
  }
  expect_divisible(c, "shuffled", output_channels(layer), number(SHUFFLED_UNITS));
  expect_divisible(c, "shuffled", filter_depth(layer), number(SHUFFLED_DEPTH));
  if (less(number(1), rows) && !is(rows, SHUFFLED_ROWS)) {
    fail(c, "shuffled",
         SAY("{} has {} row{s}, but the kernel for shuffled weights takes 1 or {}",
             arg(layer->input), arg(rows), arg(SHUFFLED_ROWS)));
  }
  expect_at_least(c, "workspace", element_count(declared_shape(workspace)),
                  mul(rows, filter_depth(layer)));
}

// Without a block shape, each row has its own scale for each run of block_size elements.
static void check_block_size(Check *c, const Layer *layer, Shape scales) {
  Tensor filter = layer->filter;
  Dim size = number(grouping_of(quantization(filter)).block_size);
  Dim depth = filter_depth(layer);
  if (is(size, 0) || is_set(modulo(depth, size))) {
    fail(c, "blockwise",
         SAY("{} has blocks of {}, which do not divide its rows of {}", arg(filter), arg(size),
             arg(depth)));
    return;
  }
  Dim blocks = mul(output_channels(layer), quotient(depth, size));
  if (differ(element_count(scales), blocks)) {
    fail(c, "blockwise",
         SAY("{} has {} block{s}, but its tensor of scales has {} element{s}", arg(filter),
             arg(blocks), arg(element_count(scales))));
  }
}

bool may_be_all_zero(Check *c, const Value *value) {
  if (!may_scan(c, value->data_size)) {
    return true;
  }
  const uint8_t *bytes = stored_bytes(c, value);
  for (uint64_t i = 0; bytes && i < value->data_size; i++) {
    if (bytes[i] != 0) {
      return false;
    }
  }
  return value->constant;
}

void check_block_parameters(Check *c, const Layer *layer) {
  Tensor filter = layer->filter;
  const Quantization *blocks = quantization(filter);
  const Value *scales = graph_value(c, grouping_of(blocks).scales_value);
  const Value *zero_points = graph_value(c, grouping_of(blocks).zero_points_value);
  if (!scales) {
    return;
  }
  if (scales->element != ELEMENT_F16 || !scales->constant) {
    fail(c, "blockwise",
         SAY("the scales of {} are a {} of {}, expected a constant of f16", arg(filter),
             arg(scales->constant ? "constant" : "run-time value"),
             types(type_of_element(scales->element))));
  } else if (zero_points && !may_be_all_zero(c, zero_points)) {
    fail(c, "blockwise", SAY("the zero points of {} are not a constant of zeros", arg(filter)));
  } else if (grouping_of(blocks).block_axes.count > 0) {
    expect_block_grid(c, filter);
  } else {
    check_block_size(c, layer, stored_shape(scales));
  }
}

void check_blockwise_filter(Check *c, const Layer *layer, Dim rows) {
  Tensor filter = layer->filter;
  if (filter.type != I4) {
    fail(c, "blockwise",
         SAY("{} is {}, expected i4 since it is quantized in blocks", arg(filter),
             types(filter.type)));
  } else if (!is_constant(filter)) {
    fail(c, "blockwise",
         SAY("{} is computed at run time, expected a constant since it is quantized in blocks",
             arg(filter)));
  } else if (violated(c, "blockwise", is_not_equal(rows, number(0)))) {
    fail(c, "blockwise",
         SAY("{} has no whole row, which the kernel for blocks needs", arg(layer->input)));
  } else if (known(filter_depth(layer)) && !uses_packed_kernel(layer, rows)) {
    fail(c, "blockwise",
         SAY("{} is {}, but the kernel for blocks needs at least {} row{s} of an even size from {} "
             "up",
             arg(filter), arg(filter.shape), arg(PACKED_LEAST_UNITS), arg(PACKED_LEAST_DEPTH)));
  } else if (violated(c, "blockwise",
                      is_multiple(quotient(element_count(layer->input.shape), rows), number(2)))) {
    fail(c, "blockwise",
         SAY("{} is {}, whose rows the kernel for blocks needs to be of an even size",
             arg(layer->input), arg(layer->input.shape)));
  } else {
    check_block_parameters(c, layer);
  }
}

static bool mentions(Array bytes, const char *word) {
  size_t size = strlen(word);
  for (size_t start = 0; start + size <= bytes.count; start++) {
    if (memcmp(bytes.bytes + start, word, size) == 0) {
      return true;
    }
  }
  return false;
}

void check_quant_spec(Check *c, Layer *layer, Array spec) {
  // The runtime's two schemes have this name, with and without a "c" in front.
  if (!mentions(spec, "int2_fp32_int4_e8m0_drq") || !mentions(spec, "act_dilation")) {
    fail(c, "quant-spec",
         SAY("quant_spec does not give a scheme that the runtime has, with its act_dilation"));
    return;
  }
  Tensor filter = layer->filter;
  if (!filter.type || !layer->input.type) {
    return;
  }
  if (layer->input.type != F32 || filter.type != I2 || sparsity_of(filter.value)) {
    fail(c, "quant-spec",
         SAY("{} is {} and the input is {}, but quant_spec needs a dense i2 filter and f32",
             arg(filter), types(filter.type), types(layer->input.type)));
    return;
  }
  expect_divisible(c, "quant-spec", filter_depth(layer), number(QUANT_SPEC_BLOCK));
  expect_divisible(c, "quant-spec", element_count(layer->input.shape), filter_depth(layer));
  expect_filter_scales(c, layer);
  expect_channel_scales(c, layer);
}
