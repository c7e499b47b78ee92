// The optimizer makes one node, on quantized numbers, of a node between DequantizeLinear and
// QuantizeLinear. That one may refuse what the three take.
#include "targets/ort/optimizer/quantized.h"
#include "targets/ort/ort.h"

// Returns the type of a node's quantized numbers once the pairs of i8 are u8, or 0.
static TypeSet quantized_type(const Scan *scan, const Node *node) {
  const Node *start = is_operator(node, "QuantizeLinear") ? node : producer_at(scan, node, 0);
  const Value *zero = constant_at(scan, node, ZERO_POINT);
  return starts_signed_pair(scan, start) ? U8 : zero ? type_of_element(zero->element) : 0;
}

static const Node *dequantizer_at(const Scan *scan, const Node *node, uint32_t position) {
  const Node *before = producer_at(scan, node, position);
  return is_operator(before, "DequantizeLinear") ? before : NULL;
}

bool is_requantized(const Scan *scan, const Node *dequantizer, const Node *quantizer) {
  return is_operator(dequantizer, "DequantizeLinear") && is_operator(quantizer, "QuantizeLinear") &&
         is_operator(producer_at(scan, dequantizer, 0), "QuantizeLinear") &&
         (zero_point_type(scan, dequantizer) & zero_point_type(scan, quantizer));
}

static bool is_product(const Node *node) {
  return is_any_operator(node, WORDS("Conv", "MatMul", "Gemm"));
}

// Whether it has a counterpart whose inputs all have the result's type.
static bool is_uniform(const Node *node) {
  return is_any_operator(node, WORDS("AveragePool", "GlobalAveragePool", "Softmax", "Sigmoid",
                                     "LeakyRelu", "Add", "Mul", "Concat"));
}

bool only_selects(const Node *node) {
  return is_any_operator(node, WORDS("Reshape", "Transpose", "Squeeze", "Unsqueeze", "Flatten",
                                     "Expand", "Tile", "Slice", "Gather", "MaxPool", "Resize"));
}

static bool has_uniform_inputs(const Scan *scan, const Node *node, TypeSet type) {
  for (uint32_t i = 0; i < node->input_count; i++) {
    const Node *before = dequantizer_at(scan, node, i);
    if (!single_constant(scan, before, SCALE) || quantized_type(scan, before) != type) {
      return false;
    }
  }
  return true;
}

// The quantized convolution takes its bias in the scale of the products, to within a hundredth.
static bool has_foreign_bias_scale(const Scan *scan, const Node *node) {
  enum { FILTER = 1, BIAS };
  double product = first_number(scan, dequantizer_at(scan, node, 0), SCALE) *
                   first_number(scan, dequantizer_at(scan, node, FILTER), SCALE);
  double ratio = first_number(scan, dequantizer_at(scan, node, BIAS), SCALE) / product;
  return is_operator(node, "Conv") && (ratio < 0.99 || ratio > 1.01);
}

bool is_joined_group(const Scan *scan, const Node *node, const Node *after) {
  const Node *before = dequantizer_at(scan, node, 0);
  if (!is_operator(after, "QuantizeLinear") || !before) {
    return false;
  }
  if (only_selects(node)) {
    return (zero_point_type(scan, before) & zero_point_type(scan, after)) &&
           single_number(scan, before, SCALE) == single_number(scan, after, SCALE);
  }
  TypeSet type = quantized_type(scan, after);
  if (!(type & (I8 | U8) & quantized_type(scan, before))) {
    return false;
  }
  if (is_product(node)) {
    return type == U8 && (quantized_type(scan, dequantizer_at(scan, node, 1)) & (I8 | U8 | I32)) &&
           !has_foreign_bias_scale(scan, node);
  }
  return is_uniform(node) && has_uniform_inputs(scan, node, type);
}

static TypeSet scale_type(const Scan *scan, const Node *node) {
  const Value *scale = constant_at(scan, node, SCALE);
  return scale ? type_of_element(scale->element) : 0;
}

// Group is a node with the first DequantizeLinear before it, and the QuantizeLinear after it.
typedef struct {
  const Node *before;
  const Node *node;
  const Node *after;
  Place place;
} Group;

// Of the nodes that compute in f16, only Concat has a kernel, and so only that is joined.
static void check_types(const Scan *scan, Group group) {
  TypeSet given = scale_type(scan, group.before);
  TypeSet odd = (given | scale_type(scan, group.after)) & (F16 | BF16);
  if (odd && (given == F32 || is_operator(group.node, "Concat"))) {
    report(
        scan->checker, "optimizer/group-types", group.place,
        SAY("a scale around the node is {}, but its quantized counterpart takes f32", types(odd)));
  } else if (given == F32 && is_product(group.node) &&
             quantized_type(scan, dequantizer_at(scan, group.node, 1)) == I32) {
    report(scan->checker, "optimizer/group-types", group.place,
           SAY("the second input is dequantized from i32, but the quantized counterpart takes i8 "
               "or u8"));
  }
}

// `start` is the QuantizeLinear of the node's pair. A pair that becomes u8 gets a new zero point.
static bool has_listed_parameter(const Scan *scan, const Node *node, const Node *start) {
  const Value *scale = single_constant(scan, node, SCALE);
  const Value *zero = single_constant(scan, node, ZERO_POINT);
  return scale && zero && (scale->rank > 0 || (zero->rank > 0 && !starts_signed_pair(scan, start)));
}

// Where two pairs in a row become one, that one gets new parameters.
static bool keeps_first_parameters(const Scan *scan, Group group) {
  const Node *start = producer_at(scan, group.before, 0);
  return !is_requantized(scan, producer_at(scan, start, 0), start);
}

static bool keeps_last_parameters(const Scan *scan, Group group) {
  const Node *end = only_reader(scan, group.after);
  return !is_requantized(scan, end, readers_of(scan, end).last);
}

static bool has_f32_scales(const Scan *scan, Group group) {
  return scale_type(scan, group.before) == F32 && scale_type(scan, group.after) == F32;
}

static void check_pool(const Scan *scan, Group group) {
  const Node *start = producer_at(scan, group.before, 0);
  if ((keeps_first_parameters(scan, group) && has_listed_parameter(scan, group.before, start)) ||
      (keeps_last_parameters(scan, group) &&
       has_listed_parameter(scan, group.after, group.after))) {
    report(scan->checker, "optimizer/pool-scale", group.place,
           SAY("a scale or zero point around the node is a list of one number, expected a scalar"));
  } else if (sets_attribute(group.node, "dilations")) {
    report(scan->checker, "optimizer/pool-dilations", group.place,
           SAY("the node sets dilations, which its quantized counterpart does not have"));
  }
}

// A window that fits once, with no padding or stride, is the whole image.
static bool may_average_everything(const Node *pool) {
  return is_operator(pool, "GlobalAveragePool") ||
         (is_operator(pool, "AveragePool") && !sets_attribute(pool, "pads") &&
          !sets_attribute(pool, "strides") && !sets_attribute(pool, "auto_pad"));
}

// A scale of 0 survives the merging of two pairs.
static bool keeps_bad_scale(const Scan *scan, Group group, double first, double last) {
  return first * last == 0 ||
         (first < 0 ? keeps_first_parameters(scan, group) : keeps_last_parameters(scan, group));
}

void check_mean_scales(Check *c, const Scan *scan) {
  const Node *pool = producer_at(scan, checked_node(c), 0);
  if (!may_average_everything(pool)) {
    return;
  }
  Group group = {dequantizer_at(scan, pool, 0), pool, checked_node(c), checked_place(c)};
  double first = single_number(scan, group.before, SCALE);
  double last = single_number(scan, group.after, SCALE);
  if (first * last <= 0 && has_f32_scales(scan, group) && ort_optimizes(c) &&
      only_reader(scan, pool) && is_joined_group(scan, pool, group.after) &&
      keeps_bad_scale(scan, group, first, last) &&
      violated(c, "optimizer/pool-scale",
               is_not_equal(elements_after(input_at(c, 0).shape, number(1)), number(1)))) {
    fail(c, "optimizer/pool-scale",
         SAY("a scale around the pool before this node is {}, expected more than 0",
             arg(first < last ? first : last)));
  }
}

static void check_group(const Scan *scan, uint32_t index) {
  const Node *node = &scan->graph->nodes[index];
  const Node *before = dequantizer_at(scan, node, 0);
  Group group = {before, node, before ? only_reader(scan, node) : NULL,
                 at_node(scan->index, index)};
  if (!is_joined_group(scan, node, group.after) || only_selects(node) ||
      is_only_measured(scan, node)) {
    return;
  }
  check_types(scan, group);
  if (is_operator(node, "AveragePool") && has_f32_scales(scan, group)) {
    check_pool(scan, group);
  }
}

void ort_check_quantized(Checker *checker) {
  int32_t version = opset_of_operator(checker_model(checker), "DequantizeLinear");
  if (version == 0 || !ort_is_newest(checker)) {
    return;
  }
  Scan scan = scan_of(checker, 0);
  turn_to_graph(checker, 0);
  if (version >= FIRST_TYPED_OPSET) {
    check_signed_pairs(&scan);
  }
  for (uint32_t index = 0; index < scan.graph->node_count; index++) {
    check_group(&scan, index);
  }
}
