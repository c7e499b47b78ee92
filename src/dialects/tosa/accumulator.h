// The type in which convolutions and pools add up their terms.
#ifndef NNVET_DIALECTS_TOSA_ACCUMULATOR_H
#define NNVET_DIALECTS_TOSA_ACCUMULATOR_H

#include "dialects/tosa/ops.h"

// Reports `accumulator` unless acc_type is in the W column of the operands' type row.
void check_accumulator(Check *c);

extern const Rule tosa_accumulator_rule;

#endif
