// Gives each secret the first stand-in with which a check finds the same faults and shapes.
#include "findings/finding.h"
#include "rewrite/passes/extraction.h"
#include "rewrite/stripping/stripper.h"

// Trials stop after this many values, nodes and operands have been checked in all. A few items of a
// constant count as one.
enum { WORK_ALLOWED = 1 << 23, ITEMS_PER_ENTRY = 16, MOST_BYTES_MADE = 1 << 28 };

typedef struct {
  uint64_t faults;
  uint64_t shapes;
  size_t fault_count;
} Fingerprint;

// An inner TOSA block has a copy of each value that it captures.
typedef struct {
  Value *inner;
  const Value *outer;
} Capture;

typedef struct {
  Stripper *stripper;
  Vector captures;
  Fingerprint goal;
  uint64_t work;
} Trials;

// Lists the values that an inner graph takes, with their data, from an outer one.
static void list_captured(Trials *self, Names *wanted) {
  Document *document = self->stripper->document;
  for (uint32_t i = 0; i < document->kept_graph_count; i++) {
    const EditGraph *graph = kept_graph(document, i);
    for (ValueId id = 0; id < graph->values.count && !document->arena->exhausted; id++) {
      Value *value = &value_of(graph, id)->declared;
      if (value->captured && (value->data || value->data_size > 0)) {
        Capture capture = {value};
        names_set(wanted, document->arena, value->name, 0);
        vector_push(&self->captures, document->arena, &capture, 1, sizeof capture);
      }
    }
  }
}

static void list_captures(Trials *self) {
  static const Value nothing = {0};
  Document *document = self->stripper->document;
  const Value *first = &nothing;
  Names places = {0};
  Vector outer = {0};
  list_captured(self, &places);
  vector_push(&outer, document->arena, &first, 1, sizeof(Value *));
  for (uint32_t i = 0; self->captures.count > 0 && i < document->kept_graph_count; i++) {
    const EditGraph *graph = kept_graph(document, i);
    for (ValueId id = 0; id < graph->values.count && !document->arena->exhausted; id++) {
      const Value *value = &value_of(graph, id)->declared;
      if (!value->captured && !value_of(graph, id)->erased &&
          names_get(&places, value->name) == 0) {
        names_set(&places, document->arena, value->name, (uint32_t)outer.count);
        vector_push(&outer, document->arena, &value, 1, sizeof(Value *));
      }
    }
  }
  Capture *captures = self->captures.items;
  for (size_t i = 0; i < self->captures.count; i++) {
    captures[i].outer =
        document->arena->exhausted
            ? &nothing
            : ((const Value **)outer.items)[names_get(&places, captures[i].inner->name)];
  }
}

static void update_captures(const Trials *self) {
  const Capture *captures = self->captures.items;
  for (size_t i = 0; i < self->captures.count; i++) {
    bool fits = captures[i].inner->data_size == captures[i].outer->data_size;
    captures[i].inner->data = fits ? captures[i].outer->data : NULL;
  }
}

static void check_again(const Trials *self, Analysis *analysis) {
  update_captures(self);
  analyse(analysis, self->stripper->document, self->stripper->job->policy, AS_DECLARED);
}

static Fingerprint fingerprint(Trials *self) {
  Analysis analysis;
  check_again(self, &analysis);
  const Model *model = &analysis.revision.model;
  const Outcome *outcome = &analysis.outcome;
  Fingerprint found = {0};
  self->work += outcome->graphs ? outcome->items_read / ITEMS_PER_ENTRY : WORK_ALLOWED;
  for (const Finding *finding = analysis.findings.first; finding; finding = finding->next) {
    if (finding->severity < WARNING) {
      found.fault_count++;
      found.faults =
          mix_hash(mix_hash(found.faults, (uintptr_t)finding->rule), finding->place.node);
    }
  }
  for (uint32_t graph = 0; outcome->graphs && graph < model->graph_count; graph++) {
    const EditGraph *edited =
        graph_of(self->stripper->document, analysis.revision.lineages[graph].graph);
    // A snapshot also passes over what the excerpt has left out.
    self->work += work_on_graph(outcome, graph) + edited->values.count / ITEMS_PER_ENTRY;
    for (ValueId id = 0; id < model->graphs[graph].value_count; id++) {
      Shape shape = inferred_shape(value_facts(outcome, graph, id));
      found.shapes = mix_hash(found.shapes, (uint64_t)shape.rank);
      for (int32_t axis = 0; axis < shape.rank; axis++) {
        found.shapes = mix_hash(found.shapes, (uint64_t)shape.extents[axis]);
      }
    }
  }
  analysis_free(&analysis);
  return found;
}

static bool is_goal(const Trials *self, Fingerprint found) {
  return found.faults == self->goal.faults && found.shapes == self->goal.shapes;
}

static bool has_time(const Trials *self) {
  return self->work <= WORK_ALLOWED && !self->stripper->arena->exhausted;
}

static void force_stand_in(Stripper *self, const Secret *secret) {
  if (!put_stand_in(self, secret, secret->first_fill) && !put_stand_in(self, secret, FILL_ZERO)) {
    self->job->too_large = true;
  }
}

// `failed` is the check with the secret's first stand-in.
static void try_other_stand_ins(Trials *self, const Secret *secret, Fingerprint failed) {
  // A size that is passed to a function may show only as a new fault there.
  bool decides_shapes =
      failed.shapes != self->goal.shapes || failed.fault_count > self->goal.fault_count;
  for (Fill fill = FILL_ZERO; fill < FILL_COUNT && has_time(self); fill++) {
    bool exists = fill != secret->first_fill && put_stand_in(self->stripper, secret, fill);
    Fingerprint found = exists ? fingerprint(self) : failed;
    if (is_goal(self, found)) {
      return;
    }
    decides_shapes |= found.shapes != self->goal.shapes;
  }
  bool may_stay = secret->privilege == STAYS_FOR_FAULTS_TOO ||
                  (secret->privilege == STAYS_FOR_SHAPES && decides_shapes);
  put_original(secret);
  // It stays only once it has proved to be what makes the difference.
  if (may_stay && has_time(self) && is_goal(self, fingerprint(self))) {
    self->stripper->kept++;
    return;
  }
  force_stand_in(self->stripper, secret);
  self->goal = failed;
}

// Replaces them all at once if the check stays the same, and otherwise tries each half.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the logarithm of their number
static void replace_secrets(Trials *self, const Secret *secrets, size_t count) {
  for (size_t i = 0; i < count; i++) {
    force_stand_in(self->stripper, &secrets[i]);
  }
  Fingerprint found = count > 0 && has_time(self) ? fingerprint(self) : self->goal;
  if (is_goal(self, found)) {
    return;
  }
  if (count == 1) {
    try_other_stand_ins(self, secrets, found);
    return;
  }
  for (size_t i = 0; i < count; i++) {
    put_original(&secrets[i]);
  }
  replace_secrets(self, secrets, count / 2);
  replace_secrets(self, secrets + count / 2, count - count / 2);
}

static bool has_same_faults(const Trials *self, const Analysis *original) {
  Analysis now;
  check_again(self, &now);
  Arena *arena = &now.memory.arena;
  bool same = !first_unmatched(&original->findings, &now.findings, UNPREDICTABLE, arena) &&
              !first_unmatched(&now.findings, &original->findings, UNPREDICTABLE, arena);
  self->stripper->arena->exhausted |= arena->exhausted;
  analysis_free(&now);
  return same;
}

// Close stand-ins keep scales that are nearly equal so, and spread ones those that are not.
static void choose_scales(const Trials *self, const Analysis *original) {
  replace_scales(self->stripper, &original->revision, false);
  if (has_same_faults(self, original)) {
    return;
  }
  replace_scales(self->stripper, &original->revision, true);
  if (!has_same_faults(self, original)) {
    replace_scales(self->stripper, &original->revision, false);
  }
}

static void report_outcome(const Trials *self, const Analysis *original) {
  static const Rule kept = {"weights-kept", .severity = NOTE};
  Stripping *job = self->stripper->job;
  Analysis now;
  check_again(self, &now);
  Arena *arena = &now.memory.arena;
  const Finding *lost = first_unmatched(&original->findings, &now.findings, UNPREDICTABLE, arena);
  const Finding *gained = first_unmatched(&now.findings, &original->findings, UNPREDICTABLE, arena);
  job->lost = lost ? (Finding){lost->rule, lost->op} : (Finding){0};
  findings_add(job->changes,
               (Finding){&kept, .place = in_file(),
                         .message = SAY("structure, types and shapes are kept, and {} small "
                                        "operand{s} or option{s} that shapes or faults rest on",
                                        arg(self->stripper->kept))});
  if (gained) {
    note_added_fault(job->changes,
                     SAY("the stand-ins break the rule {}, which the real data does not",
                         arg(gained->rule->name)));
  }
  self->stripper->arena->exhausted |= arena->exhausted;
  analysis_free(&now);
}

void strip_excerpt(Stripping *job) {
  Document *document = job->document;
  Stripper self = {job, document, document->arena, .bytes_left = MOST_BYTES_MADE};
  Trials trials = {&self};
  Analysis original;
  analyse(&original, document, job->policy, AS_DECLARED);
  if (!self.arena->exhausted) {
    list_captures(&trials);
    choose_scales(&trials, &original);
    replace_sparse_indices(&self);
    list_secrets(&self, &original);
  }
  if (!self.arena->exhausted && !job->too_large) {
    trials.goal = fingerprint(&trials);
    replace_secrets(&trials, self.secrets.items, self.secrets.count);
    report_outcome(&trials, &original);
    replace_names(&self);
  }
  analysis_free(&original);
  document->stripped = true;
}
