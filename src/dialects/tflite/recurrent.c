// Recurrent layers with no gates: the RNNs and SVDF.
#include "dialects/tflite/recurrence.h"

// Most of these kernels read the leading dimensions and not the rank, so trailing 1s are harmless.
static Shape leading(Shape shape, int32_t count) {
  for (int32_t axis = count; axis < shape.rank; axis++) {
    if (differ(dim(shape, axis), number(1))) {
      return shape;
    }
  }
  shape.rank = shape.rank > count ? count : shape.rank;
  return shape;
}

static Shape leading_matrix(Check *c, const char *name) {
  return expect_rank(c, leading(input(c, name), 2), 2, 2);
}

// `rows` are a layer's weights, recurrent weights, bias and state. Returns its number of units.
static Dim check_layer(Check *c, const Operand *rows, Shape x, Dim batch) {
  Shape weights = leading_matrix(c, rows[0].name);
  Shape recurrent = leading_matrix(c, rows[1].name);
  Shape bias = expect_rank(c, leading(input(c, rows[2].name), 1), 1, 1);
  Dim units = agreed_size(dim(weights, 0), dim(recurrent, 0), dim(bias, 0));
  expect_matrix(c, "weight-shape", weights, units, dim(weights, 1), "[units, features]");
  expect_matrix(c, "weight-shape", recurrent, units, units, "[units, units]");
  expect_vector(c, "weight-shape", bias, units, "[units]");
  expect_features(c, x, dim(weights, 1));
  Shape state = input(c, rows[3].name);
  expect_equal(c, "state-shape", dim(state, 0), batch);
  expect_equal(c, "state-shape", dim(state, 1), units);
  expect_symmetric_weights(c, tensor(c, rows[0].name));
  expect_symmetric_weights(c, tensor(c, rows[1].name));
  return units;
}

static const Rule *const rnn_rules[] = {&weight_shape_rule, &input_size_rule, &state_shape_rule,
                                        &weight_quantization_rule, NULL};

static const Operand rnn_inputs[] = {
    {"input", .type = F32},
    {"weights", .type = T},
    {"recurrent_weights", .type = T},
    {"bias", .type = F32},
    {"state", .type = F32, .rank = EXACTLY(2), .variable = true},
    {0},
};

static void rnn(Check *c) {
  Shape x = leading_matrix(c, "input");
  Dim units = check_layer(c, &rnn_inputs[1], x, dim(x, 0));
  infer(c, "output", SHAPE(c, dim(x, 0), units));
}

static const Op rnn_op = {
    .name = "RNN",
    .newest_version = 3,
    .inputs = rnn_inputs,
    .results = LIST(Operand, {"output", .type = F32}),
    .types = LIST(TypeRow, {.t = WEIGHT_TYPES}),
    .shared_rules = rnn_rules,
    .check = rnn,
};

static const Operand sequence_rnn_inputs[] = {
    {"input", .type = F32, .rank = EXACTLY(3)},
    {"weights", .type = T, .rank = EXACTLY(2)},
    {"recurrent_weights", .type = T, .rank = EXACTLY(2)},
    {"bias", .type = F32, .rank = EXACTLY(1)},
    {"state", .type = F32, .rank = EXACTLY(2), .variable = true},
    {0},
};

static void sequence_rnn(Check *c) {
  Shape x = input(c, "input");
  Dim units = check_layer(c, &sequence_rnn_inputs[1], x, sequence_batch(c, x));
  infer(c, "output", SHAPE(c, dim(x, 0), dim(x, 1), units));
}

static const Op sequence_rnn_op = {
    .name = "UNIDIRECTIONAL_SEQUENCE_RNN",
    .newest_version = 3,
    .inputs = sequence_rnn_inputs,
    .results = LIST(Operand, {"output", .type = F32}),
    .types = LIST(TypeRow, {.t = WEIGHT_TYPES}),
    .shared_rules = rnn_rules,
    .check = sequence_rnn,
};

enum { FORWARD_LAYER = 1, BACKWARD_LAYER = 5 };

static const Operand bidirectional_rnn_inputs[] = {
    {"input", .type = F32, .rank = EXACTLY(3)},
    [FORWARD_LAYER] = {"fw_weights", .type = T},
    {"fw_recurrent_weights", .type = T},
    {"fw_bias", .type = F32},
    {"fw_state", .type = F32, .rank = EXACTLY(2), .variable = true},
    [BACKWARD_LAYER] = {"bw_weights", .type = T},
    {"bw_recurrent_weights", .type = T},
    {"bw_bias", .type = F32},
    {"bw_state", .type = F32, .rank = EXACTLY(2), .variable = true},
    {"aux_input", .type = F32, .optional = true},
    {"fw_aux_weights", .type = T, .optional = true},
    {"bw_aux_weights", .type = T, .optional = true},
    {0},
};

// Only the float, batch-major kernel steps through aux_input by that tensor's own width.
static void expect_aux_stride(Check *c, Shape x, Shape aux) {
  bool time_major = is_set(attr(c, "time_major"));
  bool hybrid = tensor(c, "fw_weights").type & BYTE_WEIGHTS;
  Dim steps = time_major ? dim(x, 0) : mul(dim(x, 0), dim(x, 1));
  if ((time_major || hybrid) && less(number(1), steps) && !failed(c)) {
    expect_equal(c, "aux-stride", dim(aux, 2), dim(x, 2));
  }
}

static void check_rnn_aux(Check *c, Shape x, Dim forward_units, Dim backward_units) {
  Tensor aux_input = tensor(c, "aux_input");
  Tensor forward = tensor(c, "fw_aux_weights");
  Tensor backward = tensor(c, "bw_aux_weights");
  if (!tensor_count(c, "bw_aux_weights") || !expect_present_like(c, backward, forward)) {
    return;
  }
  Shape aux = expect_rank(c, leading(aux_input.shape, 3), 3, 3);
  if (!forward.present) {
    expect_aux_input(c, x, aux, false, unknown());
    return;
  }
  expect_present_like(c, aux_input, forward);
  Shape fw = leading_matrix(c, "fw_aux_weights");
  Shape bw = leading_matrix(c, "bw_aux_weights");
  Dim features = agreed_size(dim(aux, 2), dim(fw, 1), dim(bw, 1));
  expect_aux_input(c, x, aux, true, features);
  expect_matrix(c, "weight-shape", fw, forward_units, features, "[units, aux features]");
  expect_matrix(c, "weight-shape", bw, backward_units, features, "[units, aux features]");
  expect_symmetric_weights(c, forward);
  expect_symmetric_weights(c, backward);
  expect_aux_stride(c, x, aux);
}

// This path offsets its list of zero points for each item, even when there is no list.
static void expect_mergeable_batch(Check *c, Dim batch) {
  Dim asymmetric = attr(c, "asymmetric_quantize_inputs");
  if ((tensor(c, "fw_weights").type & BYTE_WEIGHTS) && is(asymmetric, 0) &&
      is_set(attr(c, "merge_outputs")) && is_set(attr(c, "time_major")) && less(number(1), batch) &&
      !failed(c)) {
    fail(c, "merged-batch",
         SAY("{} is {}, expected true for merged results with a batch of {}", name_of(asymmetric),
             arg(asymmetric), arg(batch)));
  }
}

static void bidirectional_rnn(Check *c) {
  Shape x = input(c, "input");
  Dim batch = sequence_batch(c, x);
  Dim forward_units = check_layer(c, &bidirectional_rnn_inputs[FORWARD_LAYER], x, batch);
  Dim backward_units = check_layer(c, &bidirectional_rnn_inputs[BACKWARD_LAYER], x, batch);
  check_rnn_aux(c, x, forward_units, backward_units);
  infer_bidirectional(c, x, forward_units, backward_units);
  expect_mergeable_batch(c, batch);
}

static const Op bidirectional_rnn_op = {
    .name = "BIDIRECTIONAL_SEQUENCE_RNN",
    .newest_version = 3,
    .inputs = bidirectional_rnn_inputs,
    .results = bidirectional_results,
    .types = LIST(TypeRow, {.t = WEIGHT_TYPES}),
    .rules = LIST(Rule,
                  {"aux-stride",
                   "With time_major or quantized weights, aux_input is as wide as the input, since "
                   "the kernel steps through both by the input's width.",
                   OUT_OF_BOUNDS, .help = "pad the narrower input and its weights with zeros"},
                  {"merged-batch",
                   "With quantized weights, time_major and merge_outputs, a batch of more than 1 "
                   "needs asymmetric_quantize_inputs.",
                   CRASHES, .help = "set that option, or join two results with a CONCATENATION"}),
    .shared_rules = RULES(&weight_shape_rule, &input_size_rule, &state_shape_rule,
                          &weight_quantization_rule, &optional_inputs_rule, &aux_input_rule),
    .check = bidirectional_rnn,
};

static void check_integer_svdf(Check *c) {
  expect_type(c, tensor(c, "state"), tensor(c, "weights_time").type);
  expect_quantized(c, tensor(c, "input"));
  expect_quantized(c, tensor(c, "weights_feature"));
  expect_quantized(c, tensor(c, "weights_time"));
  expect_quantized(c, tensor(c, "state"));
  expect_quantized(c, tensor(c, "output"));
  Dim activation = attr(c, "fused_activation_function");
  if (differ(activation, number(ACTIVATION_RELU))) {
    fail(
        c, "activation",
        SAY("{} is {}, expected RELU since the input is i8", name_of(activation), arg(activation)));
  }
}

void infer_svdf(Check *c, Shape stored_bias, Shape state) {
  Shape x = leading_matrix(c, "input");
  Shape feature = leading_matrix(c, "weights_feature");
  Shape time = leading_matrix(c, "weights_time");
  Shape bias = expect_rank(c, leading(stored_bias, 1), 1, 1);
  Dim filters = expect_equal(c, "weight-shape", dim(time, 0), dim(feature, 0));
  Dim units = expect_divisible(c, "filters", filters, attr(c, "rank"));
  expect_vector(c, "weight-shape", bias, units, "[filters / rank]");
  expect_features(c, x, dim(feature, 1));
  expect_matrix(c, "state-shape", state, dim(x, 0), mul(filters, dim(time, 1)),
                "[batch, filters * memory]");
  if (!failed(c)) {
    expect_at_least(c, "empty", element_count(state), number(1));
  }
  infer(c, "output", SHAPE(c, dim(x, 0), units));
}

static void svdf(Check *c) {
  infer_svdf(c, input(c, "bias"), input(c, "state"));
  if (tensor(c, "input").type == I8) {
    check_integer_svdf(c);
  } else if (tensor(c, "input").type == F32) {
    expect_type(c, tensor(c, "state"), F32);
  }
  expect_symmetric_weights(c, tensor(c, "weights_feature"));
  expect_symmetric_weights(c, tensor(c, "weights_time"));
}

static const Op svdf_op = {
    .name = "SVDF",
    .newest_version = 4,
    .inputs = LIST(Operand, {"input", .type = T}, {"weights_feature", .type = U},
                   {"weights_time", .type = V}, {"bias", .type = W, .optional = true},
                   {"state", .rank = EXACTLY(2), .variable = true}),
    .results = LIST(Operand, {"output", .type = T}),
    .attrs = LIST(Attr, {"rank", AT_LEAST(1)}),
    .types = LIST(TypeRow, {F32, F32, F32, F32}, {F32, BYTE_WEIGHTS, BYTE_WEIGHTS, F32},
                  {I8, I8, I16, I32}),
    .rules = LIST(Rule,
                  {"filters", "The number of filters is a multiple of the rank option.",
                   REFUSED_AT_ALLOCATE, .help = "set rank to the number of filters for each unit",
                   .symptom = "num_filters % rank != 0"},
                  {"empty", "The state is not empty, since the kernel shifts it by one element.",
                   CRASHES, .help = "use a batch, a memory and a filter count of at least 1"},
                  {"activation", "An integer SVDF has RELU as its fused activation.",
                   REFUSED_AT_INVOKE, .help = "use RELU, or keep this layer's input in float",
                   .symptom = "params->activation != kTfLiteActRelu"}),
    .shared_rules =
        RULES(&weight_shape_rule, &input_size_rule, &state_shape_rule, &weight_quantization_rule),
    .check = svdf,
};

const Op *const tfl_recurrent_ops[] = {&rnn_op, &sequence_rnn_op, &bidirectional_rnn_op, &svdf_op,
                                       NULL};
