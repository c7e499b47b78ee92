// The operators of ai.onnx.ml that prepare features, and its linear and kernel models.
#include "dialects/onnx/ml/ml.h"

static const Operand float_result[] = {{"Y", F32}, {0}};
static const TypeRow number_types[] = {{ML_NUMBERS}, {0}};

static Dim entries(Check *c, const char *name) {
  return name ? length(attr_ints(c, name)) : unknown();
}

static Dim sum_of(Ints sizes) { return solve_split(sizes, unknown()).sum; }

// A list has one entry for all features, or one for each.
static void expect_per_feature(Check *c, const char *name) {
  Dim count = entries(c, name);
  if (!is(count, 1) && input(c, "X").rank <= 2) {
    expect_equal(c, "list-length", count, dim(input(c, "X"), -1));
  }
}

static void extract_features(Check *c) {
  Shape x = input(c, "X");
  Tensor indices = tensor(c, "Y");
  expect_items_between(c, "index", ints(c, indices), number(0), sub(dim(x, -1), number(1)));
  // Implementations disagree on whether a vector becomes one row.
  if (x.rank > 1) {
    infer(c, "Z", with_last_dim(c, x, element_count(indices.shape)));
  }
}

static void cast_map(Check *c) {
  static const TypeSet targets[] = {F32, STRING, I64};
  Dim to = attr(c, "cast_to");
  infer_element(c, tensor(c, "Y"),
                is_between(to, 0, COUNT_OF(targets) - 1) ? targets[number_or(to, 0)] : 0);
}

// Strings become numbers, and numbers strings.
static void swap_kind(Check *c) {
  TypeSet type = tensor(c, "X").type;
  infer_element(c, tensor(c, "Y"), type ? (STRING | I64) & ~type : 0);
  same_shape(c);
}

static void map_categories(Check *c) {
  expect_equal(c, "list-length", entries(c, "cats_strings"), entries(c, "cats_int64s"));
  swap_kind(c);
}

static void vectorize_dictionary(Check *c) {
  Tensor x = tensor(c, "X");
  const char *vocabulary = one_attribute_of(c, WORDS("int64_vocabulary", "string_vocabulary"));
  Containers expected = has_attr(c, "string_vocabulary") ? STRING_MAP : INT_MAP;
  if (vocabulary && (x.container & ~expected)) {
    fail(c, "type",
         SAY("the kind of {} is {}, expected {} for {}", arg(x), containers(x.container),
             containers(expected), arg(vocabulary)));
  }
}

static void vectorize_features(Check *c) {
  Ints widths = attr_ints(c, "inputdimensions");
  Dim count = expect_equal(c, "list-length", length(widths), number(tensor_count(c, "X")));
  Dim total = known(count) ? sum_of(widths) : unknown();
  Dim samples = unknown();
  for (uint32_t i = 0; i < tensor_count(c, "X") && !failed(c); i++) {
    Shape x = tensor_at(c, "X", i).shape;
    samples = expect_equal(c, "operand-shape", placed_like(samples_of(x), dim(x, 0)), samples);
  }
  infer(c, "Y", SHAPE(c, samples, total));
}

static void impute(Check *c) {
  const char *values = one_attribute_of(c, WORDS("imputed_value_floats", "imputed_value_int64s"));
  if (values) {
    expect_type(c, tensor(c, "X"), has_attr(c, "imputed_value_floats") ? F32 | F64 : I32 | I64);
    expect_per_feature(c, values);
  }
  same_shape(c);
}

static Tensor one_list_of(Check *c, const char *const *names) {
  const char *name = one_attribute_of(c, names);
  return name ? attr_tensor(c, name) : (Tensor){unknown_shape()};
}

static void encode_labels(Check *c) {
  if (checked_node(c)->opcode->version == 1) {
    swap_kind(c);
    return;
  }
  Tensor keys = one_list_of(c, WORDS("keys_int64s", "keys_floats", "keys_strings", "keys_tensor"));
  Tensor values =
      one_list_of(c, WORDS("values_int64s", "values_floats", "values_strings", "values_tensor"));
  Tensor fallback = attr_tensor(c, "default_tensor");
  if (differ(element_count(keys.shape), element_count(values.shape))) {
    fail(c, "list-length",
         SAY("the node has {} key{s} and {} value{s}, expected as many of each",
             arg(element_count(keys.shape)), arg(element_count(values.shape))));
  }
  if (differ(element_count(fallback.shape), number(1)) ||
      (values.type && (fallback.type & ~values.type))) {
    fail(c, "attr",
         SAY("default_tensor is {}{}, expected one element like the values", types(fallback.type),
             arg(fallback.shape)));
  }
  expect_type(c, tensor(c, "X"), keys.type);
  infer_element(c, tensor(c, "Y"), values.type);
  same_shape(c);
}

static void encode_one_hot(Check *c) {
  Tensor x = tensor(c, "X");
  const char *categories = one_attribute_of(c, WORDS("cats_int64s", "cats_strings"));
  if (categories) {
    expect_type(c, x, has_attr(c, "cats_strings") ? STRING : ML_NUMBERS);
  }
  infer(c, "Y", with_axis_inserted(c, x.shape, rank(x.shape), entries(c, categories)));
}

static void scale_features(Check *c) {
  expect_per_feature(c, "scale");
  if (!failed(c)) {
    expect_equal(c, "list-length", entries(c, "offset"), entries(c, "scale"));
  }
  same_shape(c);
}

static void zip_map(Check *c) {
  const char *labels = one_attribute_of(c, WORDS("classlabels_int64s", "classlabels_strings"));
  if (labels) {
    expect_equal(c, "list-length", entries(c, labels), dim(input(c, "X"), -1));
    infer_container(c, tensor(c, "Z"), has_attr(c, "classlabels_strings") ? STRING_MAPS : INT_MAPS);
  }
}

static const Operand features_row[] = {{"X", ML_NUMBERS, .rank = BETWEEN(1, 2)}, {0}};
const Operand classifier_results[] = {{"Y", I64 | STRING}, {"Z", F32}, {0}};

Dim count_labels(Check *c, const char *integers) {
  return entries(c, is(entries(c, integers), 0) ? "classlabels_strings" : integers);
}

Dim infer_labels(Check *c, const char *integers) {
  const char *labels = one_attribute_of(c, WORDS(integers, "classlabels_strings"));
  infer_element(c, tensor(c, "Y"), labels ? attr_tensor(c, labels).type : 0);
  infer(c, "Y", SHAPE(c, samples_of(input(c, "X"))));
  return entries(c, labels);
}

static void expect_coefficients(Check *c, Dim rows) {
  Dim needed = mul(rows, dim(input(c, "X"), -1));
  Dim given = expect_at_least(c, "list-length", entries(c, "coefficients"), needed);
  if (known(needed)) {
    expect_equal(c, "spare-coefficients", given, needed);
  }
}

static void classify_linearly(Check *c) {
  Shape x = input(c, "X");
  Dim classes = infer_labels(c, "classlabels_ints");
  Dim rows = is_set(entries(c, "intercepts")) ? entries(c, "intercepts") : unknown();
  expect_coefficients(c, rows);
  if (!failed(c)) {
    expect_at_most(c, "list-length", rows, classes);
    expect_divisible(c, "list-length", entries(c, "coefficients"), rows);
  }
  // One row of coefficients can score two classes.
  infer(c, "Z", SHAPE(c, samples_of(x), choose(is_equal(rows, number(1)), classes, rows)));
}

static void regress_linearly(Check *c) {
  Shape x = input(c, "X");
  Dim targets = attr(c, "targets");
  expect_coefficients(c, targets);
  if (is_set(entries(c, "intercepts")) && !failed(c)) {
    expect_equal(c, "list-length", entries(c, "intercepts"), targets);
  }
  infer(c, "Y", SHAPE(c, samples_of(x), targets));
}

static void expect_support_vectors(Check *c, Dim count) {
  if (is_set(count) && known(expect_equal(c, "list-length", entries(c, "support_vectors"),
                                          mul(count, dim(input(c, "X"), -1))))) {
    expect_divisible(c, "list-length", entries(c, "support_vectors"), count);
  }
  if (is_set(entries(c, "kernel_params"))) {
    expect_equal(c, "list-length", entries(c, "kernel_params"), number(3));
  }
}

static void classify_by_support(Check *c) {
  Dim total = sum_of(attr_ints(c, "vectors_per_class"));
  Dim classes = infer_labels(c, "classlabels_ints");
  expect_support_vectors(c, total);
  if (is_set(total) && !failed(c)) {
    classes = expect_equal(c, "list-length", entries(c, "vectors_per_class"), classes);
    expect_at_least(c, "list-length", entries(c, "coefficients"),
                    mul(total, sub(classes, number(1))));
  }
  expect_equal(c, "list-length", entries(c, "prob_b"), entries(c, "prob_a"));
  infer(c, "Z", SHAPE(c, samples_of(input(c, "X")), unknown()));
}

static void regress_by_support(Check *c) {
  Dim count = attr(c, "n_supports");
  expect_support_vectors(c, count);
  expect_at_least(c, "list-length", entries(c, "coefficients"),
                  is(count, 0) ? dim(input(c, "X"), -1) : count);
  infer(c, "Y", SHAPE(c, samples_of(input(c, "X")), number(1)));
}

// clang-format off
#define SUPPORT_KEYS \
  {"kernel_type", FIELD_CHOICE, .choices = WORDS("LINEAR", "POLY", "RBF", "SIGMOID")}, \
  {"kernel_params", FIELD_FLOATS}, {"support_vectors", FIELD_FLOATS}, \
  {"coefficients", FIELD_FLOATS}, {"rho", FIELD_FLOATS}, POST_TRANSFORM
// clang-format on

static const Op array_feature_extractor_op = {
    .name = "ArrayFeatureExtractor",
    .domain = &onnx_ml_domain,
    .inputs = LIST(Operand, {"X", T, .rank = AT_LEAST(1)}, {"Y", I64}),
    .results = LIST(Operand, {"Z", T}),
    .types = LIST(TypeRow, {ML_NUMBERS | STRING}),
    .check = extract_features,
};

static const Op binarizer_op = {
    .name = "Binarizer",
    .domain = &onnx_ml_domain,
    .inputs = x_row,
    .results = y_row,
    .keys = LIST(Field, {"threshold", FIELD_FLOAT}),
    .types = number_types,
    .check = same_shape,
};

static const Op cast_map_op = {
    .name = "CastMap",
    .domain = &onnx_ml_domain,
    .inputs = LIST(Operand, {"X", F32 | STRING, .containers = INT_MAP}),
    .results = LIST(Operand, {"Y", F32 | I64 | STRING}),
    .keys = LIST(Field,
                 {"cast_to", FIELD_CHOICE, .choices = WORDS("TO_FLOAT", "TO_STRING", "TO_INT64")},
                 {"map_form", FIELD_CHOICE, .choices = WORDS("DENSE", "SPARSE")},
                 {"max_map", FIELD_LONG, 1}),
    .check = cast_map,
};

static const Op category_mapper_op = {
    .name = "CategoryMapper",
    .domain = &onnx_ml_domain,
    .inputs = LIST(Operand, {"X", I64 | STRING}),
    .results = LIST(Operand, {"Y", I64 | STRING}),
    .keys = LIST(Field, {"cats_int64s", FIELD_LONGS}, {"cats_strings", FIELD_STRINGS},
                 {"default_int64", FIELD_LONG, -1}, {"default_string", FIELD_STRING}),
    .check = map_categories,
};

static const Op dict_vectorizer_op = {
    .name = "DictVectorizer",
    .domain = &onnx_ml_domain,
    .inputs = LIST(Operand, {"X", T, .containers = INT_MAP | STRING_MAP}),
    .results = y_row,
    .keys = LIST(Field, {"int64_vocabulary", FIELD_LONGS}, {"string_vocabulary", FIELD_STRINGS}),
    .types = LIST(TypeRow, {F32 | F64 | I64 | STRING}),
    .check = vectorize_dictionary,
};

static const Op feature_vectorizer_op = {
    .name = "FeatureVectorizer",
    .domain = &onnx_ml_domain,
    .inputs = LIST(Operand, {"X", T, .variadic = true}),
    .results = float_result,
    .keys = LIST(Field, {"inputdimensions", FIELD_LONGS}),
    .attrs = LIST(Attr, {"inputdimensions", AT_LEAST(0)}),
    .types = number_types,
    .check = vectorize_features,
};

static const Op imputer_op = {
    .name = "Imputer",
    .domain = &onnx_ml_domain,
    .inputs = x_row,
    .results = y_row,
    .keys =
        LIST(Field, {"imputed_value_floats", FIELD_FLOATS}, {"imputed_value_int64s", FIELD_LONGS},
             {"replaced_value_float", FIELD_FLOAT}, {"replaced_value_int64", FIELD_LONG}),
    .types = number_types,
    .check = impute,
};

static const Op label_encoder_op = {
    .name = "LabelEncoder",
    .domain = &onnx_ml_domain,
    .inputs = x_row,
    .results = LIST(Operand, {"Y", U}),
    .keys = LIST(
        Field, {"classes_strings", FIELD_STRINGS, .before = 2},
        {"keys_int64s", FIELD_LONGS, .since = 2}, {"keys_floats", FIELD_FLOATS, .since = 2},
        {"keys_strings", FIELD_STRINGS, .since = 2}, {"keys_tensor", FIELD_TENSOR, .since = 4},
        {"values_int64s", FIELD_LONGS, .since = 2}, {"values_floats", FIELD_FLOATS, .since = 2},
        {"values_strings", FIELD_STRINGS, .since = 2}, {"values_tensor", FIELD_TENSOR, .since = 4},
        {"default_int64", FIELD_LONG, -1}, {"default_float", FIELD_FLOAT, .since = 2},
        {"default_string", FIELD_STRING}, {"default_tensor", FIELD_TENSOR, .since = 4}),
    .types = LIST(TypeRow, {I64 | STRING, I64 | STRING}, {F32, F32, .since = 2},
                  {F64 | I16 | I32, F64 | I16 | I32, .since = 4}),
    .check = encode_labels,
};

static const Op normalizer_op = {
    .name = "Normalizer",
    .domain = &onnx_ml_domain,
    .inputs = features_row,
    .results = float_result,
    .keys = LIST(Field, {"norm", FIELD_CHOICE, .choices = WORDS("MAX", "L1", "L2")}),
    .check = same_shape,
};

static const Op one_hot_encoder_op = {
    .name = "OneHotEncoder",
    .domain = &onnx_ml_domain,
    .inputs = LIST(Operand, {"X", ML_NUMBERS | STRING}),
    .results = float_result,
    .keys = LIST(Field, {"cats_int64s", FIELD_LONGS}, {"cats_strings", FIELD_STRINGS},
                 {"zeros", FIELD_LONG, 1}),
    .check = encode_one_hot,
};

static const Op scaler_op = {
    .name = "Scaler",
    .domain = &onnx_ml_domain,
    .inputs = LIST(Operand, {"X", ML_NUMBERS}),
    .results = float_result,
    .keys = LIST(Field, {"offset", FIELD_FLOATS}, {"scale", FIELD_FLOATS}),
    .check = scale_features,
};

static const Op zip_map_op = {
    .name = "ZipMap",
    .domain = &onnx_ml_domain,
    .inputs = LIST(Operand, {"X", F32, .rank = BETWEEN(1, 2)}),
    .results = LIST(Operand, {"Z", F32, .containers = INT_MAPS | STRING_MAPS}),
    .keys =
        LIST(Field, {"classlabels_int64s", FIELD_LONGS}, {"classlabels_strings", FIELD_STRINGS}),
    .check = zip_map,
};

static const Op linear_classifier_op = {
    .name = "LinearClassifier",
    .domain = &onnx_ml_domain,
    .inputs = features_row,
    .results = classifier_results,
    .keys =
        LIST(Field, {"coefficients", FIELD_FLOATS, .required = true}, {"intercepts", FIELD_FLOATS},
             {"classlabels_ints", FIELD_LONGS}, {"classlabels_strings", FIELD_STRINGS},
             {"multi_class", FIELD_LONG}, POST_TRANSFORM),
    .check = classify_linearly,
};

static const Op linear_regressor_op = {
    .name = "LinearRegressor",
    .domain = &onnx_ml_domain,
    .inputs = features_row,
    .results = float_result,
    .keys = LIST(Field, {"coefficients", FIELD_FLOATS}, {"intercepts", FIELD_FLOATS},
                 {"targets", FIELD_LONG, 1}, POST_TRANSFORM),
    .attrs = LIST(Attr, {"targets", AT_LEAST(1)}),
    .check = regress_linearly,
};

static const Op svm_classifier_op = {
    .name = "SVMClassifier",
    .domain = &onnx_ml_domain,
    .inputs = features_row,
    .results = classifier_results,
    .keys = LIST(Field, SUPPORT_KEYS, {"vectors_per_class", FIELD_LONGS}, {"prob_a", FIELD_FLOATS},
                 {"prob_b", FIELD_FLOATS}, {"classlabels_ints", FIELD_LONGS},
                 {"classlabels_strings", FIELD_STRINGS}),
    .attrs = LIST(Attr, {"vectors_per_class", AT_LEAST(0)}),
    .check = classify_by_support,
};

static const Op svm_regressor_op = {
    .name = "SVMRegressor",
    .domain = &onnx_ml_domain,
    .inputs = features_row,
    .results = float_result,
    .keys = LIST(Field, SUPPORT_KEYS, {"n_supports", FIELD_LONG}, {"one_class", FIELD_LONG}),
    .attrs = LIST(Attr, {"n_supports", AT_LEAST(0)}),
    .check = regress_by_support,
};

const Op *const onnx_ml_ops[] = {&array_feature_extractor_op,
                                 &binarizer_op,
                                 &cast_map_op,
                                 &category_mapper_op,
                                 &dict_vectorizer_op,
                                 &feature_vectorizer_op,
                                 &imputer_op,
                                 &label_encoder_op,
                                 &normalizer_op,
                                 &one_hot_encoder_op,
                                 &scaler_op,
                                 &zip_map_op,
                                 &linear_classifier_op,
                                 &linear_regressor_op,
                                 &svm_classifier_op,
                                 &svm_regressor_op,
                                 NULL};
