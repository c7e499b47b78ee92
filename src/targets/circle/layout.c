// Operators that only move elements.
#include "dialects/tflite/ops.h"
#include "targets/circle/kernels.h"

// In luci, a 0 stands for the input's size along the same axis.
static Shape reshaped_keeping_sizes(Check *c, Shape x, Ints sizes) {
  DimList kept = {0};
  append_items(&kept, sizes);
  uint32_t copied = 0;
  for (int32_t axis = 0; axis < kept.count; axis++) {
    if (is(item(sizes, axis), 0) && !is(element_count(x), 0) && !less(rank(x), number(axis + 1))) {
      set_item(&kept, axis, dim(x, axis));
      copied |= UINT32_C(1) << axis;
    }
  }
  Ints meant = sizes_of(list_as_shape(&kept));
  meant.owner = sizes.owner;
  meant.attribute = sizes.attribute;
  return reshaped(c, x, meant, copied);
}

static Ints new_shape(Check *c) {
  Tensor operand = tensor(c, "shape");
  Ints option = attr_ints(c, "new_shape");
  bool usable =
      operand.present && !lacks_data(c, operand) && !differ(rank(operand.shape), number(1));
  if (usable || (operand.present && is(length(option), 0))) {
    return expect_type(c, operand, INDEX_TYPES) ? ints(c, operand) : unknown_ints();
  }
  // Old converters wrote [0] for a scalar.
  bool scalar = option.count == 1 && is(item(option, 0), 0);
  return scalar || option.count == 0 ? unknown_ints() : option;
}

static void reshape(Check *c) {
  Tensor x = tensor(c, "input");
  Tensor output = tensor(c, "output");
  Ints sizes = new_shape(c);
  if (expect_sizes(c, sizes)) {
    infer(c, "output", reshaped_keeping_sizes(c, x.shape, sizes));
  }
  // Where the sizes are not known, the declaration is all that there is.
  Shape declared = output.value ? value_shape(output.value) : unknown_shape();
  declared.owner = output.shape.owner;
  if (declared.rank > 0 && !failed(c) && !known(element_count(input(c, "output")))) {
    expect_equal(c, "element-count", element_count(declared), element_count(x.shape));
  }
  on_copies(c);
  fold_copy(c, "output", x);
}

// luci takes an input with no dimensions for one of unknown shape, if the axis calls for that.
static void expand_dims(Check *c) {
  Dim axis = item(ints(c, tensor(c, "axis")), 0);
  if (input(c, "input").rank != 0 || is(axis, 0) || is(axis, -1)) {
    run_operator_function(c);
  }
  on_copies(c);
}

static void strided_slice(Check *c) {
  Tensor output = tensor(c, "output");
  if (contradicts_declaration(c, output)) {
    dispute(c, "result-shape", output, (Dispute){declared_shape(output), unknown_shape()},
            SAY("{} is {}, but begin {}, end {} and strides {} give {}", arg(output),
                arg(declared_shape(output)), arg(ints(c, tensor(c, "begin"))),
                arg(ints(c, tensor(c, "end"))), arg(ints(c, tensor(c, "strides"))),
                arg(output.shape)));
  }
  on_copies(c);
}

// Rows of a GGML table come out as floats.
static void gather(Check *c) {
  Tensor params = tensor(c, "params");
  Tensor output = tensor(c, "output");
  if (params.type) {
    infer_type(c, output, params.type & GGML_TYPES ? F32 : params.type);
  }
  if (!failed(c)) {
    on_any_integers(c);
    expect_rescale_unneeded(c, output, params);
  }
}

static void concatenation(Check *c) {
  on_any_integers(c);
  for (uint32_t i = 0; i < tensor_count(c, "input") && !failed(c); i++) {
    warn_of_coarse_probabilities(c, tensor_at(c, "input", i), tensor(c, "output"));
  }
}

static void fill(Check *c) {
  Shape value = input(c, "value");
  expect_equal(c, "value-count", element_count(value), number(1));
  on_copies(c);
}

static const Operand pad_inputs[] = {
    {"input", .type = T},
    {"paddings", .type = INDEX_TYPES, .rank = EXACTLY(2)},
    {"constant_values", .type = T, .optional = true, .trailing = true},
    {0},
};

static const Operand strided_slice_inputs[] = {
    {"input", .type = T},
    {"begin", .type = INDEX_TYPES, .rank = EXACTLY(1)},
    {"end", .type = INDEX_TYPES, .rank = EXACTLY(1)},
    {"strides", .type = INDEX_TYPES, .rank = EXACTLY(1)},
    {0},
};

static const Operand space_to_batch_inputs[] = {
    {"input", .type = T, .rank = BETWEEN(3, 4)},
    {"block_shape", .type = INDEX_TYPES, .rank = EXACTLY(1)},
    {"paddings", .type = INDEX_TYPES, .rank = EXACTLY(2)},
    {0},
};

static const Operand batch_to_space_inputs[] = {
    {"input", .type = T, .rank = BETWEEN(3, 4)},
    {"block_shape", .type = INDEX_TYPES, .rank = EXACTLY(1)},
    {"crops", .type = INDEX_TYPES, .rank = EXACTLY(2)},
    {0},
};

static const Operand scatter_inputs[] = {
    {"indices", .type = U, .rank = AT_LEAST(1)},
    {"updates", .type = T, .rank = AT_LEAST(1)},
    {"shape", .type = U, .rank = EXACTLY(1)},
    {0},
};

const Kernel circle_layout_kernels[] = {
    {"RESHAPE", .check = reshape, .replaces_function = true},
    {"BROADCAST_TO", .types = circle_copied_types, .check = on_copies},
    {"EXPAND_DIMS", .check = expand_dims, .replaces_function = true},
    {"SQUEEZE", .check = on_copies},
    {"TILE", .types = circle_copied_types, .check = on_copies},
    {"TRANSPOSE", .types = circle_copied_types, .check = on_copies},

    {"CONCATENATION", .types = circle_copied_types,
     .overrides = LIST(Override, {"activation", .waived = true}), .check = concatenation},
    {"PACK", .types = circle_copied_types, .check = on_copies},
    {"SPLIT", .types = circle_copied_types, .check = on_copies},
    {"SPLIT_V", .types = circle_copied_types, .check = on_copies},
    {"UNPACK", .types = circle_copied_types, .overrides = LIST(Override, {"empty", .waived = true}),
     .check = on_copies},

    {"DYNAMIC_UPDATE_SLICE", .types = circle_copied_types, .check = on_copies},
    {"REVERSE_SEQUENCE", .types = circle_copied_types, .check = on_copies},
    {"REVERSE_V2", .types = circle_copied_types,
     .inputs =
         LIST(Operand, {"input", .type = T}, {"axis", .type = INDEX_TYPES, .rank = EXACTLY(1)}),
     .overrides = LIST(Override, {"adjacent-axes", .waived = true}, {"empty-rows", .waived = true}),
     .check = on_copies},
    {"SLICE", .types = LIST(TypeRow, {COPIED_TYPES, INDEX_TYPES}),
     .overrides = LIST(Override, {"declared-shape", .waived = true}), .check = on_copies},
    {"STRIDED_SLICE", .types = circle_copied_types, .inputs = strided_slice_inputs,
     .check = strided_slice},

    {"MIRROR_PAD", .types = circle_copied_types, .check = on_copies},
    {"PAD", .types = circle_copied_types, .inputs = pad_inputs, .check = on_copies},
    {"PADV2", .types = circle_copied_types, .inputs = pad_inputs, .check = on_copies},

    {"BATCH_TO_SPACE_ND", .types = circle_copied_types, .inputs = batch_to_space_inputs,
     .check = on_copies},
    {"SPACE_TO_BATCH_ND", .types = circle_copied_types, .inputs = space_to_batch_inputs,
     .check = on_copies},
    {"DEPTH_TO_SPACE", .types = circle_copied_types, .check = on_copies},
    {"SPACE_TO_DEPTH", .types = circle_copied_types, .check = on_copies},

    {"GATHER", .types = LIST(TypeRow, {.t = CIRCLE_TYPES}), .results = LIST(Operand, {"output"}),
     .overrides = LIST(Override, {"packing", .waived = true}), .check = gather},
    {"GATHER_ND", .types = circle_copied_types, .check = on_copies},
    {"MATRIX_DIAG", .types = circle_copied_types, .check = on_copies},
    {"MATRIX_SET_DIAG", .types = circle_copied_types, .check = on_copies},
    {"SCATTER_ND", .types = LIST(TypeRow, {COPIED_TYPES, INDEX_TYPES}), .inputs = scatter_inputs,
     .check = on_copies},
    {"SPARSE_TO_DENSE", .types = circle_copied_types,
     .overrides = LIST(Override, {"output-rank", .waived = true}), .check = on_copies},

    {"FILL", .types = circle_copied_types,
     .inputs =
         LIST(Operand, {"dims", .type = INDEX_TYPES, .rank = EXACTLY(1)}, {"value", .type = T}),
     .rules = LIST(Rule, {"value-count", "The value is one element.",
                          .help = "use BROADCAST_TO to repeat several elements"}),
     .check = fill},
    {"ONE_HOT", .types = circle_copied_types, .check = on_copies},
    {"ZEROS_LIKE", .types = circle_copied_types, .check = on_any_integers},
    {0},
};
