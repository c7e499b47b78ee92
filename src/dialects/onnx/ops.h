// What every file of ONNX operators includes.
//
// An operator is written once. Its operand rows, keys and type rows hold `since` or `before` an
// opset, and the type rows that hold add up. An operand or a key of another opset reads as absent.
#ifndef NNVET_DIALECTS_ONNX_OPS_H
#define NNVET_DIALECTS_ONNX_OPS_H

#include "base/real.h"
#include "dialects/onnx/dialect.h"
#include "shapes/contents.h"

#define FLOATS (F16 | F32 | F64)
#define SIGNED (I8 | I16 | I32 | I64)
#define UNSIGNED (U8 | U16 | U32 | U64)
#define WIDE_INTS (I32 | I64 | U32 | U64)
#define NUMBERS (FLOATS | SIGNED | UNSIGNED)
#define CLASSIC_TYPES (NUMBERS | BOOL | STRING | C64 | C128)
#define FLOAT8S (F8E4M3 | F8E4M3FNUZ | F8E5M2 | F8E5M2FNUZ)
#define ONNX_TYPES                                                                                 \
  (CLASSIC_TYPES | BF16 | FLOAT8S | I4 | U4 | F4E2M1 | F8E8M0 | I2 | U2 | F6E2M3 | F6E3M2)

#define ANY_OPTIONAL (OPTIONAL_TENSOR | OPTIONAL_SEQUENCE)
#define FLAG BETWEEN(0, 1)

// It may be given as "", or be left off the end.
#define OPTIONAL .optional = true, .trailing = true

// clang-format off
// Opset 1 had this hint for reusing memory on many operators.
#define CONSUMED_INPUTS(gone) {"consumed_inputs", FIELD_LONGS, .before = (gone)}
// The types of fewer than 8 bits, and the scale that goes with them.
#define NARROW_TYPE_ROWS \
  {I4 | U4, .since = 21}, {F4E2M1, .since = 23}, {F8E8M0, .since = 24}, {I2 | U2, .since = 25}
// clang-format on

// Before it, Cast names its type in words.
enum { FIRST_NUMBERED_CAST = 6 };
// Before it, attributes say how operands broadcast.
enum { FIRST_NUMPY_OPSET = 7 };

// Returns the opset of the default domain whose conventions hold for the node. In another domain
// that is the newest, whatever the node's own version.
int32_t opset(Check *c);

// Type rows (types.c).

extern const TypeRow floats_until_13[];
extern const TypeRow floats_until_22[];
extern const TypeRow floats_with_bf16[];
extern const TypeRow numbers_until_13[];
extern const TypeRow classic_until_13[];
extern const TypeRow classic_until_28[];
extern const TypeRow classic_with_bf16[];
extern const TypeRow any_with_float8_in_19[];
extern const TypeRow any_with_float8_in_21[];

// Operands and attributes (common.c).

extern const Operand x_row[];
extern const Operand y_row[];
extern const Operand data_row[];
extern const Operand input_row[];
extern const Operand output_row[];
extern const Field consumed_inputs[];
extern const Field gelu_keys[];

// Gives Y the shape of X.
void same_shape(Check *c);

// The one of these lists that the node sets, or NULL. Reports `alternatives`.
const char *one_attribute_of(Check *c, const char *const *names);

// Integers that are an attribute in old opsets, and an input of the same name in new ones. The list
// is empty if the node gives neither.
Ints attr_or_input(Check *c, const char *name);
bool has_attr_or_input(Check *c, const char *name);
// The one element of an integer input, of any rank. Reports `scalar`. `absent` stands in for none.
Dim scalar_input(Check *c, const char *name, Dim absent);
// The same for an input of any number type.
Dim whole_input(Check *c, const char *name);
// Reports `scalar` unless the operand is absent or has one element.
void expect_single(Check *c, Tensor t);
// Also reports `rank` if that element is in a list, where the standard's checker refuses one.
void expect_scalar(Check *c, Tensor t);
// Reads a flag. One other than 0 or 1 is unknown, since the checker and ONNX Runtime differ on it.
Dim strict_flag(Check *c, const char *name);
// Whether an initializer or a Constant gives the contents, so that the checker reads them.
bool is_stored(Check *c, Tensor t);
// Whether the file alone decides its sizes, so that a loader knows them before it is fed.
bool has_fixed_shape(Check *c, Tensor t);
// The checker takes lists of one element for these inputs, unless it can read them all.
void expect_scalars_if_stored(Check *c, const char *const *names);
// Gives a result the type that an attribute names. Reports `attr` if that names none.
void infer_stated_type(Check *c, const char *result, const char *attribute);
// Reports the rule if the node sets a float attribute to 0 or less.
void expect_positive(Check *c, const char *rule, const char *name);
// `b` must broadcast to `a` without changing it. Reports `broadcast`.
void expect_broadcasts_to(Check *c, Shape b, Shape a);

// A parameter for the whole tensor, or for each of so many channels. Reports `parameter-shape`.
void expect_single_or_vector(Check *c, Tensor t, Dim count);
// Like expect_shape(), but each size is the better known of the two.
Shape merged(Check *c, const char *rule, Shape actual, Shape expected);
// Reports `value` and `split-sizes` unless the parts add up to `size` (layout.c).
void expect_parts(Check *c, Ints parts, Dim size);

// Axes in the order of a list (axes.c).

typedef struct {
  uint8_t items[MAX_RANK];
  int32_t count; // 0 unless they are known
  bool known;
} AxisList;

// The distinct axes of a list with so many entries, or the first so many if `listed` is NULL.
// Reports `axis`.
AxisList listed_axes(Check *c, const Ints *listed, Dim entries, Dim count);
// The sizes of `x`, or as many unknown ones if the axes are.
DimList sizes_to_change(Shape x, const AxisList *axes);

// Those of a recurrent layer, ending in NULL (recurrent.c).
extern const char *const activation_names[];

// The attribute that a Constant node sets. NULL if there is none, or if several break the rule.
const char *value_attribute(Check *c, const char *rule);

// Each family's file lists its operators, ending in NULL.
extern const Op *const onnx_arithmetic_ops[];
extern const Op *const onnx_unary_ops[];
extern const Op *const onnx_conversion_ops[];
extern const Op *const onnx_quantization_ops[];
extern const Op *const onnx_generation_ops[];
extern const Op *const onnx_reduction_ops[];
extern const Op *const onnx_reshaping_ops[];
extern const Op *const onnx_layout_ops[];
extern const Op *const onnx_slicing_ops[];
extern const Op *const onnx_indexing_ops[];
extern const Op *const onnx_convolution_ops[];
extern const Op *const onnx_pooling_ops[];
extern const Op *const onnx_resizing_ops[];
extern const Op *const onnx_image_ops[];
extern const Op *const onnx_signal_ops[];
extern const Op *const onnx_strings_ops[];
extern const Op *const onnx_matrix_ops[];
extern const Op *const onnx_einsum_ops[];
extern const Op *const onnx_normalization_ops[];
extern const Op *const onnx_losses_ops[];
extern const Op *const onnx_recurrent_ops[];
extern const Op *const onnx_attention_ops[];
extern const Op *const onnx_control_ops[];
extern const Op *const onnx_loops_ops[];
extern const Op *const onnx_sequence_ops[];
extern const Op *const onnx_ml_ops[];
extern const Op *const onnx_trees_ops[];

#endif
