// Operators that join tensors along an axis, or part one into several.
#include "dialects/tflite/ops.h"

#define SPLIT_TYPES (F32 | I8 | U8 | I16 | I32 | I64)

static void infer_joined(Check *c, Shape shape, Dim axis) {
  infer(c, "output", shape);
  // The kernel for u8 rescales.
  if (tensor(c, "output").type != U8) {
    fold_join(c, "output", "input", axis);
  }
}

// Only u8 numbers are converted to the output's parameters.
static void expect_joinable_scale(Check *c, Tensor x, Tensor output) {
  if (!reals_differ(scale(x), scale(output)) && !differ(zero_point(x), zero_point(output))) {
    return;
  }
  if (real_known(expect_quantized(c, output)) && scale(x) == 0) {
    fail(c, "unscaled-input",
         SAY("{} has no scale of its own, but {} has one, so all its numbers become 0", arg(x),
             arg(output)));
  }
}

static void check_concatenated_quantization(Check *c) {
  Tensor output = tensor(c, "output");
  uint32_t count = output.type & QUANTIZED_TYPES ? tensor_count(c, "input") : 0;
  if (output.type == I16) {
    expect_zero_point(c, output, 0);
  }
  for (uint32_t i = 0; i < count && !failed(c); i++) {
    Tensor x = tensor_at(c, "input", i);
    if (output.type == I8) {
      expect_same_quantization(c, x, output, 0);
    } else if (output.type == U8) {
      expect_joinable_scale(c, x, output);
    } else {
      expect_zero_point(c, x, 0);
      expect_rescale_unneeded(c, x, output);
    }
  }
  for (uint32_t i = 0; i < count && !failed(c); i++) {
    warn_of_coarse_probabilities(c, tensor_at(c, "input", i), output);
  }
}

// Scalars are joined into a vector, but only if their values are there before the model runs.
static void concatenate_scalars(Check *c) {
  uint32_t count = tensor_count(c, "input");
  for (uint32_t i = 0; i < count && !failed(c); i++) {
    Tensor x = tensor_at(c, "input", i);
    bool ready = is_constant(x) || ints(c, x).count > 0;
    if (x.type && ranked(x.shape) && (!ready || x.type == I4)) {
      fail(c, "scalars", SAY("{} is a scalar, which has no axis to join along", arg(x)));
    }
  }
  if (!failed(c)) {
    Dim axis = expect_equal(c, "axis", attr(c, "axis"), number(0));
    infer_joined(c, SHAPE(c, number(count)), axis);
  }
}

static void concatenation(Check *c) {
  Dim activation = attr(c, "fused_activation_function");
  // The runtime takes a number that is not in the schema as NONE.
  if (is_between(activation, ACTIVATION_RELU, ACTIVATION_SIGN_BIT)) {
    fail(c, "activation", SAY("{} is {}, expected NONE", name_of(activation), arg(activation)));
  }
  Dim axis_count = common_rank(c, "input");
  if (is(axis_count, 0)) {
    concatenate_scalars(c);
    return;
  }
  Dim axis = expect_axis(c, attr(c, "axis"), axis_count);
  Shape shape = joined_shape(c, "input", axis_count, axis);
  check_concatenated_quantization(c);
  infer_joined(c, shape, axis);
}

static const Op concatenation_op = {
    .name = "CONCATENATION",
    .newest_version = 7,
    .inputs = LIST(Operand, {"input", .type = T, .variadic = true, .cache = true}),
    .results = LIST(Operand, {"output", .type = T}),
    .types = LIST(TypeRow, {.t = F32 | F16 | BF16 | I4 | I8 | U8 | I16 | I32 | U32 | I64 | BOOL}),
    .rules = LIST(
        Rule,
        {"shapes", "The inputs have the same sizes, except along the axis.", REFUSED_AT_ALLOCATE,
         .help = "correct the axis, or pad, crop or resize the input that differs",
         .symptom = "t->dims->data[d] != t0->dims->data[d]"},
        {"activation", "No activation is fused into the node.", REFUSED_AT_ALLOCATE,
         .help = "write the activation as a node of its own",
         .symptom = "params->activation != kTfLiteActNone"},
        {"scalars", "The inputs have at least one dimension, unless all are constants.",
         REFUSED_AT_ALLOCATE, .help = "join scalars with PACK",
         .symptom = "t0->dims->size > 0 was not true"},
        {"few-levels",
         "A result of LOGISTIC or SOFTMAX is joined into a tensor whose scale is 1/16 or less. "
         "Beside box coordinates in pixels, scores often keep only two levels.",
         WRONG_RESULTS, WARNING,
         .help = "make the scores an output of their own, or normalize the other inputs to 0..1 "
                 "before quantizing"},
        {"unscaled-input",
         "If a u8 output has a scale, so has each input. The kernel takes a missing one as 0.",
         WRONG_RESULTS, WARNING, .help = "give the input one scale and zero point"}),
    .check = concatenation,
};

// Returns the option, or an unknown if it is not the number of operands in the row.
static Dim expect_count(Check *c, const char *rule, const char *row, Dim option) {
  uint32_t count = tensor_count(c, row);
  if (count > 0 && differ(option, number(count))) {
    fail(c, rule,
         SAY("{} is {}, but the node has {} {}{}", name_of(option), arg(option), arg(count),
             arg(row), arg(count == 1 ? "" : "s")));
    return unknown();
  }
  return count > 0 ? option : unknown();
}

static void pack(Check *c) {
  Dim count = expect_count(c, "input-count", "input", attr(c, "values_count"));
  Dim axis_count = common_rank(c, "input");
  Dim axis = expect_axis(c, attr(c, "axis"), add(axis_count, number(1)));
  Shape each = joined_shape(c, "input", axis_count, number(NO_AXIS));
  Tensor output = tensor(c, "output");
  for (uint32_t i = 0; i < number_or(count, 0) && !failed(c); i++) {
    expect_same_quantization(c, tensor_at(c, "input", i), output, 0);
  }
  infer_joined(c, with_axis_inserted(c, each, axis, count), axis);
}

static const Op pack_op = {
    .name = "PACK",
    .newest_version = 5,
    .inputs = LIST(Operand, {"input", .type = T, .variadic = true}),
    .results = LIST(Operand, {"output", .type = T}),
    .attrs = LIST(Attr, {"values_count", AT_LEAST(1)}),
    .types = LIST(TypeRow, {.t = F32 | I8 | U8 | I16 | I32 | U32 | I64}),
    .rules = LIST(Rule, {"shapes", "The inputs have the same shape.", REFUSED_AT_ALLOCATE,
                         .help = "pad or crop the input that differs, or use CONCATENATION",
                         .symptom = "HaveSameShapes(input0, input)"}),
    .check = pack,
};

// Gives an output its shape, and the elements of the input that a run takes along the axis.
static void infer_part(Check *c, uint32_t ordinal, Shape shape, Dim axis, Run run) {
  Tensor x = tensor(c, "input");
  infer_at(c, "output", ordinal, shape);
  DimList items = contents_of(c, x);
  take_along(&items, x.shape, axis, run);
  infer_contents(c, tensor_at(c, "output", ordinal), &items);
}

static void unpack(Check *c) {
  Tensor x = tensor(c, "input");
  Dim count = expect_count(c, "result-count", "output", attr(c, "num"));
  Dim axis = expect_axis(c, attr(c, "axis"), rank(x.shape));
  expect_equal(c, "num", dim_at(x.shape, axis), count);
  if (!failed(c) && violated(c, "empty", is_not_equal(element_count(x.shape), number(0)))) {
    fail(c, "empty", SAY("{} is {}, which has no elements", arg(x), arg(x.shape)));
  }
  Shape each = known(axis) ? with_axis_removed(c, x.shape, axis) : unknown_shape();
  for (uint32_t i = 0; i < number_or(count, 0); i++) {
    expect_same_quantization(c, tensor_at(c, "output", i), x, 0);
    infer_part(c, i, each, axis, run_of(number(i), number(1)));
  }
}

static const Op unpack_op = {
    .name = "UNPACK",
    .newest_version = 6,
    .inputs = LIST(Operand, {"input", .type = T}),
    .results = LIST(Operand, {"output", .type = T, .variadic = true}),
    .attrs = LIST(Attr, {"num", AT_LEAST(1)}),
    .types = LIST(TypeRow, {.t = F32 | F16 | BF16 | I8 | U8 | I16 | I32 | BOOL}),
    .rules = LIST(Rule,
                  {"num", "The input's size along the axis is num.", REFUSED_AT_ALLOCATE,
                   .help = "correct the axis, or give the node one result for each index along it",
                   .symptom = "data->num != input_shape->data[axis]"},
                  {"empty", "The input has at least one element.", REFUSED_AT_ALLOCATE,
                   .help = "use SPLIT and SQUEEZE, which take an empty tensor",
                   .symptom = "NumElements(input) > 0"}),
    .check = unpack,
};

// The kernels read the first element, and do not look how many there are.
Dim split_axis(Check *c, Shape x) {
  Ints axes = ints(c, tensor(c, "axis"));
  Dim count = expect_at_least(c, "axis-count", length(axes), number(1));
  if (less(number(1), count)) {
    fail(c, "spare-axes", SAY("{} is {}, but only the first is read", name_of(count), arg(count)));
  }
  Dim axis = item(axes, 0);
  bool wraps = tensor(c, "axis").type == U32 && number_or(axis, 0) > INT32_MAX;
  return expect_axis(c, wraps ? placed_like(sub(axis, number(INT64_C(1) << 32)), axis) : axis,
                     rank(x));
}

static void split(Check *c) {
  Tensor x = tensor(c, "input");
  Dim count = expect_count(c, "result-count", "output", attr(c, "num_splits"));
  Dim axis = split_axis(c, x.shape);
  Dim size = expect_divisible(c, "even", dim_at(x.shape, axis), count);
  Shape each = with_dim(c, x.shape, axis, size);
  for (uint32_t i = 0; i < number_or(count, 0); i++) {
    expect_rescale_unneeded(c, tensor_at(c, "output", i), x);
    infer_part(c, i, each, axis, run_of(mul(number(i), size), size));
  }
}

static const Rule axis_count_rule = {
    "axis-count", "The axis operand has an element, which the kernel reads without looking.",
    OUT_OF_BOUNDS, .help = "make the axis a scalar"};

static const Rule spare_axes_rule = {
    "spare-axes", "The axis operand has only one element. The kernel ignores the others.",
    WRONG_RESULTS, WARNING, .help = "make the axis a scalar"};

static const Operand split_results[] = {{"output", .type = T, .variadic = true, .retyped = true},
                                        {0}};

static const Op split_op = {
    .name = "SPLIT",
    .newest_version = 5,
    .inputs = LIST(Operand, {"axis", .type = SCALAR_READ_AS_I32},
                   {"input", .type = T, .rank = AT_LEAST(1)}),
    .results = split_results,
    .attrs = LIST(Attr, {"num_splits", AT_LEAST(1)}),
    .types = LIST(TypeRow, {.t = SPLIT_TYPES}),
    .rules = LIST(Rule, {"even", "The input's size along the axis is a multiple of num_splits.",
                         REFUSED_AT_ALLOCATE,
                         .help = "correct the axis, or use SPLIT_V for unequal parts",
                         .symptom = "Not an even split"}),
    .shared_rules = RULES(&axis_count_rule, &spare_axes_rule),
    .check = split,
};

// Checks the sizes against the whole, and returns the size that a -1 among them stands for.
static Dim open_split_size(Check *c, Ints sizes, Dim whole) {
  if (!expect_sizes(c, sizes)) {
    return unknown();
  }
  Split parts = solve_split(sizes, whole);
  if (violated(c, "sum", parts.fits)) {
    fail(c, "sum",
         SAY("size_splits is {}, which takes {}{}, but {} is {}", arg(sizes),
             arg(parts.has_open ? "at least " : ""), arg(parts.sum), name_of(whole), arg(whole)));
  }
  return parts.rest;
}

static void split_v(Check *c) {
  Tensor x = tensor(c, "input");
  Ints sizes = ints(c, tensor(c, "size_splits"));
  Dim count = expect_count(c, "result-count", "output", attr(c, "num_splits"));
  Dim axis = split_axis(c, x.shape);
  if (differ(length(sizes), count)) {
    expect_equal(c, "sizes-length", length(sizes), count);
    return;
  }
  Dim rest = open_split_size(c, sizes, dim_at(x.shape, axis));
  Dim first = number(0);
  for (uint32_t i = 0; i < number_or(count, 0); i++) {
    Dim size = size_or_rest(item(sizes, i), rest);
    expect_rescale_unneeded(c, tensor_at(c, "output", i), x);
    infer_part(c, i, with_dim(c, x.shape, axis, size), axis, run_of(first, size));
    first = add(first, size);
  }
}

static const Op split_v_op = {
    .name = "SPLIT_V",
    .newest_version = 3,
    .inputs = LIST(Operand, {"input", .type = T, .rank = AT_LEAST(1)},
                   {"size_splits", .type = I32 | I64, .rank = EXACTLY(1)},
                   {"axis", .type = SCALAR_READ_AS_I32}),
    .results = split_results,
    .attrs = LIST(Attr, {"num_splits", AT_LEAST(1)}),
    .types = LIST(TypeRow, {.t = SPLIT_TYPES}),
    .rules = LIST(
        Rule,
        {"sizes-length", "size_splits has one element for each result.", REFUSED_AT_ALLOCATE,
         .help = "list the size of every part",
         .symptom = "NumOutputs(node) != NumElements(size_splits)"},
        {"size", "Each element of size_splits is -1 or more.", REFUSED_AT_ALLOCATE,
         .help = "correct size_splits", .symptom = "BytesRequired number of elements overflowed"},
        {"open-sizes", "At most one element of size_splits is -1.", REFUSED_AT_ALLOCATE,
         .help = "write out all sizes but one",
         .symptom = "The size_splits contains more than one -1"},
        {"sum", "size_splits adds up to the input's size along the axis.", REFUSED_AT_ALLOCATE,
         .help = "correct the sizes or the axis; write -1 for the part that takes the rest",
         .symptom = "The size_splits must sum to the dimension of value along axis"}),
    .shared_rules = RULES(&axis_count_rule, &spare_axes_rule),
    .check = split_v,
};

const Op *const tfl_joining_ops[] = {
    &concatenation_op, &pack_op, &unpack_op, &split_op, &split_v_op, NULL,
};
