// Arithmetic, reductions and conversions in Glow's ONNX loader.
#include "check/overlay.h"
#include "dialects/onnx/ops.h"
#include "targets/glow/glow.h"

#define CAST_TYPES (F32 | F16 | BF16 | F64 | I32 | I64 | BOOL)

static void gemm(Check *c) {
  Shape bias = input(c, "C");
  Shape y = tensor(c, "Y").shape;
  bool fits = bias.rank == 1 ? !differ(dim(bias, 0), dim(y, 1)) : !shapes_differ(bias, y);
  if (!fits && !failed(c)) {
    bool unused = attr_real(c, "beta") == 0;
    fail(c, "c-shape",
         SAY("{} is {}, expected {} or {}{}", owner_of(bias), arg(bias), arg(SHAPE(c, dim(y, 1))),
             arg(y), arg(unused ? "; beta is 0, so the node can do without it" : "")));
  }
}

static Dim matrix_count(Shape shape) {
  return element_count(dims_before(shape, number(shape.rank > 2 ? shape.rank - 2 : 0)));
}

// B is one matrix, or has one for each of A's. The loader goes by the rank of A.
static void matrix_product(Check *c) {
  Shape a = input(c, "A");
  Shape b = input(c, "B");
  Dim count = matrix_count(b);
  bool ranks_fit = !ranked(a) || a.rank > 3 || b.rank <= a.rank;
  bool counts_fit = !differ(matrix_count(a), matrix_count(tensor(c, "Y").shape)) &&
                    (is(count, 1) || !differ(count, matrix_count(a)));
  if (!failed(c) && !(ranks_fit && counts_fit)) {
    fail(c, "unsupported-broadcast",
         SAY("{} is {} and {} is {}, but Glow repeats only a B that is one matrix", owner_of(b),
             arg(b), owner_of(a), arg(a)));
  }
}

static void sum(Check *c) {
  Shape first = input(c, "data");
  for (uint32_t i = 1; i < tensor_count(c, "data") && !failed(c); i++) {
    Shape other = tensor_at(c, "data", i).shape;
    if (shapes_differ(other, first)) {
      fail(c, "unsupported-broadcast",
           SAY("{} is {}, expected {}, since Glow broadcasts Add but not Sum", owner_of(other),
               arg(other), arg(first)));
    }
  }
}

static void extremum(Check *c) {
  uint32_t count = tensor_count(c, "data");
  if (count == 1) {
    fail(c, "unhandled", SAY("input count is 1, expected {}", arg(2)));
  } else if (count > 2) {
    fail(c, "ignored-input",
         SAY("{} is ignored, since Glow reads only two inputs", arg(tensor_at(c, "data", 2))));
  }
}

static void clip(Check *c) {
  enum { FIRST_OPSET_WITH_INPUTS = 11 };
  expect_known_at_load(c, "min");
  expect_known_at_load(c, "max");
  bool inputs = opset(c) >= FIRST_OPSET_WITH_INPUTS;
  double least = inputs ? real_item(c, tensor(c, "min"), 0) : attr_real(c, "min");
  double most = inputs ? real_item(c, tensor(c, "max"), 0) : attr_real(c, "max");
  if (least >= most) {
    fail(c, "unsupported-option",
         SAY("min is {}, expected less than max, which is {}", arg(least), arg(most)));
  }
}

// Glow moves the axis to the end, but takes the length of a row from where the axis was.
static void softmax_of_images(Check *c, Shape x) {
  Dim axis = from_front(attr(c, "axis"), rank(x));
  Dim taken = is_between(axis, 1, 2) ? dim_at(x, add(axis, number(1))) : unknown();
  if (differ(taken, dim_at(x, axis))) {
    fail(c, "ignored-option",
         SAY("the node works along axis {} of {}, but Glow on runs of {} element{s}", arg(axis),
             arg(x), arg(taken)));
  }
}

// Only opset 13 gets the newer meaning. Later ones get the older again, which joins the axes from
// `axis` on, and has the default 1.
static void softmax(Check *c) {
  enum { NEWER_MEANING = 13 };
  Shape x = input(c, "input");
  if (opset(c) == NEWER_MEANING && differ(rank(x), number(4))) {
    fail(c, "unsupported-rank",
         SAY("{} is {}, but in opset 13 Glow takes only 4", name_of(rank(x)), arg(x.rank)));
  } else if (opset(c) == NEWER_MEANING && !failed(c)) {
    softmax_of_images(c, x);
  }
  Dim axis = attr(c, "axis");
  if (has_attr(c, "axis") && is(from_front(axis, rank(x)), 0) && !failed(c)) {
    fail(c, "unhandled", SAY("the node works along axis {}, which Glow cannot flatten by", arg(0)));
  }
  if (opset(c) <= NEWER_MEANING || !known(axis) || failed(c)) {
    return;
  }
  int64_t meant = number_or(from_front(axis, rank(x)), NO_AXIS);
  int64_t first = has_attr(c, "axis") ? meant : 1;
  for (int64_t other = first; other >= 0 && other < x.rank && !failed(c); other++) {
    if (other != meant && less(number(1), dim(x, other))) {
      fail(c, "ignored-option",
           SAY("the node works along axis {} of {}, but Glow along axes {} to {} together",
               arg(meant), arg(x), arg(first), arg(x.rank - 1)));
    }
  }
}

// Without the attribute, Glow reduces every axis.
static void reduce(Check *c) {
  Tensor axes = tensor(c, "axes");
  Dim count = axes.present ? element_count(axes.shape) : number(0);
  if (failed(c) || has_attr(c, "axes")) {
    return;
  }
  if (is(count, 0)) {
    expect_assumed(c, "noop_with_empty_axes", 0);
  } else if (less(count, rank(input(c, "data")))) {
    fail(c, "ignored-input",
         SAY("{} is an input, which Glow ignores, so it reduces every axis", arg(axes)));
  }
}

static void reduce_one_axis(Check *c) {
  reduce(c);
  Dim count = has_attr(c, "axes") ? length(attr_ints(c, "axes")) : rank(input(c, "data"));
  if (!failed(c) && differ(count, number(1))) {
    fail(c, "unhandled", SAY("the node reduces {} axes, but Glow only one at a time", arg(count)));
  }
}

static void find_extremum(Check *c) { expect_assumed(c, "select_last_index", 0); }

static void top_k(Check *c) {
  Dim axis = attr(c, "axis");
  Dim last = sub(rank(input(c, "X")), number(1));
  expect_known_at_load(c, "K");
  if (!is(axis, -1) && differ(axis, last)) {
    fail(c, "unsupported-option",
         SAY("{} is {}, expected the last, which is {}", name_of(axis), arg(axis), arg(last)));
  }
  if (has_attr(c, "largest")) {
    expect_assumed(c, "largest", 1);
  }
}

static void running_sum(Check *c) {
  expect_known_at_load(c, "axis");
  if (!failed(c)) {
    expect_equal(c, "unsupported-option", item(ints(c, tensor(c, "axis")), 0), number(0));
  }
}

static void cast(Check *c) {
  Tensor given = tensor(c, "input");
  Tensor result = tensor(c, "output");
  if (failed(c)) {
    return;
  }
  if (opset(c) < FIRST_NUMBERED_CAST) {
    fail(c, "unsupported-option",
         SAY("to is a string in opset {}, but Glow takes only a number", arg(opset(c))));
  } else if (given.type & (I8 | U8 | I16)) {
    fail(c, "unsupported-type",
         SAY("{} is {}, which Glow takes as quantized, and does not cast", arg(given),
             types(given.type)));
  } else if (result.type & ~CAST_TYPES) {
    fail(c, "unsupported-type",
         SAY("{} is {}, expected {}", arg(result), types(result.type), types(CAST_TYPES)));
  }
}

static void quantize(Check *c) {
  Tensor step = tensor(c, "y_scale");
  expect_known_at_load(c, "y_scale");
  expect_known_at_load(c, "y_zero_point");
  expect_no_gap(c, "y_zero_point", 2);
  if (!failed(c) && less(number(1), element_count(step.shape))) {
    fail(c, "unsupported-option",
         SAY("{} is {}, but Glow takes one scale for the tensor", arg(step), arg(step.shape)));
  }
}

// Glow uses the parameters in the type of x. QuantizeLinear sets those, and a constant has 1 and 0.
static void dequantize(Check *c) {
  Tensor step = tensor(c, "x_scale");
  Tensor zero = tensor(c, "x_zero_point");
  double first_step = real_item(c, step, 0);
  if (failed(c) || !is_constant(tensor(c, "x"))) {
    return;
  }
  if (reals_differ(first_step, 1)) {
    fail(c, "ignored-input",
         SAY("{} is ignored, since Glow gives a constant x the scale 1", arg(step)));
  } else if (is_set(item(ints(c, zero), 0))) {
    fail(c, "ignored-input",
         SAY("{} is ignored, since Glow gives a constant x the zero point 0", arg(zero)));
  }
}

// These loaders pass on an operand's node, which must then have no other result.
static void takes_nodes(Check *c) {
  static const char *const copies[] = {"Identity", "Dropout", NULL};
  for (uint32_t i = 0; i < input_count(c) && !failed(c); i++) {
    Tensor operand = input_at(c, i);
    const Op *producer = source_of(c, operand, copies).producer;
    bool is_folded = !(value_marks(checker_of(c), operand_place(c, operand)) & VARYING);
    if (producer && !is_folded && strcmp(producer->name, "TopK") == 0) {
      fail(c, "unhandled",
           SAY("{} comes from TopK, but Glow needs the only result of a node here", arg(operand)));
    }
  }
}

static const Operand rows[] = {{"input", .rank = AT_LEAST(2)}, {0}};

const Kernel glow_onnx_math_kernels[] = {
    {"Abs", .check = takes_nodes},
    {"Acos"},
    {"Add"},
    {"And"},
    {"ArgMax", .check = find_extremum},
    {"ArgMin", .check = find_extremum},
    {"Asin"},
    {"Atan"},
    {"Cast", .check = cast},
    {"Ceil"},
    {"Clip", .demands = LIST(Operand, {"min", F32}, {"max", F32}),
     .overrides = LIST(Override, {"unsupported-type", CRASHES}), .check = clip},
    {"Cos"},
    {"CumSum", .demands = LIST(Operand, {"axis", I32, EXACTLY(1)}), .check = running_sum},
    {"DequantizeLinear", .demands = LIST(Operand, {"x", I8 | U8 | I16}), .check = dequantize},
    {"Div"},
    // The standard added most of these in opset 11.
    {"Equal", .types = LIST(TypeRow, {ONNX_TYPES})},
    {"Erf"},
    {"Exp"},
    {"Floor"},
    // C is optional in every opset.
    {"Gemm",
     .inputs = LIST(Operand, {"A", T, EXACTLY(2)}, {"B", T, EXACTLY(2)}, {"C", T, OPTIONAL}),
     .rules = LIST(Rule, {"c-shape", "C is one row of the result, or has the result's shape.",
                          REFUSED_AT_LOAD,
                          .help = "expand C; if beta is 0, drop C or replace the node by MatMul",
                          .symptom = "Input C size invalid; Input C dimension 0 size invalid",
                          .repair = DROP_ADDEND}),
     .check = gemm},
    {"HardSigmoid"},
    {"LeakyRelu"},
    {"Less", .check = takes_nodes},
    {"Log"},
    {"LogSoftmax", .demands = rows, .check = softmax},
    {"MatMul", .demands = LIST(Operand, {"A", .rank = AT_LEAST(2)}, {"B", .rank = AT_LEAST(2)}),
     .check = matrix_product},
    {"Max", .check = extremum},
    {"Mean"},
    {"Min", .check = extremum},
    {"Mul"},
    {"Neg"},
    {"Not"},
    {"Or"},
    {"Pow"},
    {"PRelu"},
    {"QuantizeLinear", .demands = LIST(Operand, {"x", F32}, {"y_zero_point", I8 | U8}),
     .check = quantize},
    {"Reciprocal"},
    {"ReduceL2", .check = reduce},
    {"ReduceMax", .check = reduce},
    {"ReduceMean", .check = reduce},
    {"ReduceMin", .check = reduce},
    {"ReduceProd", .check = reduce_one_axis},
    {"ReduceSum", .check = reduce_one_axis},
    {"ReduceSumSquare", .check = reduce_one_axis},
    {"Relu"},
    {"Sigmoid"},
    {"Sign"},
    {"Sin"},
    {"Softmax", .demands = rows, .check = softmax},
    {"Sqrt"},
    {"Sub"},
    {"Sum", .check = sum},
    {"Tanh"},
    {"TopK", .check = top_k},
    {"Where"},
    {"Xor"},
    {0},
};
