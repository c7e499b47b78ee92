// Sizing is the state of one visit that follows the input sizes. It is private to this folder.
#ifndef NNVET_CHECK_SIZES_SIZING_H
#define NNVET_CHECK_SIZES_SIZING_H

#include "base/names.h"
#include "check/checker.h"
#include "check/sizes.h"
#include "graph/terms/facts.h"

// Cause is a condition as a rule has stated it. Facts refer to it by its place in the list.
typedef struct {
  Condition condition;
  const Value *inputs; // as in a Finding
} Cause;

struct Sizing {
  Inputs inputs;
  const SizeRequest *request;
  Terms *terms;     // NULL if every size is a number
  Shape *shapes;    // of each input
  Names names;      // of sizes, for `meanings`
  Vector meanings;  // Extent
  Extent *declared; // what each of the model's named dimensions means; itself until it is needed
  Vector causes;    // Cause
  Vector pins;      // NamedSize
  const Findings *at_open_sizes; // NULL until a rule asks for them
  Extent path;                   // a flag that says whether the subgraph that is being visited runs
  bool learns;                   // later nodes take the conditions to hold
  bool resized;                  // the declared shapes are those of other sizes
  bool incomplete;
};

// Giving the inputs their sizes (binding.c).

// Whether the runtime cannot resize an input.
bool keeps_stored_sizes(const Checker *checker);
// Returns NULL if memory ran out.
Sizing *new_sizing(Checker *checker, Inputs inputs, const SizeRequest *request);
// Reports each given size that the file fixes otherwise.
void check_given_sizes(Checker *checker, const Sizing *sizing);
// Reads a declared size as a number or a term. Returns UNKNOWN_EXTENT if it is neither.
Extent declared_meaning(Sizing *sizing, const Model *model, Extent declared);

// Conditions (conditions.c).

static inline const Cause *cause_at(const Sizing *sizing, size_t index) {
  return (const Cause *)sizing->causes.items + index;
}

// Simplifies each value's sizes by all that is known.
void settle_sizes(Checker *checker);

// Visits (visiting.c).

// Verdict is what the nodes make of some sizes.
typedef struct {
  Findings findings;
  Sizing *sizing;
  bool contradictory; // no node is wrong by itself, but no sizes suit them all
} Verdict;

// Visits the model once. `sizing` may be NULL, which leaves the open sizes unknown.
Findings visit_with(Checker *checker, Sizing *sizing);
// Judges the model at all the sizes that the request leaves open.
Verdict judge_sizes(Checker *checker, Inputs inputs, const SizeRequest *request);
// Copies a checker, for visits that must leave its results alone. Returns NULL if memory ran out.
Checker *spare_checker(Checker *checker);
// Does the same in the middle of a visit, for another that starts at the main graph.
Checker *idle_checker(Checker *checker);
Finding size_finding(const char *rule, Place place, Message message);

// Contradictions (contradiction.c).

// Reports the fewest conditions that exclude each other, and leaves just those in `causes`. The
// node at `failing` has failed once those in `learned` were taken to hold.
void report_contradiction(Findings *findings, Sizing *sizing, const Vector *learned, Place failing);

// Examples (witnesses.c).

// Each example costs a visit.
enum { MOST_CONFIRMED = 4 };

// Judges the model with each symbol, or each ranged one, at its trial value.
Verdict judge_trial(Checker *spare, const Sizing *sizing, bool only_ranged,
                    const Witness **witness);
// Shows with numbers each error that only expressions reveal.
void add_examples(Checker *checker, Sizing *sizing, Findings *findings);
// Returns NULL if there is no error, and prefers one of that node.
const Finding *error_near(const Findings *findings, Place place);
// Whether a finding, which may be NULL, is about that node.
bool is_at_place(const Finding *finding, Place place);
// Copies the sizes, which may be NULL, and adds the fault that they show.
const Witness *with_fault(Arena *arena, const Witness *sizes, const Finding *fault);
// Whether a symbol stands for an input's axis, and for more than one size.
bool is_open_symbol(const Symbol *symbol);

// Warns of each size that can have only one value. Returns whether all are so (pins.c).
bool report_pinned(Checker *checker, Sizing *sizing, Findings *findings);

// Reports sizes within the user's ranges at which the model fails (ranges.c).
void check_ranges(Checker *checker, Sizing *sizing, const Sizes *sizes, Findings *findings);
bool has_ranges(const Sizing *sizing);

// Warns of declared sizes that are not the inferred ones (declarations.c).
void check_declared_sizes(Checker *checker, Sizing *sizing, Findings *findings);

#endif
