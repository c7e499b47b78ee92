// LSTM layers with quantized weights, or with attention over a memory.
#include "dialects/onnx/ort/ops.h"

static Cell check_layer(Check *c, Dim added_features, bool transposed) {
  expect_set(c, "hidden_size");
  return check_lstm(c, (CellForm){number(0), added_features, transposed});
}

static void quantized_lstm(Check *c) {
  Cell cell = check_layer(c, number(0), true);
  Shape per_column = SHAPE(c, cell.directions, mul(cell.hidden, number(4)));
  for (const char *const *name = WORDS("W_scale", "W_zero_point", "R_scale", "R_zero_point"); *name;
       name++) {
    expect_either_shape(c, "parameter-shape", *name, SHAPE(c, cell.directions), per_column);
  }
}

// Each step also reads what the attention of the last has made.
static void attending_lstm(Check *c) {
  for (const char *const *name = WORDS("QW", "MW", "V", "M"); *name; name++) {
    expect_given(c, *name, true, "the kernel");
  }
  Dim batch = dim(input(c, "X"), 1);
  Shape memory = expect_sizes_of(c, "M", SHAPE(c, batch, unknown(), unknown()));
  Dim depth = dim(memory, 2);
  Dim scored = dim(input(c, "MW"), 2);
  Cell cell = check_layer(c, is_given(c, "AW") ? dim(input(c, "AW"), 2) : depth, false);
  expect_sizes_of(c, "MW", SHAPE(c, cell.directions, depth, scored));
  expect_sizes_of(c, "QW", SHAPE(c, cell.directions, cell.hidden, scored));
  expect_sizes_of(c, "V", SHAPE(c, cell.directions, scored));
  expect_sizes_of(c, "AW", SHAPE(c, cell.directions, add(depth, cell.hidden), unknown()));
  expect_sizes_of(c, "memory_seq_lens", SHAPE(c, batch));
  expect_items_between(c, "value", ints(c, tensor(c, "memory_seq_lens")), number(1),
                       dim(memory, 1));
}

static const Field lstm_keys[] = {
    {"activation_alpha", FIELD_FLOATS},
    {"activation_beta", FIELD_FLOATS},
    {"activations", FIELD_STRINGS},
    {"clip", FIELD_FLOAT},
    {"direction", FIELD_CHOICE, .choices = WORDS("forward", "reverse", "bidirectional")},
    {"hidden_size", FIELD_LONG},
    {"input_forget", FIELD_LONG},
    {0}};

static const Op dynamic_quantize_lstm_op = {
    MICROSOFT("DynamicQuantizeLSTM"),
    .inputs = LIST(Operand, {"X", F32, .rank = EXACTLY(3)}, {"W", T}, {"R", T},
                   {"B", F32, .optional = true},
                   {"sequence_lens", I32, .rank = EXACTLY(1), .optional = true},
                   {"initial_h", F32, .optional = true}, {"initial_c", F32, .optional = true},
                   {"P", F32, .optional = true}, {"W_scale", F32}, {"W_zero_point", T},
                   {"R_scale", F32}, {"R_zero_point", T}),
    .results = LIST(Operand, {"Y", F32, OPTIONAL}, {"Y_h", F32, OPTIONAL}, {"Y_c", F32, OPTIONAL}),
    .keys = lstm_keys,
    .attrs = LIST(Attr, {"hidden_size", AT_LEAST(1)}),
    .types = signed_or_unsigned_bytes,
    .check = quantized_lstm,
};

static const Op attn_lstm_op = {
    MICROSOFT("AttnLSTM"),
    .inputs = LIST(Operand, {"X", T, .rank = EXACTLY(3)}, {"W", T}, {"R", T}, {"B", T, OPTIONAL},
                   {"sequence_lens", I32, .rank = EXACTLY(1), OPTIONAL}, {"initial_h", T, OPTIONAL},
                   {"initial_c", T, OPTIONAL}, {"P", T, OPTIONAL}, {"QW", T, OPTIONAL},
                   {"MW", T, .rank = EXACTLY(3), OPTIONAL}, {"V", T, OPTIONAL},
                   {"M", T, .rank = EXACTLY(3), OPTIONAL}, {"memory_seq_lens", I32, OPTIONAL},
                   {"AW", T, .rank = EXACTLY(3), OPTIONAL}),
    .results = LIST(Operand, {"Y", T, OPTIONAL}, {"Y_h", T, OPTIONAL}, {"Y_c", T, OPTIONAL}),
    .keys = lstm_keys,
    .attrs = LIST(Attr, {"hidden_size", AT_LEAST(1)}),
    .types = LIST(TypeRow, {F32 | F64}),
    .check = attending_lstm,
};

const Op *const ort_recurrent_ops[] = {&dynamic_quantize_lstm_op, &attn_lstm_op, NULL};
