// The kernel of Concat does not look at the other axes of an empty input.
#include "dialects/onnx/ops.h"
#include "targets/ort/ort.h"

const Rule ort_concat_rules[] = {
    {"empty-part", "An empty input has the other inputs' sizes too, along every other axis.",
     WRONG_RESULTS, WARNING,
     .help = "feed a larger input; the result has room for this one, which nothing writes"},
    {0},
};

static Dim is_empty(Check *c, uint32_t position) {
  return is_zero(element_count(input_at(c, position).shape));
}

// Two numbers that the file fixes are compared while it loads, whatever is empty.
static bool may_pass_over(Check *c, Dim axis) {
  Shape first = input_at(c, 0).shape;
  bool may_differ = false;
  bool are_all_open = true;
  for (uint32_t i = 0; i < input_count(c); i++) {
    Shape own = input_at(c, i).shape;
    for (int32_t other = 0; other < first.rank; other++) {
      bool is_same = is(axis, other) || equal(dim(own, other), dim(first, other));
      may_differ |= !is_same;
      are_all_open &= is_same || !are_numbers(dim(own, other), dim(first, other));
    }
  }
  bool some_may_be_empty = false;
  for (uint32_t i = 0; i < input_count(c) && may_differ; i++) {
    Dim empty = is_empty(c, i);
    if (!is_expressed(empty) || input_at(c, i).shape.rank != first.rank) {
      return false;
    }
    some_may_be_empty |= are_all_open ? !is(empty, 0) : is(empty, 1);
  }
  return some_may_be_empty;
}

// Returns the size of the first input that has elements, or else of the very first.
static Dim leading_size(Check *c, int32_t axis) {
  Dim size = dim(input_at(c, 0).shape, axis);
  for (uint32_t i = input_count(c); i-- > 0;) {
    size = choose(is_empty(c, i), size, dim(input_at(c, i).shape, axis));
  }
  return size;
}

static void expect_alike(Check *c, int32_t axis) {
  for (uint32_t i = 1; i < input_count(c) && !failed(c); i++) {
    for (uint32_t earlier = 0; earlier < i && !failed(c); earlier++) {
      Dim own = dim(input_at(c, i).shape, axis);
      Dim other = dim(input_at(c, earlier).shape, axis);
      Dim excused = either_true(is_empty(c, i), is_empty(c, earlier));
      bool is_refused = violated(c, "shapes", either_true(is_equal(own, other), excused));
      if (is_refused || is(is_equal(own, other), 0)) {
        expect_equal(c, is_refused ? "shapes" : "empty-part", own, other);
      }
    }
  }
}

void ort_check_concat(Check *c) {
  enum { MOST_COMPARED = 16 };
  Shape first = input_at(c, 0).shape;
  Dim axis = from_front(attr(c, "axis"), rank(first));
  if (!follows_input_sizes(c) || failed(c) || input_count(c) > MOST_COMPARED ||
      !is_between(axis, 0, first.rank - 1) || !may_pass_over(c, axis)) {
    run_operator_function(c);
    return;
  }
  DimList sizes = {0};
  for (int32_t other = 0; other < first.rank; other++) {
    Dim sum = number(0);
    for (uint32_t i = 0; i < input_count(c) && is(axis, other); i++) {
      sum = add(sum, dim(input_at(c, i).shape, other));
    }
    if (!is(axis, other)) {
      expect_alike(c, other);
    }
    append(&sizes, is(axis, other) ? sum : leading_size(c, other));
  }
  infer(c, "output", shape_of_list(c, &sizes));
}
