#include "run/step.h"

const Routine control_routines[] = {{0}};
