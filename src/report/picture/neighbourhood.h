// The part of a graph around a finding: its node or value, the edges, and the nodes at their ends.
#ifndef NNVET_REPORT_PICTURE_NEIGHBOURHOOD_H
#define NNVET_REPORT_PICTURE_NEIGHBOURHOOD_H

#include "report/faults.h"
#include "report/picture/diagram.h"

// Empty if the finding has no place in a graph that was read whole. The cache is graph_wires'.
Diagram draw_neighbourhood(Scribe *scribe, Vector *cache, const Fault *fault);

#endif
