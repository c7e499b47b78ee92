// What the files of TFLite Micro's kernels share.
#ifndef NNVET_TARGETS_TFLM_KERNELS_H
#define NNVET_TARGETS_TFLM_KERNELS_H

#include "dialects/tflite/ops.h"
#include "ops/history.h"
#include "ops/target.h"

// A kernel's copy of a shape has room for so many dimensions.
enum { LARGEST_RANK = 6 };

// Each family's list.
extern const Kernel tflm_unary_kernels[];
extern const Kernel tflm_binary_kernels[];
extern const Kernel tflm_layer_kernels[];
extern const Kernel tflm_recurrent_kernels[];
extern const Kernel tflm_reshaping_kernels[];
extern const Kernel tflm_slicing_kernels[];
extern const Kernel tflm_reduction_kernels[];
extern const Kernel tflm_control_kernels[];
extern const Kernel tflm_custom_kernels[];

// Passes over any other node. `first_npu` starts as NULL, and keeps the NPU of the first such node.
// The gate leaves this out (ethos.c).
void check_ethos_node(Checker *checker, Place place, const char **first_npu);

// The target's own rules, and what it makes of the others (rules.c).
extern const Rule tflm_rules[];
extern const Override tflm_overrides[];

// Most kernels meet a type only when they run, and trust the result's shape. These are for those
// that look at one, the other or both while tensors are allocated.
extern const Override tflm_checks_types[];
extern const Override tflm_checks_shape[];
extern const Override tflm_checks_types_and_shape[];
// For those that check types, and have `resizes_results`.
extern const Override tflm_resizes[];

// What the interpreter asks of a file, and of every node (interpreter.c).
void tflm_check_model(Checker *checker);
void tflm_check_node(Check *c);

// Rows for an operator with one type variable.
#define ONLY(set) LIST(TypeRow, {.t = (set)})

// Declared shapes that are stale but harmless (shapes.c). Each of these warns of `stale-shape` for
// those, and leaves the others to `result-shape`.

typedef bool Harmless(Shape declared, Shape actual);
void tolerate_shapes(Check *c, Harmless *harmless);
bool same_element_count(Shape declared, Shape actual);
// The kernel writes its elements in a row, so any shape of the right size will do.
void writes_in_order(Check *c);
// The kernel aligns shapes at their last dimension, so leading 1s make no difference.
void aligns_last_axes(Check *c);

// For kernels with `resizes_results`, whose result is "output".

void refuse_declared_shape(Check *c, const char *rule);
// Both report `declared-size` for an output of the graph that is declared too small, and
// `declared-rank` unless the new sizes have room, or unless there are four, for a kernel that
// leaves the rank as it is.
void resizes_in_place(Check *c);
void resizes_image(Check *c);

// Other limits that kernels have in common (limits.c).

// Reports `hybrid`.
void refuse_hybrid(Check *c, Tensor activations, Tensor weights);
// Reports `uncalled-scratch`.
void needs_scratch(Check *c);
// Reports `rank-overrun`.
void expect_room_for_rank(Check *c, Shape shape, int32_t most);
// Reports `pad-value` for a result of these types that gets padding.
void expect_zero_padding(Check *c, TypeSet affected);
// Reports `first-scale` if its scales or zero points vary from channel to channel.
void expect_uniform_scale(Check *c, Tensor t);
// Reports `multiplier` unless a sum of numbers in steps of `step` can be rescaled to the result.
void expect_summable(Check *c, double step, Tensor result);

// What TensorFlow Lite Micro's older revisions lack (history.c).

extern const History tflm_history;

#endif
