#include "dialects/tosa/dialect.h"

#include "check/overlay.h"
#include "dialects/tosa/ops.h"

#define DRAFT_TYPES (I64 | BLOCK_VALUES | F8E8M0 | BS32_TYPES | BLOCK_SCALED)

static const Op *const *const families[] = {
    tosa_convolution_ops, tosa_pooling_ops,   tosa_matrix_ops, tosa_fourier_ops,  tosa_binary_ops,
    tosa_unary_ops,       tosa_reduction_ops, tosa_layout_ops, tosa_indexing_ops, tosa_resize_ops,
    tosa_conversion_ops,  tosa_control_ops,   tosa_data_ops,   tosa_shape_ops,    NULL,
};

static const Rule rules[] = {
    {"type",
     "The operands' types are a combination that the specification lists. The reference model does "
     "not look at that of MUL's shift.",
     .help = "insert a CAST or a RESCALE; `nnvet explain OPERATOR` lists the types",
     .traits = HOLDS_UNRUN, .repair = CAST_INPUTS},
    {"rank",
     "Each operand has a rank that the specification allows. The reference model takes a zero "
     "point, a table, a multiplier or a list of sizes of any rank.",
     .help = "RESHAPE the operand"},
    {"result-shape",
     "A result's declared shape is the one that follows from the node's inputs. For a few "
     "operators, such as TABLE, the reference model does not compare them.",
     .help = "declare the shape that follows from the inputs and attributes",
     .repair = DECLARE_SHAPE},
    {"axis", "An axis is at least 0, and less than the input's rank.",
     .help = "count from the front: add the rank to a negative axis"},
    {"equal-ranks",
     "The inputs of an elementwise operator have one rank. Broadcasting adds no dimensions.",
     .help = "RESHAPE the shorter one, with sizes of 1 in front"},
    {"parameter-length",
     "A zero point, a shift or a list of sizes has as many elements as its operator reads. The "
     "reference model ignores any more.",
     .help = "give one for each axis or channel, or else just one"},
    {"zero-point",
     "Only i8 has a zero point other than 0. In RESCALE, unsigned i16 may have 32768.",
     .help = "subtract the zero point in a node of its own"},
    {"whole-blocks", "The last size of block-scaled values is a multiple of the block size, 32.",
     .help = "PAD the last axis to a multiple of 32 before the values are scaled"},
    {"profile", "The operator has these types in a profile that --tosa-profile names.",
     .help =
         "quantize or cast the graph to that profile's types; `nnvet needs` lists what it uses"},
    {"extension", "The node uses no extension beyond those that --tosa-extension names.",
     .help = "name the extension if the implementation has it; `nnvet needs` lists them all",
     .traits = WANTS_CONSTANT},
    {"level",
     "Ranks, sizes, kernels, strides, scales and lists are within the level that --tosa-level "
     "names.",
     .severity = UNPREDICTABLE, .help = "split the operator or the tensor"},
    {"tensor/profile",
     "A tensor that no operator touches has a type of a profile that --tosa-profile names.",
     .help = "remove the tensor, or give it one of that profile's types"},
    {"tensor/extension",
     "A tensor that no operator touches needs no extension beyond those that --tosa-extension "
     "names.",
     .help = "remove the tensor, or name the extension if the implementation has it"},
    {"tensor/level",
     "A tensor that no operator touches has a rank and a size within the level that --tosa-level "
     "names.",
     .severity = UNPREDICTABLE, .help = "remove the tensor, or split it"},
    {"tensor/block-scales", "A block-scaled constant has a scale for each 32 elements.",
     .help = "store the scales with the data, in scale_data"},
    {"graph/unsorted",
     "From 1.0 on, a node comes after those whose results it reads, CONST included. The "
     "specification sets "
     "no order, but the reference model aborts.",
     .help = "sort the nodes so that each follows its producers", .repair = SORT_NODES},
    {"graph/cycle",
     "No node depends on its own result. The reference model may run one that does, on memory "
     "that nothing has written.",
     .help = "carry the value in a variable, or use a WHILE_LOOP", .traits = HIDES_USES | IS_CYCLE},
    {"graph/shape-interface",
     "In 1.0, no input or output of a graph is a shape. The reference model does not mind.",
     .severity = WARNING, .help = "make the shape with a CONST_SHAPE in the graph that uses it"},
    {"graph/variable",
     "A variable is declared once and with one type, and has contents to be read.",
     .severity = UNPREDICTABLE, .help = "declare it alike in every block, with an initial value"},
    {"graph/unused-tensor",
     "Each tensor is an input, or some operator reads or writes it. The reference model stops at "
     "any other, writes nothing and exits with 0.",
     .severity = WARNING, .help = "remove the tensor from its block", .repair = DROP_UNUSED},
    {"operator/draft",
     "Operators of a later 1.1 draft, and nodes with the text form's block_scaled type, are not "
     "checked.",
     .severity = NOTE, .traits = ABOUT_OPERATOR | ACCEPTABLE},
    {"operator/custom-tosa",
     "What a CUSTOM operator takes and gives is up to its implementation, and is not checked.",
     .severity = NOTE, .traits = ABOUT_OPERATOR | ACCEPTABLE},
    {"operator/too-new",
     "A file that is stamped 1.0 uses nothing of the 1.1 draft. The reference model does not mind, "
     "so such a node is checked by the draft.",
     .severity = WARNING,
     .help = "stamp the file 1.1, or write the node with the operators and types of 1.0"},
    {0},
};

// In the order of their bits.
static const char *const feature_names[] = {
    "PRO-INT",        "PRO-FP",          "EXT-INT16",        "EXT-INT4",       "EXT-BF16",
    "EXT-FP8E4M3",    "EXT-FP8E5M2",     "EXT-FFT",          "EXT-VARIABLE",   "EXT-CONTROLFLOW",
    "EXT-DYNAMIC",    "EXT-DOUBLEROUND", "EXT-INEXACTROUND", "EXT-INT64",      "EXT-SHAPE",
    "EXT-MX-COMMON",  "EXT-MX-FP4E2M1",  "EXT-MX-FP6E2M3",   "EXT-MX-FP6E3M2", "EXT-MX-FP8E4M3",
    "EXT-MX-FP8E5M2", "EXT-MX-INT8",     "EXT-MXFP-CONV",    "EXT-ARGMIN",     NULL,
};

const char *tosa_feature_name(uint8_t edition, Features feature) {
  if (edition == TOSA_0_80 && (feature & TOSA_PROFILES)) {
    return feature == PRO_INT ? "BI" : "MI";
  }
  size_t bit = 0;
  while (feature_names[bit] && feature >> bit != 1) {
    bit++;
  }
  return feature_names[bit];
}

static void report_unchecked(Checker *checker, const Node *node, uint32_t graph, uint32_t index) {
  const Opcode *opcode = node->opcode;
  Place place = at_node(graph, index);
  bool draft = checker_model(checker)->edition == TOSA_1_1;
  if (opcode->op && opcode->op->opaque) {
    report(checker, "operator/custom-tosa", place, SAY("a CUSTOM operator is not checked"));
  } else if (opcode->op) {
    report(checker, "operator/draft", place,
           SAY("{} has a block_scaled operand, whose type is not told, and is not checked",
               arg(opcode->op->name)));
  } else if (opcode->kind == OPCODE_NEWER) {
    report(checker, draft && opcode->number > 0 ? "operator/draft" : "operator/unknown", place,
           SAY("operator {} is not in the schema that nnvet knows", arg(opcode->number)));
  }
}

const Dialect tosa_dialect = {
    .name = "tosa",
    .families = families,
    .rules = rules,
    .types = BOOL | INTS | I4 | I48 | U8 | U16 | FLOATS | BF16 | SIZES | DRAFT_TYPES,
    .versioning = VERSION_PER_FILE,
    .editions = LIST(Edition, {"1.0", TOSA_1_0, .runnable = true}, {"0.80", TOSA_0_80},
                     {"1.1", TOSA_1_1, .runnable = true, .unchecked_types = BLOCK_SCALED,
                      .draft = "1.1 draft of tosa-tools 2026.11"}),
    .features = feature_names,
    .largest_dimension = INT32_MAX,
    .dynamic_sizes = SIZES_NEGATIVE,
    .unordered = true,
    .variables_have_data = true,
    .report_unchecked = report_unchecked,
};
