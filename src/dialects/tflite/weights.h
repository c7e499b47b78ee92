// What the operators that multiply by a filter and add a bias ask of those two.
#ifndef NNVET_DIALECTS_TFLITE_WEIGHTS_H
#define NNVET_DIALECTS_TFLITE_WEIGHTS_H

#include "dialects/tflite/ops.h"

typedef struct {
  Tensor input;
  Tensor filter;
  Tensor bias;
  Tensor output;
  int32_t channel_axis; // the filter's axis of output channels
} Layer;

// Where an integer kernel refuses parameters that others pass over.
typedef struct {
  bool symmetric_filter; // every zero point of the filter is 0
  bool symmetric_bias;
  bool scale_axis; // per-channel scales name the channel axis
  bool bias_scale; // with one filter scale, the bias scale follows from it
} Demands;

// For an operator whose operands are named like the fields.
Layer layer_operands(Check *c, int32_t channel_axis);
// Also reports `empty` for any dimension but the batch.
Layer convolution_operands(Check *c, int32_t channel_axis);

static inline Dim output_channels(const Layer *layer) {
  return dim(layer->filter.shape, layer->channel_axis);
}

// A float input that the kernel quantizes as it runs, to multiply it by an integer filter.
static inline bool is_hybrid(const Layer *layer) {
  return layer->input.type == F32 && (layer->filter.type & (I8 | U8 | I4 | I2));
}

// Reports `channels` unless the input's last dimension is that one of the filter.
void expect_input_channels(Check *c, const Layer *layer, int32_t filter_axis);
void expect_bias_length(Check *c, const Layer *layer);
// For 16-bit kernels. Reports `bias-type`.
void expect_declared_bias_type(Check *c, const Layer *layer);

// These three forget the filter's quantization after a finding.

// Reports `quantization` unless the filter has affine parameters.
void expect_filter_scales(Check *c, Layer *layer);
// Reports `channel-scales` unless the filter's quantized dimension is its channel axis.
void expect_scale_axis(Check *c, Layer *layer);
// Reports `channel-scales` unless the filter has a scale for each output channel.
void expect_channel_scales(Check *c, Layer *layer);

// All the quantization of a layer with an integer input.
void check_integer_layer(Check *c, Layer *layer, Demands demands);
// The values of a hybrid filter's scales and zero points.
void check_hybrid_filter(Check *c, const Layer *layer, Demands demands);

#define QUANTIZE_AGAIN "quantize the model again with the converter"

#define BIAS_LENGTH_RULE                                                                           \
  {                                                                                                \
    "bias-length", "The bias has one element for each output channel of the filter.",              \
        REFUSED_AT_ALLOCATE,                                                                       \
        .help = "give the bias one element for each output channel",                               \
        .symptom = "NumElements(bias) != SizeOfDimension(filter, 0); SizeOfDimension(bias, 0)"     \
  }
#define BIAS_TYPE_RULE                                                                             \
  {                                                                                                \
    "bias-type",                                                                                   \
        "With an int16 input, quantized_bias_type is unset or is the bias's integer type.",        \
        REFUSED_AT_ALLOCATE, .help = "set quantized_bias_type to the type of the bias",            \
                             .symptom = "bias->type == params->quantized_bias_type"                \
  }
#define BIAS_SCALE_RULE                                                                            \
  {                                                                                                \
    "bias-scale",                                                                                  \
        "The bias scale is input scale times filter scale, to within 2% of the output scale.",     \
        REFUSED_AT_ALLOCATE, .help = "requantize the bias with input scale times filter scale",    \
                             .symptom = "scale_diff / output_scale <= 0.02"                        \
  }
#define BIAS_SCALE_IGNORED_RULE                                                                    \
  {                                                                                                \
    "bias-scale-ignored",                                                                          \
        "The bias scale is near input scale times filter scale, which the kernel uses in its "     \
        "place.",                                                                                  \
        WRONG_RESULTS, WARNING, .help = "requantize the bias with input scale times filter scale"  \
  }
#define CHANNEL_SCALES_RULE                                                                        \
  {                                                                                                \
    "channel-scales",                                                                              \
        "A filter that is quantized per channel has one scale for each output channel. Kernels "   \
        "that "                                                                                    \
        "do not count them read past the last.",                                                   \
        .help = "quantize the filter along its dimension of output channels",                      \
        .symptom = "affine_quantization->scale->size; affine_quantization->quantized_dimension"    \
  }
#define FILTER_SCALE_RULE                                                                          \
  {                                                                                                \
    "filter-scale",                                                                                \
        "The filter's scales are there, are finite and positive, and mean what the kernel takes "  \
        "them "                                                                                    \
        "for. One channel among several may have the scale 0.",                                    \
        WRONG_RESULTS, WARNING, .help = QUANTIZE_AGAIN                                             \
  }
#define ZERO_POINT_IGNORED_RULE                                                                    \
  {                                                                                                \
    "zero-point-ignored", "A zero point that the kernel does not subtract is 0.", WRONG_RESULTS,   \
        WARNING, .help = "quantize this operand symmetrically"                                     \
  }

#endif
