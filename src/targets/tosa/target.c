// The TOSA specification itself. The policy says which of its optional parts are lacking.
#include "check/checker.h"
#include "dialects/tosa/conformance.h"
#include "dialects/tosa/variables.h"
#include "targets/targets.h"

#define MEND_PRODUCER "mend the tool that wrote the graph"

static void check_unused_tensors(Checker *checker, uint32_t index) {
  const Graph *graph = &checker->model->graphs[index];
  for (ValueId id = 0; id < graph->value_count; id++) {
    const Inferred *inferred = &checker->graphs[index].values[id];
    const Value *value = &graph->values[id];
    bool used = inferred->is_input || inferred->is_output || inferred->is_read ||
                inferred->producer != NO_INDEX;
    if (!used && !value->variable && !value->damaged && !value->constant) {
      report(checker, "graph/unused-tensor", at_value(index, id),
             SAY("no operator reads or writes {}", value_arg(id)));
    }
  }
}

static void check_graphs(Checker *checker) {
  // A tensor may be unused only because a name or an operand list is wrong.
  for (uint32_t graph = 0;
       graph < checker->model->graph_count && checker->findings->counts[ERROR] == 0; graph++) {
    if (checker->graphs[graph].dataflow.counts[ERROR] == 0) {
      check_unused_tensors(checker, graph);
    }
  }
  check_variables(checker);
}

const Target tosa_target = {
    .name = "tosa",
    .summary = "the specification, 0.80 and 1.0, with all profiles and extensions and no level",
    .evidence = "1.0 is compared with the tests of Arm's generator; 0.80 is built from reading",
    .dialects = DIALECTS(&tosa_dialect),
    .overrides = LIST(
        Override,
        {"tensor/dimension", .severity = UNPREDICTABLE,
         .help = "give every dimension a fixed size of at least 1, and drop empty tensors"},
        // Arm's writer pads data to 8 bytes.
        {"tensor/spare-data", .waived = true},
        {"tensor/data-size", .help = "the shape, the type or the data is wrong; " MEND_PRODUCER},
        {"type", .help = "insert a CAST or a RESCALE; `nnvet explain OPERATOR` lists the types"},
        {"rank", .help = "RESHAPE the operand"},
        {"broadcast", .help = "RESHAPE, TRANSPOSE or TILE one operand"},
        {"result-shape", .help = "declare the shape that follows from the inputs and attributes"},
        {"input-count", .help = MEND_PRODUCER}, {"result-count", .help = MEND_PRODUCER},
        {"attr", .help = "`nnvet explain OPERATOR` lists the values that it takes"},
        {"options", .help = MEND_PRODUCER},
        // Such a table is reported as a missing one.
        {"foreign-options", .waived = true},
        {"subgraph-signature",
         .help =
             "pass one operand for each input of the graph, and take one result for each output"},
        {"graph/cycle", .help = "carry the value in a variable, or use a WHILE_LOOP"},
        {"graph/no-source", .help = "list the tensor as an input of its block, or add the CONST or "
                                    "other operator that writes it"}),
    .check_node = check_conformance,
    .check_model = check_graphs,
    .skips_uncalled_graphs = true,
    .fixed_shapes = true,
};
