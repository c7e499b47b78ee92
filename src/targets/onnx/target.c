// The ONNX standard itself.
#include "dialects/onnx/dialect.h"
#include "targets/targets.h"

#define EXPORT_AGAIN "export the model again, or mend the tool that edited it"
#define REFRESH "correct the declaration, or drop value_info and run shape inference again"
#define SORT "sort the nodes; ONNX Runtime takes them as they are, but other tools do not"

const Target onnx_target = {
    .name = "onnx",
    .summary = "the standard, up to opset 29",
    .evidence = "compared with the schemas, checker and shape inference of onnx 1.24",
    .dialects = DIALECTS(&onnx_dialect),
    .overrides = LIST(
        Override,
        // ONNX Runtime takes these.
        {"graph/untyped", .severity = WARNING, .lenient = true},
        {"graph/order", .severity = WARNING, .help = SORT, .lenient = true},
        {"graph/unlisted-initializer", .severity = WARNING, .lenient = true},
        {"graph/order", .help = SORT}, {"graph/repeated-input", .help = "remove the repeat"},
        {"graph/cycle", .help = "carry the value through a Loop"},
        {"graph/constant-written", .help = "give the result a name of its own"},
        {"graph/two-producers", .help = "give each result a name of its own"},
        {"tensor/dimension", .help = EXPORT_AGAIN},
        {"tensor/data-size", .help = "the shape, the type or the data is wrong; " EXPORT_AGAIN},
        {"tensor/spare-data", .help = "the shape, the type or the data is wrong; " EXPORT_AGAIN},
        {"tensor/sparsity", .help = EXPORT_AGAIN}, {"result-type", .help = REFRESH},
        {"result-shape", .help = REFRESH},
        {"type", .help = "insert a Cast; `nnvet explain OPERATOR@OPSET` lists the types"},
        {"absent", .help = "give the input a value"},
        {"input-count",
         .help = "`nnvet explain OPERATOR@OPSET` lists the inputs, which differ by opset"},
        {"result-count", .help = EXPORT_AGAIN},
        {"attr", .help = "`nnvet explain OPERATOR@OPSET` lists the values that it takes"},
        {"subgraph-signature", .help = EXPORT_AGAIN}),
    .binding_declarations = true,
};
