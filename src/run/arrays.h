// Moves a tensor's elements from and to an array as NumPy lays it out.
#ifndef NNVET_RUN_ARRAYS_H
#define NNVET_RUN_ARRAYS_H

#include <stdio.h>

#include "base/pager.h"
#include "graph/shape.h"
#include "host/complaint.h"
#include "nnvet/run.h"
#include "run/cells.h"

// NumPy's little-endian type for a tensor. Types that NumPy lacks are as Arm's tools store them.
const char *array_type_for(const Cells *cells);
// It has a smaller last size than the tensor if elements share bytes. `extents` has room for it.
Shape array_shape_for(const Cells *cells, Extent *extents);
// In bytes. Saturates.
size_t array_size_for(const Cells *cells);
// The tensor's last size, for an array of that type whose last size is `items`.
int64_t elements_in_row(const Cells *cells, const char *type, int64_t items);
// Goes on with a complaint, as in "[1,?,3]".
void complain_of_shape(Complaint *complaint, const int64_t *shape, int32_t rank);

typedef struct {
  const nnvet_array *array;
  Pager *pager; // which need not have paged its items in; may be NULL
} GivenArray;

// Gives `cells`, which has no contents, those of the arrays. Only a bs32 tensor takes `scales`.
bool import_array(Cells *cells, Budget *budget, GivenArray values, GivenArray scales, bool lenient,
                  Complaint *complaint);
// These take a plain tensor, or one part of a bs32 one.
void export_array(const Cells *cells, void *bytes);
void write_items(const Cells *cells, FILE *out);

#endif
