// STRIDED_SLICE: Python's x[1:5:2, ..., None, 3], written as three lists and five masks. An entry
// is one position in the lists, and has the bit of that number in each mask.
#include "dialects/tflite/ops.h"

enum { MOST_ENTRIES = 31 };

typedef struct {
  Ints begin;
  Ints end;
  Ints strides;
  Dim begin_mask;
  Dim end_mask;
  Dim ellipsis_mask;
  Dim new_axis_mask;
  Dim shrink_axis_mask;
  bool offset; // `end` counts from `begin`
  int64_t entry_count;
  // The rest counts the input's axes together with the new ones.
  int64_t axis_count;
  int64_t ellipsis_start; // axis_count if there is none
  int64_t ellipsis_width;
} Slice;

static int64_t ceiling(int64_t value, int64_t most) { return value < most ? value : most; }

// Finds the axes that the ellipsis covers. Returns false after a finding.
static bool place_ellipsis(Check *c, Slice *s) {
  Dim mask = s->ellipsis_mask;
  s->ellipsis_start = s->axis_count;
  s->ellipsis_width = 1;
  for (int64_t entry = 0; entry < s->axis_count; entry++) {
    if (!has_bit(mask, entry)) {
      continue;
    }
    if (s->ellipsis_start < entry || entry > s->entry_count) {
      fail(c, "ellipsis",
           SAY("{} is {}, expected at most one bit, for an entry of begin, whose length is {}",
               name_of(mask), arg(mask), arg(s->entry_count)));
      return false;
    }
    s->ellipsis_start = entry;
    // Unlike NumPy's, the kernel's ellipsis never covers nothing.
    int64_t width = ceiling(s->axis_count - s->entry_count + 1, s->axis_count - entry);
    s->ellipsis_width = width > 1 ? width : 1;
  }
  return true;
}

// Returns false if it is not known which entry belongs to which axis.
static bool read_slice(Check *c, Shape x, Slice *s) {
  *s = (Slice){
      .begin = ints(c, tensor(c, "begin")),
      .end = ints(c, tensor(c, "end")),
      .strides = ints(c, tensor(c, "strides")),
      .begin_mask = attr(c, "begin_mask"),
      .end_mask = attr(c, "end_mask"),
      .ellipsis_mask = attr(c, "ellipsis_mask"),
      .new_axis_mask = attr(c, "new_axis_mask"),
      .shrink_axis_mask = attr(c, "shrink_axis_mask"),
      .offset = is_set(attr(c, "offset")),
  };
  Dim count = expect_equal(c, "lengths", length(s->end), length(s->begin));
  count = expect_at_most(c, "lengths", count, number(MOST_ENTRIES));
  if (!known(count) || !ranked(x) || !known(s->ellipsis_mask)) {
    return false;
  }
  s->entry_count = number_or(count, 0);
  s->axis_count = x.rank;
  for (int64_t entry = 0; entry < s->entry_count; entry++) {
    s->axis_count += has_bit(s->new_axis_mask, entry) && !has_bit(s->ellipsis_mask, entry);
  }
  return s->axis_count <= MAX_RANK && place_ellipsis(c, s);
}

// Counts a negative index from the end, and keeps it within what a step of that sign can reach.
static Dim clamped_index(Dim index, Dim size, bool forwards) {
  if (is(index, 0) && forwards) {
    return index;
  }
  Dim least = number(forwards ? 0 : -1);
  return index_within(index, size, least, add(size, least));
}

static Dim stride_of(Check *c, const Slice *s, int64_t entry) {
  if (less(length(s->strides), number(entry + 1))) {
    expect_at_least(c, "strides-length", length(s->strides), length(s->begin));
  }
  Dim stride = item(s->strides, entry);
  bool too_long = is(stride, INT32_MIN) && !has_bit(s->shrink_axis_mask, entry);
  if (is(stride, 0) || too_long) {
    fail(c, "stride",
         SAY("{} is {}, expected {}", name_of(stride), arg(stride),
             arg(too_long ? "at least -2147483647" : "a step other than 0")));
    return unknown();
  }
  return stride;
}

static Dim first_index(const Slice *s, int64_t entry, Dim size, bool forwards) {
  if (has_bit(s->begin_mask, entry)) {
    return forwards ? number(0) : sub(size, number(1));
  }
  return clamped_index(item(s->begin, entry), size, forwards);
}

// An entry such as 1:5:2.
static Run range_run(Check *c, const Slice *s, int64_t entry, Dim size) {
  Dim step = stride_of(c, s, entry);
  if (!known(step)) {
    return (Run){unknown(), unknown(), unknown()};
  }
  bool forwards = less(number(0), step);
  Dim first = first_index(s, entry, size, forwards);
  Dim end = item(s->end, entry);
  Dim stop = clamped_index(s->offset ? add(first, end) : end, size, forwards);
  if (has_bit(s->end_mask, entry)) {
    stop = forwards ? size : number(-1);
  }
  if (is(step, -1) && has_bit(s->begin_mask, entry) && has_bit(s->end_mask, entry)) {
    return (Run){first, step, size};
  }
  return (Run){first, step, step_count(first, stop, step)};
}

// An entry such as 3, whose axis is dropped.
static Run index_run(Check *c, const Slice *s, int64_t entry, Dim size) {
  Dim step = stride_of(c, s, entry);
  Dim index = has_bit(s->begin_mask, entry) ? number(0) : item(s->begin, entry);
  if (less(step, number(0))) {
    fail(c, "index",
         SAY("{} is {}, expected above 0 since shrink_axis_mask drops its axis", name_of(step),
             arg(step)));
  } else if (violated(c, "index", both_true(is_less(index, size), is_not_equal(size, number(0))))) {
    fail(c, "index",
         SAY("shrink_axis_mask takes index {} of {}, whose size is {}", arg(index), name_of(size),
             arg(size)));
  } else if (is(is_negative(add(index, size)), 1)) {
    fail(c, "index-clamped",
         SAY("shrink_axis_mask takes index {} of {}, whose size is {}, so index 0 is read",
             arg(index), name_of(size), arg(size)));
  }
  return run_of(first_index(s, entry, size, true), number(1));
}

// With `offset`, the kernel sizes each axis by `end` alone, whatever it then copies.
static Dim offset_size(Check *c, const Slice *s, int64_t axis, Run copied) {
  if (axis >= s->entry_count) {
    fail(c, "offset",
         SAY("{} is {}, expected {} since offset is set", name_of(length(s->end)),
             arg(length(s->end)), arg(s->axis_count)));
    return unknown();
  }
  // Given constant strides, the kernel reads `end` before any node has run.
  Tensor end = tensor(c, "end");
  if (is_constant(tensor(c, "strides")) && end.type && !is_constant(end) && s->end.count == 0) {
    fail(c, "constant",
         SAY("{} is computed at run time, expected a constant since offset is set", arg(end)));
  }
  Dim extent = item(s->end, axis);
  Dim size = step_count(number(0), extent, copied.step);
  if (differ(size, copied.count)) {
    fail(c, "offset",
         SAY("{} is {}, which with offset makes room for {} indices, but the slice has {}",
             name_of(extent), arg(extent), arg(size), arg(copied.count)));
  }
  return size;
}

typedef enum { WHOLE_AXIS, NEW_AXIS, RANGE, INDEX } EntryKind;

static int64_t entry_of(const Slice *s, int64_t axis) {
  if (axis <= s->ellipsis_start) {
    return axis;
  }
  int64_t entry = axis - (s->ellipsis_width - 1);
  return entry > s->ellipsis_start ? entry : s->ellipsis_start;
}

static EntryKind kind_of(const Slice *s, int64_t entry) {
  if (entry == s->ellipsis_start) {
    return WHOLE_AXIS;
  }
  if (has_bit(s->new_axis_mask, entry)) {
    return NEW_AXIS;
  }
  if (entry >= s->entry_count) {
    return WHOLE_AXIS;
  }
  return has_bit(s->shrink_axis_mask, entry) ? INDEX : RANGE;
}

static Run run_along(Check *c, const Slice *s, int64_t entry, Dim size) {
  switch (kind_of(s, entry)) {
  case RANGE:
    return range_run(c, s, entry, size);
  case INDEX:
    return index_run(c, s, entry, size);
  default:
    return run_of(number(0), size);
  }
}

// `used` is how many of the input's axes the entries have taken.
static void expect_entries_fit(Check *c, const Slice *s, Shape x, int64_t used) {
  Dim mask = s->new_axis_mask;
  if (used > x.rank) {
    fail(c, "too-many-axes",
         SAY("with {} {} and ellipsis_mask {} the slice takes {} axes, but {} is {}", name_of(mask),
             arg(mask), arg(s->ellipsis_mask), arg(used), name_of(rank(x)), arg(rank(x))));
  } else if (used < x.rank) {
    fail(c, "stray-new-axis",
         SAY("{} is {}, which has a bit beyond the entries of begin, whose length is {}",
             name_of(mask), arg(mask), arg(s->entry_count)));
  } else if (s->entry_count > s->axis_count) {
    fail(c, "spare-entries",
         SAY("{} is {}, but an input of rank {} leaves room for only {}", name_of(length(s->begin)),
             arg(s->entry_count), arg(x.rank), arg(s->axis_count)));
  }
}

static void strided_slice(Check *c) {
  Tensor x = tensor(c, "input");
  Tensor output = tensor(c, "output");
  expect_rescale_unneeded(c, output, x);
  Slice s;
  if (!read_slice(c, x.shape, &s)) {
    return;
  }
  DimList sizes = {0};
  DimList items = contents_of(c, x);
  int64_t used = 0;
  for (int64_t axis = 0; axis < s.axis_count; axis++) {
    int64_t entry = entry_of(&s, axis);
    EntryKind kind = kind_of(&s, entry);
    Run run = run_along(c, &s, entry, kind == NEW_AXIS ? number(1) : dim(x.shape, used));
    if (kind != NEW_AXIS) {
      take_along(&items, x.shape, number(used++), run);
    }
    if (kind != INDEX) {
      append(&sizes, s.offset ? offset_size(c, &s, axis, run) : run.count);
    }
  }
  expect_entries_fit(c, &s, x.shape, used);
  infer(c, "output", shape_of_list(c, &sizes));
  if (used == x.shape.rank) {
    infer_contents(c, output, &items);
  }
}

#define ONE_ENTRY_EACH "give begin, end and strides one entry for each index of the slice"

static const Op strided_slice_op = {
    .name = "STRIDED_SLICE",
    .newest_version = 8,
    .inputs = LIST(Operand, {"input", .type = T}, {"begin", .type = I32, .rank = EXACTLY(1)},
                   {"end", .type = I32, .rank = EXACTLY(1)},
                   {"strides", .type = I32, .rank = EXACTLY(1)}),
    .results = LIST(Operand, {"output", .type = T}),
    .types = LIST(TypeRow, {.t = WORD_TYPES | STRING}),
    .rules = LIST(
        Rule,
        {"lengths", "begin and end have the same length, of at most 31.", REFUSED_AT_ALLOCATE,
         .help = ONE_ENTRY_EACH,
         .symptom = "NumElements(op_context.begin) != NumElements(op_context.end)"},
        {"strides-length", "strides is as long as begin. The kernel reads it without looking.",
         OUT_OF_BOUNDS, .help = ONE_ENTRY_EACH},
        {"stride", "No stride is 0 or the lowest i32.", REFUSED_AT_ALLOCATE,
         .help = "write 1 to take every element", .symptom = "stride value has to be non-zero"},
        {"index",
         "An axis that shrink_axis_mask drops has the index in begin, and a positive stride. "
         "Otherwise the kernel leaves the result unwritten.",
         WRONG_RESULTS, .help = "correct the index in the source model"},
        {"index-clamped",
         "A negative index on a dropped axis is within the input. The kernel takes a lower one as "
         "0.",
         WRONG_RESULTS, WARNING, .help = "correct the index in the source model"},
        {"ellipsis",
         "ellipsis_mask marks at most one entry. Otherwise the kernel loses track of which entry "
         "belongs to which axis.",
         OUT_OF_BOUNDS, .help = "write the slice with one entry for each axis, and no ellipsis"},
        {"too-many-axes",
         "The entries that are no new axes fit the input's rank. The kernel counts at least one "
         "axis for an ellipsis.",
         OUT_OF_BOUNDS, .help = "write the slice with one entry for each axis, and no ellipsis"},
        {"spare-entries",
         "Every entry of begin has an axis. The kernel ignores the last ones if there are too "
         "many, and counts at least one axis for an ellipsis.",
         WRONG_RESULTS, WARNING,
         .help = "write the slice with one entry for each axis, and no ellipsis"},
        {"stray-new-axis",
         "new_axis_mask marks only entries of begin. With a later bit the kernel forgets the "
         "input's last axis.",
         WRONG_RESULTS, WARNING, .help = ONE_ENTRY_EACH},
        {"offset",
         "With offset, end has the extent of the slice along every axis, and the slice lies within "
         "the input. The kernel sizes the result by end, whatever it then copies.",
         OUT_OF_BOUNDS, .help = "clear offset, and write positions in end"}),
    .check = strided_slice,
};

const Op *const tfl_strided_slice_ops[] = {&strided_slice_op, NULL};
