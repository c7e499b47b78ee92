// onert's kernels that rearrange, repeat or make up elements.
#include "dialects/tflite/ops.h"
#include "targets/onert/kernels.h"

enum { TRANSPOSE_LOOPS = 6 };

// A first size of 1 stands for the input's batch if nothing else makes the counts agree.
static Dim stretches_batch(Shape x, Shape target) {
  Dim count = element_count(target);
  Dim differs = both_true(is_equal(dim(target, 0), number(1)), is_greater(dim(x, 0), number(1)));
  Dim fits =
      both_true(is_greater(count, number(0)), is_equal(mul(count, dim(x, 0)), element_count(x)));
  return both_true(differs, fits);
}

// Any negative size is an open one.
static void expect_one_open_size(Check *c, Tensor shape) {
  Ints sizes = ints(c, shape);
  int64_t open = 0;
  for (int64_t i = 0; i < sizes.count; i++) {
    open += less(item(sizes, i), number(0));
  }
  if (open > 1 && !failed(c)) {
    fail(c, "open-sizes",
         SAY("{} is {}, expected at most one negative size", arg(shape), arg(sizes)));
  }
}

static void reshape(Check *c) {
  Shape x = input(c, "input");
  Tensor shape = tensor(c, "shape");
  expect_narrow(c, "shape");
  expect_one_open_size(c, shape);
  if (failed(c)) {
    return;
  }
  Ints sizes = ints(c, shape);
  Shape target = shape_of_ints(c, sizes);
  Dim stretches = stretches_batch(x, target);
  if (is_set(stretches)) {
    fail(c, "batch-stretched",
         SAY("{} is {}, which holds only one batch of {}", arg(shape), arg(sizes), arg(x)));
    infer(c, "output", with_dim(c, target, number(0), dim(x, 0)));
  } else if (is_symbolic(stretches) && is_size(element_count(target))) {
    Dim batch = choose(stretches, dim(x, 0), dim(target, 0));
    target = with_dim(c, target, number(0), batch);
    expect_equal(c, "element-count", element_count(x), element_count(target));
    infer(c, "output", target);
  } else if (shape.type == I32 && shape.shape.rank == 1) {
    run_operator_function(c);
  } else if (is(length(sizes), 1) && less(item(sizes, 0), number(0))) {
    infer(c, "output", SHAPE(c, element_count(x)));
  } else if (expect_sizes(c, sizes) && less(number(-1), element_count(target))) {
    expect_equal(c, "element-count", element_count(x), element_count(target));
    infer(c, "output", target);
  }
  size_by(c, "shape");
}

static void expand_dims(Check *c) {
  Tensor axis = tensor(c, "axis");
  if (!is_dynamic(c, axis)) {
    expect_at_most(c, "unsupported-rank", rank(axis.shape), number(1));
  }
  size_by(c, "axis");
}

static void transpose(Check *c) {
  Tensor x = tensor(c, "input");
  Ints perm = ints(c, tensor(c, "perm"));
  for (int64_t i = 0; i < perm.count && !failed(c); i++) {
    expect_at_least(c, "axis", item(perm, i), number(0));
  }
  if (is(length(perm), 0) && ranked(x.shape)) {
    infer(c, "output", permute(c, x.shape, reversed_axes(c, rank(x.shape))));
  } else {
    run_operator_function(c);
    size_by(c, "perm");
  }
  expect_loops_for(c, x.shape, TRANSPOSE_LOOPS);
  if (x.type == U8) {
    expect_first_parameters(c, tensor(c, "output"), x);
  }
}

// The result's declared type counts, whatever out_type says.
static void shape_of(Check *c) {
  infer(c, "output", SHAPE(c, rank(input(c, "input"))));
  fold_sizes(c, "output", input(c, "input"));
}

static void broadcast_to(Check *c) {
  expect_narrow(c, "shape");
  Tensor shape = tensor(c, "shape");
  // It counts the sizes by their bytes.
  if (spare_bytes(shape) >= (int64_t)sizeof(int32_t) && !has_dynamic_input(c) && !failed(c)) {
    fail(c, "shape-length",
         SAY("{} has {} spare bytes, which onert takes for more sizes", arg(shape),
             arg(spare_bytes(shape))));
  }
  size_by(c, "shape");
}

static void tile(Check *c) {
  expect_narrow(c, "multiples");
  Shape multiples = input(c, "multiples");
  if (less(dim(multiples, 0), element_count(multiples))) {
    expect_rank(c, multiples, 1, 1);
  } else if (is_constant(tensor(c, "multiples"))) {
    expect_static_rank(c, multiples, (Range)EXACTLY(1));
  }
  expect_at_least(c, "unsupported-rank", rank(input(c, "input")), number(1));
  // One copy is written before the outer axes are repeated, even if that is 0 times.
  Tensor output = tensor(c, "output");
  if (less(number(0), mul(element_count(input(c, "input")), dim(output.shape, -1)))) {
    expect_elements(c, output);
  }
  size_by(c, "multiples");
}

static void concatenation(Check *c) {
  Tensor output = tensor(c, "output");
  expect_at_least(c, "unsupported-rank", rank(input(c, "input")), number(1));
  for (uint32_t i = 0; (output.type & (I8 | I16)) && i < tensor_count(c, "input") && !failed(c);
       i++) {
    expect_equal_parameters(c, tensor_at(c, "input", i), output);
  }
}

static void split(Check *c) {
  expect_equal(c, "axis-count", element_count(input(c, "axis")), number(1));
  size_by(c, "axis");
}

// The kernel's source is sound, but as built it finds the size 0 in each result's shape, unless
// that is long enough to lie on the heap.
static void split_v(Check *c) {
  keep_declared_shapes(c);
  Shape x = input(c, "input");
  if (!failed(c) && !is(element_count(x), 0) && x.rank <= LARGEST_INLINE_RANK) {
    fail(c, "not-written",
         SAY("onert runs {}, but leaves its results as they were", arg("SPLIT_V")));
  }
}

static void fill(Check *c) {
  expect_elements(c, tensor(c, "value"));
  size_by(c, "dims");
}

static void range(Check *c) {
  Tensor start = tensor(c, "start");
  Tensor limit = tensor(c, "limit");
  if (real_abs(real_item(c, start, 0) - real_item(c, limit, 0)) <= 0 && !failed(c)) {
    fail(c, "delta", SAY("{} equals {}, so the range is empty", arg(limit), arg(start)));
  }
  Tensor operands[] = {start, limit, tensor(c, "delta")};
  bool stored = is_constant(start) && is_constant(limit) && is_constant(operands[2]);
  for (size_t i = 0; i < COUNT_OF(operands); i++) {
    // The validator passes over a result that is sized during the run.
    if (stored || differ(element_count(operands[i].shape), number(1))) {
      expect_rank(c, operands[i].shape, 0, 0);
    }
  }
  if (stored) {
    keep_declared_sizes(c);
  } else {
    size_late(c);
  }
}

static void one_hot(Check *c) {
  expect_narrow(c, "indices");
  expect_constant_unless(c, "depth", has_dynamic_input(c));
  // The kernel divides by the elements before the axis.
  Tensor indices = tensor(c, "indices");
  Dim axis = from_front(attr(c, "axis"), add(rank(indices.shape), number(1)));
  if (is(element_count(dims_before(indices.shape, axis)), 0)) {
    expect_elements(c, indices);
  }
}

static void unpack(Check *c) {
  Tensor x = input_at(c, 0);
  Dim axis = attr(c, "axis");
  if (less(axis, number(0)) && is_dynamic(c, x) && x.value && x.value->rank == 0 && !failed(c)) {
    fail(c, "stored-rank",
         SAY("{} is {}, but {} is stored with no dimensions", name_of(axis), arg(axis), arg(x)));
  }
}

const Kernel onert_reshaping_kernels[] = {
    {"RESHAPE", .inputs = LIST(Operand, {"input", .type = T}, {"shape", .type = I32 | U32 | I64}),
     .overrides = LIST(Override, {"type", OUT_OF_BOUNDS}, {"element-count", REFUSED},
                       {"unsupported-type", OUT_OF_BOUNDS, .help = "give the new shape as i32"},
                       {"open-sizes", REFUSED}, {"size", .severity = WARNING},
                       {"input-count", REFUSED_AT_LOAD,
                        .help = "pass the new shape as a second input, not as new_shape"}),
     .rules = LIST(Rule, {"batch-stretched",
                          "The new shape has as many elements as the input. Where it starts with "
                          "1, onert puts the input's first size there if that makes it so.",
                          .severity = WARNING, .help = "write the first size as -1"}),
     .check = reshape, .replaces_function = true},
    {"SQUEEZE", .overrides = LIST(Override, {"type", OUT_OF_BOUNDS}, {"size", REFUSED_AT_PREPARE},
                                  {"rank", OUT_OF_BOUNDS})},
    {"EXPAND_DIMS",
     .overrides = LIST(Override, {"type", REFUSED_AT_LOAD}, {"axis-count", WRONG_RESULTS}),
     .check = expand_dims},
    {"TRANSPOSE", .types = ONLY(F32 | I32 | U8),
     .inputs = LIST(Operand, {"input", .type = T},
                    {"perm", .type = I32 | U32 | I64, .rank = AT_LEAST(1)}),
     .overrides = LIST(Override, {"unsupported-type", REFUSED_AT_INVOKE},
                       {"same-quantization", REFUSED_AT_INVOKE}, {"not-rescaled", .waived = true},
                       {"perm-length", REFUSED_AT_PREPARE}, {"permutation", REFUSED_AT_PREPARE},
                       {"wide-perm", REFUSED_AT_PREPARE}),
     .check = transpose, .replaces_function = true},
    {"SHAPE", .results = LIST(Operand, {"output", .type = I32 | U32 | I64}),
     .attrs = LIST(Attr, {"out_type"}), .overrides = types_refused_at_load, .check = shape_of,
     .replaces_function = true},
    {"RANK", .check = keep_declared_sizes},
    {"BROADCAST_TO", .types = ONLY(F32 | I32 | U32),
     .inputs = LIST(Operand, {"input", .type = T}, {"shape", .type = I32 | I64}),
     .overrides = LIST(Override, {"unsupported-type", REFUSED_AT_INVOKE},
                       {"shape-length", REFUSED_AT_PREPARE}),
     .check = broadcast_to},
    {"TILE", .types = ONLY(F32),
     .overrides = LIST(Override, {"unsupported-type", REFUSED_AT_INVOKE}, {"type", OUT_OF_BOUNDS},
                       {"multiples-length", REFUSED_AT_PREPARE}, {"multiples", CRASHES}),
     .check = tile},

    {"CONCATENATION", .types = ONLY(F32 | QUANTIZED_TYPES | I32 | I64),
     .overrides =
         LIST(Override, {"unsupported-type", REFUSED_AT_INVOKE},
              {"same-quantization", REFUSED_AT_LOAD}, {"not-rescaled", .waived = true},
              {"shapes", REFUSED}, {"axis", REFUSED}, {"scalars", .waived = true},
              {"activation", WRONG_RESULTS, WARNING}, {"unscaled-input", WRONG_RESULTS, WARNING}),
     .check = concatenation},
    {"PACK", .types = ONLY(F32 | I32),
     .overrides = LIST(Override, {"unsupported-type", REFUSED_AT_INVOKE}, {"type", OUT_OF_BOUNDS},
                       {"shapes", REFUSED_AT_PREPARE})},
    {"UNPACK", .types = ONLY(F32 | I32),
     .overrides =
         LIST(Override, {"unsupported-type", REFUSED_AT_INVOKE}, {"type", OUT_OF_BOUNDS},
              {"result-count", REFUSED_AT_LOAD}, {"num", OUT_OF_BOUNDS}, {"empty", .waived = true}),
     .rules = LIST(Rule, {"stored-rank",
                          "An input whose shape is computed is stored with its rank if the axis is "
                          "negative. onert counts the axis from the stored one.",
                          OUT_OF_BOUNDS,
                          .help = "count the axis from the front, or store the input's shape"}),
     .check = unpack},
    {"SPLIT", .types = ONLY(F32 | U8 | I32 | I64),
     .demands = LIST(Operand, {"axis", .type = I32 | U32}),
     .overrides =
         LIST(Override, {"unsupported-type", REFUSED_AT_INVOKE}, {"result-type", OUT_OF_BOUNDS},
              {"result-count", REFUSED_AT_LOAD}, {"even", REFUSED_AT_PREPARE},
              {"axis-count", REFUSED_AT_INVOKE}, {"spare-axes", .waived = true}),
     .check = split},
    {"SPLIT_V", .types = ONLY(F32 | U8 | I32 | I64),
     .overrides = LIST(Override, {"unsupported-type", REFUSED_AT_INVOKE}, {"rank"}, {"attr"},
                       {"type"}, {"axis", CRASHES}),
     .rules = LIST(
         Rule,
         {"not-written",
          "The model has no SPLIT_V, whose kernel in the tested build copies nothing.",
          WRONG_RESULTS,
          .help = "use SPLIT or SLICE; with another build, try it and pass --ignore not-written"}),
     .check = split_v},

    {"FILL", .types = ONLY(F32 | I32 | I64),
     .inputs = LIST(Operand, {"dims", .type = I32 | I64, .rank = AT_MOST(1)}, {"value", .type = T}),
     .check = fill},
    {"RANGE", .types = ONLY(F32 | I32),
     .inputs = LIST(Operand, {"start", .type = T}, {"limit", .type = T}, {"delta", .type = T}),
     .overrides = LIST(Override, {"unsupported-type", REFUSED_AT_INVOKE}, {"type", OUT_OF_BOUNDS},
                       {"result-type", OUT_OF_BOUNDS}, {"delta", REFUSED_AT_INVOKE},
                       {"span", OUT_OF_BOUNDS}),
     .check = range},
    {"ONE_HOT", .types = ONLY(F32),
     .overrides = LIST(Override, {"unsupported-type", REFUSED_AT_INVOKE}, {"type", WRONG_RESULTS},
                       {"result-type", REFUSED_AT_INVOKE}, {"one-element", WRONG_RESULTS},
                       {"result-count", REFUSED_AT_LOAD}),
     .check = one_hot},
    {"StatelessRandomUniform",
     .overrides = LIST(Override, {"type", REFUSED_AT_LOAD}, {"seed", OUT_OF_BOUNDS},
                       {"input-count", CRASHES}, {"fixed-shape", WRONG_RESULTS}),
     .check = keep_declared_sizes},
    {0},
};
