// Works out an expression for one node.
#include <math.h>

#include "devices/expression/view.h"

// An expression is at most DEEPEST_EXPRESSION deep, and so is a list.
// NOLINTBEGIN(misc-no-recursion)

Datum datum_item(Datum list, uint32_t index) {
  uint32_t place = list.start + index;
  switch (list.kind) {
  case DATUM_ITEMS:
    return list.items[place];
  case DATUM_SIZES:
    return extent_known(list.sizes[place]) ? number_datum((double)list.sizes[place]) : no_datum();
  case DATUM_STORED:
    return number_datum(array_number(list.stored, place));
  default:
    return (Datum){DATUM_TENSOR, .position = place};
  }
}

// Half of all parts are these two kinds, which are not worth a call.
static inline Datum part(NodeView *view, const Expression *expression, uint32_t index) {
  const Expression *own = expression->parts[index];
  if (own->kind != EXPRESSION_CONSTANT && own->kind != EXPRESSION_VARIABLE) {
    return evaluate(view, own);
  }
  view->steps_left--;
  return own->kind == EXPRESSION_CONSTANT ? own->constant : view->variables[own->variable];
}

// A list of items lasts only as long as the scratch, and what is unknown may have lacked room
// there.
static Datum defined(NodeView *view, const Expression *expression) {
  Recollection *latest = &view->recollections[expression->definition];
  if (latest->sight == view->sight) {
    return latest->value;
  }
  Datum value = part(view, expression, 0);
  if (!expression->uses_tensor && value.kind != DATUM_ITEMS && value.kind != DATUM_UNKNOWN) {
    *latest = (Recollection){view->sight, value};
  }
  return value;
}

static Datum property_of(NodeView *view, const Property *property, Datum tensor) {
  if (tensor.kind != DATUM_TENSOR) {
    return no_datum();
  }
  ValueId id = operand_seen(view, tensor.position);
  return value_exists(id) || property == tensor_properties ? property->of_tensor(view, id)
                                                           : no_datum();
}

static double from_start(double index, Datum list) {
  return index < 0 ? index + list.count : index;
}

static Datum item_at_index(Datum list, Datum index) {
  if (!is_list(list) || index.kind != DATUM_NUMBER) {
    return no_datum();
  }
  double place = from_start(index.number, list);
  if (place >= 0 && place < list.count) {
    return datum_item(list, (uint32_t)place);
  }
  return list.kind == DATUM_TENSORS ? (Datum){DATUM_TENSOR, .position = NO_INDEX} : no_datum();
}

static Datum slice(NodeView *view, const Expression *expression) {
  Datum list = part(view, expression, 0);
  Datum first = expression->parts[1] ? part(view, expression, 1) : number_datum(0);
  Datum end = expression->parts[2] ? part(view, expression, 2) : number_datum(list.count);
  if (!is_list(list) || first.kind != DATUM_NUMBER || end.kind != DATUM_NUMBER) {
    return no_datum();
  }
  double from = fmin(fmax(from_start(first.number, list), 0), list.count);
  double to = fmin(fmax(from_start(end.number, list), from), list.count);
  list.start += (uint32_t)from;
  list.count = (uint32_t)to - (uint32_t)from;
  return list;
}

static Datum listed(NodeView *view, const Expression *expression) {
  Datum *items = scratch_items(view, expression->part_count);
  for (uint32_t i = 0; items && i < expression->part_count; i++) {
    items[i] = part(view, expression, i);
  }
  return items ? (Datum){DATUM_ITEMS, .count = expression->part_count, .items = items} : no_datum();
}

static Datum comprehension(NodeView *view, const Expression *expression) {
  Datum source = part(view, expression, 1);
  Datum *items = is_list(source) ? scratch_items(view, source.count) : NULL;
  Datum result = items ? (Datum){DATUM_ITEMS, .items = items} : no_datum();
  Datum outer = view->variables[expression->variable];
  for (uint32_t i = 0; is_list(result) && i < source.count; i++) {
    view->variables[expression->variable] = datum_item(source, i);
    Datum is_wanted = expression->parts[2] ? part(view, expression, 2) : number_datum(1);
    if (is_yes(is_wanted)) {
      items[result.count++] = part(view, expression, 0);
    } else if (!is_no(is_wanted)) {
      result = no_datum();
    }
  }
  view->variables[expression->variable] = outer;
  return result;
}

static Datum joined(NodeView *view, Datum a, Datum b) {
  Datum *items = a.count <= SCRATCH_ITEMS ? scratch_items(view, a.count + b.count) : NULL;
  if (!items || !take_steps(view, a.count + b.count)) {
    return no_datum();
  }
  for (uint32_t i = 0; i < a.count + b.count; i++) {
    items[i] = i < a.count ? datum_item(a, i) : datum_item(b, i - a.count);
  }
  return (Datum){DATUM_ITEMS, .count = a.count + b.count, .items = items};
}

static double computed(Operation operation, double a, double b) {
  switch (operation) {
  case PLUS:
    return a + b;
  case MINUS:
    return a - b;
  case TIMES:
    return a * b;
  case POWER:
    return pow(a, b);
  case OVER:
    return a / b;
  case FLOOR_OVER:
    return floor(a / b);
  default:
    return a - b * floor(a / b);
  }
}

static Datum arithmetic(NodeView *view, const Expression *expression) {
  Datum a = part(view, expression, 0);
  Datum b = part(view, expression, 1);
  if (expression->operation == PLUS && is_list(a) && is_list(b)) {
    return joined(view, a, b);
  }
  if (a.kind != DATUM_NUMBER || b.kind != DATUM_NUMBER) {
    return no_datum();
  }
  double result = computed(expression->operation, a.number, b.number);
  return isfinite(result) ? number_datum(result) : no_datum();
}

static Datum sameness(NodeView *view, Datum a, Datum b);

static Datum sameness_of_lists(NodeView *view, Datum a, Datum b) {
  Datum result = number_datum(a.count == b.count);
  for (uint32_t i = 0; !is_no(result) && i < a.count; i++) {
    Datum same = sameness(view, datum_item(a, i), datum_item(b, i));
    result = is_yes(same) ? result : same;
  }
  return result;
}

static Datum sameness(NodeView *view, Datum a, Datum b) {
  if (a.kind == DATUM_UNKNOWN || b.kind == DATUM_UNKNOWN || !take_steps(view, 1)) {
    return no_datum();
  }
  if (is_list(a) && is_list(b)) {
    return take_steps(view, a.count) ? sameness_of_lists(view, a, b) : no_datum();
  }
  if (a.kind != b.kind) {
    return number_datum(0);
  }
  if (a.kind == DATUM_TENSOR) {
    return number_datum(operand_seen(view, a.position) == operand_seen(view, b.position));
  }
  return number_datum(a.kind == DATUM_WORD ? text_equal(a.word, b.word) : a.number == b.number);
}

// Rows mostly ask whether a type or an operator is in a list.
static Datum membership_of_word(Text word, const Datum *items, uint32_t count) {
  bool is_settled = true;
  for (uint32_t i = 0; i < count; i++) {
    if (items[i].kind == DATUM_WORD && text_equal(items[i].word, word)) {
      return number_datum(1);
    }
    is_settled &= items[i].kind != DATUM_UNKNOWN;
  }
  return is_settled ? number_datum(0) : no_datum();
}

static Datum membership(NodeView *view, Datum a, Datum list) {
  if (!is_list(list) || !take_steps(view, list.count)) {
    return no_datum();
  }
  if (a.kind == DATUM_WORD && list.kind == DATUM_ITEMS && list.count > 0) {
    return membership_of_word(a.word, list.items + list.start, list.count);
  }
  Datum result = number_datum(0);
  for (uint32_t i = 0; !is_yes(result) && i < list.count; i++) {
    Datum same = sameness(view, a, datum_item(list, i));
    result = is_no(same) ? result : same;
  }
  return result;
}

static Datum negation(Datum flag) {
  return flag.kind == DATUM_NUMBER ? number_datum(is_no(flag)) : no_datum();
}

static Datum compared(NodeView *view, const Expression *expression) {
  Datum a = part(view, expression, 0);
  Datum b = part(view, expression, 1);
  Comparator comparison = expression->comparison;
  if (comparison == IS || comparison == IS_NOT) {
    return comparison == IS ? sameness(view, a, b) : negation(sameness(view, a, b));
  }
  if (comparison == AMONG || comparison == NOT_AMONG) {
    return comparison == AMONG ? membership(view, a, b) : negation(membership(view, a, b));
  }
  if (a.kind != DATUM_NUMBER || b.kind != DATUM_NUMBER) {
    return no_datum();
  }
  if (comparison == UP_TO || comparison == FROM) {
    return number_datum(comparison == UP_TO ? a.number <= b.number : a.number >= b.number);
  }
  return number_datum(comparison == BELOW ? a.number < b.number : a.number > b.number);
}

// One side that is `decisive` settles it, even beside an unknown one.
static Datum connective(NodeView *view, const Expression *expression, bool decisive) {
  Datum result = number_datum(!decisive);
  for (uint32_t i = 0; i < expression->part_count; i++) {
    Datum side = part(view, expression, i);
    if (side.kind != DATUM_NUMBER) {
      result = no_datum();
    } else if (is_yes(side) == decisive) {
      return number_datum(decisive);
    }
  }
  return result;
}

static Datum choice(NodeView *view, const Expression *expression) {
  Datum flag = part(view, expression, 1);
  return flag.kind == DATUM_NUMBER ? part(view, expression, is_yes(flag) ? 0 : 2) : no_datum();
}

Datum evaluate(NodeView *view, const Expression *expression) {
  if (!take_steps(view, 1)) {
    return no_datum();
  }
  switch (expression->kind) {
  case EXPRESSION_CONSTANT:
    return expression->constant;
  case EXPRESSION_NAME:
    return named_part(view, expression->source);
  case EXPRESSION_FACT:
    return expression->fact->of_node(view);
  case EXPRESSION_VARIABLE:
    return view->variables[expression->variable];
  case EXPRESSION_DEFINED:
    return defined(view, expression);
  case EXPRESSION_PROPERTY:
    return property_of(view, expression->property, part(view, expression, 0));
  case EXPRESSION_INDEX:
    return item_at_index(part(view, expression, 0), part(view, expression, 1));
  case EXPRESSION_SLICE:
    return slice(view, expression);
  case EXPRESSION_LIST:
    return listed(view, expression);
  case EXPRESSION_COMPREHENSION:
    return comprehension(view, expression);
  case EXPRESSION_CALL:
    return expression->function->of_list(view, part(view, expression, 0));
  case EXPRESSION_ARITHMETIC:
    return arithmetic(view, expression);
  case EXPRESSION_COMPARISON:
    return compared(view, expression);
  case EXPRESSION_NOT:
    return negation(part(view, expression, 0));
  case EXPRESSION_CHOICE:
    return choice(view, expression);
  default:
    return connective(view, expression, expression->kind == EXPRESSION_OR);
  }
}

// NOLINTEND(misc-no-recursion)
