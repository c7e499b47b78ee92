// Divides a subgraph as LiteRT does: the device and the CPU take turns, and in each turn one of
// them runs all its nodes whose inputs are ready.
#include <stdlib.h>

#include "devices/placement.h"

size_t settle_folds(const Graph *graph, Seat *seats, const Section *section) {
  size_t left = 0;
  for (uint32_t i = 0; i < graph->node_count; i++) {
    left += seats[i].site == ON_CPU && !seats[i].is_foldable;
  }
  for (uint32_t i = 0; i < graph->node_count; i++) {
    if (seats[i].is_foldable) {
      seats[i].site = section->folds_only_whole && left > 0 ? ON_CPU : FOLDED;
    }
  }
  return left;
}

static uint32_t latest_input_turn(const Node *node, uint32_t graph, const Outcome *outcome,
                                  const uint32_t *turns) {
  uint32_t latest = 0;
  for (uint32_t i = 0; i < node->input_count; i++) {
    ValueId id = node->operands[i];
    uint32_t producer = value_exists(id) ? settled_role(outcome, graph, id).producer : NO_INDEX;
    latest = producer != NO_INDEX && turns[producer] > latest ? turns[producer] : latest;
  }
  return latest;
}

uint32_t find_partitions(const Graph *graph, uint32_t index, const Outcome *outcome, Seat *seats,
                         uint32_t first, Arena *arena) {
  uint32_t *turns = arena_take_zeroed(arena, graph->node_count, sizeof *turns);
  Site opener = FOLDED;
  uint32_t count = 0;
  uint32_t effects_turn = 0;
  for (uint32_t step = 0; turns && step < graph->node_count; step++) {
    uint32_t node = node_at_step(outcome, index, step);
    Seat *seat = &seats[node];
    turns[node] = latest_input_turn(&graph->nodes[node], index, outcome, turns);
    turns[node] = seat->keeps_order && effects_turn > turns[node] ? effects_turn : turns[node];
    opener = opener == FOLDED ? seat->site : opener;
    if (seat->site != FOLDED && (turns[node] % 2 == 0) != (seat->site == opener)) {
      turns[node]++;
    }
    effects_turn = seat->keeps_order ? turns[node] : effects_turn;
    seat->partition = seat->site == ON_DEVICE ? first + turns[node] / 2 : NO_INDEX;
    count = seat->site == ON_DEVICE && turns[node] / 2 >= count ? turns[node] / 2 + 1 : count;
  }
  if (turns) {
    arena_give_back(arena, turns);
  }
  return count;
}

typedef struct {
  uint32_t place;
  uint32_t node_count;
} PartitionSize;

static int by_size(const void *first, const void *second) {
  const PartitionSize *a = first;
  const PartitionSize *b = second;
  if (a->node_count != b->node_count) {
    return a->node_count > b->node_count ? -1 : 1;
  }
  return a->place < b->place ? -1 : 1;
}

uint32_t keep_largest_partitions(const Graph *graph, Seat *seats, uint32_t first, uint32_t count,
                                 uint32_t most, Arena *arena) {
  if (most == 0 || count <= most) {
    return count;
  }
  PartitionSize *sizes = arena_take_zeroed(arena, count, sizeof *sizes);
  uint32_t *numbers = arena_take_zeroed(arena, count, sizeof *numbers);
  if (!sizes || !numbers) {
    return count;
  }
  for (uint32_t i = 0; i < graph->node_count; i++) {
    if (seats[i].site == ON_DEVICE) {
      sizes[seats[i].partition - first].place = seats[i].partition - first;
      sizes[seats[i].partition - first].node_count++;
    }
  }
  qsort(sizes, count, sizeof *sizes, by_size);
  for (uint32_t i = most; i < count; i++) {
    numbers[sizes[i].place] = NO_INDEX;
  }
  for (uint32_t i = 0, next = first; i < count; i++) {
    numbers[i] = numbers[i] == NO_INDEX ? NO_INDEX : next++;
  }
  for (uint32_t i = 0; i < graph->node_count; i++) {
    if (seats[i].site == ON_DEVICE) {
      seats[i].partition = numbers[seats[i].partition - first];
      seats[i].site = seats[i].partition == NO_INDEX ? ON_CPU : ON_DEVICE;
    }
  }
  return most;
}

static void add_crossing(Vector *crossings, Names *seen, Crossing crossing, Arena *arena) {
  if (crossing.from != crossing.to &&
      names_claim_key(seen, arena, (NumberKey){{crossing.value, crossing.to}}, 0) == NO_INDEX) {
    crossing.is_first =
        names_claim_key(seen, arena, (NumberKey){{crossing.value, 0, 1}}, 0) == NO_INDEX;
    vector_push(crossings, arena, &crossing, 1, sizeof crossing);
  }
}

// The subgraph's inputs and outputs count as the CPU's.
void add_crossings(Vector *crossings, const NodeView *view, const Seat *seats, Arena *arena) {
  const Graph *graph = view->graph;
  Names seen = {0};
  for (uint32_t step = 0; step < graph->node_count; step++) {
    uint32_t index = node_at_step(view->outcome, view->graph_index, step);
    const Node *node = &graph->nodes[index];
    uint32_t count = seats[index].site == FOLDED ? 0 : node->input_count + node->result_count;
    for (uint32_t i = 0; i < count; i++) {
      ValueId id = node->operands[i];
      if (!value_exists(id) || graph->values[id].constant || view->folded[id]) {
        continue;
      }
      Role role = settled_role(view->outcome, view->graph_index, id);
      uint32_t from = role.producer == NO_INDEX ? NO_INDEX : seats[role.producer].partition;
      uint32_t to = i < node->input_count ? seats[index].partition : NO_INDEX;
      Extent elements = number_or(element_count(shape_seen(view, id)), UNKNOWN_EXTENT);
      Extent bytes = bytes_of_elements(graph->values[id].element, elements);
      if (i < node->input_count || role.is_output) {
        add_crossing(crossings, &seen, (Crossing){view->graph_index, id, from, to, bytes}, arena);
      }
    }
  }
}

void add_totals(Totals *totals, const Graph *graph, const Seat *seats) {
  for (uint32_t i = 0; i < graph->node_count; i++) {
    totals->nodes[seats[i].site]++;
    totals->macs += seats[i].macs;
    totals->cpu_macs += seats[i].site == ON_CPU ? seats[i].macs : 0;
  }
}
