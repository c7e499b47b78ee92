// Prints a model in the text form that docs/text-form.md describes.
#ifndef NNVET_REPORT_GRAPH_TEXT_H
#define NNVET_REPORT_GRAPH_TEXT_H

#include <stdio.h>

#include "graph/graph.h"

// Text spells out what a FlatBuffer shares, so a small file could print for hours.
bool graph_fits_text(const Model *model);
// Returns false if memory ran out.
bool write_graph_text(FILE *out, const Model *model);

// A value's label, type and properties.
void write_declaration(FILE *out, const Model *model, const Graph *graph, ValueId id);
// How many bytes of a value's data its declaration spells out.
uint64_t shown_data_size(const Value *value);
// "{scale=0.5}", or nothing for NULL.
void write_quantization_in_braces(FILE *out, const Quantization *quantization);

#endif
