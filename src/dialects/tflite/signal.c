// Fourier and Hadamard transforms, and the audio features that are built on them.
#include "dialects/tflite/ops.h"

static void rfft2d(Check *c) {
  Shape x = input(c, "input");
  Ints lengths = ints(c, tensor(c, "fft_length"));
  if (!known(expect_equal(c, "fft-length", length(lengths), number(2)))) {
    lengths = unknown_ints();
  }
  Dim height = expect_power_of_two(c, "fft-length", item(lengths, 0));
  Dim width = real_spectrum_bins(expect_power_of_two(c, "fft-length", item(lengths, 1)));
  infer(c, "output", followed_by(c, without_last(x, 2), SHAPE(c, height, width)));
}

static const Op rfft2d_op = {
    .name = "RFFT2D",
    .inputs = LIST(Operand, {"input", .type = F32, .rank = AT_LEAST(2)},
                   {"fft_length", .type = I32, .rank = EXACTLY(1)}),
    .results = LIST(Operand, {"output", .type = C64, .retyped = true}),
    .rules = LIST(
        Rule,
        {"fft-length", "fft_length is two powers of two.", REFUSED_AT_ALLOCATE,
         .help = "round each length up to a power of two; the kernel pads the input with zeros",
         .symptom = "IsPowerOfTwo(fft_length_data[0]); fft_length_shape.Dims(0) != 2"}),
    .check = rfft2d,
};

enum { GREATEST_POWER_OF_TWO = NO_LIMIT / 2 + 1 };

static Dim next_power_of_two(Dim size) {
  Dim power = number(1);
  while (known(size) && less(power, size)) {
    power = mul(power, number(2));
  }
  return known(size) ? power : unknown();
}

static void audio_spectrogram(Check *c) {
  Shape x = input(c, "input");
  Dim window = attr(c, "window_size");
  Dim frames = window_positions(dim(x, 0), window, attr(c, "stride"));
  expect_at_least(c, "short-input", dim(x, 0), window);
  frames = maximum(frames, number(0));
  infer(c, "output", SHAPE(c, dim(x, 1), frames, real_spectrum_bins(next_power_of_two(window))));
}

static const Op audio_spectrogram_op = {
    .name = "AudioSpectrogram",
    .custom = true,
    .keys = LIST(Field, {"window_size", FIELD_LONG}, {"stride", FIELD_LONG},
                 {"magnitude_squared", FIELD_BOOL}),
    .inputs = LIST(Operand, {"input", .type = F32, .rank = EXACTLY(2)}),
    .results = LIST(Operand, {"output", .type = F32}),
    .attrs =
        LIST(Attr, {"window_size", BETWEEN(2, GREATEST_POWER_OF_TWO)}, {"stride", AT_LEAST(1)}),
    .rules = LIST(Rule, {"short-input",
                         "The input has samples for one window, or else the result is empty.",
                         WRONG_RESULTS, WARNING, .help = "pass the audio as [samples, channels]"}),
    .check = audio_spectrogram,
};

// The filterbank gives up, and leaves zeros, if its last bin is beyond the spectrogram's.
static void expect_limit_in_spectrum(Check *c, Dim upper, Dim rate, Dim bins) {
  Dim last_bin = quotient(mul(mul(upper, number(2)), sub(bins, number(1))), rate);
  if (known(last_bin) && !less(last_bin, bins)) {
    fail(c, "nyquist",
         SAY("{} is {}, expected at most half the sample rate of {}", name_of(upper), arg(upper),
             arg(rate)));
  }
}

static void mfcc(Check *c) {
  Shape x = input(c, "spectrogram");
  Ints rates = ints(c, tensor(c, "sample_rate"));
  Dim one = number(1);
  Dim rate = known(expect_equal(c, "sample-rate", length(rates), one)) ? item(rates, 0) : unknown();
  rate = expect_at_least(c, "sample-rate", rate, one);
  Dim bins = expect_at_least(c, "bins", dim(x, 2), number(2));
  Dim coefficients = expect_at_most(c, "coefficients", attr(c, "dct_coefficient_count"),
                                    attr(c, "filterbank_channel_count"));
  expect_at_least(c, "empty", coefficients, one);
  Dim lower = attr(c, "lower_frequency_limit");
  Dim upper = attr(c, "upper_frequency_limit");
  if (less(upper, add(lower, one))) {
    fail(c, "frequency-limits",
         SAY("{} is {}, expected above {} ({})", name_of(upper), arg(upper), arg(lower),
             name_of(lower)));
  }
  expect_limit_in_spectrum(c, upper, rate, bins);
  infer(c, "output", SHAPE(c, dim(x, 0), dim(x, 1), coefficients));
}

// The kernel reports every bad parameter in these words.
#define MFCC_SYMPTOM "params->dct_coefficient_count != mfcc_output.size()"

static const Op mfcc_op = {
    .name = "Mfcc",
    .custom = true,
    .keys =
        LIST(Field, {"upper_frequency_limit", FIELD_LONG}, {"lower_frequency_limit", FIELD_LONG},
             {"filterbank_channel_count", FIELD_LONG}, {"dct_coefficient_count", FIELD_LONG}),
    .inputs = LIST(Operand, {"spectrogram", .type = F32, .rank = EXACTLY(3)},
                   {"sample_rate", .type = I32}),
    .results = LIST(Operand, {"output", .type = F32}),
    .attrs =
        LIST(Attr, {"lower_frequency_limit", AT_LEAST(0)},
             {"filterbank_channel_count", AT_LEAST(1)}, {"dct_coefficient_count", AT_LEAST(0)}),
    .rules = LIST(
        Rule,
        {"sample-rate", "The sample rate is one number above 0.",
         .help = "pass it in hertz, such as 16000",
         .symptom = "NumElements(input_rate) != 1; " MFCC_SYMPTOM},
        {"bins", "The spectrogram has at least two frequency bins.", REFUSED_AT_INVOKE,
         .help = "pass it as [channels, frames, bins]", .symptom = MFCC_SYMPTOM},
        {"coefficients", "There are no more coefficients than filterbank channels.",
         REFUSED_AT_INVOKE,
         .help = "lower dct_coefficient_count, or raise filterbank_channel_count",
         .symptom = MFCC_SYMPTOM},
        {"empty", "There is at least one coefficient, or else the result is empty.", WRONG_RESULTS,
         WARNING, .help = "set dct_coefficient_count; 13 is usual"},
        {"frequency-limits", "The upper frequency limit is above the lower one.", REFUSED_AT_INVOKE,
         .help = "set both in hertz; 20 and 4000 are usual", .symptom = MFCC_SYMPTOM},
        {"nyquist",
         "The upper frequency limit lies within the spectrogram, or else every result is 0.",
         WRONG_RESULTS, WARNING, .help = "lower upper_frequency_limit to half the sample rate"}),
    .check = mfcc,
};

static void hadamard_rotation(Check *c) {
  Shape x = input(c, "input");
  Dim size = expect_power_of_two(c, "not-rotated", attr(c, "hadamard_size"));
  expect_divisible(c, "not-rotated", dim(x, -1), size);
  expect_at_most(c, "not-rotated", rank(x), number(3));
  // The kernel does not resize its result.
  Shape declared = declared_shape(tensor(c, "output"));
  if (violated(c, "output-size", is_at_least(element_count(declared), element_count(x)))) {
    fail(c, "output-size",
         SAY("{} is {}, too small for {}, which is {}", owner_of(declared), arg(declared),
             owner_of(x), arg(x)));
  }
  infer(c, "output", declared);
}

static const Op hadamard_rotation_op = {
    .name = "aeq.hadamard_rotation",
    .custom = true,
    .keys = LIST(Field, {"hadamard_size", FIELD_INT}, {"random_binary_vector", FIELD_LONGS}),
    .inputs = LIST(Operand, {"input", .type = F32, .rank = AT_LEAST(2)}),
    .results = LIST(Operand, {"output", .type = F32}),
    .attrs = LIST(Attr, {"hadamard_size", AT_LEAST(1)}),
    .rules = LIST(
        Rule,
        {"not-rotated",
         "The input has at most three dimensions, and hadamard_size is a power of two that divides "
         "the last. Otherwise the kernel skips or misaligns blocks.",
         WRONG_RESULTS, WARNING, .help = "quantize the model again, or leave this layer unrotated",
         .symptom = "hadamard_size needs to be a power of 2"},
        {"output-size",
         "The result is declared large enough for the input, since the kernel does not resize it.",
         OUT_OF_BOUNDS, .help = "declare the result with the input's shape"}),
    .check = hadamard_rotation,
};

const Op *const tfl_signal_ops[] = {&rfft2d_op, &audio_spectrogram_op, &mfcc_op,
                                    &hadamard_rotation_op, NULL};
