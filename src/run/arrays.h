// Moves a tensor's elements from and to an array as NumPy lays it out.
#ifndef NNVET_RUN_ARRAYS_H
#define NNVET_RUN_ARRAYS_H

#include "host/complaint.h"
#include "nnvet/run.h"
#include "run/cells.h"

// NumPy's little-endian type for a tensor. Types that NumPy lacks are as Arm's tools store them.
const char *array_type_for(const Cells *cells);
size_t array_item_size(const Cells *cells);

// Gives `cells`, which has no contents, those of the array.
bool import_array(Cells *cells, Budget *budget, const nnvet_array *array, bool lenient,
                  Complaint *complaint);
// `bytes` has room for `count` items.
void export_items(const Cells *cells, size_t first, size_t count, uint8_t *bytes);

#endif
