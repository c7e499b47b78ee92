// The names of a graph's values, and of those that it captures from the graphs around it.
#include "formats/onnx/reader.h"

ValueId scope_add(Scope *scope, Value value) {
  bool added = vector_push(&scope->values, scope->reader->arena, &value, 1, sizeof value);
  return added ? (ValueId)scope->values.count - 1 : BROKEN_VALUE;
}

static ValueId add_named(Scope *scope, Value value) {
  ValueId id = scope_add(scope, value);
  if (id != BROKEN_VALUE) {
    names_set(&scope->ids, scope->reader->arena, value.name, id);
  }
  return id;
}

ValueId scope_declare(Scope *scope, Text name) {
  uint32_t id = names_claim(&scope->ids, scope->reader->arena, name, (ValueId)scope->values.count);
  return id != NO_INDEX ? id : scope_add(scope, (Value){name, .rank = UNKNOWN_RANK});
}

bool scope_inherits(const Scope *scope, Text name) {
  for (const Scope *outer = scope->parent; outer; outer = outer->parent) {
    if (names_get(&outer->ids, name) < outer->defined) {
      return true;
    }
  }
  return false;
}

// The value's place among the captures of the node that is being read, from 1.
static uint32_t capture_ordinal(Scope *scope, ValueId id) {
  Arena *arena = scope->reader->arena;
  const uint32_t none = 0;
  while (scope->capture_marks.count <= id) {
    if (!vector_push(&scope->capture_marks, arena, &none, 1, sizeof none)) {
      return 0;
    }
  }
  uint32_t *mark = (uint32_t *)scope->capture_marks.items + id;
  const ValueId *captures = scope->captures.items;
  if (*mark == 0 || *mark > scope->captures.count || captures[*mark - 1] != id) {
    vector_push(&scope->captures, arena, &id, 1, sizeof id);
    *mark = (uint32_t)scope->captures.count;
  }
  return *mark;
}

// A value from far outside is captured by each graph on the way. The depth of graphs is limited.
static uint32_t find_or_capture(Scope *scope, Text name) { // NOLINT(misc-no-recursion)
  uint32_t id = names_get(&scope->ids, name);
  uint32_t outer =
      id == NO_INDEX && scope->parent ? find_or_capture(scope->parent, name) : NO_INDEX;
  if (!value_exists(outer)) {
    return id;
  }
  reading_may_visit(scope->reader->reading, 1);
  return add_named(scope,
                   (Value){name, .rank = UNKNOWN_RANK,
                           .capture = capture_ordinal(scope->parent, outer), .captured = true});
}

ValueId scope_find(Scope *scope, Text name, Place place, const char *role, uint32_t ordinal) {
  // Most nodes read the result of the one before.
  if (scope->results_read > 0) {
    ValueId latest = ((const ValueId *)scope->results.items)[scope->results_read - 1];
    if (value_exists(latest) && text_equal(scope_value(scope, latest)->name, name)) {
      return latest;
    }
  }
  uint32_t id = find_or_capture(scope, name);
  if (id != NO_INDEX) {
    return id;
  }
  onnx_report(scope->reader, NULL, "graph/undefined", place,
              SAY("{} {} is {}, but no input, initializer or node has that name", arg(role),
                  arg(ordinal), arg(name)));
  return BROKEN_VALUE;
}
