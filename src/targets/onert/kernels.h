// What the files of onert's kernels share.
#ifndef NNVET_TARGETS_ONERT_KERNELS_H
#define NNVET_TARGETS_ONERT_KERNELS_H

#include "dialects/tflite/window.h"
#include "ops/target.h"

// Most kernels have four nested loops, and hold a shape in an array of six sizes.
enum { USUAL_LOOPS = 4, LARGEST_INLINE_RANK = 6 };

// Each family's list.
extern const Kernel onert_unary_kernels[];
extern const Kernel onert_binary_kernels[];
extern const Kernel onert_layer_kernels[];
extern const Kernel onert_reshaping_kernels[];
extern const Kernel onert_slicing_kernels[];
extern const Kernel onert_spatial_kernels[];
extern const Kernel onert_reduction_kernels[];
extern const Kernel onert_control_kernels[];
extern const Kernel onert_circle_kernels[];

// The target's own rules, and what it makes of the others (rules.c).
extern const Rule onert_rules[];
extern const Override onert_overrides[];

// What the loader asks of tensors, and of every node (loader.c).
void onert_check_model(Checker *checker);
void onert_check_loading(Check *c);

// Rows for an operator with one type variable.
#define ONLY(set) LIST(TypeRow, {.t = (set)})

// For kernels with nothing else to say about effects: when they refuse a type.
extern const Override types_refused_at_load[];
extern const Override types_refused_at_prepare[];
extern const Override types_refused_at_invoke[];

// Shapes (shapes.c). onert infers them when it prepares a model. A tensor whose shape rests on
// another's contents is dynamic, and so is all that follows from it: those are sized while the
// model runs, and most checks of shapes are skipped for them.

// Marks a value whose shape onert learns only while it runs.
enum { SIZED_LATE = 1 };

bool is_dynamic(Check *c, Tensor t);
bool has_dynamic_input(Check *c);
// Makes the node's results dynamic.
void size_late(Check *c);
// Does so unless that operand is a constant.
void size_by(Check *c, const char *name);
// For an operand that may be computed only if `resized`. Reports `constant`.
void expect_constant_unless(Check *c, const char *name, bool resized);
// Any dynamic input makes the result dynamic, but some kernels allocate it only if one of their
// first inputs is. Reports `dynamic-shape`.
void expect_resized_by_first(Check *c, uint32_t count);
// For operators whose shapes onert cannot infer. Both report `fixed-shape` and `dynamic-shape`.
void keep_declared_shapes(Check *c);
// The kernel writes its elements in a row, so any shape of the right size will do.
void keep_declared_sizes(Check *c);
// Reports `unsupported-rank`, unless the node's shapes are dynamic.
void expect_static_rank(Check *c, Shape shape, Range allowed);
// Reports `rank-overrun` for a kernel that has loops for `most` dimensions and does not look.
void expect_loops_for(Check *c, Shape shape, int32_t most);
// The same for one that loops over the last four dimensions, so that others may be 1.
void expect_four_loops_do(Check *c, Shape shape);
// Warns of `open-output` and `read-output`.
void check_outputs_of_model(Check *c);
// Reports `no-elements`.
void expect_elements(Check *c, Tensor t);

// All three report `wrong-padding` (padding.c).
void check_late_convolution_padding(Check *c, Window rows);
// For kernels that work it out once, when the model is prepared. Also reports `fixed-shape`.
void check_early_padding(Check *c, Window rows, Window columns);
void check_pool_padding(Check *c, Window rows, Window columns);

// Other limits that kernels have in common (limits.c).

// Reports `window` where LiteRT would only give an empty result. Some kernels take none at all.
void expect_window_fits(Check *c, Window rows, Window columns, bool takes_empty);
// Reports `no-cpu-kernel`.
void refuse_on_cpu(Check *c);
// Reports `unsupported-option` for a fused activation that is no clamp.
void expect_clamp(Check *c);
// Reports `read-as-int32` for wider numbers, unless there is just one.
void expect_narrow(Check *c, const char *name);
// The number of scales as stored, which the loader does not compare with the shape.
uint32_t stored_scale_count(Tensor t);
// Both report `same-quantization`.
void expect_as_many_scales(Check *c, Tensor t, Tensor like);
void expect_equal_parameters(Check *c, Tensor t, Tensor like);
// Reports `first-scale` if its scales or zero points vary from channel to channel.
void expect_one_scale(Check *c, Tensor t);
// For a kernel that compares only the first scale and zero point of each.
void expect_first_parameters(Check *c, Tensor t, Tensor like);

#endif
