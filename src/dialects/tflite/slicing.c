// Operators that take, replace or reverse a range of indices.
#include "dialects/tflite/ops.h"

Run slice_run(Check *c, Dim first, Dim size, Dim whole) {
  first = expect_between(c, "begin", first, number(0), whole);
  if (is(size, OPEN_SIZE)) {
    return run_of(first, sub(whole, first));
  }
  if (violated(c, "size", is_at_least(size, number(OPEN_SIZE)))) {
    fail(c, "size",
         SAY("{} is {}, expected a size, or -1 for what remains", name_of(size), arg(size)));
    return run_of(first, unknown());
  }
  if (violated(c, "size", is_at_most(add(first, size), whole))) {
    fail(c, "size",
         SAY("{} is {}, but {} is {}, so only {} remain from index {}", name_of(size), arg(size),
             name_of(whole), arg(whole), arg(sub(whole, first)), arg(first)));
    return run_of(first, unknown());
  }
  return run_of(first,
                size_or_rest(is_expressed(first) ? size : expect_at_most(c, "size", size, whole),
                             sub(whole, first)));
}

// The kernel resizes only a result that is declared as a scalar or with a dynamic size.
static Shape expect_declared_slice(Check *c, Tensor output, Shape sliced) {
  Shape declared = declared_shape(output);
  if (declared.rank <= 0 || failed(c) || !fully_known(value_shape(output.value))) {
    return sliced;
  }
  // After a finding, later nodes must not be held to the declared shape.
  if (shapes_clash(c, "declared-shape", declared, sliced)) {
    dispute_shape(c, "declared-shape", output, declared, sliced);
    return sliced;
  }
  return declared;
}

static void slice(Check *c) {
  Tensor x = tensor(c, "input");
  Tensor output = tensor(c, "output");
  Ints begin = ints(c, tensor(c, "begin"));
  Ints size = ints(c, tensor(c, "size"));
  Dim count = expect_equal(c, "lengths", length(begin), rank(x.shape));
  count = expect_equal(c, "lengths", length(size), count);
  DimList sizes = list_for(failed(c) ? unknown() : count);
  DimList items = contents_of(c, x);
  for (int64_t axis = 0; !sizes.unknown_length && axis < number_or(count, 0); axis++) {
    Run run = slice_run(c, item(begin, axis), item(size, axis), dim(x.shape, axis));
    take_along(&items, x.shape, number(axis), run);
    append(&sizes, run.count);
  }
  expect_rescale_unneeded(c, output, x);
  infer(c, "output", expect_declared_slice(c, output, shape_of_list(c, &sizes)));
  infer_contents(c, output, &items);
}

static const Op slice_op = {
    .name = "SLICE",
    .newest_version = 8,
    .inputs = LIST(Operand, {"input", .type = T}, {"begin", .type = U, .rank = EXACTLY(1)},
                   {"size", .type = U, .rank = EXACTLY(1)}),
    .results = LIST(Operand, {"output", .type = T}),
    .types = LIST(TypeRow, {.t = WORD_TYPES | I4 | STRING, .u = I32 | I64}),
    .rules = LIST(
        Rule,
        {"lengths", "begin and size have one element for each dimension of the input.",
         REFUSED_AT_ALLOCATE, .help = "write begin 0 and size -1 for each axis that is kept whole",
         .symptom = "NumElements(begin) != input_dims; NumElements(begin) != NumElements(size)"},
        {"begin", "The slice begins within the input. No index counts from the end.",
         REFUSED_AT_ALLOCATE, .help = "correct begin, or use STRIDED_SLICE to count from the end",
         .symptom = "Invalid begin"},
        {"size", "Each size is -1, or fits in what follows begin.", REFUSED_AT_ALLOCATE,
         .help = "correct size; write -1 to take the rest of an axis",
         .symptom = "Invalid begin and size; Invalid size"},
        {"declared-shape",
         "A result that is declared with fixed sizes has those of the slice, since this kernel "
         "does not resize it.",
         REFUSED_AT_ALLOCATE,
         .help = "correct the declared shape, or mark a size as -1 in its shape_signature",
         .symptom = "output_shape_vector[idx] != SizeOfDimension(output, idx)",
         .traits = HOLDS_DECLARATION, .repair = DECLARE_SHAPE}),
    .check = slice,
};

// The start indices need no check, since they are clamped by definition.
static void dynamic_update_slice(Check *c) {
  Tensor x = tensor(c, "input");
  Tensor update = tensor(c, "update");
  expect_equal(c, "rank", rank(update.shape), rank(x.shape));
  expect_equal(c, "start-length", dim(input(c, "start_indices"), 0), rank(x.shape));
  for (int32_t axis = 0; axis < x.shape.rank && update.shape.rank == x.shape.rank; axis++) {
    expect_at_most(c, "update-size", dim(update.shape, axis), dim(x.shape, axis));
  }
  expect_rescale_unneeded(c, update, x);
  expect_rescale_unneeded(c, tensor(c, "output"), x);
  infer(c, "output", x.shape);
}

static const Op dynamic_update_slice_op = {
    .name = "DYNAMIC_UPDATE_SLICE",
    .newest_version = 6,
    .inputs = LIST(Operand, {"input", .type = T, .rank = AT_MOST(8)}, {"update", .type = T},
                   {"start_indices", .type = I32 | I64, .rank = EXACTLY(1)}),
    .results = LIST(Operand, {"output", .type = T, .retyped = true}),
    .types = LIST(TypeRow, {.t = WORD_TYPES | I4 | C128}),
    .rules = LIST(Rule,
                  {"start-length", "start_indices has one element for each dimension of the input.",
                   REFUSED_AT_ALLOCATE, .help = "write 0 for each axis that is updated whole",
                   .symptom = "SizeOfDimension(start_indices, 0) == NumDimensions(operand)"},
                  {"update-size", "The update is no larger than the input along any axis.",
                   REFUSED_AT_ALLOCATE, .help = "crop the update, or make the input larger",
                   .symptom = "SizeOfDimension(update, i) <= SizeOfDimension(operand, i)"}),
    .check = dynamic_update_slice,
};

// They are unknown unless they are fit for the kernel.
static AxisSet axes_to_reverse(Check *c, Shape x, Ints listed) {
  Dim count =
      expect_between(c, "axis-count", length(listed), number(1), maximum(rank(x), number(1)));
  AxisSet axes = {.known = known(count) && ranked(x)};
  bool repeated = false;
  for (int64_t i = 0; axes.known && i < number_or(count, 0); i++) {
    repeated |= add_axis(&axes, expect_axis(c, item(listed, i), rank(x)));
  }
  // Adding the lowest bit to an unbroken run of bits clears them all.
  uint32_t lowest = axes.bits & (~axes.bits + 1);
  if (axes.known && (repeated || ((axes.bits + lowest) & axes.bits))) {
    fail(c, "adjacent-axes",
         SAY("axis is {}, expected axes next to each other, each named once", arg(listed)));
    axes.known = false;
  }
  return axes;
}

// The kernel copies at least one element for each index of the axes that it reverses.
static void expect_filled_rows(Check *c, Shape x, AxisSet axes) {
  int32_t end = x.rank;
  while (end > 0 && !has_axis(axes, end - 1)) {
    end--;
  }
  if (!failed(c) && is(element_count(dims_from(x, number(end))), 0) &&
      number_or(element_count(dims_before(x, number(end))), 0) > 0) {
    fail(c, "empty-rows", SAY("{} is {}, which is empty only after the axes", owner_of(x), arg(x)));
  }
}

static void reverse(Check *c) {
  Tensor x = tensor(c, "input");
  Tensor output = tensor(c, "output");
  AxisSet axes = axes_to_reverse(c, x.shape, ints(c, tensor(c, "axis")));
  expect_rescale_unneeded(c, output, x);
  infer(c, "output", x.shape);
  if (!axes.known) {
    return;
  }
  expect_filled_rows(c, x.shape, axes);
  DimList items = contents_of(c, x);
  for (int32_t axis = 0; axis < x.shape.rank; axis++) {
    Dim size = dim(x.shape, axis);
    if (has_axis(axes, axis)) {
      take_along(&items, x.shape, number(axis), (Run){sub(size, number(1)), number(-1), size});
    }
  }
  infer_contents(c, output, &items);
}

static const Op reverse_op = {
    .name = "REVERSE_V2",
    .newest_version = 4,
    .inputs = LIST(Operand, {"input", .type = T, .rank = AT_MOST(8)},
                   {"axis", .type = I32, .rank = EXACTLY(1)}),
    .results = LIST(Operand, {"output", .type = T}),
    .types = LIST(TypeRow, {.t = F32 | F16 | BF16 | I8 | U8 | I16 | I32 | I64 | BOOL}),
    .rules =
        LIST(Rule,
             {"axis-count",
              "axis lists at least one axis, and no more than the input has. With none, the "
              "kernel reads before the list.",
              OUT_OF_BOUNDS, .help = "list each axis once; remove a node that reverses nothing",
              .symptom = "NumDimensions(input) >= NumElements(axis)"},
             {"empty-rows",
              "An empty input has a size of 0 at or before the last axis. Otherwise the kernel "
              "copies an element that is not there.",
              OUT_OF_BOUNDS, .help = "find the earlier node that leaves no elements"},
             {"adjacent-axes", "The axes are next to each other, and each is named once.",
              REFUSED_AT_INVOKE, .help = "use one REVERSE_V2 for each axis",
              .symptom = "Non-contiguous `axes` not supported"}),
    .check = reverse,
};

static void reverse_sequence(Check *c) {
  Tensor x = tensor(c, "input");
  Ints lengths = ints(c, tensor(c, "seq_lengths"));
  Dim last = sub(rank(x.shape), number(1));
  Dim sequence = expect_at_most(c, "axis", attr(c, "seq_dim"), last);
  Dim batch = expect_at_most(c, "axis", attr(c, "batch_dim"), last);
  expect_rescale_unneeded(c, tensor(c, "output"), x);
  infer(c, "output", x.shape);
  if (equal(sequence, batch)) {
    fail(c, "same-axis",
         SAY("{} and {} are both {}, expected two axes", name_of(sequence), name_of(batch),
             arg(batch)));
    return;
  }
  expect_equal(c, "batch", length(lengths), dim_at(x.shape, batch));
  for (int64_t i = 0; i < lengths.count && !failed(c); i++) {
    expect_at_most(c, "length", item(lengths, i), dim_at(x.shape, sequence));
  }
}

static const Op reverse_sequence_op = {
    .name = "REVERSE_SEQUENCE",
    .inputs = LIST(Operand, {"input", .type = T, .rank = AT_LEAST(2)},
                   {"seq_lengths", .type = I32 | I64, .rank = EXACTLY(1)}),
    .results = LIST(Operand, {"output", .type = T}),
    .attrs = LIST(Attr, {"seq_dim", AT_LEAST(0)}, {"batch_dim", AT_LEAST(0)}),
    .types = LIST(TypeRow, {.t = F32 | U8 | I16 | I32 | I64}),
    .rules = LIST(
        Rule,
        {"same-axis", "seq_dim and batch_dim are different axes.", REFUSED_AT_INVOKE,
         .help = "correct the axes in the source model", .symptom = "seq_dim != batch_dim"},
        {"batch", "seq_lengths has one element for each index along batch_dim.", REFUSED_AT_INVOKE,
         .help = "give each sequence a length, or correct batch_dim",
         .symptom = "SizeOfDimension(seq_lengths_tensor, 0) != SizeOfDimension(input, batch_dim)"},
        {"length",
         "No sequence is longer than the input along seq_dim. The kernel checks only the first, "
         "and writes past the others.",
         OUT_OF_BOUNDS, .help = "correct the lengths, or seq_dim",
         .symptom = "seq_lengths[i] <= SizeOfDimension(input, seq_dim)"}),
    .check = reverse_sequence,
};

const Op *const tfl_slicing_ops[] = {
    &slice_op, &dynamic_update_slice_op, &reverse_op, &reverse_sequence_op, NULL,
};
