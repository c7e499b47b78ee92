// A chain takes a block of elements through several elementwise loops while it is in the cache. It
// runs one elementwise node, or takes the results of another kernel, and then runs the nodes that
// follow that one, up to eight, if nothing else reads the tensors between them. Only the last
// result is stored, so a graph needs less of --max-memory than with --plain. A node whose result is
// unread still runs. If the nodes lack room together, or a REQUIRE fails, they run one by one.
#ifndef NNVET_RUN_CHAIN_H
#define NNVET_RUN_CHAIN_H

#include "run/step.h"

enum {
  MOST_MAPPINGS = MOST_FOLLOWERS + 3,
  MOST_LINKS = (2 * MOST_INPUTS + 3) * MOST_MAPPINGS,
};

typedef enum {
  LINK_FED,       // by the kernel
  LINK_WHOLE,     // a tensor of the result's size
  LINK_PERIODIC,  // a table that is a block longer than its period
  LINK_BROADCAST, // any other tensor
  LINK_LOOP,
} LinkKind;

// Gives one block of values.
typedef struct {
  LinkKind kind;
  Holder holder;
  uint8_t inputs[MOST_INPUTS]; // earlier links
  uint8_t last_use;
  uint8_t buffer;
  const char *data;
  size_t period;
  const Cells *cells;
  const Cells *over; // the tensor that it is broadcast over
  Loop loop;
  const Knobs *knobs;
} Link;

typedef struct {
  Step *s;
  const Loops *loops;
  const Cells *output;
  size_t block; // elements
  uint8_t link_count;
  uint8_t mapping_count;
  uint8_t latest; // the link with the last mapping's result
  Link links[MOST_LINKS];
  Knobs knobs[MOST_MAPPINGS];
} Chain;

// For a kernel that computes lanes of `holder`. They are rounded to the type of its result, and
// then have `bias` added, unless that is NULL.
void chain_for_kernel(Chain *self, Step *s, Holder holder, const Cells *bias);
// `lanes` are those of the result's elements from `first` on. Threads may call it at once. Returns
// false if an element breaks a REQUIRE.
bool chain_run(const Chain *self, const void *lanes, size_t first, size_t count);

// The kernel of every elementwise operator. If a follower's REQUIRE fails, it reports nothing and
// returns false.
bool run_elementwise(Step *s);

#endif
