#include "run/step.h"

const Routine resize_routines[] = {{0}};
