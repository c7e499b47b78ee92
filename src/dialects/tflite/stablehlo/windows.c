// StableHLO's windowed reduction, and the padding and dilation that it is made of.
#include "dialects/tflite/ops.h"
#include "dialects/tflite/stablehlo/stablehlo.h"

// The kernels would copy a whole byte for each packed element.
#define WHOLE_BYTE_TYPES (WORD_TYPES | C128)
#define REDUCED_TYPES (F32 | F64 | I8 | I16 | I32 | I64 | U8 | BOOL)

#define ONE_FOR_EACH_AXIS "give one entry for each axis of the input"
#define PASS_A_SCALAR "pass a scalar"

static const Rule unused_entries_rule = {
    "unused-entries", "An operand or a list has no entries beyond those that the kernel reads.",
    .severity = WARNING, .help = "remove the spare entries, or check the rank of the input"};

static const Rule empty_window_rule = {
    "empty-result", "The window fits the input at least once. Otherwise the result is empty.",
    .severity = WARNING, .help = "use a smaller window or dilation, or pad the input"};

static const Rule init_value_rule = {
    "init-value",
    "The initial value has an element, which the kernel reads even for an empty result.",
    OUT_OF_BOUNDS, .help = PASS_A_SCALAR};

// For kernels that read `needed` entries without counting. Reports `rule` if there are too few.
static void expect_entries(Check *c, const char *rule, Dim count, Dim needed) {
  expect_equal(c, less(count, needed) ? rule : "unused-entries", count, needed);
}

static void report_empty_input(Check *c, Shape x) {
  fail(c, "empty-input", SAY("{} is {}, which has no element to spread", owner_of(x), arg(x)));
}

// The runtime refuses a list that is left out, but takes an empty one.
static Ints required_list(Check *c, const char *name) {
  Ints list = attr_ints(c, name);
  if (!is(length(list), 0) || list.stored.bytes) {
    return list;
  }
  if (!failed(c)) {
    fail(c, "lists", SAY("{} is left out, expected one entry for each axis", arg(name)));
  }
  return unknown_ints();
}

static Dim padded_size(Check *c, Dim size, Dim low, Dim high, Dim interior) {
  interior = expect_at_least(c, "interior", interior, number(0));
  Dim gaps = maximum(sub(size, number(1)), number(0));
  Dim padded = add(add(size, mul(gaps, interior)), add(low, high));
  if (less(padded, number(1)) && !is(size, 0)) {
    fail(c, "empty-result",
         SAY("paddings of {} and {} leave nothing of {}, which is {}", arg(low), arg(high),
             name_of(size), arg(size)));
  }
  return padded;
}

static void stablehlo_pad(Check *c) {
  Shape x = input(c, "input");
  Ints low = required_list(c, "edge_padding_low");
  Ints high = required_list(c, "edge_padding_high");
  Ints interior = required_list(c, "interior_padding");
  Dim count = expect_at_most(c, "lists", length(low), number(LONGEST_OPTION_LIST));
  count = known(count) ? expect_equal(c, "lists", length(high), count) : count;
  count = known(count) ? expect_equal(c, "lists", length(interior), count) : count;
  expect_equal(c, "padding-value", element_count(input(c, "padding_value")), number(1));
  expect_rescale_unneeded(c, tensor(c, "output"), tensor(c, "input"));
  if (!known(count) || !ranked(x)) {
    return;
  }
  expect_equal(c, "list-length", count, rank(x));
  DimList sizes = {0};
  bool empty = false;
  for (int32_t axis = 0; axis < x.rank; axis++) {
    Dim size = dim(x, axis);
    if (less(number(axis), count)) {
      size = padded_size(c, size, item(low, axis), item(high, axis), item(interior, axis));
    }
    empty |= less(size, number(1));
    append(&sizes, size);
  }
  // One empty axis makes the kernel set them all to 0.
  for (int32_t axis = 0; empty && axis < sizes.count; axis++) {
    set_item(&sizes, axis, number(0));
  }
  infer(c, "output", shape_of_list(c, &sizes));
}

static const Op pad_op = {
    .name = "STABLEHLO_PAD",
    .inputs = LIST(Operand, {"input", .type = T, .rank = BETWEEN(1, LONGEST_OPTION_LIST)},
                   {"padding_value", .type = T}),
    .results = pointwise_output,
    .types = LIST(TypeRow, {.t = WHOLE_BYTE_TYPES}),
    .rules = LIST(
        Rule,
        {"lists", "All three lists of paddings are there, with one length of at most 8.",
         REFUSED_AT_LOAD, .help = ONE_FOR_EACH_AXIS,
         .symptom = "parameter array sizes are not consistent; Input array not provided"},
        {"list-length",
         "The lists are as long as the input's rank. The kernel takes a missing entry as 0, and "
         "ignores a spare one.",
         .severity = WARNING, .help = ONE_FOR_EACH_AXIS},
        {"interior", "No interior padding is negative.", REFUSED_AT_ALLOCATE,
         .help = "drop elements with a STRIDED_SLICE instead",
         .symptom = "interior padding must be non-negative"},
        {"padding-value", "The padding value is one element.", REFUSED_AT_ALLOCATE,
         .help = PASS_A_SCALAR, .symptom = "padding_value_count != 1"},
        {"empty-result",
         "Negative paddings leave something of each axis. Otherwise every size of the result is 0.",
         .severity = WARNING, .help = "crop less"}),
    .ignores_extra_inputs = true,
    .check = stablehlo_pad,
};

static void dilate(Check *c) {
  Shape x = input(c, "input");
  Tensor list = tensor(c, "dilations");
  bool fits = known(expect_equal(c, "dilations", dim(list.shape, 0), rank(x)));
  Ints dilations = fits ? ints(c, list) : unknown_ints();
  Shape y = x;
  bool fills = false;
  bool copies_nothing = false;
  for (int32_t axis = 0; axis < x.rank; axis++) {
    // After a dilated axis, the kernel makes no use of the dilation of a single element.
    const char *rule = fills && is(dim(x, axis), 1) ? "dilation-ignored" : "dilations";
    Dim dilation = expect_at_least(c, rule, item(dilations, axis), number(1));
    bool dilated = less(number(1), dilation);
    // The axes after the last dilated one are copied as one block, which may safely be empty.
    copies_nothing = !dilated && (copies_nothing || is(dim(x, axis), 0));
    fills |= dilated;
    y = with_dim(c, y, number(axis), window_span(dim(x, axis), dilation));
  }
  Dim values = element_count(input(c, "padding_value"));
  if (fills && !copies_nothing && is(element_count(x), 0)) {
    report_empty_input(c, x);
  } else if (fills && !copies_nothing) {
    expect_entries(c, "padding-value", values, number(1));
  }
  expect_rescale_unneeded(c, tensor(c, "output"), tensor(c, "input"));
  infer(c, "output", y);
}

static const Rule empty_input_rule = {"empty-input", "An input that is dilated has an element.",
                                      .help = "check the node that makes the input empty",
                                      .symptom = "BytesRequired number of elements overflowed"};

static const Op dilate_op = {
    .name = "DILATE",
    .inputs = LIST(Operand, {"input", .type = T, .rank = AT_LEAST(1)},
                   {"dilations", .type = I32, .rank = EXACTLY(1)}, {"padding_value", .type = T}),
    .results = pointwise_output,
    .types = LIST(TypeRow, {.t = WHOLE_BYTE_TYPES}),
    .rules = LIST(
        Rule,
        {"dilations",
         "There is one dilation of at least 1 for each axis. The kernel refuses a lower one "
         "on the first axis, and overruns the result on others.",
         .help = "write 1 for an axis that stays as it is",
         .symptom = "dilations_tensor->dims->data[0]; dilations_tensor->data.i32[i] >= 1"},
        {"dilation-ignored", "A dilation is at least 1, even along an axis of size 1.",
         .severity = WARNING, .help = "write 1 for that axis"},
        {"padding-value", "The padding value has an element.", CRASHES, .help = PASS_A_SCALAR}),
    .shared_rules = RULES(&empty_input_rule, &unused_entries_rule),
    .check = dilate,
};

// How many windows the kernels find along an axis of `extent`, which was made from `size`.
static Dim window_count(Check *c, Dim size, Dim extent, Dim span, Dim stride) {
  if (!less(extent, span)) {
    return choose(is_less(extent, span), number(0), window_positions(extent, span, stride));
  }
  if (!is(size, 0)) {
    fail(c, "empty-result",
         SAY("the window spans {}, but {} offers only {}", arg(span), name_of(size), arg(extent)));
  }
  return number(0);
}

// The options of STABLEHLO_REDUCE_WINDOW.
typedef struct {
  Ints sizes;
  Ints strides;
  Ints base_dilations;
  Ints dilations;
  Ints padding; // before and after each axis
} Window;

static Ints optional_list(Check *c, const char *name, Dim count) {
  Ints list = attr_ints(c, name);
  bool usable = is(length(list), 0) || known(expect_equal(c, "lists", length(list), count));
  return usable && known(count) ? list : unknown_ints();
}

static Window read_window(Check *c, Shape x) {
  Ints sizes = attr_ints(c, "window_dimensions");
  Dim count = expect_between(c, "lists", length(sizes), number(1), number(LONGEST_OPTION_LIST));
  expect_entries(c, "lists", count, rank(x));
  if (less(count, rank(x))) {
    count = unknown();
  }
  Window window = {.sizes = known(count) ? sizes : unknown_ints()};
  window.strides = optional_list(c, "window_strides", count);
  window.base_dilations = optional_list(c, "base_dilations", count);
  window.dilations = optional_list(c, "window_dilations", count);
  window.padding = optional_list(c, "padding", mul(count, number(2)));
  return window;
}

static Dim window_entry(Check *c, Ints list, int64_t axis) {
  return expect_at_least(c, "window", item_or(list, axis, 1), number(1));
}

static bool is_padded(const Window *window, Shape x) {
  for (int32_t side = 0; side < 2 * x.rank; side++) {
    if (is_set(item(window->padding, side))) {
      return true;
    }
  }
  return false;
}

// The length of an axis after base dilation and padding.
static Dim prepared_extent(Check *c, const Window *window, Shape x, int64_t axis) {
  Dim dilation = window_entry(c, window->base_dilations, axis);
  if (less(number(1), dilation) && is(element_count(x), 0)) {
    report_empty_input(c, x);
    return unknown();
  }
  Dim size = dim(x, axis);
  Dim before = item_or(window->padding, 2 * axis, 0);
  Dim after = item_or(window->padding, 2 * axis + 1, 0);
  Dim extent = add(window_span(size, dilation), add(before, after));
  if (less(extent, number(1)) && is_padded(window, x)) {
    fail(c, "padding",
         SAY("paddings of {} and {} bring {} from {} to {}, expected at least 1", arg(before),
             arg(after), name_of(size), arg(size), arg(extent)));
    return unknown();
  }
  return extent;
}

static const char *const reducers[] = {
    "ADD",         "STABLEHLO_ADD",     "MUL",        "STABLEHLO_MULTIPLY",
    "MAXIMUM",     "STABLEHLO_MAXIMUM", "MINIMUM",    "STABLEHLO_MINIMUM",
    "LOGICAL_AND", "STABLEHLO_AND",     "LOGICAL_OR", "STABLEHLO_OR",
    NULL};

static void check_reduced_values(Check *c) {
  expect_entries(c, "init-value", element_count(input(c, "init_value")), number(1));
  expect_rescale_unneeded(c, tensor(c, "output"), tensor(c, "input"));
}

static void stablehlo_reduce_window(Check *c) {
  check_reduced_values(c);
  if (!expect_options(c, "window_dimensions")) {
    return;
  }
  Shape x = input(c, "input");
  Window window = read_window(c, x);
  Shape y = x;
  for (int32_t axis = 0; axis < x.rank; axis++) {
    Dim extent = prepared_extent(c, &window, x, axis);
    Dim size = window_entry(c, window.sizes, axis);
    Dim span = window_span(size, window_entry(c, window.dilations, axis));
    Dim stride = window_entry(c, window.strides, axis);
    y = with_dim(c, y, number(axis), window_count(c, dim(x, axis), extent, span, stride));
  }
  expect_simple_body(c, callee(c, attr(c, "body_subgraph_index")), reducers,
                     "ADD, MUL, MAXIMUM, MINIMUM, LOGICAL_AND or LOGICAL_OR");
  infer(c, "output", y);
}

static const Op stablehlo_reduce_window_op = {
    .name = "STABLEHLO_REDUCE_WINDOW",
    .inputs = LIST(Operand, {"input", .type = T, .rank = BETWEEN(1, 6)}, {"init_value", .type = T}),
    .results = pointwise_output,
    .types = LIST(TypeRow, {.t = REDUCED_TYPES}),
    .rules = LIST(
        Rule,
        {"lists",
         "window_dimensions has an entry for each axis, and at most 8. Each other list is empty or "
         "as long, and padding twice as long.",
         .help = ONE_FOR_EACH_AXIS,
         .symptom = "does not have the expected size; is not optional; AllGtThanZero"},
        {"window", "Window sizes, strides and dilations are at least 1.", REFUSED_AT_ALLOCATE,
         .help = "write 1 for an axis that is not reduced", .symptom = "AllGtThanZero"},
        {"padding", "An input that is padded or cropped keeps something of each axis.",
         .help = "crop less", .symptom = "gives an empty tensor"},
        {"body",
         "The body is one addition, multiplication, maximum, minimum, conjunction or disjunction, "
         "builtin or StableHLO.",
         REFUSED_AT_INVOKE, .help = "move any other arithmetic out of the reduction",
         .symptom = "unsupported reduction body; Only one kernel is allowed"}),
    .shared_rules =
        RULES(&init_value_rule, &empty_input_rule, &empty_window_rule, &unused_entries_rule),
    .check = stablehlo_reduce_window,
};

static Ints list_operand(Check *c, const char *name) {
  Ints list = ints(c, tensor(c, name));
  Dim axes = rank(input(c, "input"));
  if (!failed(c)) {
    expect_entries(c, "lists", length(list), axes);
  }
  return less(length(list), axes) ? unknown_ints() : list;
}

// The kernel does not look at these numbers, and survives some that are below 1.
static Dim unchecked_entry(Check *c, Dim entry, bool harmful) {
  Dim checked = expect_at_least(c, harmful ? "window" : "degenerate-window", entry, number(1));
  return harmful ? checked : entry;
}

static void reduce_window(Check *c) {
  Shape x = input(c, "input");
  Ints sizes = list_operand(c, "window_shape");
  Ints strides = list_operand(c, "window_strides");
  Ints dilations = list_operand(c, "window_dilations");
  Shape y = x;
  for (int32_t axis = 0; axis < x.rank; axis++) {
    Dim size = unchecked_entry(c, item(sizes, axis), false);
    Dim dilation = item(dilations, axis);
    bool reads_backwards = less(dilation, number(0)) && less(number(1), size);
    Dim span = window_span(size, unchecked_entry(c, dilation, reads_backwards));
    Dim extent = dim(x, axis);
    Dim stride = item(strides, axis);
    bool counts_below_zero =
        less(stride, number(0)) &&
        less(number(0), add(sub(extent, span), add(mul(stride, number(2)), number(1))));
    stride =
        unchecked_entry(c, stride, counts_below_zero || (is(stride, 0) && !less(extent, span)));
    // The kernel rounds a negative quotient the other way.
    stride = less(stride, number(0)) ? unknown() : stride;
    y = with_dim(c, y, number(axis), window_count(c, extent, extent, span, stride));
  }
  check_reduced_values(c);
  infer(c, "output", y);
}

enum { REDUCE_ADD = 1, REDUCE_ANY = 6 };

static const Op reduce_window_op = {
    .name = "REDUCE_WINDOW",
    .inputs = LIST(Operand, {"input", .type = T, .rank = BETWEEN(1, 6)}, {"init_value", .type = T},
                   {"window_shape", .type = I64, .constant = true},
                   {"window_strides", .type = I64, .constant = true},
                   {"window_dilations", .type = I64, .constant = true}),
    .results = pointwise_output,
    .attrs = LIST(Attr, {"reduce_function", BETWEEN(REDUCE_ADD, REDUCE_ANY)}),
    .types = LIST(TypeRow, {.t = REDUCED_TYPES}),
    .rules = LIST(
        Rule,
        {"lists", "The window's shape, strides and dilations have an entry for each axis.",
         OUT_OF_BOUNDS, .help = ONE_FOR_EACH_AXIS},
        {"window",
         "No stride is 0, which the kernel divides by, or gives a negative size, and no dilation "
         "is negative, which makes it "
         "read in front of the input.",
         OUT_OF_BOUNDS, .help = "write 1 for an axis that is not reduced"},
        {"degenerate-window",
         "Window sizes, strides and dilations are at least 1. Otherwise a window is empty, repeats "
         "one element or does not move.",
         WRONG_RESULTS, WARNING, .help = "write 1 for an axis that is not reduced"}),
    .shared_rules = RULES(&init_value_rule, &empty_window_rule, &unused_entries_rule),
    .check = reduce_window,
};

const Op *const tfl_stablehlo_window_ops[] = {&pad_op, &dilate_op, &stablehlo_reduce_window_op,
                                              &reduce_window_op, NULL};
