// Checks a model for a device, and seats each node.
#include "devices/placement.h"

#include "analyses/work.h"
#include "check/sizes.h"

typedef struct {
  Placement *placement;
  const Outcome *outcome;
  Judge judge;
  Arena *arena;
  Methods methods;
  const GraphFaults *faults; // of the graph in view
  Names obstacles;           // by signature
} Placer;

// Returns the inputs that the node does without, which are none unless the device takes it.
static Datum find_unread(Placer *self, const Node *node) {
  Judge *judge = &self->judge;
  NodeView *view = &judge->view;
  view_node(view, node, (Datum){DATUM_ITEMS});
  view->scratch_used = 0;
  Datum unread = judge->section->unread ? evaluate(view, judge->section->unread) : no_datum();
  if (unread.kind != DATUM_TENSORS || unread.count == 0) {
    return (Datum){DATUM_TENSORS};
  }
  // Its reasons are given when it is seated.
  Findings *findings = judge->findings;
  Findings unheard = {self->arena, findings->policy};
  bool refused = judge->refused;
  judge->findings = &unheard;
  Site site = judge_node(judge);
  judge->findings = findings;
  judge->refused = refused;
  return site == ON_DEVICE ? unread : (Datum){DATUM_TENSORS};
}

// Returns a flag for each node: whether an output or a variable depends on it.
static bool *find_needed(Placer *self, const Graph *graph, uint32_t index) {
  bool *needed = arena_take_zeroed(self->arena, graph->node_count, sizeof *needed);
  // The text form may leave its outputs unsaid.
  bool keeps_all =
      !self->placement->section->drops_unused || (graph->source && graph->output_count == 0);
  for (uint32_t step = graph->node_count; needed && step-- > 0;) {
    uint32_t place = node_at_step(self->outcome, index, step);
    const Node *node = &graph->nodes[place];
    needed[place] |= node->result_count == 0 || keeps_all;
    for (uint32_t i = 0; i < node->result_count; i++) {
      ValueId id = node_results(node)[i];
      needed[place] |= value_exists(id) && settled_role(self->outcome, index, id).is_output;
    }
    Datum unread = needed[place] ? find_unread(self, node) : no_datum();
    for (uint32_t i = 0; needed[place] && i < node->input_count; i++) {
      bool is_read = i < unread.start || i - unread.start >= unread.count;
      ValueId id = is_read ? node->operands[i] : ABSENT_VALUE;
      uint32_t producer =
          value_exists(id) ? settled_role(self->outcome, index, id).producer : NO_INDEX;
      if (producer != NO_INDEX) {
        needed[producer] = true;
      }
    }
  }
  return needed;
}

static uint32_t join_obstacle(Placer *self, Place place, double macs) {
  Vector *list = &self->placement->obstacles;
  NumberKey key = {{self->judge.signature}};
  uint32_t index = names_claim_key(&self->obstacles, self->arena, key, (uint32_t)list->count);
  if (index == NO_INDEX) {
    index = (uint32_t)list->count;
    vector_push(list, self->arena, &(Obstacle){place}, 1, sizeof(Obstacle));
  }
  if (self->arena->exhausted) {
    return NO_INDEX;
  }
  Obstacle *obstacle = (Obstacle *)list->items + index;
  obstacle->node_count++;
  obstacle->macs += macs;
  return index;
}

static void flag_results(bool *flags, const Node *node) {
  for (uint32_t i = 0; i < node->result_count; i++) {
    if (value_exists(node_results(node)[i])) {
      flags[node_results(node)[i]] = true;
    }
  }
}

static Shape shape_in_view(const void *view, ValueId id) { return shape_seen(view, id); }

// Such nodes keep their order, though no tensor joins them.
static bool has_side_effects(const Graph *graph, const Node *node) {
  bool has = calls_graphs(node) && !text_starts_with(node->opcode->name, "STABLEHLO_");
  for (uint32_t i = 0; i < node->input_count + node->result_count; i++) {
    ValueId id = node->operands[i];
    has |= value_exists(id) && graph->values[id].element == ELEMENT_RESOURCE;
  }
  return has;
}

static Seat new_seat(const Placer *self, Site site) {
  const NodeView *view = &self->judge.view;
  Seat seat = {site, NO_INDEX, NO_INDEX, .is_foldable = site == FOLDED,
               .keeps_order = has_side_effects(view->graph, view->node)};
  if (site != FOLDED) {
    seat.macs = count_work(self->methods, view->graph, view->node, shape_in_view, view).macs;
  }
  return seat;
}

static void seat_nodes(Placer *self, Seat *seats) {
  NodeView *view = &self->judge.view;
  const Graph *graph = view->graph;
  bool *folded = arena_take_zeroed(self->arena, graph->value_count, sizeof *folded);
  bool *marked = arena_take_zeroed(self->arena, graph->value_count, sizeof *marked);
  view->readers = find_readers(graph, self->arena);
  view->folded = folded;
  view->marked = marked;
  const bool *needed = self->arena->exhausted ? NULL : find_needed(self, graph, view->graph_index);
  for (uint32_t step = 0; step < graph->node_count && !self->arena->exhausted; step++) {
    uint32_t index = node_at_step(self->outcome, view->graph_index, step);
    look_at(view, self->faults, index);
    if (judge_marks(&self->judge)) {
      flag_results(marked, view->node);
      forget_definitions(view);
    }
    Site site = needed[index] ? judge_node(&self->judge) : FOLDED;
    seats[index] = new_seat(self, site);
    if (site == ON_CPU) {
      seats[index].obstacle =
          join_obstacle(self, at_node(view->graph_index, index), seats[index].macs);
    }
    if (site == FOLDED) {
      flag_results(folded, view->node);
    }
  }
}

static void partition_graph(Placer *self, Seat *seats) {
  NodeView *view = &self->judge.view;
  const Graph *graph = view->graph;
  Totals *totals = &self->placement->totals;
  uint32_t most = self->placement->section->most_partitions;
  size_t left = settle_folds(graph, seats, self->placement->section);
  uint32_t count = find_partitions(graph, view->graph_index, self->outcome, seats,
                                   totals->partitions, self->arena);
  uint32_t kept =
      keep_largest_partitions(graph, seats, totals->partitions, count, most, self->arena);
  for (uint32_t index = 0; index < graph->node_count; index++) {
    look_at(view, self->faults, index);
    judge_seated(&self->judge, seats[index].site);
    if (is_bystander(seats[index]) && seats[index].is_foldable) {
      add_reason(&self->judge, "device/folding",
                 SAY("{} folds it only if it takes the whole subgraph, but it leaves {} of the "
                     "other nodes",
                     arg(self->placement->device->name), arg(left)));
    } else if (is_bystander(seats[index])) {
      add_reason(&self->judge, "device/partition",
                 SAY("the subgraph has {} partitions, and {} takes only the largest {}", arg(count),
                     arg(self->placement->device->name), arg(most)));
    }
  }
  totals->partitions += kept;
  add_totals(totals, graph, seats);
  add_crossings(&self->placement->crossings, view, seats, self->arena);
}

static void place_graphs(Placer *self, const GraphFaults *faults) {
  const Model *model = self->placement->model;
  Seat **seats = arena_take(self->arena, model->graph_count, sizeof(Seat *));
  for (uint32_t index = 0; index < model->graph_count && !self->arena->exhausted; index++) {
    self->faults = &faults[index];
    self->judge.view.graph_index = index;
    self->judge.view.graph = &model->graphs[index];
    seats[index] = arena_take(self->arena, model->graphs[index].node_count, sizeof(Seat));
    seat_nodes(self, seats[index]);
    if (!self->arena->exhausted) {
      partition_graph(self, seats[index]);
      settle_disputes(&self->judge, self->faults, seats[index]);
    }
  }
  self->placement->seats = self->arena->exhausted ? NULL : seats;
}

Placement place_model(const PlacementRequest *request, Outcome *outcome, Findings *findings) {
  Arena *arena = findings->arena;
  const Model *model = request->model;
  Placement placement = {model, request->device, device_section(request->device, model->dialect)};
  const Target *target = placement.section->target;
  const Policy *user = request->user;
  Policy policy = {target, .accepted = user->accepted, .accepted_count = user->accepted_count,
                   .delegates = placement.section->delegates,
                   .sizes = gives_sizes(user->sizes) ? user->sizes : NULL};
  Findings checked = findings_under(&policy, request->read, arena);
  *outcome = check_model(model, &checked);
  Placer self = {&placement, outcome, .arena = arena, .methods = find_methods(model, arena)};
  if (!outcome->graphs || outcome->limit || !judge_open(&self.judge, request, outcome, findings)) {
    return placement;
  }
  place_graphs(&self, take_faults(&self.judge, &checked));
  judge_close(&self.judge);
  placement.refused = self.judge.refused;
  placement.errors = self.judge.tolerated_errors;
  if (self.judge.view.steps_left < 0) {
    outcome->limit = "the device's constraints take too long on it";
    placement.seats = NULL;
  }
  if (placement.seats) {
    rank_obstacles(&placement, outcome, arena);
  }
  return placement;
}
