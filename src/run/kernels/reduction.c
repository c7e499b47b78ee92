// Operators that reduce one axis.
#include "run/kernels/nan_modes.h"
#include "run/kernels/scaling.h"

// The elements of the input that give one of the output.
typedef struct {
  Step *s;
  const Cells *input;
  const Cells *output;
  int64_t nan_mode;
  size_t length;
  size_t step;
  size_t first;
  size_t result; // its index in the output
} Line;

// Writes the line's result. Returns false after a breach.
typedef bool (*Reducer)(const Line *line);

static void reduce(Step *s, Reducer reducer, int64_t nan_mode) {
  Line line = {s, operand(s, "input"), operand(s, "output"), nan_mode, .step = 1};
  int64_t axis = option(s, "axis");
  line.length = (size_t)line.input->extents[axis];
  for (int64_t inner = axis + 1; inner < line.input->rank; inner++) {
    line.step *= (size_t)line.input->extents[inner];
  }
  for (; line.result < line.output->count; line.result++) {
    size_t inside = line.result % line.step;
    line.first = (line.result - inside) * line.length + inside;
    if (!reducer(&line)) {
      return;
    }
  }
}

static size_t index_in(const Line *line, size_t i) { return line->first + i * line->step; }

// A double holds every i32.
static double number_in(const Line *line, size_t i) {
  size_t index = index_in(line, i);
  return holds_reals(line->input) ? real_at(line->input, index)
                                  : (double)integer_at(line->input, index);
}

static bool conclude(const Line *line, double number) {
  if (holds_reals(line->output)) {
    set_real(line->output, line->result, number);
  } else {
    set_integer(line->output, line->result, (int64_t)number);
  }
  return true;
}

static bool largest(const Line *line) {
  double best = number_in(line, 0);
  for (size_t i = 1; i < line->length; i++) {
    best = larger_real(best, number_in(line, i), line->nan_mode);
  }
  return conclude(line, best);
}

static bool smallest(const Line *line) {
  double best = number_in(line, 0);
  for (size_t i = 1; i < line->length; i++) {
    best = smaller_real(best, number_in(line, i), line->nan_mode);
  }
  return conclude(line, best);
}

// A NaN that propagates beats every number, and one that is ignored loses to them all.
static bool beats(double a, double b, int64_t nan_mode) {
  if (nan_mode == NAN_PROPAGATE) {
    return a > b || (isnan(a) && !isnan(b));
  }
  return a > b || (isnan(b) && !isnan(a));
}

static bool first_largest_place(const Line *line) {
  size_t best = 0;
  for (size_t i = 1; i < line->length; i++) {
    best = beats(number_in(line, i), number_in(line, best), line->nan_mode) ? i : best;
  }
  return conclude(line, (double)best);
}

// Its bound is the largest magnitude that a partial product can have, in any order.
static bool product(const Line *line) {
  bool for_bound = arithmetic(line->s) == ARITHMETIC_BOUNDS;
  double total = 1;
  for (size_t i = 0; i < line->length; i++) {
    double factor = number_in(line, i);
    total *= for_bound ? larger_real(fabs(factor), 1, NAN_PROPAGATE) : factor;
  }
  return conclude(line, total);
}

// Its bound allows for subnormal terms that are flushed to zero.
static bool real_sum(const Line *line) {
  bool for_bound = arithmetic(line->s) == ARITHMETIC_BOUNDS;
  double least = for_bound ? least_normal(line->input->element) : 0;
  double total = 0;
  for (size_t i = 0; i < line->length; i++) {
    double term = number_in(line, i);
    total += for_bound ? larger_real(fabs(term), least, NAN_PROPAGATE) : term;
  }
  return conclude(line, total);
}

static bool integer_sum(const Line *line) {
  int64_t total = 0;
  for (size_t i = 0; i < line->length; i++) {
    int64_t term = integer_at(line->input, index_in(line, i));
    total += term;
    if (!fits_i32(total)) {
      breach(line->s, "overflow",
             SAY("{}{} is {} and brings the sum to {}, which does not fit i32",
                 operand_name(line->s, line->input),
                 position_of(line->s, line->input, index_in(line, i)), arg(term), arg(total)));
      return false;
    }
  }
  return conclude(line, (double)total);
}

static void run_argmax(Step *s) { reduce(s, first_largest_place, option(s, "nan_mode")); }
static void run_all(Step *s) { reduce(s, smallest, NAN_PROPAGATE); }
static void run_any(Step *s) { reduce(s, largest, NAN_PROPAGATE); }
static void run_max(Step *s) { reduce(s, largest, option(s, "nan_mode")); }
static void run_min(Step *s) { reduce(s, smallest, option(s, "nan_mode")); }
static void run_product(Step *s) { reduce(s, product, NAN_PROPAGATE); }

static void run_sum(Step *s) {
  reduce(s, holds_reals(operand(s, "input")) ? real_sum : integer_sum, NAN_PROPAGATE);
}

const Routine reduction_routines[] = {
    {"ARGMAX", run_argmax},  {"REDUCE_ALL", run_all},
    {"REDUCE_ANY", run_any}, {"REDUCE_MAX", run_max},
    {"REDUCE_MIN", run_min}, {"REDUCE_PRODUCT", run_product},
    {"REDUCE_SUM", run_sum}, {0},
};
