// Brings the operands of a sum of products into the form that the loops take, and bounds the sum.
#ifndef NNVET_RUN_TUNED_TERMS_H
#define NNVET_RUN_TUNED_TERMS_H

#include "run/kernels/dot.h"
#include "run/tuned/loops.h"

// A term is a float, or an int16_t from which the zero point has been taken.
static inline size_t term_size(const Factor *factor) {
  return holds_reals(&factor->cells) ? sizeof(float) : sizeof(int16_t);
}

void copy_terms(const Loops *loops, void *restrict terms, const Factor *factor, Line line,
                size_t count);

// How many products of two integer factors can be summed, in any order and together with any
// element of `bias`, without leaving i32. `second` is NULL for ones, and `bias` for none.
size_t safe_term_count(const Factor *first, const Factor *second, const Cells *bias);

// A float or an int32_t for each of `count` channels, in spare room, or NULL. It is 0 where `bias`,
// which may be NULL, has ended.
void *spread_bias(Step *s, const Cells *bias, size_t count);

// Floats are summed in f32, which may not be the output's own type.
static inline bool needs_rounding(const Cells *output) {
  return holds_reals(output) && output->element != ELEMENT_F32;
}

void round_sums(const Cells *output, size_t first, size_t count);

#endif
