// The LSTM operators. lstm_cell.h has the rules for one layer.
#include "dialects/tflite/lstm_cell.h"

static const Rule clip_rule = {"clip", "cell_clip and proj_clip are not negative.",
                               REFUSED_AT_ALLOCATE, .help = "use 0 for no clipping",
                               .symptom = "params->cell_clip >= 0; params->proj_clip >= 0"};

static const Rule projection_rule = {
    "projection",
    "A layer with no projection has as many outputs as cells. The kernel copies one to the other.",
    OUT_OF_BOUNDS, .help = "supply projection_weights, or make the recurrent weights square"};

static const Rule partial_layer_norm_rule = {
    "partial-layer-norm",
    "Layer norm coefficients include the forget gate's, which turn the feature on.", WRONG_RESULTS,
    WARNING, .help = "supply coefficients for every gate, or for none"};

static const Rule intermediates_rule = {
    "intermediates", "An integer layer has the intermediate tensors that carry its inner scales.",
    REFUSED_AT_ALLOCATE, .help = REQUANTIZE ", which adds them",
    .symptom = "num_intermediate_tensors == 5"};

static const Rule cell_scale_rule = {
    "cell-scale",
    "The scale of an integer cell state is a power of two. Kernels that do not refuse another "
    "leave their multipliers unset.",
    .help = REQUANTIZE,
    .symptom = "CheckedLog2; must have a power-of-two scale; StateIntegerBits==4"};

static const Rule cell_range_rule = {
    "cell-range",
    "The scale of an integer cell state is one for which the kernel has a fixed-point tanh.",
    WRONG_RESULTS,
    WARNING,
    .help = "set cell_clip to between 1 and 64, and quantize the model again",
    .symptom = "cell_scale <= -9"};

enum { BASIC_INPUTS = 5, BASIC_RESULTS = 4, INPUTS_WITHOUT_LAYER_NORM = 20, FULL_INPUTS = 24 };
enum { KERNEL_FULL, KERNEL_BASIC };

static uint32_t count_operands(Check *c, const Operand *rows) {
  uint32_t count = 0;
  for (const Operand *row = rows; row->name; row++) {
    count += tensor_count(c, row->name);
  }
  return count;
}

// Reports a count that lies within the row's range, but that the kernel does not take.
static bool expect_full_inputs(Check *c, uint32_t count) {
  bool fits = count == INPUTS_WITHOUT_LAYER_NORM || count == FULL_INPUTS;
  if (!fits) {
    fail(c, "input-count",
         SAY("input count is {}, expected 20, or 24 with layer norm", arg(count)));
  }
  return fits;
}

// Returns the number of outputs.
static Dim check_lstm_layer(Check *c, const Cell *cell, Dim batch, bool has_8_bit_kernel) {
  Tensor x = tensor(c, "input");
  expect_clips(c);
  CellSizes sizes = check_cell_shapes(c, cell, x.shape, batch);
  CellTypes expected = cell_types(cell, x);
  bool types_fit = expect_type(c, x, expected.activations) && check_cell_types(c, cell, expected) &&
                   expect_type(c, tensor(c, "output"), expected.activations);
  if (types_fit && x.type == I8) {
    check_integer_cell(c, cell, has_8_bit_kernel);
  }
  return sizes.outputs;
}

// The BASIC kernel's inputs end where these become `trailing`.
static const Operand lstm_inputs[] = {
    {"input", .type = F32 | I8 | U8, .rank = EXACTLY(2)},
    [LSTM_WEIGHTS] = {"input_to_input_weights", .optional = true, .sparse = true},
    {"input_to_forget_weights", .sparse = true},
    {"input_to_cell_weights", .sparse = true},
    {"input_to_output_weights", .sparse = true},
    {"recurrent_to_input_weights", .optional = true, .trailing = true, .sparse = true},
    {"recurrent_to_forget_weights", .sparse = true},
    {"recurrent_to_cell_weights", .sparse = true},
    {"recurrent_to_output_weights", .sparse = true},
    {"cell_to_input_weights", .optional = true},
    {"cell_to_forget_weights", .optional = true},
    {"cell_to_output_weights", .optional = true},
    {"input_gate_bias", .optional = true},
    {"forget_gate_bias"},
    {"cell_gate_bias"},
    {"output_gate_bias"},
    {"projection_weights", .optional = true, .sparse = true},
    {"projection_bias", .optional = true},
    [LSTM_STATES] = {"output_state", .variable = true},
    {"cell_state", .variable = true},
    [LSTM_LAYER_NORMS] = {"input_layer_norm", .optional = true},
    {"forget_layer_norm", .optional = true},
    {"cell_layer_norm", .optional = true},
    {"output_layer_norm", .optional = true},
    {0},
};

static const Operand lstm_results[] = {
    {"output"}, {"state", .trailing = true}, {"concat_temp"}, {"activation_temp"}, {0},
};

static bool is_sparse(Tensor t) { return t.value && sparsity_of(t.value); }

// The sparse kernel keeps each row's blocks in a list of bytes.
static void expect_sparse_blocks(Check *c, Tensor weights) {
  enum { BLOCK_WIDTH = 16 };
  const Sparsity *format = sparsity_of(weights.value);
  const SparseLevel *levels = format->levels;
  if (format->level_count < 3 || levels[0].compressed || !levels[1].compressed ||
      levels[format->level_count - 1].dense_size != BLOCK_WIDTH) {
    fail(c, "sparse", SAY("{} is sparse, but not in compressed rows of 1x16 blocks", arg(weights)));
  }
}

static void check_sparse_weights(Check *c, const Cell *cell) {
  Tensor deciding = cell->gates[OUTPUT_GATE].weights;
  bool float_kernel = deciding.type == F32;
  bool sparse_kernel = is_sparse(deciding) && !float_kernel && tensor(c, "input").type != I8;
  for (const Operand *row = lstm_inputs; row->name; row++) {
    Tensor weights = row->sparse ? tensor(c, row->name) : (Tensor){0};
    if (is_sparse(weights) && sparse_kernel) {
      expect_sparse_blocks(c, weights);
    } else if (is_sparse(weights)) {
      fail(c, "sparse",
           SAY("{} is sparse, which needs a float input, and 8-bit sparse {}", arg(weights),
               arg(deciding)));
    }
  }
  if (sparse_kernel && !cell->projection_weights.present && !failed(c)) {
    fail(c, "optional-inputs",
         SAY("{} is absent, but the kernel for sparse weights needs it",
             arg(cell->projection_weights)));
  }
}

static void full_lstm(Check *c, uint32_t inputs, uint32_t results) {
  if (!expect_full_inputs(c, inputs)) {
    return;
  }
  if (results > 1) {
    fail(c, "result-count", SAY("result count is {}, expected 1", arg(results)));
  }
  Cell cell;
  read_cell(c,
            (CellRows){&lstm_inputs[LSTM_WEIGHTS], &lstm_inputs[LSTM_STATES],
                       &lstm_inputs[LSTM_LAYER_NORMS]},
            &cell);
  Dim batch = dim(input(c, "input"), 0);
  infer(c, "output", SHAPE(c, batch, check_lstm_layer(c, &cell, batch, true)));
  check_sparse_weights(c, &cell);
}

static void lstm(Check *c) {
  Dim kernel = attr(c, "kernel_type");
  uint32_t inputs = count_operands(c, lstm_inputs);
  uint32_t results = count_operands(c, lstm_results);
  if (!expect_options(c, "kernel_type")) {
    return;
  }
  if (!known(kernel) || inputs < BASIC_INPUTS) {
    return;
  }
  if (is(kernel, KERNEL_FULL)) {
    full_lstm(c, inputs, results);
  } else if (inputs != BASIC_INPUTS) {
    fail(c, "input-count",
         SAY("input count is {}, expected 5 since {} is {}", arg(inputs), name_of(kernel),
             arg(kernel)));
  } else if (results == BASIC_RESULTS) {
    check_basic_lstm(c, lstm_inputs, lstm_results);
  } else if (results > 0) {
    fail(c, "result-count",
         SAY("result count is {}, expected 4 since {} is {}", arg(results), name_of(kernel),
             arg(kernel)));
  }
}

static const Op lstm_op = {
    .name = "LSTM",
    .newest_version = 4,
    .inputs = lstm_inputs,
    .results = lstm_results,
    .attrs = LIST(Attr, {"kernel_type", BETWEEN(KERNEL_FULL, KERNEL_BASIC)}),
    .rules = LIST(Rule, {"constant-state",
                         "The BASIC kernel's previous output and state are not constants, since it "
                         "overwrites them in the file's own memory.",
                         OUT_OF_BOUNDS, .help = "make them variables, or inputs of the graph"}),
    .shared_rules =
        RULES(&weight_shape_rule, &input_size_rule, &state_shape_rule, &weight_quantization_rule,
              &optional_inputs_rule, &clip_rule, &projection_rule, &partial_layer_norm_rule,
              &intermediates_rule, &cell_scale_rule, &cell_range_rule),
    .check = lstm,
};

static const Operand sequence_lstm_inputs[] = {
    {"input", .type = T, .rank = EXACTLY(3)},
    [LSTM_WEIGHTS] = {"input_to_input_weights", .optional = true},
    {"input_to_forget_weights"},
    {"input_to_cell_weights"},
    {"input_to_output_weights"},
    {"recurrent_to_input_weights", .optional = true},
    {"recurrent_to_forget_weights"},
    {"recurrent_to_cell_weights"},
    {"recurrent_to_output_weights"},
    {"cell_to_input_weights", .optional = true},
    {"cell_to_forget_weights", .optional = true},
    {"cell_to_output_weights", .optional = true},
    {"input_gate_bias", .optional = true},
    {"forget_gate_bias"},
    {"cell_gate_bias"},
    {"output_gate_bias"},
    {"projection_weights", .optional = true},
    {"projection_bias", .optional = true},
    [LSTM_STATES] = {"output_state", .variable = true},
    {"cell_state", .variable = true},
    [LSTM_LAYER_NORMS] = {"input_layer_norm", .optional = true, .trailing = true},
    {"forget_layer_norm", .optional = true},
    {"cell_layer_norm", .optional = true},
    {"output_layer_norm", .optional = true},
    {0},
};

static void sequence_lstm(Check *c) {
  const Operand *rows = sequence_lstm_inputs;
  uint32_t inputs = count_operands(c, rows);
  if (inputs < INPUTS_WITHOUT_LAYER_NORM || !expect_full_inputs(c, inputs)) {
    return;
  }
  Cell cell;
  read_cell(c, (CellRows){&rows[LSTM_WEIGHTS], &rows[LSTM_STATES], &rows[LSTM_LAYER_NORMS]}, &cell);
  // The kernel goes by the rank, and does not read diagonal_recurrent_tensors.
  cell.may_be_diagonal = true;
  Shape x = input(c, "input");
  Dim outputs = check_lstm_layer(c, &cell, sequence_batch(c, x), false);
  infer(c, "output", SHAPE(c, dim(x, 0), dim(x, 1), outputs));
}

static const Op sequence_lstm_op = {
    .name = "UNIDIRECTIONAL_SEQUENCE_LSTM",
    .newest_version = 4,
    .inputs = sequence_lstm_inputs,
    .results = LIST(Operand, {"output", .type = U}),
    .types = LIST(TypeRow, {F32 | I8, F32 | I8}),
    .shared_rules =
        RULES(&weight_shape_rule, &input_size_rule, &state_shape_rule, &weight_quantization_rule,
              &optional_inputs_rule, &clip_rule, &projection_rule, &partial_layer_norm_rule,
              &intermediates_rule, &cell_scale_rule, &cell_range_rule),
    .check = sequence_lstm,
};

enum { FW_WEIGHTS = 1, BW_WEIGHTS = 18, FW_STATES = 35, BW_STATES = 37, FW_AUX = 40, BW_AUX = 44 };

static const Operand bidirectional_lstm_inputs[] = {
    {"input", .type = F32, .rank = EXACTLY(3)},
    [FW_WEIGHTS] = {"fw_input_to_input_weights", .optional = true},
    {"fw_input_to_forget_weights"},
    {"fw_input_to_cell_weights"},
    {"fw_input_to_output_weights"},
    {"fw_recurrent_to_input_weights", .optional = true},
    {"fw_recurrent_to_forget_weights"},
    {"fw_recurrent_to_cell_weights"},
    {"fw_recurrent_to_output_weights"},
    {"fw_cell_to_input_weights", .optional = true},
    {"fw_cell_to_forget_weights", .optional = true},
    {"fw_cell_to_output_weights", .optional = true},
    {"fw_input_gate_bias", .optional = true},
    {"fw_forget_gate_bias"},
    {"fw_cell_gate_bias"},
    {"fw_output_gate_bias"},
    {"fw_projection_weights", .optional = true},
    {"fw_projection_bias", .optional = true},
    [BW_WEIGHTS] = {"bw_input_to_input_weights", .optional = true},
    {"bw_input_to_forget_weights"},
    {"bw_input_to_cell_weights"},
    {"bw_input_to_output_weights"},
    {"bw_recurrent_to_input_weights", .optional = true},
    {"bw_recurrent_to_forget_weights"},
    {"bw_recurrent_to_cell_weights"},
    {"bw_recurrent_to_output_weights"},
    {"bw_cell_to_input_weights", .optional = true},
    {"bw_cell_to_forget_weights", .optional = true},
    {"bw_cell_to_output_weights", .optional = true},
    {"bw_input_gate_bias", .optional = true},
    {"bw_forget_gate_bias"},
    {"bw_cell_gate_bias"},
    {"bw_output_gate_bias"},
    {"bw_projection_weights", .optional = true},
    {"bw_projection_bias", .optional = true},
    [FW_STATES] = {"fw_output_state", .variable = true},
    {"fw_cell_state", .variable = true},
    [BW_STATES] = {"bw_output_state", .variable = true},
    {"bw_cell_state", .variable = true},
    {"aux_input", .type = F32, .rank = EXACTLY(3), .optional = true},
    [FW_AUX] = {"fw_aux_to_input_weights", .optional = true},
    {"fw_aux_to_forget_weights", .optional = true},
    {"fw_aux_to_cell_weights", .optional = true},
    {"fw_aux_to_output_weights", .optional = true},
    [BW_AUX] = {"bw_aux_to_input_weights", .optional = true},
    {"bw_aux_to_forget_weights", .optional = true},
    {"bw_aux_to_cell_weights", .optional = true},
    {"bw_aux_to_output_weights", .optional = true},
    {0},
};

// `deciding` says whether the node has auxiliary weights at all.
static void check_aux_weights(Check *c, const Cell *cell, Tensor deciding, Dim cells,
                              Dim features) {
  for (int g = 0; g < GATE_COUNT; g++) {
    const Gate *gate = &cell->gates[g];
    if (g != INPUT_GATE || (deciding.present && gate->weights.present)) {
      expect_present_like(c, gate->aux_weights, deciding);
    }
    if (deciding.present) {
      expect_matrix(c, "weight-shape", gate->aux_weights.shape, cells, features,
                    "[cells, aux features]");
    }
  }
}

static void check_lstm_aux(Check *c, const Cell *forward, const Cell *backward, Dim cells) {
  Tensor aux = tensor(c, "aux_input");
  Tensor deciding = forward->gates[FORGET_GATE].aux_weights;
  Tensor other = backward->gates[FORGET_GATE].aux_weights;
  Dim features = agreed_size(dim(aux.shape, 2), dim(deciding.shape, 1), dim(other.shape, 1));
  if (other.present == forward->gates[CELL_GATE].aux_weights.present) {
    deciding = other;
  }
  if (deciding.present) {
    expect_present_like(c, aux, deciding);
  }
  expect_aux_input(c, input(c, "input"), aux.shape, deciding.present, features);
  check_aux_weights(c, forward, deciding, cells, features);
  check_aux_weights(c, backward, deciding, cells, features);
}

static void bidirectional_lstm(Check *c) {
  const Operand *rows = bidirectional_lstm_inputs;
  if (!tensor_count(c, "bw_aux_to_output_weights")) {
    return;
  }
  Cell forward;
  Cell backward;
  read_cell(c, (CellRows){&rows[FW_WEIGHTS], &rows[FW_STATES], NULL, &rows[FW_AUX]}, &forward);
  read_cell(c, (CellRows){&rows[BW_WEIGHTS], &rows[BW_STATES], NULL, &rows[BW_AUX]}, &backward);
  Shape x = input(c, "input");
  Dim batch = sequence_batch(c, x);
  expect_clips(c);
  CellSizes fw = check_cell_shapes(c, &forward, x, batch);
  CellSizes bw = check_cell_shapes(c, &backward, x, batch);
  if (differ(fw.cells, bw.cells) || differ(fw.outputs, bw.outputs)) {
    fail(c, "directions",
         SAY("the backward layer has {} cell{s} and {} output{s}, expected {} and {} like the "
             "forward one",
             arg(bw.cells), arg(bw.outputs), arg(fw.cells), arg(fw.outputs)));
  }
  check_lstm_aux(c, &forward, &backward, differ(fw.cells, bw.cells) ? unknown() : fw.cells);
  CellTypes expected = float_cell_types(&forward);
  if (check_cell_types(c, &forward, expected)) {
    check_cell_types(c, &backward, expected);
  }
  infer_bidirectional(c, x, fw.outputs, bw.outputs);
}

static const Op bidirectional_lstm_op = {
    .name = "BIDIRECTIONAL_SEQUENCE_LSTM",
    .newest_version = 3,
    .inputs = bidirectional_lstm_inputs,
    .results = bidirectional_results,
    .rules =
        LIST(Rule, {"directions", "Both directions have the same number of cells, and of outputs.",
                    REFUSED_AT_ALLOCATE,
                    .help = "give both one size, or use a UNIDIRECTIONAL_SEQUENCE_LSTM for each",
                    .symptom = "input_to_forget_weights->dims->data[0] != n_cell"}),
    .shared_rules =
        RULES(&weight_shape_rule, &input_size_rule, &state_shape_rule, &weight_quantization_rule,
              &optional_inputs_rule, &aux_input_rule, &clip_rule, &projection_rule),
    .check = bidirectional_lstm,
};

const Op *const tfl_lstm_ops[] = {&lstm_op, &sequence_lstm_op, &bidirectional_lstm_op, NULL};
