#include "run/step.h"

const Routine reduction_routines[] = {{0}};
