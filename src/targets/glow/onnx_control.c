// The operators that Glow's ONNX loader unrolls: branches, loops and recurrent layers.
#include "dialects/onnx/ops.h"
#include "targets/glow/glow.h"

static void conditional(Check *c) {
  uint32_t count = tensor_count(c, "outputs");
  expect_known_at_load(c, "cond");
  if (count > 1) {
    fail(c, "result-count", SAY("result count is {}, but Glow takes only 1", arg(count)));
  }
}

static void refuse_call(Check *c) {
  fail(c, "operator/unsupported",
       SAY("the node calls {}, which Glow does not inline", arg("a local function")));
}

static void loop(Check *c) {
  enum { UNROLL_LIMIT = 20 };
  expect_known_at_load(c, "M");
  expect_known_at_load(c, "cond");
  // With a condition, the loop may end sooner.
  if (!tensor(c, "cond").present) {
    expect_at_most(c, "unroll-limit", item(ints(c, tensor(c, "M")), 0), number(UNROLL_LIMIT));
  }
}

static void check_activations(Check *c) {
  Dim count = length(attr_ints(c, "activations"));
  for (int64_t i = 0; less(number(i), count) && !failed(c); i++) {
    Text name = attr_text_at(c, "activations", i);
    if (name.chars && !text_is_one_of(name, WORDS("Relu", "Tanh", "Sigmoid"))) {
      fail(c, "unsupported-option",
           SAY("activations has {}, expected Relu, Tanh or Sigmoid", arg(name)));
    }
  }
}

// Glow runs every sequence to the end of X.
static void check_sequence_lengths(Check *c) {
  Tensor lengths = tensor(c, "sequence_lens");
  Ints given = ints(c, lengths);
  Dim steps = dim(input(c, "X"), 0);
  bool all_whole = given.count > 0;
  for (int64_t i = 0; i < given.count && !failed(c); i++) {
    all_whole &= equal(item(given, i), steps);
    if (differ(item(given, i), steps)) {
      fail(c, "ignored-input",
           SAY("{} is ignored, so Glow runs all {} steps", arg(lengths), arg(steps)));
    }
  }
  if (lengths.present && !all_whole && !failed(c)) {
    fail(c, "sequence-lengths",
         SAY("{} is ignored, so each sequence must be as long as X", arg(lengths)));
  }
}

static void recurrent(Check *c) {
  static const char *const refused[] = {"activation_alpha", "activation_beta", "clip"};
  check_activations(c);
  for (size_t i = 0; i < COUNT_OF(refused) && !failed(c); i++) {
    if (has_attr(c, refused[i])) {
      fail(c, "unsupported-option", SAY("{} is set, which Glow does not take", arg(refused[i])));
    }
  }
  expect_attr_set(c, "hidden_size");
  expect_assumed(c, "layout", 0);
  check_sequence_lengths(c);
}

static const Rule recurrent_rules[] = {
    {"sequence-lengths", "A recurrent layer has no lengths that are only known at run time.",
     WRONG_RESULTS, WARNING, .help = "feed only whole sequences",
     .symptom = "sequence_lens ignored"},
    {0}};

static const Override recurrent_overrides[] = {{"missing-attr", REFUSED_AT_LOAD}, {0}};

const Kernel glow_onnx_control_kernels[] = {
    {"call", .check = refuse_call},
    {"GRU", .overrides = recurrent_overrides, .rules = recurrent_rules, .check = recurrent},
    {"If",
     .overrides =
         LIST(Override, {"result-count", REFUSED_AT_LOAD, .help = "write an If for each result"}),
     .check = conditional},
    {"Loop",
     .rules = LIST(Rule, {"unroll-limit", "A loop runs at most 20 times.", REFUSED_AT_LOAD,
                          .help = "give Glow -loop-unroll-limit=N and pass --ignore unroll-limit",
                          .symptom = "Exceed the unroll limit"}),
     .check = loop},
    {"LSTM", .overrides = recurrent_overrides, .rules = recurrent_rules, .check = recurrent},
    {"RNN", .overrides = recurrent_overrides, .rules = recurrent_rules, .check = recurrent},
    {0},
};
