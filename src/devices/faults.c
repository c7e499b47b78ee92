// Decides which of a check's faults fail the model on a device.
#include "devices/placement.h"

static Stage stage_of(Effect effect) {
  switch (effect) {
  case REFUSED_AT_LOAD:
    return AT_LOAD;
  case REFUSED_AT_INVOKE:
    return AT_INVOKE;
  case CRASHES:
    return AS_CRASH;
  case OUT_OF_BOUNDS:
  case WRONG_RESULTS:
    return IN_SILENCE;
  default:
    return AT_ALLOCATE;
  }
}

// A device meets the model at its stored sizes.
static bool is_fault(const Finding *finding) {
  return finding->severity == ERROR || finding->caveat == CAVEAT_STORED_SHAPES;
}

static bool fails_model(const Section *section, const Finding *finding) {
  const char *const *tolerated = section->tolerated.items;
  bool fails = is_fault(finding) && (section->refusing_stages >> stage_of(finding->effect) & 1);
  for (size_t i = 0; fails && i < section->tolerated.count; i++) {
    fails = !rule_matches(tolerated[i], finding->op, finding->rule);
  }
  return fails;
}

static size_t count_errors_in(const Finding *finding) {
  return finding->severity == ERROR ? 1 + finding->unlisted : 0;
}

// It is about an operator that the CPU's runtime lacks, which the device may still have.
static bool lacks_kernel(const Finding *finding) { return finding->rule->traits & ACCEPTABLE; }

static void add_refusal(Judge *judge, Finding finding) {
  if (lacks_kernel(&finding)) {
    finding.help = "register the operator in the application, then pass --accept with its name";
  }
  finding.severity = ERROR;
  finding.caveat = CAVEAT_NONE;
  finding.effect = REFUSED;
  finding.witness = NULL;
  finding.next = NULL;
  Findings one = {.first = arena_copy(judge->findings->arena, &finding, 1, sizeof finding)};
  findings_join(judge->findings, &one);
  judge->refused = true;
}

static void add_name(GraphFaults *own, const Graph *graph, const Finding *finding, Arena *arena) {
  Datum name = word_datum(text_of(finding->rule->name));
  own->names =
      own->names ? own->names : arena_take_zeroed(arena, graph->node_count, sizeof(Vector));
  if (own->names) {
    vector_push(&own->names[finding->place.node], arena, &name, 1, sizeof name);
  }
}

GraphFaults *take_faults(Judge *judge, const Findings *checked) {
  const Model *model = judge->view.model;
  Arena *arena = judge->findings->arena;
  GraphFaults *faults = arena_take_zeroed(arena, model->graph_count, sizeof *faults);
  for (const Finding *finding = checked->first; faults && finding; finding = finding->next) {
    Place place = finding->place;
    const Node *node = place.graph != NO_INDEX && place.node != NO_INDEX
                           ? &model->graphs[place.graph].nodes[place.node]
                           : NULL;
    if (!fails_model(judge->section, finding) && !(node && lacks_kernel(finding))) {
      judge->tolerated_errors += count_errors_in(finding);
    } else if (node && (lacks_kernel(finding) || may_tolerate(judge, node, finding->rule))) {
      vector_push(&faults[place.graph].disputed, arena, &finding, 1, sizeof(const Finding *));
    } else {
      add_refusal(judge, *finding);
    }
    if (node && finding->severity <= WARNING) {
      add_name(&faults[place.graph], &model->graphs[place.graph], finding, arena);
    }
  }
  return faults;
}

void look_at(NodeView *view, const GraphFaults *faults, uint32_t node) {
  Vector own = faults->names ? faults->names[node] : (Vector){0};
  view_node(view, &view->graph->nodes[node],
            (Datum){DATUM_ITEMS, .count = (uint32_t)own.count, .items = own.items});
}

void settle_disputes(Judge *judge, const GraphFaults *faults, const Seat *seats) {
  const Finding *const *disputed = faults->disputed.items;
  for (size_t i = 0; i < faults->disputed.count; i++) {
    uint32_t node = disputed[i]->place.node;
    if (lacks_kernel(disputed[i]) && seats[node].site == ON_DEVICE) {
      continue;
    }
    look_at(&judge->view, faults, node);
    if (!fails_model(judge->section, disputed[i]) || judge_tolerates(judge, disputed[i]->rule)) {
      judge->tolerated_errors += count_errors_in(disputed[i]);
    } else {
      add_refusal(judge, *disputed[i]);
    }
  }
}
