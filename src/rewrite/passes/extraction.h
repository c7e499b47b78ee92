// `nnvet extract`: cuts a document down to some of its nodes.
#ifndef NNVET_REWRITE_PASSES_EXTRACTION_H
#define NNVET_REWRITE_PASSES_EXTRACTION_H

#include "rewrite/passes/analysis.h"

// Either nodes, or the values between which they lie. All exist.
typedef struct {
  uint32_t graph;
  const NodeId *nodes;
  size_t node_count;
  const ValueId *from; // none for the graph's inputs
  size_t from_count;
  const ValueId *to; // none for its outputs
  size_t to_count;
} Cut;

// For each node of the graph, whether the cut keeps it. NULL if there is none, or no memory.
bool *select_nodes(const EditGraph *graph, const Cut *cut);
// Checks holds those of the document as it was. All but the first may be zeroed.
typedef struct {
  Analysis ordinary;
  Analysis spare; // gives types which the first leaves unknown
  Analysis sized; // follows the input sizes, which may cancel and leave a number
} Checks;

void cut_out(Document *document, const Cut *cut, const bool *selected, const Checks *checks);

// A set of rules, in which one that several operators share counts once for each.
Names broken_rules(const Findings *findings, Arena *arena);
// Adds the finding's rule to such a set. Returns whether it is new.
bool claim_rule(Names *rules, Arena *arena, const Finding *finding);

void note_lost_fault(Findings *changes, const Finding *fault);
void note_added_fault(Findings *changes, Message message);
// Logs each error of a kept node or value that a check of the excerpt does not find, and the new
// inputs and outputs that could not be declared.
void note_changed_faults(const Document *document, const Analysis *checked, Findings *changes);

#endif
