// Runs a check, and answers questions about a finished one. Analyses, rewrites, reports and the
// executor see no more of the engine than this.
#ifndef NNVET_CHECK_OUTCOME_H
#define NNVET_CHECK_OUTCOME_H

#include "base/vector.h"
#include "findings/finding.h"
#include "ops/delegate.h"

typedef struct Sizes Sizes;

// Limits how deep subgraphs may call each other.
enum { MAX_CALL_DEPTH = FULL_BUILD ? 64 : 8 };

// Need gives the oldest release that has all that a model uses, and what rules out earlier ones. If
// nothing does, the release is the history's oldest, and the other fields are empty.
typedef struct {
  Release release;
  Place place; // the first node that needs it, or the file for an operator code that no node uses
  const Opcode *opcode;
  const char *feature;
  bool by_version; // the file's stamp demands it, and `feature` is what that version stands for
  bool needless;   // the node does not use that feature
} Need;

// Facts is what a check has inferred about a value. What the file declares stays in the graph.
typedef struct {
  const Extent *extents;
  // Of a small computed tensor, or NULL. With a count of 0 they are the least and the greatest
  // element of a longer one, and whether it has both.
  const Extent *contents;
#ifndef NNVET_GATE
  const Value *alias; // a constant that it is known to equal, or NULL
#endif
  int32_t rank;
  uint8_t element;
  uint8_t container;
  uint8_t content_count;
  unsigned marks : 2; // the target's, which the engine carries into called graphs
  // Its shape differs from the declared one, or is a guess. Either explains what follows from it.
  bool doubtful : 1;
  // Its shape follows from computed contents, and no declaration confirms it.
  bool from_contents : 1;
  bool quantization_forgotten : 1;
  bool type_disputed : 1; // its declared type has been reported
  bool container_known : 1;
} Facts;

// No operator of the gate's passes a constant on.
#ifdef NNVET_GATE
static inline const Value *alias_of(const Facts *facts) { return NULL; }
static inline void set_alias(Facts *facts, const Value *alias) {}
#else
static inline const Value *alias_of(const Facts *facts) { return facts->alias; }
static inline void set_alias(Facts *facts, const Value *alias) { facts->alias = alias; }
#endif

static inline Shape inferred_shape(const Facts *facts) {
  return (Shape){facts->extents, facts->rank, NO_OWNER};
}

// Gives a declared type what the check knows beyond it. Returns whether that is anything.
bool add_inferred(Value *value, const Facts *facts);

// Role is a value's place in the data flow. It is found before any node is visited.
typedef struct {
  uint32_t producer; // the first node that writes it, or NO_INDEX
  bool is_input : 1;
  bool is_output : 1;
  bool is_read : 1;
  bool lacks_data : 1;
  bool type_reported : 1;
  bool quantization_reported : 1;
} Role;

static inline bool is_used(Role role) {
  return role.is_read || role.is_output || role.producer != NO_INDEX;
}

typedef struct GraphState GraphState;

typedef struct {
#ifndef NNVET_GATE
  Need oldest;             // its release is NO_RELEASE if the policy's is
  const Sizes *sizes;      // NULL unless the policy follows sizes, and some are open or given
  Vector unchecked_places; // Place: the nodes whose operator has no rules
  // For each graph and node. NULL unless the runtime applies a delegate.
  const Assignment *const *assignments;
#endif
  size_t unchecked;              // counts the nodes whose operator has no rules
  Features features;             // that the model uses
  Place forced_by[MAX_FEATURES]; // the first node that uses each
  uint64_t items_read;           // of constants and lists
  const char *limit;             // the limit that stopped the check, or NULL
  const GraphState *graphs;      // NULL unless the check is complete
} Outcome;

// Adds every fault to `findings`, whose policy names a target that reads the model's dialect. If
// the arena is exhausted afterwards, the check is incomplete.
Outcome check_model(const Model *model, Findings *findings);

// Whether an input that is fed has a size that is not fixed.
bool has_open_axis(const Graph *graph);

// Each of these answers for an incomplete check too, as if no node had been visited.

const Facts *value_facts(const Outcome *outcome, uint32_t graph, ValueId id);
Role settled_role(const Outcome *outcome, uint32_t graph, ValueId id);
// Returns the node that is visited at a step. Each comes after its producers, if the format allows.
uint32_t node_at_step(const Outcome *outcome, uint32_t graph, uint32_t step);
bool node_has_failed(const Outcome *outcome, uint32_t graph, uint32_t node);
// Counts the different calls of a graph that the check has followed.
uint32_t visit_count(const Outcome *outcome, uint32_t graph);
// Counts the values, nodes and operands of all those visits.
uint64_t work_on_graph(const Outcome *outcome, uint32_t graph);
bool graph_can_run(const Outcome *outcome, uint32_t graph);

#endif
