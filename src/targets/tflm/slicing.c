// Operators that take some of a tensor's elements, or add some around them.
#include "targets/tflm/kernels.h"

static void micro_slice(Check *c) {
  expect_room_for_rank(c, input(c, "input"), 5);
  writes_in_order(c);
}

static bool marks(Check *c, const char *mask, int32_t axis) { return has_bit(attr(c, mask), axis); }

static bool starts_at_zero(Check *c, int32_t axis) {
  return marks(c, "begin_mask", axis) || !is_set(item(ints(c, tensor(c, "begin")), axis));
}

static bool takes_whole_axis(Check *c, int32_t axis) {
  Dim end = item(ints(c, tensor(c, "end")), axis);
  Dim stride = item(ints(c, tensor(c, "strides")), axis);
  bool to_end = marks(c, "end_mask", axis) || !less(end, dim(input(c, "input"), axis));
  return starts_at_zero(c, axis) && to_end && !differ(stride, number(1)) &&
         !marks(c, "shrink_axis_mask", axis);
}

static void refuse_slice_option(Check *c, const char *name) {
  Dim option = attr(c, name);
  fail(c, "unsupported-option",
       SAY("{} is {}, which the kernel ignores, so it expects another shape of result",
           name_of(option), arg(option)));
}

// The kernel reads one entry for each axis, and three of the six options.
static void micro_strided_slice(Check *c) {
  Shape x = input(c, "input");
  Dim entries = length(ints(c, tensor(c, "begin")));
  for (int32_t entry = 0; entry < MAX_RANK && less(number(entry), entries) && !failed(c); entry++) {
    bool is_spare = ranked(x) && entry >= x.rank;
    bool has_end =
        !is_spare && !marks(c, "end_mask", entry) && !marks(c, "shrink_axis_mask", entry);
    if (marks(c, "new_axis_mask", entry)) {
      refuse_slice_option(c, "new_axis_mask");
    } else if (marks(c, "ellipsis_mask", entry) && !takes_whole_axis(c, entry)) {
      refuse_slice_option(c, "ellipsis_mask");
    } else if (is_set(attr(c, "offset")) && has_end && !starts_at_zero(c, entry)) {
      refuse_slice_option(c, "offset");
    }
  }
  if (!failed(c)) {
    expect_at_least(c, "short-entries", entries, rank(x));
  }
}

// Read as twice as many i32, the list is the same only if all after its first element are 0.
static void expect_narrow_paddings(Check *c) {
  Tensor paddings = tensor(c, "paddings");
  Ints amounts = ints(c, paddings);
  for (int64_t i = 1; paddings.type == I64 && i < amounts.count && !failed(c); i++) {
    if (is_set(item(amounts, i))) {
      fail(c, "wide-paddings", SAY("{} is i64, expected i32", arg(paddings)));
    }
  }
}

static void micro_pad(Check *c) {
  expect_narrow_paddings(c);
  if (!tensor(c, "constant_values").present) {
    expect_zero_padding(c, I16);
  }
}

static void micro_gather_nd(Check *c) {
  expect_at_most(c, "index-width", dim(input(c, "indices"), -1), number(5));
  resizes_in_place(c);
}

static void micro_embedding_lookup(Check *c) {
  Tensor result = tensor(c, "output");
  Shape declared = declared_shape(result);
  if (!expect_type(c, result, tensor(c, "value").type == F32 ? F32 : F32 | I8)) {
    return;
  }
  if (result.type == F32 && tensor(c, "value").type == I8) {
    expect_uniform_scale(c, tensor(c, "value"));
  }
  // The kernel leaves the rank, and any sizes beyond the table's, as they are declared.
  if (ranked(result.shape) && declared.rank > result.shape.rank) {
    Shape kept = followed_by(c, result.shape, dims_from(declared, rank(result.shape)));
    if (!same_element_count(kept, result.shape)) {
      refuse_declared_shape(c, "declared-size");
    }
  }
  resizes_in_place(c);
  if (less(element_count(declared), element_count(result.shape))) {
    refuse_declared_shape(c, "declared-size");
  }
}

static const TypeRow sliced_types[] = {{.t = F32 | I8}, {0}};
static const TypeRow pad_types[] = {{.t = F32 | I8 | I16 | I32}, {0}};
static const Operand pad_demands[] = {{"paddings", .type = I32 | I64, .constant = true}, {0}};
static const Override pad_overrides[] = {
    {"unsupported-type", REFUSED},
    {"result-shape", REFUSED_AT_ALLOCATE},
    {"same-quantization", EFFECT_UNSTATED},
    {0},
};
static const Operand narrow_indices[] = {{"indices", .type = I32}, {0}};

const Kernel tflm_slicing_kernels[] = {
    {"DYNAMIC_UPDATE_SLICE", "AddDynamicUpdateSlice", pad_types, .check = writes_in_order},
    {"EMBEDDING_LOOKUP", "AddEmbeddingLookup",
     .demands = LIST(Operand, {"value", .type = F32 | I8}),
     .overrides =
         LIST(Override, {"unsupported-type", REFUSED_AT_ALLOCATE},
              {"result-shape", .severity = WARNING}, {"declared-rank", REFUSED_AT_ALLOCATE},
              {"declared-size", EFFECT_UNSTATED}, {"index", REFUSED_AT_INVOKE}),
     .check = micro_embedding_lookup, .resizes_results = true},
    {"GATHER", "AddGather", sliced_types, .demands = narrow_indices,
     .overrides =
         LIST(Override,
              {"unsupported-type", REFUSED_AT_ALLOCATE, .help = "gather f32 or i8, by i32 indices"},
              {"result-shape", .severity = WARNING}, {"index", REFUSED_AT_INVOKE}),
     .check = resizes_in_place, .resizes_results = true, .any_rank = true},
    {"GATHER_ND", "AddGatherNd", sliced_types, .demands = narrow_indices, .overrides = tflm_resizes,
     .check = micro_gather_nd, .resizes_results = true, .any_rank = true},
    {"MIRROR_PAD", "AddMirrorPad", sliced_types, .screen = needs_scratch, .any_rank = true},
    {"PAD", "AddPad", pad_types, .check = micro_pad, .demands = pad_demands,
     .overrides = pad_overrides},
    {"PADV2", "AddPadV2", pad_types, .check = micro_pad, .demands = pad_demands,
     .overrides = pad_overrides},
    {"REVERSE_V2", "AddReverseV2", ONLY(F32 | I8 | U8 | I16 | I32 | I64 | BOOL),
     .demands = LIST(Operand, {"input", .rank = AT_MOST(6)}),
     .overrides = LIST(Override, {"unsupported-type", REFUSED_AT_ALLOCATE},
                       {"adjacent-axes", REFUSED_AT_INVOKE}),
     .check = writes_in_order},
    {"SLICE", "AddSlice", LIST(TypeRow, {F32 | I8 | I16 | I32 | BOOL, I32 | I64}),
     .overrides = LIST(Override, {"declared-shape", .waived = true}, {"begin", OUT_OF_BOUNDS},
                       {"size", OUT_OF_BOUNDS}),
     .check = micro_slice},
    {"STRIDED_SLICE", "AddStridedSlice", ONLY(F32 | I8 | I16 | I32 | BOOL),
     .demands = LIST(Operand, {"input", .rank = AT_MOST(4)}, {"begin", .constant = true},
                     {"end", .constant = true}, {"strides", .constant = true}),
     .overrides =
         LIST(Override, {"result-shape", REFUSED_AT_ALLOCATE}, {"stride", REFUSED_AT_ALLOCATE},
              {"unsupported-option", REFUSED_AT_ALLOCATE,
               .help = "index every axis with plain ranges, and add new ones with a reshape"}),
     .rules = LIST(Rule, {"short-entries", "begin, end and strides have an entry for each axis.",
                          OUT_OF_BOUNDS,
                          .help = "write a : for each remaining axis in the source model"}),
     .check = micro_strided_slice},
    {0},
};
