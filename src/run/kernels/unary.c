#include "run/step.h"

const Routine unary_routines[] = {{0}};
