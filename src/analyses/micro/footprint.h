// Works out the arena in which TFLite Micro allocates a model, by taking the same steps.
#ifndef NNVET_ANALYSES_MICRO_FOOTPRINT_H
#define NNVET_ANALYSES_MICRO_FOOTPRINT_H

#include "analyses/micro/planner.h"

// In bytes.
typedef enum { POINTERS_32 = 4, POINTERS_64 = 8 } PointerSize;

typedef enum {
  SHARE_ACTIVATIONS, // with the gaps that the planner leaves
  SHARE_SCRATCH,     // the kernels' buffers that are live at the peak
  SHARE_VARIABLES,
  SHARE_KERNELS,     // what each keeps for its node
  SHARE_INTERPRETER, // its records of tensors, nodes and options
  SHARE_STARTUP,     // what preparing and planning take beyond all that
  SHARE_COUNT,
} Share;

typedef struct {
  bool known; // false if the size of some tensor is not
  bool exact; // false if the model is too tangled to plan, so that `bytes` is an upper bound
  bool has_inferred_sizes; // otherwise any check gives the same
  Extent bytes;
  Extent shares[SHARE_COUNT]; // they add up to `bytes`
  Place peak;                 // the node at which most is live, or the main graph
  size_t foreign_nodes;       // with no stock kernel, so that their own memory is left out
} Footprint;

// Planning keeps a model's latest plan, which seldom changes with the pointer size or the check. It
// starts zeroed.
typedef struct {
  const PlannedBuffer *buffers;
  size_t count;
  Schedule schedule;
  Plan plan;
} Planning;

// Takes a TFLite model that has a graph, and a check of it for tflm or at given sizes. The result
// is void if the arena is exhausted afterwards.
Footprint find_footprint(const Model *model, const Outcome *outcome, PointerSize pointer,
                         Planning *latest, Arena *arena);

#endif
