// Adds to the vocabulary what a target, or a dialect's own hook, needs beyond one operator's rule:
// any operand of any node, marks on values, and findings about whole graphs.
#ifndef NNVET_CHECK_OVERLAY_H
#define NNVET_CHECK_OVERLAY_H

#include "check/outcome.h"
#include "check/vocabulary.h"

// The node that is being checked.

Checker *checker_of(Check *c);
Place checked_place(Check *c);
// Returns the operator, with the rows that the target's kernel has replaced.
const Op *checked_op(Check *c);
// Returns the target's own kernel, or NULL.
const Kernel *checked_kernel(Check *c);
// Counts the inputs and results. `operand_at` takes any position, and gives the inputs first.
uint32_t operand_count(Check *c);
Tensor operand_at(Check *c, uint32_t position);
// Returns NULL if the operator has no row for the position.
const Operand *operand_row_at(Check *c, uint32_t position);
// Returns the operand's value, or a place with none if the operand is absent.
Place operand_place(Check *c, Tensor t);
// Whether it is known which operand is which.
bool has_sound_operands(Check *c);
// Counts the findings about this node so far.
uint32_t finding_count(Check *c);
// Whether the input sizes are open or given, so that a runtime meets them only when it runs.
bool follows_input_sizes(Check *c);
// Whether nothing rules out that this node runs.
bool may_run(Check *c);
// Whether the runtime prepares this node's graph, though no sound graph calls it.
bool is_never_invoked(Check *c);
// Gives later nodes the result's declared shape in place of the inferred one.
void keep_declared_shape(Check *c, Tensor result);
// Only a delegate's kernel may call these two. The second drops a rule from the operator's function
// for this one node, and is called from the kernel's `screen`.
Assignment checked_assignment(Check *c);
void waive_for_function(Check *c, const char *rule);

// Values. A place with no value has no role and no marks.

Role value_role(const Checker *checker, Place place);
static inline Role operand_role(Check *c, Tensor t) {
  return value_role(checker_of(c), operand_place(c, t));
}

// Returns a value's declared shape, or the one that follows from the sizes that the user has given.
Shape given_shape(const Checker *checker, Place place);

// Returns the shape that has been inferred for a value so far.
Shape shape_so_far(const Checker *checker, Place place);

// Marks are two bits with a meaning that the target gives them. They follow a value into the
// graphs that it is passed to.
unsigned value_marks(const Checker *checker, Place place);
void set_marks(Check *c, Tensor result, unsigned marks);
// Whether some input of the node has the mark.
bool has_marked_input(Check *c, unsigned mark);

// Both make a value's type or quantization unknown to all nodes, after a finding about it.
void distrust_type(Checker *checker, Place place);
void distrust_quantization(Checker *checker, Place place);

// The whole check.

const Model *checker_model(const Checker *checker);
const Target *checker_target(const Checker *checker);
Arena *checker_arena(const Checker *checker);
// The target may keep a pointer here for the rest of the check. It starts as NULL.
void **target_notes(Checker *checker);
// Whether the runtime's delegate takes the node.
bool is_delegated(const Checker *checker, Place place);
const Fit *node_fit(const Checker *checker, const Node *node);
// Reports a rule about values or graphs. Returns whether it is an error for the target.
RARE bool report(Checker *checker, const char *rule, Place place, Message message);
// Whether another finding would be listed, and not merely counted.
bool lists_more_findings(const Checker *checker);
// Whether there is no error so far in the model's structure, or in this graph's data flow.
bool is_sound_so_far(const Checker *checker, uint32_t graph);
// Tells the engine which graph the next findings of `finish_model` are about.
void turn_to_graph(Checker *checker, uint32_t graph);
// Counts reading against the limit. Returns false, and stops the check, once that is passed.
bool may_read(Checker *checker, uint64_t items);

// Records that the place uses these, and returns those of them that the user's runtime lacks.
Features use_features(Checker *checker, Place place, Features features);
// Records that the model needs a release. Returns whether the policy names an older one.
bool require_release(Checker *checker, Need need);
// Returns the release that the policy names, or NO_RELEASE.
Release asked_release(const Checker *checker);
// Reports what a newer release cures. `finding` has the operator, the place and the message.
void report_for_release(Checker *checker, const char *rule, Finding finding);
// Marks the node as refused by the release, though its results stand. Returns false if it was so.
bool refuse_in_release(Check *c);
// Names a release in a message.
Arg release_arg(Checker *checker, Release release);

#endif
