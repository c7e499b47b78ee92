#include "run/step.h"

const Routine conversion_routines[] = {{0}};
