#include "dialects/tflite/binary.h"

#include "dialects/tflite/ops.h"

const Operand binary_inputs[] = {{"input1", .type = T}, {"input2", .type = T}, {0}};
const Operand binary_results[] = {{"output", .type = T, .retyped = true}, {0}};

Binary binary(Check *c) {
  Binary node = {tensor(c, "input1"), tensor(c, "input2"), tensor(c, "output")};
  Shape shape = broadcast(c, node.first.shape, node.second.shape);
  infer(c, "output", shape);
  node.result.shape.extents = shape.extents;
  node.result.shape.rank = shape.rank;
  return node;
}

typedef enum { NEITHER_REPEATED, FIRST_REPEATED, SECOND_REPEATED } Repeated;

// The most runs of adjacent axes along which one input is proved to be repeated.
static int repeated_runs(Binary node) {
  int runs[] = {[NEITHER_REPEATED] = 0, [FIRST_REPEATED] = 0, [SECOND_REPEATED] = 0};
  Repeated previous = NEITHER_REPEATED;
  for (int32_t from_end = 1; from_end <= node.result.shape.rank; from_end++) {
    Dim first = dim_from_end(node.first.shape, from_end);
    Dim second = dim_from_end(node.second.shape, from_end);
    if (differ(first, second)) {
      Repeated current = is(first, 1) ? FIRST_REPEATED : SECOND_REPEATED;
      runs[current] += current != previous;
      previous = current;
    } else if (equal(first, second) && !is(first, 1)) {
      previous = NEITHER_REPEATED;
    }
  }
  return runs[FIRST_REPEATED] > runs[SECOND_REPEATED] ? runs[FIRST_REPEATED]
                                                      : runs[SECOND_REPEATED];
}

static bool needs_general_loop(Binary node, Shortcuts shortcuts) {
  int runs = repeated_runs(node);
  if (runs == 0) {
    return !(node.first.type & shortcuts.leading_ones) &&
           differ(rank(node.first.shape), rank(node.second.shape)) &&
           (known(element_count(node.result.shape)) || !(node.first.type & shortcuts.two_runs));
  }
  return runs > 1 || !(node.first.type & shortcuts.two_runs);
}

void expect_broadcast_rank(Check *c, Binary node, Shortcuts shortcuts) {
  if (node.result.shape.rank > LARGEST_BROADCAST_RANK && node.first.type &&
      needs_general_loop(node, shortcuts)) {
    Dim larger = maximum(rank(node.first.shape), rank(node.second.shape));
    fail(c, "rank",
         SAY("{} is {}, expected at most {} to broadcast {} with {}", name_of(larger), arg(larger),
             arg(LARGEST_BROADCAST_RANK), arg(node.first.shape), arg(node.second.shape)));
  }
}

void expect_plain_integers(Check *c, Tensor t) {
  if ((t.type & QUANTIZED_TYPES) && scale(t) > 0 &&
      (reals_differ(scale(t), 1) || is_set(zero_point(t)))) {
    fail(c, "scale-ignored",
         SAY("{} has scale {} and zero point {}, but it is read as plain integers", arg(t),
             arg(scale(t)), arg(zero_point(t))));
  }
}

Dim combine_exactly(Combine *combine, Dim a, Dim b) { return combine(exact(a), exact(b)); }

int64_t flowing_count(Tensor result) {
  Dim count = result.type & SHAPE_TYPES ? element_count(result.shape) : unknown();
  return less(number(0), count) && count.value <= MAX_RANK ? count.value : 0;
}

Dim broadcast_item(Ints items, int64_t index, int64_t count) {
  if (items.count == 1) {
    return item(items, 0);
  }
  return items.count == count ? item(items, index) : unknown();
}

void combine_contents(Check *c, Binary node, Combine *combine) {
  int64_t count = node.first.type & SHAPE_TYPES ? flowing_count(node.result) : 0;
  if (count == 0) {
    return;
  }
  Ints first = ints(c, node.first);
  Ints second = ints(c, node.second);
  DimList contents = {0};
  for (int64_t i = 0; i < count; i++) {
    append(&contents, combine_exactly(combine, broadcast_item(first, i, count),
                                      broadcast_item(second, i, count)));
  }
  infer_contents(c, node.result, &contents);
}

const Rule scale_ignored_rule = {"scale-ignored",
                                 "Where the kernel computes on the stored integers, that gives the "
                                 "result which the operands' scales and zero points call for.",
                                 WRONG_RESULTS, WARNING,
                                 .help = "dequantize the inputs, and compute in float"};
