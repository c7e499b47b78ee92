// Rounding to TOSA's floating-point types, and their bits.
#ifndef NNVET_RUN_FLOATS_H
#define NNVET_RUN_FLOATS_H

#include "graph/element.h"

#define NARROW_FLOAT_TYPES (F16 | BF16 | F8E4M3 | F8E5M2)

// To the nearest, ties to even. Too large a number becomes infinite, or NaN in f8e4m3.
float round_to_float(Element element, double number);
double least_normal(Element element);
// The unit of error at a number: its magnitude, or that of the least normal number, times the
// type's epsilon.
double float_unit(Element element, double number);
// For a number that one of NARROW_FLOAT_TYPES holds exactly.
uint16_t narrow_float_bits(Element element, float number);

#endif
