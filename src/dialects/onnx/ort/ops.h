// What every file of ONNX Runtime's own operators includes.
//
// These operators have no standard, so each row is the runtime's schema, and each function says
// what the CPU provider's kernel takes. They are guests, which only the target `ort` checks.
#ifndef NNVET_DIALECTS_ONNX_ORT_OPS_H
#define NNVET_DIALECTS_ONNX_ORT_OPS_H

#include "dialects/onnx/shared.h"

#define LAYER_FLOATS (F32 | F16 | BF16)
#define MICROSOFT(bare) .name = "com.microsoft." bare, .domain = &microsoft_domain, .guest = true
#define NCHWC(bare) .name = "com.microsoft.nchwc." bare, .domain = &nchwc_domain, .guest = true
// The standard had it on trial until opset 10.
#define EXPERIMENTAL(bare)                                                                         \
  .name = (bare), .guest = true, .removed_in = 10, .ignores_extra_inputs = true

extern const Domain microsoft_domain;
extern const Domain nchwc_domain;

// Rows and checks that many of them share (common.c).

extern const TypeRow layer_floats[];
extern const TypeRow plain_floats[];
extern const TypeRow signed_or_unsigned_bytes[];

static inline bool is_given(Check *c, const char *name) { return tensor(c, name).present; }
// Each of the next three reports `absent`. `user` names the operand or attribute that needs it.
void expect_given(Check *c, const char *name, bool needed, const char *user);
void expect_together(Check *c, const char *first, const char *second);
// Also refuses the operand where it is not needed.
void expect_given_just_if(Check *c, const char *name, bool needed, const char *user);
// Reports `attr-missing` for an attribute that the schema leaves optional.
void expect_set(Check *c, const char *name);
// Both report `unsupported-option`, for what only another provider implements.
void expect_left_out(Check *c, const char *name);
void expect_preset(Check *c, const char *name, int64_t preset);

// Reports `operand-shape`.
Shape expect_sizes_of(Check *c, const char *name, Shape expected);
// Reports the rule unless the operand has one of two shapes.
void expect_either_shape(Check *c, const char *rule, const char *name, Shape first, Shape second);
// A flag: whether two shapes are the same.
Dim is_same_shape(Shape a, Shape b);
// Reports `parameter-shape` unless it is a vector of that length.
void expect_parameter_list(Check *c, const char *name, Dim count);
// Reports `scalar` unless each is absent, a scalar or a list of one element.
void expect_per_tensor(Check *c, const char *const *names);
// Reads such an input.
Dim count_input(Check *c, const char *name);
// Reports `attr` if the node sets a float attribute below 0.
void expect_not_negative(Check *c, const char *name);
// Reports `attr` unless it is a power of two, and at least 16.
Dim block_size_of(Check *c);
// Reports `attr` unless the number is one of those whose bits the mask has.
Dim attr_among(Check *c, const char *name, uint32_t mask, const char *listed);

// Attention (attention.c).

// Scores gives the sizes of the products of queries and keys.
typedef struct {
  Dim batch;
  Dim heads;
  Dim sequence;
  Dim total; // of the past keys and the new ones
} Scores;

void expect_attention_bias(Check *c, Scores scores);

// Requests of different lengths in one list of tokens (linear_attention.c).

enum { MOST_CAPTURED = 8 };
// Counts the requests that the running sums of their lengths describe. Each has `least` tokens or
// more, and together they have `tokens`.
Dim request_count(Check *c, const char *sums, Dim tokens, int64_t least);
// Checks capture_count, and returns how many steps of each request are kept.
Dim captured_steps(Check *c, Dim batch);

// Reports `scalar` and `absent` where the loader takes nothing but a scalar (quantized.c).
void expect_true_scalars(Check *c, const char *const *names);

// Checks the attributes that fuse an activation into a convolution (convolution.c).
void expect_fused_activation(Check *c);

// Each family's file lists its operators, ending in NULL.
extern const Op *const ort_activation_ops[];
extern const Op *const ort_attention_ops[];
extern const Op *const ort_multi_head_ops[];
extern const Op *const ort_grouped_attention_ops[];
extern const Op *const ort_rotary_ops[];
extern const Op *const ort_linear_attention_ops[];
extern const Op *const ort_normalization_ops[];
extern const Op *const ort_mixing_ops[];
extern const Op *const ort_matrix_ops[];
extern const Op *const ort_blocks_ops[];
extern const Op *const ort_experts_ops[];
extern const Op *const ort_quantized_ops[];
extern const Op *const ort_convolution_ops[];
extern const Op *const ort_nchwc_ops[];
extern const Op *const ort_recurrent_ops[];
extern const Op *const ort_tensors_ops[];
extern const Op *const ort_tokens_ops[];
extern const Op *const ort_search_ops[];

#endif
