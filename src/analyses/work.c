#include "analyses/work.h"

// Each element of the operand `per` meets the part of the weights that lies across one index of
// `axis`. So a convolution's result meets the filter of one output channel.
typedef struct {
  const char *op;
  int32_t per; // an input's position, or RESULT
  uint32_t weights;
  int32_t axis;
} Layer;

enum { RESULT = -1 };

static const Layer layers[] = {
    {"CONV_2D", RESULT, 1, 0},
    {"DEPTHWISE_CONV_2D", RESULT, 1, 3},
    {"CONV_3D", RESULT, 1, 4},
    {"FULLY_CONNECTED", RESULT, 1, 0},
    {"TRANSPOSE_CONV", 2, 1, 3},
    {"CONV_3D_TRANSPOSE", 2, 1, 4},
    {"Convolution2DTransposeBias", 0, 1, 3},
    {"CONV2D", RESULT, 1, 0},
    {"CONV2D_BLOCK_SCALED", RESULT, 2, 0},
    {"CONV3D", RESULT, 1, 0},
    {"TRANSPOSE_CONV2D", 0, 1, 3},
    {"Conv", RESULT, 1, 0},
    {"ConvInteger", RESULT, 1, 0},
    {"DeformConv", RESULT, 1, 0},
    {"FusedConv", RESULT, 1, 0},
    {"QLinearConv", RESULT, 3, 0},
    {"ConvTranspose", 0, 1, 0},
    {"ConvTransposeWithDynamicPads", 0, 1, 0},
    {0},
};

// Each element of the result sums over the last axis of the first input, unless that is transposed.
static const char *const products[] = {"BATCH_MATMUL",
                                       "MATMUL",
                                       "MATMUL_T",
                                       "MATMUL_T_BLOCK_SCALED",
                                       "DynamicQuantizeMatMul",
                                       "FusedGemm",
                                       "FusedMatMul",
                                       "Gemm",
                                       "MatMul",
                                       "MatMulBnb4",
                                       "MatMulFpQ4",
                                       "MatMulInteger",
                                       "MatMulInteger16",
                                       "MatMulIntegerToFloat",
                                       "MatMulNBits",
                                       "QGemm",
                                       "QLinearMatMul",
                                       "TransposeMatMul",
                                       NULL};

static const char *const recurrent_layers[] = {"BIDIRECTIONAL_SEQUENCE_LSTM",
                                               "BIDIRECTIONAL_SEQUENCE_RNN",
                                               "DynamicQuantizeLSTM",
                                               "GRU",
                                               "LSTM",
                                               "RNN",
                                               "SVDF",
                                               "UNIDIRECTIONAL_SEQUENCE_LSTM",
                                               "UNIDIRECTIONAL_SEQUENCE_RNN",
                                               NULL};

// Their work depends on masks, routing, sparsity, an equation or attributes, and not on shapes
// alone.
static const char *const uncounted[] = {"ATTENTION",
                                        "Attention",
                                        "AttnLSTM",
                                        "BCQ_FULLY_CONNECTED",
                                        "BCQUnembedding",
                                        "BatchMatMulV2",
                                        "CausalConvWithState",
                                        "DecoderMaskedMultiHeadAttention",
                                        "Einsum",
                                        "GroupQueryAttention",
                                        "GroupedMatMul",
                                        "LinearAttention",
                                        "LinearClassifier",
                                        "LinearRegressor",
                                        "MoE",
                                        "MultiHeadAttention",
                                        "QAttention",
                                        "QMoE",
                                        "SVMClassifier",
                                        "SVMRegressor",
                                        "SparseAttention",
                                        "SparseToDenseMatMul",
                                        "VarlenCausalConvWithState",
                                        "WordConvEmbedding",
                                        NULL};

typedef struct {
  const Graph *graph;
  const Node *node;
  ShapeOf *shape_of;
  const void *context;
  const Layer *layer; // or NULL
  bool falls_short;
} Counter;

struct Method {
  double (*count)(Counter *self); // NULL if there is nothing to count
  const Layer *layer;
  bool falls_short;
};

static Shape shape_at(const Counter *self, uint32_t position) {
  const Node *node = self->node;
  bool exists =
      position < node->input_count + node->result_count && value_exists(node->operands[position]);
  return exists ? self->shape_of(self->context, node->operands[position]) : unknown_shape();
}

static double size_of(Counter *self, Dim size) {
  int64_t count = number_or(size, -1);
  self->falls_short |= count < 0;
  return count < 0 ? 0 : (double)count;
}

static double elements_at(Counter *self, uint32_t position) {
  return size_of(self, element_count(shape_at(self, position)));
}

static double result_elements(Counter *self) { return elements_at(self, self->node->input_count); }

static double ratio(double whole, double part) { return part > 0 ? whole / part : 0; }

static bool is_on(const Counter *self, const char *option) {
  const Attribute *attribute = node_attribute(self->node, text_of(option));
  return attribute && attribute->integer != 0;
}

static double layer_macs(Counter *self) {
  const Layer *layer = self->layer;
  double across = size_of(self, dim(shape_at(self, layer->weights), layer->axis));
  double meetings =
      layer->per == RESULT ? result_elements(self) : elements_at(self, (uint32_t)layer->per);
  return meetings * ratio(elements_at(self, layer->weights), across);
}

static double product_macs(Counter *self) {
  Shape left = shape_at(self, 0);
  int32_t axis = -1;
  if (left.rank > 1 && (is_on(self, "adj_x") || is_on(self, "transA"))) {
    axis = is_on(self, "transBatchA") ? 0 : -2;
  }
  return result_elements(self) * size_of(self, dim(left, axis));
}

// Adds up the matrices among the inputs.
static double recurrent_weights(Counter *self) {
  const Node *node = self->node;
  if (node->opcode->domain.chars) {
    return elements_at(self, 1) + elements_at(self, 2); // ONNX stacks those of all gates
  }
  if (text_is(node->opcode->name, "GRU")) {
    return elements_at(self, 1) + elements_at(self, 3); // Circle's state is no variable
  }
  if (is_on(self, "kernel_type")) {
    return elements_at(self, 2); // nor is that of the BASIC LSTM, which stacks its gates
  }
  double weights = 0;
  for (uint32_t i = 1; i < node->input_count; i++) {
    if (shape_at(self, i).rank == 2 && !self->graph->values[node->operands[i]].variable) {
      weights += elements_at(self, i);
    }
  }
  return weights;
}

// Each step of each batch meets every matrix.
static double recurrent_macs(Counter *self) {
  double features = size_of(self, dim(shape_at(self, 0), -1));
  return recurrent_weights(self) * ratio(elements_at(self, 0), features);
}

static double depthwise_macs(Counter *self) {
  Shape window = dims_before(shape_at(self, 1), number(2));
  return result_elements(self) * size_of(self, element_count(window));
}

static Method method_of(const Opcode *opcode) {
  // A custom operator may have any name.
  if (!opcode->op && opcode->domain.chars) {
    return (Method){.falls_short = true};
  }
  for (const Layer *layer = layers; layer->op; layer++) {
    if (text_is(opcode->name, layer->op)) {
      return (Method){layer_macs, layer};
    }
  }
  if (text_is_one_of(opcode->name, products)) {
    return (Method){product_macs};
  }
  if (text_is(opcode->name, "DEPTHWISE_CONV2D")) {
    return (Method){depthwise_macs};
  }
  if (text_is_one_of(opcode->name, recurrent_layers)) {
    return (Method){recurrent_macs};
  }
  return (Method){.falls_short = !opcode->op || text_is_one_of(opcode->name, uncounted)};
}

Methods find_methods(const Model *model, Arena *arena) {
  Method *methods = arena_take(arena, model->opcode_count, sizeof *methods);
  for (uint32_t i = 0; methods && i < model->opcode_count; i++) {
    methods[i] = method_of(&model->opcodes[i]);
  }
  return (Methods){model, methods};
}

Work count_work(Methods methods, const Graph *graph, const Node *node, ShapeOf *shape_of,
                const void *context) {
  if (node->opcode->kind == OPCODE_BROKEN) {
    return (Work){0, false};
  }
  const Method *method = &methods.by_opcode[node->opcode - methods.model->opcodes];
  Counter self = {graph, node, shape_of, context, method->layer, method->falls_short};
  double macs = method->count ? method->count(&self) : 0;
  return (Work){macs, !self.falls_short};
}
