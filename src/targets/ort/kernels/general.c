// What the CPU provider's kernels of no special family refuse or forgive, apart from their types.
#include "targets/ort/optimizer/optimizer.h"
#include "targets/ort/ort.h"

static void check_searched_axis(Check *c) {
  Shape x = input_at(c, 0).shape;
  if (!failed(c)) {
    expect_at_least(c, "operand-shape", dim_at(x, attr(c, "axis")), number(1));
  }
}

void expect_filled_attr(Check *c, const char *name) {
  if (!failed(c) && (!has_attr(c, name) || is(element_count(attr_tensor(c, name).shape), 0))) {
    fail(c, "unsupported-option", SAY("{} is left out, but the kernel needs it", arg(name)));
  }
}

static void check_pattern(Check *c) { expect_filled_attr(c, "pattern"); }

static void check_recurrent(Check *c) {
  if (!failed(c) && is_set(attr(c, "layout"))) {
    fail(c, "unsupported-option", SAY("{} is 1, expected 0", name_of(attr(c, "layout"))));
  }
  expect_filled_attr(c, "hidden_size");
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
  TypeSet lacking = BF16 | (lacks_f16 ? F16 : 0) | (is(reduction, ADD) ? 0 : STRING) |
                    (is_between(reduction, ADD, MUL) ? 0 : BOOL);
  if (!failed(c) && is_set(reduction) && (data.type & lacking)) {
    fail(c, "unsupported-type",
         SAY("{} is {}, for which the kernel lacks this reduction", arg(data), types(data.type)));
  }
}

void expect_left_off(Check *c, const char *name, uint32_t position) {
  if (!failed(c) && input_count(c) > position && !input_at(c, position).present) {
    fail(c, "empty-input", SAY("{} is an empty name, expected it to be left off", arg(name)));
  }
}

static void check_squeeze(Check *c) {
  Dim axes = rank(input(c, "axes"));
  expect_left_off(c, "axes", 1);
  if (is(axes, 0) && !failed(c)) {
    expect_equal(c, "unsupported-rank", axes, number(1));
  }
}

static void check_transform(Check *c) { expect_left_off(c, "axis", 2); }

static void check_layer_normalization(Check *c) {
  expect_left_off(c, "B", 2);
  Shape x = input(c, "X");
  Dim count = element_count(dims_from(x, from_front(attr(c, "axis"), rank(x))));
  if (!failed(c) && ort_is_newest(checker_of(c)) &&
      violated(c, "operand-shape", is_not_equal(count, number(0)))) {
    fail(c, "operand-shape",
         SAY("{} is {}, which leaves nothing to normalize", owner_of(x), arg(x)));
  }
}

static void check_frames(Check *c) {
  if (!failed(c) && !tensor(c, "window").present && !tensor(c, "frame_length").present) {
    fail(c, "unsupported-option", SAY("the node has neither window nor frame_length"));
  }
}

static void expect_edge_in_spectrum(Check *c, const char *name) {
  Dim points = item(ints(c, tensor(c, "dft_length")), 0);
  double rate = real_item(c, tensor(c, "sample_rate"), 0);
  double hertz = real_item(c, tensor(c, name), 0);
  double bin = (real_of(points) + 1) * hertz / rate;
  if (!failed(c) && (bin < 0 || bin >= real_of(real_spectrum_bins(points)))) {
    fail(c, "value",
         SAY("{} is {}, which lies outside the {} bins of the spectrum", arg(name), arg(hertz),
             arg(real_spectrum_bins(points))));
  }
}

static void check_mel_edges(Check *c) {
  expect_edge_in_spectrum(c, "lower_edge_hertz");
  expect_edge_in_spectrum(c, "upper_edge_hertz");
}

static void check_grid_size(Check *c) {
  Ints sizes = ints(c, tensor(c, "size"));
  for (int64_t axis = 2; axis < sizes.count && !failed(c) && ort_is_newest(checker_of(c)); axis++) {
    expect_at_least(c, "value", item(sizes, axis), number(1));
  }
}

static void check_pad(Check *c) {
  enum { CONSTANT_MODE, REFLECT };
  Tensor axes = tensor(c, "axes");
  if (!failed(c) && axes.type == I32 && is_stored(c, axes)) {
    fail(c, "unsupported-type", SAY("{} is a constant of i32, expected i64", arg(axes)));
  }
  Shape x = input(c, "data");
  Dim mode = attr(c, "mode");
  Ints pads = differ(mode, number(CONSTANT_MODE)) ? attr_or_input(c, "pads") : unknown_ints();
  for (int64_t i = 0; pads.count > 1 && i < pads.count && !failed(c); i++) {
    int64_t entry = i % (pads.count / 2);
    Dim axis = axes.present ? item(ints(c, axes), entry) : number(entry);
    Dim cut = minimum(item(pads, (i + pads.count / 2) % pads.count), number(0));
    Dim left = add(dim_at(x, axis), cut);
    if (is(mode, REFLECT)) {
      expect_at_most(c, "pad-size", item(pads, i), maximum(sub(left, number(1)), number(0)));
    }
    if (number_or(item(pads, i), 0) < 0 && !failed(c) && ort_is_newest(checker_of(c)) &&
        violated(c, "operand-shape",
                 either_true(is_zero(element_count(x)),
                             is_not_equal(add(left, item(pads, i)), number(0))))) {
      fail(c, "operand-shape",
           SAY("pads removes all of {}, which the kernel takes only in the mode constant",
               name_of(dim_at(x, axis))));
    }
  }
}

void expect_one_type(Check *c, const char *name, const char *like) {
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

static void expect_empty_axes_kept(Check *c) {
  Shape x = input(c, "X");
  for (int32_t axis = 0; axis < x.rank && !failed(c); axis++) {
    Dim size = dim(tensor(c, "Y").shape, axis);
    if (number_or(size, 0) > 0 &&
        violated(c, "operand-shape", is_not_equal(dim(x, axis), number(0)))) {
      fail(c, "operand-shape",
           SAY("{} is 0, so there is nothing to resize to {}", name_of(dim(x, axis)), arg(size)));
    }
  }
}

// Only the code for antialiasing, and that for channels that come last, takes integers.
static bool has_float_only_cubic(Check *c) {
  Shape x = input(c, "X");
  Shape y = tensor(c, "Y").shape;
  bool has_channels_first = x.rank == 2 || (may_keep_axis(c, 1) && equal(dim(x, 1), dim(y, 1)));
  return is(attr(c, "mode"), CUBIC) && is(attr(c, "antialias"), 0) && has_channels_first &&
         shapes_differ(x, y);
}

static void check_resize(Check *c) {
  expect_empty_axes_kept(c);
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
  } else if ((tensor(c, "X").type & INTEGER_TYPES) && has_float_only_cubic(c)) {
    fail(c, "unsupported-type",
         SAY("{} is {}, for which the mode cubic needs antialias", owner_of(x),
             types(tensor(c, "X").type)));
  }
}

static void check_sampling(Check *c) {
  enum { IMAGE_RANK = 4 };
  if (!failed(c) && is(attr(c, "mode"), CUBIC)) {
    expect_equal(c, "unsupported-rank", rank(input(c, "X")), number(IMAGE_RANK));
  }
  Shape x = input(c, "X");
  Dim has_pixels = is_not_equal(elements_after(x, number(1)), number(0));
  if (!failed(c) && violated(c, "operand-shape", has_pixels)) {
    fail(c, "operand-shape", SAY("{} is {}, which has no pixel to sample", owner_of(x), arg(x)));
  }
}

static void check_unique_slices(Check *c) {
  Shape x = input(c, "X");
  Dim axis = has_attr(c, "axis") && !failed(c) ? from_front(attr(c, "axis"), rank(x)) : unknown();
  Dim slices = element_count(dims_before(x, add(axis, number(1))));
  if (known(axis) &&
      violated(c, "empty-slices",
               either_true(is_zero(slices), is_not_equal(elements_after(x, axis), number(0))))) {
    fail(c, "empty-slices", SAY("{} is {}, which is empty after the axis", owner_of(x), arg(x)));
  }
}

// The loader follows the checker, which takes any number but 0 for set. The kernel takes only 1.
static void check_reduction(Check *c) {
  Dim keeps = attr(c, "keepdims");
  if (known(keeps) && !is_between(keeps, 0, 1) && !failed(c)) {
    fail(c, "disputed-flag",
         SAY("{} is {}, which the kernel takes for 0, and the optimizer for 1", name_of(keeps),
             arg(keeps)));
  }
  Dim flag = attr(c, "noop_with_empty_axes");
  if (failed(c) || !known(flag) || is_between(flag, 0, 1) ||
      !is(length(attr_or_input(c, "axes")), 0)) {
    return;
  }
  fail(c, "disputed-flag",
       SAY("{} is {}, so the loader plans to reduce no axis, and the kernel reduces all",
           name_of(flag), arg(flag)));
  AxisSet all = {UINT32_MAX, .known = true};
  infer(c, "reduced",
        is(attr(c, "keepdims"), 1) ? with_axes_collapsed(c, input(c, "data"), all)
                                   : scalar_shape());
}

static void check_extremum(Check *c) {
  check_reduction(c);
  Tensor data = tensor(c, "data");
  Dim is_defined = either_true(is_not_equal(element_count(data.shape), number(0)),
                               is_zero(element_count(tensor(c, "reduced").shape)));
  if (data.type == BOOL && !failed(c) && violated(c, "operand-shape", is_defined)) {
    fail(c, "operand-shape",
         SAY("{} is {}, and the kernel reduces no empty set of bool", arg(data), arg(data.shape)));
  }
}

// Once the optimizer has folded all three, the loader takes only scalars.
static void check_range_inputs(Check *c) {
  bool is_folded = !follows_input_sizes(c);
  for (uint32_t i = 0; i < input_count(c); i++) {
    is_folded &= real_known(real_item(c, input_at(c, i), 0));
  }
  for (uint32_t i = 0; is_folded && i < input_count(c) && !failed(c); i++) {
    if (input_at(c, i).shape.rank > 0 && ort_optimizes(c)) {
      expect_scalar(c, input_at(c, i));
    }
  }
}

static void check_probabilities(Check *c) {
  Shape x = input_at(c, 0).shape;
  for (int32_t axis = 0; axis < x.rank && !failed(c); axis++) {
    expect_at_least(c, "operand-shape", dim(x, axis), number(1));
  }
}

static void check_normal_numbers(Check *c) {
  if (!failed(c) && ort_is_newest(checker_of(c))) {
    expect_positive(c, "unsupported-option", "scale");
  }
}

static void check_uniform_numbers(Check *c) {
  if (!failed(c) && attr_real(c, "low") > attr_real(c, "high") && ort_is_newest(checker_of(c))) {
    fail(c, "unsupported-option",
         SAY("low is {}, expected at most high", arg(attr_real(c, "low"))));
  }
}

// The standard ignores keepdims if there is a split, but the kernel drops the axis of each part.
static void check_sequence_split(Check *c) {
  Tensor split = tensor(c, "split");
  Dim size = dim_at(input(c, "input"), attr(c, "axis"));
  if (failed(c) || split.shape.rank != 0 || !is(attr(c, "keepdims"), 0)) {
    return;
  }
  if (violated(c, "unsupported-option",
               is_at_most(minimum(size, item(ints(c, split), 0)), number(1)))) {
    fail(c, "unsupported-option",
         SAY("keepdims is 0, but {} makes parts of more than 1", arg(split)));
  }
}

// Exporters have cleared spatial by mistake, and the kernel believes it.
static void check_spatial_statistics(Check *c) {
  Dim spatial = attr(c, "spatial");
  if (!failed(c) && has_attr(c, "spatial") && differ(spatial, number(1)) &&
      input(c, "X").rank > 2 && input(c, "scale").rank == 1) {
    fail(c, "unsupported-option",
         SAY("{} is {}, expected 1 since scale has one number for each channel", name_of(spatial),
             arg(spatial)));
  }
}

static void check_normalized_axes(Check *c) {
  if (!failed(c) && !checked_op(c)->guest && has_attr(c, "axes")) {
    expect_at_least(c, "unsupported-option", length(attr_ints(c, "axes")), number(1));
  }
}

// The operator's body computes in this type.
static void check_stash_type(Check *c) {
  TypeSet type = attr_type(c, "stash_type");
  if (!failed(c) && known(attr(c, "stash_type")) && !(type & FLOATS)) {
    fail(c, "unsupported-option", SAY("stash_type is none of {}", types(FLOATS)));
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

static const Operand single_precision[] = {{"X", F32 | F16}, {0}};
static const Operand real_input[] = {{"input", ANY_TYPE & ~(C64 | C128)}, {0}};
static const Override spare_attributes[] = {{"attr-unknown", .severity = WARNING}, {0}};
// The kernel is registered for the type, and then fails.
static const Override fails_late[] = {{"unsupported-type", REFUSED}, {0}};
static const Override late_option[] = {{"unsupported-option", REFUSED_AT_INVOKE}, {0}};
static const Override fatal_option[] = {{"unsupported-option", CRASHES}, {0}};

const Kernel ort_kernel_limits[] = {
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
    {"ArgMax", .check = check_searched_axis},
    {"ArgMin", .check = check_searched_axis},
    {"RNN", .check = check_rnn},
    {"GRU", .demands = single_precision, .overrides = fails_late, .check = check_recurrent},
    {"LSTM", .demands = single_precision, .overrides = fails_late, .check = check_recurrent},
    {"LRN", .demands = LIST(Operand, {"X", .rank = EXACTLY(4)}),
     .check = check_response_normalization},
    {"Resize", .overrides = fails_late, .check = check_resize},
    {"GridSample", .demands = LIST(Operand, {"X", .rank = BETWEEN(4, 5)}), .check = check_sampling},
    {"Cast", .check = check_saturation},
    {"CastLike", .check = check_saturation},
    {"Clip", .demands = LIST(Operand, {"min", .rank = AT_MOST(1)}, {"max", .rank = AT_MOST(1)}),
     .check = check_clip},
    {"Squeeze", .check = check_squeeze},
    {"Pad",
     .overrides = LIST(Override, {"pad-size", REFUSED_AT_INVOKE, .help = "pad in several steps"}),
     .check = check_pad},
    {"DFT", .check = check_transform},
    {"STFT", .overrides = late_option, .check = check_frames},
    {"MelWeightMatrix", .check = check_mel_edges},
    {"AffineGrid", .check = check_grid_size},
    {"ScatterElements", .overrides = fails_late, .check = check_scatter},
    {"ScatterND", .overrides = fails_late, .check = check_scatter},
    {"ReduceL1", .check = check_reduction},
    {"ReduceL2", .check = check_reduction},
    {"ReduceLogSumExp", .check = check_reduction},
    {"ReduceMax", .check = check_extremum},
    {"ReduceMean", .check = check_reduction},
    {"ReduceMin", .check = check_extremum},
    {"ReduceProd", .check = check_reduction},
    {"ReduceSum", .check = check_reduction},
    {"ReduceSumSquare", .check = check_reduction},
    {"Range", .check = check_range_inputs},
    {"Multinomial", .check = check_probabilities},
    {"RandomNormal", .overrides = fatal_option, .check = check_normal_numbers},
    {"RandomNormalLike", .overrides = fatal_option, .check = check_normal_numbers},
    {"RandomUniform", .overrides = fatal_option, .check = check_uniform_numbers},
    {"RandomUniformLike", .overrides = fatal_option, .check = check_uniform_numbers},
    // An empty result is no fault to the kernel.
    {"RoiAlign", .attrs = LIST(Attr, {"output_height", AT_LEAST(0)}, {"output_width", AT_LEAST(0)},
                               {"sampling_ratio", AT_LEAST(0)})},
    {"SplitToSequence", .overrides = late_option, .check = check_sequence_split},
    {"Unique",
     .rules = LIST(Rule, {"empty-slices", "No size after the axis is the first that is 0.", CRASHES,
                          .help = "check the slices and crops before this node"}),
     .check = check_unique_slices},
    {"RegexFullMatch", .check = check_pattern},
    // Their function bodies hold only for these types.
    {"CausalConvWithState", .demands = LIST(Operand, {"input", FLOATS})},
    {"CenterCropPad",
     .demands = LIST(Operand, {"input_data", FLOATS | WIDE_INTS | I8 | U8 | BOOL}, {"shape", I64})},
    {"MeanVarianceNormalization", .demands = LIST(Operand, {"X", F32}), .overrides = late_option,
     .check = check_normalized_axes},
    {"BatchNormalization",
     .overrides =
         LIST(Override, {"unsupported-option", REFUSED_AT_INVOKE, .help = "remove spatial"}),
     .check = check_spatial_statistics},
    {"GroupNormalization", .check = check_stash_type},
    {"ReduceLogSum", .demands = LIST(Operand, {"data", ANY_TYPE & ~(U32 | U64)}),
     .check = check_reduction},
    {"Softplus", .check = check_early_half},
    {"Softsign", .check = check_early_half},
    {"DepthToSpace", .demands = real_input},
    {"SpaceToDepth", .demands = real_input},
    {"RMSNormalization", .demands = LIST(Operand, {"X", FLOATS}), .check = check_rms_normalization},
    {"SoftmaxCrossEntropyLoss", .demands = LIST(Operand, {"input", FLOATS})},
    {"LayerNormalization", .check = check_layer_normalization},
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
