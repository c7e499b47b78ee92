// One layer of an LSTM, as all three LSTM operators describe it.
#ifndef NNVET_DIALECTS_TFLITE_LSTM_CELL_H
#define NNVET_DIALECTS_TFLITE_LSTM_CELL_H

#include "dialects/tflite/recurrence.h"

enum { INPUT_GATE, FORGET_GATE, CELL_GATE, OUTPUT_GATE, GATE_COUNT };

// Where the runs of operands start among the inputs of a layer that goes one way.
enum { LSTM_WEIGHTS = 1, LSTM_STATES = 18, LSTM_LAYER_NORMS = 20 };

typedef struct {
  Tensor weights;
  Tensor recurrent_weights;
  Tensor peephole; // the cell gate has none
  Tensor bias;
  Tensor layer_norm;
  Tensor aux_weights;
} Gate;

typedef struct {
  Gate gates[GATE_COUNT];
  Tensor projection_weights;
  Tensor projection_bias;
  Tensor output_state;
  Tensor cell_state;
  bool may_be_diagonal; // a recurrent matrix may be given as the vector of its diagonal
} Cell;

// Where each run of a layer's operands starts in its operator's row. The last two may be NULL.
typedef struct {
  const Operand *weights; // 17, from input_to_input_weights to projection_bias
  const Operand *states;
  const Operand *layer_norms;
  const Operand *aux_weights;
} CellRows;

typedef struct {
  Dim cells;
  Dim outputs;
} CellSizes;

// The element types that one kernel takes.
typedef struct {
  TypeSet activations;
  TypeSet weights;
  TypeSet peepholes;
  TypeSet biases;
  TypeSet wide; // the cell state and the layer norm coefficients
} CellTypes;

void read_cell(Check *c, CellRows rows, Cell *cell);

// Reports `clip`.
void expect_clips(Check *c);
// Reports `optional-inputs`, `partial-layer-norm`, `weight-shape`, `input-size`, `state-shape` and
// `projection`.
CellSizes check_cell_shapes(Check *c, const Cell *cell, Shape x, Dim batch);
// The kernel that most of the operands ask for, so that a finding blames the odd one out.
CellTypes cell_types(const Cell *cell, Tensor x);
// The same for a layer whose input is float.
CellTypes float_cell_types(const Cell *cell);
// Reports `type` and `weight-quantization`. Returns false if a type is wrong.
bool check_cell_types(Check *c, const Cell *cell, CellTypes expected);

// The integer kernels (lstm_integer.c). Only LSTM has the one with 12 intermediates.
void check_integer_cell(Check *c, const Cell *cell, bool has_8_bit_kernel);
// For kernels that have TANH built in: warns of `activation-ignored`.
void expect_tanh_activation(Check *c);

// LSTM with kernel_type BASIC (lstm_basic.c), whose operands take the first rows of each list.
void check_basic_lstm(Check *c, const Operand *inputs, const Operand *results);

#endif
