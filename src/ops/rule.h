// A rule is a name, its documentation and its remedy. `nnvet explain` prints these fields.
#ifndef NNVET_OPS_RULE_H
#define NNVET_OPS_RULE_H

#include "base/base.h"

typedef enum { ERROR, UNPREDICTABLE, WARNING, NOTE, SEVERITY_COUNT } Severity;

// Effect says what a runtime does with a model that breaks a rule. The runtime is the rule's own
// target, or else the dialect's reference.
typedef enum {
  EFFECT_UNSTATED, // it depends on the operator, or there is none
  REFUSED_AT_LOAD,
  REFUSED_AT_ALLOCATE,
  REFUSED_AT_PREPARE,
  REFUSED, // at a stage that depends on the model
  REFUSED_AT_INVOKE,
  CRASHES,
  // With the last two the runtime may report nothing, so the rule is stricter than it is.
  OUT_OF_BOUNDS,
  WRONG_RESULTS,
} Effect;

// Traits tell code what kind of fault a rule is about, so that none compares names.
enum {
  IS_DAMAGE = 1 << 0,      // as an error, it leaves the graph less than the file meant
  HIDES_USES = 1 << 1,     // it can make a needed node or value look unused
  IS_CYCLE = 1 << 2,       // no order of the nodes is right
  LACKS_SOURCE = 1 << 3,   // a caller that passes too few arguments explains it
  ABOUT_OPERATOR = 1 << 4, // it is about whether the runtime has an operator, not about a node
  ACCEPTABLE = 1 << 5,     // --accept settles it
  APPLICATION_SUPPLIES = 1 << 6, // an application can bring the operator to any release
  HOLDS_UNRUN = 1 << 7,          // it is a fault even in a branch that cannot run
  ABOUT_EXTERNAL_DATA = 1 << 8,
  WANTS_CONSTANT = 1 << 9,
  SPANS_NODES = 1 << 10,        // it takes two nodes, of which an excerpt may have only one
  HOLDS_DECLARATION = 1 << 11,  // the kernel keeps a declared shape instead of computing one
  FROM_USERS_FILE = 1 << 12,    // so `nnvet explain` does not know it
  KERNEL_LIMIT = 1 << 13,       // it is no fault of a node that never reaches its kernel
  READS_UNKNOWN_NAME = 1 << 14, // a value that nothing reads may be the one that was meant
};

// Repair names what `nnvet fix` can do about a rule. rewrite/remedies.c says when it can.
typedef enum {
  NO_REPAIR,
  DECLARE_SHAPE,
  DECLARE_OTHER_SHAPE, // the runtime computes with the stale one, so results may change
  DECLARE_TYPE,
  MOVE_QUANTIZED_AXIS,
  SORT_NODES,
  DROP_UNUSED,
  FOLD_CONSTANTS,
  SET_INPUT_SHAPE,
  REQUANTIZE_INPUTS,
  CAST_INPUTS,
  DROP_QUANTIZE,
  DROP_ADDEND,
  FREE_SIZE,
  WRITE_PADS,
  LOWER_IR_VERSION,
} Repair;

typedef struct {
  // "graph/cycle" stands alone. A name with no slash gets its operator's in front: "ADD/rank".
  const char *name;
#if !defined(NNVET_GATE) || defined(NNVET_GATE_TEXT)
  Summary summary; // what must hold, as a sentence
  Effect effect;
  Severity severity;
  Prose help;     // the remedy, as a clause
  Prose symptom;  // key words of the runtime's own message, which users search for
  uint8_t repair; // a Repair
  uint16_t traits;
#else
  Summary summary : 1;
  Effect effect : 4;
  Severity severity : 3;
  Prose help : 1;
  Prose symptom : 1;
  Repair repair : 6;
  uint16_t traits;
#endif
} Rule;

// `rules` may be NULL. Returns NULL if no rule in the list has that name.
const Rule *rule_named(const Rule *rules, const char *name);

// Any operator can break these, through its row or through shape arithmetic.
extern const Rule operator_rules[];
// These are about tensors, subgraphs and operator codes.
extern const Rule structure_rules[];

#endif
