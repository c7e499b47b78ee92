// Operators that make a tensor from attributes or from sizes.
#include "dialects/onnx/ops.h"

static void constant(Check *c) {
  const Node *node = checked_node(c);
  uint32_t given = all_attributes(node) & ~node->omitted;
  if (node->options == OPTIONS_DAMAGED || failed(c)) {
    return;
  }
  if (given == 0 || (given & (given - 1)) != 0) {
    fail(c, "one-value",
         SAY("the node sets {} of its value attributes, expected one",
             arg(given == 0 ? "none" : "several")));
    return;
  }
  uint32_t index = 0;
  while (given >> index != 1) {
    index++;
  }
  infer_copy(c, tensor(c, "output"), attr_tensor(c, node->attributes[index].field->name));
}

static const Op constant_op = {
    .name = "Constant",
    .oldest_version = 1,
    .results = LIST(Operand, {"output", T}),
    .keys = LIST(
        Field, {"value", FIELD_TENSOR, .required = true, .before = 11},
        {"value", FIELD_TENSOR, .since = 11}, {"sparse_value", FIELD_SPARSE_TENSOR, .since = 11},
        {"value_int", FIELD_LONG, .since = 12}, {"value_ints", FIELD_LONGS, .since = 12},
        {"value_float", FIELD_FLOAT, .since = 12}, {"value_floats", FIELD_FLOATS, .since = 12},
        {"value_string", FIELD_STRING, .since = 12}, {"value_strings", FIELD_STRINGS, .since = 12}),
    .types = LIST(TypeRow, {FLOATS}, {CLASSIC_TYPES, .since = 9}, {BF16, .since = 13},
                  {FLOAT8S, .since = 19}, {I4 | U4, .since = 21}, {F4E2M1, .since = 23},
                  {F8E8M0, .since = 24}, {I2 | U2, .since = 25}),
    .rules = LIST(Rule, {"one-value", "Exactly one attribute gives the value.",
                         .help = "keep the one that is meant"}),
    .check = constant,
};

const Op *const onnx_generation_ops[] = {&constant_op, NULL};
