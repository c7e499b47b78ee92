// What the CPU provider's attention operators of the standard refuse, or compute wrongly.
#include "targets/ort/ort.h"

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

static Dim count_keys(Check *c) {
  Tensor past = tensor(c, "past_key");
  return add(dim(input(c, "K"), -2), past.present ? dim(past.shape, -2) : number(0));
}

// The standard pads a mask that is too short, and the kernel does not.
static void expect_whole_mask(Check *c) {
  Shape mask = input(c, "attn_mask");
  Dim keys = count_keys(c);
  expect_between(c, "unsupported-rank", rank(mask), number(2), number(4));
  expect_equal(c, "broadcast", dim(mask, -2), dim(input(c, "Q"), -2));
  if (!failed(c)) {
    expect_equal(c, "broadcast", dim(mask, -1), keys);
  }
  if (!failed(c) && ort_is_newest(checker_of(c))) {
    expect_items_between(c, "value", ints(c, tensor(c, "nonpad_kv_seqlen")), number(0), keys);
  }
}

static void check_attention(Check *c) {
  enum { FIRST_INLINED_OPSET = 25 };
  expect_one_type(c, "V", "Q");
  expect_mask_to_hide(c, opset(c) >= FIRST_INLINED_OPSET && has_attr(c, "left_window_size"));
  if (opset(c) >= FIRST_INLINED_OPSET) {
    expect_at_least(c, "unsupported-rank", rank(input(c, "attn_mask")), number(1));
  }
  if (opset(c) >= FIRST_INLINED_OPSET || tensor(c, "Q").type == F64) {
    return;
  }
  expect_whole_mask(c);
  expect_positive(c, "unsupported-option", "scale");
  if (!failed(c) && tensor(c, "past_key").present &&
      !(tensor(c, "present_key").present && tensor(c, "present_value").present)) {
    fail(c, "unsupported-option",
         SAY("the node has past_key, but not both present_key and present_value"));
  }
}

// Their function bodies hold only for these types.
const Kernel ort_attention_kernels[] = {
    {"Attention", .demands = LIST(Operand, {"Q", FLOATS}, {"V", FLOATS}),
     .rules = LIST(Rule, {"integer-mask",
                          "A mask of integers does not come with is_causal, a window or "
                          "nonpad_kv_seqlen, which the runtime then ignores.",
                          WRONG_RESULTS, WARNING, .help = "cast the mask to the type of Q"}),
     .check = check_attention},
    {"RotaryEmbedding", .demands = LIST(Operand, {"X", FLOATS})},
    {0},
};
