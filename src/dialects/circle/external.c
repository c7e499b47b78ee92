// A call to a model in another file.
#include "dialects/circle/ops.h"

// The other file is not read, so the results are as this one declares them.
static void run_model(Check *c) {
  if (expect_options(c, "location") && is(length(attr_ints(c, "location")), 0)) {
    fail(c, "location", SAY("location is empty, expected the path of a model"));
  }
  for (uint32_t i = 0; i < tensor_count(c, "outputs"); i++) {
    infer_at(c, "outputs", i, declared_shape(tensor_at(c, "outputs", i)));
  }
}

static const Op run_model_op = {
    .name = "RUN_MODEL",
    .inputs = LIST(Operand, {"inputs", .variadic = true}),
    .results = LIST(Operand, {"outputs", .variadic = true}),
    .rules = LIST(Rule, {"location", "The node names the file of the model that it runs.",
                         .help = "give the path, relative to this model's folder"}),
    .check = run_model,
};

const Op *const circle_external_ops[] = {&run_model_op, NULL};
