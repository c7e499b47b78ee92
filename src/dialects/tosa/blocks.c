// Values that have a scale for each block along their last axis.
#include "check/overlay.h"
#include "dialects/tosa/ops.h"

const Attr tosa_block_attrs[] = {{"block_size", EXACTLY(SCALED_BLOCK_SIZE)}, {0}};
const Attr tosa_no_block_attrs[] = {{"block_size", EXACTLY(1)}, {0}};
const TypeRow tosa_block_value_types[] = {{BLOCK_VALUES, .needs = MX_OF_FP}, {0}};

const Rule tosa_scale_shape_rule = {
    "scale-shape",
    "Scales have the shape of their values, with the last size divided by 32. The reference model "
    "lets those of B in MATMUL_T_BLOCK_SCALED be longer.",
    .help = "take the values and the scales from the same CAST_TO_BLOCK_SCALED"};

// Counts the blocks in so many values. Reports `whole-blocks`, in which `owner` is named.
static Dim expect_whole_blocks(Check *c, Arg owner, Dim size) {
  if (violated(c, "whole-blocks", is_multiple(size, number(SCALED_BLOCK_SIZE)))) {
    fail(c, "whole-blocks",
         SAY("the last size of {} is {}, expected a multiple of 32", owner, arg(size)));
    return unknown();
  }
  return quotient(size, number(SCALED_BLOCK_SIZE));
}

Shape scales_for(Check *c, Arg owner, Shape values) {
  if (values.rank == 0) {
    fail(c, "whole-blocks", SAY("{} is a scalar, which holds no block of 32", owner));
    return unknown_shape();
  }
  return with_last_dim(c, values, expect_whole_blocks(c, owner, dim(values, -1)));
}

void check_scales(Check *c, const char *values, const char *scales) {
  Tensor t = tensor(c, values);
  if (!failed(c)) {
    expect_shape(c, "scale-shape", input(c, scales), scales_for(c, arg(t), t.shape));
  }
}

// Three things tell the forms apart. The majority decides, so that one fault gives one finding.
bool takes_no_scales(const Op *unscaled, const Node *node) {
  int votes = node->input_count <= operand_row_count(unscaled->inputs);
  votes += node->result_count <= operand_row_count(unscaled->results);
  votes += node->attribute_count > 0 && node->attributes[0].integer == 1;
  return votes >= 2;
}

// A broken block is reported where it starts, and a node has one such finding at most.
void check_scaled_operands(Check *c) {
  for (uint32_t position = 0; position < node_operand_count(checked_node(c)) && !failed(c);
       position++) {
    Tensor t = operand_at(c, position);
    if (!(t.type & BS32_TYPES)) {
      continue;
    }
    bool is_input = position < input_count(c);
    bool is_broken = t.shape.rank == 0 || number_or(dim(t.shape, -1), 0) % SCALED_BLOCK_SIZE != 0;
    if (is_input && is_broken && operand_role(c, t).producer != NO_INDEX) {
      return;
    }
    scales_for(c, arg(t), is_input || is_expressed(dim(t.shape, -1)) ? t.shape : declared_shape(t));
  }
}
