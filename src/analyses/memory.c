#include "analyses/memory.h"

#include "analyses/calls.h"
#include "check/sizes.h"
#include "targets/targets.h"

const Rule memory_rules[] = {
    {"memory/arena",
     "The model fits the arena that --arena-size gives. For tflm that is all which the runtime "
     "allocates, and for other targets the activations that are live at one time.",
     .help = "enlarge the arena, whose parts `nnvet needs` lists; or shrink the tensors at this "
             "node, with a smaller input, an earlier stride or int8",
     .symptom = "Failed to resize buffer; Arena size is too small for all buffers"},
    {"memory/unknown-size", "With --arena-size, the size of every activation is known.",
     .help =
         "give the inputs the sizes that the application uses, with --input-shape NAME=SIZES or "
         "--size NAME=N; declare the shapes that no rule can infer"},
    {0},
};

typedef struct {
  Peak peak;
  size_t first_value; // among those of all graphs
  bool started;
} GraphMemory;

typedef struct {
  const Model *model;
  const Outcome *outcome;
  Arena *arena;
  Moment *moments; // receives one for each node of the main graph, or is NULL
  GraphMemory *graphs;
  Array offsets;      // where a tool has placed tensors beforehand, possibly over each other
  Extent planned_end; // of the furthest of those
  size_t unsized;
  Place first_unsized;
  bool dynamic;
} Planner;

// Times are counted so that 0 means "never".
enum { START_TIME = 1, FIRST_NODE_TIME };

typedef struct {
  uint32_t first;
  uint32_t last;
} Lifetime;

Array offline_offsets(const Model *model) {
  for (uint32_t i = 0; i < model->metadata_count; i++) {
    Metadata entry = model->metadata[i];
    uint64_t words = entry.size / sizeof(int32_t);
    if (text_is(entry.name, MEMORY_PLAN_NAME) && words > PLAN_HEADER_WORDS && words <= UINT32_MAX) {
      return (Array){entry.data + PLAN_HEADER_WORDS * sizeof(int32_t),
                     (uint32_t)words - PLAN_HEADER_WORDS, ELEMENT_I32};
    }
  }
  return (Array){0};
}

// The bytes that the planner has to find room for.
static Extent activation_bytes(Planner *planner, uint32_t graph, ValueId id) {
  const Value *value = &planner->model->graphs[graph].values[id];
  Extent count = extents_product(value_stored_extents(value), value->rank);
  Shape inferred = inferred_shape(value_facts(planner->outcome, graph, id));
  int64_t settled = fully_known(inferred) ? number_or(element_count(inferred), -1) : -1;
  if (settled >= 0 && settled < count) {
    count = settled;
  }
  Extent bytes = bytes_of_elements(value->element, count);
  if (value->constant || value->variable || value->damaged) {
    return 0;
  }
  if (extent_is_term(bytes)) {
    return bytes;
  }
  planner->dynamic |= value->defaults || !extent_known(bytes);
  bool unsized = !extent_known(bytes) || element_bits(value->element) == 0;
  planner->unsized += unsized;
  // A handle takes no room worth counting.
  if (unsized && value->element != ELEMENT_RESOURCE && planner->first_unsized.value == NO_INDEX) {
    planner->first_unsized = at_value(graph, id);
  }
  bytes = bytes > 0 ? bytes : 0;
  size_t index = planner->graphs[graph].first_value + id;
  Extent offset = index < planner->offsets.count ? array_integer(planner->offsets, index) : -1;
  if (offset < 0) {
    return bytes;
  }
  Extent end = extent_add(offset, bytes);
  planner->planned_end = end > planner->planned_end ? end : planner->planned_end;
  return 0;
}

static void mark_live(Lifetime *lifetimes, const ValueId *ids, uint32_t count, uint32_t time) {
  for (uint32_t i = 0; i < count; i++) {
    if (value_exists(ids[i])) {
      Lifetime *lifetime = &lifetimes[ids[i]];
      lifetime->first = lifetime->first == 0 ? time : lifetime->first;
      lifetime->last = time;
    }
  }
}

static Lifetime *find_lifetimes(Planner *planner, const Graph *graph, uint32_t end) {
  Lifetime *lifetimes = arena_take_zeroed(planner->arena, graph->value_count, sizeof *lifetimes);
  if (!lifetimes) {
    return NULL;
  }
  mark_live(lifetimes, graph->inputs, graph->input_count, START_TIME);
  for (uint32_t i = 0; i < graph->node_count; i++) {
    const Node *node = &graph->nodes[i];
    mark_live(lifetimes, node->operands, node->input_count + node->result_count,
              FIRST_NODE_TIME + i);
  }
  mark_live(lifetimes, graph->outputs, graph->output_count, end);
  return lifetimes;
}

// What each node adds to the bytes that are live, and what it frees.
typedef struct {
  Extent born;
  Extent freed;
} Step;

static Step *find_steps(Planner *planner, uint32_t index, uint32_t end) {
  const Graph *graph = &planner->model->graphs[index];
  Lifetime *lifetimes = find_lifetimes(planner, graph, end);
  Step *steps = arena_take_zeroed(planner->arena, (size_t)end + 1, sizeof *steps);
  for (ValueId id = 0; lifetimes && steps && id < graph->value_count; id++) {
    Lifetime lifetime = lifetimes[id];
    if (lifetime.first > 0) {
      Extent bytes = activation_bytes(planner, index, id);
      steps[lifetime.first].born = extent_add(steps[lifetime.first].born, bytes);
      steps[lifetime.last].freed = extent_add(steps[lifetime.last].freed, bytes);
    }
  }
  return steps;
}

// The recursion follows calls between graphs, to a depth of MAX_CALL_DEPTH.
// NOLINTBEGIN(misc-no-recursion)
static Peak graph_peak(Planner *planner, uint32_t index, uint32_t depth);

// A node's graphs run one at a time.
static Peak callee_peak(Planner *planner, const Node *node, Place place, uint32_t depth) {
  Peak largest = {0, place};
  for (uint32_t i = 0; i < node->attribute_count && depth < MAX_CALL_DEPTH; i++) {
    uint32_t callee = called_graph(planner->model, node, i);
    if (callee != NO_INDEX) {
      Peak peak = graph_peak(planner, callee, depth + 1);
      largest = peak.bytes > largest.bytes ? peak : largest;
    }
  }
  return largest;
}

static Peak graph_peak(Planner *planner, uint32_t index, uint32_t depth) {
  const Graph *graph = &planner->model->graphs[index];
  GraphMemory *memory = &planner->graphs[index];
  if (memory->started) {
    return memory->peak;
  }
  memory->started = true;
  uint32_t end = START_TIME + graph->node_count;
  const Step *steps = find_steps(planner, index, end);
  Peak highest = {0, in_graph(index)};
  Extent live = 0;
  for (uint32_t time = START_TIME; steps && time <= end; time++) {
    live = extent_add(live, steps[time].born);
    Peak here = {0, in_graph(index)};
    if (time >= FIRST_NODE_TIME) {
      uint32_t node = time - FIRST_NODE_TIME;
      here = callee_peak(planner, &graph->nodes[node], at_node(index, node), depth);
    }
    here.bytes = extent_add(here.bytes, live);
    if (index == 0 && planner->moments && time >= FIRST_NODE_TIME) {
      planner->moments[time - FIRST_NODE_TIME] = (Moment){here.bytes, time - FIRST_NODE_TIME};
    }
    bool better_placed = here.bytes == highest.bytes && highest.place.node == NO_INDEX;
    highest = here.bytes > highest.bytes || better_placed ? here : highest;
    live = extent_add(live, -steps[time].freed);
  }
  memory->peak = highest;
  return highest;
}
// NOLINTEND(misc-no-recursion)

static Peak stored_peak(const Model *model, const Outcome *outcome, Arena *arena, Moment *moments) {
  Planner planner = {model,
                     outcome,
                     arena,
                     moments,
                     .offsets = offline_offsets(model),
                     .first_unsized = in_file()};
  planner.graphs = arena_take_zeroed(arena, model->graph_count, sizeof *planner.graphs);
  if (!planner.graphs || model->graph_count == 0) {
    return (Peak){0, in_file(), .first_unsized = in_file()};
  }
  for (uint32_t i = 1; i < model->graph_count; i++) {
    planner.graphs[i].first_value =
        planner.graphs[i - 1].first_value + model->graphs[i - 1].value_count;
  }
  Peak peak = graph_peak(&planner, 0, 0);
  if (planner.planned_end > peak.bytes) {
    peak = (Peak){planner.planned_end, in_graph(0)};
  }
  peak.dynamic = planner.dynamic;
  peak.unsized = planner.unsized;
  peak.first_unsized = planner.first_unsized;
  return peak;
}

bool has_given_sizes(const Outcome *outcome) { return outcome->sizes && outcome->sizes->given; }

static Peak trace_peak(const Model *model, const Outcome *outcome, Arena *arena, Moment *moments) {
  if (!model->dialect->declarations_optional && !has_given_sizes(outcome)) {
    return stored_peak(model, outcome, arena, moments);
  }
  Model inferred = inferred_model(model, outcome, arena, false);
  Peak peak = stored_peak(&inferred, &(Outcome){0}, arena, moments);
  peak.place = place_in_file(outcome, peak.place);
  for (uint32_t i = 0; moments && i < model->graphs[0].node_count; i++) {
    moments[i].node = place_in_file(outcome, at_node(0, i)).node;
  }
  return peak;
}

Peak find_peak(const Model *model, const Outcome *outcome, Arena *arena) {
  return trace_peak(model, outcome, arena, NULL);
}

const Life *symbolic_lives(const Model *model, const Outcome *outcome, Arena *arena) {
  Model inferred = inferred_model(model, outcome, arena, true);
  static const Outcome unchecked = {0};
  GraphMemory memory = {0};
  Planner planner = {&inferred, &unchecked, arena, .graphs = &memory, .first_unsized = in_file()};
  const Graph *graph = inferred.graphs;
  const Lifetime *lifetimes = find_lifetimes(&planner, graph, START_TIME + graph->node_count);
  Life *lives = arena_take_zeroed(arena, graph->value_count, sizeof *lives);
  for (ValueId id = 0; !arena->exhausted && id < graph->value_count; id++) {
    if (lifetimes[id].first > 0) {
      lives[id] = (Life){activation_bytes(&planner, 0, id), lifetimes[id].first - START_TIME,
                         lifetimes[id].last - START_TIME};
    }
  }
  return arena->exhausted || planner.unsized > 0 ? NULL : lives;
}

MemoryTrace trace_memory(const Model *model, const Outcome *outcome, Arena *arena) {
  uint32_t count = model->graphs[0].node_count;
  Moment *moments = arena_take(arena, count, sizeof *moments);
  Peak peak = trace_peak(model, outcome, arena, moments);
  return (MemoryTrace){peak, moments, count, offline_offsets(model).count > 0};
}

// An input that the application is meant to resize, whose stored sizes are mere placeholders. A
// lone dynamic batch is not one, since a model has to work with the batch that it stores.
static Place find_open_input(const Model *model, const Target *target) {
  const Graph *graph = model->graphs;
  for (uint32_t i = 0; i < graph->input_count && target->shapes != SHAPES_FIXED; i++) {
    const Value *value = value_exists(graph->inputs[i]) ? &graph->values[graph->inputs[i]] : NULL;
    if (value && value->defaults && !only_batch_is_dynamic(value)) {
      return at_value(0, graph->inputs[i]);
    }
  }
  return in_file();
}

// Holds TFLite Micro's whole arena against the limit. Returns whether that is too low.
static bool report_small_arena(const Model *model, const Outcome *outcome, ArenaLimit limit,
                               Findings *findings) {
  Footprint needed = find_footprint(model, outcome, limit.pointer, &(Planning){0}, findings->arena);
  if (!needed.known || (uint64_t)needed.bytes <= limit.bytes) {
    return false;
  }
  Extent planned = extent_add(needed.shares[SHARE_ACTIVATIONS], needed.shares[SHARE_SCRATCH]);
  findings_add(
      findings,
      (Finding){rule_named(memory_rules, "memory/arena"), .place = needed.peak,
                .message = SAY("with {}-bit pointers the model needs {}{} bytes, of which "
                               "the tensors that peak here take {}, but the arena has {}",
                               arg(8 * (Extent)limit.pointer), arg(needed.exact ? "" : "up to "),
                               arg(needed.bytes), arg(planned), arg(limit.bytes))});
  return true;
}

void check_arena_size(const Model *model, const Outcome *outcome, ArenaLimit limit,
                      Findings *findings) {
  bool is_micro = findings->policy->target == &tflm_target;
  if (is_micro && report_small_arena(model, outcome, limit, findings)) {
    return;
  }
  Peak peak = find_peak(model, outcome, findings->arena);
  if ((uint64_t)peak.bytes > limit.bytes) {
    findings_add(
        findings,
        (Finding){rule_named(memory_rules, "memory/arena"), .place = peak.place,
                  .message = SAY("the activations alone take {} byte{s} here, but the arena has {}",
                                 arg(peak.bytes), arg(limit.bytes))});
    return;
  }
  Place open =
      has_given_sizes(outcome) ? in_file() : find_open_input(model, findings->policy->target);
  // After an error, a size may be unknown for no other reason.
  open = open.value == NO_INDEX && findings->counts[ERROR] == 0 ? peak.first_unsized : open;
  if (open.value != NO_INDEX) {
    findings_add(findings,
                 (Finding){rule_named(memory_rules, "memory/unknown-size"), .place = open,
                           .message = SAY("the size of {} is not known, so neither is whether the "
                                          "activations fit {} byte{s}",
                                          value_arg(open.value), arg(limit.bytes))});
  }
}
