// Puts a check's conditions and inferred shapes into words.
#ifndef NNVET_REPORT_SIZES_H
#define NNVET_REPORT_SIZES_H

#include "report/report.h"

// ShapeList gives each tensor of a model with the type and the shape that a check has inferred.
typedef struct {
  const Report *report;
  const nnvet_tensor *tensors;
  size_t count;
} ShapeList;

// Each of these returns false if memory ran out (sizes.c).

bool report_add_conditions(Report *report, Arena *arena);
bool list_shapes(ShapeList *list, const Report *report, const Outcome *outcome, Arena *arena);

// Says which name or rank of a request the model does not have, and lists what it has. Returns NULL
// if it has them all, or if memory ran out (misuse.c).
const char *misuse_of_sizes(const Model *model, const SizeRequest *request, Arena *arena);

// Returns sizes that meet all conditions if one of them is intricate, or NULL (size_example.c).
const Witness *example_of_sizes(const Sizes *sizes, Arena *arena);

// Whether a condition does more than compare sums of sizes, or ask for a multiple
// (text/conditions.c).
bool is_intricate(Extent flag);
// Continues "valid for ort" with " if seq <= 512", or with nothing.
void write_proviso(FILE *out, const Report *report);
// Both return false if writing failed or memory ran out.
bool write_shapes_text(FILE *out, const ShapeList *list, const char *file, bool colour);
bool write_shapes_json(FILE *out, const ShapeList *list, const char *file);

#endif
