// Which findings `nnvet fix` may cure. A check asks this, and so do the passes.
#ifndef NNVET_REWRITE_REMEDIES_H
#define NNVET_REWRITE_REMEDIES_H

#include "findings/finding.h"
#include "rewrite/document/ties.h"

typedef enum { REMEDY_NONE, REMEDY_SAFE, REMEDY_UNSAFE, REMEDY_INPUT_SHAPE } Remedy;

// What holds for all findings about one model.
typedef struct {
  const Model *model;
  const Target *target;
  Ties ties;
  bool has_cycle;
  bool may_restructure;
} Prospects;

Prospects prospects_of(const Model *model, const Target *target, const Findings *findings);
Remedy remedy_for(const Prospects *prospects, const Finding *finding);

// Whether it is an error at a node with a computed dynamic size, for a target that takes the number
// which the file stores for that size. Converters store 1, whatever it comes to.
bool may_rest_on_stored_size(const Model *model, const Target *target, const Finding *finding);

// Whether it is an error at a node that may only compute shapes from dynamic sizes, and so be gone
// once those are static.
bool may_fold_away(const Prospects *prospects, const Finding *finding);

// Joins the traits of the rules that are broken. IS_DAMAGE counts only for an error.
unsigned traits_of(const Findings *findings);

static inline bool is_about_declaration(const Rule *rule) {
  return rule->repair == DECLARE_SHAPE || rule->repair == DECLARE_OTHER_SHAPE ||
         rule->repair == DECLARE_TYPE;
}

// The only axis that a value's scales can be meant for, if it names another. Otherwise negative.
int32_t evident_quantized_axis(const Value *value);

// Returns the repair that adds or drops nodes for a finding, if it applies to that node.
Repair conversion_for(const Model *model, const Finding *finding);

// Inputs that a Cast can mend: floats of different widths that must have one type, or integers
// that are too narrow.
typedef struct {
  Element element;   // that they are to have, or unknown if there are none
  TypeSet variable;  // that they share, or 0 for a lone input
  uint32_t position; // of that input
} Clash;

// Floats are to have the type of the first that is computed.
Clash find_clash(const Graph *graph, const Node *node, const Value *inputs);
// 0 if the operand is absent, or shares its type with no other.
TypeSet type_variable_at(const Node *node, uint32_t position);
bool can_cast_inputs(const Node *node);
bool is_of_floats(Clash clash);
// Whether an input has to be cast.
bool is_in_clash(Clash clash, const Node *node, const Value *inputs, uint32_t position);

#endif
