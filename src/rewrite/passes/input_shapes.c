// Gives a model's inputs fixed shapes.
#include "rewrite/passes/fixer.h"

static bool is_called_so(const EditGraph *graph, ValueId id, Text name) {
  const Signature *signatures = graph->document->header.signatures;
  bool found = text_equal(value_of(graph, id)->declared.name, name);
  for (LinkId next = value_of(graph, id)->sources; next != NO_INDEX;
       next = link_of(graph, next)->next) {
    const Link *link = link_of(graph, next);
    found |= link->kind == LINK_SIGNATURE_INPUT &&
             text_equal(signatures[link->owner].bindings[link->position].name, name);
  }
  return found;
}

static ValueId fed_input(const EditGraph *graph, size_t position) {
  ValueId id = link_of(graph, listed_link(&graph->inputs, position))->value;
  return value_exists(id) && !value_of(graph, id)->declared.constant ? id : ABSENT_VALUE;
}

static ShapeOutcome weigh(const Fixer *self, const Value *input, InputShape shape) {
  if (input->rank != UNKNOWN_RANK && input->rank != shape.rank) {
    return SHAPE_OTHER_RANK;
  }
  Shape wanted = {shape.extents, shape.rank, NO_OWNER};
  return shapes_differ(value_shape(input), wanted) && !self->unsafe ? SHAPE_OTHER_SIZE : SHAPE_SET;
}

// An axis that stays dynamic keeps the size that the file stores for it.
static const Extent *stored_sizes_for(Fixer *self, const Value *input, Shape shape) {
  bool needs_them = input->defaults && !fully_known(shape);
  Extent *stored =
      needs_them ? arena_take(self->document->arena, (size_t)shape.rank, sizeof *stored) : NULL;
  for (int32_t axis = 0; stored && axis < shape.rank; axis++) {
    stored[axis] = number_or(dim(shape, axis), input->defaults[axis]);
  }
  return stored;
}

static void declare_shape(Fixer *self, EditValue *input, Shape shape) {
  input->declared.defaults = stored_sizes_for(self, &input->declared, shape);
  input->declared.extents = shape.extents;
  input->declared.rank = shape.rank;
  input->inferred = NULL;
}

static void resize(Fixer *self, const EditGraph *graph, ValueId id, const Extent *extents,
                   int32_t rank) {
  EditValue *input = value_of(graph, id);
  Shape before = value_shape(&input->declared);
  Shape after = {arena_copy(self->document->arena, extents, (size_t)rank, sizeof *extents), rank,
                 NO_OWNER};
  if (after.extents && !shapes_identical(before, after)) {
    note_change(self, shapes_differ(before, after) ? "resized-input" : "input-shape",
                at_value(graph->index, id),
                SAY("{} was {}, and is now {}", value_arg(id), arg(before), arg(after)));
    declare_shape(self, input, after);
  }
}

// A size with a name is the same in every input.
static void resize_namesakes(Fixer *self, const EditGraph *graph, Shape old, const Extent *sizes) {
  for (size_t i = 0; i < graph->inputs.count; i++) {
    ValueId id = fed_input(graph, i);
    Shape shape = value_exists(id) ? value_shape(&value_of(graph, id)->declared) : unknown_shape();
    Extent extents[MAX_RANK];
    for (int32_t axis = 0; axis < shape.rank; axis++) {
      extents[axis] = shape.extents[axis];
      for (int32_t other = 0; other < old.rank && extent_named(shape.extents[axis]); other++) {
        extents[axis] = old.extents[other] == shape.extents[axis] ? sizes[other] : extents[axis];
      }
    }
    if (ranked(shape)) {
      resize(self, graph, id, extents, shape.rank);
    }
  }
}

static size_t count_fed_inputs(const EditGraph *graph) {
  size_t count = 0;
  for (size_t i = 0; i < graph->inputs.count; i++) {
    count += value_exists(fed_input(graph, i));
  }
  return count;
}

static ShapeOutcome set_in_graph(Fixer *self, const EditGraph *graph, InputShape shape, bool apply,
                                 const Value **culprit) {
  bool is_only = shape.name.length == 0 && graph->index == 0 && count_fed_inputs(graph) == 1;
  bool *tried = arena_take_zeroed(self->document->arena, graph->values.count, sizeof *tried);
  for (size_t i = 0; tried && i < graph->inputs.count; i++) {
    ValueId id = fed_input(graph, i);
    if (!value_exists(id) || tried[id]) {
      continue;
    }
    tried[id] = true;
    if (!is_only && (shape.name.length == 0 || !is_called_so(graph, id, shape.name))) {
      continue;
    }
    *culprit = &value_of(graph, id)->declared;
    Shape old = value_shape(*culprit);
    // Each has been weighed before any was set, which may have resized this one as a namesake.
    ShapeOutcome outcome = apply ? SHAPE_SET : weigh(self, *culprit, shape);
    if (outcome == SHAPE_SET && apply) {
      resize(self, graph, id, shape.extents, shape.rank);
      resize_namesakes(self, graph, old, shape.extents);
      self->made_static = true;
    }
    return outcome;
  }
  return SHAPE_NO_SUCH_INPUT;
}

ShapeOutcome set_input_shape(Fixer *self, InputShape shape, bool apply, const Value **culprit) {
  if (ties_of(self->document->source).sizes) {
    return SHAPE_TIED;
  }
  ShapeOutcome result = SHAPE_NO_SUCH_INPUT;
  for (uint32_t i = 0; i < self->document->graphs.count && result <= SHAPE_NO_SUCH_INPUT; i++) {
    const EditGraph *graph = graph_of(self->document, i);
    ShapeOutcome outcome = is_entry(self->document, graph)
                               ? set_in_graph(self, graph, shape, apply, culprit)
                               : SHAPE_NO_SUCH_INPUT;
    result = outcome == SHAPE_NO_SUCH_INPUT ? result : outcome;
  }
  return result;
}

void set_named_sizes(Fixer *self, const SizeRequest *request) {
  Arena *arena = self->document->arena;
  Revision revision = take_snapshot(self->document, arena);
  Inputs inputs = arena->exhausted ? (Inputs){0} : list_inputs(&revision.model, arena, false);
  for (size_t place = 0; place < inputs.count; place++) {
    const ModelInput *input = &inputs.items[place];
    DimList sizes = {0};
    append_dims(&sizes, value_shape(input->value));
    for (int32_t axis = 0; axis < sizes.count; axis++) {
      Extent given = size_given_to(request, &revision.model, input, axis);
      sizes.extents[axis] = extent_known(given) ? given : sizes.extents[axis];
    }
    const Lineage *lineage = &revision.lineages[input->graph];
    if (!sizes.unknown_length) {
      resize(self, graph_of(self->document, lineage->graph), lineage->values[input->id],
             sizes.extents, sizes.count);
    }
  }
  self->made_static = true;
}

static void freeze_input(Fixer *self, const EditGraph *graph, ValueId id) {
  EditValue *input = value_of(graph, id);
  Shape before = value_shape(&input->declared);
  Shape after = stored_shape(&input->declared);
  if (!shapes_identical(before, after)) {
    note_narrowing(self, at_value(graph->index, id),
                   SAY("{} was {}, and is now {}, so a program can no longer resize it",
                       value_arg(id), arg(before), arg(after)));
    declare_shape(self, input, after);
  }
}

static void freeze_inputs(Fixer *self, bool only_batches) {
  for (uint32_t index = 0; index < self->document->graphs.count; index++) {
    const EditGraph *graph = graph_of(self->document, index);
    size_t count = is_entry(self->document, graph) ? graph->inputs.count : 0;
    for (size_t i = 0; i < count; i++) {
      ValueId id = fed_input(graph, i);
      const Value *input = value_exists(id) ? &value_of(graph, id)->declared : NULL;
      if (input && input->defaults && (!only_batches || only_batch_is_dynamic(input))) {
        freeze_input(self, graph, id);
      }
    }
  }
  self->made_static = true;
}

void fix_stored_sizes(Fixer *self) { freeze_inputs(self, false); }
void fix_batches(Fixer *self) { freeze_inputs(self, true); }
