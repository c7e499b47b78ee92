// Nodes that the optimizer joins with their neighbours or writes anew, so that no kernel sees them.
// Whether it does depends on more than is followed here.
#include "targets/ort/optimizer/quantized.h"
#include "targets/ort/ort.h"

// The optimizer drops an activation whose bounds the quantization has anyway.
static bool may_be_passed(const Node *node) {
  return is_any_operator(node, WORDS("Relu", "Clip", "Identity"));
}

static bool ends_quantized_group(const Scan *scan, const Node *node) {
  const Node *inner = producer_at(scan, node, 0);
  inner = may_be_passed(inner) ? producer_at(scan, inner, 0) : inner;
  if (only_selects(inner) && only_selects(producer_at(scan, inner, 0))) {
    return true;
  }
  return is_operator(inner, "DequantizeLinear") ? is_requantized(scan, inner, node)
                                                : is_joined_group(scan, inner, node);
}

static bool starts_quantized_group(const Scan *scan, const Node *node, const Node *inner) {
  inner = may_be_passed(inner) ? only_reader(scan, inner) : inner;
  if (is_operator(inner, "QuantizeLinear")) {
    return is_requantized(scan, node, inner);
  }
  const Node *after = only_reader(scan, inner);
  return (only_selects(inner) && only_selects(after)) ||
         is_joined_group(scan, inner, may_be_passed(after) ? only_reader(scan, after) : after);
}

// Only a whole layer normalization is joined before the nodes are given to kernels.
static bool squares_for_normalization(const Scan *scan, const Node *node) {
  const Value *exponent = single_constant(scan, node, 1);
  return exponent && !(type_of_element(exponent->element) & INTEGER_TYPES) &&
         is_operator(producer_at(scan, node, 0), "Sub") &&
         leads_through(scan, node, WORDS("ReduceMean", "Add", "Sqrt", "Div", "Mul", "Add"));
}

// The optimizer pushes a Transpose through the nodes after it, and gives those new axes.
static bool follows_transposition(const Scan *scan, const Node *node) {
  const Node *before = producer_at(scan, node, 0);
  return is_operator(before, "Transpose") || feeder(scan, before, "Transpose");
}

static bool has_quantizers(const Scan *scan) {
  const Model *model = checker_model(scan->checker);
  return may_read(scan->checker, model->opcode_count) &&
         (opset_of_operator(model, "QuantizeLinear") > 0 ||
          opset_of_operator(model, "DequantizeLinear") > 0);
}

// The optimizer folds a normalization into a product, and first the nodes between them.
static bool may_follow_product(const Scan *scan, const Node *node) {
  return is_any_operator(
      producer_at(scan, node, 0),
      WORDS("Conv", "MatMul", "Add", "Mul", "Cast", "Reshape", "Transpose", "Identity", "Dropout"));
}

static bool may_be_replaced(const Scan *scan, const Node *node) {
  if (is_operator(node, "QuantizeLinear")) {
    return ends_quantized_group(scan, node);
  }
  if (is_operator(node, "DequantizeLinear")) {
    const Node *start = producer_at(scan, node, 0);
    Readers readers = readers_of(scan, node);
    return starts_quantized_group(scan, node, readers.first) ||
           starts_quantized_group(scan, node, readers.last_of_numbers) ||
           is_requantized(scan, producer_at(scan, start, 0), start);
  }
  if (is_any_operator(node, WORDS("MaxPool", "AveragePool", "GlobalAveragePool"))) {
    // The optimizer moves quantizers across nodes, so any of them may make the pool a quantized
    // one.
    return feeder(scan, node, "DequantizeLinear") ||
           (sets_attribute(node, "auto_pad") && has_quantizers(scan));
  }
  if (is_operator(node, "BatchNormalization")) {
    return sets_attribute(node, "spatial") && may_follow_product(scan, node);
  }
  if (is_operator(node, "Cast")) {
    return feeder(scan, node, "MatMulInteger") && is_operator(only_reader(scan, node), "Mul");
  }
  if (is_operator(node, "Pow")) {
    return squares_for_normalization(scan, node);
  }
  bool is_cubic = is_operator(node, "Resize") && attribute_is(node, "mode", CUBIC);
  return (is_operator(node, "Squeeze") || is_cubic) && follows_transposition(scan, node);
}

const char *ort_excuse_kernel(Check *c) {
  Scan scan = scan_around(c);
  const Node *node = checked_node(c);
  bool may_run_anyway = is_sound_so_far(scan.checker, scan.index) &&
                        (is_only_measured(&scan, node) || may_be_replaced(&scan, node));
  return may_run_anyway ? "replaced-kernel" : NULL;
}
