// Warns of a dynamic size, or a product of some, that can have only one value.
#include "check/sizes/sizing.h"

// Each search for a second value costs about as much as a visit.
enum { MOST_SEARCHED = 16 };

typedef struct {
  Checker *checker;
  Checker *spare;
  Sizing *sizing;
  Findings *findings;
  uint32_t confirmed;
  uint32_t searched;
} Pinner;

// Pin is the one size that a symbol can have, apart from a 1 that broadcasts.
typedef struct {
  int64_t size;
  uint32_t cause;
  bool or_one;
} Pin;

// Returns the last equation that has the symbol among others, or NULL.
static const Fact *equation_with(const Terms *table, const Symbol *symbol) {
  for (size_t i = table->residual.count; i-- > 0;) {
    const Fact *fact = (const Fact *)table->residual.items + i;
    if (has_kind(fact->flag, TERM_ZERO) &&
        (term_of(fact->flag)->symbol_bits & term_of(symbol->term)->symbol_bits)) {
      return fact;
    }
  }
  return NULL;
}

// Returns a negative size if the symbol can vary.
static Pin find_pin(Pinner *self, const Symbol *symbol) {
  Terms *table = self->sizing->terms;
  Span bounds = set_bounds(symbol->allowed);
  int64_t count = set_count_within(symbol->allowed, bounds);
  if (count == 1 || (count == 2 && bounds.first == 1 && bounds.last > 2)) {
    return (Pin){bounds.last, symbol->narrowed_by, count == 2};
  }
  const Fact *equation = equation_with(table, symbol);
  if (!equation || self->searched++ >= MOST_SEARCHED || find_sizes(table, 1) != SIZES_FOUND) {
    return (Pin){-1};
  }
  if (has_neighbour(table, term_of(symbol->term)->first_symbol)) {
    return (Pin){-1};
  }
  Pin pin = {symbol->trial, equation->cause};
  Dim other = is_not_equal((Dim){symbol->term}, number(pin.size));
  return find_sizes(table, other.encoded) == SIZES_IMPOSSIBLE ? pin : (Pin){-1};
}

// Returns sizes that differ from working ones only in this symbol, once a visit has failed at them.
static const Witness *find_failure(Pinner *self, Symbol *symbol, Pin pin, Place place) {
  Terms *table = self->sizing->terms;
  self->spare = self->spare ? self->spare : spare_checker(self->checker);
  if (!self->spare || self->confirmed++ >= MOST_CONFIRMED || find_sizes(table, 1) != SIZES_FOUND) {
    return NULL;
  }
  symbol->trial = pin.size + 1;
  const Witness *sizes = NULL;
  Verdict verdict = judge_trial(self->spare, self->sizing, false, &sizes);
  const Finding *fault = error_near(&verdict.findings, place);
  return fault ? with_fault(table->arena, sizes, fault) : NULL;
}

// Warns at the node whose condition has pinned `subject`, which has the symbol.
static void report_pin(Pinner *self, Symbol *symbol, Pin pin, Arg subject, int64_t size) {
  const Cause *cause = cause_at(self->sizing, pin.cause);
  Place place = cause->condition.place;
  const Witness *witness = find_failure(self, symbol, pin, place);
  bool is_here = witness && is_at_place(witness->fault, place);
  Finding finding =
      size_finding("pinned-size", place,
                   SAY("{} is declared dynamic, but the model runs only at {} = {}{}",
                       is_here ? marking(subject, marked_by(witness->fault->message)) : subject,
                       subject, arg(size), arg(pin.or_one ? ", or at 1 by broadcasting" : "")));
  finding.op = cause->condition.op;
  finding.inputs = cause->inputs;
  finding.witness = witness;
  findings_add(self->findings, finding);
}

static bool is_free_symbol(Extent size) {
  const Term *term = has_kind(size, TERM_SYMBOL) ? term_of(size) : NULL;
  const Symbol *symbol = term ? symbol_at(term->table, term->first_symbol) : NULL;
  return symbol && is_open_symbol(symbol) && !symbol->ranged;
}

// Returns the sum in a flag such as `batch*seq - 10 == 0`, or NULL for any other flag.
static const Term *pinned_product(Extent flag) {
  Extent difference = has_kind(flag, TERM_ZERO) ? term_of(flag)->parts[0].of : 0;
  const Term *sum = has_kind(difference, TERM_SUM) ? term_of(difference) : NULL;
  if (!sum || sum->count != 1 || sum->parts[0].times != 1 ||
      !has_kind(sum->parts[0].of, TERM_PRODUCT)) {
    return NULL;
  }
  const Term *product = term_of(sum->parts[0].of);
  for (uint32_t i = 0; i < product->count; i++) {
    if (!is_free_symbol(product->parts[i].of)) {
      return NULL;
    }
  }
  return sum;
}

static bool has_pinned_symbol(const Sizing *sizing, Extent size) {
  const NamedSize *pins = sizing->pins.items;
  const Term *term = term_of(size);
  bool found = false;
  for (uint32_t i = 0; i < term->count; i++) {
    Text name = symbol_at(term->table, term_of(term->parts[i].of)->first_symbol)->name;
    for (size_t j = 0; j < sizing->pins.count; j++) {
      found |= text_equal(pins[j].name, name);
    }
  }
  return found;
}

// Sizes whose product is fixed can only be its few divisors.
static void report_pinned_products(Pinner *self) {
  Terms *table = self->sizing->terms;
  for (size_t i = 0; i < table->residual.count; i++) {
    Fact fact = ((const Fact *)table->residual.items)[i];
    const Term *sum = pinned_product(fact.flag);
    if (!sum || has_pinned_symbol(self->sizing, sum->parts[0].of) ||
        self->searched++ >= MOST_SEARCHED || find_sizes(table, 1) != SIZES_FOUND) {
      continue;
    }
    Symbol *symbol = symbol_at(table, term_of(fact.flag)->first_symbol);
    report_pin(self, symbol, (Pin){symbol->trial, fact.cause}, arg((Dim){sum->parts[0].of}),
               -sum->constant);
  }
}

bool report_pinned(Checker *checker, Sizing *sizing, Findings *findings) {
  if (sizing->causes.count == 0) {
    return false;
  }
  Pinner self = {checker, NULL, sizing, findings};
  bool all_pinned = true;
  for (size_t i = 0; i < sizing->terms->symbols.count; i++) {
    Symbol *symbol = symbol_at(sizing->terms, i);
    if (!is_open_symbol(symbol) || symbol->replacement != UNKNOWN_EXTENT) {
      continue;
    }
    Pin pin = symbol->ranged ? (Pin){-1} : find_pin(&self, symbol);
    all_pinned &= pin.size >= 0 && !pin.or_one;
    if (pin.size >= 0) {
      report_pin(&self, symbol, pin, (Arg){ARG_PROSE, .text = symbol->name}, pin.size);
      vector_push(&sizing->pins, checker->arena, &(NamedSize){symbol->name, pin.size}, 1,
                  sizeof(NamedSize));
    }
  }
  report_pinned_products(&self);
  return all_pinned;
}
