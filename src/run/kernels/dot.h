// Sums of products, term by term. Integers are exact, and each partial sum must fit the output.
// Floats are summed in f32, the widest accumulator, or in doubles if the run is precise.
#ifndef NNVET_RUN_KERNELS_DOT_H
#define NNVET_RUN_KERNELS_DOT_H

#include "run/step.h"

typedef struct {
  const char *name;
  Cells cells;
  int64_t zero; // 0 for floats
} Factor;

// `zero_point` may be NULL.
Factor factor_of(Step *s, const char *name, const char *zero_point);

static inline bool is_bounds_pass(Step *s, const Cells *cells) {
  return arithmetic(s) == ARITHMETIC_BOUNDS && holds_reals(cells);
}

// In a bounds pass, points `cells` at its magnitudes. Each is at least a normal number, since less
// may be flushed to zero, and is the largest of all unless the bound is local. Returns false if the
// run has been stopped.
bool take_magnitudes(Step *s, Cells *cells, bool local);

typedef struct {
  Step *s;
  Factor first;
  Factor second;
  const Cells *output;
} Dot;

typedef struct {
  size_t index; // in the output
  int64_t integer;
  double real;
} Sum;

// Evenly spaced elements of a factor.
typedef struct {
  size_t at;
  size_t step;
} Line;

// These return false after a breach.
bool add_products(const Dot *self, Sum *sum, Line first, Line second, size_t count);
// `bias` may be NULL.
bool store_sum(const Dot *self, Sum sum, const Cells *bias, size_t channel);

// Rounds a partial sum for `output` to its accumulator.
static inline double accumulated(const Cells *output, double sum) {
  return output->holder == HELD_AS_F64 ? sum : (float)sum;
}

static inline size_t last_extent(const Cells *cells) {
  return (size_t)cells->extents[cells->rank - 1];
}

// Where the matrix that goes into the output's matrix `batch` starts, in an operand of MATMUL.
size_t matrix_start(const Cells *matrices, const Cells *output, size_t batch);

#endif
