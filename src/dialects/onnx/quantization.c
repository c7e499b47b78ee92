// Operators that quantize, dequantize or pack.
#include "dialects/onnx/shared.h"

enum { FIRST_PER_AXIS_OPSET = 13 };

static void expect_blocks(Check *c, Shape x, Shape scale, Dim block, Dim axis) {
  axis = expect_axis(c, axis, rank(x));
  expect_shape(c, "parameter-shape", scale,
               with_dim(c, x, axis, ceil_quotient(dim_at(x, axis), block)));
}

void expect_scales(Check *c, const char *scale_name, const char *zero_point_name, Dim block,
                   Dim axis) {
  Shape x = input(c, "x");
  Shape scale = input(c, scale_name);
  Shape zero_point = input(c, zero_point_name);
  Dim count = element_count(scale);
  if (is_set(block) && is_symbolic(is_equal(count, number(1)))) {
    // One scale serves any input, which no condition on its axes would say.
    lose_track(c);
  } else if (is_set(block) && !is(count, 1)) {
    expect_blocks(c, x, scale, block, axis);
  } else if (known(block) && !is(count, 1) && scale.rank > 1) {
    fail(c, "parameter-shape",
         SAY("{} is {}, expected a scalar or a vector, since block_size is not set",
             owner_of(scale), arg(scale)));
  } else if (known(block) && differ(count, number(1)) && opset(c) < FIRST_PER_AXIS_OPSET) {
    fail(c, "parameter-shape",
         SAY("{} is {}, expected one element before opset 13", owner_of(scale), arg(scale)));
  } else if (known(block) && differ(count, number(1))) {
    axis = expect_axis(c, axis, rank(x));
    expect_equal(c, "parameter-shape", dim(scale, 0), dim_at(x, axis));
  }
  bool may_both_be_single =
      !differ(count, number(1)) && !differ(element_count(zero_point), number(1));
  if (!failed(c) && !may_both_be_single) {
    expect_shape(c, "parameter-shape", zero_point, scale);
  }
  infer(c, "y", x);
}

static void quantize(Check *c) {
  Tensor zero_point = tensor(c, "y_zero_point");
  Dim named = attr(c, "output_dtype");
  TypeSet type = attr_type(c, "output_dtype");
  if (zero_point.present) {
    expect_type(c, zero_point, type);
  } else if (known(named)) {
    infer_element(c, tensor(c, "y"), type ? type : U8);
  }
  expect_scales(c, "y_scale", "y_zero_point", attr(c, "block_size"), attr(c, "axis"));
}

static void dequantize(Check *c) {
  TypeSet type = attr_type(c, "output_dtype");
  if (known(attr(c, "output_dtype"))) {
    infer_element(c, tensor(c, "y"), type ? type : tensor(c, "x_scale").type);
  }
  expect_scales(c, "x_scale", "x_zero_point", attr(c, "block_size"), attr(c, "axis"));
}

static void quantize_dynamically(Check *c) {
  infer(c, "y", input(c, "x"));
  infer(c, "y_scale", scalar_shape());
  infer(c, "y_zero_point", scalar_shape());
}

static const char *const packed_formats[] = {
    "gguf:q4_0",    "gguf:q4_1",   "gguf:q5_0",    "gguf:q5_1",  "gguf:q8_0",   "gguf:q8_1",
    "gguf:q2_k",    "gguf:q3_k",   "gguf:q4_k",    "gguf:q5_k",  "gguf:q6_k",   "gguf:q8_k",
    "gguf:iq2_xxs", "gguf:iq2_xs", "gguf:iq3_xxs", "gguf:iq1_s", "gguf:iq4_nl", "gguf:iq3_s",
    "gguf:iq2_s",   "gguf:iq4_xs", "gguf:iq1_m",   "gguf:tq1_0", "gguf:tq2_0",  "gguf:mxfp4",
    "gguf:nvfp4",   "gguf:q1_0",   "gguf:q2_0",    NULL};

// One block of each of those formats, in order.
static const PackedBlock packed_blocks[] = {
    {32, 18},   {32, 20},   {32, 22},   {32, 24},   {32, 34},   {32, 36},   {256, 84},
    {256, 110}, {256, 144}, {256, 176}, {256, 210}, {256, 292}, {256, 66},  {256, 74},
    {256, 98},  {256, 50},  {32, 18},   {256, 110}, {256, 82},  {256, 136}, {256, 56},
    {256, 54},  {256, 66},  {32, 17},   {64, 36},   {128, 18},  {64, 18}};

static void dequantize_packed(Check *c) {
  Ints sizes = attr_ints(c, "shape");
  Shape shape = shape_of_ints(c, sizes);
  Dim format = attr(c, "format");
  expect_at_least(c, "attr", length(sizes), number(1));
  if (is_between(format, 0, COUNT_OF(packed_blocks) - 1)) {
    Dim elements = number(packed_blocks[number_or(format, 0)].elements);
    if (known(expect_divisible(c, "attr", item(sizes, sizes.count - 1), elements))) {
      expect_equal(c, "operand-shape", dim(input(c, "x"), 0),
                   mul(quotient(element_count(shape), elements),
                       number(packed_blocks[number_or(format, 0)].bytes)));
    }
  }
  infer_stated_type(c, "y", "output_dtype");
  infer(c, "y", shape);
}

// The bits that hold a group of codes of one radix.
static Dim group_width(Check *c) {
  Dim radix = attr(c, "radix");
  Dim size = attr(c, "group_size");
  int64_t base = number_or(radix, 0);
  if (!known(size) || base < 2) {
    return unknown();
  }
  uint64_t codes = 1;
  for (int64_t i = 0; i < number_or(size, 0); i++) {
    if (codes > (uint64_t)INT64_MAX / (uint64_t)base) {
      fail(c, "attr",
           SAY("{} is {}, but so many codes of radix {} do not fit 63 bits", name_of(size),
               arg(size), arg(radix)));
      return unknown();
    }
    codes *= (uint64_t)base;
  }
  int64_t width = 0;
  while ((codes - 1) >> width != 0) {
    width++;
  }
  return number(width);
}

static Dim packed_words(Check *c, Dim codes, TypeSet storage) {
  bool by_bits = has_attr(c, "bits");
  if (by_bits == has_attr(c, "radix") || by_bits == has_attr(c, "group_size")) {
    fail(c, "alternatives", SAY("the node must set either bits, or both radix and group_size"));
    return unknown();
  }
  Dim bits = by_bits ? mul(codes, attr(c, "bits"))
                     : mul(ceil_quotient(codes, attr(c, "group_size")), group_width(c));
  return storage ? ceil_quotient(bits, number(element_bits(element_of_type(storage)))) : unknown();
}

static void pack(Check *c) {
  Shape x = input(c, "X");
  Dim axis = expect_axis(c, attr(c, "axis"), rank(x));
  TypeSet storage = attr_type(c, "output_type");
  infer_stated_type(c, "Y", "output_type");
  infer(c, "Y", with_dim(c, x, axis, packed_words(c, dim_at(x, axis), storage)));
}

static void unpack(Check *c) {
  Tensor x = tensor(c, "X");
  Dim axis = expect_axis(c, attr(c, "axis"), rank(x.shape));
  Dim count = expect_at_least(c, "value", scalar_input(c, "count", unknown()), number(0));
  expect_equal(c, "operand-shape", dim_at(x.shape, axis), packed_words(c, count, x.type));
  infer(c, "Y", with_dim(c, x.shape, axis, count));
}

static const Attr block_attrs[] = {{"block_size", AT_LEAST(0)}, {0}};
static const Attr packing_attrs[] = {
    {"bits", BETWEEN(1, 8)}, {"radix", BETWEEN(2, 256)}, {"group_size", AT_LEAST(1)}, {0}};

static const Op quantize_linear_op = {
    .name = "QuantizeLinear",
    .oldest_version = 10,
    .inputs = LIST(Operand, {"x", T}, {"y_scale", F32, .before = 19},
                   {"y_scale", T, .since = 19, .before = 23}, {"y_scale", U, .since = 23},
                   {"y_zero_point", V, OPTIONAL}),
    .results = LIST(Operand, {"y", V}),
    .keys = LIST(Field, {"axis", FIELD_LONG, 1, .since = 13},
                 {"saturate", FIELD_LONG, 1, .since = 19}, {"block_size", FIELD_LONG, .since = 21},
                 {"output_dtype", FIELD_TYPE, .since = 21}, {"precision", FIELD_TYPE, .since = 23}),
    .attrs = block_attrs,
    .types = LIST(TypeRow, {F32 | I32, F32 | F16 | BF16 | I32, I8 | U8},
                  {F16 | BF16, .v = FLOAT8S, .since = 19}, {.v = I16 | U16 | I4 | U4, .since = 21},
                  {.v = F4E2M1, .since = 23}, {.u = F8E8M0, .since = 24},
                  {.v = I2 | U2, .since = 25}, {.v = F6E2M3 | F6E3M2, .since = 28}),
    .check = quantize,
};

static const Op dequantize_linear_op = {
    .name = "DequantizeLinear",
    .oldest_version = 10,
    .inputs = LIST(Operand, {"x", T}, {"x_scale", U}, {"x_zero_point", T, OPTIONAL}),
    .results = LIST(Operand, {"y", U, .before = 23}, {"y", F32 | F16 | BF16, .since = 23}),
    .keys =
        LIST(Field, {"axis", FIELD_LONG, 1, .since = 13}, {"block_size", FIELD_LONG, .since = 21},
             {"output_dtype", FIELD_TYPE, .since = 23}),
    .attrs = block_attrs,
    .types =
        LIST(TypeRow, {I8 | U8 | I32, F32}, {FLOAT8S, F16 | BF16, .since = 19},
             {I16 | U16 | I4 | U4, .since = 21}, {F4E2M1, .since = 23}, {.u = F8E8M0, .since = 24},
             {I2 | U2, .since = 25}, {F6E2M3 | F6E3M2, .since = 28}),
    .check = dequantize,
};

static const Op dynamic_quantize_linear_op = {
    .name = "DynamicQuantizeLinear",
    .oldest_version = 11,
    .inputs = LIST(Operand, {"x", F32}),
    .results = LIST(Operand, {"y", U8}, {"y_scale", F32}, {"y_zero_point", U8}),
    .check = quantize_dynamically,
};

static const Op dequantize_packed_op = {
    .name = "DequantizePacked",
    .oldest_version = 29,
    .inputs = LIST(Operand, {"x", U8, .rank = EXACTLY(1)}),
    .results = LIST(Operand, {"y", FLOATS | BF16}),
    .keys =
        LIST(Field, {"format", FIELD_CHOICE, .choices = packed_formats, .required = true},
             {"shape", FIELD_LONGS, .required = true}, {"output_dtype", FIELD_TYPE, ELEMENT_F32}),
    .attrs = LIST(Attr, {"shape", AT_LEAST(0)}),
    .check = dequantize_packed,
};

static const Op pack_op = {
    .name = "Pack",
    .oldest_version = 29,
    .inputs = LIST(Operand, {"X", U8}),
    .results = LIST(Operand, {"Y", U8 | U32}),
    .keys = LIST(Field, {"axis", FIELD_LONG, -1}, {"bits", FIELD_LONG}, {"radix", FIELD_LONG},
                 {"group_size", FIELD_LONG}, {"output_type", FIELD_TYPE, ELEMENT_U8}),
    .attrs = packing_attrs,
    .check = pack,
};

static const Op unpack_op = {
    .name = "Unpack",
    .oldest_version = 29,
    .inputs = LIST(Operand, {"X", U8 | U32}, {"count", I64, .rank = EXACTLY(0)}),
    .results = LIST(Operand, {"Y", U8}),
    .keys = LIST(Field, {"axis", FIELD_LONG, -1}, {"bits", FIELD_LONG}, {"radix", FIELD_LONG},
                 {"group_size", FIELD_LONG}),
    .attrs = packing_attrs,
    .check = unpack,
};

const Op *const onnx_quantization_ops[] = {&quantize_linear_op,
                                           &dequantize_linear_op,
                                           &dynamic_quantize_linear_op,
                                           &dequantize_packed_op,
                                           &pack_op,
                                           &unpack_op,
                                           NULL};
