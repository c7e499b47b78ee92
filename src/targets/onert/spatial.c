// onert's kernels that pool, resize or regroup images, and that detect boxes in them.
#include "targets/onert/kernels.h"

enum { BOX_COORDINATES = 4 };

static void pool(Check *c) {
  Window rows = window_along(c, attr(c, "filter_height"), "stride_h", NULL);
  Window columns = window_along(c, attr(c, "filter_width"), "stride_w", NULL);
  expect_window_fits(c, rows, columns, true);
  if (!failed(c)) {
    run_operator_function(c);
  }
  expect_clamp(c);
  check_pool_padding(c, rows, columns);
}

static void resize_bilinear(Check *c) {
  Tensor x = tensor(c, "input");
  Dim centers = attr(c, "half_pixel_centers");
  for (int32_t axis = 1; axis <= 2 && x.type == I8 && is_set(centers) && !failed(c); axis++) {
    Dim size = dim(x.shape, axis);
    if (less(number(1), size) && less(size, dim(input(c, "output"), axis))) {
      fail(c, "extrapolated",
           SAY("{} is set for an i8 image that grows from {} to {}", name_of(centers), arg(x.shape),
               arg(input(c, "output"))));
    }
  }
  size_by(c, "size");
}

static void post_process(Check *c) {
  expect_equal(c, "one-class", attr(c, "num_classes"), number(1));
  if (!failed(c)) {
    expect_equal(c, "box-size", dim(input(c, "box_encodings"), 2), number(BOX_COORDINATES));
  }
  if (has_dynamic_input(c)) {
    keep_declared_shapes(c);
  }
}

static const TypeRow pool_types[] = {{.t = F32 | I8 | U8}, {0}};

static const Override pool_effects[] = {
    {"unsupported-type", REFUSED},       {"type", OUT_OF_BOUNDS},
    {"fixed-shape", REFUSED_AT_PREPARE}, {"window", CRASHES},
    {"padding-size", WRONG_RESULTS},     {0},
};

static const Operand image[] = {{"input", .rank = EXACTLY(4)}, {0}};

const Kernel onert_spatial_kernels[] = {
    {"AVERAGE_POOL_2D", .types = pool_types, .overrides = pool_effects, .check = pool,
     .replaces_function = true},
    {"MAX_POOL_2D", .types = ONLY(F32 | U8), .overrides = pool_effects, .check = pool,
     .replaces_function = true},
    {"DEPTH_TO_SPACE",
     .overrides = LIST(Override, {"type", REFUSED_AT_LOAD}, {"depth", REFUSED_AT_PREPARE},
                       {"fixed-shape", REFUSED_AT_PREPARE}),
     .check = keep_declared_shapes},
    {"SPACE_TO_DEPTH", .types = ONLY(F32 | U8),
     .overrides = LIST(Override, {"unsupported-type", REFUSED_AT_INVOKE}, {"type", OUT_OF_BOUNDS},
                       {"blocks", REFUSED_AT_PREPARE}),
     .check = keep_declared_shapes},
    {"SPACE_TO_BATCH_ND", .types = ONLY(F32 | U8),
     .demands = LIST(Operand, {"input", .rank = EXACTLY(4)}, {"block_shape", .constant = true},
                     {"paddings", .constant = true}),
     .overrides = LIST(Override, {"unsupported-type", REFUSED_AT_INVOKE}, {"type", OUT_OF_BOUNDS},
                       {"constant", REFUSED_AT_LOAD}, {"blocks", REFUSED_AT_INVOKE},
                       {"margins", REFUSED_AT_PREPARE}, {"block-shape", CRASHES})},
    {"BATCH_TO_SPACE_ND", .types = ONLY(F32 | U8),
     .inputs = LIST(Operand, {"input", .type = T, .rank = BETWEEN(3, 4)},
                    {"block_shape", .type = I32 | U32, .rank = EXACTLY(1)},
                    {"crops", .type = I32 | U32, .rank = EXACTLY(2), .trailing = true}),
     .demands = image,
     .overrides = LIST(Override, {"unsupported-type", REFUSED_AT_INVOKE}, {"type", WRONG_RESULTS},
                       {"margins", REFUSED_AT_PREPARE}, {"block-shape", CRASHES},
                       {"crops", WRONG_RESULTS}, {"batch", WRONG_RESULTS}),
     .check = keep_declared_shapes},
    // For any other type the kernel writes nothing, and reports nothing either.
    {"RESIZE_BILINEAR", .types = pool_types,
     .overrides = LIST(Override, {"unsupported-type", WRONG_RESULTS}, {"type", WRONG_RESULTS},
                       {"result-type", OUT_OF_BOUNDS}, {"sampling", REFUSED_AT_LOAD},
                       {"mixed-sampling", REFUSED_AT_LOAD}, {"size", OUT_OF_BOUNDS},
                       {"empty-input", CRASHES}, {"input-count"}, {"rank"}),
     .rules =
         LIST(Rule, {"extrapolated",
                     "An i8 image is not enlarged with half_pixel_centers: the kernel extrapolates "
                     "its first rows and columns.",
                     WRONG_RESULTS, .help = "resize in u8 or f32, or without half_pixel_centers"}),
     .check = resize_bilinear},
    {"RESIZE_NEAREST_NEIGHBOR", .check = refuse_on_cpu, .loads_only = true},
    {"TFLite_Detection_PostProcess",
     .demands = LIST(Operand, {"box_encodings", .type = F32}, {"class_predictions", .type = F32}),
     .overrides =
         LIST(Override, {"unsupported-type", OUT_OF_BOUNDS}, {"type", OUT_OF_BOUNDS},
              {"result-type", OUT_OF_BOUNDS}, {"input-count", CRASHES}, {"attr", OUT_OF_BOUNDS},
              {"rank", OUT_OF_BOUNDS}, {"batch", WRONG_RESULTS}, {"boxes", OUT_OF_BOUNDS},
              {"anchors", OUT_OF_BOUNDS}, {"classes", OUT_OF_BOUNDS}, {"box-scale", WRONG_RESULTS},
              {"anchor-size", WRONG_RESULTS, WARNING}, {"iou-threshold", WRONG_RESULTS, WARNING}),
     .rules = LIST(Rule,
                   {"one-class", "The detector has one class.", REFUSED_AT_LOAD,
                    .help = "export the model without this node, and decode boxes in the "
                            "application",
                    .symptom = "OperationValidator failed at line"},
                   {"box-size", "Each box encoding is four numbers, with no keypoints after them.",
                    WRONG_RESULTS, .help = "slice the keypoints off before this node"}),
     .check = post_process},
    {0},
};
