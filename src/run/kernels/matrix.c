#include "run/step.h"

const Routine matrix_routines[] = {{0}};
