// What every file of ONNX operators includes.
//
// An operator is written once. Its operand rows, keys and type rows hold `since` or `before` an
// opset, and the type rows that hold add up. An operand or a key of another opset reads as absent.
#ifndef NNVET_DIALECTS_ONNX_OPS_H
#define NNVET_DIALECTS_ONNX_OPS_H

#include "check/check.h"
#include "check/real.h"
#include "dialects/onnx/dialect.h"

#define FLOATS (F16 | F32 | F64)
#define SIGNED (I8 | I16 | I32 | I64)
#define UNSIGNED (U8 | U16 | U32 | U64)
#define WIDE_INTS (I32 | I64 | U32 | U64)
#define NUMBERS (FLOATS | SIGNED | UNSIGNED)
#define CLASSIC_TYPES (NUMBERS | BOOL | STRING | C64 | C128)
#define FLOAT8S (F8E4M3 | F8E4M3FNUZ | F8E5M2 | F8E5M2FNUZ)
#define ONNX_TYPES                                                                                 \
  (CLASSIC_TYPES | BF16 | FLOAT8S | I4 | U4 | F4E2M1 | F8E8M0 | I2 | U2 | F6E2M3 | F6E3M2)

// It may be given as "", or be left off the end.
#define OPTIONAL .optional = true, .trailing = true

// clang-format off
// Opset 1 had this hint for reusing memory on many operators.
#define CONSUMED_INPUTS(gone) {"consumed_inputs", FIELD_LONGS, .before = (gone)}
// clang-format on

static inline int32_t opset(Check *c) { return checked_node(c)->opcode->version; }

// Shared by several families (common.c).

// Integers that are an attribute in old opsets, and an input of the same name in new ones. The list
// is empty if the node gives neither.
Ints attr_or_input(Check *c, const char *name);
bool has_attr_or_input(Check *c, const char *name);
// The one element of an integer input, of any rank. Reports `scalar`. `absent` stands in for none.
Dim scalar_input(Check *c, const char *name, Dim absent);
// Reports `scalar` unless the operand is absent or has one element.
void expect_single(Check *c, Tensor t);
// `b` must broadcast to `a` without changing it. Reports `broadcast`.
void expect_broadcasts_to(Check *c, Shape b, Shape a);

// Each family's file lists its operators, ending in NULL.
extern const Op *const onnx_arithmetic_ops[];
extern const Op *const onnx_generation_ops[];
extern const Op *const onnx_control_ops[];

#endif
