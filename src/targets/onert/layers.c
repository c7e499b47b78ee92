// onert's kernels that multiply by weights.
#include "dialects/tflite/ops.h"
#include "dialects/tflite/weights.h"
#include "dialects/tflite/window.h"
#include "targets/onert/kernels.h"

enum { WEIGHTS_DEFAULT, WEIGHTS_SHUFFLED_16X1 = 127 };

static void check_hybrid_convolution(Check *c, Layer *layer) {
  uint32_t count = stored_scale_count(layer->filter);
  Dim channels = output_channels(layer);
  if (differ(number(count > 0 ? count : 1), channels)) {
    fail(c, "hybrid-scales",
         SAY("{} has {} scale{s}, expected one for each of {} output channels", arg(layer->filter),
             arg(count), arg(channels)));
  } else if (less(number(1), dim(layer->input.shape, 0))) {
    expect_at_most(c, "hybrid-batch", dim(layer->input.shape, 0), number(1));
  } else {
    check_hybrid_filter(c, layer, (Demands){0});
  }
}

static void check_integer_convolution(Check *c, Layer *layer) {
  uint32_t count = stored_scale_count(layer->filter);
  if (count > 1 && less(number(count), output_channels(layer))) {
    fail(c, "channel-scales",
         SAY("{} has {} scales, expected 1, or one for each of {} output channels",
             arg(layer->filter), arg(count), arg(output_channels(layer))));
  } else if (count > 1 && layer->input.type == U8) {
    expect_quantized(c, layer->input);
    expect_quantized(c, layer->output);
  } else {
    bool symmetric = layer->filter.type == I8 && is_constant(layer->filter);
    check_integer_layer(c, layer, (Demands){.symmetric_filter = symmetric, .bias_scale = true});
  }
}

// Multipliers for each channel are worked out once, when the model is prepared.
static void expect_early_multipliers(Check *c, Layer *layer) {
  expect_constant(c, layer->filter);
  if (is_dynamic(c, layer->input)) {
    fail(c, "dynamic-shape",
         SAY("{} gets its shape while the model runs, which the {} kernel does not allow",
             arg(layer->input), types(layer->input.type)));
  }
}

static Window rows_of(Check *c, const Layer *layer) {
  return window_along(c, dim(layer->filter.shape, 1), "stride_h", "dilation_h_factor");
}

static Window columns_of(Check *c, const Layer *layer) {
  return window_along(c, dim(layer->filter.shape, 2), "stride_w", "dilation_w_factor");
}

static void convolve(Check *c, Layer *layer, bool takes_empty) {
  Shape x = layer->input.shape;
  expect_window_fits(c, rows_of(c, layer), columns_of(c, layer), takes_empty);
  Dim height = slide_window(c, dim(x, 1), rows_of(c, layer));
  Dim width = slide_window(c, dim(x, 2), columns_of(c, layer));
  infer(c, "output", SHAPE(c, dim(x, 0), height, width, output_channels(layer)));
  expect_static_rank(c, layer->bias.shape, (Range)EXACTLY(1));
  expect_bias_length(c, layer);
  expect_resized_by_first(c, 2);
  expect_clamp(c);
  if (is_hybrid(layer)) {
    check_hybrid_convolution(c, layer);
  } else if (layer->input.type & QUANTIZED_TYPES) {
    check_integer_convolution(c, layer);
    expect_clamping_activation(c, layer->output);
  }
}

static bool has_unsigned_channels(const Layer *layer) {
  return layer->input.type == U8 && stored_scale_count(layer->filter) > 1;
}

static void conv_2d(Check *c) {
  Layer layer = convolution_operands(c, 0);
  expect_input_channels(c, &layer, 3);
  // The kernel for undilated floats divides by the result's size.
  bool dilated = !is(rows_of(c, &layer).dilation, 1) || !is(columns_of(c, &layer).dilation, 1);
  convolve(c, &layer, layer.filter.type != F32 || dilated);
  check_late_convolution_padding(c, rows_of(c, &layer));
  if (layer.input.type == I8 || has_unsigned_channels(&layer)) {
    expect_early_multipliers(c, &layer);
  }
}

static void depthwise_conv_2d(Check *c) {
  Layer layer = convolution_operands(c, 3);
  expect_equal(c, "filter-shape", dim(layer.filter.shape, 0), number(1));
  Dim ratio = expect_divisible(c, "channels", output_channels(&layer), dim(layer.input.shape, 3));
  expect_equal(c, "depth-multiplier", attr(c, "depth_multiplier"), ratio);
  // The kernel for i8 divides by the result's size.
  convolve(c, &layer, layer.input.type != I8);
  check_early_padding(c, rows_of(c, &layer), columns_of(c, &layer));
  if (has_unsigned_channels(&layer)) {
    expect_early_multipliers(c, &layer);
  }
}

static void transpose_conv(Check *c) {
  if (tensor_count(c, "bias") > 0) {
    fail(c, "input-count", SAY("input count is 4, expected 3, with no bias"));
  }
  keep_declared_shapes(c);
  refuse_on_cpu(c);
}

static void expect_no_bias(Check *c, Tensor bias) {
  // A constant of zeros is dropped when the model is prepared.
  Dim count = element_count(bias.shape);
  bool adds = bias.value && !is_constant(bias);
  for (int64_t i = 0; i < number_or(count, 0) && !adds && real_known(real_item(c, bias, i)); i++) {
    adds = reals_differ(real_item(c, bias, i), 0);
  }
  if (adds && may_scan(c, 1)) {
    fail(c, "ggml-bias", SAY("{} is given, but the weights are in GGML blocks", arg(bias)));
  }
}

// ggml multiplies the input as it is shaped, and aborts unless the result has its outer sizes.
static void expect_ggml_input(Check *c, const Layer *layer) {
  Shape x = layer->input.shape;
  Dim depth = dim(layer->filter.shape, 1);
  if (failed(c)) {
    return;
  }
  if (violated(c, "ggml-input", is_equal(dim(x, -1), depth))) {
    fail(c, "ggml-input",
         SAY("{} is {}, expected a last dimension of {}", arg(layer->input), arg(x), arg(depth)));
  } else if (is(attr(c, "keep_num_dims"), 0) &&
             differ(element_count(without_last(x, 2)), number(1))) {
    fail(c, "ggml-input",
         SAY("{} is {}, expected one matrix since keep_num_dims is false", arg(layer->input),
             arg(x)));
  }
}

static void check_sparse_weights(Check *c, Layer *layer) {
  const Sparsity *sparsity = layer->filter.type ? layer->filter.value->sparsity : NULL;
  if (!sparsity || sparsity->level_count != 4) {
    return;
  }
  int32_t rows = sparsity->levels[2].dense_size;
  int32_t columns = sparsity->levels[3].dense_size;
  if (layer->filter.type != F32 || rows != 16 || columns != 1) {
    fail(c, "sparse-format",
         SAY("{} is {} in blocks of {}x{}, expected f32 in blocks of 16x1", arg(layer->filter),
             types(layer->filter.type), arg(rows), arg(columns)));
  }
}

static void check_weights_format(Check *c) {
  Dim format = attr(c, "weights_format");
  if (is(format, WEIGHTS_SHUFFLED_16X1)) {
    fail(c, "arm-only", SAY("{} asks for floats shuffled in blocks of 16x1", name_of(format)));
  } else if (is(format, WEIGHTS_DEFAULT + 1)) {
    fail(c, "option-ignored",
         SAY("{} is {}, but onert reads the weights row by row", name_of(format), arg(format)));
  }
}

static void infer_dense_result(Check *c, Layer *layer) {
  Shape x = layer->input.shape;
  Dim keeps_dims = attr(c, "keep_num_dims");
  Dim depth = dim(layer->filter.shape, 1);
  if (is_set(keeps_dims)) {
    expect_input_channels(c, layer, 1);
    infer(c, "output", with_last_dim(c, x, output_channels(layer)));
  } else if (known(keeps_dims)) {
    bool whole_rows = x.rank == 2 && equal(dim(x, 1), depth);
    Dim rows = whole_rows ? dim(x, 0) : expect_divisible(c, "partial-row", element_count(x), depth);
    infer(c, "output", SHAPE(c, rows, output_channels(layer)));
  }
}

static void fully_connected(Check *c) {
  Layer layer = layer_operands(c, 0);
  expect_static_rank(c, layer.input.shape, (Range)AT_LEAST(2));
  expect_static_rank(c, layer.bias.shape, (Range)EXACTLY(1));
  expect_at_least(c, "no-elements", dim(layer.filter.shape, 1), number(1));
  if (layer.filter.type & GGML_TYPES) {
    expect_ggml_input(c, &layer);
  }
  if (!failed(c)) {
    infer_dense_result(c, &layer);
  }
  expect_bias_length(c, &layer);
  expect_resized_by_first(c, 2);
  check_weights_format(c);
  check_sparse_weights(c, &layer);
  expect_one_scale(c, layer.filter);
  if (layer.filter.type & GGML_TYPES) {
    expect_no_bias(c, layer.bias);
    expect_equal(c, "option-ignored", attr(c, "fused_activation_function"),
                 number(ACTIVATION_NONE));
    return;
  }
  if (!is_hybrid(&layer) || !is(attr(c, "fused_activation_function"), ACTIVATION_TANH)) {
    expect_clamp(c);
  }
  if (is_hybrid(&layer)) {
    check_hybrid_filter(c, &layer, (Demands){0});
  } else if (layer.input.type == U8 && !has_channel_scales(layer.filter)) {
    check_integer_layer(c, &layer, (Demands){.bias_scale = true});
    expect_clamping_activation(c, layer.output);
  }
}

static void expect_transposable(Check *c, Tensor t) {
  Dim has_batches = is_not_equal(element_count(without_last(t.shape, 2)), number(0));
  Dim is_vector =
      either_true(is_equal(dim(t.shape, -1), number(1)), is_equal(dim(t.shape, -2), number(1)));
  if (t.shape.rank > 2 && !failed(c) &&
      violated(c, "empty-transposed", either_true(has_batches, is_vector))) {
    fail(c, "empty-transposed",
         SAY("{} is {}, which the kernel cannot transpose", arg(t), arg(t.shape)));
  }
}

static void batch_matmul(Check *c) {
  enum { MOST_BATCHED_RANK = 5 };
  Tensor lhs = tensor(c, "lhs");
  if (is_constant(lhs)) {
    fail(c, "constant-lhs", SAY("{} is a constant, expected a computed tensor", arg(lhs)));
  }
  expect_static_rank(c, lhs.shape, (Range)BETWEEN(2, 4));
  Tensor rhs = tensor(c, "rhs");
  expect_static_rank(c, rhs.shape, (Range)BETWEEN(2, 4));
  // The kernel wants rhs transposed and lhs not, and turns each that is otherwise.
  if (is_set(attr(c, "adj_x"))) {
    expect_transposable(c, lhs);
  }
  if (!is(attr(c, "adj_y"), 0)) {
    return;
  }
  expect_transposable(c, rhs);
  if (rhs.shape.rank == MOST_BATCHED_RANK && !failed(c) &&
      violated(c, "rank-overrun", is_at_most(dim(rhs.shape, 2), number(1)))) {
    fail(c, "rank-overrun",
         SAY("{} is {}, but the kernel transposes only four dimensions", arg(rhs), arg(rhs.shape)));
  }
}

static void expect_state(Check *c, const char *name, Dim batch) {
  Tensor state = tensor(c, name);
  if (lacks_data(c, state)) {
    fail(c, "graph/no-source", SAY("{} is neither a variable nor given any contents", arg(state)));
  }
  expect_static_rank(c, state.shape, (Range)EXACTLY(2));
  if (!failed(c)) {
    expect_equal(c, "state-shape", dim(state.shape, 0), batch);
  }
}

static void sequence_lstm(Check *c) {
  Dim batch = dim(input(c, "input"), is_set(attr(c, "time_major")) ? 1 : 0);
  expect_state(c, "output_state", batch);
  expect_state(c, "cell_state", batch);
  Dim activation =
      expect_at_most(c, "attr", attr(c, "fused_activation_function"), number(ACTIVATION_TANH));
  if (is(activation, ACTIVATION_RELU_N1_TO_1)) {
    fail(c, "attr",
         SAY("{} is {}, on which the kernel ends the process", name_of(activation),
             arg(activation)));
  }
  Tensor peephole = tensor(c, "cell_to_forget_weights");
  if (peephole.present && !tensor(c, "cell_to_input_weights").present && !has_dynamic_input(c) &&
      !failed(c)) {
    fail(c, "coupled-peepholes", SAY("{} is given, but the cell has no input gate", arg(peephole)));
  }
}

static const Operand convolution_inputs[] = {
    {"input", .type = T, .rank = EXACTLY(4)},
    {"filter", .type = U, .rank = EXACTLY(4)},
    {"bias", .type = V},
    {0},
};

static const TypeRow convolution_types[] = {
    {F32, F32 | I8 | U8, F32},
    {U8, U8, I32},
    {I8, I8, I32},
    {0},
};

static const Attr convolution_attrs[] = {
    {"padding", KNOWN_PADDING},         {"stride_w", AT_LEAST(1)},
    {"stride_h", AT_LEAST(1)},          {"dilation_w_factor", AT_LEAST(1)},
    {"dilation_h_factor", AT_LEAST(1)}, {0},
};

#define GIVE_BIAS "give the layer a bias of zeros"

static const Override convolution_effects[] = {
    {"input-count", REFUSED_AT_LOAD, .help = GIVE_BIAS},
    {"type", OUT_OF_BOUNDS},
    {"unsupported-type", REFUSED_AT_INVOKE},
    {"channels", OUT_OF_BOUNDS,
     .help = "match the filter to the input; onert has no grouped convolution, so split one up"},
    {"filter-shape", WRONG_RESULTS},
    {"bias-length", OUT_OF_BOUNDS},
    {"bias-scale", WRONG_RESULTS, WARNING},
    {"channel-scales", OUT_OF_BOUNDS},
    {"zero-point", REFUSED_AT_LOAD},
    {"constant", REFUSED_AT_PREPARE},
    {"fixed-shape", REFUSED_AT_PREPARE},
    {"window", CRASHES},
    {"empty", CRASHES},
    {"padding-size", WRONG_RESULTS},
    {0},
};

#define HYBRID_SCALES_RULE                                                                         \
  "hybrid-scales", "With a float input, 8-bit weights have a scale for each channel.",             \
      REFUSED_AT_PREPARE, .help = "quantize the weights per channel, or leave them as floats",     \
                          .symptom = "hybrid supports only per-channel quantized weight"
#define HYBRID_BATCH_RULE                                                                          \
  "hybrid-batch", "With 8-bit weights, a float input is one image: no more fits the scratch.",     \
      OUT_OF_BOUNDS, .help = "run one image at a time, or leave the weights as floats"

static const Rule dense_rules[] = {
    {"ggml-bias", "A layer with GGML weights has no bias, or a constant one of zeros.",
     REFUSED_AT_INVOKE, .help = "add the bias in a node of its own",
     .symptom = "GGML weights format does not support bias yet"},
    {"ggml-input", "With GGML weights, the input needs no flattening into rows of their length.",
     CRASHES, .help = "reshape the input to a matrix, or set keep_num_dims",
     .symptom = "GGML_ASSERT(ne1 == ne11) failed"},
    {"arm-only", "Weights are shuffled in blocks of 16x1 only for 64-bit Arm builds of onert.",
     REFUSED_AT_PREPARE, .help = "leave the weights unshuffled, or for Arm pass --ignore arm-only",
     .symptom = "Shuffled16x1Float32 weights_format is not supported"},
    {0},
};

const Kernel onert_layer_kernels[] = {
    {"CONV_2D", .types = convolution_types, .inputs = convolution_inputs,
     .attrs = convolution_attrs, .overrides = convolution_effects,
     .rules = LIST(Rule, {HYBRID_SCALES_RULE}, {HYBRID_BATCH_RULE}), .check = conv_2d,
     .replaces_function = true},
    {"DEPTHWISE_CONV_2D", .types = convolution_types, .inputs = convolution_inputs,
     .attrs = convolution_attrs, .overrides = convolution_effects,
     .rules = LIST(Rule, {HYBRID_SCALES_RULE}, {HYBRID_BATCH_RULE},
                   {"depth-multiplier",
                    "depth_multiplier is the filter's channels over the input's. LiteRT works it "
                    "out, but onert believes the option.",
                    OUT_OF_BOUNDS, .help = "set depth_multiplier to the expected value"}),
     .check = depthwise_conv_2d, .replaces_function = true},
    {"TRANSPOSE_CONV",
     .inputs = LIST(Operand, {"output_shape", .type = I32, .rank = EXACTLY(1)},
                    {"filter", .type = U, .rank = EXACTLY(4)},
                    {"input", .type = T, .rank = EXACTLY(4)}, {"bias", .trailing = true}),
     .overrides = LIST(
         Override, {"input-count", REFUSED_AT_LOAD, .help = "add the bias in a node of its own"},
         {"channels", REFUSED_AT_PREPARE}, {"fixed-shape", REFUSED_AT_PREPARE},
         {"output-shape", REFUSED_AT_PREPARE}),
     .check = transpose_conv, .loads_only = true},
    {"FULLY_CONNECTED",
     .types =
         LIST(TypeRow, {F32, F32 | I8 | U8 | GGML_Q4_0 | GGML_Q8_0, F32, F32}, {U8, U8, I32, U8}),
     .inputs = LIST(Operand, {"input", .type = T},
                    {"filter", .type = U, .rank = EXACTLY(2), .sparse = true},
                    {"bias", .type = V, .optional = true}),
     .results = LIST(Operand, {"output", .type = W}), .attrs = LIST(Attr, {"weights_format"}),
     .overrides = LIST(Override, {"type", OUT_OF_BOUNDS},
                       {"unsupported-type", REFUSED_AT_INVOKE,
                        .help = "quantize the model to u8, or keep this layer's input as f32"},
                       {"input-count", REFUSED, .help = "write a missing bias as the index -1"},
                       {"absent", CRASHES}, {"channels", OUT_OF_BOUNDS},
                       {"bias-length", OUT_OF_BOUNDS}, {"bias-scale", WRONG_RESULTS, WARNING},
                       {"sparse-format", REFUSED_AT_INVOKE}, {"no-elements", CRASHES}),
     .rules = dense_rules, .check = fully_connected, .replaces_function = true},
    {"BATCH_MATMUL", .types = LIST(TypeRow, {F32, F32, F32}),
     .overrides = LIST(Override, {"inner-size", OUT_OF_BOUNDS}),
     .rules = LIST(Rule,
                   {"constant-lhs", "The left operand is not a constant.", REFUSED_AT_LOAD,
                    .help = "swap the operands and transpose, or use a FULLY_CONNECTED",
                    .symptom = "OperationValidator failed at line"},
                   {"empty-transposed",
                    "An operand that the kernel transposes has at least one batch: lhs with adj_x, "
                    "and rhs without adj_y.",
                    CRASHES, .help = "remove the empty tensor from the source model"}),
     .check = batch_matmul},
    {"UNIDIRECTIONAL_SEQUENCE_LSTM",
     .demands = LIST(Operand, {"input", .type = F32}, {"input_to_output_weights", .type = F32},
                     {"recurrent_to_input_weights", .rank = EXACTLY(2)},
                     {"recurrent_to_forget_weights", .rank = EXACTLY(2)},
                     {"recurrent_to_cell_weights", .rank = EXACTLY(2)},
                     {"recurrent_to_output_weights", .rank = EXACTLY(2)}),
     .overrides = LIST(Override, {"state", .waived = true}, {"clip", .severity = WARNING},
                       {"type", OUT_OF_BOUNDS}, {"unsupported-type", OUT_OF_BOUNDS},
                       {"absent", REFUSED_AT_PREPARE}, {"weight-shape", REFUSED_AT_PREPARE},
                       {"input-size", REFUSED_AT_PREPARE}, {"state-shape", REFUSED_AT_PREPARE},
                       {"optional-inputs", REFUSED_AT_PREPARE}, {"projection", OUT_OF_BOUNDS},
                       {"result-count", REFUSED_AT_LOAD}),
     .rules = LIST(Rule, {"coupled-peepholes", "A cell with peepholes has an input gate.",
                          REFUSED_AT_PREPARE,
                          .help = "train the layer with an input gate, or without peepholes"}),
     .check = sequence_lstm},
    {0},
};
