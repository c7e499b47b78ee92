// Operators that change how a tensor's numbers are stored.
#include "dialects/tflite/ops.h"

#define NIBBLE_TYPES (I4 | U4)
#define PACKED_TYPES (NIBBLE_TYPES | I2)

static const Rule channel_type_rule = {
    "per-channel", "Only types with a per-channel kernel have a scale for each channel.",
    REFUSED_AT_INVOKE, .help = "quantize the tensor with one scale",
    .symptom = "not supported for per-channel; Input type FLOAT32 with Output type INT4 is not "
               "currently supported"};
static const Rule channel_count_rule = {
    "channels",
    "A tensor that is converted channel by channel has elements, and a scale for each channel of "
    "the shape that it has at run time.",
    OUT_OF_BOUNDS, .help = "check quantized_dimension and the shape, or quantize with one scale"};

static void expect_channel_kernel(Check *c, Tensor t, Shape shape, TypeSet supported) {
  const Quantization *parameters = quantization(t);
  Dim channels = dim(shape, parameters->axis);
  Dim count = number(parameters->scales.count);
  if (!(t.type & supported)) {
    fail(c, "per-channel",
         SAY("{} is {} with {} scale{s}, expected one scale, or the type {}", arg(t), types(t.type),
             arg(count), types(supported)));
  } else if (less(rank(shape), number((int64_t)parameters->axis + 1)) || less(count, channels)) {
    fail(c, "channels",
         SAY("{} has {} scales along dimension {}, which do not cover its shape {}", arg(t),
             arg(count), arg(parameters->axis), arg(shape)));
  } else if (is(element_count(shape), 0)) {
    fail(c, "channels",
         SAY("{} has {} scale{s}, but its shape {} has no elements", arg(t), arg(count),
             arg(shape)));
  } else {
    return;
  }
  forget_quantization(c, t);
}

static void expect_channel_divisors(Check *c, Tensor t) {
  Array scales = quantization(t)->scales;
  for (uint32_t i = 0; i < scales.count; i++) {
    double divisor = array_real(scales, i);
    if (divisor <= 0 || !real_finite(divisor)) {
      fail(c, "quantization",
           SAY("scale {} of {} is {}, expected a finite number above 0", arg(i), arg(t),
               arg(divisor)));
      return;
    }
  }
}

static void quantize(Check *c) {
  Tensor x = tensor(c, "input");
  Tensor y = tensor(c, "output");
  bool from_float = x.type & (F32 | F16);
  if (from_float && has_channel_scales(y)) {
    expect_channel_divisors(c, y);
    expect_channel_kernel(c, y, x.shape, QUANTIZED_TYPES);
  } else if (from_float) {
    expect_quantized(c, y);
  } else if (x.type == I16 && y.type == I16) {
    expect_symmetric_scale(c, x);
    expect_symmetric_scale(c, y);
  } else if (x.type) {
    expect_quantized(c, x);
    expect_quantized(c, y);
  }
  infer(c, "output", x.shape);
}

static const Op quantize_op = {
    .name = "QUANTIZE",
    .newest_version = 6,
    .inputs = pointwise_input,
    .results = pointwise_converted_output,
    .types = LIST(TypeRow, {F32 | F16, QUANTIZED_TYPES | NIBBLE_TYPES}, {I8 | U8, QUANTIZED_TYPES},
                  {I16, I8 | I16 | I32}, {I32, I8 | I16}),
    .shared_rules = RULES(&channel_type_rule, &channel_count_rule),
    .check = quantize,
};

static void expect_dequantizable(Check *c, Tensor x) {
  if (has_channel_scales(x)) {
    expect_channel_kernel(c, x, x.shape, I8 | U8 | PACKED_TYPES);
  } else if (x.type != F16) {
    expect_scale_to_multiply_by(c, x);
  }
}

static void dequantize(Check *c) {
  Tensor x = tensor(c, "input");
  const Quantization *parameters = quantization(x);
  if (parameters && parameters->kind == QUANTIZATION_BLOCKWISE &&
      grouping_of(parameters).block_axes.count > 0) {
    expect_type(c, x, QUANTIZED_TYPES | PACKED_TYPES);
    expect_block_grid(c, x);
  } else if (parameters && parameters->kind != QUANTIZATION_AFFINE) {
    fail(c, "grouped-scales",
         SAY("{} has {}, expected one scale, one for each channel, or a block shape", arg(x),
             arg(parameters->kind == QUANTIZATION_BLOCKWISE ? "a block size"
                                                            : "multi-axis scales")));
  } else {
    if (x.type == I16) {
      expect_zero_point(c, x, 0);
    }
    expect_dequantizable(c, x);
  }
  infer(c, "output", x.shape);
}

static const Operand float_output[] = {{"output", .type = F32, .retyped = true}, {0}};

static const Rule no_scale_rule = {
    "no-scale", "An integer input has a positive scale. With none, every element becomes 0.",
    WRONG_RESULTS, WARNING, .help = "restore the scale; for plain integers, use a CAST"};

static const Op dequantize_op = {
    .name = "DEQUANTIZE",
    .newest_version = 10,
    .inputs = pointwise_input,
    .results = float_output,
    .types = LIST(TypeRow, {.t = F16 | QUANTIZED_TYPES | PACKED_TYPES}),
    .rules = LIST(
        Rule,
        {"grouped-scales", "An input that is quantized in groups has a block shape.",
         REFUSED_AT_ALLOCATE,
         .help =
             "quantize per channel, or pass the weights straight to an operator that takes blocks",
         .symptom = "DEQUANTIZE does not support Blockwise quantization of its input; MultiAxis"}),
    .shared_rules = RULES(&channel_type_rule, &channel_count_rule, &no_scale_rule),
    .check = dequantize,
};

static void numeric_verify(Check *c) {
  Tensor x = tensor(c, "input");
  Shape reference = input(c, "reference");
  expect_dequantizable(c, x);
  Dim needed = element_count(x.shape);
  if (less(element_count(reference), needed)) {
    expect_at_least(c, "reference-size", element_count(reference), needed);
  } else if (differ(element_count(reference), needed)) {
    expect_shape(c, "reference-shape", reference, x.shape);
  }
  infer(c, "output", x.shape);
}

#define REFERENCE_HELP "pass the float tensor that the input is the quantized form of"

static const Op numeric_verify_op = {
    .name = "NumericVerify",
    .custom = true,
    .keys = LIST(Field, {"tolerance", FIELD_FLOAT}, {"log_if_failed", FIELD_BOOL}),
    .inputs = LIST(Operand, {"input", .type = F16 | QUANTIZED_TYPES}, {"reference", .type = F32}),
    .results = float_output,
    .rules = LIST(Rule,
                  {"reference-size", "The reference has an element for each of the input's.",
                   OUT_OF_BOUNDS, .help = REFERENCE_HELP},
                  {"reference-shape",
                   "The reference has no elements beyond the input's, which would not be compared.",
                   WRONG_RESULTS, WARNING, .help = REFERENCE_HELP}),
    .shared_rules = RULES(&channel_type_rule, &channel_count_rule, &no_scale_rule),
    .check = numeric_verify,
};

// The kernel goes by the tensors' types, and ignores those in its options.
static void cast(Check *c) {
  infer(c, "output", input(c, "input"));
  fold_cast(c, "output", tensor(c, "input"));
}

#define CASTABLE_TYPES (F32 | F16 | BF16 | F64 | I8 | I16 | I32 | I64 | U8 | U16 | U32 | BOOL | C64)

static const Op cast_op = {
    .name = "CAST",
    .newest_version = 10,
    .inputs = pointwise_input,
    .results = pointwise_converted_output,
    .types = LIST(TypeRow, {CASTABLE_TYPES | PACKED_TYPES, CASTABLE_TYPES}, {F32, PACKED_TYPES}),
    .check = cast,
};

// A wider type splits into a new last dimension, and a narrower one joins along the last.
static void bitcast(Check *c) {
  Tensor x = tensor(c, "input");
  Tensor y = tensor(c, "output");
  if (!x.type || !y.type) {
    return;
  }
  expect_no_spare_bytes(c, x);
  Dim from = number(element_bits(element_of_type(x.type)));
  Dim to = number(element_bits(element_of_type(y.type)));
  if (equal(from, to)) {
    infer(c, "output", x.shape);
  } else if (less(to, from)) {
    infer(c, "output", with_axis_inserted(c, x.shape, rank(x.shape), quotient(from, to)));
  } else {
    Shape parts = expect_rank(c, x.shape, 1, INT32_MAX);
    Dim last = dim(parts, -1);
    if (violated(c, "last-dimension", is_equal(last, quotient(to, from)))) {
      fail(c, "last-dimension",
           SAY("{} is {}, expected {}, the number of {} in one {}", name_of(last), arg(last),
               arg(quotient(to, from)), types(x.type), types(y.type)));
    }
    infer(c, "output", with_axis_removed(c, parts, sub(rank(parts), number(1))));
  }
}

#define WHOLE_BYTE_TYPES (TFLITE_TYPES & ~(PACKED_TYPES | STRING | RESOURCE | VARIANT))

static const Op bitcast_op = {
    .name = "BITCAST",
    .inputs = pointwise_input,
    .results = pointwise_converted_output,
    // The kernel counts a packed element as a byte, so between widths it copies the wrong amount.
    .types =
        LIST(TypeRow, {WHOLE_BYTE_TYPES, WHOLE_BYTE_TYPES}, {NIBBLE_TYPES, NIBBLE_TYPES}, {I2, I2}),
    .rules =
        LIST(Rule,
             {"last-dimension",
              "For a wider result type, the input's last dimension holds the parts of one element.",
              REFUSED_AT_ALLOCATE,
              .help = "reshape the input so that its last dimension is the ratio of the widths",
              .symptom = "input->dims->data[dims - 1] != output_type_size / input_type_size"}),
    .shared_rules = RULES(&spare_bytes_copied_rule),
    .check = bitcast,
};

static void fake_quant(Check *c) {
  Dim narrow = attr(c, "narrow_range");
  if (is_set(narrow)) {
    fail(c, "narrow-range", SAY("{} is set, which the kernel does not support", name_of(narrow)));
  }
  double min = attr_real(c, "min");
  double max = attr_real(c, "max");
  Dim bits = attr(c, "num_bits");
  if (min >= max) {
    fail(c, "range", SAY("min is {} and max is {}, expected min below max", arg(min), arg(max)));
  } else if (known(bits)) {
    double zero = (power_of_two((int)number_or(bits, 0)) - 1) * (max < 0 ? 1 : -min / (max - min));
    if (zero >= UINT16_MAX + 0.5) {
      fail(c, "precision",
           SAY("{} is {}, which puts the zero point at {}, expected at most {}", name_of(bits),
               arg(bits), arg((int64_t)(zero + 0.5)), arg(UINT16_MAX)));
    }
  }
  keep_shape(c);
}

static const Op fake_quant_op = {
    .name = "FAKE_QUANT",
    .newest_version = 2,
    .inputs = pointwise_input,
    .results = pointwise_retyped_output,
    .attrs = LIST(Attr, {"num_bits", BETWEEN(1, 31)}),
    .types = LIST(TypeRow, {.t = F32}),
    .rules = LIST(
        Rule,
        {"narrow-range",
         "narrow_range is not set. It is meant for weights, which the converter folds.",
         REFUSED_AT_ALLOCATE,
         .help = "clear narrow_range on activations, or convert with full integer quantization",
         .symptom = "narrow_range FakeQuant is not currently supported at runtime"},
        {"range", "min is below max. The kernel divides by their difference.", WRONG_RESULTS,
         .help = "train or calibrate the model, so that the range is recorded"},
        {"precision", "The zero point fits the 16 bits that the kernel keeps of it.", WRONG_RESULTS,
         WARNING, .help = "use at most 16 bits"}),
    .check = fake_quant,
};

static void densify(Check *c) {
  Tensor x = tensor(c, "input");
  if (x.type && is_constant(x) && !sparsity_of(x.value)) {
    fail(c, "not-sparse", SAY("{} is a dense constant, expected a sparse one", arg(x)));
  }
  expect_rescale_unneeded(c, tensor(c, "output"), x);
  infer(c, "output", x.shape);
}

static const Op densify_op = {
    .name = "DENSIFY",
    .inputs = LIST(Operand, {"input", .type = T, .constant = true, .sparse = true}),
    .results = pointwise_retyped_output,
    .types = LIST(TypeRow, {.t = F32 | F16 | I8}),
    .rules =
        LIST(Rule, {"not-sparse", "The input is stored in a sparse format.", REFUSED_AT_ALLOCATE,
                    .help = "remove the node, and use the constant directly",
                    .symptom = "op_context.input->sparsity != nullptr was not true"}),
    .check = densify,
};

const Op *const tfl_conversion_ops[] = {
    &quantize_op, &dequantize_op, &numeric_verify_op, &cast_op,
    &bitcast_op,  &fake_quant_op, &densify_op,        NULL,
};
