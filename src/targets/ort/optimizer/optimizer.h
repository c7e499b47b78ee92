// What the runtime's optimizer, which is on by default, does to a model's verdict.
#ifndef NNVET_TARGETS_ORT_OPTIMIZER_OPTIMIZER_H
#define NNVET_TARGETS_ORT_OPTIMIZER_OPTIMIZER_H

#include "check/overlay.h"

// Whether the optimizer gets to this node, and is one whose rewrites are known (neighbours.c).
bool ort_optimizes(Check *c);

// Reports the nodes that it joins into one which then fails (fusions.c).
void ort_check_fusions(Check *c);
// Does the same for QuantizeLinear and DequantizeLinear (quantized_groups.c).
void ort_check_quantized(Checker *checker);

// Is the target's `excuse_kernel` (replaced.c).
const char *ort_excuse_kernel(Check *c);

#endif
