// Records what an operator infers, and weighs it against what the file declares.
#include "check/checker.h"

// No machine has a larger address space.
#define LARGEST_TENSOR_BYTES (INT64_C(1) << 47)

// Returns NULL unless the position has a result that the node may write.
static inline Inferred *writable_at(Check *c, uint32_t position) {
  ValueId id = position < node_operand_count(c->node) ? c->node->operands[position] : ABSENT_VALUE;
  if (!value_exists(id) || c->graph->values[id].constant ||
      c->state->values[id].role.type_reported) {
    return NULL;
  }
  if (position < c->node->input_count) {
    fail(c, "internal", SAY("input {} cannot be inferred", arg(position)));
    return NULL;
  }
  return &c->state->values[id];
}

static Inferred *writable(Check *c, Tensor result) {
  return writable_at(c, (uint32_t)result.shape.owner);
}

void infer_at(Check *c, const char *name, uint32_t ordinal, Shape shape) {
  Inferred *inferred = writable_at(c, operand_position(c, name, ordinal));
  if (inferred) {
    set_shape(inferred, shape);
  }
}

void infer(Check *c, const char *name, Shape shape) { infer_at(c, name, 0, shape); }

void infer_type(Check *c, Tensor result, TypeSet type) {
  Inferred *inferred = writable(c, result);
  if (!inferred || type == result.type) {
    return;
  }
  inferred->facts.element = (uint8_t)element_of_type(type);
  if (result.type && inferred->facts.element != ELEMENT_UNKNOWN) {
    dispute_type(c, result, result.type, type);
  }
}

static bool type_holds(TypeSet type, Extent value) {
  type = FULL_BUILD && type == SIZES ? I64 : type;
  Element element = element_of_type(type);
  if (extent_is_term(value) && (type & (BOOL | U32 | U64))) {
    return type == BOOL ? is(is_at_most(magnitude((Dim){value}), number(1)), 1)
                        : is_size((Dim){value});
  }
  if (!extent_known(value) || (FULL_BUILD && (type & (F32 | F64)))) {
    // A dynamic size fits only the wide types.
    return type & (I32 | U32 | I64 | U64 | F32 | F64);
  }
  if (type == I64 || type == U64) {
    // A saturated value is not the one that the kernel would compute.
    return value < LARGEST_EXTENT && value > (type == I64 ? -LARGEST_EXTENT : -1);
  }
  Extent limit = INT64_C(1) << element_bits(element);
  if (type & (I8 | I16 | I32)) {
    return value >= -limit / 2 && value < limit / 2;
  }
  return value >= 0 && value < (type == BOOL ? 2 : limit);
}

static bool tells_something(const DimList *contents) {
  int32_t i = 0;
  while (i < contents->count && contents->extents[i] == UNKNOWN_EXTENT) {
    i++;
  }
  return i < contents->count;
}

void infer_contents(Check *c, Tensor result, const DimList *contents) {
  Inferred *inferred = writable(c, result);
  TypeSet type = inferred ? type_of_element(inferred->facts.element) : 0;
  if (!(type & (INTEGER_TYPES | BOOL | (FULL_BUILD ? F32 | F64 | SIZES : 0))) ||
      contents->unknown_length || !tells_something(contents)) {
    return;
  }
  Extent *items = arena_take(c->checker->arena, (size_t)contents->count, sizeof *items);
  for (int32_t i = 0; items && i < contents->count; i++) {
    Extent value = contents->extents[i];
    items[i] = type_holds(type, value) ? value : UNKNOWN_EXTENT;
  }
  inferred->facts.contents = items;
  inferred->facts.content_count = (uint8_t)contents->count;
}

void infer_extremes(Check *c, Tensor result, Extremes extremes) {
  Inferred *inferred = writable(c, result);
  TypeSet type = inferred ? type_of_element(inferred->facts.element) : 0;
  Extent kept[EXTREMES_LENGTH] = {extremes.least.encoded, extremes.most.encoded, extremes.exact};
  if (type && !inferred->facts.contents && type_holds(type, kept[0]) && type_holds(type, kept[1])) {
    inferred->facts.contents = arena_copy(c->checker->arena, kept, EXTREMES_LENGTH, sizeof *kept);
  }
}

static Shape stated_shape(Check *c, Tensor result) {
  const Value *value = result.value;
  // Converters write [] for a shape that they do not know.
  if (value->rank == 0 && checker_dialect(c->checker)->dynamic_sizes == SIZES_IN_SIGNATURE) {
    return unknown_shape();
  }
  return (Shape){value->extents, value->rank, result.shape.owner};
}

static void expect_possible_size(Check *c, Shape shape, Element element) {
  Extent largest = checker_dialect(c->checker)->largest_dimension;
  for (int32_t axis = 0; axis < shape.rank; axis++) {
    Dim size = dim(shape, axis);
    if (known(size) ? size.encoded < 0 || size.encoded > largest
                    : violated(c, "result-size", is_false(is_negative(size)))) {
      fail(c, "result-size",
           SAY("{} would be {}, expected 0 to {}", name_of(size), arg(size), arg(largest)));
      return;
    }
  }
  if ((!has_sizing(c->checker) || fully_known(shape)) &&
      bytes_of_elements(element, element_count(shape).encoded) > LARGEST_TENSOR_BYTES) {
    fail(c, "result-size",
         SAY("{} would be {}, which no machine can allocate", owner_of(shape), arg(shape)));
  }
}

// Fills in the sizes that `shape` lacks. The two shapes do not differ.
static Shape fill_unknowns(Check *c, Shape shape, Shape from) {
  if (!ranked(shape) || !ranked(from)) {
    return ranked(shape) ? shape : from;
  }
  DimList filled = {0};
  for (int32_t axis = 0; axis < shape.rank; axis++) {
    Dim size = dim(shape, axis);
    append(&filled, is_symbolic(size) ? size : either(size, dim(from, axis)));
  }
  return shape_of_list(c, &filled);
}

// Only numbers count, since a runtime's own inference sees no more.
static bool is_stale(Shape inferred, Shape declared) {
  bool stale = differ(rank(inferred), rank(declared));
  for (int32_t axis = 0; axis < inferred.rank && axis < declared.rank; axis++) {
    stale |= inferred.extents[axis] != declared.extents[axis] &&
             extent_known(inferred.extents[axis]) && extent_known(declared.extents[axis]);
  }
  return stale;
}

static bool has_doubtful_input(Check *c) {
  for (uint32_t i = 0; i < c->node->input_count; i++) {
    ValueId id = c->node->operands[i];
    if (value_exists(id) && c->state->values[id].facts.doubtful) {
      return true;
    }
  }
  return false;
}

static void settle_result(Check *c, Tensor result, Inferred *inferred, bool explained) {
  Shape shape = {inferred->facts.extents, inferred->facts.rank, result.shape.owner};
  Shape stated = stated_shape(c, result);
  bool stale = is_stale(shape, stated);
  // A dynamic size that the file left static, or the reverse, would repeat at every later node.
  inferred->facts.doubtful = explained || stale;
  if (!c->failed) {
    expect_possible_size(c, shape, inferred->facts.element);
  }
  if (stale && !explained && !c->failed && !is_resized(c->checker)) {
    dispute_shape(c, "result-shape", result, stated, shape);
  }
  if (c->failed) {
    // What was inferred from a fault is unsound, but the declaration may still find later faults.
    shape = stale || explained ? unknown_shape() : stated;
    inferred->facts.contents = NULL;
  } else if (c->checker->may_assume && !stale && !fully_known(shape)) {
    Shape guess = fill_unknowns(c, shape, stated);
    inferred->facts.doubtful |= !shapes_identical(guess, shape);
    c->checker->assumed |= inferred->facts.doubtful;
    shape = guess;
  }
  set_shape(inferred, shape);
}

bool contradicts_declaration(Check *c, Tensor result) {
  return !checker_policy(c->checker)->infers_only && result.value && !c->failed &&
         is_stale(result.shape, stated_shape(c, result)) && !has_doubtful_input(c) &&
         !is_resized(c->checker);
}

// Finds an axis along which the result follows a dynamic size of the first input, but is declared
// as empty. Returns NO_INDEX if there is none.
static uint32_t emptied_axis(Check *c, Shape shape, Shape stated) {
  Tensor first = operand_at(c, 0);
  if (!first.value || first.value->rank != stated.rank || first.shape.rank != stated.rank ||
      shape.rank != stated.rank) {
    return NO_INDEX;
  }
  for (int32_t axis = 0; axis < stated.rank; axis++) {
    if (is(dim(stated, axis), 0) && !known(dim(shape, axis)) &&
        !known(dim(value_shape(first.value), axis)) && !known(dim(first.shape, axis))) {
      return (uint32_t)axis;
    }
  }
  return NO_INDEX;
}

static bool follows_from_contents(Check *c) {
  bool follows = c->from_contents;
  for (uint32_t i = 0; !follows && i < c->node->input_count; i++) {
    ValueId id = c->node->operands[i];
    follows = value_exists(id) && c->state->values[id].facts.from_contents;
  }
  return follows;
}

static void settle_binding_result(Check *c, Tensor result, Inferred *inferred, bool explained) {
  Shape stated = stated_shape(c, result);
  bool has_signature = checker_dialect(c->checker)->dynamic_sizes == SIZES_IN_SIGNATURE;
  uint32_t axis = has_signature ? emptied_axis(c, result.shape, stated) : NO_INDEX;
  bool stale = axis != NO_INDEX || is_stale(result.shape, stated);
  inferred->facts.doubtful = explained || stale;
  explained |= is_resized(c->checker);
  if (!c->failed) {
    expect_possible_size(c, result.shape, inferred->facts.element);
  }
  if (axis != NO_INDEX && !explained && !c->failed) {
    dispute(c, "result-shape", result, (Dispute){stated, result.shape},
            SAY("{} is stored as 0, expected a dynamic size like {}, with -1 in shape_signature",
                name_of(dim(stated, axis)), name_of(dim(operand_at(c, 0).shape, axis))));
  } else if (stale && !explained && !c->failed) {
    bool is_hidden = FULL_BUILD && c->from_contents && !fails_unfolded(c);
    dispute_shape(c, is_hidden ? "computed-shape" : "result-shape", result, stated, result.shape);
  }
  Shape shape = c->failed ? unknown_shape() : result.shape;
  shape = inferred->facts.doubtful ? shape : fill_unknowns(c, shape, stated);
  inferred->facts.from_contents =
      c->from_contents && ranked(shape) && !shapes_identical(shape, stated);
  inferred->facts.contents = c->failed ? NULL : inferred->facts.contents;
  set_shape(inferred, shape);
}

// Later nodes see the shape that the file stores, whatever this node's inputs call for.
static void settle_fixed_result(Check *c, Tensor result, Inferred *inferred) {
  Shape shape = inferred_shape(&inferred->facts);
  Shape stored = declared_shape(result);
  bool stale = has_sizing(c->checker) ? shapes_clash(c, "result-shape", shape, stored)
                                      : is_stale(shape, stored);
  if (stale && !c->failed) {
    dispute_shape(c, "result-shape", result, stored, shape);
  }
  if (has_sizing(c->checker) && !c->failed && !fully_known(stored) && ranked(stored)) {
    stored = fill_unknowns(c, stored, shape);
  }
  if (c->failed) {
    stored = stale ? unknown_shape() : stored;
    inferred->facts.contents = NULL;
  }
  set_shape(inferred, stored);
}

static bool has_fixed_results(Check *c) {
  const Kernel *kernel = c->fit->kernels[0];
  return checker_target(c->checker)->shapes == SHAPES_FIXED && !(kernel && kernel->resizes_results);
}

// Nearly every result has an ordinary size, which the file either stores just so or leaves out.
static bool is_settled(const Inferred *inferred, const Value *value) {
  Shape shape = inferred_shape(&inferred->facts);
  const Extent *stored = value->rank == shape.rank ? value_stored_extents(value) : shape.extents;
  uint64_t count = ranked(shape) && (value->rank == shape.rank || value->rank == UNKNOWN_RANK);
  for (int32_t axis = 0; axis < shape.rank && count > 0; axis++) {
    uint64_t size = (uint64_t)shape.extents[axis];
    bool is_ordinary = (count | size) <= INT32_MAX && shape.extents[axis] == stored[axis];
    count = is_ordinary ? count * size : 0;
  }
  return count > 0 && count <= INT32_MAX;
}

static ValueId stale_source_of_inputs(Check *c) {
  for (uint32_t i = 0; FULL_BUILD && c->state->stale_sources && i < c->node->input_count; i++) {
    ValueId id = c->node->operands[i];
    if (value_exists(id) && value_exists(c->state->stale_sources[id])) {
      return c->state->stale_sources[id];
    }
  }
  return ABSENT_VALUE;
}

static void trace_staleness(Check *c, ValueId result, ValueId upstream) {
  // The number that is stored for a dynamic size is only a placeholder.
  Shape stored = value_shape(&c->graph->values[result]);
  if (FULL_BUILD && c->state->stale_sources && stored.rank != 0 &&
      is_stale(inferred_shape(&c->state->values[result].facts), stored)) {
    c->state->stale_sources[result] = value_exists(upstream) ? upstream : result;
  }
}

// Ignores the declaration, unless it binds the target and fills a size that cannot be inferred.
static void settle_inferred_result(Check *c, Tensor result, Inferred *inferred) {
  const Target *target = checker_target(c->checker);
  Shape shape = c->failed ? unknown_shape() : result.shape;
  Shape stated = stated_shape(c, result);
  if (!c->failed && target->shapes != SHAPES_RECOMPUTED && !is_stale(shape, stated)) {
    shape = fill_unknowns(c, shape, stated);
  }
  expect_possible_size(c, shape, inferred->facts.element);
  inferred->facts.contents = c->failed ? NULL : inferred->facts.contents;
  inferred->facts.extents = shape.extents;
  inferred->facts.rank = c->failed ? UNKNOWN_RANK : shape.rank;
}

// `rank` is what the operator's function has inferred in spite of the fault.
static void guess_failed_result(Check *c, uint32_t position, Inferred *inferred, int32_t rank) {
  const Operand *row = operand_row_at(c, position);
  if (inferred->facts.element == ELEMENT_UNKNOWN && row && !row->containers) {
    inferred->facts.element = (uint8_t)element_of_type(allowed_result_types(c, position));
  }
  // ONNX Runtime refuses a shape with no element type before it looks at the node.
  if (inferred->facts.rank == UNKNOWN_RANK && inferred->facts.element != ELEMENT_UNKNOWN) {
    set_shape(inferred, faulty_shape(c, rank));
  }
}

void settle_results(Check *c) {
  bool explained = has_doubtful_input(c);
  ValueId upstream = stale_source_of_inputs(c);
  // Optional declarations come from shape inference that may not fold constants, so they can be
  // stale in a working model.
  c->from_contents = checker_dialect(c->checker)->declarations_optional && follows_from_contents(c);
  for (uint32_t i = 0; i < c->node->result_count; i++) {
    uint32_t position = c->node->input_count + i;
    Inferred *inferred = writable_at(c, position);
    if (!inferred) {
      continue;
    }
    const Value *value = &c->graph->values[node_results(c->node)[i]];
    set_alias(&inferred->facts, c->failed ? NULL : alias_of(&inferred->facts));
    if (!inferred->facts.container_known) {
      inferred->facts.element = ELEMENT_UNKNOWN;
    }
    int32_t rank = inferred->facts.rank;
    if (checker_policy(c->checker)->infers_only) {
      settle_inferred_result(c, operand_at(c, position), inferred);
    } else if (has_fixed_results(c)) {
      settle_fixed_result(c, operand_at(c, position), inferred);
    } else if (FULL_BUILD && !c->failed && is_settled(inferred, value)) {
      inferred->facts.doubtful = explained;
      inferred->facts.from_contents = c->from_contents && value->rank == UNKNOWN_RANK;
    } else if (checker_target(c->checker)->shapes == SHAPES_BINDING) {
      settle_binding_result(c, operand_at(c, position), inferred, explained);
    } else {
      settle_result(c, operand_at(c, position), inferred, explained);
      trace_staleness(c, node_results(c->node)[i], upstream);
    }
    if (FULL_BUILD && c->failed && checker_policy(c->checker)->guesses_failed_results) {
      guess_failed_result(c, position, inferred, rank);
    }
  }
}
