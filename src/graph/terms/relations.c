// Compares a term with zero, in the simplest form that says the same.
#include "graph/terms/building.h"

static Extent by_bounds(TermKind kind, Span bounds) {
  if (kind == TERM_NONNEGATIVE) {
    return bounds.first >= 0 || bounds.last < 0 ? bounds.first >= 0 : UNKNOWN_EXTENT;
  }
  if (bounds.first > 0 || bounds.last < 0) {
    return kind == TERM_NONZERO;
  }
  return bounds.first == bounds.last ? kind == TERM_ZERO : UNKNOWN_EXTENT;
}

// Divides out the common coefficient. An equation also gets a positive first one.
static Extent reduced(TermKind kind, Extent a) {
  Parts sum;
  clear_parts(&sum, 0);
  add_to_sum(&sum, a, 1);
  int64_t common = common_coefficient(&sum);
  common = kind != TERM_NONNEGATIVE && sum.items[0].times < 0 ? -common : common;
  if (common == 1 || common == 0) {
    return a;
  }
  if (kind != TERM_NONNEGATIVE && sum.constant % common != 0) {
    return 1;
  }
  sum.constant = common > 0 ? floor_ratio(sum.constant, common) : sum.constant / common;
  for (uint32_t i = 0; i < sum.count; i++) {
    sum.items[i].times /= common;
  }
  return finish_sum(&sum);
}

// Each of the next four returns UNKNOWN_EXTENT if the term is not of its form.

// Drops the factors that are positive. A product is zero where one of its factors is.
static Extent by_factors(TermKind kind, Extent a) {
  if (!has_kind(a, TERM_PRODUCT) && !(has_kind(a, TERM_SUM) && term_of(a)->constant == 0)) {
    return UNKNOWN_EXTENT;
  }
  Parts factors;
  factorize(a, &factors);
  uint32_t count = factors.count;
  if (factors.spoilt || (count < 2 && factors.constant != 0)) {
    return UNKNOWN_EXTENT;
  }
  if (factors.constant == 0) {
    return kind != TERM_NONZERO;
  }
  Extent result = kind == TERM_NONZERO;
  for (uint32_t i = count; i-- > 0;) {
    if (kind != TERM_NONNEGATIVE) {
      result = junction_of(kind == TERM_ZERO ? TERM_ANY : TERM_ALL, result,
                           relation_of(kind, factors.items[i].of));
    } else if (lower_bound(factors.items[i].of) > 0) {
      remove_part(&factors, i);
    }
  }
  if (kind != TERM_NONNEGATIVE) {
    return result;
  }
  return factors.count < count ? relation_of(kind, finish_product(&factors)) : UNKNOWN_EXTENT;
}

// Turns x // 4 >= 3 into x >= 12.
static Extent by_numerator(TermKind kind, const Parts *sum) {
  Part only = sum->items[0];
  if (sum->count > 1 || !has_kind(only.of, TERM_FLOOR) || (only.times != 1 && only.times != -1)) {
    return UNKNOWN_EXTENT;
  }
  Extent above = term_of(only.of)->parts[0].of;
  Extent below = term_of(only.of)->parts[1].of;
  Extent first = scaled(below, -sum->constant * only.times);
  Extent last = sum_of(sum_of(first, below, 1), -1, 1);
  if (kind == TERM_NONNEGATIVE) {
    return only.times > 0 ? at_least_flag(above, first) : at_least_flag(last, above);
  }
  Extent within = junction_of(TERM_ALL, at_least_flag(above, first), at_least_flag(last, above));
  return kind == TERM_ZERO ? within : opposite_of(within);
}

// Sizes broadcast to one of themselves if each of the others stretches to it.
static Extent by_broadcast(TermKind kind, Extent a, Part part) {
  const Term *sizes = term_of(part.of);
  if (kind == TERM_NONNEGATIVE || (part.times != 1 && part.times != -1)) {
    return UNKNOWN_EXTENT;
  }
  Extent wanted = sum_of(part.of, a, -part.times);
  bool is_listed = wanted == 1;
  for (uint32_t i = 0; i < sizes->count; i++) {
    is_listed |= sizes->parts[i].of == wanted;
  }
  Extent result = is_listed ? 1 : UNKNOWN_EXTENT;
  for (uint32_t i = 0; is_listed && i < sizes->count; i++) {
    result = junction_of(TERM_ALL, result, stretches_flag(sizes->parts[i].of, wanted));
  }
  return kind == TERM_ZERO ? result : opposite_of(result);
}

// Puts each alternative of a selection in its place.
static Extent by_cases(TermKind kind, Extent a, Part part) {
  const Term *selection = term_of(part.of);
  const Part *inner = selection->parts;
  Extent rest = sum_of(a, part.of, -part.times);
  if (selection->kind != TERM_CHOICE && kind == TERM_NONNEGATIVE) {
    bool one_suffices = (selection->kind == TERM_MAX) == (part.times > 0);
    Extent result = !one_suffices;
    for (uint32_t i = 0; i < selection->count; i++) {
      result = junction_of(one_suffices ? TERM_ANY : TERM_ALL, result,
                           relation_of(kind, sum_of(rest, inner[i].of, part.times)));
    }
    return result;
  }
  if (selection->kind != TERM_CHOICE && selection->count > 2) {
    return UNKNOWN_EXTENT;
  }
  Extent first = inner[selection->count - 2].of;
  Extent second = inner[selection->count - 1].of;
  Extent takes_first = inner[0].of;
  if (selection->kind != TERM_CHOICE) {
    takes_first =
        selection->kind == TERM_MAX ? at_least_flag(first, second) : at_least_flag(second, first);
  }
  Extent with_first = relation_of(kind, sum_of(rest, first, part.times));
  Extent with_second = relation_of(kind, sum_of(rest, second, part.times));
  // The bounds have ruled out a number on the far side of the second, so max(x, 0) == 1 is x == 1.
  if (selection->kind != TERM_CHOICE && extent_known(rest) && extent_known(second) &&
      with_second == (kind == TERM_NONZERO)) {
    return with_first;
  }
  return junction_of(TERM_ANY, junction_of(TERM_ALL, takes_first, with_first),
                     junction_of(TERM_ALL, opposite_of(takes_first), with_second));
}

static Extent by_selection(TermKind kind, Extent a, const Parts *sum) {
  enum { MOST_SELECTIONS = 3 };
  uint32_t count = 0;
  Part last = {0};
  for (uint32_t i = 0; i < sum->count; i++) {
    uint8_t own = term_of(sum->items[i].of)->kind;
    if (own >= TERM_MIN && own <= TERM_CHOICE) {
      count++;
      last = sum->items[i];
    }
  }
  if (count == 0 || count > MOST_SELECTIONS) {
    return UNKNOWN_EXTENT;
  }
  return has_kind(last.of, TERM_BROADCAST) ? by_broadcast(kind, a, last) : by_cases(kind, a, last);
}

// Multiplies out a product that has a sum among its factors.
static Extent multiplied_out(Extent product) {
  Parts factors;
  factorize(product, &factors);
  uint32_t i = 0;
  while (i < factors.count && !has_kind(factors.items[i].of, TERM_SUM)) {
    i++;
  }
  if (i == factors.count) {
    return product;
  }
  const Term *sum = term_of(factors.items[i].of);
  remove_part(&factors, i);
  Extent rest = finish_product(&factors);
  Extent result = scaled(rest, sum->constant);
  for (uint32_t j = 0; j < sum->count; j++) {
    result = sum_of(result, product_of_pair(rest, sum->parts[j].of), sum->parts[j].times);
  }
  return result;
}

// Returns the sum with one of its parts multiplied out, if that is a product.
static Extent with_product_opened(Extent sum, Part part) {
  Extent open = has_kind(part.of, TERM_PRODUCT) ? multiplied_out(part.of) : part.of;
  return open == part.of ? sum : sum_of(sum_of(sum, part.of, -part.times), open, part.times);
}

static bool is_much_lighter(Extent other, Extent a) {
  return !is_unknown(other) && weight_of(other) + 2 < weight_of(a);
}

// Returns a lighter term that compares with zero as the sum does, or the sum: a*b - a*(b - 1) is a,
// and x - x // 2 >= 0 where x + 1 >= 0.
static Extent lightened(TermKind kind, Extent a, const Parts *sum) {
  for (uint32_t i = 0; i < sum->count && sum->count > 1; i++) {
    Part part = sum->items[i];
    const Part *inner = term_of(part.of)->parts;
    Extent other = UNKNOWN_EXTENT;
    if (has_kind(part.of, TERM_PRODUCT)) {
      other = with_product_opened(a, part);
    } else if (kind == TERM_NONNEGATIVE && has_kind(part.of, TERM_FLOOR) &&
               extent_known(inner[1].of) && (part.times == 1 || part.times == -1)) {
      Extent rest = sum_of(part.times > 0 ? 0 : inner[1].of - 1, sum_of(a, part.of, -part.times),
                           inner[1].of);
      other = sum_of(rest, inner[0].of, part.times);
    }
    if (is_much_lighter(other, a)) {
      return other;
    }
  }
  return a;
}

// Returns the sum with all its products multiplied out if that is lighter, and else the sum. A
// polynomial of one symbol is short, and often cancels whole: (2*n - 1)*(n + 1) - 2*n*n is n - 1.
static Extent expanded(Extent a) {
  enum { MOST_STEPS = 8 };
  Extent flat = a;
  for (int step = 0; step < MOST_STEPS && has_kind(flat, TERM_SUM); step++) {
    const Term *sum = term_of(flat);
    for (uint32_t i = 0; i < sum->count; i++) {
      flat = with_product_opened(flat, sum->parts[i]);
    }
    if (extent_is_term(flat) && term_of(flat) == sum) {
      break;
    }
  }
  return is_much_lighter(flat, a) ? flat : a;
}

static Extent restated(TermKind kind, Extent a) {
  Parts sum;
  clear_parts(&sum, 0);
  add_to_sum(&sum, a, 1);
  Extent result = by_numerator(kind, &sum);
  result = result == UNKNOWN_EXTENT ? by_factors(kind, a) : result;
  if (result == UNKNOWN_EXTENT && kind != TERM_NONNEGATIVE) {
    result = products_equal_flag(a);
    result = kind == TERM_ZERO ? result : opposite_of(result);
  }
  if (result != UNKNOWN_EXTENT) {
    return result;
  }
  Extent lighter = has_one_symbol(term_of(a)) ? expanded(a) : lightened(kind, a, &sum);
  if (lighter != a) {
    return relation_of(kind, lighter);
  }
  Parts only;
  clear_parts(&only, 0);
  insert_part(&only, (Part){a, 1});
  Extent plain = intern(kind, &only);
  // The sizes of one symbol are found exactly, however its flag is written.
  if (!extent_is_term(plain) || (has_one_symbol(term_of(a)) && sum.count > 1)) {
    return plain;
  }
  result = by_selection(kind, a, &sum);
  return result != UNKNOWN_EXTENT && weight_of(result) <= 3 * weight_of(plain) ? result : plain;
}

Extent relation_of(TermKind kind, Extent a) {
  if (is_unknown(a)) {
    return UNKNOWN_EXTENT;
  }
  Span bounds = {lower_bound(a), upper_bound(a)};
  bounds = by_bounds(kind, bounds) == UNKNOWN_EXTENT ? tight_bounds(a) : bounds;
  Extent proved = by_bounds(kind, bounds);
  if (proved != UNKNOWN_EXTENT) {
    return proved;
  }
  if (term_of(a)->kind >= TERM_NONNEGATIVE) {
    return kind == TERM_NONZERO ? a : opposite_of(a);
  }
  // At the edge of a range, an equation and an inequality say the same.
  if (kind == TERM_NONNEGATIVE && bounds.last == 0) {
    kind = TERM_ZERO;
  } else if (kind == TERM_NONZERO && (bounds.first == 0 || bounds.last == 0)) {
    return relation_of(TERM_NONNEGATIVE, sum_of(-1, a, bounds.first == 0 ? 1 : -1));
  }
  Extent simplest = reduced(kind, a);
  return simplest == a ? restated(kind, a) : relation_of(kind, simplest);
}

Extent stretches_flag(Extent size, Extent other) {
  return junction_of(TERM_ANY, equal_flag(size, other), equal_flag(size, 1));
}
