// Losses, which compare scores with the classes that they should give.
#include "dialects/onnx/ops.h"

static void likelihood_loss(Check *c) {
  enum { MEAN, SUM, NONE };
  Shape x = input(c, "input");
  Tensor target = tensor(c, "target");
  Shape samples = merged(c, "operand-shape", target.shape, with_axis_removed(c, x, number(1)));
  expect_equal(c, "parameter-shape", dim(input(c, "weight"), 0), dim(x, 1));
  Ints labels = ints(c, target);
  for (int64_t i = 0; i < labels.count && !failed(c); i++) {
    if (!has_attr(c, "ignore_index") || differ(item(labels, i), attr(c, "ignore_index"))) {
      expect_between(c, "index", item(labels, i), negated(dim(x, 1)), sub(dim(x, 1), number(1)));
    }
  }
  Dim reduction = attr(c, "reduction");
  if (known(reduction)) {
    infer(c, "loss", is(reduction, NONE) ? samples : scalar_shape());
  }
}

static void cross_entropy_loss(Check *c) {
  likelihood_loss(c);
  infer(c, "log_prob", input(c, "input"));
}

static const Operand loss_inputs[] = {{"input", T, .rank = AT_LEAST(2)},
                                      {"target", I32 | I64, .rank = AT_LEAST(1)},
                                      {"weight", T, .rank = EXACTLY(1), OPTIONAL},
                                      {0}};
static const Field loss_keys[] = {
    {"reduction", FIELD_CHOICE, .choices = WORDS("mean", "sum", "none")},
    {"ignore_index", FIELD_LONG},
    {0}};

static const Op negative_log_likelihood_loss_op = {
    .name = "NegativeLogLikelihoodLoss",
    .oldest_version = 12,
    .inputs = loss_inputs,
    .results = LIST(Operand, {"loss", T}),
    .keys = loss_keys,
    .types = floats_until_22,
    .check = likelihood_loss,
};

static const Op softmax_cross_entropy_loss_op = {
    .name = "SoftmaxCrossEntropyLoss",
    .oldest_version = 12,
    .inputs = loss_inputs,
    .results = LIST(Operand, {"loss", T}, {"log_prob", T, OPTIONAL}),
    .keys = loss_keys,
    .types = floats_until_13,
    .check = cross_entropy_loss,
};

const Op *const onnx_losses_ops[] = {&negative_log_likelihood_loss_op,
                                     &softmax_cross_entropy_loss_op, NULL};
