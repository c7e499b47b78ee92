// Rows that several families share.
#include "dialects/tosa/ops.h"

const Operand tosa_input[] = {{"input", T}, {0}};
const Operand tosa_output[] = {{"output", T}, {0}};
const Attr tosa_nan_attrs[] = {NAN_MODE, {0}};
const TypeRow tosa_float_types[] = {FLOAT_ROWS, {0}};
const TypeRow tosa_logical_types[] = {{BOOL, .needs = TOSA_PROFILES}, {0}};
