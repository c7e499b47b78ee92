// Nodes that LiteRT's plain kernels take without a word, and compute wrongly.
#include "targets/litert/miscomputed.h"

#include "check/overlay.h"
#include "dialects/tflite/ops.h"

// The kernel steps through its scale factors as if every batch axis were the last one. `merged`
// says that it has made the last one part of the rows.
static void expect_one_batch_axis(Check *c, Tensor t, Dim merged) {
  Dim seen = number(0);
  Dim repeated = number(0);
  for (int32_t axis = 0; axis < t.shape.rank - 2; axis++) {
    Dim is_batch = is_greater(dim(t.shape, axis), number(1));
    if (axis == t.shape.rank - 3) {
      is_batch = both_true(is_batch, is_false(merged));
    }
    repeated = either_true(repeated, both_true(seen, is_batch));
    seen = either_true(seen, is_batch);
  }
  if (!failed(c) && violated(c, "hybrid-batches", is_false(repeated))) {
    fail(c, "hybrid-batches",
         SAY("{} is {}, but the hybrid kernel takes only one batch dimension above 1", arg(t),
             arg(t.shape)));
  }
}

static void batch_matmul(Check *c) {
  enum { LARGEST_RANK = 5 };
  Tensor lhs = tensor(c, "lhs");
  Tensor rhs = tensor(c, "rhs");
  if (lhs.type != F32 || rhs.type != I8 || !ranked(lhs.shape) || !ranked(rhs.shape)) {
    return;
  }
  bool may_merge = lhs.shape.rank > 2 && rhs.shape.rank > 2 && !is_set(attr(c, "adj_x"));
  Dim merged = may_merge ? is_equal(dim(rhs.shape, -3), number(1)) : number(0);
  expect_one_batch_axis(c, lhs, merged);
  // Only then does it need the sums of the weights, which it finds in the same way.
  if (!is_set(attr(c, "asymmetric_quantize_inputs"))) {
    return;
  }
  expect_one_batch_axis(c, rhs, merged);
  Dim first = dim(rhs.shape, 0);
  if (rhs.shape.rank == LARGEST_RANK && !failed(c) &&
      violated(c, "hybrid-batches", either_true(merged, is_at_most(first, number(1))))) {
    fail(c, "hybrid-batches",
         SAY("{} is {}, but the hybrid kernel takes only 1 there", name_of(first), arg(first)));
  }
}

// Distances are the least and the greatest number of steps between an element and real 0.
typedef struct {
  double least; // of those that are not 0
  double most;
} Distances;

static Distances distances_of(Check *c, Tensor t) {
  double zero = real_of(zero_point(t));
  double lowest = t.type == I16 ? INT16_MIN : t.type == I8 ? INT8_MIN : 0;
  double highest = t.type == I16 ? INT16_MAX : lowest + UINT8_MAX;
  Array stored = stored_numbers(c, t);
  if (stored.count == 0) {
    return (Distances){1, zero - lowest > highest - zero ? zero - lowest : highest - zero};
  }
  Distances found = {highest - lowest, 1};
  for (size_t i = 0; i < stored.count; i++) {
    double distance = real_abs(array_number(stored, i) - zero);
    found.least = distance > 0 && distance < found.least ? distance : found.least;
    found.most = distance > found.most ? distance : found.most;
  }
  return found;
}

static void division(Check *c) {
  Tensor dividend = tensor(c, "input1");
  Tensor divisor = tensor(c, "input2");
  Tensor result = tensor(c, "output");
  if (!(dividend.type & QUANTIZED_TYPES) || failed(c)) {
    return;
  }
  double multiplier = scale(dividend) / (scale(divisor) * scale(result));
  if (!(multiplier > 0 && real_finite(multiplier))) {
    return;
  }
  double least = distances_of(c, dividend).least;
  double most = distances_of(c, divisor).most;
  // The kernel's last step shifts right by up to 30 plus this, and a shift by 32 is undefined.
  int shift = real_exponent(most) - real_exponent(least) - real_exponent(multiplier);
  if (shift >= 2) {
    fail(c, "small-quotient",
         SAY("{} has scale {}, but a quotient can be as small as {}", arg(result),
             arg(scale(result)), arg(least * scale(dividend) / (most * scale(divisor)))));
  }
}

// With nothing to multiply, the kernel copies the stored numbers.
static void product(Check *c) {
  Tensor x = tensor(c, "input");
  Tensor y = tensor(c, "output");
  if ((x.type & QUANTIZED_TYPES) && !failed(c) &&
      equal(element_count(x.shape), element_count(y.shape))) {
    expect_rescale_unneeded(c, y, x);
  }
}

// An int16 table has an entry for every 128th number.
#define TABLE_STEP 128
#define WIDEST_TABLE_STEP 0.5

static void look_up(Check *c) {
  Tensor x = tensor(c, "input");
  if (x.type == I16 && !failed(c) && scale(x) * TABLE_STEP > WIDEST_TABLE_STEP) {
    fail(c, "coarse-table",
         SAY("{} has scale {}, so the kernel's table has entries {} apart, expected at most {}",
             arg(x), arg(scale(x)), arg(scale(x) * TABLE_STEP), arg(WIDEST_TABLE_STEP)));
  }
}

static const Rule table_rules[] = {
    {"coarse-table",
     "An int16 input spans no more than -128 to 128. The kernel draws straight lines between 513 "
     "points of that span, which over a wider one miss the curve.",
     WRONG_RESULTS, WARNING,
     .help = "clip the input and quantize again, or compute this node in float"},
    {0},
};

const Kernel litert_miscomputing_kernels[] = {
    {"BATCH_MATMUL",
     .rules = LIST(
         Rule,
         {"hybrid-batches",
          "With a float lhs and an int8 rhs, lhs has at most one batch dimension above 1, not "
          "counting a last one that rhs has as 1. With asymmetric_quantize_inputs so has rhs, and "
          "it is not the first of five. Otherwise the plain kernel mixes up the batches' scales.",
          WRONG_RESULTS,
          .help = "merge the batch dimensions with a reshape around the node, or "
                  "keep rhs in float"}),
     .check = batch_matmul},
    {"DIV",
     .rules = LIST(Rule, {"small-quotient",
                          "No quantized quotient is less than about half the result's scale. For "
                          "such an element the kernel shifts by too many bits, and gives a large "
                          "number in place of 0.",
                          WRONG_RESULTS, WARNING,
                          .help = "divide in float, or multiply by the reciprocal"}),
     .check = division},
    {"EXP", .rules = table_rules, .check = look_up},
    {"GELU", .rules = table_rules, .check = look_up},
    {"LOG", .rules = table_rules, .check = look_up},
    {"RSQRT", .rules = table_rules, .check = look_up},
    {"REDUCE_PROD", .check = product},
    {0},
};
