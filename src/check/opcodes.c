// Checks that the target has a kernel for each operator code, in the version that the file asks
// for.
#include "check/checker.h"

static void check_version(Checker *checker, const Opcode *opcode, Place place) {
  Range versions = op_versions(opcode->op);
  if (in_range(versions, opcode->version)) {
    return;
  }
  findings_add(checker->findings,
               (Finding){
                   .rule = rule_named(operator_rules, "version"),
                   .op = opcode->op,
                   .place = place,
                   .message = SAY("the file asks for version {} of {}, expected {}",
                                  arg(opcode->version), arg(opcode->op->name), arg(versions)),
               });
}

static void check_opcode(Checker *checker, const Opcode *opcode, Place place) {
  bool used = place.node != NO_INDEX;
  if (opcode->op) {
    // A custom code that no kernel matches only matters once a node needs it.
    if (used || opcode->kind != OPCODE_CUSTOM) {
      check_version(checker, opcode, place);
    }
  } else if (opcode->kind == OPCODE_BUILTIN) {
    report(
        checker, "operator/unsupported", place,
        SAY("{} is in the schema, but the runtime has no kernel for it", arg(opcode->name.chars)));
  } else if (opcode->kind == OPCODE_NEWER) {
    report(checker, "operator/unknown", place,
           SAY("builtin operator {} is not in the schema that nnvet knows", arg(opcode->number)));
  } else if (opcode->kind == OPCODE_CUSTOM && used) {
    if (text_starts_with(opcode->name, "Flex")) {
      report(checker, "operator/custom-flex", place,
             SAY("{} is a TensorFlow operator, which needs the Flex delegate", arg(opcode->name)));
    } else {
      report(checker, "operator/custom", place,
             SAY("{} is a custom operator, which the runtime does not have", arg(opcode->name)));
    }
  }
}

void check_opcodes(Checker *checker) {
  const Model *model = checker->model;
  bool *used = arena_take_zeroed(checker->arena, model->opcode_count, sizeof *used);
  if (!used) {
    return;
  }
  for (uint32_t graph = 0; graph < model->graph_count; graph++) {
    for (uint32_t node = 0; node < model->graphs[graph].node_count; node++) {
      const Opcode *opcode = model->graphs[graph].nodes[node].opcode;
      checker->outcome.unchecked += !opcode->op;
      check_opcode(checker, opcode, at_node(graph, node));
    }
  }
  // A runtime resolves the whole table when it loads the model.
  mark_used_opcodes(model, used);
  for (uint32_t i = 0; i < model->opcode_count; i++) {
    if (!used[i]) {
      check_opcode(checker, &model->opcodes[i], in_file());
    }
  }
}
