// The parts of the ort target.
#ifndef NNVET_TARGETS_ORT_ORT_H
#define NNVET_TARGETS_ORT_ORT_H

#include "check/overlay.h"
#include "dialects/onnx/ops.h"
#include "targets/ort/tables.h"

// The modes of Resize and GridSample.
enum { NEAREST, LINEAR, CUBIC };

// What its kernels refuse beyond their types (kernels/).

extern const Kernel ort_kernel_limits[];
extern const Kernel ort_window_kernels[];
extern const Kernel ort_quantized_kernels[];
extern const Kernel ort_attention_kernels[];
extern const Kernel ort_ml_kernels[];
// Reports `unsupported-option` for an attribute that the standard lets a node leave out.
void expect_filled_attr(Check *c, const char *name);
// Reports `unsupported-type`, where no kernel takes two types and the function's body multiplies
// one by the other.
void expect_one_type(Check *c, const char *name, const char *like);
// Reports `scalar` unless each of these inputs has one element, in at most one axis.
void expect_each_single(Check *c, const char *const *names);
// Reports `empty-input`, for a kernel that counts its inputs and so takes an empty name for one.
void expect_left_off(Check *c, const char *name, uint32_t position);

// Whether it has each operator (operators.c).

void ort_check_node(Check *c);
bool ort_report_unchecked(Checker *checker, const Node *node, uint32_t graph, uint32_t index);
// The loader casts f16 for a kernel that takes f32.
static inline TypeSet with_casts(TypeSet taken) { return taken | (taken & F32 ? F16 : 0); }
// Those of its main input, in any opset.
TypeSet ort_runnable_types(const Op *op);
// Those that the newest release takes for one operand, if the others stay as they are.
TypeSet ort_types_for(Check *c, const TypeCell *cell);
// Not present if the node lacks that operand.
Tensor cell_operand(Check *c, const TypeCell *cell);

// What each release has (history.c, releases.c).

extern const History ort_history;
extern const Timeline ort_own_timelines[];
// Returns the newest if the user names none.
Release ort_asked_release(const Checker *checker);
// For what has been seen in the newest release, and may not hold in older ones.
bool ort_is_newest(const Checker *checker);
void ort_check_stamps(Checker *checker);
// Whether any release takes the operator's opset.
bool ort_has_opset(const Opcode *opcode);
void ort_check_node_arrival(Check *c);
void ort_check_extension_arrival(Checker *checker, const Opcode *opcode, Place place);

// Follows the shapes that the loader goes by, after a stale declaration (stale_shapes.c).
void ort_follow_declarations(Check *c);

// Concat (kernels/joining.c).

extern const Rule ort_concat_rules[];
void ort_check_concat(Check *c);

#endif
