// Target describes a runtime, as an overlay on a dialect. No rule asks which target is on.
#ifndef NNVET_OPS_TARGET_H
#define NNVET_OPS_TARGET_H

#include "ops/history.h"
#include "ops/resolver.h"

// Override gives another severity and effect to a rule that is not the target's own.
typedef struct {
  const char *rule;
  Effect effect;
  Severity severity;
  Prose help;            // NULL keeps the rule's
  bool waived : 1;       // the target is not affected, so nothing is reported
  bool lenient : 1;      // it applies only under --lenient
  bool outputs_only : 1; // and then only to a finding about an output of a graph
  bool guests_only : 1;  // it applies only to a finding about a guest operator
} Override;

// Kernel says how a target differs from an operator's row and function. A name alone says that the
// target has the operator, and takes it as it is.
typedef struct Kernel {
  const char *op;
  const char *registration; // the call that adds it to an application's resolver
  // Each of these takes the place of the row's. Operands keep their names and their order.
  const TypeRow *types;
  const Operand *inputs;
  const Operand *results;
  const Attr *attrs;
  // Narrows the operands that it names, by `type`, `rank` or `constant`.
  const Operand *demands;
  const Override *overrides;
  const Rule *rules;
  // Runs before types are checked, to refuse a combination in better words than the rows can.
  void (*screen)(Check *c);
  // Runs after the operator's function, and sees the result shapes that it inferred.
  void (*check)(Check *c);
  bool any_rank;             // an exception to a limit on ranks that the target's `check_node` sets
  bool ignores_extra_inputs; // though the operator's own kernel counts them
  bool opaque; // a custom operator with no rules: it can be registered, but is never checked
  bool replaces_function; // `check` does all the work, result shapes included
  bool loads_only; // for the manual: `check` refuses every node, for want of a kernel to run it
  bool resizes_results; // an exception to SHAPES_FIXED
} Kernel;

// Runs the operator's function, for a kernel that replaces it only for some nodes.
void run_operator_function(Check *c);

// Both list pointers, and end them in NULL.
#define DIALECTS(...) ((const Dialect *const[]){__VA_ARGS__, NULL})
#define KERNELS(...) ((const Kernel *const[]){__VA_ARGS__, NULL})

// Counts a target and the one that it builds on.
enum { MAX_OVERLAYS = FULL_BUILD ? 2 : 1 };

// DeclaredShapes says what a runtime makes of the shapes that a file declares for results.
typedef enum {
  SHAPES_RECOMPUTED, // from the inputs, which start at their stored sizes
  SHAPES_BINDING, // a dynamic size stays unknown, and a declared one holds where none is inferred
  SHAPES_FIXED,   // each tensor keeps the shape that the file stores
} DeclaredShapes;

// UncalledGraphs says what a runtime does with a graph that nothing calls.
typedef enum { UNCALLED_JUDGED, UNCALLED_PREPARED, UNCALLED_SKIPPED } UncalledGraphs;

// Substitute says how to write an operator that a target lacks with those that it has.
typedef struct {
  const char *op;
  const char *recipe;
} Substitute;

typedef struct Delegate Delegate;
typedef struct Target Target;
struct Target {
  const char *name;
  Prose summary;
  Prose evidence; // how its rules are known to be right
  const Dialect *const *dialects;
  const Target *base;           // its kernels and overrides apply first
  const Kernel *const *kernels; // a list for each family
  const Override *overrides;    // a kernel's come first
  const Rule *rules;            // shared by its kernels, or about values and graphs
  const History *history;       // NULL if only its newest release is known
#ifndef NNVET_GATE
  const Delegate *delegate; // the one that it applies by default, or NULL
  const Substitute *substitutes;
#endif
  void (*check_node)(Check *c); // runs last for each node that it has a kernel for
  // Returns the milder rule for a KERNEL_LIMIT if the runtime may replace the node, or else NULL.
  const char *(*excuse_kernel)(Check *c);
  void (*check_model)(Checker *checker);
  // For the manual, where `kernels` does not say it: the types for which it runs an operator, or 0.
  TypeSet (*runnable_types)(const Op *op);
  // Says why a node is not checked. Returns false to leave that to the dialect.
  bool (*report_unchecked)(Checker *checker, const Node *node, uint32_t graph, uint32_t index);
  // Runs after the nodes, when it is known which graphs are called.
  void (*finish_model)(Checker *checker);
  bool untested;              // it has never been compared with its runtime
  bool reference;             // the effects of the dialect's rules describe this runtime
  bool hosts_guests;          // it has each guest operator, with or without a kernel
  bool only_listed_kernels;   // it lacks the operators that `kernels` leaves out
  bool resolves_opcode_table; // it looks up each operator code, used or not, with its version
  DeclaredShapes shapes;
  UncalledGraphs uncalled_graphs;
  uint8_t input_marks; // that the model's fed inputs start with
  // Where it has a kernel, the operator's function sees no quantization on operands of these types.
  TypeSet own_quantization;
  TypeSet needs_copies; // a node that only copies a tensor of these types may still be needed
  TypeSet types; // for the manual: those that its tensors can have, or 0 for all of the format's
};

typedef struct SizeRequest SizeRequest;

// Policy says what the user and the target make of each rule.
typedef struct {
  const Target *target;
  const char *const *ignored;
  size_t ignored_count;
  unsigned ignored_traits;
  const char *const *accepted; // operators with no rules that the user vouches for
  size_t accepted_count;
  bool lenient;
  bool delegates;           // false asks for the plain kernels
  Release release;          // NO_RELEASE unless the target has a history
  const Resolver *resolver; // NULL if the application has every kernel of the target
  const SizeRequest *sizes; // NULL leaves open sizes as names, and gives no conditions
  Features lacking;
  bool ambiguous_release; // its name could have meant another
  bool errors_only;       // no other finding is kept
  bool infers_only; // results get the shapes that follow from the inputs, whatever is declared
  bool guesses_failed_results; // they keep a type and a rank, which may be unsound
} Policy;

// Fit is an operator as a target has it.
typedef struct {
  const Op *op;                        // NULL if the target's rules do not cover the node
  const Kernel *kernels[MAX_OVERLAYS]; // the target's own, then its base's; either may be NULL
#ifndef NNVET_GATE
  const Timeline *timeline; // NULL unless the policy has a release
#endif
  bool available;
  bool delegated; // the kernels are those of the target's delegate
} Fit;

#ifdef NNVET_GATE
static inline const Kernel *base_kernel(const Fit *fit) { return NULL; }
static inline bool has_timeline(const Fit *fit) { return false; }
#else
static inline const Kernel *base_kernel(const Fit *fit) { return fit->kernels[1]; }
static inline bool has_timeline(const Fit *fit) { return fit->timeline; }
#endif

bool target_reads(const Target *target, const Dialect *dialect);
// Returns the target's own kernel, or NULL.
const Kernel *target_kernel(const Target *target, const Op *op);
// Does the same for an operator code, which need not have rules.
const Kernel *opcode_kernel(const Target *target, const Opcode *opcode);
// Whether an application registers the operators that it wants.
bool target_takes_resolver(const Target *target);
// `op` may be NULL.
Fit target_fit(const Target *target, const Op *op);
// Returns the operator with the rows that its kernels replace.
Op fitted_op(const Fit *fit);
// Finds a rule of the target or of its kernels, or NULL. `op` may be NULL.
const Rule *target_rule(const Target *target, const Op *op, const char *name);

// "ADD/rank" matches that rule, and "*/rank" or "rank" that rule of any operator.
bool rule_matches(const char *pattern, const Op *op, const Rule *rule);
// "Gelu", "com.microsoft.Gelu" and "com.microsoft.*" each accept that operator.
bool policy_accepts(const Policy *policy, const Opcode *opcode);
// Gives a rule's severity, effect and remedy under a policy. The policy and `op` may be NULL.
Override rule_under(const Policy *policy, const Op *op, const Rule *rule);

#endif
