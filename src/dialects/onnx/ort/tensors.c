// Operators that cut, pad or rearrange tensors. Most came before a standard one that does the same.
#include "dialects/onnx/ort/ops.h"

static void expand_dims(Check *c) {
  Shape x = input(c, "X");
  Dim axis = expect_axis(c, scalar_input(c, "axis", unknown()), add(rank(x), number(1)));
  infer(c, "Y", with_axis_inserted(c, x, axis, number(1)));
}

static void gather_nd(Check *c) { infer(c, "output", selected_slices(c, number(0))); }

static void pad(Check *c) {
  Shape x = input(c, "data");
  Ints pads = ints(c, tensor(c, "pads"));
  Dim count = mul(rank(x), number(2));
  expect_either_shape(c, "list-length", "pads", SHAPE(c, count), SHAPE(c, number(1), count));
  expect_single(c, tensor(c, "value"));
  DimList sizes = {.unknown_length = !ranked(x)};
  for (int32_t axis = 0; axis < x.rank; axis++) {
    append(&sizes, add(dim(x, axis), add(item(pads, axis), item(pads, x.rank + axis))));
  }
  infer(c, "output", shape_of_list(c, &sizes));
}

static void triangle(Check *c) {
  expect_per_tensor(c, WORDS("k"));
  same_shape(c);
}

static void unfold(Check *c) {
  Shape x = input(c, "input");
  Dim axis = expect_axis(c, attr(c, "dim"), rank(x));
  Dim size = attr(c, "size");
  Dim length = expect_at_least(c, "window", dim_at(x, axis), size);
  infer(c, "output",
        followed_by(c, with_dim(c, x, axis, window_positions(length, size, attr(c, "step"))),
                    SHAPE(c, size)));
}

static void unique(Check *c) {
  Shape x = input(c, "x");
  Shape distinct = SHAPE(c, data_size(c, "unique_", dim(x, 0)));
  infer(c, "y", distinct);
  infer(c, "idx", x);
  infer(c, "counts", distinct);
}

static void dynamic_slice(Check *c) {
  Ints axes = ints(c, tensor(c, "axes"));
  slice_by(c, ints(c, tensor(c, "starts")), ints(c, tensor(c, "ends")),
           is_given(c, "axes") ? &axes : NULL, NULL);
}

// The border is left, top, right and bottom. `scale` gives the height and the width instead.
static void crop(Check *c) {
  Shape x = input(c, "input");
  Ints border = attr_ints(c, "border");
  Ints wanted = attr_ints(c, "scale");
  expect_equal(c, "list-length", length(border), number(4));
  if (is_set(length(wanted))) {
    expect_equal(c, "list-length", length(wanted), number(2));
  }
  for (int32_t side = 0; side < 2 && !failed(c); side++) {
    Dim size = dim(x, 2 + side);
    Dim before = item(border, 1 - side);
    Dim both = add(before, item(border, 3 - side));
    Dim kept = is(length(wanted), 0) ? sub(size, both) : item(wanted, side);
    expect_at_least(c, "operand-shape", size, is(length(wanted), 0) ? both : add(before, kept));
    infer(c, "output",
          with_dim(c, side == 0 ? x : tensor(c, "output").shape, number(2 + side), kept));
  }
}

static void crop_and_resize(Check *c) {
  Shape x = input(c, "X");
  Ints sizes = ints(c, tensor(c, "crop_size"));
  Dim count = dim(expect_sizes_of(c, "rois", SHAPE(c, unknown(), number(4))), 0);
  expect_sizes_of(c, "batch_indices", SHAPE(c, count));
  expect_indices_between(c, "index", tensor(c, "batch_indices"), number(0),
                         sub(dim(x, 0), number(1)));
  expect_equal(c, "list-length", length(sizes), number(2));
  expect_items_between(c, "value", sizes, number(1), unknown());
  infer(c, "Y", SHAPE(c, count, dim(x, 1), item(sizes, 0), item(sizes, 1)));
}

static void grid_sample(Check *c) {
  infer_element(c, tensor(c, "Y"), tensor(c, "X").type);
  check_grid_sample(c);
}

static void time_warping(Check *c) {
  Shape costs = input(c, "input");
  if (costs.rank == 3) {
    expect_equal(c, "operand-shape", dim(costs, 0), number(1));
  }
  infer(c, "output",
        SHAPE(c, number(2), data_size(c, "path_", add(dim(costs, -1), dim(costs, -2)))));
}

static void copy(Check *c) { infer_copy(c, tensor(c, "Y"), tensor(c, "X")); }

static const Op expand_dims_op = {
    MICROSOFT("ExpandDims"), .inputs = LIST(Operand, {"X", T}, {"axis", I32}),
    .results = y_row,        .types = LIST(TypeRow, {CLASSIC_TYPES}),
    .check = expand_dims,
};

static const Op gather_nd_op = {
    MICROSOFT("GatherND"),
    .inputs = LIST(Operand, {"data", T, .rank = AT_LEAST(1)},
                   {"indices", I32 | I64, .rank = AT_LEAST(1)}),
    .results = output_row,
    .types = LIST(TypeRow, {CLASSIC_TYPES}),
    .check = gather_nd,
};

static const Op pad_op = {
    MICROSOFT("Pad"),
    .inputs = LIST(Operand, {"data", T}, {"pads", I64}, {"value", T, OPTIONAL}),
    .results = output_row,
    .keys = LIST(Field,
                 {"mode", FIELD_CHOICE, .choices = WORDS("constant", "reflect", "edge", "wrap")}),
    .types = plain_floats,
    .check = pad,
};

static const Op range_op = {
    MICROSOFT("Range"),
    .inputs = LIST(Operand, {"start", T}, {"limit", T}, {"delta", T, OPTIONAL}),
    .results = output_row,
    .types = LIST(TypeRow, {F32 | F64 | I16 | I32 | I64}),
    .check = check_range,
};

static const Op trilu_op = {
    MICROSOFT("Trilu"),
    .inputs = LIST(Operand, {"X", T, .rank = AT_LEAST(2)}, {"k", I64, OPTIONAL}),
    .results = y_row,
    .keys = LIST(Field, {"upper", FIELD_LONG, 1}),
    .types = LIST(TypeRow, {NUMBERS | BF16 | BOOL}),
    .check = triangle,
};

static const Op unfold_tensor_op = {
    MICROSOFT("UnfoldTensor"),
    .inputs = input_row,
    .results = output_row,
    .keys = LIST(Field, {"size", FIELD_LONG, .required = true}, {"dim", FIELD_LONG, -1},
                 {"step", FIELD_LONG, 1}),
    .attrs = LIST(Attr, {"size", AT_LEAST(1)}, {"step", AT_LEAST(1)}),
    .types = LIST(TypeRow, {CLASSIC_TYPES | BF16}),
    .check = unfold,
};

static const Op unique_op = {
    MICROSOFT("Unique"),
    .inputs = LIST(Operand, {"x", T, .rank = EXACTLY(1)}),
    .results = LIST(Operand, {"y", T}, {"idx", I64}, {"counts", I64}),
    .types = LIST(TypeRow, {CLASSIC_TYPES}),
    .check = unique,
};

static const Op dynamic_slice_op = {
    .name = "DynamicSlice",
    .guest = true,
    .removed_in = 10,
    .inputs = LIST(Operand, {"data", T}, {"starts", U, .rank = EXACTLY(1)},
                   {"ends", U, .rank = EXACTLY(1)}, {"axes", U, .rank = EXACTLY(1), OPTIONAL}),
    .results = output_row,
    .types = LIST(TypeRow, {CLASSIC_TYPES, I32 | I64}),
    .check = dynamic_slice,
};

static const Op crop_op = {
    EXPERIMENTAL("Crop"),
    .inputs = LIST(Operand, {"input", T, .rank = EXACTLY(4)}),
    .results = output_row,
    .keys = LIST(Field, {"border", FIELD_LONGS}, {"scale", FIELD_LONGS}),
    .attrs = LIST(Attr, {"border", AT_LEAST(0)}, {"scale", AT_LEAST(0)}),
    .types = plain_floats,
    .check = crop,
};

static const Op crop_and_resize_op = {
    MICROSOFT("CropAndResize"),
    .inputs =
        LIST(Operand, {"X", T, .rank = EXACTLY(4)}, {"rois", T, .rank = EXACTLY(2)},
             {"batch_indices", I32, .rank = EXACTLY(1)}, {"crop_size", I32, .rank = EXACTLY(1)}),
    .results = y_row,
    .keys = LIST(Field, {"extrapolation_value", FIELD_FLOAT},
                 {"mode", FIELD_CHOICE, .choices = WORDS("bilinear", "nearest")}),
    .types = plain_floats,
    .check = crop_and_resize,
};

static const Op grid_sample_op = {
    MICROSOFT("GridSample"),
    .inputs = LIST(Operand, {"X", T, .rank = BETWEEN(4, 5)}, {"grid", T}),
    .results = LIST(Operand, {"Y", FLOATS}),
    .keys = LIST(Field, {"align_corners", FIELD_LONG},
                 {"mode", FIELD_CHOICE, .choices = WORDS("bilinear", "nearest", "bicubic")},
                 {"padding_mode", FIELD_CHOICE, .choices = WORDS("zeros", "border", "reflection")}),
    .types = LIST(TypeRow, {CLASSIC_TYPES}),
    .check = grid_sample,
};

static const Op dynamic_time_warping_op = {
    MICROSOFT("DynamicTimeWarping"),
    .inputs = LIST(Operand, {"input", F32, .rank = BETWEEN(2, 3)}),
    .results = LIST(Operand, {"output", I32}),
    .check = time_warping,
};

static const Op memcpy_from_host_op = {
    .name = "MemcpyFromHost",
    .guest = true,
    .inputs = LIST(Operand, {"X", T, .containers = TENSOR | SEQUENCE}),
    .results = LIST(Operand, {"Y", T, .containers = TENSOR | SEQUENCE}),
    .types = LIST(TypeRow, {NUMBERS | FLOAT8S | BF16 | BOOL | C64 | C128}),
    .check = copy,
};

static const Op memcpy_to_host_op = {
    .name = "MemcpyToHost",
    .guest = true,
    .inputs = LIST(Operand, {"X", T, .containers = TENSOR | SEQUENCE}),
    .results = LIST(Operand, {"Y", T, .containers = TENSOR | SEQUENCE}),
    .types = LIST(TypeRow, {NUMBERS | FLOAT8S | BF16 | BOOL | C64 | C128}),
    .check = copy,
};

const Op *const ort_tensors_ops[] = {&expand_dims_op,
                                     &gather_nd_op,
                                     &pad_op,
                                     &range_op,
                                     &trilu_op,
                                     &unfold_tensor_op,
                                     &unique_op,
                                     &dynamic_slice_op,
                                     &crop_op,
                                     &crop_and_resize_op,
                                     &grid_sample_op,
                                     &dynamic_time_warping_op,
                                     &memcpy_from_host_op,
                                     &memcpy_to_host_op,
                                     NULL};
