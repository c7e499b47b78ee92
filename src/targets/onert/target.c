// onert, the runtime of Samsung's ONE, with its cpu backend.
#include "dialects/circle/dialect.h"
#include "dialects/tflite/dialect.h"
#include "targets/onert/kernels.h"
#include "targets/targets.h"

static void check_any_node(Check *c) {
  onert_check_loading(c);
  if (has_dynamic_input(c)) {
    size_late(c);
  }
  check_outputs_of_model(c);
}

const Target onert_target = {
    .name = "onert",
    .summary = "ONE's runtime, with its cpu backend",
    .evidence = "tested against the x86-64 wheel onert 0.2.0.dev250922",
    .dialects = DIALECTS(&tflite_dialect, &circle_dialect),
    .kernels = KERNELS(onert_unary_kernels, onert_binary_kernels, onert_layer_kernels,
                       onert_reshaping_kernels, onert_slicing_kernels, onert_spatial_kernels,
                       onert_reduction_kernels, onert_control_kernels, onert_circle_kernels),
    .overrides = onert_overrides,
    .rules = onert_rules,
    .check_node = check_any_node,
    .check_model = onert_check_model,
    .only_listed_kernels = true,
    // A copy may be all that keeps a tensor apart from a CAST.
    .needs_copies = U8,
    .uncalled_graphs = UNCALLED_PREPARED,
};
