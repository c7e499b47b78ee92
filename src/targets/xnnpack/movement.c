// XNNPACK's operators that only move elements, and its variables.
#include "targets/xnnpack/kernels.h"

static const TypeRow numbers[] = {{.t = F32 | F16 | I8 | U8}, {0}};

static Dim at_least_zero(Dim size) { return maximum(size, number(0)); }

// XNNPACK keeps a slice within the input, and counts an end of 0 or less from the back.
static Run run_between(Dim begin, Dim end, Dim whole) {
  Dim first = choose(is_negative(begin), at_least_zero(add(whole, begin)), begin);
  Dim stop = choose(is_less(number(0), end), minimum(end, whole), add(whole, end));
  return run_of(first, at_least_zero(sub(stop, first)));
}

// It is the plain kernel's slice, but for a result that is always resized. The lists fit the
// input's stored rank. If that is stale, further axes are kept whole and spare elements are
// ignored.
static void slice(Check *c) {
  Shape x = input(c, "input");
  Ints begin = ints(c, tensor(c, "begin"));
  Ints size = ints(c, tensor(c, "size"));
  expect_equal(c, "lengths", length(begin), rank(x));
  DimList sizes = list_for(failed(c) || !known(length(begin)) ? unknown() : rank(x));
  for (int32_t axis = 0; !sizes.unknown_length && axis < x.rank; axis++) {
    Dim whole = dim(x, axis);
    bool is_listed = axis < begin.count;
    append(&sizes,
           is_listed ? slice_run(c, item(begin, axis), item(size, axis), whole).count : whole);
  }
  infer(c, "output", shape_of_list(c, &sizes));
  expect_copyable(c);
}

static Dim sliced_size(Check *c, Shape x, int32_t axis) {
  Dim end = item(ints(c, tensor(c, "end")), axis);
  Dim first = item(ints(c, tensor(c, "begin")), axis);
  first = has_bit(attr(c, "begin_mask"), axis) ? number(0) : first;
  if (has_bit(attr(c, "end_mask"), axis)) {
    return run_between(first, number(0), dim(x, axis)).count;
  }
  Dim stop = is_set(attr(c, "offset")) ? add(first, end) : end;
  Dim count = run_between(first, stop, dim(x, axis)).count;
  if (is(stop, 0) && is(end, 0) && violated(c, "xnnpack/slice-end", is_zero(count))) {
    fail(c, "xnnpack/slice-end",
         SAY("{} is 0, which leaves no element, but XNNPACK slices to the end of the axis",
             name_of(end)));
  }
  return count;
}

// Whether XNNPACK's result can differ from the plain kernel's.
static bool slices_its_own_way(Check *c) {
  Ints end = ints(c, tensor(c, "end"));
  bool differs = is_set(attr(c, "offset"));
  for (int64_t axis = 0; axis < end.count && axis < XNNPACK_MAX_RANK; axis++) {
    differs |= is(item(end, axis), 0) && !has_bit(attr(c, "end_mask"), axis);
  }
  return differs;
}

static void strided_slice(Check *c) {
  Shape x = input(c, "input");
  if (equal(rank(x), dim(input(c, "end"), 0)) && slices_its_own_way(c)) {
    DimList sizes = {0};
    for (int32_t axis = 0; axis < x.rank; axis++) {
      append(&sizes, sliced_size(c, x, axis));
    }
    infer(c, "output", shape_of_list(c, &sizes));
  } else {
    run_operator_function(c);
  }
  expect_copyable(c);
}

// XNNPACK reads a shape operand of any rank, and takes a size of 0 for an open one.
static void reshape(Check *c) {
  Tensor listed = tensor(c, "shape");
  Ints sizes = listed.present ? ints(c, listed) : attr_ints(c, "new_shape");
  bool is_usual = !listed.present || !differ(rank(listed.shape), number(1));
  DimList opened = list_for(has_all_items(sizes) ? length(sizes) : unknown());
  for (int64_t i = 0; !opened.unknown_length && i < sizes.count; i++) {
    is_usual &= !is(item(sizes, i), 0);
    append(&opened, is(item(sizes, i), 0) ? number(OPEN_SIZE) : item(sizes, i));
  }
  if (is_usual) {
    run_operator_function(c);
  } else {
    Ints meant = sizes_of(shape_of_list(c, &opened));
    meant.owner = sizes.owner;
    meant.attribute = sizes.attribute;
    if (expect_sizes(c, meant)) {
      infer(c, "output", reshaped(c, input(c, "input"), meant, 0));
    }
  }
  expect_copyable(c);
}

static void rearrange_pixels(Check *c) {
  expect_copyable(c);
  expect_pixels(c, input(c, "input"));
}

static void var_handle(Check *c) { expect_type(c, tensor(c, "handle"), RESOURCE); }

static void variable(Check *c) {
  Tensor value = tensor(c, "value");
  expect_definable(c, value);
  if (checked_assignment(c).conflicts && !failed(c)) {
    fail(c, "xnnpack/same-quantization",
         SAY("{} has scale {} and zero point {}, unlike the variable's first use", arg(value),
             arg(scale(value)), arg(zero_point(value))));
  }
}

static bool reads(const Node *node, ValueId id) {
  bool found = false;
  for (uint32_t i = 0; i < node->input_count; i++) {
    found |= node->operands[i] == id;
  }
  return found;
}

static bool assigns(const Node *node) { return text_is(node->opcode->name, "ASSIGN_VARIABLE"); }

// It looks no further than the next such node, so that all of them together take one pass.
static bool is_only_assignment(const Graph *graph, uint32_t index) {
  uint32_t first = index;
  while (first > 0 && !assigns(&graph->nodes[first - 1])) {
    first--;
  }
  uint32_t end = index + 1;
  while (end < graph->node_count && !assigns(&graph->nodes[end])) {
    end++;
  }
  return first == 0 && end == graph->node_count;
}

// Whether the node is sure to give the variable its shape from a tensor that stays inside one
// partition. The runtime resizes only those on a partition's edge.
static bool assigns_inner_tensor(Check *c, Tensor value) {
  const Graph *graph = checked_model(c)->graphs;
  uint32_t own = checked_place(c).node;
  Role role = operand_role(c, value);
  bool is_inner = checked_model(c)->graph_count == 1 && role.producer != NO_INDEX &&
                  !role.is_output && is_delegated(checker_of(c), at_node(0, role.producer)) &&
                  is_only_assignment(graph, own);
  // A plain node after the handle splits the partition.
  bool has_handle = false;
  for (uint32_t i = 0; is_inner && i < graph->node_count; i++) {
    const Node *other = &graph->nodes[i];
    has_handle |= text_is(other->opcode->name, "VAR_HANDLE");
    if (text_is(other->opcode->name, "READ_VARIABLE")) {
      is_inner = i > own;
    } else if (has_handle && i < own && !is_delegated(checker_of(c), at_node(0, i))) {
      is_inner = false;
    } else if (i != own && reads(other, operand_place(c, value).value)) {
      is_inner = other->input_count == 1 && is_delegated(checker_of(c), at_node(0, i));
    }
  }
  return is_inner;
}

// Short of that, whether it goes wrong depends on how the nodes fall into partitions.
static void assign_variable(Check *c) {
  variable(c);
  Tensor value = tensor(c, "value");
  if (!value.type || failed(c)) {
    return;
  }
  Shape stored = stored_shape(value.value);
  bool has_other_rank = differ(rank(stored), rank(value.shape));
  if (has_other_rank || value_exists(stale_source(c, value))) {
    bool is_sure = has_other_rank && assigns_inner_tensor(c, value);
    fail(c, is_sure ? "xnnpack/variable-rank" : "xnnpack/variable-shape",
         SAY("{} is {}, but XNNPACK plans the variable as {}, as it is stored", arg(value),
             arg(value.shape), arg(stored)));
  }
}

#define COPY .types = numbers, .check = expect_copyable

const Kernel xnnpack_movement_kernels[] = {
    {"RESHAPE", .types = numbers, .overrides = LIST(Override, {"spare-bytes", WAIVED}),
     .check = reshape, .replaces_function = true},
    {"CONCATENATION", .types = numbers, .overrides = LIST(Override, {"activation", TOLERATED}),
     .check = expect_all_definable},
    {"SPLIT", COPY, .results = LIST(Operand, {"output", .type = T, .variadic = true})},
    {"PAD", COPY, .overrides = LIST(Override, {"paddings-shape", SILENT}),
     .inputs = LIST(Operand, {"input", .type = T, .rank = AT_MOST(XNNPACK_MAX_RANK)},
                    {"paddings", .type = I32, .rank = EXACTLY(2)},
                    {"constant_values", .optional = true, .trailing = true})},
    {"TRANSPOSE", COPY,
     .inputs = LIST(Operand, {"input", .type = T}, {"perm", .type = I32 | U32 | I64})},
    {"SLICE", .types = LIST(TypeRow, {F32 | F16 | I8 | U8, I32 | I64}),
     .overrides = LIST(Override, {"begin", SILENT}, {"size", SILENT}, {"lengths", TOLERATED}),
     .check = slice, .ignores_extra_inputs = true, .replaces_function = true},
    {"STRIDED_SLICE", .types = numbers, .check = strided_slice, .ignores_extra_inputs = true,
     .replaces_function = true},
    {"DEPTH_TO_SPACE", .types = numbers, .check = rearrange_pixels},
    {"SPACE_TO_DEPTH", .types = numbers, .check = rearrange_pixels},
    {"RESIZE_BILINEAR", .types = numbers, .check = rearrange_pixels, .results = pointwise_output,
     .overrides = LIST(Override, {"sampling", TOLERATED})},
    {"VAR_HANDLE", .check = var_handle},
    {"ASSIGN_VARIABLE", .check = assign_variable, .ignores_extra_inputs = true},
    {"READ_VARIABLE",
     .overrides = LIST(Override, {"uninitialized", SILENT}, {"stored-type", SILENT}),
     .check = variable, .ignores_extra_inputs = true},
    {0},
};
