// RESIZE. Sample positions are exact fractions for every type.
#include "run/step.h"

enum { MODE_NEAREST = 1 };

// Output position p lies at (p * stride + offset) / unit in the input.
typedef struct {
  int64_t unit;
  int64_t stride;
  int64_t offset;
  Extent size;
} Axis;

// The input positions before and after a sample, which are the same beyond an edge. Their weights
// add up to the axis's unit.
typedef struct {
  size_t at[2];
  int64_t weights[2];
} Sample;

static Axis axis_of(Step *s, size_t axis) {
  const Cells *scale = operand(s, "scale");
  return (Axis){integer_at(scale, 2 * axis), integer_at(scale, 2 * axis + 1),
                integer_at(operand(s, "offset"), axis), operand(s, "input")->extents[axis + 1]};
}

static Sample sample_at(Axis axis, Extent position) {
  // No sample lies more than one pixel before the input, so this is not negative.
  int64_t shifted = position * axis.stride + axis.offset + axis.unit;
  int64_t after = shifted / axis.unit;
  int64_t fraction = shifted % axis.unit;
  return (Sample){
      {(size_t)(after > 0 ? after - 1 : 0), (size_t)(after < axis.size ? after : axis.size - 1)},
      {axis.unit - fraction, fraction}};
}

// One pixel of the output.
typedef struct {
  const Cells *input;
  const Cells *output;
  size_t channels;
  size_t start; // in the output
  size_t batch;
  Sample y;
  Sample x;
} Pixel;

static size_t corner_start(const Pixel *p, size_t down, size_t right) {
  size_t row = p->batch * (size_t)p->input->extents[1] + p->y.at[down];
  return (row * (size_t)p->input->extents[2] + p->x.at[right]) * p->channels;
}

static size_t nearer_side(Sample sample) { return sample.weights[1] >= sample.weights[0]; }

static void take_nearest(const Pixel *p) {
  size_t source = corner_start(p, nearer_side(p->y), nearer_side(p->x));
  copy_cells(p->output, p->start, p->input, source, p->channels);
}

// The sum stays multiplied by both units, which the wider output type has room for.
static void blend_integers(const Pixel *p) {
  for (size_t channel = 0; channel < p->channels; channel++) {
    int64_t sum = 0;
    for (size_t down = 0; down < 2; down++) {
      for (size_t right = 0; right < 2; right++) {
        int64_t value = integer_at(p->input, corner_start(p, down, right) + channel);
        sum += value * p->y.weights[down] * p->x.weights[right];
      }
    }
    set_integer(p->output, p->start + channel, sum);
  }
}

static double share_of(Sample sample, size_t side) {
  return (double)sample.weights[side] / (double)(sample.weights[0] + sample.weights[1]);
}

static void blend_reals(const Pixel *p) {
  double y_shares[2] = {share_of(p->y, 0), share_of(p->y, 1)};
  double x_shares[2] = {share_of(p->x, 0), share_of(p->x, 1)};
  for (size_t channel = 0; channel < p->channels; channel++) {
    double sum = -0.0; // unlike 0, it keeps the sign of a zero that is added to it
    for (size_t down = 0; down < 2; down++) {
      for (size_t right = 0; right < 2; right++) {
        double value = real_at(p->input, corner_start(p, down, right) + channel);
        sum += value * y_shares[down] * x_shares[right];
      }
    }
    set_real(p->output, p->start + channel, sum);
  }
}

static void run_resize(Step *s) {
  Pixel p = {operand(s, "input"), operand(s, "output")};
  p.channels = (size_t)p.output->extents[3];
  Axis height = axis_of(s, 0);
  Axis width = axis_of(s, 1);
  void (*blend)(const Pixel *) = holds_reals(p.output) ? blend_reals : blend_integers;
  void (*compute)(const Pixel *) = option(s, "mode") == MODE_NEAREST ? take_nearest : blend;
  for (; p.start < p.output->count; p.batch++) {
    for (Extent y = 0; y < p.output->extents[1]; y++) {
      p.y = sample_at(height, y);
      for (Extent x = 0; x < p.output->extents[2]; x++) {
        p.x = sample_at(width, x);
        compute(&p);
        p.start += p.channels;
      }
    }
  }
}

const Routine resize_routines[] = {{"RESIZE", run_resize}, {0}};
