// Interns terms, and keeps each in step with what is known.
#include "base/names.h"
#include "graph/terms/building.h"

enum { FIRST_SLOTS = 64 };

Terms *terms_new(Arena *arena, int64_t fuel) {
  Terms *table = arena_take_zeroed(arena, 1, sizeof *table);
  Term **slots = arena_take_zeroed(arena, FIRST_SLOTS, sizeof(Term *));
  Memo *memos = arena_take_zeroed(arena, MEMO_COUNT, sizeof *memos);
  if (!table || !slots || !memos) {
    return NULL;
  }
  table->arena = arena;
  table->slots = slots;
  table->memos = memos;
  table->slot_count = FIRST_SLOTS;
  table->epoch = 1;
  table->fuel = fuel;
  return table;
}

static Extent extent_of(const Term *term) {
  return FIRST_TERM_EXTENT + (Extent)((uintptr_t)term / ARENA_ALIGNMENT);
}

void insert_part(Parts *parts, Part part) {
  if (parts->count == MOST_PARTS || is_unknown(part.of)) {
    parts->spoilt = true;
    return;
  }
  uint32_t place = parts->count++;
  for (; place > 0 && order_of(parts->items[place - 1].of) > order_of(part.of); place--) {
    parts->items[place] = parts->items[place - 1];
  }
  parts->items[place] = part;
}

void remove_part(Parts *parts, uint32_t index) {
  parts->count--;
  for (uint32_t i = index; i < parts->count; i++) {
    parts->items[i] = parts->items[i + 1];
  }
}

static void enter(Terms *table, Term *term) {
  Term **slot = &table->slots[term->hash & (table->slot_count - 1)];
  term->next = *slot;
  *slot = term;
}

static void grow(Terms *table) {
  Term **old = table->slots;
  uint32_t old_count = table->slot_count;
  Term **slots = arena_take_zeroed(table->arena, 4 * (size_t)old_count, sizeof(Term *));
  if (!slots) {
    return;
  }
  table->slots = slots;
  table->slot_count *= 4;
  for (uint32_t i = 0; i < old_count; i++) {
    for (Term *term = old[i], *next = NULL; term; term = next) {
      next = term->next;
      enter(table, term);
    }
  }
}

static Term *allocate(Terms *table, TermKind kind, const Parts *parts) {
  Term *term = arena_take(table->arena, 1, sizeof *term + parts->count * sizeof(Part));
  if (!term) {
    return NULL;
  }
  *term = (Term){table,       .constant = parts->constant, .serial = table->term_count++,
                 .weight = 1, .first_symbol = UINT16_MAX,  .kind = (uint8_t)kind};
  for (; term->count < parts->count; term->count++) {
    Part part = parts->items[term->count];
    term->parts[term->count] = part;
    term->weight = (uint16_t)(term->weight + weight_of(part.of));
    if (extent_is_term(part.of)) {
      const Term *inner = term_of(part.of);
      term->first_symbol = (uint16_t)lesser(term->first_symbol, inner->first_symbol);
      term->last_symbol = (uint16_t)greater(term->last_symbol, inner->last_symbol);
      term->symbol_bits |= inner->symbol_bits;
      term->by_data |= inner->by_data;
    }
  }
  return term;
}

static int64_t multiple_by_parts(const Term *term) {
  int64_t multiple = term->kind == TERM_PRODUCT ? 1 : term->constant;
  for (uint32_t i = term->kind == TERM_CHOICE; i < term->count; i++) {
    int64_t own = extent_multiply(multiple_of(term->parts[i].of), term->parts[i].times);
    multiple = term->kind == TERM_PRODUCT ? extent_multiply(multiple, own)
                                          : common_divisor(multiple, is_saturated(own) ? 1 : own);
  }
  if (term->kind == TERM_FLOOR) {
    int64_t above = multiple_of(term->parts[0].of);
    Extent below = term->parts[1].of;
    multiple = extent_known(below) && above % below == 0 ? above / below : 1;
  }
  return term->kind >= TERM_NONNEGATIVE || multiple == 0 || is_saturated(multiple) ? 1 : multiple;
}

static Extent take_bounds(Term *term, Span bounds, int64_t multiple) {
  term->least = bounds.first;
  term->most = bounds.last;
  term->multiple = multiple;
  term->epoch = term->table->epoch;
  bool is_fixed = bounds.first == bounds.last && !is_saturated(bounds.first);
  term->settled = is_fixed ? bounds.first : extent_of(term);
  return term->settled;
}

static bool is_fresh(Term *term) {
  const Terms *table = term->table;
  if (term->epoch == table->epoch) {
    return true;
  }
  uint64_t bits = term->symbol_bits;
  for (uint32_t bit = 0; bits; bit++, bits >>= 1) {
    if ((bits & 1) && table->changed_at[bit] > term->epoch) {
      return false;
    }
  }
  term->epoch = table->epoch;
  return true;
}

static Extent refreshed(Term *term) {
  if (term->truth) {
    return take_bounds(term, (Span){term->truth > 0, term->truth > 0}, 1);
  }
  Extent result = take_bounds(term, bounds_by_parts(term), multiple_by_parts(term));
  if (term->kind >= TERM_NONNEGATIVE && extent_is_term(result) && has_one_symbol(term)) {
    term->settled = decided(result);
  }
  return term->settled;
}

static bool is_written_as(const Term *term, TermKind kind, const Parts *parts) {
  return term->kind == kind && term->constant == parts->constant && term->count == parts->count &&
         memcmp(term->parts, parts->items, parts->count * sizeof(Part)) == 0;
}

Extent intern(TermKind kind, const Parts *parts) {
  Terms *table = NULL;
  uint64_t hash = mix_hash(kind, (uint64_t)parts->constant);
  uint32_t weight = 1;
  for (uint32_t i = 0; i < parts->count; i++) {
    Part part = parts->items[i];
    table = extent_is_term(part.of) ? term_of(part.of)->table : table;
    hash = mix_hash(mix_hash(hash, (uint64_t)part.of), (uint64_t)part.times);
    weight += weight_of(part.of);
  }
  if (!table || parts->spoilt || weight > MOST_WEIGHT || table->fuel <= 0) {
    return UNKNOWN_EXTENT;
  }
  table->fuel--;
  Term *term = table->slots[(uint32_t)hash & (table->slot_count - 1)];
  while (term && !(term->hash == (uint32_t)hash && is_written_as(term, kind, parts))) {
    term = term->next;
  }
  if (term) {
    return is_fresh(term) ? settled(extent_of(term)) : refreshed(term);
  }
  term = allocate(table, kind, parts);
  if (!term) {
    return UNKNOWN_EXTENT;
  }
  term->hash = (uint32_t)hash;
  enter(table, term);
  if (table->term_count > table->slot_count) {
    grow(table);
  }
  return refreshed(term);
}

Extent intern_pair(TermKind kind, Extent a, Extent b) {
  Parts parts;
  clear_parts(&parts, 0);
  parts.items[parts.count++] = (Part){a, 1};
  parts.items[parts.count++] = (Part){b, 1};
  parts.spoilt = is_unknown(a) || is_unknown(b);
  return intern(kind, &parts);
}

static Extent refreshed_symbol(Term *term) {
  const Symbol *symbol = symbol_at(term->table, (size_t)term->constant);
  take_bounds(term, set_bounds(symbol->allowed), set_multiple(symbol->allowed));
  return symbol->replacement == UNKNOWN_EXTENT ? term->settled : symbol->replacement;
}

Extent new_symbol(Terms *table, Text name, Span scope) {
  Parts none = {.constant = (int64_t)table->symbols.count};
  Term *term = table->symbols.count < MOST_SYMBOLS ? allocate(table, TERM_SYMBOL, &none) : NULL;
  if (!term) {
    return UNKNOWN_EXTENT;
  }
  term->first_symbol = (uint16_t)term->constant;
  term->last_symbol = term->first_symbol;
  term->symbol_bits = UINT64_C(1) << term->constant % 64;
  Symbol symbol = {name,           extent_of(term), scope, set_of_span(table->arena, scope),
                   UNKNOWN_EXTENT, UNKNOWN_EXTENT};
  if (table->arena->exhausted ||
      !vector_push(&table->symbols, table->arena, &symbol, 1, sizeof symbol)) {
    return UNKNOWN_EXTENT;
  }
  return refreshed_symbol(term);
}

Extent new_data_symbol(Terms *table, Text name, int64_t least, Extent bound) {
  int64_t most = is_unknown(bound) ? LARGEST_SIZE : lesser(upper_bound(bound), LARGEST_SIZE);
  Extent size = most >= least ? new_symbol(table, name, (Span){least, most}) : UNKNOWN_EXTENT;
  if (extent_is_term(size)) {
    term_of(size)->by_data = true;
    symbol_at(table, (size_t)term_of(size)->constant)->bound = bound;
  }
  return size;
}

static Extent joined(TermKind kind, Extent a, Extent b) {
  switch (kind) {
  case TERM_PRODUCT:
    return product_of_pair(a, b);
  case TERM_FLOOR:
    return floor_of(a, b);
  case TERM_ALL:
  case TERM_ANY:
    return junction_of(kind, a, b);
  default:
    return selection_of(kind, a, b);
  }
}

Extent with_parts_mapped(const Term *term, PartMap *map, const void *context) {
  const Part *parts = term->parts;
  Extent result = map(context, parts[0].of);
  if (term->kind == TERM_SUM) {
    Parts sum;
    clear_parts(&sum, term->constant);
    for (uint32_t i = 0; i < term->count; i++) {
      add_to_sum(&sum, map(context, parts[i].of), parts[i].times);
    }
    return finish_sum(&sum);
  }
  if (term->kind == TERM_CHOICE) {
    return choice_of(result, map(context, parts[1].of), map(context, parts[2].of));
  }
  if (term->count == 1) {
    return relation_of(term->kind, result);
  }
  for (uint32_t i = 1; i < term->count; i++) {
    result = joined(term->kind, result, map(context, parts[i].of));
  }
  return result;
}

static Extent settled_part(const void *context, Extent part) {
  (void)context;
  return settled(part);
}

// Builds the term anew from its settled parts.
static Extent rebuilt(const Term *term) { return with_parts_mapped(term, settled_part, NULL); }

Extent settled(Extent extent) {
  // A chain of replacements is no longer than the list of symbols, unless two forms alternate.
  for (uint32_t steps = 0; extent_is_term(extent) && steps < MOST_SYMBOLS; steps++) {
    Term *term = term_of(extent);
    if (!is_fresh(term)) {
      Extent simpler = term->kind == TERM_SYMBOL ? refreshed_symbol(term) : rebuilt(term);
      term->settled = simpler;
      term->epoch = term->table->epoch;
    }
    if (term->settled == extent) {
      return extent;
    }
    extent = term->settled;
  }
  return extent_is_term(extent) ? UNKNOWN_EXTENT : extent;
}

void note_news(Terms *table, uint64_t symbol_bits) {
  table->epoch++;
  for (uint32_t bit = 0; symbol_bits; bit++, symbol_bits >>= 1) {
    table->changed_at[bit] = symbol_bits & 1 ? table->epoch : table->changed_at[bit];
  }
}
