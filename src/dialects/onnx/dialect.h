// The operators of ai.onnx and ai.onnx.ml.
#ifndef NNVET_DIALECTS_ONNX_DIALECT_H
#define NNVET_DIALECTS_ONNX_DIALECT_H

#include "ops/op.h"

#define ML_DOMAIN "ai.onnx.ml"
#define EXPORT_AGAIN "export the model again, or mend the tool that edited it"

extern const Dialect onnx_dialect;
extern const Rule onnx_rules[];
extern const Domain onnx_ml_domain;
// Stands for the call of any local function.
extern const Op onnx_call_op;

static inline Text domain_title(Text domain) {
  return domain.length > 0 ? domain : text_of("ai.onnx");
}

// 0 for a domain that has no rules here.
int64_t onnx_newest_opset(Text domain);
// The standard once had such an operator on trial, and its checker still lets it pass.
bool onnx_was_experimental(Text name);

// Returns the operator that an unknown name is probably meant for, or NULL. The search is slow, so
// it is left out once findings are only counted (spelling.c).
const Op *onnx_similar_op(const Checker *checker, const Opcode *opcode);

#endif
