// `nnvet fix`: small passes, run until none has more to do.
#ifndef NNVET_REWRITE_PASSES_FIXER_H
#define NNVET_REWRITE_PASSES_FIXER_H

#include "check/sizes.h"
#include "rewrite/document/ties.h"
#include "rewrite/document/typed.h"
#include "rewrite/passes/analysis.h"

// Casting says which type the inputs of a node get if their float types clash.
typedef enum { CASTING_UNDECIDED, CASTING_TO_FLOAT32, CASTING_TO_FIRST_COMPUTED } Casting;

typedef struct {
  Document *document;
  Findings *changes;
  Policy reference; // of the format's default target, which sizes are inferred by
  Policy target;    // whose findings are to be cured
  bool unsafe;
  bool damaged;       // the reader has found an error
  bool made_static;   // some input has been given a shape
  size_t round_limit; // 0 allows as many rounds as a model can need
  // The rest is the passes' own.
  Ties ties;
  Casting casting;
  Analysis analyses[OPEN_SIZES + 1];
  size_t edits;
} Fixer;

typedef struct {
  Text name; // empty for the only input
  const Extent *extents;
  int32_t rank;
} InputShape;

typedef enum {
  SHAPE_SET,
  SHAPE_NO_SUCH_INPUT,
  SHAPE_OTHER_RANK,
  SHAPE_OTHER_SIZE, // than one that the model fixes
  SHAPE_TIED,
} ShapeOutcome;

// Changes nothing unless `apply` is set. `culprit` receives the input that does not fit.
ShapeOutcome set_input_shape(Fixer *self, InputShape shape, bool apply, const Value **culprit);
// Gives each axis that a request names its size, which is no range.
void set_named_sizes(Fixer *self, const SizeRequest *request);
// Runs the passes until none changes anything. Returns false if that point is never reached.
bool fix_document(Fixer *self);

// For the passes.

// STORED_SIZES and OPEN_SIZES are for the reference, and the others for the target. It lasts until
// the pass ends.
const Analysis *analysis_under(Fixer *self, Premise premise);
void forget_analyses(Fixer *self);
// Counts an edit, and logs it unless its place is not in the source.
void note_change(Fixer *self, const char *kind, Place place, Message message);
// Does the same for a change after which a program can feed less than before.
void note_narrowing(Fixer *self, Place place, Message message);
// Those of the target.
size_t count_errors(Fixer *self);
// Runs a pass that only changes what values declare, and undoes it if the target then has more
// errors.
void redeclare_on_trial(Fixer *self, void (*pass)(Fixer *));
// Whether an application can run the graph by itself.
bool is_entry(const Document *document, const EditGraph *graph);
// Whether the target has a finding that calls for this repair.
bool target_reports(Fixer *self, Repair repair);
// Whether nodes and values may come and go: nothing ties them, and the data flow has no fault that
// would make a needed one look unused.
bool may_restructure(Fixer *self);
// Whether all that it does is to compute its results from its inputs.
bool is_pure(const EditGraph *graph, NodeId id);

// Adds a node with each attribute at its preset. `option` may name one that is given the element.
NodeId add_preset_node(EditGraph *graph, Node *node, NodeId before, const char *option,
                       Element element);
// Adds a vector of integers, whose name starts with the prefix. Unless it is a constant, only the
// number of items counts.
ValueId add_integer_list(EditGraph *graph, const char *prefix, Element element,
                         const DimList *items, bool is_constant);
// Puts a node before an input of another. `type` is that of its result, and `option` may name an
// attribute that is given the element type.
void convert_input(EditGraph *graph, NodeId id, uint32_t position, const Opcode *opcode, Value type,
                   const char *option);

void mend_quantized_dimensions(Fixer *self);
void settle_dynamic_sizes(Fixer *self);
void refresh_declarations(Fixer *self);
void write_out_pads(Fixer *self);
void lower_ir_version(Fixer *self);
void fold_constants(Fixer *self);
void bypass_copies(Fixer *self);
void drop_dead_parts(Fixer *self);
void declare_symbolic_shapes(Fixer *self);
// Makes each dynamic input static, at the sizes that the file stores for it.
void fix_stored_sizes(Fixer *self);
// These serve a device. The first does so for each input of which only the batch is dynamic.
void fix_batches(Fixer *self);
// Returns each operator that the next can replace, and then NULL.
const char *plain_movement_operator(size_t index);
// Does nothing unless the node has that operator. Analyses must be forgotten after the last call.
void write_as_plain_movement(Fixer *self, EditGraph *graph, NodeId id, size_t index);
// These are unsafe.
void free_pinned_sizes(Fixer *self);
void requantize_joined_inputs(Fixer *self);
void cast_clashing_inputs(Fixer *self);
void drop_unsigned_interface(Fixer *self);
void drop_unused_addends(Fixer *self);

#endif
