// GATHER and SCATTER.
#include "run/step.h"

// Finds where the row that element `i` of `indices` names starts. Returns false after a breach.
static bool find_row(Step *s, const Cells *values, const Cells *indices, size_t i, size_t *start) {
  int64_t row = integer_at(indices, i);
  Extent rows = values->extents[1];
  if (row < 0 || row >= rows) {
    breach(s, "index",
           SAY("{}{} is {}, expected 0 to {} since {} has {} row{s}", operand_name(s, indices),
               position_of(s, indices, i), arg(row), arg(rows - 1), operand_name(s, values),
               arg(rows)));
    return false;
  }
  size_t batch = i / (size_t)indices->extents[1];
  *start = (batch * (size_t)rows + (size_t)row) * (size_t)values->extents[2];
  return true;
}

static void run_gather(Step *s) {
  const Cells *values = operand(s, "values");
  const Cells *indices = operand(s, "indices");
  const Cells *output = operand(s, "output");
  size_t channels = (size_t)values->extents[2];
  size_t start = 0;
  for (size_t i = 0; i < indices->count && find_row(s, values, indices, i, &start); i++) {
    copy_cells(output, i * channels, values, start, channels);
  }
}

static void refuse_repeat(Step *s, const Cells *indices, size_t again) {
  size_t first = again - 1;
  while (integer_at(indices, first) != integer_at(indices, again)) {
    first--;
  }
  breach(s, "repeated-index",
         SAY("{}{} is {}, like {}{}, so that row is written twice", operand_name(s, indices),
             position_of(s, indices, again), arg(integer_at(indices, again)),
             operand_name(s, indices), position_of(s, indices, first)));
}

static void run_scatter(Step *s) {
  const Cells *values = operand(s, "values_in");
  const Cells *indices = operand(s, "indices");
  const Cells *updates = operand(s, "input");
  const Cells *output = operand(s, "values_out");
  size_t channels = (size_t)values->extents[2];
  size_t rows = values->count / channels;
  bool *written = scratch(s, rows, sizeof *written);
  if (!written) {
    return;
  }
  memset(written, 0, rows * sizeof *written);
  copy_cells(output, 0, values, 0, values->count);
  size_t start = 0;
  for (size_t i = 0; i < indices->count && find_row(s, values, indices, i, &start); i++) {
    if (written[start / channels]) {
      refuse_repeat(s, indices, i);
      return;
    }
    written[start / channels] = true;
    copy_cells(output, start, updates, i * channels, channels);
  }
}

const Routine indexing_routines[] = {{"GATHER", run_gather}, {"SCATTER", run_scatter}, {0}};
