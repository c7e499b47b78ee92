// Says which input sizes a check is about, and what it has found out about them.
#ifndef NNVET_CHECK_SIZES_H
#define NNVET_CHECK_SIZES_H

#include "check/outcome.h"
#include "graph/terms/term.h"

// GivenShape sets one input. An empty name stands for the only one.
typedef struct {
  Text name;
  Shape shape;
} GivenShape;

// GivenSize sets each axis of one name to a number, or to a range.
typedef struct {
  Text name;
  Span span;
} GivenSize;

// SizeRequest holds what the user says of the sizes. Of two entries for one name, the later holds.
struct SizeRequest {
  const GivenShape *shapes;
  size_t shape_count;
  const GivenSize *sizes;
  size_t size_count;
  bool lists_shapes; // so even a model of fixed size gets symbols for what its data decides
  bool untied;       // each axis is a size of its own, whatever its name
};

static inline bool gives_sizes(const SizeRequest *request) {
  return request && request->shape_count + request->size_count > 0;
}

static inline bool gives_range(const SizeRequest *request) {
  bool gives = false;
  for (size_t i = 0; request && i < request->size_count; i++) {
    gives |= request->sizes[i].span.first != request->sizes[i].span.last;
  }
  return gives;
}

// ModelInput is a tensor that an application feeds to the main subgraph, or through a signature.
typedef struct {
  uint32_t graph;
  ValueId id;
  const Value *value;
  Text name;
  Text alias;             // its name in a signature, or empty
  const Text *axis_names; // an identifier for each open axis, and empty for a fixed one
  int32_t joined_axis;    // an open one along which a node appends to it, or -1; it may be empty
  bool is_cache;          // the model also gives back what that makes
  bool is_only;           // the main subgraph has no other
} ModelInput;

typedef struct {
  const ModelInput *items; // in the order of their subgraphs
  size_t count;
  bool shares_names; // two axes have the same
} Inputs;

// With `untied`, each axis gets a name of its own (sizes/inputs.c).
Inputs list_inputs(const Model *model, Arena *arena, bool untied);
bool input_is_called(const ModelInput *input, Text name);
// Returns the number that the request's sizes give an open axis, or UNKNOWN_EXTENT. Where the file
// declares the axis as `past + seq`, setting those two sets it too.
Extent size_given_to(const SizeRequest *request, const Model *model, const ModelInput *input,
                     int32_t axis);

// Condition is a flag that must hold for a node to keep a rule. It is 0 if no sizes work.
typedef struct {
  Extent holds;
  const Rule *rule;
  const Op *op;
  Place place;
} Condition;

struct Sizes {
  Inputs inputs;
  const Terms *terms;          // has the symbols; NULL if every size is a number
  const Condition *conditions; // in the order of their nodes; each is necessary
  size_t condition_count;
  const NamedSize *pins; // each dynamic size that can have only one value
  size_t pin_count;
  bool complete; // together they are sufficient too, as far as sizes go
  bool given;    // the user has set some sizes
};

extern const Rule size_rules[];

#endif
