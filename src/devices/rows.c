// Holds one node against the rows of a device.
#include "check/sizes.h"
#include "devices/placement.h"
#include "words/escape.h"

enum { BASE_STEPS = 1 << 24, STEPS_PER_NODE = 1 << 15, MOST_REASONS_PER_ROW = 8 };

// However many findings there are already, each node has room for so many more.
enum { SPARE_REASONS = 16 };

const Rule placement_rules[] = {
    {"device/operator", "The device has the node's operator.", .severity = WARNING,
     .help =
         "write this layer with operators that the device has, or move it to an end of the model"},
    {"device/declined", "The runtime's delegate takes the node.", .severity = WARNING,
     .help = "change the layer in the source model, or quantize it with other ranges"},
    {"device/partition", "The node is in one of the largest partitions, which alone are delegated.",
     .severity = WARNING, .help = "move the nodes between the partitions onto the device"},
    {"device/folding", "A node is folded only if the device takes the rest of its subgraph.",
     .severity = WARNING, .help = "move the subgraph's other nodes onto the device"},
    {0},
};

static const Vector *rows_for(const Section *section, uint32_t op, Arena *arena) {
  const Constraint *all = section->constraints.items;
  Vector *rows = arena_take_zeroed(arena, CONSEQUENCE_COUNT, sizeof *rows);
  for (size_t i = 0; rows && i < section->constraints.count; i++) {
    const Constraint *row = &all[i];
    if (constraint_covers(section, row, op)) {
      vector_push(&rows[row->consequence], arena, &row, 1, sizeof(const Constraint *));
    }
  }
  return rows;
}

static const Kind *find_kinds(const Section *section, const Model *model, Arena *arena) {
  Kind *kinds = arena_take(arena, model->opcode_count, sizeof *kinds);
  Names by_place = {0};
  Names by_name[2] = {{0}};
  for (uint32_t i = 0; kinds && i < model->opcode_count; i++) {
    const Opcode *opcode = &model->opcodes[i];
    uint32_t op = operator_place(section, opcode);
    uint32_t alike = names_claim_key(&by_place, arena, (NumberKey){{op}}, i);
    uint32_t same = names_claim(&by_name[opcode->kind == OPCODE_CUSTOM], arena, opcode->name, i);
    kinds[i] = (Kind){op < section->operator_count, same == NO_INDEX ? i : same,
                      alike == NO_INDEX ? rows_for(section, op, arena) : kinds[alike].rows};
  }
  return kinds;
}

static Kind kind_of(const Judge *self, const Node *node) {
  static const Vector no_rows[CONSEQUENCE_COUNT];
  return node->opcode->kind == OPCODE_BROKEN
             ? (Kind){.same = NO_INDEX, .rows = no_rows}
             : self->kinds[node->opcode - self->view.model->opcodes];
}

bool judge_open(Judge *self, const PlacementRequest *request, const Outcome *outcome,
                Findings *findings) {
  const Model *model = request->model;
  Arena *arena = findings->arena;
  *self = (Judge){
      request,
      device_section(request->device, model->dialect),
      {model, outcome, request->user, gives_sizes(request->user->sizes), .steps_left = BASE_STEPS},
      findings};
  self->view.scratch = arena_take(arena, SCRATCH_ITEMS, sizeof(Datum));
  self->view.recollections =
      arena_take_zeroed(arena, self->section->definition_count, sizeof(Recollection));
  self->kinds = find_kinds(self->section, model, arena);
  self->own_rules = arena_take(arena, 2 * COUNT_OF(placement_rules), sizeof(Rule));
  return !arena->exhausted && scribe_open(&self->scribe, arena);
}

void judge_close(Judge *self) { scribe_close(&self->scribe); }

static bool is_required(const Judge *self) {
  return self->request->is_required &&
         !policy_accepts(self->request->user, self->view.node->opcode);
}

static void report(Judge *self, const Rule *rule, Message message) {
  const NodeView *view = &self->view;
  Place place = at_node(view->graph_index, (uint32_t)(view->node - view->graph->nodes));
  findings_add(self->findings,
               (Finding){rule, view->node->opcode->op, .place = place, .message = message});
  self->signature = mix_hash(self->signature, (uintptr_t)rule->name);
  self->refused |= rule->effect == REFUSED;
}

void add_reason(Judge *self, const char *name, Message message) {
  const Rule *listed = rule_named(placement_rules, name);
  Rule rule = *listed;
  rule.effect = self->section->has_cpu ? EFFECT_UNSTATED : REFUSED;
  rule.severity = is_required(self) || !self->section->has_cpu ? ERROR : WARNING;
  Rule *kept = &self->own_rules[2 * (listed - placement_rules) + (rule.severity == ERROR)];
  *kept = rule;
  report(self, kept, message);
}

static void write_reason(Judge *self, const Constraint *row) {
  FILE *out = self->scribe.out;
  const Phrase *pieces = row->message.items;
  for (size_t i = 0; i < row->message.count; i++) {
    write_escaped(out, pieces[i].words);
    if (pieces[i].value) {
      write_datum(out, &self->view, evaluate(&self->view, pieces[i].value));
    }
  }
  if (row->message.count == 0) {
    write_breach(out, &self->view, row->require);
  }
}

// Returns whether the node breaks the row, or for a row with no `require`, whether it applies.
static bool meets(Judge *self, const Constraint *row) {
  NodeView *view = &self->view;
  if (row->when && !is_yes(evaluate(view, row->when))) {
    return false;
  }
  if (lacks_requirement(row->consequence)) {
    return true;
  }
  if (!is_no(evaluate(view, row->require))) {
    return false;
  }
  write_reason(self, row);
  const char *words = take_string(&self->scribe);
  report(self, is_required(self) ? &row->required_rule : &row->rule,
         SAY("{}", arg(words ? words : "")));
  return true;
}

// Tensors that break a row in the same way as an earlier one add nothing.
static bool is_repeat(const NodeView *view, Datum list, uint32_t index) {
  Datum item = datum_item(list, index);
  Datum before = index > 0 ? datum_item(list, index - 1) : no_datum();
  return item.kind == DATUM_TENSOR && before.kind == DATUM_TENSOR &&
         operand_seen(view, item.position) == operand_seen(view, before.position);
}

static bool applies(Judge *self, const Constraint *row) {
  NodeView *view = &self->view;
  view->scratch_used = 0;
  view->variables[0] = no_datum();
  if (!row->each) {
    return meets(self, row);
  }
  Datum list = evaluate(view, row->each);
  uint32_t kept = view->scratch_used;
  uint32_t count = 0;
  for (uint32_t i = 0;
       is_list(list) && i < list.count && count < MOST_REASONS_PER_ROW && view->steps_left >= 0;
       i++) {
    view->scratch_used = kept;
    view->variables[0] = datum_item(list, i);
    count += !is_repeat(view, list, i) && meets(self, row);
  }
  return count > 0;
}

static const Constraint *row_at(Vector rows, size_t index) {
  return ((const Constraint *const *)rows.items)[index];
}

static uint32_t count_applying(Judge *self, Consequence consequence) {
  Vector rows = kind_of(self, self->view.node).rows[consequence];
  uint32_t count = 0;
  for (size_t i = 0; i < rows.count; i++) {
    count += applies(self, row_at(rows, i));
  }
  return count;
}

// The delegate's own words have no numbers, and most are about scales.
static void write_scales(Judge *self) {
  enum { MOST_SHOWN = 4 };
  const NodeView *view = &self->view;
  uint32_t shown = 0;
  for (uint32_t i = 0; i < view->node->input_count + view->node->result_count; i++) {
    ValueId id = operand_seen(view, i);
    const Quantization *given = value_exists(id) ? view->graph->values[id].quantization : NULL;
    if (given && given->scales.count > 0 && given->zero_points.count > 0 && shown < MOST_SHOWN) {
      fputs(shown++ == 0 ? "; " : ", ", self->scribe.out);
      write_datum(self->scribe.out, view, (Datum){DATUM_TENSOR, .position = i});
      fprintf(self->scribe.out, " is %s with scale %g and zero point %g",
              element_name(view->graph->values[id].element), array_number(given->scales, 0),
              array_number(given->zero_points, 0));
    }
  }
}

bool judge_marks(Judge *self) { return count_applying(self, MARKS_RESULTS) > 0; }

void judge_seated(Judge *self, Site site) {
  self->findings->spare += SPARE_REASONS;
  if (site != FOLDED) {
    count_applying(self, site == ON_DEVICE ? REFUSES_IF_TAKEN : REFUSES_IF_LEFT);
  }
}

// A device file can only name the rule.
static bool is_toleration_of(const Constraint *row, const Rule *rule) {
  return strcmp(row->rule.name, rule->name) == 0;
}

bool may_tolerate(const Judge *self, const Node *node, const Rule *rule) {
  Vector rows = kind_of(self, node).rows[TOLERATES_FAULT];
  bool may = false;
  for (size_t i = 0; !may && i < rows.count; i++) {
    may = is_toleration_of(row_at(rows, i), rule);
  }
  return may;
}

bool judge_tolerates(Judge *self, const Rule *rule) {
  Vector rows = kind_of(self, self->view.node).rows[TOLERATES_FAULT];
  bool tolerates = false;
  for (size_t i = 0; !tolerates && i < rows.count; i++) {
    tolerates = is_toleration_of(row_at(rows, i), rule) && applies(self, row_at(rows, i));
  }
  return tolerates;
}

static void add_obstacle_of(Judge *self, Assignment assignment) {
  if (assignment.operand != NO_INDEX) {
    write_datum(self->scribe.out, &self->view,
                (Datum){DATUM_TENSOR, .position = assignment.operand});
    fputc(' ', self->scribe.out);
  }
  fputs(assignment.obstacle, self->scribe.out);
  write_scales(self);
  const char *words = take_string(&self->scribe);
  add_reason(self, "device/declined", SAY("{}", arg(words ? words : "")));
}

Site judge_node(Judge *self) {
  NodeView *view = &self->view;
  const Opcode *opcode = view->node->opcode;
  const Assignment *const *assignments = view->outcome->assignments;
  Assignment assignment = assignments
                              ? assignments[view->graph_index][view->node - view->graph->nodes]
                              : (Assignment){0};
  view->steps_left += view->steps_left >= 0 ? STEPS_PER_NODE : 0;
  self->findings->spare += SPARE_REASONS;
  Kind kind = kind_of(self, view->node);
  self->signature = mix_hash(kind.same, (uint64_t)opcode->number << 32);
  bool refuses = count_applying(self, REFUSES_MODEL) > 0;
  if (!refuses && (assignment.at_load || count_applying(self, FOLDS_NODE) > 0)) {
    return FOLDED;
  }
  if (!kind.is_had) {
    add_reason(self, "device/operator",
               SAY("{} has no {}{}", arg(self->request->device->name),
                   arg(opcode->kind == OPCODE_CUSTOM ? "custom operator " : ""),
                   opcode->kind == OPCODE_BUILTIN ? (Arg){ARG_PROSE, .text = opcode->name}
                                                  : arg(opcode->name)));
  }
  if (count_applying(self, LEAVES_ON_CPU) > 0 || refuses || !kind.is_had) {
    return ON_CPU;
  }
  if (!is_taken(assignment)) {
    add_obstacle_of(self, assignment);
  }
  return is_taken(assignment) ? ON_DEVICE : ON_CPU;
}
