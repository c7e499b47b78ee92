// What the operators that call graphs share.
#ifndef NNVET_DIALECTS_ONNX_CONTROL_H
#define NNVET_DIALECTS_ONNX_CONTROL_H

#include "dialects/onnx/ops.h"

#define MIXED .variadic = true, .mixed = true

extern const TypeRow carried_types[];
extern const Operand graph_results[];

// Checks the graph with these arguments, which must have the types that it declares.
void run_body(Check *c, Callee body, const Tensor *arguments);

#endif
