// Judges the nodes of a model whose input sizes are open or given, and sums up the conditions.
#include "check/sizes/sizing.h"

const Rule size_rules[] = {
    {"sizes/contradiction", "Some input sizes meet the conditions of all nodes together.",
     .help = "one of these nodes has a size from another export or another layer; mend it in the "
             "source model"},
    {"pinned-size", "A size that is declared dynamic can have more than one value.",
     .severity = WARNING,
     .help =
         "declare the axis as fixed; or, if the exporter has stored the traced size in the shape "
         "of a reshape or an expansion, make that follow the input",
     .repair = FREE_SIZE},
    {"pinned-elsewhere",
     "If just one set of input sizes works, it is the one that the file stores.",
     .help = "store the sizes that work, with `nnvet fix --input-shape NAME=SIZES`"},
    {"sizes/fixed", "A size that --input-shape or --size gives is one that the runtime can change.",
     .help = "feed the size that the file has, or export the model with this axis dynamic",
     .symptom = "Got invalid dimensions for input"},
    {"sizes/declared", "A size that is declared by name or as an expression is the inferred one.",
     .severity = WARNING,
     .help = "give the axis another name, or none; ONNX Runtime plans its buffers by the names",
     .symptom = "Shape mismatch attempting to re-use buffer"},
    {"sizes/shared-name", "The model works when input axes of one name have one size.",
     .severity = WARNING, .help = "give each of these axes a name of its own"},
    {"sizes/unproved", "A range that --size gives is proved for each of its sizes.",
     .severity = WARNING,
     .help = "try the sizes that matter one by one; `nnvet shapes` shows which are unknown"},
    {0},
};

bool has_open_axis(const Graph *graph) {
  bool is_open = false;
  for (uint32_t i = 0; i < graph->input_count && !is_open; i++) {
    const Value *value = value_exists(graph->inputs[i]) ? &graph->values[graph->inputs[i]] : NULL;
    is_open = value && !value->constant && !fully_known(value_shape(value));
  }
  return is_open;
}

bool follows_sizes(const Checker *checker) {
  const Model *model = checker->model;
  const SizeRequest *request = checker_policy(checker)->sizes;
  if (!request || gives_sizes(request) || request->lists_shapes) {
    return request != NULL;
  }
  bool is_open = has_open_axis(model->graphs);
  for (uint32_t i = 0; i < model->signature_count && !is_open; i++) {
    uint32_t graph = model->signatures[i].graph;
    is_open = graph > 0 && graph < model->graph_count && has_open_axis(&model->graphs[graph]);
  }
  return is_open && !keeps_stored_sizes(checker);
}

// No runtime holds two axes to one size because they have one name.
static Verdict retry_untied(Checker *checker, Verdict tied) {
  Checker *spare = spare_checker(checker);
  Inputs inputs = list_inputs(checker->model, checker->arena, true);
  const SizeRequest *request = tied.sizing->request;
  Verdict tried = spare ? judge_sizes(spare, inputs, request) : tied;
  const Witness *witness = NULL;
  // More symbols can hide a fault among expressions, so numbers must confirm that it is gone.
  if (tried.findings.counts[ERROR] > 0 || !tried.sizing || !tried.sizing->terms ||
      find_sizes(tried.sizing->terms, 1) != SIZES_FOUND ||
      judge_trial(spare, tried.sizing, false, &witness).findings.counts[ERROR] > 0) {
    return tied;
  }
  Verdict untied = judge_sizes(checker, inputs, request);
  findings_add(&untied.findings,
               size_finding("sizes/shared-name", first_error(&tied.findings)->place,
                            SAY("this node fails unless input axes that have one name are given "
                                "different sizes")));
  return untied;
}

static bool has_failed(const Checker *checker, Place place) {
  return place.node != NO_INDEX && checker->graphs[place.graph].node_failed[place.node];
}

// Two visits word one fault with different numbers, or even rules, but mark the same axis.
static NumberKey fault_key(const Finding *finding) {
  Origin origin = marked_by(finding->message).origin;
  uint64_t axis = origin.kind == FROM_DIMENSION ? 1 + (uint64_t)origin.index : 0;
  return (NumberKey){{finding->place.graph, finding->place.node, axis}};
}

// Keeps the findings at the stored sizes, whose numbers are those of the runtime's own message, and
// adds the errors that only the open sizes show.
static Findings merged_errors(Checker *checker, const Findings *stored, const Verdict *open) {
  Findings merged = {stored->arena, stored->policy};
  Names said = {0};
  for (const Finding *finding = stored->first; finding; finding = finding->next) {
    Finding copy = *finding;
    if (copy.severity == ERROR && !open->contradictory && !has_failed(checker, copy.place)) {
      copy.caveat = CAVEAT_STORED_SHAPES;
    } else if (copy.severity == ERROR) {
      names_claim_key(&said, merged.arena, fault_key(finding), 0);
    }
    findings_add(&merged, copy);
  }
  for (const Finding *finding = first_error(&open->findings); finding; finding = finding->next) {
    if (finding->severity == ERROR &&
        (open->contradictory || names_get_key(&said, fault_key(finding)) == NO_INDEX)) {
      findings_add(&merged, *finding);
    }
  }
  return merged;
}

static bool is_at_stored_sizes(const Terms *table) {
  bool is_stored = true;
  for (size_t i = 0; i < table->symbols.count; i++) {
    const Symbol *symbol = symbol_at(table, i);
    is_stored &= !is_open_symbol(symbol) || trial_value(symbol->term) == symbol->preferred;
  }
  return is_stored;
}

// Returns sizes other than the stored ones at which a visit has found no error, or NULL. If the
// conditions allow the stored ones, some rule has given none, so a few common sizes are tried.
static const Witness *find_working_sizes(Checker *checker, Sizing *sizing) {
  static const int64_t guesses[] = {0, 1, 2, 4, 64};
  Terms *table = sizing->terms;
  Checker *spare = table && find_sizes(table, 1) == SIZES_FOUND ? spare_checker(checker) : NULL;
  for (size_t i = 0; spare && i < COUNT_OF(guesses); i++) {
    for (size_t j = 0; i > 0 && j < table->symbols.count; j++) {
      symbol_at(table, j)->trial = guesses[i];
    }
    const Witness *witness = NULL;
    Verdict tried =
        is_at_stored_sizes(table) ? (Verdict){0} : judge_trial(spare, sizing, false, &witness);
    if (tried.sizing && tried.findings.counts[ERROR] == 0 &&
        (i == 0 || !tried.sizing->incomplete)) {
      return witness;
    }
  }
  return NULL;
}

// Says of the errors at the stored sizes that a resize cures them.
static Findings with_cure(Checker *checker, const Findings *stored, Verdict *open, bool assumed) {
  const Witness *working = find_working_sizes(checker, open->sizing);
  Findings pins = {stored->arena, stored->policy};
  bool is_pinned = report_pinned(checker, open->sizing, &pins) && working;
  Findings cured = {stored->arena, stored->policy};
  const Finding *error = first_error(stored);
  Finding first = size_finding("pinned-elsewhere", error->place,
                               SAY("the model runs only at {}, which is not what the file stores",
                                   marking(arg(working), marked_by(error->message))));
  first.op = error->op;
  first.witness = arena_copy(cured.arena, &(Witness){.fault = error}, 1, sizeof(Witness));
  if (working && !is_pinned) {
    first = *error;
    first.caveat = CAVEAT_STORED_SHAPES;
    first.witness = working;
  }
  if (working) {
    findings_add(&cured, first);
  }
  // Where other sizes work, what else follows from the stored ones is of no account.
  for (const Finding *finding = (working ? &open->findings : stored)->first; finding;
       finding = finding->next) {
    Finding copy = *finding;
    copy.caveat = copy.severity == ERROR && assumed ? CAVEAT_STORED_SHAPES : copy.caveat;
    if (!working || copy.rule->repair != DECLARE_SHAPE) {
      findings_add(&cured, copy);
    }
  }
  findings_join(&cured, is_pinned ? &(Findings){0} : &pins);
  return cured;
}

static int64_t place_rank(const Condition *condition) {
  return (int64_t)condition->place.graph << 32 | condition->place.node;
}

static void add_condition(Vector *conditions, Arena *arena, Condition condition) {
  if (!vector_push(conditions, arena, &condition, 1, sizeof condition)) {
    return;
  }
  Condition *items = conditions->items;
  size_t place = conditions->count - 1;
  for (; place > 0 && place_rank(&items[place - 1]) > place_rank(&condition); place--) {
    items[place] = items[place - 1];
  }
  items[place] = condition;
}

static Sizes sum_up(Checker *checker, const Verdict *open) {
  Sizing *sizing = open->sizing;
  Terms *table = sizing->terms;
  const Finding *error = first_error(&open->findings);
  Vector conditions = {0};
  Vector facts = {0};
  bool complete = !sizing->incomplete && checker->outcome.unchecked == 0 &&
                  (!table || (!table->undecided && !table->capped && table->fuel > 0));
  if (table && sizing->learns && !error && sizing->causes.count > 0) {
    complete &= restate_facts(table, &facts);
  }
  for (size_t i = 0; i < facts.count; i++) {
    Fact fact = ((const Fact *)facts.items)[i];
    Condition condition = cause_at(sizing, fact.cause)->condition;
    condition.holds = fact.flag;
    add_condition(&conditions, checker->arena, condition);
  }
  for (size_t i = 0; open->contradictory && i < sizing->causes.count; i++) {
    add_condition(&conditions, checker->arena, cause_at(sizing, i)->condition);
  }
  if (error && conditions.count == 0 && error->place.node != NO_INDEX &&
      error->rule->repair != DECLARE_SHAPE && !checker->graphs[error->place.graph].may_not_run) {
    add_condition(&conditions, checker->arena,
                  (Condition){0, error->rule, error->op, error->place});
  }
  return (Sizes){
      sizing->inputs,     table,    conditions.items, conditions.count, sizing->pins.items,
      sizing->pins.count, complete, sizing->resized};
}

// A declaration is right or wrong at the sizes that the file leaves open, whatever the user gives.
static void check_declared_shapes(Checker *checker, Findings *findings) {
  Findings plain = visit_with(checker, NULL);
  for (const Finding *finding = plain.first; finding; finding = finding->next) {
    if (finding->rule->repair == DECLARE_SHAPE) {
      findings_add(findings, *finding);
    }
  }
}

// Gives the findings of a model whose stored sizes have been tried, or that has none.
static Findings weigh(Checker *checker, Verdict *open, const Findings *stored, bool assumed) {
  bool works = open->findings.counts[ERROR] == 0;
  if (stored && stored->counts[ERROR] > 0) {
    return works ? with_cure(checker, stored, open, assumed) : merged_errors(checker, stored, open);
  }
  Findings findings = stored ? *stored : open->findings;
  if (!works && stored) {
    // Only a stored size of 0, which is out of scope, can work where no other does.
    *open = (Verdict){{findings.arena}, open->sizing};
  } else if (works && open->sizing->terms && open->sizing->learns) {
    report_pinned(checker, open->sizing, &findings);
  }
  return findings;
}

void visit_with_sizes(Checker *checker, Findings *findings) {
  const SizeRequest *request = checker_policy(checker)->sizes;
  DeclaredShapes shapes = checker->target->shapes;
  bool starts_stored =
      !gives_sizes(request) && (shapes == SHAPES_RECOMPUTED || keeps_stored_sizes(checker));
  checker->findings = findings;
  Findings stored = {0};
  if (starts_stored) {
    stored = visit_as_stored(checker);
  } else if (gives_sizes(request) && shapes != SHAPES_RECOMPUTED) {
    check_declared_shapes(checker, findings);
  }
  bool assumed = checker->assumed;
  Verdict open =
      judge_sizes(checker, list_inputs(checker->model, checker->arena, request->untied), request);
  bool is_untied = open.findings.counts[ERROR] > 0 && open.sizing->terms &&
                   open.sizing->inputs.shares_names && !gives_sizes(request);
  if (is_untied) {
    open = retry_untied(checker, open);
  }
  if (!open.sizing || checker->outcome.limit || checker->arena->exhausted) {
    return;
  }
  check_given_sizes(checker, open.sizing);
  if (!starts_stored && !open.contradictory && open.sizing->terms &&
      open.findings.counts[ERROR] > 0) {
    add_examples(checker, open.sizing, &open.findings);
  }
  Findings of_nodes = weigh(checker, &open, starts_stored ? &stored : NULL, assumed);
  Sizing *sizing = open.sizing;
  if (sizing->terms && sizing->learns && checker->model->symbol_count > 0 && !sizing->resized &&
      !is_untied && of_nodes.counts[ERROR] == 0) {
    check_declared_sizes(checker, sizing, &of_nodes);
  }
  if (sizing->terms && sizing->learns && sizing->causes.count > 0) {
    settle_sizes(checker);
  }
  Sizes sizes = sum_up(checker, &open);
  if (has_ranges(sizing)) {
    Findings at_a_size = {findings->arena, findings->policy};
    check_ranges(checker, sizing, &sizes, &at_a_size);
    // An error at every size reads best with the numbers of one.
    of_nodes = of_nodes.counts[ERROR] > 0 && at_a_size.counts[ERROR] > 0 ? (Findings){0} : of_nodes;
    findings_join(findings, &at_a_size);
  }
  findings_join(findings, &of_nodes);
  checker->outcome.sizes = arena_copy(checker->arena, &sizes, 1, sizeof sizes);
}
