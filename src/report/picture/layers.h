// The first half of a layout: which layer each box is in.
#ifndef NNVET_REPORT_PICTURE_LAYERS_H
#define NNVET_REPORT_PICTURE_LAYERS_H

#include "report/picture/diagram.h"

// One number for each box, or NULL if memory ran out. The ends of a link are in different layers,
// and only a link that closes a cycle runs upwards.
uint32_t *assign_layers(const Diagram *diagram);

#endif
