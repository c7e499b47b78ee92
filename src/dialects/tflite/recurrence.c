#include "dialects/tflite/recurrence.h"

Dim agreed_size(Dim a, Dim b, Dim third) {
  return equal(b, third) ? b : either(a, either(b, third));
}

static void refuse_shape(Check *c, const char *rule, Shape actual, Shape expected,
                         const char *layout) {
  fail(c, rule,
       SAY("{} is {}, expected {} for {}", owner_of(actual), arg(actual), arg(expected),
           arg(layout)));
}

void expect_matrix(Check *c, const char *rule, Shape actual, Dim rows, Dim columns,
                   const char *layout) {
  if (differ(rank(actual), number(2)) || differ(dim(actual, 0), rows) ||
      differ(dim(actual, 1), columns)) {
    refuse_shape(c, rule, actual, SHAPE(c, rows, columns), layout);
  }
}

void expect_vector(Check *c, const char *rule, Shape actual, Dim size, const char *layout) {
  if (differ(rank(actual), number(1)) || differ(dim(actual, 0), size)) {
    refuse_shape(c, rule, actual, SHAPE(c, size), layout);
  }
}

void expect_features(Check *c, Shape x, Dim features) {
  expect_equal(c, "input-size", dim(x, -1), features);
}

void expect_symmetric_weights(Check *c, Tensor weights) {
  weights = refreshed(c, weights);
  if (!(weights.type & QUANTIZED_TYPES)) {
    return;
  }
  if (scale(weights) <= 0) {
    fail(c, "weight-quantization",
         SAY("{} is {}, but has no single scale above 0", arg(weights), types(weights.type)));
  } else {
    expect_equal(c, "weight-quantization", zero_point(weights), number(0));
  }
}

bool expect_present_like(Check *c, Tensor actual, Tensor like) {
  if (actual.present == like.present) {
    return true;
  }
  fail(c, "optional-inputs",
       SAY("{} is {}, but {} is {}", arg(actual), arg(actual.present ? "present" : "absent"),
           arg(like), arg(like.present ? "present" : "absent")));
  return false;
}

Dim sequence_batch(Check *c, Shape x) {
  Dim time_major = attr(c, "time_major");
  return known(time_major) ? dim(x, is_set(time_major) ? 1 : 0) : unknown();
}

void expect_aux_input(Check *c, Shape x, Shape aux, bool weighted, Dim features) {
  if (ranked(aux)) {
    expect_shape(c, "aux-input", aux, weighted ? SHAPE(c, dim(x, 0), dim(x, 1), features) : x);
  }
}

const Operand bidirectional_results[] = {
    {"fw_output", .type = F32},
    {"bw_output", .type = F32, .trailing = true},
    {0},
};

void infer_bidirectional(Check *c, Shape x, Dim forward_size, Dim backward_size) {
  Dim merge = attr(c, "merge_outputs");
  Dim given = number(tensor_count(c, "fw_output") + tensor_count(c, "bw_output"));
  if (!known(merge) || is(given, 0)) {
    return;
  }
  Dim expected = number(is_set(merge) ? 1 : 2);
  if (differ(given, expected)) {
    fail(c, "result-count",
         SAY("{} is {}, so the node needs {}", name_of(merge), arg(merge),
             arg(is_set(merge) ? "only one result" : "a result for each direction")));
    return;
  }
  Dim size = is_set(merge) ? add(forward_size, backward_size) : forward_size;
  infer(c, "fw_output", SHAPE(c, dim(x, 0), dim(x, 1), size));
  infer(c, "bw_output", SHAPE(c, dim(x, 0), dim(x, 1), backward_size));
}
