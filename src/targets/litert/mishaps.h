#ifndef NNVET_TARGETS_LITERT_MISHAPS_H
#define NNVET_TARGETS_LITERT_MISHAPS_H

#include "ops/target.h"

extern const Kernel litert_failing_kernels[];

#endif
