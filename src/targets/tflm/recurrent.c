// SVDF, and the plain LSTM, which is the only kind that TFLite Micro has.
#include "check/overlay.h"
#include "dialects/tflite/lstm_cell.h"
#include "dialects/tflite/recurrence.h"
#include "targets/tflm/kernels.h"

static void screen_svdf(Check *c) {
  needs_scratch(c);
  refuse_hybrid(c, tensor(c, "input"), tensor(c, "weights_feature"));
}

static void micro_svdf(Check *c) {
  Tensor bias = tensor(c, "bias");
  double product = scale(tensor(c, "state")) * scale(tensor(c, "weights_time"));
  if (failed(c)) {
    return;
  }
  if (!bias.present) {
    fail(c, "absent", SAY("{} is absent, but this kernel needs one", arg(bias)));
  } else if (bias.type == I32 && !has_channel_scales(bias) &&
             real_abs(scale(bias) - product) >= 1e-5) {
    fail(c, "bias-scale",
         SAY("scale of {} is {}, expected {} (state scale * weights_time scale)", arg(bias),
             arg(scale(bias)), arg(product)));
  }
}

static void screen_lstm(Check *c) {
  needs_scratch(c);
  refuse_hybrid(c, tensor(c, "input"), tensor(c, "input_to_forget_weights"));
}

static void refuse_variant(Check *c, Tensor t, const char *variant) {
  if (t.present && !failed(c)) {
    fail(c, "variant", SAY("{} is given, but tflm has no LSTM with {}", arg(t), arg(variant)));
  }
}

static void expect_plain_cell(Check *c, const Cell *cell) {
  enum { INPUT_COUNT = 24 };
  if (input_count(c) != INPUT_COUNT) {
    fail(c, "input-count",
         SAY("input count is {}, expected {}", arg(input_count(c)), arg(INPUT_COUNT)));
  } else if (!cell->gates[INPUT_GATE].weights.present) {
    fail(c, "variant",
         SAY("{} is absent, but tflm has no LSTM with coupled input and forget gates",
             arg(cell->gates[INPUT_GATE].weights)));
  }
  for (int g = 0; g < GATE_COUNT; g++) {
    refuse_variant(c, cell->gates[g].peephole, "peepholes");
    refuse_variant(c, cell->gates[g].layer_norm, "layer normalization");
  }
  refuse_variant(c, cell->projection_weights, "a projection");
  refuse_variant(c, cell->projection_bias, "a projection");
}

// Scales that do not fit their axis count as unknown, but this kernel compares their number.
static void expect_weight_scale(Check *c, Tensor weights) {
  const Quantization *stored = weights.value ? weights.value->quantization : NULL;
  expect_quantized(c, weights);
  if (stored && stored->scales.count > 1 && !failed(c)) {
    fail(c, "quantization",
         SAY("{} has {} scales, expected one", arg(weights), arg(stored->scales.count)));
  }
}

static void check_lstm_scales(Check *c, const Cell *cell, Tensor x) {
  expect_quantized(c, x);
  expect_quantized(c, cell->output_state);
  for (int g = 0; g < GATE_COUNT; g++) {
    expect_weight_scale(c, cell->gates[g].weights);
    expect_weight_scale(c, cell->gates[g].recurrent_weights);
  }
  double step = expect_quantized(c, cell->cell_state);
  int exponent = 0;
  if (real_known(step) && !scale_exponent(step, &exponent)) {
    fail(c, "cell-scale",
         SAY("scale of {} is {}, expected a power of two", arg(cell->cell_state), arg(step)));
  }
}

static void micro_sequence_lstm(Check *c) {
  const Operand *rows = checked_op(c)->inputs;
  Tensor x = tensor(c, "input");
  Cell cell;
  read_cell(c, (CellRows){&rows[LSTM_WEIGHTS], &rows[LSTM_STATES], &rows[LSTM_LAYER_NORMS]}, &cell);
  if (!failed(c)) {
    expect_plain_cell(c, &cell);
  }
  if (failed(c)) {
    return;
  }
  Dim cells = check_cell_shapes(c, &cell, x.shape, sequence_batch(c, x.shape)).outputs;
  // The kernel takes the number of cells from here.
  Shape state = expect_rank(c, cell.output_state.shape, 2, INT32_MAX);
  expect_equal(c, "state-shape", dim(state, 1), cells);
  CellTypes expected = {F32, F32, .biases = F32, .wide = F32};
  if (x.type != F32) {
    expected = (CellTypes){x.type, I8, .biases = x.type == I8 ? I32 : I64, .wide = I16};
  }
  if (x.type && check_cell_types(c, &cell, expected) && x.type != F32) {
    check_lstm_scales(c, &cell, x);
  }
  Dim activation = attr(c, "fused_activation_function");
  if (differ(activation, number(ACTIVATION_TANH))) {
    fail(
        c, "option-ignored",
        SAY("{} is {}, but the kernel implements only TANH", name_of(activation), arg(activation)));
  }
  infer(c, "output", SHAPE(c, dim(x.shape, 0), dim(x.shape, 1), cells));
}

const Kernel tflm_recurrent_kernels[] = {
    {"SVDF", "AddSvdf", LIST(TypeRow, {F32, F32, F32, F32}, {I8, I8, I8 | I16, I32}),
     .demands = LIST(Operand, {"input", .rank = EXACTLY(2)},
                     {"weights_feature", .rank = EXACTLY(2)}, {"weights_time", .rank = EXACTLY(2)}),
     .overrides =
         LIST(Override, {"result-shape", REFUSED_AT_ALLOCATE}, {"activation", .waived = true}),
     .rules = LIST(Rule, {"bias-scale",
                          "An int8 layer's bias scale is within 1e-5 of the product "
                          "of the scales of the state and of weights_time.",
                          REFUSED_AT_ALLOCATE, .help = REQUANTIZE}),
     .screen = screen_svdf, .check = micro_svdf},
    {"UNIDIRECTIONAL_SEQUENCE_LSTM", "AddUnidirectionalSequenceLSTM",
     LIST(TypeRow, {F32, F32}, {I8, I8}, {I16, I16}),
     .overrides = LIST(Override, {"hybrid", OUT_OF_BOUNDS}, {"result-shape", REFUSED_AT_ALLOCATE},
                       {"input-count", REFUSED_AT_ALLOCATE}, {"cell-scale", WRONG_RESULTS}),
     .rules = LIST(Rule, {"variant",
                          "The layer has four gates, and no peepholes, projection or layer "
                          "normalization.",
                          REFUSED_AT_ALLOCATE, .help = "train the model with a plain Keras LSTM",
                          .symptom = "internal_tensors_[i] == nullptr was not true"}),
     .screen = screen_lstm, .check = micro_sequence_lstm, .replaces_function = true},
    {0},
};
