// Operator functions are written in this vocabulary.
//
// Every accessor answers: an absent operand, or a rank or attribute that the row has refused, gives
// an unknown. A failed expect_* reports once and returns an unknown. An unknown passes every later
// check, so one fault gives one finding.
#ifndef NNVET_CHECK_VOCABULARY_H
#define NNVET_CHECK_VOCABULARY_H

#include "findings/finding.h"

const Model *checked_model(Check *c);
const Node *checked_node(Check *c);

// Operands, by the names in the operator's row (operands.c).

Tensor tensor(Check *c, const char *name);
// Both serve a variadic row: they return its n-th operand, and count its operands.
Tensor tensor_at(Check *c, const char *name, uint32_t ordinal);
uint32_t tensor_count(Check *c, const char *name);
// These go by position, for code that serves many operators. Any position may be asked for.
uint32_t input_count(Check *c);
uint32_t result_count(Check *c);
Tensor input_at(Check *c, uint32_t position);
Tensor result_at(Check *c, uint32_t position);
// Intermediates only carry quantization parameters for a kernel's inner steps.
Tensor intermediate(Check *c, uint32_t ordinal);
uint32_t intermediate_count(Check *c);

// Returns an input's shape, as inferred so far.
Shape input(Check *c, const char *name);
// Returns a result's shape as the file declares it, for kernels that do not resize it.
Shape declared_shape(Tensor result);

// Whether its contents are stored in the file.
static inline bool is_constant(Tensor t) { return t.value && t.value->constant; }
static inline bool is_quantized_value(const Value *value) { return value && value->quantization; }
// Whether nothing gives it contents. Only an operand marked `may_lack_data` can be so.
bool lacks_data(Check *c, Tensor t);

// Returns a tensor that an operand's quantization refers to, as the file declares it. NULL if it is
// absent or has been reported.
const Value *graph_value(Check *c, ValueId id);

// Supplier is the value that an operand's elements come from. `source_of` finds it behind a few
// nodes of the `through` operators, a list that ends in NULL. Each passes on its first input.
typedef struct {
  ValueId id;
  const Value *value; // NULL if the operand is absent or has been reported
  const Op *producer; // NULL if no node with rules writes it
} Supplier;

Supplier source_of(Check *c, Tensor t, const char *const *through);
// Whether a fault has left this node's result with no rank, and one input is computed from the
// other, as in a residual sum. Each shape is an input's.
bool bypasses_fault(Check *c, Shape branch, Shape trunk);
// Returns the first value upstream whose stored shape is not the inferred one, or
// ABSENT_VALUE if the operand's own stored shape is right.
ValueId stale_source(Check *c, Tensor t);

// Makes an operand's quantization unknown to this node and to later ones, after a finding about it.
// A Tensor is a snapshot, and `refreshed` brings it up to date.
void forget_quantization(Check *c, Tensor t);
Tensor refreshed(Check *c, Tensor t);

// Reads an integer or boolean tensor's contents, whether stored or computed from shapes.
Ints ints(Check *c, Tensor t);
// Reads the elements that the file stores for a constant of DECODED_TYPES, or none.
Array stored_numbers(Check *c, Tensor t);
// Both do the same without counting against the limit on reading, for a rule that reads only a few
// elements or goes through digest.h.
Ints peek_ints(Check *c, Tensor t);
Array peek_numbers(Check *c, Tensor t);
// Returns a constant's raw data, or NULL if the file leaves it out.
const uint8_t *stored_bytes(Check *c, const Value *value);
// Reads one element of a constant of any plain number type, or NaN if it is not known.
double real_item(Check *c, Tensor t, int64_t index);

// A small float tensor that follows from sizes has each number times this (shapes/fractions.c).
enum { REAL_UNIT = 1024 * 9 * 25 * 7 * 11 * 13, MOST_REALS = 8 };
Ints computed_reals(Check *c, Tensor t);
// Whether some input has contents that were computed.
bool has_computed_input(Check *c);

// Extremes bounds the elements of an integer tensor, unless it is empty (shapes/extremes.c).
typedef struct {
  Dim least;
  Dim most;
  bool exact;        // it has both
  bool follow_sizes; // false if nothing is known, or if the elements are known one by one
} Extremes;

Extremes computed_extremes(Check *c, Tensor t);

// Column tells what is known of the elements that have one index on a tensor's last axis.
typedef struct {
  Ints items; // if they are few
  Extremes extremes;
} Column;

// Knows something only if a node has joined the tensor from its columns (upstream.c).
Column joined_column(Check *c, Tensor t, uint32_t index);

// Call before a loop over data that no accessor gave. False means that the check is being stopped.
bool may_scan(Check *c, uint64_t items);

// Attributes, by the names in the format's schema (attributes.c).

Dim attr(Check *c, const char *name);
double attr_real(Check *c, const char *name); // NaN if it is not known
TypeSet attr_type(Check *c, const char *name);
Ints attr_ints(Check *c, const char *name);
// Returns an item of a list that stands for `preset` throughout if it is empty.
static inline Dim item_or(Ints list, int64_t index, int64_t preset) {
  return is(length(list), 0) ? number(preset) : item(list, index);
}
// Reads a list of floats, a string or bytes. It is empty if it is not known.
Array attr_array(Check *c, const char *name);
// Whether the node sets it, in a format whose nodes list only the attributes that they set.
bool has_attr(Check *c, const char *name);
// Both read a string, alone or from a list. Its characters are NULL if it is not known.
Text attr_text(Check *c, const char *name);
Text attr_text_at(Check *c, const char *name, int64_t index);
// Reads an attribute as a constant, or as a type. It is not present if the node omits it.
Tensor attr_tensor(Check *c, const char *name);
// Whether the file has no options table for the node, so that every attribute is zero.
bool options_absent(Check *c);
// Reports `options`, and returns false, in that case. `needed` names an option.
bool expect_options(Check *c, const char *needed);

// Result types, where declarations are optional (inference.c). A result whose row leaves it one
// type, or one container, has it already. Each reports `result-type` if the file declares another.

// Also reports `type` if the row does not allow it.
void infer_element(Check *c, Tensor result, TypeSet type);
void infer_container(Check *c, Tensor result, Containers container);
// Copies the type, container and shape of `source`.
void infer_like(Check *c, Tensor result, Tensor source);
// Copies its contents too.
void infer_copy(Check *c, Tensor result, Tensor source);

// Optional parts of the specification (types.c).

// Returns the one type row that the operands select, or NULL.
const TypeRow *selected_types(Check *c);

// Results (results.c). One that is never inferred stays unknown.

void infer(Check *c, const char *name, Shape shape);
void infer_at(Check *c, const char *name, uint32_t ordinal, Shape shape);
// Sets the type of a result whose declaration the kernel overwrites, where the row cannot name it.
void infer_type(Check *c, Tensor result, TypeSet type);
// Whether `result-shape` is about to be reported, for a kernel that can word it better.
bool contradicts_declaration(Check *c, Tensor result);
// Lets a small integer result flow on to the operators that read it.
void infer_contents(Check *c, Tensor result, const DimList *contents);
void infer_extremes(Check *c, Tensor result, Extremes extremes);

// New shapes, which live as long as the check (new_shapes.c).

#define SHAPE(c, ...)                                                                              \
  shape_of_dims((c), (const Dim[]){__VA_ARGS__}, COUNT_OF(((const Dim[]){__VA_ARGS__})))
Shape shape_of_dims(Check *c, const Dim *dims, size_t count);
Shape shape_of_list(Check *c, const DimList *list);
Shape shape_of_ints(Check *c, Ints sizes);
// Makes so many unknown dimensions.
Shape shape_of_rank(Check *c, Dim count);
// For a result that a fault leaves no sizes. It is unknown, unless the policy asks for a guess.
Shape faulty_shape(Check *c, int32_t rank);

// Findings (failing.c, expect.c). The messages name `actual` by its origin, so it must have one;
// for a number that was calculated, word the message with fail().

// Reports a rule of the target, of the operator, of its dialect or of the engine.
RARE void fail(Check *c, const char *rule, Message message);
// Reports what the file declares for a result. Remedies and overrides go by these arguments.
RARE void dispute(Check *c, const char *rule, Tensor result, Dispute sides, Message message);
// Both do so in the usual words. The second reports `result-type`.
void dispute_shape(Check *c, const char *rule, Tensor result, Shape declared, Shape expected);
void dispute_type(Check *c, Tensor result, TypeSet declared, TypeSet made);
// Whether this node has an error already.
bool failed(Check *c);

// Whether a flag is proved false, so that the rule is to be reported. If the input sizes decide
// that, the flag becomes a condition on them (sizes/conditions.c).
bool note_condition(Check *c, const char *rule, Dim holds);
static inline bool violated(Check *c, const char *rule, Dim holds) {
  return is(holds, 0) || (is_symbolic(holds) && note_condition(c, rule, holds));
}
// Does the same for each size of two shapes.
bool shapes_clash(Check *c, const char *rule, Shape a, Shape b);
// Whether the user has given sizes, and this node breaks the rule with those left open. The first
// such call costs a visit (sizes/reopening.c).
bool breaks_at_open_sizes(Check *c, const char *rule);
// Says that the input sizes may break a rule in a way that no condition tells.
void lose_track(Check *c);
// Makes a symbol for a size that the data decides. Its name is the stem and the node's number.
Dim data_size(Check *c, const char *stem, Dim most);

Dim expect_equal(Check *c, const char *rule, Dim actual, Dim expected);
Dim expect_at_least(Check *c, const char *rule, Dim actual, Dim least);
Dim expect_at_most(Check *c, const char *rule, Dim actual, Dim most);
Dim expect_between(Check *c, const char *rule, Dim actual, Dim least, Dim most);
// Returns false after reporting the first item that is out of range.
bool expect_items_between(Check *c, const char *rule, Ints list, Dim least, Dim most);
// Returns the quotient.
Dim expect_divisible(Check *c, const char *rule, Dim actual, Dim divisor);
Shape expect_shape(Check *c, const char *rule, Shape actual, Shape expected);
// Both check what depends on more than the row can say. They report `rank` and `type`.
Shape expect_rank(Check *c, Shape actual, int32_t least, int32_t most);
bool expect_type(Check *c, Tensor actual, TypeSet allowed);
// Reports `constant` unless the contents are stored in the file.
void expect_constant(Check *c, Tensor t);

// Graphs that a node calls (calls.c).

typedef struct {
  const Graph *graph; // NULL if the index is unknown or has been reported
  Dim index;
} Callee;

// Reports `subgraph-index` and `recursion`.
Callee callee(Check *c, Dim index);
// Reports `subgraph-signature`. Returns false after that, or if there is no graph.
bool expect_signature(Check *c, Callee f, uint32_t inputs, uint32_t outputs);
// Checks the graph with the types and shapes of a variadic row as its inputs', which are unknown if
// that is NULL. Returns false, and fails this node without a finding, if the graph has an error.
bool call(Check *c, Callee f, const char *arguments);
// Does the same with a type and a shape for each input, which add to what the graph declares.
// The graph also sees what the node captures. This node does not fail with the graph.
bool call_with(Check *c, Callee f, const Tensor *arguments);
// Gives the shapes that such a call would return, and reports nothing (sizes/rehearsal.c). Returns
// NULL unless the input sizes are being followed, or if it cannot tell.
const Shape *rehearse(Check *c, Callee body, const Tensor *arguments);
// Makes so many unknown arguments. Returns NULL if memory ran out.
Tensor *make_arguments(Check *c, uint32_t count);
// Says by a flag whether the graphs that this node calls next run, or are only prepared. Until then
// that is unknown.
void set_taken(Check *c, Dim flag);
// These return a callee's input as declared, and its output as last inferred or as declared.
Tensor callee_input(Check *c, Callee f, uint32_t ordinal);
Tensor callee_output(Check *c, Callee f, uint32_t ordinal);
Tensor callee_declared_output(Check *c, Callee f, uint32_t ordinal);
// Counts how many calls deep a called graph goes, itself included.
uint32_t callee_nesting(Check *c, Callee f);
// Whether a node of the callee reads that input, or the callee returns it.
bool callee_uses_input(Check *c, Callee f, uint32_t ordinal);

// How many tensors a sequence has (sequences.c). Only a number is kept, and only within a graph.

Dim sequence_length(Check *c, Tensor t);
void infer_sequence_length(Check *c, Tensor result, Dim length);

// State that nodes share through handles (resources.c).

// Resource holds what the nodes visited so far have stored under one identity.
typedef struct {
  TypeSet keys;
  TypeSet values;
  Shape shape;
  bool written;
} Resource;

// Makes the result a handle to the resource with that identity, and returns the resource.
Resource *infer_handle(Check *c, Tensor result, uint64_t identity);
// Both return NULL if the handle cannot be traced. After such a write, no resource is known.
const Resource *resource_to_read(Check *c, Tensor handle);
Resource *resource_to_write(Check *c, Tensor handle);
// Whether this node is certain to run, and only after the nodes visited so far.
bool runs_in_visit_order(Check *c);

#endif
