// Keeps the shapes that operators make in the arena of the check.
#include "check/checker.h"

// Nearly every new shape is the one that the file stores for the result, which the gate shares.
static Shape kept_shape(Check *c, Extent *extents, int32_t rank) {
  if (!extents) {
    return unknown_shape();
  }
  ValueId id = !FULL_BUILD && c->node->result_count > 0 ? node_results(c->node)[0] : ABSENT_VALUE;
  const Value *result = value_exists(id) ? &c->graph->values[id] : NULL;
  if (result && has_extents(result, extents, rank)) {
    arena_give_back(c->checker->arena, extents);
    return (Shape){result->extents, rank, NO_OWNER};
  }
  return (Shape){extents, rank, NO_OWNER};
}

Shape shape_of_dims(Check *c, const Dim *dims, size_t count) {
  Extent *extents = arena_take(c->checker->arena, count, sizeof *extents);
  for (size_t axis = 0; extents && axis < count; axis++) {
    extents[axis] = dims[axis].encoded;
  }
  return kept_shape(c, extents, (int32_t)count);
}

Shape shape_of_list(Check *c, const DimList *list) {
  if (list->unknown_length) {
    return unknown_shape();
  }
  return kept_shape(
      c, arena_copy(c->checker->arena, list->extents, (size_t)list->count, sizeof(Extent)),
      list->count);
}

Shape shape_of_ints(Check *c, Ints sizes) {
  DimList list = {0};
  append_items(&list, sizes);
  return shape_of_list(c, &list);
}

Shape shape_of_rank(Check *c, Dim count) {
  Ints sizes = unknown_ints();
  sizes.length = count.encoded < 0 ? UNKNOWN_EXTENT : count.encoded;
  return shape_of_ints(c, sizes);
}

Shape faulty_shape(Check *c, int32_t rank) {
  bool guesses = FULL_BUILD && checker_policy(c->checker)->guesses_failed_results;
  return guesses && rank != UNKNOWN_RANK ? shape_of_rank(c, number(rank)) : unknown_shape();
}
