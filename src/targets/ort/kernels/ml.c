// What the CPU provider's kernels for classical models and their features refuse.
#include "dialects/onnx/ml/ml.h"
#include "base/names.h"

#include "targets/ort/ort.h"

static void check_intercepts(Check *c) { expect_filled_attr(c, "intercepts"); }
static void check_coefficients(Check *c) { expect_filled_attr(c, "coefficients"); }

static void check_label_encoder(Check *c) {
  if (checked_node(c)->opcode->version == 1 && !failed(c) && !has_attr(c, "classes_strings")) {
    expect_filled_attr(c, "classes_strings");
  }
}

static void check_map_cast(Check *c) {
  enum { SPARSE = 1 };
  if (is(attr(c, "map_form"), SPARSE) && !failed(c)) {
    expect_at_least(c, "attr", attr(c, "max_map"), number(1));
  }
}

// The kernel makes one row of a vector.
static void infer_feature_row(Check *c) {
  if (input(c, "X").rank == 1) {
    infer(c, "Z", SHAPE(c, number(1), element_count(input(c, "Y"))));
  }
}

// The kernel takes the second axis for the features.
static void check_scaler(Check *c) {
  Shape x = input(c, "X");
  Dim count = length(attr_ints(c, "scale"));
  if (!failed(c) && x.rank > 2 && !is(count, 1)) {
    expect_equal(c, "list-length", count, dim(x, 1));
  }
}

// With no support vectors the model is linear, and its coefficients tell how many features it has.
static void check_machine(Check *c, Dim vectors, Dim rows) {
  expect_filled_attr(c, "rho");
  expect_filled_attr(c, "kernel_params");
  Dim count = length(attr_ints(c, "coefficients"));
  Shape x = input(c, "X");
  if (is(vectors, 0) && is_set(rows) && !failed(c) && ort_is_newest(checker_of(c)) &&
      violated(c, "list-length", is_equal(quotient(count, rows), dim(x, -1)))) {
    fail(c, "list-length",
         SAY("{} is {}, which is for {} feature{s}, but {} is {}", name_of(count), arg(count),
             arg(quotient(count, rows)), name_of(dim(x, -1)), arg(dim(x, -1))));
  }
}

// With support vectors and no probabilities, it gives a score for each pair of classes, or two.
static void check_machine_classifier(Check *c) {
  Dim vectors = solve_split(attr_ints(c, "vectors_per_class"), unknown()).sum;
  Dim classes = count_labels(c, "classlabels_ints");
  check_machine(c, vectors, classes);
  Dim pairs = maximum(quotient(mul(classes, sub(classes, number(1))), number(2)), number(2));
  Dim scores_pairs =
      both_true(is_greater(vectors, number(0)), is_zero(length(attr_ints(c, "prob_a"))));
  infer(c, "Z", SHAPE(c, samples_of(input(c, "X")), choose(scores_pairs, pairs, classes)));
}

static void check_machine_regressor(Check *c) {
  check_machine(c, attr(c, "n_supports"), number(1));
}

static void report_shared_node(Check *c, int64_t position) {
  if (position >= 0) {
    fail(
        c, "shared-node",
        SAY("a branch of the tree node at position {} leads to a node that another branch leads to",
            arg(position)));
  }
}

static void expect_base_values(Check *c, Dim least, Dim most) {
  Dim count = has_attr(c, "base_values_as_tensor")
                  ? element_count(attr_tensor(c, "base_values_as_tensor").shape)
                  : length(attr_ints(c, "base_values"));
  if (is_set(count) && (less(count, least) || less(most, count))) {
    fail(c, "base-values",
         SAY("the node has {} base value{s}, expected {}{}", arg(count),
             arg(equal(least, most) ? "none or " : "at most "), arg(most)));
  }
}

// The kernel takes a vector for one feature, and a node's id for less than the count of nodes.
static void expect_old_nodes(Check *c) {
  Ints features = attr_ints(c, "nodes_featureids");
  Ints true_ids = attr_ints(c, "nodes_truenodeids");
  Ints false_ids = attr_ints(c, "nodes_falsenodeids");
  Dim last_feature = input(c, "X").rank == 1 ? number(0) : unknown();
  Dim last_node = sub(length(features), number(1));
  for (int64_t i = 0; i < features.count && !failed(c); i++) {
    if (!text_is(attr_text_at(c, "nodes_modes", i), "LEAF")) {
      expect_at_most(c, "index", item(features, i), last_feature);
      if (known(expect_between(c, "index", item(true_ids, i), number(0), last_node))) {
        expect_between(c, "index", item(false_ids, i), number(0), last_node);
      }
    }
  }
}

static void check_old_trees(Check *c, Dim least_bases, Dim most_bases) {
  if (failed(c) || !ort_is_newest(checker_of(c))) {
    return;
  }
  expect_base_values(c, least_bases, most_bases);
  expect_old_nodes(c);
  if (!failed(c)) {
    report_shared_node(c, follow_old_trees(c, NULL, NULL).by_false_branch);
  }
}

// Two classes may share a base value.
static void check_tree_classifier(Check *c) {
  Dim classes = count_labels(c, "classlabels_int64s");
  Dim is_binary = is_at_most(classes, number(2));
  check_old_trees(c, choose(is_binary, number(1), classes), maximum(classes, number(2)));
}

static void check_tree_regressor(Check *c) {
  expect_filled_attr(c, "n_targets");
  check_old_trees(c, attr(c, "n_targets"), attr(c, "n_targets"));
}

static void check_trees(Check *c) {
  expect_filled_attr(c, "n_targets");
  if (!failed(c) && ort_is_newest(checker_of(c))) {
    report_shared_node(c, follow_trees(c).by_any_branch);
  }
}

// Numbers each word and each prefix of an n-gram, so that equal n-grams get one number.
typedef struct {
  Arena *arena;
  Array pool;
  Names words;
  Names prefixes;
} Grams;

static uint64_t word_at(Grams *self, uint32_t index) {
  if (self->pool.element != ELEMENT_STRING) {
    return (uint64_t)array_integer(self->pool, index);
  }
  uint32_t earlier = names_claim(&self->words, self->arena, array_text(self->pool, index), index);
  return earlier == NO_INDEX ? index : earlier;
}

// Returns where an equal n-gram starts, or NO_INDEX.
static uint32_t claim_gram(Grams *self, uint32_t start, uint32_t size) {
  uint32_t prefix = start;
  uint32_t earlier = NO_INDEX;
  for (uint32_t i = 0; i < size; i++) {
    NumberKey key = {{size, i, i == 0 ? 0 : prefix, word_at(self, start + i)}};
    earlier = names_claim_key(&self->prefixes, self->arena, key, start);
    prefix = earlier == NO_INDEX ? start : earlier;
  }
  return earlier;
}

// The kernel loads only the n-grams whose lengths it counts.
static void check_grams(Check *c) {
  const char *name = has_attr(c, "pool_strings") ? "pool_strings" : "pool_int64s";
  Grams self = {checker_arena(checker_of(c)), attr_array(c, name)};
  Ints starts = attr_ints(c, "ngram_counts");
  int64_t longest = number_or(attr(c, "max_gram_length"), 0);
  if (failed(c) || !may_scan(c, self.pool.count)) {
    return;
  }
  for (int64_t size = number_or(attr(c, "min_gram_length"), INT64_MAX);
       size <= longest && size <= starts.count; size++) {
    int64_t end = number_or(item(starts, size), self.pool.count);
    for (int64_t at = number_or(item(starts, size - 1), end);
         at + size <= end && end <= self.pool.count && !failed(c); at += size) {
      uint32_t earlier = claim_gram(&self, (uint32_t)at, (uint32_t)size);
      if (earlier != NO_INDEX) {
        fail(c, "repeated-gram",
             SAY("{} has the same n-gram at {} and at {}", arg(name), arg(earlier), arg(at)));
      }
    }
  }
}

const Kernel ort_ml_kernels[] = {
    {"Scaler", .demands = LIST(Operand, {"X", .rank = AT_LEAST(1)}), .check = check_scaler},
    {"ArrayFeatureExtractor", .check = infer_feature_row},
    {"LinearClassifier", .check = check_intercepts},
    {"LinearRegressor", .check = check_coefficients},
    {"CastMap", .check = check_map_cast},
    {"LabelEncoder", .check = check_label_encoder},
    {"SVMClassifier", .check = check_machine_classifier},
    {"SVMRegressor", .check = check_machine_regressor},
    {"TreeEnsembleClassifier", .check = check_tree_classifier},
    {"TreeEnsembleRegressor", .check = check_tree_regressor},
    {"TreeEnsemble", .check = check_trees},
    {"TfIdfVectorizer",
     .rules = LIST(Rule, {"repeated-gram", "The pool lists each n-gram once.", REFUSED_AT_LOAD,
                          .help = "drop the repeat, with its entries in ngram_indexes and weights",
                          .symptom = "Duplicate ngram detected", .traits = KERNEL_LIMIT}),
     .check = check_grams},
    {0},
};
