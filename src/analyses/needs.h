// Works out what a model needs of a runtime: operators, a release and memory.
#ifndef NNVET_ANALYSES_NEEDS_H
#define NNVET_ANALYSES_NEEDS_H

#include "analyses/memory.h"

// An operator in one version.
typedef struct {
  const Opcode *opcode;
  size_t nodes;
  Release since;            // NO_RELEASE if that is not known
  const char *registration; // NULL if no stock call registers it
  bool supplied;            // the runtime has it only if the application brings it
  bool repeated;            // the one before it is another version of the same operator
} OperatorUse;

typedef struct {
  const Model *model;
  const OperatorUse *operators; // by domain, name and version
  size_t operator_count;
  const Target *runtime; // the first with a history that reads the format, or NULL
  Need oldest;           // its release is NO_RELEASE if none runs the model
  bool has_resolver;
  size_t micro_errors; // that a check for tflm finds
  bool by_opset;       // operators have the version of their domain
  Peak peak;
  Footprint arena_32; // TFLite Micro's, by pointer size; not known unless it has a resolver
  Footprint arena_64;
  const char *npu; // the Ethos-U that Vela compiled it for, or NULL
  Formula formula; // of the peak, if some input size is open
  Cache cache;
  bool at_given_sizes;
  const Edition *edition; // NULL unless it is a TOSA graph
  Outcome outcome;        // of checking it for TOSA, or for the runtime with the history
  bool faulty;            // so the outcome may be incomplete
} Needs;

static inline const History *runtime_history(const Needs *needs) {
  return needs->runtime ? needs->runtime->history : NULL;
}

// Orders operators as their list does, whatever their versions. It is 0 for the same operator.
int order_of_operators(const Opcode *a, const Opcode *b);

// `read` holds the findings of the model's reader.
Needs find_needs(const Model *model, const Findings *read, const SizeRequest *sizes, Arena *arena);
// The same, but it spares the check that gives the formula and the cache of open sizes.
Needs find_needs_in_numbers(const Model *model, const Findings *read, const SizeRequest *sizes,
                            Arena *arena);

#endif
