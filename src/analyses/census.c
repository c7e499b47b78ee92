#include "analyses/census.h"

#include "analyses/calls.h"
#include "analyses/interface.h"
#include "analyses/work.h"
#include "base/names.h"
#include "graph/terms/facts.h"

// ONNX and TOSA keep scales in operands, so there only the type tells that numbers are quantized.
#define NARROW_TYPES                                                                               \
  (I2 | I4 | I8 | I16 | U2 | U4 | U8 | U16 | F8E4M3 | F8E5M2 | F8E4M3FNUZ | F8E5M2FNUZ | F6E2M3 |  \
   F6E3M2 | F4E2M1 | GGML_TYPES | MX_TYPES | BS32_TYPES | BLOCK_SCALED)

typedef struct {
  const Model *model;
  const Outcome *outcome;
  Arena *arena;
  Census *census;
  Names stored;        // the data of each constant that has been counted
  bool has_trial;      // each symbol has a size at which the model works
  const double *calls; // how often each graph is called
  Methods methods;
  uint32_t graph;
} Taker;

typedef struct {
  double macs;
  uint64_t uncounted_nodes;
  double *by_opcode;
} Workload;

static bool is_quantized(const Value *value, Element element) {
  return scaling_of(value) || (type_of_element(element) & NARROW_TYPES);
}

// Sums stop where JSON's integers do.
static void add_to(uint64_t *sum, Extent amount) {
  *sum = (uint64_t)extent_add((Extent)*sum, amount > 0 ? amount : 0);
}

static bool is_first_use(Taker *self, const Value *value) {
  NumberKey key = {{(uintptr_t)value->data, value->data_size}};
  return !value->data || names_claim_key(&self->stored, self->arena, key, 0) == NO_INDEX;
}

static void count_constant(Taker *self, const Value *value) {
  Extent count = extents_product(value_stored_extents(value), value->rank);
  bool is_plain = !value->sparsity && !value->compressed && value->element != ELEMENT_STRING;
  Extent bytes = is_plain ? bytes_of_elements(value->element, count) : (Extent)value->data_size;
  nnvet_figures *figures = &self->census->figures;
  nnvet_type_count *type = &self->census->types[value->element];
  type->tensors++;
  add_to(&type->parameters, count);
  add_to(&type->bytes, bytes);
  add_to(&figures->parameters, count);
  add_to(&figures->parameter_bytes, bytes);
  add_to(&figures->quantized_parameters, is_quantized(value, value->element) ? count : 0);
}

// ONNX's Constant may list its numbers, and then no tensor of the file holds them.
static bool is_listed_constant(const Graph *graph, Role role) {
  const Node *node = role.producer == NO_INDEX ? NULL : &graph->nodes[role.producer];
  bool is_listed = node && node->opcode->op && text_is(node->opcode->name, "Constant");
  for (uint32_t i = 0; is_listed && i < node->attribute_count; i++) {
    is_listed = !value_exists(node_attribute_value(node, i));
  }
  return is_listed;
}

static void count_values(Taker *self) {
  const Graph *graph = &self->model->graphs[self->graph];
  nnvet_figures *figures = &self->census->figures;
  for (ValueId id = 0; id < graph->value_count; id++) {
    const Value *value = &graph->values[id];
    const Facts *facts = value_facts(self->outcome, self->graph, id);
    Role role = settled_role(self->outcome, self->graph, id);
    if (value->captured || value->added) {
      continue;
    }
    if (value->constant && is_first_use(self, value)) {
      count_constant(self, value);
    } else if (!value->constant && is_listed_constant(graph, role)) {
      count_constant(
          self,
          &(Value){.element = facts->element, .rank = facts->rank, .extents = facts->extents});
    } else if (!value->constant && !facts->alias && role.producer != NO_INDEX) {
      figures->activations++;
      figures->quantized_activations += is_quantized(value, facts->element);
    }
  }
}

static Shape shape_at_trial(const void *context, ValueId id) {
  const Taker *self = context;
  Shape shape = inferred_shape(value_facts(self->outcome, self->graph, id));
  if (!self->has_trial || shape.rank <= 0 || fully_known(shape)) {
    return shape;
  }
  Extent *sizes = arena_take(self->arena, (size_t)shape.rank, sizeof *sizes);
  for (int32_t axis = 0; sizes && axis < shape.rank; axis++) {
    Extent size = shape.extents[axis];
    size = extent_is_term(size) && !term_of(size)->by_data ? trial_value(size) : size;
    // A branch that does not run at these sizes can have negative ones.
    sizes[axis] = size < 0 ? UNKNOWN_EXTENT : size;
  }
  return sizes ? (Shape){sizes, shape.rank, NO_OWNER} : unknown_shape();
}

static void count_nodes(Taker *self) {
  const Graph *graph = &self->model->graphs[self->graph];
  self->census->figures.nodes += graph->node_count;
  for (const Node *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
    if (node->opcode->kind != OPCODE_BROKEN) {
      self->census->opcodes[node->opcode - self->model->opcodes].nodes++;
    }
  }
}

static void add_work_of_graph(Taker *self, Workload *load) {
  const Graph *graph = &self->model->graphs[self->graph];
  double calls = self->calls[self->graph];
  // The check keeps only the shapes of a graph's last call.
  bool calls_differ = calls > 1 && visit_count(self->outcome, self->graph) > 1;
  for (uint32_t i = 0; calls > 0 && i < graph->node_count; i++) {
    const Node *node = &graph->nodes[i];
    Work work = count_work(self->methods, graph, node, shape_at_trial, self);
    double macs = calls_differ ? work.macs : work.macs * calls;
    load->macs += macs;
    load->uncounted_nodes += !work.is_complete || (calls_differ && macs > 0);
    if (node->opcode->kind != OPCODE_BROKEN) {
      load->by_opcode[node->opcode - self->model->opcodes] += macs;
    }
  }
}

static Workload count_workload(Taker self) {
  Workload load = {.by_opcode =
                       arena_take_zeroed(self.arena, self.model->opcode_count, sizeof(double))};
  for (self.graph = 0; load.by_opcode && self.graph < self.model->graph_count; self.graph++) {
    add_work_of_graph(&self, &load);
  }
  return load;
}

// A check at numbers also follows sizes that have no formula, or too long a one.
static Workload fullest_workload(Taker self, const Policy *policy) {
  Workload by_formulas = count_workload(self);
  if (by_formulas.uncounted_nodes == 0 || self.census->sizes.count == 0) {
    return by_formulas;
  }
  Findings findings = {self.arena, policy_at(policy, &self.census->sizes, self.arena)};
  Outcome outcome = check_model(self.model, &findings);
  self.outcome = &outcome;
  self.has_trial = false;
  Workload by_numbers = count_workload(self);
  return by_numbers.uncounted_nodes < by_formulas.uncounted_nodes ? by_numbers : by_formulas;
}

Census take_census(const Model *model, const Outcome *outcome, const Policy *policy, Arena *arena) {
  Census census = {{model->graph_count}};
  census.opcodes = arena_take_zeroed(arena, model->opcode_count, sizeof *census.opcodes);
  Terms *table = assume_conditions(outcome);
  Taker self = {model,
                outcome,
                arena,
                &census,
                .has_trial = table && find_sizes(table, 1) == SIZES_FOUND,
                .calls = count_calls(model, arena),
                .methods = find_methods(model, arena)};
  if (self.has_trial) {
    census.sizes = trial_sizes(table, arena);
  }
  if (arena->exhausted) {
    return census;
  }
  for (; self.graph < model->graph_count; self.graph++) {
    count_values(&self);
    count_nodes(&self);
  }
  Workload load = fullest_workload(self, policy);
  census.figures.macs = load.macs;
  census.figures.uncounted_nodes = load.uncounted_nodes;
  for (uint32_t i = 0; load.by_opcode && i < model->opcode_count; i++) {
    census.opcodes[i].macs = load.by_opcode[i];
  }
  return census;
}
