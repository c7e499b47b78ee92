// Gives the size of TFLite Micro's greedy plan. The runtime compares each buffer with all others;
// here a tree finds just those that are live at the same time.
#include "analyses/micro/planner.h"
#include "base/sorting.h"

// Some 1,000 buffers may all be live at once. Past that, the rest are stacked on the plan.
enum { MEETINGS_ALWAYS_ALLOWED = 1 << 19, MEETINGS_PER_BUFFER = 16 };

typedef struct {
  const PlannedBuffer *buffer;
  size_t slot;
} Entry;

typedef struct {
  Extent start;
  Extent end;
} Span;

typedef struct {
  Span span;
  uint32_t first;
  uint32_t ending; // the step after its last, or 0 until it is placed
} Slot;

// Scanning so many slots costs less than the levels of the tree that they spare.
enum { SLOTS_PER_LEAF = 16 };

// The slots are the buffers in the order in which they come to life. Node 1 is the tree's root.
typedef struct {
  size_t leaf_count;  // a power of two
  uint32_t *earliest; // for each node, the first step of any placed buffer below it
  uint32_t *ending;   // and the step after the last, or 0 if none is placed
  Slot *slots;
  Span *taken; // by the neighbours of the buffer that is being placed
  Span *spare;
  size_t taken_count;
  uint64_t meetings; // of all buffers with their neighbours
} Tree;

static int by_first_step(const void *first, const void *second) {
  uint32_t a = ((const Entry *)first)->buffer->first;
  uint32_t b = ((const Entry *)second)->buffer->first;
  return (a > b) - (a < b);
}

// An offline plan comes first. Of two buffers of one size, the runtime takes the later one first.
static int by_turn(const void *first, const void *second) {
  const PlannedBuffer *a = ((const Entry *)first)->buffer;
  const PlannedBuffer *b = ((const Entry *)second)->buffer;
  int order = (a->offset == UNPLACED) - (b->offset == UNPLACED);
  order = order ? order : (a->bytes < b->bytes) - (a->bytes > b->bytes);
  return order ? order : (a < b) - (a > b);
}

static int by_start(const void *first, const void *second) {
  Extent a = ((const Span *)first)->start;
  Extent b = ((const Span *)second)->start;
  return (a > b) - (a < b);
}

// Most neighbours adjoin the one before, and joining them leaves little to sort.
static void meet(Tree *tree, Span span) {
  Span *last = &tree->taken[tree->taken_count - 1];
  if (span.start <= last->end && last->start <= span.end) {
    last->start = span.start < last->start ? span.start : last->start;
    last->end = span.end > last->end ? span.end : last->end;
  } else {
    tree->taken[tree->taken_count++] = span;
  }
  tree->meetings++;
}

// Of buffers of one size, the later ones lie lower, so going backwards is nearly sorted. The
// recursion is as deep as the tree.
// NOLINTNEXTLINE(misc-no-recursion)
static void meet_neighbours(Tree *tree, size_t node, uint32_t first, uint32_t last) {
  if (tree->ending[node] <= first || tree->earliest[node] > last) {
    return;
  }
  if (node < tree->leaf_count) {
    meet_neighbours(tree, 2 * node + 1, first, last);
    meet_neighbours(tree, 2 * node, first, last);
    return;
  }
  const Slot *slots = &tree->slots[(node - tree->leaf_count) * SLOTS_PER_LEAF];
  for (size_t i = SLOTS_PER_LEAF; i-- > 0;) {
    if (slots[i].ending > first && slots[i].first <= last) {
      meet(tree, slots[i].span);
    }
  }
}

static Extent lowest_fit(Tree *tree, const PlannedBuffer *buffer) {
  tree->taken[0] = (Span){0, 0};
  tree->taken_count = 1;
  meet_neighbours(tree, 1, buffer->first, buffer->last);
  sort_items(tree->taken, tree->spare, tree->taken_count, sizeof(Span), by_start);
  Extent offset = 0;
  for (size_t i = 0; i < tree->taken_count; i++) {
    Span other = tree->taken[i];
    if (other.start - offset >= buffer->bytes) {
      break;
    }
    offset = other.end > offset ? other.end : offset;
  }
  return offset;
}

static void insert(Tree *tree, Entry entry, Span span) {
  Slot slot = {span, entry.buffer->first, entry.buffer->last + 1};
  tree->slots[entry.slot] = slot;
  for (size_t node = tree->leaf_count + entry.slot / SLOTS_PER_LEAF; node > 0; node /= 2) {
    if (tree->ending[node] == 0 || slot.first < tree->earliest[node]) {
      tree->earliest[node] = slot.first;
    }
    if (slot.ending > tree->ending[node]) {
      tree->ending[node] = slot.ending;
    }
  }
}

static Tree new_tree(size_t count, Arena *arena) {
  Tree tree = {1};
  while (tree.leaf_count * SLOTS_PER_LEAF < count) {
    tree.leaf_count *= 2;
  }
  tree.earliest = arena_take_zeroed(arena, 2 * tree.leaf_count, sizeof *tree.earliest);
  tree.ending = arena_take_zeroed(arena, 2 * tree.leaf_count, sizeof *tree.ending);
  tree.slots = arena_take_zeroed(arena, count + SLOTS_PER_LEAF, sizeof *tree.slots);
  tree.taken = arena_take(arena, count, sizeof *tree.taken);
  tree.spare = arena_take(arena, count, sizeof *tree.spare);
  return tree;
}

static Plan place_in_turn(const Entry *entries, size_t count, Arena *arena) {
  Tree tree = new_tree(count, arena);
  if (!tree.earliest || !tree.ending || !tree.slots || !tree.taken || !tree.spare) {
    return (Plan){0};
  }
  uint64_t allowed = MEETINGS_ALWAYS_ALLOWED + (uint64_t)MEETINGS_PER_BUFFER * count;
  Plan plan = {0, true};
  for (size_t i = 0; i < count; i++) {
    const PlannedBuffer *buffer = entries[i].buffer;
    plan.exact = tree.meetings <= allowed;
    Extent start = buffer->offset;
    if (start == UNPLACED) {
      start = plan.exact ? lowest_fit(&tree, buffer) : plan.bytes;
    }
    Span span = {start, extent_add(start, buffer->bytes)};
    insert(&tree, entries[i], span);
    plan.bytes = span.end > plan.bytes ? span.end : plan.bytes;
  }
  return plan;
}

Plan plan_greedily(const PlannedBuffer *buffers, size_t count, Arena *arena) {
  Entry *entries = arena_take(arena, count, sizeof *entries);
  Entry *spare = arena_take(arena, count, sizeof *spare);
  if (!entries || !spare) {
    return (Plan){0};
  }
  size_t needed = 0;
  for (size_t i = 0; i < count; i++) {
    if (buffers[i].bytes > 0) {
      entries[needed++] = (Entry){&buffers[i]};
    }
  }
  sort_items(entries, spare, needed, sizeof *entries, by_first_step);
  for (size_t i = 0; i < needed; i++) {
    entries[i].slot = i;
  }
  sort_items(entries, spare, needed, sizeof *entries, by_turn);
  return place_in_turn(entries, needed, arena);
}

Plan plan_apart(const PlannedBuffer *buffers, size_t count) {
  Extent offline_end = 0;
  Extent rest = 0;
  for (size_t i = 0; i < count; i++) {
    if (buffers[i].offset == UNPLACED) {
      rest = extent_add(rest, buffers[i].bytes);
    } else {
      Extent end = extent_add(buffers[i].offset, buffers[i].bytes);
      offline_end = end > offline_end ? end : offline_end;
    }
  }
  return (Plan){extent_add(offline_end, rest), false};
}
