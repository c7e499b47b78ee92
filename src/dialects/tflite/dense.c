// Matrix products.
#include "dialects/tflite/weights.h"

enum { WEIGHTS_DEFAULT, WEIGHTS_SHUFFLED };

// The kernel reads its input as rows that are as long as the filter's, whatever its shape.
Dim count_dense_rows(Check *c, const Layer *layer, bool keeps_dims) {
  Shape x = layer->input.shape;
  Dim depth = dim(layer->filter.shape, 1);
  if (keeps_dims && !is(depth, 0)) {
    expect_input_channels(c, layer, 1);
  }
  if (x.rank > 0 && (keeps_dims || is(depth, 0) || equal(dim(x, -1), depth))) {
    return x.rank == 2 ? dim(x, 0) : element_count(without_last(x, 1));
  }
  Dim count = element_count(x);
  if (violated(c, "partial-row", is_multiple(count, depth))) {
    fail(c, "partial-row",
         SAY("{} is {}, whose {} elements do not make whole rows of the {} that the filter takes",
             arg(layer->input), arg(x), arg(count), arg(depth)));
  }
  return quotient(count, depth);
}

static void check_activation(Check *c, const Layer *layer) {
  // The hybrid kernels apply every activation.
  if (is_hybrid(layer) || !layer->filter.type) {
    return;
  }
  Dim activation = attr(c, "fused_activation_function");
  if (is(activation, ACTIVATION_TANH) || is(activation, ACTIVATION_SIGN_BIT)) {
    fail(c, "activation",
         SAY("{} is {}, expected NONE, RELU, RELU_N1_TO_1 or RELU6", name_of(activation),
             arg(activation)));
  } else {
    expect_clamping_activation(c, layer->output);
  }
}

static void check_dense_quantization(Check *c, Layer *layer, Dim rows) {
  Demands demands = {.symmetric_filter = is_hybrid(layer) || (layer->filter.type & (I4 | I2)),
                     .scale_axis = true,
                     .bias_scale = true};
  const Quantization *parameters = quantization(layer->filter);
  if (layer->input.type & QUANTIZED_TYPES) {
    check_integer_layer(c, layer, demands);
  } else if (parameters && parameters->kind == QUANTIZATION_BLOCKWISE) {
    check_blockwise_filter(c, layer, rows);
  } else if (parameters && parameters->kind == QUANTIZATION_MULTI_AXIS) {
    expect_filter_scales(c, layer);
  } else if (is_hybrid(layer)) {
    if (uses_packed_kernel(layer, rows)) {
      expect_filter_scales(c, layer);
    }
    if (scale_count(layer->filter) > 1) {
      expect_scale_axis(c, layer);
    }
    check_hybrid_filter(c, layer, demands);
  }
}

static void check_weights_format(Check *c, const Layer *layer, Dim rows) {
  Dim format = attr(c, "weights_format");
  uint32_t workspaces = tensor_count(c, "workspace");
  if (layer->output.present && known(format) && (workspaces > 0) != is(format, WEIGHTS_SHUFFLED)) {
    fail(c, "result-count",
         SAY("result count is {}, expected {} since {} is {}", arg(workspaces + 1),
             arg(2 - workspaces), name_of(format), arg(format)));
  } else if (is(format, WEIGHTS_SHUFFLED) && (layer->filter.type & ~F32)) {
    check_shuffled_filter(c, layer, rows);
  }
  if (workspaces > 0) {
    infer(c, "workspace", declared_shape(tensor(c, "workspace")));
  }
}

static void fully_connected(Check *c) {
  Layer layer = layer_operands(c, 0);
  Dim keeps_dims = attr(c, "keep_num_dims");
  if (is_set(keeps_dims)) {
    layer.input.shape.rank = expect_rank(c, layer.input.shape, 1, INT32_MAX).rank;
  }
  Dim rows = count_dense_rows(c, &layer, is_set(keeps_dims));
  check_weights_format(c, &layer, rows);
  // With nothing to multiply, the kernel writes zeros and looks no further.
  if (!is(dim(layer.filter.shape, 1), 0)) {
    expect_bias_length(c, &layer);
    expect_declared_bias_type(c, &layer);
    Array spec = attr_array(c, "quant_spec");
    if (spec.count > 0) {
      check_quant_spec(c, &layer, spec);
    }
    check_dense_quantization(c, &layer, rows);
    if (is_constant(layer.filter) && sparsity_of(layer.filter.value)) {
      check_sparse_filter(c, &layer);
    }
  }
  check_activation(c, &layer);

  Shape x = layer.input.shape;
  if (is_set(keeps_dims)) {
    infer(c, "output", with_last_dim(c, x, output_channels(&layer)));
  } else if (known(keeps_dims)) {
    infer(c, "output", SHAPE(c, rows, output_channels(&layer)));
  }
}

static const Rule fully_connected_rules[] = {
    {"channels", "With keep_num_dims, the input's last dimension is the filter's.",
     REFUSED_AT_ALLOCATE, .help = "lay the filter out as [output channels, input channels]",
     .symptom = "input->dims->data[input->dims->size - 1] != cols"},
    {"partial-row",
     "The input's elements make whole rows as long as the filter's. Otherwise the kernel starts "
     "rows in the wrong places and drops what is left over.",
     WRONG_RESULTS, WARNING,
     .help = "feed the input size that the model was trained for, or correct the filter's shape"},
    {"activation", "Unless the layer is hybrid, its fused activation is a clamp.",
     REFUSED_AT_ALLOCATE, .help = "write the activation as a node of its own",
     .symptom = "params->activation == kTfLiteActNone || params->activation == kTfLiteActRelu"},
    {"sparse-format",
     "A sparse filter has a type and a layout that there is a kernel for. Kernels that do not look "
     "read it as dense or as 1x16 blocks, past the end of its data.",
     .help = "put a DENSIFY between the filter and this node",
     .symptom = "Unsupported sparse fully-connected weight format"},
    {"shuffled",
     "Shuffled weights come in whole 4x16 tiles, and multiply 1 or 4 rows. For other row counts "
     "the kernel leaves its result unwritten.",
     OUT_OF_BOUNDS, .help = "convert the model again without shuffled weights"},
    {"workspace", "The second result of a layer with shuffled weights has room for the input.",
     OUT_OF_BOUNDS, .help = "give the workspace the input's shape"},
    {"missing-bias", "A layer with shuffled weights has a bias.", CRASHES,
     .help = "add a bias of zeros"},
    {"blockwise",
     "A filter that is quantized in blocks is a symmetric int4 constant of at least 4 by 32, with "
     "a constant float16 scale for each block.",
     .help = "quantize this layer per channel",
     .symptom =
         "FullyConnected only supports blockwise quantization for int4 filters; requires the "
         "block size of blockwise quantized filters to divide their input size"},
    {"quant-spec",
     "A quant_spec names a scheme that the runtime has: one with a float input and dense int2 "
     "weights, in rows that are a multiple of 32 long.",
     REFUSED_AT_ALLOCATE, .help = "quantize the model again with a recipe that this runtime knows",
     .symptom = "FullyConnected names quantization spec; An a4w2 DRQ quant_spec requires"},
    {0},
};

static const Rule *const fully_connected_shared_rules[] = {
    &bias_length_rule,    &bias_type_rule,    &bias_scale_rule,         &bias_scale_ignored_rule,
    &channel_scales_rule, &filter_scale_rule, &zero_point_ignored_rule, NULL};

static const Op fully_connected_op = {
    .name = "FULLY_CONNECTED",
    .newest_version = 17,
    .inputs = LIST(Operand, {"input", .type = T},
                   {"filter", .type = U, .rank = EXACTLY(2), .sparse = true},
                   {"bias", .type = V, .optional = true, .trailing = true}),
    .results = LIST(Operand, {"output", .type = W}, {"workspace", .trailing = true}),
    .attrs = LIST(Attr, {"weights_format", BETWEEN(WEIGHTS_DEFAULT, WEIGHTS_SHUFFLED)}),
    .types = LIST(TypeRow, {F32, F32 | I8 | U8 | I4 | I2, F32, F32}, {U8, U8, I32, U8 | I16},
                  {I8, I8 | I4 | I2, I32, I8}, {I16, I16 | I8 | I4 | I2, I32 | I64, I16}),
    .rules = fully_connected_rules,
    .shared_rules = fully_connected_shared_rules,
    .check = fully_connected,
};

static void warn_of_zero_point(Check *c, Tensor t) {
  expect_equal(c, "zero-point-ignored", zero_point(t), number(0));
}

static void expect_no_blocks(Check *c, Tensor t) {
  if (quantization(t) && quantization(t)->kind != QUANTIZATION_AFFINE) {
    fail(c, "quantization",
         SAY("{} is quantized in blocks or along several axes, which this operator does not take",
             arg(t)));
    forget_quantization(c, t);
  }
}

// The right operand plays the part of a filter, with its columns as output channels.
static void check_matmul_quantization(Check *c, Layer *layer) {
  expect_no_blocks(c, layer->input);
  expect_no_blocks(c, layer->filter);
  layer->filter = refreshed(c, layer->filter);
  if (is_hybrid(layer)) {
    expect_filter_scales(c, layer);
    if (scale_count(layer->filter) > 1) {
      expect_scale_axis(c, layer);
    }
    check_hybrid_filter(c, layer, (Demands){.symmetric_filter = true});
  } else if (layer->output.type == I32) {
    // This kernel multiplies plain integers.
    warn_of_zero_point(c, layer->input);
    warn_of_zero_point(c, layer->filter);
  } else if (layer->input.type & QUANTIZED_TYPES) {
    Tensor operands[] = {layer->input, layer->filter, layer->output};
    for (size_t i = 0; i < COUNT_OF(operands); i++) {
      expect_quantized(c, operands[i]);
      if (layer->input.type == I16) {
        expect_zero_point(c, operands[i], 0);
      }
    }
  }
}

void infer_batch_matmul(Check *c) {
  Shape lhs = input(c, "lhs");
  Shape rhs = input(c, "rhs");
  Dim adj_x = attr(c, "adj_x");
  Dim adj_y = attr(c, "adj_y");
  Dim lhs_depth = choose(adj_x, dim(lhs, -2), dim(lhs, -1));
  Dim rhs_depth = choose(adj_y, dim(rhs, -1), dim(rhs, -2));
  if (violated(c, "inner-size", is_equal(lhs_depth, rhs_depth))) {
    fail(c, "inner-size",
         SAY("{} is {} but {} is {}, and the product sums over both", name_of(rhs_depth),
             arg(rhs_depth), name_of(lhs_depth), arg(lhs_depth)));
  }
  Dim rows = choose(adj_x, dim(lhs, -1), dim(lhs, -2));
  Dim columns = choose(adj_y, dim(rhs, -2), dim(rhs, -1));
  infer(c, "output", followed_by(c, broadcast_batches(c, lhs, rhs), SHAPE(c, rows, columns)));
}

static void batch_matmul(Check *c) {
  infer_batch_matmul(c);
  Layer layer = {
      .input = tensor(c, "lhs"), .filter = tensor(c, "rhs"), .output = tensor(c, "output")};
  Dim adj_y = attr(c, "adj_y");
  if (known(adj_y)) {
    layer.channel_axis = layer.filter.shape.rank - (is_set(adj_y) ? 2 : 1);
    check_matmul_quantization(c, &layer);
  }
}

static const Op batch_matmul_op = {
    .name = "BATCH_MATMUL",
    .newest_version = 5,
    .inputs = LIST(Operand, {"lhs", .type = T, .rank = BETWEEN(2, 5)},
                   {"rhs", .type = U, .rank = BETWEEN(2, 5)}),
    .results = LIST(Operand, {"output", .type = V}),
    .types = LIST(TypeRow, {F32, F32 | I8, F32}, {I8, I8, I8 | I32}, {I16, I8 | I16, I16}),
    .rules = LIST(Rule,
                  {"inner-size",
                   "After adj_x and adj_y have transposed them, lhs has as many columns as rhs has "
                   "rows.",
                   REFUSED_AT_ALLOCATE, .help = "check adj_x and adj_y, and the operands' order",
                   .symptom = "accum_dim_lhs != accum_dim_rhs"}),
    .shared_rules = RULES(&channel_scales_rule, &filter_scale_rule, &zero_point_ignored_rule),
    .check = batch_matmul,
};

const Op *const tfl_dense_ops[] = {&fully_connected_op, &batch_matmul_op, NULL};
