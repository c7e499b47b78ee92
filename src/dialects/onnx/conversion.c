// Operators that give the same elements in another type.
#include "dialects/onnx/ops.h"

static const char *const round_modes[] = {"up", "down", "nearest", NULL};
// Opset 1 names the type in words, in the order of `named_types`.
static const char *const type_words[] = {"FLOAT",  "UINT8",  "INT8", "UINT16",  "INT16",
                                         "INT32",  "INT64",  "BOOL", "FLOAT16", "DOUBLE",
                                         "UINT32", "UINT64", NULL};
static const TypeSet named_types[] = {F32, U8, I8, U16, I16, I32, I64, BOOL, F16, F64, U32, U64};

static void convert(Check *c, TypeSet type) {
  infer_element(c, tensor(c, "output"), type);
  infer(c, "output", input(c, "input"));
  fold_cast(c, "output", tensor(c, "input"));
}

static void cast(Check *c) {
  Dim to = attr(c, "to");
  if (opset(c) >= FIRST_NUMBERED_CAST) {
    convert(c, attr_type(c, "to"));
  } else {
    convert(c, is_between(to, 0, COUNT_OF(named_types) - 1) ? named_types[number_or(to, 0)] : 0);
  }
}

static void cast_like(Check *c) { convert(c, tensor(c, "target_type").type); }

static void bit_cast(Check *c) {
  TypeSet from = tensor(c, "input").type;
  TypeSet to = attr_type(c, "to");
  infer_element(c, tensor(c, "output"), to);
  if (from && to && !failed(c) &&
      element_bits(element_of_type(from)) != element_bits(element_of_type(to))) {
    fail(c, "width",
         SAY("{} is {}, which has another width than {}", arg(tensor(c, "input")), types(from),
             types(to)));
  }
  infer(c, "output", input(c, "input"));
}

static void identity(Check *c) { infer_copy(c, tensor(c, "output"), tensor(c, "input")); }

static void dropout(Check *c) {
  Tensor given = tensor(c, "ratio");
  expect_scalar(c, given);
  expect_scalar(c, tensor(c, "training_mode"));
  double ratio = real_item(c, given, 0);
  if (ratio < 0 || ratio >= 1) {
    fail(c, "value", SAY("ratio is {}, expected at least 0 and less than 1", arg(ratio)));
  }
  infer(c, "output", input(c, "data"));
  infer(c, "mask", input(c, "data"));
}

// clang-format off
#define CAST_TYPE_ROWS \
  {NUMBERS | BOOL, NUMBERS | BOOL}, {STRING, STRING, .since = 9}, {BF16, BF16, .since = 13}, \
  {FLOAT8S, FLOAT8S, .since = 19}, {I4 | U4, I4 | U4, .since = 21}, \
  {F4E2M1, F4E2M1, .since = 23}, {F8E8M0, F8E8M0, .since = 24}, {I2 | U2, I2 | U2, .since = 25}
// clang-format on
#define BIT_CAST_TYPES (ONNX_TYPES & ~(STRING | F6E2M3 | F6E3M2))

static const Op cast_op = {
    .name = "Cast",
    .inputs = input_row,
    .results = LIST(Operand, {"output", U}),
    .keys = LIST(Field, {"to", FIELD_CHOICE, .choices = type_words, .required = true, .before = 6},
                 {"to", FIELD_TYPE, .required = true, .since = 6},
                 {"saturate", FIELD_LONG, 1, .since = 19},
                 {"round_mode", FIELD_CHOICE, .choices = round_modes, .since = 24}),
    .types = LIST(TypeRow, CAST_TYPE_ROWS, {F6E2M3 | F6E3M2, F6E2M3 | F6E3M2, .since = 28}),
    .check = cast,
};

static const Op cast_like_op = {
    .name = "CastLike",
    .oldest_version = 15,
    .inputs = LIST(Operand, {"input", T}, {"target_type", U}),
    .results = LIST(Operand, {"output", U}),
    .keys = LIST(Field, {"saturate", FIELD_LONG, 1, .since = 19},
                 {"round_mode", FIELD_CHOICE, .choices = round_modes, .since = 24}),
    .types = LIST(TypeRow, CAST_TYPE_ROWS),
    .check = cast_like,
};

static const Op bit_cast_op = {
    .name = "BitCast",
    .oldest_version = 26,
    .inputs = LIST(Operand, {"input", BIT_CAST_TYPES}),
    .results = LIST(Operand, {"output", BIT_CAST_TYPES}),
    .keys = LIST(Field, {"to", FIELD_TYPE, .required = true}),
    .rules = LIST(Rule, {"width", "Both types have as many bits.",
                         .help = "use Cast to convert the numbers"}),
    .check = bit_cast,
};

static const Op identity_op = {
    .name = "Identity",
    .inputs = LIST(Operand, {"input", T, .before = 14},
                   {"input", T, .containers = TENSOR | SEQUENCE, .since = 14, .before = 16},
                   {"input", T, .containers = ANY_OPTIONAL | TENSOR | SEQUENCE, .since = 16}),
    .results = LIST(Operand, {"output", T, .before = 14},
                    {"output", T, .containers = TENSOR | SEQUENCE, .since = 14, .before = 16},
                    {"output", T, .containers = ANY_OPTIONAL | TENSOR | SEQUENCE, .since = 16}),
    .types = any_with_float8_in_19,
    .check = identity,
};

static const Op dropout_op = {
    .name = "Dropout",
    .inputs = LIST(Operand, {"data", T}, {"ratio", U, OPTIONAL, .since = 12},
                   {"training_mode", BOOL, OPTIONAL, .since = 12}),
    .results = LIST(Operand, {"output", T}, {"mask", T, OPTIONAL, .before = 10},
                    {"mask", BOOL, OPTIONAL, .since = 10}),
    .keys = LIST(Field, {"ratio", FIELD_FLOAT, .preset_real = 0.5F, .before = 12},
                 {"seed", FIELD_LONG, .since = 12}, {"is_test", FIELD_LONG, .before = 7},
                 CONSUMED_INPUTS(6)),
    .types = LIST(TypeRow, {FLOATS, FLOATS}, {BF16, .since = 13},
                  {FLOAT8S, FLOAT8S | BF16, .since = 22}),
    .check = dropout,
};

const Op *const onnx_conversion_ops[] = {&cast_op,     &cast_like_op, &bit_cast_op,
                                         &identity_op, &dropout_op,   NULL};
