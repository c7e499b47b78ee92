// The product of batches of matrices.
#include "run/kernels/dot.h"

static void run_matmul(Step *s) {
  Dot dot = {s, factor_of(s, "A", "A_zp"), factor_of(s, "B", "B_zp"), operand(s, "output")};
  const Cells *output = dot.output;
  if (!take_magnitudes(s, &dot.first.cells, true) || !take_magnitudes(s, &dot.second.cells, true)) {
    return;
  }
  size_t height = (size_t)output->extents[output->rank - 2];
  size_t width = last_extent(output);
  size_t depth = last_extent(&dot.first.cells);
  for (size_t row = 0; row < output->count / width; row++) {
    size_t a = matrix_start(&dot.first.cells, output, row / height) + row % height * depth;
    size_t b = matrix_start(&dot.second.cells, output, row / height);
    for (size_t column = 0; column < width; column++) {
      Sum sum = {row * width + column};
      if (!add_products(&dot, &sum, (Line){a, 1}, (Line){b + column, width}, depth) ||
          !store_sum(&dot, sum, NULL, 0)) {
        return;
      }
    }
  }
}

const Routine matrix_routines[] = {{"MATMUL", run_matmul}, {0}};
