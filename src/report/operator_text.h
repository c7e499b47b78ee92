// Prints an operator's row as a page of the manual.
#ifndef NNVET_REPORT_OPERATOR_TEXT_H
#define NNVET_REPORT_OPERATOR_TEXT_H

#include <stdio.h>

#include "check/op.h"

// `fields` may be NULL.
void write_operator(FILE *out, const Op *op, const Field *fields);

#endif
