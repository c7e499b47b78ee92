// What the files of Glow's two loaders share.
#ifndef NNVET_TARGETS_GLOW_GLOW_H
#define NNVET_TARGETS_GLOW_GLOW_H

#include "findings/finding.h"
#include "ops/target.h"
#include "shapes/contents.h"

#define GLOW_EVIDENCE "built from reading alone; no package has it to test against"
#define GLOW_ONNX_TYPES (F32 | F16 | BF16 | I8 | U8 | I16 | I32 | I64 | BOOL)
#define GLOW_TFLITE_TYPES (F32 | F16 | I8 | U8 | I16 | I32 | I64 | BOOL)

extern const Rule glow_rules[];

// Which values a loader has no constant for (constants.c).

enum { VARYING = 1 };
void mark_results_varying(Check *c, bool varying);
// Reports `constant`, with the nodes that compute the operand.
void expect_known_at_load(Check *c, const char *name);

// The shapes that Glow's types can have (shapes.c). Both report `tensor/rank` and `tensor/empty`.

void check_source_shape(Checker *checker, Place place, Shape shape);
// A fault that the node inherits has been reported where it starts.
void check_result_shapes(Check *c);

// Options and inputs (options.c). Each passes one that is unknown.

// Reports `ignored-option` unless it has the value that Glow assumes.
void expect_assumed(Check *c, const char *name, int64_t assumed);
// Reports `unsupported-option` unless it has the one value that Glow takes, given in words.
void expect_option(Check *c, const char *name, int64_t taken, const char *words);
// Reports `missing-attr` unless the node sets it.
void expect_attr_set(Check *c, const char *name);
// Reports `absent` if the node lists an input, but as "".
void expect_no_gap(Check *c, const char *name, uint32_t position);

extern const Kernel glow_onnx_window_kernels[];
extern const Kernel glow_onnx_math_kernels[];
extern const Kernel glow_onnx_layout_kernels[];
extern const Kernel glow_onnx_resizing_kernels[];
extern const Kernel glow_onnx_control_kernels[];
void check_glow_onnx_model(Checker *checker);

extern const Kernel glow_tflite_layer_kernels[];
extern const Kernel glow_tflite_math_kernels[];
extern const Kernel glow_tflite_layout_kernels[];
// For a node whose results Glow gives the type of an input (tflite_tensors.c).
void expect_inherited_quantization(Check *c, const char *name);
// Does so for the input that is called "input".
void keeps_quantization(Check *c);
void check_glow_tflite_operands(Check *c);
void check_glow_tflite_model(Checker *checker);

#endif
