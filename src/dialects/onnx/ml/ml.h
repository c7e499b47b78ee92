// What the files of ai.onnx.ml's operators share.
#ifndef NNVET_DIALECTS_ONNX_ML_ML_H
#define NNVET_DIALECTS_ONNX_ML_ML_H

#include "dialects/onnx/ops.h"

#define ML_NUMBERS (F32 | F64 | I32 | I64)
// clang-format off
#define POST_TRANSFORM \
  {"post_transform", FIELD_CHOICE, 0, WORDS("NONE", "SOFTMAX", "LOGISTIC", "SOFTMAX_ZERO", "PROBIT")}
// clang-format on

extern const Operand classifier_results[];

// A vector is one sample.
static inline Dim samples_of(Shape x) { return x.rank == 1 ? number(1) : dim(x, 0); }
// Infers a classifier's labels, which are these integers or `classlabels_strings`, and counts them.
Dim infer_labels(Check *c, const char *integers);

// Only counts them.
Dim count_labels(Check *c, const char *integers);

// The links between the nodes of trees (tree_links.c). Both functions report `tree-links`.

// SharedNodes has the position of a node whose branch leads to a node of its tree that was met
// before, or -1. False branches are followed first.
typedef struct {
  int64_t by_any_branch;
  int64_t by_false_branch;
} SharedNodes;

// The two names are those of the lists that say where each weight is, or NULL.
SharedNodes follow_old_trees(Check *c, const char *weight_trees, const char *weight_nodes);
SharedNodes follow_trees(Check *c);

#endif
