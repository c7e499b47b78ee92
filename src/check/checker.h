// The engine's state is private to src/check. Operators use vocabulary.h, targets overlay.h, and
// all else outcome.h.
#ifndef NNVET_CHECK_CHECKER_H
#define NNVET_CHECK_CHECKER_H

#include "check/overlay.h"

// Inferred holds all that the engine keeps for one value. Each visit starts it afresh, but for the
// role.
typedef struct {
  Facts facts;
  Role role;
#ifndef NNVET_GATE
  uint32_t sequence_mark; // one more than a sequence's length, or 0 if that is not known
#endif
} Inferred;

enum { EXTREMES_LENGTH = 3 };

static inline void set_shape(Inferred *inferred, Shape shape) {
  inferred->facts.extents = shape.extents;
  inferred->facts.rank = shape.rank;
}

struct GraphState {
  Inferred *values;
  bool *node_failed;
#ifndef NNVET_GATE
  // For each value, the first one upstream, or itself, whose stored shape is not the inferred one.
  // ABSENT_VALUE unless its own is stale. NULL unless the target recomputes shapes.
  ValueId *stale_sources;
  const uint32_t *order; // in which to visit the nodes, or NULL for the file's
#else
  union { // for tflm each is NULL
    ValueId *stale_sources;
    const uint32_t *order;
  };
#endif
  Findings dataflow; // held back until it is known whether anything calls the graph
  uint64_t size;     // values, nodes and operands: the cost of a visit
  uint64_t inlined;  // its size with those of all that `call_with` calls from it
  uint32_t nesting;  // of the calls that it makes
  uint32_t visits;
  Caveat caveat : 8; // of the latest visit
  bool called;
  bool inputs_missing; // a caller has reported that, which explains reads with no source
  bool active;         // a visit has begun and not ended
  bool may_not_run;    // at sizes that are followed, it is not sure that the latest visit runs
  bool failed;         // some node has an error
};

typedef struct ResourceNode ResourceNode;
typedef struct Delegation Delegation;
typedef struct Memos Memos;
typedef struct Sizing Sizing;

struct Checker {
  const Model *model;
  const Target *target;
  TypeSet unchecked_types;
  const Fit *fits; // one for each operator code
#ifndef NNVET_GATE
  const Delegation *delegation; // NULL unless the runtime applies a delegate
  const GraphState *unfolded;   // after a visit that skips computed sizes; NULL until one is needed
  void *target_notes;
#endif
  Arena *arena;
  Findings *findings;
  GraphState *graphs;
  Outcome outcome;
  uint64_t items_allowed;  // bounds the reading of constants that many nodes share
  uint64_t revisits_left;  // bounds the checking of graphs that many nodes call
  Memos *memos;            // what is known about long constants, or NULL
  ResourceNode *resources; // by identity
  ResourceNode *handles;   // by graph and value
  Sizing *sizing;          // NULL unless this visit follows the input sizes
  bool resources_untraced;
  bool single_entry; // the main graph is the only one that an application can run
  uint32_t depth;
  Caveat caveat;
  bool may_assume; // take the file's word for sizes that are not fixed
  bool assumed;
  bool skips_computed_sizes;
};

enum { RECENT_FINDINGS = FULL_BUILD ? 8 : 1 };

struct Check {
  Checker *checker;
  const Graph *graph;
  GraphState *state;
  const Node *node;
  const Fit *fit;
  const Op *op; // with the rows of the target's kernel
  Place place;
  // What the row has refused, so that accessors give unknowns.
  uint64_t bad_attributes;
  TypeSet bound_types[TYPE_VARIABLE_COUNT]; // by the inputs, where declarations are optional
  bool bad_operand_list;
  bool bad_types;
  bool has_path;
  Extent path;        // the flag that `set_taken` has given
  bool from_contents; // the node has read computed contents, or a shape that follows from some
  TypeSet hidden_quantization; // operands of these types have unknown parameters
  bool failed;
  // This node's latest findings, to recognise a second one about the same fault.
  uint32_t recent_count;
  const Finding **recent;
#ifndef NNVET_GATE
  const char *waived_rule; // until the operator's function has run, or NULL
#endif
};

const Dialect *checker_dialect(const Checker *checker);
const Policy *checker_policy(const Checker *checker);

// Looks among the target's rules, then the dialect's. `op` may be NULL. A misspelt name gives the
// rule `internal`.
const Rule *checked_rule(const Checker *checker, const Op *op, const char *name);

// Does so for a node, and gives the milder rule where the target excuses a kernel's limit.
const Rule *applying_rule(Check *c, const char *name);

// The model's structure is checked first (model/).

// Needs a policy that names a release.
void find_timelines(Checker *checker, Fit *fits);
void check_opcodes(Checker *checker);
// Finds the nodes that the runtime's delegate takes, if it applies one.
void place_nodes(Checker *checker);
// Gives such a node the delegate's kernel.
void delegate_node(Check *c);
bool is_waived_here(const Check *c, const char *rule);
// Returns false if the policy has no resolver, or if neither that nor the target has the operator.
bool check_registered(Checker *checker, const Opcode *opcode, Place place);
// Lists a node that has no rules. Returns whether the user has accepted its operator.
bool list_unchecked(Checker *checker, const Node *node, Place place);
// Needs a fit that has a timeline.
void check_unused_opcode_release(Checker *checker, const Opcode *opcode, const Fit *fit);
// Whether an operand has a type for which there are no rules.
bool has_unchecked_type(const Checker *checker, const Graph *graph, const Node *node);
void check_values(Checker *checker, uint32_t graph);
bool check_sparsity(Checker *checker, uint32_t graph, ValueId id);
void check_dataflow(Checker *checker, uint32_t graph);
void check_signatures(Checker *checker);

// Tells a cycle from nodes that are merely out of order (cycles.c).

// Both are NULL if memory ran out.
typedef struct {
  const uint32_t *of_node; // two nodes have the same number if each depends on the other
  const uint32_t *order;   // the nodes, each after its producers unless they form a cycle
} Components;

Components find_components(const Checker *checker, const Graph *graph, const Inferred *values);

// Then the model is visited (engine.c), and each graph of it (visits.c).

void visit_model(Checker *checker);
// Does so with dynamic sizes as the file stores them.
Findings visit_as_stored(Checker *checker);
// `caller` and `arguments` give the shapes of the graph's inputs. Both may be NULL.
void visit_graph(Checker *checker, uint32_t graph_index, Check *caller, const char *arguments);
// Does the same with a type and a shape for each input, which add to what the graph declares.
void visit_graph_with(Checker *checker, uint32_t graph_index, Check *caller,
                      const Tensor *arguments);
// Whether the graph's faults were forgiven in a branch that cannot run, and now it can.
bool awaits_live_visit(const Checker *checker, const GraphState *state);
// Whether `visit_graph_with` would only repeat the latest visit.
bool repeats_visit(Checker *checker, uint32_t graph_index, Check *caller, const Tensor *arguments);

// A visit takes each node through these steps (node/).

void check_node(Check *c);
// Whether the release runs the node with code that the target has since lost.
bool uses_retired_kernel(Check *c);
void check_row(Check *c);
void check_attributes(Check *c);
void screen_types(Check *c);
void check_types(Check *c);
// Needs a fit that has a timeline.
void check_node_release(Check *c);
void settle_results(Check *c);

// Keeps the inferred types of the inputs for the report, where the file need not declare them.
const Value *describe_inputs(Check *c);

// These steps are added where the input sizes are followed (sizes/). Only the first two may be
// called while `sizing` is NULL.

bool follows_sizes(const Checker *checker);
bool is_resized(const Checker *checker);
void visit_with_sizes(Checker *checker, Findings *findings);
void bind_inputs(Checker *checker, uint32_t graph);
// They come before and after the other steps for a node.
void prepare_sizes(Check *c);
void finish_sizes(Check *c);
// Limits conditions to the sizes at which a flag holds. Returns what to give `leave_path`.
Dim enter_path(Check *c, Dim taken);
void leave_path(Check *c, Dim outer);
bool is_sure_to_run(const Checker *checker);

// Whether the node has an error even for a tool that folds no constants (sizes/unfolded.c).
bool fails_unfolded(Check *c);
// Whether such a tool may infer nothing for it, since an input has no rank or may list sizes.
bool is_opaque_unfolded(Check *c);

static inline bool has_sizing(const Checker *checker) { return FULL_BUILD && checker->sizing; }

// These steps are added where declarations are optional (node/inference.c).

void check_input_containers(Check *c);
// `allowed` is what the row leaves a result.
void infer_allowed_type(Check *c, uint32_t position, const Operand *row, TypeSet allowed);
// Holds a declared type that the operator's function has not ruled on against the row.
void check_declared_types(Check *c);
TypeSet allowed_result_types(Check *c, uint32_t position);

// Returns NO_INDEX if the node does not have that operand.
uint32_t operand_position(Check *c, const char *name, uint32_t ordinal);
// Returns NULL unless the tensor is an operand that exists.
Inferred *inferred_operand(Check *c, Tensor t);
// Takes an integer value, or NULL.
Extremes kept_extremes(const Inferred *inferred);

#endif
