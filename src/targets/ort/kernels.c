// What the CPU provider's kernels refuse or forgive, apart from their types.
#include "dialects/onnx/window.h"
#include "targets/ort/ort.h"

enum { NEAREST, LINEAR, CUBIC };

static void check_pool_pads(Check *c) {
  Ints kernel = attr_ints(c, "kernel_shape");
  Ints pads = attr_ints(c, "pads");
  for (int64_t i = 0; !failed(c) && kernel.count > 0 && i < pads.count; i++) {
    Dim pad = item(pads, i);
    Dim size = item(kernel, i % kernel.count);
    if (less(size, add(pad, number(1)))) {
      fail(c, "pad-size",
           SAY("{} is {}, expected less than {} ({})", name_of(pad), arg(pad), arg(size),
               name_of(size)));
    }
  }
}

static void check_dilated_padding(Check *c) {
  Dim padding = attr(c, "auto_pad");
  Ints dilations = attr_ints(c, "dilations");
  for (int64_t i = 0; is_same_padding(padding) && !failed(c) && i < dilations.count; i++) {
    Dim dilation = item(dilations, i);
    if (less(number(1), dilation)) {
      fail(c, "dilated-padding",
           SAY("{} is {}, expected 1 since auto_pad is {}", name_of(dilation), arg(dilation),
               arg(auto_pads[number_or(padding, 0)])));
    }
  }
}

// Only the batch may be empty.
static void expect_filled(Check *c, Shape x, int32_t first) {
  for (int32_t axis = first; axis < x.rank && !failed(c); axis++) {
    Dim holds = either_true(is_greater(dim(x, axis), number(0)), is_zero(dim(x, 0)));
    if (violated(c, "empty-image", holds)) {
      fail(c, "empty-image", SAY("{} is 0, expected at least 1", name_of(dim(x, axis))));
    }
  }
}

// The operator's function leaves a size unknown where the standard and the kernel differ.
static void check_last_window(Check *c) {
  Shape x = input(c, "X");
  bool rounds_up = !checked_op(c)->guest && has_attr(c, "ceil_mode") &&
                   is(attr(c, "ceil_mode"), 1) && is(attr(c, "auto_pad"), PAD_NOTSET);
  for (int32_t axis = 2; rounds_up && axis < x.rank && !failed(c); axis++) {
    if (known(dim(x, axis)) && !is_expressed(dim(tensor(c, "Y").shape, axis))) {
      fail(c, "dropped-window",
           SAY("{} is {}, so the last window starts in the padding; the loader counts it, and the "
               "kernel does not",
               name_of(dim(x, axis)), arg(dim(x, axis))));
      return;
    }
  }
}

static void check_pool(Check *c) {
  check_pool_pads(c);
  check_dilated_padding(c);
  expect_filled(c, input(c, "X"), 1);
  check_last_window(c);
}

static void check_global_pool(Check *c) { expect_filled(c, input(c, "X"), 1); }

static void check_filter(Check *c) {
  check_dilated_padding(c);
  expect_filled(c, tensor(c, "Y").shape, 2);
}

// The kernel crops a result to output_shape, but extends it by less than a stride only.
static void check_stated_result(Check *c) {
  Shape x = input(c, "X");
  for (int32_t axis = 2;
       is_set(length(attr_ints(c, "output_shape"))) && axis < x.rank && !failed(c); axis++) {
    Dim span =
        window_span(dim(input(c, "W"), axis), item_or(attr_ints(c, "dilations"), axis - 2, 1));
    Dim wanted =
        sub(dim(tensor(c, "Y").shape, axis), item_or(attr_ints(c, "output_padding"), axis - 2, 0));
    expect_at_least(c, "window", dim(x, axis),
                    window_positions(wanted, span, item_or(attr_ints(c, "strides"), axis - 2, 1)));
  }
}

static void check_searched_axis(Check *c) {
  Shape x = input_at(c, 0).shape;
  if (!failed(c)) {
    expect_at_least(c, "operand-shape", dim_at(x, attr(c, "axis")), number(1));
  }
}

// The standard lets a node leave these out.
static void expect_given(Check *c, const char *name) {
  if (!failed(c) && (!has_attr(c, name) || is(element_count(attr_tensor(c, name).shape), 0))) {
    fail(c, "unsupported-option", SAY("{} is left out, but the kernel needs it", arg(name)));
  }
}

static void check_pattern(Check *c) { expect_given(c, "pattern"); }
static void check_intercepts(Check *c) { expect_given(c, "intercepts"); }
static void check_coefficients(Check *c) { expect_given(c, "coefficients"); }
static void check_targets(Check *c) { expect_given(c, "n_targets"); }

static void check_support_vectors(Check *c) {
  expect_given(c, "rho");
  expect_given(c, "kernel_params");
}

static void check_recurrent(Check *c) {
  if (!failed(c) && is_set(attr(c, "layout"))) {
    fail(c, "unsupported-option", SAY("{} is 1, expected 0", name_of(attr(c, "layout"))));
  }
  expect_given(c, "hidden_size");
}

// GRU and LSTM take any letter case.
static void check_rnn(Check *c) {
  check_recurrent(c);
  for (int64_t i = 0; i < number_or(length(attr_ints(c, "activations")), 0) && !failed(c); i++) {
    Text name = attr_text_at(c, "activations", i);
    if (name.chars && !text_is_one_of(name, activation_names)) {
      fail(c, "unsupported-option",
           SAY("activations has {}, which is in the wrong letter case", arg(name)));
    }
  }
}

// The standard allows one for each row or channel.
static void expect_per_tensor(Check *c, const char *const *names) {
  for (; *names && !failed(c); names++) {
    expect_single(c, tensor(c, *names));
  }
}

static void check_integer_convolution(Check *c) {
  check_filter(c);
  expect_per_tensor(c, WORDS("w_zero_point"));
}

static void check_integer_product(Check *c) { expect_per_tensor(c, WORDS("a_zero_point")); }

static void check_quantized_product(Check *c) {
  expect_per_tensor(c, WORDS("a_scale", "a_zero_point", "y_scale", "y_zero_point"));
}

static void check_saturation(Check *c) {
  TypeSet to = result_at(c, 0).type;
  if (!failed(c) && is(attr(c, "saturate"), 0) &&
      (to & ~(FLOAT8S | F8E8M0 | input_at(c, 0).type))) {
    fail(c, "unsupported-option",
         SAY("saturate is 0, which needs a float of 8 bits and not {}", types(to)));
  }
}

static void check_clip(Check *c) {
  Tensor x = tensor(c, "X");
  // With no kernel for the type, a function body applies the bounds.
  bool has_bound = tensor(c, "min").present || tensor(c, "max").present;
  if (!failed(c) && has_bound && (x.type & (BF16 | I16 | U16))) {
    fail(c, "unsupported-type",
         SAY("{} is {}, for which the CPU provider cannot apply a bound", arg(x), types(x.type)));
  } else if (!failed(c) && attr_real(c, "min") > attr_real(c, "max")) {
    fail(c, "unsupported-option", SAY("min is {}, expected at most max", arg(attr_real(c, "min"))));
  }
}

static void check_scatter(Check *c) {
  enum { ADD = 1, MUL };
  Tensor data = tensor(c, "data");
  Dim reduction = attr(c, "reduction");
  bool lacks_f16 =
      is_between(reduction, ADD, MUL) || text_is(checked_node(c)->opcode->name, "ScatterND");
  if (!failed(c) && is_set(reduction) && (data.type & (lacks_f16 ? F16 | BF16 : BF16))) {
    fail(c, "unsupported-type",
         SAY("{} is {}, for which the kernel lacks this reduction", arg(data), types(data.type)));
  }
}

// These kernels count their inputs, and so take an empty name for one.
static void expect_left_off(Check *c, const char *name, uint32_t position) {
  if (!failed(c) && input_count(c) > position && !input_at(c, position).present) {
    fail(c, "empty-input", SAY("{} is an empty name, expected it to be left off", arg(name)));
  }
}

static void check_squeeze(Check *c) { expect_left_off(c, "axes", 1); }
static void check_transform(Check *c) { expect_left_off(c, "axis", 2); }
static void check_bias(Check *c) { expect_left_off(c, "B", 2); }

static void check_unpool(Check *c) {
  check_pool_pads(c);
  expect_left_off(c, "output_shape", 2);
}

static void check_pad(Check *c) {
  enum { REFLECT = 1 };
  Tensor axes = tensor(c, "axes");
  if (!failed(c) && axes.type == I32 && is_stored(c, axes)) {
    fail(c, "unsupported-type", SAY("{} is a constant of i32, expected i64", arg(axes)));
  }
  Shape x = input(c, "data");
  Ints pads = is(attr(c, "mode"), REFLECT) ? attr_or_input(c, "pads") : unknown_ints();
  for (int64_t i = 0; pads.count > 1 && i < pads.count && !failed(c); i++) {
    int64_t entry = i % (pads.count / 2);
    Dim axis = axes.present ? item(ints(c, axes), entry) : number(entry);
    Dim cut = minimum(item(pads, (i + pads.count / 2) % pads.count), number(0));
    Dim most = maximum(sub(add(dim_at(x, axis), cut), number(1)), number(0));
    expect_at_most(c, "pad-size", item(pads, i), most);
  }
}

// No kernel takes two types, and the function's body multiplies one by the other.
static void expect_one_type(Check *c, const char *name, const char *like) {
  Tensor t = tensor(c, name);
  Tensor first = tensor(c, like);
  if (!failed(c) && t.type && first.type && t.type != first.type) {
    fail(
        c, "unsupported-type",
        SAY("{} is {}, expected {} like {}", arg(t), types(t.type), types(first.type), arg(first)));
  }
}

static void check_rms_normalization(Check *c) { expect_one_type(c, "scale", "X"); }

// The casts that stand in for a kernel do not exist in the form that opset 1 has.
static void check_early_half(Check *c) {
  Tensor x = input_at(c, 0);
  if (!failed(c) && x.type == F16 && opset(c) < FIRST_NUMBERED_CAST) {
    fail(c, "unsupported-type",
         SAY("{} is f16, which needs opset {}", arg(x), arg(FIRST_NUMBERED_CAST)));
  }
}

// The operator's body hides a key by adding minus infinity, which it casts to the mask's type. That
// gives 0 in a narrow or an unsigned one, and in a wide one two of them add up to 0.
static void expect_mask_to_hide(Check *c, bool has_window) {
  Tensor mask = tensor(c, "attn_mask");
  int hiders = is_set(attr(c, "is_causal")) + tensor(c, "nonpad_kv_seqlen").present + has_window;
  if ((mask.type & INTEGER_TYPES) && hiders >= (mask.type & (I32 | I64) ? 2 : 1) && !failed(c)) {
    fail(c, "integer-mask",
         SAY("{} is {}, so the keys that the node should hide stay visible", arg(mask),
             types(mask.type)));
  }
}

static void check_attention(Check *c) {
  enum { FIRST_INLINED_OPSET = 25 };
  expect_one_type(c, "V", "Q");
  expect_mask_to_hide(c, opset(c) >= FIRST_INLINED_OPSET && has_attr(c, "left_window_size"));
  if (opset(c) >= FIRST_INLINED_OPSET || tensor(c, "Q").type == F64) {
    return;
  }
  expect_between(c, "unsupported-rank", rank(input(c, "attn_mask")), number(2), number(4));
  expect_equal(c, "broadcast", dim(input(c, "attn_mask"), -2), dim(input(c, "Q"), -2));
  expect_positive(c, "unsupported-option", "scale");
  if (!failed(c) && tensor(c, "past_key").present &&
      !(tensor(c, "present_key").present && tensor(c, "present_value").present)) {
    fail(c, "unsupported-option",
         SAY("the node has past_key, but not both present_key and present_value"));
  }
}

static void check_response_normalization(Check *c) {
  Dim size = attr(c, "size");
  if (!failed(c) && is(modulo(size, number(2)), 0)) {
    fail(c, "unsupported-option", SAY("{} is {}, expected an odd one", name_of(size), arg(size)));
  }
  expect_positive(c, "unsupported-option", "alpha");
  expect_positive(c, "unsupported-option", "beta");
}

static bool may_keep_axis(Check *c, int64_t axis) {
  Shape from = input(c, "X");
  Shape to = tensor(c, "Y").shape;
  Tensor scales = tensor(c, "scales");
  if (!has_attr(c, "axes") && is(element_count(scales.shape), from.rank)) {
    double scale = real_item(c, scales, axis);
    return !real_known(scale) || !reals_differ(scale, 1);
  }
  return !differ(dim(from, axis), dim(to, axis));
}

static bool interpolates_axes(Check *c, int32_t axes, bool is_cubic) {
  enum { PLANE = 2, VOLUME, IMAGES, VOLUMES };
  if (axes == IMAGES) {
    return may_keep_axis(c, 0) && (may_keep_axis(c, 1) || may_keep_axis(c, IMAGES - 1));
  }
  if (axes == VOLUMES) {
    return !is_cubic && may_keep_axis(c, 0) && may_keep_axis(c, 1);
  }
  return axes == PLANE || (axes == VOLUME && !is_cubic);
}

static void check_resize(Check *c) {
  Dim mode = attr(c, "mode");
  Dim antialias = attr(c, "antialias");
  Dim excludes = attr(c, "exclude_outside");
  Shape x = input(c, "X");
  if (failed(c) || !known(mode)) {
    return;
  }
  if (is(mode, NEAREST) && is_set(antialias)) {
    fail(c, "unsupported-option",
         SAY("{} is set, which needs the mode linear or cubic", name_of(antialias)));
  } else if (is_set(excludes) && !is(mode, CUBIC) && (is(mode, NEAREST) || is(antialias, 0))) {
    fail(c, "unsupported-option",
         SAY("{} is set, which needs the mode cubic, or linear with antialias", name_of(excludes)));
  } else if (!is(mode, NEAREST) && ranked(x) && !shapes_identical(x, tensor(c, "Y").shape) &&
             !interpolates_axes(c, x.rank, is(mode, CUBIC))) {
    fail(c, "interpolated-axes",
         SAY("{} is {}, which the kernel cannot interpolate to {}", owner_of(x), arg(x),
             arg(tensor(c, "Y").shape)));
  }
}

static void check_sampling(Check *c) {
  enum { IMAGE_RANK = 4 };
  if (!failed(c) && is(attr(c, "mode"), CUBIC)) {
    expect_equal(c, "unsupported-rank", rank(input(c, "X")), number(IMAGE_RANK));
  }
}

static void check_blocks(Check *c) {
  Shape scale = input_at(c, 1).shape;
  if (!failed(c) && is_set(attr(c, "block_size")) && scale.rank <= 1 &&
      is(element_count(scale), 1)) {
    fail(c, "unsupported-option",
         SAY("block_size is set, but {} has one element", owner_of(scale)));
  }
}

static void check_quantization(Check *c) {
  check_blocks(c);
  TypeSet precision = attr_type(c, "precision");
  if (!failed(c) && (precision & ~(F32 | F16))) {
    fail(c, "unsupported-option",
         SAY("precision is {}, expected {}", types(precision), types(F32 | F16)));
  }
}

static void check_constant(Check *c) {
  const Node *node = checked_node(c);
  uint32_t given = all_attributes(node) & ~node->omitted;
  if ((given & (given - 1)) == 0) {
    run_operator_function(c);
  } else {
    value_attribute(c, "spare-value");
  }
}

static const Operand pooled_ranks[] = {{"X", .rank = BETWEEN(3, 5)}, {0}};
static const Operand single_precision[] = {{"X", F32 | F16}, {0}};
static const Operand real_input[] = {{"input", ANY_TYPE & ~(C64 | C128)}, {0}};
// A pool runs, but pads as if it had no dilations. If its window never fits, its result is empty.
static const Override lenient_pools[] = {
    {"dilated-padding", .severity = WARNING}, {"window", .severity = WARNING}, {0}};
static const Override lenient_padding[] = {{"dilated-padding", .severity = WARNING}, {0}};
static const Override spare_attributes[] = {{"attr-unknown", .severity = WARNING}, {0}};
// The kernel is registered for the type, and then fails.
static const Override fails_late[] = {{"unsupported-type", REFUSED}, {0}};

const Kernel ort_kernel_limits[] = {
    {"MaxPool", .demands = pooled_ranks, .overrides = lenient_pools, .check = check_pool},
    {"AveragePool", .demands = pooled_ranks, .overrides = lenient_pools, .check = check_pool},
    {"LpPool", .demands = pooled_ranks, .overrides = lenient_pools, .check = check_pool},
    {"MaxUnpool", .demands = pooled_ranks, .check = check_unpool},
    {"GlobalAveragePool", .demands = pooled_ranks, .check = check_global_pool},
    {"GlobalLpPool", .demands = pooled_ranks, .check = check_global_pool},
    {"GlobalMaxPool", .demands = pooled_ranks, .check = check_global_pool},
    {"Conv", .check = check_filter},
    {"com.microsoft.FusedConv", .check = check_filter},
    {"com.microsoft.QLinearConv", .check = check_dilated_padding},
    {"com.microsoft.nchwc.Conv", .check = check_filter},
    {"com.microsoft.NhwcMaxPool", .overrides = lenient_pools, .check = check_pool},
    {"com.microsoft.nchwc.MaxPool", .overrides = lenient_padding, .check = check_pool},
    {"com.microsoft.nchwc.AveragePool", .overrides = lenient_pools, .check = check_pool},
    {"com.microsoft.MaxpoolWithMask", .overrides = lenient_pools, .check = check_pool_pads},
    {"com.microsoft.QLinearAveragePool", .check = check_pool_pads},
    {"SimplifiedLayerNormalization", .overrides = spare_attributes},
    {"Affine", .overrides = spare_attributes},
    {"Crop", .overrides = spare_attributes},
    {"DynamicSlice", .overrides = spare_attributes},
    {"ImageScaler", .overrides = spare_attributes},
    {"ParametricSoftplus", .overrides = spare_attributes},
    {"Scale", .overrides = spare_attributes},
    {"ScaledTanh", .overrides = spare_attributes},
    {"com.microsoft.AttnLSTM", .demands = single_precision, .overrides = fails_late},
    {"com.microsoft.UnfoldTensor", .demands = LIST(Operand, {"input", F32 | F64 | I32 | I64}),
     .overrides = fails_late},
    {"Concat", .rules = ort_concat_rules, .check = ort_check_concat, .replaces_function = true},
    {"ConvTranspose", .check = check_stated_result},
    {"ArgMax", .check = check_searched_axis},
    {"ArgMin", .check = check_searched_axis},
    {"ConvInteger", .check = check_integer_convolution},
    {"QLinearConv", .check = check_filter},
    {"RNN", .check = check_rnn},
    {"GRU", .demands = single_precision, .overrides = fails_late, .check = check_recurrent},
    {"LSTM", .demands = single_precision, .overrides = fails_late, .check = check_recurrent},
    {"LRN", .demands = LIST(Operand, {"X", .rank = EXACTLY(4)}),
     .check = check_response_normalization},
    {"Resize", .check = check_resize},
    {"GridSample", .demands = LIST(Operand, {"X", .rank = BETWEEN(4, 5)}), .check = check_sampling},
    {"QuantizeLinear", .check = check_quantization},
    {"DequantizeLinear", .check = check_blocks},
    {"MatMulInteger", .check = check_integer_product},
    {"QLinearMatMul", .check = check_quantized_product},
    {"Cast", .check = check_saturation},
    {"CastLike", .check = check_saturation},
    {"Clip", .check = check_clip},
    {"Squeeze", .demands = LIST(Operand, {"axes", .rank = EXACTLY(1)}), .check = check_squeeze},
    {"Pad",
     .overrides = LIST(Override, {"pad-size", REFUSED_AT_INVOKE, .help = "pad in several steps"}),
     .check = check_pad},
    {"DFT", .check = check_transform},
    {"ScatterElements", .overrides = fails_late, .check = check_scatter},
    {"ScatterND", .overrides = fails_late, .check = check_scatter},
    {"RegexFullMatch", .check = check_pattern},
    {"LinearClassifier", .check = check_intercepts},
    {"LinearRegressor", .check = check_coefficients},
    {"SVMClassifier", .check = check_support_vectors},
    {"SVMRegressor", .check = check_support_vectors},
    {"TreeEnsembleRegressor", .check = check_targets},
    // Their function bodies hold only for these types.
    {"Attention", .demands = LIST(Operand, {"Q", FLOATS}, {"V", FLOATS}),
     .rules = LIST(Rule, {"integer-mask",
                          "A mask of integers does not come with is_causal, a window or "
                          "nonpad_kv_seqlen, which the runtime then ignores.",
                          WRONG_RESULTS, WARNING, .help = "cast the mask to the type of Q"}),
     .check = check_attention},
    {"CausalConvWithState", .demands = LIST(Operand, {"input", FLOATS})},
    {"CenterCropPad",
     .demands = LIST(Operand, {"input_data", FLOATS | WIDE_INTS | I8 | U8 | BOOL}, {"shape", I64})},
    {"MeanVarianceNormalization", .demands = LIST(Operand, {"X", F32})},
    {"ReduceLogSum", .demands = LIST(Operand, {"data", ANY_TYPE & ~(U32 | U64)})},
    {"Softplus", .check = check_early_half},
    {"Softsign", .check = check_early_half},
    {"DepthToSpace", .demands = real_input},
    {"SpaceToDepth", .demands = real_input},
    {"RMSNormalization", .demands = LIST(Operand, {"X", FLOATS}), .check = check_rms_normalization},
    {"SoftmaxCrossEntropyLoss", .demands = LIST(Operand, {"input", FLOATS})},
    {"RotaryEmbedding", .demands = LIST(Operand, {"X", FLOATS})},
    {"LayerNormalization", .overrides = spare_attributes, .check = check_bias},
    // The loader makes an initializer of the first attribute, without asking the schema.
    {"Constant",
     .overrides = LIST(Override, {"attr-type", .severity = WARNING}, {"type", .severity = WARNING},
                       {"result-type", .severity = WARNING}),
     .rules =
         LIST(Rule, {"spare-value", "One attribute gives the value. The runtime takes the first.",
                     .severity = WARNING, .help = "keep the one that is meant"}),
     .check = check_constant, .replaces_function = true},
    {0},
};
