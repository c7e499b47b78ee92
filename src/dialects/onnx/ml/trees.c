// The tree ensembles of ai.onnx.ml.
#include "dialects/onnx/ml/ml.h"

// The lists, which end in NULL, describe the same things, so each is as long as the first.
static void expect_parallel(Check *c, const char *const *names) {
  Dim count = length(attr_ints(c, names[0]));
  for (names++; *names; names++) {
    expect_equal(c, "list-length", length(attr_ints(c, *names)), count);
  }
}

// Numbers that are given as floats or, since opset 3, as a tensor.
static void expect_numbers(Check *c, const char *list, const char *as_tensor, Dim count) {
  Dim given = element_count(attr_tensor(c, as_tensor).shape);
  if (!has_attr(c, as_tensor)) {
    expect_equal(c, "list-length", length(attr_ints(c, list)), count);
  } else if (is_set(length(attr_ints(c, list)))) {
    fail(c, "alternatives",
         SAY("the node has both {} and {}, expected one", arg(list), arg(as_tensor)));
  } else if (differ(given, count)) {
    fail(c, "list-length",
         SAY("{} has {} element{s}, expected {}", arg(as_tensor), arg(given), arg(count)));
  }
}

static const char *const branch_modes[] = {"BRANCH_LEQ", "BRANCH_LT",  "BRANCH_GTE",    "BRANCH_GT",
                                           "BRANCH_EQ",  "BRANCH_NEQ", "BRANCH_MEMBER", NULL};
enum { BRANCH_MEMBER = COUNT_OF(branch_modes) - 2 };

static void expect_old_nodes(Check *c) {
  Ints features = attr_ints(c, "nodes_featureids");
  Dim last = sub(dim(input(c, "X"), -1), number(1));
  expect_parallel(c, WORDS("nodes_nodeids", "nodes_treeids", "nodes_featureids", "nodes_modes",
                           "nodes_truenodeids", "nodes_falsenodeids"));
  if (!failed(c)) {
    expect_numbers(c, "nodes_values", "nodes_values_as_tensor", length(features));
  }
  for (int64_t i = 0; i < features.count && !failed(c); i++) {
    Text mode = attr_text_at(c, "nodes_modes", i);
    if (text_is_one_of(mode, branch_modes)) {
      expect_between(c, "index", item(features, i), number(0), last);
    } else if (mode.chars && !text_is(mode, "LEAF")) {
      fail(c, "attr", SAY("nodes_modes has {}, expected LEAF or a BRANCH mode", arg(mode)));
    }
  }
}

static void classify(Check *c) {
  Dim classes = infer_labels(c, "classlabels_int64s");
  expect_old_nodes(c);
  expect_parallel(c, WORDS("class_ids", "class_nodeids", "class_treeids"));
  if (!failed(c)) {
    expect_numbers(c, "class_weights", "class_weights_as_tensor",
                   length(attr_ints(c, "class_ids")));
  }
  expect_items_between(c, "index", attr_ints(c, "class_ids"), number(0), sub(classes, number(1)));
  if (!failed(c)) {
    follow_old_trees(c, "class_treeids", "class_nodeids");
  }
  infer(c, "Z", SHAPE(c, samples_of(input(c, "X")), classes));
}

static Dim expect_targets(Check *c, const char *ids) {
  Dim targets = has_attr(c, "n_targets") ? attr(c, "n_targets") : unknown();
  expect_items_between(c, "index", attr_ints(c, ids), number(0), sub(targets, number(1)));
  return targets;
}

static void regress(Check *c) {
  expect_old_nodes(c);
  expect_parallel(c, WORDS("target_ids", "target_nodeids", "target_treeids"));
  if (!failed(c)) {
    expect_numbers(c, "target_weights", "target_weights_as_tensor",
                   length(attr_ints(c, "target_ids")));
  }
  infer(c, "Y", SHAPE(c, samples_of(input(c, "X")), expect_targets(c, "target_ids")));
  if (!failed(c)) {
    follow_old_trees(c, "target_treeids", "target_nodeids");
  }
}

static void expect_vector_attribute(Check *c, const char *name, TypeSet type, Dim count) {
  Tensor t = attr_tensor(c, name);
  Shape expected = SHAPE(c, count);
  if ((type && (t.type & ~type)) || shapes_differ(t.shape, expected)) {
    fail(c, "attr",
         SAY("{} is {}{}, expected {}{}", arg(name), types(t.type), arg(t.shape),
             types(type ? type : t.type), arg(expected)));
  }
}

// Each branch leads to a leaf or to a node, as its flag says.
static void expect_branches(Check *c, const char *ids, const char *leaf_flags, Dim nodes,
                            Dim leaves) {
  Ints targets = attr_ints(c, ids);
  Ints flags = attr_ints(c, leaf_flags);
  for (int64_t i = 0; i < targets.count && i < flags.count && !failed(c); i++) {
    expect_between(c, "index", item(targets, i), number(0),
                   sub(is(item(flags, i), 0) ? nodes : leaves, number(1)));
  }
}

// membership_values has a set for each node that tests one, in order, with a NaN after each.
static void expect_modes(Check *c) {
  Array modes = stored_numbers(c, attr_tensor(c, "nodes_modes"));
  Tensor given = attr_tensor(c, "membership_values");
  Array members = stored_numbers(c, given);
  bool knows_members = !given.present || is(element_count(given.shape), members.count);
  uint32_t next = 0;
  for (uint32_t i = 0; i < modes.count && !failed(c); i++) {
    int64_t mode = array_integer(modes, i);
    if (mode > BRANCH_MEMBER) {
      fail(c, "attr",
           SAY("element {} of nodes_modes is {}, expected 0 to {}", arg(i), arg(mode),
               arg(BRANCH_MEMBER)));
    }
    if (mode != BRANCH_MEMBER || !knows_members) {
      continue;
    }
    uint32_t first = next;
    while (next < members.count && real_known(array_number(members, next))) {
      next++;
    }
    if (next++ == first) {
      fail(c, "list-length",
           SAY("membership_values has no member for the tree node at position {}", arg(i)));
    }
  }
}

static void ensemble(Check *c) {
  Tensor x = tensor(c, "X");
  Ints features = attr_ints(c, "nodes_featureids");
  Dim nodes = length(features);
  Dim leaves = length(attr_ints(c, "leaf_targetids"));
  expect_parallel(c, WORDS("nodes_featureids", "nodes_truenodeids", "nodes_falsenodeids",
                           "nodes_trueleafs", "nodes_falseleafs"));
  nodes = failed(c) ? unknown() : nodes;
  if (has_attr(c, "nodes_missing_value_tracks_true")) {
    expect_equal(c, "list-length", length(attr_ints(c, "nodes_missing_value_tracks_true")), nodes);
  }
  expect_vector_attribute(c, "nodes_splits", x.type, nodes);
  expect_vector_attribute(c, "nodes_modes", U8, nodes);
  expect_vector_attribute(c, "leaf_weights", x.type, leaves);
  expect_vector_attribute(c, "membership_values", x.type, unknown());
  expect_items_between(c, "index", features, number(0), sub(dim(x.shape, 1), number(1)));
  expect_items_between(c, "index", attr_ints(c, "tree_roots"), number(0), sub(nodes, number(1)));
  expect_branches(c, "nodes_truenodeids", "nodes_trueleafs", nodes, leaves);
  expect_branches(c, "nodes_falsenodeids", "nodes_falseleafs", nodes, leaves);
  infer(c, "Y", SHAPE(c, dim(x.shape, 0), expect_targets(c, "leaf_targetids")));
  if (!failed(c)) {
    expect_modes(c);
    follow_trees(c);
  }
}

// clang-format off
#define OLD_TREE_KEYS \
  {"nodes_treeids", FIELD_LONGS}, {"nodes_nodeids", FIELD_LONGS}, {"nodes_featureids", FIELD_LONGS}, \
  {"nodes_modes", FIELD_STRINGS}, {"nodes_values", FIELD_FLOATS}, {"nodes_hitrates", FIELD_FLOATS}, \
  {"nodes_truenodeids", FIELD_LONGS}, {"nodes_falsenodeids", FIELD_LONGS}, \
  {"nodes_missing_value_tracks_true", FIELD_LONGS}, {"base_values", FIELD_FLOATS}, POST_TRANSFORM, \
  {"nodes_values_as_tensor", FIELD_TENSOR, .since = 3}, \
  {"nodes_hitrates_as_tensor", FIELD_TENSOR, .since = 3}, \
  {"base_values_as_tensor", FIELD_TENSOR, .since = 3}
// clang-format on

static const Operand old_tree_inputs[] = {{"X", ML_NUMBERS, .rank = BETWEEN(1, 2), .before = 3},
                                          {"X", ML_NUMBERS, .rank = EXACTLY(2), .since = 3},
                                          {0}};

static const Op tree_ensemble_classifier_op = {
    .name = "TreeEnsembleClassifier",
    .domain = &onnx_ml_domain,
    .removed_in = 5,
    .inputs = old_tree_inputs,
    .results = classifier_results,
    .keys =
        LIST(Field, OLD_TREE_KEYS, {"class_treeids", FIELD_LONGS}, {"class_nodeids", FIELD_LONGS},
             {"class_ids", FIELD_LONGS}, {"class_weights", FIELD_FLOATS},
             {"class_weights_as_tensor", FIELD_TENSOR, .since = 3},
             {"classlabels_int64s", FIELD_LONGS}, {"classlabels_strings", FIELD_STRINGS}),
    .check = classify,
};

static const Op tree_ensemble_regressor_op = {
    .name = "TreeEnsembleRegressor",
    .domain = &onnx_ml_domain,
    .removed_in = 5,
    .inputs = old_tree_inputs,
    .results = LIST(Operand, {"Y", F32}),
    .keys = LIST(
        Field, OLD_TREE_KEYS, {"target_treeids", FIELD_LONGS}, {"target_nodeids", FIELD_LONGS},
        {"target_ids", FIELD_LONGS}, {"target_weights", FIELD_FLOATS},
        {"target_weights_as_tensor", FIELD_TENSOR, .since = 3}, {"n_targets", FIELD_LONG},
        {"aggregate_function", FIELD_CHOICE, .choices = WORDS("SUM", "AVERAGE", "MIN", "MAX")}),
    .attrs = LIST(Attr, {"n_targets", AT_LEAST(1)}),
    .check = regress,
};

static const Op tree_ensemble_op = {
    .name = "TreeEnsemble",
    .oldest_version = 5,
    .domain = &onnx_ml_domain,
    .inputs = LIST(Operand, {"X", T, .rank = EXACTLY(2)}),
    .results = y_row,
    .keys =
        LIST(Field, {"tree_roots", FIELD_LONGS, .required = true},
             {"nodes_featureids", FIELD_LONGS, .required = true},
             {"nodes_modes", FIELD_TENSOR, .required = true},
             {"nodes_splits", FIELD_TENSOR, .required = true},
             {"nodes_truenodeids", FIELD_LONGS, .required = true},
             {"nodes_falsenodeids", FIELD_LONGS, .required = true},
             {"nodes_trueleafs", FIELD_LONGS, .required = true},
             {"nodes_falseleafs", FIELD_LONGS, .required = true}, {"nodes_hitrates", FIELD_TENSOR},
             {"nodes_missing_value_tracks_true", FIELD_LONGS}, {"membership_values", FIELD_TENSOR},
             {"leaf_targetids", FIELD_LONGS, .required = true},
             {"leaf_weights", FIELD_TENSOR, .required = true}, {"n_targets", FIELD_LONG},
             {"aggregate_function", FIELD_LONG, 1}, {"post_transform", FIELD_LONG}),
    .attrs = LIST(Attr, {"n_targets", AT_LEAST(1)}, {"aggregate_function", BETWEEN(0, 3)},
                  {"post_transform", BETWEEN(0, 4)}),
    .types = LIST(TypeRow, {FLOATS}),
    .check = ensemble,
};

const Op *const onnx_trees_ops[] = {&tree_ensemble_classifier_op, &tree_ensemble_regressor_op,
                                    &tree_ensemble_op, NULL};
