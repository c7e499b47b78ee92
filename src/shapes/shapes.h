// Shape arithmetic exists here once, for every dialect and target. A function that reports a rule
// names it. The others only compute, and leave the wording to the operator.
#ifndef NNVET_SHAPES_SHAPES_H
#define NNVET_SHAPES_SHAPES_H

#include "check/vocabulary.h"

// Making shapes (making.c).

// Joins the dimensions of two shapes.
Shape followed_by(Check *c, Shape front, Shape back);
// The axis is not negative. If it is unknown, so is every dimension of the result.
Shape with_dim(Check *c, Shape shape, Dim axis, Dim size);
Shape with_last_dim(Check *c, Shape shape, Dim size);
Shape with_axis_inserted(Check *c, Shape shape, Dim axis, Dim size);
Shape with_axis_removed(Check *c, Shape shape, Dim axis);
// Gives the slices that indices pick along one axis. Both shapes start with the same batch axes.
Shape gathered_shape(Check *c, Shape data, Dim axis, Shape indices, Dim batch_axes);
// Gives the slices that are left when each row of indices fixes so many of the first axes.
Shape addressed_shape(Check *c, Shape data, Shape indices, Dim fixed_axes);
// Gives the first shape where the flag is set, and the second elsewhere.
Shape chosen_shape(Check *c, Dim flag, Shape a, Shape b);
// Keeps what two shapes have in common.
static inline Shape common_shape(Check *c, Shape a, Shape b) {
  return chosen_shape(c, unknown(), a, b);
}

// Broadcasting (broadcast.c).

// Returns the size that broadcasting lines up at a place, of which the last is 1.
Dim dim_from_end(Shape shape, int32_t place);
// Gives the size that two others broadcast to, provided that they do.
Dim broadcast_dim(Dim a, Dim b);
// Both are flags. By the first, the size is the other or 1; by the second, either may be 1.
Dim stretches_to(Dim size, Dim other);
Dim can_broadcast(Dim a, Dim b);
// Whether it is proved that repeating `from` does not give `to`, as `violated` says.
bool cannot_broadcast_to(Check *c, const char *rule, Shape from, Shape to);
// Broadcasts as NumPy does. Reports `broadcast`.
Shape broadcast(Check *c, Shape a, Shape b);
// Does the same for all but the last two dimensions, which both must have.
Shape broadcast_batches(Check *c, Shape a, Shape b);
// Finds the element of `from` that repeating it puts at an index of `to`. All sizes are positive.
size_t repeated_index(Shape from, Shape to, size_t index);

// Reshaping (reshape.c).

// Stands for what remains, in a list of sizes.
enum { OPEN_SIZE = -1 };

// Count is an element count, or what is known of it.
typedef struct {
  Dim factor;
  bool is_multiple; // sizes that are not known multiply the factor
} Count;

typedef struct {
  Shape shape; // unknown after a misfit
  bool misfit;
  Count from; // both are set only after a misfit
  Count to;
} Reshape;

// Fits the elements of `x` into a new shape, and fills in a size that is open or unknown. Each bit
// of `copied` marks an axis whose new size was copied from the same axis of `x`. The caller
// reports a misfit under `rule`.
Reshape solve_reshape(Check *c, const char *rule, Shape x, Shape requested, uint32_t copied);
// Returns "a multiple of " or "", to stand before the factor in a message.
const char *count_prefix(Count count);

// Joining and splitting (joining.c).

// Returns the rank that all operands of a variadic row have. Reports `rank`.
Dim common_rank(Check *c, const char *name);
enum { NO_AXIS = -1 };
// Adds up their sizes along `axis`. The others must agree. Reports `shapes`.
Shape joined_shape(Check *c, const char *name, Dim axis_count, Dim axis);

typedef struct {
  Dim sum; // of the parts other than an open one
  Dim rest;
  bool has_open;
  Dim fits; // a flag
} Split;

// Holds the sizes of parts, of which one may be open, against the size of the whole.
Split solve_split(Ints parts, Dim whole);
// Returns a size from a list, or `rest` for an open one.
Dim size_or_rest(Dim size, Dim rest);

// Axes (axes.c). Those that take a Check and a number or a list report `axis`.

typedef struct {
  uint32_t bits;
  bool known; // there are no others
} AxisSet;

// Returns the axis counted from the front, if it is in [-count, count).
Dim expect_axis(Check *c, Dim axis, Dim count);
static inline bool has_axis(AxisSet axes, int64_t axis) { return axes.bits >> axis & 1; }
// Returns whether the set had it already. An unknown or negative axis makes the set unknown.
bool add_axis(AxisSet *axes, Dim axis);
// Counts the axes of a set, if it is known.
Dim count_axes(AxisSet axes);
// Both collect the axes that a list names, out of so many. The second refuses a repeat.
AxisSet axis_set(Check *c, Ints listed, Dim count);
AxisSet distinct_axes(Check *c, Ints listed, Dim count);
AxisSet axes_of_size_one(Shape shape);
// The first drops those axes, and the second gives each the size 1.
Shape without_axes(Check *c, Shape shape, AxisSet axes);
Shape with_axes_collapsed(Check *c, Shape shape, AxisSet axes);
// Lists so many axes, from the last to the first.
Ints reversed_axes(Check *c, Dim count);
// Reorders the axes. Also reports `perm-length` and `permutation`.
Shape permute(Check *c, Shape shape, Ints axes);

// Slices, ranges, windows and spectra (steps.c).

// Counts a negative index from the end of `size`, and keeps it within the bounds. `most` is tested
// first, which matters only for an empty axis.
Dim index_within(Dim index, Dim size, Dim least, Dim most);
// Counts how many of first, first + step and so on come before `stop`. The step has either sign.
Dim step_count(Dim first, Dim stop, Dim step);

// Run lists the indices that are taken along one axis.
typedef struct {
  Dim first;
  Dim step;
  Dim count;
} Run;

static inline Run run_of(Dim first, Dim count) { return (Run){first, number(1), count}; }

// Measures the extent that a dilated window covers.
Dim window_span(Dim size, Dim dilation);
// Counts how often a window fits in an input that is already padded. Zero or less if it never does.
Dim window_positions(Dim padded_input, Dim span, Dim stride);
// Measures the extent that a window covers in so many positions.
Dim window_cover(Dim positions, Dim span, Dim stride);

// Counts the frequency bins that a Fourier transform keeps of a real signal.
Dim real_spectrum_bins(Dim signal_length);
// Returns the size, or an unknown after a finding.
Dim expect_power_of_two(Check *c, const char *rule, Dim size);

#endif
