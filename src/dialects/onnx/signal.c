// Fourier transforms and their windows.
#include "dialects/onnx/ops.h"

static Dim positive_input(Check *c, const char *name, Dim absent) {
  return tensor(c, name).present
             ? expect_at_least(c, "value", scalar_input(c, name, absent), number(1))
             : absent;
}

// The last axis holds a real number, or the two parts of a complex one.
static void expect_parts_of_number(Check *c, Shape x, int64_t least, int64_t most) {
  expect_between(c, "operand-shape", dim(x, -1), number(least), number(most));
}

static void fourier_transform(Check *c) {
  enum { FIRST_AXIS_INPUT = 20 };
  Shape x = input(c, "input");
  Dim given = opset(c) < FIRST_AXIS_INPUT ? attr(c, "axis") : scalar_input(c, "axis", number(-2));
  expect_scalars_if_stored(c, WORDS("axis"));
  Dim axis = expect_axis(c, given, rank(x));
  if (known(axis) && equal(add(axis, number(1)), rank(x))) {
    fail(c, "axis",
         SAY("{} is {}, the axis of the real and imaginary parts", name_of(given), arg(given)));
    return;
  }
  Dim one_sided = attr(c, "onesided");
  Dim inverse = attr(c, "inverse");
  if (!known(one_sided) || !known(inverse)) {
    return;
  }
  bool to_real = is_set(one_sided) && is_set(inverse);
  bool from_real = is_set(one_sided) && !to_real;
  expect_parts_of_number(c, x, to_real ? 2 : 1, from_real ? 1 : 2);
  Dim size = dim_at(x, axis);
  Dim points =
      positive_input(c, "dft_length", to_real ? mul(sub(size, number(1)), number(2)) : size);
  Shape y = is(one_sided, 0) && !tensor(c, "dft_length").present
                ? x
                : with_dim(c, x, axis, from_real ? real_spectrum_bins(points) : points);
  infer(c, "output", with_last_dim(c, y, number(to_real ? 1 : 2)));
}

static void short_time_transform(Check *c) {
  Shape x = input(c, "signal");
  Tensor window = tensor(c, "window");
  Dim one_sided = attr(c, "onesided");
  Dim step = positive_input(c, "frame_step", unknown());
  Dim frame = positive_input(c, "frame_length", window.present ? unknown() : dim(x, 1));
  expect_scalars_if_stored(c, WORDS("frame_length"));
  frame = expect_at_most(c, "window", expect_equal(c, "operand-shape", dim(window.shape, 0), frame),
                         dim(x, 1));
  if (x.rank != 2) {
    expect_parts_of_number(c, x, 1, is_set(one_sided) ? 1 : 2);
  } else if (!failed(c)) {
    fail(c, "nonstandard",
         SAY("{} is {}, expected a last axis of 1 for real numbers", owner_of(x), arg(x)));
  }
  Dim bins = choose(one_sided, real_spectrum_bins(frame), frame);
  infer(c, "output",
        SHAPE(c, dim(x, 0), window_positions(dim(x, 1), frame, step), bins, number(2)));
}

static void window_function(Check *c) {
  infer_stated_type(c, "output", "output_datatype");
  infer(c, "output", SHAPE(c, positive_input(c, "size", unknown())));
  expect_scalars_if_stored(c, WORDS("size"));
}

static void mel_weights(Check *c) {
  Dim bands = positive_input(c, "num_mel_bins", unknown());
  Dim bins = real_spectrum_bins(positive_input(c, "dft_length", unknown()));
  positive_input(c, "sample_rate", unknown());
  expect_scalars_if_stored(c, WORDS("num_mel_bins", "dft_length"));
  expect_single(c, tensor(c, "lower_edge_hertz"));
  expect_single(c, tensor(c, "upper_edge_hertz"));
  infer_stated_type(c, "output", "output_datatype");
  infer(c, "output", SHAPE(c, bins, bands));
}

static const Operand size_row[] = {{"size", I32 | I64}, {0}};
static const Operand numbers_row[] = {{"output", NUMBERS | BF16}, {0}};
static const Attr datatype_attrs[] = {{"output_datatype", .types = NUMBERS | BF16}, {0}};
static const Field window_keys[] = {
    {"output_datatype", FIELD_TYPE, ELEMENT_F32}, {"periodic", FIELD_LONG, 1}, {0}};

#define WINDOW_FUNCTION                                                                            \
  .inputs = size_row, .results = numbers_row, .attrs = datatype_attrs, .check = window_function

static const Op dft_op = {
    .name = "DFT",
    .oldest_version = 17,
    .inputs = LIST(Operand, {"input", T, .rank = AT_LEAST(2)}, {"dft_length", I32 | I64, OPTIONAL},
                   {"axis", I64, OPTIONAL, .since = 20}),
    .results = output_row,
    .keys = LIST(Field, {"axis", FIELD_LONG, 1, .before = 20}, {"inverse", FIELD_LONG},
                 {"onesided", FIELD_LONG}),
    .types = floats_with_bf16,
    .check = fourier_transform,
};

static const Op stft_op = {
    .name = "STFT",
    .oldest_version = 17,
    .inputs = LIST(Operand, {"signal", T, .rank = BETWEEN(2, 3)}, {"frame_step", U},
                   {"window", T, .rank = EXACTLY(1), OPTIONAL}, {"frame_length", U, OPTIONAL}),
    .results = output_row,
    .keys = LIST(Field, {"onesided", FIELD_LONG, 1}),
    .attrs = LIST(Attr, {"onesided", FLAG}),
    .types = LIST(TypeRow, {FLOATS | BF16, I32 | I64}),
    .check = short_time_transform,
};

static const Op hann_window_op = {
    .name = "HannWindow",
    .oldest_version = 17,
    WINDOW_FUNCTION,
    .keys = window_keys,
};

static const Op blackman_window_op = {
    .name = "BlackmanWindow",
    .oldest_version = 17,
    WINDOW_FUNCTION,
    .keys = window_keys,
};

static const Op hamming_window_op = {
    .name = "HammingWindow",
    .oldest_version = 17,
    WINDOW_FUNCTION,
    .keys = LIST(Field, {"output_datatype", FIELD_TYPE, ELEMENT_F32}, {"periodic", FIELD_LONG, 1},
                 {"alpha", FIELD_FLOAT, .preset_real = 0.54F, .since = 29},
                 {"beta", FIELD_FLOAT, .preset_real = 0.46F, .since = 29}),
};

static const Op mel_weight_matrix_op = {
    .name = "MelWeightMatrix",
    .oldest_version = 17,
    .inputs = LIST(Operand, {"num_mel_bins", T}, {"dft_length", T}, {"sample_rate", T},
                   {"lower_edge_hertz", U}, {"upper_edge_hertz", U}),
    .results = numbers_row,
    .attrs = datatype_attrs,
    .keys = LIST(Field, {"output_datatype", FIELD_TYPE, ELEMENT_F32}),
    .types = LIST(TypeRow, {I32 | I64, FLOATS | BF16}),
    .check = mel_weights,
};

const Op *const onnx_signal_ops[] = {&dft_op,
                                     &stft_op,
                                     &hann_window_op,
                                     &blackman_window_op,
                                     &hamming_window_op,
                                     &mel_weight_matrix_op,
                                     NULL};
