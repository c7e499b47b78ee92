#include "run/step.h"

const Routine indexing_routines[] = {{0}};
