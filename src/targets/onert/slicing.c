// onert's kernels that pick, replace or pad parts of a tensor.
#include "dialects/tflite/ops.h"
#include "targets/onert/kernels.h"

enum { SLICE_LOOPS = 4, STRIDED_SLICE_LOOPS = 5, LARGEST_PADDED_RANK = 4 };

static void slice(Check *c) {
  expect_loops_for(c, input(c, "input"), SLICE_LOOPS);
  size_by(c, "begin");
  size_by(c, "size");
  // Only the inference that runs with the model overlooks their type.
  if (has_dynamic_input(c) || is_dynamic(c, tensor(c, "output"))) {
    expect_narrow(c, "begin");
    expect_narrow(c, "size");
  }
}

// Unlike LiteRT's, a slice that starts past the end starts at the last element.
static Dim sliced_size(Check *c, int32_t axis, Dim size) {
  Dim stride = item(ints(c, tensor(c, "strides")), axis);
  Dim begin = item(ints(c, tensor(c, "begin")), axis);
  Dim end = item(ints(c, tensor(c, "end")), axis);
  bool backwards = less(stride, number(0));
  Dim last = sub(size, number(1));
  if (has_bit(attr(c, "begin_mask"), axis)) {
    begin = number(backwards ? INT32_MAX : INT32_MIN);
  }
  if (has_bit(attr(c, "end_mask"), axis)) {
    end = number(backwards ? INT32_MIN : INT32_MAX);
  }
  begin = index_within(begin, size, number(0), last);
  end = index_within(end, size, number(backwards ? -1 : 0), backwards ? last : size);
  return step_count(begin, end, stride);
}

// The first option that is set although the loader does not read it.
static Dim unread_slice_option(Check *c) {
  static const char *const names[] = {"ellipsis_mask", "new_axis_mask", "offset"};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    if (is_set(attr(c, names[i]))) {
      return attr(c, names[i]);
    }
  }
  return unknown();
}

// It has one entry of begin, end and strides for each axis of the input, and nothing else.
static void compare_slices(Check *c, Shape x) {
  DimList sizes = {.unknown_length = !ranked(x)};
  for (int32_t axis = 0; axis < x.rank; axis++) {
    if (!has_bit(attr(c, "shrink_axis_mask"), axis)) {
      append(&sizes, sliced_size(c, axis, dim(x, axis)));
    }
  }
  Shape actual = shape_of_list(c, &sizes);
  Shape meant = input(c, "output");
  Dim option = unread_slice_option(c);
  bool wrong = differ(element_count(actual), element_count(meant));
  if (wrong && known(option)) {
    fail(c, "option-ignored",
         SAY("onert ignores {}, so it slices {} instead of {}", name_of(option), arg(actual),
             arg(meant)));
  } else if (wrong) {
    fail(c, "begin-clamped",
         SAY("{} lies outside the input, so onert slices {} instead of {}", arg(tensor(c, "begin")),
             arg(actual), arg(meant)));
  } else if (known(option)) {
    infer(c, "output", actual);
  }
}

static void strided_slice(Check *c) {
  Tensor x = tensor(c, "input");
  expect_static_rank(c, x.shape, (Range)AT_MOST(STRIDED_SLICE_LOOPS));
  expect_loops_for(c, x.shape, STRIDED_SLICE_LOOPS);
  if (x.type == I16) {
    expect_equal_parameters(c, tensor(c, "output"), x);
  }
  expect_constant_unless(c, "begin", has_dynamic_input(c));
  expect_constant_unless(c, "end", has_dynamic_input(c));
  expect_constant_unless(c, "strides", has_dynamic_input(c));
  if (!failed(c)) {
    expect_at_least(c, "short-slice", element_count(input(c, "begin")), rank(x.shape));
  }
  if (!failed(c)) {
    compare_slices(c, x.shape);
  }
}

static void dynamic_update_slice(Check *c) {
  Tensor x = tensor(c, "input");
  if (x.type == I16) {
    fail(c, "half-copied", SAY("{} is i16, of which the kernel copies half the bytes", arg(x)));
  } else if (has_dynamic_input(c) && !is_dynamic(c, x)) {
    keep_declared_shapes(c);
  }
}

static void reverse(Check *c) {
  if (!failed(c)) {
    expect_equal(c, "axis-count", element_count(input(c, "axis")), number(1));
  }
  expect_resized_by_first(c, 1);
}

static void expect_block_rows(Check *c, Tensor params, Tensor indices) {
  Dim axis = attr(c, "axis");
  expect_equal(c, "ggml-rows", rank(params.shape), number(2));
  expect_equal(c, "ggml-rows", is(axis, -2) ? number(0) : axis, number(0));
  expect_at_most(c, "ggml-rows", rank(indices.shape),
                 number(differ(dim(indices.shape, 0), number(1)) ? 3 : 4));
}

static void gather(Check *c) {
  Tensor params = tensor(c, "params");
  Tensor indices = tensor(c, "indices");
  if (params.type == GGML_Q4_0) {
    expect_block_rows(c, params, indices);
  }
  Dim batch_dims = attr(c, "batch_dims");
  Dim count = from_front(batch_dims, rank(indices.shape));
  if (!is_set(count) || failed(c) || is(element_count(tensor(c, "output").shape), 0)) {
    return;
  }
  if (less(number(1), element_count(dims_before(indices.shape, count)))) {
    fail(c, "option-ignored",
         SAY("{} is {}, but onert gathers every index from every batch", name_of(batch_dims),
             arg(batch_dims)));
    return;
  }
  // With one batch the elements are right, and only the shape has more sizes of 1.
  Dim axis = expect_axis(c, attr(c, "axis"), rank(params.shape));
  Shape shape = input(c, "output");
  for (int64_t i = 0; i < number_or(count, 0) && i < MAX_RANK; i++) {
    shape = with_axis_inserted(c, shape, axis, number(1));
  }
  infer(c, "output", shape);
}

static void lookup(Check *c) {
  keep_declared_shapes(c);
  refuse_on_cpu(c);
}

static void embedding_lookup(Check *c) {
  Tensor table = tensor(c, "value");
  TypeSet allowed = table.type == I8 ? I8 | F32 : table.type;
  Tensor output = tensor(c, "output");
  if (allowed && (output.type & ~allowed) && !failed(c)) {
    fail(c, "unsupported-type",
         SAY("{} is {}, expected {} since {} is {}", arg(output), types(output.type),
             types(allowed), arg(table), types(table.type)));
  }
  lookup(c);
}

// The kernel takes the low byte of an i32 value as the quantized number to fill in.
static void take_plain_fill(Check *c) {
  Tensor fill = tensor(c, "constant_values");
  if (fill.type == I32) {
    forget_quantization(c, fill);
  }
}

static void pad(Check *c) {
  Tensor x = tensor(c, "input");
  Tensor fill = tensor(c, "constant_values");
  expect_between(c, "unsupported-rank", rank(x.shape), number(1), number(LARGEST_PADDED_RANK));
  if (x.type & QUANTIZED_TYPES) {
    expect_equal_parameters(c, tensor(c, "output"), x);
    if (fill.type == x.type) {
      expect_equal_parameters(c, fill, x);
    }
  }
  size_by(c, "paddings");
}

static const Operand pad_inputs[] = {
    {"input", .type = T},
    {"paddings", .type = I32, .rank = EXACTLY(2)},
    {"constant_values", .type = U, .trailing = true},
    {0},
};

static const TypeRow pad_types[] = {{F32, F32}, {U8, U8 | I32}, {I8, I8 | I32}, {0}};

static const Override pad_effects[] = {
    {"same-quantization", REFUSED_AT_LOAD},
    {"not-rescaled", .waived = true},
    {"paddings-shape", REFUSED_AT_PREPARE},
    {"unsupported-rank", REFUSED},
    {"negative", OUT_OF_BOUNDS},
    {"fill-count", WRONG_RESULTS},
    {0},
};

static const Override lookup_effects[] = {
    {"type", REFUSED_AT_LOAD},
    {"unsupported-type", REFUSED_AT_LOAD},
    {"rows", REFUSED_AT_PREPARE},
    {"fixed-shape", REFUSED_AT_PREPARE},
    {0},
};

static const Rule strided_slice_rules[] = {
    {"short-slice", "begin, end and strides have an entry for every axis of the input.",
     OUT_OF_BOUNDS, .help = "write out every axis in the source model, as in x[1:, :, :]"},
    {"begin-clamped", "A slice starts at an element. onert moves any other start to the nearest.",
     WRONG_RESULTS, .help = "remove the empty slice from the source model"},
    {0},
};

const Kernel onert_slicing_kernels[] = {
    {"SLICE", .types = LIST(TypeRow, {F32 | U8, I32 | I64}),
     .inputs = LIST(Operand, {"input", .type = T}, {"begin", .type = U}, {"size", .type = U}),
     .overrides = LIST(Override, {"unsupported-type", REFUSED_AT_INVOKE}, {"type", OUT_OF_BOUNDS},
                       {"declared-shape", .waived = true}, {"lengths", OUT_OF_BOUNDS},
                       {"begin", REFUSED}, {"size", REFUSED}, {"rank", OUT_OF_BOUNDS}),
     .check = slice},
    {"STRIDED_SLICE", .types = ONLY(F32 | I16 | I32 | I64),
     .inputs = LIST(Operand, {"input", .type = T}, {"begin", .type = I32}, {"end", .type = I32},
                    {"strides", .type = I32}),
     .overrides =
         LIST(Override, {"unsupported-type", REFUSED_AT_INVOKE}, {"type", OUT_OF_BOUNDS},
              {"same-quantization", REFUSED_AT_LOAD}, {"not-rescaled", .waived = true},
              {"lengths", OUT_OF_BOUNDS}, {"strides-length", OUT_OF_BOUNDS}, {"stride", CRASHES},
              {"index", WRONG_RESULTS}, {"ellipsis", WRONG_RESULTS},
              {"too-many-axes", WRONG_RESULTS}, {"offset", WRONG_RESULTS}, {"rank", OUT_OF_BOUNDS}),
     .rules = strided_slice_rules, .check = strided_slice},
    {"DYNAMIC_UPDATE_SLICE", .types = ONLY(F32 | U8 | I16),
     .overrides = LIST(Override, {"unsupported-type", REFUSED_AT_INVOKE},
                       {"start-length", REFUSED_AT_PREPARE}, {"update-size", REFUSED_AT_PREPARE}),
     .rules = LIST(Rule, {"half-copied", "The tensors are not i16, which the kernel takes for i8.",
                          WRONG_RESULTS, .help = "keep this tensor as f32 or u8"}),
     .check = dynamic_update_slice},
    {"REVERSE_V2", .types = ONLY(F32),
     .inputs = LIST(Operand, {"input", .type = T}, {"axis", .type = I32}),
     .overrides = LIST(Override, {"unsupported-type", REFUSED_AT_INVOKE}, {"axis", OUT_OF_BOUNDS},
                       {"adjacent-axes", .waived = true}, {"empty-rows", .waived = true},
                       {"axis-count", REFUSED_AT_INVOKE, .help = "reverse one axis at a time"}),
     .check = reverse},
    {"GATHER",
     .types = LIST(TypeRow, {F32, F32, I32 | I64}, {U8, U8, I32 | I64}, {I32, I32, I32 | I64},
                   {BOOL, BOOL, I32 | I64}, {GGML_Q4_0, F32, I32}),
     .inputs = LIST(Operand, {"params", .type = T, .rank = AT_LEAST(1)}, {"indices", .type = V}),
     .results = LIST(Operand, {"output", .type = U}),
     .overrides =
         LIST(Override, {"index", OUT_OF_BOUNDS}, {"batch-dims", WRONG_RESULTS},
              {"batch-size", WRONG_RESULTS}, {"axis", OUT_OF_BOUNDS}, {"packing", .waived = true}),
     .rules = LIST(Rule, {"ggml-rows",
                          "From GGML blocks, whole rows of a matrix are gathered, by indices of "
                          "three dimensions at most.",
                          REFUSED_AT_INVOKE, .help = "keep this table as f32",
                          .symptom = "Gather: axis must be 0; must be rank 2"}),
     .check = gather},
    {"EMBEDDING_LOOKUP", .overrides = lookup_effects, .check = embedding_lookup,
     .loads_only = true},
    {"HASHTABLE_LOOKUP", .overrides = lookup_effects, .check = lookup, .loads_only = true},
    {"PAD", .types = pad_types, .inputs = pad_inputs, .overrides = pad_effects,
     .screen = take_plain_fill, .check = pad},
    {"PADV2", .types = pad_types, .inputs = pad_inputs, .overrides = pad_effects,
     .screen = take_plain_fill, .check = pad},
    {0},
};
