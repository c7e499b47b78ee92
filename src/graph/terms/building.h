// Builds terms in normal form. These functions are private to the folder. Each takes numbers and
// settled terms, and returns the like, or UNKNOWN_EXTENT if an operand is that or a cap is passed.
#ifndef NNVET_GRAPH_TERMS_BUILDING_H
#define NNVET_GRAPH_TERMS_BUILDING_H

#include "graph/terms/facts.h"

// Parts lists the parts of a term that is being built.
typedef struct {
  int64_t constant;
  uint32_t count;
  bool spoilt; // by an unknown, an overflow or too many parts
  Part items[MOST_PARTS];
} Parts;

static inline void clear_parts(Parts *parts, int64_t constant) {
  parts->constant = constant;
  parts->count = 0;
  parts->spoilt = false;
}

static inline bool is_unknown(Extent a) { return !extent_known(a) && !extent_is_term(a); }
static inline bool is_saturated(int64_t a) { return a == LARGEST_EXTENT || a == -LARGEST_EXTENT; }
static inline int64_t lesser(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t greater(int64_t a, int64_t b) { return a > b ? a : b; }
static inline int64_t floor_ratio(int64_t a, int64_t b) { return a / b - (a % b < 0); }
static inline uint32_t weight_of(Extent a) { return extent_is_term(a) ? term_of(a)->weight : 1; }
static inline int64_t multiple_of(Extent a) { return extent_known(a) ? a : term_of(a)->multiple; }

static inline bool has_one_symbol(const Term *term) {
  return term->first_symbol == term->last_symbol;
}

static inline bool may_have_symbol(Extent a, uint32_t symbol) {
  const Term *term = term_of(a);
  return symbol >= term->first_symbol && symbol <= term->last_symbol &&
         (term->symbol_bits >> symbol % 64 & 1);
}

static inline uint64_t order_of(Extent a) {
  return extent_is_term(a) ? term_of(a)->serial : UINT64_MAX;
}

// Both add bounds, of which a saturated one stands for any number beyond it.
static inline int64_t lower_sum(int64_t a, int64_t b) {
  return lesser(a, b) == -LARGEST_EXTENT ? -LARGEST_EXTENT : extent_add(a, b);
}

static inline int64_t upper_sum(int64_t a, int64_t b) {
  return greater(a, b) == LARGEST_EXTENT ? LARGEST_EXTENT : extent_add(a, b);
}

// The table (table.c).

enum { MEMO_COUNT = 128 };

struct Memo {
  Extent a;
  Extent b;
  Extent result;
  TermOperation operation;
};

// Inserts a part in its order. Numbers come last.
void insert_part(Parts *parts, Part part);
void remove_part(Parts *parts, uint32_t index);
// Returns the term as it stands, unless what is known makes it a number.
Extent intern(TermKind kind, const Parts *parts);
Extent intern_pair(TermKind kind, Extent a, Extent b);
// Makes each term of these symbols settle again.
void note_news(Terms *table, uint64_t symbol_bits);

// Sums and products (sums.c).

// Views any extent as a sum.
void add_to_sum(Parts *sum, Extent a, int64_t times);
Extent finish_sum(const Parts *sum);
// Computes a + b * times.
Extent sum_of(Extent a, Extent b, int64_t times);
static inline Extent scaled(Extent a, int64_t times) { return sum_of(0, a, times); }
// Returns the greatest common divisor of a sum's coefficients, without its constant.
int64_t common_coefficient(const Parts *sum);
// Splits an extent into factors. Their constant is the one that is a number.
void factorize(Extent a, Parts *factors);
// Moves the factors that both lists have to `common`, which may be NULL.
void cancel_factors(Parts *a, Parts *b, Parts *common);
// Multiplies both sides of a ratio, so that one has no exact quotient among its factors. Returns
// whether it had any.
bool clear_quotients(Parts *side, Parts *other);
Extent finish_product(const Parts *factors);
Extent product_of_pair(Extent a, Extent b);

// Division (division.c).

Extent floor_of(Extent a, Extent b);
Extent truncated_quotient(Extent a, Extent b);
// Bounds a sum that has a remainder in it more tightly than its parts do.
Span tight_bounds(Extent a);

// Selection (selection.c).

// `kind` is TERM_MIN, TERM_MAX or TERM_BROADCAST.
Extent selection_of(TermKind kind, Extent a, Extent b);
Extent choice_of(Extent flag, Extent if_set, Extent if_clear);

// Flags (relations.c, logic.c).

// `kind` is TERM_NONNEGATIVE, TERM_ZERO or TERM_NONZERO.
Extent relation_of(TermKind kind, Extent a);
static inline Extent at_least_flag(Extent a, Extent b) {
  return relation_of(TERM_NONNEGATIVE, sum_of(a, b, -1));
}
static inline Extent equal_flag(Extent a, Extent b) {
  return relation_of(TERM_ZERO, sum_of(a, b, -1));
}
// Restates that a difference of two products is zero, or returns UNKNOWN_EXTENT (products.c).
Extent products_equal_flag(Extent difference);
// Whether `size` is 1, or the same as `other`.
Extent stretches_flag(Extent size, Extent other);
// `kind` is TERM_ALL or TERM_ANY.
Extent junction_of(TermKind kind, Extent a, Extent b);
Extent opposite_of(Extent flag);
// Whether it is proved that the second flag holds wherever the first does.
bool implies(Extent premise, Extent conclusion);

// Evaluation (trend.c).

// Trend describes a term's values along a span. If they are not linear, it only bounds them.
typedef struct {
  int64_t first;
  int64_t last;
  bool linear;
} Trend;

// Probe moves one symbol along a span. Each of the others has its trial value, or any value if that
// is NO_SIZE.
typedef struct {
  uint32_t symbol;
  Span span;
  int64_t step;
} Probe;

Trend trend_along(Extent a, const Probe *probe);
// Bounds a term that is no symbol by the bounds of its parts.
Span bounds_by_parts(const Term *term);

// Sets of sizes (size_set.c).

enum { LONGEST_STEP = 4096 };

SizeSet set_of_span(Arena *arena, Span span);
int64_t set_multiple(SizeSet set);
// Returns the least size of the set that is at least `from`, or NO_SIZE.
enum { NO_SIZE = -1 };
int64_t next_size(SizeSet set, int64_t from);
// Keeps the sizes of a symbol at which a flag holds. Returns false if that takes too long.
bool narrow_set(Terms *table, SizeSet *set, uint32_t symbol, Extent flag);
// Returns 1 or 0 if a flag of one symbol has that value at all its sizes, and otherwise the flag.
Extent decided(Extent flag);

#endif
