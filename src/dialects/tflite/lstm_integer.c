// What the integer LSTM kernels need of scales and intermediates.
#include "dialects/tflite/lstm_cell.h"

// With 16-bit gates there is an intermediate for each gate and one for the hidden state. With 8-bit
// gates there are three for each gate.
enum { WIDE_INTERMEDIATES = GATE_COUNT + 1, NARROW_INTERMEDIATES = 3 * GATE_COUNT };

// The cell scales for which there is a fixed-point tanh.
enum { LEAST_CELL_EXPONENT = -15, GREATEST_CELL_EXPONENT = -9 };

void expect_tanh_activation(Check *c) {
  Dim activation = attr(c, "fused_activation_function");
  if (differ(activation, number(ACTIVATION_TANH))) {
    fail(
        c, "activation-ignored",
        SAY("{} is {}, but this kernel always applies TANH", name_of(activation), arg(activation)));
  }
}

static void expect_intermediate(Check *c, uint32_t ordinal) {
  Tensor t = intermediate(c, ordinal);
  if (!t.present) {
    fail(c, "intermediates", SAY("intermediate {} is absent", arg(ordinal)));
  }
  expect_quantized(c, t);
}

// The input gate's intermediates are read even when the layer has no such gate, but not used.
static void expect_gate_intermediate(Check *c, const Gate *gate, uint32_t ordinal) {
  Tensor t = intermediate(c, ordinal);
  if (gate->weights.present || !quantization(t)) {
    expect_intermediate(c, ordinal);
  }
}

static void expect_cell_scale(Check *c, Tensor state, int greatest_exponent) {
  double step = expect_quantized(c, state);
  int exponent = 0;
  if (!real_known(step)) {
    return;
  }
  if (!scale_exponent(step, &exponent)) {
    fail(c, "cell-scale", SAY("scale of {} is {}, expected a power of two", arg(state), arg(step)));
  } else if (exponent < LEAST_CELL_EXPONENT || exponent > greatest_exponent) {
    Range allowed = BETWEEN(LEAST_CELL_EXPONENT, greatest_exponent);
    fail(c, "cell-range",
         SAY("scale of {} is 2^{}, expected an exponent of {}", arg(state), arg(exponent),
             arg(allowed)));
  }
}

static void expect_stored(Check *c, Tensor t, bool needed) {
  // RESHAPE copies a constant while tensors are allocated.
  static const char *const folded_ops[] = {"RESHAPE", NULL};
  const Value *source = source_of(c, t, folded_ops).value;
  if (needed && source && !source->constant) {
    fail(c, "constant", SAY("{} is computed at run time, expected a constant", arg(t)));
  }
}

// Before it runs, the kernel folds each zero point times its weights into the biases.
static void expect_foldable(Check *c, const Cell *cell) {
  bool input_offset = is_set(zero_point(tensor(c, "input")));
  bool state_offset = is_set(zero_point(cell->output_state));
  for (int g = 0; g < GATE_COUNT; g++) {
    const Gate *gate = &cell->gates[g];
    expect_stored(c, gate->weights, input_offset);
    expect_stored(c, gate->recurrent_weights, state_offset);
    expect_stored(c, gate->bias, !cell->gates[FORGET_GATE].layer_norm.present);
  }
  expect_stored(c, cell->projection_weights, is_set(zero_point(intermediate(c, GATE_COUNT))));
  expect_stored(c, cell->projection_bias, true);
}

static void check_wide_gates(Check *c, const Cell *cell) {
  expect_foldable(c, cell);
  for (uint32_t g = 0; g < GATE_COUNT && cell->gates[FORGET_GATE].layer_norm.present; g++) {
    expect_gate_intermediate(c, &cell->gates[g], g);
  }
  expect_intermediate(c, GATE_COUNT);
  expect_cell_scale(c, cell->cell_state, GREATEST_CELL_EXPONENT);
}

static void check_narrow_gates(Check *c, const Cell *cell) {
  for (uint32_t i = 0; i < NARROW_INTERMEDIATES; i++) {
    expect_gate_intermediate(c, &cell->gates[i / 3], i);
  }
  expect_cell_scale(c, cell->cell_state, LEAST_CELL_EXPONENT);
  if (!cell->gates[FORGET_GATE].layer_norm.present && !failed(c)) {
    fail(c, "intermediates",
         SAY("the node has 12 intermediates, but no layer norm, which that kernel needs"));
  }
  if (!cell->projection_bias.present && !failed(c)) {
    fail(c, "intermediates",
         SAY("{} is absent, but the kernel for 12 intermediates needs it",
             arg(cell->projection_bias)));
  }
}

void check_integer_cell(Check *c, const Cell *cell, bool has_8_bit_kernel) {
  expect_quantized(c, tensor(c, "input"));
  expect_quantized(c, cell->output_state);
  expect_quantized(c, tensor(c, "output"));
  expect_rescale_unneeded(c, tensor(c, "output"), cell->output_state);
  expect_tanh_activation(c);
  uint32_t count = intermediate_count(c);
  if (count == WIDE_INTERMEDIATES) {
    check_wide_gates(c, cell);
  } else if (count == NARROW_INTERMEDIATES && has_8_bit_kernel) {
    check_narrow_gates(c, cell);
  } else {
    fail(c, "intermediates",
         SAY("intermediate count is {}, expected {} since the input is i8", arg(count),
             arg(has_8_bit_kernel ? "5 or 12" : "5")));
  }
}
