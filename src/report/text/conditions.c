// Says in a report's last line at which input sizes the model is valid.
#include <inttypes.h>

#include "report/sizes.h"
#include "words/notation.h"

enum { MOST_SAID = 4, LONGEST_SAID = 160 };

// Plain describes a condition that has words of its own: n == 8, or n % 16 == 0.
typedef struct {
  Extent symbol; // UNKNOWN_EXTENT for any other condition
  int64_t number;
  bool is_multiple;
} Plain;

static Plain plain_form(Extent flag) {
  Extent difference = has_kind(flag, TERM_ZERO) ? term_of(flag)->parts[0].of : 0;
  if (!has_kind(difference, TERM_SUM)) {
    return (Plain){has_kind(difference, TERM_SYMBOL) ? difference : UNKNOWN_EXTENT};
  }
  const Term *sum = term_of(difference);
  Extent symbol = sum->parts[0].of;
  if (!has_kind(symbol, TERM_SYMBOL) || sum->parts[0].times != 1 || sum->count > 2) {
    return (Plain){UNKNOWN_EXTENT};
  }
  if (sum->count == 1) {
    return (Plain){symbol, -sum->constant};
  }
  const Part *floor =
      has_kind(sum->parts[1].of, TERM_FLOOR) ? term_of(sum->parts[1].of)->parts : NULL;
  bool is_multiple =
      floor && floor[0].of == symbol && floor[1].of == -sum->parts[1].times && sum->constant == 0;
  return is_multiple ? (Plain){symbol, floor[1].of, true} : (Plain){UNKNOWN_EXTENT};
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than MOST_WEIGHT
static bool is_linear(Extent size) {
  const Term *term = extent_is_term(size) ? term_of(size) : NULL;
  bool linear = !term || term->kind <= TERM_SUM || term->kind >= TERM_NONNEGATIVE;
  for (uint32_t i = 0; term && linear && i < term->count; i++) {
    linear = is_linear(term->parts[i].of);
  }
  return linear;
}

bool is_intricate(Extent flag) { return !is_linear(flag) && !plain_form(flag).is_multiple; }

static Plain plain_at(const Sizes *sizes, size_t index) {
  return plain_form(sizes->conditions[index].holds);
}

static bool is_pin(Plain plain) { return plain.symbol != UNKNOWN_EXTENT && !plain.is_multiple; }

static bool is_same_multiple(Plain a, Plain b) {
  return a.is_multiple && b.is_multiple && a.number == b.number;
}

// Returns how many there are.
static size_t write_pins(FILE *out, const Sizes *sizes) {
  size_t count = 0;
  for (size_t i = 0; i < sizes->condition_count; i++) {
    Plain plain = plain_at(sizes, i);
    if (is_pin(plain) && count++ < MOST_SAID) {
      fputs(count == 1 ? ", but only at " : ", ", out);
      write_expression(out, plain.symbol);
      fprintf(out, " = %" PRId64, plain.number);
    }
  }
  return count;
}

// Writes "height and width are multiples of 16". Returns how many conditions that says.
static size_t write_shared_divisor(FILE *out, const Sizes *sizes, size_t first) {
  Plain plain = plain_at(sizes, first);
  size_t count = 0;
  for (size_t i = first; i < sizes->condition_count; i++) {
    if (is_same_multiple(plain, plain_at(sizes, i))) {
      fputs(count++ > 0 ? " and " : "", out);
      write_expression(out, plain_at(sizes, i).symbol);
    }
  }
  fprintf(out, " %s of %" PRId64, count > 1 ? "are multiples" : "is a multiple", plain.number);
  return count;
}

// Returns the equation of `a == b or a == 1 or b == 1`, or UNKNOWN_EXTENT.
static Extent unless_broadcast(Extent flag) {
  const Term *any = has_kind(flag, TERM_ANY) && term_of(flag)->count == 3 ? term_of(flag) : NULL;
  for (uint32_t i = 0; any && i < any->count; i++) {
    Extent first = any->parts[(i + 1) % any->count].of;
    Extent second = any->parts[(i + 2) % any->count].of;
    if (says_size_is_one(first) && says_size_is_one(second) &&
        is_equal((Dim){term_of(first)->parts[0].of}, (Dim){term_of(second)->parts[0].of}).encoded ==
            any->parts[i].of) {
      return any->parts[i].of;
    }
  }
  return UNKNOWN_EXTENT;
}

// Returns how many alternatives of a condition are left without those, or 0 if none goes.
static uint32_t count_ordinary(Extent flag) {
  uint32_t count = 0;
  uint32_t all = has_kind(flag, TERM_ANY) ? term_of(flag)->count : 0;
  for (uint32_t i = 0; i < all; i++) {
    count += !needs_tiny_size(term_of(flag)->parts[i].of);
  }
  return count == all ? 0 : count;
}

static void write_ordinary(FILE *out, Extent flag, bool needs_brackets) {
  const Term *any = term_of(flag);
  const char *between = needs_brackets ? "(" : "";
  for (uint32_t i = 0; i < any->count; i++) {
    if (!needs_tiny_size(any->parts[i].of)) {
      fputs(between, out);
      write_expression(out, any->parts[i].of);
      between = " or ";
    }
  }
  fputs(needs_brackets ? ")" : "", out);
}

static void write_condition(FILE *out, const Report *report, size_t index) {
  Extent flag = report->sizes->conditions[index].holds;
  bool needs_brackets = has_kind(flag, TERM_ANY) && report->condition_count > 1;
  if (unless_broadcast(flag) != UNKNOWN_EXTENT) {
    write_expression(out, unless_broadcast(flag));
    fputs(" (or a side is 1)", out);
  } else if (count_ordinary(flag) > 0) {
    write_ordinary(out, flag, needs_brackets && count_ordinary(flag) > 1);
  } else {
    fprintf(out, needs_brackets ? "(%s)" : "%s", report->conditions[index].holds);
  }
}

static bool is_said_with_earlier(const Sizes *sizes, size_t index) {
  bool is_said = is_pin(plain_at(sizes, index));
  for (size_t i = 0; i < index && plain_at(sizes, index).is_multiple && !is_said; i++) {
    is_said = is_same_multiple(plain_at(sizes, i), plain_at(sizes, index));
  }
  return is_said;
}

static bool omits_tiny_sizes(const Sizes *sizes) {
  bool omits_tiny = false;
  for (size_t i = 0; i < sizes->condition_count; i++) {
    omits_tiny |= count_ordinary(sizes->conditions[i].holds) > 0;
  }
  return omits_tiny;
}

void write_proviso(FILE *out, const Report *report) {
  const Sizes *sizes = report->sizes;
  if (report->condition_count == 0 || report->counts[ERROR] > 0) {
    return;
  }
  // The report has then left the error out.
  if (strcmp(report->conditions[0].holds, "False") == 0) {
    fputs(", but at no input sizes", out);
    return;
  }
  size_t pins = write_pins(out, sizes);
  size_t said = pins < MOST_SAID ? pins : MOST_SAID;
  // Conditions that are not known to be sufficient are only necessary.
  const char *between = pins > 0 ? ", and if " : sizes->complete ? " if " : " only if ";
  between = report->counts[UNPREDICTABLE] > 0 ? ", and invalid unless " : between;
  for (size_t i = 0, clauses = 0; i < sizes->condition_count && clauses < MOST_SAID; i++) {
    if (is_said_with_earlier(sizes, i) || strlen(report->conditions[i].holds) > LONGEST_SAID) {
      continue;
    }
    fputs(between, out);
    between = " and ";
    clauses++;
    if (plain_at(sizes, i).is_multiple) {
      said += write_shared_divisor(out, sizes, i);
    } else {
      write_condition(out, report, i);
      said++;
    }
  }
  size_t rest = sizes->condition_count - said;
  if (rest > 0) {
    fprintf(out, "%s%zu%s condition%s that `nnvet shapes` lists hold%s", between, rest,
            said > 0 ? " more" : "", rest == 1 ? "" : "s", rest == 1 ? "s" : "");
  }
  fputs(omits_tiny_sizes(sizes) ? ", apart from very small sizes" : "", out);
  if (report->example) {
    fputs(" (met by ", out);
    write_sizes_of(out, report->example);
    fputc(')', out);
  }
}
