// Checks a node's element types against its operator's type rows.
#include "check/checker.h"

// The type that each variable has taken, and from which operand.
typedef struct {
  TypeSet types[TYPE_VARIABLE_COUNT];
  uint32_t positions[TYPE_VARIABLE_COUNT];
} Bindings;

enum { NOT_A_VARIABLE = -1 };

static int variable_of(TypeSet constraint) {
  static const int8_t by_bits[] = {NOT_A_VARIABLE, 0, 1, NOT_A_VARIABLE, 2, [8] = 3};
  return by_bits[constraint >> FIRST_TYPE_VARIABLE];
}

static TypeSet cell(const TypeRow *row, int variable) {
  TypeSet cells[TYPE_VARIABLE_COUNT] = {row->t, row->u, row->v, row->w};
  return cells[variable] ? cells[variable] : ANY_TYPE;
}

static bool cell_admits(TypeSet allowed, TypeSet type) { return !allowed || !(type & ~allowed); }

static bool row_admits(const TypeRow *row, const Bindings *bound) {
  return cell_admits(row->t, bound->types[0]) && cell_admits(row->u, bound->types[1]) &&
         cell_admits(row->v, bound->types[2]) && cell_admits(row->w, bound->types[3]);
}

static bool some_row_admits(const Op *op, const Bindings *bound) {
  const TypeRow *row = op->types;
  while (row && row->t && !row_admits(row, bound)) {
    row++;
  }
  return !row || row->t;
}

// Returns false, and leaves the bindings as they were, if the type does not fit.
static bool bind_one(const Op *op, TypeSet constraint, TypeSet type, uint32_t position,
                     Bindings *bound) {
  int variable = variable_of(constraint);
  if (variable == NOT_A_VARIABLE) {
    return cell_admits(constraint, type);
  }
  if (bound->types[variable]) {
    return type == bound->types[variable];
  }
  bound->types[variable] = type;
  bound->positions[variable] = position;
  bool fits = some_row_admits(op, bound);
  bound->types[variable] = fits ? type : 0;
  return fits;
}

// The types that an operand may have, given those of the operands before it.
static TypeSet allowed_types(const Op *op, TypeSet constraint, const Bindings *bound) {
  int variable = variable_of(constraint);
  if (variable == NOT_A_VARIABLE) {
    return constraint ? constraint : ANY_TYPE;
  }
  if (bound->types[variable]) {
    return bound->types[variable];
  }
  if (!op->types) {
    return ANY_TYPE;
  }
  TypeSet allowed = 0;
  for (const TypeRow *row = op->types; row->t; row++) {
    if (row_admits(row, bound)) {
      allowed |= cell(row, variable);
    }
  }
  return allowed;
}

// Binds the variables in operand order, passing over `skipped`. Returns the first operand that does
// not fit, or NO_INDEX.
static uint32_t bind(Check *c, uint32_t skipped, Bindings *bound) {
  const Node *node = c->node;
  uint32_t count = node->input_count +
                   (checker_dialect(c->checker)->declarations_optional ? 0 : node->result_count);
  *bound = (Bindings){0};
  const Operand *row = c->op->inputs;
  for (uint32_t position = 0; position < count; position++) {
    if (position == node->input_count) {
      row = c->op->results;
    }
    if (!row || !row->name) {
      continue;
    }
    ValueId id = node->operands[position];
    TypeSet type = value_exists(id) ? type_of_element(c->state->values[id].facts.element) : 0;
    TypeSet constraint = row->mixed ? allowed_types(c->op, row->type, bound) : row->type;
    if (type && position != skipped && !row->retyped &&
        !bind_one(c->op, constraint, type, position, bound)) {
      return position;
    }
    row = next_row(row);
  }
  return NO_INDEX;
}

// The first misfit may be right and an earlier operand wrong. Prefers the one operand without which
// all the others agree.
static uint32_t find_culprit(Check *c, uint32_t misfit, Bindings *bound) {
  Bindings before = *bound;
  bool alone = bind(c, misfit, bound) == NO_INDEX;
  // A result that the kernel retypes binds nothing, but it still shows which type was meant.
  TypeSet meant = result_at(c, 0).type;
  if (alone && (misfit >= c->node->input_count || operand_at(c, misfit).type != meant)) {
    return misfit;
  }
  for (int variable = 0; variable < TYPE_VARIABLE_COUNT; variable++) {
    if (before.types[variable] && bind(c, before.positions[variable], bound) == NO_INDEX) {
      return before.positions[variable];
    }
  }
  *bound = before;
  return misfit;
}

// The bound variable that does most to explain why `allowed` is all that an operand may be.
static int deciding_variable(const Op *op, TypeSet constraint, const Bindings *bound) {
  int own = variable_of(constraint);
  if (own == NOT_A_VARIABLE || bound->types[own]) {
    return own;
  }
  TypeSet allowed = allowed_types(op, constraint, bound);
  for (int variable = 0; variable < TYPE_VARIABLE_COUNT; variable++) {
    Bindings without = *bound;
    without.types[variable] = 0;
    if (allowed_types(op, constraint, &without) != allowed) {
      return variable;
    }
  }
  return NOT_A_VARIABLE;
}

static void report_type(Check *c, const char *rule, uint32_t position, const Bindings *bound) {
  uint32_t ordinal = 0;
  TypeSet constraint = operand_row(c->op, c->node, position, &ordinal)->type;
  Tensor t = operand_at(c, position);
  TypeSet allowed = allowed_types(c->op, constraint, bound);
  int variable = deciding_variable(c->op, constraint, bound);
  if (variable == NOT_A_VARIABLE) {
    fail(c, rule, SAY("{} is {}, expected {}", arg(t), types(t.type), types(allowed)));
    return;
  }
  Tensor other = operand_at(c, bound->positions[variable]);
  fail(c, rule,
       SAY("{} is {}, expected {} since {} is {}", arg(t), types(t.type), types(allowed),
           arg(other), types(other.type)));
}

static void retype_results(Check *c, const Bindings *bound) {
  const Operand *row = c->op->results;
  for (uint32_t i = 0; i < c->node->result_count && row && row->name; i++) {
    ValueId id = node_results(c->node)[i];
    if (row->retyped && value_exists(id)) {
      TypeSet type = allowed_types(c->op, row->type, bound);
      if (type != type_of_element(c->state->values[id].facts.element)) {
        infer_type(c, result_at(c, i), type);
      }
    }
    row = next_row(row);
  }
}

static TypeSet allowed_by(Check *c, const Operand *row, const Bindings *bound) {
  return row && row->name ? allowed_types(c->op, row->type, bound) : ANY_TYPE;
}

TypeSet allowed_result_types(Check *c, uint32_t position) {
  Bindings bound;
  memcpy(bound.types, c->bound_types, sizeof bound.types);
  return allowed_by(c, operand_row_at(c, position), &bound);
}

static void infer_results(Check *c, const Bindings *bound) {
  memcpy(c->bound_types, bound->types, sizeof c->bound_types);
  const Operand *row = c->op->results;
  for (uint32_t i = 0; i < c->node->result_count; i++, row = next_row(row)) {
    infer_allowed_type(c, c->node->input_count + i, row, allowed_by(c, row, bound));
  }
}

// Whether it is only the target's kernel that refuses the types.
static bool suits_operator(Check *c) {
  const Op *fitted = c->op;
  Bindings bound;
  c->op = op_form(c->fit->op, c->node);
  bool suits = bind(c, NO_INDEX, &bound) == NO_INDEX;
  c->op = fitted;
  return suits;
}

// Goes on with the rows of a later edition, if only they have the node's types.
static void choose_edition(Check *c) {
  const Op *own = c->op;
  Bindings bound;
  if (newer_op(own) && bind(c, NO_INDEX, &bound) != NO_INDEX) {
    c->op = newer_op(own);
    c->op = bind(c, NO_INDEX, &bound) == NO_INDEX ? c->op : own;
  }
}

void check_types(Check *c) {
  choose_edition(c);
  Bindings bound;
  uint32_t misfit = bind(c, NO_INDEX, &bound);
  if (misfit == NO_INDEX && checker_dialect(c->checker)->declarations_optional) {
    infer_results(c, &bound);
    return;
  }
  if (misfit == NO_INDEX) {
    retype_results(c, &bound);
    return;
  }
  uint32_t culprit = find_culprit(c, misfit, &bound);
  bool well_formed = suits_operator(c);
  report_type(c, well_formed ? "unsupported-type" : "type", culprit, &bound);
  c->bad_types = true;
  if (FULL_BUILD && checker_policy(c->checker)->guesses_failed_results) {
    memcpy(c->bound_types, bound.types, sizeof c->bound_types);
  }
  if (culprit >= c->node->input_count && !well_formed) {
    // Whatever reads this result would report the same fault again.
    c->state->values[c->node->operands[culprit]].facts.element = ELEMENT_UNKNOWN;
  }
}

const TypeRow *selected_types(Check *c) {
  Bindings bound;
  if (c->bad_types || c->bad_operand_list || bind(c, NO_INDEX, &bound) != NO_INDEX) {
    return NULL;
  }
  const TypeRow *selected = NULL;
  size_t count = 0;
  for (const TypeRow *row = c->op->types; row && row->t; row++) {
    if (row_admits(row, &bound)) {
      selected = row;
      count++;
    }
  }
  return count == 1 ? selected : NULL;
}

bool has_unchecked_type(const Checker *checker, const Graph *graph, const Node *node) {
  for (uint32_t i = 0; FULL_BUILD && checker->unchecked_types && i < node_operand_count(node);
       i++) {
    ValueId id = node->operands[i];
    if (value_exists(id) && (TYPE_BIT(graph->values[id].element) & checker->unchecked_types)) {
      return true;
    }
  }
  return false;
}
