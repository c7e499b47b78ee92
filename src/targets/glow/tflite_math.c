// Arithmetic, reductions, conversions and custom operators in Glow's TFLite loader.
#include "dialects/tflite/quantization.h"
#include "targets/glow/glow.h"

// To Glow, a scalar is a vector of one element.
static Shape as_loaded(Check *c, Shape shape) {
  return shape.rank == 0 ? SHAPE(c, number(1)) : shape;
}

// The loader expands the operand that has fewer dimensions to the shape of the other.
static void expect_one_sided(Check *c, const char *left, const char *right, bool only_by_rank) {
  Shape a = input(c, left);
  Shape b = input(c, right);
  Shape loaded_a = as_loaded(c, a);
  Shape loaded_b = as_loaded(c, b);
  if (failed(c) || !ranked(a) || !ranked(b)) {
    return;
  }
  Shape larger = loaded_a.rank > loaded_b.rank ? loaded_a : loaded_b;
  bool fits = loaded_a.rank == loaded_b.rank
                  ? !only_by_rank || !shapes_differ(loaded_a, loaded_b)
                  : !shapes_differ(larger, as_loaded(c, tensor(c, "output").shape));
  if (!fits) {
    fail(c, "unsupported-broadcast",
         SAY("{} is {} and {} is {}, but Glow expands only an operand that has fewer dimensions",
             owner_of(b), arg(b), owner_of(a), arg(a)));
  }
}

static void pairwise(Check *c) { expect_one_sided(c, "input1", "input2", true); }
static void extremum(Check *c) { expect_one_sided(c, "input1", "input2", false); }
static void prelu(Check *c) { expect_one_sided(c, "input", "alpha", true); }
static void find_extremum(Check *c) { expect_known_at_load(c, "axis"); }

static void select_elements(Check *c) {
  Shape condition = input(c, "condition");
  Shape x = input(c, "x");
  if (!failed(c) && shapes_differ(as_loaded(c, condition), as_loaded(c, x))) {
    fail(c, "unsupported-broadcast",
         SAY("{} is {}, expected {}", owner_of(condition), arg(condition), arg(x)));
  }
}

// Over the axes 1 and 2 of an image, it becomes a pool. Else the axes go one by one, each moved
// down by the number that went before.
static void mean(Check *c) {
  expect_known_at_load(c, "axis");
  Ints axes = ints(c, tensor(c, "axis"));
  Dim count = rank(input(c, "input"));
  if (failed(c)) {
    return;
  }
  Dim previous = unknown();
  bool pools = is(count, 4) && axes.count == 2;
  for (int64_t i = 0; i < axes.count && !failed(c); i++) {
    Dim axis = from_front(item(axes, i), count);
    pools &= is(axis, i + 1);
    if (is(attr(c, "keep_dims"), 0) && less(axis, add(previous, number(1)))) {
      fail(c, "unhandled",
           SAY("{} is {}, expected ascending axes", owner_of_ints(axes), arg(axes)));
    }
    previous = axis;
  }
  if (pools) {
    keeps_quantization(c);
  }
}

// The loader reads u8 as i8.
static void keeps_width(Check *c) {
  Tensor x = tensor(c, "input");
  Tensor y = tensor(c, "output");
  TypeSet allowed = x.type & (I8 | U8) ? I8 | U8 : x.type;
  if ((x.type & (QUANTIZED_TYPES | I32)) && (y.type & ~allowed)) {
    fail(c, "unsupported-type",
         SAY("{} is {}, expected {} since the input is {}", arg(y), types(y.type), types(allowed),
             types(x.type)));
  }
}

static void cast(Check *c) {
  const Tensor operands[] = {tensor(c, "input"), tensor(c, "output")};
  for (size_t i = 0; i < COUNT_OF(operands) && !failed(c); i++) {
    if (scale_count(operands[i]) > 0) {
      fail(c, "unsupported-type",
           SAY("{} is quantized, but Glow casts only plain numbers", arg(operands[i])));
    }
  }
}

static const Override unread_options[] = {{"options", .waived = true}, {0}};

const Kernel glow_tflite_math_kernels[] = {
    {"ABS"},
    {"ADD"},
    {"ARG_MAX", .overrides = unread_options, .check = find_extremum, .resizes_results = true},
    {"ARG_MIN", .overrides = unread_options, .check = find_extremum, .resizes_results = true},
    {"CAST", .overrides = unread_options, .check = cast},
    {"CEIL"},
    {"COS"},
    {"DEQUANTIZE"},
    {"DIV"},
    {"EQUAL", .check = pairwise, .resizes_results = true},
    {"EXP", .check = keeps_quantization, .resizes_results = true},
    {"FLOOR"},
    {"GREATER", .check = pairwise, .resizes_results = true},
    {"GREATER_EQUAL", .check = pairwise, .resizes_results = true},
    {"HARD_SWISH"},
    {"LEAKY_RELU"},
    {"LESS", .check = pairwise, .resizes_results = true},
    {"LESS_EQUAL", .check = pairwise, .resizes_results = true},
    {"LOG"},
    {"LOGICAL_AND", .check = pairwise, .resizes_results = true},
    {"LOGICAL_NOT", .resizes_results = true},
    {"LOGICAL_OR", .check = pairwise, .resizes_results = true},
    {"LOGISTIC"},
    {"LOG_SOFTMAX"},
    {"MAXIMUM", .check = extremum},
    {"MEAN", .check = mean, .resizes_results = true},
    {"MINIMUM", .check = extremum},
    {"MUL"},
    {"NEG"},
    {"NOT_EQUAL", .check = pairwise, .resizes_results = true},
    {"POW", .check = pairwise},
    {"PRELU", .check = prelu},
    {"QUANTIZE", .check = keeps_width},
    {"RELU"},
    {"RELU6"},
    {"RELU_N1_TO_1"},
    {"ROUND"},
    {"RSQRT"},
    {"SELECT", .check = select_elements},
    {"SIN"},
    {"SOFTMAX", .demands = LIST(Operand, {"input", .rank = AT_LEAST(2)}), .check = keeps_width,
     .resizes_results = true},
    {"SQRT"},
    {"SQUARE"},
    {"SUB"},
    {"TANH"},
    {"AudioSpectrogram", .resizes_results = true},
    {"Mfcc", .resizes_results = true},
    {"TFLite_Detection_PostProcess", .resizes_results = true},
    {0},
};
