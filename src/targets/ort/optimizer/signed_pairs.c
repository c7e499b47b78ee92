// On x86 the optimizer turns each pair of QuantizeLinear and DequantizeLinear from i8 into u8, but
// leaves output_dtype as it is. It also sets that attribute on the pairs that it adds itself.
#include "base/real.h"
#include "targets/ort/optimizer/quantized.h"

TypeSet zero_point_type(const Scan *scan, const Node *node) {
  const Value *zero = single_constant(scan, node, ZERO_POINT);
  return zero ? type_of_element(zero->element) : 0;
}

// Whether the result goes to one place: a node, or the graph's outputs.
static bool has_one_use(const Scan *scan, const Node *node) {
  return readers_of(scan, node).count + is_graph_output(scan, node) == 1;
}

// A DequantizeLinear with more uses is copied for each, and is then part of no pair.
bool starts_signed_pair(const Scan *scan, const Node *node) {
  if (!is_operator(node, "QuantizeLinear") || zero_point_type(scan, node) != I8) {
    return false;
  }
  const Node *reader = only_reader(scan, node);
  return is_operator(reader, "DequantizeLinear") && has_one_use(scan, reader) &&
         single_number(scan, node, ZERO_POINT) == single_number(scan, reader, ZERO_POINT);
}

// Whether its result follows from constants alone.
static bool dequantizes_constant(const Scan *scan, const Node *node) {
  const Node *before = producer_at(scan, node, 0);
  return constant_at(scan, is_operator(before, "QuantizeLinear") ? before : node, 0) != NULL;
}

bool is_signed_dequantizer(const Scan *scan, const Node *node) {
  return is_operator(node, "DequantizeLinear") && node->opcode->version >= FIRST_TYPED_OPSET &&
         zero_point_type(scan, node) == I8 && single_constant(scan, node, SCALE) &&
         !dequantizes_constant(scan, node);
}

static bool is_whole_slice(const Scan *scan, const Node *node) {
  enum { STARTS = 1, ENDS };
  const Value *ends = constant_at(scan, node, ENDS);
  // Only the first axis is looked at.
  return is_operator(node, "Slice") && ends && constant_at(scan, node, STARTS) &&
         !(first_number(scan, node, ENDS) < (double)INT64_MAX);
}

// The optimizer carries a quantization through such a node.
static bool moves_numbers(const Scan *scan, const Node *node) {
  return is_any_operator(
             node, WORDS("Reshape", "Transpose", "Squeeze", "Unsqueeze", "Slice", "MaxPool")) &&
         !is_whole_slice(scan, node);
}

// It may drop or fold such a node first, so its place among the others is not known.
static bool may_vanish(const Scan *scan, const Node *node) {
  double neutral = is_any_operator(node, WORDS("Add", "Sub"))   ? 0
                   : is_any_operator(node, WORDS("Mul", "Div")) ? 1
                                                                : unknown_real();
  return is_any_operator(node, WORDS("Identity", "Dropout", "Cast", "CastLike", "Expand")) ||
         is_whole_slice(scan, node) || single_number(scan, node, 0) == neutral ||
         single_number(scan, node, 1) == neutral;
}

// The optimizer carries a quantization back from a QuantizeLinear, too, and does so soundly. It
// first folds a Shape, and puts the nodes of a function in place of its call.
static bool may_lead_to_quantizer(const Scan *scan, const Node *node) {
  enum { LONGEST_TRAIL = 32 };
  for (int step = 0; step < LONGEST_TRAIL; step++) {
    if (is_any_operator(node, WORDS("QuantizeLinear", "Shape", "call")) ||
        (may_vanish(scan, node) && !has_one_use(scan, node))) {
      return true;
    }
    if (!moves_numbers(scan, node) && !may_vanish(scan, node)) {
      return false;
    }
    node = only_reader(scan, node);
  }
  return true;
}

// The optimizer first makes one node of several such in a row.
static bool reshapes(const Node *node) {
  return is_any_operator(node, WORDS("Reshape", "Squeeze", "Unsqueeze"));
}

// It adds a QuantizeLinear after the node, with a DequantizeLinear for each use.
static bool gets_added_pair(const Scan *scan, const Node *node) {
  return has_one_use(scan, node) && !(reshapes(node) && reshapes(only_reader(scan, node))) &&
         !may_lead_to_quantizer(scan, only_reader(scan, node));
}

// Whether its two readers start a GELU or a layer normalization, which may become one node.
static bool has_joined_readers(const Scan *scan, const Node *node) {
  Readers readers = readers_of(scan, node);
  return readers.count == 2 && !is_graph_output(scan, node) &&
         ((is_operator(readers.first, "Div") && leads_through(scan, readers.first, WORDS("Erf"))) ||
          (is_operator(readers.first, "ReduceMean") && is_operator(readers.last, "Sub")));
}

// Flow says how a node lies among dequantized i8 numbers and transpositions.
typedef struct {
  bool gives_signed;           // it dequantizes such numbers, or moves them
  bool transposed;             // on their way, a Transpose has moved them
  bool precedes_transposition; // which an earlier Transpose can be pushed to
  bool is_quantized;           // a QuantizeLinear reads its result, so that no pair is added
} Flow;

static void look_ahead(const Scan *scan, Flow *flows) {
  for (uint32_t index = scan->graph->node_count; index-- > 0;) {
    const Node *node = &scan->graph->nodes[index];
    bool leads_on = is_operator(node, "Transpose") ||
                    (flows[index].precedes_transposition &&
                     !is_any_operator(node, WORDS("Conv", "ConvTranspose", "MatMul", "Gemm")));
    bool quantizes = is_operator(node, "QuantizeLinear");
    for (uint32_t i = 0; (leads_on || quantizes) && i < node->input_count; i++) {
      const Node *before = producer_at(scan, node, i);
      if (before) {
        flows[before - scan->graph->nodes].precedes_transposition |= leads_on;
        flows[before - scan->graph->nodes].is_quantized |= quantizes;
      }
    }
  }
}

// Returns whether the node moves dequantized i8 numbers.
static bool follow_signed(const Scan *scan, const Node *node, Flow *flows) {
  const Node *before = producer_at(scan, node, 0);
  Flow *own = &flows[node - scan->graph->nodes];
  Flow earlier = before ? flows[before - scan->graph->nodes] : (Flow){0};
  bool moves = earlier.gives_signed && !own->is_quantized && moves_numbers(scan, node);
  bool copies =
      earlier.gives_signed && is_operator(node, "Identity") && !is_graph_output(scan, node);
  own->gives_signed = moves || copies || is_signed_dequantizer(scan, node);
  own->transposed = (moves || copies) && (earlier.transposed || is_operator(node, "Transpose"));
  return moves;
}

// Whether the optimizer may push a Transpose across the added pair, and so take that apart.
static bool may_lose_pair(const Scan *scan, const Node *node, const Flow *flows) {
  Flow own = flows[node - scan->graph->nodes];
  const Node *next = only_reader(scan, node);
  return own.precedes_transposition &&
         (own.transposed || (is_operator(next, "Transpose") && !has_one_use(scan, next)));
}

static bool starts_typed_pair(const Scan *scan, const Node *node) {
  return starts_signed_pair(scan, node) && attribute_is(node, "output_dtype", ELEMENT_I8) &&
         !constant_at(scan, node, 0);
}

// One finding is enough, since the remedy is for the whole model.
void check_signed_pairs(const Scan *scan) {
  Flow *flows =
      arena_take_zeroed(checker_arena(scan->checker), scan->graph->node_count, sizeof *flows);
  if (!flows) {
    return;
  }
  look_ahead(scan, flows);
  uint32_t doubtful = NO_INDEX;
  for (uint32_t index = 0; index < scan->graph->node_count; index++) {
    const Node *node = &scan->graph->nodes[index];
    if (is_only_measured(scan, node)) {
      continue;
    }
    if (starts_typed_pair(scan, node)) {
      report(scan->checker, "optimizer/signed-pair", at_node(scan->index, index),
             SAY("output_dtype is i8, which the optimizer leaves when it turns the pair into u8"));
      return;
    }
    bool moves = follow_signed(scan, node, flows);
    bool gets_pair = moves && gets_added_pair(scan, node);
    if (gets_pair && !may_lose_pair(scan, node, flows)) {
      report(scan->checker, "optimizer/signed-pair", at_node(scan->index, index),
             SAY("the node moves dequantized i8 numbers and no QuantizeLinear follows, so the "
                 "optimizer adds one, on which it fails"));
      return;
    }
    if (doubtful == NO_INDEX && (gets_pair || (moves && has_joined_readers(scan, node)))) {
      doubtful = index;
    }
  }
  if (doubtful != NO_INDEX) {
    report(scan->checker, "optimizer/possible-signed-pair", at_node(scan->index, doubtful),
           SAY("the node moves dequantized i8 numbers and no QuantizeLinear follows, so the "
               "optimizer may add one, on which it fails"));
  }
}
