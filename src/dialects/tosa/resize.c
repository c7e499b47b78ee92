// RESIZE.
#include "dialects/tosa/ops.h"

enum { NEAREST = 1, BILINEAR };
enum { LARGEST_IMAGE = 16383, LARGEST_NUMERATOR = 2048, MOST_SHRINKING = 16 };

typedef struct {
  Ints scale; // a numerator and a denominator for each axis
  Ints offset;
  Ints border;
} Sampling;

static Dim resize_along(Check *c, const Sampling *sampling, int64_t axis) {
  Dim size =
      expect_at_most(c, "image-size", dim(input(c, "input"), axis + 1), number(LARGEST_IMAGE));
  expect_at_most(c, "image-size", dim(declared_shape(tensor(c, "output")), axis + 1),
                 number(LARGEST_IMAGE));
  Dim up = expect_between(c, "scale", item(sampling->scale, 2 * axis), number(1),
                          number(LARGEST_NUMERATOR));
  Dim reach = mul(up, number(MOST_SHRINKING));
  Dim down = expect_between(c, "scale", item(sampling->scale, 2 * axis + 1), number(1),
                            sub(reach, number(1)));
  Dim offset =
      expect_between(c, "offset", item(sampling->offset, axis), negated(up), sub(reach, number(1)));
  Dim border =
      expect_between(c, "border", item(sampling->border, axis), negated(reach), sub(up, number(1)));
  expect_derived_in_level(c, LIMIT_SCALE, quotient(up, down), "the factor in",
                          owner_of_ints(sampling->scale));
  Dim span = add(sub(mul(sub(size, number(1)), up), offset), border);
  if (violated(c, "fraction", is_multiple(span, down))) {
    fail(c, "fraction",
         SAY("{} is {}; with scale {}/{}, offset {} and border {} the samples span {}, expected a "
             "multiple of {}",
             name_of(size), arg(size), arg(up), arg(down), arg(offset), arg(border), arg(span),
             arg(down)));
    return unknown();
  }
  Dim result = add(quotient(span, down), number(1));
  bool is_declared = known(dim(declared_shape(tensor(c, "output")), axis + 1));
  if (!is_declared && violated(c, "image-size", is_at_most(result, number(LARGEST_IMAGE)))) {
    fail(c, "image-size",
         SAY("{} is {}, which would become {}, expected at most {}", name_of(size), arg(size),
             arg(result), arg(LARGEST_IMAGE)));
    return unknown();
  }
  return result;
}

static void check_mode(Check *c) {
  Dim mode = attr(c, "mode");
  Tensor x = tensor(c, "input");
  Tensor output = tensor(c, "output");
  if ((x.type & BS32_TYPES) && is(mode, BILINEAR)) {
    fail(c, "mode-type",
         SAY("{} is {}, expected NEAREST since {} is {}", name_of(mode), arg(mode), arg(x),
             types(x.type)));
    return;
  }
  TypeSet widened = x.type == I8 ? I32 : I48;
  TypeSet expected = is(mode, BILINEAR) ? widened : x.type;
  if (known(mode) && (x.type & (INTS | BS32_TYPES)) && (output.type & ~expected)) {
    fail(c, "mode-type",
         SAY("{} is {}, expected {} since {} is {}", arg(output), types(output.type),
             types(expected), name_of(mode), arg(mode)));
  }
}

static void resize(Check *c) {
  Sampling sampling;
  sampling.scale = parameter_list_of(c, "scale", number(4));
  sampling.offset = parameter_list_of(c, "offset", number(2));
  sampling.border = parameter_list_of(c, "border", number(2));
  check_mode(c);
  Shape x = input(c, "input");
  Dim height = resize_along(c, &sampling, 0);
  Dim width = resize_along(c, &sampling, 1);
  infer(c, "output", SHAPE(c, dim(x, 0), height, width, dim(x, 3)));
}

static const Op resize_op = {
    .name = "RESIZE",
    .inputs = LIST(Operand, {"input", T, EXACTLY(4)}, LIST_OF_SIZES("scale"),
                   LIST_OF_SIZES("offset"), LIST_OF_SIZES("border")),
    .results = LIST(Operand, {"output", U, EXACTLY(4)}),
    .types =
        LIST(TypeRow, {I8, I8 | I32, .needs = PRO_INT}, {I16, I16 | I48, .needs = INT16_OF_INT},
             {F16, F16, .needs = PRO_FP}, {F32, F32, .needs = PRO_FP},
             {BF16, BF16, .needs = BF16_OF_FP}, {F8E4M3, F8E4M3, .needs = E4M3_OF_FP, TOSA_1_1},
             {F8E5M2, F8E5M2, .needs = E5M2_OF_FP, TOSA_1_1},
             {BS32_TYPES, BS32_TYPES, .needs = PRO_FP, TOSA_1_1}),
    .attrs = LIST(Attr, {"mode", BETWEEN(NEAREST, BILINEAR)}),
    .rules = LIST(
        Rule,
        {"image-size", "Heights and widths are below 16384.", .help = "resize the image in tiles"},
        {"scale",
         "A scale's numerator is 1 to 2048, and its denominator is less than 16 times that.",
         .help = "reduce the fraction, or shrink in several steps"},
        {"offset",
         "The first sample lies at most one pixel before the input, and less than 16 inside it.",
         .help = "PAD or SLICE the input first"},
        {"border",
         "The last sample lies less than one pixel past the input, and at most 16 inside it.",
         .help = "PAD or SLICE the input first"},
        {"fraction", "Scale, offset and border give a whole number of samples.",
         .help = "choose the border so that the last sample falls on a step"},
        {"mode-type",
         "Nearest sampling keeps the type. Bilinear sampling widens i8 to i32 and i16 to i48, and "
         "takes no block-scaled type.",
         .help = "declare the wider type, and RESCALE the result; CAST block-scaled values first"}),
    .check = resize,
};

const Op *const tosa_resize_ops[] = {&resize_op, NULL};
