#include "run/step.h"

const Routine layout_routines[] = {{0}};
