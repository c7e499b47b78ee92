// Checks that every value has one source, and has it before it is read.
#include "check/checker.h"

typedef struct {
  Checker *checker;
  uint32_t index;
  const Graph *graph;
  Inferred *values;
  // These three are made when a value is first read too early or never written, which is rare.
  const uint32_t *components;
  bool *cycle_reported;
  bool *value_reported;
  bool has_unknown_writes; // a reported index or result count may hide a value's producer
} Flow;

static Arg operand_arg(uint32_t position, ValueId id) {
  Arg result = value_arg(id);
  result.origin = origin_at(FROM_OPERAND, (int32_t)position, 0);
  return result;
}

static void mark_inputs(Flow *flow) {
  for (uint32_t i = 0; i < flow->graph->input_count; i++) {
    ValueId id = flow->graph->inputs[i];
    flow->has_unknown_writes |= id == BROKEN_VALUE;
    if (!value_exists(id)) {
      continue;
    }
    Place place = at_value(flow->index, id);
    if (flow->values[id].role.is_input) {
      report(flow->checker, "graph/repeated-input", place,
             SAY("{} is listed again as input {}", value_arg(id), arg(i)));
    } else if (flow->graph->values[id].constant &&
               !checker_dialect(flow->checker)->inputs_have_defaults) {
      report(flow->checker, "graph/constant-input", place,
             SAY("input {}, {}, has constant data", arg(i), value_arg(id)));
    }
    flow->values[id].role.is_input = true;
  }
}

static void mark_result(Flow *flow, uint32_t node, uint32_t position, ValueId id) {
  const Value *value = &flow->graph->values[id];
  Inferred *inferred = &flow->values[id];
  // An input with constant data has been reported as that.
  bool taken = inferred->role.producer != NO_INDEX || (inferred->role.is_input && !value->constant);
  const Op *op = flow->graph->nodes[node].opcode->op;
  bool read_only = value->constant && !(op && op->defines_constant);
  if (!read_only && (!taken || value->variable)) {
    inferred->role.producer = inferred->role.producer == NO_INDEX ? node : inferred->role.producer;
    return;
  }
  Place place = at_node(flow->index, node);
  Arg subject = operand_arg(position, id);
  if (read_only) {
    report(flow->checker, "graph/constant-written", place,
           SAY("{} is a constant, but this node writes it", subject));
  } else if (inferred->role.producer != NO_INDEX) {
    report(flow->checker, "graph/two-producers", place,
           SAY("{} is already written by node {}", subject, arg(inferred->role.producer)));
  } else {
    report(flow->checker, "graph/input-written", place,
           SAY("{} is an input of the graph, but this node writes it", subject));
  }
  // The node was probably meant to write some value that now has no source.
  flow->has_unknown_writes = true;
  inferred->role.type_reported |= !value->constant && !inferred->role.is_input;
}

static bool lacks_results(const Op *op, const Node *node) {
  const Operand *rows = op ? op->results : NULL;
  return rows && node->result_count < operand_row_count(rows) && !rows[node->result_count].trailing;
}

static void mark_results(Flow *flow) {
  uint64_t size = flow->graph->value_count + (uint64_t)flow->graph->input_count + 1;
  for (uint32_t index = 0; index < flow->graph->node_count; index++) {
    const Node *node = &flow->graph->nodes[index];
    const Op *op = op_form(node_fit(flow->checker, node)->op, node);
    size += 1 + node_operand_count(node);
    flow->has_unknown_writes |= lacks_results(op, node);
    for (uint32_t i = 0; i < node->result_count; i++) {
      ValueId id = node_results(node)[i];
      if (value_exists(id)) {
        mark_result(flow, index, node->input_count + i, id);
      } else {
        flow->has_unknown_writes |= id == BROKEN_VALUE || op;
      }
    }
  }
  flow->checker->graphs[flow->index].size = size;
}

static bool has_contents_at_start(const Flow *flow, ValueId id) {
  const Value *value = &flow->graph->values[id];
  return value->constant || value->variable || value->captured || value->damaged ||
         flow->values[id].role.is_input;
}

static bool is_empty(const Value *value) {
  return extents_product(value_stored_extents(value), value->rank) == 0;
}

// Returns true the first time that it is asked about an index.
static bool first_time(Flow *flow, bool **seen, uint32_t count, uint32_t index) {
  if (!*seen) {
    *seen = arena_take_zeroed(flow->checker->arena, count, sizeof(bool));
  }
  if (!*seen || (*seen)[index]) {
    return false;
  }
  (*seen)[index] = true;
  return true;
}

static bool first_about_value(Flow *flow, ValueId id) {
  return first_time(flow, &flow->value_reported, flow->graph->value_count, id);
}

static void report_early_read(Flow *flow, uint32_t node, uint32_t position, ValueId id) {
  bool unordered = checker_dialect(flow->checker)->unordered;
  if (!flow->components && !flow->checker->arena->exhausted) {
    Components found = find_components(flow->checker, flow->graph, flow->values);
    flow->components = found.of_node;
    flow->checker->graphs[flow->index].order = unordered ? found.order : NULL;
  }
  if (!flow->components) {
    return;
  }
  uint32_t producer = flow->values[id].role.producer;
  uint32_t component = flow->components[node];
  Place place = at_node(flow->index, node);
  Arg subject = operand_arg(position, id);
  if (flow->components[producer] != component) {
    if (first_about_value(flow, id)) {
      report(flow->checker, "graph/order", place,
             SAY("{} is read before node {} writes it", subject, arg(producer)));
    }
  } else if (first_time(flow, &flow->cycle_reported, flow->graph->node_count, component)) {
    report(flow->checker, "graph/cycle", place,
           producer == node
               ? SAY("{} is both an input and a result of this node", subject)
               : SAY("{} comes from node {}, which depends on this node", subject, arg(producer)));
  }
}

static void report_sourceless_read(Flow *flow, uint32_t index, uint32_t position, ValueId id) {
  const Node *node = &flow->graph->nodes[index];
  uint32_t ordinal = 0;
  const Op *op = node_fit(flow->checker, node)->op;
  const Operand *row = operand_row(op, node, position, &ordinal);
  flow->values[id].role.lacks_data = !flow->has_unknown_writes;
  // An operator with no rules may take its operand as scratch space, or bring its own data.
  bool excused = !op || (row && (row->may_lack_data || row->variable));
  if (flow->values[id].role.lacks_data && !excused && first_about_value(flow, id)) {
    report(flow->checker, "graph/no-source", at_node(flow->index, index),
           SAY("{} is read, but it is not an input, a constant or any node's result",
               operand_arg(position, id)));
  }
}

static void check_reads(Flow *flow) {
  for (uint32_t index = 0; index < flow->graph->node_count; index++) {
    const Node *node = &flow->graph->nodes[index];
    for (uint32_t i = 0; i < read_count(node); i++) {
      uint32_t position = read_position(node, i);
      ValueId id = node->operands[position];
      if (!value_exists(id)) {
        continue;
      }
      flow->values[id].role.is_read = true;
      if (flow->values[id].role.producer < index || has_contents_at_start(flow, id)) {
        continue;
      }
      if (flow->values[id].role.producer != NO_INDEX) {
        report_early_read(flow, index, position, id);
      } else if (!is_empty(&flow->graph->values[id])) {
        report_sourceless_read(flow, index, position, id);
      }
    }
  }
}

static void check_outputs(Flow *flow) {
  for (uint32_t i = 0; i < flow->graph->output_count; i++) {
    ValueId id = flow->graph->outputs[i];
    if (!value_exists(id)) {
      continue;
    }
    flow->values[id].role.is_output = true;
    bool written = flow->values[id].role.producer != NO_INDEX || flow->has_unknown_writes;
    if (!written && !has_contents_at_start(flow, id) && !is_empty(&flow->graph->values[id]) &&
        first_about_value(flow, id)) {
      report(flow->checker, "graph/output-not-written", at_value(flow->index, id),
             SAY("output {}, {}, is not written by any node", arg(i), value_arg(id)));
    }
  }
}

void check_dataflow(Checker *checker, uint32_t graph) {
  Flow flow = {checker, graph, &checker->model->graphs[graph], checker->graphs[graph].values};
  mark_inputs(&flow);
  mark_results(&flow);
  check_reads(&flow);
  check_outputs(&flow);
}
