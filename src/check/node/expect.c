// Holds numbers, shapes and types against what is expected, and words the difference.
#include "check/checker.h"

static Dim refuse(Check *c, const char *rule, Dim actual, const char *relation, Dim bound) {
  if (!has_origin(bound)) {
    fail(c, rule,
         SAY("{} is {}, expected {}{}", name_of(actual), arg(actual), arg(relation), arg(bound)));
  } else {
    fail(c, rule,
         SAY("{} is {}, expected {}{} ({})", name_of(actual), arg(actual), arg(relation),
             arg(bound), name_of(bound)));
  }
  return unknown();
}

Dim expect_equal(Check *c, const char *rule, Dim actual, Dim expected) {
  return violated(c, rule, is_equal(actual, expected)) ? refuse(c, rule, actual, "", expected)
                                                       : either(actual, expected);
}

Dim expect_at_least(Check *c, const char *rule, Dim actual, Dim least) {
  return violated(c, rule, is_at_least(actual, least)) ? refuse(c, rule, actual, "at least ", least)
                                                       : actual;
}

Dim expect_at_most(Check *c, const char *rule, Dim actual, Dim most) {
  return violated(c, rule, is_at_most(actual, most)) ? refuse(c, rule, actual, "at most ", most)
                                                     : actual;
}

Dim expect_between(Check *c, const char *rule, Dim actual, Dim least, Dim most) {
  if (!are_numbers(least, most) || is_symbolic(actual)) {
    return expect_at_most(c, rule, expect_at_least(c, rule, actual, least), most);
  }
  if (equal(least, most)) {
    return differ(actual, least) ? refuse(c, rule, actual, "", unplaced(least)) : actual;
  }
  if (known(actual) && less(most, least)) {
    fail(c, rule,
         SAY("{} is {}, but it indexes something empty, so no value is allowed", name_of(actual),
             arg(actual)));
    return unknown();
  }
  if (less(actual, least) || less(most, actual)) {
    fail(c, rule,
         SAY("{} is {}, expected {} to {}", name_of(actual), arg(actual), arg(least), arg(most)));
    return unknown();
  }
  return actual;
}

static bool is_refused(Check *c, const char *rule, Dim actual, Dim least, Dim most) {
  return is_expressed(actual) && !is_expressed(expect_between(c, rule, actual, least, most));
}

// Of the numbers, only the extremes can give a condition.
static bool expect_open_items(Check *c, const char *rule, Ints list, Dim least, Dim most) {
  Dim lowest = unknown();
  Dim highest = unknown();
  for (int64_t i = 0; i < list.count; i++) {
    Dim actual = item(list, i);
    if (known(actual)) {
      lowest = known(lowest) ? minimum(lowest, actual) : actual;
      highest = known(highest) ? maximum(highest, actual) : actual;
    } else if (is_refused(c, rule, actual, least, most)) {
      return false;
    }
  }
  return !is_refused(c, rule, lowest, least, most) && !is_refused(c, rule, highest, least, most);
}

bool expect_items_between(Check *c, const char *rule, Ints list, Dim least, Dim most) {
  for (int64_t i = 0; i < list.count; i++) {
    Dim actual = item(list, i);
    if (is_symbolic(actual) || is_symbolic(least) || is_symbolic(most)) {
      return expect_open_items(c, rule, list, least, most);
    }
    if (less(actual, least) || less(most, actual)) {
      expect_between(c, rule, actual, least, most);
      return false;
    }
  }
  return true;
}

Dim expect_divisible(Check *c, const char *rule, Dim actual, Dim divisor) {
  if (violated(c, rule, is_multiple(actual, divisor))) {
    return refuse(c, rule, actual, "a multiple of ", divisor);
  }
  return quotient(actual, divisor);
}

bool shapes_clash(Check *c, const char *rule, Shape a, Shape b) {
  bool clash = differ(rank(a), rank(b));
  for (int32_t axis = 0; axis < a.rank && !clash; axis++) {
    clash = violated(c, rule, is_equal(dim(a, axis), dim(b, axis)));
  }
  return clash;
}

Shape expect_shape(Check *c, const char *rule, Shape actual, Shape expected) {
  if (!shapes_clash(c, rule, actual, expected)) {
    return ranked(actual) ? actual : expected;
  }
  if (expected.owner == NO_OWNER) {
    fail(c, rule, SAY("{} is {}, expected {}", owner_of(actual), arg(actual), arg(expected)));
  } else {
    fail(c, rule,
         SAY("{} is {}, expected {} like {}", owner_of(actual), arg(actual), arg(expected),
             owner_of(expected)));
  }
  return unknown_shape();
}

Shape expect_rank(Check *c, Shape actual, int32_t least, int32_t most) {
  Range allowed = BETWEEN(least, most < NO_LIMIT ? most : NO_LIMIT);
  if (!ranked(actual) || in_range(allowed, actual.rank)) {
    return actual;
  }
  fail(c, "rank",
       SAY("{} is {}, expected {}", name_of(rank(actual)), arg(actual.rank), arg(allowed)));
  return unknown_shape();
}

bool expect_type(Check *c, Tensor actual, TypeSet allowed) {
  if (!actual.type || !allowed || (actual.type & allowed)) {
    return true;
  }
  fail(c, "type", SAY("{} is {}, expected {}", arg(actual), types(actual.type), types(allowed)));
  c->bad_types = true;
  return false;
}

void expect_constant(Check *c, Tensor t) {
  if (t.value && !t.value->damaged && !t.value->constant) {
    fail(c, "constant", SAY("{} is computed at run time, expected a constant", arg(t)));
  }
}
