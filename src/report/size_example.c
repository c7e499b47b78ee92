// Finds input sizes that meet a model's conditions, for a reader who cannot solve them at sight.
#include "graph/terms/facts.h"
#include "report/sizes.h"

enum { MOST_NAMED = 6, ROUND_STEP = 16, MOST_TRIES = 128, SEARCH_FUEL = 100000 };

static bool is_in_conditions(const Sizes *sizes, uint32_t symbol) {
  bool found = false;
  for (size_t i = 0; i < sizes->condition_count && !found; i++) {
    found = has_symbol(sizes->conditions[i].holds, symbol);
  }
  return found;
}

static bool suits_all_axes(const Sizes *sizes, int64_t size) {
  for (size_t i = 0; i < sizes->terms->symbols.count; i++) {
    symbol_at(sizes->terms, i)->trial = size;
  }
  bool suits = true;
  for (size_t i = 0; i < sizes->condition_count && suits; i++) {
    Extent flag = sizes->conditions[i].holds;
    suits = !is_intricate(flag) || trial_value(flag) == 1;
  }
  return suits;
}

// People expect square images of round sizes, and a size of 1 often works by accident.
static int64_t likeliest_size(const Sizes *sizes) {
  static const int64_t steps[] = {ROUND_STEP, 1};
  for (size_t i = 0; i < COUNT_OF(steps); i++) {
    for (int64_t size = steps[i]; size <= MOST_TRIES * steps[i]; size += steps[i]) {
      if (size > 1 && suits_all_axes(sizes, size)) {
        return size;
      }
    }
  }
  return 2;
}

// Leaves them as the symbols' trial values.
static bool find_example(Terms *table, const Sizes *sizes, Arena *arena) {
  Symbol *stored = arena_copy(arena, table->symbols.items, table->symbols.count, sizeof *stored);
  int64_t likeliest = likeliest_size(sizes);
  bool is_possible = stored != NULL;
  for (size_t i = 0; is_possible && i < sizes->condition_count; i++) {
    is_possible = learn(table, (Fact){sizes->conditions[i].holds}) <= LEARNED;
  }
  if (!is_possible) {
    return false;
  }
  for (size_t i = 0; i < table->symbols.count; i++) {
    symbol_at(table, i)->preferred = likeliest;
  }
  bool is_found = find_sizes(table, 1) == SIZES_FOUND;
  for (size_t i = 0; i < table->symbols.count; i++) {
    symbol_at(table, i)->preferred = stored[i].preferred;
  }
  return is_found;
}

static const Witness *name_trial_sizes(const Sizes *sizes, Arena *arena) {
  NamedSize named[MOST_NAMED];
  size_t count = 0;
  for (uint32_t i = 0; i < sizes->terms->symbols.count; i++) {
    const Symbol *symbol = symbol_at(sizes->terms, i);
    if (!is_in_conditions(sizes, i)) {
      continue;
    }
    Extent size = trial_value(symbol->term);
    if (count == MOST_NAMED || size < 0) {
      return NULL;
    }
    named[count++] = (NamedSize){symbol->name, size};
  }
  Witness example = {arena_copy(arena, named, count, sizeof *named), count};
  return example.sizes ? arena_copy(arena, &example, 1, sizeof example) : NULL;
}

const Witness *example_of_sizes(const Sizes *sizes, Arena *arena) {
  Terms *table = NULL;
  for (size_t i = 0; i < sizes->condition_count; i++) {
    Extent flag = sizes->conditions[i].holds;
    if (!extent_is_term(flag)) {
      return NULL;
    }
    table = is_intricate(flag) ? term_of(flag)->table : table;
  }
  if (!table) {
    return NULL;
  }
  // A finished check has left the table with no facts, and `diff` goes on from there.
  int64_t fuel = table->fuel;
  table->fuel = SEARCH_FUEL;
  const Witness *example =
      find_example(table, sizes, arena) ? name_trial_sizes(sizes, arena) : NULL;
  forget_facts(table);
  table->fuel = fuel;
  return example;
}
