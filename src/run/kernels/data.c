// Constants, and the operators that only pass a tensor on. The machine holds variables.
#include "run/step.h"

static void run_identity(Step *s) { pass_on(s, operand(s, "output"), operand(s, "input1")); }
static void run_write(Step *s) { pass_on(s, operand(s, "variable"), operand(s, "input1")); }
static void run_read(Step *s) { pass_on(s, operand(s, "output1"), operand(s, "variable")); }

const Routine data_routines[] = {
    {"CONST"},
    {"CONST_SHAPE"},
    {"VARIABLE"},
    {"IDENTITY", run_identity, .borrows = true},
    {"VARIABLE_WRITE", run_write, .borrows = true},
    {"VARIABLE_READ", run_read, .borrows = true},
    {0},
};
