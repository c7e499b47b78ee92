// Tries a model at example sizes.
#include "check/sizes/sizing.h"

bool is_open_symbol(const Symbol *symbol) {
  return !term_of(symbol->term)->by_data && symbol->scope.first < symbol->scope.last;
}

Verdict judge_trial(Checker *spare, const Sizing *sizing, bool only_ranged,
                    const Witness **witness) {
  const Terms *table = sizing->terms;
  Arena *arena = spare->arena;
  size_t room = sizing->request->size_count + table->symbols.count;
  SizeRequest *request = arena_copy(arena, sizing->request, 1, sizeof *request);
  GivenSize *sizes = arena_take(arena, room, sizeof *sizes);
  Witness *example = arena_take_zeroed(arena, 1, sizeof *example);
  NamedSize *named = arena_take(arena, table->symbols.count, sizeof *named);
  if (!request || !sizes || !example || !named) {
    return (Verdict){{arena, spare->findings->policy}};
  }
  for (size_t i = 0; i < request->size_count; i++) {
    sizes[i] = request->sizes[i];
  }
  for (size_t i = 0; i < table->symbols.count; i++) {
    const Symbol *symbol = symbol_at(table, i);
    bool is_wanted = is_open_symbol(symbol) && (symbol->ranged || !only_ranged);
    Extent size = is_wanted ? trial_value(symbol->term) : UNKNOWN_EXTENT;
    if (size >= 0) {
      sizes[request->size_count++] = (GivenSize){symbol->name, {size, size}};
      named[example->count++] = (NamedSize){symbol->name, size};
    }
  }
  request->sizes = sizes;
  request->lists_shapes = false;
  example->sizes = named;
  *witness = example;
  return judge_sizes(spare, sizing->inputs, request);
}

const Finding *error_near(const Findings *findings, Place place) {
  for (const Finding *finding = first_error(findings); finding; finding = finding->next) {
    if (finding->severity == ERROR && is_at_place(finding, place)) {
      return finding;
    }
  }
  return first_error(findings);
}

bool is_at_place(const Finding *finding, Place place) {
  return finding && finding->place.graph == place.graph && finding->place.node == place.node;
}

const Witness *with_fault(Arena *arena, const Witness *sizes, const Finding *fault) {
  if (!sizes) {
    return NULL;
  }
  return arena_copy(arena, &(Witness){sizes->sizes, sizes->count, fault}, 1, sizeof(Witness));
}

// Keeps the sizes that the user has given, and leaves the others unknown. Returns NULL if there are
// none, or if memory ran out.
static Sizing *given_sizes_only(Checker *checker, const Sizing *sizing) {
  Arena *arena = checker->arena;
  if (!gives_sizes(sizing->request)) {
    return NULL;
  }
  Shape *shapes = arena_copy(arena, sizing->shapes, sizing->inputs.count, sizeof *shapes);
  for (size_t i = 0; shapes && i < sizing->inputs.count; i++) {
    size_t rank = ranked(shapes[i]) ? (size_t)shapes[i].rank : 0;
    Extent *sizes = arena_take(arena, rank, sizeof *sizes);
    for (size_t axis = 0; sizes && axis < rank; axis++) {
      sizes[axis] = number_or(dim(shapes[i], (int32_t)axis), UNKNOWN_EXTENT);
    }
    shapes[i].extents = sizes;
  }
  Extent *declared = arena_take(arena, checker->model->symbol_count, sizeof *declared);
  for (uint32_t i = 0; declared && i < checker->model->symbol_count; i++) {
    declared[i] = UNKNOWN_EXTENT;
  }
  Sizing given = {sizing->inputs,       sizing->request, .shapes = shapes,
                  .declared = declared, .path = 1,       .resized = true};
  return arena->exhausted ? NULL : arena_copy(arena, &given, 1, sizeof given);
}

void add_examples(Checker *checker, Sizing *sizing, Findings *findings) {
  enum { TYPICAL_SIZE = 64 };
  Checker *spare = has_ranges(sizing) ? NULL : spare_checker(checker);
  if (!spare) {
    return;
  }
  Findings plain = visit_with(spare, given_sizes_only(checker, sizing));
  if (plain.counts[ERROR] >= findings->counts[ERROR]) {
    return;
  }
  for (size_t i = 0; i < sizing->terms->symbols.count; i++) {
    symbol_at(sizing->terms, i)->trial = TYPICAL_SIZE;
  }
  const Witness *sizes = NULL;
  Verdict verdict = judge_trial(spare, sizing, false, &sizes);
  uint32_t shown = 0;
  for (Finding *own = findings->first; own && shown < MOST_CONFIRMED; own = own->next) {
    const Finding *fault =
        own->severity == ERROR ? error_near(&verdict.findings, own->place) : NULL;
    shown += fault != NULL;
    if (is_at_place(fault, own->place) &&
        !is_at_place(error_near(&plain, own->place), own->place)) {
      own->witness = with_fault(checker->arena, sizes, fault);
    }
  }
}
