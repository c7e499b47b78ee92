// The functions that an expression can call.
#include <math.h>

#include "devices/expression/view.h"

static Datum fold(NodeView *view, Datum list, double start, double (*combine)(double, double)) {
  if (!is_list(list) || !take_steps(view, list.count)) {
    return no_datum();
  }
  double result = start;
  if (list.kind == DATUM_STORED) {
    for (uint32_t i = 0; i < list.count; i++) {
      result = combine(result, array_number(list.stored, list.start + i));
    }
    return number_datum(result);
  }
  for (uint32_t i = 0; i < list.count; i++) {
    Datum item = datum_item(list, i);
    if (item.kind != DATUM_NUMBER) {
      return no_datum();
    }
    result = combine(result, item.number);
  }
  return number_datum(result);
}

static double plus(double a, double b) { return a + b; }
static double times(double a, double b) { return a * b; }
static Datum sum(NodeView *view, Datum list) { return fold(view, list, 0, plus); }
static Datum product(NodeView *view, Datum list) { return fold(view, list, 1, times); }

static Datum least(NodeView *view, Datum list) {
  return list.count > 0 ? fold(view, list, INFINITY, fmin) : no_datum();
}

static Datum greatest(NodeView *view, Datum list) {
  return list.count > 0 ? fold(view, list, -INFINITY, fmax) : no_datum();
}

// One item that is `decisive` settles it, even beside unknown ones.
static Datum vote(NodeView *view, Datum list, bool decisive) {
  if (!is_list(list) || !take_steps(view, list.count)) {
    return no_datum();
  }
  Datum result = number_datum(!decisive);
  for (uint32_t i = 0; i < list.count; i++) {
    Datum item = datum_item(list, i);
    if (item.kind != DATUM_NUMBER) {
      result = no_datum();
    } else if (is_yes(item) == decisive) {
      return number_datum(decisive);
    }
  }
  return result;
}

static Datum all(NodeView *view, Datum list) { return vote(view, list, false); }
static Datum any(NodeView *view, Datum list) { return vote(view, list, true); }

static Datum count(NodeView *view, Datum list) {
  (void)view;
  return is_list(list) ? number_datum(list.count) : no_datum();
}

static Datum absolute(NodeView *view, Datum datum) {
  (void)view;
  return datum.kind == DATUM_NUMBER ? number_datum(fabs(datum.number)) : no_datum();
}

static Datum is_known(NodeView *view, Datum datum) {
  (void)view;
  return number_datum(datum.kind != DATUM_UNKNOWN);
}

static Datum range(NodeView *view, Datum end) {
  bool is_short = end.kind == DATUM_NUMBER && end.number >= 0 && end.number <= SCRATCH_ITEMS;
  uint32_t length = is_short ? (uint32_t)end.number : 0;
  Datum *items = is_short && take_steps(view, length) ? scratch_items(view, length) : NULL;
  for (uint32_t i = 0; items && i < length; i++) {
    items[i] = number_datum(i);
  }
  return items ? (Datum){DATUM_ITEMS, .count = length, .items = items} : no_datum();
}

const Function expression_functions[] = {
    {"abs", absolute, SORT_NUMBER, SORT_NUMBER},
    {"all", all, SORT_NUMBERS, SORT_NUMBER},
    {"any", any, SORT_NUMBERS, SORT_NUMBER},
    {"known", is_known, ANY_SORT, SORT_NUMBER},
    {"len", count, ANY_LIST, SORT_NUMBER},
    {"max", greatest, SORT_NUMBERS, SORT_NUMBER},
    {"min", least, SORT_NUMBERS, SORT_NUMBER},
    {"prod", product, SORT_NUMBERS, SORT_NUMBER},
    {"range", range, SORT_NUMBER, SORT_NUMBERS},
    {"sum", sum, SORT_NUMBERS, SORT_NUMBER},
    {0},
};
