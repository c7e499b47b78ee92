// Joins each seat of a placement with its reasons.
#include "report/placement.h"

static nnvet_totals public_totals(Totals totals) {
  return (nnvet_totals){totals.nodes[ON_DEVICE], totals.nodes[ON_CPU], totals.nodes[FOLDED],
                        totals.partitions,       totals.macs,          totals.cpu_macs};
}

// `starts` receives the place of each graph's first seat.
static void add_seats(SeatList *list, Scribe *scribe, size_t *starts) {
  static const char *const sites[] = {"device", "cpu", "folded"};
  const Placement *placement = list->report->placement;
  for (uint32_t index = 0; index < placement->model->graph_count; index++) {
    const Graph *graph = &placement->model->graphs[index];
    starts[index] = list->seat_count;
    for (uint32_t i = 0; i < graph->node_count; i++) {
      const Node *node = &graph->nodes[i];
      Seat seat = placement->seats[index][i];
      const char *op = take_brief(scribe, node->opcode->name);
      const char *name = take_brief(scribe, subject_name(graph, node, ABSENT_VALUE));
      list->seats[list->seat_count++] = (nnvet_seat){
          index, i, op, name, sites[seat.site], public_index(seat.partition), seat.macs};
    }
  }
}

static nnvet_seat *seat_of(const SeatList *list, const size_t *starts, const Entry *entry) {
  const nnvet_finding *words = &entry->words;
  return words->node < 0 ? NULL : &list->seats[starts[words->graph] + (size_t)words->node];
}

static void add_reasons(SeatList *list, const size_t *starts, Arena *arena) {
  const Report *report = list->report;
  const nnvet_finding **reasons =
      arena_take(arena, report->entry_count, sizeof(const nnvet_finding *));
  for (size_t i = 0; reasons && i < report->entry_count; i++) {
    nnvet_seat *seat = seat_of(list, starts, &report->entries[i]);
    if (seat) {
      seat->reason_count++;
    }
  }
  for (size_t i = 0, used = 0; reasons && i < list->seat_count; i++) {
    list->seats[i].reasons = reasons + used;
    used += list->seats[i].reason_count;
    list->seats[i].reason_count = 0;
  }
  for (size_t i = 0; reasons && i < report->entry_count; i++) {
    nnvet_seat *seat = seat_of(list, starts, &report->entries[i]);
    if (seat) {
      reasons[(size_t)(seat->reasons - reasons) + seat->reason_count++] = &report->entries[i].words;
    }
  }
}

static void add_obstacles(SeatList *list, Arena *arena) {
  const Placement *placement = list->report->placement;
  const Obstacle *obstacles = placement->obstacles.items;
  const nnvet_seat **members =
      arena_take(arena, list->totals.cpu_nodes, sizeof(const nnvet_seat *));
  list->obstacles = arena_take(arena, placement->obstacles.count, sizeof *list->obstacles);
  if (!members || !list->obstacles) {
    return;
  }
  list->obstacle_count = placement->obstacles.count;
  for (size_t i = 0, used = 0; i < list->obstacle_count; i++) {
    nnvet_totals mended = public_totals(obstacles[i].mended);
    list->obstacles[i] = (nnvet_obstacle){
        members + used, 0,
        obstacles[i].is_weighed ? arena_copy(arena, &mended, 1, sizeof mended) : NULL};
    used += obstacles[i].node_count;
  }
  for (const nnvet_seat *seat = list->seats; seat < list->seats + list->seat_count; seat++) {
    uint32_t place = placement->seats[seat->graph][seat->node].obstacle;
    if (place != NO_INDEX) {
      nnvet_obstacle *obstacle = &list->obstacles[place];
      members[(size_t)(obstacle->seats - members) + obstacle->seat_count++] = seat;
    }
  }
}

static void add_crossings_in_words(SeatList *list, Scribe *scribe) {
  const Placement *placement = list->report->placement;
  list->crossings = arena_take(scribe->arena, placement->crossings.count, sizeof *list->crossings);
  for (size_t i = 0; list->crossings && i < placement->crossings.count; i++) {
    Crossing own = ((const Crossing *)placement->crossings.items)[i];
    Text name = value_name_or_label(&placement->model->graphs[own.graph], own.value);
    list->crossings[list->crossing_count++] = (nnvet_crossing){
        own.graph,
        own.value,
        take_brief(scribe, name),
        extent_known(own.bytes) ? own.bytes : -1,
        public_index(own.from),
        public_index(own.to),
    };
  }
}

bool list_seats(SeatList *list, const Report *report, Arena *arena) {
  const Placement *placement = report->placement;
  // A file that is too damaged to place fails on any device.
  *list = (SeatList){report, report->verdict == NNVET_INVALID};
  if (!placement) {
    return true;
  }
  list->refused = placement->refused;
  list->check_errors = placement->errors;
  list->totals = public_totals(placement->totals);
  size_t count = list->totals.device_nodes + list->totals.cpu_nodes + list->totals.folded_nodes;
  list->seats = arena_take(arena, count, sizeof *list->seats);
  size_t *starts = arena_take(arena, placement->model->graph_count, sizeof *starts);
  Scribe scribe;
  if (!list->seats || !starts || !scribe_open(&scribe, arena)) {
    return false;
  }
  add_seats(list, &scribe, starts);
  add_reasons(list, starts, arena);
  add_obstacles(list, arena);
  add_crossings_in_words(list, &scribe);
  scribe_close(&scribe);
  return !arena->exhausted;
}
