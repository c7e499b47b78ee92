// CAST and RESCALE.
#include <math.h>

#include "run/kernels/scaling.h"

static void cast_integers(const Cells *input, const Cells *output, bool is_unsigned) {
  for (size_t i = 0; i < output->count; i++) {
    int64_t number = extended_at(input, i, is_unsigned);
    if (holds_reals(output)) {
      set_real(output, i, (double)number);
    } else {
      set_integer(output, i, output->element == ELEMENT_BOOL ? number != 0 : number);
    }
  }
}

// Ties go to even, and a number that the type lacks becomes the nearest that it has.
static int64_t nearest_integer(double number, Element type) {
  return (int64_t)nearbyint(fmin(fmax(number, (double)least_of(type)), (double)most_of(type)));
}

static void cast_reals(Step *s, const Cells *input, const Cells *output) {
  for (size_t i = 0; i < output->count; i++) {
    double number = real_at(input, i);
    if (holds_reals(output)) {
      set_real(output, i, number);
    } else if (output->element == ELEMENT_BOOL) {
      set_integer(output, i, number != 0);
    } else if (!isnan(number)) {
      set_integer(output, i, nearest_integer(number, output->element));
    } else {
      breach(s, "nan",
             SAY("{}{} is NaN, which has no value in {}", operand_name(s, input),
                 position_of(s, input, i), arg(element_name(output->element))));
      return;
    }
  }
}

static void run_cast(Step *s) {
  const Cells *input = operand(s, "input");
  if (holds_reals(input)) {
    cast_reals(s, input, operand(s, "output"));
  } else {
    cast_integers(input, operand(s, "output"), option(s, "input_unsigned"));
  }
}

typedef struct {
  Step *s;
  const Cells *input;
  bool input_unsigned;
  bool scale32;
  int64_t rounding;
  int64_t input_zero;
  int64_t output_zero;
} Rescaling;

static void refuse_value(const Rescaling *r, size_t index, Scale scale) {
  breach(r->s, "value-range",
         SAY("{}{} is {}, expected {} to {} since its shift is {} and input_zp is {}",
             operand_name(r->s, r->input), position_of(r->s, r->input, index),
             arg(extended_at(r->input, index, r->input_unsigned)),
             arg(r->input_zero - scale_reach(scale)), arg(r->input_zero + scale_reach(scale) - 1),
             arg(scale.shift), arg(r->input_zero)));
}

static void refuse_result(const Rescaling *r, size_t index, Scale scale, int64_t exact) {
  breach(r->s, "overflow",
         SAY("{}{} is {}, which multiplier {} and shift {} scale to {}; that must fit i32, both "
             "before and after output_zp ({}) is added",
             operand_name(r->s, r->input), position_of(r->s, r->input, index),
             arg(extended_at(r->input, index, r->input_unsigned)), arg(scale.multiplier),
             arg(scale.shift), arg(exact), arg(r->output_zero)));
}

// INEXACT_ROUND allows a range of results. As in the reference model, an ordinary run multiplies in
// f32, a precise one gives the least of the range, and the pass for bounds the greatest.
static int64_t scaled_inexactly(const Rescaling *r, Scale scale, int64_t number) {
  if (arithmetic(r->s) == ARITHMETIC_DECLARED) {
    float product = (float)number * (float)scale.multiplier;
    return (int64_t)nearbyintf(ldexpf(product, -scale.shift));
  }
  double ideal = ldexp((double)number * scale.multiplier, -scale.shift);
  double slack = 0.5 + (3 * fabs(ideal) + fabs(ideal + (double)r->output_zero)) * 0x1p-24;
  bool greatest = arithmetic(r->s) == ARITHMETIC_BOUNDS;
  return (int64_t)(greatest ? floor(ideal + slack) : ceil(ideal - slack));
}

// Gives the result before it is clipped. Returns false after a breach.
static bool rescale_element(const Rescaling *r, size_t index, Scale scale, int64_t *result) {
  int64_t number = extended_at(r->input, index, r->input_unsigned) - r->input_zero;
  if (r->scale32 && !scale_takes(scale, number)) {
    refuse_value(r, index, scale);
    return false;
  }
  int64_t exact = scaled(scale, number, r->rounding == ROUND_DOUBLE);
  if (!fits_i32(exact) || !fits_i32(exact + r->output_zero)) {
    refuse_result(r, index, scale, exact);
    return false;
  }
  *result = r->rounding == ROUND_INEXACT ? scaled_inexactly(r, scale, number) : exact;
  *result += r->output_zero;
  return true;
}

static void run_rescale(Step *s) {
  const Cells *multipliers = operand(s, "multiplier");
  const Cells *shifts = operand(s, "shift");
  const Cells *output = operand(s, "output");
  bool output_unsigned = option(s, "output_unsigned");
  Rescaling r = {s, operand(s, "input"), option(s, "input_unsigned"), option(s, "scale32"),
                 option(s, "rounding_mode")};
  r.input_zero = extended_at(operand(s, "input_zp"), 0, r.input_unsigned);
  r.output_zero = extended_at(operand(s, "output_zp"), 0, output_unsigned);
  int64_t least = output_unsigned ? 0 : least_of(output->element);
  int64_t most = least + 2 * most_of(output->element) + 1;
  for (size_t row = 0; row < output->count; row += shifts->count) {
    for (size_t channel = 0; channel < shifts->count; channel++) {
      Scale scale = {(int32_t)integer_at(multipliers, channel),
                     (int32_t)integer_at(shifts, channel)};
      int64_t result = 0;
      if (!rescale_element(&r, row + channel, scale, &result)) {
        return;
      }
      set_integer(output, row + channel, clipped(result, least, most));
    }
  }
}

const Routine conversion_routines[] = {{"CAST", run_cast}, {"RESCALE", run_rescale}, {0}};
