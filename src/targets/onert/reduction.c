// onert's kernels that reduce or search along axes.
#include "targets/onert/kernels.h"

enum { LARGEST_REDUCED_RANK = 4 };

// The validator does not look at the axes: it asks only whether the sizes could be these.
static bool may_keep_usual_axes(Shape x, Shape y) {
  if (differ(dim(x, 0), dim(y, 0))) {
    return false;
  }
  if (y.rank == 2) {
    return !differ(dim(x, 3), dim(y, 1));
  }
  if (!differ(dim(x, 1), dim(y, 1)) && !differ(dim(x, 2), dim(y, 2))) {
    return true;
  }
  return !(differ(dim(x, 1), dim(y, 1)) && differ(dim(x, 2), dim(y, 1))) &&
         !differ(dim(x, 3), number(1)) && !differ(dim(y, 2), number(1));
}

// The kernel reads only as many axes as their list has rows.
static void expect_all_axes_read(Check *c, Shape x) {
  Tensor list = tensor(c, "axis");
  Ints axes = ints(c, list);
  AxisSet seen = {0};
  for (int64_t i = 0; i < axes.count && x.rank > 0 && known(item(axes, i)) && !failed(c); i++) {
    bool repeated = add_axis(&seen, from_front(item(axes, i), rank(x)));
    if (!repeated && less(dim(list.shape, 0), number(i + 1))) {
      expect_rank(c, list.shape, 0, 1);
    }
  }
}

static void reduce(Check *c) {
  Tensor x = tensor(c, "input");
  Shape y = input(c, "output");
  expect_constant_unless(c, "axis", is_dynamic(c, x));
  expect_static_rank(c, x.shape, (Range)AT_MOST(LARGEST_REDUCED_RANK));
  expect_elements(c, x);
  if (is_dynamic(c, x)) {
    expect_rank(c, input(c, "axis"), 0, 1);
  }
  expect_all_axes_read(c, x.shape);
  bool drops_axes = x.shape.rank == LARGEST_REDUCED_RANK && (y.rank == 2 || y.rank == 3);
  if (drops_axes && !has_dynamic_input(c) && !failed(c) && !may_keep_usual_axes(x.shape, y)) {
    fail(c, "reduced-axes",
         SAY("{} is {} and the result {}, expected height and width, or depth, to be dropped",
             arg(x), arg(x.shape), arg(y)));
  }
}

static void sum(Check *c) {
  Tensor x = tensor(c, "input");
  Tensor y = tensor(c, "output");
  if (x.type == U8 && !failed(c) && real_abs(scale(x) - scale(y)) <= 0 &&
      equal(zero_point(x), zero_point(y))) {
    fail(c, "same-scale", SAY("{} is u8 with the scale and zero point of {}", arg(y), arg(x)));
  }
  reduce(c);
}

static void index_of_extremum(Check *c) {
  Tensor x = tensor(c, "input");
  if (x.type == I8) {
    fail(c, "unsigned-order", SAY("{} is i8, but the kernel compares its bytes as u8", arg(x)));
  }
  size_by(c, "axis");
}

static void top_k(Check *c) {
  if (less(number(0), element_count(input(c, "input")))) {
    expect_elements(c, tensor(c, "values"));
  }
  keep_declared_sizes(c);
}

static const Operand reducer_inputs[] = {
    {"input", .type = T},
    {"axis", .type = I32 | I64},
    {0},
};

static const Override reducer_effects[] = {
    {"unsupported-type", REFUSED_AT_PREPARE},
    {"type", OUT_OF_BOUNDS},
    // It is refused, unless keep_dims is set.
    {"axis"},
    {"rank", WRONG_RESULTS},
    {"quantized-type", .waived = true},
    {0},
};

#define REDUCED_AXES_RULE                                                                          \
  "reduced-axes",                                                                                  \
      "A reduction that drops axes of a tensor of rank 4 drops axes 1 and 2, or axis 3.",          \
      REFUSED_AT_PREPARE, .help = "set keep_dims, and reshape the result",                         \
                          .symptom = "ShapeValidator failed at line"

static const Rule reducer_rules[] = {
    {REDUCED_AXES_RULE},
    {0},
};

static const Rule sum_rules[] = {
    {REDUCED_AXES_RULE},
    {"same-scale", "A u8 sum is rescaled: there is no kernel for equal parameters.",
     REFUSED_AT_INVOKE, .help = "give the result a scale of its own",
     .symptom = "Reduce(generic): unsupported data type"},
    {0},
};

static const Operand index_demands[] = {
    {"input", .type = F32 | I8 | U8 | I32},
    {"axis", .type = I32},
    {0},
};

static const Override index_effects[] = {
    {"type", REFUSED_AT_LOAD},
    {"axis-count", REFUSED_AT_INVOKE},
    {"empty-axis", OUT_OF_BOUNDS},
    {0},
};

static const Rule index_rules[] = {
    {"unsigned-order",
     "The input is not i8, or has one sign throughout: negative numbers count as the larger ones.",
     WRONG_RESULTS, WARNING, .help = "put a DEQUANTIZE in front of the node"},
    {0},
};

const Kernel onert_reduction_kernels[] = {
    {"MEAN", .types = ONLY(F32 | U8), .inputs = reducer_inputs, .overrides = reducer_effects,
     .rules = reducer_rules, .check = reduce},
    {"SUM", .types = ONLY(F32 | I32 | U8), .inputs = reducer_inputs, .overrides = reducer_effects,
     .rules = sum_rules, .check = sum},
    {"REDUCE_PROD", .types = ONLY(F32 | I32), .inputs = reducer_inputs,
     .overrides = reducer_effects, .rules = reducer_rules, .check = reduce},
    {"REDUCE_MAX", .types = ONLY(F32 | I32), .inputs = reducer_inputs, .overrides = reducer_effects,
     .rules = reducer_rules, .check = reduce},
    {"REDUCE_ANY", .inputs = reducer_inputs, .overrides = reducer_effects, .rules = reducer_rules,
     .check = reduce},
    {"REDUCE_ALL", .inputs = reducer_inputs, .overrides = reducer_effects, .rules = reducer_rules,
     .check = reduce},
    {"ARG_MAX", .demands = index_demands, .overrides = index_effects, .rules = index_rules,
     .check = index_of_extremum},
    {"ARG_MIN", .demands = index_demands, .overrides = index_effects, .rules = index_rules,
     .check = index_of_extremum},
    {"TOPK_V2", .types = ONLY(F32 | I32 | U8),
     .inputs = LIST(Operand, {"input", .type = T, .rank = AT_LEAST(1)},
                    {"k", .type = I32 | U32 | I64, .constant = true}),
     .demands = LIST(Operand, {"indices", .type = I32}),
     .overrides = LIST(Override, {"constant", REFUSED_AT_LOAD}, {"negative-k", REFUSED_AT_LOAD},
                       {"unsupported-type", REFUSED_AT_INVOKE}, {"k", WRONG_RESULTS},
                       {"one-element", WRONG_RESULTS}, {"input-count", CRASHES},
                       {"absent", CRASHES}, {"rank", CRASHES}),
     .check = top_k},
    {0},
};
