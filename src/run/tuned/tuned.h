// Faster ways to the results of the plain kernels that sum over windows. Each serves a Routine's
// `tuned`, and leaves the node to its plain kernel in these cases:
// - The types, zero points, bias and number of terms do not prove that every partial sum fits. With
//   i8 and extreme zero points, the proof holds up to 33,025 terms.
// - It would spend over 31 of 32 products on padding, skip as much of its input, or multiply
//   padding while a weight is not finite. A transposed convolution is left for any such weight.
// - A matrix product's sums have more than 262,144 terms.
// - Its working memory does not fit in --max-memory.
#ifndef NNVET_RUN_TUNED_TUNED_H
#define NNVET_RUN_TUNED_TUNED_H

#include "run/kernels/dot.h"
#include "run/kernels/window.h"

bool convolve_densely(const Dot *dot, Window window);
// The second factor's last axis is the one that is summed over, if it is `transposed`.
bool multiply_matrices(const Dot *dot, bool transposed);
bool tuned_depthwise(Step *s);
bool tuned_average(Step *s);
bool tuned_maximum(Step *s);

#endif
