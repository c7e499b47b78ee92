// Features that only LiteRT's history asks about, and their remedies.
#ifndef NNVET_TARGETS_LITERT_USAGES_H
#define NNVET_TARGETS_LITERT_USAGES_H

#include "targets/usages.h"

#define FLOAT8 (F8E4M3 | F8E5M2)

#define PER_CHANNEL_HELP                                                                           \
  "convert with converter._experimental_disable_per_channel = True, or use a newer runtime"
#define HYBRID_HELP                                                                                \
  "convert with a representative dataset, or without converter.optimizations, or use a newer "     \
  "runtime"
#define FLOAT16_HELP                                                                               \
  "convert without tf.float16 in target_spec.supported_types, or use a newer runtime"
#define SPARSE_HELP "convert without Optimize.EXPERIMENTAL_SPARSITY, or use a newer runtime"
#define PADDINGS_HELP "cast the paddings to int32 before converting, or use a newer runtime"
#define BLOCKS_HELP "quantize the weights per channel, or use a newer runtime"
#define SAME_SCALE_HELP "quantize the result like the input, or use a newer runtime"
#define CHANNELS_HELP "pass one channel at a time, or use a newer runtime"
#define RANK_HELP "reshape the operands to fewer dimensions, or use a newer runtime"

// Some input's shape differs from the first's by more than leading ones.
bool broadcasts(Check *c);
// Beyond what the fast loop of ADD and MUL covers, which is one run of axes for each input.
bool broadcasts_irregularly(Check *c);
// The same for int8, and any broadcasting for other types.
bool broadcasts_slowly(Check *c);
// The first two inputs differ in shape, if only by leading ones.
bool has_other_shapes(Check *c);
// POW has a loop of its own for a single exponent.
bool broadcasts_exponents(Check *c);
// These three ask about the first input.
bool is_quantized(Check *c);
bool is_unquantized(Check *c);
bool has_three_dimensions(Check *c);
// These three ask about the second input.
bool has_negative_axis(Check *c);
bool pads(Check *c);
bool has_scalar_ids(Check *c);
// These two ask about any input or result.
bool has_channel_operand(Check *c);
bool has_free_scales(Check *c); // one that is no power of two

bool has_bias(Check *c);
bool has_sparse_filter(Check *c);
bool has_blockwise_weights(Check *c);
// The two inputs' scales, multiplied, reach the result's.
bool multiplies_upwards(Check *c);
// The result has another scale or zero point than the first input.
bool changes_quantization(Check *c);

// Each of these is about one operator, or one family.
bool has_fourth_input(Check *c);
bool has_narrow_bias(Check *c);
bool biases_other_channels(Check *c);
bool has_several_columns(Check *c);
bool has_several_axes(Check *c);
bool has_scalar_condition(Check *c);
bool has_scalar_indices(Check *c);
bool repeats_value(Check *c);
bool adds_sixth_axis(Check *c);

#endif
