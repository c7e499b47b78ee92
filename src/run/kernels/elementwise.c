// The elementwise operators but CAST and RESCALE: the loop that each runs, its settings, and the
// words for its faults.
#include "run/kernels/bounds.h"
#include "run/scaling.h"
#include "shapes/shapes.h"

static size_t source_index(Step *s, const Cells *input, size_t index) {
  const Cells *output = operand(s, "output");
  return repeated_index((Shape){input->extents, input->rank},
                        (Shape){output->extents, output->rank}, index);
}

static int64_t integer_for(Step *s, const char *name, size_t index) {
  return integer_at(operand(s, name), source_index(s, operand(s, name), index));
}

static double real_for(Step *s, const char *name, size_t index) {
  return real_at(operand(s, name), source_index(s, operand(s, name), index));
}

static Arg number_at(Step *s, const Cells *cells, size_t index) {
  return holds_reals(cells) ? arg(real_at(cells, index)) : exactly(s, integer_at(cells, index));
}

static void refuse_pair(Step *s, size_t index, const char *rule, const char *reason) {
  const Cells *a = operand(s, "input1");
  const Cells *b = operand(s, "input2");
  size_t i = source_index(s, a, index);
  size_t j = source_index(s, b, index);
  breach(s, rule,
         SAY("{}{} is {} and {}{} is {}, {}", operand_name(s, a), position_of(s, a, i),
             number_at(s, a, i), operand_name(s, b), position_of(s, b, j), number_at(s, b, j),
             arg(reason)));
}

static void explain_overflow(Step *s, size_t index) {
  bool is_narrow = operand(s, "output")->element == ELEMENT_I32;
  refuse_pair(s, index, "overflow",
              is_narrow ? "so the result does not fit i32" : "so the result does not fit i64");
}

static void explain_division(Step *s, size_t index) {
  if (integer_for(s, "input2", index) == 0) {
    refuse_pair(s, index, "divisor", "so it is divided by zero");
  } else {
    explain_overflow(s, index);
  }
}

static void explain_power(Step *s, size_t index) {
  double base = real_for(s, "input1", index);
  if (!isfinite(base) || !isfinite(real_for(s, "input2", index))) {
    refuse_pair(s, index, "domain", "but both must be finite");
  } else {
    refuse_pair(s, index, "domain",
                base < 0 ? "but a base must not be negative" : "but 0 needs a positive exponent");
  }
}

static void explain_shift(Step *s, size_t index) {
  refuse_pair(s, index, "shift-range",
              integer_for(s, "input2", index) < 0
                  ? "but a shift must not be negative"
                  : "but a shift must be less than the type's width");
}

static void explain_negation(Step *s, size_t index) {
  const Cells *input = operand(s, "input1");
  int64_t number = integer_at(input, index);
  Arg opposite = number == INT64_MIN ? arg("2^63") : arg(-number);
  breach(s, "overflow",
         SAY("{}{} is {}, so the result is {}, which does not fit {}", operand_name(s, input),
             position_of(s, input, index), exactly(s, number), opposite,
             arg(element_name(input->element))));
}

static void explain_slope(Step *s, size_t index) {
  const Cells *input = operand(s, "input1");
  const Cells *table = operand(s, "table");
  size_t entry = (size_t)((integer_at(input, index) - INT16_MIN) / TABLE_INTERVAL);
  breach(s, "slope",
         SAY("{}{} is {}, which falls between entries {} and {} of the table; they are {} and {}, "
             "and their difference does not fit i16",
             operand_name(s, input), position_of(s, input, index), arg(integer_at(input, index)),
             arg(entry), arg(entry + 1), arg(integer_at(table, entry)),
             arg(integer_at(table, entry + 1))));
}

static void with_nan_mode(Step *s, Mapping *mapping) {
  mapping->knobs.ignores_nan = ignores_nan(s);
}

static void with_rounding(Step *s, Mapping *mapping) { mapping->knobs.rounds = option(s, "round"); }

static void with_shift(Step *s, Mapping *mapping) {
  mapping->knobs.shift = (int32_t)integer_at(operand(s, "shift"), 0);
  if (mapping->knobs.shift > 0) {
    mapping->operation = DO_MULTIPLY_AND_SHIFT;
  }
}

static void with_zero_points(Step *s, Mapping *mapping) {
  if (!holds_reals(mapping->output)) {
    mapping->knobs.input_zero = integer_at(operand(s, "input1_zp"), 0);
    mapping->knobs.output_zero = integer_at(operand(s, "output_zp"), 0);
  }
}

static void with_limits(Step *s, Mapping *mapping) {
  Knobs *knobs = &mapping->knobs;
  knobs->low = option_number(s, "min_val", knobs->element);
  knobs->high = option_number(s, "max_val", knobs->element);
  knobs->ignores_nan = ignores_nan(s);
  if (!holds_reals(mapping->output)) {
    knobs->least = array_integer((Array){option_list(s, "min_val").bytes, 1, knobs->element}, 0);
    knobs->most = array_integer((Array){option_list(s, "max_val").bytes, 1, knobs->element}, 0);
  }
}

static void with_table(Step *s, Mapping *mapping) {
  mapping->knobs.table = operand(s, "table")->data;
  if (mapping->inputs[0]->element == ELEMENT_I16) {
    mapping->operation = DO_INTERPOLATE;
  }
}

static void or_bound(Step *s, Mapping *mapping) {
  if (arithmetic(s) == ARITHMETIC_BOUNDS) {
    mapping->loop = bound_of(mapping->operation);
  }
}

const Routine elementwise_routines[] = {
    {"ADD", .elementwise = {DO_ADD, 2, .explain = explain_overflow}},
    {"SUB", .elementwise = {DO_SUBTRACT, 2, .explain = explain_overflow}},
    {"MUL", .elementwise = {DO_MULTIPLY, 2, with_shift, explain_overflow}},
    {"INTDIV", .elementwise = {DO_DIVIDE, 2, .explain = explain_division}},
    {"POW", .elementwise = {DO_POWER, 2, or_bound, explain_power}},
    {"MAXIMUM", .elementwise = {DO_MAXIMUM, 2, with_nan_mode, .exact = true}},
    {"MINIMUM", .elementwise = {DO_MINIMUM, 2, with_nan_mode, .exact = true}},
    {"BITWISE_AND", .elementwise = {DO_AND, 2}},
    {"BITWISE_OR", .elementwise = {DO_OR, 2}},
    {"BITWISE_XOR", .elementwise = {DO_XOR, 2}},
    {"LOGICAL_AND", .elementwise = {DO_AND, 2}},
    {"LOGICAL_OR", .elementwise = {DO_OR, 2}},
    {"LOGICAL_XOR", .elementwise = {DO_XOR, 2}},
    {"EQUAL", .elementwise = {DO_EQUAL, 2}},
    {"GREATER", .elementwise = {DO_GREATER, 2}},
    {"GREATER_EQUAL", .elementwise = {DO_GREATER_EQUAL, 2}},
    {"ARITHMETIC_RIGHT_SHIFT", .elementwise = {DO_SHIFT_SIGNED, 2, with_rounding, explain_shift}},
    {"LOGICAL_LEFT_SHIFT", .elementwise = {DO_SHIFT_LEFT, 2, .explain = explain_shift}},
    {"LOGICAL_RIGHT_SHIFT", .elementwise = {DO_SHIFT_UNSIGNED, 2, .explain = explain_shift}},
    {"SELECT", .elementwise = {DO_SELECT, 3, .exact = true}},
    {"ABS", .elementwise = {DO_ABS, 1, .explain = explain_negation, .exact = true}},
    {"NEGATE", .elementwise = {DO_NEGATE, 1, with_zero_points, explain_negation, .exact = true}},
    {"BITWISE_NOT", .elementwise = {DO_INVERT, 1}},
    {"LOGICAL_NOT", .elementwise = {DO_NOT, 1}},
    {"CLZ", .elementwise = {DO_CLZ, 1}},
    {"CLAMP", .elementwise = {DO_CLAMP, 1, with_limits, .exact = true}},
    {"TABLE", .elementwise = {DO_LOOK_UP, 1, with_table, explain_slope}},
    {"CEIL", .elementwise = {DO_CEIL, 1, .exact = true}},
    {"FLOOR", .elementwise = {DO_FLOOR, 1, .exact = true}},
    {"RECIPROCAL", .elementwise = {DO_RECIPROCAL, 1}},
    {"RSQRT", .elementwise = {DO_RSQRT, 1}},
    {"EXP", .elementwise = {DO_EXP, 1, or_bound}},
    {"LOG", .elementwise = {DO_LOG, 1, or_bound}},
    {"SIN", .elementwise = {DO_SIN, 1, or_bound}},
    {"COS", .elementwise = {DO_COS, 1, or_bound}},
    {"ERF", .elementwise = {DO_ERF, 1}},
    {"TANH", .elementwise = {DO_TANH, 1, or_bound}},
    {"SIGMOID", .elementwise = {DO_SIGMOID, 1, or_bound}},
    {"ADD_SHAPE", .elementwise = {DO_ADD, 2, .explain = explain_overflow}},
    {"SUB_SHAPE", .elementwise = {DO_SUBTRACT, 2, .explain = explain_overflow}},
    {"MUL_SHAPE", .elementwise = {DO_MULTIPLY, 2}},
    {"MAX_SHAPE", .elementwise = {DO_MAXIMUM, 2}},
    {"MIN_SHAPE", .elementwise = {DO_MINIMUM, 2}},
    {0},
};
