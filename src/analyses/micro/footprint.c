// Follows MicroInterpreter::AllocateTensors, and notes the most that it holds at one time.
#include "analyses/micro/footprint.h"

#include "analyses/memory.h"
#include "analyses/micro/costs.h"

// These two are the recording allocators, which the Python package uses. The plain ones are
// smaller.
#define ARENA_ALLOCATOR_LAYOUT "8P i 4P"
#define MODEL_ALLOCATOR_LAYOUT "5P b 28P"
#define PLANNER_LAYOUT "P 2i 4P 2i P b"
#define OPTIONS_ALLOCATOR_LAYOUT "2P"
#define VARIABLE_LIST_LAYOUT "P 2i"
#define VARIABLE_LAYOUT "4P b"
#define GRAPH_LAYOUT "3P"
#define NODE_LAYOUT "6P i P"
#define SCRATCH_REQUEST_LAYOUT "P 2i"
#define SCRATCH_HANDLE_LAYOUT "P"
#define LIFETIME_LAYOUT "2P 3i b"
#define PLANNER_ENTRY_LAYOUT "10i"

// There is always room for the requests of one more node.
enum { SPARE_REQUESTS = 12 };

static size_t count_tensors(const Allocator *self) {
  return self->first_tensor[self->model->graph_count];
}

static Extent scratch_count(const Allocator *self) {
  return (Extent)(self->buffers.count - count_tensors(self));
}

static Extent request_list_size(const Allocator *self) {
  return layout_size(self, SCRATCH_REQUEST_LAYOUT) * (scratch_count(self) + SPARE_REQUESTS);
}

static void note_head(Allocator *self, Extent head) {
  Extent held = extent_add(head, self->tail);
  self->highest = held > self->highest ? held : self->highest;
}

static bool start(Allocator *self) {
  const Model *model = self->model;
  size_t *first_tensor = arena_take_zeroed(self->arena, model->graph_count + 1, sizeof(size_t));
  self->costs = arena_take(self->arena, model->opcode_count, sizeof(const KernelCost *));
  if (!first_tensor || !self->costs) {
    return false;
  }
  for (uint32_t i = 0; i < model->graph_count; i++) {
    first_tensor[i + 1] = first_tensor[i] + model->graphs[i].value_count;
  }
  for (uint32_t i = 0; i < model->opcode_count; i++) {
    self->costs[i] = find_cost(&model->opcodes[i]);
  }
  self->first_tensor = first_tensor;
  self->tenants = arena_take_zeroed(self->arena, count_tensors(self), sizeof *self->tenants);
  self->buffers.items = arena_take(self->arena, count_tensors(self), sizeof(PlannedBuffer));
  self->buffers.count = count_tensors(self);
  self->buffers.capacity = count_tensors(self);
  return !self->arena->exhausted;
}

static void keep_interpreter(Allocator *self) {
  const Model *model = self->model;
  keep_records(self, SHARE_INTERPRETER, ARENA_ALLOCATOR_LAYOUT, 1);
  keep_records(self, SHARE_INTERPRETER, PLANNER_LAYOUT, 1);
  keep_records(self, SHARE_INTERPRETER, MODEL_ALLOCATOR_LAYOUT, 1);
  // The application makes this list, usually in the same arena.
  if (self->variables.count > 0) {
    Extent count = (Extent)self->variables.count;
    keep_buffer(self, SHARE_INTERPRETER, layout_size(self, VARIABLE_LIST_LAYOUT));
    keep_buffer(self, SHARE_INTERPRETER, layout_size(self, VARIABLE_LAYOUT) * count);
  }
  keep_records(self, SHARE_INTERPRETER, OPTIONS_ALLOCATOR_LAYOUT, 1);
  keep_records(self, SHARE_INTERPRETER, GRAPH_LAYOUT, model->graph_count);
  keep_records(self, SHARE_INTERPRETER, EVAL_TENSOR_LAYOUT, (Extent)count_tensors(self));
  for (uint32_t i = 0; i < model->graph_count; i++) {
    keep_records(self, SHARE_INTERPRETER, NODE_LAYOUT, model->graphs[i].node_count);
  }
}

typedef void Stage(Setup *setup, const KernelCost *cost);

// Returns how many nodes it passed over, for want of a kernel.
static size_t for_each_node(Allocator *self, Stage *stage) {
  const Model *model = self->model;
  size_t foreign = 0;
  for (uint32_t graph = 0; graph < model->graph_count; graph++) {
    for (uint32_t i = 0; i < model->graphs[graph].node_count; i++) {
      Setup setup = {self, &model->graphs[graph].nodes[i], at_node(graph, i)};
      const Opcode *opcode = setup.node->opcode;
      const KernelCost *cost =
          opcode->kind == OPCODE_BROKEN ? NULL : self->costs[opcode - model->opcodes];
      if (cost) {
        stage(&setup, cost);
      }
      foreign += !cost;
    }
  }
  return foreign;
}

static void survey_node(Setup *setup, const KernelCost *cost) {
  if (cost->survey) {
    cost->survey(setup);
  }
}

static void parse_options(Setup *setup, const KernelCost *cost) {
  if (cost->options) {
    keep_records(setup->allocator, SHARE_INTERPRETER, cost->options, 1);
  }
}

static void init_kernel(Setup *setup, const KernelCost *cost) {
  if (cost->data) {
    keep_data(setup, cost->data);
  }
  if (cost->init) {
    cost->init(setup);
  }
}

static void prepare_kernel(Setup *setup, const KernelCost *cost) {
  Allocator *self = setup->allocator;
  self->temporary = request_list_size(self);
  view_operands(setup, cost->views);
  if (cost->prepare) {
    cost->prepare(setup);
  }
  note_head(self, self->temporary);
}

static Extent offline_offset(Array offsets, size_t index) {
  Extent offset = index < offsets.count ? array_integer(offsets, index) : UNPLACED;
  return offset < 0 ? UNPLACED : offset;
}

static void list_tensor(Allocator *self, uint32_t graph, ValueId id, Array offsets) {
  const Value *value = &self->model->graphs[graph].values[id];
  size_t index = self->first_tensor[graph] + id;
  Extent offset = offline_offset(offsets, index);
  bool has_data = (value->constant && (value->data_size > 0 || !value->data)) ||
                  self->tenants[index].variable > 0;
  bool is_planned = value->variable ? offset != UNPLACED : !has_data;
  // For this the runtime reads the main graph's offsets, whichever graph the variable is in.
  if (value->variable && offline_offset(offsets, id) == UNPLACED) {
    keep_buffer(self, SHARE_VARIABLES, allocated_bytes(self, graph, id));
  }
  Extent bytes = is_planned ? aligned(allocated_bytes(self, graph, id), BUFFER_ALIGNMENT) : 0;
  ((PlannedBuffer *)self->buffers.items)[index] =
      (PlannedBuffer){bytes, bytes > 0 ? offset : UNPLACED, .owner = in_file()};
}

// The planner works in the room that the plan will take.
static void list_buffers(Allocator *self) {
  const Model *model = self->model;
  if (scratch_count(self) > 0) {
    keep_records(self, SHARE_INTERPRETER, SCRATCH_HANDLE_LAYOUT, scratch_count(self));
  }
  Array offsets = offline_offsets(model);
  Extent entries = scratch_count(self);
  for (uint32_t graph = 0; graph < model->graph_count; graph++) {
    for (ValueId id = 0; id < model->graphs[graph].value_count; id++) {
      list_tensor(self, graph, id, offsets);
    }
  }
  for (size_t i = 0; i < count_tensors(self); i++) {
    entries += ((const PlannedBuffer *)self->buffers.items)[i].bytes > 0;
  }
  Extent lists = request_list_size(self) + self->pointer * model->graph_count +
                 layout_size(self, LIFETIME_LAYOUT) * (Extent)self->buffers.count;
  Extent workspace = layout_size(self, PLANNER_ENTRY_LAYOUT) * entries;
  note_head(self, aligned(lists, BUFFER_ALIGNMENT) + aligned(workspace, BUFFER_ALIGNMENT));
}

static void keep_interface(Allocator *self, const ValueId *ids, uint32_t count) {
  keep_buffer(self, SHARE_INTERPRETER, self->pointer * count);
  for (uint32_t i = 0; i < count; i++) {
    keep_view(self, value_exists(ids[i]) ? &self->model->graphs[0].values[ids[i]] : NULL);
  }
}

static Footprint add_up(const Allocator *self, Schedule schedule, Plan plan) {
  Footprint result = {!self->unsized,           plan.exact,
                      self->has_inferred_sizes, aligned(self->highest, BUFFER_ALIGNMENT),
                      .peak = schedule.peak,    .foreign_nodes = self->foreign_nodes};
  memcpy(result.shares, self->shares, sizeof result.shares);
  Extent lasting = aligned(extent_add(plan.bytes, self->tail), BUFFER_ALIGNMENT);
  result.shares[SHARE_SCRATCH] = schedule.scratch;
  result.shares[SHARE_ACTIVATIONS] = extent_add(plan.bytes, -schedule.scratch);
  result.shares[SHARE_INTERPRETER] += lasting - extent_add(plan.bytes, self->tail);
  result.shares[SHARE_STARTUP] = result.bytes - lasting;
  return result;
}

static bool has_planned(const Planning *latest, const PlannedBuffer *buffers, size_t count) {
  bool same = latest->buffers && latest->count == count;
  for (size_t i = 0; same && i < count; i++) {
    const PlannedBuffer *old = &latest->buffers[i];
    same = old->bytes == buffers[i].bytes && old->offset == buffers[i].offset &&
           old->owner.graph == buffers[i].owner.graph && old->owner.node == buffers[i].owner.node;
  }
  return same;
}

static Planning plan_buffers(const Allocator *self) {
  PlannedBuffer *buffers = self->buffers.items;
  size_t count = self->buffers.count;
  Schedule schedule =
      schedule_buffers(self->model, self->first_tensor, buffers, count, self->arena);
  Plan plan =
      schedule.complete ? plan_greedily(buffers, count, self->arena) : plan_apart(buffers, count);
  return (Planning){buffers, count, schedule, plan};
}

Footprint find_footprint(const Model *model, const Outcome *outcome, PointerSize pointer,
                         Planning *latest, Arena *arena) {
  Allocator *self =
      &(Allocator){model, outcome, arena, pointer, .has_inferred_sizes = has_given_sizes(outcome)};
  measure_views(self);
  if (!start(self)) {
    return (Footprint){.peak = in_graph(0)};
  }
  self->foreign_nodes = for_each_node(self, survey_node);
  keep_interpreter(self);
  for_each_node(self, parse_options);
  for_each_node(self, init_kernel);
  for_each_node(self, prepare_kernel);
  list_buffers(self);
  if (!has_planned(latest, self->buffers.items, self->buffers.count)) {
    *latest = plan_buffers(self);
  }
  keep_interface(self, model->graphs[0].inputs, model->graphs[0].input_count);
  keep_interface(self, model->graphs[0].outputs, model->graphs[0].output_count);
  note_head(self, latest->plan.bytes);
  return add_up(self, latest->schedule, latest->plan);
}
