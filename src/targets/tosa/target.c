// The TOSA specification itself. The policy says which of its optional parts are lacking.
#include "check/overlay.h"
#include "dialects/tosa/conformance.h"
#include "targets/targets.h"

#define MEND_PRODUCER "mend the tool that wrote the graph"

// What is wrong with a value's shape, or NULL.
static const char *size_fault(const Value *value, Shape shape) {
  if (!ranked(shape)) {
    return "but it must have a rank";
  }
  for (int32_t axis = 0; axis < shape.rank; axis++) {
    if (!known(dim(shape, axis))) {
      return "but no size may be dynamic";
    }
    if (less(dim(shape, axis), number(value->element == ELEMENT_SHAPE ? 0 : 1))) {
      return "but every size must be at least 1";
    }
  }
  bool overflows = is(byte_count(value->element, element_count(shape)), LARGEST_EXTENT);
  return overflows ? "whose size overflows" : NULL;
}

static void report_sizes(Checker *checker, uint32_t graph, ValueId id) {
  const Value *value = &checker_model(checker)->graphs[graph].values[id];
  Shape shape = given_shape(checker, at_value(graph, id));
  const char *fault = value->damaged || value->captured ? NULL : size_fault(value, shape);
  if (fault) {
    report(checker, "tensor/dimension", at_value(graph, id),
           SAY("{} has shape {}, {}", value_arg(id), arg(shape), arg(fault)));
  }
}

static bool has_faulty_input(const Checker *checker, uint32_t graph, const Node *node) {
  for (uint32_t i = 0; i < node->input_count; i++) {
    ValueId id = node->operands[i];
    if (value_exists(id) && size_fault(&checker_model(checker)->graphs[graph].values[id],
                                       given_shape(checker, at_value(graph, id)))) {
      return true;
    }
  }
  return false;
}

// A bad size is reported where it starts. It stays in use, so that it hides no operator's fault.
static void check_sizes(Checker *checker, uint32_t index) {
  const Graph *graph = &checker_model(checker)->graphs[index];
  for (ValueId id = 0; id < graph->value_count; id++) {
    if (value_role(checker, at_value(index, id)).producer == NO_INDEX) {
      report_sizes(checker, index, id);
    }
  }
  for (uint32_t node = 0; node < graph->node_count; node++) {
    bool inherited = has_faulty_input(checker, index, &graph->nodes[node]);
    for (uint32_t i = 0; !inherited && i < graph->nodes[node].result_count; i++) {
      ValueId id = node_results(&graph->nodes[node])[i];
      if (value_exists(id) && value_role(checker, at_value(index, id)).producer == node) {
        report_sizes(checker, index, id);
      }
    }
  }
}

static void check_unused_tensors(Checker *checker, uint32_t index) {
  const Graph *graph = &checker_model(checker)->graphs[index];
  for (ValueId id = 0; id < graph->value_count; id++) {
    Role role = value_role(checker, at_value(index, id));
    const Value *value = &graph->values[id];
    bool used = role.is_input || is_used(role);
    if (!used && !value->variable && !value->damaged && !value->constant) {
      report(checker, "graph/unused-tensor", at_value(index, id),
             SAY("no operator reads or writes {}", value_arg(id)));
    }
  }
}

// Unlike `graph/order`, this counts constants too. One finding says that a sort is due.
static void check_order(Checker *checker, uint32_t index) {
  const Graph *graph = &checker_model(checker)->graphs[index];
  for (uint32_t node = 0; node < graph->node_count; node++) {
    for (uint32_t i = 0; i < graph->nodes[node].input_count; i++) {
      ValueId id = graph->nodes[node].operands[i];
      if (!value_exists(id) || graph->values[id].variable) {
        continue;
      }
      uint32_t producer = value_role(checker, at_value(index, id)).producer;
      if (producer != NO_INDEX && producer > node) {
        report(checker, "graph/unsorted", at_node(index, node),
               SAY("{} is read before node {} writes it", value_arg(id), arg(producer)));
        return;
      }
    }
  }
}

static void check_wiring(Checker *checker) {
  // Either may be amiss only because a name or an operand list is wrong.
  for (uint32_t graph = 0; graph < checker_model(checker)->graph_count; graph++) {
    if (is_sound_so_far(checker, graph)) {
      check_unused_tensors(checker, graph);
      if (checker_model(checker)->edition != TOSA_0_80) {
        check_order(checker, graph);
      }
    }
  }
}

// The reference model takes them all the same.
static void check_interface(Checker *checker, uint32_t index) {
  const Graph *graph = &checker_model(checker)->graphs[index];
  for (ValueId id = 0; checker_model(checker)->edition == TOSA_1_0 && id < graph->value_count;
       id++) {
    Role role = value_role(checker, at_value(index, id));
    bool is_shape = graph->values[id].element == ELEMENT_SHAPE && !graph->values[id].damaged;
    if (is_shape && (role.is_input || role.is_output)) {
      report(checker, "graph/shape-interface", at_value(index, id),
             SAY("{} is a shape, but an {} of a graph must be a tensor", value_arg(id),
                 arg(role.is_input ? "input" : "output")));
    }
  }
}

static void check_block_scales(Checker *checker, uint32_t index) {
  const Graph *graph = &checker_model(checker)->graphs[index];
  for (ValueId id = 0; id < graph->value_count; id++) {
    const Value *value = &graph->values[id];
    // A constant that is fed later has neither part.
    bool is_stored = (value->data && value->data_size > 0) || value->block_scales;
    uint32_t count = block_scales_of(value).count;
    if (is_stored && count < block_scales_needed(value) && !value->captured &&
        !value_role(checker, at_value(index, id)).type_reported) {
      report(checker, "tensor/block-scales", at_value(index, id),
             SAY("{} has {} scale{s}, but {}{} takes {}", value_arg(id), arg(count),
                 arg(element_name(value->element)), arg(value_shape(value)),
                 arg(block_scales_needed(value))));
    }
  }
}

static void check_tensors(Checker *checker) {
  for (uint32_t graph = 0; graph < checker_model(checker)->graph_count; graph++) {
    turn_to_graph(checker, graph);
    check_sizes(checker, graph);
    check_block_scales(checker, graph);
    check_interface(checker, graph);
    check_untouched_tensors(checker, graph);
  }
  check_variables(checker);
}

const Target tosa_target = {
    .name = "tosa",
    .summary = "the specification, 0.80, 1.0 and the 1.1 draft, with all profiles and extensions "
               "and no level",
    .evidence = "1.0 and the draft are compared with the tests of Arm's generator; 0.80 is built "
                "from reading",
    .dialects = DIALECTS(&tosa_dialect),
    .overrides = LIST(
        Override,
        {"tensor/dimension", .severity = UNPREDICTABLE,
         .help = "give every dimension a fixed size of at least 1, and drop empty tensors"},
        {"graph/order", .waived = true},
        // Arm's writer pads data to 8 bytes.
        {"tensor/spare-data", .waived = true},
        {"tensor/data-size", .help = "the shape, the type or the data is wrong; " MEND_PRODUCER},
        {"broadcast", .help = "RESHAPE, TRANSPOSE or TILE one operand"},
        {"input-count", .help = MEND_PRODUCER}, {"result-count", .help = MEND_PRODUCER},
        {"attr",
         .help = "correct the attribute; `nnvet explain OPERATOR` lists the values that it takes"},
        {"options", .help = MEND_PRODUCER},
        // Such a table is reported as a missing one.
        {"foreign-options", .waived = true},
        {"subgraph-signature",
         .help =
             "pass one operand for each input of the graph, and take one result for each output"},
        {"graph/no-source", .help = "list the tensor as an input of its block, or add the CONST or "
                                    "other operator that writes it"}),
    .check_node = check_conformance,
    .check_model = check_wiring,
    .finish_model = check_tensors,
    .uncalled_graphs = UNCALLED_SKIPPED,
    .shapes = SHAPES_FIXED,
};
