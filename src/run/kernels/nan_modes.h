// The larger and the smaller of two floats, under an operator's nan_mode.
#ifndef NNVET_RUN_KERNELS_NAN_MODES_H
#define NNVET_RUN_KERNELS_NAN_MODES_H

#include <math.h>

#include "run/step.h"

// For a pair of which at least one is NaN.
static inline double settle_nan(double a, double b, int64_t nan_mode) {
  if (nan_mode == NAN_PROPAGATE) {
    return NAN;
  }
  return isnan(a) ? b : a;
}

static inline double larger_real(double a, double b, int64_t nan_mode) {
  if (isnan(a) || isnan(b)) {
    return settle_nan(a, b, nan_mode);
  }
  return a >= b ? a : b;
}

static inline double smaller_real(double a, double b, int64_t nan_mode) {
  if (isnan(a) || isnan(b)) {
    return settle_nan(a, b, nan_mode);
  }
  return a < b ? a : b;
}

#endif
