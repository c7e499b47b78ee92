// The loader merges each shape that it infers with the declared one, and forgets the sizes on which
// they differ. At the next node it then infers nothing for those sizes, and so keeps a stale
// declaration. Where that meets a right one, it fails.
#include "targets/ort/ort.h"

// A mark says what the loader has for a value. With none, that is the right shape.
enum {
  FORGOTTEN = 1, // the declared shape, without the sizes that are stale
  MISLED,        // the declared shape, which is stale
  UNTRACKED,
};

static unsigned mark_of(Check *c, Tensor t) {
  return value_marks(checker_of(c), operand_place(c, t));
}

static bool broadcasts(Check *c) {
  return opset(c) >= FIRST_NUMPY_OPSET &&
         text_is_one_of(checked_node(c)->opcode->name,
                        WORDS("Add", "Sub", "Mul", "Div", "Pow", "Mod", "Sum", "Mean", "Max", "Min",
                              "Where", "Equal", "Less", "Greater", "LessOrEqual", "GreaterOrEqual",
                              "And", "Or", "Xor"));
}

static Shape declaration_of(Tensor t) { return t.value ? declared_shape(t) : unknown_shape(); }

// The loader compares only numbers.
static bool conflict(Dim a, Dim b) { return are_numbers(a, b) && !equal(a, b); }

static bool shapes_conflict(Shape a, Shape b) {
  bool found = conflict(rank(a), rank(b));
  for (int32_t axis = 0; axis < a.rank; axis++) {
    found |= conflict(dim(a, axis), dim(b, axis));
  }
  return found;
}

// Leaves out the sizes of `shape` that `other` contradicts, or all if the ranks differ.
static Shape without_conflicts(Check *c, Shape shape, Shape other) {
  DimList sizes = {.unknown_length = !ranked(shape) || conflict(rank(shape), rank(other))};
  for (int32_t axis = 0; axis < shape.rank; axis++) {
    append(&sizes, conflict(dim(shape, axis), dim(other, axis)) ? unknown() : dim(shape, axis));
  }
  return shape_of_list(c, &sizes);
}

static Shape loaded_shape(Check *c, Tensor t) {
  Shape declared = declaration_of(t);
  return mark_of(c, t) == FORGOTTEN ? without_conflicts(c, declared, t.shape) : declared;
}

static bool is_each_input_tracked(Check *c) {
  for (uint32_t i = 0; i < input_count(c); i++) {
    Tensor t = input_at(c, i);
    if (t.present && (mark_of(c, t) == UNTRACKED || !ranked(declaration_of(t)))) {
      return false;
    }
  }
  return true;
}

// The loader infers nothing for a node unless it has a rank for each input.
static bool is_each_input_ranked(Check *c) {
  for (uint32_t i = 0; i < input_count(c); i++) {
    if (!ranked(loaded_shape(c, input_at(c, i)))) {
      return false;
    }
  }
  return true;
}

static void report_clash(Check *c, Tensor t, Shape others) {
  if (checked_place(c).graph == 0) {
    fail(c, "stale-operand",
         SAY("the loader goes by the declarations, in which {} is {} and does not go with {}",
             arg(t), arg(declaration_of(t)), arg(others)));
  }
}

// Returns the shape that the loader infers.
static Shape broadcast_loaded(Check *c) {
  Shape joint = scalar_shape();
  for (uint32_t i = 0; i < input_count(c); i++) {
    Shape own = loaded_shape(c, input_at(c, i));
    DimList sizes = {0};
    for (int32_t place = own.rank > joint.rank ? own.rank : joint.rank; place > 0; place--) {
      Dim a = dim_from_end(joint, place);
      Dim b = dim_from_end(own, place);
      if (conflict(a, b) && !is(a, 1) && !is(b, 1)) {
        report_clash(c, input_at(c, i), joint);
        return unknown_shape();
      }
      append(&sizes, is(a, 1) || (known(b) && !is(b, 1)) ? b : a);
    }
    joint = shape_of_list(c, &sizes);
  }
  return joint;
}

static void join_loaded(Check *c) {
  Shape first = loaded_shape(c, input_at(c, 0));
  Dim axis = from_front(attr(c, "axis"), rank(first));
  for (uint32_t i = 1; i < input_count(c) && known(axis) && !failed(c); i++) {
    Shape own = loaded_shape(c, input_at(c, i));
    bool clashes = own.rank != first.rank;
    for (int32_t other = 0; other < first.rank; other++) {
      clashes |= !is(axis, other) && conflict(dim(own, other), dim(first, other));
    }
    if (clashes) {
      report_clash(c, input_at(c, i), first);
    }
  }
}

// Nothing says what shape a graph's input had when the declarations were made.
static bool reads_graph_input(Check *c) {
  for (uint32_t i = 0; i < input_count(c); i++) {
    Tensor t = input_at(c, i);
    if (operand_role(c, t).is_input && !is_constant(t)) {
      return true;
    }
  }
  return false;
}

// `inferred` is what the loader infers for the result.
static unsigned mark_after_merging(Check *c, Tensor result, Shape inferred) {
  Shape declared = declaration_of(result);
  if (!ranked(declared) || !ranked(result.shape)) {
    return UNTRACKED;
  }
  if (!shapes_conflict(declared, inferred)) {
    return shapes_conflict(declared, result.shape) ? MISLED : 0;
  }
  Shape kept = without_conflicts(c, declared, inferred);
  Shape right = without_conflicts(c, declared, result.shape);
  return (!ranked(kept) && !ranked(right)) || shapes_identical(kept, right) ? FORGOTTEN : UNTRACKED;
}

// The declarations are taken to agree with each other, as shape inference leaves them. So the
// loader contradicts one only at a node that also reads a right shape.
static void follow_marked_inputs(Check *c) {
  bool is_tracked = is_each_input_tracked(c) && !failed(c);
  bool is_inferred = is_tracked && is_each_input_ranked(c);
  Shape inferred = unknown_shape();
  if (broadcasts(c)) {
    inferred = is_inferred ? broadcast_loaded(c) : inferred;
  } else {
    if (is_inferred && text_is(checked_node(c)->opcode->name, "Concat")) {
      join_loaded(c);
    }
    is_tracked &= !reads_graph_input(c);
  }
  for (uint32_t i = 0; i < result_count(c); i++) {
    Tensor result = result_at(c, i);
    set_marks(c, result, is_tracked ? mark_after_merging(c, result, inferred) : UNTRACKED);
  }
}

void ort_follow_declarations(Check *c) {
  if (has_marked_input(c, UNTRACKED)) {
    follow_marked_inputs(c);
    return;
  }
  for (uint32_t i = 0; i < result_count(c); i++) {
    Tensor result = result_at(c, i);
    if (result.value && result.value->rank != UNKNOWN_RANK && contradicts_declaration(c, result)) {
      set_marks(c, result, FORGOTTEN);
    }
  }
}
