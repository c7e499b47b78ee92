#include "run/step.h"

const Routine convolution_routines[] = {{0}};
