// Folds small integer tensors, which are mostly sizes, so that computed shapes are known.
//
// Each fold_* function gives its contents to the result of that name, whose type and shape have
// been inferred. It does nothing unless that has at most MAX_RANK integers or booleans.
#ifndef NNVET_SHAPES_CONTENTS_H
#define NNVET_SHAPES_CONTENTS_H

#include "shapes/shapes.h"

typedef Dim Transform(Dim a);
typedef Dim Combine(Dim a, Dim b);

// Reads the elements of a small tensor. Those of a large one are unknown.
Ints small_ints(Check *c, Tensor t);

// Keeps the elements in their order.
void fold_copy(Check *c, const char *result, Tensor source);
void fold_each(Check *c, const char *result, Tensor source, Transform *transform);
// Converts the elements to the type of the result. Stored floats are cut towards zero.
void fold_cast(Check *c, const char *result, Tensor source);
// Repeats the elements along each axis, as broadcasting and tiling do.
void fold_repetition(Check *c, const char *result, Tensor source);
// Combines the first `count` inputs of the node, broadcast to the result. `of_reals` does so
// for floats, and may be NULL.
void fold_inputs(Check *c, const char *result, uint32_t count, Combine *combine, Combine *of_reals);
void fold_choice(Check *c, const char *result, Tensor condition, Tensor if_set, Tensor if_clear);
// Combines all elements into one.
void fold_reduction(Check *c, const char *result, Tensor source, Combine *combine);
// Counts on from `first`.
void fold_sequence(Check *c, const char *result, Dim first, Dim step);
void fold_sizes(Check *c, const char *result, Shape shape);
// Joins or stacks the operands of a variadic row along an axis of the result.
void fold_join(Check *c, const char *result, const char *parts, Dim axis);
// Picks slices along an axis. A negative index counts from the end.
void fold_gather(Check *c, const char *result, Tensor source, Dim axis, Tensor indices);
void fold_permutation(Check *c, const char *result, Tensor source, Ints order);

// A slice starts from this list, calls `take_along` for each axis, and ends in `infer_contents`.
DimList contents_of(Check *c, Tensor t);
// Keeps the elements that a run takes along an axis. The axes after it have the sizes of `source`.
void take_along(DimList *items, Shape source, Dim axis, Run run);

// Floats that follow from sizes (fractions.c). These take and give multiples of 1 / REAL_UNIT.

Ints small_reals(Check *c, Tensor t);
// Gives an unknown for a number that a float holds only roughly.
Dim exact_real(Dim a);
Dim real_of_integer(Dim a);
// Cuts towards zero.
Dim integer_of_real(Dim a);
Dim real_floor(Dim a);
Dim real_ceiling(Dim a);
Dim real_sum(Dim a, Dim b);
Dim real_difference(Dim a, Dim b);
Dim real_product(Dim a, Dim b);
Dim real_quotient(Dim a, Dim b);
// Multiplies a plain size by a stored float, and rounds down.
Dim scaled_down(Dim size, double scale);

// The extremes of longer integer tensors (extremes.c).

// The result has each element of the source; or, with the second, some of them.
void pass_extremes(Check *c, Tensor result, Tensor source);
void pass_bounds(Check *c, Tensor result, Tensor source);
void count_extremes(Check *c, Tensor result, Dim first, Dim step);
// Combines the node's two inputs by a function that is monotonic in each.
void combine_extremes(Check *c, const char *name, Combine *combine);
// Checks rows of coordinates that follow the sizes, and are too many to follow one by one. `bounds`
// starts at the first axis that they address. If it `wraps`, a negative one counts from the end.
void expect_computed_coordinates(Check *c, const char *rule, Tensor indices, Shape bounds,
                                 bool wraps);
// Goes by the elements, or else by the extremes. Returns false after a finding.
bool expect_indices_between(Check *c, const char *rule, Tensor indices, Dim least, Dim most);

#endif
