// Findings lists the faults of one read or one check.
#ifndef NNVET_FINDINGS_FINDING_H
#define NNVET_FINDINGS_FINDING_H

#include "base/arena.h"
#include "findings/message.h"
#include "ops/target.h"

// Findings past this many are counted but not kept.
enum { MAX_FINDINGS = FULL_BUILD ? 100000 : 4 };

typedef struct {
  uint32_t graph;
  uint32_t node;
  uint32_t value;
#ifndef NNVET_GATE
  uint32_t line; // only for faults in text that has not become a graph
#endif
} Place;

static inline Place in_file(void) { return (Place){NO_INDEX, NO_INDEX, NO_INDEX}; }
static inline Place in_graph(uint32_t graph) { return (Place){graph, NO_INDEX, NO_INDEX}; }

static inline Place at_node(uint32_t graph, uint32_t node) {
  return (Place){graph, node, NO_INDEX};
}

static inline Place at_value(uint32_t graph, ValueId value) {
  return (Place){graph, NO_INDEX, value};
}

// Caveat says why a fault that would be an error is only a warning.
typedef enum {
  CAVEAT_NONE,
  CAVEAT_STORED_SHAPES, // it rests on sizes that the application or an unchecked operator may
                        // change
  CAVEAT_NEVER_CALLED,  // it is in a graph that nothing runs
  CAVEAT_NOT_TAKEN,     // it shows only when a branch runs, which the known sizes rule out
  CAVEAT_NEVER_INVOKED, // it shows only in a run, and its graph is prepared but never called
  CAVEAT_MAY_NOT_RUN,   // it shows only at some sizes, in a branch or a loop that may not run
  CAVEAT_UNREAD_CALL,   // the resolver has a call whose operator is not known
} Caveat;

// Dispute gives both sides of a finding about what the file declares for a result.
typedef struct {
  Shape declared;
  Shape expected; // unknown if the finding is about a type, or only bounds the shape
  bool of_container;
  bool of_output; // the result is an output of the graph; the engine sets this
} Dispute;

typedef struct Promise Promise;

typedef struct Finding Finding;
struct Finding {
  const Rule *rule;
  const Op *op; // gives an operator rule its full name
  Prose help;
  Severity severity : 8;
  Effect effect : 8;
  Caveat caveat : 8;
  bool of_release; // a newer release cures it; an effect or help that it comes with is kept
  bool recorded;   // the text form has given it, in words
  bool delegated;  // a delegate's kernel has found it, so that delegate's overrides apply
  Place place;
  Message message;
  const Dispute *dispute; // or NULL
  const Value *inputs; // the types of the node's, where the file need not declare them; else NULL
#ifndef NNVET_GATE
  // Sizes that it was found at; or, with CAVEAT_STORED_SHAPES, sizes that work. May be NULL.
  const Witness *witness;
  const Promise *promise; // what `nnvet fix` does about it, or NULL
#endif
  size_t unlisted; // how many later ones of its severity it stands for, past MAX_FINDINGS
  Finding *next;
};

// The gate keeps only errors.
enum { KEPT_SEVERITIES = FULL_BUILD ? SEVERITY_COUNT : ERROR + 1 };

typedef struct {
  Arena *arena;
  const Policy *policy; // NULL keeps everything as its rule declares
  Finding *first;
  Finding *last;
  Finding *latest[KEPT_SEVERITIES];
  size_t kept;
  size_t kept_elsewhere; // by lists that share this one's limit
  size_t spare;          // how many it keeps beyond MAX_FINDINGS
  size_t counts[KEPT_SEVERITIES];
} Findings;

// Whether the user has turned its rule off.
bool is_ignored(const Policy *policy, const Finding *finding);

// Returns the severity, effect and remedy that the policy gives a finding.
Override finding_under(const Policy *policy, const Finding *finding);

// Stores a copy with its own arguments, and with the severity, effect and remedy that the policy
// gives it. Returns NULL if it is not kept.
const Finding *findings_add(Findings *self, Finding finding);

// Starts a check's list with the findings of a reader, which had no policy.
Findings findings_under(const Policy *policy, const Findings *read, Arena *arena);

// Returns NULL if there is none.
const Finding *first_error(const Findings *findings);
// Moves all of `later` to the end of `self`.
void findings_join(Findings *self, const Findings *later);

// Compares the findings of two checks whose graphs and nodes have the same numbers (matching.c).

// The first of `ours`, at least as grave as `mildest`, whose rule and severity `theirs` does not
// have at the same node or graph. NULL if there is none.
const Finding *first_unmatched(const Findings *ours, const Findings *theirs, Severity mildest,
                               Arena *arena);

#endif
