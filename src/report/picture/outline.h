// A whole graph without its weights. In a large one, runs of nodes are folded into boxes.
#ifndef NNVET_REPORT_PICTURE_OUTLINE_H
#define NNVET_REPORT_PICTURE_OUTLINE_H

#include "report/faults.h"
#include "report/picture/diagram.h"

// A graph with more than `most_nodes` gets about a fifth as many boxes. The nodes at which the
// opinion has a finding are marked.
Diagram draw_outline(Scribe *scribe, const Opinion *opinion, uint32_t graph, uint32_t most_nodes);
// `graph 0 "main": 31 nodes`
void write_graph_title(FILE *out, const Model *model, uint32_t graph);

#endif
