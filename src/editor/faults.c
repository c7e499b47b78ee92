// Keeps a model's faults on their way into another file, and proves that they have arrived.
#include "editor/editor.h"
#include "findings/finding.h"
#include "rewrite/passes/extraction.h"
#include "targets/targets.h"

typedef struct {
  uint32_t graph; // NO_INDEX if it is gone
  uint32_t *nodes;
  uint32_t *values;
} Numbers;

// For each of `origin_count` parts of the source, its place among `origins`, or NO_INDEX.
static uint32_t *inverse(Arena *arena, const uint32_t *origins, uint32_t count,
                         uint32_t origin_count) {
  uint32_t *places = arena_take(arena, origin_count, sizeof *places);
  for (uint32_t i = 0; places && i < origin_count; i++) {
    places[i] = NO_INDEX;
  }
  for (uint32_t i = 0; places && i < count; i++) {
    if (origins[i] < origin_count) {
      places[origins[i]] = i;
    }
  }
  return places;
}

static Numbers *new_numbers(const Model *source, const Revision *revision, Arena *arena) {
  Numbers *numbers = arena_take(arena, source->graph_count, sizeof *numbers);
  for (uint32_t i = 0; numbers && i < source->graph_count; i++) {
    numbers[i] = (Numbers){NO_INDEX};
  }
  for (uint32_t i = 0; numbers && i < revision->model.graph_count; i++) {
    const Lineage *lineage = &revision->lineages[i];
    const Graph *graph = &revision->model.graphs[i];
    if (lineage->graph < source->graph_count) {
      const Graph *origin = &source->graphs[lineage->graph];
      numbers[lineage->graph] =
          (Numbers){i, inverse(arena, lineage->nodes, graph->node_count, origin->node_count),
                    inverse(arena, lineage->values, graph->value_count, origin->value_count)};
    }
  }
  return numbers;
}

// Returns false if its place is gone, or is now declared in another way.
static bool move_finding(Finding *finding, const Model *source, const Revision *revision,
                         const Numbers *all_numbers, Arena *arena) {
  Place from = finding->place;
  if (from.graph == NO_INDEX) {
    return !revision->excerpt;
  }
  const Numbers *numbers = &all_numbers[from.graph];
  const Graph *origin = &source->graphs[from.graph];
  // An excerpt's main graph has an interface of its own.
  if (numbers->graph == NO_INDEX || (revision->excerpt && numbers->graph == 0 &&
                                     from.node == NO_INDEX && from.value == NO_INDEX)) {
    return false;
  }
  Place to = in_graph(numbers->graph);
  to.node = from.node == NO_INDEX ? NO_INDEX : numbers->nodes[from.node];
  to.value = from.value == NO_INDEX ? NO_INDEX : numbers->values[from.value];
  if ((from.node != NO_INDEX && to.node == NO_INDEX) ||
      (from.value != NO_INDEX && to.value == NO_INDEX)) {
    return false;
  }
  finding->place = to;
  finding->message =
      renumbered_message(arena, finding->message, numbers->values, origin->value_count);
  if (to.value == NO_INDEX) {
    return true;
  }
  const Value *before = &origin->values[from.value];
  const Value *after = &revision->model.graphs[to.graph].values[to.value];
  return before->element == after->element && same_declared_shape(before, after) &&
         (!(finding->rule->traits & ABOUT_EXTERNAL_DATA) || revision->concealed ||
          same_storage(before, after));
}

Findings carry_faults(const nnvet_edit *edit, const Revision *revision, Arena *arena) {
  const Reading *reading = &edit->model->reading;
  Findings carried = {arena};
  const Numbers *numbers = reading->findings.first && !arena->exhausted
                               ? new_numbers(&reading->model, revision, arena)
                               : NULL;
  for (const Finding *found = reading->findings.first; found && !arena->exhausted;
       found = found->next) {
    Finding finding = *found;
    if (!move_finding(&finding, &reading->model, revision, numbers, arena)) {
      continue;
    }
    // A message may quote any name or number.
    if (edit->document.stripped) {
      static const char words[] = "the details have been stripped";
      static const Arg args[] = {{ARG_PROSE, .text = {words, sizeof words - 1}}, {ARG_END}};
      finding.message = (Message){"{}", args};
      finding.recorded = true;
    }
    findings_add(&carried, finding);
  }
  return carried;
}

static Findings all_findings(const Reading *reading, const Policy *policy, Arena *arena) {
  Findings findings = findings_under(policy, &reading->findings, arena);
  check_model(&reading->model, &findings);
  return findings;
}

static bool complain_of_fault(nnvet_edit *edit, const char *subject, const char *change,
                              const Model *model, const Finding *finding) {
  Complaint prefix;
  complain(&prefix, "%s would %s the fault %s", subject, change, finding->rule->name);
  return complain_of_finding(edit, prefix.text, model, finding);
}

static bool keeps_faults_for(nnvet_edit *edit, const Reading *meant, const Reading *written,
                             const Target *target) {
  HeapArena memory = heap_arena_new();
  Policy policy = {target};
  Findings ours = all_findings(meant, &policy, &memory.arena);
  Findings theirs = all_findings(written, &policy, &memory.arena);
  // Past the limit, the two lists end at different findings.
  bool comparable = ours.kept < MAX_FINDINGS || ours.counts[ERROR] != theirs.counts[ERROR];
  const Finding *lost = comparable ? first_unmatched(&ours, &theirs, NOTE, &memory.arena) : NULL;
  const Finding *gained =
      comparable && !lost ? first_unmatched(&theirs, &ours, NOTE, &memory.arena) : NULL;
  Complaint subject;
  complain(&subject, "for %s, the text form", target->name);
  bool keeps = !lost && !gained;
  if (memory.arena.exhausted) {
    keeps = complain(&edit->complaint, "out of memory");
  } else if (!keeps) {
    complain_of_fault(edit, subject.text, lost ? "lose" : "add",
                      lost ? &meant->model : &written->model, lost ? lost : gained);
  }
  heap_arena_free(&memory);
  return keeps;
}

bool text_keeps_faults(nnvet_edit *edit, const Reading *meant, const Reading *written) {
  bool keeps = true;
  for (const Target *const *target = targets; keeps && *target; target++) {
    keeps = !target_reads(*target, meant->model.dialect) ||
            keeps_faults_for(edit, meant, written, *target);
  }
  return keeps;
}

// A file that is written with no source has only the faults that its writer can express. A name
// that repeats is a fault of two nodes, and an excerpt may have only one.
static bool must_arrive(const nnvet_edit *edit, const Model *model, const Finding *finding) {
  Place place = finding->place;
  if (!edit->document.stripped) {
    return finding->recorded;
  }
  bool of_damaged_value =
      place.value != NO_INDEX && model->graphs[place.graph].values[place.value].damaged;
  return of_damaged_value || (place.node != NO_INDEX && !(finding->rule->traits & SPANS_NODES));
}

bool file_keeps_faults(nnvet_edit *edit, const Reading *meant, const Reading *written,
                       Arena *arena) {
  Names rules = broken_rules(&written->findings, arena);
  for (const Finding *fault = meant->findings.first; fault && !arena->exhausted;
       fault = fault->next) {
    if (fault->severity != ERROR || !claim_rule(&rules, arena, fault)) {
      continue;
    }
    if (must_arrive(edit, &meant->model, fault)) {
      return edit->document.stripped ? complain_of_secret(edit, fault)
                                     : complain_of_fault(edit, "a file that is made from the text",
                                                         "lose", &meant->model, fault);
    }
    if (edit->document.kept_graphs) {
      note_lost_fault(&edit->log, fault);
    }
  }
  return arena->exhausted ? complain(&edit->complaint, "out of memory") : put_log_into_words(edit);
}

bool complain_of_secret(nnvet_edit *edit, const Finding *finding) {
  const Op *owner = rule_owner(finding->op, finding->rule);
  return complain(&edit->complaint,
                  "the fault %s%s%s cannot be kept without the data that it lies in; leave out "
                  "--strip-weights if that may be shared",
                  owner ? owner->name : "", owner ? "/" : "", finding->rule->name);
}
