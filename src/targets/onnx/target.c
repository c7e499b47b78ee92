// The ONNX standard itself.
#include "check/overlay.h"
#include "dialects/onnx/versions.h"
#include "targets/ort/tables.h"
#include "targets/targets.h"

#define REFRESH                                                                                    \
  "the file's declaration is not what the inputs give; correct it, or clear it and run shape "     \
  "inference again"
#define SORT "sort the nodes; ONNX Runtime takes them as they are, but other tools do not"

static bool report_runtime_only(Checker *checker, const Node *node, uint32_t graph,
                                uint32_t index) {
  const Opcode *opcode = node->opcode;
  const Extension *extension = opcode->kind == OPCODE_BUILTIN ? ort_extension(opcode) : NULL;
  if (!extension || !extension->runs_on_cpu || onnx_was_experimental(opcode->name)) {
    return false;
  }
  report(checker, "operator/runtime-only", at_node(graph, index),
         SAY("the standard has no {} in opset {}; ONNX Runtime takes it, and it is not checked",
             arg(opcode->name), arg(opcode->version)));
  return true;
}

// The checker asks this of declarations, and not of the types that attributes name.
static void check_types_of_ir(Checker *checker) {
  const Model *model = checker_model(checker);
  for (uint32_t index = 0; model->ir_version > 0 && index < model->graph_count; index++) {
    const Graph *graph = &model->graphs[index];
    for (ValueId id = 0; id < graph->value_count; id++) {
      Element element = graph->values[id].element;
      if (onnx_ir_of_element(element) > model->ir_version) {
        report(checker, "graph/type-ir", at_value(index, id),
               SAY("{} is {}, which came in IR version {}, but the model has {}", value_arg(id),
                   types(type_of_element(element)), arg(onnx_ir_of_element(element)),
                   arg(model->ir_version)));
        return;
      }
    }
  }
}

const Target onnx_target = {
    .name = "onnx",
    .summary = "the standard, up to opset 29",
    .evidence = "compared with the schemas, checker and shape inference of onnx 1.24",
    .dialects = DIALECTS(&onnx_dialect),
    .overrides = LIST(
        Override,
        // ONNX Runtime takes these.
        {"graph/untyped", .severity = WARNING, .lenient = true},
        {"operator/runtime-only", .severity = WARNING, .lenient = true},
        {"graph/order", .severity = WARNING, .help = SORT, .lenient = true},
        {"graph/unlisted-initializer", .severity = WARNING, .lenient = true},
        {"graph/text-encoding", .severity = WARNING, .lenient = true},
        {"graph/repeated-metadata", .severity = WARNING, .lenient = true},
        {"graph/unnamed-value", .severity = WARNING, .lenient = true},
        {"graph/function-attributes", .severity = WARNING, .lenient = true},
        {"graph/function-opset", .severity = WARNING, .lenient = true},
        {"operator/long-domain", .severity = WARNING, .lenient = true},
        {"tensor/value-fields", .severity = WARNING, .lenient = true},
        {"tensor/external-length", .severity = WARNING, .lenient = true},
        {"graph/order", .help = SORT}, {"graph/repeated-input", .help = "remove the repeat"},
        {"graph/cycle", .help = "carry the value through a Loop"},
        {"graph/constant-written", .help = "give the result a name of its own"},
        {"graph/two-producers", .help = "give each result a name of its own"},
        {"tensor/dimension", .help = EXPORT_AGAIN},
        {"tensor/data-size", .help = "the shape, the type or the data is wrong; " EXPORT_AGAIN},
        {"tensor/spare-data", .help = "the shape, the type or the data is wrong; " EXPORT_AGAIN},
        {"tensor/sparsity", .help = EXPORT_AGAIN}, {"result-type", .help = REFRESH},
        {"result-shape", .help = REFRESH},
        {"type", .help = "insert a Cast; `nnvet explain OPERATOR` lists the types"},
        {"broadcast", .help = "reshape or transpose one operand in the source model; if one comes "
                              "from a table of positions, feed no more tokens than the table has"},
        {"absent", .help = "give the input a value"},
        {"input-count",
         .help = "add or drop inputs; `nnvet explain OPERATOR` lists those of this opset"},
        {"result-count", .help = EXPORT_AGAIN},
        // Only stash_type can break it, and tools mostly pass over that.
        {"LayerNormalization/attr", .severity = WARNING, .help = "leave stash_type out"},
        // Its schema lets a node carry any other attribute.
        {"LayerNormalization/attr-unknown", .severity = WARNING},
        {"attr",
         .help = "correct the attribute; `nnvet explain OPERATOR` lists the values that it takes"},
        {"subgraph-signature", .help = EXPORT_AGAIN}),
    .rules = LIST(Rule,
                  {"operator/runtime-only",
                   "No operator of the default domain is one that only ONNX Runtime has there.",
                   .help = "for other runtimes, use the model from before ONNX Runtime optimized "
                           "it, or an opset that has the operator",
                   .symptom = "No Op registered for", .traits = ABOUT_OPERATOR},
                  {"graph/type-ir", "The model's IR version has each type that the model declares.",
                   .severity = WARNING,
                   .help = "raise ir_version; ONNX Runtime takes the model as it is, but the "
                           "checker of onnx 1.24 does not",
                   .symptom = "requires IR version >="}),
    .check_model = check_types_of_ir,
    .report_unchecked = report_runtime_only,
    .shapes = SHAPES_BINDING,
};
