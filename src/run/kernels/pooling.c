#include "run/step.h"

const Routine pooling_routines[] = {{0}};
