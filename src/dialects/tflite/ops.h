// What every file of TFLite operators includes.
#ifndef NNVET_DIALECTS_TFLITE_OPS_H
#define NNVET_DIALECTS_TFLITE_OPS_H

#include "base/real.h"
#include "dialects/tflite/quantization.h"
#include "ops/op.h"
#include "shapes/contents.h"

#define TFLITE_TYPES (ANY_TYPE & ~(GGML_TYPES | MX_TYPES | FOREIGN_TYPES))

// Values of the schema's enumerations.
enum { PADDING_SAME, PADDING_VALID };
enum {
  ACTIVATION_NONE,
  ACTIVATION_RELU,
  ACTIVATION_RELU_N1_TO_1,
  ACTIVATION_RELU6,
  ACTIVATION_TANH,
  ACTIVATION_SIGN_BIT
};

// What the operators share whose one result has the shape of their input (pointwise.c).

// "input" of type T, and "output" of type T, of type U, or of whatever type the kernel makes T.
extern const Operand pointwise_input[];
extern const Operand pointwise_output[];
#define POINTWISE_OPERANDS .inputs = pointwise_input, .results = pointwise_output
extern const Operand pointwise_converted_output[];
extern const Operand pointwise_retyped_output[];

// Each of these three can be an operator's whole function.
void keep_shape(Check *c);
// Also expects parameters on both operands if their types are quantized ones.
void keep_shape_and_rescale(Check *c);
// Likewise, for kernels that refuse an int16 zero point other than 0.
void keep_shape_and_rescale_symmetric(Check *c);

// Like expect_quantized, and also reports `zero-point`.
void expect_symmetric_scale(Check *c, Tensor t);
// For an operand whose scale the kernel only multiplies by, so that any value gives a defined
// result. Reports the operator's `no-scale`.
void expect_scale_to_multiply_by(Check *c, Tensor t);

// What the operators share that combine two broadcast inputs element by element (binary.c).

// The kernels' general broadcasting loop keeps its strides in arrays of this length.
enum { LARGEST_BROADCAST_RANK = 8 };

// The types that shape computations use, and whose contents therefore flow.
#define SHAPE_TYPES (I32 | I64 | BOOL)

// "input1" and "input2" of type T, and an "output" that the kernel makes a T.
extern const Operand binary_inputs[];
extern const Operand binary_results[];
#define BINARY_OPERANDS .inputs = binary_inputs, .results = binary_results

typedef struct {
  Tensor first;
  Tensor second;
  Tensor result; // with the broadcast shape
} Binary;

// Broadcasts the inputs, and infers the result's shape.
Binary binary(Check *c);

// The types for which a kernel can do without its general loop.
typedef struct {
  TypeSet leading_ones; // if the shapes differ only by leading 1s
  TypeSet two_runs;     // if each input is repeated along at most one run of axes
} Shortcuts;

// Reports `rank` if the general loop is needed and cannot hold the shapes.
void expect_broadcast_rank(Check *c, Binary node, Shortcuts shortcuts);

// Warns of `scale-ignored` unless the operand's stored integers are its real values.
void expect_plain_integers(Check *c, Tensor t);

extern const Rule scale_ignored_rule;

// Folds a small result, unless its type may be quantized.
void combine_contents(Check *c, Binary node, Combine *combine);
// Follows floats too, and with a monotonic function the extremes of longer lists. The gate does
// not.
void combine_further(Check *c, Binary node, Combine *monotonic, Combine *of_reals);

// What the operators that only copy elements have in common (copying.c).

// Kernels that choose their loop by the size of an element take every type of 1, 2, 4 or 8 bytes.
#define WORD_TYPES (INTEGER_TYPES | BOOL | F8E4M3 | F8E5M2 | F16 | BF16 | F32 | F64 | C64)

// For one small number that a kernel reads as i32 without looking. It is the low half of a wide
// one.
#define SCALAR_READ_AS_I32 (I32 | U32 | I64 | U64)

// Reports `size` for one below -1, and `open-sizes` for a second -1. Returns false after a finding.
bool expect_sizes(Check *c, Ints sizes);

// The axis operand of a SPLIT or a SPLIT_V, counted from the front (joining.c).
Dim split_axis(Check *c, Shape x);

// What a SLICE takes along one axis (slicing.c). Reports `begin` and `size`.
Run slice_run(Check *c, Dim first, Dim size, Dim whole);

// In reshape.c.

// Solves a reshape to sizes that `expect_sizes` has passed. Reports `element-count`.
Shape reshaped(Check *c, Shape x, Ints sizes, uint32_t copied);

// Checks for operands that hold indices, counts or shapes (indexing.c).

// Reports `index` unless each of the indices lies within `size`, which must have an origin.
void expect_indices(Check *c, Tensor indices, Dim size);
// Reports `rule` unless each tuple of `width` indices lies within the first sizes of `bounds`,
// which must have an owner. A tuple may be longer than the rank; the rest of it is not checked.
void expect_coordinates(Check *c, const char *rule, Tensor indices, Dim width, Shape bounds);

// The integer in an operand of any rank. Reports `one-element` unless there is just one.
Dim expect_one_element(Check *c, Tensor t);

// The shape that an operand lists for a result, which owns it. Reports `result-size` for a size
// that no tensor can have, and leaves that size unknown.
Shape requested_shape(Check *c, Ints sizes, Tensor result);

// For kernels that address packed elements by the byte: reports `packing` unless a run of `count`
// elements, which the message calls `what`, fills whole bytes.
void expect_whole_bytes(Check *c, Tensor t, const char *what, Dim count);

// For kernels that go by the size of a constant's buffer, where the others go by its shape
// (spare_bytes.c).

// Both are called `spare-bytes`.
extern const Rule spare_bytes_copied_rule;
extern const Rule spare_bytes_refused_rule;

// How many more bytes a constant has than its type and shape need. 0 for any other operand.
int64_t spare_bytes(Tensor t);
void expect_no_spare_bytes(Check *c, Tensor t);

// Checks the layout of a string constant: a count, an offset for each string and for the end, and
// then the characters (strings.c).

bool check_string_constant(Checker *checker, uint32_t graph, ValueId id);

// Each family's file lists its operators, ending in NULL.
extern const Op *const tfl_activation_ops[];
extern const Op *const tfl_rescaling_ops[];
extern const Op *const tfl_arithmetic_ops[];
extern const Op *const tfl_comparison_ops[];
extern const Op *const tfl_unary_ops[];
extern const Op *const tfl_conversion_ops[];
extern const Op *const tfl_convolution_ops[];
extern const Op *const tfl_transposed_convolution_ops[];
extern const Op *const tfl_pooling_ops[];
extern const Op *const tfl_normalization_ops[];
extern const Op *const tfl_dense_ops[];
extern const Op *const tfl_recurrent_ops[];
extern const Op *const tfl_lstm_ops[];
extern const Op *const tfl_reshape_ops[];
extern const Op *const tfl_reshaping_ops[];
extern const Op *const tfl_joining_ops[];
extern const Op *const tfl_slicing_ops[];
extern const Op *const tfl_strided_slice_ops[];
extern const Op *const tfl_padding_ops[];
extern const Op *const tfl_spatial_ops[];
extern const Op *const tfl_gathering_ops[];
extern const Op *const tfl_scattering_ops[];
extern const Op *const tfl_reduction_ops[];
extern const Op *const tfl_searching_ops[];
extern const Op *const tfl_generation_ops[];
extern const Op *const tfl_signal_ops[];
extern const Op *const tfl_detection_ops[];
extern const Op *const tfl_stablehlo_elementwise_ops[];
extern const Op *const tfl_stablehlo_indexing_ops[];
extern const Op *const tfl_stablehlo_window_ops[];
extern const Op *const tfl_control_ops[];
extern const Op *const tfl_resources_ops[];
extern const Op *const tfl_onert_ops[];
extern const Op *const tfl_micro_stream_ops[];
extern const Op *const tfl_micro_spectrum_ops[];
extern const Op *const tfl_micro_decode_ops[];

#endif
