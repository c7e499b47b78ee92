// LiteRT, whose kernels the TFLite dialect's rules were written from.
#include "dialects/tflite/dialect.h"
#include "targets/litert/handles.h"
#include "targets/litert/miscomputed.h"
#include "targets/litert/mishaps.h"
#include "targets/litert/timelines.h"
#include "targets/targets.h"
#include "targets/xnnpack/xnnpack.h"

const Target litert_target = {
    .name = "litert",
    .summary = "LiteRT 2.4.1 on the CPU, with XNNPACK unless --no-delegates is given",
    .evidence = "tested against the ai-edge-litert wheel",
    .dialects = DIALECTS(&tflite_dialect),
    .kernels = KERNELS(litert_miscomputing_kernels, litert_failing_kernels, litert_handle_kernels),
    // Its kernels resize their results, so a stale declared shape still runs.
    .overrides = LIST(Override, {"result-shape", .severity = WARNING}),
    .rules = xnnpack_rules,
    .delegate = &xnnpack_delegate,
    .history = &litert_history,
    .reference = true,
    .resolves_opcode_table = true,
    .uncalled_graphs = UNCALLED_SKIPPED,
};
