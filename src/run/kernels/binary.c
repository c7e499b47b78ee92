// Elementwise operators that broadcast: arithmetic, bits, logic, comparisons and SELECT.
#include "run/kernels/nan_modes.h"
#include "run/kernels/scaling.h"

// The element that is being computed.
typedef struct {
  Step *s;
  const Cells *first;
  const Cells *second;
  const Cells *output;
  int64_t setting; // the operator's one attribute or shift
  Walk walk;
  bool refused;
} Pair;

typedef int64_t (*OnIntegers)(Pair *p, int64_t a, int64_t b);
typedef double (*OnReals)(Pair *p, double a, double b);

static inline void combine(Step *s, OnIntegers on_integers, OnReals on_reals, int64_t setting) {
  Pair p = {s, operand(s, "input1"), operand(s, "input2"), operand(s, "output"), setting};
  p.walk = walk_broadcast(p.output, p.first, p.second, NULL);
  for (; walk_goes_on(&p.walk) && !p.refused; walk_advance(&p.walk)) {
    size_t i = p.walk.tracks[0].at;
    size_t j = p.walk.tracks[1].at;
    if (on_reals && holds_reals(p.output)) {
      set_real(p.output, p.walk.index, on_reals(&p, real_at(p.first, i), real_at(p.second, j)));
    } else if (on_reals && holds_reals(p.first)) {
      set_integer(p.output, p.walk.index,
                  on_reals(&p, real_at(p.first, i), real_at(p.second, j)) != 0);
    } else if (on_integers) {
      set_integer(p.output, p.walk.index,
                  on_integers(&p, integer_at(p.first, i), integer_at(p.second, j)));
    }
  }
}

static int64_t refuse(Pair *p, const char *rule, Arg a, Arg b, const char *reason) {
  Step *s = p->s;
  breach(s, rule,
         SAY("{}{} is {} and {}{} is {}, {}", operand_name(s, p->first),
             position_of(s, p->first, p->walk.tracks[0].at), a, operand_name(s, p->second),
             position_of(s, p->second, p->walk.tracks[1].at), b, arg(reason)));
  p->refused = true;
  return 0;
}

static int64_t fitted(Pair *p, int64_t a, int64_t b, int64_t exact) {
  return fits_i32(exact) ? exact
                         : refuse(p, "overflow", arg(a), arg(b), "so the result does not fit i32");
}

static int64_t add_integers(Pair *p, int64_t a, int64_t b) { return fitted(p, a, b, a + b); }
static int64_t sub_integers(Pair *p, int64_t a, int64_t b) { return fitted(p, a, b, a - b); }

// A double has more than twice a float's digits, so rounding twice gives what rounding once would.
static double add_reals(Pair *p, double a, double b) {
  (void)p;
  return a + b;
}

static double sub_reals(Pair *p, double a, double b) {
  (void)p;
  return a - b;
}

static double mul_reals(Pair *p, double a, double b) {
  (void)p;
  return a * b;
}

// With no shift, the product keeps its low bits.
static int64_t mul_integers(Pair *p, int64_t a, int64_t b) {
  int64_t shift = p->setting;
  return shift == 0 ? a * b : fitted(p, a, b, (((a * b) >> (shift - 1)) + 1) >> 1);
}

static int64_t divide(Pair *p, int64_t a, int64_t b) {
  return b == 0 ? refuse(p, "divisor", arg(a), arg(b), "so it is divided by zero")
                : fitted(p, a, b, a / b);
}

static double power(Pair *p, double a, double b) {
  if (!isfinite(a) || !isfinite(b)) {
    refuse(p, "domain", arg(a), arg(b), "but both must be finite");
  } else if (a < 0) {
    refuse(p, "domain", arg(a), arg(b), "but a base must not be negative");
  } else if (a == 0 && b <= 0) {
    refuse(p, "domain", arg(a), arg(b), "but 0 needs a positive exponent");
  }
  return pow(a, b);
}

// The error that POW may have, which is that of exp(b * log(a)) in the declared type.
static double power_bound(Pair *p, double a, double b) {
  if (a == 0 || b == 0) {
    return 0;
  }
  Element type = p->output->element;
  double result = pow(a, b);
  double logarithm = b * log(a);
  double in_logarithm =
      fmax(5.5 * float_unit(type, logarithm), 0.55 * fabs(b) * float_unit(type, 1));
  double exp_units = (type == ELEMENT_F32 ? 3 : 1) + 2 * fabs(logarithm + in_logarithm);
  return result * expm1(in_logarithm) + exp_units * float_unit(type, result);
}

static int64_t max_integers(Pair *p, int64_t a, int64_t b) {
  (void)p;
  return a > b ? a : b;
}

static int64_t min_integers(Pair *p, int64_t a, int64_t b) {
  (void)p;
  return a < b ? a : b;
}

static double max_reals(Pair *p, double a, double b) { return larger_real(a, b, p->setting); }
static double min_reals(Pair *p, double a, double b) { return smaller_real(a, b, p->setting); }

static int64_t and_bits(Pair *p, int64_t a, int64_t b) {
  (void)p;
  return a & b;
}

static int64_t or_bits(Pair *p, int64_t a, int64_t b) {
  (void)p;
  return a | b;
}

static int64_t xor_bits(Pair *p, int64_t a, int64_t b) {
  (void)p;
  return a ^ b;
}

// A comparison is the set of orders in which it holds. NaN is in none.
enum { IF_EQUAL = 1, IF_GREATER = 2 };

static double compare_reals(Pair *p, double a, double b) {
  return (a == b && (p->setting & IF_EQUAL)) || (a > b && (p->setting & IF_GREATER));
}

static int64_t compare_integers(Pair *p, int64_t a, int64_t b) {
  return compare_reals(p, (double)a, (double)b) != 0;
}

static int64_t shift_amount(Pair *p, int64_t a, int64_t b) {
  if (b >= 0 && b < element_bits(p->first->element)) {
    return b;
  }
  return refuse(p, "shift-range", arg(a), arg(b),
                b < 0 ? "but a shift must not be negative"
                      : "but a shift must be less than the type's width");
}

static int64_t shift_signed(Pair *p, int64_t a, int64_t b) {
  int64_t amount = shift_amount(p, a, b);
  return (a >> amount) + (p->setting && amount > 0 ? a >> (amount - 1) & 1 : 0);
}

static int64_t shift_left(Pair *p, int64_t a, int64_t b) {
  return a * (INT64_C(1) << shift_amount(p, a, b));
}

static int64_t shift_unsigned(Pair *p, int64_t a, int64_t b) {
  return (a & (2 * most_of(p->first->element) + 1)) >> shift_amount(p, a, b);
}

static void run_add(Step *s) { combine(s, add_integers, add_reals, 0); }
static void run_sub(Step *s) { combine(s, sub_integers, sub_reals, 0); }
static void run_intdiv(Step *s) { combine(s, divide, NULL, 0); }
static void run_maximum(Step *s) { combine(s, max_integers, max_reals, option(s, "nan_mode")); }
static void run_minimum(Step *s) { combine(s, min_integers, min_reals, option(s, "nan_mode")); }
static void run_and(Step *s) { combine(s, and_bits, NULL, 0); }
static void run_or(Step *s) { combine(s, or_bits, NULL, 0); }
static void run_xor(Step *s) { combine(s, xor_bits, NULL, 0); }
static void run_equal(Step *s) { combine(s, compare_integers, compare_reals, IF_EQUAL); }
static void run_greater(Step *s) { combine(s, compare_integers, compare_reals, IF_GREATER); }
static void run_arithmetic_shift(Step *s) { combine(s, shift_signed, NULL, option(s, "round")); }
static void run_left_shift(Step *s) { combine(s, shift_left, NULL, 0); }
static void run_right_shift(Step *s) { combine(s, shift_unsigned, NULL, 0); }

static void run_greater_equal(Step *s) {
  combine(s, compare_integers, compare_reals, IF_GREATER | IF_EQUAL);
}

static void run_pow(Step *s) {
  combine(s, NULL, arithmetic(s) == ARITHMETIC_BOUNDS ? power_bound : power, 0);
}

static void run_mul(Step *s) {
  combine(s, mul_integers, mul_reals, integer_at(operand(s, "shift"), 0));
}

static void run_select(Step *s) {
  const Cells *condition = operand(s, "input1");
  const Cells *if_true = operand(s, "input2");
  const Cells *if_false = operand(s, "input3");
  const Cells *output = operand(s, "output");
  Walk walk = walk_broadcast(output, condition, if_true, if_false);
  for (; walk_goes_on(&walk); walk_advance(&walk)) {
    if (integer_at(condition, walk.tracks[0].at)) {
      copy_cells(output, walk.index, if_true, walk.tracks[1].at, 1);
    } else {
      copy_cells(output, walk.index, if_false, walk.tracks[2].at, 1);
    }
  }
}

const Routine binary_routines[] = {
    {"ADD", run_add},
    {"SUB", run_sub},
    {"MUL", run_mul},
    {"INTDIV", run_intdiv},
    {"POW", run_pow},
    {"MAXIMUM", run_maximum},
    {"MINIMUM", run_minimum},
    {"BITWISE_AND", run_and},
    {"BITWISE_OR", run_or},
    {"BITWISE_XOR", run_xor},
    {"LOGICAL_AND", run_and},
    {"LOGICAL_OR", run_or},
    {"LOGICAL_XOR", run_xor},
    {"EQUAL", run_equal},
    {"GREATER", run_greater},
    {"GREATER_EQUAL", run_greater_equal},
    {"ARITHMETIC_RIGHT_SHIFT", run_arithmetic_shift},
    {"LOGICAL_LEFT_SHIFT", run_left_shift},
    {"LOGICAL_RIGHT_SHIFT", run_right_shift},
    {"SELECT", run_select},
    {0},
};
