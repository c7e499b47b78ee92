// Runs of nodes that the optimizer joins into one, on which it or that node's kernel then fails.
// Each is found from its last node.
#include "targets/ort/optimizer/quantized.h"
#include "targets/ort/ort.h"

enum { FIRST_LAYER_NORM_OPSET = 17, FIRST_LATE_OPSET = 21, SEQUENCE_RANK = 3 };

// Normalization is x / sqrt(mean(x ^ 2) + epsilon) * gain. Without `division` there is none.
typedef struct {
  const Node *square;
  const Node *mean;
  const Node *sum;
  const Node *root;
  const Node *division;
} Normalization;

// `node` would be the Mul.
static Normalization normalization_before(const Scan *scan, const Node *node) {
  Normalization found = {.division = is_operator(node, "Mul") ? feeder(scan, node, "Div") : NULL};
  found.root = feeder(scan, found.division, "Sqrt");
  found.sum = feeder(scan, found.root, "Add");
  found.mean = feeder(scan, found.sum, "ReduceMean");
  found.square = feeder(scan, found.mean, "Pow");
  bool matches = found.square && value_read_at(found.square, 0) == value_read_at(found.division, 0);
  return matches ? found : (Normalization){0};
}

static bool reduces_last_axis(const Scan *scan, const Node *mean, int32_t axes) {
  const Attribute *listed = node_attribute(mean, text_of("axes"));
  double axis = listed && sets_attribute(mean, "axes") && listed->list && listed->list->count == 1
                    ? array_number(*listed->list, 0)
                    : single_number(scan, mean, 1);
  return attribute_is(mean, "keepdims", 1) && (axis == -1 || axis == axes - 1);
}

// The optimizer copies a DequantizeLinear for each reader, so that these no longer share an input.
static bool is_joined(const Scan *scan, const Normalization *found, int32_t axes) {
  return found->division && !is_operator(producer_at(scan, found->square, 0), "DequantizeLinear") &&
         single_number(scan, found->square, 1) == 2 && reduces_last_axis(scan, found->mean, axes) &&
         real_known(single_number(scan, found->sum, 1)) && only_reader(scan, found->square) &&
         only_reader(scan, found->mean) && only_reader(scan, found->sum) &&
         only_reader(scan, found->root) && only_reader(scan, found->division);
}

// Whether just one comes before it, so that a model gets one warning.
static bool is_second_normalization(Check *c, const Scan *scan) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < checked_place(c).node && count < 2 && may_scan(c, 1); i++) {
    count += normalization_before(scan, &scan->graph->nodes[i]).division != NULL;
  }
  return count == 1;
}

static bool is_asked(Check *c, Release first, Release fixed) {
  Release asked = ort_asked_release(checker_of(c));
  return asked >= first && asked < fixed;
}

static void check_repeated_normalization(Check *c, const Scan *scan) {
  const Release first = RELEASE(1, 23, 0);
  const Release fixed = RELEASE(1, 28, 0);
  if (!is_asked(c, first, fixed)) {
    return;
  }
  const Node *division = normalization_before(scan, checked_node(c)).division;
  bool is_layer_norm = opset(c) >= FIRST_LAYER_NORM_OPSET && feeder(scan, division, "Sub");
  if (division && !is_layer_norm && is_second_normalization(c, scan)) {
    fail(c, "fusion",
         SAY("the node ends a second normalization in f16, on which the optimizer fails from {} "
             "until {}",
             release_arg(checker_of(c), first), release_arg(checker_of(c), fixed)));
  }
}

static Shape declared_input(const Scan *scan, const Node *node, uint32_t position) {
  ValueId id = value_read_at(node, position);
  return value_exists(id) ? value_shape(&scan->graph->values[id]) : unknown_shape();
}

// Sides tells the input of Add or Mul that a run of nodes gives from the other.
typedef struct {
  Tensor data;
  Tensor parameter;
} Sides;

static Sides sides_after(Check *c, const Scan *scan, const Node *before) {
  uint32_t position = producer_at(scan, checked_node(c), 0) == before ? 0 : 1;
  return (Sides){input_at(c, position), input_at(c, 1 - position)};
}

// Whether the parameter is a vector that the data's last axis is stretched to.
static bool stretches_data(Check *c, Sides sides) {
  return sides.parameter.shape.rank == 1 && number_or(dim(sides.parameter.shape, 0), 0) > 1 &&
         is(dim(sides.data.shape, -1), 1) && has_fixed_shape(c, sides.data) && ort_optimizes(c);
}

static void report_stretched(Check *c, Sides sides, const char *joined) {
  fail(c, "fused-operands",
       SAY("{} is {}, but the optimizer joins the node into a {} whose last axis is 1",
           arg(sides.parameter), arg(sides.parameter.shape), arg(joined)));
}

static void report_mistaken_vector(Check *c, Shape parameter) {
  fail(c, "fused-operands",
       SAY("{} is {}, expected a vector since the optimizer joins the node into a normalization",
           owner_of(parameter), arg(parameter)));
}

static void check_normalization_gain(Check *c, const Scan *scan) {
  Normalization found = normalization_before(scan, checked_node(c));
  if (!found.division) {
    return;
  }
  Sides sides = sides_after(c, scan, found.division);
  if (stretches_data(c, sides) && is_joined(scan, &found, sides.data.shape.rank)) {
    report_stretched(c, sides, "normalization");
  } else if (sides.data.shape.rank == 1 && differ(rank(sides.parameter.shape), number(1)) &&
             ort_optimizes(c) && is_joined(scan, &found, 1)) {
    // It takes the input of rank 1 for the gain.
    report_mistaken_vector(c, sides.parameter.shape);
  }
}

// MatMulInteger, Cast, Mul by both scales and this Add become one node.
static void check_integer_product_bias(Check *c, const Scan *scan) {
  const Node *scaled = feeder(scan, checked_node(c), "Mul");
  const Node *cast = feeder(scan, scaled, "Cast");
  const Node *product = feeder(scan, cast, "MatMulInteger");
  if (!product) {
    return;
  }
  Sides sides = sides_after(c, scan, scaled);
  // The kernel takes a vector for one column.
  if (declared_input(scan, product, 1).rank == 1) {
    sides.data.shape = SHAPE(c, number(1));
  }
  if (stretches_data(c, sides) && is_stored(c, sides.parameter) &&
      only_reader(scan, feeder(scan, scaled, "Mul")) && only_reader(scan, product) &&
      only_reader(scan, cast) && only_reader(scan, scaled)) {
    report_stretched(c, sides, "quantized product");
  }
}

// MatMul and this Add become a Gemm, with a Reshape before it unless A is a matrix.
static void check_reshaped_product(Check *c, const Scan *scan) {
  const Node *product = feeder(scan, checked_node(c), "MatMul");
  if (!product || !is_signed_dequantizer(scan, producer_at(scan, product, 0))) {
    return;
  }
  Sides sides = sides_after(c, scan, product);
  const Node *weights = producer_at(scan, product, 1);
  Shape b = is_operator(weights, "DequantizeLinear") ? declared_input(scan, weights, 0)
                                                     : declared_input(scan, product, 1);
  if (b.rank == 2 && sides.data.shape.rank != 2 && sides.parameter.shape.rank == 1 &&
      equal(dim(sides.parameter.shape, 0), dim(b, 1)) && has_fixed_shape(c, sides.data) &&
      ort_optimizes(c) && only_reader(scan, product)) {
    fail(c, "optimizer/signed-pair",
         SAY("the optimizer joins the node with a MatMul of dequantized i8 numbers, which it "
             "reshapes and quantizes again, and then fails"));
  }
}

// LayerNorm is a layer normalization, whether it is one node or several.
typedef struct {
  const Node *source; // gives its input, or is NULL
  Shape gain;
  Shape bias; // is the gain's if there is none
  double epsilon;
} LayerNorm;

static bool has_input_like(const Scan *scan, const Node *node, uint32_t position, Shape shape) {
  Place place = at_value(scan->index, value_read_at(node, position));
  return shapes_identical(shape_so_far(scan->checker, place), shape);
}

// Whether the source adds two tensors of the result's shape.
static bool follows_residual(Check *c, const Scan *scan, const Node *source) {
  Tensor y = result_at(c, 0);
  return is_operator(source, "Add") && y.shape.rank == SEQUENCE_RANK && (y.type & (F32 | F16)) &&
         has_fixed_shape(c, y) && !(y.value && shapes_differ(declared_shape(y), y.shape)) &&
         has_input_like(scan, source, 0, y.shape) && has_input_like(scan, source, 1, y.shape);
}

// With the Add before it, it becomes a SkipLayerNormalization. Returns what that refuses, or NULL.
static const char *residual_fault(Check *c, const Scan *scan, LayerNorm norm) {
  bool is_short = (is(dim(norm.gain, 0), 1) || is(dim(norm.bias, 0), 1)) &&
                  number_or(dim(result_at(c, 0).shape, -1), 0) > 1;
  if (!(is_short || norm.epsilon < 0) || norm.gain.rank != 1 || norm.bias.rank != 1 ||
      !follows_residual(c, scan, norm.source) || !ort_optimizes(c)) {
    return NULL;
  }
  return is_short ? "a scale or a bias that is broadcast" : "a negative epsilon";
}

static void report_residual(Check *c, const char *fault) {
  fail(c, "fused-operands",
       SAY("the optimizer joins this normalization with the Add before it, and the joined node "
           "refuses {}",
           arg(fault)));
}

static void check_layer_norm_node(Check *c, const Scan *scan) {
  LayerNorm norm = {producer_at(scan, checked_node(c), 0), input(c, "scale"),
                    input(c, tensor(c, "B").present ? "B" : "scale"), attr_real(c, "epsilon")};
  const char *fault = residual_fault(c, scan, norm);
  if (fault && result_count(c) == 1 &&
      is(from_front(attr(c, "axis"), number(SEQUENCE_RANK)), SEQUENCE_RANK - 1) &&
      only_reader(scan, norm.source)) {
    report_residual(c, fault);
  }
}

// After a Cast, the joined node mixes f32 with its f16 parameters.
static bool is_narrowed(Check *c, const Scan *scan, const Node *source) {
  Release first = opset(c) >= FIRST_LATE_OPSET ? RELEASE(1, 25, 0) : RELEASE(1, 20, 0);
  return is_operator(source, "Cast") && result_at(c, 0).type == F16 &&
         opset(c) >= FIRST_LAYER_NORM_OPSET && is_asked(c, first, NEWEST_RELEASE) &&
         is_sound_so_far(scan->checker, scan->index);
}

// WrittenNorm is (x - mean(x)) / sqrt(mean((x - mean(x)) ^ 2) + epsilon) * gain + bias.
typedef struct {
  const Node *mean;
  const Node *centred;
  Normalization scaling;
  const Node *product; // NULL if the nodes are no such thing
} WrittenNorm;

// `node` would be the last Add.
static WrittenNorm written_norm_before(const Scan *scan, const Node *node) {
  WrittenNorm found = {.product = feeder(scan, node, "Mul")};
  found.scaling = normalization_before(scan, found.product);
  found.centred = producer_at(scan, found.scaling.division, 0);
  found.mean = is_operator(found.centred, "Sub") ? producer_at(scan, found.centred, 1) : NULL;
  bool matches = is_operator(found.mean, "ReduceMean") &&
                 value_read_at(found.mean, 0) == value_read_at(found.centred, 0);
  return matches ? found : (WrittenNorm){0};
}

static bool is_joined_whole(const Scan *scan, const WrittenNorm *found, int32_t axes) {
  return reduces_last_axis(scan, found->mean, axes) && is_joined(scan, &found->scaling, axes) &&
         only_reader(scan, found->mean) && is_read_only_by(scan, found->centred, 2) &&
         only_reader(scan, found->product);
}

// The optimizer takes an input of rank 1 for the bias.
static bool mistakes_bias(Check *c, LayerNorm norm, int32_t axes) {
  return axes == 1 && norm.gain.rank == 1 && differ(rank(norm.bias), number(1)) &&
         !is_operator(norm.source, "DequantizeLinear") && ort_optimizes(c);
}

// The joined node also takes in an Add or a Cast that serves only it.
static void check_absorbed_source(Check *c, const Scan *scan, LayerNorm norm) {
  const char *fault = residual_fault(c, scan, norm);
  if (fault) {
    report_residual(c, fault);
  } else if (is_narrowed(c, scan, norm.source)) {
    fail(c, "fused-operands",
         SAY("the node ends a layer normalization that starts with a Cast to {}, on which the "
             "optimizer fails",
             types(F16)));
  }
}

static void check_written_layer_norm(Check *c, const Scan *scan) {
  WrittenNorm found = written_norm_before(scan, checked_node(c));
  if (!found.product) {
    return;
  }
  Sides sides = sides_after(c, scan, found.product);
  if (!is_joined_whole(scan, &found, sides.data.shape.rank)) {
    return;
  }
  uint32_t gain = producer_at(scan, found.product, 0) == found.scaling.division ? 1 : 0;
  LayerNorm norm = {producer_at(scan, found.centred, 0), declared_input(scan, found.product, gain),
                    sides.parameter.shape, single_number(scan, found.scaling.sum, 1)};
  if (mistakes_bias(c, norm, sides.data.shape.rank)) {
    report_mistaken_vector(c, norm.bias);
  } else if (!shapes_differ(norm.gain, norm.bias) && is_read_only_by(scan, norm.source, 2)) {
    check_absorbed_source(c, scan, norm);
  }
}

void ort_check_fusions(Check *c) {
  Text name = checked_node(c)->opcode->name;
  Scan scan = scan_around(c);
  if (text_is(name, "Mul")) {
    check_normalization_gain(c, &scan);
    if (result_at(c, 0).type == F16) {
      check_repeated_normalization(c, &scan);
    }
  } else if (text_is(name, "Add")) {
    check_integer_product_bias(c, &scan);
    check_reshaped_product(c, &scan);
    check_written_layer_norm(c, &scan);
  } else if (text_is(name, "LayerNormalization")) {
    check_layer_norm_node(c, &scan);
  } else if (text_is(name, "QuantizeLinear")) {
    check_mean_scales(c, &scan);
  }
}
