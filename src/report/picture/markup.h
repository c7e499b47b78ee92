// The parts of the HTML page.
#ifndef NNVET_REPORT_PICTURE_MARKUP_H
#define NNVET_REPORT_PICTURE_MARKUP_H

#include "report/faults.h"
#include "report/picture/diagram.h"

// Escapes text that is already fit for a terminal. `text` may be NULL.
void write_markup(FILE *out, const char *text);
// The same for what has been written to the scribe.
void write_taken(FILE *out, Scribe *scribe);

// The policy, which allows nothing but the style sheet, and then that (style.c).
void write_policy_and_style(FILE *out);
// Prints nothing for an empty diagram (svg.c).
void write_diagram_figure(FILE *out, const Diagram *diagram, const char *description);
// The opinion is that the model is valid (memory_chart.c).
void write_memory_section(FILE *out, Scribe *scribe, const Opinion *opinion);

#endif
